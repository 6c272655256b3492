"""Python's own functions on numbers, and `scipy.special`."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline, Filler
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.spans import Span
from tf_hybrid_nb.repair.lowering.table.elementwise import FALLS_SHORT, FLOAT_FUNCTIONS, ROUGH, arithmetic, pair
from tf_hybrid_nb.repair.lowering.table.reductions import EMPTY, one_axis, reduced_rank
from tf_hybrid_nb.repair.lowering.table.row import ROWS, counterpart, row
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    ZERO,
    Kind,
    Term,
    array,
    broadcast,
    cast,
    common,
    fits_float32,
    following,
    formula,
    is_repeatable,
    known,
    listed,
    operand,
    rank_of,
    tf,
    twice,
)

NO_INTEGER = "Python raises for NaN and inf and has integers of any size, where a cast to int64 gives a wrong number"
_RANGE_ERROR = "Python raises for an argument that is out of range, where TensorFlow gives NaN or inf"
_NAN_CHOICE = "Python's `{}` passes over a NaN unless it comes first, and TensorFlow passes it on"
_HUGE_ERF = "TensorFlow's `erf` of a huge float64 is NaN"
# Where a function of `math` does not raise. The others never do.
_DOMAINS: dict[str, Callable[[Span], bool]] = {
    "sqrt": lambda x: x.low >= 0,
    **dict.fromkeys(("log", "log2", "log10"), lambda x: x.low > 0),
    "log1p": lambda x: x.low > -1 and (x.finite or x.low >= 0),
    "acosh": lambda x: x.low >= 1,
    "lgamma": lambda x: x.within(1e-300, 1e300),
    **dict.fromkeys(("exp", "exp2", "expm1"), lambda x: x.high < 709),
    **dict.fromkeys(("sinh", "cosh"), lambda x: x.within(-709, 709)),
    **dict.fromkeys(("sin", "cos", "tan"), lambda x: x.finite),
    **dict.fromkeys(("asin", "acos"), lambda x: x.finite and x.within(-1, 1)),
    "atanh": lambda x: x.finite and x.low > -1 and x.high < 1,
}
_RISING = ("sqrt", "exp", "log", "log1p", "tanh", "atan", "radians")


def number(new: Filler, dtype: str | None, span: Span | None = None) -> Term:
    """A result that was a Python number."""
    return Term(new, "number", dtype, 0, lifted=True, span=span)


def _scalar(x: Term) -> Term:
    x = operand(x)
    return x if x.rank in (0, None) else replace(x.written(tf("reshape", x, "[]")), rank=0, span=x.span)


@row("float", "s", module="builtins")
def _float(x: Term, /) -> Term:
    """Widening a float32 can wait until Python computes with it."""
    x = cast(_scalar(x), "float32" if x.dtype in ("float16", "float32") else "float64")
    return number(x.code, x.dtype, x.span)


@row("int", "s", module="builtins")
def _int(x: Term, /) -> Term:
    whole = cast(_scalar(x), "int32" if x.dtype == "int32" else "int64")
    return number(whole.code, whole.dtype, whole.span).unless(x.bounds.fits("int64"), NO_INTEGER)


def _rounded(x: Term, new: Filler) -> Term:
    """A Python integer, from code that rounds the term up or down."""
    span = x.bounds._replace(low=math.floor(x.bounds.low), high=math.ceil(x.bounds.high))
    return _int(replace(x.written(new), span=span))


@row("bool", "s", module="builtins")
def _bool(x: Term, /) -> Term:
    return number(cast(_scalar(x), "bool").code, "bool")


@row(".tolist", "s")
def _tolist(x: Term, /) -> Term:
    if rank_of(x) != 0:
        raise Decline("a tensor does not become a list")
    return _item(x)


@row(".item", "s")
def _item(x: Term, /) -> Term:
    return number(x.code if x.rank == 0 else tf("reshape", x, "[]"), x.dtype, x.span)


@row("round", "s", module="builtins")
def _round(x: Term, digits: Term = NONE, /) -> Term:
    if not digits.is_none:
        if x.kind == "tensor":
            raise Decline("Python rounds to decimals exactly, and a tensor cannot")
        rounded = replace(ROWS["numpy.round"].write(x, digits), kind=x.kind)
        return rounded.unless(x.kind == "array", "a graph rounds the scaled number, and Python the exact one")
    if x.kind == "tensor":
        return x.written(tf("round", cast(x, arithmetic(known(x.dtype)))))
    return _rounded(x, tf("round", cast(x, arithmetic(known(x.dtype)))))


def _choice(name: str) -> None:
    function, nan_differs = counterpart(name, "builtins"), _NAN_CHOICE.format(name)
    choose, beats = (max, ">") if name == "max" else (min, "<")

    @row(name, "s, 1.0", module="builtins")
    def write(first: Term, /, *others: Term) -> Term:
        if not others and first.is_tensor:
            if rank_of(first) != 1:
                raise Decline("Python compares whole rows")
            best = replace(first.written(tf(f"reduce_{name}", first)), rank=0)
            return best.unless(first.bounds.finite, nan_differs).unless(not first.may_be_empty(), EMPTY)
        if not others and not (first.is_display and first.kind == "sequence"):
            kinds = {(part.kind, part.dtype, part.rank, part.is_tensor) for part in first.parts}
            if first.kind != "sequence" or len(kinds) != 1 or first.parts[0].rank != 0:
                raise Decline("the items are not known to be alike")
            best = replace(first.parts[0].written(tf(f"reduce_{name}", listed(first))), concrete=False)
            return best.unless(first.bounds.finite, nan_differs)
        operands = [operand(each) for each in ((first, *others) if others else first.parts)]
        # The result is one of the operands, so a tensor among them keeps its gradient.
        tensors = [each for each in operands if each.kind == "tensor"]
        if any(each.dtype is None for each in tensors) and not any(each.lifted for each in operands):
            dtype = None
        else:
            dtype = arithmetic(known(tensors[0].dtype if tensors else _widest(operands)))
            if any(dtypes.category(known(each.dtype)) > dtypes.category(dtype) for each in operands):
                raise Decline("the result's dtype depends on which is chosen")
        bounds = [each.bounds for each in operands]
        may_skip = not all(each.finite for each in bounds[1:])  # a NaN that comes first stays, as in TensorFlow
        compares = may_skip and len(operands) == 2 and all(is_repeatable(each.code) for each in operands)

        def chosen(dtype: str | None) -> Filler:
            if compares:
                kept, other = operands
                other, kept = pair(other, kept, dtype) if dtype else (other, kept)
                return tf("where", formula(f"$other {beats} $kept", other=other, kept=kept), other, kept)
            result, *rest = sorted(operands, key=lambda each: not each.is_tensor) if dtype is None else operands
            if dtype:
                result, second = pair(result, rest[0], dtype, commutes=True)
                rest = [second, *(following(each, dtype) for each in rest[1:])]
            for each in rest:
                result = result.written(tf(function, result, each))
            return result.code

        compares = compares and bool(dtype or operands[1].is_tensor)
        kind: Kind = "tensor" if tensors else "array" if any(each.kind == "array" for each in operands) else "number"
        result = Term(chosen(dtype), kind, dtype, broadcast(*operands), lifted=not tensors)
        if kind == "number":
            low, high = (choose(each[end] for each in bounds) for end in (0, 1))
            narrow = dtype == "float64" and all(fits_float32(each) for each in operands if each.lifted)
            finite, counts = all(each.finite for each in bounds), all(each.counts for each in bounds)
            result = replace(result, span=Span(low, high, finite, counts), redraw=chosen if narrow else None)
        return result.unless(compares or not may_skip, nan_differs)


def _widest(operands: list[Term]) -> str | None:
    if any(each.kind != "number" for each in operands):
        return common(*operands)
    if common(*operands) == "float64":
        return "float32" if all(map(fits_float32, operands)) else "float64"
    narrow = all(each.dtype == "int32" if each.lifted else each.bounds.fits("int32") for each in operands)
    return "int32" if narrow else common(*operands)


_choice("min")
_choice("max")


@row("sum", "x", module="builtins")
def _sum(iterable: Term, /) -> Term:
    if not iterable.is_tensor:
        raise Decline("only the sum of a tensor's rows is rewritten")
    dtype = "int64" if iterable.dtype == "bool" else iterable.dtype and arithmetic(iterable.dtype)
    rows = cast(iterable, dtype) if dtype else iterable
    total = tf("reduce_sum", rows, axis=None if rows.rank == 1 else "0")
    result = replace(rows.written(total), rank=rows.rank and rows.rank - 1)
    return result.unless(rows.rank == 1 or not rows.may_be_empty(ZERO), "the sum of no rows is a row, and not 0")


def _truth(name: str) -> None:
    @row(name, "flags", module="builtins")
    def write(iterable: Term, /) -> Term:
        if not iterable.is_tensor or rank_of(iterable) != 1:
            raise Decline("only a vector is rewritten")
        return number(tf(f"reduce_{name}", cast(iterable, "bool")), "bool")


_truth("any")
_truth("all")


def _in_float64(write: Callable[[str], Filler], *operands: Term) -> Term:
    """A function of Python floats. Of float32 values that go back into float32 work, it needs no casts."""
    narrow = all(fits_float32(_float(each) if each.is_tensor else each) for each in operands)
    return replace(number(write("float64"), "float64"), redraw=write if narrow else None)


def _math(name: str, template: str = "") -> None:
    template = template or f"$tf.{counterpart(name, 'math')}($x)"

    @row(name, "s", module="math")
    def write(x: Term, /) -> Term:
        result, given = _in_float64(lambda dtype: formula(template, x=cast(_scalar(x), dtype)), x), x.bounds
        if name in _DOMAINS and not _DOMAINS[name](given):
            return replace(result, inexact=_RANGE_ERROR)
        if name in _RISING:
            low, high = (getattr(math, name)(end) for end in given[:2])
            result = replace(result, span=Span(low if given.finite else min(low, 0), high, given.finite))
        elif name in ("sin", "cos"):
            result = replace(result, span=Span(-1, 1))
        is_ordinary = given.finite and given.within(-1e100, 1e100)
        return result.unless(name not in ROUGH, FALLS_SHORT).unless(name != "erf" or is_ordinary, _HUGE_ERF)


def _math_rounding(name: str) -> None:
    @row(name, "s", module="math")
    def write(x: Term, /) -> Term:
        return _int(x) if x.dtype in dtypes.INTEGERS else _rounded(_float(x), tf(counterpart(name, "math"), _float(x)))


def _math_predicate(name: str) -> None:
    @row(name, "s", module="math")
    def write(x: Term, /) -> Term:
        return number(tf(counterpart(name, "math"), _float(x)), "bool")


def _math_pair(name: str) -> None:
    @row(name, "s, 2.0", module="math")
    def write(x: Term, y: Term, /) -> Term:
        result = _in_float64(lambda dtype: tf(counterpart(name, "math"), *pair(_scalar(x), _scalar(y), dtype)), x, y)
        return replace(result, inexact=power_differs(x, y)) if name == "pow" else result


def power_differs(base: Term, exponent: Term) -> str | None:
    """Python raises where a power of floats overflows or divides by zero, and a negative base has no real root."""
    x, y = base.bounds, exponent.bounds
    is_whole = exponent.dtype in ("bool", *dtypes.INTEGERS) or (y.low == y.high and y.finite and y.low % 1 == 0)
    sizes = spans.absolute(x)
    bits = [power * math.log2(max(size, 5e-324)) for size in sizes[:2] for power in y[:2]]
    is_defined = (is_whole or x.low >= 0) and (y.low >= 0 or not x.has_zero)
    return None if is_defined and max(bits) < 1024 else _RANGE_ERROR


for _name, _template in FLOAT_FUNCTIONS.items():
    _math({"deg2rad": "radians", "rad2deg": "degrees"}.get(_name, _name.replace("arc", "a")), _template)
for _name in ("erf", "erfc", "lgamma"):
    _math(_name)
for _name in ("floor", "ceil"):
    _math_rounding(_name)
for _name in ("isnan", "isinf", "isfinite"):
    _math_predicate(_name)
for _name in ("pow", "atan2", "hypot"):
    _math_pair(_name)
_natural_log = ROWS["math.log"].write


@row("log", "s, 2", module="math")
def _log(x: Term, base: Term = NONE, /) -> Term:
    if base.is_none:
        return _natural_log(x)
    above, below = _natural_log(x), _natural_log(base)
    result = number(formula("$above / $below", above=above, below=below), "float64")
    return result.unless(not (above.inexact or below.inexact or below.bounds.has_zero), _RANGE_ERROR)


_SPECIAL_CASES = {
    "erf": _HUGE_ERF,
    "erfinv": "TensorFlow's `erfinv` loses the digits of a small float64",
    "gammaln": "the result for -inf has the other sign",
    **dict.fromkeys(("digamma", "psi"), "the result for -0.0 has the other sign"),
    **dict.fromkeys(("xlogy", "xlog1py"), "0 and NaN give 0, where scipy gives NaN"),
    **dict.fromkeys(("gammainc", "gammaincc"), "the libraries differ on where the result is NaN"),
    "log_softmax": "an infinite element makes the others NaN, where scipy gives -inf",
}


def _floats(*operands: Term) -> list[Term]:
    operands = tuple(map(operand, operands))
    dtype = known(common(*operands))
    if dtype not in ("float32", "float64") or any(each.dtype != dtype for each in operands):
        raise Decline("scipy's dtype for other operands depends on its version")
    return [cast(each, dtype) for each in operands]


def _special(names: str, count: int = 1) -> None:
    @row(names, ", ".join("xy"[:count]), module="scipy.special")
    def write(*operands: Term) -> Term:
        if len(operands) != count:
            raise Decline("`out` is not rewritten")
        floats = _floats(*operands)
        result = array(tf(counterpart(names, "scipy.special"), *floats), floats[0].dtype, broadcast(*floats))
        return result.unless(names in ("erf", "erfinv") and result.dtype == "float32", _SPECIAL_CASES.get(names))


def _normalising(name: str) -> None:
    @row(name, "x, axis=-1", module="scipy.special")
    def write(x: Term, axis: Term = NONE) -> Term:
        (x,) = _floats(x)
        if axis.is_none and rank_of(x) != 1:
            raise Decline("scipy normalises over all axes and TensorFlow over one")
        new = tf(counterpart("log_softmax", "scipy.special"), x, axis=None if axis.is_none else one_axis(axis))
        if name == "softmax":  # with oneDNN, `tf.nn.softmax` gives zeros beside a NaN
            new = tf("exp", array(new, x.dtype, x.rank))
        return replace(array(new, x.dtype, x.rank), inexact=_SPECIAL_CASES.get(name)).unless(
            not x.may_be_empty(axis), EMPTY
        )


for _name in "expit log_expit gammaln digamma psi erf erfc erfinv ndtri i0 i0e i1 i1e".split():
    _special(_name)
for _name in ("xlogy", "xlog1py", "gammainc", "gammaincc"):
    _special(_name, 2)
_normalising("softmax")
_normalising("log_softmax")


@row("logit", "x", module="scipy.special")
def _logit(x: Term, /) -> Term:
    (x,) = _floats(twice(x))
    return array(formula("$tf.math.log($x / (1 - $x))", x=x), x.dtype, x.rank)


@row("logsumexp", "x, axis=1", module="scipy.special")
def _logsumexp(a: Term, axis: Term = NONE, *, keepdims: Term = NONE) -> Term:
    (a,) = _floats(a)
    return array(tf("reduce_logsumexp", a, axis=axis, keepdims=keepdims), a.dtype, reduced_rank(a, axis, keepdims))
