"""Functions that combine elements along an axis. Without one, numpy works on all elements."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.table.elementwise import arithmetic, ordered
from tf_hybrid_nb.repair.lowering.table.row import counterpart, row
from tf_hybrid_nb.repair.lowering.terms import (
    LAST,
    NONE,
    ONE,
    ZERO,
    Term,
    array,
    as_asked,
    cast,
    common,
    dtype_code,
    formula,
    known,
    literal,
    named_dtype,
    operand,
    positions_in,
    python_value,
    rank_of,
    tf,
    tnp,
    twice,
)

EMPTY = "an empty array raises, and an empty tensor does not"
NO_SUCH_VALUE = "a matrix that holds NaN or inf raises in one library and gives NaN in the other"
_NO_LARGEST = "the norm of an empty tensor is -inf"
_NAN_LAST = "numpy sorts NaN last, and TensorFlow does not"


def reduced_rank(a: Term, axis: Term, keepdims: Term = NONE) -> int | None:
    if not keepdims.is_none and literal(keepdims):
        return a.rank
    if python_value(axis).is_none:
        return 0
    count = 1 if axis.kind == "number" else None if axis.items is None else len(axis.items)
    return None if a.rank is None or count is None else a.rank - count


def flattened(a: Term) -> Term:
    return a if a.rank == 1 else replace(a.written(tf("reshape", a, "[-1]")), rank=1)


def one_axis(axis: Term) -> Term:
    if python_value(axis).kind != "number":
        raise Decline("the axis is not known to be one number")
    return axis


def _accumulation(name: str, computes_in: Callable[[str], str]) -> None:
    function = counterpart(name)

    @row(f"{name} .{name}", "x, axis=1")
    def write(a: Term, axis: Term = NONE, dtype: Term = NONE, *, keepdims: Term = NONE) -> Term:
        a = operand(a)
        rank = reduced_rank(a, axis, keepdims)
        if dtype.is_none and a.dtype is None:
            return array(tnp(name, a, axis=axis, keepdims=keepdims), None, rank)
        result = computes_in(known(common(a))) if dtype.is_none else arithmetic(named_dtype(dtype))
        if computes_in is dtypes.averaged and result not in dtypes.FLOATS:
            raise Decline("an integer mean rounds in its own way")
        wide = "float32" if result == "float16" else result  # numpy adds halves in float32
        terms = cast(a, wide) if dtype.is_none else as_asked(a, wide)
        span = spans.SIZE if (a.dtype, wide) == ("bool", "int64") else spans.non_negative(wide)
        total = array(tf(function, terms, axis=axis, keepdims=keepdims), wide, rank)
        total = replace(total, span=span if a.bounds.low >= 0 else None)
        if name == "mean" and dtype.is_none and a.dtype not in dtypes.FLOATS:
            return replace(total, redraw=lambda other: tf(function, cast(a, other), axis=axis, keepdims=keepdims))
        return cast(total, result)


def _extreme(names: str) -> None:
    function = counterpart(names)

    @row(names, "x, axis=1")
    def write(a: Term, axis: Term = NONE, *, keepdims: Term = NONE) -> Term:
        a = operand(a)
        rank, dtype = reduced_rank(a, axis, keepdims), common(a)
        chosen = {"reduce_max": "reduce_any", "reduce_min": "reduce_all"}[function] if dtype == "bool" else function
        if dtype is None:
            new = tnp(names.split()[0], a, axis=axis, keepdims=keepdims)
        else:
            new = tf(chosen, cast(a, dtype), axis=axis, keepdims=keepdims)
        return replace(array(new, dtype, rank), span=a.span).unless(not a.may_be_empty(axis), EMPTY)


def _truth(name: str) -> None:
    @row(f"{name} .{name}", "mask")
    def write(a: Term, axis: Term = NONE, *, keepdims: Term = NONE) -> Term:
        a = cast(operand(a), "bool")
        return array(tf(counterpart(name), a, axis=axis, keepdims=keepdims), "bool", reduced_rank(a, axis, keepdims))


def _spread(name: str) -> None:
    function = counterpart(name)

    @row(f"{name} .{name}", "x, axis=0")
    def write(a: Term, axis: Term = NONE, *, ddof: Term = ZERO, keepdims: Term = NONE) -> Term:
        a = operand(a)
        rank, dtype = reduced_rank(a, axis, keepdims), common(a)
        if dtype is not None:
            dtype = dtypes.averaged(dtype)
            a = cast(a, dtype)
        if python_value(ddof).constant != 0:
            variance = tnp("var", a, axis=axis, ddof=ddof, keepdims=keepdims)
            result = array(variance if name == "var" else tf("sqrt", variance), known(dtype), rank)
            enough = ddof.bounds.high <= min(a.sizes(axis), default=0)
            return result.unless(enough, "fewer elements than `ddof` give a number, where numpy gives NaN or inf")
        return array(
            tf(function if dtype else f"experimental.numpy.{name}", a, axis=axis, keepdims=keepdims), dtype, rank
        )


def _position(name: str) -> None:
    @row(f"{name} .{name}", "x, axis=1")
    def write(a: Term, axis: Term = NONE, *, keepdims: Term = NONE) -> Term:
        a = operand(a)
        rank = reduced_rank(a, axis)
        values = cast(a, ordered(a.dtype)) if a.dtype else a
        found = tf(name, flattened(values)) if axis.is_none else tf(name, values, axis=one_axis(axis))
        if not keepdims.is_none and literal(keepdims):
            found, rank = tf("expand_dims", found, one_axis(axis)), a.rank
        raises = "ValueError" if a.may_be_empty(axis) else None
        result = replace(array(found, "int64", rank), span=positions_in(a, axis), raises=raises)
        return result.unless(a.bounds.finite, f"`np.{name}` picks a NaN, and `tf.{name}` does not")


def _running(name: str) -> None:
    function = counterpart(name)

    @row(f"{name} .{name}", "x")
    def write(a: Term, axis: Term = NONE, dtype: Term = NONE) -> Term:
        a = operand(a)
        result = arithmetic(dtypes.summed(known(common(a))) if dtype.is_none else named_dtype(dtype))
        a = cast(a, result) if dtype.is_none else as_asked(a, result)
        if axis.is_none:
            return array(tf(function, flattened(a)), result, 1)
        return array(tf(function, a, axis=one_axis(axis)), result, a.rank)


def _skipping_nan(name: str) -> None:
    @row(name, "x")
    def write(a: Term, axis: Term = NONE, *, keepdims: Term = NONE) -> Term:
        a = operand(a)
        if a.dtype not in dtypes.FLOATS[1:] or a.kind == "number":
            raise Decline("only floats have NaN")
        return array(tnp(name, a, axis=axis, keepdims=keepdims), a.dtype, reduced_rank(a, axis, keepdims))


_accumulation("sum", dtypes.summed)
_accumulation("prod", dtypes.summed)
_accumulation("mean", dtypes.averaged)
_extreme("max amax .max")
_extreme("min amin .min")
_truth("any")
_truth("all")
_spread("std")
_spread("var")
_position("argmax")
_position("argmin")
_running("cumsum")
_running("cumprod")
_skipping_nan("nansum")
_skipping_nan("nanmean")


@row("count_nonzero", "mask")
def _count_nonzero(a: Term, axis: Term = NONE, *, keepdims: Term = NONE) -> Term:
    a = operand(a)
    count = array(tf("math.count_nonzero", a, axis=axis, keepdims=keepdims), "int64", reduced_rank(a, axis, keepdims))
    return replace(count, span=spans.SIZE)


@row("ptp", "x")
def _ptp(a: Term, axis: Term = NONE, *, keepdims: Term = NONE) -> Term:
    a = operand(a)
    dtype = arithmetic(known(common(a)))
    result = array(tnp("ptp", cast(a, dtype), axis=axis, keepdims=keepdims), dtype, reduced_rank(a, axis, keepdims))
    return result.unless(not a.may_be_empty(axis), EMPTY)


@row("average", "v, weights=w")
def _average(a: Term, axis: Term = NONE, weights: Term = NONE) -> Term:
    a = operand(a)
    rank = reduced_rank(a, axis)
    if weights.is_none:
        dtype = dtypes.averaged(known(common(a)))
        mean = array(tf("reduce_mean", cast(a, dtype), axis=axis), dtype, rank)
        return mean.unless(axis.is_none or not a.may_be_empty(), EMPTY)
    weights = operand(weights)
    dtype = known(common(a, weights)) if a.dtype in dtypes.FLOATS else "float64"
    result = array(tnp("average", cast(a, dtype), axis=axis, weights=cast(weights, dtype)), dtype, rank)
    return replace(result, raises="ZeroDivisionError")


@row("median", "x")
def _median(a: Term, axis: Term = NONE) -> Term:
    a = twice(operand(a))
    dtype = dtypes.averaged(known(common(a)))
    if axis.is_none:
        count, ascending, along = tf("size", a), tf("sort", flattened(cast(a, dtype))), NONE
    else:
        along = twice(one_axis(axis))
        count, ascending = formula("$tf.shape($a)[$axis]", a=a, axis=along), tf("sort", cast(a, dtype), axis=along)
    middle = tf("gather", ascending, formula("[($count - 1) // 2, $count // 2]", count=count), axis=along)
    result = array(tf("reduce_mean", middle, axis=along), dtype, reduced_rank(a, axis))
    result = result.unless(a.bounds.finite, "one NaN makes numpy's median NaN, and not the graph's")
    return result.unless(not a.may_be_empty(axis), "the median of an empty array is NaN, and the graph raises")


def _quantile(name: str, whole: int, example: str) -> None:
    @row(name, example)
    def write(a: Term, q: Term, axis: Term = NONE) -> Term:
        a, share = twice(operand(a)), twice(python_value(q))
        if a.dtype not in ("float32", "float64") or share.kind != "number":
            raise Decline("only one quantile of floats is rewritten")
        along = NONE if axis.is_none else twice(one_axis(axis))
        count = tf("size", a) if axis.is_none else formula("$tf.shape($a)[$axis]", a=a, axis=along)
        ascending = tf("sort", flattened(a) if axis.is_none else a, axis=along)
        # Each sorted element's weight falls from 1 at the quantile's position to 0 one place away.
        weights = formula(
            "$tf.nn.relu(1 - $tf.abs($tf.range($count, dtype=$dtype) - $tf.cast($count - 1, $dtype) * $share))",
            count=count,
            dtype=dtype_code(known(a.dtype)),
            share=formula("$q / 100", q=share) if whole == 100 else share,
        )
        axes = "1" if axis.is_none else formula("[[$axis], [0]]", axis=along)
        result = array(tf("tensordot", ascending, weights, axes), a.dtype, reduced_rank(a, axis))
        return replace(result, inexact="one infinite element makes the graph's result NaN")


_quantile("quantile", 1, "x, 0.9")
_quantile("percentile", 100, "x, 75, axis=0")


@row("size", "x")
def _size(a: Term) -> Term:
    return Term(tf("size", operand(a)), "number", "int32", 0, lifted=True, span=spans.SIZE)


@row("digitize", "v, [0.0, 2.5]")
def _digitize(x: Term, bins: Term) -> Term:
    edges = literal(bins)
    if not isinstance(edges, tuple) or list(edges) != sorted(edges):
        raise Decline("the bins are not known to rise")
    x = operand(x)
    above = formula("$tf.expand_dims($x, -1) < $bins", x=cast(x, "float64"), bins=cast(operand(bins), "float64"))
    place = formula("$all - $above", all=str(len(edges)), above=tf("math.count_nonzero", above, axis="-1"))
    return replace(array(place, "int64", x.rank), span=spans.Span(0, len(edges)))


@row("linalg.norm", "x, axis=1")
def _norm(x: Term, ord: Term = NONE, axis: Term = NONE, keepdims: Term = NONE) -> Term:
    x, order = operand(x), literal(ord)
    rank, dtype = reduced_rank(x, axis, keepdims), common(x)
    if dtype is None and order is None:
        return array(tnp("sqrt", tnp("sum", tf("square", x), axis=axis, keepdims=keepdims)), None, rank)
    dtype = dtypes.averaged(known(dtype))
    x = cast(x, dtype)
    of_vectors = axis.kind == "number" or (axis.is_none and x.rank == 1)
    if order is None or order == "fro" or (order == 2 and of_vectors):
        return replace(array(tf("norm", x, axis=axis, keepdims=keepdims), dtype, rank), span=spans.non_negative(dtype))
    if not isinstance(order, int | float) or order <= 0:
        raise Decline("TensorFlow has no such norm")
    if of_vectors:
        result = array(tf("norm", x, ord=ord, axis=axis, keepdims=keepdims), dtype, rank)
        return result.unless(order != float("inf") or not x.may_be_empty(axis), _NO_LARGEST)
    if order not in (1, 2, float("inf")) or not axis.is_none or rank_of(x) != 2:
        raise Decline("TensorFlow has no such norm")
    result = array(tf("norm", x, ord=ord, axis="(0, 1)", keepdims=keepdims), dtype, rank)
    return result.unless(order != 2, NO_SUCH_VALUE).unless(not x.may_be_empty(), _NO_LARGEST)


@row("sort", "x")
def _sort(a: Term, axis: Term = LAST) -> Term:
    a = operand(a)
    dtype = a.dtype and arithmetic(a.dtype)
    values, along = (flattened(a), None) if axis.is_none else (a, None if axis is LAST else one_axis(axis))
    return array(tf("sort", values, axis=along), dtype, values.rank).unless(a.bounds.finite, _NAN_LAST)


@row("argsort .argsort", "x")
def _argsort(a: Term, axis: Term = LAST, kind: Term = NONE) -> Term:
    a = operand(a)
    values = cast(a, ordered(known(a.dtype)))
    values, along = (flattened(values), None) if axis.is_none else (values, None if axis is LAST else one_axis(axis))
    order = cast(array(tf("argsort", values, axis=along, stable="True"), "int32", values.rank), "int64")
    return replace(order, span=positions_in(a, axis)).unless(a.bounds.finite, _NAN_LAST)


@row("diff", "x")
def _diff(a: Term, n: Term = ONE, axis: Term = LAST) -> Term:
    a = operand(a)
    options = {"n": None if n is ONE else python_value(n), "axis": None if axis is LAST else one_axis(axis)}
    return array(tnp("diff", a, **options), a.dtype, a.rank)


@row("unique", "labels")
def _unique(ar: Term) -> Term:
    ar = operand(ar)
    result = array(formula("$tf.sort($tf.unique($a).y)", a=flattened(ar)), arithmetic(known(ar.dtype)), 1)
    return result.unless(ar.bounds.finite, _NAN_LAST)


@row("bincount", "labels, minlength=4")
def _bincount(x: Term, /, *, minlength: Term = NONE) -> Term:
    counts = tf("math.bincount", cast(operand(x), "int32"), minlength=minlength, dtype=formula("$tf.int64"))
    return replace(array(counts, "int64", 1), raises="ValueError" if x.bounds.low < 0 else None)


@row("searchsorted", "v, w")
def _searchsorted(a: Term, v: Term, side: Term = NONE) -> Term:
    a, v = operand(a), operand(v)
    dtype = ordered(known(common(replace(a, kind="array"), replace(v, kind="array"))))
    if rank_of(v) > 1:
        raise Decline("`tf.searchsorted` reads the leading axes as a batch")
    wanted = cast(v, dtype).code if v.rank else formula("[$v]", v=cast(v, dtype))
    found = tf("searchsorted", cast(a, dtype), wanted, side=python_value(side), out_type=formula("$tf.int64"))
    result = array(found if v.rank else formula("$found[0]", found=found), "int64", v.rank)
    return replace(result, span=spans.SIZE).unless(a.bounds.finite and v.bounds.finite, _NAN_LAST)
