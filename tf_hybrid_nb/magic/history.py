"""What the kernel has run, including the cells from before the extension was loaded."""

from __future__ import annotations

import re
from dataclasses import dataclass

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

from tf_hybrid_nb.magic import front_end

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_RESET = re.compile(r"^%reset( +-[fs]+)+ *$", re.MULTILINE)


@dataclass(eq=False)
class Run:
    """One execution of a cell."""

    source: str
    count: int
    cell_id: str | None = None  # the front end's, where it sends one
    ran: bool = True
    failed_at: int | None = None  # a line, counted from the first that is not blank
    id_lasts: bool = False  # the front end is known to send the same id when the cell runs again


class History:
    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._runs: list[Run] = []
        errors = getattr(shell.history_manager, "exceptions", {})  # IPython 8 has none
        for count, source in enumerate(self._inputs()):
            if source.strip():
                self._runs.append(Run(source, count, failed_at=_line_in(errors.get(count))))

    def start(self, source: str, cell_id: str | None) -> Run:
        run = Run(source, len(self._inputs()), cell_id, id_lasts=bool(cell_id) and front_end.keeps_ids(self._shell))
        if self._runs and run.count < self._runs[-1].count:  # the shell was reset
            self._runs.clear()
        self._runs.append(run)
        return run

    def finish(self, run: Run, result: ExecutionResult) -> None:
        if result.error_before_exec is not None:
            run.ran = False
        elif result.error_in_exec is not None:
            traceback = result.error_in_exec.__traceback__
            while traceback and traceback.tb_frame.f_globals is not self._shell.user_global_ns:
                traceback = traceback.tb_next
            run.failed_at = traceback.tb_lineno if traceback else None

    def runs(self) -> list[Run]:
        """Those since the last `%reset`, which took the earlier cells' names away."""
        start = max((i for i, run in enumerate(self._runs) if run.ran and _RESET.search(run.source)), default=0)
        return self._runs[start:]

    def _inputs(self) -> list[str]:
        manager = self._shell.history_manager
        return manager.input_hist_raw if manager else []


def _line_in(error: dict[str, list[str]] | None) -> int | None:
    """IPython keeps past tracebacks as text only."""
    match = re.search(r"In\[\d+\], line (\d+)", _COLOUR.sub("", "".join(error["traceback"]))) if error else None
    return int(match[1]) if match else None
