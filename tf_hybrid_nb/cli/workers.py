"""Work on many files at once, with results in order, and go on when a worker dies."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

_AHEAD_PER_WORKER = 16  # enough to keep workers busy behind a slow file; bounded, so that memory stays flat


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 61)


def in_order[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], workers: int, died: Callable[[Item], Result]
) -> Generator[Result, None, None]:
    """`work` for each item, or `died` for one that kills its process. `work` may be repeated, so it must not write."""
    workers = min(workers, len(items))
    if workers <= 1:
        yield from map(work, items)
        return
    done, alone = 0, False
    while done < len(items):
        # Any of the running items may have broken a pool, so the first one is tried again by itself.
        batch = items[done : done + 1] if alone else items[done:]
        try:
            for result in _pooled(work, batch, 1 if alone else workers):
                done += 1
                yield result
            alone = False
        except BrokenProcessPool:
            if alone:
                yield died(items[done])
                done += 1
            alone = not alone


def _pooled[Item, Result](work: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            with _interrupts_held():
                running.append(pool.submit(work, item))
            if len(running) >= workers * _AHEAD_PER_WORKER:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts meanwhile holds them too, until `_start_worker`."""
    _mask_interrupts(blocked=True)
    try:
        yield
    finally:
        _mask_interrupts(blocked=False)


def _mask_interrupts(*, blocked: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if blocked else signal.SIG_UNBLOCK, {signal.SIGINT})


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it at once, with no traceback
    _mask_interrupts(blocked=False)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
