"""What a user would act on: faults in graphs that exist, and each hot place with its fix or a few of its blockers."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.report import Finding, FunctionReport

MOST_BLOCKERS = 3
# These arise at a graph's own edge. Keras and `tf.data` call a function from inside theirs.
_OF_THE_EDGE = ("retracing", "result-type", "unsupported-argument", "unbuilt-model", "dataclass-boundary")


def weighed(analysis: Analysis, facts: FunctionFacts, function: FunctionReport, is_wanted: bool) -> FunctionReport:
    """`is_wanted`: it would be suggested, were none of its findings silenced."""
    faults = [each for each in function.findings if each.effect != "unknown"]
    if function.decorated:
        chosen = faults
    elif function.suggested:
        chosen = faults if function.verdict == "fixable" else _blockers(function)
    elif _is_traced_by_a_library(analysis, facts):
        chosen = [each for each in faults if each.rule not in _OF_THE_EDGE]
    else:
        chosen = []
    return replace(
        function,
        findings=tuple(replace(each, shown=each in chosen) for each in function.findings),
        shown=bool(chosen) or function.decorated or is_wanted,
        work=round(facts.operations * max(1, sum(call.times for call in facts.calls))),
    )


def _blockers(function: FunctionReport) -> list[Finding]:
    """Those that need a person, and the certain ones first."""
    left = [each for each in function.findings if not each.fix] or function.findings
    return sorted(left, key=lambda each: each.effect == "unknown")[:MOST_BLOCKERS]


def _is_traced_by_a_library(analysis: Analysis, facts: FunctionFacts) -> bool:
    """What a decorated function calls has its faults told with that function."""
    decorated = {each for each, function in analysis.functions.items() if function.graph}
    return any(call.role == "graph" and decorated.isdisjoint(call.callers) for call in facts.calls)
