"""Keeps the watches of every live trace. Importing this module imports TensorFlow."""

from __future__ import annotations

import gc
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

from tf_hybrid_nb.trial.guard import is_watching
from tf_hybrid_nb.trial.guard.recording import Recorder, Recording
from tf_hybrid_nb.trial.guard.trace import Trace, warnings
from tf_hybrid_nb.trial.guard.watch import Watch
from tf_hybrid_nb.trial.internals import tracing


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
        self._watches: list[Watch] | None = None  # of all traces; None once they have changed
        for function, concrete in tracing.existing_traces():
            recording = Recording()
            self._recorder.read_statically(function, recording)
            self._keep(function, concrete, recording)
        self.stop = tracing.intercept(self._record, self._inherit)

    @property
    def is_idle(self) -> bool:
        return not self._traces

    def check(self) -> list[str]:
        """A warning for each function that has gone stale since the last check."""
        watches = self._watches
        if watches is None:
            traces = list(self._traces.values())
            watches = self._watches = list({watch: None for trace in traces for watch in trace.watches})
        stale = {watch for watch in watches if watch.has_gone_stale()}
        if not stale or not self._affected(stale):
            return []
        gc.collect()  # a replaced function or model lingers in reference cycles
        return warnings(self._affected(stale))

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
        is_outermost = not stack.recordings
        if is_outermost:
            stack.is_followed = sys.gettrace() is None  # else a debugger or coverage tool holds the hook
        follows = is_outermost and stack.is_followed
        stack.recordings.append(recording)
        try:
            with self._recorder.running(lambda: stack.recordings[-1]) if follows else nullcontext():
                concrete = trace()
        finally:
            stack.recordings.pop()
        with suppress(Exception):  # a fault here must not cost the user the trace
            if not stack.is_followed:
                self._recorder.read_statically(function, recording)
            self._keep(function, concrete, recording)
        return concrete

    def _keep(self, function: Any, concrete: Any, recording: Recording) -> None:
        watches = recording.watches()
        if self._stack.recordings:
            self._stack.recordings[-1].inherited.update(watches)
        trace = Trace(function, watches, tracing.argument_references(concrete))
        if watches and trace.kind != "library":
            self._traces[weakref.ref(concrete, self._forget)] = trace
            self._watches = None
            self._on_trace()

    def _inherit(self, concrete: Any) -> None:
        if self._stack.recordings and (trace := self._traces.get(weakref.ref(concrete))):
            self._stack.recordings[-1].inherited.update(trace.watches)

    def _forget(self, concrete: weakref.ref[Any]) -> None:
        self._traces.pop(concrete, None)
        self._watches = None
