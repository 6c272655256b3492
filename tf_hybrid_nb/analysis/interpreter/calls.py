"""Calls: finding what is called, binding its arguments and running its body."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from tf_hybrid_nb.analysis.domain import contents, control, unfollowed
from tf_hybrid_nb.analysis.domain.events import BranchMismatch, Context, LimitReached, Recursion, Step, UnknownSyntax
from tf_hybrid_nb.analysis.domain.lattice import element, join, join_all, options, primary, same, sequence
from tf_hybrid_nb.analysis.domain.machine import Frame, Machine, Signal
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    NONE,
    REST,
    UNKNOWN,
    Binding,
    Bound,
    Class,
    DictObject,
    Function,
    Instance,
    Items,
    Method,
    OneOf,
    Py,
    Scope,
    Symbol,
    Tensor,
    Unknown,
    Value,
    Wrapped,
)
from tf_hybrid_nb.analysis.interpreter import attributes, branches, classes, guesses, iteration, statements
from tf_hybrid_nb.analysis.models import dispatch, layers, wrappers
from tf_hybrid_nb.syntax.source import Site

MAX_CALL_DEPTH = 40
_MAX_RECURSION = 3


class Exit(NamedTuple):
    value: Value
    returns: Sequence[Binding] = ()  # what each `return` that was reached gives


def evaluate(m: Machine, node: ast.Call) -> Value:
    if isinstance(node.func, ast.Attribute):
        callee = attributes.load(m, m.eval(node.func.value), node.func.attr, m.site(node.func), called=True)
        m.values.setdefault(node.func, []).append(callee)
    else:
        callee = m.eval(node.func)
    args: list[Value] = []
    kwargs: dict[str, Value] = {}
    for argument in node.args:
        if not isinstance(argument, ast.Starred):
            args.append(m.eval(argument))
        elif (spread := iteration.iterate(m, m.eval(argument.value), m.site(argument), "unpacking")).items is None:
            kwargs[REST] = element(spread)
            args.append(kwargs[REST])
        else:
            args += spread.items
    for keyword in node.keywords:
        value = m.eval(keyword.value)
        if keyword.arg:
            kwargs[keyword.arg] = value
        elif dicts := [each for each in options(value) if isinstance(each, DictObject)]:
            for key, each in (entry for one in dicts for entry in m.entries(one, node).items()):
                name = REST if key is CONTENT else str(key)
                kwargs[name] = join(kwargs.get(name, each), each)
        else:
            kwargs[REST] = m.unknown_from([value])
    return call(m, callee, args, kwargs, m.site(node))


def call(
    m: Machine, callee: Value, args: Sequence[Value], kwargs: dict[str, Value], site: Site, graph: Wrapped | None = None
) -> Value:
    """`graph` is the `tf.function` around the callee, where eager code calls one."""
    match callee:
        case Symbol():
            return dispatch.function(m, callee.name, args, kwargs, site)
        case Method():
            return dispatch.method(m, callee.receiver, callee.name, args, kwargs, site)
        case Function():
            arguments = bind(m, callee, args, kwargs)
            return (
                enter(m, callee, arguments, site).value
                if m.trace
                else m.call_eagerly(m, callee, arguments, site, graph)
            )
        case Bound():
            return call(m, callee.callee, [*callee.args, *args], callee.kwargs | kwargs, site, graph)
        case Wrapped():
            return wrappers.call(m, callee, args, kwargs, site, graph)
        case Class():
            return classes.instantiate(m, callee, args, kwargs, site)
        case Instance():
            if own := attributes.own_attribute(m, callee, "__call__", site):
                return call(m, own, args, kwargs, site)
            return dispatch.method(m, callee, "__call__", args, kwargs, site)
        case OneOf():
            return join_all(call(m, each, args, kwargs, site) for each in callee.options if not isinstance(each, Py))
        case Py(kind="none"):
            return UNKNOWN
        case Unknown(assumed=True):
            return guesses.assumed_call(m, [*args, *kwargs.values()], site)
    return layers.joining_model(m, callee, args) or unfollowed.unseen(m, args, kwargs, site)


def bind(m: Machine, function: Function, args: Sequence[Value], kwargs: dict[str, Value]) -> dict[str, Value]:
    signature = function.definition.node.args
    positional = [each.arg for each in (*signature.posonlyargs, *signature.args)]
    given = dict(zip(positional, args, strict=False))
    extra = dict(kwargs)
    rest = extra.pop(REST, None)
    bound: dict[str, Value] = {}
    for name, parameter in function.definition.parameters.items():
        if parameter is signature.vararg:
            more = args[len(positional) :]
            bound[name] = Items("tuple", None, join_all([*more, rest])) if rest else sequence("tuple", more)
        elif parameter is signature.kwarg:
            bound[name] = m.new_dict({**extra, CONTENT: rest} if rest else {**extra})
        else:
            default = unfollowed.or_given(m, function.defaults[name], rest) if name in function.defaults else rest
            bound[name] = given.get(name) or extra.pop(name, None) or default or UNKNOWN
    return bound


def enter(m: Machine, function: Function, arguments: dict[str, Value], site: Site | None) -> Exit:
    """Run a function's body."""
    definition = function.definition
    if _stops_recursion(m, function, arguments, site or definition.site):
        tensors = [each for each in arguments.values() if isinstance(each, Tensor)]
        return Exit(m.tensor(tensors[0].dtype) if tensors else m.unknown_from(arguments.values()))
    scope = Scope(function.scope)
    for name, value in arguments.items():
        scope.slots[name] = Binding(value, Site(definition.source, definition.parameters[name]))
    caller, context = m.frame, m.context
    m.frame = frame = Frame(definition.source, scope, function, arguments, len(context.control))
    m.frames.append(frame)
    if m.trace:
        m.trace.reached.add(definition)
        if isinstance(definition.node, ast.AsyncFunctionDef):  # its call only makes a coroutine
            m.emit(UnknownSyntax(definition.site))
        autograph = (context.autograph or function.converted) and not definition.defeats_autograph
        m.context = context._replace(chain=(*context.chain, Step(definition, site)), autograph=autograph)
    try:
        body = definition.node.body
        if isinstance(body, ast.expr):
            frame.returns.append((Binding(m.eval(body), m.site(body)), m.context))
        elif statements.run(m, body) not in (Signal.RETURN, Signal.RAISE):
            frame.returns.append((Binding(NONE, None), m.context))
        return Exit(_result(m, frame), [binding for binding, _ in frame.returns])
    finally:
        m.frames.pop()
        m.frame, m.context = caller, context


def _stops_recursion(m: Machine, function: Function, arguments: dict[str, Value], site: Site) -> bool:
    earlier = [frame for frame in m.frames if frame.function and frame.function.definition is function.definition]
    if earlier and len(m.context.control) > earlier[-1].control_depth:
        before = earlier[-1].arguments
        if all(isinstance(value, Tensor) or same(value, before[name]) for name, value in arguments.items()):
            m.emit(Recursion(site))
            return True
    if len(m.frames) >= MAX_CALL_DEPTH:
        m.emit(LimitReached(site, f"calls nest more than {MAX_CALL_DEPTH} deep"))
        m.work(0)  # what lies deeper may work on tensors
        if not m.trace:
            m.log.too_deep.setdefault(function.definition, (function, arguments))
        return True
    receiver = next(iter(arguments.values()), None)
    if isinstance(receiver, Instance):  # a block inside a block of the same class is no cycle
        earlier = [frame for frame in earlier if next(iter(frame.arguments.values())) is receiver]
    return len(earlier) >= _MAX_RECURSION


def _result(m: Machine, frame: Frame) -> Value:
    if frame.function and frame.function.definition.is_generator:
        return contents.generator(m, Items("iterator", None, join_all(frame.yields)), frame.function.site)
    values = [binding.value for binding, _ in frame.returns]
    controlled: list[tuple[Binding, Context]] = [
        each for each in frame.returns if len(each[1].control) > frame.control_depth
    ]
    if not controlled:
        return join_all(values)
    first, context = controlled[0]
    branch = context.control[-1]
    for other, _ in controlled[1:]:
        if not control.agree(m, first.value, other.value) or (first.site is None) != (other.site is None):
            m.emit(BranchMismatch(branch, None, (first, other)))
            return primary(branches.from_graph(m, values, branch))
    return branches.from_graph(m, values, branch)
