"""From a finished cell to the displayed report. A fault of ours costs a part of the report, never the user's run."""

from __future__ import annotations

import sys
import traceback
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from tf_hybrid_nb import rules, settings
from tf_hybrid_nb.magic import exporting, speed, trials
from tf_hybrid_nb.magic.clearing import last_clear_dropped
from tf_hybrid_nb.magic.history import Run
from tf_hybrid_nb.magic.options import wants_calls, wants_trial
from tf_hybrid_nb.magic.replay import replay
from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.magic.rewriting import AFTER_AN_ERROR, APPLIED, rewrite
from tf_hybrid_nb.magic.scope import asked_about
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.render.bundle import bundle
from tf_hybrid_nb.render.section import Section
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.settings import Settings, SettingsError

if TYPE_CHECKING:
    from tf_hybrid_nb.runtime.runs.job import Record


class Reporter:
    """Made before the user's code runs; `finish` is called after it."""

    def __init__(self, shell: InteractiveShell, options: Namespace, runs: list[Run], cell: Run | None) -> None:
        self._failure: BaseException | None = None
        self._captured: trials.Captured | None = None
        self._watched: Record | None = None
        self._around_run = ExitStack()
        self._request = _request(shell, options, runs, cell)
        with self._step("watch the cell's calls"):
            self._around_run.enter_context(last_clear_dropped(shell))
            if wants_trial(options):
                self._request = trials.with_short_loops(self._request)
            if speed.is_live(self._request):
                self._watched = self._around_run.enter_context(speed.watching(self._request))
            elif wants_calls(options):
                self._captured = self._around_run.enter_context(trials.capture(self._request))

    def stop_watching(self) -> None:
        with self._step("stop watching the cell's calls"):
            self._around_run.close()

    def finish(self, error: BaseException | None = None, *, owns_cell: bool = False) -> BaseException | None:
        """Show the report. Returns what the user asked for and did not get, as an error for the cell."""
        self.stop_watching()
        with self._step("report on the cell"):
            self._report(error, owns_cell)
        return self._failure

    def _report(self, error: BaseException | None, owns_cell: bool) -> None:
        request, options = self._request, self._request.options
        if speed.is_wanted(options):
            if self._watched or not speed.is_live(request):
                request.shell.display_pub.publish(
                    speed.report(request, self._watched, self._obstacle(error, owns_cell))
                )
            return
        report = request.check()
        sections: list[Section] = []
        remarks = []
        if wants_trial(options) and isinstance(error, KeyboardInterrupt):
            remarks.append("The cell was interrupted, so there was no trial.")
        elif wants_trial(options) and self._captured is not None:
            with self._step("run the trial"):
                report = trials.run(request, self._captured, report)
        if isinstance(self._failure, trials.Interrupted):
            return
        if options.export and (error or self._failure or self._captured is None):
            remarks.append("Nothing was exported, because of the error.")
        elif options.export and self._captured is not None:
            with self._step("export", essential=True):
                options.export = request.shell.var_expand(options.export)
                sections.append(exporting.run(request, self._captured, report))
        if any(section.failed for section in sections):
            self._failure = UsageError("Nothing was exported: see the report.")
        report = asked_about(request, report)
        if sections:  # the note says why there is nothing to convert, which is beside the point of an export
            report = replace(report, note=None)
        rewritten = None
        if options.diff or options.apply:
            with self._step("rewrite the cell"):
                rewritten = rewrite(request, report, obstacle=self._obstacle(error, owns_cell))
                if rewritten.title == APPLIED and (error or self._failure):
                    remarks.append(AFTER_AN_ERROR)
        elif not wants_calls(options) and any(function.verdict == "fixable" for function in report.functions):
            remarks.append("`--diff` shows the repair, and `--benchmark` tries it without changing anything.")
        data = bundle(
            request.document,
            report,
            request.index,
            rewrite=rewritten,
            sections=sections,
            remarks=remarks,
            brief=_is_brief(request, report),
            colour=_is_colour_terminal(request.shell),
        )
        request.shell.display_pub.publish(data)

    def _obstacle(self, error: BaseException | None, owns_cell: bool) -> str | None:
        if isinstance(error, KeyboardInterrupt) or isinstance(self._failure, KeyboardInterrupt):
            return "the cell was interrupted."
        if self._request.index is not None and not owns_cell:
            return "`%%hybridize` must be the first line of the cell."
        return None

    @contextmanager
    def _step(self, action: str, *, essential: bool = False) -> Iterator[None]:
        try:
            yield
        except (UsageError, KeyboardInterrupt) as failure:
            options = self._request.options
            ends_trial = isinstance(failure, KeyboardInterrupt) and wants_trial(options) and not essential
            self._failure = trials.Interrupted.under(options) if ends_trial else failure
        except Exception as fault:
            confess(action, fault)
            if essential:
                self._failure = UsageError(f"Could not {action}.")


def _is_brief(request: Request, report: FileReport) -> bool:
    """Only the report on a whole kernel is, and only where it has findings to leave out."""
    options = request.options
    is_asked = request.index is not None or options.call or options.all or request.settings.select is not None
    return not (is_asked or options.diff or options.apply) and report.not_shown > 0


def confess(action: str, fault: Exception) -> None:
    frame = traceback.extract_tb(fault.__traceback__)[-1]
    where = f"{Path(frame.filename).name}, line {frame.lineno}"
    print(f"hybridize could not {action}, through a fault of its own: {fault!r} ({where})", file=sys.stderr)


def _request(shell: InteractiveShell, options: Namespace, runs: list[Run], cell: Run | None) -> Request:
    versions = replay(runs, cell)
    cells = [Cell(version.source, execution_count=version.run.count) for version in versions]
    index = next((i for i, version in enumerate(versions) if version.run is cell), None)
    call_index = None
    if options.call:  # the analyser learns the arguments from it
        call_index = len(cells)
        cells.append(Cell(options.call, execution_count=runs[-1].count if runs else 0))
    folder = Path.cwd()
    return Request(shell, options, Document(tuple(cells), folder=folder), settings_in(folder), index, call_index)


def settings_in(folder: Path) -> Settings:
    try:
        return settings.load(folder, rules.RULES)
    except SettingsError as error:
        print(f"hybridize is using its default settings: {error}", file=sys.stderr)
        return Settings()


def _is_colour_terminal(shell: InteractiveShell) -> bool:
    return not hasattr(shell, "kernel") and sys.stdout.isatty() and shell.colors.lower() != "nocolor"
