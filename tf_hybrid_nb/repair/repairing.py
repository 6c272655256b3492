"""Run the repairs of one function's hazards on a draft."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion, Outcome
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering import lifting


def has_repair(hazard: Hazard) -> bool:
    return bool(hazard.rule.repairers) or hazard.has(Trait.LOWERED | Trait.FOLLOWS_VALUES)


def write_repairs(conversion: Conversion, hazards: list[Hazard]) -> dict[Hazard, Outcome]:
    """The draft is whole only if no outcome is declined."""
    lifts = any(hazard.has(Trait.LOWERED) for hazard in hazards)
    outcomes, lifters = {}, []
    for hazard in hazards:
        waits, lifted = lifts and hazard.has(Trait.FOLLOWS_VALUES), len(conversion.lifted)
        outcomes[hazard] = Outcome(deferred=True) if waits else _by_its_repairers(conversion, hazard)
        lifters += [hazard] * (len(conversion.lifted) > lifted)
    of_values = [hazard for hazard in hazards if hazard.has(Trait.LOWERED) and outcomes[hazard].declined]
    if of_values or conversion.lifted:
        before = len(conversion.draft.changes)
        try:
            with conversion.draft.attempt():
                outcomes |= lifting.lift_values(conversion, of_values)
        except (Decline, RecursionError) as reason:
            outcomes |= dict.fromkeys(of_values or hazards, Outcome(declined=str(reason)))
        claimed = {what for outcome in outcomes.values() for what in outcome.changes}
        unclaimed = [what for what in conversion.draft.changes[before:] if what not in claimed]
        for hazard in lifters or of_values:
            outcomes[hazard] = replace(outcomes[hazard], changes=(*outcomes[hazard].changes, *unclaimed))
    return outcomes


def _by_its_repairers(conversion: Conversion, hazard: Hazard) -> Outcome:
    outcome = Outcome(declined=f"`{hazard.rule.id}` has no repair")
    for repairer in hazard.rule.repairers:
        before = len(conversion.draft.changes), {**conversion.options}, {**conversion.lifted}, {*conversion.moved}
        try:
            with conversion.draft.attempt():
                repairer(conversion, hazard)
        except Decline as reason:
            _, conversion.options, conversion.lifted, conversion.moved = before
            outcome = Outcome(declined=str(reason))
        else:
            return Outcome(changes=tuple(conversion.draft.changes[before[0] :]))
    return outcome
