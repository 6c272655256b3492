"""What `check` offers for one function: a repair for each finding, and the whole conversion."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tf_hybrid_nb.analysis.facts import Analysis, FunctionFacts
from tf_hybrid_nb.repair.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion, Outcome
from tf_hybrid_nb.repair.converting import Version, convert
from tf_hybrid_nb.repair.decorator import decorate, why_never
from tf_hybrid_nb.repair.draft import Draft
from tf_hybrid_nb.repair.values import lifting
from tf_hybrid_nb.repair.writing import has_repair, write_repairs
from tf_hybrid_nb.report import Repair, Safety
from tf_hybrid_nb.rules.rule import Hazard


@dataclass
class Proposal:
    """A function with certain hazards is `fixable` exactly if it has a `conversion`."""

    fixes: dict[Hazard, Safety] = field(default_factory=dict)
    repairs: dict[Hazard, Repair] = field(default_factory=dict)  # without the decorator
    conversion: Repair | None = None
    declined: str | None = None  # why there is no conversion, where a rule has a repair that did not fit


def propose(
    analysis: Analysis, function: FunctionFacts, hazards: list[Hazard], namespace: Mapping[str, Any] | None = None
) -> Proposal:
    """`hazards` are all of the function's, those with a `root` included."""
    faults = [hazard for hazard in hazards if hazard.effect != "unknown"]
    summary = f"Make `{function.definition.name}` a graph"
    if not faults:
        return Proposal(conversion=None if hazards or function.graph else _decorator_alone(analysis, function, summary))
    if not any(map(has_repair, faults)):
        return Proposal()
    outcomes, _ = _attempt(analysis, function, hazards, faults)
    proposal = Proposal(declined=next((outcome.declined for outcome in outcomes.values() if outcome.declined), None))
    if not proposal.declined and (function.graph or not why_never(function)):
        start = Version(analysis, namespace)
        try:
            converted = convert(start, [start.key_of(function)], unsafe=True, imports_nearby=True)
        except Decline as reason:
            proposal.declined = str(reason)
            if not any(outcome.deferred for outcome in outcomes.values()):
                return proposal
        else:
            proposal.conversion = replace(converted.repair, summary=summary)
    of_values = [hazard for hazard in faults if hazard.rule in lifting.RULES]
    alone: dict[Hazard, Repair | None] = {}
    for hazard in faults:
        family = [each for each in faults if hazard is each or each.root == hazard.site]
        if any(outcomes[each].declined for each in family):
            continue
        if outcomes[hazard].deferred:
            if proposal.conversion:
                proposal.fixes[hazard] = proposal.conversion.safety
            continue
        proposal.fixes[hazard] = "unsafe" if any(outcomes[each].changes for each in family) else "safe"
        group = of_values if hazard in of_values else family  # values flow into each other, so they go together
        if group[0] not in alone:
            alone[group[0]] = _attempt(analysis, function, hazards, group, with_edits=True)[1]
        if (repair := alone[group[0]]) and repair.safety == proposal.fixes[hazard]:
            proposal.repairs[hazard] = repair
    return proposal


def _decorator_alone(analysis: Analysis, function: FunctionFacts, summary: str) -> Repair | None:
    draft = Draft(analysis)
    try:
        decorate(draft, function, {})
        return draft.repair(summary, parse_again=False)
    except Decline:
        return None


def _attempt(
    analysis: Analysis, function: FunctionFacts, hazards: list[Hazard], chosen: list[Hazard], with_edits: bool = False
) -> tuple[dict[Hazard, Outcome], Repair | None]:
    conversion = Conversion(function, hazards, Draft(analysis), frozenset({function.definition}))
    outcomes = write_repairs(conversion, chosen)
    stands_alone = not (conversion.options or conversion.needs_decorator or conversion.renamed)
    if not with_edits or not stands_alone or any(outcome.declined for outcome in outcomes.values()):
        return outcomes, None
    what = "Use TensorFlow's operations" if chosen[0].rule in lifting.RULES else f"Repair `{chosen[0].rule}`"
    try:
        return outcomes, conversion.draft.repair(f"{what} in `{function.definition.name}`")
    except Decline:
        return outcomes, None
