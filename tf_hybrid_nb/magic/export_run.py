"""What `--export` and `tf_hybrid_nb.export` share. Importing this module imports TensorFlow."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle

from tf_hybrid_nb.export_report import Export, Problem, Refusal
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.trial import progress_bundle
from tf_hybrid_nb.report import FileReport, Finding, FunctionReport, Repair
from tf_hybrid_nb.trial.export import pipeline
from tf_hybrid_nb.trial.export.job import Job, Progress
from tf_hybrid_nb.trial.export.scoring import Metric
from tf_hybrid_nb.trial.places import Locator
from tf_hybrid_nb.trial.rewrite import Rewrite

_REDRAW_SECONDS = 0.15
_MOST_CAUSES = 3
_UNSAFE_HINT = " `--unsafe-fixes` (`unsafe_fixes=True`) allows a repair."


def run(
    job: Job, document: Document, namespace: dict[str, Any], report: FileReport, fix: Callable[[set[str]], Repair]
) -> Export:
    """Export the repaired form where there is one.

    A repair may keep a side effect, such as a `print`, through `tf.py_function`, which no export can hold.
    The function as written is then tried too, and validation decides.
    """
    function = next((each for each in reversed(report.functions) if each.name == job.name), None)
    repair = fix({job.name}) if function and function.verdict == "fixable" else None
    with _progress_bar() as progress:
        job = replace(job, locate=Locator(document), progress=progress)
        if repair is None or not repair.edits:
            return _with_findings(pipeline.run(job), function)
        repaired = pipeline.run(replace(job, rewrite=Rewrite(document, repair.edits, namespace)))
        if repaired.written:
            changes = "".join(f" The repair changes {change.rstrip('.')}." for change in repair.changes)
            note = f"`{job.name}` was exported in its repaired form, and compared with your own.{changes}"
            return replace(repaired, notes=(note, *repaired.notes))
        if repaired.problems[0].kind not in ("unexportable", "not-run"):
            return repaired
        as_written = pipeline.run(job)
        return _with_findings(as_written, function) if as_written.written else repaired


def metric(function: Any, output: str | None = None, name: str | None = None) -> Metric:
    name = name or getattr(function, "__name__", None) or getattr(function, "name", None) or type(function).__name__
    if not callable(function):
        raise Refusal("usage", f"The metric `{name}` is not a function of `(y_true, y_pred)`.")
    return Metric(function, "metric" if name == "<lambda>" else name, output)


def quantizations(given: Sequence[str]) -> list[Any]:
    """Each may be a list with commas. The pipeline checks the names."""
    return [mode.strip() for modes in given for mode in modes.split(",") if mode.strip()]


def _with_findings(export: Export, function: FunctionReport | None) -> Export:
    """For a function that was not repaired: what the analyser knows of the cause, or sees beyond the outputs."""
    findings = function.findings if function else ()
    if export.written:
        lines = dict.fromkeys(_first_line(finding) for finding in findings if finding.effect == "differs")
        listed = ", ".join(f"`{line}`" for line in lines)
        note = f"The outputs agree, but the file holds only what these lines did while tracing: {listed}."
        return replace(export, notes=(*export.notes, note)) if lines else export
    problem = export.problems[0]
    effect = {"validation": "differs", "unexportable": "raises"}.get(problem.kind)
    causes = [
        Problem(problem.kind, each.message + _UNSAFE_HINT * (each.fix == "unsafe"), each.place, _first_line(each))
        for each in findings
        if each.effect == effect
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
