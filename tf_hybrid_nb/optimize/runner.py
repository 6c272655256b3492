"""Starts runs, one at a time, and ends whatever they leave behind."""

from __future__ import annotations

import os
import pickle
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.optimize import onednn
from tf_hybrid_nb.runtime.runs.job import JOB, ONEDNN_VARIABLE, RECORD, Job, Record, Stop

_GRACE_SECONDS = 60  # for starting, and for an interrupt to take effect
# Code that may configure or replace TensorFlow before it imports it.
_NEEDS_OWN_IMPORT = re.compile(r"environ\b|putenv|%(set_)?env\b|dotenv|\binstall\b.*(tensorflow|keras|numpy)")
_HARMLESS_SETTINGS = re.compile(r".*(TF_CPP_MIN_LOG_LEVEL|CUDA_VISIBLE_DEVICES|PYTHONHASHSEED).*")
_ENVIRONMENT = {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0", "WANDB_MODE": "disabled"}


class Preload(NamedTuple):
    """What the host imports for all its runs. Runs that are to be compared need the same modules."""

    modules: tuple[str, ...] = ()
    with_onednn: bool = False


class Runner:
    """A context manager. Raises `FileError` where no run can be made."""

    def __init__(self, kernel: str | None) -> None:
        if not hasattr(os, "fork"):
            raise FileError("cannot be run: measuring needs Linux or macOS")
        self._python, self._environment = _interpreter(kernel)
        self._host: subprocess.Popen[bytes] | None = None
        self._preload = Preload()

    def __enter__(self) -> Runner:
        self._folder = Path(tempfile.mkdtemp(prefix="tf-hybrid-nb-")).resolve()
        self._scratch, self._log = self._folder / "run", self._folder / "log"
        return self

    def __exit__(self, *_: Any) -> None:
        self._stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def run(self, job: Job) -> Record:
        """Each run has the same folder, so that paths in its results are the same."""
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir()
        (self._scratch / JOB).write_bytes(pickle.dumps(job))
        host = self._started(preload_for(job))
        assert host.stdin and host.stdout
        with suppress(BrokenPipeError):
            host.stdin.write(b"\n")
        if not select.select([host.stdout], [], [], job.limit + _GRACE_SECONDS)[0]:
            self._stop()
            return Record(stop=Stop(0, "died", f"it did not stop at the time limit of {job.limit:g} s"))
        status = host.stdout.readline()
        with suppress(FileNotFoundError):
            record: Record = pickle.loads((self._scratch / RECORD).read_bytes())
            return record
        self._stop()
        if status and os.WIFSIGNALED(int(status)):
            name = signal.Signals(os.WTERMSIG(int(status))).name
            return Record(stop=Stop(0, "died", f"its process died of {name}, perhaps for lack of memory"))
        said = self._log.read_text(errors="replace").strip().rpartition("\n")[2][:300]
        return Record(stop=Stop(0, "died", "its process ended unexpectedly" + f" ({said})" * bool(said)))

    def _started(self, preload: Preload) -> subprocess.Popen[bytes]:
        if self._host and preload == self._preload:
            return self._host
        self._stop()
        command = [*self._python, "-m", "tf_hybrid_nb.runtime.runs.host", str(self._scratch), str(os.getpid())]
        # Where this process holds a GPU's memory already, a run can still use what is left.
        environment = {"TF_FORCE_GPU_ALLOW_GROWTH": "true", **os.environ, **self._environment, **_ENVIRONMENT}
        environment |= {ONEDNN_VARIABLE: "1"} if preload.with_onednn else {}
        try:
            with self._log.open("wb") as log:
                self._host = subprocess.Popen(
                    [*command, *preload.modules],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=self._folder,
                    env=environment,
                    start_new_session=True,
                )
        except OSError as error:
            raise FileError(f"cannot be run: Python did not start ({error})") from error
        self._preload = preload
        return self._host

    def _stop(self) -> None:
        if host := self._host:
            self._host = None
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(host.pid, signal.SIGKILL)
            with host:
                pass


def preload_for(job: Job) -> Preload:
    """Importing TensorFlow takes longer than many a run. macOS cannot safely fork after it."""
    code, settings = onednn.SETTING.subn("", "\n".join([*(cell.source for cell in job.cells), *job.modules.values()]))
    if sys.platform != "linux" or _NEEDS_OWN_IMPORT.search(_HARMLESS_SETTINGS.sub("", code)):
        return Preload()
    return Preload(("tensorflow",) if re.search(r"\b(tensorflow|keras)\b", code) else (), bool(settings))


def _interpreter(kernel: str | None) -> tuple[list[str], dict[str, str]]:
    if kernel is None:
        return [sys.executable], {}
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    try:
        spec = KernelSpecManager().get_kernel_spec(kernel)
    except NoSuchKernel as error:
        raise FileError(f"cannot be run: there is no kernel `{kernel}`") from error
    if "-m" not in spec.argv:
        raise FileError(f"cannot be run: the kernel `{kernel}` does not say which Python it starts")
    python, *options = spec.argv[: spec.argv.index("-m")]
    is_this_one = re.fullmatch(r"python[\d.]*", python)  # as Jupyter reads it
    return [sys.executable if is_this_one else python, *options], dict(spec.env)
