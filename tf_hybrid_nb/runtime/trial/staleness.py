"""What a kernel still holds from before a cell ran again: traces that read old values, and objects of old classes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from types import FunctionType
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.report import Trial
from tf_hybrid_nb.runtime import guard
from tf_hybrid_nb.runtime.guard.lookup import unwrapped
from tf_hybrid_nb.runtime.guard.trace import Trace
from tf_hybrid_nb.runtime.internals import execution, tracing
from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.graphs import Graphs
from tf_hybrid_nb.runtime.sandbox.reach import Reach


def with_stale_traces(trial: Trial, decorator: Any, reach: Reach, graphs: Graphs) -> Trial:
    """A trial traces afresh, but the user's next call will not. `decorator` is the `tf.function` under trial."""
    for function in (each for each in reach.objects.values() if issubclass(type(each), execution.Function)):
        if function is not decorator and not graphs.stood_in_for(function):
            continue
        kept, fresh = execution.traces(function), graphs.made()
        if names := [name for each in kept for name in guard.stale_reads(each)] or _other_variables(kept, fresh, reach):
            warning = Trace(function.python_function, {}, []).warning(names)
            if function is decorator and trial.outcome == "agrees":
                message = f"{warning} Only a fresh trace agrees with eager."
                trial = replace(trial, outcome="differs", message=message, speedup=None, timings=(), best=None)
            else:
                trial = replace(trial, notes=(*trial.notes, warning))
    return trial


def old_class_of(thing: object, locate: Locator) -> str | None:
    """Says so if the object's class has been defined again, and the notebook no longer holds its code."""
    for kind in type(thing).__mro__:
        for method in _methods(kind):
            successor = method.__globals__.get(kind.__qualname__)
            if isinstance(successor, type) and successor is not kind and locate.has_lost(method.__code__):
                name = type(thing).__name__
                return (
                    f"is an object of the old class `{kind.__name__}`, whose cell has run again since, so it still "
                    f"has the old methods. Make it again, or keep its weights by setting its `__class__` to `{name}`."
                )
    return None


def old_objects(reach: Reach, locate: Locator) -> Iterator[str]:
    for slot in reach.used.values():
        if isinstance(slot, slots.Global) and (remark := old_class_of(slot.read(), locate)):
            yield f"`{slots.spelt(slot.path)}` {remark}"


def _methods(kind: type) -> Iterator[FunctionType]:
    if kind.__module__ == "__main__":
        yield from (method for method in map(unwrapped, vars(kind).values()) if type(method) is FunctionType)


def _other_variables(kept: list[Any], fresh: list[Any], reach: Reach) -> list[str]:
    """Without the guard, it still shows where the kernel's traces work on variables that the code no longer names."""
    named = {id(execution.handle_of(reach.objects[key])): path for key, path in reach.variables.items()}
    old, new = _resources([each for each in kept if not tracing.argument_references(each)]), _resources(fresh)
    if not old - new - named.keys():
        return []
    return [re.split(r"\._|\[", slots.spelt(path))[0] for handle, path in named.items() if handle in new - old]


def _resources(traces: list[Any]) -> set[int]:
    return {id(each) for trace in traces for each in trace.graph.external_captures if each.dtype == tf.resource}
