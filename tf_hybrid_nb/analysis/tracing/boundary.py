"""What `tf.function` does to arguments on the way in, and to results on the way out."""

from __future__ import annotations

import ast
import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from tf_hybrid_nb.analysis.domain import contents, inheritance, rows
from tf_hybrid_nb.analysis.domain.events import Argument, Result, UnseenCall
from tf_hybrid_nb.analysis.domain.lattice import join_all, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    DEQUE,
    Array,
    Binding,
    Bound,
    DictObject,
    Dynamic,
    Function,
    Instance,
    Items,
    ListObject,
    OneOf,
    Py,
    Shaped,
    Symbol,
    Tensor,
    Unknown,
    Value,
    Varying,
    Wrapped,
)
from tf_hybrid_nb.analysis.models import frames, logits
from tf_hybrid_nb.analysis.tracing import signatures
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_MAX_DEPTH = 4
_RETURNABLE = ("dataset", "iterator", "tensor-array", "tensorflow")


def arguments(
    m: Machine, definition: Definition, given: dict[str, Value], graph: Wrapped | None, call: Site | None
) -> dict[str, Value]:
    declared = graph.options.get("input_signature") if graph else None
    specs = list(declared.items or ()) if isinstance(declared, Items) else []
    converted: dict[str, Value] = {}
    for position, (name, value) in enumerate(given.items()):
        parameter = definition.site.at(definition.parameters[name])
        if position == 0 and definition.cls and isinstance(value, (Instance, Items)) and value.cls:
            if isinstance(value, Items) or not inheritance.can_own_graphs(value.cls) or _hashes_tensors(m, value):
                m.emit(Argument(parameter, value, "receiver", call))
            converted[name] = value
        elif (
            specs and isinstance(spec := specs.pop(0), Instance) and isinstance(shaped := m.peek(spec, CONTENT), Shaped)
        ):
            eagerly: Literal["array", "number"] | None = "array" if isinstance(value, Array) else None
            if isinstance(value, Shaped) and not _fits(value, shaped):
                m.emit(Argument(parameter, value, "signature", call))
            converted[name] = Tensor(shaped.dtype, shaped.shape, True, eagerly=eagerly, origin=parameter)
        else:
            converted[name] = made = _convert(m, _relaxed(value, graph), parameter, call)
            if isinstance(made, DictObject) and parameter.node is definition.node.args.kwarg:
                made.born = sys.maxsize  # each call has its own
    return converted


def _fits(value: Shaped, spec: Shaped) -> bool:
    """An array is converted to the declared dtype. A tensor is not."""
    if isinstance(value, Tensor) and value.dtype and spec.dtype and value.dtype != spec.dtype:
        return False
    if value.rank is None or spec.rank is None:
        return True
    sizes = zip(value.shape, spec.shape, strict=False)
    return value.rank == spec.rank and not any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in sizes)


def with_sizes_of(value: Value, earlier: Sequence[Value | None]) -> Value:
    """A size that differs from that of an earlier trace varies."""
    if not isinstance(value, Shaped):
        return value
    alike = [Array(None, each.shape) for each in earlier if isinstance(each, Shaped) and each.rank == value.rank]
    joined = join_all([Array(None, value.shape), *alike])
    return replace(value, shape=joined.shape) if isinstance(joined, Array) else value


def relaxes_shapes(graph: Wrapped | None) -> bool:
    flags = (graph.options.get(name) for name in ("reduce_retracing", "experimental_relax_shapes")) if graph else ()
    return any(isinstance(flag, Py) and flag.value is True for flag in flags)


def _relaxed(value: Value, graph: Wrapped | None) -> Value:
    if isinstance(value, Tensor) and not value.symbolic and not value.variable:  # an eager tensor has every size
        sizes = (None if isinstance(dim, Dynamic) and not dim.by_keras else dim for dim in value.shape)
        value = replace(value, shape=tuple(sizes))
    if isinstance(value, (Tensor, Array)) and graph and graph.site and relaxes_shapes(graph):
        free = Dynamic(graph.site)
        return replace(value, shape=tuple(free if isinstance(dim, Varying) else dim for dim in value.shape))
    return value


def _convert(m: Machine, value: Value, parameter: Site, call: Site | None, depth: int = 0) -> Value:
    def inner(part: Value) -> Value:
        return _convert(m, part, parameter, call, depth + 1) if depth < _MAX_DEPTH else Unknown(suspect=True)

    match value:
        case Tensor(variable=None):
            if value.layers is not None:
                m.work()
                m.emit(Argument(parameter, value, "keras-tensor", call))
            mask, behind = parameter if value.mask else None, logits.crossing(value.logits, parameter)
            made = Tensor(value.dtype, value.shape, True, vague=value.vague, mask=mask, logits=behind)
            made.small, made.or_array, made.origin = value.small, value.or_array, parameter if value.or_array else None
            return made
        case Array():
            return Tensor(value.dtype, value.shape, True, eagerly="array", origin=parameter)
        case Instance(kind="frame"):
            return Tensor(frames.dtype_of(m, value), symbolic=True, eagerly="array", origin=parameter)
        case Instance(kind="generator", site=Site() as made) if call and made.node in walk(call.node):
            own = m.instance("generator", "", made)
            own.slots, own.born = value.slots, sys.maxsize  # each call has its own
            return own
        case Instance() if _is_unhashable(value):
            m.emit(Argument(parameter, value, "unhashable", call))
        case Instance() if rows.is_of_unknown_class(value):  # it may be an array
            return Unknown(True)
        case Unknown():
            return Unknown(True, value.assumed)
        case Py():
            return Py(value.kind, value.value, value.varies)
        case Items(items=None):
            return Items(value.kind, None, inner(value.element), value.length, value.cls, value.leading)
        case Items(items=tuple(items)):
            return sequence(value.kind, [inner(each) for each in items], value)
        case ListObject():
            content = _convert(m, m.items(value), parameter, call, depth)
            assert isinstance(content, Items)
            if content.kind == "set" or m.peek(value, DEQUE):
                m.emit(Argument(parameter, content, "unhashable", call))
            return m.new_list(content, parameter)
        case DictObject():
            return m.new_dict({key: inner(each) for key, each in m.entries(value).items()}, parameter)
        case OneOf():
            return join_all(inner(each) for each in value.options)
        case Instance(cls=cls) if cls and (fields := signatures.fields(m, value)) is not None:
            if not inheritance.is_composite(cls):
                options = cls.dataclass or {}
                if (options["frozen"] or options["unsafe_hash"]) and not _holds_unhashable(m, value):
                    return value
                m.emit(Argument(parameter, value, "dataclass", call))
            copy = Instance(value.kind, value.library, value.site, value.copies, cls)
            copy.slots = {**value.slots, **{name: Binding(inner(each), parameter) for name, each in fields.items()}}
            return copy
    return value


def _hashes_tensors(m: Machine, value: Instance) -> bool:
    return bool(value.cls and value.cls.dataclass and value.cls.dataclass["eq"]) and _holds_unhashable(m, value)


def _is_unhashable(value: Instance) -> bool:
    if value.cls:
        return (
            inheritance.defines(value.cls, "__eq__")
            and not inheritance.defines(value.cls, "__hash__")
            and not inheritance.is_composite(value.cls)
        )
    return value.library.endswith("Namespace")


def _holds_unhashable(m: Machine, value: Value, depth: int = 0) -> bool:
    if isinstance(value, Instance) and depth < _MAX_DEPTH and (fields := signatures.fields(m, value)) is not None:
        return any(_holds_unhashable(m, each, depth + 1) for each in fields.values())
    if isinstance(value, Items):
        return any(isinstance(leaf, Shaped) for leaf in m.leaves([value]))
    return isinstance(value, (Shaped, ListObject, DictObject))


def check_result(m: Machine, definition: Definition, returns: Sequence[Binding], result: Value) -> None:
    if definition.is_generator:
        m.emit(Result(definition.site, result, "generator"))
        return
    for value, site, _ in returns:
        if site:
            _check_part(m, value, site)


def _needs_double(number: Py) -> bool:
    """Whether float32, as which a graph returns it, would lose whole units of it, or all of it."""
    size = abs(number.value) if number.known and number.kind == "float" else 0
    return 0 < size < 1e-38 or (2**24 < size < math.inf and math.frexp(size)[0] * 2**24 % 1 != 0 and size % 1000 != 0)


def _is_shared(m: Machine, value: Value) -> bool:
    """Whether it can change, and the caller can reach it in another way too."""
    if isinstance(value, ListObject | DictObject):
        return m.is_outer(value) or (value.site is not None and isinstance(value.site.node, ast.arg))
    return (isinstance(value, Array) and value.rank != 0 and m.is_outer(value)) or bool(
        getattr(value, "variable", None)
    )


def _check_part(m: Machine, value: Value, site: Site, depth: int = 0) -> None:
    inside: Sequence[Value] = ()
    if _is_shared(m, value):
        m.emit(Result(site, value, "shared"))
    match m.frozen(value):
        case Py(kind="str") | Tensor(dtype="string", eagerly="number"):
            m.emit(Result(site, value, "string"))
        case Py() as scalar:
            m.need_number(scalar, site)
            if scalar.numeric:
                m.emit(Result(site, value, "double" if _needs_double(scalar) else "number"))
        case Array():
            m.emit(Result(site, value, "number"))
        case Instance(kind="generator") | Items(kind="iterator"):
            m.emit(Result(site, value, "generator"))
        case Items(kind="set") | Symbol():
            m.emit(Result(site, value, "object"))
        case Tensor() as tensor:
            m.touch([tensor])
            if tensor.eagerly and not tensor.cause:
                m.emit(Result(site, value, "number"))
        case Items() as items:
            inside = (items.element,) if items.items is None else items.items
        case DictObject() as entries:
            inside = list(m.entries(entries).values())
            if len({isinstance(key, str) for key in m.entries(entries) if key is not CONTENT}) > 1:
                m.emit(Result(entries.site or site, value, "keys"))
            if m.peek(entries, contents.DEFAULT_FACTORY):
                m.emit(Result(entries.site or site, value, "default"))
        case OneOf(options=inside):
            pass
        case Instance(cls=cls) as instance if cls and cls.dataclass is not None and not inheritance.is_composite(cls):
            m.emit(Result(site, instance, "dataclass"))
        case Instance(library="builtins.dict" | "builtins.list" | "collections.OrderedDict"):
            pass
        case Instance() as made if rows.is_of_unknown_class(made):
            m.emit(UnseenCall(made.site or site, with_tensors=False))
        case Instance(cls=cls, kind=kind) if kind not in _RETURNABLE and not (cls and inheritance.is_composite(cls)):
            m.emit(Result(site, value, "object"))
        case Function() | Bound():
            m.emit(Result(site, value, "object"))
    if depth < _MAX_DEPTH:
        for each in inside:
            _check_part(m, each, site, depth + 1)
