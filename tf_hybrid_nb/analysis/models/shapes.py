"""Static shapes: reading them, and following them through broadcasting and indexing."""

from __future__ import annotations

from itertools import zip_longest

from tf_hybrid_nb.analysis.domain import dtypes
from tf_hybrid_nb.analysis.domain.lattice import join_all, members, primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    INT,
    Absent,
    Array,
    Dim,
    Dynamic,
    Items,
    ListObject,
    Py,
    Shape,
    Shaped,
    Slice,
    Tensor,
    Value,
    Varying,
    constant,
)
from tf_hybrid_nb.knowledge.dtypes import TENSORFLOW_DEFAULTS
from tf_hybrid_nb.syntax.source import Site

_MAX_DEPTH = 5
_LARGEST_SIZE = 2**31


def size(dim: Dim, read: Site | None = None) -> Py:
    if isinstance(dim, int):
        return constant(dim)
    if isinstance(dim, Varying):
        return Py("int", varies=dim.sizes)
    return Py("int", absent=Absent(read, dim.site)) if dim and read else INT


def as_dim(value: Value, site: Site | None = None) -> Dim:
    """A size that the code gives. With `site`, one that depends on a tensor's value is lost there."""
    value = primary(value)
    if isinstance(value, Py):
        if value.known:
            return value.value if value.kind == "int" and 0 <= value.value < _LARGEST_SIZE else None
        return Varying(value.varies) if value.varies > 1 else None
    return Dynamic(site) if site and depends_on_data(value) else None


def depends_on_data(value: Value) -> bool:
    return isinstance(value, Tensor) and value.valueless and not value.foldable


def length(value: Shaped) -> Py:
    return size(value.dim(0))


def static_shape(value: Shaped, read: Site) -> Items:
    sizes = tuple(size(value.dim(axis), read) for axis in range(len(value.shape) - (value.rank is None)))
    if value.rank is not None:
        return sequence("shape", sizes)
    each = sizes[0] if lost_rank(value) else INT
    return Items("shape", None, each, each, leading=sizes)


def lost_rank(value: Shaped) -> Site | None:
    """The operation after which a graph does not know how many dimensions there are."""
    first = value.dim(0)
    return first.site if value.rank is None and isinstance(first, Dynamic) and first.rank_too else None


def given(m: Machine, value: Value | None, site: Site) -> Shape:
    """A shape that the code gives as a size, a sequence of sizes or a tensor."""
    found = m.frozen(primary(value)) if value else None
    if isinstance(found, Items):
        if found.items is None:
            return (*(as_dim(each, site) for each in found.leading), ...)
        return tuple(as_dim(each, site) for each in found.items)
    if isinstance(found, Py) and found.kind != "none":
        return (as_dim(found),)
    return (Dynamic(site), ...) if found and depends_on_data(found) else ANY_SHAPE


def describe(
    m: Machine, value: Value, site: Site, defaults: dict[str, str] = TENSORFLOW_DEFAULTS, depth: int = 0
) -> Shaped:
    """The dtype and shape that a value has once it is converted."""
    value = primary(value)
    if isinstance(value, Shaped):
        return value
    if isinstance(value, Py):
        return Shaped(defaults.get(value.kind), ())
    items = m.items(value, site.node) if isinstance(value, ListObject) else value
    if not isinstance(items, Items) or depth > _MAX_DEPTH:
        return Shaped()
    if items.items == ():
        return Shaped(defaults["float"], (0,))
    each = join_all(members(items))
    if isinstance(primary(each), ListObject):
        rows = [describe(m, row, site, defaults, depth + 1) for row in members(items)[:4]]
        inner = Shaped(next((row.dtype for row in rows if dtypes.is_float(row.dtype)), rows[0].dtype), rows[0].shape)
    else:
        inner = describe(m, each, site, defaults, depth + 1)
        if defaults is not TENSORFLOW_DEFAULTS and not isinstance(primary(each), Items):  # numpy promotes the items
            kinds = [Shaped(describe(m, one, site, defaults, depth + 1).dtype) for one in members(items)]
            inner = inner if len({one.dtype for one in kinds}) < 2 else Shaped(dtypes.promoted(kinds), inner.shape)
    return Shaped(inner.dtype, (as_dim(items.length), *inner.shape))


def without_first(shape: Shape) -> Shape:
    return shape if shape == ANY_SHAPE else shape[1:]


def unknown_rank(m: Machine, site: Site) -> Shape:
    return (Dynamic(site, rank_too=True), ...) if m.trace else ANY_SHAPE


def from_data(m: Machine, site: Site) -> Dim:
    """A size that only an eager tensor has."""
    return Dynamic(site) if m.trace else None


def keeping_first(value: Shaped) -> Shape:
    return ANY_SHAPE if value.dim(0) is None else (value.dim(0), ...)


def broadcast(a: Shaped, b: Shaped) -> Shape:
    if a.shape == b.shape or b.shape == ():
        return a.shape
    if a.shape == ():
        return b.shape
    if a.rank is None or b.rank is None:
        unsettled = next(
            (each for each in (a, b) if each.rank is None and isinstance(each.dim(0), (Dynamic, Varying))), None
        )
        return keeping_first(unsettled) if unsettled else ANY_SHAPE
    pairs = zip_longest(a.shape[::-1], b.shape[::-1], fillvalue=1)
    return tuple(y if x == 1 or (y != 1 and (isinstance(y, int) or x is None)) else x for x, y in pairs)[::-1]


def matmul(a: Shaped, b: Shaped) -> Shape:
    if a.rank is None or b.rank is None or 0 in (a.rank, b.rank) or b.rank > a.rank > 1:
        return keeping_first(a) if a.rank != 1 else ANY_SHAPE
    return a.shape[:-1] if b.rank == 1 else (*a.shape[:-1], b.dim(-1))


def index_parts(index: Value) -> tuple[Value, ...]:
    is_tuple = isinstance(index, Items) and index.kind == "tuple" and index.items is not None
    return tuple(map(primary, members(index))) if is_tuple and isinstance(index, Items) else (index,)


def sliced(dim: Dim, part: Slice, site: Site | None) -> Dim:
    bounds = (part.start, part.stop, part.step)
    if site and any(map(depends_on_data, bounds)):
        return Dynamic(site)
    scalars = [each for each in bounds if isinstance(each, Py)]
    known = [each.value for each in scalars if each.known and each.kind in ("int", "none")]
    if part.width and not (isinstance(dim, int) and len(known) == len(bounds)):
        return as_dim(part.width)
    if len(known) == len(bounds) and known[2] != 0:
        return (
            len(range(dim)[slice(*known)])
            if isinstance(dim, int)
            else dim
            if known[1] is None or known[1] < 0 or isinstance(dim, Dynamic)
            else None
        )
    varying = [each.varies for each in scalars if each.varies > 1]
    if len(varying) == 1 and len(scalars) == len(bounds):  # where both ends move, the width is likely fixed
        return Varying(varying[0])
    return dim if isinstance(dim, Dynamic) else None


def indexed(m: Machine, value: Shaped, index: Value, site: Site) -> Shape:
    parts = index_parts(index)
    result: list[Dim] = []
    axis = 0
    for position, part in enumerate(parts):
        if isinstance(part, Slice):
            result.append(sliced(value.dim(axis), part, site))
        elif isinstance(part, Py) and part.kind == "none":
            result.append(1)
            continue
        elif isinstance(part, Py) and part.value is ...:
            if value.rank is None:
                return (*result, ...) if result else keeping_first(value)
            skipped = (
                value.rank
                - axis
                - sum(not (isinstance(each, Py) and each.kind == "none") for each in parts[position + 1 :])
            )
            result += [value.dim(each) for each in range(axis, axis + skipped)]
            axis += skipped - 1
        elif not isinstance(part, Py):
            picks = describe(m, part, site)
            if picks.dtype == "bool":
                result.append(selection(m, part, site))
                if picks.rank is None:
                    return (*result, ...)
                axis += picks.rank - 1
            elif picks.rank != 0:
                if picks.rank is None or len(parts) > 1:
                    return (*result, picks.dim(0), ...) if result or picks.dim(0) else ANY_SHAPE
                result += [picks.dim(each) for each in range(picks.rank)]
        axis += 1
    return (*result, *(value.shape[axis:] or (() if value.rank is not None else ANY_SHAPE)))


def selection(m: Machine, mask: Value, site: Site) -> Dim:
    """The number of elements that a mask keeps."""
    if m.trace:
        return Dynamic(site) if m.tensors([mask]) else None
    return Varying(m.repeats) if m.repeats > 1 and isinstance(mask, (Array, Tensor)) else None


def lacks_size(shape: Items, index: Value) -> bool:
    if shape.kind != "shape" or shape.items is None or not (isinstance(index, Py) and isinstance(index.value, int)):
        return False
    return not -len(shape.items) <= index.value < len(shape.items)


def out_of_range(value: Shaped, parts: tuple[Value, ...]) -> bool:
    for axis, part in enumerate(parts):
        if isinstance(part, Py) and part.kind != "int":
            return False
        dim = value.dim(axis)
        if value.rank is not None and axis >= value.rank:
            return True
        if isinstance(part, Py) and part.known and isinstance(dim, int) and not -dim <= part.value < dim:
            return True
    return False
