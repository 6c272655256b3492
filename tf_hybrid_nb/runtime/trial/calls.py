"""A call to replay, and how to make one from a callable or from text such as `step(x, y)`."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from types import FunctionType, MethodType
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.internals import execution, strategies
from tf_hybrid_nb.runtime.origins import dotted_name, is_user_file
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.trial.options import MAX_CALLS
from tf_hybrid_nb.runtime.trial.privacy import Private, native_log_hidden, without_keys

_MAX_COPIED_BYTES = 64 << 20
_MAX_COPIED_ITEMS = 1000


@dataclass(frozen=True)
class Call:
    function: Any  # without its `tf.function`
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    method: bool = False  # `args[0]` is the instance
    device: str = ""  # the `tf.device` that it was made under
    decorator: Any = None  # the user's own `tf.function` around it, bound to the instance of a method
    site: str = ""  # the line that made the call
    strategy: Any = None  # in whose scope it was made
    replicated: bool = False  # it was given to the strategy's `run`
    summary_scope: dict[str, Any] | None = None  # the writer that its caller had made the default
    late: bool = False  # other calls came between the one before it and this
    rare: bool = False  # it stands for a path or a signature that takes little of the run's time

    @classmethod
    def of(cls, callee: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        if (
            isinstance(callee, MethodType)
            and isinstance(callee.__self__, strategies.Strategy)
            and callee.__name__ == "run"
        ):
            given = inspect.signature(callee).bind(*args, **kwargs).arguments
            return cls.replicas(callee.__self__, given["fn"], given.get("args", ()), given.get("kwargs"))
        decorator = instance = None
        if isinstance(callee, execution.Function):
            decorator = callee
            callee, instance = execution.python_function(callee)
        elif isinstance(callee, MethodType):
            callee, instance = callee.__func__, callee.__self__
        method = instance is not None
        return cls(callee, (instance,) * method + args, kwargs, method, decorator=decorator).in_scopes()

    @classmethod
    def replicas(cls, strategy: Any, callee: Any, args: Any, kwargs: dict[str, Any] | None) -> Call:
        return replace(cls.of(callee, tuple(args), kwargs or {}), strategy=strategy, replicated=True)

    def in_scopes(self) -> Call:
        """Under the device, the strategy and the summary writer that are in force now."""
        device, summaries = execution.device_scope(), execution.summary_scope()
        return replace(self, device=device, strategy=strategies.in_scope(), summary_scope=summaries)

    def bound(self) -> tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]:
        """The callable and the arguments as the caller sees them."""
        if self.method:
            return self.function.__get__(self.args[0], type(self.args[0])), self.args[1:], self.kwargs
        return self.function, self.args, self.kwargs

    def __call__(self) -> Any:
        function, args, kwargs = self.bound()
        if not (self.device or self.strategy or self.summary_scope):
            return function(*args, **kwargs)
        with (
            self.strategy.scope() if self.strategy else nullcontext(),
            tf.device(self.device),
            execution.in_summary_scope(self.summary_scope) if self.summary_scope else nullcontext(),
        ):
            return self.strategy.run(function, args, kwargs) if self.replicated else function(*args, **kwargs)

    def detached(self) -> Call:
        """With its own copies of the arrays and containers that the caller may go on to change."""
        return replace(self, args=tuple(map(_copied, self.args)), kwargs=_copied(self.kwargs))

    def roots(self) -> list[tuple[str, Any]]:
        code = getattr(self.function, "__code__", None)
        names = code.co_varnames[: code.co_argcount] if code else ()
        named = [(names[at] if at < len(names) else f"args[{at}]", value) for at, value in enumerate(self.args)]
        around = [(name_of(self), each) for each in (self.decorator, self.strategy) if each is not None]
        return [(name_of(self), self.function), *named, *self.kwargs.items(), *around]


def name_of(call: Call) -> str:
    """The name under which a report lists the function that the call runs."""
    function = inspect.unwrap(call.function) if isinstance(call.function, FunctionType) else call.function
    if not inspect.isroutine(function):
        for entry in (getattr(type(function), name, None) for name in ("call", "__call__")):
            if isinstance(entry, FunctionType) and is_user_file(entry.__code__.co_filename):
                return dotted_name(entry)
    return dotted_name(function)


def evaluated(text: str, namespace: dict[str, Any], *, allow_side_effects: bool = False) -> list[Call]:
    """The calls that repeating `text` would make. Evaluating the arguments leaves no trace either.

    Raises ValueError, with a message for the user, where the text is no call or its arguments fail.
    """
    text = text.strip()
    try:
        call = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError):
        call = ast.Constant(None)
    if not isinstance(call, ast.Call):
        raise ValueError(f"`{text}` is not a call. Write it as in a cell, such as `step(x, y)`.")
    collect = ast.Call(ast.Name("__collect__", ast.Load()), [call.func, *call.args], call.keywords)
    parts = eval(compile(f"lambda __collect__: {ast.unparse(collect)}", "<call>", "eval"), namespace)

    def collected(callee: Any, /, *args: Any, **kwargs: Any) -> Call:
        if not callable(callee):
            raise TypeError("what it calls is not callable")
        return replace(_undecorated(Call.of(callee, args, kwargs)), site=text).detached()

    def repeated() -> list[Call]:
        calls: list[Call] = []
        try:
            with box.running():
                calls.append(parts(collected))
                with suppress(StopIteration):
                    while len(calls) < MAX_CALLS:
                        calls.append(parts(collected))
        except Exception as error:
            box.refuse_if_caused(error)
            raise
        # A callee such as `make_step()` is built once, as it would be in a program.
        return [replace(each, function=calls[0].function, decorator=calls[0].decorator) for each in calls]

    box = Sandbox([("the call", parts)], allow_side_effects=allow_side_effects, throwaway=True)
    try:
        if not any(isinstance(node, ast.Call) for node in ast.walk(call) if node is not call):
            return [parts(collected)] * MAX_CALLS
        with native_log_hidden(), box:
            return box.attempt(repeated)
    except Refused as refusal:
        raise Refused(without_keys(str(refusal), box.reach)) from None
    except Exception as error:
        raise ValueError(f"`{text}` could not be evaluated: {Private(parts).described(error)}") from None


def _undecorated(call: Call) -> Call:
    """Past decorators such as a timer, which stay outside the graph, unless they supply arguments."""
    if not isinstance(call.function, FunctionType) or call.decorator is not None:
        return call
    inner = inspect.unwrap(call.function, stop=lambda each: isinstance(each, execution.Function))
    if isinstance(inner, execution.Function):
        callee = inner.__get__(call.args[0], None) if call.method else inner
        graph = Call.of(callee, call.args[call.method :], call.kwargs)
        return replace(graph, strategy=call.strategy, replicated=call.replicated)
    try:
        inspect.signature(inner).bind(*call.args, **call.kwargs)
    except (TypeError, ValueError):
        return call
    return (
        replace(call, function=inner)
        if isinstance(inner, FunctionType) and is_user_file(inner.__code__.co_filename)
        else call
    )


def _copied(value: Any) -> Any:
    if type(value) is np.ndarray and value.nbytes <= _MAX_COPIED_BYTES:
        return value.copy()
    if type(value) in (list, tuple) and len(value) <= _MAX_COPIED_ITEMS:
        return type(value)(_copied(item) if type(item) is np.ndarray else item for item in value)
    if type(value) is dict and len(value) <= _MAX_COPIED_ITEMS:
        return {key: _copied(item) if type(item) in (np.ndarray, list) else item for key, item in value.items()}
    return value
