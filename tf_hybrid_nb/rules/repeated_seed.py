"""Seeded random operations repeat each other in a graph."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from tf_hybrid_nb.analysis.domain.events import LibraryCall, MethodCall
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.values import Items, Py, is_dataset
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee


def _stream(call: LibraryCall, is_seeded_globally: bool) -> Hashable:
    """Draws that a graph would give the same seed have the same stream. None stands for a stream of its own."""
    seed = call.kwargs.get("seed")
    if isinstance(seed, Py) and seed.kind != "none":
        sizes = members(call.args[0]) if call.once and call.args and isinstance(call.args[0], Items) else ()
        return (call.name, seed.value, *(getattr(each, "value", None) for each in sizes)) if seed.varies == 1 else None
    # With a global seed, each branch's graph numbers its operations from the start, so their seeds repeat.
    return call.name if call.context.control and is_seeded_globally else None


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for method in function.events(MethodCall) if any(trace.seeded for trace in function.traces) else ():
        is_shuffle = is_dataset(method.receiver) and method.name == "shuffle"
        if is_shuffle and len(method.args) < 2 and "seed" not in method.kwargs:
            message = (
                "With a global seed, a graph fixes this shuffle's seed while tracing, so every call would give the "
                "same order. Shuffle the dataset outside the function."
            )
            yield Hazard(RULE, method.site, "differs", message, method)
    for trace in function.traces:
        first: dict[Hashable, LibraryCall] = {}
        for call in (event for event in trace.events if isinstance(event, LibraryCall)):
            if call.action == "seed" and call.has("random"):
                message = (
                    f"{callee(call.site)} would reset the random stream only while TensorFlow traces, not on each "
                    "call. Use stateless random operations."
                )
                yield Hazard(RULE, call.site, "differs", message, call)
            stream = _stream(call, trace.seeded) if call.has("random") and not call.action else None
            earlier = first.setdefault(stream, call) if stream else call
            if earlier is not call and (stream != call.name or _in_separate_graphs(earlier, call)):
                message = (
                    f"{callee(call.site)} would repeat another draw's numbers in a graph, where both get the same "
                    "seed. Use a `tf.random.Generator`, or distinct seeds."
                )
                yield Hazard(RULE, call.site, "differs", message, call, ((earlier.site, "the other draw"),))


def _in_separate_graphs(a: LibraryCall, b: LibraryCall) -> bool:
    """Arms of one `if` exclude each other, but the same `if` in a Python loop is traced anew each time."""
    return a.site == b.site or a.context.control[-1] != b.context.control[-1]


RULE = Rule(
    "repeated-seed",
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
