"""Runs in which the clock and the dice go otherwise. What changes in them cannot be held against a graph."""

from __future__ import annotations

import datetime
import itertools
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from tf_hybrid_nb.runtime.internals import patches
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.reach import Reach

_CLOCKS = [
    name + unit for name in ("time", "perf_counter", "monotonic", "process_time", "thread_time") for unit in ("", "_ns")
]
_DATES = ("now", "utcnow", "today")
_SECONDS_PER_READING = 1.37  # so that a duration shows it, however it is rounded


def reads_clock(reach: Reach) -> bool:
    holders = (time, datetime, datetime.datetime)
    if any(id(each) in reach.objects for each in holders) and not reach.attribute_names.isdisjoint([*_CLOCKS, *_DATES]):
        return True
    return any(id(getattr(time, name)) in reach.objects for name in _CLOCKS)


def hurry_clocks(reach: Reach, on_reading: Callable[[], None]) -> None:
    """Give the globals that hold a clock one that jumps ahead at each reading, until the sandbox puts them back."""
    jumps = itertools.count(_SECONDS_PER_READING, _SECONDS_PER_READING)

    def hurried(clock: Callable[..., Any], later: Callable[[float], Any]) -> Callable[..., Any]:
        def read(*args: Any, **kwargs: Any) -> Any:
            if patches.is_bystander():
                return clock(*args, **kwargs)
            on_reading()
            return clock(*args, **kwargs) + later(next(jumps))

        return patches.unconverted(read)

    clocks = {name: hurried(getattr(time, name), _nanoseconds if "_ns" in name else float) for name in _CLOCKS}
    dates = {name: staticmethod(hurried(getattr(datetime.datetime, name), _interval)) for name in _DATES}
    moment = type("datetime", (datetime.datetime,), dates)
    stand_ins: dict[int, Any] = {id(getattr(time, name)): clock for name, clock in clocks.items()}
    stand_ins[id(datetime.datetime)] = moment
    stand_ins[id(datetime)] = _module_with(datetime, {"datetime": moment})
    stand_ins[id(time)] = _module_with(time, clocks)
    for slot in reach.used.values():
        if isinstance(slot, slots.Global) and id(slot.read()) in stand_ins:
            slot.write(stand_ins[id(slot.read())])


def reseed(stream: Any, seed: int) -> None:
    if isinstance(stream, np.random.BitGenerator):
        stream.state = type(stream)(seed).state
    elif isinstance(stream, np.random.RandomState):
        stream.set_state(np.random.RandomState(type(stream._bit_generator)(seed)).get_state(legacy=False))
    else:
        stream.seed(seed)


def _module_with(module: ModuleType, members: dict[str, Any]) -> ModuleType:
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module), **members)
    return copy


def _nanoseconds(seconds: float) -> int:
    return int(seconds * 1e9)


def _interval(seconds: float) -> datetime.timedelta:
    return datetime.timedelta(seconds=seconds)
