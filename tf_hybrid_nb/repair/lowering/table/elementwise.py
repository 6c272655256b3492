"""Functions that work on each element."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tf_hybrid_nb.edit.code import Code, Decline
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.table.row import counterpart, row
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    UNKNOWN,
    ZERO,
    Term,
    array,
    broadcast,
    cast,
    common,
    constant,
    following,
    formula,
    known,
    literal,
    operand,
    positions_in,
    rank_of,
    tf,
    tnp,
    twice,
)

# TensorFlow has kernels for every op in these. Narrower integers are rewritten only where a row casts them away.
ARITHMETIC = ("int32", "int64", *dtypes.FLOATS)

FLOAT_FUNCTIONS = {
    name: f"$tf.{counterpart(name)}($x)"
    for name in """sqrt exp expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh
    arctanh cbrt fabs deg2rad rad2deg""".split()
} | {"exp2": "2.0 ** $x"}
# `tf.experimental.numpy` does not convert for these
_NEED_FLOATS = ("rad2deg", "fabs", "cbrt", "arctan2", "logaddexp", "hypot", "heaviside", "float_power")
_SYNONYMS = {"deg2rad": "radians", "rad2deg": "degrees"}
ROUGH = ("log2", "log10", "cbrt")  # TensorFlow derives them from other functions
FALLS_SHORT = "the result for an exact power may fall just short of the whole number"


def difference(name: str, dtype: str | None, second: Term) -> str | None:
    """How one of numpy's functions of two operands, or its operator, may differ."""
    if name == "floor_divide" and dtype not in dtypes.INTEGERS:
        return "TensorFlow floors the rounded quotient, so `1.0 // 0.1` is 10 where it was 9"
    if name in ("floor_divide", "mod") and dtype not in dtypes.FLOATS and second.bounds.has_zero:
        return "an integer division by zero raises, where numpy gives 0"
    if name == "power" and dtype not in dtypes.FLOATS and second.dtype not in dtypes.FLOATS and second.bounds.low < 0:
        return "numpy refuses a negative power of an integer, and TensorFlow on a GPU does not"
    return "`np.heaviside` passes a NaN on, and TensorFlow does not" if name == "heaviside" else None


def arithmetic(dtype: str) -> str:
    if dtype not in ARITHMETIC:
        raise Decline(f"TensorFlow lacks kernels for {dtype}")
    return dtype


def _float_function(name: str, template: str) -> None:
    @row(f"{name} {_SYNONYMS.get(name, '')}", "x")
    def write(x: Term, /) -> Term:
        x = operand(x)
        if common(x) is None and name not in _NEED_FLOATS:
            return array(tnp(name, x), None, x.rank).unless(name not in ROUGH, FALLS_SHORT)
        dtype = dtypes.floating(known(common(x)))
        wide = "float64" if name in ROUGH else dtype  # rounding the result then gives the whole number
        result = cast(array(formula(template, x=cast(x, wide)), wide, x.rank), dtype)
        span = spans.non_negative(dtype) if name in ("sqrt", "exp", "fabs") else None
        return replace(result, span=span).unless(name not in ROUGH or dtype != wide, FALLS_SHORT)


def _same_dtype(names: str, allowed: tuple[str, ...] = ARITHMETIC, template: str = "") -> None:
    template = template or f"$tf.{counterpart(names)}($x)"

    @row(names, "x")
    def write(x: Term, /) -> Term:
        x = operand(x)
        dtype = common(x)
        if dtype not in allowed and (dtype is not None or allowed != ARITHMETIC):
            raise Decline("the result's dtype depends on the version of numpy")
        result = array(formula(template, x=cast(x, dtype) if dtype else x), dtype, x.rank)
        return replace(result, span=spans.non_negative(dtype)) if names.startswith(("abs", "square")) else result


def _predicate(name: str) -> None:
    @row(name, "x")
    def write(x: Term, /) -> Term:
        x = operand(x)
        return array(tf(counterpart(name), x if x.dtype in dtypes.FLOATS else cast(x, "float64")), "bool", x.rank)


for _name, _template in FLOAT_FUNCTIONS.items():
    _float_function(_name, _template)
_same_dtype("abs absolute")
_same_dtype("negative", template="-$x")
_same_dtype("square")
_same_dtype("sign")
_same_dtype("floor", dtypes.FLOATS)
_same_dtype("ceil", dtypes.FLOATS)
_same_dtype("rint", dtypes.FLOATS)
_same_dtype("trunc fix", dtypes.FLOATS)
_same_dtype("reciprocal", dtypes.FLOATS)
_predicate("isnan")
_predicate("isinf")
_predicate("isfinite")


@row("round around .round", "x, 2")
def _round(a: Term, decimals: Term = ZERO) -> Term:
    a, digits = operand(a), literal(decimals)
    if digits == 0:
        return array(tf("round", cast(a, arithmetic(known(common(a))))), common(a), a.rank)
    if (dtype := known(common(a))) not in dtypes.FLOATS[1:] or not isinstance(digits, int) or not 0 < digits < 16:
        raise Decline("only floats are rounded to decimals")
    return array(formula("$tf.round($a * $scale) / $scale", a=cast(a, dtype), scale=str(10**digits)), dtype, a.rank)


def pair(x1: Term, x2: Term, dtype: str, *, commutes: bool = False) -> tuple[Term, Term]:
    """Both operands of a TensorFlow op, in one dtype. The op takes its dtype from the first."""
    if commutes and not x1.is_tensor and following(x1, dtype) is x1 and cast(x1, dtype).code is not x1.code:
        x1, x2 = x2, x1
    return cast(x1, dtype), following(x2, dtype)


def _binary(
    names: str,
    computes_in: Callable[[str], str] = arithmetic,
    *,
    gives: str | None = None,
    commutes: bool = False,
) -> None:
    @row(names, "x, y")
    def write(x1: Term, x2: Term, /) -> Term:
        x1, x2, name = operand(x1), operand(x2), names.split()[0]
        if common(x1, x2) is None and names not in _NEED_FLOATS:
            dtype, new = None, tnp(name, x1, x2)
        else:
            dtype = computes_in(known(common(x1, x2)))
            new = tf(counterpart(names), *pair(x1, x2, dtype, commutes=commutes))
        return replace(array(new, gives or dtype, broadcast(x1, x2)), inexact=difference(name, dtype, x2))


def ordered(dtype: str) -> str:
    """A dtype in which values of this one compare."""
    return dtype if dtype in ARITHMETIC or dtype == "uint64" else "int64"


_binary("add", commutes=True)
_binary("subtract")
_binary("multiply", commutes=True)
_binary("divide true_divide", dtypes.averaged)
_binary("floor_divide")
_binary("mod remainder")
_binary("power pow")
_binary("float_power", lambda _: "float64")
_binary("heaviside", dtypes.floating)
_binary("maximum", commutes=True)
_binary("minimum", commutes=True)
_binary("arctan2", dtypes.floating)
_binary("hypot", dtypes.floating, commutes=True)
_binary("logaddexp", dtypes.floating, commutes=True)
_binary("equal", ordered, gives="bool", commutes=True)
_binary("not_equal", ordered, gives="bool", commutes=True)
for _name in ("less", "less_equal", "greater", "greater_equal"):
    _binary(_name, ordered, gives="bool")


def _logical(name: str) -> None:
    @row(name, "mask, valid")
    def write(x1: Term, x2: Term, /) -> Term:
        x1, x2 = operand(x1), operand(x2)
        return array(tf(counterpart(name), cast(x1, "bool"), cast(x2, "bool")), "bool", broadcast(x1, x2))


_logical("logical_and")
_logical("logical_or")
_logical("logical_xor")


@row("logical_not", "mask")
def logical_not(x: Term, /) -> Term:
    """A graph turns `tf.logical_not(a < b)` into `a >= b`, which is false for NaN."""
    x = operand(x)
    return array(tf("equal", cast(x, "bool"), "False"), "bool", x.rank)


@row("clip", "x, 0.0, 1.0")
def _clip(a: Term, a_min: Term = NONE, a_max: Term = NONE, *, min: Term = NONE, max: Term = NONE) -> Term:
    a, low, high = operand(a), min if a_min.is_none else a_min, max if a_max.is_none else a_max
    bounds = {name: operand(bound) for name, bound in (("maximum", low), ("minimum", high)) if not bound.is_none}
    if a.kind == "number":
        a = replace(cast(a, known(common(a))), kind="array")
    rank = broadcast(a, *bounds.values())
    if (dtype := common(a, *bounds.values())) is None:
        new: Term | Code = a
        for name, bound in bounds.items():
            new = tnp(name, new, bound)
        return array(formula("$new", new=new), None, rank)
    new = cast(a, arithmetic(dtype))
    if len(bounds) == 2 and all(bound.rank == 0 for bound in bounds.values()) and not _may_cross(low, high):
        return array(tf("clip_by_value", new, following(low, dtype), following(high, dtype)), dtype, rank)
    for name, bound in bounds.items():
        new = tf(name, new, following(bound, dtype))
    return array(formula("$new", new=new), dtype, rank)


def _may_cross(low: Term, high: Term) -> bool:
    """Where the bounds cross, numpy gives the upper one and `tf.clip_by_value` the lower."""
    if isinstance(low.constant, int | float) and isinstance(high.constant, int | float):
        return low.constant > high.constant
    return UNKNOWN in (low.constant, high.constant)


@row(".clip", "x, 0.0, 1.0")
def _clip_method(a: Term, min: Term = NONE, max: Term = NONE) -> Term:
    return _clip(a, min, max)


@row("argwhere", "mask")
def _argwhere(a: Term) -> Term:
    if not rank_of(operand(a)):
        raise Decline("a scalar has no positions")
    return replace(array(tf("where", cast(operand(a), "bool")), "int64", 2), span=spans.SIZE)


@row("nonzero .nonzero", "mask")
def _nonzero(a: Term) -> Term:
    positions = replace(array("", "int64", 1), span=spans.SIZE)
    columns = formula("tuple($tf.unstack($found, axis=1))", found=_argwhere(a))
    return Term(columns, "sequence", items=(positions,) * rank_of(operand(a)))


@row("flatnonzero", "mask")
def _flatnonzero(a: Term) -> Term:
    found = formula("$tf.where($tf.reshape($a, [-1]))[:, 0]", a=cast(operand(a), "bool"))
    return replace(array(found, "int64", 1), span=positions_in(a, None))


@row("isin", "labels, [0, 2]")
def _isin(element: Term, test_elements: Term) -> Term:
    element, wanted = operand(element), operand(test_elements)
    dtype = ordered(known(common(element, wanted)))
    template = "$tf.reduce_any($tf.expand_dims($element, -1) == $tf.reshape($wanted, [-1]), axis=-1)"
    return array(formula(template, element=cast(element, dtype), wanted=cast(wanted, dtype)), "bool", element.rank)


@row("where", "mask, x, 0.0")
def _where(condition: Term, x: Term = NONE, y: Term = NONE, /) -> Term:
    if x.is_none:
        return _nonzero(condition)
    condition, x, y = cast(operand(condition), "bool"), operand(x), operand(y)
    rank = broadcast(condition, x, y)
    if (dtype := common(x, y)) is None:
        return array(tnp("where", condition, x, y), None, rank)
    return array(tf("where", condition, *pair(x, y, dtype)), dtype, rank)


@row("isclose", "x, y, atol=1e-3")
def isclose(a: Term, b: Term, rtol: Term = NONE, atol: Term = NONE) -> Term:
    a, b = operand(a), operand(b)
    dtype = dtypes.averaged(known(common(a, b)))
    close = array(tnp("isclose", cast(a, dtype), cast(b, dtype), rtol=rtol, atol=atol), "bool", broadcast(a, b))
    return close.unless(b.bounds.finite, "TensorFlow finds every number close to infinity")


@row("allclose", "x, y")
def _allclose(a: Term, b: Term, rtol: Term = NONE, atol: Term = NONE) -> Term:
    close = isclose(a, b, rtol, atol)
    return replace(close.written(tf("reduce_all", close)), kind="number", rank=0)


@row("array_equal", "x, y")
def _array_equal(a1: Term, a2: Term) -> Term:
    return replace(array(tnp("array_equal", operand(a1), operand(a2)), "bool", 0), kind="number")


@row("nan_to_num", "x")
def _nan_to_num(x: Term, *, nan: Term = NONE) -> Term:
    x = twice(operand(x))
    if x.dtype not in dtypes.FLOATS or x.kind == "number":
        raise Decline("only floats have NaN")
    template = "$tf.where($tf.math.is_nan($x), $nan, $tf.clip_by_value($x, $tf.DTYPE.min, $tf.DTYPE.max))"
    filling = cast(constant(0.0) if nan.is_none else operand(nan), known(x.dtype))
    return array(formula(template.replace("DTYPE", known(x.dtype)), x=x, nan=filling), x.dtype, x.rank)
