"""One long-lived analysis process.

A thread would hold the GIL against the server's event loop and could not be stopped. A process for each request would
lose the caches that make re-analysis quick.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tf_hybrid_nb.notebook.project import Served

TIME_LIMIT_SECONDS = 60.0


@dataclass(frozen=True)
class Question:
    kind: str
    body: bytes  # JSON, as the client sent it
    served: Served


@dataclass(frozen=True)
class Answer:
    status: int  # as in HTTP
    body: bytes  # JSON

    @classmethod
    def refusal(cls, status: int, message: str) -> Answer:
        return cls(status, json.dumps({"message": message}).encode())


class Worker:
    """Answers one question at a time. The process starts on demand, and ends when the server's pipe to it closes."""

    def __init__(self, time_limit: float = TIME_LIMIT_SECONDS) -> None:
        self.time_limit = time_limit
        self._queue = ThreadPoolExecutor(max_workers=1, thread_name_prefix="tf-hybrid-nb")
        self._process: subprocess.Popen[bytes] | None = None

    async def ask(self, question: Question, abandoned: threading.Event) -> Answer:
        """A question that is abandoned before its turn costs nothing."""
        return await asyncio.get_running_loop().run_in_executor(self._queue, self._take_turn, question, abandoned)

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:  # closing a broken pipe raises
                process.kill()

    def _take_turn(self, question: Question, abandoned: threading.Event) -> Answer:
        if abandoned.is_set():
            return Answer.refusal(409, "The client no longer waits for this answer.")
        process = self._running_process()
        assert process.stdin and process.stdout
        deadline = threading.Timer(self.time_limit, process.kill)
        deadline.start()
        try:
            pickle.dump(question, process.stdin)
            process.stdin.flush()
            answer: Answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            message = f"The analysis passed its limit of {self.time_limit:g} seconds, or its process was ended."
            return Answer.refusal(503, message)
        finally:
            deadline.cancel()
        return answer

    def _running_process(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = subprocess.Popen(
                [sys.executable, "-m", "tf_hybrid_nb.server.answers"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # `-m` imports from the working directory, where a user's `token.py` would run in place of Python's.
                cwd=Path(__file__).parents[2],
                start_new_session=True,  # Ctrl+C only makes Jupyter ask whether to stop
            )
        return self._process
