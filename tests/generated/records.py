"""What a run leaves to compare. Reading it needs no TensorFlow."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Value:
    kind: str  # the type, with the dtype and shape, the length or the keys
    content: object = None
    identity: int | None = None  # of what can change in place, to compare aliasing


@dataclass(frozen=True)
class CellRun:
    role: str
    printed: str
    error: str
    counts: Counter  # of "eager ops", "eager gradients" and "traces"


@dataclass(frozen=True)
class ActRun:
    title: str
    cells: list
    values: dict = field(default_factory=dict)  # by path, such as ("trainer", ".history", "[0]")

    @property
    def raised(self):
        return any(cell.error for cell in self.cells)

    def count(self, what):
        return sum(cell.counts[what] for cell in self.cells)
