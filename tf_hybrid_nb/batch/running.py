"""Running a document's cells in a kernel of their own, within a time limit. Only `verify` comes here."""

from __future__ import annotations

import math
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager, NoSuchKernel
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import v4

from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.files import FileError

# Trials may go on this long past the limit, since the calls of an interrupted training loop are still worth trying.
_GRACE_SECONDS = 120
_ANSWER_TYPE = "text/vnd.tf-hybrid-nb.answer"


class Stopped(Exception):
    """Why the kernel gave no answer."""


class Run:
    def __init__(self, client: NotebookClient, timeout: int) -> None:
        self._client = client
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout

    def cell(self, index: int) -> str | None:
        """Run a cell. Returns why no later cell may run, if so: they would meet a state that nobody meant."""
        if self._seconds_left() <= 0:
            return f"the time limit of {self._timeout} s ran out"
        self._client.timeout = self._seconds_left()
        try:
            self._client.execute_cell(self._client.nb.cells[index], index)
        except CellTimeoutError:
            assert isinstance(self._client.km, AsyncKernelManager)
            run_sync(self._client.km.interrupt_kernel)()
            return f"the time limit of {self._timeout} s ran out"
        except CellExecutionError as error:
            return f"it raised {error.ename}: {error.evalue.strip().partition(chr(10))[0][:200]}"
        except DeadKernelError:
            return "the kernel died"
        return None

    def evaluate(self, expression: str) -> str:
        """The value of an expression that gives a string. It leaves no trace in the history. Raises `Stopped`."""
        assert self._client.kc is not None
        self._client.timeout = max(self._seconds_left() + _GRACE_SECONDS, 1)
        try:
            reply = self._ask(expression)
            if reply["status"] == "aborted":  # it was queued behind a cell that failed
                reply = self._ask(expression)
        except CellTimeoutError as error:
            raise Stopped(f"the time limit of {self._timeout} s ran out") from error
        except DeadKernelError as error:
            raise Stopped("the kernel died") from error
        value = reply.get("user_expressions", {}).get("value", reply)
        if value["status"] != "ok":
            raise Stopped(f"{value.get('ename', 'error')}: {value.get('evalue', '')}")
        return str(value["data"][_ANSWER_TYPE])

    def _ask(self, expression: str) -> Any:
        assert self._client.kc is not None
        # The notebook may have changed how IPython shows a string, or any object, as text.
        shown = f"lambda text=({expression}), **_: {{{_ANSWER_TYPE!r}: text}}"
        answer = f"__import__('types').SimpleNamespace(_repr_mimebundle_={shown})"
        request = self._client.kc.execute("", silent=True, user_expressions={"value": answer})
        reply = self._client.wait_for_reply(request)
        assert reply is not None  # a timeout raises
        return reply["content"]

    def _seconds_left(self) -> int:
        return math.ceil(self._deadline - time.monotonic())


class _Client(NotebookClient):
    def output(self, *args: object, **kwargs: object) -> None:
        """Outputs are not kept: a training loop may print without end."""


@contextmanager
def running(document: Document, options: FixOptions) -> Iterator[Run]:
    """A kernel in the document's folder. Raises `FileError` if none starts."""
    cells = [v4.new_code_cell(cell.source, metadata={"tags": list(cell.tags)}) for cell in document.cells]
    # With no folders to search, the only kernel is this Python, which is known to have this package.
    specs = KernelSpecManager() if options.kernel else KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_name=options.kernel or NATIVE_KERNEL_NAME, kernel_spec_manager=specs)
    client = _Client(v4.new_notebook(cells=cells), km=manager, shutdown_kernel="immediate", record_timing=False)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        try:
            specs.get_kernel_spec(manager.kernel_name)
            stack.enter_context(client.setup_kernel(cleanup_kc=True, cwd=document.folder, **quiet))
        except NoSuchKernel as error:
            missing = f"there is no kernel `{options.kernel}`" if options.kernel else "ipykernel is not installed"
            raise FileError(f"cannot be verified: {missing}") from error
        except (OSError, RuntimeError) as error:
            raise FileError(f"cannot be verified: the kernel did not start ({error})") from error
        yield Run(client, options.timeout)
