"""Calling what `tf.function` and other known decorators return."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace

from tf_hybrid_nb.analysis.domain import dtypes
from tf_hybrid_nb.analysis.domain.events import CallbackCapture, LibraryCall, UnseenCall
from tf_hybrid_nb.analysis.domain.facts import GraphRun
from tf_hybrid_nb.analysis.domain.lattice import primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    REST,
    UNKNOWN,
    Bound,
    Dynamic,
    Function,
    Instance,
    Items,
    Py,
    Shaped,
    Symbol,
    Table,
    Tensor,
    Value,
    Wrapped,
)
from tf_hybrid_nb.analysis.models import keras_runs
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site


def graph(call: Invocation) -> Value:
    """`tf.function(f)`, or `tf.function(options)` on its way to `f`."""
    target = call.get(0, "func")
    if target is None:
        return Bound(Symbol(call.name), (), call.kwargs, method=False)
    options = {key: call.m.frozen(value) for key, value in call.kwargs.items()}
    wrapped, function = Wrapped("graph", target, options, call.site, call.m.repeats), innermost(target)
    if function and (old := _replaced(call)) and old.options.keys() == options.keys():
        call.m.poke(call.m.records, function.definition, Table(()))  # its traces are gone
        return old
    if function:
        call.m.log.graphs.append((function.definition, wrapped))
    return wrapped


def _replaced(call: Invocation) -> Wrapped | None:
    """The old graph in `step = tf.function(step.python_function)`."""
    match call.site.source.parents.get(call.site.node):
        case ast.Assign([target], ast.Call(args=[ast.Attribute(graph, "python_function")])):
            old = call.m.values[graph][-1]
            return old if isinstance(old, Wrapped) and ast.unparse(target) == ast.unparse(graph) else None
    return None


def innermost(value: Value) -> Function | None:
    while isinstance(value, (Bound, Wrapped)):
        value = value.callee
    return value if isinstance(value, Function) else None


def call(
    m: Machine, wrapped: Wrapped, args: Sequence[Value], kwargs: dict[str, Value], site: Site, outer: Wrapped | None
) -> Value:
    """`outer` is a `tf.function` around this wrapper."""

    def run(graph: Wrapped | None = outer) -> Value:
        return m.interpreter.call(m, wrapped.callee, args, kwargs, site, graph)

    match wrapped.kind:
        case "graph" if m.trace:
            trace = m.trace
            outside = trace.operations - trace.operations_in_graphs
            with m.within(autograph=True):
                result = as_tensors(m, run())
            trace.steps, trace.operations_in_graphs = trace.steps + 1, trace.operations - outside
            return result
        case "graph":
            if m.role != "graph" and (function := innermost(wrapped)):
                m.log.graph_runs.append(GraphRun(wrapped, function.definition, m.repeats, keras_runs.switches(m)))
            return run(wrapped)
        case "eager":
            return outside_graph(
                m, wrapped.callee, args, wrapped.options.get("Tout"), site, "as_arrays" in wrapped.options
            )
        case "unconverted":
            with m.within(autograph=False):
                return run()
        case "context":
            manager = m.instance("context", "contextlib.contextmanager", site)
            m.poke(manager, CONTENT, Bound(wrapped.callee, tuple(args), kwargs, method=False))
            return manager
        case "managed":
            results: list[Value] = []
            m.interpreter.enter_context(m, wrapped.options["manager"], site, lambda _: results.append(run()))
            return results[-1]
        case "gradient":
            if kwargs.keys() - {REST}:
                m.emit(LibraryCall(site, "tensorflow.custom_gradient.keywords"))
            with m.within(autograph=False):
                return _with_custom_gradient(m, run(), site)
        case "unseen" if wrapped.site:
            m.emit(UnseenCall(wrapped.site, bool(m.tensors([*args, *kwargs.values()]))))
        case "cache" if tensors := m.tensors([*args, *kwargs.values()]):
            m.emit(LibraryCall(site, "builtins.hash", tuple(args), tensors=tensors))
        case "cache":
            return _cached(m, run(), wrapped.options.get("store") or next(iter(args), UNKNOWN), site)
    return run()


def _cached(m: Machine, result: Value, store: Value, site: Site) -> Value:
    """The cache is taken for empty, since other arguments or a `cache_clear` may miss it."""
    kept = [each for each in m.tensors([result]) if each.symbolic and not each.variable]
    if kept and isinstance(store, Instance):
        m.write(store, site.node, kept[0], site, "cache")
    return result


def as_tensors(m: Machine, value: Value) -> Value:
    if isinstance(value, Items) and value.items is not None:
        return sequence(value.kind, [as_tensors(m, each) for each in value.items], value)
    if isinstance(value, Shaped) and not isinstance(value, Tensor):
        return m.tensor(value.dtype, value.shape)
    return m.tensor(None, ()) if isinstance(value, Py) and value.numeric else value


def _with_custom_gradient(m: Machine, result: Value, site: Site) -> Value:
    pair = primary(result)
    if not isinstance(pair, Items) or pair.items is None or len(pair.items) != 2:
        return m.tensor()
    with m.playing("graph"):
        m.interpreter.call(m, pair.items[1], [m.tensor()], {REST: UNKNOWN}, site)
    return pair.items[0]


def outside_graph(
    m: Machine, callee: Value, args: Sequence[Value], declared: Value | None, site: Site, as_arrays: bool
) -> Value:
    """`tf.py_function` and `tf.numpy_function` run Python when the graph runs, so nothing in them is traced."""
    m.work()
    if not m.trace:
        shaped = [each if isinstance(each, Shaped) else Shaped() for each in args]
        with m.playing("py_function"):
            make = m.array if as_arrays else m.tensor
            m.interpreter.call(m, callee, [make(each.dtype, each.shape) for each in shaped], {}, site)

    elif function := innermost(callee):
        check_captures(m, function)

    def result(dtype: Value | None) -> Tensor:
        return m.tensor(dtypes.named(dtype), (Dynamic(site, rank_too=True), ...) if m.trace else (...,))

    kinds = m.frozen(declared) if declared else None
    if isinstance(kinds, Items):
        return (
            m.list_of(map(result, kinds.items))
            if kinds.items is not None
            else m.new_list(Items("list", None, result(None)))
        )
    return result(kinds)


def check_captures(m: Machine, callback: Function) -> None:
    definition = callback.definition
    own = definition.scope.binders
    for node in definition.nodes:
        binding = callback.scope.slots.get(node.id) if isinstance(node, ast.Name) and node.id not in own else None
        if binding and isinstance(binding.value, Tensor) and binding.value.symbolic:
            m.emit(CallbackCapture(definition.site.at(node)))


def method(call: Invocation, receiver: Function | Bound | Wrapped) -> Value:
    if isinstance(receiver, Wrapped) and receiver.kind == "property" and call.name in ("setter", "deleter"):
        return replace(receiver, options={**receiver.options, call.name: call.first})
    if call.name == "get_concrete_function":
        with call.m.playing("graph"):
            given = {key: _from_spec(call.m, value) for key, value in call.kwargs.items()}
            call.call(receiver, *(_from_spec(call.m, each) for each in call.args), **given, **{REST: UNKNOWN})
        return call.m.instance("tensorflow", "tensorflow.types.experimental.ConcreteFunction", call.site)
    return UNKNOWN


def _from_spec(m: Machine, value: Value) -> Value:
    spec = m.peek(value, CONTENT) if isinstance(value, Instance) and value.kind == "spec" else None
    return m.tensor(spec.dtype) if isinstance(spec, Shaped) else value
