"""A copy of some state, which can be put back in place any number of times."""

from __future__ import annotations

import gc
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tf_hybrid_nb.runtime.internals import execution
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.reach import GLOBAL_STREAMS, Reach, Use


class Snapshot:
    def __init__(self, kept: Iterable[slots.Slot] = ()) -> None:
        self._saved: list[tuple[slots.Slot, Any]] = []
        self.add(kept)

    def __iter__(self) -> Iterator[tuple[slots.Slot, Any]]:
        return iter(self._saved)

    def add(self, kept: Iterable[slots.Slot]) -> None:
        self._saved += [(slot, slot.read()) for slot in kept]

    @contextmanager
    def revisited(self, spared: Container[object] = ()) -> Iterator[None]:
        """Go back to this state for a while, as far as the present one can be saved. `spared` holds keys of slots."""
        present, past = Snapshot(), Snapshot()
        for slot, saved in self._saved:
            if slot.key in spared:
                continue
            now = slot.read()
            if now is not slots.MISSING or not isinstance(slot, slots.Position | slots.Value):
                present._saved.append((slot, now))
                past._saved.append((slot, saved))
        try:
            past.restore()
            yield
        finally:
            present.restore()

    def restore(self) -> None:
        """Put everything back. A slot that fails does not keep the others from being restored."""
        failure = None
        for slot, saved in reversed(self._saved):  # of two copies of one thing, the older wins
            try:
                slot.write(saved)
            except Exception as error:
                failure = failure or RuntimeError(f"`{slots.spelt(slot.path)}` could not be put back: {error}")
        if failure:
            raise failure


def shared_state(reach: Reach) -> list[slots.Slot]:
    """What code can change without naming it: the global random streams. The libraries' own state joins `reach`."""
    reach.extend((("Keras", state) for state in execution.library_state()), Use.NONE)
    return [slots.Stream(stream, name, True) for name, stream in GLOBAL_STREAMS.items()]


def all_variables(reach: Reach) -> list[slots.Slot]:
    """No walk finds them for certain."""
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if execution.Variable in kind.__mro__}
    found = [thing for thing in objects if type(thing) in kinds] + [reach.objects[key] for key in reach.variables]
    variables = {id(variable): variable for variable in found if execution.is_live_variable(variable)}
    return [slots.Value(variable, reach.variables.get(key, variable.name)) for key, variable in variables.items()]
