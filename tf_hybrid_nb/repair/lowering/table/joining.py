"""Functions that join and split arrays."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.edit.code import Decline, Filler
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.table.reductions import flattened, one_axis
from tf_hybrid_nb.repair.lowering.table.row import row
from tf_hybrid_nb.repair.lowering.table.shapes import OUT_OF_RANGE, as_array
from tf_hybrid_nb.repair.lowering.terms import (
    NONE,
    ZERO,
    Term,
    alike,
    array,
    cast,
    common,
    display,
    formula,
    is_in_range,
    known,
    listed,
    operand,
    python_value,
    tf,
    tnp,
    twice,
)


def _pieces(arrays: Term) -> tuple[Filler, str | None, int | None]:
    """The argument of a function that joins arrays, with their common dtype and their rank."""
    if arrays.kind != "sequence" or not arrays.parts:
        raise Decline("the arrays to join are not known")
    arrays = listed(arrays)
    parts = [operand(part) for part in arrays.parts]
    dtype = common(*(replace(part, kind="array", dtype=common(part)) for part in parts))
    ranks = {part.rank for part in parts}
    return alike(arrays, parts, dtype), dtype, ranks.pop() if len(ranks) == 1 else None


@row("concatenate concat", "[x, y], axis=1")
def _concatenate(arrays: Term, /, axis: Term = ZERO) -> Term:
    pieces, dtype, rank = _pieces(arrays)
    return array(tf("concat", pieces, axis=one_axis(axis)), dtype, rank)


@row("stack", "[x, y]")
def _stack(arrays: Term, axis: Term = ZERO) -> Term:
    pieces, dtype, rank = _pieces(arrays)
    stacked = tf("stack", pieces, axis=None if axis is ZERO else one_axis(axis))
    return array(stacked, dtype, None if rank is None else rank + 1)


def _stacking(name: str, least_rank: int, axis: int) -> None:
    @row(name, "[x, y]")
    def write(tup: Term) -> Term:
        pieces, dtype, rank = _pieces(tup)
        if rank is not None and rank >= least_rank:
            return array(tf("concat", pieces, axis=str(min(axis, rank - 1))), dtype, rank)
        return array(tnp(name, pieces), dtype, None if rank is None else least_rank)


_stacking("hstack", 1, axis=1)
_stacking("vstack", 2, axis=0)
_stacking("dstack", 3, axis=2)


@row("column_stack", "[v, w]")
def _column_stack(tup: Term) -> Term:
    pieces, dtype, rank = _pieces(tup)
    if not rank:
        raise Decline("the columns differ in rank, or it is not known")
    return array(tf("stack" if rank == 1 else "concat", pieces, axis="1"), dtype, max(rank, 2))


@row("append", "v, w")
def _append(arr: Term, values: Term, axis: Term = NONE) -> Term:
    both = [as_array(arr), as_array(values)]
    known(common(*both))
    return (
        _concatenate(display([flattened(part) for part in both])) if axis.is_none else _concatenate(display(both), axis)
    )


@row("split", "x, 3, axis=1")
def _split(ary: Term, indices_or_sections: Term, axis: Term = ZERO) -> Term:
    a, count = as_array(ary), python_value(indices_or_sections)
    if count.kind != "number":
        raise Decline("`tf.split` takes sizes where numpy takes positions")
    pieces = tf("split", a, count, axis=None if axis is ZERO else one_axis(axis))
    return Term(pieces, "sequence", element=a.written(""))


@row("delete", "x, 0, axis=1")
def _delete(arr: Term, obj: Term, axis: Term = NONE) -> Term:
    a = twice(operand(arr))
    if obj.rank != 0 or obj.dtype not in dtypes.INTEGERS:
        raise Decline("only one position is deleted")
    along = None if axis.is_none else twice(one_axis(axis))
    count = formula("$tf.shape($a)[$axis]", a=a, axis=along) if along else tf("size", a)
    kept = formula("$tf.range($count) != $position % $count", count=count, position=cast(obj, "int32"))
    a = as_array(a) if along else flattened(as_array(a))
    rest = a.written(tf("gather", a, formula("$tf.where($kept)[:, 0]", kept=kept), axis=along))
    return rest.unless(is_in_range(obj, arr.sizes(axis)), OUT_OF_RANGE)
