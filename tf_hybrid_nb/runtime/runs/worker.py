"""One run, in a process that ends with it."""

from __future__ import annotations

import builtins
import os
import pickle
import re
import signal
import site
import sys
import tempfile
import threading
import time
import traceback
from contextlib import nullcontext
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NoReturn

import wrapt
from IPython.core.interactiveshell import InteractiveShell

from tf_hybrid_nb.runtime.profile.activities import Frame
from tf_hybrid_nb.runtime.profile.clock import Clock
from tf_hybrid_nb.runtime.profile.sampling import Samples, sampling
from tf_hybrid_nb.runtime.runs.code import Code
from tf_hybrid_nb.runtime.runs.commands import Commands
from tf_hybrid_nb.runtime.runs.confining import confine_writes
from tf_hybrid_nb.runtime.runs.diverting import divert
from tf_hybrid_nb.runtime.runs.fitting import pace_fits
from tf_hybrid_nb.runtime.runs.hooks import Hooks
from tf_hybrid_nb.runtime.runs.importing import is_importing, leave_out_imports
from tf_hybrid_nb.runtime.runs.instrumenting import HOOKS, Sites
from tf_hybrid_nb.runtime.runs.job import JOB, ONEDNN_VARIABLE, RECORD, SKIPPED, Job, Record, Stop
from tf_hybrid_nb.runtime.runs.mirror import DEVICES, Mirror, is_within
from tf_hybrid_nb.runtime.runs.pacing import Pacer
from tf_hybrid_nb.runtime.runs.results import Results
from tf_hybrid_nb.runtime.runs.shell import make_shell
from tf_hybrid_nb.runtime.runs.steadying import steady
from tf_hybrid_nb.runtime.support import why_trials_are_off

_LONGEST_REASON = 200
_GRAPH_DETAILS = re.compile(r"\{\{function_node \S+\}\} | __inference_\w+\[[^\]]*\]")
_perf_counter, _sleep = time.perf_counter, time.sleep  # a nudged run has other clocks


def work(scratch: str, client: int) -> NoReturn:
    """Run the job in `scratch`, and leave its record there. The run also ends when the `client` process is gone."""
    try:
        _Run(pickle.loads(Path(scratch, JOB).read_bytes()), scratch, client).execute()
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    os._exit(1)


def _lacks_onednn() -> bool:
    if "tensorflow" not in sys.modules or ONEDNN_VARIABLE in os.environ:
        return False
    from tf_hybrid_nb.runtime.internals.running import uses_onednn

    return not uses_onednn()


class _Run:
    def __init__(self, job: Job, scratch: str, client: int) -> None:
        self._job, self._scratch, self._client = job, scratch, client
        self._index, self._is_out_of_time = 0, False
        self._mirror = mirror = Mirror(scratch, job.folder)
        os.environ["TMPDIR"] = tempfile.tempdir = os.path.join(scratch, "tmp")
        os.mkdir(tempfile.tempdir)
        os.chdir(mirror.folder)
        sys.path.insert(0, mirror.folder)
        sys.dont_write_bytecode = True
        sites = Sites(job)
        self._pacer, self._code = Pacer(job), Code(sites, mirror)
        self._idle = 0.0
        self._results = Results(self._code.is_own)
        self._hooks = Hooks(sites, self._pacer, self._results)

    def execute(self) -> NoReturn:
        job, mirror, pacer, code = self._job, self._mirror, self._pacer, self._code
        packages = [each for each in (sys.prefix, site.getuserbase()) if job.is_first]
        open_folders = [each for each in (*DEVICES, *mirror.caches, *packages) if not is_within(job.folder, each)]
        commands = Commands(pacer, mirror, is_confined=confine_writes([self._scratch, *open_folders]))
        shell = make_shell(code, commands, pacer, os.path.join(self._scratch, "tmp"))
        shell.user_ns.pop("open", None)  # IPython's own would go past the mirror
        if job.script:  # it looks for itself, and parses its arguments
            shell.user_ns["__file__"] = os.path.join(mirror.folder, os.path.basename(job.script))
        sys.argv[:] = [shell.user_ns.get("__file__", "")]
        setattr(builtins, HOOKS, self._hooks)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), code)
        wrapt.register_post_import_hook(self._end_if_unsupported, "tensorflow")
        leave_out_imports(pacer)
        pace_fits(pacer, self._results, code.innermost)
        threading.Thread(target=self._watch, daemon=True).start()
        record = Record()
        with sampling(code.locate, is_importing) if job.mode == "timed" else nullcontext(Samples()) as record.samples:
            divert(mirror)
            commands.refuse_harmful()
            steady(job)
            sys.stdout, sys.stderr = self._results.stdout, open(os.devnull, "w")  # noqa: SIM115
            with pacer.traces.watching():
                started, idle = pacer.clock.now(), self._idle
                record.stop = self._run_cells(shell)
                record.seconds = pacer.clock.now() - started - pacer.uncounted
                record.idle = min(self._idle - idle, record.seconds)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        record.one_off, record.skipped, record.loops = pacer.traces.one_off, pacer.skipped, pacer.loops
        record.retracing = pacer.traces.retracing(code.locate)
        own = {name: value for name, value in shell.user_ns.items() if name not in shell.user_ns_hidden}
        self._results.add_files(
            {os.path.relpath(each, job.folder): mirror.for_reading(each) for each in mirror.written}
        )
        record.values, record.traced = self._results.finish(own), pacer.traces.names
        record.calls, record.seen, record.modules = dict(self._hooks.calls), self._hooks.observations(), code.modules
        record.commands_left_out, record.lacks_onednn = commands.left_out, _lacks_onednn()
        self._end(record)

    def _end_if_unsupported(self, _: object) -> None:
        if reason := why_trials_are_off("running"):
            self._end(Record(stop=Stop(self._index, "died", reason.removesuffix("."))))

    def _run_cells(self, shell: InteractiveShell) -> Stop | None:
        for index, cell in enumerate(self._job.cells):
            self._index = index
            if SKIPPED in cell.tags:
                continue
            result = shell.run_cell(self._code.cell(self._index))
            error = result.error_before_exec or result.error_in_exec
            self._pacer.close_all()
            if self._is_out_of_time:
                return Stop(self._index, "limit", f"the time limit of {self._job.limit:g} s ran out")
            if isinstance(error, SystemExit) and not error.code:
                break
            if error and "raises-exception" not in cell.tags:
                return self._failure(error)
            self._results.add(f"the value of {cell.label}", result.result)
        return None

    def _failure(self, error: BaseException) -> Stop:
        frames = (Frame(it.filename, it.lineno or 0, it.name) for it in traceback.extract_tb(error.__traceback__))
        lines = [line for line in map(self._code.locate, frames) if line]
        cause = getattr(getattr(error, "ag_error_metadata", None), "cause_message", None)
        text = (cause or f"{type(error).__name__}: {error}").strip().partition("\n")[0]
        text = _GRAPH_DETAILS.sub("", text).replace(self._mirror.folder, self._job.folder)[:_LONGEST_REASON]
        return Stop(self._index, "raised", f"it raised {text}", lines[-1] if lines else None)

    def _watch(self) -> None:
        job, clock, started = self._job, Clock(), _perf_counter()
        while True:
            _sleep(0.25)
            try:
                os.kill(self._client, 0)
            except ProcessLookupError:
                os.killpg(0, signal.SIGKILL)
            idle, now = clock.idle, clock.now()
            if not self._pacer.is_paused:
                self._idle += clock.idle - idle
                if job.hopeless_after and now - self._pacer.uncounted > job.hopeless_after:
                    self._end(Record(now, stop=Stop(self._index, "hopeless", "it was too slow to win")))
            if _perf_counter() - started > job.limit and not self._is_out_of_time:
                self._is_out_of_time = True
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _end(self, record: Record) -> NoReturn:
        is_trusted = self._job.is_first and not (record.stop and record.stop.cause == "limit")
        self._mirror.remove_downloads(since=self._pacer.unfinished_since if is_trusted else 0)
        record.filled_caches = bool(self._mirror.downloads)
        Path(self._scratch, RECORD).write_bytes(pickle.dumps(record))
        os._exit(0)
