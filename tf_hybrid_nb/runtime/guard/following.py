"""Following the lines that the user's code runs during a trace, at little cost to TensorFlow's own code."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

IsUsers = Callable[[dict[str, Any]], bool]
OnLine = Callable[[FrameType], None]

_SPARE_TOOL_IDS = (4, 3)
_one_at_a_time = threading.Lock()


@contextmanager
def following(is_users: IsUsers, on_line: OnLine, leaves: Collection[int]) -> Iterator[bool]:
    """Yields False where another tool holds the hook. Neither callback may raise.

    `leaves` are the `id`s of the namespaces of modules that never call back into the user's code.
    """
    if not _one_at_a_time.acquire(blocking=False):
        yield False
        return
    try:
        if hasattr(sys, "monitoring"):
            yield from _monitored(is_users, on_line)
        else:
            yield from _traced(is_users, on_line, leaves)
    finally:
        _one_at_a_time.release()


def spare_tool() -> int | None:
    """An id for `sys.monitoring` that nobody uses."""
    return next((tool for tool in _SPARE_TOOL_IDS if sys.__dict__["monitoring"].get_tool(tool) is None), None)


def _monitored(is_users: IsUsers, on_line: OnLine) -> Iterator[bool]:
    """Python 3.12 and later can switch events off for each library function after its first call."""
    monitoring = sys.__dict__["monitoring"]
    if (tool := spare_tool()) is None:
        yield False
        return
    thread, followed = threading.get_ident(), list[CodeType]()

    def started(code: CodeType, offset: int) -> Any:
        if not is_users(sys._getframe(1).f_globals):
            return monitoring.DISABLE
        if not monitoring.get_local_events(tool, code):
            followed.append(code)
            monitoring.set_local_events(tool, code, monitoring.events.LINE)

    def line(code: CodeType, number: int) -> None:
        if threading.get_ident() == thread:
            on_line(sys._getframe(1))

    monitoring.use_tool_id(tool, "tf-hybrid-nb")
    try:
        monitoring.register_callback(tool, monitoring.events.PY_START, started)
        monitoring.register_callback(tool, monitoring.events.LINE, line)
        monitoring.set_events(tool, monitoring.events.PY_START)
        yield True
    finally:
        monitoring.set_events(tool, 0)
        for code in followed:
            monitoring.set_local_events(tool, code, 0)
        monitoring.register_callback(tool, monitoring.events.PY_START, None)
        monitoring.register_callback(tool, monitoring.events.LINE, None)
        monitoring.free_tool_id(tool)


def _traced(is_users: IsUsers, on_line: OnLine, leaves: Collection[int]) -> Iterator[bool]:
    """A trace hook halves the speed of all Python code, so it comes off while TensorFlow makes an op."""
    if sys.gettrace() is not None:
        yield False
        return
    libraries: set[int] = set()
    thread: int | None = threading.get_ident()

    def called(frame: FrameType, event: str, argument: Any) -> Any:
        module = id(frame.f_globals)
        if module in libraries:
            return None
        if module in leaves:
            sys.settrace(None)
            return OnRelease(resume)
        if is_users(frame.f_globals):
            return line
        libraries.add(module)
        return None

    def line(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line" and thread is not None:
            on_line(frame)
        return line

    def resume() -> None:
        if threading.get_ident() == thread and sys.gettrace() is None:
            sys.settrace(called)

    sys.settrace(called)
    try:
        yield True
    finally:
        thread = None
        if sys.gettrace() is called:
            sys.settrace(None)


class OnRelease:
    """A frame holds its local hook until it ends. That marks the end without a wrapper, which errors would show."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __call__(self, *event: object) -> None:
        pass

    def __del__(self) -> None:
        self._action()
