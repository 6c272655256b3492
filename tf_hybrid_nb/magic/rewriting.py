"""`--diff` and `--apply`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tf_hybrid_nb.magic import front_end, trials
from tf_hybrid_nb.magic.header import find_magic
from tf_hybrid_nb.magic.names import names_in
from tf_hybrid_nb.magic.options import wants_trial
from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.render.theme import where
from tf_hybrid_nb.render.view import Rewrite
from tf_hybrid_nb.report import Edit, FileReport, FunctionReport, Repair, Restructuring

Candidate = FunctionReport | Restructuring
APPLIED = "Applied. Run the cell again to use the new code."  # the JupyterLab extension amends it if it declines
AFTER_AN_ERROR = (
    "The cell raised. Without the JupyterLab extension, some editors then keep its text. If yours did, add `--no-run`."
)


def rewrite(request: Request, report: FileReport, *, obstacle: str | None) -> Rewrite:
    """Work out the rewrite of what `report` holds and, on request, put it in the cell unless there is an obstacle."""
    candidates = _candidates(request, report)
    accepted, proved = trials.accepted(report), trials.proved_paths(request, report)
    reasons = {each.name: reason for each in candidates if (reason := _left_out(request, each, accepted))}
    names = {candidate.name for candidate in candidates} - reasons.keys()
    for path in (each for each in report.slow_paths if each.repair):
        if path.fix == "unsafe" and not request.options.unsafe_fixes:
            reasons[path.name] = f"The fix of `{path.rule}` at {where(path.place)} needs `--unsafe-fixes`."
        elif request.options.apply and wants_trial(request.options) and path.name not in proved:
            reasons[path.name] = (
                f"The fix of `{path.rule}` at {where(path.place)} has passed no trial. Apply it without one."
            )
        else:
            names.add(path.name)
    repair = request.fix(names, one_cell=request.index is not None) if names else Repair("", ())
    repair = replace(repair, edits=tuple(edit for edit in repair.edits if edit.index != request.call_index))
    if request.options.unsafe_fixes:
        repair = trials.with_xla(request.document, repair, report)
    remarks = (*reasons.values(), *([] if repair.edits else _stuck(report)))
    if not repair.edits and (
        wider := next((each for each in map(_repair, candidates) if each and each.across_files), None)
    ):
        return Rewrite("Nothing was applied." if request.options.apply else "Rewrite", wider, remarks)
    if not repair.edits:
        return Rewrite("Nothing was applied." if request.options.apply else "Nothing to rewrite.", None, remarks)
    return shown_or_applied(request, repair, remarks, obstacle=obstacle, applies=request.options.apply)


def shown_or_applied(
    request: Request, repair: Repair, remarks: tuple[str, ...], *, obstacle: str | None, applies: bool
) -> Rewrite:
    if not applies:
        return Rewrite("Rewrite", repair, remarks)
    if obstacle := obstacle or next(_obstacles(request, repair), None):
        return Rewrite(f"Nothing was applied: {obstacle}", repair, remarks)
    if not front_end.replaces_cells(request.shell):
        title = "On Colab, copy this text over the cell, and run it again."
        return Rewrite(title, repair, remarks, _new_source(request, repair))
    request.shell.set_next_input(_new_source(request, repair), replace=True)
    return Rewrite(APPLIED, repair, remarks)


def _candidates(request: Request, report: FileReport) -> list[Candidate]:
    """What is worthwhile or broken; failing that, the outermost functions, since the user asks."""
    convertible = [function for function in report.functions if function.conversion or _settled(function)]
    wanted = [function for function in convertible if function.suggested or function.decorated or function.trial]
    if wanted or report.restructurings or report.slow_paths:
        return [*wanted, *report.restructurings]
    cells = filter(None, (names_in(cell.source) for cell in request.document.cells))
    helpers = {read for names in cells for name, reads in names.definitions.items() for read in reads - {name}}
    reached = {name for function in convertible for finding in function.findings for name in finding.via[1:]}
    return [
        function
        for function in convertible
        if function.name not in reached
        and (function.findings or function.example_call or not (function.name in helpers or "." in function.name))
    ]


def _settled(function: FunctionReport) -> bool:
    """The analyser proposes nothing for an uncertain function, but a trial may have cleared it."""
    return (
        function.trial is not None and function.trial.outcome == "agrees" and function.verdict in ("ready", "fixable")
    )


def _repair(candidate: Candidate) -> Repair | None:
    return candidate.repair if isinstance(candidate, Restructuring) else candidate.conversion


def _left_out(request: Request, candidate: Candidate, accepted: set[str]) -> str | None:
    repair, name, trial = _repair(candidate), f"`{candidate.name}`", candidate.trial
    if repair and repair.across_files:
        return f"{name} is left as it is. {repair.across_files.advice}"
    if repair and repair.changes and not request.options.unsafe_fixes:
        changes = "; ".join(change.rstrip(".") for change in repair.changes)
        return f"{name} needs `--unsafe-fixes`, because of what its fix changes: {changes}."
    must_pass = request.options.apply and wants_trial(request.options)
    if candidate.name in accepted or not (must_pass or (trial and trial.outcome in ("differs", "raises", "retraces"))):
        return None
    if trial is None or trial.outcome != "agrees":
        return f"{name} is left as it is: no trial showed that it agrees."
    if trial.best == "eager":
        return f"{name} is left as it is: the graph does not pay."
    return f"{name} is left as it is: " + (
        "another rewrite of the same code was chosen." if accepted else "the trial did not settle it."
    )


def _stuck(report: FileReport) -> Iterator[str]:
    for function in report.functions:
        if function.verdict == "blocked":
            yield f"`{function.name}` is rewritten only once every blocker has a fix."
        elif function.verdict == "uncertain" and not function.trial:
            yield f"`{function.name}` is left as it is: it is uncertain."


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
