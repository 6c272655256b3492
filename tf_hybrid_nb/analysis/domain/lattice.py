"""Combining what is known of a value along several paths."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    MANY,
    UNKNOWN,
    Array,
    Bound,
    Conflict,
    Dim,
    Dynamic,
    Items,
    Object,
    OneOf,
    Py,
    Shape,
    Shaped,
    Symbol,
    Table,
    Tensor,
    Unknown,
    Value,
    Varying,
    constant,
)

MAX_ITEMS = 24  # longer sequences are summarised
_MAX_OPTIONS = 24


def options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, OneOf) else (value,)


def primary(value: Value) -> Value:
    """Of several possible values, the one that is likeliest to be a hazard."""
    return max(value.options, key=_weight) if isinstance(value, OneOf) else value


def _weight(value: Value) -> int:
    if isinstance(value, Tensor):
        return 6 + value.valueless
    if isinstance(value, Unknown):
        return 5 if value.suspect else 1
    if isinstance(value, Py):
        return 0 if value.kind == "none" else 2
    return 4 if isinstance(value, Array) else 3


def sequence(kind: Any, values: Sequence[Value], like: Items | None = None) -> Items:
    cls = like.cls if like else None
    if len(values) <= MAX_ITEMS:
        return Items(kind, tuple(values), UNKNOWN, constant(len(values)), cls)
    return Items(kind, None, join_all(values), constant(len(values)), cls)


def element(items: Items) -> Value:
    return items.element if items.items is None else join_all(items.items)


def members(items: Items) -> tuple[Value, ...]:
    return (items.element,) if items.items is None else items.items


def known_integers(values: Sequence[Value | None]) -> list[int] | None:
    """None unless all of them are known."""
    known = [each.value for each in values if isinstance(each, Py) and each.known and each.kind == "int"]
    return known if len(known) == len(values) else None


def count(length: Py) -> int:
    return int(length.value) if length.known and length.kind == "int" else MANY


def same(a: Value, b: Value) -> bool:
    """Whether the two are certainly equal."""
    if a is b:
        return True
    match a, b:
        case Py(), Py():
            return a.known and a.kind == b.kind and a.value == b.value
        case Tensor(variable="tf" | "keras"), Tensor(variable="tf" | "keras"):
            return a.origin is b.origin is not None
        case Symbol(), Symbol():
            return a.name == b.name
        case Bound(), Bound():
            return a.method and same(a.callee, b.callee) and all(map(same, a.args, b.args))
        case Items(items=tuple(left)), Items(items=tuple(right)):
            return len(left) == len(right) and all(map(same, left, right))
    return False


def join(a: Value, b: Value) -> Value:
    return a if a is b else join_all((a, b))


def join_all(values: Iterable[Value]) -> Value:
    values = tuple(values)
    if len(values) == 1:
        return values[0]
    groups: dict[Hashable, list[Any]] = {}
    conflict = None
    for value in values:
        if isinstance(value, Conflict):
            conflict, value = value, value.value
        for option in options(value):
            groups.setdefault(_group(option), []).append(option)
    merged = [group[0] if len(group) == 1 else _merge(group) for group in groups.values()]
    if len(merged) > _MAX_OPTIONS:
        merged = list({_maker(option): option for option in merged}.values())
    if len(merged) > _MAX_OPTIONS:
        merged[_MAX_OPTIONS - 1 :] = [UNKNOWN]
    joined = UNKNOWN if not merged else merged[0] if len(merged) == 1 else OneOf(tuple(merged))
    return Conflict(joined, conflict.event) if conflict else joined


def _group(value: Value) -> Hashable:
    match value:
        case Py():
            return "number" if value.numeric else value.kind
        case Tensor():
            return Tensor, value.layers is None
        case Items():
            return value.kind, value.cls
        case Symbol():
            return Symbol, value.name
        case Array() | Unknown() | Table():
            return type(value).__name__
    return value


def _maker(value: Value) -> Hashable:
    return value.site if isinstance(value, Object) else value


def _merge(group: list[Any]) -> Value:
    first: Value = group[0]
    if all(same(first, other) for other in group):
        return first
    match first:
        case Py():
            return _merge_scalars(group)
        case Tensor():
            chosen: Tensor = max(group, key=lambda tensor: (tensor.valueless, tensor.eagerly is not None))
            layers = chosen.layers and tuple(dict.fromkeys(layer for each in group for layer in each.layers))
            return replace(chosen, dtype=_common_dtype(group), shape=_merge_shapes(group), layers=layers)
        case Array():
            return replace(first, dtype=_common_dtype(group), shape=_merge_shapes(group))
        case Items():
            return _merge_items(group)
        case Unknown():
            assumed, computed = all(each.assumed for each in group), all(each.computed for each in group)
            return Unknown(any(each.suspect for each in group), assumed, computed)
        case Table():
            return Table(tuple({id(row): row for table in group for row in table.rows}.values()))
    return first


def _merge_scalars(group: list[Py]) -> Py:
    kinds = {each.kind for each in group}
    kind = group[0].kind if len(kinds) == 1 else "float" if "float" in kinds else "number"
    varies = max(len({repr(each.value) for each in group if each.known}), *(each.varies for each in group))
    absent = next((each.absent for each in group if each.absent), None)
    returned = next((each.returned for each in group if each.returned), None)
    return Py(kind, varies=min(varies, 2) if kind == "bool" else varies, absent=absent, returned=returned)


def _common_dtype(group: Sequence[Shaped]) -> str | None:
    return group[0].dtype if all(each.dtype == group[0].dtype for each in group) else None


def _merge_shapes(group: Sequence[Shaped]) -> Shape:
    shapes = {each.shape for each in group}
    if len(shapes) == 1:
        return group[0].shape
    if len({each.rank for each in group}) > 1 or group[0].rank is None:
        lead = _merge_dims([each.dim(0) for each in group])
        return ANY_SHAPE if lead is None or () in shapes else (lead, ...)
    return tuple(_merge_dims([each.dim(axis) for each in group]) for axis in range(len(group[0].shape)))


def _merge_dims(dims: list[Dim]) -> Dim:
    if len(set(dims)) == 1:
        return dims[0]
    if dynamic := next((dim for dim in dims if isinstance(dim, Dynamic)), None):
        return dynamic
    sizes = max(len({dim for dim in dims if isinstance(dim, int)}), *(_sizes(dim) for dim in dims))
    return Varying(sizes) if sizes > 1 else None


def _sizes(dim: Dim) -> int:
    return dim.sizes if isinstance(dim, Varying) else 1


def _merge_items(group: list[Items]) -> Items:
    first = group[0]
    known = [each.items for each in group if each.items is not None]
    if len(known) == len(group) and len(set(map(len, known))) == 1:
        return sequence(first.kind, [join_all(column) for column in zip(*known, strict=True)], first)
    length = join_all(each.length for each in group)
    assert isinstance(length, Py)
    return Items(first.kind, None, join_all(member for each in group for member in members(each)), length, first.cls)


def widen(before: Value, after: Value, trips: int) -> Value:
    """What a value that went from `before` to `after` in one pass of a loop may be in any of its `trips`."""
    if same(before, after):
        return after
    match before, after:
        case Py(), Py() if after.kind not in ("none", "bool"):
            varies = max(trips, after.varies)
            return Py(after.kind, varies=varies, absent=after.absent, returned=after.returned)
        case Shaped(), Tensor() | Array():
            return _grown(before, after, trips)
        case Items(items=tuple(old)), Items(items=tuple(new)) if len(old) == len(new):
            return sequence(after.kind, [widen(*pair, trips) for pair in zip(old, new, strict=True)], after)
        case Items(), Items():
            return Items(after.kind, None, element(after), Py("int", varies=trips), after.cls)
    return after


def _grown(before: Shaped, after: Shaped, trips: int) -> Shaped:
    if after.rank is None or before.rank != after.rank:
        return after
    grown = [
        isinstance(old, int) and isinstance(new, int) and old != new
        for old, new in zip(before.shape, after.shape, strict=True)
    ]
    shape = tuple(Varying(trips) if grows else dim for grows, dim in zip(grown, after.shape, strict=True))
    return replace(after, shape=shape) if any(grown) else after
