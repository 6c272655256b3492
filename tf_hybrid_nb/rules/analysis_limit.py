"""The analysis reached one of its limits."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import LimitReached
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.rules.rule import Hazard, Rule, header

ID = "analysis-limit"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(LimitReached):
        message = f"The analysis stopped here: {event.what}. A trial decides: `%hybridize --verify`."
        yield Hazard(ID, header(event.site), "unknown", message, event)


RULE = Rule(
    ID,
    "The analysis reached one of its limits.",
    explanation="""
    The analyser follows calls 40 deep, and takes a bounded number of steps for each function. Past that the
    verdict is `uncertain`, and a trial decides: `%hybridize --verify`.
    """,
    hazard="",
    harmless="",
    detect=detect,
)
