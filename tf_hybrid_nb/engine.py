"""From a document to its report, or to the edits that convert it. Every front end comes through here."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace

from tf_hybrid_nb import across_files, findings, notes, relevance, rules
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.session import analyse, room_to_work
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.plan import fixing, slow_paths
from tf_hybrid_nb.plan.leftovers import left_eager
from tf_hybrid_nb.plan.planner import Planner, offered
from tf_hybrid_nb.plan.plans import ALL_KINDS, UNFUSED, Plan
from tf_hybrid_nb.plan.versions import Version
from tf_hybrid_nb.report import FileReport, FunctionReport, Place, Repair, Restructuring, Skipped, Verdict
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.definitions import Definition

Namespace = Mapping[str, object]
_DEFAULTS = Settings()
_BEFORE_NAME = re.compile(r"(async[\s\\]+)?def[\s\\]+")


@room_to_work()
def check(
    document: Document, settings: Settings = _DEFAULTS, *, namespace: Namespace | None = None, fuse: bool = False
) -> FileReport:
    """`namespace` holds a kernel's globals. `fuse` also suggests moving loops into the graph."""
    analysis = analyse(document, namespace)
    report = across_files.published(analysis, _report(analysis, settings, namespace, fuse))
    pairs = zip(analysis.functions.values(), report.functions, strict=True)
    blocked = [facts for facts, function in pairs if function.verdict == "blocked" and function.findings]
    if wider := across_files.with_modules_of(analysis, blocked):
        analysis = analyse(wider, namespace)
        planner = Planner(Version(analysis, namespace), settings)
        report = _with_repairs_in_modules(report, planner)
    return report


def _with_repairs_in_modules(report: FileReport, planner: Planner) -> FileReport:
    """The restructurings stay those that leave the modules alone, since every front end can apply them."""
    analysis, functions = planner.start.analysis, list(report.functions)
    for position, facts in enumerate(analysis.functions.values()):
        if functions[position].verdict == "blocked" and (plan := planner.conversion(facts)):
            is_suggested = functions[position].suggested and planner.suggests(facts.definition)
            functions[position] = _planned(planner, facts, None if is_suggested else "", plan.repair)
    return across_files.published(analysis, replace(report, functions=tuple(functions)))


def _report(analysis: Analysis, settings: Settings, namespace: Namespace | None, fuse: bool) -> FileReport:
    document = analysis.document
    if note := notes.other_framework(analysis):
        functions = tuple(_function(analysis, facts, "no-tensors", note) for facts in analysis.functions.values())
        return FileReport(document.path, None, functions, (), note, _skipped(analysis))
    planner = Planner(Version(analysis, namespace), settings)
    plans = planner.plans(ALL_KINDS if fuse else UNFUSED, unsafe=True)
    shown, conversions = offered(plans), {plan.host: plan.repair for plan in plans if not plan.outline}
    reasons = planner.reasons | {each: why for each, why in _covered(shown) if planner.suggests(each)}
    functions = tuple(
        _planned(planner, facts, reasons.get(definition, ""), conversions.get(definition))
        for definition, facts in planner.start.analysis.functions.items()
    )
    outlines = {plan: plan.outline for plan in shown if plan.outline}
    moves = tuple(
        Restructuring(it.kind, plan.name, it.message, it.place, plan.repair, work=plan.total_benefit)
        for plan, it in outlines.items()
    )
    slow = slow_paths.findings(planner.start, settings)
    if not moves and not rules.slow_paths(analysis) and not any(function.suggested for function in functions):
        note = notes.only_fit(analysis)
    fused = {each.core.block.loops[-1] for each in outlines.values() if each.kind == "fuse"}
    fused |= {loop for each in outlines.values() for loop in each.core.rolled}
    unfused = tuple(skipped for loop, skipped in planner.candidates.unfused.items() if loop not in fused)
    skipped = (*_skipped(analysis), *planner.candidates.faults.values())
    told = {(each.place.index, each.place.line) for each in slow}
    left = tuple(each for each in left_eager(planner, plans) if (each.place.index, each.place.line) not in told)
    return FileReport(document.path, None, functions, moves, note, skipped, unfused, slow, left)


@room_to_work()
def fix(
    document: Document,
    settings: Settings = _DEFAULTS,
    *,
    everything: bool = False,
    unsafe: bool = False,
    fuse: bool = False,
    only: Set[str] | None = None,
    namespace: Namespace | None = None,
) -> Repair:
    """The edits for what is suggested, for `everything` that can be converted, or for `only` these names."""
    analysis = analyse(document, namespace)
    if notes.other_framework(analysis):
        return Repair("Nothing to convert", ())
    start, kinds = Version(analysis, namespace), ALL_KINDS if fuse else UNFUSED
    return fixing.fix(start, settings, kinds, everything=everything, unsafe=unsafe, only=only)


def _covered(shown: Iterable[Plan]) -> Iterator[tuple[Definition, str]]:
    """The functions that need no decorator of their own after a safe restructuring, each with the reason."""
    for plan in (each for each in shown if each.is_safe and each.kind != "fuse"):
        yield from ((each, f"The suggested `{plan.name}` would hold it in its graph.") for each in plan.holds)
        if plan.kind == "split" and plan.host:
            yield plan.host, f"It can stay eager around the suggested `{plan.name}`."


def _planned(planner: Planner, facts: FunctionFacts, reason: str | None, conversion: Repair | None) -> FunctionReport:
    """`reason` says why the function is not suggested; None suggests it."""
    analysis, offer, today = planner.start.analysis, planner.offers.get(facts), planner.start.as_today(facts)
    report = _function(analysis, today, planner.verdict(facts), reason)
    if offer is None:
        return replace(report, shown=False)
    is_silenced = facts.definition in planner.silenced
    remarks = [f"Not repaired: {offer.declined}."] * bool(offer.declined) + [notes.SILENCED] * is_silenced
    report = replace(
        report,
        suggested=reason is None and not is_silenced,
        silenced=is_silenced,
        findings=findings.findings(
            analysis, today, rules.reported(today), planner.settings, offer.fixes, offer.repairs
        ),
        notes=(*report.notes, *remarks),
        conversion=conversion,
    )
    return relevance.weighed(analysis, today, report, reason is None)


def _function(analysis: Analysis, facts: FunctionFacts, verdict: Verdict, reason: str | None) -> FunctionReport:
    return FunctionReport(
        facts.definition.name,
        _name_place(analysis, facts),
        decorated=facts.graph is not None,
        verdict=verdict,
        suggested=False,
        notes=tuple(filter(None, [*notes.of_function(facts, verdict), reason])),
        example_call=_example_call(facts),
    )


def _name_place(analysis: Analysis, facts: FunctionFacts) -> Place:
    definition = facts.definition
    start = definition.site.span[0]
    keyword = _BEFORE_NAME.match(definition.source.text, start)
    start = keyword.end() if keyword else start
    return analysis.place_of(definition.source, start, start + len(definition.short_name))


def _example_call(facts: FunctionFacts) -> str | None:
    sites = (call.site for call in reversed(facts.calls) if call.site and not call.callers and call.role == "eager")
    for site in sites:
        if isinstance(site.node, ast.Call) and not site.source.path:
            spelt = getattr(site.node.func, "attr", None) or getattr(site.node.func, "id", None)
            if spelt == facts.definition.short_name or facts.definition.parent:
                return site.text
    return None


def _skipped(analysis: Analysis) -> tuple[Skipped, ...]:
    skipped = []
    for source in (*analysis.sources, *dict.fromkeys(each for log in analysis.logs for each in log.unparsed)):
        if source.fault:
            line, reason = source.fault
            if source.path:
                reason = f"this module does not parse ({reason}), so calls into it cannot be judged"
            start = source.line_starts[line - 1]
            skipped.append(Skipped(analysis.place_of(source, start, start + len(source.line(line))), reason))
    unfinished = (site for log in analysis.logs for site in log.unfinished)
    return (*skipped, *(Skipped(analysis.place(site), "it has too many paths to follow") for site in unfinished))
