"""Products and matrices."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.table.elementwise import arithmetic
from tf_hybrid_nb.repair.lowering.table.reductions import NO_SUCH_VALUE, flattened
from tf_hybrid_nb.repair.lowering.table.row import row
from tf_hybrid_nb.repair.lowering.table.shapes import as_array
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    Term,
    array,
    cast,
    common,
    constant,
    formula,
    known,
    literal,
    python_value,
    rank_of,
    tf,
    tnp,
)

_TWO = constant(2)
_SINGULAR = "the libraries differ on which matrices are singular, and TensorFlow need not raise for one"


def _promoted(*operands: Term) -> list[Term]:
    arrays = [as_array(operand) for operand in operands]
    dtype = arithmetic(known(common(*arrays)))
    return [cast(each, dtype) for each in arrays]


@row("dot .dot", "x, v")
def _dot(a: Term, b: Term) -> Term:
    a, b = as_array(a), as_array(b)
    if common(a, b) is None:
        return array(tnp("dot", a, b), None, None)
    a, b = _promoted(a, b)
    if a.rank is None or b.rank is None:
        return array(tnp("dot", a, b), a.dtype, None)
    if 0 in (a.rank, b.rank):
        return array(tf("multiply", a, b), a.dtype, a.rank + b.rank)
    if a.rank == b.rank == 2:
        return array(tf("matmul", a, b), a.dtype, 2)
    return array(tf("tensordot", a, b, "1" if b.rank <= 2 else "[[-1], [-2]]"), a.dtype, a.rank + b.rank - 2)


@row("matmul", "x, m")
def matmul(x1: Term, x2: Term, /) -> Term:
    a, b = as_array(x1), as_array(x2)
    if common(a, b) is None:
        return array(tnp("matmul", a, b), None, None)
    a, b = _promoted(a, b)
    if a.rank is None or b.rank is None:
        return array(tnp("matmul", a, b), a.dtype, None)
    return _dot(a, b) if 1 in (a.rank, b.rank) else array(tf("matmul", a, b), a.dtype, max(a.rank, b.rank))


@row("outer", "v, w")
def _outer(a: Term, b: Term) -> Term:
    a, b = _promoted(a, b)
    return array(tf("tensordot", flattened(a), flattened(b), "0"), a.dtype, 2)


@row("inner", "v, w")
def _inner(a: Term, b: Term, /) -> Term:
    a, b = _promoted(a, b)
    if 0 in (rank_of(a), rank_of(b)):
        return _dot(a, b)
    return array(tf("tensordot", a, b, "[[-1], [-1]]"), a.dtype, rank_of(a) + rank_of(b) - 2)


@row("vdot", "x, y")
def _vdot(a: Term, b: Term, /) -> Term:
    a, b = _promoted(a, b)
    return array(tf("tensordot", flattened(a), flattened(b), "1"), a.dtype, 0)


@row("tensordot", "x, m, 1")
def _tensordot(a: Term, b: Term, axes: Term = _TWO) -> Term:
    a, b = _promoted(a, b)
    return array(tf("tensordot", a, b, python_value(axes)), a.dtype, None)


@row("einsum", '"ij,jk->ik", x, m')
def _einsum(subscripts: Term, /, *operands: Term) -> Term:
    _, arrow, output = str(literal(subscripts)).partition("->")
    arrays = _promoted(*operands)
    return array(
        tf("einsum", subscripts, *arrays), arrays[0].dtype, len(output.strip()) if arrow and "." not in output else None
    )


@row("cross", "v, w")
def _cross(a: Term, b: Term) -> Term:
    a, b = _promoted(a, b)
    return array(tnp("cross", a, b), a.dtype, None)


@row("kron", "x, y")
def _kron(a: Term, b: Term) -> Term:
    a, b = _promoted(a, b)
    if max(rank_of(a), rank_of(b)) > 2:
        raise Decline("TensorFlow cannot broadcast over so many axes")
    return array(tnp("kron", a, b), a.dtype, max(rank_of(a), rank_of(b)))


@row("trace .trace", "m")
def _trace(a: Term) -> Term:
    a = as_array(a)
    if rank_of(a) != 2:
        raise Decline("numpy sums over the first two axes and TensorFlow over the last two")
    dtype = arithmetic(dtypes.summed(known(a.dtype)))
    return array(tf("linalg.trace", cast(a, dtype)), dtype, 0)


@row("diagonal .diagonal", "m")
def _diagonal(a: Term) -> Term:
    a = as_array(a)
    return array(tf("linalg.diag_part", a) if rank_of(a) == 2 else tnp("diagonal", a), a.dtype, rank_of(a) - 1)


@row("diag", "v")
def _diag(v: Term) -> Term:
    v = as_array(v)
    return array(tf("linalg.diag", v), v.dtype, 2) if rank_of(v) == 1 else _diagonal(v)


def _triangle(name: str, band: tuple[str, str]) -> None:
    @row(name, "m")
    def write(m: Term, k: Term = NONE) -> Term:
        m = as_array(m)
        if rank_of(m) < 2:
            raise Decline("numpy spreads a vector over a matrix")
        if not k.is_none:
            arithmetic(known(m.dtype))
        return m.written(tf("linalg.band_part", m, *band) if k.is_none else tnp(name, m, python_value(k)))


def _decomposition(name: str, changes: str | None, lost_axes: int = 0) -> None:
    @row(f"linalg.{name}", "m", changes=changes)
    def write(a: Term) -> Term:
        a = as_array(a)
        a = cast(a, dtypes.averaged(known(a.dtype)))
        return replace(a.written(tf(f"linalg.{name}", a)), rank=None if a.rank is None else a.rank - lost_axes)


_triangle("tril", ("-1", "0"))
_triangle("triu", ("0", "-1"))
_decomposition("inv", _SINGULAR)
_decomposition("cholesky", "a matrix that is not positive definite gives NaN, where numpy raises")
_decomposition("eigvalsh", NO_SUCH_VALUE, lost_axes=1)
_decomposition("det", None, lost_axes=2)


@row("linalg.svd", "x, compute_uv=False", changes=NO_SUCH_VALUE)
def _svd(a: Term, *, compute_uv: Term) -> Term:
    if literal(compute_uv):
        raise Decline("the signs of singular vectors differ")
    a = as_array(a)
    a = cast(a, dtypes.averaged(known(a.dtype)))
    return array(tf("linalg.svd", a, compute_uv="False"), a.dtype, a.rank and a.rank - 1)


@row("linalg.solve", "m, v", changes=_SINGULAR)
def _solve(a: Term, b: Term) -> Term:
    a, b = as_array(a), as_array(b)
    dtype = dtypes.common([dtypes.averaged(known(a.dtype)), dtypes.averaged(known(b.dtype))])
    a, b = cast(a, dtype), cast(b, dtype)
    if (rank_of(a), rank_of(b)) == (2, 1):
        return array(formula("$tf.linalg.solve($a, $tf.expand_dims($b, 1))[:, 0]", a=a, b=b), dtype, 1)
    if a.rank != b.rank:
        raise Decline("`tf.linalg.solve` does not broadcast")
    return array(tf("linalg.solve", a, b), dtype, a.rank)
