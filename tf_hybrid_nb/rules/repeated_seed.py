"""Seeded random operations repeat each other in a graph."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    LibraryCall,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.analysis.library import symbols
from tf_hybrid_nb.analysis.values import (
    Py,
)
from tf_hybrid_nb.rules.rule import Hazard, Rule, callee

ID = "repeated-seed"


def _draws(call: LibraryCall) -> bool:
    return (
        call.name.startswith(("tensorflow.random.", "tensorflow.nn.dropout", "tensorflow.image.random_"))
        and symbols.last(call.name)[0].islower()
        and not re.search("stateless|seed|generator|Generator|fold_in|split", call.name)
    )


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for trace in function.traces:
        first: dict[object, LibraryCall] = {}
        for call in trace.events:
            if not isinstance(call, LibraryCall):
                continue
            if call.name.endswith(("random.set_seed", "utils.set_random_seed")):
                message = (
                    f"{callee(call.site)} would reset the random stream only while TensorFlow traces, not on each "
                    "call. Use stateless random operations."
                )
                yield Hazard(ID, call.site, "differs", message, call)
            if not _draws(call):
                continue
            seed = call.kwargs.get("seed")
            is_seeded = isinstance(seed, Py) and seed.kind != "none"
            # With a global seed, each branch's graph numbers its operations from the start, so their seeds repeat.
            key = (
                (call.name, seed.value)
                if isinstance(seed, Py) and is_seeded and seed.varies == 1
                else (call.name, "branch")
                if not is_seeded and call.context.control and trace.seeded
                else None
            )
            earlier = first.setdefault(key, call) if key else call
            if earlier is not call and (is_seeded or _in_separate_graphs(earlier, call)):
                message = (
                    f"{callee(call.site)} would repeat another draw's numbers in a graph, where both get the same "
                    "seed. Use a `tf.random.Generator`, or distinct seeds."
                )
                related = ((earlier.site, "the other draw"),) if earlier.site != call.site else ()
                yield Hazard(ID, call.site, "differs", message, call, related)


def _in_separate_graphs(a: LibraryCall, b: LibraryCall) -> bool:
    """Arms of one `if` exclude each other, but the same `if` in a Python loop is traced anew each time."""
    return a.site == b.site or a.context.control[-1] != b.context.control[-1]


RULE = Rule(
    ID,
    "Seeded random operations repeat each other in a graph.",
    explanation="""
    Eager calls with one seed share a counter, so they give different numbers. In a graph each operation has its
    own, so two operations with one seed give the same numbers. `tf.random.set_seed` is Python, and runs only while
    tracing. Use a `tf.random.Generator`, or stateless operations with distinct seeds.
    """,
    hazard="""
    def step(x):
        return x + tf.random.normal([], seed=1), x + tf.random.normal([], seed=1)

    left, right = step(tf.zeros([]))
    result = left != right
    """,
    harmless="""
    def step(x):
        return x + tf.random.normal([], seed=1), x + tf.random.normal([], seed=2)

    left, right = step(tf.zeros([]))
    result = left != right
    """,
    detect=detect,
)
