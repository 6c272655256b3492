"""Large arrays, such as replay buffers, are locked instead of copied. One is copied when code tries to write to it."""

from __future__ import annotations

import mmap
import re
import traceback
from typing import Any

import numpy as np

from tf_hybrid_nb.runtime.origins import is_user_file
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.reach import Reach

MAX_COPIED_BYTES = 1 << 30
_COPIED_AT_ONCE_BYTES = 32 << 20
# These get past a lock: `np.add.at` does not look at it.
_LOCK_BREAKERS = frozenset({"at", "refcheck", "setflags", "writeable", "ctypes"})
_LOCKED = re.compile(r"read-?only|not writ(e)?able")


class Unlocked(Exception):
    """The code stopped at a lock that is now open, so it has to run again."""


class Arrays:
    """Without `locking`, an array that cannot be copied is left open."""

    def __init__(self, *, on_demand: bool, locking: bool) -> None:
        self._on_demand, self._locking = on_demand, locking
        self._locked: list[slots.Slot] = []
        self._copied_bytes = 0

    def lock_or_pass(self, found: list[slots.Slot], reach: Reach) -> list[slots.Slot]:
        """Returns the slots that are to be copied now."""
        locks_hold = _LOCK_BREAKERS.isdisjoint(reach.attribute_names | reach.literals)
        waits = self._on_demand and locks_hold
        limit = _COPIED_AT_ONCE_BYTES if waits else MAX_COPIED_BYTES
        arrays = sorted((slot for slot in found if isinstance(slot, slots.Array)), key=lambda slot: slot.target.nbytes)
        uncopied = [slot for slot in arrays if not self._takes(slot.target, limit) and _can_be_locked(slot.target)]
        _refuse_if(self._locking and not locks_hold and any(slot.visible for slot in uncopied))
        self._lock([*self._locked, *(uncopied if self._locking or waits else ())])
        left_out = set(uncopied)
        return [slot for slot in found if slot not in left_out]

    def unlock_for(self, error: BaseException) -> list[slots.Slot] | None:
        """If a lock caused the error, open it. Returns the slots that are to be copied now."""
        if not self._locked or not _LOCKED.search(str(error)):
            return None
        _refuse_if(not self._on_demand)
        wanted = _written(self._locked, error) or self._locked
        copied = [slot for slot in wanted if self._takes(slot.target, MAX_COPIED_BYTES)]
        _refuse_if(self._locking and not copied)
        opened = set(copied if self._locking else wanted)
        self._lock([slot for slot in self._locked if slot not in opened])
        return copied

    def unlock(self) -> None:
        # A view can become writable again only after its base.
        for slot in sorted(self._locked, key=lambda slot: isinstance(slot.target.base, np.ndarray)):
            slot.target.flags.writeable = True
        self._locked = []

    def _lock(self, arrays: list[slots.Slot]) -> None:
        self.unlock()
        self._locked = arrays
        for slot in arrays:
            slot.target.flags.writeable = False

    def _takes(self, array: Any, limit: int) -> bool:
        fits = self._copied_bytes + array.nbytes <= limit and not is_backed_by_file(array)
        self._copied_bytes += array.nbytes * fits
        return bool(fits)


def is_backed_by_file(array: Any) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, mmap.mmap)


def _can_be_locked(array: Any) -> bool:
    """A writable view of a read-only array could not be made writable again."""
    return not isinstance(array.base, np.ndarray) or bool(array.base.flags.writeable)


def _written(locked: list[slots.Slot], error: BaseException) -> list[slots.Slot]:
    """The arrays that the failing line names, or that it reaches through a local."""
    users = [each for each in traceback.walk_tb(error.__traceback__) if is_user_file(each[0].f_code.co_filename)]
    if not users:
        return []
    words = set(re.findall(r"\w+", traceback.StackSummary.extract(iter(users[-1:]))[0].line or ""))
    named = (value for name, value in users[-1][0].f_locals.items() if name in words)
    views = [value for value in named if issubclass(type(value), np.ndarray)]
    return [
        slot
        for slot in locked
        if not words.isdisjoint(re.findall(r"\w+", slots.spelt(slot.path))[-1:])
        or any(np.may_share_memory(view, slot.target) for view in views)
    ]


def _refuse_if(cannot_copy: bool) -> None:
    if cannot_copy:
        raise Refused.irreversible("It writes to an array that is backed by a file or too large to copy")
