"""Lifted values given to TensorFlow, which converted arrays and numbers to the dtype it needed and leaves tensors."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.edit.code import Decline, Patched, patched
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.operators import converted_for
from tf_hybrid_nb.repair.lowering.terms import NONE, NUMERIC, Term, as_asked, cast, known, named_dtype, operand, tf

_ANY_DTYPE = {"cast", "scalar", "histogram", "write", "as_string", "stop_gradient", "shape", "Assert", "update_state"}
_ANY_INTEGER = {"gather", "gather_nd"}
_CALLS_BACK = {"cond", "while_loop", "map_fn", "vectorized_map", "scan", "foldl", "py_function", "numpy_function"}
_PYTHON_ONLY = {"axis", "num_or_size_splits", "num", "strides", "ksize", "seed", "training", "keepdims", "name"}
_OPTIONS_FOLLOW = {"split", "unstack", "top_k", "set_seed", "ensure_shape", "TensorShape", "TensorSpec"}


def matched(name: str, call: ast.Call) -> list[ast.expr]:
    """The arguments that must have one dtype."""
    row = knowledge.lookup(name) if name.startswith("tensorflow.") and ".numpy." not in name else None
    placed = row.place(call.args, {each.arg or "": each.value for each in call.keywords}) if row else []
    return [node for parameter, node in placed if row and parameter in row.operands]


def defaulted(term: Term) -> Term:
    """A lifted number in the dtype that TensorFlow gives a Python number."""
    if not term.lifted or term.kind != "number":
        return term
    return cast(term, ("bool", "int32", "float32")[dtypes.category(known(term.dtype))])


def _each_leaf(term: Term, convert: Callable[[Term], Term]) -> Term:
    """Convert the lifted values in a list where they stand."""
    if not term.holds_lifted or term.kind == "text":
        return term
    if not term.parts:
        if term.kind not in NUMERIC:
            raise Decline("what TensorFlow is given is not known")
        return convert(term)
    parts = [_each_leaf(part, convert) for part in term.parts]
    if all(new.code is old.code for new, old in zip(parts, term.parts, strict=True)):
        return term
    node = term.code.node if isinstance(term.code, Patched) else term.code
    if not term.is_display or not isinstance(node, ast.List | ast.Tuple):
        raise Decline("the items of a list would each need a cast")
    return replace(term, code=patched(node, zip(node.elts, (part.code for part in parts), strict=True)))


def to_tensorflow(
    name: str, given: dict[ast.expr, Term], keywords: Mapping[ast.expr, str | None], alike: Sequence[ast.expr]
) -> dict[ast.expr, Term]:
    short = name.rpartition(".")[2]
    if short == "vectorized_map" and all(leaf.kind != "number" for term in given.values() for leaf in term.leaves):
        return given  # it makes tensors of arrays as they are
    for position, (node, term) in enumerate(given.items()):
        is_option = keywords.get(node) in _PYTHON_ONLY or (short in _OPTIONS_FOLLOW and position > 0)
        if term.holds_lifted and (is_option or short in _CALLS_BACK or (short[0].isupper() and short != "Assert")):
            raise Decline(f"`{short}` would be given a tensor where it had a Python value")
    if short in _ANY_DTYPE:
        return given
    if ".experimental.numpy." in name or ".ops." in name:  # these promote, as numpy does
        return {node: _each_leaf(term, defaulted) for node, term in given.items()}
    alike = list(given) if short == "range" else alike
    shared = [leaf for node in alike for leaf in given[node].leaves]
    real, arrays = ([leaf for leaf in shared if leaf.kind == kind] for kind in ("tensor", "array"))
    peer = next((each for each in real if each.dtype), next(iter(real), None))
    tensors = [leaf for term in given.values() for leaf in term.leaves if leaf.kind == "tensor"]
    floats = [each for each in tensors if each.dtype in (*dtypes.FLOATS, None)]

    def as_operand(term: Term) -> Term:
        if peer:
            return converted_for(term, peer)
        if not arrays:
            return as_other(term)
        if len({each.dtype for each in arrays}) > 1 or shared[0].kind == "number":
            raise Decline("which dtype TensorFlow chose among these arrays is not known")
        return converted_for(term, arrays[0]) if term.kind == "number" else term

    def as_other(term: Term) -> Term:
        if term.dtype not in (*dtypes.FLOATS, None):
            return term if short in _ANY_INTEGER else defaulted(term)
        if floats and term.dtype and floats[0].dtype:
            return converted_for(term, floats[0])
        if floats and term.dtype != "float32" and term.kind != "number" and short not in (*_ANY_INTEGER, "__call__"):
            raise Decline("a dtype is not known")
        return defaulted(term)

    several = len(shared) > 1
    converted = {
        node: _each_leaf(term, as_operand if node in alike and (peer or several) else as_other)
        for node, term in given.items()
    }
    if peer and short != "range" and given[alike[0]].kind in NUMERIC and not given[alike[0]].is_tensor:
        converted[alike[0]] = cast(given[alike[0]], known(peer.dtype))  # a graph takes the op's dtype from the first
    return converted


def as_tensor(arguments: Sequence[Term], keywords: Mapping[str, Term]) -> Term:
    """`tf.constant` or `tf.convert_to_tensor` of something that has no value."""
    if not 1 <= len(arguments) <= 2 or keywords.keys() - {"dtype"}:
        raise Decline("only a value and a dtype are rewritten")
    value, asked = arguments[0], keywords.get("dtype", arguments[-1] if len(arguments) == 2 else NONE)
    if value.kind == "tensor" and value.variable:
        raise Decline("whether the constant keeps the variable's gradient is not known")
    if value.kind == "sequence":
        numbers = all(leaf.kind == "number" for leaf in value.leaves)
        value = operand(_each_leaf(value, defaulted) if numbers and asked.is_none else value)
        value = replace(value, kind="number", dtype=value.dtype) if numbers else value
    elif value.kind not in NUMERIC:
        raise Decline("the value is not known")
    value = defaulted(value) if asked.is_none else as_asked(value, named_dtype(asked))
    new = tf("convert_to_tensor", value) if value.maybe_plain else value.code
    return Term(new, "tensor", value.dtype, value.rank, live=value.live)
