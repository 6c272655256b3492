"""What is on offer for each function as it stands: a repair for each finding, and the whole conversion.

Each function's conversion is drafted alone. Those that do not touch each other are then verified in one analysis.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.edit.code import Decline, own_faults_declined
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.plan.applying import converted, harmed_graph, key_after, make_graphs, objection, out_of_xla
from tf_hybrid_nb.plan.lasting import NewGraph, with_changes, with_renewals
from tf_hybrid_nb.plan.parting import own_part
from tf_hybrid_nb.plan.plans import summary
from tf_hybrid_nb.plan.remembering import Offer, recall, remember
from tf_hybrid_nb.plan.versions import Version, doubts, faults, has_findings_to_repair
from tf_hybrid_nb.repair import xla
from tf_hybrid_nb.repair.assumptions import assumptions
from tf_hybrid_nb.repair.conversion import Conversion, Outcome
from tf_hybrid_nb.repair.decorator import decorate, why_never
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.repairing import has_repair, write_repairs
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.quoting import header, quote


@dataclass(eq=False)
class _Drafted:
    conversion: Conversion
    outcomes: dict[Hazard, Outcome]
    alone: dict[Hazard, Repair | None]  # without the decorator, by the first hazard of those that go together
    whole: Repair | None = None
    declined: str | None = None
    graph: NewGraph | None = None


@dataclass
class _Group:
    """Conversions that one analysis can verify: none edits a function that another runs."""

    members: list[_Drafted] = field(default_factory=list)
    edits: dict[int, list[Edit]] = field(default_factory=dict)
    edited: set[Definition] = field(default_factory=set)
    run: set[Definition] = field(default_factory=set)

    def admit(self, drafted: _Drafted, whole: Repair) -> bool:
        function, analysis = drafted.conversion.function, drafted.conversion.analysis
        run = {function.definition, *function.reached}
        known = filter(None, map(analysis.functions.get, run))
        callers = {call.callers[-1] for facts in known for call in facts.calls if call.callers}
        edited = {each for each in run | callers if _is_edited(analysis, each, whole)} | {function.definition}
        new = [edit for edit in whole.edits if edit not in self.edits.get(edit.index, ())]
        clash = any(a.start <= b.end and b.start <= a.end for a in new for b in self.edits.get(a.index, ()))
        if clash or edited & self.run or run & self.edited:
            return False
        for edit in new:
            self.edits.setdefault(edit.index, []).append(edit)
        self.members.append(drafted)
        self.edited |= edited
        self.run |= run
        return True


def _is_edited(analysis: Analysis, definition: Definition, repair: Repair) -> bool:
    index, (start, end) = analysis.index(definition.source), definition.site.span
    return any(edit.index == index and edit.start <= end and start <= edit.end for edit in repair.edits)


def offers(start: Version, functions: Sequence[FunctionFacts]) -> dict[FunctionFacts, Offer]:
    """A function that cannot be converted for all settings of the constants is offered for today's, as unsafe."""
    today = {function: start.as_today(function) for function in functions}
    robust = [f for f, it in today.items() if it is f or not (f.graph or _shows_less(f, it))]
    found = _offers(start, robust)
    left = {f: it for f, it in today.items() if it is not f and not (f in found and found[f].conversion)}
    as_set = _offers(start.today, list(left.values()))
    for function, twin in left.items():
        offer = replace(as_set[twin], is_as_set=True)
        if offer.conversion and not function.graph:
            offer.conversion = with_changes(offer.conversion, [_what_stays_off(function, twin)])
        found[function] = offer
    return {function: found[function] for function in functions}


def _shows_less(function: FunctionFacts, today: FunctionFacts) -> bool:
    return doubts(function) > doubts(today) or (has_findings_to_repair(today) and not faults(function))


def _what_stays_off(function: FunctionFacts, today: FunctionFacts) -> str:
    known = {hazard.key for hazard in rules.hazards(today)}
    dormant = [hazard for hazard in rules.hazards(function) if hazard.key not in known]
    what = f"{quote(header(dormant[0].site))} would go wrong" if dormant else "it may go wrong"
    return f"it assumes that the constants stay as they are: with another switch or count, {what} in the graph"


def _offers(start: Version, functions: Sequence[FunctionFacts]) -> dict[FunctionFacts, Offer]:
    found: dict[FunctionFacts, Offer] = {}
    drafts: dict[FunctionFacts, _Drafted] = {}
    for function in functions:
        if not has_findings_to_repair(function) and (function.graph or doubts(function)):
            found[function] = Offer()
        elif offer := recall(start, function):
            found[function] = offer
        elif any(map(has_repair, faults(function))):
            drafts[function] = _draft(start, function)
        elif faults(function):
            found[function] = Offer()
        else:
            graph = NewGraph(function.definition.short_name, {})
            found[function] = Offer(conversion=decorator_alone(start, function), graph=graph)
    verified = _verified(start, drafts.values())
    for function, drafted in drafts.items():
        if drafted.whole and drafted not in verified:
            _convert_alone(start, drafted)
        found[function] = _offer(drafted)
        remember(start, function, found[function])
    return {function: _finished(start, function, offer) for function, offer in found.items()}


def _finished(start: Version, function: FunctionFacts, offer: Offer) -> Offer:
    """This part depends on the whole notebook, so it is not remembered."""
    if faults(function) and xla.reaches(start.analysis, function):
        offer = _beside_xla(start, offer)
    if not offer.conversion or not offer.graph or function.graph:
        return offer
    assumed = assumptions(start.analysis, function)
    repair = with_renewals(start, function, offer.conversion, offer.graph)
    if repair is None:
        try:
            made = make_graphs(start, [start.keys[function]], unsafe=True, imports_nearby=True)
        except Decline as reason:
            return replace(offer, conversion=None, declined=str(reason))
        repair = replace(made.repair, summary=offer.conversion.summary)
    blamed = {each.event.site.node for each in assumed if each.event}
    return replace(
        offer,
        conversion=with_changes(repair, (each.change for each in assumed)),
        fixes={key: "unsafe" if key[1] in blamed else safety for key, safety in offer.fixes.items()},
        repairs={key: each for key, each in offer.repairs.items() if key[1] not in blamed},
    )


def _beside_xla(start: Version, offer: Offer) -> Offer:
    def completed(repair: Repair) -> Repair:
        return replace(out_of_xla(start, start.after(repair), unsafe=True).repair, summary=repair.summary)

    try:
        repairs = {key: completed(each) for key, each in offer.repairs.items()}
        fixes = offer.fixes | {key: each.safety for key, each in repairs.items()}
        return replace(offer, fixes=fixes, repairs=repairs, conversion=offer.conversion and completed(offer.conversion))
    except Decline as reason:
        return Offer(declined=str(reason))


def decorator_alone(start: Version, function: FunctionFacts) -> Repair | None:
    if function.graph:
        return None
    draft = Draft(start.analysis)
    draft.look_in([function.definition.source])
    try:
        decorate(draft, function, {})
        return draft.repair(summary([start.keys[function]], start), parse_again=False)
    except Decline:
        return None


def _draft(start: Version, function: FunctionFacts) -> _Drafted:
    conversion, certain = Conversion.alone(start.analysis, function, rules.hazards(function)), faults(function)
    drafted = _Drafted(conversion, write_repairs(conversion, certain), {})
    drafted.declined = next((outcome.declined for outcome in drafted.outcomes.values() if outcome.declined), None)
    if drafted.declined:
        return drafted
    if _together(certain[0], certain) == certain:
        drafted.alone[certain[0]] = _without_decorator(conversion, certain[0])
    try:
        with own_faults_declined():
            decorate(conversion.draft, function, conversion.options)
            whole = conversion.draft.repair(summary([start.keys[function]], start), parse_again=False)
        drafted.whole = replace(whole, promotes=tuple(conversion.promoted))
    except Decline as reason:
        drafted.declined = str(reason)
        if not why_never(function):
            drafted.outcomes = dict.fromkeys(certain, Outcome(declined=str(reason)))
    return drafted


def _verified(start: Version, drafts: Iterable[_Drafted]) -> set[_Drafted]:
    groups: list[_Group] = []
    for drafted in drafts:
        if drafted.whole and not any(group.admit(drafted, drafted.whole) for group in groups):
            groups.append(_Group())
            groups[-1].admit(drafted, drafted.whole)
    verified = set()
    for group in groups:
        version = start.after(Repair("", tuple(edit for edits in group.edits.values() for edit in edits)))
        for drafted in () if harmed_graph(start, version) else group.members:
            before = drafted.conversion.function
            after = version.functions.get(key_after(start.keys[before], drafted.conversion))
            if after and not objection(before, after) and not faults(after):
                verified.add(drafted)
                drafted.graph = NewGraph.of(after)
    return verified


def _convert_alone(start: Version, drafted: _Drafted) -> None:
    """For one that needs further rounds, or that the others kept from being judged."""
    keys = [start.keys[drafted.conversion.function]]
    try:
        with own_faults_declined():
            version, new = converted(start, keys, unsafe=True, imports_nearby=True)
        drafted.whole = replace(version.repair, summary=summary(keys, start))
        drafted.graph = NewGraph.of(version.functions[new[keys[0]]]) if new else None
    except Decline as reason:
        drafted.whole, drafted.declined = None, str(reason)
        if not any(outcome.deferred for outcome in drafted.outcomes.values()):
            drafted.outcomes = dict.fromkeys(drafted.outcomes, Outcome(declined=str(reason)))


def _offer(drafted: _Drafted) -> Offer:
    offer, outcomes = Offer(conversion=drafted.whole, declined=drafted.declined, graph=drafted.graph), drafted.outcomes
    for hazard, outcome in outcomes.items():
        family = [each for each in outcomes if each is hazard or each.root == hazard.site]
        if hazard.latent or any(outcomes[each].declined for each in family):
            continue
        if outcome.deferred:
            if drafted.whole:
                offer.fixes[hazard.key] = drafted.whole.safety
            continue
        offer.fixes[hazard.key] = "unsafe" if any(outcomes[each].changes for each in family) else "safe"
        group = _together(hazard, list(outcomes))
        if group[0] not in drafted.alone:
            whole = drafted.conversion
            conversion = Conversion.alone(whole.analysis, whole.function, whole.hazards)
            fits = not any(outcomes[each].declined for each in group) and not any(
                each.declined for each in write_repairs(conversion, group).values()
            )
            drafted.alone[group[0]] = _without_decorator(conversion, group[0]) if fits else None
        if repair := drafted.alone[group[0]]:
            repair = own_part(drafted.conversion, repair, family, {each: outcomes[each] for each in group})
        if repair and repair.safety == offer.fixes[hazard.key]:
            offer.repairs[hazard.key] = repair
    return offer


def _together(hazard: Hazard, hazards: list[Hazard]) -> list[Hazard]:
    """The hazards that one finding's repair covers. Values flow into each other, so their hazards go together."""
    if hazard.has(Trait.LOWERED):
        return [each for each in hazards if each.has(Trait.LOWERED)]
    return [each for each in hazards if each is hazard or each.root == hazard.site]


def _without_decorator(conversion: Conversion, hazard: Hazard) -> Repair | None:
    if conversion.options or conversion.needs_decorator or conversion.renamed:
        return None
    what = "Use TensorFlow's operations" if hazard.has(Trait.LOWERED) else f"Repair `{hazard.rule.id}`"
    try:
        with own_faults_declined():
            return conversion.draft.repair(f"{what} in `{conversion.definition.name}`", parse_again=False)
    except Decline:
        return None
