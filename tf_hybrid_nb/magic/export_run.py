"""What `--export` and `tf_hybrid_nb.export` share. Importing this module imports TensorFlow."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle

from tf_hybrid_nb.export_report import Export, Problem, Refusal
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.trial import progress_bundle
from tf_hybrid_nb.report import Edit, FileReport, Finding, FunctionReport, Repair
from tf_hybrid_nb.trial.export import pipeline
from tf_hybrid_nb.trial.export.job import Job, Progress
from tf_hybrid_nb.trial.export.scoring import Metric
from tf_hybrid_nb.trial.places import Locator
from tf_hybrid_nb.trial.rewrite import Rewrite

_REDRAW_SECONDS = 0.15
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


def run(job: Job, code: Analysed) -> Export:
    """Export the first form of the function that can be exported: repaired, partly repaired, or as written.

    Validation decides in each case. A whole repair can fail where less does not: it may keep a `print` through
    `tf.py_function`, which no export can hold.
    """
    function = next((each for each in reversed(code.report.functions) if each.name == job.name), None)
    repairs = {frozenset(repair.edits): repair for repair in _repairs(function, code) if repair.edits}
    failures = []
    with _progress_bar() as progress:
        job = replace(job, locate=Locator(code.document), progress=progress)
        for repair in (*repairs.values(), None):
            rewrite = Rewrite(code.document, repair.edits, code.namespace) if repair else None
            export = pipeline.run(replace(job, rewrite=rewrite))
            if export.written:
                return _described(export, repair, function)
            failures.append(export)
            if export.problems[0].kind not in ("unexportable", "not-run"):
                break
    return _with_causes(failures[0], function)


def metric(function: Any, output: str | None = None, name: str | None = None) -> Metric:
    name = name or getattr(function, "__name__", None) or getattr(function, "name", None) or type(function).__name__
    if not callable(function):
        raise Refusal("usage", f"The metric `{name}` is not a function of `(y_true, y_pred)`.")
    return Metric(function, "metric" if name == "<lambda>" else name, output)


def quantizations(given: Sequence[str]) -> list[Any]:
    """Each may be a list with commas. The pipeline checks the names."""
    return [mode.strip() for modes in given for mode in modes.split(",") if mode.strip()]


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
        if not any(one.index == other.index and _overlap(one, other) for one in new for other in edits):
            edits += new
            changes += repair.changes
    yield Repair("", tuple(edits), tuple(dict.fromkeys(changes)))


def _overlap(one: Edit, other: Edit) -> bool:
    return one.start < other.end and other.start < one.end


def _described(export: Export, repair: Repair | None, function: FunctionReport | None) -> Export:
    """Validation sees only the outputs, so say what else the file leaves out."""
    notes = []
    if repair:
        changes = f" What the repair changes: {'; '.join(repair.changes)}." if repair.changes else ""
        notes.append(f"`{export.function}` was exported in its repaired form, and compared with your own.{changes}")
    frozen = [each for each in function.findings if each.effect == "differs"] if function else []
    if lines := dict.fromkeys(f"`{_first_line(each)}`" for each in frozen if not (repair and each.fix)):
        notes.append(f"The outputs agree, but the file holds only what this did while tracing: {', '.join(lines)}.")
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


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Only a notebook can redraw an output."""
    if not hasattr(get_ipython(), "kernel"):
        yield lambda stage, done, total: None
        return
    handle, shown_stage, shown_at = DisplayHandle(), "", 0.0

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal shown_stage, shown_at
        if stage != shown_stage or time.monotonic() - shown_at > _REDRAW_SECONDS:
            shown_stage, shown_at = stage, time.monotonic()
            count = f": {done:,} of {total:,}" if total else f": {done:,}" if done else "…"
            handle.update(progress_bundle(stage + count, done / total if total else 0), raw=True)

    handle.display(progress_bundle("Exporting…", 0), raw=True)
    try:
        yield show
    finally:
        handle.update({"text/plain": "", "text/html": ""}, raw=True)
