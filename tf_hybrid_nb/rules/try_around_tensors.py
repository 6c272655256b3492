"""`try` is meant to catch an error of a tensor operation."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Guarded, LibraryCall, fetches_in_graph
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import header


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    handlers = (each for call in function.calls for each in call.around.handlers)
    if handler := next((each for each in handlers if "builtins.StopIteration" in each.caught), None):
        for fetch in filter(fetches_in_graph, function.events(LibraryCall)):
            message = (
                "At the end of the data a graph raises `tf.errors.OutOfRangeError`, and the caller catches "
                "`StopIteration`. Take the batch outside the function, and pass it in."
            )
            if not any(name.startswith("tensorflow.errors.") for name in handler.caught):
                related = ((header(handler.site), "this handler would not run"),)
                yield Hazard(RULE, fetch.site, "raises", message, fetch, related)
    for event in function.events(Guarded):
        message = (
            "A graph's operations run after Python has left this `try`, so the handler would not catch their errors. "
            "Test with a tensor condition, or catch the error in the caller."
        )
        yield Hazard(
            RULE, event.site, "raises", message, event, ((header(event.handler), "this handler would not run"),)
        )


RULE = Rule(
    "try-around-tensors",
    "`try` is meant to catch an error of a tensor operation.",
    explanation="""
    An operation fails when the graph runs, long after Python has left the `try`, so the handler never sees the
    error. Test for the case with a tensor condition, or catch the error around the call.
    """,
    hazard="""
    def step(a):
        try:
            return tf.linalg.inv(a)
        except tf.errors.InvalidArgumentError:
            return tf.eye(2)

    result = step(tf.ones([2, 2]))
    """,
    harmless="""
    def step(a):
        if tf.linalg.det(a) == 0:
            return tf.eye(2)
        return tf.linalg.inv(a)

    result = step(tf.ones([2, 2]))
    """,
    detect=detect,
)
