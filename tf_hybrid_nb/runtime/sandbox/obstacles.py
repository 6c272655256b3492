"""Objects whose state a trial can neither copy nor put back, and those that it must leave alone."""

from __future__ import annotations

import gc
import io
import pickle
import struct
import sys
import threading
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator
from contextvars import ContextVar
from functools import lru_cache
from types import BuiltinFunctionType, GeneratorType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from tf_hybrid_nb.runtime.origins import FRAMEWORKS, PURE_LIBRARIES, package_of

CACHE = type(lru_cache(len))
CACHED = "a function with an `lru_cache`"
SHARED = "shared with other threads or processes"
DRAWING = frozenset({"matplotlib", "pylab", "seaborn", "pygame"})

_IMMUTABLE_TYPE, _HEAP_TYPE = 1 << 8, 1 << 9
_POINTER = struct.calcsize("P")
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_TRACKERS = frozenset({"wandb", "mlflow", "neptune", "comet_ml", "tensorboardX", "clearml"})
_SHARED = frozenset({"queue", "_queue", "socket", "multiprocessing", "concurrent", "subprocess", "sqlite3", "mmap"})
# The functions and values that these packages write in C keep no state.
_HARMLESS = (PURE_LIBRARIES | {"matplotlib", "google", "wrapt", "_wrappers"}) - {"ctypes", "_ctypes"}
# C types whose state the walk copies, or which are only a view of other objects.
_WALKED = frozenset(
    {dict, list, set, deque, OrderedDict, defaultdict, SimpleNamespace, threading.local, *_LOCKS}
    | {slice, MappingProxyType, struct.Struct, type({}.keys()), type({}.values()), type({}.items())}
)


@lru_cache(maxsize=4096)
def kind_of_obstacle(kind: type) -> str | None:
    """What instances of this class are, in words, unless they are known to be restorable."""
    package = package_of(kind)
    if package in FRAMEWORKS:
        return None
    if issubclass(kind, GeneratorType):
        return "a Python generator"
    if issubclass(kind, io.IOBase) or package in ("_csv", "h5py"):
        return "an open file"
    if package in DRAWING:
        return "part of a figure"
    if package in _TRACKERS:
        return "an experiment tracker"
    if package in _SHARED:
        return SHARED
    if not _has_hidden_state(kind):
        return None
    if issubclass(kind, Iterator) and package in sys.stdlib_module_names:
        return "a Python iterator"
    return f"a `{kind.__name__}` whose state lives in C code"


def hands_over_its_state(thing: Any) -> bool:
    """Whether its class is written in C, in a library that computes, and pickles it through `__setstate__`."""
    kind: type = type(thing)
    if not _pickles_its_state(kind):
        return False
    try:
        return bool(pickle.dumps(thing.__reduce__()[2]))
    except Exception:
        return False


def belongs_to_runtime(thing: Any) -> bool:
    """TensorFlow puts a lock on each object that it shares among its threads, such as its context.

    Those mirror what its C++ side holds, which no rollback reaches, so putting them back would break TensorFlow.
    """
    if package_of(type(thing)) != "tensorflow":
        return False
    parts = gc.get_referents(thing)
    parts += [value for part in parts if type(part) is dict for value in part.values()]
    return any(type(part) in _LOCKS for part in parts)


def only_reads(thing: Any) -> bool:
    """Whether it is an archive of arrays that is open for reading, and has no position to move."""
    if derives_from(type(thing), "h5py", "HLObject"):
        return not thing or thing.file.mode == "r"
    return derives_from(type(thing), "numpy", "NpzFile")


def cached_values(cache: Any) -> list[Any]:
    """What an `lru_cache` holds. Only the garbage collector is told."""
    parts = gc.get_referents(cache)
    *listed, entries = parts[: next(at for at, part in enumerate(parts) if part is cache.__wrapped__)]
    # With a limit, its dict holds the links of a list, whose keys and values come before it.
    return list(entries.values()) if cache.cache_info().maxsize is None else listed


def derives_from(kind: type, package: str, name: str) -> bool:
    """For the classes of libraries that may not be imported, or installed."""
    return (package, name) in _ancestry(kind)


def library_obstacle(thing: object) -> str | None:
    """The same for a library's module or function."""
    package = thing.__name__.partition(".")[0] if isinstance(thing, ModuleType) else package_of(thing)
    if package in _TRACKERS:
        return "an experiment tracker"
    if isinstance(thing, BuiltinFunctionType) and package and package not in _HARMLESS:
        return "a function whose state lives in C code"
    return None


@lru_cache(maxsize=4096)
def _ancestry(kind: type) -> frozenset[tuple[str, str]]:
    return frozenset((package_of(base), base.__name__) for base in kind.__mro__)


@lru_cache(maxsize=4096)
def _pickles_its_state(kind: type) -> bool:
    computes = package_of(kind) in PURE_LIBRARIES - FRAMEWORKS - sys.stdlib_module_names
    return computes and _is_native(kind) and _has_hidden_state(kind) and "__setstate__" in vars(kind)


def _has_hidden_state(kind: type) -> bool:
    return any(_is_native(base) and not _is_known(base) for base in kind.__mro__[:-1])


def _is_native(kind: type) -> bool:
    if kind.__flags__ & _IMMUTABLE_TYPE or not kind.__flags__ & _HEAP_TYPE:
        return True
    # A class statement adds a field for each slot, and at most two more.
    fields = (kind.__basicsize__ - (kind.__base__ or object).__basicsize__) // _POINTER
    is_larger = fields > len(vars(kind).get("__slots__", ())) + 2
    return is_larger or isinstance(vars(kind).get("__new__"), BuiltinFunctionType)


def _is_known(native: type) -> bool:
    """Whether all that it adds is copied, or is a value, which has a hash of its own, or is code."""
    if native in _WALKED or issubclass(native, BaseException):
        return True
    if package_of(native) not in _HARMLESS or issubclass(native, Iterator | ContextVar):
        return False
    adds_nothing = native.__basicsize__ == (native.__base__ or object).__basicsize__
    is_value = native.__hash__ not in (None, object.__hash__)
    return adds_nothing or is_value or any(name in vars(native) for name in ("__call__", "__get__"))
