"""Record the first calls that running code makes to some functions.

A profile hook sees them, so no name is rebound and nothing is wrapped. It slows eager code by about half, and
therefore comes off as soon as it has enough.
"""

from __future__ import annotations

import gc
import inspect
import linecache
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import CodeType, FrameType, FunctionType
from typing import TYPE_CHECKING, Any

from tf_hybrid_nb.trial.origins import dotted_name, is_user_file

if TYPE_CHECKING:
    from tf_hybrid_nb.trial.calls import Call
    from tf_hybrid_nb.trial.rewinding import Start

PATIENCE_SECONDS = 30  # after the last recorded call, for functions that have not had their share


@dataclass
class Recording:
    calls: list[Call] = field(default_factory=list)
    start: Start | None = None  # the state before the first call, where that was cheap to keep
    began: float = field(default_factory=time.perf_counter)


class Recorder:
    """`names` are dotted, as in a report. The hook stays until the `awaited` ones, by default all, are complete."""

    def __init__(self, names: Collection[str], awaited: Collection[str] | None = None, rewind: bool = True) -> None:
        self.recordings: dict[str, Recording] = {}
        self._names = set(names)
        self._awaited = set(names if awaited is None else awaited)
        self._rewound = set(self._awaited) if rewind else set()
        self._short_names = {name.rpartition(".")[2] for name in names} | {"__call__"}
        self._functions: dict[CodeType, list[FunctionType]] = {}
        self._deadline = float("inf")
        self._remove: Callable[[], None] = lambda: None

    def __enter__(self) -> Recorder:
        # A profiler such as `%prun` may hold the profile hook. The trace hook gets the same "call" events.
        get, put = (sys.getprofile, sys.setprofile) if sys.getprofile() is None else (sys.gettrace, sys.settrace)
        if self._names and get() is None:
            hook = self._hook()
            self._remove = lambda: put(None) if get() is hook else None
            put(hook)
        return self

    def __exit__(self, *_: object) -> None:
        self._remove()
        self._functions.clear()

    def _hook(self) -> Callable[[FrameType, str, Any], None]:
        short_names = self._short_names

        def hook(frame: FrameType, event: str, argument: Any) -> None:
            if event == "call" and frame.f_code.co_name in short_names:
                with suppress(Exception):  # the user's cell must not notice
                    self._see(frame)

        return hook

    def _see(self, frame: FrameType) -> None:
        if time.perf_counter() > self._deadline:
            self._remove()
        code = frame.f_code
        if not (is_user_file(code.co_filename) or code.co_filename.endswith("polymorphic_function.py")):
            return
        tf = sys.modules.get("tensorflow")
        if tf is None or not tf.executing_eagerly():
            return
        from tf_hybrid_nb.trial.calls import MAX_CALLS, name_of

        call = self._call_in(frame)
        if call is None or (name := name_of(call)) not in self._names:
            return
        recording = self.recordings.setdefault(name, Recording())
        if recording.calls and recording.calls[0].function.__code__ is not call.function.__code__:
            recording = self.recordings[name] = Recording()  # it has been defined again
        if len(recording.calls) == MAX_CALLS:
            return
        call = replace(call.detached(), site=_calling_line(frame))
        recording.calls.append(call)
        if name in self._rewound:
            from tf_hybrid_nb.trial.rewinding import Start

            recording.start = recording.start or Start()
            recording.start.include(call)
        self._deadline = time.perf_counter() + PATIENCE_SECONDS
        if len(recording.calls) == MAX_CALLS and name in self._awaited:
            self._awaited.remove(name)
            if not self._awaited:
                self._remove()

    def _call_in(self, frame: FrameType) -> Call | None:
        from tf_hybrid_nb.trial.calls import MAX_CALLS, Call
        from tf_hybrid_nb.trial.internals import runtime

        code = frame.f_code
        if code is runtime.FUNCTION_CALL_CODE:
            _, args, kwargs, values = inspect.getargvalues(frame)
            return Call.of(values["self"], values[str(args)], values[str(kwargs)])
        known = self._functions.get(code)
        if known is not None:
            name = dotted_name(known[0]) if known else ""
            if name not in self._names or len(self.recordings.get(name, Recording()).calls) == MAX_CALLS:
                return None
        if not is_user_file(code.co_filename) or _is_resumed(frame):
            return None
        values = frame.f_locals
        function = self._function_of(code, values)
        if function is None:
            return None
        positional, keywords = _arguments(function, values)
        return Call(function, positional, keywords, _is_method(function, positional), runtime.device_scope())

    def _function_of(self, code: CodeType, values: dict[str, Any]) -> FunctionType | None:
        """A frame does not say which function it runs. Closures that share code differ in their cells."""

        def matching() -> FunctionType | None:
            for function in self._functions.get(code, ()):
                cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
                if all(name not in values or cell.cell_contents is values[name] for name, cell in cells):
                    return function
            return None

        if matching() is None:
            self._functions[code] = [holder for holder in gc.get_referrers(code) if type(holder) is FunctionType]
        return matching()


def _is_resumed(frame: FrameType) -> bool:
    flags = frame.f_code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
    return bool(flags) and frame.f_lineno > frame.f_code.co_firstlineno


def _arguments(function: FunctionType, values: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments that give the parameters these values. Defaults at the end are left out again."""
    parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())
    positional: list[Any] = []
    keywords: dict[str, Any] = {}
    defaulted = 0
    for parameter in parameters:
        value = values[parameter.name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            positional += value
            defaulted *= not value
        elif parameter.kind is parameter.VAR_KEYWORD:
            keywords.update(value)
        elif parameter.kind is not parameter.KEYWORD_ONLY:
            positional.append(value)
            defaulted = defaulted + 1 if value is parameter.default else 0
        elif value is not parameter.default:
            keywords[parameter.name] = value
    return tuple(positional[: len(positional) - defaulted]), keywords


def _is_method(function: FunctionType, positional: tuple[Any, ...]) -> bool:
    owner, _, name = function.__qualname__.rpartition(".")
    if not positional or isinstance(positional[0], type):
        return False
    members = [vars(base).get(name) for base in type(positional[0]).__mro__ if base.__qualname__ == owner]
    return any(not isinstance(member, staticmethod) for member in members)


def _calling_line(frame: FrameType) -> str:
    caller = frame.f_back
    while caller is not None and not is_user_file(caller.f_code.co_filename):
        caller = caller.f_back
    return linecache.getline(caller.f_code.co_filename, caller.f_lineno).strip() if caller else ""
