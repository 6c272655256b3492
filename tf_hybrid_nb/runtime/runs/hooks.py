"""What instrumented code calls. None of it acts while TensorFlow traces, or in another thread."""

from __future__ import annotations

import itertools
import operator
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from tf_hybrid_nb.notebook.observed import Expression, Seen
from tf_hybrid_nb.runtime.runs.instrumenting import Sites
from tf_hybrid_nb.runtime.runs.pacing import Lap, Pacer
from tf_hybrid_nb.runtime.runs.results import Results, form_of, summarised

_ALWAYS = itertools.repeat(True).__next__
_RESULTS_KEPT = 8  # of each function
_PROBED_IN_A_ROW = 64  # after which only one value in as many is looked at
_BRIEF_SECONDS, _BRIEF_TIMES = 0.002, 20  # a loop that ends so soon, so many times in a row, is left to itself


def _unconverted[F: Callable[..., Any]](method: F) -> F:
    method.autograph_info__ = None  # type: ignore[attr-defined]  # as `do_not_convert` marks it
    return method


def is_eager() -> bool:
    tensorflow = sys.modules.get("tensorflow")
    return threading.current_thread() is threading.main_thread() and (not tensorflow or tensorflow.executing_eagerly())


class Hooks:
    def __init__(self, sites: Sites, pacer: Pacer, results: Results) -> None:
        self._sites, self._pacer, self._results, self._job = sites, pacer, results, sites.job
        self.gates: dict[int, Callable[[], bool]] = defaultdict(lambda: _ALWAYS)  # of the `while` loops
        self.calls: Counter[str] = Counter()
        self._lengths: dict[int, int | None] = {}
        self._closers: dict[int, Callable[[], None]] = {}
        self._brief: Counter[int] = Counter()
        self._probed: Counter[int] = Counter()
        self._forms: dict[Expression, set[Any]] = defaultdict(set)

    @_unconverted
    def over(self, number: int, items: Any) -> Any:
        if self._brief[number] > _BRIEF_TIMES:
            return items
        cap = self._job.caps.get(self._sites.loops[number].key)
        if not is_eager():
            return _shortened(items, cap)
        length = self._lengths.pop(number) if number in self._lengths else _length(items)
        permits = self._permits(number, lambda _: length, sys._getframe(1))
        return itertools.compress(items, itertools.chain.from_iterable(permits))

    @_unconverted
    def measured(self, number: int, items: Any) -> Any:
        """For what a loop runs over through `enumerate` or the like."""
        if self._brief[number] <= _BRIEF_TIMES and is_eager():
            self._lengths[number] = _length(items)
        return items

    @_unconverted
    def enter(self, number: int) -> None:
        if self._brief[number] > _BRIEF_TIMES or not is_eager():
            return
        self.leave(number)
        frame, distance = sys._getframe(1), self._sites.loops[number].distance
        at_first = _evaluated(distance, frame)

        def length(steps: int) -> int | None:
            left = _evaluated(distance, frame)
            is_nearer = at_first and left is not None and 0 <= left / at_first < 1
            return round(steps * at_first / (at_first - left)) if at_first and left is not None and is_nearer else None

        permits = self._permits(number, length, frame)
        self.gates[number] = itertools.chain(itertools.chain.from_iterable(permits), itertools.repeat(False)).__next__
        self._closers[number] = permits.close

    @_unconverted
    def handed(self, number: int, items: Any) -> Any:
        """A graph will run over them, so they are cut beforehand."""
        site = self._sites.loops[number]
        cap = self._job.caps.get(site.key, self._job.fused_caps.get(site.key))
        if not is_eager():
            return _shortened(items, cap)
        length = _length(items)
        lap = Lap(self._pacer, site, lambda _: length, cap)
        self._results.keep_frames(sys._getframe(1))

        def close() -> None:
            lap.steps = length or 0
            if cap is not None and (length is None or cap < length) and lap.is_over(cap):
                lap.cut()
            lap.close()

        self._closers[number] = close
        return _shortened(items, cap)

    @_unconverted
    def leave(self, number: int) -> None:
        if number in self._closers and is_eager():
            self.gates.pop(number, None)
            self._closers.pop(number)()

    @_unconverted
    def returned(self, name: str, value: Any) -> Any:
        if is_eager():
            self.calls[name] += 1
            if self.calls[name] <= _RESULTS_KEPT:
                self._results.add(f"result {self.calls[name]} of `{name}`", value)
        return value

    @_unconverted
    def seen(self, number: int, value: Any) -> Any:
        self._probed[number] += 1
        if (self._probed[number] < _PROBED_IN_A_ROW or not self._probed[number] % _PROBED_IN_A_ROW) and is_eager():
            self._forms[self._sites.probes[number]].add(form_of(value))
        return value

    def observations(self) -> dict[Expression, Seen]:
        return {expression: seen for expression, forms in self._forms.items() if (seen := summarised(forms))}

    def _permits(
        self, number: int, length: Callable[[int], int | None], frame: FrameType
    ) -> Generator[Iterator[bool], None, None]:
        site = self._sites.loops[number]
        if not self._pacer.running:
            self._results.keep_frames(frame)
        cap = self._job.caps.get(site.key)
        lap = Lap(self._pacer, site, length, cap)
        try:
            yield from lap.permits()
        finally:
            self._brief[number] = self._brief[number] + 1 if lap.seconds < _BRIEF_SECONDS and cap is None else 0


def _is_dataset(items: object) -> bool:
    tensorflow = sys.modules.get("tensorflow")
    return tensorflow is not None and isinstance(items, tensorflow.data.Dataset)


def _length(items: Any) -> int | None:
    if _is_dataset(items):
        return int(count) if (count := items.cardinality()) >= 0 else None
    with suppress(Exception):  # it is the user's object
        return operator.length_hint(items) or None
    return None


def _shortened(items: Any, cap: int | None) -> Any:
    """Of the same type, which is what AutoGraph goes by."""
    if cap is not None and _is_dataset(items):
        return items.take(cap)
    return items[:cap] if cap is not None and (isinstance(items, range | list) or hasattr(items, "dtype")) else items


def _evaluated(expression: str | None, frame: FrameType) -> float | None:
    with suppress(Exception):
        return float(eval(expression, frame.f_globals, frame.f_locals)) if expression else None
    return None
