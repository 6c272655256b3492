"""A trace as the user knows it: its name, whether it can still be called, and how to get a new one."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from functools import partial
from types import FunctionType, MethodType
from typing import Any, Literal

from tf_hybrid_nb.runtime.guard.lookup import unwrapped
from tf_hybrid_nb.runtime.guard.watch import Watch

Kind = Literal["function", "method", "keras", "library"]
_MOST_NAMES = 4
_PREVENTION = " Pass what changes as an argument, or keep a number in a `tf.Variable` and `assign` to it."
_CURES = {
    "function": "Run the cell that defines it again",
    "method": "Run `{0} = tf.function({0}.python_function)`, with any options that it has. The weights stay",
    "library": "Make it again",
    "keras": "Call `compile` on the model again",
}


class Trace:
    def __init__(self, python_function: Any, watches: dict[Watch, str], arguments: list[weakref.ref[Any]]) -> None:
        self.watches = watches  # each with the user's function that read it, or with "" for Keras
        self._arguments = arguments
        function = unwrapped(python_function)
        while type(function) in (partial, MethodType):
            function = unwrapped(function.func if type(function) is partial else function.__func__)
        is_plain = type(function) is FunctionType
        self._function = weakref.ref(function) if is_plain else None
        qualified = function.__qualname__ if is_plain else type(function).__name__
        self.name: str = qualified.rpartition("<locals>.")[2]
        self.kind = _kind(function.__module__ or "", self.name) if is_plain else "function"

    def warning(self, names: list[str]) -> str:
        return _warning(self.kind, self.name, list(dict.fromkeys(names)))

    def can_be_called(self, namespace: dict[str, Any]) -> bool:
        """An old definition lingers in `Out` or in the last traceback, as after an interrupted training loop."""
        if any(reference() is None for reference in self._arguments):
            return False
        function = self._function() if self._function else None
        if function is None or function.__globals__ is not namespace or function.__qualname__ not in namespace:
            return True
        return any(unwrapped(value) is function for name, value in list(namespace.items()) if not _is_history(name))


def warnings(stale: Iterable[tuple[Trace, Watch]]) -> list[str]:
    """One line for each function, naming all that it has missed."""
    missed: dict[tuple[Kind, str], dict[str, bool]] = {}
    for trace, watch in stale:
        reader = trace.watches[watch]
        missed.setdefault((trace.kind, reader if trace.kind == "keras" else trace.name), {})[watch.spelling] = bool(
            reader
        )
    return [
        _warning(kind, function, list(names)) + _PREVENTION * any(names.values())
        for (kind, function), names in missed.items()
    ]


def _warning(kind: Kind, function: str, names: list[str]) -> str:
    shown = [f"`{name}`" for name in names[:_MOST_NAMES]]
    if len(names) > _MOST_NAMES:
        shown.append(f"{len(names) - _MOST_NAMES} more")
    listed = " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
    traced = f"`{function}`" if function else "the model"
    subject = f"Keras has traced {traced}, which" if kind == "keras" else f"{traced} is already traced and"
    return f"Stale trace: {subject} still uses the old {listed}. {_CURES[kind].format(function)}."


def _kind(module: str, name: str) -> Kind:
    """TensorFlow traces for itself too, as in `Dataset.map`: a dataset is expected to keep what it was made with."""
    package = module.partition(".")[0]
    if package in ("keras", "tf_keras") and module.endswith(("trainer", "engine.training")):
        return "keras"
    if package == "tensorflow":
        return "library"
    return "method" if "." in name else "function"


def _is_history(name: str) -> bool:
    return not name.lstrip("_") or (name.startswith("_") and name[1:].isdigit())
