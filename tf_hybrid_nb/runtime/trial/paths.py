"""Which lines each call of some functions runs, at so little cost that a whole training run can be watched."""

from __future__ import annotations

import inspect
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from sys import monitoring
from types import CodeType, FrameType

from tf_hybrid_nb.runtime.guard.following import spare_tool

Ended = Callable[[FrameType, frozenset[int]], None]  # is given the lines that the call ran

RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_EVENTS_PER_REVIEW = 4096


class Paths:
    """`entered` sees each call of the watched code, and may ask for its end. `review` is told now and then how many
    events have been handled, and may `stop`. Where other tools hold all the hooks, nothing is seen."""

    def __init__(self, entered: Callable[[FrameType], Ended | None], review: Callable[[int], None]) -> None:
        self._entered, self._review = entered, review
        self._codes: dict[int, CodeType] = {}
        self._thread: int | None = None
        self._events = 0
        self._tool: int | None = None
        self._running: dict[int, tuple[int, set[int], Ended]] = {}  # by code: its latest frame's id and lines

    def start(self) -> None:
        if self._tool is None and (tool := spare_tool()) is not None:
            self._tool, self._thread, self._running = tool, threading.get_ident(), {}
            monitoring.use_tool_id(tool, "tf-hybrid-nb")
            self._listen(tool, True)

    def stop(self) -> None:
        tool, self._tool = self._tool, None
        if tool is not None:
            self._listen(tool, False)
            monitoring.free_tool_id(tool)

    def follow(self, frame: FrameType, ended: Ended) -> None:
        """Follow this call, which has just begun, and watch its code from now on."""
        self._codes[id(frame.f_code)] = frame.f_code
        if self._tool is not None:
            self._running[id(frame.f_code)] = id(frame), set(), ended
            self._listen(self._tool, True)

    def _listen(self, tool: int, on: bool) -> None:
        events = monitoring.events
        callbacks: dict[int, Callable[..., None]] = {
            events.PY_START: self._started,
            events.LINE: self._line,
            events.PY_RETURN: self._returned,
        }
        for event, callback in callbacks.items():
            monitoring.register_callback(tool, event, callback if on else None)
        for code in self._codes.values():
            monitoring.set_local_events(tool, code, sum(callbacks) * on)

    def _started(self, code: CodeType, offset: int) -> None:
        frame, (followed, lines, _) = sys._getframe(1), self._running.get(id(code), (0, (), None))
        if threading.get_ident() != self._thread or (followed == id(frame) and not lines):
            return
        with suppress(Exception):
            if ended := self._entered(frame):
                self._running[id(code)] = id(frame), set(), ended

    def _line(self, code: CodeType, number: int) -> None:
        self._events += 1
        if not self._events % _EVENTS_PER_REVIEW:
            self._review(self._events)
        if (call := self._running.get(id(code))) and call[0] == id(sys._getframe(1)):
            call[1].add(number)

    def _returned(self, code: CodeType, offset: int, value: object) -> None:
        if (call := self._running.get(id(code))) and call[0] == id(sys._getframe(1)):
            del self._running[id(code)]
            with suppress(Exception):
                call[2](sys._getframe(1), frozenset(call[1]))
