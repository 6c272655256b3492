"""Figures and log files cannot be put back. What code only sends to them is noted instead, as if it were printed."""

from __future__ import annotations

import dis
import io
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache, partial
from types import CodeType, FrameType, FunctionType, MethodType
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.runtime.internals import patches
from tf_hybrid_nb.runtime.origins import is_user_file
from tf_hybrid_nb.runtime.sandbox import effects
from tf_hybrid_nb.runtime.sandbox.obstacles import derives_from

_OTHER_FILE_METHODS = ("close", "detach", "fileno", "reconfigure", "seek", "tell", "truncate")


def is_outlet(thing: Any) -> bool:
    is_log = type(thing) is io.TextIOWrapper and not thing.closed and thing.writable() and not thing.readable()
    return is_log or _is_drawn_on(thing)


class Outlets:
    def __init__(self, write: Callable[[str], int]) -> None:
        self.left_out: set[str] = set()  # the names of the drawing calls
        self._write = write
        self._in_property = False  # it may read other attributes, also of other parts

    @contextmanager
    def noted(self, outlets: Iterable[tuple[Any, str]], names: Collection[str]) -> Iterator[None]:
        """Within `effects.forbidden`, which stops any other use. `names` are the attributes that the code spells."""
        with ExitStack() as stack:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                for name in (each for each in names if type(vars(pyplot).get(each)) is FunctionType):
                    stack.enter_context(patches.diverted(pyplot, name, self._drawing(name, getattr(pyplot, name))))
            for outlet, name in outlets:
                refuse = partial(_refuse, f"does more with `{name}` than {'draw' if _is_drawn_on(outlet) else 'write'}")
                if _is_drawn_on(outlet):
                    self._trap(outlet, refuse, stack)
                    continue
                stand_ins: dict[str, Callable[..., Any]] = dict.fromkeys(_OTHER_FILE_METHODS, refuse)
                stand_ins.update(write=self._write, writelines=self._write_lines, flush=lambda: None)
                for method, stand_in in stand_ins.items():
                    stack.enter_context(patches.diverted(outlet, method, stand_in))
            yield

    def _write_lines(self, lines: Iterable[str]) -> None:
        self._write("".join(lines))

    def _drawing(self, name: str, otherwise: Callable[..., Any]) -> Callable[..., Any]:
        def draw(*args: Any, **kwargs: Any) -> Any:
            # AutoGraph hides the caller, but the eager run has shown by then whether the result is dropped.
            if not (_drops_result(_caller()) if tf.executing_eagerly() else name in self.left_out):
                return otherwise(*args, **kwargs)
            self.left_out.add(name)
            self._write(f"<{name}>\n")
            return None

        return patches.unconverted(draw)

    def _trap(self, part: Any, refuse: Callable[..., None], stack: ExitStack) -> None:
        """The user's code may go from it to other parts of the figure, and draw. No library may touch it."""

        def look_up(name: str) -> Any:
            if self._in_property:
                return object.__getattribute__(part, name)
            if not is_user_file(_caller().f_code.co_filename):
                refuse()
            with patches.replaced(self, "_in_property", True):
                value = object.__getattribute__(part, name)
            if type(value) is MethodType:
                return self._drawing(name, refuse)
            for each in value if type(value) is list else [value]:
                if not _is_drawn_on(each):
                    refuse()
                self._trap(each, refuse, stack)
            return value

        kind: type = type(part)
        if id(part) not in _traps:
            _traps[id(part)] = look_up, refuse
            object.__setattr__(part, "__class__", _trapping(kind))
            stack.callback(_traps.pop, id(part))
            stack.callback(object.__setattr__, part, "__class__", kind)


_traps: dict[int, tuple[Callable[[str], Any], Callable[..., None]]] = {}


@cache
def _trapping(kind: type) -> type:
    def get(part: Any, name: str) -> Any:
        is_special = name.startswith("__") and name != "__dict__"  # AutoGraph asks each global for its `__module__`
        if is_special or patches.is_bystander():
            return object.__getattribute__(part, name)
        return _traps[id(part)][0](name)

    def put(part: Any, name: str, value: Any) -> None:
        _traps[id(part)][1]()
        object.__setattr__(part, name, value)

    return type(kind.__name__, (kind,), {"__getattribute__": get, "__setattr__": put, "__module__": kind.__module__})


def _refuse(what: str, *args: Any, **kwargs: Any) -> None:
    effects.stop(what)


def _is_drawn_on(thing: Any) -> bool:
    return any(derives_from(type(thing), "matplotlib", name) for name in ("Artist", "FigureCanvasBase"))


def _caller() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith("tf_hybrid_nb."):
        frame = frame.f_back
    return frame


def _drops_result(frame: FrameType) -> bool:
    return is_user_file(frame.f_code.co_filename) and _next_operation(frame.f_code, frame.f_lasti) == "POP_TOP"


@lru_cache(maxsize=256)
def _next_operation(code: CodeType, offset: int) -> str | None:
    return next((each.opname for each in dis.get_instructions(code) if each.offset > offset), None)
