"""An array or a Python number becomes a tensor of the wrong dtype."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    MixedTypes,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.rules.rule import Hazard, Rule, header, quote

ID = "dtype-mismatch"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(MixedTypes):
        origin = event.converted.origin
        subject = quote(header(origin)) if origin else "an operand"
        message = (
            f"In a graph {subject} gives a tensor of {event.converted.dtype}, which is not converted to "
            f"{event.wanted} as an {'array' if event.converted.eagerly == 'array' else 'ordinary number'} is, so "
            f"{quote(event.site)} would raise. Use `tf.cast`."
        )
        if not origin:
            message = (
                f"A graph takes the dtype of {quote(event.site)} from its first operand, {event.converted.dtype}, and "
                f"the other is {event.wanted}, so it would raise. Give the first operand that dtype."
            )
        related = [(header(origin), "it becomes a tensor here")] if origin else []
        if origin and isinstance(origin.node, ast.arg):
            related += [
                (trace.call, "it is passed here") for trace in function.traces if trace.call and event in trace.events
            ]
        yield Hazard(ID, event.site, "raises", message, event, tuple(related))


RULE = Rule(
    ID,
    "An array or a Python number becomes a tensor of the wrong dtype.",
    explanation="""
    Eagerly, TensorFlow converts an array or a number to the dtype of the tensor beside it. It never converts a
    tensor. So once an argument, `float(x)` or a loop's counter has become a tensor, float64 no longer mixes with
    float32, nor an integer with a float. Cast it.
    """,
    hazard="""
    w = tf.Variable([1.0, 2.0])

    def step(x):
        return w * x

    result = step(np.ones(2))
    """,
    harmless="""
    w = tf.Variable([1.0, 2.0])

    def step(x):
        return w * x

    result = step(np.ones(2, np.float32))
    """,
    detect=detect,
)
