"""Which of a function's lines the tried calls reach."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from types import CodeType, FrameType

from tf_hybrid_nb.runtime.guard.following import following
from tf_hybrid_nb.runtime.origins import is_user_module
from tf_hybrid_nb.runtime.places import Locator


class Coverage:
    """It also sees the errors that the user's code catches, which it passes to `caught`."""

    def __init__(self, code: CodeType | None, caught: Callable[[BaseException], None]) -> None:
        self._code, self._caught = code, caught
        self._reached: set[int] = set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        handled: dict[int, BaseException] = {}
        outer = sys.exc_info()[1]

        def on_line(frame: FrameType) -> None:
            if frame.f_code is self._code:
                self._reached.add(frame.f_lineno)
            if (error := sys.exc_info()[1]) is not None and error is not outer:
                handled[id(error.__class__)] = error

        with following(lambda names: is_user_module(str(names.get("__name__"))), on_line):
            yield
        for error in handled.values():
            self._caught(error)

    def unreached(self, locate: Locator) -> str | None:
        """Such as "lines 4–6 and 9". None also where the lines could not be followed."""
        if self._code is None or not self._reached:
            return None
        code = self._code
        lines = sorted({line for _, _, line in code.co_lines() if line and line > code.co_firstlineno})
        runs = [list(run) for missed, run in groupby(lines, lambda line: line not in self._reached) if missed]
        if not runs:
            return None

        def shown(line: int) -> int:
            place = locate(code.co_filename, line)
            return place.line if place else line

        spans = [f"{shown(run[0])}–{shown(run[-1])}" if len(run) > 1 else str(shown(run[0])) for run in runs]
        listed = " and ".join(filter(None, [", ".join(spans[:-1]), spans[-1]]))
        return f"line{'s' * (sum(map(len, runs)) > 1)} {listed}"
