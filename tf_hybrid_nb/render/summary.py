"""The summary at the top of an exported notebook: what to do, best first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.bundle import REPORT_TYPE
from tf_hybrid_nb.render.cell_html import template
from tf_hybrid_nb.render.diagnostics import trial_summary
from tf_hybrid_nb.render.json_report import file_json
from tf_hybrid_nb.render.ranking import Candidate, candidates
from tf_hybrid_nb.render.speed_bundle import speed_parts
from tf_hybrid_nb.render.theme import VERDICT_TONES, Tone, printable, where
from tf_hybrid_nb.render.view import view
from tf_hybrid_nb.report import SCHEMA, FileReport, FunctionReport, Place, Restructuring, Trial


@dataclass(frozen=True)
class _Line:
    label: str
    tone: Tone
    name: str
    place: Place
    advice: str


def summary_bundle(document: Document, report: FileReport) -> dict[str, Any]:
    whole = view(document, report, None, [])
    ranked = sorted(candidates(report), key=lambda each: each.rank)
    best = list(map(_candidate, ranked))
    slow = [_Line("slow", "fixable" if it.fix else "bad", it.rule, it.place, it.message) for it in report.slow_paths]
    listed = {id(each.subject) for each in ranked}
    others = [_function(row.function, row.advice) for row in whole.rows if id(row.function) not in listed]
    parts = {"Best candidates first": best, "Slow paths": slow, "Other functions" if best else "Functions": others}
    parts = {title: lines for title, lines in parts.items() if lines}
    heading = whole.tally or whole.one_line or ""
    remarks = [remark for remark in whole.remarks if remark != heading]
    speed = speed_parts(report) if report.profile else {"text/plain": "", "text/html": ""}
    return {
        "text/plain": "\n".join([speed["text/plain"], *map(printable, _text(heading, parts, remarks))]).lstrip(),
        "text/html": speed["text/html"]
        + template("summary.html").render(heading=heading, parts=parts, remarks=remarks),
        REPORT_TYPE: {"schema": SCHEMA, **file_json(report)},
    }


def _candidate(candidate: Candidate) -> _Line:
    subject = candidate.subject
    if isinstance(subject, Restructuring):
        return _Line(subject.kind, "unknown", subject.name, subject.place, subject.message + _tried(subject.trial))
    return _function(subject, f"{candidate.work}.")


def _function(function: FunctionReport, advice: str) -> _Line:
    tone = VERDICT_TONES[function.verdict]
    return _Line(function.verdict, tone, function.name, function.place, advice + _tried(function.trial))


def _tried(trial: Trial | None) -> str:
    return f" Trial: {trial_summary(trial)}" if trial else ""


def _text(heading: str, parts: dict[str, list[_Line]], remarks: list[str]) -> Iterator[str]:
    yield f"hybridize: {heading}"
    for title, lines in parts.items():
        yield from ("", title)
        yield from (f"  {it.label:<11}{it.name} ({where(it.place)})  {it.advice}".rstrip() for it in lines)
    if remarks:
        yield from ("", *remarks)
