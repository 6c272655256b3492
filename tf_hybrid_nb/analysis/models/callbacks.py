"""TensorFlow's functions that call the user's."""

from __future__ import annotations

import operator
from dataclasses import replace

from tf_hybrid_nb.analysis.domain import contents, control
from tf_hybrid_nb.analysis.domain.events import BranchMismatch, LoopChange, TensorControl
from tf_hybrid_nb.analysis.domain.lattice import element, join_all, members, primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    UNKNOWN,
    Binding,
    Bound,
    DictObject,
    Dynamic,
    Items,
    ListObject,
    Py,
    Shaped,
    Symbol,
    Tensor,
    Unknown,
    Value,
    Wrapped,
)
from tf_hybrid_nb.analysis.models import shapes, wrappers
from tf_hybrid_nb.analysis.models.invocation import Invocation, Models
from tf_hybrid_nb.knowledge.dtypes import TENSORFLOW_DEFAULTS
from tf_hybrid_nb.syntax.source import Site

MODELS = Models()


def as_tensors(m: Machine, value: Value, rows: bool = False, depth: int = 0) -> Value:
    """A structure with each leaf converted, or, with `rows`, replaced by one of its rows."""
    value = primary(value)
    content = m.frozen(value)
    if isinstance(content, Items) and content.items is not None and depth < 4:
        converted = sequence(content.kind, [as_tensors(m, each, rows, depth + 1) for each in content.items], content)
        return m.new_list(converted) if isinstance(value, ListObject) else converted
    if isinstance(value, DictObject) and depth < 4:
        return m.new_dict({key: as_tensors(m, each, rows, depth + 1) for key, each in m.entries(value).items()})
    if isinstance(value, Tensor) and value.vague:
        return replace(m.tensor(), vague=True)
    if isinstance(value, Shaped):
        return m.tensor(value.dtype, shapes.without_first(value.shape) if rows else value.shape)
    if isinstance(value, Py) and value.kind != "none":
        return m.tensor(TENSORFLOW_DEFAULTS.get(value.kind), ())
    return m.tensor() if isinstance(value, (Unknown, Items, ListObject)) else value


def _in_graph(call: Invocation, callback: Value | None, *args: Value, converts: bool = False) -> Value:
    """Only `map_fn` has AutoGraph convert a callback that is defined elsewhere."""
    m = call.m
    m.work()
    with (
        control.tensor_control(m, call.site),
        m.within(autograph=converts and m.context.autograph),
        m.playing("graph"),
    ):
        return m.interpreter.call(m, callback or UNKNOWN, args, {}, call.site)


@MODELS.of("cond case switch_case keras.ops.cond")
def _cond(call: Invocation) -> Value:
    call.m.emit(TensorControl(call.site, "branch"))
    results = [_in_graph(call, each) for each in call.callbacks()]
    for other in results[1:]:
        if not control.agree(call.m, results[0], other):
            call.m.emit(BranchMismatch(call.site, None, (Binding(results[0], None), Binding(other, None))))
    return as_tensors(call.m, join_all(results))


@MODELS.of("while_loop keras.ops.while_loop")
def _while_loop(call: Invocation) -> Value:
    m = call.m
    m.emit(TensorControl(call.site, "loop"))
    state = as_tensors(m, call.get(2, "loop_vars") or UNKNOWN)
    listed = m.frozen(state)
    values = members(listed) if isinstance(listed, Items) else (listed,)
    _in_graph(call, call.get(0, "cond"), *values)
    after = m.frozen(primary(_in_graph(call, call.get(1, "body"), *values)))
    relaxed = call.get(3, "shape_invariants") is not None
    if isinstance(after, Items) and after.items is not None:
        opened = [_opened(old, new, call.site) for old, new in zip(values, after.items, strict=False)]
        if relaxed and len(opened) == len(values) and any(map(operator.is_not, opened, values)):
            _in_graph(call, call.get(1, "body"), *opened)
            state = m.list_of(opened)
        for position, (old, new) in enumerate(zip(values, after.items, strict=False)):
            if what := control.change(m, old, Binding(new, None), relaxed):
                m.emit(LoopChange(call.site, call.site, f"loop_vars[{position}]", what, old, new))
    return state


def _opened(before: Value, after: Value, loop: Site) -> Value:
    """Under a shape invariant, a size that the loop changes is not static."""
    if not isinstance(before, Tensor) or not isinstance(after, Tensor) or not before.rank or before.rank != after.rank:
        return before
    shape = tuple(old if old == new else Dynamic(loop) for old, new in zip(before.shape, after.shape, strict=True))
    return before if shape == before.shape else replace(before, shape=shape)


@MODELS.of("map_fn vectorized_map keras.ops.map keras.ops.vectorized_map")
def _map(call: Invocation) -> Value:
    m = call.m
    batches = call.get(1, "elems") or UNKNOWN
    rows = as_tensors(m, batches, rows=True)
    result = m.frozen(primary(_in_graph(call, call.get(0, "fn"), rows, converts=call.last == "map_fn")))
    length = next((each.dim(0) for each in m.leaves([batches]) if isinstance(each, Shaped)), None)

    def stacked(row: Value) -> Value:
        return m.tensor(row.dtype, (length, *row.shape)) if isinstance(row, Shaped) else m.tensor()

    return (
        sequence("tuple", [*map(stacked, result.items)])
        if isinstance(result, Items) and result.items
        else stacked(result)
    )


@MODELS.of("scan foldl foldr")
def _scan(call: Invocation) -> Value:
    m = call.m
    row = as_tensors(m, call.get(1, "elems") or UNKNOWN, rows=True)
    initial = call.get(2, "initializer")
    result = m.frozen(primary(_in_graph(call, call.get(0, "fn"), as_tensors(m, initial) if initial else row, row)))
    return (
        sequence("tuple", [m.tensor() for _ in result.items])
        if isinstance(result, Items) and result.items
        else m.tensor()
    )


@MODELS.of("py_function numpy_function py_func")
def _py_function(call: Invocation) -> Value:
    m, callback, inputs = call.m, call.get(0, "func"), call.get(1, "inp")
    as_arrays = call.last != "py_function"
    if callback is None:
        return Bound(Symbol(call.name), (), call.kwargs, method=False)
    if inputs is None:
        return Wrapped("eager", callback, call.kwargs | ({"as_arrays": UNKNOWN} if as_arrays else {}))
    listed = m.frozen(inputs)
    args = members(listed) if isinstance(listed, Items) else (inputs,)
    return wrappers.outside_graph(m, callback, args, call.get(2, "Tout"), call.site, as_arrays)


@MODELS.of("nest.map_structure keras.tree.map_structure")
def _map_structure(call: Invocation) -> Value:
    def mapped(structures: list[Value], depth: int) -> Value:
        m, first = call.m, primary(structures[0])
        if isinstance(first, DictObject) and depth < 4:
            columns = [m.entries(each) if isinstance(each, DictObject) else {} for each in structures]
            return m.new_dict(
                {key: mapped([each.get(key, UNKNOWN) for each in columns], depth + 1) for key in columns[0]}
            )
        if not isinstance(first, (Items, ListObject)) or depth >= 4:
            return call.call(call.first, *structures)
        parts = [m.interpreter.iterate(m, each, call.site, "map_structure") for each in structures]
        rows = contents.zipped(parts)
        results = [mapped(list(members(row)), depth + 1) for row in members(rows) if isinstance(row, Items)]
        content = (
            sequence(parts[0].kind, results, parts[0])
            if rows.items is not None
            else Items(parts[0].kind, None, join_all(results))
        )
        return m.new_list(content) if isinstance(first, ListObject) else content

    return mapped(list(call.args[1:]) or [UNKNOWN], 0)


MODELS["nest.flatten"] = lambda call: call.m.new_list(Items("list", None, element(sequence("list", call.leaves))))
MODELS["nest.pack_sequence_as"] = lambda call: as_tensors(call.m, call.first)
