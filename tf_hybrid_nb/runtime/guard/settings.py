"""The settings that Keras reads from its own objects during a trace, such as `trainable` and `rate`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any

from tf_hybrid_nb.runtime.guard.bytecode import Step
from tf_hybrid_nb.runtime.guard.fingerprint import is_scalar
from tf_hybrid_nb.runtime.guard.lookup import MISSING, follow
from tf_hybrid_nb.runtime.internals.patches import replaced, unconverted

_BASES = ("layers.Layer", "optimizers.Optimizer", "losses.Loss", "Variable")


@contextmanager
def noting_reads(note: Callable[[Any, str], None]) -> Iterator[None]:
    """Tell `note` of each attribute that is read. Lines would not show that `training and self.rate` stops short."""

    def read(owner: Any, name: str) -> Any:
        __tracebackhide__ = True
        note(owner, name)
        return object.__getattribute__(owner, name)

    with ExitStack() as stack:
        for base in _base_classes():
            if base.__getattribute__ is object.__getattribute__:
                stack.enter_context(replaced(base, "__getattribute__", unconverted(read)))
        yield


def is_setting(owner: Any, name: str) -> bool:
    """Whether users assign to it: a plain public value, or what stands behind a property with a setter."""
    if (value := follow(owner, Step(name, False))) is MISSING:
        return False
    if not name.startswith("_"):
        return is_scalar(value) or type(value) is FunctionType
    public = getattr(type(owner), name[1:], None)
    return isinstance(public, property) and public.fset is not None and not issubclass(type(value), list | dict)


def _base_classes() -> Iterator[Any]:
    for library in filter(None, map(sys.modules.get, ("keras", "tf_keras"))):
        for path in _BASES:
            found: Any = library
            for name in path.split("."):
                found = getattr(found, name, None)
            if isinstance(found, type):
                yield found
