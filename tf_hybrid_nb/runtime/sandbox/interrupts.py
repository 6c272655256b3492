"""Ctrl-C during a trial: it must never land in the rollback, nor between TensorFlow's own set-up and clean-up."""

from __future__ import annotations

import inspect
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from tf_hybrid_nb.runtime.origins import is_user_file


class Interrupts:
    """Holds an interrupt until a call returns to the user's code, or until that code is over.

    A second interrupt does not wait for that, unless state is being put back.
    """

    def __init__(self) -> None:
        self._pending = False
        self._entry: FrameType | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
            yield
            return
        tracer = sys.gettrace()
        previous: Any = signal.signal(signal.SIGINT, self._receive)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
            if self._pending:
                sys.settrace(tracer)
                raise KeyboardInterrupt from None

    def check(self) -> None:
        if self._pending:
            raise KeyboardInterrupt

    def allow(self, entry: FrameType | None) -> None:
        """Interrupts may be raised in the frames that `entry` calls; with None, nowhere."""
        self._entry = entry

    def _receive(self, number: int, frame: FrameType | None) -> None:
        repeated, self._pending = self._pending, True
        stack = []
        while frame is not None and frame is not self._entry:
            stack.append(frame)
            frame = frame.f_back
        if frame is None or not stack or stack[-1].f_code.co_name in ("__enter__", "__exit__"):
            return
        if repeated or is_user_file(stack[0].f_code.co_filename):
            raise KeyboardInterrupt
        if any(is_user_file(each.f_code.co_filename) for each in stack):
            sys.settrace(self._raise_on_return)
            for each in filter(_may_fail, stack[:-1]):
                each.f_trace = self._raise_on_return

    def _raise_on_return(self, frame: FrameType, event: str, argument: object) -> Any:
        """As if the call had failed. Raising between two lines would skip the end of a `with`, and leave a tape on."""
        if not (self._entry and _may_fail(frame)):
            return None
        if event == "return":
            raise KeyboardInterrupt
        return self._raise_on_return


def _may_fail(frame: FrameType) -> bool:
    """Whether the user's code called it, would see its error, and has nothing to undo once it returns."""
    code, caller = frame.f_code, frame.f_back
    is_plain = code.co_name not in ("__enter__", "__del__") and not code.co_flags & inspect.CO_GENERATOR
    return is_plain and caller is not None and is_user_file(caller.f_code.co_filename)
