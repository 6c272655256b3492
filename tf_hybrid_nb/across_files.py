"""What a report says of repairs that reach into the user's modules, or that depend on the files that use it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.other_files import users_of
from tf_hybrid_nb.notebook.document import Document, Module
from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.report import AcrossFiles, Addition, FileReport, FunctionReport, Repair

_INSTALLED = {"site-packages", "dist-packages"}


def with_modules_of(analysis: Analysis, functions: list[FunctionFacts]) -> Document | None:
    """The document as if the modules that these functions run were named too. None if that adds none."""
    document = analysis.document
    known = {
        os.path.realpath(each)
        for each in (*(it.path for it in document.modules), *(it.path or "" for it in document.users))
    }
    reached = {each.source.path: each.source.text for facts in functions for each in facts.reached if each.source.path}
    own = sorted(
        path for path in reached if _INSTALLED.isdisjoint(Path(path).parts) and os.path.realpath(path) not in known
    )
    return replace(document, modules=(*document.modules, *(Module(it, reached[it]) for it in own))) if own else None


def published(analysis: Analysis, report: FileReport) -> FileReport:
    document = analysis.document
    if not (document.modules or document.users or document.unread_users):
        return report
    functions = map(_function, [analysis] * len(report.functions), analysis.functions.values(), report.functions)
    moves = (replace(each, repair=_repair(document, each.repair)) for each in report.restructurings)
    return replace(report, functions=tuple(functions), restructurings=tuple(moves))


def _function(analysis: Analysis, facts: FunctionFacts, function: FunctionReport) -> FunctionReport:
    document, findings = analysis.document, list(function.findings)
    assumed = tuple(users_of(analysis).assumptions(facts)) if findings else ()
    for position, finding in enumerate(findings):
        repair = finding.repair and _repair(document, finding.repair)
        if assumed and finding.fix:
            repair = repair and replace(repair, changes=tuple(dict.fromkeys((*repair.changes, *assumed))))
        findings[position] = replace(finding, repair=repair, fix="unsafe" if assumed and finding.fix else finding.fix)
    conversion = function.conversion and _repair(document, function.conversion)
    advice = [conversion.across_files.advice] if conversion and conversion.across_files else []
    notes = tuple(dict.fromkeys((*function.notes, *advice)))
    return replace(function, findings=tuple(findings), conversion=conversion, notes=notes)


def _repair(document: Document, repair: Repair) -> Repair:
    """No edit stays in `edits`, so that nothing which knows only cells can apply half of the repair."""
    additions = tuple(_additions(document, repair))
    if not additions:
        return repair
    own = tuple(edit for edit in repair.edits if edit.index < len(document.cells))
    beside = replace(document, base=None)
    paths = (document.modules[it.index - len(document.cells)].path for it in repair.edits if it not in own)
    modules = " and ".join(dict.fromkeys(f"`{beside.name_of(path)}`" for path in paths))
    advice = (
        f"The fix adds to {modules}, so `tf-hybrid-nb fix` applies it when you name {modules} along with this file."
    )
    return replace(repair, edits=(), across_files=AcrossFiles(own, additions, advice))


def _additions(document: Document, repair: Repair) -> Iterator[Addition]:
    for edit in (each for each in repair.edits if each.index >= len(document.cells)):
        module = document.modules[edit.index - len(document.cells)]
        line = len(split_lines(module.source[: edit.start]))
        yield Addition(document.name_of(module.path), line, edit.text.lstrip("\r\n"))
