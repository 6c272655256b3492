"""What trials mean for a report: verdicts overruled or settled, and which rewrites to keep. Imports no TensorFlow."""

from __future__ import annotations

import re
from dataclasses import replace

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import Edit, FileReport, FunctionReport, Repair, Restructuring, Trial

_DECORATOR = re.compile(r"^[ \t]*@(?:[\w.]+\.)?function\b(?P<open>\((?P<empty>\s*\))?)?", re.MULTILINE)
_RENEWAL = re.compile(r"(\w+)\.python_function(?![^\n]*jit_compile)")
_DEFINITION = re.compile(r"^[ \t]*def\s+(\w+)", re.MULTILINE)


def judged(function: FunctionReport, trial: Trial) -> FunctionReport:
    """The findings always stay: the calls may not have reached them."""
    function = replace(function, trial=trial)
    if trial.outcome in ("differs", "raises", "retraces"):
        if function.verdict == "fixable" and not trial.repaired:
            return function
        return replace(function, verdict="blocked", suggested=False, conversion=None)
    if trial.outcome != "agrees":
        return function
    if function.verdict == "uncertain" and trial.values_compared:
        function = replace(function, verdict="fixable" if trial.repaired else "ready")
    elif function.verdict == "blocked" and function.findings:
        note = "These calls did not show what the findings describe, which stand for other calls."
        function = replace(function, trial=replace(trial, notes=(*trial.notes, note)))
    return replace(function, suggested=False) if trial.best == "eager" else function


def tried_in(report: FileReport) -> list[FunctionReport | Restructuring]:
    return [*(each for each in report.functions if each.trial), *(each for each in report.restructurings if each.trial)]


def accepted(report: FileReport) -> set[str]:
    """The names whose rewrite agrees and, where it was timed, gains. Of rewrites that overlap, the fastest."""
    tried = tried_in(report)
    rejected = {each.name for each in tried if not _passes(each)}
    kept: list[FunctionReport | Restructuring] = []
    for each in sorted((each for each in tried if each.name not in rejected), key=_rank):
        if not any(_are_rivals(each, other) for other in kept):
            kept.append(each)
    return {each.name for each in kept}


def succeeded(trial: Trial) -> bool:
    return trial.outcome == "agrees" and trial.best != "eager"


def _passes(subject: FunctionReport | Restructuring) -> bool:
    blocked = isinstance(subject, FunctionReport) and subject.verdict not in ("ready", "fixable")
    return not blocked and subject.trial is not None and succeeded(subject.trial)


def _rank(subject: FunctionReport | Restructuring) -> tuple[float, bool]:
    """By the gain of its best variant. Untimed, a fused loop comes first, since it had to be asked for."""
    trial = subject.trial
    gains = [timing.speedup or 0 for timing in trial.timings if timing.mode == trial.best] if trial else []
    return -max(gains, default=0), getattr(subject, "kind", None) != "fuse"


def _are_rivals(first: FunctionReport | Restructuring, second: FunctionReport | Restructuring) -> bool:
    """Whether both rewrite one piece of code, in different ways. Two conversions share their helpers' repairs."""
    if not (isinstance(first, Restructuring) and isinstance(second, Restructuring)):
        return False
    return any(a != b and a.overlaps(b) for a in first.repair.edits for b in second.repair.edits)


def with_xla(document: Document, repair: Repair, report: FileReport) -> Repair:
    """The repair with `jit_compile=True` in the decorators that it adds for whatever ran fastest under XLA."""
    winners = [each for each in tried_in(report) if each.trial and each.trial.best == "xla"]
    names = {each.name.rpartition(".")[2] for each in winners}
    edits = tuple(_compiled(edit, document, names) for edit in repair.edits)
    if edits == repair.edits:
        return repair
    change = "compiles with XLA, which drops `tf.debugging` assertions and draws other random numbers"
    return replace(repair, edits=edits, changes=(*repair.changes, change))


def _compiled(edit: Edit, document: Document, names: set[str]) -> Edit:
    following = edit.text + document.cells[edit.index].source[edit.end :]

    def with_option(decorator: re.Match[str]) -> str:
        definition = _DEFINITION.search(following, decorator.end())
        if (
            not definition
            or definition[1] not in names
            or "jit_compile" in following[decorator.end() : definition.start()]
        ):
            return decorator[0]
        if decorator["open"] and not decorator["empty"]:
            return decorator[0] + "jit_compile=True, "
        return decorator[0].partition("(")[0] + "(jit_compile=True)"

    def renewed(match: re.Match[str]) -> str:
        return f"{match[0]}, jit_compile=True" if match[1] in names else match[0]

    return replace(edit, text=_RENEWAL.sub(renewed, _DECORATOR.sub(with_option, edit.text)))
