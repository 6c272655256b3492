"""Trying each planned rewrite on the calls that the unchanged document makes. This runs the user's code."""

from __future__ import annotations

import os
from dataclasses import replace

from tf_hybrid_nb import engine
from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.batch.running import Run, Stopped, running
from tf_hybrid_nb.magic import rehearsal
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.render.diagnostics import Rewrite
from tf_hybrid_nb.report import FileReport, FunctionReport, Repair, Trial
from tf_hybrid_nb.settings import Settings

_SHELL = "__import__('IPython').get_ipython()"
# It lives on the shell, where `%reset` does not reach and the user's names cannot clash with it.
_REHEARSAL = f"{_SHELL}._tf_hybrid_nb_rehearsal"
# Asking is itself an execution that succeeds, which hides how the cell ended.
_AFTER_FAILED_CELL = f"setattr({_SHELL}, 'last_execution_succeeded', False) or {_REHEARSAL}.after_cell()"


def verified(document: Document, settings: Settings, options: FixOptions) -> Rewrite:
    """Only the rewrites that agree and gain. Raises `FileError` where no trial can be made."""
    report = engine.check(document, settings, fuse=options.fuse)
    planned, untried = _planned(report, options), _untried(report, options)
    unchanged = Rewrite(document, document, Repair("", ()), FileReport(report.path, functions=untried))
    if not planned.functions and not planned.restructurings:
        return unchanged
    with running(document, options) as run:
        tried, stopped = _rehearsed(run, document, planned, options)
    accepted = rehearsal.accepted(tried)
    tried = replace(tried, functions=(*tried.functions, *untried))
    if not accepted:
        return replace(unchanged, tried=tried, stopped=stopped)
    repair = engine.fix(
        document, settings, everything=options.everything, unsafe=options.unsafe, fuse=options.fuse, only=accepted
    )
    repair = rehearsal.with_xla(document, repair, tried)
    return Rewrite(document, document.edited(repair.edits), repair, tried, stopped)


def _planned(report: FileReport, options: FixOptions) -> FileReport:
    """The report cut down to what `fix` would rewrite."""

    def is_allowed(repair: Repair | None) -> bool:
        return repair is not None and bool(repair.edits) and (options.unsafe or repair.safety == "safe")

    functions = tuple(
        function
        for function in report.functions
        if is_allowed(function.conversion) and (options.everything or function.suggested or function.decorated)
    )
    restructurings = tuple(each for each in report.restructurings if is_allowed(each.repair))
    return FileReport(report.path, functions=functions, restructurings=restructurings)


def _untried(report: FileReport, options: FixOptions) -> tuple[FunctionReport, ...]:
    trial = Trial("not-run", "Its fix adds to a module, which a trial cannot do. Apply it without `--verify`.")
    wanted = (each for each in report.functions if options.everything or each.suggested or each.decorated)
    return tuple(replace(each, trial=trial) for each in wanted if each.conversion and each.conversion.across_files)


def _rehearsed(run: Run, document: Document, planned: FileReport, options: FixOptions) -> tuple[FileReport, str | None]:
    """`planned` with its trials, and why the run ended early, if it did."""
    request = rehearsal.request(document, planned, benchmark=True, xla=options.unsafe)
    try:
        run.evaluate(f"exec({_setup(document, request)!r}, {{}}) or ''")
        answer = run.evaluate(f"{_REHEARSAL}.after_cell()")
    except Stopped as error:
        raise FileError(f"cannot be verified: the kernel cannot make trials ({error})") from error
    stopped = None
    for index, cell in enumerate(document.cells):
        try:
            if reason := run.cell(index):
                stopped = f"{cell.label}: {reason}"
                answer = run.evaluate(_AFTER_FAILED_CELL)
            else:
                is_last = index == len(document.cells) - 1
                answer = run.evaluate(f"{_REHEARSAL}.{'answer' if is_last else 'after_cell'}()")
        except Stopped as error:
            stopped = stopped or f"the trials after {cell.label}: {error}"
        if stopped or rehearsal.finished(answer):
            break
    return rehearsal.merged(planned, answer), stopped


def _setup(document: Document, request: str) -> str:
    lines = [
        "import sys",
        "from tf_hybrid_nb.magic.rehearsal import Rehearsal",
        f"shell = {_SHELL}",
        f"{_REHEARSAL} = Rehearsal(shell, {request!r})",
    ]
    if document.path and document.cells[0].number is None:  # a script looks for itself, and parses its arguments
        path = os.path.abspath(document.path)
        lines += [f"shell.user_ns['__file__'] = {path!r}", f"sys.argv[:] = [{path!r}]"]
    return "\n".join(lines)
