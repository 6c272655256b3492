"""One value that a trace captured, and where it came from."""

from __future__ import annotations

import weakref
from types import ModuleType
from typing import Any

from tf_hybrid_nb.runtime.guard.bytecode import Chain, Step
from tf_hybrid_nb.runtime.guard.fingerprint import fingerprint, is_scalar
from tf_hybrid_nb.runtime.guard.lookup import MISSING, follow

# A trace that only adds to a container has captured nothing from it.
_MUTATORS = {"append", "extend", "add", "insert", "update", "setdefault", "clear"}
_GONE = object()


class Watch:
    """`owner` is a namespace where the chain starts at a global, else the object that a local such as `self` held."""

    def __init__(self, owner: Any, chain: Chain, value: Any, *, is_setting: bool = False) -> None:
        self.chain = chain
        self.namespace = owner if chain.is_global else None
        self.owner = None if chain.is_global else weakref.ref(owner)
        self._name, self._steps = chain.name, chain.steps
        self._captured = self._last_seen = fingerprint(value)
        self._is_setting = is_setting

    @property
    def spelling(self) -> str:
        name = self._name
        if name == "self" and self.owner is not None:
            name = type(self.owner()).__name__
        if self._is_setting:
            return f"{name}.{str(self._steps[0].key).lstrip('_')}"
        return name + "".join(f"[{key!r}]" if is_item else f".{key}" for key, is_item in self._steps)

    def holds(self, owner: Any, value: Any) -> bool:
        return (self.owner() if self.owner else self.namespace) is owner and self._captured.is_same(value)

    def is_stale(self) -> bool:
        value = self._present()
        return value is not _GONE and not self._captured.is_same(value) and not self._captured.is_equal(value)

    def has_gone_stale(self) -> bool:
        """True once for each new value that differs from the captured one."""
        if (value := self._present()) is _GONE or self._last_seen.is_same(value):
            return False
        is_news = not self._last_seen.is_equal(value) and not self._captured.is_equal(value)
        self._last_seen = fingerprint(value)
        return is_news

    def _present(self) -> Any:
        """Deleting a name is no new value."""
        if self.namespace is not None:
            value = self.namespace.get(self._name, _GONE)
        elif self.owner is None or (value := self.owner()) is None:
            return _GONE
        for step in self._steps if value is not _GONE else ():
            value = follow(value, step)
        return value


def captured(chain: Chain, start: Any) -> tuple[Chain, Any] | None:
    """The chain as far as it leads through stored values, and the value there. None if that is not worth watching."""
    value, steps = start, list[Step]()
    in_module = False
    for step in chain.steps:
        if (following := follow(value, step)) is MISSING:
            if step.key in _MUTATORS and type(value) in (list, dict, set):
                return None
            break
        in_module = issubclass(type(value), ModuleType)
        value = following
        steps.append(step)
    if value is MISSING or issubclass(type(value), ModuleType) or (in_module and not is_scalar(value)):
        return None
    if type(value).__name__ == "SymbolicTensor":
        return None
    if not chain.is_global and not (steps and type(start).__weakrefoffset__):
        return None
    return chain._replace(steps=tuple(steps)), value
