"""The state in which recorded calls were made, so that a trial can replay them from there.

By the end of a cell its models are built and its iterators spent, which would hide the faults of a first call.
"""

from __future__ import annotations

from typing import Any

from tf_hybrid_nb.trial import selfcheck, slots
from tf_hybrid_nb.trial.reach import Reach
from tf_hybrid_nb.trial.refusal import Refused
from tf_hybrid_nb.trial.snapshot import Snapshot, process_state

# The copy lives as long as the cell runs, and the user's training needs the memory more.
_MAX_BYTES = 256 << 20
_MAX_OBJECTS = 200_000


class Start:
    def __init__(self) -> None:
        self.snapshot: Snapshot | None = Snapshot()
        self._reach = Reach(_MAX_OBJECTS)
        self._variable_bytes: int | None = None

    def include(self, roots: list[tuple[str, Any]]) -> None:
        """Keep what these roots reach and no earlier ones did, as it is now."""
        snapshot, self.snapshot = self.snapshot, None
        if snapshot is None:
            return
        known = len(self._reach.slots)
        try:
            selfcheck.require()
            self._reach.extend(roots)
        except Refused:
            return
        shared = []
        if self._variable_bytes is None:
            shared = process_state(self._reach)
            variables = [slot.target for slot in shared if isinstance(slot, slots.Value)]
            self._variable_bytes = sum((each.shape.num_elements() or 0) * each.dtype.size for each in variables)
        if self._variable_bytes + self._reach.copied_bytes <= _MAX_BYTES and not self._reach.uncopied:
            snapshot.add([*shared, *self._reach.slots[known:]])
            self.snapshot = snapshot
