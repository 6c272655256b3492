"""What a trial runs: an eager original, and a candidate that should do the same as a graph."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Literal, Protocol

import tensorflow as tf

from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.sandbox.box import OUT_OF_MEMORY, Sandbox
from tf_hybrid_nb.runtime.sandbox.rewinding import Intervention, Start
from tf_hybrid_nb.runtime.trial.calls import Call


class Program(Protocol):
    """One side of a trial, ready to run in its sandbox."""

    @property
    def calls(self) -> Sequence[Callable[[], Any]]:
        """What is run, in order, to verify."""

    def steps(self, calls: int) -> int:
        """How much work that many of the calls did, in the subject's unit."""

    def warm_up(self, *, traces: bool) -> None:
        """Build the layers and, with `traces`, make every trace that a burst needs."""

    def burst(self, seconds: float) -> tuple[float, int]:
        """Run for about that long. Returns the seconds that were timed and the work done in them."""


@dataclass(frozen=True)
class Subject:
    name: str
    roots: Sequence[tuple[str, Any]]
    eager: Callable[[Sandbox], Program]
    graph: Callable[[Sandbox], Program]
    locate: Locator = field(default_factory=lambda: Locator(None))
    start: Start | None = None  # to go back to, and what then came between the calls
    repaired: bool = False
    changes: tuple[str, ...] = ()  # what an unsafe repair does not keep
    unit: Literal["call", "step"] = "call"
    compares_state: Callable[[str], bool] = lambda label: True
    notes: tuple[str, ...] = ()
    total_calls: int | None = None  # how long the program runs it, where either is known
    total_seconds: float | None = None
    first_call: Call | None = None  # where it is a function
    late: frozenset[int] = frozenset()  # the positions of such calls, as `Call` describes them
    rare: frozenset[int] = frozenset()

    @property
    def interventions(self) -> Sequence[Sequence[Intervention]]:
        return self.start.interventions if self.start and self.start.snapshot and self.unit == "call" else ()


@dataclass(frozen=True)
class Replay:
    calls: Sequence[Callable[[], Any]]
    rare: frozenset[int] = frozenset()  # the positions of those that are not timed

    def steps(self, calls: int) -> int:
        return calls

    @property
    def _timed(self) -> Sequence[Callable[[], Any]]:
        return [call for at, call in enumerate(self.calls) if at not in self.rare] or self.calls

    def warm_up(self, *, traces: bool) -> None:
        for call in self._timed if traces else self._timed[:1]:
            _succeeds(call)

    def burst(self, seconds: float) -> tuple[float, int]:
        calls, count, started = self._timed, 0, time.perf_counter()
        for index, call in enumerate(cycle(calls)):
            if not _succeeds(call):
                if count or index > len(calls):
                    break
                continue
            count += 1
            if index == 0 and time.perf_counter() - started < seconds:
                # The first call after a rollback copies each variable that it writes, and finds the caches cold.
                tf.test.experimental.sync_devices()
                count, started = 0, time.perf_counter()
            elif time.perf_counter() - started >= seconds:
                break
        tf.test.experimental.sync_devices()
        return time.perf_counter() - started, count


def _succeeds(call: Callable[[], Any]) -> bool:
    try:
        call()
    except OUT_OF_MEMORY:
        raise
    except Exception:  # its iterator is spent, or it rejects these arguments
        return False
    return True
