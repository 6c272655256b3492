"""A function's offer outlives an edit that cannot matter to it, so that `check` after a keystroke stays quick.

It is kept while the facts of the function and of all that it reaches are the same, the cells that it edits are
unchanged, the imports are the same, and no line that has come or gone names anything that it relies on. For the
repairs in `values`, which never read a size, facts that differ only in sizes count as the same.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Array, Bound, Function, Items, OneOf, Py, Symbol, Tensor, Value, Wrapped
from tf_hybrid_nb.edit import imports, layout
from tf_hybrid_nb.edit.texts import WORD, texts_of
from tf_hybrid_nb.plan.lasting import NewGraph
from tf_hybrid_nb.plan.versions import Version
from tf_hybrid_nb.repair.hazard import HazardKey, Trait
from tf_hybrid_nb.report import Repair, Safety
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.scopes import assigned_names
from tf_hybrid_nb.syntax.source import Source
from tf_hybrid_nb.syntax.trees import walk


@dataclass
class Offer:
    """What is on offer for one function. One with certain hazards is `fixable` exactly if it has a `conversion`."""

    fixes: dict[HazardKey, Safety] = field(default_factory=dict)
    repairs: dict[HazardKey, Repair] = field(default_factory=dict)  # without the decorator
    conversion: Repair | None = None
    declined: str | None = None  # why there is no conversion, where a rule has a repair that did not fit
    graph: NewGraph | None = None  # what the conversion makes of a function that is no graph yet
    is_as_set: bool = False  # it only holds while the constants stay as they are

    def all_repairs(self) -> list[Repair]:
        return [*self.repairs.values(), *filter(None, [self.conversion])]


@dataclass
class _Memory:
    offer: Offer
    sources: Sequence[Source]
    facts: list[FunctionFacts]  # its own, then those of the functions that it reaches
    imported: object
    words: set[str] | None = None  # worked out when the first edit comes


def _facts(analysis: Analysis, function: FunctionFacts) -> list[FunctionFacts]:
    return [function, *filter(None, map(analysis.functions.get, sorted(function.helpers, key=id)))]


def _outline(value: Value) -> Hashable:
    match value:
        case Tensor():
            return value.dtype, value.rank, value.symbolic, value.variable, value.eagerly
        case Array():
            return value.dtype, value.rank
        case Py():
            return value.kind, value.value
        case Symbol():
            return value.name
        case Items():
            return value.kind, *map(_outline, value.items or [value.element])
        case OneOf():
            return frozenset(map(_outline, value.options))
        case Function():
            return value.definition
        case Bound() | Wrapped():
            return type(value).__name__, _outline(value.callee)
    return type(value).__name__, getattr(value, "site", None)


def _outline_of(facts: list[FunctionFacts]) -> object:
    function = facts[0]
    calls = {
        (call.site, call.callers, call.role, call.taped, *map(_outline, call.arguments.values()))
        for each in facts
        for call in each.calls
    }
    values = {
        (node, _outline(each)) for trace in function.traces for node, found in trace.values.items() for each in found
    }
    return [(hazard.rule.id, hazard.site) for hazard in rules.hazards(function)], function.graph is None, calls, values


def _carried_over(memory: _Memory, facts: list[FunctionFacts]) -> bool:
    """Move the offer to new facts, if they differ in nothing that its repairs read."""
    before = rules.hazards(memory.facts[0])
    if any(not hazard.has(Trait.LOWERED) for hazard in before) or _outline_of(memory.facts) != _outline_of(facts):
        return False
    memory.facts = facts
    return True


@kept
def _memories(source: Source, is_open: bool) -> dict[Definition, _Memory]:
    return {}


def remember(start: Version, function: FunctionFacts, offer: Offer) -> None:
    analysis = start.analysis
    imported = imports.summary(analysis.sources)
    memory = _Memory(offer, analysis.sources, _facts(analysis, function), imported)
    _memories(function.definition.source, start.as_set is not None)[function.definition] = memory


def recall(start: Version, function: FunctionFacts) -> Offer | None:
    analysis = start.analysis
    memory = _memories(function.definition.source, start.as_set is not None).get(function.definition)
    if memory is None or (memory.facts != (facts := _facts(analysis, function)) and not _carried_over(memory, facts)):
        return None
    if memory.sources is analysis.sources:
        return memory.offer
    edited = {edit.index for repair in memory.offer.all_repairs() for edit in repair.edits}
    moved = {index: now for index in edited if (now := analysis.index(memory.sources[index])) is not None}
    if len(moved) < len(edited) or memory.imported != imports.summary(analysis.sources):
        return None
    if memory.words is None:
        memory.words = _relied_on(function, memory)
    if not memory.words.isdisjoint(texts_of(analysis.sources).changed_since(memory.sources)):
        return None
    if any(index != now for index, now in moved.items()):
        memory.offer = _renumbered(memory.offer, moved)
    memory.sources = analysis.sources
    return memory.offer


def _renumbered(offer: Offer, moved: dict[int, int]) -> Offer:
    def follow(repair: Repair) -> Repair:
        return replace(repair, edits=tuple(replace(edit, index=moved[edit.index]) for edit in repair.edits))

    repairs = {hazard: follow(repair) for hazard, repair in offer.repairs.items()}
    return replace(offer, repairs=repairs, conversion=offer.conversion and follow(offer.conversion))


def _relied_on(function: FunctionFacts, memory: _Memory) -> set[str]:
    """The outer names and attributes that it uses, the names that hold its results, and the names that it makes."""
    modules = imports.imported_names(memory.sources)
    words: set[str] = set()
    for definition in {function.definition, *function.reached}:
        words.update(WORD.findall(definition.name), _outer_words(definition, modules))
    for facts in memory.facts:
        for site in {call.site for call in facts.calls if call.site and not call.callers}:
            targets = getattr(layout.statement_of(site.source, site.node), "targets", ())
            words |= assigned_names(targets)
    written = " ".join(edit.text for repair in memory.offer.all_repairs() for edit in repair.edits)
    taken = texts_of(memory.sources).holding
    return words | {word for word in WORD.findall(written) if word not in taken}


def _outer_words(definition: Definition, modules: set[str]) -> Iterator[str]:
    own = definition.scope.locals
    for node in walk(definition.node):
        if isinstance(node, ast.Name) and node.id not in own and node.id not in modules:
            yield node.id
        elif isinstance(node, ast.Attribute):
            root = node.value
            while isinstance(root, ast.Attribute):
                root = root.value
            if not (isinstance(root, ast.Name) and root.id in modules):
                yield node.attr
