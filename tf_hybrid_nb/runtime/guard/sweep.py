"""Checking many watches after each cell. Those of one form are compared together, in loops that run in C."""

from __future__ import annotations

import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from operator import is_
from typing import Any

from tf_hybrid_nb.runtime.guard.fingerprint import checksum, is_scalar
from tf_hybrid_nb.runtime.guard.lookup import MISSING, is_array
from tf_hybrid_nb.runtime.guard.watch import Watch

_target = weakref.ref.__call__


class Sweep:
    """Must be made right after each watch was checked, since it takes the present values as seen."""

    def __init__(self, watches: Iterable[Watch]) -> None:
        alike: dict[object, list[Watch]] = defaultdict(list)
        self._odd: list[Watch] = []
        for watch in watches:
            if kind := _kind(watch):
                alike[kind, id(watch.namespace), tuple(step.is_item for step in watch.chain.steps)].append(watch)
            else:
                self._odd.append(watch)
        self._groups = [_Group(members) for members in alike.values()]

    def suspects(self) -> tuple[list[Watch], bool]:
        """The watches to check one by one, and whether this sweep is out of date."""
        changed = [watch for group in self._groups if not group.is_unchanged() for watch in group.watches]
        return self._odd + changed, bool(changed)


class _Group:
    def __init__(self, watches: list[Watch]) -> None:
        self.watches = watches
        self._reader = _Reader(watches)
        values = list(self._reader.values())
        kind = _kind(watches[0])
        self._lengths = list(map(len, values)) if kind == "list" else None
        self._dead: list[object] = []
        self._references = [weakref.ref(value, self._dead.append) for value in values if kind in ("object", "array")]
        self._checksums = list(map(checksum, values)) if kind == "array" else None
        self._ids = list(map(id, values))
        self._scalars = list(chain.from_iterable(values)) if kind == "list" else values if kind == "scalar" else None

    def is_unchanged(self) -> bool:
        try:
            values = list(self._reader.values())
        except (AttributeError, TypeError):
            return False
        if self._scalars is None:  # an `id` is not reused while its object lives
            are_same = not self._dead and list(map(id, values)) == self._ids
            return are_same and (self._checksums is None or list(map(checksum, values)) == self._checksums)
        if self._lengths is None:
            return all(map(is_, values, self._scalars))
        if not {list, tuple}.issuperset(map(type, values)) or list(map(len, values)) != self._lengths:
            return False
        return all(map(is_, chain.from_iterable(values), self._scalars))


class _Reader:
    """Follows chains of one form through plain dicts and instance attributes, and raises on anything else."""

    def __init__(self, watches: list[Watch]) -> None:
        self._namespace = watches[0].namespace
        self._starts: list[Any] = [watch.owner or watch.chain.name for watch in watches]
        columns = zip(*(watch.chain.steps for watch in watches), strict=True)
        self._steps = [(column[0].is_item, [step.key for step in column]) for column in columns]

    def values(self) -> Iterator[Any]:
        values: Iterator[Any]
        if self._namespace is None:
            values = map(_target, self._starts)
        else:
            values = map(self._namespace.get, self._starts, repeat(MISSING))
        for is_item, keys in self._steps:
            if not is_item:
                values = map(object.__getattribute__, values, repeat("__dict__"))
            values = map(dict.get, values, keys, repeat(MISSING))
        return values


def _kind(watch: Watch) -> str | None:
    try:
        (value,) = _Reader([watch]).values()
    except (AttributeError, TypeError):
        return None
    if is_scalar(value):
        return "scalar"
    if type(value) in (list, tuple):
        return "list" if all(map(is_scalar, value)) else None
    if is_array(value):
        return "array"
    return "object" if type(value).__weakrefoffset__ and not issubclass(type(value), tuple) else None
