"""The one planner: a verdict for each function, and every candidate plan in order of preference."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from functools import cached_property

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.shells import is_shell
from tf_hybrid_nb.plan import benefit, offers
from tf_hybrid_nb.plan.plans import Kind, Plan
from tf_hybrid_nb.plan.remembering import Offer
from tf_hybrid_nb.plan.restructurings import restructurings
from tf_hybrid_nb.plan.versions import Version, doubts, has_findings_to_repair
from tf_hybrid_nb.repair.restructure.candidates import Candidates
from tf_hybrid_nb.repair.restructure.shares import Shares
from tf_hybrid_nb.repair.restructure.survey import Standing, Survey
from tf_hybrid_nb.report import Safety, Verdict
from tf_hybrid_nb.rules import frozen_random
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.definitions import Definition

# Safe plans that hold this share of the work are preferred to an unsafe one that holds all. In a graph the work takes
# about a tenth of its time, so the last twentieth makes the step half as long again.
_MOST_OF_THE_WORK = 0.95
_MOST_OF_THE_WORK_WITH_DRAWS = 0.8


class Planner:
    """For one document. With `everything`, a function is split whether or not that pays."""

    def __init__(
        self, start: Version, settings: Settings, everything: bool = False, *, is_profiled: bool = False
    ) -> None:
        self.start = start if start.as_set else start.opened()
        self.settings, self.everything, self._is_profiled = settings, everything, is_profiled

    @cached_property
    def offers(self) -> dict[FunctionFacts, Offer]:
        """For each function that works on tensors, but for a shell, whose faults are as intended."""
        today = {function: self.start.as_today(function) for function in self.start.functions.values()}
        wanted = [
            f
            for f, it in today.items()
            if benefit.works_on_tensors(it) and not (is_shell(it) and has_findings_to_repair(it))
        ]
        return offers.offers(self.start, wanted)

    @cached_property
    def reasons(self) -> dict[Definition, str | None]:
        """None for a function that is worth converting, else why it is not."""
        reasons = benefit.suggested(self.start.analysis, self._convertible.keys())
        functions = self.start.analysis.functions
        return {each: reason or self._why_not(functions[each]) for each, reason in reasons.items()}

    def _why_not(self, function: FunctionFacts) -> str | None:
        """The reasons that rest on its hazards, or on the rest of the document."""
        survey, trains = self._shares.survey, function.has_tape
        if not trains and any(each.rule is frozen_random.RULE for each in rules.hazards(function)):
            return "A graph would draw other random numbers, and save little."
        if not trains and function.definition not in self._convertible:
            if survey.plots(function):
                return "It draws a figure."
            if survey.sets_up(function):
                return "It builds layers or variables."
        if self._shares.is_small_function(function):
            return "It does too little of the work for a graph to matter."
        return None

    @cached_property
    def _shares(self) -> Shares:
        return Shares(Survey(self.start.analysis, Standing(), rules.hazards))

    @cached_property
    def candidates(self) -> Candidates:
        suggested = set(filter(self.suggests, self.reasons))
        standing = Standing(self._convertible, suggested, self.silenced, self.settings.stretch, self._is_profiled)
        survey = Survey(self.start.analysis, standing, rules.hazards)
        return Candidates(survey, self._shares, self.start.namespace or (), self.everything)

    @cached_property
    def silenced(self) -> set[Definition]:
        """The functions with a finding that the user ignores. They are left alone."""
        return {f.definition for f in self.offers if any(each.is_silenced(self.settings) for each in rules.hazards(f))}

    @cached_property
    def _convertible(self) -> dict[Definition, Safety]:
        return {f.definition: offer.conversion.safety for f, offer in self.offers.items() if offer.conversion}

    def suggests(self, definition: Definition) -> bool:
        return self.reasons.get(definition, "") is None

    def verdict(self, function: FunctionFacts) -> Verdict:
        today = self.start.as_today(function)
        if not benefit.works_on_tensors(today):
            return "no-tensors"
        if has_findings_to_repair(today):
            return "fixable" if function.definition in self._convertible else "blocked"
        return "uncertain" if doubts(today) else "ready"

    def conversion(self, function: FunctionFacts, *, trusted: bool = False) -> Plan | None:
        """The plan that makes the function itself a graph. One that is `trusted` may be uncertain."""
        definition, key = function.definition, self.start.keys[function]
        offer = self.offers.get(function, Offer())
        repair = offer.conversion
        if trusted and self.verdict(function) == "uncertain":
            repair = offers.decorator_alone(self.start, function)
        if repair is None or definition in self.silenced:
            return None
        kind: Kind = "repair" if has_findings_to_repair(function) else "decorate"
        holds, body = frozenset({definition, *function.reached}), getattr(definition.node, "body", ())
        return Plan(
            kind, definition.name, key, repair, definition, holds, body, self.candidates.survey, offer.is_as_set
        )

    def plans(self, kinds: Set[Kind], *, unsafe: bool) -> list[Plan]:
        """Fused loops, then extractions and splits, then conversions, then what loses to one of those.

        An unsafe plan beats the safe ones for its place only where it brings much more into the graph.
        """
        moves = restructurings(self.start, self.candidates, fuse=True, unsafe=unsafe) if "fuse" in kinds else []
        if "extract" in kinds or "split" in kinds:
            moves += restructurings(self.start, self.candidates, fuse=False, unsafe=unsafe, inner_loops="fuse" in kinds)
        whole = [plan for plan in map(self.conversion, self.offers) if plan and (unsafe or plan.is_safe)]
        displaced = {each for plan in whole if moves and self._displaces(plan, moves) for each in plan.holds}
        losing = [p for p in moves if p.host in displaced or not (p.is_safe or _gains_much(p, safe_rivals(p, moves)))]
        ranked = [*(plan for plan in moves if plan not in losing), *whole, *losing]
        return [plan for plan in ranked if plan.kind in kinds]

    def _displaces(self, conversion: Plan, moves: Sequence[Plan]) -> bool:
        """Whether an unsafe conversion beats splitting the function, or those that it calls."""
        assert conversion.host
        if conversion.is_safe or not (self.everything or self.suggests(conversion.host)):
            return False
        if any(trace.loops_over_steps for trace in self.start.analysis.functions[conversion.host].traces):
            return False
        return _gains_much(conversion, (each for each in moves if each.is_safe and each.host is conversion.host))


def safe_rivals(plan: Plan, plans: Iterable[Plan]) -> list[Plan]:
    """The safe restructurings of the same work. Fusing a loop is a choice of its own, and rivals only fusing."""
    alike = (each for each in plans if each.outline and (each.kind == "fuse") == (plan.kind == "fuse"))
    return [each for each in alike if each.is_safe and each.overlaps(plan)]


def offered(plans: Sequence[Plan]) -> list[Plan]:
    """The restructurings to show, in the document's order. An unsafe one is shown only where no safe one is."""
    shown = {
        each: each.outline.place for each in plans if each.outline and (each.is_safe or not safe_rivals(each, plans))
    }
    return sorted(shown, key=lambda each: (shown[each].index, shown[each].line, each.kind == "fuse"))


def _gains_much(plan: Plan, safe: Iterable[Plan]) -> bool:
    """Other random numbers change the whole run, which only a training step can be worth."""
    kept = sum(each.benefit for each in safe)
    if not kept or not any(map(plan.survey.draws_in_graph, plan.work)):
        return _MOST_OF_THE_WORK * plan.benefit > kept
    return any(map(plan.survey.takes_gradients, plan.work)) and _MOST_OF_THE_WORK_WITH_DRAWS * plan.benefit > kept
