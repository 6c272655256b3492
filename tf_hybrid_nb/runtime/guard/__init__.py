"""The stale-trace guard: notes what each trace read, and says when that has changed. Imports no TensorFlow."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_watching = ContextVar("watching", default=True)
witnesses: list[Callable[[Any], list[str]]] = []  # of the guards that are on


def stale_reads(concrete: Any) -> list[str]:
    """What this trace read that now has another value, as far as a guard has seen it."""
    return [name for witness in witnesses for name in witness(concrete)]


def is_watching() -> bool:
    return _watching.get()


@contextmanager
def unwatched() -> Iterator[None]:
    """For traces that are thrown away, or timed."""
    token = _watching.set(False)
    try:
        yield
    finally:
        _watching.reset(token)
