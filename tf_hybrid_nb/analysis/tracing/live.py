"""Reading a kernel's globals where the text does not show what they are.

No user code runs: this looks at exact types and instance dictionaries, and at the dtype and shape of the
libraries' own tensors and arrays.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, GeneratorType, ModuleType
from typing import Any

from tf_hybrid_nb.analysis.domain import symbols
from tf_hybrid_nb.analysis.domain.lattice import MAX_ITEMS, join_all, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    UNKNOWN,
    Array,
    Binding,
    Class,
    Instance,
    Items,
    Object,
    Py,
    Shaped,
    Tensor,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.analysis.interpreter import attributes
from tf_hybrid_nb.analysis.models import layers, objects
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.scopes import assigned_names
from tf_hybrid_nb.syntax.source import Site, Source

_MAX_DEPTH = 3
_SCALARS = (int, float, bool, str, type(None))
_MAX_FILES = 40  # an installed package with more is a library, not a set of helpers
_Question = tuple[str, Source | None]  # a global, and the cell that has bound it
_KINDS = {
    "Layer": "layer",
    "Optimizer": "optimizer",
    "Metric": "metric",
    "Loss": "loss",
    "DatasetV2": "dataset",
    "OwnedIterator": "iterator",
}


def _members(value: object) -> Mapping[str, Any]:
    try:
        found = object.__getattribute__(value, "__dict__") if _has_plain_dict(type(value)) else {}
    except AttributeError:
        return {}
    return found if type(found) is dict else {}


def _has_plain_dict(cls: type) -> bool:
    return not any(type(_class_members(each).get("__dict__")) is property for each in _lineage(cls))


def _class_members(cls: type) -> Mapping[str, Any]:
    members: Mapping[str, Any] = type.__dict__["__dict__"].__get__(cls)
    return members


def _lineage(cls: type) -> tuple[type, ...]:
    lineage: tuple[type, ...] = type.__dict__["__mro__"].__get__(cls)
    return lineage


def _origin(cls: type) -> tuple[str, str]:
    return str(type.__dict__["__module__"].__get__(cls)), type.__dict__["__name__"].__get__(cls)


def locate(name: str) -> Path | None:
    """Where a module that the kernel has imported lies, without its suffix."""
    file = _members(sys.modules.get(name)).get("__file__")
    if type(file) is not str or not file.endswith(".py"):
        return None
    path = Path(file)
    if path.stem != "__init__":
        return path.with_suffix("")
    is_small = sum(1 for _ in islice(path.parent.rglob("*.py"), _MAX_FILES + 1)) <= _MAX_FILES
    return path.parent if is_small or "site-packages" not in path.parts else None


@kept
def _bound_in(source: Source) -> frozenset[str]:
    return frozenset(assigned_names(source.tree.body))


class Namespace:
    """It serves many walks. What a cell asks about is an input of that cell, as the heap's own slots are."""

    def __init__(self, m: Machine) -> None:
        self._m = m
        self._namespace: Mapping[str, object] = {}
        self._last_binder: dict[str, Source] = {}
        self._described: dict[str, Value | None] = {}
        self._asked = Object()  # a slot for each question, which is bound anew when its answer may differ
        self._stamps: dict[_Question, Hashable] = {}

    @contextmanager
    def reading(self, namespace: Mapping[str, object], sources: Sequence[Source]) -> Iterator[None]:
        self._namespace, self._m.live = namespace, self._refine
        self._last_binder = {name: source for source in sources for name in _bound_in(source)}
        present = {None, *sources}
        kept_stamps = {it: stamp for it, stamp in self._stamps.items() if it[1] in present and self._holds(it, stamp)}
        for question in self._stamps.keys() - kept_stamps.keys():
            del self._asked.slots[question]
        self._stamps = kept_stamps
        self._described = {name: self._described[name] for (name, _), stamp in kept_stamps.items() if stamp}
        try:
            yield
        finally:
            self._namespace = {}

    def _holds(self, question: _Question, stamp: Hashable) -> bool:
        is_plain = not stamp or isinstance(self._described[question[0]], Py | Shaped | Unknown)
        return is_plain and stamp == self._stamp(*question)

    def _stamp(self, name: str, binder: Source | None) -> Hashable:
        """What the description of a scalar, an array or a library's unknown object rests on. None if there is none."""
        if name not in self._namespace or (binder and self._last_binder.get(name, binder) is not binder):
            return None
        value = self._namespace[name]
        cls, origin = type(value), _origin(type(value))
        if any(cls is plain for plain in _SCALARS):
            return origin, value
        if shaped := self._shaped(value):
            return origin, shaped.dtype, shaped.shape
        return object() if origin[0] in ("builtins", "__main__") or issubclass(cls, type) else origin

    def _refine(self, name: str, value: Value | None, bound_at: Site | None) -> Value | None:
        is_vague = value is None or isinstance(value, Unknown) or (isinstance(value, Shaped) and value.dtype is None)
        if not is_vague or name == "_":  # it stands in for a masked magic, and IPython rebinds it after each cell
            return value
        question = name, bound_at.source if bound_at else None
        if question not in self._stamps:
            self._stamps[question], self._asked.slots[question] = self._stamp(*question), Binding(UNKNOWN, None)
        self._m.heap.get(self._asked, question)
        if not self._stamps[question]:
            return value
        if name not in self._described:
            self._described[name] = UNKNOWN
            self._described[name] = self._describe(self._namespace[name], 0)
        described = self._described[name]
        if isinstance(value, (Tensor, Array)):
            return (
                replace(value, dtype=described.dtype)
                if type(described) is type(value) and isinstance(described, Shaped)
                else value
            )
        return value if isinstance(described, Unknown) else described

    def _describe(self, value: Any, depth: int) -> Value:
        described = self._convert(value, depth)
        owner = described.storage if isinstance(described, Array) else described
        if isinstance(owner, Object):
            owner.born = -1  # it is older than any trace
        return described

    def _convert(self, value: Any, depth: int) -> Value:
        m, cls = self._m, type(value)
        if any(cls is plain for plain in _SCALARS):
            return constant(value)
        if cls is ModuleType:
            return m.modules.load(m, str(_members(value).get("__name__")))
        if cls is FunctionType or cls is BuiltinFunctionType:
            return self._imported(value.__module__, value.__name__)
        if issubclass(cls, type):
            return self._imported(*_origin(value))
        if depth > _MAX_DEPTH:
            return UNKNOWN
        if cls is list or cls is tuple:
            parts = [self._describe(each, depth + 1) for each in value[:MAX_ITEMS]]
            kind: Any = cls.__name__
            content = sequence(kind, parts) if len(parts) == len(value) else Items(kind, None, join_all(parts))
            return content if cls is tuple else m.new_list(content)
        if cls is dict and len(value) <= MAX_ITEMS and all(type(key) is str for key in value):
            return m.new_dict({key: self._describe(each, depth + 1) for key, each in value.items()})
        return self._shaped(value) or self._instance(value, depth)

    def _imported(self, module: object, name: str) -> Value:
        if type(module) is not str or module == "__main__":
            return UNKNOWN
        site = Site(self._m.frame.source, ast.Name(name))
        return attributes.load(self._m, self._m.modules.load(self._m, module), name, site)

    def _shaped(self, value: Any) -> Shaped | None:
        module, name = _origin(type(value))
        root = module.partition(".")[0]
        if root == "numpy" and name == "ndarray":
            return self._m.array(value.dtype.name, tuple(value.shape))
        if root == "tensorflow" and name in ("EagerTensor", "ResourceVariable") and value.shape.rank is not None:
            return Tensor(value.dtype.name, tuple(value.shape), variable=None if name == "EagerTensor" else "tf")
        if root == "keras" and name == "Variable":
            return Tensor(str(value.dtype), tuple(value.shape), variable="keras")
        return None

    def _instance(self, value: Any, depth: int) -> Value:
        m, cls = self._m, type(value)
        origins = [_origin(each) for each in _lineage(cls)]
        library = [name for module, name in origins if symbols.family(module) == "tensorflow"]
        kind = next((_KINDS[name] for name in library if name in _KINDS), None)
        if kind and symbols.family(origins[0][0]) == "tensorflow":
            made = objects.ready_made(m, kind, None)
            if made.library.startswith("keras.") and origins[0][0].startswith("tf_keras."):
                made.library = f"tf_{made.library}"
            if kind == "layer":
                inner = [
                    each
                    for key in ("_layers", "_self_tracked_trackables")
                    for each in _listed(_members(value).get(key))
                ]
                described = [self._describe(each, depth) for each in inner if _is_layer(each)]
                layers.contain(m, made, described)
            return made
        if cls is GeneratorType:
            return m.instance("generator", "", None)
        own = m.peek(m.globals, origins[0][1]) if origins[0][0] == "__main__" else self._imported(*origins[0])
        if not isinstance(own, Class):
            return UNKNOWN
        made = Instance(objects.kind_of(own.library or ""), own.library or "", None, 1, own)
        m.poke(made, layers.BUILT, constant(True))
        for name, member in list(_members(value).items())[:200]:
            if type(name) is str and not (kind and name.startswith("_")):
                made.slots[name] = Binding(self._describe(member, depth + 1), None)
        return made


def _listed(value: Any) -> list[object]:
    return list.copy(value) if issubclass(type(value), list) else []


def _is_layer(value: object) -> bool:
    return any(_origin(each)[1] == "Layer" for each in _lineage(type(value)))
