"""Following the lines that the user's code runs during a trace, at little cost to TensorFlow's own code."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from sys import monitoring
from types import CodeType, FrameType
from typing import Any

IsUsers = Callable[[dict[str, Any]], bool]
OnLine = Callable[[FrameType], None]

_SPARE_TOOL_IDS = (4, 3)
_one_at_a_time = threading.Lock()


@contextmanager
def following(is_users: IsUsers, on_line: OnLine) -> Iterator[bool]:
    """Yields False where other tools hold all the hooks. Neither callback may raise."""
    if not _one_at_a_time.acquire(blocking=False):
        yield False
        return
    try:
        yield from _monitored(is_users, on_line)
    finally:
        _one_at_a_time.release()


def spare_tool() -> int | None:
    """An id for `sys.monitoring` that nobody uses."""
    return next((tool for tool in _SPARE_TOOL_IDS if monitoring.get_tool(tool) is None), None)


def _monitored(is_users: IsUsers, on_line: OnLine) -> Iterator[bool]:
    """Events are switched off for each library function after its first call."""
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
