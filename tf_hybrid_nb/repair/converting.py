"""Turn a set of functions into graphs: repair, decorate, analyse again, and keep only what is then free of hazards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.repair.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.decorator import decorate
from tf_hybrid_nb.repair.draft import Draft
from tf_hybrid_nb.repair.rewrites import chained
from tf_hybrid_nb.repair.writing import write_repairs
from tf_hybrid_nb.report import Repair
from tf_hybrid_nb.rules.rule import Hazard

MOST_ROUNDS = 3  # one repair can uncover the next hazard, as a counter that becomes a variable does in a `print`
_NOTHING = Repair("", ())
Key = tuple[str, int]  # a function in any version of the document: its name, and how many before it share that


class Failed(Decline):
    def __init__(self, key: Key, reason: str) -> None:
        super().__init__(reason)
        self.key = key


@dataclass(frozen=True)
class Version:
    """The document after some edits, with its analysis."""

    analysis: Analysis
    namespace: Mapping[str, Any] | None = None
    repair: Repair = _NOTHING  # from the original to this version
    original: Analysis | None = None

    @cached_property
    def functions(self) -> dict[Key, FunctionFacts]:
        seen: Counter[str] = Counter()
        functions = {}
        for definition, facts in self.analysis.functions.items():
            functions[definition.name, seen[definition.name]] = facts
            seen[definition.name] += 1
        return functions

    def key_of(self, function: FunctionFacts) -> Key:
        return next(key for key, facts in self.functions.items() if facts is function)

    def hazards(self, key: Key) -> list[Hazard]:
        if key not in self._hazards:
            self._hazards[key] = rules.hazards(self.functions[key])
        return self._hazards[key]

    def faults(self, key: Key) -> list[Hazard]:
        """The hazards that are certain."""
        return [hazard for hazard in self.hazards(key) if hazard.effect != "unknown"]

    def after(self, step: Repair) -> Version:
        original = self.original or self.analysis
        repair = Repair(
            "",
            chained(original.document, self.repair.edits, step.edits),
            tuple(dict.fromkeys((*self.repair.changes, *step.changes))),
            tuple(dict.fromkeys((*self.repair.notes, *step.notes))),
        )
        analysis = analyse(self.analysis.document.edited(step.edits), namespace=self.namespace)
        return replace(self, analysis=analysis, repair=repair, original=original)

    @cached_property
    def _hazards(self) -> dict[Key, list[Hazard]]:
        return {}


def convert(start: Version, keys: Sequence[Key], *, unsafe: bool, imports_nearby: bool) -> Version:
    """Raises `Failed` for the first function that cannot be converted along with those before it."""
    version, pending = start, {key: key for key in keys}  # each function's key now, and the one it started with
    graphs = dict(pending)
    for _ in range(MOST_ROUNDS):
        step, renamed = _one_round(version, pending, unsafe, imports_nearby)
        version = version.after(step)
        graphs = {renamed.get(key, key): first for key, first in graphs.items()}
        for key, first in graphs.items():
            if key not in version.functions or version.functions[key].graph is None:
                raise Failed(first, "the rewritten function is not found again")
            if len(version.hazards(key)) - len(version.faults(key)) > len(start.hazards(first)) - len(
                start.faults(first)
            ):
                raise Failed(first, "the rewritten function cannot be judged")
        pending = {key: first for key, first in graphs.items() if version.faults(key)}
        if not pending:
            _check_other_graphs(start, version, keys[-1])
            return version
    key, first = pending.popitem()
    raise Failed(first, f"a hazard is left: {version.faults(key)[0].message}")


def _one_round(
    version: Version, keys: dict[Key, Key], unsafe: bool, imports_nearby: bool
) -> tuple[Repair, dict[Key, Key]]:
    draft, renamed = Draft(version.analysis), {}
    together = frozenset(version.functions[key].definition for key in keys)
    names: dict[Hashable, str] = {}
    step = _NOTHING
    for key, first in keys.items():
        function = version.functions[key]
        conversion = Conversion(function, version.hazards(key), draft, together, names=names)
        try:
            for outcome in write_repairs(conversion, version.faults(key)).values():
                if outcome.declined:
                    raise Decline(outcome.declined)
            if draft.changes and not unsafe:
                raise Decline(f"the repair is unsafe: {draft.changes[0]}")
            decorate(draft, function, conversion.options)
            if version.faults(key) or key == next(reversed(keys)):
                step = draft.repair("", imports_nearby=imports_nearby)
        except Decline as reason:
            raise Failed(first, str(reason)) from reason
        if conversion.renamed:
            scope, dot, _ = key[0].rpartition(".")
            renamed[key] = scope + dot + conversion.renamed, 0
    return step, renamed


def _check_other_graphs(start: Version, version: Version, blamed: Key) -> None:
    for key, function in start.functions.items():
        if function.graph and key in version.functions and len(version.faults(key)) > len(start.faults(key)):
            raise Failed(blamed, f"it would put a hazard into `{key[0]}`, which is a graph already")
