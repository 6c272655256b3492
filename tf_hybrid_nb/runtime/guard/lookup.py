"""Following `.name` and `[key]` without running any of the user's code."""

from __future__ import annotations

from types import MemberDescriptorType
from typing import Any

from tf_hybrid_nb.runtime.guard.bytecode import Step

MISSING: Any = object()
_LAYOUT = ("shape", "ndim", "size")


def follow(owner: Any, step: Step) -> Any:
    """The stored value, or MISSING. Properties and methods are not stored values."""
    key, is_item = step
    if is_item:
        if issubclass(type(owner), dict):
            return dict.get(owner, key, MISSING)
        if type(owner) in (list, tuple) and isinstance(key, int) and -len(owner) <= key < len(owner):
            return owner[key]
        return MISSING
    if key in _LAYOUT and is_array(owner):  # code that reads only this does not mind a shuffle
        return getattr(owner, str(key))
    is_class = issubclass(type(owner), type)
    if not is_class:
        try:
            return object.__getattribute__(owner, "__dict__")[key]
        except (AttributeError, KeyError, TypeError):
            pass
    for base in (owner if is_class else type(owner)).__mro__:
        value = base.__dict__.get(str(key), MISSING)
        if type(value) is MemberDescriptorType and not is_class:
            return _slot(value, owner)
        if value is not MISSING:
            return MISSING if hasattr(type(value), "__get__") else value
    return MISSING


def is_array(value: Any) -> bool:
    return type(value).__name__ == "ndarray" and type(value).__module__ == "numpy"


def unwrapped(function: Any) -> Any:
    """What a decorator, such as `tf.function`, was given."""
    for _ in range(20):
        inner = follow(function, Step("__wrapped__", False))
        if inner is MISSING:
            break
        function = inner
    return function


def _slot(descriptor: MemberDescriptorType, owner: Any) -> Any:
    try:
        return descriptor.__get__(owner)
    except AttributeError:
        return MISSING
