"""Nested arguments and results as flat, named leaves, which is all that a serving signature can hold."""

from __future__ import annotations

import copy
import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import tensorflow as tf

Path = tuple[str | int, ...]

WHAT_CAN = "It must hold only numbers or only strings, in rows of one length."


def mapped(value: Any, replace: Callable[[Path, Any], Any], path: Path = ()) -> Any:
    """`value` with each leaf replaced. A container in which nothing changed is returned itself."""
    children = _children(value)
    if children is None:
        return replace(path, value)
    new = {key: mapped(child, replace, (*path, key)) for key, child in children.items()}
    return value if all(new[key] is child for key, child in children.items()) else _rebuilt(value, new)


def leaves(value: Any) -> dict[Path, Any]:
    found: dict[Path, Any] = {}
    mapped(value, found.setdefault)
    return found


def names(paths: Iterable[Path], default: str) -> dict[Path, str]:
    """Distinct identifiers: `("batch", "image")` is `batch_image`, and `(1,)` is `default_1`."""
    chosen: dict[Path, str] = {}
    for path in paths:
        stem = re.sub(r"[^A-Za-z0-9]+", "_", "_".join(map(str, path or (0,)))).strip("_")
        name = stem = stem if stem[:1].isalpha() else f"{default}_{stem or 0}"
        taken, count = {other.lower() for other in chosen.values()}, 1
        while name.lower() in taken:  # a graph's node names ignore case
            count += 1
            name = f"{stem}_{count}"
        chosen[path] = name
    return chosen


def named_outputs(result: Any) -> dict[str, Any]:
    found = {path: leaf for path, leaf in leaves(result).items() if leaf is not None}
    return {name: found[path] for path, name in names(found, "output").items()}


def is_array(value: Any) -> bool:
    """Tensors, NumPy values and pandas tables. A variable is state, not data."""
    if isinstance(value, tf.Tensor | np.ndarray | np.generic):
        return True
    return hasattr(type(value), "to_numpy") and hasattr(type(value), "__array__")


def is_literal(value: Any) -> bool:
    """A Python number or string, or a list of them, nested to any depth."""
    if isinstance(value, list):
        return bool(value) and all(map(is_literal, value))
    return isinstance(value, int | float | str | bytes)


def as_array(value: Any) -> np.ndarray[Any, Any]:
    """The value as TensorFlow reads it: Python floats are float32, and text is bytes."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
        return np.asarray(value)
    if is_array(value) and not isinstance(value, tf.Tensor):
        value = np.asarray(value)
    tensor = tf.convert_to_tensor(value)
    return np.asarray(tensor.numpy(), dtype=object if tensor.dtype == tf.string else None)


def _children(value: Any) -> dict[Any, Any] | None:
    if is_literal(value) or hasattr(type(value), "trainable_variables"):
        return None
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if isinstance(value, tf.experimental.ExtensionType):
        return {name: field for name, field in vars(value).items() if not name.startswith("_tf_")}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    return None


def _rebuilt(value: Any, children: dict[Any, Any]) -> Any:
    if isinstance(value, Mapping):
        return children
    if isinstance(value, tf.experimental.ExtensionType) or hasattr(value, "_fields"):
        return type(value)(**children)
    if isinstance(value, list | tuple):
        return type(value)(children.values())
    twin = copy.copy(value)  # `dataclasses.replace` would run `__post_init__` on symbolic tensors
    for name, child in children.items():
        object.__setattr__(twin, name, child)
    return twin
