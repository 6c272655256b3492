"""Which calls share a trace, and which arguments keep asking for new ones."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from tf_hybrid_nb.analysis.domain import inheritance
from tf_hybrid_nb.analysis.domain.facts import Variation
from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    Bound,
    Class,
    DictObject,
    Function,
    Instance,
    Items,
    ListObject,
    Method,
    Object,
    OneOf,
    Py,
    Shaped,
    Symbol,
    Tensor,
    Value,
    Varying,
    Wrapped,
)
from tf_hybrid_nb.analysis.models import frames

_MAX_DEPTH = 4
_KEYED_BY_SPEC = ("dataset", "iterator", "tensor-array", "frame", "opaque")


def fields(m: Machine, value: Instance) -> dict[str, Value] | None:
    """The fields of an instance that `tf.function` keys by content, or None where it keys by identity."""
    cls = value.cls
    if cls is None or not (inheritance.is_composite(cls) or (cls.dataclass and cls.dataclass["eq"])):
        return None
    return {
        name: found for name in cls.fields or value.slots if isinstance(name, str) and (found := m.peek(value, name))
    }


def key(m: Machine, value: Value, exact: bool = True, depth: int = 0) -> Hashable:
    """Nested tuples, in which None stands for anything. The inexact key leaves out numbers, sizes and identity."""
    if depth > _MAX_DEPTH:
        return None
    match value:
        case Py():
            if not exact and value.kind in ("int", "float"):
                return value.kind, value.known
            return value.kind, repr(value.value) if value.known else None
        case Shaped():
            sizes = tuple(dim if isinstance(dim, int) else None for dim in value.shape)
            is_keras = isinstance(value, Tensor) and value.layers is not None
            kind = "keras" if is_keras else "tensor" if exact else type(value).__name__
            return kind, value.dtype, sizes if exact and value.rank is not None else None
        case ListObject():
            return key(m, m.items(value), exact, depth)
        case Items():
            keys = tuple(key(m, each, exact, depth + 1) for each in members(value))
            return ("items", keys if value.items is not None else None) if exact else frozenset(keys)
        case DictObject():
            return "dict", tuple((name, key(m, each, exact, depth + 1)) for name, each in m.entries(value).items())
        case Instance() if (content := fields(m, value)) is not None:
            return value.cls, tuple(key(m, each, exact, depth + 1) for each in content.values())
        case Instance(cls=Class() as cls) if inheritance.defines(cls, "__eq__"):
            return None if exact else cls
        case Instance():
            return value.kind if value.kind in _KEYED_BY_SPEC else value if exact else (value.cls, value.site)
        case Function():
            return value if exact else value.definition
        case Object():
            return value
        case Symbol():
            return value.name
        case Bound():
            return key(m, value.callee, exact, depth + 1), tuple(key(m, each, exact, depth + 1) for each in value.args)
        case Wrapped():
            return key(m, value.callee, exact, depth + 1)
        case Method():
            return value.name
        case OneOf() if not exact:
            return frozenset(key(m, each, exact, depth + 1) for each in value.options)
    return None


def may_coincide(a: Hashable, b: Hashable) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(may_coincide, a, b))
    return a is None or b is None or a == b


def variations(m: Machine, name: str, value: Value, depth: int = 0) -> Iterator[Variation]:
    inside: tuple[Value, ...] = ()
    match m.frozen(value):
        case Py(varies=varies) if varies > 1:
            yield Variation(name, "number", min(varies, m.repeats))
        case Shaped(shape=shape):
            yield from (
                Variation(name, "shape", min(dim.sizes, m.repeats)) for dim in shape if isinstance(dim, Varying)
            )
        case Items(kind="iterator"):  # `zip` and its kin give a new object each time
            yield Variation(name, "object", m.repeats)
        case Instance(cls=Class() as cls) if inheritance.defines(cls, "__eq__"):
            pass
        case Items() as items:
            inside = members(items)
            if items.length.varies > 1:
                yield Variation(name, "length", min(items.length.varies, m.repeats))
        case DictObject() as entries:
            inside = tuple(m.entries(entries).values())
        case Instance() as instance if (content := fields(m, instance)) is not None:
            inside = tuple(content.values())
        case Instance(kind="frame") as frame:
            inside = (Shaped(None, frames.shape_of(m, frame)),)
        case Instance(copies=copies, kind=kind) if copies > 1 and kind not in _KEYED_BY_SPEC:
            yield Variation(name, "object", min(copies, m.repeats))
        case Function(copies=copies) | Bound(copies=copies) | Wrapped(copies=copies) if copies > 1:
            yield Variation(name, "object", min(copies, m.repeats))
        case OneOf(options=inside):
            objects = sum(isinstance(each, (Instance, Function)) for each in inside)
            yield Variation(name, "object", min(objects, m.repeats))
    if depth < _MAX_DEPTH:
        for each in inside:
            yield from variations(m, name, each, depth + 1)
