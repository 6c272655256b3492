"""Cutting long loops, and estimating what the steps that were cut would have taken."""

from __future__ import annotations

import itertools
import math
import operator
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tf_hybrid_nb.runtime.profile.clock import Clock
from tf_hybrid_nb.runtime.profile.traces import TraceWatch
from tf_hybrid_nb.runtime.runs.instrumenting import LoopSite
from tf_hybrid_nb.runtime.runs.job import InnerRun, Job, Loop, LoopKey

GUESSED_LENGTH = 10  # a loop that does not tell its length is taken to be this many times as long as what ran
_PATIENCE_WITHOUT_TENSORFLOW = 5  # such a loop may prepare data that later cells need in full
_WARM_UP = 0.25  # the share of a loop's time that says little about its later steps
_BETWEEN_LOOKS = 0.002  # seconds


class _Mark(NamedTuple):
    steps: int
    steady: float  # seconds, without what happens only once
    projected: float  # the same, with what was cut from inner loops


class Pacer:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.clock = Clock()
        self.traces = TraceWatch(self.clock.now)
        self.loops: dict[LoopKey, Loop] = {}
        self.running: list[Lap] = []
        self.skipped = 0.0
        self.uncounted = 0.0  # seconds in shell commands and in the import of TensorFlow, which not every run repeats
        self.is_paused = False
        self.unfinished_since = math.inf  # the time of day at which the first loop that was cut began
        self._own_ids = 0

    @property
    def has_cut(self) -> bool:
        return self.unfinished_since < math.inf

    @contextmanager
    def paused(self) -> Iterator[None]:
        if self.is_paused or threading.current_thread() is not threading.main_thread():
            yield
            return
        self.is_paused, started = True, self.clock.now()
        try:
            yield
        finally:
            self.uncounted += self.clock.now() - started
            self.is_paused = False

    def mark(self, steps: int) -> _Mark:
        steady = self.clock.now() - self.traces.one_off - self.uncounted
        return _Mark(steps, steady, steady + self.skipped)

    def tensors_made(self) -> int:
        if "tensorflow" not in sys.modules:
            return 0
        from tf_hybrid_nb.runtime.internals.running import next_tensor_id

        self._own_ids += 1
        return next_tensor_id() - self._own_ids

    def close_all(self) -> None:
        while self.running:
            self.running[0].close()


class Lap:
    """One run of a loop, from its first step to its last."""

    def __init__(self, pacer: Pacer, site: LoopSite, length: Callable[[int], int | None], cap: int | None) -> None:
        """`length` gives the whole number of steps, if it is known, from the number made so far."""
        self._pacer, self._key, self._length, self._cap = pacer, site.key, length, cap
        around = tuple(lap._key for lap in pacer.running)
        self.loop = pacer.loops.setdefault(site.key, Loop(site.first_line, site.last_line, site.head, around))
        self.steps, self._began = 0, time.time()
        self._tensors = pacer.tensors_made()
        self._marks = [pacer.mark(0)]
        pacer.running.append(self)

    @property
    def seconds(self) -> float:
        return self._marks[-1].steady - self._marks[0].steady

    def permits(self) -> Generator[Iterator[bool], None, None]:
        """A `True` for each step. They come in blocks, so that a tight loop rarely runs Python of ours."""
        size, granted, block = 1, 0, itertools.repeat(True, 0)
        try:
            while True:
                size = size if self._cap is None else min(size, self._cap - granted)
                block, granted, started = itertools.repeat(True, size), granted + size, time.perf_counter()
                yield block
                size = size * 2 if time.perf_counter() - started < _BETWEEN_LOOKS else 1
                if self.is_over(granted):
                    self.cut()
                    return
        finally:
            self.steps = granted - operator.length_hint(block)
            running = self._pacer.running
            outer = running[0] if self in running[1:2] else None
            self.close()
            if outer:
                outer.loop.inner.setdefault(self._key, []).append(InnerRun(outer.steps, self.steps, self.seconds))

    def is_over(self, steps: int) -> bool:
        """Note that so many steps are done, and say whether that is enough."""
        running, budget = self._pacer.running, self._pacer.job.loop_seconds
        if self not in running:
            return False
        while running[-1] is not self:  # an error or a `return` has left it
            running[-1].close()
        self.steps = steps
        self._marks.append(self._pacer.mark(steps))
        if self._cap is not None:
            return steps >= self._cap
        if steps >= self._pacer.job.lengths.get(self._key, math.inf):
            return True
        if budget is None or self.seconds < budget:
            return False
        if self.seconds < budget * _PATIENCE_WITHOUT_TENSORFLOW and not self._has_used_tensorflow():
            return False
        length = self._length(steps)
        return length is None or self.seconds * length / steps > 1.5 * budget  # else it may as well finish

    def cut(self) -> None:
        pacer, loop, steps, last = self._pacer, self.loop, self.steps, self._marks[-1]
        length = self._length(steps)
        if length is None:
            length, loop.is_length_guessed = pacer.job.lengths.get(self._key, steps * GUESSED_LENGTH), True
        warm = self._marks[0].steady + _WARM_UP * self.seconds
        first = next(
            (each for each in self._marks[:-2] if each.steady >= warm), self._marks[max(len(self._marks) - 3, 0)]
        )
        skipped = max(last.projected - first.projected, 0) / max(steps - first.steps, 1) * max(length - steps, 0)
        loop.cut_at, loop.length = min(steps, loop.cut_at or steps), length
        loop.estimated_from = first.steps
        loop.stretch = 1 + skipped / max(last.projected - self._marks[0].projected, 1e-6)
        pacer.skipped += skipped
        pacer.unfinished_since = min(pacer.unfinished_since, self._began)

    def close(self) -> None:
        running = self._pacer.running
        if self in running:
            while running[-1] is not self:
                running[-1].close()
            running.pop()
            self._marks.append(self._pacer.mark(self.steps))
            self.loop.steps = max(self.loop.steps, self.steps)
            self.loop.seconds += self.seconds
            self._has_used_tensorflow()

    def _has_used_tensorflow(self) -> bool:
        self.loop.uses_tensorflow |= self._pacer.tensors_made() != self._tensors
        return self.loop.uses_tensorflow
