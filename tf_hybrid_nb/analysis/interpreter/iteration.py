"""What iterating over a value gives."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.analysis.domain.events import Iteration, MethodCall
from tf_hybrid_nb.analysis.domain.lattice import join_all, options, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    CONTENT,
    KEYS,
    MANY,
    STR,
    Array,
    DictObject,
    Instance,
    Items,
    ListObject,
    OneOf,
    Py,
    Tensor,
    Value,
)
from tf_hybrid_nb.analysis.interpreter import attributes, calls
from tf_hybrid_nb.analysis.models import datasets, frames, shapes
from tf_hybrid_nb.syntax.source import Site


def runs_in_graph(value: Value) -> bool:
    """Whether AutoGraph turns a `for` over it into a graph's loop."""
    if isinstance(value, Tensor):
        return value.variable != "keras" and not value.vague
    return isinstance(value, Instance) and value.kind in ("dataset", "iterator")


def graph_element(m: Machine, value: Value, site: Site) -> Value:
    if isinstance(value, Tensor):
        m.touch([value])
        return replace(_row(m, value), foldable=False)
    assert isinstance(value, Instance)
    return datasets.element(m, value, site)


def _row(m: Machine, tensor: Tensor) -> Tensor:
    row = m.tensor(tensor.dtype, shapes.without_first(tensor.shape))
    row.eagerly, row.origin, row.cause, row.layers = tensor.eagerly, tensor.origin, tensor.cause, tensor.layers
    row.or_array = tensor.or_array
    return row


def iterate(m: Machine, value: Value, site: Site, how: str) -> Items:
    """Iterate as Python does. That raises for a tensor or a dataset while tracing."""
    match value:
        case Items():
            return value
        case ListObject():
            return m.items(value, site.node)
        case DictObject():
            keys = [key for key in m.rows(value, KEYS) if m.peek(value, key.value)]
            return (
                Items("iterator", None, STR) if CONTENT in m.entries(value, site.node) else sequence("iterator", keys)
            )
        case Tensor(vague=True):
            return Items("iterator", None, replace(value, shape=ANY_SHAPE))
        case Tensor():
            m.touch([value])
            if not m.context.lifted and value.layers is None:
                m.emit(Iteration(site, value, how))
            return Items("iterator", None, _row(m, value), shapes.length(value))
        case Array():
            row = Array(value.dtype, shapes.without_first(value.shape), value.storage)
            return Items("iterator", None, row, shapes.length(value))
        case Py(kind="str"):
            return Items("iterator", None, Py("str", varies=MANY), Py("int", varies=value.varies))
        case Instance():
            return _iterate_instance(m, value, site, how)
        case OneOf():
            iterable = [each for each in value.options if not (isinstance(each, Py) and each.kind != "str")]
            found = join_all(replace(iterate(m, each, site, how), kind="iterator", cls=None) for each in iterable)
            return found if isinstance(found, Items) else Items("iterator", None)
    return Items("iterator", None, m.unknown_from([value]))


def _iterate_instance(m: Machine, value: Instance, site: Site, how: str) -> Items:
    if value.kind in ("dataset", "iterator"):
        if not m.context.lifted:
            m.emit(Iteration(site, value, how))
        return Items("iterator", None, datasets.element(m, value, site), datasets.length(m, value))
    if value.kind in ("generator", "file"):
        m.emit(MethodCall(site, "__next__", receiver=value, outer=m.is_outer(value)))
        content = options(m.peek(value, CONTENT) or STR)[0]
        return content if isinstance(content, Items) else Items("iterator", None, content)
    if value.kind == "frame":
        return frames.iterate(m, value, site)
    if start := attributes.own_attribute(m, value, "__iter__", site):
        iterator = calls.call(m, start, [], {}, site)
        step = isinstance(iterator, Instance) and attributes.own_attribute(m, iterator, "__next__", site)
        if step:
            return Items("iterator", None, calls.call(m, step, [], {}, site))
        if iterator is not value:
            return iterate(m, iterator, site, how)
    if get := attributes.own_attribute(m, value, "__getitem__", site):
        return Items("iterator", None, calls.call(m, get, [Py("int", varies=MANY)], {}, site))
    if value.kind == "opaque":  # it may be a stream, of which each pass takes more
        m.emit(MethodCall(site, "__next__", receiver=value, outer=m.is_outer(value)))
    return Items("iterator", None, m.unknown_from([value]))
