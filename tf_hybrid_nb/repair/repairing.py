"""Run the repairs of one function's hazards on a draft."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion, Outcome, Wait
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering import lifting


def has_repair(hazard: Hazard) -> bool:
    return bool(hazard.rule.repairers) or hazard.has(Trait.LOWERED | Trait.FOLLOWS_VALUES)


def write_repairs(conversion: Conversion, hazards: list[Hazard]) -> dict[Hazard, Outcome]:
    """The draft is whole only if no outcome is declined. A fault of ours costs this one conversion."""
    try:
        with conversion.draft.attempt():
            return _with_results_kept(conversion, hazards)
    except Decline as reason:
        return dict.fromkeys(hazards, Outcome(declined=str(reason)))


def _with_results_kept(conversion: Conversion, hazards: list[Hazard]) -> dict[Hazard, Outcome]:
    """Results that no caller is seen to tell from tensors are converted back too. Failing that, it is unsafe."""
    optional = [hazard for hazard in hazards if hazard.latent and hazard.has(Trait.FOLLOWS_VALUES)]
    if optional and all(map(has_repair, hazards)):
        with suppress(Decline), conversion.attempt():
            outcomes = _outcomes(conversion, hazards)
            if any(outcome.declined for outcome in outcomes.values()):
                raise Decline("they cannot be converted back")
            return outcomes
    outcomes = _outcomes(conversion, [hazard for hazard in hazards if hazard not in optional])
    for hazard in optional:
        conversion.draft.change(hazard.message)
        outcomes[hazard] = Outcome(changes=(hazard.message,))
    return outcomes


def _outcomes(conversion: Conversion, hazards: list[Hazard]) -> dict[Hazard, Outcome]:
    first = {hazard: _by_its_repairers(conversion, hazard) for hazard in hazards if hazard.goes_first}
    if not conversion.lifted and any(not each.declined and not each.deferred for each in first.values()):
        return dict.fromkeys(hazards, Outcome(deferred=True)) | first
    outcomes, lifters = dict(first), list(first) if conversion.lifted else []
    for hazard in (each for each in hazards if each not in first):
        lifted = len(conversion.lifted)
        outcomes[hazard] = Outcome(deferred=True) if _waits(hazard, hazards) else _by_its_repairers(conversion, hazard)
        lifters += [hazard] * (len(conversion.lifted) > lifted)
    of_values = [hazard for hazard in hazards if hazard.has(Trait.LOWERED) and outcomes[hazard].declined]
    if of_values or conversion.lifted:
        before = len(conversion.draft.changes)
        try:
            with conversion.draft.attempt():
                outcomes |= lifting.lift_values(conversion, of_values)
        except Decline as reason:
            outcomes |= dict.fromkeys(of_values or hazards, Outcome(declined=str(reason)))
        # A change that no hazard of values leads to comes from a number that another repair lifted.
        claimed = {what for outcome in outcomes.values() for what in outcome.changes}
        unclaimed = [what for what in conversion.draft.changes[before:] if what not in claimed]
        for hazard in lifters or of_values:
            outcomes[hazard] = replace(outcomes[hazard], changes=(*outcomes[hazard].changes, *unclaimed))
    return outcomes


def _waits(hazard: Hazard, hazards: list[Hazard]) -> bool:
    if hazard.has(Trait.REPAIRED_LAST):
        return not all(each.has(Trait.REPAIRED_LAST) for each in hazards)
    return hazard.has(Trait.FOLLOWS_VALUES) and not hazard.latent and any(each.has(Trait.LOWERED) for each in hazards)


def _by_its_repairers(conversion: Conversion, hazard: Hazard) -> Outcome:
    outcome = Outcome(declined=f"`{hazard.rule.id}` has no repair")
    for repairer in hazard.rule.repairers:
        before = len(conversion.draft.changes)
        try:
            with conversion.attempt():
                repairer(conversion, hazard)
        except Wait:
            return Outcome(deferred=True)
        except Decline as reason:
            outcome = Outcome(declined=str(reason))
        else:
            return Outcome(changes=tuple(conversion.draft.changes[before:]))
    return outcome
