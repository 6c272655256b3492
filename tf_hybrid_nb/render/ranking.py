"""What is worth converting in a file, and in which order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tf_hybrid_nb.render.diagnostics import counted
from tf_hybrid_nb.report import FileReport, FunctionReport, Restructuring, Verdict


@dataclass(frozen=True)
class Candidate:
    rank: tuple[float, ...]  # lower is better
    subject: FunctionReport | Restructuring
    number: int  # among the file's functions, or its restructurings
    verdict: Verdict
    work: str  # what converting it takes


def candidates(report: FileReport) -> Iterator[Candidate]:
    for number, function in enumerate(report.functions):
        is_live_fault = function.decorated and function.findings and function.verdict != "uncertain"
        if is_live_fault or (function.suggested and not function.decorated):
            effort, work = _effort(function)
            needs_a_person = function.verdict not in ("ready", "fixable")
            rank = (_gain(function), needs_a_person, -function.work, effort)
            yield Candidate(rank, function, number, function.verdict, work)
    for number, each in enumerate(report.restructurings):
        work = f"{each.kind.capitalize()} it, with {'an unsafe' if each.repair.changes else 'a safe'} fix"
        rank = (_gain(each), False, -each.work, 3 if each.repair.changes else 2)
        yield Candidate(rank, each, number, "fixable", work)


def _gain(subject: FunctionReport | Restructuring) -> float:
    """A measured speed-up outranks a guess, and a trial that failed comes last."""
    if subject.trial is None or subject.trial.outcome == "not-run":
        return -1
    return -(subject.trial.speedup or 1) if subject.trial.outcome == "agrees" else 0


def _effort(function: FunctionReport) -> tuple[int, str]:
    already = "Already a graph, with a fault. " * function.decorated
    findings = function.findings
    if function.verdict == "ready":
        return 0, "Add `@tf.function`"
    if function.verdict == "uncertain":
        return 4, "Run a trial: it calls code that cannot be seen"
    if function.verdict == "blocked":
        return 5, f"{already}Change {counted(sum(not finding.fix for finding in findings), 'place')} by hand"
    unsafe = sum(finding.fix == "unsafe" for finding in findings)
    work = f"{already}Apply {counted(len(findings), 'repair')}"
    return (3, f"{work}, {unsafe} unsafe") if unsafe else (1, work)
