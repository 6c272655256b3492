"""What a report says, in the order in which it says it. The HTML and the text both show this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.diff import CellDiff, hunks, repair_hunks
from tf_hybrid_nb.render.listing import Listing
from tf_hybrid_nb.render.section import Section
from tf_hybrid_nb.render.theme import VERDICT_TONES, where
from tf_hybrid_nb.report import FileReport, Finding, FunctionReport, Repair, Restructuring

LONGEST_LIST = 6  # of names in a line


@dataclass(frozen=True)
class Rewrite:
    """The result of `--diff` or `--apply`."""

    title: str
    repair: Repair | None
    remarks: tuple[str, ...] = ()
    new_cell: str | None = None  # for the user to copy, where the front end cannot be made to change the cell


@dataclass(frozen=True)
class Row:
    function: FunctionReport
    advice: str


@dataclass(frozen=True)
class Suggestion:
    restructuring: Restructuring
    diffs: list[CellDiff]


@dataclass(frozen=True)
class SlowPath:
    finding: Finding
    diffs: list[CellDiff]


@dataclass(frozen=True)
class View:
    index: int | None
    tally: str
    rows: list[Row]
    without_tensors: str  # their names
    listings: list[Listing]
    suggestions: list[Suggestion]
    slow_paths: list[SlowPath]
    rewrite: Rewrite | None
    diffs: list[CellDiff]
    sections: Sequence[Section]
    remarks: list[str]
    one_line: str | None  # all that a clean cell needs


def view(
    document: Document,
    report: FileReport,
    index: int | None,
    listings: list[Listing],
    rewrite: Rewrite | None = None,
    sections: Sequence[Section] = (),
    remarks: Sequence[str] = (),
) -> View:
    shown = [function for function in report.functions if function.verdict != "no-tensors" or function.trial]
    counts = Counter(function.verdict for function in shown)
    tally = [f"{counts[verdict]} {verdict}" for verdict in VERDICT_TONES if counts[verdict]]
    if report.restructurings:
        tally.append(count(len(report.restructurings), "restructuring"))
    if report.slow_paths:
        tally.append(count(len(report.slow_paths), "slow path"))
    diffs = repair_hunks(document, rewrite.repair) if rewrite and rewrite.repair else []
    remarks = [
        *filter(None, [report.error]),
        *(f"Not analysed ({where(skipped.place)}): {skipped.reason}" for skipped in report.skipped),
        *(f"Stays eager ({where(work.place)}): {work.reason}." for work in report.left_eager),
        *(f"Not fused ({where(loop.place)}): {loop.reason}." for loop in report.unfused),
        *remarks,
    ]
    has_detail = report.restructurings or report.slow_paths or rewrite or sections or remarks or listings
    clean = not has_detail and all(function.verdict == "ready" and not function.trial for function in shown)
    return View(
        index=index,
        tally=" · ".join(tally),
        rows=[Row(function, _advice(function)) for function in shown],
        without_tensors=_names([function for function in report.functions if function not in shown]),
        listings=listings,
        suggestions=[
            Suggestion(each, [] if diffs else hunks(document, each.repair.edits)) for each in report.restructurings
        ],
        slow_paths=[
            SlowPath(each, hunks(document, each.repair.edits) if each.repair and not diffs else [])
            for each in report.slow_paths
        ],
        rewrite=rewrite,
        diffs=diffs,
        sections=sections,
        remarks=[*filter(None, [report.note]), *remarks],
        one_line=_one_line(report, index) if clean else None,
    )


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _advice(function: FunctionReport) -> str:
    if function.verdict == "ready":
        return "Already a graph." if function.decorated else "Add `@tf.function`." if function.suggested else ""
    if function.verdict == "no-tensors" or (function.trial and not function.findings):
        return ""
    if not function.findings:
        return "Its findings are ignored."
    if function.verdict == "uncertain":
        return "It hands tensors to code that cannot be analysed." + ("" if function.trial else " A trial decides.")
    blockers = [finding for finding in function.findings if finding.effect != "unknown"] or function.findings
    fixes = Counter(finding.fix for finding in blockers)
    if len(blockers) == 1:
        fix = {"safe": ", with a safe fix", "unsafe": ", with an unsafe fix", None: ""}[blockers[0].fix]
    elif fixes[None]:
        fix = f", {len(blockers) - fixes[None]} with a fix" if len(fixes) > 1 else ""
    else:
        fix = f", all with a fix ({fixes['unsafe']} unsafe)" if fixes["unsafe"] else ", all with a safe fix"
    return f"{count(len(blockers), 'blocker')}{fix}." + (
        " It already has `@tf.function`." if function.decorated else ""
    )


def _one_line(report: FileReport, index: int | None) -> str:
    ready = [function for function in report.functions if function.verdict == "ready"]
    groups = {
        "{} ready: add `@tf.function`": [f for f in ready if f.suggested and not f.decorated],
        "{} ready, with `@tf.function` in place": [f for f in ready if f.decorated],
        "{} ready, and {} no decorator": [f for f in ready if not f.suggested and not f.decorated],
    }
    parts = [
        words.format(f"{_names(group)} is", "needs")
        if len(group) == 1
        else words.format(f"{_names(group)} are", "need")
        for words, group in groups.items()
        if group
    ]
    if parts:
        return ". ".join(parts) + "."
    if report.note:
        return report.note
    if report.functions:
        return f"No work on tensors in {_names(report.functions)}."
    return "No function has been defined yet." if index is None else "This cell defines no function."


def _names(functions: Sequence[FunctionReport]) -> str:
    names = ", ".join(f"`{function.name}`" for function in functions[:LONGEST_LIST])
    return names + (f" and {len(functions) - LONGEST_LIST} more" if len(functions) > LONGEST_LIST else "")
