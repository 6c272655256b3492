"""Noting what the user's code reads while TensorFlow traces it."""

from __future__ import annotations

import site
import sys
import sysconfig
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any
from weakref import WeakValueDictionary

from tf_hybrid_nb.runtime.guard import bytecode
from tf_hybrid_nb.runtime.guard.bytecode import Chain, Line, Step
from tf_hybrid_nb.runtime.guard.lookup import MISSING, follow, unwrapped
from tf_hybrid_nb.runtime.guard.settings import is_setting
from tf_hybrid_nb.runtime.guard.watch import Watch, captured


class Recording:
    """The reads of one trace, each with the name of the function that made it."""

    def __init__(self) -> None:
        self.reads: dict[Watch, str] = {}
        self.inherited: dict[Watch, str] = {}  # from the traces that this one calls
        self.writes: set[str] = set()
        self._seen: dict[tuple[int, object], Any] = {}

    def is_first_read(self, owner: Any, what: object) -> bool:
        """A loop reads the same again and again, and a long list or an array takes a while to recognise."""
        is_first = (id(owner), what) not in self._seen
        self._seen[id(owner), what] = owner  # held, so that its id is not given to another
        return is_first

    def watches(self) -> dict[Watch, str]:
        """What the trace itself changes, such as a counter or a lazily built layer, is no input to it."""
        kept = {}
        for watch, reader in self.reads.items():
            last_name = watch.chain.steps[-1].key if watch.chain.steps else watch.chain.name
            if last_name not in self.writes and not watch.has_gone_stale():
                kept[watch] = reader
        return {**self.inherited, **kept}


class Recorder:
    """User code is the notebook's, and that of modules which are not installed."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._libraries = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
        # Traces that captured the same value share a watch, so retracing does not add to the cost of a cell.
        self._shared: WeakValueDictionary[tuple[int, Chain], Watch] = WeakValueDictionary()

    def read_line(self, frame: FrameType, recording: Recording) -> None:
        """Only lines that run count, so a branch that Python skips captures nothing."""
        code = frame.f_code
        if not (line := bytecode.lines(code).get(frame.f_lineno - code.co_firstlineno)):
            return
        recording.writes |= line.writes
        for chain in line.reads:
            scope = frame.f_globals if chain.is_global else frame.f_locals
            start = scope.get(chain.name, MISSING)
            owner = scope if chain.is_global else start
            if recording.is_first_read(owner, chain) and (watch := self._watch(owner, chain, start)):
                recording.reads[watch] = recording.reads.get(watch) or _function_name(frame)

    def read_attribute(self, owner: Any, name: str, recording: Recording) -> None:
        """Of one of Keras's objects."""
        if recording.is_first_read(owner, name) and is_setting(owner, name):
            chain = Chain("self", False, (step := Step(name, False),))
            recording.reads.setdefault(self._shared_watch(owner, chain, follow(owner, step), is_setting=True), "")

    def read_statically(self, function: Any, recording: Recording) -> None:
        """For a trace that could not be followed: the globals that the function and its plain helpers name."""
        pending, seen = [function], set()
        while pending:
            function = unwrapped(pending.pop())
            if type(function) is not FunctionType or function in seen or not self.is_users(function.__globals__):
                continue
            seen.add(function)
            for line in _all_lines(function.__code__):
                recording.writes |= line.writes
                for chain in line.reads:
                    if chain.is_global:
                        value = function.__globals__.get(chain.name, MISSING)
                        if watch := self._watch(function.__globals__, chain, value):
                            recording.reads.setdefault(watch, function.__name__)
                        pending.append(value)

    def is_users(self, namespace: dict[str, Any]) -> bool:
        if namespace is self._namespace:
            return True
        name, path = namespace.get("__name__"), namespace.get("__file__")
        if not isinstance(name, str) or not isinstance(path, str) or path.startswith(self._libraries):
            return False
        is_library = name.partition(".")[0] in ("tensorflow", "keras", "tf_keras", "tf_hybrid_nb")
        return not is_library and getattr(sys.modules.get(name), "__dict__", None) is namespace

    def _watch(self, owner: Any, chain: Chain, start: Any) -> Watch | None:
        if (found := captured(chain, start)) is None:
            return None
        return self._shared_watch(owner, *found)

    def _shared_watch(self, owner: Any, chain: Chain, value: Any, *, is_setting: bool = False) -> Watch:
        watch = self._shared.get((id(owner), chain))
        if watch is None or not watch.holds(owner, value):
            watch = self._shared[id(owner), chain] = Watch(owner, chain, value, is_setting=is_setting)
        return watch


def _all_lines(code: CodeType) -> Iterator[Line]:
    yield from bytecode.lines(code).values()
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _all_lines(constant)


def _function_name(frame: FrameType) -> str:
    """AutoGraph renames `step` to `tf__step`, and moves its branches into functions of their own."""
    outer: FrameType | None = frame
    while outer is not None and "__autograph_generated_file" in frame.f_code.co_filename:
        if outer.f_code.co_filename == frame.f_code.co_filename and outer.f_code.co_name.startswith("tf__"):
            return outer.f_code.co_name.removeprefix("tf__")
        outer = outer.f_back
    return frame.f_code.co_name
