"""Any value as a flat mapping from labels, such as `result[0].loss`, to things that can be compared."""

from __future__ import annotations

import dataclasses
import inspect
from collections import deque
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.origins import is_user_module
from tf_hybrid_nb.runtime.sandbox.slots import MISSING

_MAX_DEPTH = 8


@dataclass(frozen=True, eq=False)
class Leaf:
    kind: Literal["tensor", "variable", "array", "number", "text", "symbolic", "code", "other"]
    data: Any  # an array for the first four kinds and a string for "text"; otherwise a description
    device: str = ""
    identity: int = 0  # of an object that existed before the trial, and is compared where it stands

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("tensor", "variable", "array", "number")


Leaves = dict[str, Leaf]


def flatten(value: Any, label: str, known: Container[int] = ()) -> Leaves:
    """`known` holds the ids of objects that are not to be entered."""
    return dict(_leaves(value, label, known, 0))


def _leaves(value: Any, label: str, known: Container[int], depth: int) -> Iterator[tuple[str, Leaf]]:
    if leaf := _atom(value):
        yield label, leaf
        return
    name = _noun(type(value).__name__)
    if id(value) in known or depth > _MAX_DEPTH:
        yield label, Leaf("other", name, identity=id(value) * (id(value) in known))
        return
    description, parts = _parts(value, name)
    yield label, Leaf("other", description)
    for suffix, part in parts:
        yield from _leaves(part, label + suffix, known, depth + 1)


def _atom(value: Any) -> Leaf | None:
    if value is None or value is MISSING or isinstance(value, Enum):
        return Leaf("other", repr(value))
    if isinstance(value, np.ndarray | np.generic):
        array = np.array(value)
        return Leaf("array", array) if array.dtype != object else None
    if isinstance(value, bool | int | float | complex):
        return Leaf("number", np.array(value)) if abs(value) < 2**63 or not isinstance(value, int) else None
    if isinstance(value, str | bytes):
        return Leaf("text", value)
    if (
        inspect.isroutine(value)
        or inspect.isclass(value)
        or inspect.ismodule(value)
        or hasattr(type(value), "get_concrete_function")
    ):
        return Leaf("code", "a function")
    if tf.is_symbolic_tensor(value):
        return Leaf("symbolic", "a symbolic tensor")
    if isinstance(value, tf.Tensor):
        if not value.dtype.is_numpy_compatible:
            return Leaf("other", f"a {value.dtype.name} tensor")
        return Leaf("tensor", np.asarray(value), value.backing_device)
    if isinstance(value, tf.Variable) or (hasattr(type(value), "assign") and hasattr(type(value), "numpy")):
        try:
            tensor = tf.convert_to_tensor(value)
            return Leaf("variable", np.asarray(tensor), tensor.backing_device)
        except Exception:
            return Leaf("other", "a variable without a value")
    return None


def _parts(value: Any, name: str) -> tuple[str, list[tuple[str, Any]]]:
    if isinstance(value, Mapping):
        keys = sorted(value, key=repr)  # a graph may return a dict in another order
        return f"a dict of {len(keys)}", [(f"[{key!r}]", value[key]) for key in keys]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return name, [(f".{field}", part) for field, part in zip(value._fields, value, strict=True)]
    if isinstance(value, list | tuple | deque | np.ndarray | set | frozenset):
        items = (
            sorted(value, key=repr)
            if isinstance(value, set | frozenset)
            else np.ravel(value)
            if isinstance(value, np.ndarray)
            else value
        )
        kind = "a list" if isinstance(value, list) else "a tuple" if isinstance(value, tuple) else name
        return f"{kind} of {len(items)}", [(f"[{index}]", item) for index, item in enumerate(items)]
    if isinstance(value, tf.distribute.DistributedValues):
        return "a value per replica", [(f".values[{index}]", part) for index, part in enumerate(value.values)]
    if isinstance(value, tf.IndexedSlices):
        return name, [(".values", value.values), (".indices", value.indices)]
    if isinstance(value, tf.RaggedTensor | tf.SparseTensor | tf.experimental.ExtensionType):
        components = tf.nest.flatten(value, expand_composites=True)
        return name, [(f".components[{index}]", part) for index, part in enumerate(components)]
    if isinstance(value, tf.TensorShape | tf.DType | range | int):
        return repr(value), []
    if dataclasses.is_dataclass(value):
        return name, [(f".{field.name}", getattr(value, field.name, MISSING)) for field in dataclasses.fields(value)]
    if all(is_user_module(str(base.__module__)) for base in type(value).__mro__[:-1]):
        return name, [(f".{key}", part) for key, part in getattr(value, "__dict__", {}).items()]
    return name, []


def _noun(name: str) -> str:
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} `{name}`"
