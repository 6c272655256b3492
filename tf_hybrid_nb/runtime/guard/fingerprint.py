"""Recognising a value later without keeping it alive, and without calling its `__eq__`."""

from __future__ import annotations

import hashlib
import weakref
import zlib
from itertools import islice
from operator import is_
from types import CodeType, FunctionType
from typing import Any, Protocol

from tf_hybrid_nb.runtime.guard.lookup import MISSING, is_array, unwrapped

_SCALARS = {bool, int, float, complex, range, type(None)}
_LONGEST_TEXT, _MOST_ITEMS, _DEEPEST, _LARGEST_ARRAY = 1000, 10_000, 2, 1_000_000
_MOST_SUMMED_BYTES = 32 << 20


class Fingerprint(Protocol):
    def is_same(self, value: Any) -> bool:
        """Quick, since it runs after every cell. May say no to an equal value."""

    def is_equal(self, value: Any) -> bool:
        """Whether a new trace would come out the same, as after re-running a cell unchanged."""


def fingerprint(value: Any, depth: int = 0) -> Fingerprint:
    if is_scalar(value) or value is MISSING:
        return _Scalar(value)
    if depth < _DEEPEST and (type(value) is list or issubclass(type(value), tuple)):
        return _Sequence(value, depth)
    if depth < _DEEPEST and type(value) is dict:
        return _Dict(value, depth)
    return _Array(value) if is_array(value) else _Object(value)


def checksum(array: Any) -> object:
    """Quick enough to take after every cell. Of a very large array, it takes rows at even distances."""
    if array.nbytes > _MOST_SUMMED_BYTES:
        array = array[:: 1 + array.nbytes // _MOST_SUMMED_BYTES]
    return array.shape, zlib.crc32(array.tobytes())


def is_scalar(value: Any) -> bool:
    kind = type(value)
    if kind is str or kind is bytes:
        return len(value) <= _LONGEST_TEXT
    return kind in _SCALARS or (
        kind.__module__ == "numpy" and kind.__name__.startswith(("float", "int", "uint", "bool"))
    )


class _Scalar:
    def __init__(self, value: Any) -> None:
        self._value = value

    def is_same(self, value: Any) -> bool:
        return value is self._value

    def is_equal(self, value: Any) -> bool:
        if type(value) is not type(self._value) or self._value is MISSING:
            return value is self._value
        return bool(value == self._value or (value != value and self._value != self._value))


class _Sequence:
    """By content: a list has no weak reference, and a new one often gets the old one's `id`."""

    def __init__(self, value: Any, depth: int) -> None:
        self._type, self._length = id(type(value)), len(value)
        self._scalars = list(value) if all(map(is_scalar, value)) else None
        self._items = [] if self._scalars else [fingerprint(item, depth + 1) for item in islice(value, _MOST_ITEMS)]

    def is_same(self, value: Any) -> bool:
        if id(type(value)) != self._type or len(value) != self._length:
            return False
        if self._scalars is not None:
            return all(map(is_, value, self._scalars))
        return all(known.is_same(item) for known, item in zip(self._items, value, strict=False))

    def is_equal(self, value: Any) -> bool:
        if not (type(value) is list or issubclass(type(value), tuple)) or len(value) != self._length:
            return False
        items = map(_Scalar, self._scalars) if self._scalars else self._items
        return all(known.is_equal(item) for known, item in zip(items, value, strict=False))


class _Dict:
    """A key that is added later cannot have been read."""

    def __init__(self, value: dict[Any, Any], depth: int) -> None:
        head = islice(value.items(), _MOST_ITEMS)
        self._items = [(key, fingerprint(item, depth + 1)) for key, item in head if is_scalar(key)]

    def is_same(self, value: Any) -> bool:
        return type(value) is dict and all(known.is_same(value.get(key, MISSING)) for key, known in self._items)

    def is_equal(self, value: Any) -> bool:
        return type(value) is dict and all(known.is_equal(value.get(key, MISSING)) for key, known in self._items)


class _Object:
    def __init__(self, value: Any) -> None:
        self._id, self._type, self._content = id(value), id(type(value)), _content(value)
        try:
            self._reference: weakref.ref[Any] | None = weakref.ref(value)
        except TypeError:
            self._reference = None

    def is_same(self, value: Any) -> bool:
        if self._reference is None:
            return id(value) == self._id and id(type(value)) == self._type
        return self._reference() is value and value is not None

    def is_equal(self, value: Any) -> bool:
        return self.is_same(value) or (self._content is not None and self._content == _content(value))


class _Array(_Object):
    """A graph holds a copy, so a change in place counts."""

    def __init__(self, value: Any) -> None:
        super().__init__(value)
        self._checksum = checksum(value)

    def is_same(self, value: Any) -> bool:
        return super().is_same(value) and checksum(value) == self._checksum


def _content(value: Any, depth: int = 0) -> object:
    """A digest of a value that is only data or code. None for one that has an identity, such as a model."""
    kind = type(value)
    if kind is str or kind is bytes:
        return hashlib.blake2b(repr(value).encode()).digest()
    if is_scalar(value):
        return kind.__name__, value
    if (kind.__module__, kind.__name__) == ("tensorflow.python.framework.ops", "EagerTensor"):
        is_data = value.dtype.is_numpy_compatible and value.shape.num_elements() <= _LARGEST_ARRAY
        return _content(value.numpy()) if is_data else None
    if is_array(value):
        is_data = not value.dtype.hasobject and value.size <= _LARGEST_ARRAY
        return (value.dtype.str, value.shape, hashlib.blake2b(value.tobytes()).digest()) if is_data else None
    if issubclass(kind, type):
        members = (member for member in vars(value).values() if type(member) is FunctionType)
        return value.__qualname__, *(_code_content(member.__code__) for member in members)
    if type(function := unwrapped(value)) is FunctionType and depth < _DEEPEST:
        return _function_content(function, depth)
    return None


def _function_content(function: FunctionType, depth: int) -> object:
    try:
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:  # an empty cell
        return None
    held = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values(), *enclosed)
    parts = [_content(value, depth + 1) for value in held]
    return None if None in parts else (function.__module__, _code_content(function.__code__), *parts)


def _code_content(code: CodeType) -> object:
    """Without line numbers and the file's name, which change whenever a cell is run again."""
    constants = (_code_content(each) if isinstance(each, CodeType) else repr(each) for each in code.co_consts)
    return code.co_code, code.co_names, *constants
