"""Variables, layers or optimizers are made on each call."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Creation, LateCreation
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.fixes.creation import make_once
from tf_hybrid_nb.repair.fixes.optimizers import build_before_each_call
from tf_hybrid_nb.repair.fixes.scratch import only_holds_data
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(Creation):
        if event.once:
            if event.what == "variable" and event.context.control and not event.context.building:
                message = (
                    f"{callee(event.site)} makes a variable under a tensor condition or loop, which a `tf.function` "
                    "refuses. Make it before."
                )
                yield Hazard(RULE, event.site, "raises", message, event)
            continue
        if event.what == "table":
            message = (
                f"{callee(event.site)} would make one table for all calls, which keeps the first call's entries. "
                "Make it outside the function."
            )
            yield Hazard(RULE, event.site, "differs", message, event)
            continue
        made = event.instance.site if event.instance and event.instance.site else event.site
        if event.context.building:  # the cause is the new layer, not its `build`
            made = next(
                (
                    step.call
                    for step in reversed(event.context.chain)
                    if step.definition.short_name == "build" and step.call
                ),
                made,
            )
        what = "a new variable" if event.what == "variable" and not event.context.building else "new variables"
        way_out = "Make it once, outside the function."
        if is_scratch := what == "a new variable" and only_holds_data(function, made.node):
            way_out = "Nothing assigns to it, so use a tensor, and `watch` that on each tape that needs it."
        message = f"{callee(made)} makes {what} on each call, which a `tf.function` refuses. {way_out}"
        yield Hazard(
            RULE,
            made,
            "raises",
            message,
            event,
            ((event.site, "its variables are made here"),) if made != event.site else (),
            goes_first=is_scratch,
        )
    for late in function.events(LateCreation):
        message = (
            f"{callee(late.site)} would make variables in a later trace, which a `tf.function` refuses. Build the "
            "object before the first call, or give it a `tf.function` of its own."
        )
        yield Hazard(
            RULE,
            late.site,
            "raises",
            message,
            late,
            ((late.call, "this call needs another trace"),) if late.call else (),
            goes_first=True,
            traits=Trait.AT_THE_CALL | Trait.ONE_GRAPH_FOR_ALL,
        )


RULE = Rule(
    "variable-creation",
    "Variables, layers or optimizers are made on each call.",
    explanation="""
    A `tf.function` may make variables in its first trace and never again. Make them once, outside the function or
    behind an `is None` test. A second optimizer or unbuilt model that reaches the same function later makes its
    variables too late, and so does one that only some values of a Python flag use: build it first, or give it a
    `tf.function` of its own. A variable that only holds a call's data, such as the points at which a derivative is
    taken, should be a tensor that the tape watches.
    """,
    hazard="""
    def step(x):
        total = tf.Variable(0.0)
        total.assign_add(tf.reduce_sum(x))
        return total * 2

    result = step(tf.ones([1, 3]))
    """,
    repaired="""
    @tf.function
    def step(x):
        total = tf.constant(0.0)
        total += tf.reduce_sum(x)
        return total * 2

    result = step(tf.ones([1, 3]))
    """,
    harmless="""
    dense = tf.keras.layers.Dense(2, kernel_initializer="ones")

    def step(x):
        return dense(x)

    result = step(tf.ones([1, 3]))
    """,
    detect=detect,
    repairers=(build_before_each_call, make_once),
    traits=Trait.SETS_UP,
)
