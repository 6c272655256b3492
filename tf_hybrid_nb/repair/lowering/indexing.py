"""Arrays and lists indexed by tensors, and the kinds of index that arrays have and tensors lack."""

from __future__ import annotations

import ast
from dataclasses import replace
from functools import reduce

from tf_hybrid_nb.edit.code import Decline, Filler, patched
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.analysed import join
from tf_hybrid_nb.repair.lowering.table.shapes import OUT_OF_RANGE
from tf_hybrid_nb.repair.lowering.terms import (
    NUMERIC,
    Term,
    array,
    cast,
    common,
    constant,
    display,
    dtype_code,
    following,
    formula,
    is_in_range,
    is_simple,
    known,
    operand,
    tf,
    twice,
)

Index = list[tuple[ast.expr, Term]]  # what stands between the commas; a slice is a term whose items are its bounds


def _is_basic(node: ast.expr, term: Term) -> bool:
    """Whether a tensor takes it as an array does: a slice, None, `...` or one integer."""
    if isinstance(node, ast.Slice) or term.constant is None or term.constant is ...:
        return True
    if term.kind == "unknown" or (term.rank is None and term.kind != "sequence"):
        raise Decline("an index is not known to be one number or several")
    return term.rank == 0 and term.dtype != "bool"


def _is_whole(node: ast.expr) -> bool:
    return isinstance(node, ast.Slice) and not (node.lower or node.upper or node.step)


def _positions(indices: Term, whole: Term, axis: int) -> Term:
    """numpy counts a negative index from the end, and `tf.gather` refuses it."""
    indices = operand(indices)
    if indices.dtype not in ("int32", "int64"):
        indices = cast(indices, "int64" if known(indices.dtype) in dtypes.INTEGERS else known(None))
    if indices.bounds.low >= 0:
        return indices
    if indices.kind == "number" and not indices.is_tensor:
        size = formula("len($whole)" if not axis else "$whole.shape[$axis]", whole=twice(whole), axis=str(axis))
        return indices.written(formula("$indices % $size", indices=indices, size=size))
    if not indices.is_tensor:
        indices = replace(indices.written(tf("constant", indices, dtype_code(known(indices.dtype)))), lifted=True)
    if whole.is_tensor:
        wide = dtype_code("int64") if indices.dtype == "int64" else None
        size = formula("$shape[$axis]", shape=tf("shape", twice(whole), out_type=wide), axis=str(axis))
    else:
        size = formula("$whole.shape[$axis]" if axis else "len($whole)", whole=twice(whole), axis=str(axis))
    return indices.written(formula("$indices % $size", indices=indices, size=size))


def _pairs(whole: Term, index: Index) -> Filler:
    """`a[rows, columns]` as the indices of `tf.gather_nd`."""
    if any(operand(term).rank != 1 or term.dtype == "bool" for _, term in index):
        raise Decline("several index arrays are rewritten only where each is a vector")
    columns = [_positions(term, whole, axis) for axis, (_, term) in enumerate(index)]
    dtype = known(common(*columns))
    return tf("stack", display([cast(column, dtype) for column in columns]), axis="1")


def _stays_inside(whole: Term, index: Index) -> bool:
    """Whether each position is known to exist. A mask or a slice cannot leave the array."""
    if any(term.constant is None or term.constant is ... for _, term in index):
        return not any(term.kind in (*NUMERIC, "sequence") for _, term in index)
    return all(
        isinstance(part, ast.Slice) or operand(term).dtype == "bool" or is_in_range(term, whole.sizes(constant(axis)))
        for axis, (part, term) in enumerate(index)
    )


def indexed(node: ast.Subscript, whole: Term, index: Index) -> Term:
    """An element or part of an array, where the array or the index is a tensor."""
    dtype, rank = whole.dtype, whole.rank
    advanced = [axis for axis, entry in enumerate(index) if not _is_basic(*entry)]
    if not advanced:
        if len({leaf.dtype for _, term in index for leaf in term.leaves if leaf.is_tensor}) > 1:
            raise Decline("the indices differ in dtype")
        tensor = whole.code if whole.is_tensor else tf("constant", whole)
        new = patched(node, [(node.value, tensor), *((part, term.code) for part, term in index)])
        added = sum((term.constant is None) - (term.rank == 0) for _, term in index)
        part = array(new, dtype, None if rank is None else rank + added)
        return replace(part, span=whole.span, raises=None if _stays_inside(whole, index) else "IndexError")
    return _gathered(whole, index, advanced).unless(_stays_inside(whole, index), OUT_OF_RANGE)


def _gathered(whole: Term, index: Index, advanced: list[int]) -> Term:
    dtype, rank = whole.dtype, whole.rank
    if len(advanced) == len(index) > 1:
        return array(tf("gather_nd", whole, _pairs(whole, index)), dtype, rank and rank - len(index) + 1)
    axis = advanced[0]
    if not all(_is_whole(part) for position, (part, _) in enumerate(index) if position != axis):
        raise Decline("an index array among other indices is not rewritten")
    chosen, along = operand(index[axis][1]), str(axis) if axis else None
    if chosen.dtype == "bool":
        rank = None if rank is None or chosen.rank is None else rank - chosen.rank + 1
        return array(tf("boolean_mask", whole, chosen, axis=along), dtype, rank)
    rank = None if rank is None or chosen.rank is None else rank + chosen.rank - 1
    return array(tf("gather", whole, _positions(index[axis][1], whole, axis), axis=along), dtype, rank)


def looked_up(items: Term, position: Term) -> Term:
    """An item of a Python list of numbers or scalars, at a position that is a tensor."""
    if items.kind != "sequence" or not items.parts or position.rank != 0:
        raise Decline("only a list of numbers is indexed by a tensor")
    item = reduce(join, items.parts)
    if item.rank != 0 or item.maybe_plain:
        raise Decline("the items of the list are not known to be scalars of one kind")
    raises = None if items.items and is_in_range(position, [len(items.items)]) else "IndexError"
    if item.is_tensor:
        stacked = item.written(formula("$tf.stack($items)[$at]", items=items, at=position))
        return replace(stacked, concrete=False, raises=raises)
    dtype = known(common(*items.parts))
    template = "$tf.constant($items, $dtype)[$at]"

    def write(dtype: str) -> Filler:
        return formula(template, items=items, dtype=dtype_code(dtype), at=position)

    redraw = write if dtype in dtypes.FLOATS else None
    return Term(write(dtype), item.kind, dtype, 0, lifted=True, span=items.bounds, redraw=redraw, raises=raises)


def updated(whole: Term, index: Index, value: Term) -> Term:
    """The array after `whole[index] = value`."""
    value = operand(value)
    fits = whole.dtype not in dtypes.INTEGERS or value.rank != 0 or value.bounds.fits(whole.dtype)
    after = _scattered(whole, index, value).unless(_stays_inside(whole, index), OUT_OF_RANGE)
    return after.unless(fits, "numpy refuses to store a number that an integer array cannot hold, and a graph does not")


def _scattered(whole: Term, index: Index, value: Term) -> Term:
    dtype = known(whole.dtype)
    if len(index) == 1 and index[0][1].dtype == "bool" and value.rank == 0 and index[0][1].rank == whole.rank:
        return array(tf("where", index[0][1], cast(value, dtype), whole), dtype, whole.rank)
    if whole.rank == len(index) == 2 and _is_whole(index[0][0]) and _is_position(index[1][1]) and value.rank in (0, 1):
        width = formula("$tf.shape($whole)[1]", whole=whole)
        chosen = formula("$tf.range($width) == $at", width=width, at=cast(_positions(index[1][1], whole, 1), "int32"))
        filling = tf("expand_dims", cast(value, dtype), "1") if value.rank else cast(value, dtype)
        return array(tf("where", chosen, filling, whole), dtype, 2)
    if whole.rank is None or any(isinstance(part, ast.Slice) for part, _ in index):
        raise Decline("only elements, rows, columns and masks are assigned")
    if all(_is_position(term) for _, term in index) and value.rank in (0, whole.rank - len(index)):
        places = [following(_positions(term, whole, axis), "int32") for axis, (_, term) in enumerate(index)]
        indices: Filler = formula("[$place]", place=display(places))
        part = following(value, dtype).code
        if whole.rank > len(index):
            part = formula(
                f"$tf.broadcast_to($part, $tf.shape($whole)[{len(index)}:])", part=cast(value, dtype), whole=whole
            )
        updates: Filler = formula("[$part]", part=part)
    elif whole.rank == len(index) and value.rank in (0, 1):
        indices, updates = _pairs(whole, index), cast(value, dtype).code
        if not value.rank:
            vector = next((term for _, term in index if is_simple(term.code)), index[0][1])
            updates = formula("$tf.fill([len($vector)], $value)", vector=twice(vector), value=updates)
    else:
        raise Decline("the assigned value is not known to match its indices")
    return array(tf("tensor_scatter_nd_update", whole, indices, updates), dtype, whole.rank)


def _is_position(term: Term) -> bool:
    return term.rank == 0 and term.dtype in dtypes.INTEGERS


def one_hot(size: Term, labels: Term) -> Term:
    """`np.eye(size)[labels]`."""
    positions = labels if labels.bounds.low >= 0 else formula("$labels % $size", labels=labels, size=twice(size))

    def write(dtype: str) -> Filler:
        return tf("one_hot", positions, size, dtype=None if dtype == "float32" else dtype_code(dtype))

    rank = None if labels.rank is None else labels.rank + 1
    inside = isinstance(size.constant, int) and is_in_range(labels, [size.constant])
    return replace(array(write("float64"), "float64", rank), redraw=write).unless(inside, OUT_OF_RANGE)
