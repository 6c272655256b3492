"""Watching TensorFlow trace: what it costs once, and which functions it traces again and again."""

from __future__ import annotations

import inspect
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

import wrapt

from tf_hybrid_nb.analysis.domain.facts import TOO_MANY_TRACES
from tf_hybrid_nb.runtime.profile.activities import Frame
from tf_hybrid_nb.runtime.profile.sampling import Line
from tf_hybrid_nb.runtime.support import why_trials_are_off

_SIGNATURES_KEPT = 8


class Retracing(NamedTuple):
    line: Line  # of the function's definition
    traces: int
    arguments: dict[str, str]  # those that differed between traces, each with how: `shape`, `dtype` or `value`


@dataclass
class _Traces:
    count: int = 0
    signatures: list[dict[str, Any]] = field(default_factory=list)


class TraceWatch:
    def __init__(self, now: Callable[[], float]) -> None:
        self.one_off = 0.0  # seconds of tracing and compiling that a longer run would not repeat
        self._now = now
        self._traces: dict[CodeType, _Traces] = {}
        self._first_calls: weakref.WeakKeyDictionary[Any, float] = weakref.WeakKeyDictionary()
        self._traced: CodeType | None = None
        self._is_in_call = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """From when TensorFlow is imported."""
        with ExitStack() as stack:
            is_open = True
            wrapt.register_post_import_hook(lambda _: self._install(stack) if is_open else None, "tensorflow")
            try:
                yield
            finally:
                is_open = False

    @property
    def names(self) -> set[str]:
        return {code.co_name for code in self._traces}

    def retracing(self, locate: Callable[[Frame], Line | None]) -> list[Retracing]:
        """Of the user's own functions."""
        return [
            Retracing(line, it.count, _differing(it.signatures))
            for code, it in self._traces.items()
            if it.count >= TOO_MANY_TRACES
            and (line := locate(Frame(code.co_filename, code.co_firstlineno, code.co_name)))
        ]

    def _install(self, stack: ExitStack) -> None:
        if why_trials_are_off():  # the samples are still of use
            return
        from tf_hybrid_nb.runtime.internals import execution, patches, tracing

        call = execution.Function.__call__

        def timed(function: Any, /, *args: Any, **kwargs: Any) -> Any:
            __tracebackhide__ = True
            if self._is_in_call or threading.current_thread() is not threading.main_thread():
                return call(function, *args, **kwargs)
            self._is_in_call, self._traced, started = True, None, self._now()
            try:
                return call(function, *args, **kwargs)
            finally:
                self._is_in_call = False
                self._after_call(function, self._now() - started)

        timed.autograph_info__ = None  # type: ignore[attr-defined]  # AutoGraph leaves it alone
        stack.callback(tracing.intercept(self._trace, lambda concrete: None))
        stack.enter_context(patches.replaced(execution.Function, "__call__", timed))
        stack.enter_context(execution.visible_iterator_ends())

    def _after_call(self, function: Any, seconds: float) -> None:
        """A graph is optimised and compiled in its first call. What the next call takes was work, in that one too."""
        if self._traced is None:
            self.one_off -= min(seconds, self._first_calls.pop(function, 0.0))
        elif self._traces[self._traced].count < TOO_MANY_TRACES:
            self.one_off += seconds
            self._first_calls[function] = seconds

    def _trace(self, python_function: Any, trace: Callable[[], Any]) -> Any:
        __tracebackhide__ = True
        concrete = trace()
        if code := getattr(inspect.unwrap(python_function), "__code__", None):
            traces, self._traced = self._traces.setdefault(code, _Traces()), code
            traces.count += 1
            parameters = concrete.function_type.parameters.values()
            traces.signatures.append({each.name: each.type_constraint for each in parameters})
            del traces.signatures[:-_SIGNATURES_KEPT]
        return concrete


def _differing(signatures: list[dict[str, Any]]) -> dict[str, str]:
    found = {}
    for name, last in signatures[-1].items():
        if others := [each[name] for each in signatures if each.get(name, last) != last]:
            is_tensor = all(hasattr(each, "dtype") and hasattr(each, "shape") for each in (last, *others))
            found[name] = "value" if not is_tensor else "shape" if others[0].shape != last.shape else "dtype"
    return found
