"""Which form of a function is exported: repaired, partly repaired, or as written."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tf_hybrid_nb import engine
from tf_hybrid_nb.export_report import Export, Problem
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.report import Edit, FileReport, Finding, FunctionReport, Repair
from tf_hybrid_nb.runtime.export import pipeline
from tf_hybrid_nb.runtime.export.job import Job, Progress
from tf_hybrid_nb.runtime.export.lines import Lines
from tf_hybrid_nb.runtime.trial.installing import Rewrite

_MOST_CAUSES = 3
_UNSAFE_HINT = " `--unsafe-fixes` (`unsafe_fixes=True`) allows a repair."


@dataclass(frozen=True)
class Analysed:
    """The code that the function stands in, and what the analyser makes of it."""

    document: Document
    namespace: dict[str, Any]
    report: FileReport
    fix: Callable[[set[str]], Repair]
    unsafe_fixes: bool


def analysed(job: Job, document: Document, namespace: dict[str, Any], unsafe: bool) -> Analysed:
    """For a job whose calls do not stand in the document."""
    # The analyser learns the arguments' types from a call, so it is given one, on names that stand for the examples.
    call, document = job.calls[0], replace(document, keeps_callers=False)
    positional = {f"export_argument_{index}": value for index, value in enumerate(call.args)}
    keywords = {f"export_keyword_{name}": value for name, value in call.kwargs.items()}
    arguments = [*positional, *(f"{name}=export_keyword_{name}" for name in call.kwargs)]
    if job.name.partition(".")[0] in namespace and all(map(str.isidentifier, job.name.split("."))):
        instance = [] if call.method or inspect.isroutine(call.function) else ["export_instance"]
        text = f"{job.name}({', '.join([*instance, *arguments])})"
        document = replace(document, cells=(*document.cells, Cell(text)))
    visible = {**namespace, **positional, **keywords, "export_instance": call.function}

    def fix(only: set[str]) -> Repair:
        return engine.fix(document, everything=True, unsafe=unsafe, only=only, namespace=visible)

    report = engine.check(document, namespace=visible) if document.cells else FileReport(None)
    return Analysed(document, namespace, report, fix, unsafe)


def run(job: Job, code: Analysed, progress: Progress) -> Export:
    """Export the first form of the function that can be exported: repaired, partly repaired, or as written.

    Validation decides in each case. A whole repair can fail where less does not: it may keep a `print` through
    `tf.py_function`, which no export can hold.
    """
    function = next((each for each in reversed(code.report.functions) if each.name == job.name), None)
    repairs = {frozenset(repair.edits): repair for repair in _repairs(function, code) if repair.edits}
    failures = []
    for repair in (*repairs.values(), None):
        rewrite = Rewrite.of(code.document, repair, code.namespace) if repair else None
        export = pipeline.run(replace(job, rewrite=rewrite, locate=Lines(code.document, repair), progress=progress))
        if export.written:
            return _described(export, repair, function)
        failures.append(export)
        if export.problems[0].kind not in ("unexportable", "not-run"):
            break
    return _with_causes(failures[0], function)


def _repairs(function: FunctionReport | None, code: Analysed) -> Iterator[Repair]:
    """Much that blocks a decorator is nothing to an export, such as a model that is rebuilt later."""
    if function is None:
        return
    if function.verdict == "fixable":
        yield code.fix({function.name})
    edits: list[Edit] = []
    changes: list[str] = []
    for repair in (finding.repair for finding in function.findings if finding.effect == "raises"):
        if repair is None or (repair.changes and not code.unsafe_fixes):
            continue
        new = [edit for edit in repair.edits if edit not in edits]
        if not any(one.overlaps(other) for one in new for other in edits):
            edits += new
            changes += repair.changes
    yield Repair("", tuple(edits), tuple(dict.fromkeys(changes)))


def _described(export: Export, repair: Repair | None, function: FunctionReport | None) -> Export:
    """Validation sees only the outputs, so say what else the file leaves out."""
    notes = []
    if repair:
        changes = f" What the repair changes: {'; '.join(repair.changes)}." if repair.changes else ""
        compared = ", and compared with your own" if export.values_compared else ""
        notes.append(f"`{export.function}` was exported in its repaired form{compared}.{changes}")
    frozen = [each for each in function.findings if each.effect == "differs"] if function else []
    if lines := dict.fromkeys(f"`{_first_line(each)}`" for each in frozen if not (repair and each.fix)):
        notes.append(f"The file holds only what this did while tracing: {', '.join(lines)}.")
    return replace(export, notes=(*notes, *export.notes))


def _with_causes(export: Export, function: FunctionReport | None) -> Export:
    """The analyser's findings name the way out better than TensorFlow's error does."""
    findings = function.findings if function else ()
    problem = export.problems[0]
    effect = {"validation": "differs", "unexportable": "raises"}.get(problem.kind)
    causes = [
        Problem(problem.kind, each.message + _UNSAFE_HINT * (each.fix == "unsafe"), each.place, _first_line(each))
        for each in findings
        if each.effect == effect and (each.fix != "safe" or _first_line(each) == problem.excerpt)
    ]
    causes = causes[:_MOST_CAUSES]
    is_explained = any(cause.excerpt == problem.excerpt for cause in causes)
    return replace(export, problems=tuple(causes) if is_explained else (problem, *causes))


def _first_line(finding: Finding) -> str:
    return finding.excerpt.strip().partition("\n")[0].strip()
