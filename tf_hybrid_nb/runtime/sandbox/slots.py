"""The kinds of mutable state, each with a way to copy it and to put the copy back in place.

Writes go through the built-in base classes, which bypasses the tracking that Keras adds to its containers.
"""

from __future__ import annotations

import array
import pickle
import random
import sys
import threading
from collections import OrderedDict, deque
from collections.abc import Container, Iterator
from contextlib import suppress
from operator import eq, is_
from types import MemberDescriptorType
from typing import Any

import numpy as np

from tf_hybrid_nb.runtime.internals import execution


class _Missing:
    def __repr__(self) -> str:
        return "not set"


MISSING: Any = _Missing()
_PART_BYTES = 1 << 20
_LARGE_TABLE_BYTES = 16 << 20

# How an object was reached: a root's name, or a parent path with a template and a key. It is spelt only on demand.
Path = str | tuple["Path", str, Any]
BEHIND_PROPERTY = ".{0}"  # the template for a library's private attribute, spelt as the property that shows it


def spelt(path: Path) -> str:
    steps = []
    while not isinstance(path, str):
        path, template, key = path
        steps.append(template.format(key))
    return path + "".join(reversed(steps))


class Slot:
    __slots__ = ("path", "target", "visible")

    def __init__(self, target: Any, path: Path, visible: bool = False) -> None:
        self.target = target
        self.path = path
        self.visible = visible  # the user's code can tell what it holds, so a trial compares it

    @property
    def key(self) -> object:
        """The same for two slots of one piece of state."""
        return id(self.target)

    def read(self) -> Any:
        raise NotImplementedError

    def write(self, saved: Any) -> None:
        raise NotImplementedError

    def changes(self, saved: Any) -> Iterator[tuple[Path, Any, Any]]:
        """What is no longer as saved: where, before and after."""
        return self.differences(saved, self.read())

    def differences(self, saved: Any, now: Any) -> Iterator[tuple[Path, Any, Any]]:
        if now is not saved:
            yield self.path, saved, now


class Entries(Slot):
    """A dict."""

    __slots__ = ()
    template = "[{!r}]"

    def _base(self) -> Any:
        return OrderedDict if isinstance(self.target, OrderedDict) else dict

    def read(self) -> Any:
        return dict(self._base().items(self.target))

    def write(self, saved: Any) -> None:
        base, now = self._base(), self.read()
        for key in now.keys() - saved.keys():
            base.__delitem__(self.target, key)
            del now[key]
        if not all(map(is_, now, saved)):  # an entry was removed or moved: the order has to come back too
            base.clear(self.target)
            now = {}
        for key, value in saved.items():
            if now.get(key, MISSING) is not value:
                base.__setitem__(self.target, key, value)

    def differences(self, saved: Any, now: Any) -> Iterator[tuple[Path, Any, Any]]:
        for key in {**saved, **now}:
            before, after = saved.get(key, MISSING), now.get(key, MISSING)
            if before is not after:
                yield (self.path, self.template, key), before, after


class Attributes(Entries):
    """An object's `__dict__`."""

    __slots__ = ()
    template = ".{}"


class LibraryAttributes(Attributes):
    """The `__dict__` of a layer or the like, which also holds its library's bookkeeping."""

    __slots__ = ("shown",)
    shown: Container[str]  # the attributes that the user's code can tell


class ClassAttributes(Attributes):
    __slots__ = ()

    def read(self) -> Any:
        return dict(vars(self.target))

    def differences(self, saved: Any, now: Any) -> Iterator[tuple[Path, Any, Any]]:
        """Python adds some, such as `__annotations__`, when they are first read."""
        return (each for each in super().differences(saved, now) if not each[0][2].startswith("__"))

    def write(self, saved: Any) -> None:
        for name in vars(self.target).keys() - saved.keys():
            type.__delattr__(self.target, name)
        for name, value in saved.items():
            if vars(self.target).get(name, MISSING) is not value:
                type.__setattr__(self.target, name, value)


class Global(Slot):
    """The target is a namespace and a name."""

    __slots__ = ()

    @property
    def key(self) -> object:
        return id(self.target[0]), self.target[1]

    def read(self) -> Any:
        namespace, name = self.target
        return namespace.get(name, MISSING)

    def write(self, saved: Any) -> None:
        namespace, name = self.target
        if saved is MISSING:
            namespace.pop(name, None)
        else:
            namespace[name] = saved


class Field(Slot):
    """The target is an object and a descriptor: one of its `__slots__`, a cell's contents or a function's code."""

    __slots__ = ()

    @property
    def key(self) -> object:
        return id(self.target[0]), self.target[1].__name__

    def read(self) -> Any:
        owner, descriptor = self.target
        try:
            return descriptor.__get__(owner)
        except (AttributeError, ValueError):
            return MISSING

    def write(self, saved: Any) -> None:
        owner, descriptor = self.target
        if self.read() is saved:
            return
        if saved is MISSING:
            descriptor.__delete__(owner)
        else:
            descriptor.__set__(owner, saved)


def declared_slots(kind: type) -> list[MemberDescriptorType]:
    owners = [base for base in kind.__mro__ if "__slots__" in vars(base)]
    return [member for base in owners for member in vars(base).values() if isinstance(member, MemberDescriptorType)]


class Items(Slot):
    """A list, deque or set."""

    __slots__ = ()

    def _base(self) -> Any:
        return next(base for base in (list, deque, set) if isinstance(self.target, base))

    def read(self) -> Any:
        return list(self._base().__iter__(self.target))

    def _holds(self, saved: list[Any]) -> bool:
        now = self.read()
        return len(now) == len(saved) and all(map(is_, now, saved))

    def write(self, saved: Any) -> None:
        if not self._holds(saved):
            base = self._base()
            base.clear(self.target)
            (base.update if base is set else base.extend)(self.target, saved)

    def changes(self, saved: Any) -> Iterator[tuple[Path, Any, Any]]:
        if not self._holds(saved):
            kind = set if isinstance(self.target, set) else list
            yield self.path, kind(saved), kind(self.read())


class Buffer(Slot):
    """A `bytearray` or an `array.array`."""

    __slots__ = ()
    kinds = (bytearray, array.array)

    def read(self) -> Any:
        return self.target[:]

    def write(self, saved: Any) -> None:
        if self.target != saved:
            self.target[:] = saved

    def changes(self, saved: Any) -> Iterator[tuple[Path, Any, Any]]:
        if self.target != saved:
            yield self.path, np.array(saved), np.array(self.target)


class Array(Slot):
    """The elements of a NumPy array. A large one is handled in parts, so that it is never copied a second time."""

    __slots__ = ()

    def read(self) -> Any:
        return np.array(self.target)

    def write(self, saved: Any) -> None:
        if self.target.shape != saved.shape:
            np.ndarray.resize(self.target, saved.shape, refcheck=False)
        if self.target.flags.writeable:
            for part in self._changed_parts(saved):
                np.asarray(self.target)[part] = saved[part]

    def changes(self, saved: Any) -> Iterator[tuple[Path, Any, Any]]:
        if self.target.shape != saved.shape:
            yield self.path, saved, self.read()
            return
        for part in self._changed_parts(saved):
            path = self.path if part is ... else (self.path, "[{0.start}:{0.stop}]", part)
            yield path, saved[part], np.array(np.asarray(self.target)[part])

    def _changed_parts(self, saved: Any) -> Iterator[Any]:
        """By their bytes, which for an array of objects are the addresses."""
        parts: list[Any] = [...]
        if saved.nbytes > _PART_BYTES and saved.ndim:
            rows = max(1, len(saved) * _PART_BYTES // saved.nbytes)
            parts = [slice(start, start + rows) for start in range(0, len(saved), rows)]
        return (part for part in parts if np.asarray(self.target)[part].tobytes() != saved[part].tobytes())


class Table(Slot):
    """The data and labels of a pandas DataFrame or Series. Its `attrs` and `flags` are objects of their own."""

    __slots__ = ()
    _DATA = ("_mgr", "_item_cache", "_cacher")

    def read(self) -> Any:
        return self._copy(self.target), self.other_attributes()

    def other_attributes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self.target).items() if name not in self._DATA}

    def write(self, saved: Any) -> None:
        table, attributes = saved
        if not self._holds(table):
            self.target.__init__(self._copy(table))
        for name in self.other_attributes().keys() - attributes.keys():
            del vars(self.target)[name]
        vars(self.target).update(attributes)

    def changes(self, saved: Any) -> Iterator[tuple[Path, Any, Any]]:
        if not self._holds(saved[0]):
            yield self.path, saved[0].to_numpy(), self.target.to_numpy(copy=True)

    def _holds(self, table: Any) -> bool:
        names = ([axis.names for axis in each.axes] for each in (self.target, table))
        return bool(self.target.equals(table) and eq(*names))

    @staticmethod
    def _copy(table: Any) -> Any:
        copies_on_write = int(sys.modules["pandas"].__version__.partition(".")[0]) >= 3
        return table.copy(deep=not copies_on_write or np.sum(table.memory_usage()) < _LARGE_TABLE_BYTES)


class Pickled(Slot):
    """An object of C code that hands all its state to `pickle`, and takes it back through `__setstate__`."""

    __slots__ = ()

    def read(self) -> Any:
        return pickle.dumps(self.target.__reduce__()[2])

    def write(self, saved: Any) -> None:
        if self.read() != saved:
            self.target.__setstate__(pickle.loads(saved))

    def changes(self, saved: Any) -> Iterator[tuple[Path, Any, Any]]:
        if (now := self.read()) != saved:
            yield (self.path, ".__reduce__()[{}]", 2), pickle.loads(saved), pickle.loads(now)


class Stream(Slot):
    """A random generator of Python or NumPy."""

    __slots__ = ()
    kinds = (random.Random, np.random.RandomState, np.random.BitGenerator)

    def read(self) -> Any:
        if isinstance(self.target, np.random.BitGenerator):
            return self.target.state
        return self.target.get_state(legacy=False) if hasattr(self.target, "get_state") else self.target.getstate()

    def write(self, saved: Any) -> None:
        if isinstance(self.target, np.random.BitGenerator):
            self.target.state = saved
        elif hasattr(self.target, "set_state"):
            self.target.set_state(saved)
        else:
            self.target.setstate(saved)

    def changes(self, saved: Any) -> Iterator[tuple[Path, Any, Any]]:
        with np.printoptions(threshold=10_000):
            before, after = repr(saved), repr(self.read())
        if before != after:
            yield self.path, before, after


class Position(Slot):
    """Of a `tf.data` iterator. It is MISSING where TensorFlow cannot save it."""

    __slots__ = ()

    def read(self) -> Any:
        with suppress(Exception):
            return execution.read_iterator(self.target)
        return MISSING

    def write(self, saved: Any) -> None:
        if saved is not MISSING:
            execution.write_iterator(self.target, saved)


class Value(Slot):
    """Of a TensorFlow variable. It is MISSING where the variable has none yet, or has been left to another thread."""

    __slots__ = ("_is_left",)
    _writing = threading.Lock()

    def __init__(self, target: Any, path: Path, visible: bool = False) -> None:
        super().__init__(target, path, visible)
        self._is_left = False

    def leave(self) -> None:
        with self._writing:
            self._is_left = True

    def read(self) -> Any:
        with suppress(Exception):
            value = execution.read_variable(self.target)
            return MISSING if self._is_left else value
        return MISSING

    def write(self, saved: Any) -> None:
        with self._writing:
            if saved is not MISSING and not self._is_left:
                execution.write_variable(self.target, saved)
