"""Which of a run's later calls are worth keeping, and which calls are the usual ones. Imports no TensorFlow."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from tf_hybrid_nb.runtime.trial.options import MAX_CALLS, MIN_CALLS

_MAX_LATE_CALLS = 24
_MAX_LATE_SIGNATURES = 4
_MAX_PARTS = 8
_USUAL_SHARE = 0.1  # of the function's time


@dataclass
class _Path:
    count: int = 0
    fastest: float = math.inf  # a first call also builds the model
    kept: list[int] = field(default_factory=list)  # positions among the recorded calls

    @property
    def seconds(self) -> float:
        return self.count * self.fastest


class Sample:
    """A path is the set of the function's lines that a call runs."""

    def __init__(self) -> None:
        self._paths: defaultdict[frozenset[int], _Path] = defaultdict(_Path)
        self._signatures: set[object] = set()
        self._for_signature: set[int] = set()

    def note_early(self, position: int, lines: frozenset[int], signature: object, seconds: float) -> None:
        self._timed(lines, seconds).kept.append(position)
        self._signatures.add(signature)

    def takes_late(self, position: int, lines: frozenset[int], signature: object, seconds: float) -> bool:
        """Whether to keep this call, at that position."""
        if position >= MAX_CALLS + _MAX_LATE_CALLS and lines not in self._paths:
            return False
        path = self._timed(lines, seconds)
        took_over = (
            min(path.kept, default=position) >= MAX_CALLS and len(path.kept) < MAX_CALLS and self._is_usual(path)
        )
        if position < MAX_CALLS + _MAX_LATE_CALLS and (len(path.kept) < MIN_CALLS or took_over):
            path.kept.append(position)
        elif signature not in self._signatures and len(self._for_signature) < _MAX_LATE_SIGNATURES:
            self._for_signature.add(position)
        else:
            return False
        self._signatures.add(signature)
        return True

    def rare_positions(self) -> set[int]:
        return self._for_signature.union(*(path.kept for path in self._rare_paths()))

    def rare_count(self) -> int:
        """How many of the run's calls took a path that hardly counts towards its time."""
        return sum(path.count for path in self._rare_paths())

    def _rare_paths(self) -> list[_Path]:
        return [path for path in self._paths.values() if not self._is_usual(path)]

    def _is_usual(self, path: _Path) -> bool:
        """What happens once is set-up, however long it takes."""
        repeated = [each.seconds for each in self._paths.values() if each.count > 1]
        return not repeated or (path.count > 1 and path.seconds >= min(max(repeated), _USUAL_SHARE * sum(repeated)))

    def _timed(self, lines: frozenset[int], seconds: float) -> _Path:
        path = self._paths[lines]
        path.count, path.fastest = path.count + 1, min(path.fastest, seconds)
        return path


def signature_of(value: Any, depth: int = 2) -> object:
    """What a graph would trace anew for, apart from Python numbers. It runs no code of the user's."""
    kind = type(value)
    if kind.__name__ in ("EagerTensor", "ndarray"):
        return value.dtype, tuple(value.shape)
    if kind in (tuple, list, dict) and depth:
        parts = islice(value.values() if kind is dict else value, _MAX_PARTS)
        return kind, *(signature_of(part, depth - 1) for part in parts)
    return value if kind in (bool, str) else kind
