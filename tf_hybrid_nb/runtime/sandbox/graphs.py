"""The `tf.function`s of a trial. Each use of one goes to a private clone.

A trace made during a trial holds scratch seeds, pinned draws and variables that are about to be discarded. Left in
one of the user's functions, it would make their training diverge silently.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.runtime.internals import execution


class Graphs:
    def __init__(self, compiles: Callable[[object], bool] = lambda name: False) -> None:
        self.traces: Counter[object] = Counter()  # by name, for functions that eager code calls
        self.tracing_seconds = 0.0  # in the calls that traced
        self._compiles = compiles  # whether the function of that name gets XLA
        self._clones: dict[int, tuple[Any, Any]] = {}

    def afresh(self) -> Graphs:
        """With nothing traced."""
        return Graphs(self._compiles)

    def call(self, method: Callable[..., Any], function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if id(function) not in self._clones:
            clone = execution.clone(function, xla=tf.executing_eagerly() and self._compiles(_name(function)))
            self._clones[id(function)] = self._clones[id(clone)] = (function, clone)
        clone = self._clones[id(function)][1]
        if not tf.executing_eagerly():
            return method(clone, *args, **kwargs)
        before, started = clone.experimental_get_tracing_count(), time.perf_counter()
        try:
            return method(clone, *args, **kwargs)
        finally:
            if clone.experimental_get_tracing_count() > before:
                self.tracing_seconds += time.perf_counter() - started
                self.traces[_name(clone)] += 1

    def stood_in_for(self, function: Any) -> bool:
        return id(function) in self._clones

    def made(self) -> list[Any]:
        """The concrete functions."""
        return [trace for _, clone in self._clones.values() for trace in execution.traces(clone)]

    def float_types(self) -> set[str]:
        """The precisions in which the graphs compute."""
        graphs = {trace.graph for trace in self.made()}
        return {
            output.dtype.name
            for graph in graphs
            for operation in graph.get_operations()
            for output in operation.outputs
            if output.dtype.is_floating
        }


def _name(function: Any) -> object:
    """Not the identity: a `tf.function` that is made afresh in each call keeps tracing too."""
    inner = execution.python_function(function)[0]
    return getattr(inner, "__qualname__", id(inner))
