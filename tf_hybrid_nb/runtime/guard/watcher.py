"""Keeps the watches of every live trace. Importing this module imports TensorFlow."""

from __future__ import annotations

import gc
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

from tf_hybrid_nb.runtime.guard import is_watching, settings, witnesses
from tf_hybrid_nb.runtime.guard.following import following
from tf_hybrid_nb.runtime.guard.recording import Recorder, Recording
from tf_hybrid_nb.runtime.guard.sweep import Sweep
from tf_hybrid_nb.runtime.guard.trace import Trace, warnings
from tf_hybrid_nb.runtime.guard.watch import Watch
from tf_hybrid_nb.runtime.internals import tracing


class _Stack(threading.local):
    def __init__(self) -> None:
        self.recordings: list[Recording] = []
        self.is_followed = False


class Watcher:
    """Calls `on_trace` whenever a trace has given it something to watch."""

    def __init__(self, namespace: dict[str, Any], on_trace: Callable[[], None]) -> None:
        self._namespace, self._on_trace = namespace, on_trace
        self._recorder = Recorder(namespace)
        self._stack = _Stack()
        self._traces: dict[weakref.ref[Any], Trace] = {}  # by concrete function
        self._sweep: Sweep | None = None  # None once the traces have changed
        for function, concrete in tracing.existing_traces():
            recording = Recording()
            self._recorder.read_statically(function, recording)
            self._keep(function, concrete, recording)
        self._stop_intercepting = tracing.intercept(self._record, self._inherit)
        witnesses.append(self._stale_reads)

    def stop(self) -> None:
        self._stop_intercepting()
        witnesses.remove(self._stale_reads)

    @property
    def is_idle(self) -> bool:
        return not self._traces

    def check(self) -> list[str]:
        """A warning for each function that has gone stale since the last check."""
        suspects, is_outdated = self._sweep.suspects() if self._sweep else (self._watches(), True)
        stale = {watch for watch in suspects if watch.has_gone_stale()}
        if is_outdated:
            self._sweep = Sweep(self._watches())
        if not stale or not self._affected(stale):
            return []
        gc.collect()  # a replaced function or model lingers in reference cycles
        return warnings(self._affected(stale))

    def _stale_reads(self, concrete: Any) -> list[str]:
        trace = self._traces.get(weakref.ref(concrete))
        is_live = trace and trace.can_be_called(self._namespace)
        return [watch.spelling for watch in trace.watches if watch.is_stale()] if trace and is_live else []

    def _watches(self) -> list[Watch]:
        return list({watch for trace in list(self._traces.values()) for watch in trace.watches})

    def _affected(self, stale: set[Watch]) -> list[tuple[Trace, Watch]]:
        return [
            (trace, watch)
            for trace in list(self._traces.values())
            if not stale.isdisjoint(trace.watches) and trace.can_be_called(self._namespace)
            for watch in trace.watches
            if watch in stale
        ]

    def _record(self, function: Any, trace: Callable[[], Any]) -> Any:
        __tracebackhide__ = True
        if not is_watching():
            return trace()
        stack, recording = self._stack, Recording()
        stack.recordings.append(recording)
        try:
            if len(stack.recordings) > 1:
                concrete = trace()
            else:
                with (
                    settings.noting_reads(self._read_attribute),
                    following(self._recorder.is_users, self._read_line) as stack.is_followed,
                ):
                    concrete = trace()
        finally:
            stack.recordings.pop()
        with suppress(Exception):  # a fault here must not cost the user the trace
            if not stack.is_followed:
                self._recorder.read_statically(function, recording)
            self._keep(function, concrete, recording)
        return concrete

    def _read_line(self, frame: FrameType) -> None:
        with suppress(Exception):
            self._recorder.read_line(frame, self._stack.recordings[-1])

    def _read_attribute(self, owner: Any, name: str) -> None:
        if name[1:2] != "_" and (recordings := self._stack.recordings):
            with suppress(Exception):
                self._recorder.read_attribute(owner, name, recordings[-1])

    def _keep(self, function: Any, concrete: Any, recording: Recording) -> None:
        watches = recording.watches()
        if self._stack.recordings:
            self._stack.recordings[-1].inherited.update(watches)
        trace = Trace(function, watches, tracing.argument_references(concrete))
        if watches and trace.kind != "library":
            self._traces[weakref.ref(concrete, self._forget)] = trace
            self._sweep = None
            self._on_trace()

    def _inherit(self, concrete: Any) -> None:
        if self._stack.recordings and (trace := self._traces.get(weakref.ref(concrete))):
            self._stack.recordings[-1].inherited.update(trace.watches)

    def _forget(self, concrete: weakref.ref[Any]) -> None:
        self._traces.pop(concrete, None)
        self._sweep = None
