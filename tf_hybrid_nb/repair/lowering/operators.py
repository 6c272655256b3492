"""Operators that meet a lifted value.

Beside a tensor, eager execution converted the array or number to the tensor's dtype. Among arrays and numbers, numpy
promoted, and among numbers alone Python computed in float64 or with integers of any size. A graph does none of this, so
the casts are written out.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline, Filler, patched
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.table.elementwise import arithmetic, difference, logical_not
from tf_hybrid_nb.repair.lowering.table.linear_algebra import matmul
from tf_hybrid_nb.repair.lowering.table.scalars import power_differs
from tf_hybrid_nb.repair.lowering.terms import (
    NUMERIC,
    Term,
    array,
    broadcast,
    cast,
    common,
    fits_float32,
    formula,
    is_simple,
    known,
    operand,
    tf,
    tnp,
)

_NUMPY_NAMES: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "mod",
    ast.Pow: "power",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
}
OVERFLOWS = "Python's integers have any size, and an int64 overflows"
_LOGICAL = (ast.BitAnd, ast.BitOr, ast.BitXor)


def converted_for(term: Term, tensor: Term) -> Term:
    """A lifted term in the dtype of the tensor that it meets."""
    if not term.lifted:
        if term.holds_lifted:
            return converted_for(operand(term), tensor)
        return term
    if term.kind not in NUMERIC:
        raise Decline("an operand is not known")
    if tensor.dtype is not None:
        return cast(term, tensor.dtype)
    witness = tensor.code if is_simple(tensor.code) else tensor.witness
    if not witness or tensor.maybe_plain:
        raise Decline("the dtype of the tensor that it meets is not known")
    return replace(term.written(tf("cast", term, formula("$tensor.dtype", tensor=witness))), dtype=None)


def beside_tensors(terms: Sequence[Term]) -> list[Term]:
    """Operands of one dtype. One that may have been an array counts as one, since the cast does a tensor no harm."""
    meets_tensor = any(leaf.kind == "tensor" and not leaf.or_array for term in terms for leaf in term.leaves)

    def as_array(term: Term) -> Term:
        if term.or_array:
            return replace(term, kind="array", dtype=None, lifted=True, or_array=False)
        return replace(term, items=tuple(map(as_array, term.items))) if term.items else term

    return [as_array(term) if meets_tensor else term for term in terms]


def combine(node: ast.AST, op: ast.AST, sides: tuple[ast.expr, ast.expr], left: Term, right: Term) -> Term:
    """`left op right`, one of which is lifted. Where the other is a tensor, the gradient is cut already."""
    comparing = isinstance(op, ast.cmpop)

    def written(left: Term, right: Term) -> Filler:
        return patched(node, zip(sides, (left.code, right.code), strict=True))

    if "tensor" in (left.kind, right.kind):
        tensor = left if left.kind == "tensor" else right
        dtype = "bool" if comparing else tensor.dtype
        if isinstance(op, ast.Div) and dtype not in dtypes.FLOATS:
            dtype = "float64" if dtype in ("int32", "int64") else None
        rank = None if isinstance(op, ast.MatMult) else broadcast(left, right)
        return Term(written(converted_for(left, tensor), converted_for(right, tensor)), "tensor", dtype, rank)

    if isinstance(op, ast.Add | ast.Mult) and {left.kind, right.kind} - {"array"} >= {"sequence", "number"}:
        raise Decline("a list is repeated by a tensor")
    left, right = operand(left), operand(right)
    live, rank = (left.live or right.live) and not comparing, broadcast(left, right)
    if isinstance(op, ast.MatMult):
        return replace(matmul(left, right), live=live)
    by_python = left.kind == right.kind == "number"
    dtype = _computed_in(op, left, right)

    def write(dtype: str) -> Filler:
        return written(*(cast(side, dtype) if side.lifted or side.dtype == "bool" else side for side in (left, right)))

    new = write(dtype) if dtype else _without_dtypes(op, left, right) or written(left, right)
    plain = all(side.maybe_plain or not side.lifted for side in (left, right))
    result = replace(array(new, "bool" if comparing else dtype, rank), live=live, maybe_plain=plain)
    span = None if comparing else spans.combined(op, left.bounds, right.bounds)
    if by_python:
        redraw = write if dtype == "float64" and _rounds_alike_in_float32(op, left, right) else None
        result = replace(result, kind="number", span=span, redraw=redraw, inexact=_python_differs(op, left, right))
    elif span and dtype in dtypes.INTEGERS:
        result = replace(result, span=span if span.fits(dtype) else None)
    elif span and span.low >= 0:
        result = replace(result, span=spans.non_negative(dtype))
    return result.unless(False, difference(_NUMPY_NAMES.get(type(op), ""), dtype, right))


def _rounds_alike_in_float32(op: ast.AST, left: Term, right: Term) -> bool:
    """Whether a result that goes straight into float32 work may as well be computed in float32."""
    scales = isinstance(op, ast.Mult | ast.Div)
    return (scales or isinstance(op, ast.Add | ast.Sub)) and all(
        fits_float32(side) or (scales and not side.lifted and spans.absolute(side.bounds).within(1e-30, 1e30))
        for side in (left, right)
    )


def _python_differs(op: ast.AST, left: Term, right: Term) -> str | None:
    """Python raises where numpy and TensorFlow give inf or NaN, and its integers never overflow."""
    if None in (left.dtype, right.dtype):
        return "Python's numbers have at least 64 bits, and a tensor whose dtype is not known may have fewer"
    if isinstance(op, ast.Div | ast.FloorDiv | ast.Mod):
        return "Python raises `ZeroDivisionError`, and a graph does not" if right.bounds.has_zero else None
    span = spans.combined(op, left.bounds, right.bounds)
    if common(left, right) == "float64":
        return power_differs(left, right) if isinstance(op, ast.Pow) else None
    if isinstance(op, ast.Add | ast.Sub | ast.Mult | ast.Pow) and not (span and span.fits("int64")):
        return OVERFLOWS
    return None


def _computed_in(op: ast.AST, left: Term, right: Term) -> str | None:
    dtype = common(left, right)
    if isinstance(op, _LOGICAL):
        if left.dtype != right.dtype or dtype is None:
            raise Decline("the operands of a bitwise operator are not known to be alike")
        return left.dtype
    if type(op) not in _NUMPY_NAMES:
        raise Decline("tensors lack this operator")
    if dtype is None:
        return None
    if isinstance(op, ast.Div):
        return dtypes.averaged(dtype)
    if left.kind == right.kind == "number":
        dtype = _held_in(op, left, right)
    if isinstance(op, ast.Eq | ast.NotEq) or (
        isinstance(op, ast.cmpop | ast.Add | ast.Sub | ast.Mult) and dtype != "bool"
    ):
        return dtype
    return arithmetic(dtype)


def _held_in(op: ast.AST, left: Term, right: Term) -> str:
    """The dtype for Python's own arithmetic. It stays at the tensors' 32 bits where nothing is lost."""
    dtype, comparing = known(common(left, right)), isinstance(op, ast.cmpop)
    if dtype == "float64":
        return "float32" if comparing and fits_float32(left) and fits_float32(right) else dtype
    if dtype == "bool" and isinstance(op, ast.Eq | ast.NotEq):
        return dtype
    result = spans.SIZE if comparing else spans.combined(op, left.bounds, right.bounds)
    narrow = all(side.dtype == "int32" if side.lifted else side.bounds.fits("int32") for side in (left, right))
    return "int32" if narrow and result and result.fits("int32") else "int64"


def _without_dtypes(op: ast.AST, left: Term, right: Term) -> Filler | None:
    """`tf.experimental.numpy` promotes as it runs. A Python integer needs no promotion."""
    if any(side.kind == "number" and side.lifted and side.dtype for side in (left, right)):
        raise Decline("a dtype is not known")
    if any(side.kind == "number" and not side.lifted and side.dtype == "int64" for side in (left, right)):
        return None
    return tnp(_NUMPY_NAMES[type(op)], left, right)


def unary(node: ast.UnaryOp, term: Term) -> Term:
    if isinstance(node.op, ast.Not):
        negation = patched(node, [(node.operand, truth(term).code)]) if term.maybe_plain else logical_not(term).code
        return Term(negation, "number", "bool", 0, lifted=True)
    if isinstance(node.op, ast.Invert) and (term.kind, term.dtype) == ("array", "bool"):
        return logical_not(term)
    if not isinstance(node.op, ast.Invert) or term.kind != "array" or term.dtype is None:
        arithmetic(operand(term).dtype or "float32")
    result = term.written(term.code if isinstance(node.op, ast.UAdd) else patched(node, [(node.operand, term.code)]))
    negates = isinstance(node.op, ast.USub) and (term.kind == "number" or term.dtype in dtypes.FLOATS)
    return replace(result, span=spans.negated(term.bounds) if negates else None)


def truth(term: Term) -> Term:
    """The term as a condition. AutoGraph takes booleans alone."""
    if not term.lifted:
        return term
    return cast(operand(term), "bool")
