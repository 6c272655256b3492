"""The private names through which the stale-trace guard sees every trace."""

from __future__ import annotations

import gc
import weakref
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from tensorflow.core.function.polymorphism.function_cache import FunctionCache
from tensorflow.core.function.trace_type import default_types
from tensorflow.python.eager.polymorphic_function import polymorphic_function, tracing_compilation


def intercept(around: Callable[[Any, Callable[[], Any]], Any], reused: Callable[[Any], None]) -> Callable[[], None]:
    """Make each trace through `around(python_function, trace)`, and tell `reused` of each one found in a cache.

    Returns what undoes it. If someone has wrapped these names since, the wrappers stay and only pass calls on.
    """
    create, lookup = tracing_compilation._create_concrete_function, FunctionCache.lookup
    active = True

    def create_watched(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        function = getattr(args[-1], "python_function", None) if active and args else None
        if function is None:
            return create(*args, **kwargs)
        return around(function, partial(create, *args, **kwargs))

    def lookup_watched(*args: Any, **kwargs: Any) -> Any:
        concrete = lookup(*args, **kwargs)
        if active and concrete is not None:
            reused(concrete)
        return concrete

    def undo() -> None:
        nonlocal active
        active = False
        if tracing_compilation._create_concrete_function is create_watched:
            tracing_compilation._create_concrete_function = create
        if FunctionCache.lookup is lookup_watched:
            FunctionCache.lookup = lookup

    tracing_compilation._create_concrete_function, FunctionCache.lookup = create_watched, lookup_watched
    return undo


def existing_traces() -> Iterator[tuple[Any, Any]]:
    """Each `(python_function, concrete_function)` in the process. An instance refers to its class."""
    for function in gc.get_referrers(polymorphic_function.Function):
        if type(function) is polymorphic_function.Function:
            for concrete in function._function_cache.values():
                yield function.python_function, concrete


def argument_references(concrete: Any) -> list[weakref.ref[Any]]:
    """The objects, such as a model, that a call must pass to get this trace."""
    constraints = (parameter.type_constraint for parameter in concrete.function_type.parameters.values())
    return [constraint._ref for constraint in constraints if isinstance(constraint, default_types.Weakref)]
