"""Record the calls that running code makes to some functions: the first ones, and later ones that go another way.

A profile hook sees the first, so no name is rebound and nothing is wrapped. It slows eager code by about half, and
therefore comes off as soon as it has enough. The later ones are watched by cheaper means.
"""

from __future__ import annotations

import gc
import inspect
import linecache
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import CodeType, FrameType, FunctionType
from typing import TYPE_CHECKING, Any

from tf_hybrid_nb.runtime.origins import dotted_name, is_user_file
from tf_hybrid_nb.runtime.trial.options import MAX_CALLS
from tf_hybrid_nb.runtime.trial.paths import RESUMABLE, Ended, Paths
from tf_hybrid_nb.runtime.trial.sampling import Sample, signature_of

if TYPE_CHECKING:
    from tf_hybrid_nb.runtime.sandbox.rewinding import Start
    from tf_hybrid_nb.runtime.trial.calls import Call

_MAX_STARTS = 4
PATIENCE_SECONDS = 30  # after the last recorded call, for functions that have not had their share
_SECONDS_PER_EVENT = 2e-6
_AFFORDABLE_SHARE = 0.05  # of the run's time, for watching on after the patience has run out


@dataclass
class Recording:
    """Of one function, or, without calls, of one top-level statement."""

    calls: list[Call] = field(default_factory=list)
    start: Start | None = None  # the state before it first ran, where that was cheap to keep
    callers: frozenset[str] = frozenset()  # the watched functions within which it first ran
    position: tuple[str, int] = ("", 0)  # its file and first line
    began: float = field(default_factory=time.perf_counter)
    count: int = 0
    total_calls: int | None = None  # in the whole program, where that is known
    total_seconds: float | None = None
    tried: bool = False
    sample: Sample = field(default_factory=Sample)

    def release(self) -> None:
        """Let go of the user's objects."""
        self.start, self.tried = None, True
        self.calls = [replace(call, args=(), kwargs={}) for call in self.calls]


class Recorder:
    """A key is a function's dotted name, or the first line of a top-level statement.

    The hook stays until the `awaited` keys, by default all, are complete. Only those can be rewound. Unless `patient`,
    it also comes off when nothing new has been recorded for a while.
    With `whole_run`, later calls of the awaited are kept too where they take a new path or have a new signature.
    """

    def __init__(
        self,
        keys: Collection[str],
        awaited: Collection[str] | None = None,
        *,
        patient: bool = False,
        whole_run: bool = True,
    ) -> None:
        self.recordings: dict[str, Recording] = {}
        self._keys = set(keys)
        self._awaited = set(keys if awaited is None else awaited)
        self._patient = patient
        self._short_names = {key.rpartition(".")[2] for key in keys} | {"__call__", "run", "<module>"}
        self._functions: dict[CodeType, list[FunctionType]] = {}
        self._running: dict[FrameType, Start] = {}
        self._deadline = float("inf")
        self._remove: Callable[[], None] | None = None
        self._paths = Paths(self._see_late_call, self._review) if whole_run else None
        self._followed: dict[CodeType, Recording] = {}
        self._began = self._last_kept = time.perf_counter()

    def __enter__(self) -> Recorder:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._functions.clear()

    def start(self) -> None:
        # A profiler such as `%prun` may hold the profile hook. The trace hook gets the same "call" events.
        get, put = (sys.getprofile, sys.setprofile) if sys.getprofile() is None else (sys.gettrace, sys.settrace)
        if self._keys and get() is None:
            hook = self._hook()
            self._deadline = float("inf")
            self._remove = lambda: put(None) if get() is hook else None
            put(hook)
            if self._paths:
                self._paths.start()

    def stop(self) -> bool:
        """Returns whether it was still watching, and so has seen every call."""
        if self._paths:
            self._paths.stop()
        self._running.clear()
        for recording in self._followed.values():
            rare = recording.sample.rare_positions()
            recording.calls[:] = [replace(call, rare=at in rare) for at, call in enumerate(recording.calls)]
        return self._unhook()

    def _unhook(self) -> bool:
        remove, self._remove = self._remove, None
        if remove:
            remove()
        return remove is not None

    def is_complete(self, recording: Recording) -> bool:
        return not recording.calls or recording.count >= MAX_CALLS

    def _hook(self) -> Callable[[FrameType, str, Any], None]:
        short_names, running = self._short_names, self._running

        def hook(frame: FrameType, event: str, argument: Any) -> None:
            if event == "call" and frame.f_code.co_name in short_names:
                with suppress(Exception):  # the user's cell must not notice
                    self._see(frame)
            elif running and event == "return" and frame in running:
                with suppress(Exception):
                    running.pop(frame).call_ended()

        return hook

    def _see(self, frame: FrameType) -> None:
        if time.perf_counter() > self._deadline:
            self._unhook()
        code = frame.f_code
        if not (
            is_user_file(code.co_filename)
            or code.co_filename.endswith(("polymorphic_function.py", "distribute_lib.py"))
        ):
            return
        tf = sys.modules.get("tensorflow")
        if not hasattr(tf, "executing_eagerly") or not tf.executing_eagerly():  # type: ignore[union-attr]
            return
        if code.co_name == "<module>":
            self._see_statement(frame)
        else:
            self._see_call(frame)

    def _see_statement(self, frame: FrameType) -> None:
        """IPython compiles each top-level statement of a cell on its own."""
        code = frame.f_code
        line = min((line for _, _, line in code.co_lines() if line), default=0)
        key = linecache.getline(code.co_filename, line).strip()
        if key in self._keys and not key.replace(".", "_").isidentifier():
            recording = self._recording(key, (code.co_filename, line), frame)
            self._keep_start(key, recording, [("the loop", FunctionType(code, frame.f_globals))])
            self._note_progress(key)

    def _see_call(self, frame: FrameType) -> None:
        from tf_hybrid_nb.runtime.trial.calls import name_of

        call = self._call_in(frame)
        if call is None or (name := name_of(call)) not in self._keys:
            return
        code = call.function.__code__
        recording = self._recording(name, (code.co_filename, code.co_firstlineno), frame)
        recording.count += 1
        if recording.count <= MAX_CALLS and not recording.tried:
            recording.calls.append(replace(call.detached(), site=_calling_line(frame)))
            self._keep_start(name, recording, recording.calls[-1].roots())
            if recording.start:
                self._running[frame] = recording.start
            if self._paths and name in self._awaited and frame.f_code is code and not code.co_flags & RESUMABLE:
                self._followed[code] = recording
                self._paths.follow(frame, self._end_of_early_call(recording, frame))
        self._note_progress(name)

    def _end_of_early_call(self, recording: Recording, frame: FrameType) -> Ended:
        position, signature, began = len(recording.calls) - 1, _signature(frame.f_locals), time.perf_counter()

        def ended(frame: FrameType, lines: frozenset[int]) -> None:
            recording.sample.note_early(position, lines, signature, time.perf_counter() - began)
            if start := self._running.pop(frame, None):  # the profile hook may have come off
                start.call_ended()

        return ended

    def _see_late_call(self, frame: FrameType) -> Ended | None:
        """Whether it is worth keeping shows only at its end, so what it found is put by until then."""
        code = frame.f_code
        recording = self._followed[code]
        if len(recording.calls) < MAX_CALLS or recording.tried or not _is_plain_eager():
            return None
        values, bindings = dict(frame.f_locals), recording.start and recording.start.bindings()
        signature, began = _signature(values), time.perf_counter()

        def ended(frame: FrameType, lines: frozenset[int]) -> None:
            if not recording.sample.takes_late(len(recording.calls), lines, signature, time.perf_counter() - began):
                return
            call = self._call_of(code, values) or recording.calls[0]
            recording.calls.append(replace(call.detached(), site=_calling_line(frame), late=True))
            if recording.start:
                recording.start.include(recording.calls[-1].roots(), bindings or {})
                recording.start.call_ended()
            self._last_kept = time.perf_counter()

        return ended

    def _review(self, events: int) -> None:
        now = time.perf_counter()
        is_dear = events * _SECONDS_PER_EVENT > _AFFORDABLE_SHARE * (now - self._began)
        if self._paths and is_dear and now > self._last_kept + PATIENCE_SECONDS:
            self._paths.stop()

    def _recording(self, key: str, position: tuple[str, int], frame: FrameType) -> Recording:
        recording = self.recordings.get(key)
        if recording is None or recording.position != position:
            outer = {dotted_name(each[0]) for caller in _callers(frame) if (each := self._functions.get(caller.f_code))}
            recording = self.recordings[key] = Recording(callers=frozenset(outer - {key}), position=position)
        return recording

    def _keep_start(self, key: str, recording: Recording, roots: list[tuple[str, Any]]) -> None:
        from tf_hybrid_nb.runtime.sandbox.rewinding import Start

        kept = sum(each.start is not None for each in self.recordings.values())
        if recording.count <= 1 and key in self._awaited and kept < _MAX_STARTS:
            recording.start = Start()
        if recording.start:
            recording.start.include(roots)

    def _note_progress(self, key: str) -> None:
        if self.recordings[key].count <= MAX_CALLS:
            self._last_kept = time.perf_counter()
            self._deadline = float("inf") if self._patient else self._last_kept + PATIENCE_SECONDS
        if all(each in self.recordings and self.is_complete(self.recordings[each]) for each in self._awaited):
            self._unhook()

    def _call_in(self, frame: FrameType) -> Call | None:
        from tf_hybrid_nb.runtime.internals import execution, strategies
        from tf_hybrid_nb.runtime.trial.calls import Call

        code = frame.f_code
        if code is strategies.RUN_CODE:  # its replicas may run in other threads, where no hook sees them
            return Call.replicas(*(frame.f_locals[name] for name in ("self", "fn", "args", "kwargs")))
        if strategies.in_replica():
            return None
        if code is execution.FUNCTION_CALL_CODE:
            _, args, kwargs, values = inspect.getargvalues(frame)
            return Call.of(values["self"], values[str(args)], values[str(kwargs)])
        if not is_user_file(code.co_filename) or _is_resumed(frame):
            return None
        if known := self._functions.get(code):
            name = dotted_name(known[0])
            if name not in self._keys or self.recordings.get(name, Recording()).count >= MAX_CALLS:
                return Call(known[0])  # only to be counted
        return self._call_of(code, frame.f_locals)

    def _call_of(self, code: CodeType, values: dict[str, Any]) -> Call | None:
        from tf_hybrid_nb.runtime.trial.calls import Call

        function = self._function_of(code, values)
        if function is None:
            return None
        positional, keywords = _arguments(function, values)
        return Call(function, positional, keywords, _is_method(function, positional)).in_scopes()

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
    return bool(frame.f_code.co_flags & RESUMABLE) and frame.f_lineno > frame.f_code.co_firstlineno


def _is_plain_eager() -> bool:
    from tf_hybrid_nb.runtime.internals import strategies

    return bool(sys.modules["tensorflow"].executing_eagerly()) and not strategies.in_replica()


def _signature(values: dict[str, Any]) -> object:
    return tuple(map(signature_of, values.values()))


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


def _callers(frame: FrameType) -> Iterator[FrameType]:
    caller = frame.f_back
    while caller is not None:
        yield caller
        caller = caller.f_back


def _calling_line(frame: FrameType) -> str:
    caller = next((each for each in _callers(frame) if is_user_file(each.f_code.co_filename)), None)
    return linecache.getline(caller.f_code.co_filename, caller.f_lineno).strip() if caller else ""
