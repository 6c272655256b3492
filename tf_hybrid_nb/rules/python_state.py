"""Python state outside the function is changed."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain import symbols
from tf_hybrid_nb.analysis.domain.events import Creation, Event, LeakedLoss, LibraryCall, MethodCall, Write
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.lattice import members, options, primary
from tf_hybrid_nb.analysis.domain.values import Items, Py, Shaped, Tensor, Unknown, Value
from tf_hybrid_nb.analysis.models import tensors
from tf_hybrid_nb.repair.fixes.handing_back import is_handed_back
from tf_hybrid_nb.repair.fixes.variables import look_after_state
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee, quote


def _sets_up(write: Write, events: list[Event]) -> bool:
    """A first call may make objects and tables. It may not flip a flag on which tensor work depends."""
    if write.context.building:
        return True
    if write.owner.site and isinstance(write.owner.site.node, ast.arg):  # a graph works on a copy of an argument
        return False
    once = [event for event in events if event.once and not event.context.building]
    if write.holds_tensor and any(each.symbolic for each in _tensors(write.value)):
        return False
    if any(
        isinstance(event, MethodCall) and event.name in tensors.ASSIGNMENTS and isinstance(event.receiver, Tensor)
        for event in once
    ):
        return False
    if any(isinstance(event, Creation) for event in events if event.once):
        return True
    return (
        not any(isinstance(event, LibraryCall) and symbols.family(event.name) == "tensorflow" for event in once)
        and not write.steers
    )


def _tensors(value: Value) -> list[Tensor]:
    return [
        each
        for part in (members(value) if isinstance(value, Items) else (value,))
        if isinstance(each := primary(part), Tensor)
    ]


def _fits_a_variable(value: Value) -> bool:
    return isinstance(value, Shaped | Unknown) or (isinstance(value, Py) and value.numeric)


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for added in function.events(LeakedLoss):
        message = (
            f"{callee(added.site)} would leave a symbolic tensor in `losses`, which raises when the caller uses it. "
            "Read `losses` inside the function, and return the sum."
        )
        related = ((added.read, "the caller reads it here"),)
        yield Hazard(RULE, added.site, "raises", message, added, related, traits=Trait.AT_THE_CALL)
    for trace in function.traces:
        for write in trace.events:
            if (
                not isinstance(write, Write)
                or not write.outer
                or write.steady
                or (write.once and _sets_up(write, trace.events))
                or is_handed_back(function, write)
            ):
                continue
            if write.how == "cache":
                message = (
                    f"{quote(write.site)} would cache a symbolic tensor, which the graph computes anew on each call "
                    "and which raises anywhere else. Get the value outside the function, and pass it in."
                )
                yield Hazard(RULE, write.site, "raises", message, write)
                continue
            stores_tensor = any(each.symbolic for each in _tensors(write.value))
            leak = ", and would store a symbolic tensor that raises when it is used" if stores_tensor else ""
            way_out = (
                "Keep it in a `tf.Variable`."
                if write.how in ("name", "attribute") and any(map(_fits_a_variable, options(write.value)))
                else "Do that outside the function, and return what it needs."
            )
            message = (
                f"{quote(write.site)} changes Python state, which would happen only while TensorFlow traces{leak}. "
                f"{way_out}"
            )
            yield Hazard(RULE, write.site, "raises" if stores_tensor else "differs", message, write)


RULE = Rule(
    "python-state",
    "Python state outside the function is changed.",
    explanation="""
    An assignment to a global or an attribute, or a change to an outer list, dict or array, happens while tracing
    and never again. A counter stops, and a stored tensor is symbolic and raises when it is used, as is one that
    `lru_cache` or `cached_property` keeps. Keep state in a `tf.Variable`, or return the value and store it outside.
    Setting something up on the first call, such as a variable behind `is None`, is fine.
    """,
    hazard="""
    count = 0

    def step(x):
        global count
        count += 1
        return x / count

    result = [step(tf.ones([])) for _ in range(2)]
    """,
    repaired="""
    count = 0

    @tf.function
    def step_graph(x, count):
        return x / tf.cast(count, tf.float32)


    def step(x):
        global count
        count += 1
        return step_graph(x, tf.constant(count, tf.int64))

    result = [step(tf.ones([])) for _ in range(2)]
    """,
    harmless="""
    count = tf.Variable(0.0)

    def step(x):
        count.assign_add(1.0)
        return x / count

    result = [step(tf.ones([])) for _ in range(2)]
    """,
    detect=detect,
    repairers=(look_after_state,),
    traits=Trait.FINE_EAGERLY | Trait.WRITES_STATE,
)
