"""Attributes and methods of tensors and variables, and of values that may be one."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace

from tf_hybrid_nb.analysis.domain import dtypes, rows, surroundings, unfollowed
from tf_hybrid_nb.analysis.domain.events import AttributeRead, MixedTypes, UnseenCall
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    INT,
    NONE,
    STR,
    UNKNOWN,
    Array,
    Dynamic,
    Items,
    Method,
    Py,
    Shaped,
    Symbol,
    Tensor,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.analysis.models import arithmetic, arrays, logits, objects, shapes
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

ASSIGNMENTS = frozenset(
    "assign assign_add assign_sub scatter_update scatter_add scatter_sub scatter_nd_update scatter_nd_add".split()
)
_OF_TENSORS = ASSIGNMENTS | {"numpy", "get_shape"}
_KNOWN_BY_METHOD = {
    "apply_gradients": "optimizer",
    **dict.fromkeys(("update_state", "reset_state", "reset_states"), "metric"),
    **dict.fromkeys(("prefetch", "padded_batch", "as_numpy_iterator"), "dataset"),
}


def attribute(m: Machine, value: Shaped, name: str, site: Site) -> Value:
    match name:
        case "shape":
            return shapes.static_shape(value, site)
        case "ndim":
            return INT if value.rank is None else constant(value.rank)
        case "dtype":
            return Symbol(f"tensorflow.{value.dtype}") if value.dtype else Py("other")
        case "name" | "device" | "path":
            return STR
        case logits.ATTRIBUTE if isinstance(value, Tensor):
            logits.use(m, value, site)
            return m.tensor(value.dtype, value.shape)
    is_lost = rows.only_arrays_have(name) or (name == "values" and getattr(value, "eagerly", None) == "array")
    if isinstance(value, Tensor) and is_lost:
        m.emit(AttributeRead(site, value, name))
    if isinstance(value, Array) and is_lost:
        m.misuse(value, site, f"reads its `{name}`")
    if name == "size":
        return INT
    if name in ("T", "value", "values", "indices", "real", "flat"):
        shape = value.shape[::-1] if name == "T" and value.rank else value.shape if name == "value" else ANY_SHAPE
        if isinstance(value, Tensor):
            if name in ("values", "indices") and value.symbolic and not value.eagerly:  # it is sparse or ragged
                shape = (Dynamic(site), ...)
            return (
                value
                if name == "value"
                else arithmetic.derived(m, value.dtype if name != "indices" else None, shape, [value])
            )
        return Array(value.dtype, shape, value.storage if isinstance(value, Array) else None)
    return Method(value, name) if is_lost or rows.of_method(value, name) else m.unknown_from([value])


def method(call: Invocation, tensor: Tensor) -> Value:
    m, name = call.m, call.name
    m.touch([tensor])
    if tensor.vague and not call.row:  # it may be no tensor at all
        return unknown_method(call, UNKNOWN)
    if name in ("numpy", "to_list"):
        if not m.lacks_value(tensor):
            freeze_if_lifted(call, tensor)
            return m.array(tensor.dtype, tensor.shape)
        return Tensor(
            tensor.dtype, tensor.shape, True, eagerly="array", origin=call.site, cause=tensor.cause or call.site
        )
    if rows.only_arrays_have(name):
        return arrays.method(call, tensor)
    if name in ASSIGNMENTS:
        if tensor.variable:
            m.misuse(tensor, call.site, f"calls its `{name}`")
        new = call.first
        if tensor.variable == "tf" and isinstance(new, Tensor) and arithmetic.may_not_fit(new, tensor.dtype):
            m.emit(MixedTypes(call.site, new, tensor.dtype))
        m.work()
        surroundings.change(m, surroundings.VARIABLES, call.site)
        if tensor.whole:  # assigning to a slice gives the whole variable
            return replace(tensor.whole)
        if tensor.variable and not m.trace:
            return tensor
    if name == "get_shape":
        return shapes.static_shape(tensor, call.site)
    if name == "set_shape":
        _set_shape(call)
        return NONE
    if name == "to_tensor" and tensor.symbolic and not call.get(2, "shape"):
        return m.tensor(tensor.dtype, (tensor.dim(0), Dynamic(call.site), ...))
    if name == "ref":
        return Py("other")
    return m.tensor(tensor.dtype, tensor.shape if name in ASSIGNMENTS or "value" in name else ANY_SHAPE)


def freeze_if_lifted(call: Invocation, tensor: Tensor) -> None:
    """Under `tf.init_scope` a value can be read, but only the one that the variables give while tracing."""
    if call.m.context.lifted and not tensor.foldable:
        surroundings.freeze(call.m, surroundings.VARIABLES, call.site)


def _set_shape(call: Invocation) -> None:
    match call.site.node:
        case ast.Call(ast.Attribute(receiver)):
            shape = shapes.given(call.m, call.first, call.site)
            _learn(call.m, receiver, lambda old: replace(old, shape=shape), call.site)


def store(m: Machine, target: ast.Attribute, site: Site) -> None:
    if target.attr == logits.ATTRIBUTE:
        _learn(m, target.value, logits.restored, site)


def _learn(m: Machine, holder: ast.expr, learnt: Callable[[Tensor], Tensor], site: Site) -> None:
    """A tensor is changed in place, which shows in the local name that holds it."""
    match holder:
        case ast.Name(name) if name in m.frame.scope.slots and isinstance(
            old := m.interpreter.lookup(m, name, holder), Tensor
        ):
            m.poke(m.frame.scope, name, learnt(old), site)


def of_unknown(m: Machine, value: Value, name: str) -> Value:
    if name == "shape":
        return Items("shape", None, INT)
    if name in ("trainable_variables", "trainable_weights", "variables"):
        return m.new_list(Items("list", None, Tensor(variable="tf")))
    if name in ("dtype", "ndim"):
        return Py("other" if name == "dtype" else "int")
    return value if isinstance(value, Unknown) else m.unknown_from([value])


def unknown_method(call: Invocation, receiver: Value) -> Value:
    """A few method names suggest what the receiver is. That settles it only for a parameter that no call shows."""
    m, name = call.m, call.name
    if not (isinstance(receiver, Unknown) and receiver.assumed) and (name in _KNOWN_BY_METHOD or name in _OF_TENSORS):
        m.emit(UnseenCall(call.site, bool(call.tensors)))
    if kind := _KNOWN_BY_METHOD.get(name):
        return objects.method(call, objects.ready_made(m, kind, call.site))
    is_suspect = isinstance(receiver, Unknown) and receiver.suspect
    if name in _OF_TENSORS:
        return method(
            call, Tensor(symbolic=is_suspect and m.trace is not None, variable="tf" if name in ASSIGNMENTS else None)
        )
    if name == "reshape" and not m.trace:
        return arrays.method(call, m.array())
    if rows.only_arrays_have(name) and not m.trace:
        return (
            m.array(dtypes.named(call.first) if name == "astype" else None)
            if name not in ("copy", "item", "tolist")
            else receiver
        )
    return unfollowed.unseen(m, [receiver, *call.args], call.kwargs, call.site)
