"""Everything that some code can reach: arguments, the globals that it names, closures, attributes and containers.

All of it is put back after a trial. Only what the code appears to use can stand in a trial's way or is compared.
"""

from __future__ import annotations

import functools
import gc
import io
import random
import sys
import threading
import weakref
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from enum import Enum, IntEnum
from types import BuiltinFunctionType, CellType, CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any, cast

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.internals import execution, strategies
from tf_hybrid_nb.runtime.origins import FRAMEWORKS, PURE_LIBRARIES, is_user_file, is_user_module, mentions, package_of
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox import displays, obstacles, outlets, slots
from tf_hybrid_nb.runtime.sandbox.effects import IRREVERSIBLE_OPS
from tf_hybrid_nb.runtime.sandbox.obstacles import DRAWING, library_obstacle
from tf_hybrid_nb.runtime.sandbox.slots import Path, spelt

MAX_OBJECTS = 2_000_000
GLOBAL_STREAMS: dict[str, Any] = {"random": vars(random)["_inst"], "np.random": vars(np.random.mtrand)["_rand"]}

_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range, np.float32, np.float64, np.int64})
_LEAVES = (
    tf.Tensor,
    tf.Graph,
    tf.Operation,
    tf.DType,
    tf.TensorShape,
    tf.TypeSpec,
    np.generic,
    Enum,
    CodeType,
    FrameType,
)
# Other threads change these, so that putting them back would do the harm.
_MACHINERY = frozenset(
    {"IPython", "ipykernel", "zmq", "tornado", "asyncio", "traitlets", "logging", "absl", "threading", "_pytest"}
)
_NEVER_CALLED = frozenset({"__init__", "__new__", "__del__", "__init_subclass__", "get_config", "from_config"})
_HELD_CALLABLES = {
    MethodType: ("__self__", "__func__"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset"),
    functools.partial: ("func", "args", "keywords"),
}


class Use(IntEnum):
    DIRECT = 0  # the user's code names it
    INTERNAL = 1  # a library that the code calls may use it
    NONE = 2


class Reach:
    def __init__(self, max_objects: int = MAX_OBJECTS) -> None:
        self.objects: dict[int, Any] = {}
        self.slots: list[slots.Slot] = []
        self.used: dict[object, slots.Slot] = {}  # by key: those that the code, or a library that it calls, may use
        self.attribute_names: set[str] = set()
        self.global_names: set[str] = set()
        self.stored_names: set[str] = set()
        self.literals: set[str] = set()
        self.obstacles: list[str] = []
        self.variables: dict[int, Path] = {}
        self.datasets: list[tuple[Any, Path]] = []
        self.caches: list[tuple[Any, Path]] = []  # functions under `lru_cache`
        self.outlets: list[tuple[Any, Path]] = []  # log files and parts of figures
        self.strategies: list[Any] = []
        self._max_objects = max_objects
        self._packages: set[str] = set()  # installed, but under trial
        self._queues: list[deque[tuple[Any, Path]]] = [deque() for _ in Use]
        self._unnamed: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)
        self._globals: set[tuple[int, str]] = set()

    def extend(self, roots: Iterable[tuple[str, Any]], use: Use = Use.DIRECT) -> None:
        for name, root in roots:
            if isinstance(root, FunctionType) and package_of(root) not in PURE_LIBRARIES | {"tf_hybrid_nb"}:
                self._packages.add(package_of(root))
            self._add(root, name, use)
        while (level := next((level for level in Use if self._queues[level]), None)) is not None:
            thing, path = self._queues[level].popleft()
            if id(thing) not in self.objects:
                self.objects[id(thing)] = thing
                self._visit(thing, path, level)
                if len(self.objects) > self._max_objects:
                    raise Refused(f"It reaches more than {self._max_objects:,} Python objects, too many to put back.")

    def _add(self, thing: Any, path: Path, use: Use) -> None:
        if type(thing) not in _ATOMS and id(thing) not in self.objects:
            self._queues[use].append((thing, path))

    def _add_attribute(self, name: str, value: Any, path: Path, use: Use, otherwise: Use) -> None:
        """Follow an attribute as used if some code names it, now or later in the walk."""
        if type(value) in _ATOMS:
            return
        path = (path, ".{}", name)
        if use is not Use.NONE:
            self._once_named(name, lambda: self._add(value, path, Use.DIRECT))
        self._add(value, path, max(use, otherwise))

    def _once_named(self, name: str, follow: Callable[[], None]) -> None:
        if name in self.attribute_names:
            follow()
        else:
            self._unnamed[name].append(follow)

    def _keep(self, kind: type[slots.Slot], target: Any, path: Path, use: Use) -> slots.Slot:
        self.slots.append(self._note_use(kind(target, path, use is Use.DIRECT), use))
        return self.slots[-1]

    def _note_use(self, slot: slots.Slot, use: Use) -> slots.Slot:
        if use is not Use.NONE:
            self.used.setdefault(slot.key, slot)
        return slot

    def _obstruct(self, path: Path, what: str | None, use: Use) -> None:
        if what and use is Use.DIRECT:
            self.obstacles.append(f"It uses `{spelt(path)}`, {what}")

    def _visit(self, thing: Any, path: Path, use: Use) -> None:
        kind = type(thing)  # `isinstance` would ask proxies for the class of what they wrap
        if kind is tuple or kind is frozenset:
            self._add_items(thing, path, use)
        elif issubclass(kind, np.ndarray):
            self._visit_array(thing, path, use)
        elif issubclass(kind, _LEAVES) or kind in weakref.ProxyTypes or thing is sys.stdout or thing is sys.stderr:
            return
        elif kind is FunctionType:
            self._visit_function(thing, path, use)
        elif kind is BuiltinFunctionType:
            self._obstruct(path, library_obstacle(thing), use)
            if issubclass(type(thing.__self__), io.IOBase) and thing.__self__ not in (sys.stdout, sys.stderr):
                self._obstruct(path, "a method of an open file", use)
            elif not isinstance(thing.__self__, ModuleType):
                self._add(thing.__self__, path, use)
        elif issubclass(kind, ModuleType):
            self._visit_module(thing, path, use)
        elif issubclass(kind, type):
            self._visit_class(thing, use)
            self._add(vars(thing).get("__init__") if self._is_own(thing) else None, path, use)
        elif kind in _HELD_CALLABLES:
            for name in _HELD_CALLABLES[kind]:
                self._add(getattr(thing, name), path, use)
        elif kind is CellType:
            self._add(self._keep(slots.Field, (thing, CellType.cell_contents), path, use).read(), path, use)
        elif issubclass(kind, weakref.ref):
            self._add(thing(), path, max(use, Use.INTERNAL))
        elif kind.__name__ == "cython_function_or_method" and package_of(thing) in PURE_LIBRARIES:
            return
        elif kind is memoryview:
            self._add(thing.obj, path, use)
        elif kind is obstacles.CACHE:
            self._visit_cache(thing, path, use)
        elif not any(
            visit(thing, path, use) for visit in (self._visit_tensorflow, self._visit_data, self._visit_display)
        ):
            self._visit_instance(thing, path, use)

    def _add_items(self, items: Iterable[Any], path: Path, use: Use) -> None:
        for index, item in enumerate(items):
            if type(item) not in _ATOMS:
                self._add(item, (path, "[{}]", index), use)

    def _visit_array(self, array: Any, path: Path, use: Use) -> None:
        if array.dtype == object:
            self._add_items(np.asarray(array).flat, path, use)
        if array.flags.writeable:
            self._keep(slots.Array, array, path, use)
        if not issubclass(type(array), np.memmap):
            self._visit_additions(array, path, use)

    def _visit_additions(self, thing: Any, path: Path, use: Use) -> None:
        """What a subclass adds to a type that has a slot of its own, such as an array's mask."""
        if (attributes := _attributes_of(thing)) is not None:
            self._visit_class(type(thing), use)
            self._visit_attributes(attributes, path, use, use)

    def _visit_cache(self, cache: Any, path: Path, use: Use) -> None:
        """It may be asked for what it holds. A new entry would keep tensors and layers from the trial."""
        if use is not Use.NONE and type(cache.__wrapped__) is FunctionType:
            self.caches.append((cache.__wrapped__, path))
            self._once_named("cache_clear", lambda: self._obstruct(path, obstacles.CACHED, use))
        else:
            self._obstruct(path, obstacles.CACHED, use)
        for part in obstacles.cached_values(cache):
            self._add(part, (path, "{}", "(…)"), use)

    def _visit_function(self, function: FunctionType, path: Path, use: Use) -> None:
        code = function.__code__
        own = is_user_file(code.co_filename) or package_of(function) in self._packages
        if own and use is Use.INTERNAL:
            use = Use.DIRECT  # a callback
        inner = use if own or package_of(function) == "tf_hybrid_nb" else max(use, Use.INTERNAL)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(cell, name, inner)
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            self._add(default, f"a default argument of {function.__name__}", inner)
        if not own:
            self._obstruct(path, library_obstacle(function), use)
            return
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            self._keep(slots.Field, (function, vars(FunctionType)[name]), path, Use.NONE)
        self._visit_attributes(vars(function), function.__name__, use, Use.NONE, framework=True)  # AutoGraph adds some
        self.add_code(code, function.__globals__, use)

    def add_code(self, code: CodeType, namespace: dict[str, Any], use: Use = Use.DIRECT) -> None:
        """Queue what the code names. The next `extend` walks it."""
        named = mentions(code)
        for name in sorted(named.globals):
            self._add_global(namespace, name, name, use)
        if named.globals & {"globals", "exec"} and id(namespace) not in self.objects:
            self.objects[id(namespace)] = namespace
            self._keep(slots.Entries, namespace, "globals()", Use.NONE)
        for name in named.imports:
            self._add(sys.modules.get(name), name, use)
        if use is Use.NONE:
            return
        if "input" in named.globals and "input" not in namespace:
            self._obstruct("input", "the keyboard", use)
        self.global_names |= named.globals
        self.attribute_names |= named.attributes
        self.stored_names |= named.stored
        self.literals |= named.texts
        if any(namespace.get(name) is np and member == "random" for name, member in named.members):
            self._visit_module(np.random, "np.random", use)
        for name in named.attributes:
            for follow in self._unnamed.pop(name, ()):
                follow()

    def _add_global(self, namespace: dict[str, Any], name: str, path: Path, use: Use) -> None:
        if (id(namespace), name) not in self._globals:
            self._globals.add((id(namespace), name))
            self._keep(slots.Global, (namespace, name), path, use)
        self._add(namespace.get(name), path, use)

    def _visit_module(self, module: ModuleType, path: Path, use: Use) -> None:
        package = module.__name__.partition(".")[0]
        self._obstruct(path, library_obstacle(module), use)
        if module is random or module is np.random:
            name = "random" if module is random else "np.random"
            self._note_use(slots.Stream(GLOBAL_STREAMS[name], name, use is Use.DIRECT), use)
        elif package not in PURE_LIBRARIES | _MACHINERY | DRAWING and not library_obstacle(module):
            self._add_named_globals(module, path, use)

    def _add_named_globals(self, module: ModuleType, path: Path, use: Use) -> None:
        for name in list(vars(module)):
            if not name.startswith("__"):
                self._once_named(
                    name, functools.partial(self._add_global, vars(module), name, (path, ".{}", name), use)
                )

    def _is_own(self, kind: type) -> bool:
        return package_of(kind) in self._packages or is_user_module(str(kind.__module__))

    def _visit_class(self, kind: type, use: Use) -> None:
        own = [base for base in kind.__mro__ if self._is_own(base)]
        for base in own:
            self.objects[id(base)] = base
            if (id(base), "") in self._globals:
                continue
            self._globals.add((id(base), ""))
            for name, member in self._keep(slots.ClassAttributes, base, base.__name__, use).read().items():
                inherited = any(name in vars(other) for other in kind.__mro__ if other not in own)
                implicit = (name.startswith("__") or inherited) and name not in _NEVER_CALLED
                self._add_attribute(name, member, base.__name__, use, Use.INTERNAL if implicit else Use.NONE)

    def _visit_tensorflow(self, thing: Any, path: Path, use: Use) -> bool:
        kind = type(thing)
        if issubclass(kind, execution.Function):
            for part in execution.python_function(thing):
                self._add(part, path, use)
        elif issubclass(kind, execution.ConcreteFunction):
            if use is Use.DIRECT and any(_has_hidden_state(node) for node in execution.graph_nodes(thing.graph)):
                self._obstruct(path, "a traced function with a random stream or output of its own", use)
        elif issubclass(kind, execution.Variable):
            self.variables[id(thing)] = path
            self._note_use(slots.Value(thing, path), use)
            self._keep(slots.Attributes, vars(thing), path, Use.NONE)
        elif issubclass(kind, execution.DataIterator):
            position = self._keep(slots.Position, thing, path, max(use, Use.INTERNAL))
            if use is not Use.NONE and position.read() is slots.MISSING:
                self._obstruct(path, "an iterator over a generator or a random `map`", Use.DIRECT)
        elif issubclass(kind, tf.distribute.DistributedIterator):
            self._obstruct(path, "an iterator of a strategy, which has fetched ahead for each device", use)
        elif issubclass(kind, strategies.Strategy):
            self.strategies += [thing] * (use is not Use.NONE)
        elif not obstacles.belongs_to_runtime(thing):
            if issubclass(kind, tf.distribute.DistributedDataset):
                for part in vars(thing).values():
                    self._add(part, path, use)
            if issubclass(kind, tf.data.Dataset) and use is Use.DIRECT:
                self.datasets.append((thing, path))
            return False
        return True

    def _visit_data(self, thing: Any, path: Path, use: Use) -> bool:
        kind = type(thing)
        if issubclass(kind, np.random.Generator):
            self._add(thing.bit_generator, path, use)
        elif issubclass(kind, slots.Stream.kinds):
            if not issubclass(kind, random.SystemRandom):
                self._keep(slots.Stream, thing, path, use)
            if self._is_own(kind):
                self._visit_additions(thing, path, use)
            if issubclass(kind, np.random.BitGenerator):  # it counts the generators that were spawned from it
                self._add(thing.seed_seq, (path, ".{}", "bit_generator.seed_seq"), use)
        elif issubclass(kind, slots.Buffer.kinds):
            self._keep(slots.Buffer, thing, path, use)
            self._visit_additions(thing, path, use)
        elif obstacles.derives_from(kind, "pandas", "NDFrame"):
            self._visit_table(thing, path, use)
        elif obstacles.derives_from(kind, "pandas", "Index"):
            self._keep(slots.Attributes, vars(thing), path, Use.NONE)
        else:
            return obstacles.only_reads(thing)
        return True

    def _visit_table(self, table: Any, path: Path, use: Use) -> None:
        self._visit_class(type(table), use)
        slot = self._keep(slots.Table, table, path, use)
        for name, value in cast(slots.Table, slot).other_attributes().items():
            self._add(value, (path, ".{}", name.lstrip("_")), use)
        frame = table.to_frame() if table.ndim == 1 else table
        for column in (frame.iloc[:, at] for at, dtype in enumerate(frame.dtypes) if dtype == np.dtype(object)):
            self._add_items(column, (path, "[{!r}].iloc", column.name), use)

    def _visit_display(self, thing: Any, path: Path, use: Use) -> bool:
        """A progress bar or a widget. Only what it shows is compared, not how and when it drew that."""
        if (shown := displays.shown_attributes(type(thing))) is None:
            return False
        self._visit_class(type(thing), use)
        self._keep_library_attributes(vars(thing), path, use, shown)
        for name, value in vars(thing).items():
            if name != displays.WRAPPED_ITEMS:
                self._add(value, (path, ".{}", name), use if name in shown else max(use, Use.INTERNAL))
        return True

    def _visit_instance(self, thing: Any, path: Path, use: Use) -> None:
        kind: Any = type(thing)
        if any(base.__name__.endswith("ObjectProxy") for base in kind.__mro__):  # TensorFlow's tracked dict and tuple
            self._add(thing.__wrapped__, path, use)
            self._add_items((part for part in gc.get_referents(thing) if type(part) is dict), path, Use.NONE)
            return
        if issubclass(kind, threading.Event):
            for name in ("set", "clear"):
                self._once_named(name, lambda: self._obstruct(path, obstacles.SHARED, use))
        if package_of(kind) in _MACHINERY:
            return
        if outlets.is_outlet(thing):
            self.outlets += [(thing, path)] * (use is Use.DIRECT)
            if kind is io.TextIOWrapper:  # its `buffer` would get past the stand-ins
                self._once_named("buffer", lambda: self._obstruct(path, "an open file", use))
            return
        if obstacles.hands_over_its_state(thing):
            self._keep(slots.Pickled, thing, path, use)
        elif obstacle := obstacles.kind_of_obstacle(kind):
            self._obstruct(path, obstacle, use)
            return
        own = self._is_own(kind)
        if own:
            use = Use.DIRECT if use is Use.INTERNAL else use
            self._visit_class(kind, use)
        self._visit_container(thing, path, use)
        framework = any(package_of(base) in FRAMEWORKS for base in kind.__mro__)
        otherwise = Use.INTERNAL if framework else Use.NONE if own else use
        for member in slots.declared_slots(kind):
            field = self._keep(
                slots.Field, (thing, member), (path, ".{}", member.__name__), max(use, otherwise) if framework else use
            )
            self._add_attribute(member.__name__, field.read(), path, use, otherwise)
        if (attributes := _attributes_of(thing)) is not None:
            # A callback or the like keeps what it has seen in plain sight. Layers and their lists keep books there.
            keeps_books = own or issubclass(kind, execution.Trackable | list | dict | set)
            is_plain = framework and use is Use.DIRECT and not keeps_books
            in_sight = [name for name in attributes if is_plain and name[:1] != "_"]
            self._visit_attributes(attributes, path, use, otherwise, framework, in_sight)

    def _visit_container(self, thing: Any, path: Path, use: Use) -> None:
        kind = type(thing)
        if issubclass(kind, dict):
            for key, value in self._keep(slots.Entries, thing, path, use).read().items():
                self._add(key, path, max(use, Use.INTERNAL))
                self._add(value, (path, "[{!r}]", key), use)
        elif issubclass(kind, list | deque | set):
            self._add_items(self._keep(slots.Items, thing, path, use).read(), path, use)
        elif issubclass(kind, tuple):
            self._add_items(tuple.__iter__(thing), path, use)

    def _visit_attributes(
        self,
        attributes: Mapping[str, Any],
        path: Path,
        use: Use,
        otherwise: Use,
        framework: bool = False,
        in_sight: Collection[str] = (),
    ) -> None:
        self.objects[id(attributes)] = attributes
        if framework:
            self._keep_library_attributes(attributes, path, use, set(in_sight) or self.attribute_names)
        else:
            self._keep(slots.Attributes, attributes, path, use)
        for name, value in list(attributes.items()):
            if name == "__wrapped__":
                self._add(value, path, use)
            elif name in in_sight:
                self._add(value, (path, ".{}", name), use)
            elif framework and name.startswith("_") and use is not Use.NONE and type(value) not in _ATOMS:
                shown = (path, slots.BEHIND_PROPERTY, name[1:])  # `model.losses` gathers each layer's `_losses`
                self._once_named(name[1:], functools.partial(self._add, value, shown, Use.DIRECT))
            self._add_attribute(name, value, path, use, otherwise)

    def _keep_library_attributes(self, attributes: Any, path: Path, use: Use, shown: Container[str]) -> None:
        cast(slots.LibraryAttributes, self._keep(slots.LibraryAttributes, attributes, path, use)).shown = shown


def _attributes_of(thing: object) -> dict[str, Any] | None:
    if issubclass(type(thing), threading.local):
        return vars(thing)
    try:
        attributes = object.__getattribute__(thing, "__dict__")
    except AttributeError:
        return None
    return attributes if type(attributes) is dict else None


def _has_hidden_state(node: Any) -> bool:
    return "seed2" in node.attr or node.op in IRREVERSIBLE_OPS
