"""An argument is of a type that `tf.function` cannot take."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    Argument,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.rules.rule import Hazard, Rule, quote

ID = "unsupported-argument"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(Argument):
        if event.problem == "unhashable":
            message = (
                f"{quote(event.site)} is a set or a deque, by which `tf.function` cannot look a trace up, so the call "
                "would raise. Pass a tuple."
            )
            yield Hazard(
                ID, event.site, "raises", message, event, ((event.call, "it is passed here"),) if event.call else ()
            )


RULE = Rule(
    ID,
    "An argument is of a type that `tf.function` cannot take.",
    explanation="""
    `tf.function` looks a trace up by its arguments, so each must be a tensor, a list, tuple or dict of them, or
    hashable. A
    set or a deque is none of these. Pass a tuple or a `frozenset`.
    """,
    hazard="""
    def step(x, options):
        return tf.square(x) if "square" in options else x

    result = step(tf.ones([2]), {"square"})
    """,
    harmless="""
    def step(x, options):
        return tf.square(x) if "square" in options else x

    result = step(tf.ones([2]), ("square",))
    """,
    detect=detect,
)
