"""The result of `TensorArray.write` is thrown away."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    DiscardedWrite,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.rules.rule import Hazard, Rule, callee

ID = "discarded-write"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(DiscardedWrite):
        message = (
            f"In a graph {callee(event.site)} returns a new array, and this one is thrown away, so the write would be "
            "lost. Assign the result."
        )
        yield Hazard(ID, event.site, "differs", message, event)


RULE = Rule(
    ID,
    "The result of `TensorArray.write` is thrown away.",
    explanation="""
    Eagerly, `write` changes the array in place. In a graph it returns a new array and leaves the old one as it was,
    so the write is lost, with no error. Assign the result.
    """,
    hazard="""
    def step(x):
        out = tf.TensorArray(tf.float32, 2, element_shape=[])
        for i in tf.range(2):
            out.write(i, x)
        return out.stack()

    result = step(tf.ones([]))
    """,
    harmless="""
    def step(x):
        out = tf.TensorArray(tf.float32, 2, element_shape=[])
        for i in tf.range(2):
            out = out.write(i, x)
        return out.stack()

    result = step(tf.ones([]))
    """,
    detect=detect,
)
