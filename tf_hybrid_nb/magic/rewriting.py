"""`--diff` and `--apply`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tf_hybrid_nb.magic.header import find_magic
from tf_hybrid_nb.magic.options import wants_trial
from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.render.view import Rewrite
from tf_hybrid_nb.report import Edit, FileReport, FunctionReport, Repair, Restructuring

Candidate = FunctionReport | Restructuring


def rewrite(request: Request, report: FileReport, *, obstacle: str | None) -> Rewrite:
    """Work out the rewrite of what `report` holds and, on request, put it in the cell unless there is an obstacle."""
    candidates = _candidates(report)
    reasons = {candidate.name: reason for candidate in candidates if (reason := _left_out(request, candidate))}
    names = {candidate.name for candidate in candidates} - reasons.keys()
    repair = request.fix(names) if names else Repair("", ())
    repair = replace(repair, edits=tuple(edit for edit in repair.edits if edit.index != request.call_index))
    remarks = tuple(reasons.values())
    if not repair.edits:
        return Rewrite("Nothing was applied." if request.options.apply else "Nothing to rewrite.", None, remarks)
    if not request.options.apply:
        return Rewrite("Rewrite", repair, remarks)
    if obstacle := obstacle or next(_obstacles(request, repair), None):
        return Rewrite(f"Nothing was applied: {obstacle}", repair, remarks)
    request.shell.set_next_input(_new_source(request, repair), replace=True)
    return Rewrite("Applied. Run the cell again to use the new code.", repair, remarks)


def _candidates(report: FileReport) -> list[Candidate]:
    """What is worthwhile or broken; failing that, whatever can be converted, since the user asks."""
    convertible = [function for function in report.functions if function.conversion]
    wanted = [function for function in convertible if function.suggested or function.decorated or function.trial]
    return [*wanted, *report.restructurings] or list(convertible)


def _left_out(request: Request, candidate: Candidate) -> str | None:
    repair = candidate.repair if isinstance(candidate, Restructuring) else candidate.conversion
    name, trial = f"`{candidate.name}`", candidate.trial
    if repair and repair.changes and not request.options.unsafe_fixes:
        changes = "; ".join(change.rstrip(".") for change in repair.changes)
        return f"{name} needs `--unsafe-fixes`, because of what its fix changes: {changes}."
    if trial and trial.outcome != "agrees" and (request.options.apply or trial.outcome != "not-run"):
        return f"{name} is left as it is: the outcome of its trial was `{trial.outcome}`."
    if not request.options.apply or not wants_trial(request.options):
        return None
    if trial is None:
        return f"{name} is left as it is: no trial showed that it agrees."
    if trial.speedup is not None and trial.speedup < 1:
        return f"{name} is left as it is: the graph was slower."
    return None


def _obstacles(request: Request, repair: Repair) -> Iterator[str]:
    if request.index is None:
        yield "`%hybridize` cannot edit cells. Use `%%hybridize --apply` in the cell, or make these edits."
    if any(edit.index != request.index for edit in repair.edits):
        yield "other cells must change too. Make these edits, or use the JupyterLab panel or `tf-hybrid-nb fix`."


def _new_source(request: Request, repair: Repair) -> str:
    assert request.index is not None
    magic = find_magic(request.document.cells[request.index].source)
    assert magic is not None
    removal = Edit(request.index, magic.start, magic.end, "")
    return request.document.edited([*repair.edits, removal]).cells[request.index].source
