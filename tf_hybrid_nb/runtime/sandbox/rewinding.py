"""The state in which recorded calls were made, so that a trial can replay them from there.

By the end of a cell its models are built and its iterators spent, which would hide the faults of a first call. And a
graph goes stale through what its caller does between calls, such as `epsilon *= 0.99`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tf_hybrid_nb.runtime.internals import execution
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.arrays import is_backed_by_file
from tf_hybrid_nb.runtime.sandbox.reach import Reach
from tf_hybrid_nb.runtime.sandbox.snapshot import Snapshot, shared_state

# The copy lives as long as the cell runs, and the user's training needs the memory more.
_MAX_BYTES = 256 << 20
_MAX_OBJECTS = 200_000
_MAX_WATCHED_SLOTS = 5_000
_MAX_WATCHED_ARRAY_BYTES = 1 << 16
_MAX_BINDINGS = 100
_MAX_BINDING_ENTRIES = 64
_WATCHED = (slots.Global, slots.Field, slots.Entries, slots.Items, slots.Array, slots.Table)


@dataclass(frozen=True)
class Intervention:
    """A change that the caller made between two calls."""

    slot: slots.Slot
    path: slots.Path
    value: Any

    def repeat(self) -> None:
        state = self.slot.read()
        key = self.path[2] if isinstance(self.slot, slots.Entries) else slots.MISSING
        present = state if key is slots.MISSING else state.get(key)
        if hasattr(type(present), "assign") and not hasattr(type(self.value), "assign"):
            present.assign(self.value)  # a repair has made it a variable
        else:
            self.slot.write(self.value if key is slots.MISSING else {**state, key: self.value})


class Start:
    def __init__(self) -> None:
        self.snapshot: Snapshot | None = Snapshot()
        self.interventions: list[list[Intervention]] = []  # before each call
        self._reach = Reach(_MAX_OBJECTS)
        self._bytes = 0
        self._variables: set[object] = set()
        self._after_call = Snapshot()
        self._bindings: list[slots.Slot] = []

    def include(self, roots: list[tuple[str, Any]], bindings: Mapping[slots.Slot, Any] | None = None) -> None:
        """A call begins: keep what its roots reach and no earlier ones did, as it is now.

        A call that is kept only once it has ended comes with the `bindings` that it found.
        """
        snapshot, self.snapshot = self.snapshot, None
        if snapshot is None:
            return
        is_first = not self.interventions
        self.interventions.append(self._changes_since_last_call(bindings or {}))
        if bindings is not None:
            self.interventions[-1] += self._filled_arrays(snapshot)
        known = len(self._reach.slots)
        try:
            self._reach.extend([*roots, *((slots.spelt(each.path), each.value) for each in self.interventions[-1])])
        except Refused:
            return
        variables = self._new_variables()
        if all(self._has_room((each.target.shape.num_elements() or 0) * each.target.dtype.size) for each in variables):
            found = [*(shared_state(self._reach) if is_first else ()), *variables, *self._reach.slots[known:]]
            # An array that finds no room stays as the cell leaves it.
            snapshot.add(each for each in found if not isinstance(each, slots.Array) or self._copies(each.target))
            self.snapshot = snapshot

    def call_ended(self) -> None:
        if self.snapshot is not None:
            watched = [slot for slot in self._reach.slots if _is_watched(slot)][:_MAX_WATCHED_SLOTS]
            self._after_call = Snapshot(watched)
            self._bindings = [slot for slot, saved in self._after_call if _is_binding(slot, saved)][:_MAX_BINDINGS]

    def bindings(self) -> dict[slots.Slot, Any]:
        """What the names and attributes hold, such as the counters that choose a path. Quick enough for each call."""
        return {slot: slot.read() for slot in self._bindings}

    def _new_variables(self) -> list[slots.Slot]:
        used = (slot for key, slot in self._reach.used.items() if key not in self._variables)
        new = [each for each in used if isinstance(each, slots.Value) and execution.is_live_variable(each.target)]
        self._variables.update(each.key for each in new)
        return [*new]

    def _has_room(self, size: int) -> bool:
        fits = self._bytes + size <= _MAX_BYTES
        self._bytes += size * fits
        return fits

    def _copies(self, array: Any) -> bool:
        return not is_backed_by_file(array) and array.nbytes <= _MAX_BYTES // 4 and self._has_room(array.nbytes)

    def _changes_since_last_call(self, bindings: Mapping[slots.Slot, Any]) -> list[Intervention]:
        before, self._after_call = self._after_call, Snapshot()
        return [
            Intervention(slot, path, slot.read() if isinstance(slot, slots.Table) else value)
            for slot, saved in before
            for path, _, value in (slot.differences(saved, bindings[slot]) if slot in bindings else slot.changes(saved))
            if value is not slots.MISSING
            # What is assigned to a layer from outside, such as its being built, goes with state that is not watched.
            and not (isinstance(slot, slots.LibraryAttributes) and not self._is_setting(path[2], value))
        ]

    def _filled_arrays(self, snapshot: Snapshot) -> list[Intervention]:
        """The arrays that are too large to watch, such as a replay buffer, the first time that they differ."""
        done = {each.slot for group in self.interventions for each in group}
        large = ((slot, saved) for slot, saved in snapshot if isinstance(slot, slots.Array) and not _is_watched(slot))
        changed = (slot for slot, saved in large if slot.visible and slot not in done and any(slot.changes(saved)))
        return [Intervention(slot, slot.path, slot.read()) for slot in changed if self._copies(slot.target)]

    def _is_setting(self, name: str, value: Any) -> bool:
        is_named = name in self._reach.attribute_names and name != "built" and isinstance(value, int | float | str)
        return is_named or (isinstance(value, float) and not name.startswith("_"))  # such as `momentum` or `rate`


def _is_watched(slot: slots.Slot) -> bool:
    is_large = isinstance(slot, slots.Array) and slot.target.nbytes > _MAX_WATCHED_ARRAY_BYTES
    is_large |= isinstance(slot, slots.Table) and slot.target.size * 8 > _MAX_WATCHED_ARRAY_BYTES
    is_librarys = not isinstance(slot.path, str) and slot.path[1] == slots.BEHIND_PROPERTY
    return slot.visible and isinstance(slot, _WATCHED) and not is_large and not is_librarys


def _is_binding(slot: slots.Slot, saved: Any) -> bool:
    is_small = isinstance(slot, slots.Entries) and len(saved) <= _MAX_BINDING_ENTRIES
    return is_small or isinstance(slot, slots.Global | slots.Field)
