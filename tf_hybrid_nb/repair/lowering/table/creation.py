"""Functions that make an array, rewritten where a tensor gives its shape or its value."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.table.elementwise import pair
from tf_hybrid_nb.repair.lowering.table.row import row
from tf_hybrid_nb.repair.lowering.table.shapes import as_array, as_shape, converted
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    ONE,
    ZERO,
    Term,
    array,
    cast,
    common,
    dtype_code,
    is_repeatable,
    known,
    named_dtype,
    operand,
    tf,
)


def _filled_like(name: str) -> None:
    @row(name, "x")
    def write(a: Term, dtype: Term = NONE) -> Term:
        a = as_array(a)
        if dtype.is_none:
            return a.written(tf(name, a))
        return array(tf(name, a, dtype_code(named_dtype(dtype))), named_dtype(dtype), a.rank)


def _filled(name: str) -> None:
    @row(name, "(n, 2)")
    def write(shape: Term, dtype: Term = NONE) -> Term:
        (sizes, rank), result = as_shape(shape), "float64" if dtype.is_none else named_dtype(dtype)
        made = array(tf(name, sizes, dtype_code(result)), result, rank)
        return replace(made, redraw=lambda dtype: tf(name, sizes, dtype_code(dtype)))


for _name in ("zeros", "ones"):
    _filled_like(f"{_name}_like")
    _filled(_name)


@row("full", "(2, 3), s")
def _full(shape: Term, fill_value: Term, dtype: Term = NONE) -> Term:
    value, (sizes, rank) = converted(fill_value, dtype), as_shape(shape)
    return array(tf("fill", sizes, value) if value.rank == 0 else tf("broadcast_to", value, sizes), value.dtype, rank)


@row("full_like", "x, 2.0")
def _full_like(a: Term, fill_value: Term, dtype: Term = NONE) -> Term:
    a = as_array(a)
    result = known(a.dtype) if dtype.is_none else named_dtype(dtype)
    return array(tf("broadcast_to", cast(operand(fill_value), result), tf("shape", a)), result, a.rank)


@row("arange", "n")
def _arange(*limits: Term, dtype: Term = NONE) -> Term:
    if not limits or any(limit.dtype not in dtypes.INTEGERS or limit.rank != 0 for limit in limits):
        raise Decline("a range of floats may differ in length")
    start, stop, step = (ZERO, *limits, ONE) if len(limits) == 1 else (*limits, ONE)[:3]
    first, last, rises = start.bounds, stop.bounds, step.bounds.low > 0
    ordered = first.high <= last.low if rises else last.high <= first.low
    exact = not step.bounds.has_zero and (ordered or is_repeatable(start.code))
    if exact and not ordered:  # `tf.range` raises where numpy gives nothing
        narrow = {each.dtype for each in (start, stop) if each.is_tensor} == {"int32"}
        both = (stop, start) if stop.is_tensor else (start, stop)
        stop = stop.written(tf("maximum" if rises else "minimum", *pair(*both, "int32" if narrow else "int64")))
    given = (stop,) if len(limits) == 1 else (start, stop, *limits[2:])
    span = spans.Span(first.low, max(first.low, last.high - 1)) if rises else None
    counted = replace(array(tf("range", *given, dtype=dtype_code("int64")), "int64", 1), span=span)
    counted = counted.unless(exact, "an empty range raises in TensorFlow")
    return counted if dtype.is_none else cast(counted, named_dtype(dtype))


@row("linspace", "0.0, s, 5")
def _linspace(start: Term, stop: Term, num: Term) -> Term:
    start, stop = operand(start), operand(stop)
    if (start.rank, stop.rank) != (0, 0):
        raise Decline("only scalars are spaced")
    dtype = dtypes.averaged(known(common(start, stop)))
    spaced = array(tf("linspace", cast(start, dtype), cast(stop, dtype), num), dtype, 1)
    return spaced.unless(start.bounds.finite and stop.bounds.finite, "an end that is NaN or inf spreads differently")


@row("eye identity", "n")
def _eye(N: Term, *, dtype: Term = NONE) -> Term:
    result = "float64" if dtype.is_none else named_dtype(dtype)
    return array(tf("eye", cast(N, "int32"), dtype=dtype_code(result)), result, 2)
