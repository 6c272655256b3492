"""A condition is a tensor of numbers."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    NumericCondition,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.rules.rule import Hazard, Rule, quote

ID = "numeric-condition"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(NumericCondition):
        message = (
            f"In a graph {quote(event.site)} tests a tensor of {event.value.dtype}, and only a boolean one can be a "
            "condition, so tracing would raise. Compare it with zero."
        )
        yield Hazard(ID, event.site, "raises", message, event, root=event.value.cause)


RULE = Rule(
    ID,
    "A condition is a tensor of numbers.",
    explanation="""
    Python takes any number but zero as true. A graph's `if`, `while`, `and`, `or` and `not` take only boolean
    tensors. Compare with zero.
    """,
    hazard="""
    def step(x, done):
        return x * 0 if done else x

    result = step(tf.ones([2]), tf.constant(1.0))
    """,
    harmless="""
    def step(x, done):
        return x * 0 if done != 0 else x

    result = step(tf.ones([2]), tf.constant(1.0))
    """,
    detect=detect,
)
