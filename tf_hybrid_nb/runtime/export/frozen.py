"""The Python state that the user's code read while it was traced, which the file therefore keeps as it was."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from itertools import islice
from types import FrameType, FunctionType, ModuleType
from typing import Any

from tf_hybrid_nb.runtime.export import structure
from tf_hybrid_nb.runtime.guard import bytecode
from tf_hybrid_nb.runtime.guard.bytecode import Chain
from tf_hybrid_nb.runtime.guard.following import following
from tf_hybrid_nb.runtime.guard.lookup import MISSING
from tf_hybrid_nb.runtime.guard.watch import captured
from tf_hybrid_nb.runtime.origins import is_user_module
from tf_hybrid_nb.runtime.trial import privacy

_ITEMS_LOOKED_AT = 8


class Reads:
    """`outer` holds, by `id`, the objects that were there before the call. What the call makes is not state."""

    def __init__(self, outer: Mapping[int, Any]) -> None:
        self._outer = outer
        self._chains: dict[tuple[int, Chain], Any] = {}  # gives the namespace or the object where each starts
        self._functions: set[str] = set()
        self._is_followed = False

    @contextmanager
    def noted(self) -> Iterator[None]:
        with following(_is_users, self._note) as self._is_followed:
            yield

    def state(self) -> list[str] | None:
        """After the sandbox is reset, so that no repair shows. None where a debugger kept the lines from being seen."""
        if not self._is_followed:
            return None
        listed, starts = [], set()
        for (_, chain), owner in self._chains.items():
            start = owner.get(chain.name, MISSING) if chain.is_global else owner
            if isinstance(start, ModuleType) and not _is_users(vars(start)):
                continue
            if found := captured(chain._replace(is_global=True), start):
                steps = "".join(f"[{key!r}]" if is_item else f".{key}" for key, is_item in found[0].steps)
                if (steps or chain.is_global) and _is_data(found[1]):
                    listed.append(privacy.named(chain.name + steps, found[1]))
                    starts.add(chain.name)
        enclosed = (privacy.named(name, value) for name, value in self._enclosed() if name not in starts)
        return list(dict.fromkeys([*listed, *enclosed]))

    def _note(self, frame: FrameType) -> None:
        code = frame.f_code
        self._functions.add(code.co_name.removeprefix("tf__"))  # AutoGraph's name for it
        line = bytecode.lines(code).get(frame.f_lineno - code.co_firstlineno)
        for chain in line.reads if line else ():
            owner = frame.f_globals if chain.is_global else frame.f_locals.get(chain.name)
            if chain.is_global or id(owner) in self._outer:
                self._chains[id(owner), chain] = owner

    def _enclosed(self) -> Iterator[tuple[str, Any]]:
        for function in self._outer.values():
            if type(function) is FunctionType and function.__code__.co_name in self._functions:
                cells = function.__closure__ if _is_users(function.__globals__) else None
                for name, cell in zip(function.__code__.co_freevars, cells or (), strict=False):
                    try:
                        value = cell.cell_contents
                    except ValueError:  # not bound yet
                        continue
                    if _is_data(value):
                        yield name, value


def _is_users(namespace: dict[str, Any]) -> bool:
    return is_user_module(str(namespace.get("__name__")))


def _is_data(value: Any, depth: int = 2) -> bool:
    """Not code, and not weights, which everyone expects in the file."""
    if isinstance(value, dict | list | tuple | set | frozenset | deque):
        items = islice(value.values() if isinstance(value, dict) else value, _ITEMS_LOOKED_AT)
        return not depth or all(each is None or _is_data(each, depth - 1) for each in items)
    if structure.is_literal(value) or structure.is_array(value) or isinstance(value, Enum):
        return True
    return hasattr(type(value), "assign_add") and value.shape == ()
