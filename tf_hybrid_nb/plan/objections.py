"""Judging an outline by the analysis of the edited document, and learning from one that fails."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from tf_hybrid_nb import rules
from tf_hybrid_nb.analysis.domain.events import Context, LibraryCall, Result, StaleRead
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts, Read
from tf_hybrid_nb.analysis.domain.lattice import options
from tf_hybrid_nb.analysis.domain.values import Array, DictObject, Py, Scope, Tensor, Value
from tf_hybrid_nb.plan.applying import UNSAFE
from tf_hybrid_nb.repair.assumptions import assumptions
from tf_hybrid_nb.repair.conversion import Conversion, Outcome
from tf_hybrid_nb.repair.fixes.checks import is_check
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.repairing import write_repairs
from tf_hybrid_nb.repair.restructure.outlining import Outline
from tf_hybrid_nb.repair.restructure.statements import Lessons
from tf_hybrid_nb.repair.restructure.survey import is_returnable, leaves
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.quoting import header, quote
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse

_LONGEST_UNROLLED = 100  # a function that the core calls may hide a loop, which tracing unrolls


@dataclass
class Objection:
    """Why an outline fails. Where no statement is to blame, the whole core is given up."""

    reason: str
    statements: set[ast.AST] = field(default_factory=set)
    changing: set[str] = field(default_factory=set)
    only_unsafe: bool = False
    retracing: set[str] = field(default_factory=set)

    def teach(self, lessons: Lessons, outline: Outline) -> None:
        if self.changing - lessons.passed:
            lessons.passed |= self.changing
        elif self.retracing - lessons.outside:
            lessons.outside |= self.retracing
        else:
            blamed = (self.statements - lessons.eager) or set(outline.core.span)
            lessons.eager |= blamed
            lessons.reasons |= dict.fromkeys(blamed, self.reason)


def object_to(
    analysis: Analysis, function: FunctionFacts, outline: Outline, *, unsafe: bool, least_operations: int
) -> Objection | None:
    """None if the new function is ready, or if each of its hazards has a repair."""
    hazards = rules.hazards(function)
    if not function.called or function.operations < least_operations:
        return Objection("it is too little work to pay for the call into a graph")
    for trace in function.traces:
        if trace.is_mostly_keras:
            return Objection("it does little beside calls that Keras runs as graphs")
        if trace.longest_loop > _LONGEST_UNROLLED or (trace.loops_over_steps and not outline.has_loop):
            return Objection("tracing would unroll a long loop in what it calls")
    if readers := _reads_of_hidden_names(function, outline):
        blamed: set[ast.AST] = {
            each for read in readers for each in _blamed(function, outline, read.site, read.context)
        }
        return Objection(f"a function that it calls reads {quote(readers[0].site)} from the loop", blamed)
    # A repair would swap numpy's random stream for another, which is what a restructuring is there to avoid.
    fatal = [hazard for hazard in hazards if hazard.effect == "unknown" or hazard.has(Trait.NEW_EACH_CALL)]
    if not fatal and (names := _changed_by_returning(function, outline)):
        blamed = {outline.core.original(each) for each in outline.core.body if scopes.bound([each]) & names}
        return Objection(f"`{min(names)}` would come back from a graph as a tensor", blamed)
    if changing := {text for hazard in hazards if (text := _own_stale_read(function, hazard))}:
        return Objection(
            f"`{min(changing)}` changes between steps", blamed_statements(function, outline, hazards), changing
        )

    risky: list[Hazard] = []
    outcomes: dict[Hazard, Outcome] = {}
    if hazards and not fatal:
        outcomes = write_repairs(Conversion.alone(analysis, function, hazards, is_new=True), hazards)
        fatal = [hazard for hazard, outcome in outcomes.items() if outcome.declined]
        risky = [hazard for hazard, outcome in outcomes.items() if outcome.changes and not unsafe]
    if fatal:
        declined = f" ({outcomes[fatal[0]].declined})" if outcomes else ""
        what = (
            "cannot be judged" if fatal[0].effect == "unknown" else f"has `{fatal[0].rule.id}`, which is not repaired"
        )
        reason = f"{quote(header(fatal[0].site))} {what}{declined}"
        retracing = {it.site.node.arg for it in fatal if it.has(Trait.RETRACES) and isinstance(it.site.node, ast.arg)}
        return Objection(reason, blamed_statements(function, outline, fatal), retracing=retracing)
    assumed = assumptions(analysis, function)
    if outline.has_loop and any(map(is_check, function.events(LibraryCall))):
        return Objection("a step that fails would take the results of its whole chunk along")
    if risky or (assumed and not unsafe):
        events = [each.event for each in assumed if each.event and not unsafe]
        blamed = {each for event in events for each in _blamed(function, outline, event.site, event.context)}
        return Objection(UNSAFE, blamed_statements(function, outline, risky) | blamed, only_unsafe=True)
    return None


def draws_from_tensorflow(function: FunctionFacts) -> bool:
    return any(call.has("random") for call in function.events(LibraryCall))


def _reads_of_hidden_names(function: FunctionFacts, outline: Outline) -> list[Read]:
    """Where a function that the core calls reads, from outside, a name that becomes local to the core."""
    at_top_level, hidden = outline.core.block.scope is None, outline.core.assigned
    return [
        read
        for trace in function.traces
        for (owner, name), read in trace.reads.items()
        if isinstance(owner, Scope) and owner.is_module == at_top_level and name in hidden
    ]


def _changed_by_returning(function: FunctionFacts, outline: Outline) -> set[str]:
    """The outputs that are no tensors under eager execution."""
    assert isinstance(function.definition.node, ast.FunctionDef)
    last = function.definition.node.body[-1]
    if outline.kind == "fuse" or not isinstance(last, ast.Return) or not last.value:
        return set()
    parts = last.value.elts if isinstance(last.value, ast.Tuple) else [last.value]
    changed, dicts = set(), set[Value]()
    for name, part in zip(outline.core.outputs, parts, strict=False):
        values = [option for value in function.traced(part) for option in options(value)]
        if not all(is_returnable(value) and not getattr(value, "eagerly", None) for value in values):
            changed.add(name)
        # A dict shows only its last state, and each name would get a copy of its own.
        own = {each for each in leaves(values) if isinstance(each, DictObject)}
        if own and (own & dicts or any(function.events(Result))):
            changed.add(name)
        dicts |= own
    return changed


def _own_stale_read(function: FunctionFacts, hazard: Hazard) -> str | None:
    """A name or attribute in the core itself that could be an argument."""
    event = hazard.event
    if not isinstance(event, StaleRead) or len(event.context.chain) > 1:
        return None
    values = [option for value in function.traced(event.site.node) for option in options(value)]
    values = list(leaves(values)) or values  # an episode's list may become an array
    is_data = all(isinstance(each, Py | Array | Tensor) and not getattr(each, "variable", None) for each in values)
    is_own = isinstance(event.site.node, ast.Name | ast.Attribute) and event.site.node in function.definition.nodes
    return unparse(event.site.node) if values and is_data and is_own else None


def blamed_statements(function: FunctionFacts, outline: Outline, hazards: Iterable[Hazard]) -> set[ast.AST]:
    return {each for hazard in hazards for each in _blamed(function, outline, hazard.site, hazard.event.context)}


def _blamed(function: FunctionFacts, outline: Outline, site: Site, context: Context) -> list[ast.stmt]:
    """The statements of the original that lead to a site that the new function reaches."""
    core, node = outline.core, function.definition.node
    assert isinstance(node, ast.FunctionDef)
    originals = [*map(core.original, core.body), *core.span[-1:] * bool(core.tail)]
    site = (context.chain[1].call if len(context.chain) > 1 else None) or site
    if outline.kind == "fuse":
        return []
    pairs = zip(originals, node.body, strict=False)
    if isinstance(site.node, ast.arg):
        return [original for original, copy in pairs if site.node.arg in scopes.reads(copy)]
    return [original for original, copy in pairs if site.node in set(walk(copy))]
