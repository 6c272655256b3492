"""Indexing, and assignment to items."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.analysis.domain import contents, specials, surroundings, unfollowed
from tf_hybrid_nb.analysis.domain.events import (
    ArrayIndexing,
    ItemAssignment,
    MixedTypes,
    ShapeMisfit,
    TensorIndex,
    UnseenCall,
)
from tf_hybrid_nb.analysis.domain.lattice import count, element, join_all, members, primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine, may_be_symbolic
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    CONTENT,
    KEYS,
    UNKNOWN,
    Array,
    Attributes,
    DictObject,
    Instance,
    Items,
    ListObject,
    Py,
    Slice,
    Symbol,
    Table,
    Tensor,
    Unknown,
    Value,
)
from tf_hybrid_nb.analysis.interpreter import attributes, calls
from tf_hybrid_nb.analysis.models import arithmetic, frames, shapes
from tf_hybrid_nb.syntax.source import Site


def load(m: Machine, receiver: Value, index: Value, site: Site) -> Value:
    if own := specials.call(m, receiver, "getitem", site, index):
        return own
    if specials.call(m, receiver, "missing", site, index):
        return m.unknown_from([receiver, index])
    if not isinstance(receiver, DictObject):
        index = specials.call(m, index, "index", site) or index
    if isinstance(receiver, Tensor):
        return _of_tensor(m, receiver, index, site)
    tensors = _note_index(m, receiver, index, site)
    match receiver:
        case Array():
            shape = shapes.indexed(m, receiver, index, site)
            if tensors:
                return Tensor(receiver.dtype, shape, True, eagerly="array", origin=site, cause=tensors[0].cause or site)
            is_view = not any(isinstance(part, (Array, ListObject)) for part in shapes.index_parts(index))
            return Array(receiver.dtype, shape, receiver.storage) if is_view else m.array(receiver.dtype, shape)
        case ListObject():
            found = _of_sequence(m, m.items(receiver, site.node), index)
            return m.new_list(found, site) if isinstance(index, Slice) and isinstance(found, Items) else found
        case Items():
            if m.context.control and shapes.lacks_size(receiver, index):
                m.emit(ShapeMisfit(site))
            return _of_sequence(m, receiver, index)
        case DictObject():
            return contents.of_dict(m, receiver, index, site) or _default(m, receiver, index, site)
        case Py(kind="str"):
            return Py("str", varies=max(receiver.varies, index.varies if isinstance(index, Py) else 1))
        case Instance(kind="frame" | "opaque"):
            m.read(receiver, CONTENT, site.node)
            return frames.item(m, receiver, index, site) if receiver.kind == "frame" else receiver
        case Symbol(name="numpy.r_" | "numpy.c_" | "numpy.mgrid"):
            return calls.call(m, receiver, [index], {}, site)
        case Symbol(name="os.environ"):
            surroundings.freeze(m, surroundings.environment_variable(index), site)
            return Py("str")
        case Symbol():
            return receiver
    return m.unknown_from([receiver, index])


def _note_index(m: Machine, receiver: Value, index: Value, site: Site) -> tuple[Tensor, ...]:
    if isinstance(receiver, DictObject):
        m.misuse(index, site, "uses it as a dict's key")
    tensors = tuple(each for each in m.tensors([index]) if not each.is_size or isinstance(receiver, DictObject))
    if tensors and isinstance(receiver, Unknown):
        if not receiver.suspect:
            m.emit(UnseenCall(site))
    elif tensors:
        m.touch(tensors)
        m.emit(TensorIndex(site, m.frozen(receiver), index, tensors))
    return tensors


def _of_tensor(m: Machine, tensor: Tensor, index: Value, site: Site) -> Value:
    parts = shapes.index_parts(index)
    if tensor.vague and isinstance(index, Py):
        return replace(tensor, shape=ANY_SHAPE)
    if m.trace and tensor.eagerly == "array" and any(_is_fancy(m, part, site, len(parts)) for part in parts):
        m.emit(ArrayIndexing(site, tensor, index))
    for bound in m.leaves(parts):
        if isinstance(bound, Tensor) and bound.eagerly == "number" and bound.dtype == "float32":
            m.emit(MixedTypes(site, bound, "int32"))
    if m.context.control and shapes.out_of_range(tensor, parts):
        m.emit(ShapeMisfit(site))
    part = arithmetic.derived(m, tensor.dtype, shapes.indexed(m, tensor, index, site), [tensor])
    part.whole = tensor if tensor.variable or tensor.was_variable else None
    part.is_size = tensor.is_size and isinstance(index, Py)
    return part


def _is_fancy(m: Machine, part: Value, site: Site, parts: int) -> bool:
    if not isinstance(part, (Array, Tensor, ListObject)):
        return False
    described = shapes.describe(m, part, site)
    if described.dtype == "bool":
        return parts > 1
    return described.rank != 0 and (
        described.rank is not None or not isinstance(part, Tensor) or part.eagerly == "array"
    )


def _of_sequence(m: Machine, items: Items, index: Value) -> Value:
    if isinstance(index, Slice):
        bounds = (index.start, index.stop, index.step)
        known = [each.value for each in bounds if isinstance(each, Py) and each.known and each.kind in ("int", "none")]
        if len(known) == len(bounds) and known[2] != 0:
            if items.items is not None:
                return sequence(items.kind, items.items[slice(*known)])
            if items.kind == "shape":
                return Items("shape", None, Py("int"))
        size = shapes.sliced(shapes.as_dim(items.length), index, None)
        return Items(items.kind, None, element(items), shapes.size(size))
    if isinstance(index, Py) and index.known and index.kind in ("int", "bool"):
        if items.items is not None and -len(items.items) <= index.value < len(items.items):
            return items.items[int(index.value)]
        if items.kind == "shape":
            return items.leading[int(index.value)] if 0 <= index.value < len(items.leading) else items.element
    chosen = element(items)
    if isinstance(chosen, Py) and not chosen.known:
        varies = index.varies if isinstance(index, Py) else m.repeats
        return Py(chosen.kind, varies=min(chosen.varies, m.repeats if varies == 1 else varies, count(items.length)))
    return chosen


def _default(m: Machine, owner: DictObject, key: Value, site: Site) -> Value:
    factory = m.peek(owner, contents.DEFAULT_FACTORY)
    if factory is None:
        return UNKNOWN
    value = calls.call(m, factory, [], {}, site)
    store(m, owner, key, value, site)
    return value


def store(m: Machine, receiver: Value, index: Value, value: Value, site: Site) -> None:
    index = primary(index)
    match receiver:
        case Tensor():
            if not receiver.vague:
                m.emit(ItemAssignment(site, receiver, m.frozen(value)))
            return
        case Instance() if specials.call(m, receiver, "setitem", site, index, value):
            return
    _note_index(m, receiver, index, site)
    match receiver:
        case Array():
            m.misuse(receiver, site, "changes it in place")
            m.touch([value])
            if m.tensors([value]):
                m.emit(ItemAssignment(site, receiver, m.frozen(value)))
            elif receiver.storage:
                m.write(receiver.storage, CONTENT, Unknown(), site, "item", value)
        case ListObject():
            m.write(receiver, CONTENT, _replaced(m.items(receiver), index, value), site, "item", value)
        case Attributes():
            attributes.store_any(m, receiver.owner, index, value, site)
        case Symbol(name="os.environ"):
            surroundings.change(m, surroundings.environment_variable(index), site)
        case DictObject():
            _store_entry(m, receiver, index, value, site)
        case Instance():
            m.write(receiver, CONTENT, Unknown(), site, "item", value)
        case Unknown() if m.trace:
            if may_be_symbolic(receiver) or m.tensors([value]):
                m.emit(UnseenCall(site))


def _replaced(items: Items, index: Value, value: Value) -> Items:
    known = items.items
    if (
        known is not None
        and isinstance(index, Py)
        and index.known
        and index.kind == "int"
        and -len(known) <= index.value < len(known)
    ):
        position = index.value % len(known)
        return sequence(items.kind, (*known[:position], value, *known[position + 1 :]))
    return Items(items.kind, None, join_all([*members(items), value]), items.length)


def _store_entry(m: Machine, owner: DictObject, key: Value, value: Value, site: Site) -> None:
    if not isinstance(key, Py) or not key.known:
        if isinstance(key, (Py, Unknown)):  # any other key is none of the known ones
            unfollowed.overwrite(m, owner, value, site, surely=True)
        contents.add_unnamed(m, owner, value, site)
        return
    if m.peek(owner, key.value) is None:
        m.poke(owner, KEYS, Table((*m.rows(owner, KEYS), key)), site)
    m.write(owner, key.value, value, site, "item")
