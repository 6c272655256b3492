"""A document after some edits, analysed again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.domain import switches
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.edit.rewrites import followed_by
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.report import Repair
from tf_hybrid_nb.syntax.source import Site

NOTHING = Repair("", ())
_DEEPEST_SWITCH = 3  # behind other switches
Key = tuple[str, int]  # a function in any version of the document: its name, and how many before it share that


def faults(function: FunctionFacts) -> list[Hazard]:
    """The hazards that are certain."""
    return [hazard for hazard in rules.hazards(function) if hazard.effect != "unknown"]


def has_findings_to_repair(function: FunctionFacts) -> bool:
    return any(not hazard.latent for hazard in faults(function))


def doubts(function: FunctionFacts) -> int:
    return sum(hazard.effect == "unknown" for hazard in rules.hazards(function))


@dataclass(frozen=True)
class Version:
    analysis: Analysis
    namespace: Mapping[str, object] | None = None
    repair: Repair = NOTHING  # from the original to this version
    original: Analysis | None = None
    as_set: Analysis | None = None  # where `analysis` has its switches open: the one that takes them as they are
    closed: frozenset[str] = frozenset()  # the texts of tests that only our edits have made one-sided

    def opened(self) -> Version:
        """The same text, analysed for however its constants are set."""
        analysis, opened = self.analysis, set[Site]()
        for _ in range(_DEEPEST_SWITCH):
            if not (
                new := {each for each in switches.one_sided(analysis.logs) - opened if each.text not in self.closed}
            ):
                break
            opened |= new
            analysis = analyse(analysis.document, self.namespace, opened)
        return replace(self, analysis=analysis, as_set=self.analysis)

    @cached_property
    def today(self) -> Version:
        """The same text, with its constants as they are."""
        return replace(self, analysis=self.as_set, as_set=None) if self.as_set else self

    def as_today(self, function: FunctionFacts) -> FunctionFacts:
        return self.today.analysis.functions[function.definition]

    @cached_property
    def functions(self) -> dict[Key, FunctionFacts]:
        seen: Counter[str] = Counter()
        functions = {}
        for definition, facts in self.analysis.functions.items():
            functions[definition.name, seen[definition.name]] = facts
            seen[definition.name] += 1
        return functions

    @cached_property
    def keys(self) -> dict[FunctionFacts, Key]:
        return {function: key for key, function in self.functions.items()}

    def key_of_new(self, name: str) -> Key:
        """For a function with a fresh name, in whichever class or function it stands."""
        return next(key for key in self.functions if key[0].rpartition(".")[2] == name)

    def after(self, step: Repair) -> Version:
        original = self.original or self.analysis
        repair = followed_by(original.document, self.repair, step)
        analysis = analyse(self.analysis.document.edited(step.edits), namespace=self.namespace)
        version = Version(analysis, self.namespace, repair, original)
        if not self.as_set:
            return version
        # A helper that goes both ways for its callers goes one way in the graph's copy. That makes it no switch.
        met = {each for log in self.as_set.logs for each in log.decided}
        opened = switches.one_sided(self.as_set.logs)
        closed = self.closed | ({each.text for each in met} - {each.text for each in opened})
        return replace(version, closed=closed).opened()
