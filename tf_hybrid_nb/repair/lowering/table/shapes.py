"""Functions that convert, move or pick elements."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline, Filler
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.table.reductions import flattened, one_axis, reduced_rank
from tf_hybrid_nb.repair.lowering.table.row import row
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    Term,
    alike,
    array,
    as_asked,
    cast,
    common,
    constant,
    display,
    formula,
    is_in_range,
    known,
    literal,
    named_dtype,
    operand,
    python_value,
    rank_of,
    tf,
    tnp,
    twice,
)

_NO_ROOM = "numpy refuses a number that the integer dtype cannot hold, and `tf.cast` does not"
OUT_OF_RANGE = "an index that is out of range may give a value, where numpy raises `IndexError`"


def as_array(term: Term) -> Term:
    """The operand, in the dtype that `np.asarray` gives it."""
    term = operand(term)
    dtype = common(term)
    return replace(array((cast(term, dtype) if dtype else term).code, dtype, term.rank), span=term.span)


def as_shape(shape: Term) -> tuple[Filler, int | None]:
    """A shape argument and its length. TensorFlow wants a list where numpy also takes one number."""
    if shape.kind == "number" or shape.rank == 0:
        return formula("[$size]", size=shape), 1
    if shape.kind not in ("sequence", "array", "tensor"):
        raise Decline("a shape is not known to be a number or a list")
    sizes = shape.items or ()
    if len({size.dtype for size in sizes if size.is_tensor}) > 1:
        return alike(shape, sizes, "int32"), len(sizes)
    return shape.code, None if shape.items is None else len(sizes)


@row("array asarray copy", "x")
def converted(object: Term, dtype: Term = NONE) -> Term:
    return as_array(object) if dtype.is_none else _astype(object, dtype)


@row(".astype", 'x, "int32"')
def _astype(a: Term, dtype: Term, *, copy: Term = NONE) -> Term:
    a, name = operand(a), named_dtype(dtype)
    made = as_asked(a, name)
    result = replace(array(made.code, name, a.rank), span=made.span)
    is_checked = a.kind == "number" and name in dtypes.INTEGERS  # numpy converts an array as TensorFlow does
    return result.unless(not is_checked or a.bounds.fits(name), _NO_ROOM)


@row(".copy", "a")
def _copy(a: Term) -> Term:
    return a


def _scalar_type(dtype: str) -> None:
    @row(dtype, "labels")
    def write(value: Term, /) -> Term:
        return _astype(value, constant(dtype))


for _dtype in ("float16", "float32", "float64", "int32", "int64", "uint8"):
    _scalar_type(_dtype)


@row("reshape", "x, (-1, 1)")
def _reshape(a: Term, /, shape: Term = NONE, *, newshape: Term = NONE) -> Term:
    a = as_array(a)
    sizes, rank = as_shape(newshape if shape.is_none else shape)
    return array(tf("reshape", a, sizes), a.dtype, rank)


@row(".reshape", "x, -1, 1")
def _reshape_method(a: Term, first: Term, /, *others: Term) -> Term:
    return _reshape(a, display([first, *others]) if others else first)


@row("ravel .ravel .flatten", "x")
def _ravel(a: Term) -> Term:
    return flattened(as_array(a))


@row("transpose", "x")
def _transpose(a: Term, axes: Term = NONE) -> Term:
    a = as_array(a)
    if axes.is_none:
        return a.written(tf("transpose", a))
    plain = axes.items and all(isinstance(axis.constant, int) and axis.constant >= 0 for axis in axes.items)
    if not plain:
        order = formula("[axis % $rank for axis in $axes]", rank=str(rank_of(a)), axes=python_value(axes))
        return a.written(tf("transpose", a, order))
    return a.written(tf("transpose", a, axes))


@row(".transpose", "x, 1, 0")
def _transpose_method(a: Term, /, *axes: Term) -> Term:
    return _transpose(a, NONE if not axes else axes[0] if axes[0].kind != "number" else display(axes))


@row("swapaxes .swapaxes", "x, 0, 1")
def _swapaxes(a: Term, axis1: Term, axis2: Term) -> Term:
    a = as_array(a)
    return a.written(tnp("swapaxes", a, one_axis(axis1), one_axis(axis2)))


@row("moveaxis", "x, 0, -1")
def _moveaxis(a: Term, source: Term, destination: Term) -> Term:
    a = as_array(a)
    return a.written(tnp("moveaxis", a, python_value(source), python_value(destination)))


@row("squeeze .squeeze", "x")
def _squeeze(a: Term, axis: Term = NONE) -> Term:
    a = as_array(a)
    rank = reduced_rank(a, axis) if not axis.is_none or a.rank == 0 else None
    return array(tf("squeeze", a, axis=axis), a.dtype, rank)


@row("expand_dims", "x, 0")
def _expand_dims(a: Term, axis: Term) -> Term:
    a = as_array(a)
    return array(tf("expand_dims", a, one_axis(axis)), a.dtype, None if a.rank is None else a.rank + 1)


def _at_least(rank: int) -> None:
    @row(f"atleast_{rank}d", "v")
    def write(a: Term, /) -> Term:
        a = as_array(a)
        return array(tnp(f"atleast_{rank}d", a), a.dtype, None if a.rank is None else max(a.rank, rank))


_at_least(1)
_at_least(2)


@row("broadcast_to", "v, (2, 3)")
def _broadcast_to(array: Term, shape: Term) -> Term:
    a, (sizes, rank) = as_array(array), as_shape(shape)
    return replace(a.written(tf("broadcast_to", a, sizes)), rank=rank)


@row("tile", "x, (2, 1)")
def _tile(A: Term, reps: Term) -> Term:
    a, (counts, length) = as_array(A), as_shape(reps)
    if length is not None and length == a.rank:
        return a.written(tf("tile", a, counts))
    return array(tnp("tile", a, counts), a.dtype, None if a.rank is None or length is None else max(a.rank, length))


@row("repeat .repeat", "x, 2, axis=0")
def _repeat(a: Term, repeats: Term, axis: Term = NONE) -> Term:
    a = as_array(a)
    return array(tf("repeat", a, repeats, axis=python_value(axis)), a.dtype, 1 if axis.is_none else a.rank)


@row("roll", "x, 1, axis=0")
def _roll(a: Term, shift: Term, axis: Term = NONE) -> Term:
    a = as_array(a)
    if axis.is_none and a.rank != 1:
        return a.written(tnp("roll", a, shift))
    if shift.rank != 0:
        raise Decline("only one shift is rewritten")
    return a.written(tf("roll", a, shift, axis="0" if axis.is_none else one_axis(axis)))


@row("flip", "a, axis=0")
def _flip(m: Term, axis: Term = NONE) -> Term:
    a = as_array(m)
    axes = str(list(range(rank_of(a)))) if axis.is_none else as_shape(python_value(axis))[0]
    # numpy flips a tensor by slicing it, so the result is a tensor that keeps its gradient.
    return (m if m.kind == "tensor" else a).written(tf("reverse", a, axes))


@row("flipud", "x")
def _flipud(m: Term) -> Term:
    return as_array(m).written(tf("reverse", as_array(m), "[0]"))


@row("fliplr", "x")
def _fliplr(m: Term) -> Term:
    return as_array(m).written(tf("reverse", as_array(m), "[1]"))


@row("pad", "x, 1")
def _pad(array: Term, pad_width: Term, mode: Term = NONE, *, constant_values: Term = NONE) -> Term:
    a, way = as_array(array), literal(mode)
    if way not in (None, "constant") or (not constant_values.is_none and constant_values.rank != 0):
        raise Decline("only padding with one constant is rewritten")
    depth, rank = operand(python_value(pad_width)).rank, rank_of(a)
    if depth == 2 and (len(pad_width.items or ()) != rank or any(len(p.items or ()) != 2 for p in pad_width.parts)):
        raise Decline("the widths are not one pair for each axis")
    if depth is None or (depth == 1 and len(pad_width.items or ()) != 2):
        raise Decline("the widths are not known")
    widths = ("[[$width] * 2] * $rank", "[$width] * $rank", "$width")[depth]
    filling = constant_values if constant_values.is_none else cast(constant_values, known(a.dtype))
    return a.written(tf("pad", a, formula(widths, width=pad_width, rank=str(rank)), constant_values=filling))


@row("take .take", "x, labels, axis=1")
def _take(a: Term, indices: Term, axis: Term = NONE) -> Term:
    a, indices = operand(a), operand(indices)
    if axis.is_none:
        count, whole = tf("size", twice(a)), flattened(as_array(a))
    else:
        count, whole = formula("$tf.shape($a)[$axis]", a=twice(a), axis=twice(one_axis(axis))), as_array(a)
    rank = None if whole.rank is None or indices.rank is None else whole.rank + indices.rank - 1
    positions = formula("$indices % $count", indices=cast(indices, "int32"), count=count)
    taken = array(tf("gather", whole, positions, axis=axis), whole.dtype, rank)
    return taken.unless(is_in_range(indices, a.sizes(axis)), OUT_OF_RANGE)


@row("take_along_axis", "x, ranks, axis=1")
def _take_along_axis(arr: Term, indices: Term, axis: Term) -> Term:
    a = as_array(arr)
    taken = a.written(tnp("take_along_axis", a, operand(indices), one_axis(axis)))
    return taken.unless(is_in_range(indices, arr.sizes(axis)), "on a GPU, an index that is out of range gives 0")
