"""A clock that leaves out the time for which other programs kept this one waiting."""

from __future__ import annotations

import os
from contextlib import suppress
from time import perf_counter, process_time

_RECALIBRATE_AFTER = 0.05  # seconds; reading the scheduler's files costs some tenths of a millisecond


class Clock:
    """Wall time, less the wait for a free core. Where Linux does not tell that wait, it is wall time."""

    def __init__(self) -> None:
        self._cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._waits: dict[str, tuple[int, int]] = {}  # by thread: nanoseconds, and the turns that it waited for
        self._turns = 0  # of all threads
        self._newly_waited()
        self._wall, self._cpu = perf_counter(), process_time()
        self._elapsed, self._pace = 0.0, 1.0

    def now(self) -> float:
        wall = perf_counter() - self._wall
        if wall < _RECALIBRATE_AFTER:
            return self._elapsed + wall * self._pace
        waited, cpu = self._newly_waited(), process_time() - self._cpu
        busy = min(wall, cpu + waited)
        # The program's own threads also wait for each other, which no quiet machine would spare them.
        working = min(busy, max(busy * cpu / (cpu + waited or 1), cpu / self._cores))
        self._wall, self._cpu = self._wall + wall, self._cpu + cpu
        self._elapsed += wall - busy + working
        self._pace = (wall - busy + working) / wall
        return self._elapsed

    def _newly_waited(self) -> float:
        """A thread that has ended no longer tells its waits. Its turns are counted, and took as long as the others'."""
        if not os.path.isdir("/proc/self/task"):
            return 0.0
        import resource

        before, self._waits, waited, turns = self._waits, {}, 0, 0
        for thread in os.listdir("/proc/self/task"):
            with suppress(OSError), open(f"/proc/self/task/{thread}/schedstat", "rb", buffering=0) as file:
                _, wait, count = map(int, file.read().split())
                self._waits[thread], (old_wait, old_count) = (wait, count), before.get(thread, (0, 0))
                waited, turns = waited + wait - old_wait, turns + count - old_count
        usage = resource.getrusage(resource.RUSAGE_SELF)
        all_turns = usage.ru_nvcsw + usage.ru_nivcsw - self._turns
        self._turns += all_turns
        return waited / 1e9 * max(all_turns / max(turns, 1), 1)
