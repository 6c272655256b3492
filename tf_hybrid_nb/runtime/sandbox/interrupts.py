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

_BOOKKEEPING = ("__enter__", "__exit__", "__del__")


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
        stack = self._stack(frame)
        if not stack or stack[-1].f_code.co_name in _BOOKKEEPING:
            return
        if repeated or is_user_file(stack[0].f_code.co_filename):
            raise KeyboardInterrupt
        if any(is_user_file(each.f_code.co_filename) for each in stack):
            sys.settrace(self._raise_on_return)
            for each in filter(self._may_fail, stack):
                each.f_trace = self._raise_on_return

    def _stack(self, frame: FrameType | None) -> list[FrameType]:
        """From this frame up to the one that the entry has called. Empty outside the entry."""
        stack = []
        while frame is not None and frame is not self._entry:
            stack.append(frame)
            frame = frame.f_back
        return stack if frame else []

    def _raise_on_return(self, frame: FrameType, event: str, argument: object) -> Any:
        """As if the call had failed. Raising between two lines would skip the end of a `with`, and leave a tape on."""
        if not self._may_fail(frame):
            return None
        if event == "return":
            raise KeyboardInterrupt
        return self._raise_on_return

    def _may_fail(self, frame: FrameType) -> bool:
        """Whether the user's code called it, would see its error, and has nothing to undo once it returns."""
        if not frame.f_back or not is_user_file(frame.f_back.f_code.co_filename):
            return False
        stack, is_generator = self._stack(frame), frame.f_code.co_flags & inspect.CO_GENERATOR
        return bool(stack) and not is_generator and all(each.f_code.co_name not in _BOOKKEEPING for each in stack)
