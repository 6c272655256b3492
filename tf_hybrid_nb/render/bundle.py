"""A report as the MIME bundle that goes into a notebook's outputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.cell_html import report_html
from tf_hybrid_nb.render.cell_text import report_text
from tf_hybrid_nb.render.diagnostics import not_shown
from tf_hybrid_nb.render.json_report import file_json
from tf_hybrid_nb.render.listing import listings
from tf_hybrid_nb.render.section import Section
from tf_hybrid_nb.render.view import Rewrite, View, view
from tf_hybrid_nb.report import SCHEMA, FileReport

REPORT_TYPE = "application/vnd.tf-hybrid-nb.report+json"


def bundle(
    document: Document,
    report: FileReport,
    index: int | None,
    *,
    rewrite: Rewrite | None = None,
    sections: Sequence[Section] = (),
    remarks: Sequence[str] = (),
    colour: bool = False,
    brief: bool = False,
) -> dict[str, Any]:
    """`report`, laid over the source of cell `index` if there is one. Its JSON is complete even where it is `brief`."""
    told = report.in_brief() if brief else report
    if brief and report.not_shown:
        remarks = [*remarks, f"{not_shown(report.not_shown)} `--all` shows them."]
    marked = listings(document, told.functions, index)
    return _bundled(report, view(document, told, index, marked, rewrite, sections, remarks), colour=colour)


def cell_bundle(
    document: Document, report: FileReport, index: int, *, with_source: bool = True
) -> dict[str, Any] | None:
    """One cell's part of a whole file's report, or None where there is nothing to say."""
    part = FileReport(
        report.path,
        functions=tuple(function for function in report.functions if function.place.index == index),
        restructurings=tuple(each for each in report.restructurings if each.place.index == index),
        skipped=tuple(skipped for skipped in report.skipped if skipped.place.index == index),
        slow_paths=tuple(each for each in report.slow_paths if each.place.index == index),
    )
    has_verdict = any(function.verdict != "no-tensors" for function in part.functions)
    if part.restructurings or part.skipped or part.slow_paths or has_verdict:
        return bundle(document, part, index if with_source else None)
    return None


def _bundled(report: FileReport, shown: View, *, colour: bool = False) -> dict[str, Any]:
    added = {key: value for section in shown.sections for key, value in section.json.items()}
    return {
        "text/plain": report_text(shown, colour=colour),
        "text/html": report_html(shown),
        REPORT_TYPE: {"schema": SCHEMA, **file_json(report), **added},
    }
