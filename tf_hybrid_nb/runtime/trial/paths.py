"""Which lines each call of some functions runs, at so little cost that a whole training run can be watched."""

from __future__ import annotations

import inspect
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from tf_hybrid_nb.runtime.guard.following import OnRelease, spare_tool
from tf_hybrid_nb.runtime.origins import is_user_file

Ended = Callable[[FrameType, frozenset[int]], None]  # is given the lines that the call ran

RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_EVENTS_PER_REVIEW = 4096


class Paths:
    """`entered` sees each call of the watched code, and may ask for its end. `review` is told now and then how many
    events have been handled, and may `stop`. Where a debugger holds the hook, nothing is seen."""

    def __init__(self, entered: Callable[[FrameType], Ended | None], review: Callable[[int], None]) -> None:
        self._entered, self._review = entered, review
        self._codes: dict[int, CodeType] = {}
        self._thread: int | None = None
        self._events = 0

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        raise NotImplementedError

    def follow(self, frame: FrameType, ended: Ended) -> None:
        """Follow this call, which has just begun, and watch its code from now on."""
        raise NotImplementedError

    def _count(self) -> None:
        self._events += 1
        if not self._events % _EVENTS_PER_REVIEW:
            self._review(self._events)


class _Traced(Paths):
    """A trace hook halves the speed of all Python code, so it comes off whenever the user's code calls a library."""

    def start(self) -> None:
        if sys.gettrace() is None:
            self._thread = threading.get_ident()
            sys.settrace(self._called)

    def stop(self) -> None:
        self._thread = None
        if sys.gettrace() == self._called:
            sys.settrace(None)

    def follow(self, frame: FrameType, ended: Ended) -> None:
        self._codes[id(frame.f_code)] = frame.f_code
        if sys.gettrace() == self._called:
            frame.f_trace = self._follower(ended)

    def _called(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._count()
        code, caller = frame.f_code, frame.f_back
        if id(code) in self._codes:
            with suppress(Exception):  # the user's cell must not notice
                return (ended := self._entered(frame)) and self._follower(ended)
        elif (
            not is_user_file(code.co_filename)
            and caller is not None
            and is_user_file(caller.f_code.co_filename)
            and not code.co_flags & RESUMABLE
            and code is not OnRelease.__del__.__code__  # else each release would bring on the next
            and not str(frame.f_globals.get("__name__")).startswith("IPython.")  # a magic such as `%%time` runs cells
        ):
            sys.settrace(None)
            return OnRelease(self._resume)
        return None

    def _resume(self) -> None:
        if threading.get_ident() == self._thread and sys.gettrace() is None:
            sys.settrace(self._called)

    def _follower(self, ended: Ended) -> Callable[[FrameType, str, Any], None]:
        lines: set[int] = set()

        def follower(frame: FrameType, event: str, argument: Any) -> None:
            self._count()
            if event == "line":
                lines.add(frame.f_lineno)
            elif event == "return":
                with suppress(Exception):
                    ended(frame, frozenset(lines))

        return follower


class _Monitored(Paths):
    """From Python 3.12, events can be had for the watched code alone."""

    _monitoring: Any = getattr(sys, "monitoring", None)
    _tool: int | None = None
    _running: dict[int, tuple[int, set[int], Ended]]  # by code: the id of its latest frame, and that call's lines

    def start(self) -> None:
        if self._tool is None and (tool := spare_tool()) is not None:
            self._tool, self._thread, self._running = tool, threading.get_ident(), {}
            self._monitoring.use_tool_id(tool, "tf-hybrid-nb")
            self._listen(tool, True)

    def stop(self) -> None:
        tool, self._tool = self._tool, None
        if tool is not None:
            self._listen(tool, False)
            self._monitoring.free_tool_id(tool)

    def follow(self, frame: FrameType, ended: Ended) -> None:
        self._codes[id(frame.f_code)] = frame.f_code
        if self._tool is not None:
            self._running[id(frame.f_code)] = id(frame), set(), ended
            self._listen(self._tool, True)

    def _listen(self, tool: int, on: bool) -> None:
        events = self._monitoring.events
        callbacks = {events.PY_START: self._started, events.LINE: self._line, events.PY_RETURN: self._returned}
        for event, callback in callbacks.items():
            self._monitoring.register_callback(tool, event, callback if on else None)
        for code in self._codes.values():
            self._monitoring.set_local_events(tool, code, sum(callbacks) * on)

    def _started(self, code: CodeType, offset: int) -> None:
        frame, (followed, lines, _) = sys._getframe(1), self._running.get(id(code), (0, (), None))
        if threading.get_ident() != self._thread or (followed == id(frame) and not lines):
            return
        with suppress(Exception):
            if ended := self._entered(frame):
                self._running[id(code)] = id(frame), set(), ended

    def _line(self, code: CodeType, number: int) -> None:
        self._count()
        if (call := self._running.get(id(code))) and call[0] == id(sys._getframe(1)):
            call[1].add(number)

    def _returned(self, code: CodeType, offset: int, value: object) -> None:
        if (call := self._running.get(id(code))) and call[0] == id(sys._getframe(1)):
            del self._running[id(code)]
            with suppress(Exception):
                call[2](sys._getframe(1), frozenset(call[1]))


def paths(entered: Callable[[FrameType], Ended | None], review: Callable[[int], None]) -> Paths:
    return (_Monitored if hasattr(sys, "monitoring") else _Traced)(entered, review)
