"""Calling, on paper, the functions that the notebook defines and does not call."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from tf_hybrid_nb.analysis.domain.machine import Frame, Machine
from tf_hybrid_nb.analysis.domain.values import (
    REST,
    Class,
    Function,
    Instance,
    Items,
    Py,
    Scope,
    Unknown,
    Value,
    Wrapped,
)
from tf_hybrid_nb.analysis.interpreter import attributes, calls, classes, guesses
from tf_hybrid_nb.analysis.models import layers
from tf_hybrid_nb.analysis.tracing import eager
from tf_hybrid_nb.syntax.definitions import Definition

KERAS_STEPS = ("train_step", "test_step", "predict_step")


def outermost_first(definitions: Iterable[Definition]) -> list[Definition]:
    """Callers before their helpers, so that the helpers get the callers' arguments rather than guesses."""
    pending = list(definitions)
    called = {name for definition in pending for name in _callees(definition) if name != _as_called(definition)}
    return sorted(pending, key=lambda each: (each.parent is not None, each.sets_up or _as_called(each) in called))


def _as_called(definition: Definition) -> str:
    return f".{definition.short_name}" if definition.cls else definition.short_name


def _callees(definition: Definition) -> set[str]:
    callees = (node.func for node in definition.nodes if isinstance(node, ast.Call))
    return {f".{each.attr}" if isinstance(each, ast.Attribute) else getattr(each, "id", "") for each in callees}


def call(
    m: Machine, definition: Definition, function: Function | None, receiver: Instance | None, graph: Wrapped | None
) -> None:
    if function is None:  # its `def` never ran
        function = Function(definition, _open_scope(m, definition), {}, 1)
    m.frame = Frame(definition.source, function.scope)
    arguments = calls.bind(m, function, [], {REST: Unknown(assumed=True)})
    for name, value in arguments.items():
        if isinstance(value, Py) and value.kind == "none":
            arguments[name] = Unknown(assumed=True)
        elif isinstance(value, Py) and (value.kind == "bool" or value.value == 0):
            arguments[name] = Py(value.kind)  # what is off by default may be turned on
    first = next(iter(arguments), None)
    decorators = {ast.unparse(each) for each in getattr(definition.node, "decorator_list", ())}
    if first and definition.cls and function.owner and "staticmethod" not in decorators:
        is_class_method = "classmethod" in decorators
        arguments[first] = function.owner if is_class_method else receiver or _instance(m, function.owner, definition)
        own = arguments[first]
        if isinstance(own, Instance) and own.kind == "layer" and definition.short_name not in ("build", "__init__"):
            layers.build(m, own, [Items("shape", None, Py("int"))], definition.site)
        if _is_keras_step(function):
            m.role = "graph"
            eager.call(m, function, arguments, None, graph)
            m.role = "assumed"
            return
    eager.call(m, function, arguments, None, graph)


def _is_keras_step(function: Function) -> bool:
    """Whether Keras would call it, in a graph of its own."""
    library = (function.owner and function.owner.library) or ""
    return function.definition.short_name in KERAS_STEPS and library.endswith((".Model", ".Sequential"))


def call_with(m: Machine, function: Function, arguments: dict[str, Value]) -> None:
    m.frame = Frame(function.definition.source, function.scope)
    eager.call(m, function, arguments, None, None)


def _open_scope(m: Machine, definition: Definition) -> Scope:
    scope = Scope(m.globals)
    outer = definition.parent
    while outer:
        stored = (node.id for node in outer.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        for name in (*outer.parameters, *stored):
            m.poke(scope, name, Unknown(assumed=True))
        outer = outer.parent
    return scope


def _instance(m: Machine, cls: Class, definition: Definition) -> Value:
    blank = guesses.instance_of(m, cls)
    assert isinstance(blank, Instance)
    if definition.short_name == "__init__" or not attributes.own_attribute(m, blank, "__init__", definition.site):
        return blank
    return classes.instantiate(m, cls, [], {REST: Unknown(assumed=True)}, definition.site)
