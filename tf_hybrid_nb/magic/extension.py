"""The two magics, and the hooks that let IPython run a `%%hybridize` cell as any other."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from dataclasses import dataclass
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand

from tf_hybrid_nb.magic import execution, front_end, guard, options
from tf_hybrid_nb.magic.header import find_magic
from tf_hybrid_nb.magic.history import History, Run

if TYPE_CHECKING:
    from tf_hybrid_nb.magic.reporting import Reporter


@dataclass(eq=False)
class _Running:
    run: Run
    outermost: bool
    reporter: Reporter | None = None


@magics_class
class HybridizeMagics(Magics):
    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.history = History(shell)
        self._running: list[_Running] = []  # a cell can run others, as `%%capture` does
        self._installed = ExitStack()

    def install(self) -> None:
        shell, undo = self.shell, self._installed
        shell.register_magics(self)
        configurables: list[Any] = shell.configurables
        undo.callback(configurables.remove, self)
        undo.callback(shell.magics_manager.registry.pop, type(self).__name__)
        for kind in ("line", "cell"):
            undo.callback(shell.magics_manager.magics[kind].pop, "hybridize", None)
        transforms = shell.input_transformer_manager.line_transforms
        transforms.insert(0, self._transform)
        undo.callback(transforms.remove, self._transform)
        for event, hook in (("pre_run_cell", self._before_cell), ("post_run_cell", self._after_cell)):
            shell.events.register(event, hook)
            undo.callback(shell.events.unregister, event, hook)
        undo.callback(guard.install(shell))

    def uninstall(self) -> None:
        for running in self._running:
            if running.reporter:
                running.reporter.stop_watching()
        self._installed.close()

    @no_var_expand
    @line_cell_magic
    def hybridize(self, line: str, cell: str | None = None) -> Any:
        """Say which functions can become `@tf.function` graphs, and mark what stands in the way.

        `%%hybridize` runs its cell as usual and reports on it. `%hybridize` reports on all that the kernel
        has run, or on one CALL such as `step(x, y)`.
        """
        parsed = options.parse(line)
        if parsed.help:
            print(options.parser().format_help())
            return None
        run, owns_cell = (None, False) if cell is None else self._run_of(line, cell)
        reporter = self._reporter(line, run)
        value = None
        try:
            if run and not parsed.no_run:
                value = execution.run_whole(self.shell, run.source, run.count)
            elif run and parsed.call:
                execution.run_definitions(self.shell, run.source, run.count, parsed.call)
            elif run:
                run.ran = False
        except BaseException as error:
            if reporter:
                reporter.finish(error)
            raise
        if reporter and (failure := reporter.finish(owns_cell=owns_cell)):
            raise failure
        return value

    def _run_of(self, line: str, cell: str) -> tuple[Run, bool]:
        """The running cell where the magic heads it, else a stand-in for code given to `run_cell_magic`."""
        if self._running and find_magic((running := self._running[-1]).run.source) and not running.reporter:
            return running.run, running.outermost
        run = self.history.start(f"%%hybridize {line}\n{cell}", None)
        if self._running:
            run.count = self._running[0].run.count
        return run, False

    def _reporter(self, line: str, run: Run | None) -> Reporter | None:
        try:
            from tf_hybrid_nb.magic.reporting import Reporter

            return Reporter(self.shell, options.parse(line), self.history.runs(), run)
        except Exception as fault:
            print(f"hybridize cannot report, through a fault of its own: {fault!r}", file=sys.stderr)
            return None

    def _transform(self, lines: list[str]) -> list[str]:
        return execution.blank_magic_line(self.shell, lines)

    def _before_cell(self, info: ExecutionInfo) -> None:
        source, outermost = info.raw_cell or "", not self._running
        magic = find_magic(source)
        cell_id = front_end.cell_id(self.shell) if outermost else None
        run = self.history.start(source, cell_id) if outermost or magic else Run(source, 0)
        if not outermost:
            run.count = self._running[0].run.count
        self._running.append(running := _Running(run, outermost))
        if magic and source[magic.end :].strip() and execution.runs_as_usual(magic.options):
            running.reporter = self._reporter(magic.options, run)

    def _after_cell(self, result: ExecutionResult | None) -> None:
        """ipykernel passes None for a cell that was cancelled while it awaited."""
        source = result.info.raw_cell if result and result.info else None
        matching = [running for running in self._running if source in (None, running.run.source)]
        if not matching:  # an empty cell, or the one that loaded the extension
            return
        self._running.remove(running := matching[-1])
        if result:
            self.history.finish(running.run, result)
        if not running.reporter:
            return
        if result is None or result.error_before_exec:
            running.reporter.stop_watching()
        elif failure := running.reporter.finish(result.error_in_exec, owns_cell=running.outermost):
            self._fail(result, failure)

    def _fail(self, result: ExecutionResult, failure: BaseException) -> None:
        print(
            f"UsageError: {failure}" if isinstance(failure, UsageError) else str(failure) or "Interrupted.",
            file=sys.stderr,
        )
        if result.error_in_exec is None:
            result.error_in_exec = failure.with_traceback(None)
            self.shell.last_execution_succeeded = False


HybridizeMagics.hybridize.__doc__ = (
    f"{cleandoc(HybridizeMagics.hybridize.__doc__ or '')}\n\n{options.parser().format_help()}"
)
