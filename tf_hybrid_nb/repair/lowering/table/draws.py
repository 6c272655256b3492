"""Values that differ on each call, and that a trace would freeze: random draws and the clock."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace

from tf_hybrid_nb.edit.code import Code, Decline, Filler
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.table.row import row
from tf_hybrid_nb.repair.lowering.table.shapes import as_array, as_shape
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    Kind,
    Term,
    array,
    cast,
    constant,
    display,
    dtype_code,
    following,
    formula,
    known,
    literal,
    named_dtype,
    operand,
    tf,
    twice,
)

STREAM = "random numbers come from TensorFlow's generator, which `tf.random.set_seed` seeds"
_ZERO, _ONE, _TRUE = constant(0.0), constant(1.0), constant(True)


def _draw[Writer: Callable[..., Term]](
    names: str, example: str, module: str = "numpy.random"
) -> Callable[[Writer], Writer]:
    return row(names, example, module=module, changes=STREAM, draws=True)


def _size(size: Term, *parameters: Term) -> tuple[Filler, int | None]:
    """The shape to draw. Without a size it is that of the parameters."""
    if not size.is_none:
        return as_shape(size)
    shaped = [parameter for parameter in parameters if parameter.rank != 0]
    if not shaped:
        return "[]", 0
    shapes = [tf("shape", twice(parameter)) for parameter in shaped]
    rank = None if any(each.rank is None for each in shaped) else max(each.rank or 0 for each in shaped)
    return shapes[0] if len(shapes) == 1 else tf("broadcast_dynamic_shape", *shapes), rank


def _drawn(write: Callable[[str], Code], rank: int | None, size: Term, dtype: str = "float64") -> Term:
    """numpy draws in float64. Where the result is cast anyway, it is drawn in that dtype instead."""
    kind: Kind = "number" if size.is_none and rank == 0 else "array"
    return Term(write(dtype), kind, dtype, rank, lifted=True, redraw=write)


def _continuous(function: str, size: Term, dtype: Term = NONE, **parameters: Term) -> Term:
    parameters = {name: operand(value) for name, value in parameters.items()}
    shape, rank = _size(size, *parameters.values())

    def write(dtype: str) -> Code:
        given = {name: following(value, dtype) for name, value in parameters.items() if value is not _ZERO}
        given = {name: value for name, value in given.items() if value is not _ONE}
        return tf(function, shape, **given, dtype=None if dtype == "float32" else dtype_code(dtype))

    return _drawn(write, rank, size, "float64" if dtype.is_none else named_dtype(dtype))


@_draw("normal", "0.0, 0.1, size=(2, 3)")
def _normal(loc: Term = _ZERO, scale: Term = _ONE, size: Term = NONE) -> Term:
    return _continuous("random.normal", size, mean=loc, stddev=scale)


@_draw("standard_normal", "(2, 3)")
def _standard_normal(size: Term = NONE, dtype: Term = NONE) -> Term:
    return _continuous("random.normal", size, dtype)


@_draw("randn", "2, 3")
def _randn(*sizes: Term) -> Term:
    return _standard_normal(display(sizes) if sizes else NONE)


@_draw("uniform", "-1.0, 1.0, size=(2, 3)")
def _uniform(low: Term = _ZERO, high: Term = _ONE, size: Term = NONE) -> Term:
    return _continuous("random.uniform", size, minval=low, maxval=high)


@_draw("random random_sample", "(2, 3)")
def _random(size: Term = NONE, dtype: Term = NONE) -> Term:
    return _continuous("random.uniform", size, dtype)


@_draw("rand", "2, 3")
def _rand(*sizes: Term) -> Term:
    return _random(display(sizes) if sizes else NONE)


def _scalars(*parameters: Term) -> None:
    if any(operand(parameter).rank != 0 for parameter in parameters):
        raise Decline("TensorFlow takes one number for each of these parameters")


@_draw("gamma", "2.0, 0.5, size=3")
def _gamma(shape: Term, scale: Term = _ONE, size: Term = NONE) -> Term:
    _scalars(shape, scale)
    sizes, rank = _size(size)

    def write(dtype: str) -> Code:
        drawn = tf("random.gamma", sizes, following(shape, dtype), dtype=dtype_code(dtype))
        return drawn if scale is _ONE else formula("$drawn * $scale", drawn=drawn, scale=following(scale, dtype))

    return _drawn(write, rank, size)


@_draw("exponential", "2.0, size=3")
def _exponential(scale: Term = _ONE, size: Term = NONE) -> Term:
    return _gamma(_ONE, scale, size)


def _whole(new: Code, rank: int | None, size: Term) -> Term:
    return replace(array(new, "int64", rank), kind="number" if size.is_none else "array")


@_draw("poisson", "3.0, size=3")
def _poisson(lam: Term = _ONE, size: Term = NONE) -> Term:
    _scalars(lam)
    sizes, rank = _size(size)
    return _whole(tf("random.poisson", sizes, cast(lam, "float32"), dtype=dtype_code("int64")), rank, size)


@_draw("binomial", "1, 0.3, size=(2, 3)")
def _binomial(n: Term, p: Term, size: Term = NONE) -> Term:
    if literal(n) != 1:
        raise Decline("only one trial is rewritten")
    p = operand(p)
    sizes, rank = _size(size, p)
    coins = formula("$tf.random.uniform($sizes) < $p", sizes=sizes, p=following(p, "float32"))
    return replace(
        array(tf("cast", coins, dtype_code("int64")), "int64", rank),
        kind="number" if size.is_none and rank == 0 else "array",
        redraw=lambda dtype: tf("cast", coins, dtype_code(dtype)),
    )


@_draw("randint integers", "0, 10, size=3")
def _randint(low: Term, high: Term = NONE, size: Term = NONE) -> Term:
    limits = {"maxval": low} if high.is_none else {"minval": low, "maxval": high}
    _scalars(*limits.values())
    sizes, rank = _size(size)
    given = {name: following(limit, "int64") for name, limit in limits.items()}
    drawn = _whole(tf("random.uniform", sizes, **given, dtype=dtype_code("int64")), rank, size)
    return replace(drawn, span=spans.Span(0 if high.is_none else low.bounds.low, limits["maxval"].bounds.high - 1))


def _is_count(term: Term) -> bool:
    return term.rank == 0 and term.dtype in dtypes.INTEGERS


@_draw("permutation", "5")
def _permutation(x: Term) -> Term:
    if _is_count(x):
        return array(tf("random.shuffle", tf("range", x, dtype=dtype_code("int64"))), "int64", 1)
    if not operand(x).rank:
        raise Decline("the argument may be a count or an array")
    return as_array(x).written(tf("random.shuffle", as_array(x)))


@_draw("choice", "3, p=w")
def _choice(a: Term, size: Term = NONE, replace: Term = _TRUE, p: Term = NONE) -> Term:
    if not _is_count(a) and operand(a).rank != 1:
        raise Decline("the argument may be a count or an array")
    count = a if _is_count(a) else Term(formula("len($a)", a=twice(a)), "number", "int64", 0)
    sizes, rank = _size(size)
    if not literal(replace):
        if not p.is_none or size.rank != 0:
            raise Decline("only an even choice without replacement is rewritten")
        positions = array(formula("$all[:$size]", all=_permutation(count), size=size), "int64", 1)
    elif p.is_none:
        positions = _randint(count, size=size)
    else:
        weights = as_array(p)
        logits = formula("$tf.math.log([$p])", p=cast(weights, dtypes.averaged(known(weights.dtype))))
        if size.is_none:
            positions = _whole(formula("$tf.random.categorical($logits, 1)[0, 0]", logits=logits), 0, size)
        else:
            drawn = tf("random.categorical", logits, tf("reduce_prod", twice(size)))
            positions = _whole(tf("reshape", drawn, sizes), rank, size)
    return positions if _is_count(a) else array(tf("gather", as_array(a), positions), as_array(a).dtype, rank)


@_draw("random", "", module="random")
def _python_random() -> Term:
    return _random()


@_draw("uniform", "-0.2, 0.2", module="random")
def _python_uniform(a: Term, b: Term) -> Term:
    return _uniform(a, b)


@_draw("gauss normalvariate", "0.0, 0.1", module="random")
def _gauss(mu: Term = _ZERO, sigma: Term = _ONE) -> Term:
    return _normal(mu, sigma)


@_draw("randrange", "10", module="random")
def _randrange(start: Term, stop: Term = NONE, /) -> Term:
    return _randint(start, stop)


@_draw("randint", "1, 6", module="random")
def _python_randint(a: Term, b: Term) -> Term:
    if isinstance(b.constant, int) and isinstance(b.code, ast.Constant):
        return _randint(a, constant(b.constant + 1))
    return _randint(a, b.written(formula("$b + 1", b=b)))


@row("time", "", module="time", draws=True)
def _time() -> Term:
    return Term(tf("timestamp"), "number", "float64", 0, lifted=True, span=spans.Span(0, 2**40))
