"""What a run of a document showed. It goes by text, so that it still holds when other lines are edited."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Expression(NamedTuple):
    line: str  # in which it starts, stripped
    text: str


class Seen(NamedTuple):
    """All the values that an expression took."""

    kind: Literal["array", "tensor", "int", "float", "bool"]
    dtype: str | None = None
    varieties: tuple[int, ...] = ()  # how many sizes each dimension took, or how many values a number


@dataclass(frozen=True, eq=False)
class Observed:
    values: Mapping[Expression, Seen]
    trips: Mapping[str, int]  # of each loop, by its first line, stripped
