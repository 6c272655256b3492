"""Conditions: Python's own, which pick a path, and those on tensors, which AutoGraph turns into `tf.cond`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from tf_hybrid_nb.analysis.domain import control, switches
from tf_hybrid_nb.analysis.domain.events import BranchMismatch, NumericCondition, TensorControl
from tf_hybrid_nb.analysis.domain.heap import Changes
from tf_hybrid_nb.analysis.domain.lattice import join, join_all, options, primary, same, sequence
from tf_hybrid_nb.analysis.domain.machine import Loop, Machine, Signal
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    NONE,
    Array,
    Binding,
    Conflict,
    Dynamic,
    Instance,
    Items,
    Py,
    Scope,
    Tensor,
    Unknown,
    Value,
    Varying,
    constant,
)
from tf_hybrid_nb.analysis.interpreter import statements
from tf_hybrid_nb.analysis.models import arithmetic
from tf_hybrid_nb.syntax.liveness import jumps
from tf_hybrid_nb.syntax.source import Site

Arm = Callable[[], Signal | None]


def graph_condition(m: Machine, value: Value, site: Site) -> bool:
    """Whether AutoGraph puts a test of this value into the graph. Where it cannot, that is an event."""
    chosen = primary(value)
    if not m.trace or not isinstance(chosen, Tensor):
        return False
    m.touch([chosen])
    if m.context.autograph and not m.context.lifted:
        if chosen.dtype not in (None, "bool"):
            m.emit(NumericCondition(site, chosen))
        return True
    control.python_truth(m, chosen, site)
    return False


def if_statement(m: Machine, node: ast.If) -> Signal | None:
    test = m.eval(node.test)
    arms: list[Arm] = [lambda: statements.run(m, node.body), lambda: statements.run(m, node.orelse)]
    if not graph_condition(m, test, m.site(node.test)):
        taken = switches.truth(m, test, node.test)
        if taken is not None:
            return arms[not taken]()
        returns, was_picked = len(m.frame.returns), m.context.picked
        m.context = m.context._replace(picked=_picks_a_trace(m, test))
        signal = fork(
            m, [partial(_knowing, m, node.test, holds, arm) for holds, arm in zip((True, False), arms, strict=True)]
        )
        if len(m.frame.returns) == returns:
            m.context = m.context._replace(picked=was_picked)
        return signal
    site, returns = m.site(node), len(m.frame.returns)
    m.emit(TensorControl(site, "branch"))
    with control.tensor_control(m, site):
        signal = fork(m, arms, site)
    if len(m.frame.returns) > returns and not signal:  # AutoGraph moves the rest of the function into the other arm
        m.context = m.context._replace(control=(*m.context.control, site))
    if m.frame.loops and not m.frame.loops[-1].in_graph and jumps(node):
        m.frame.loops[-1].skipped_by = site
    return signal


def unless_skipped(m: Machine, loop: Loop, rest: Arm) -> Signal | None:
    """After a `continue` that a tensor decides, AutoGraph puts the rest of the pass into a branch."""
    assert loop.skipped_by
    with control.tensor_control(m, site := loop.skipped_by):
        return fork(m, [rest, lambda: None], site)


def _picks_a_trace(m: Machine, test: Value) -> bool:
    return m.context.picked or (m.trace is not None and any(getattr(it, "varies", 1) > 1 for it in options(test)))


def _knowing(m: Machine, test: ast.expr, holds: bool, arm: Arm) -> Signal | None:
    """Run an arm with what its test shows of an attribute, so that lazy set-up ends the same in both arms."""
    while isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test, holds = test.operand, not holds
    is_none = None
    match test:
        case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
            test, is_none = left, holds == isinstance(op, ast.Is)
    if m.trace and isinstance(test, ast.Attribute) and isinstance(owner := m.values[test.value][-1], Instance):
        value = m.values[test][-1]
        if is_none is False and len(options(value)) > 1:
            m.poke(owner, test.attr, join_all(each for each in options(value) if not same(each, NONE)))
        elif is_none is None and isinstance(value, Py) and value.kind == "bool" and test.attr in owner.slots:
            m.poke(owner, test.attr, constant(holds))
    return arm()


def fork(m: Machine, arms: Sequence[Arm], tensor_site: Site | None = None) -> Signal | None:
    """Run each arm from the same state, and go on from what any of them may have left."""
    outcomes: list[tuple[Signal | None, Changes]] = []
    context = after = m.context
    for arm in arms:
        mark, m.context = m.heap.mark(), context
        signal = arm()
        outcomes.append((signal, m.heap.undo(mark)))
        if signal is None and len(m.context.control) > len(after.control):
            after = m.context
    m.context = after
    lasting = [(signal, changes) for signal, changes in outcomes if signal is not Signal.RAISE]
    going_on = [changes for signal, changes in lasting if signal is not Signal.RETURN]
    everyone = [changes for _, changes in lasting]
    for slot in {slot: None for changes in everyone for slot in changes}:
        owner, key = slot
        is_local = owner is m.frame.scope and not owner.is_module
        sides = [
            each[slot] if slot in each else m.heap.get(owner, key) for each in (going_on if is_local else everyone)
        ]
        present = [side for side in sides if side]
        if not present:
            continue
        value = join_all(side.value for side in present)
        if key is CONTENT and isinstance(owner, Instance) and len(present) < len(sides):
            value = Unknown()  # a library's object may have been reconfigured, or not yet
        elif len(present) < len(sides) and isinstance(value, Py) and value.numeric and not isinstance(owner, Scope):
            value = value if m.trace else Py(value.kind, varies=max(2, value.varies))  # a default may stand in for it
        if tensor_site and isinstance(owner, Scope) and len(sides) == 2:
            value = _out_of_branch(m, str(key), (sides[0], sides[1]), tensor_site)
        written = next((each[slot] for each in everyone if each.get(slot)), None) or present[0]
        is_sure = all(side and side.is_sure for side in sides)
        is_kept = written.value is value and written.is_sure == is_sure
        m.heap.set(owner, key, written if is_kept else Binding(value, written.site, is_sure))
    signals = {signal for signal, _ in outcomes}
    order = (Signal.CONTINUE, Signal.BREAK, Signal.RETURN, Signal.RAISE)
    return None if None in signals else next(signal for signal in order if signal in signals)


def _out_of_branch(m: Machine, name: str, sides: tuple[Binding | None, Binding | None], site: Site) -> Value:
    values = [side.value for side in sides if side]
    merged = from_graph(m, values, site)
    if len(values) == 2 and control.agree(m, *values):
        return merged
    return Conflict(primary(control.plain(merged)), BranchMismatch(site, name, sides, context=m.context))


def from_graph(m: Machine, values: Sequence[Value], site: Site) -> Value:
    """What comes out of a graph's branch or loop that may give any of the values: numbers and arrays as tensors."""
    converted = join_all(_as_tensor(m, value, site) for value in values)
    if isinstance(converted, Tensor) and len({each.rank for each in values if isinstance(each, Tensor)} - {None}) > 1:
        return replace(converted, shape=(Dynamic(site, rank_too=True), ...))
    if (
        isinstance(converted, Tensor)
        and any(isinstance(dim, Varying) for dim in converted.shape)
        and len({value.shape for value in values if isinstance(value, Tensor)}) > 1
    ):
        shape = tuple(Dynamic(site) if isinstance(dim, Varying) else dim for dim in converted.shape)
        return replace(converted, shape=shape)
    return converted


def _as_tensor(m: Machine, value: Value, site: Site) -> Value:
    match value:
        case Py() if value.numeric or value.kind == "str":
            return Tensor(control.graph_dtype(value), (), True, eagerly="number", origin=site)
        case Array():
            return Tensor(value.dtype, value.shape, True, eagerly="array", origin=site)
        case Tensor() if not value.symbolic or value.foldable:
            return Tensor(value.dtype, value.shape, True, was_variable=site if value.variable else None)
        case Items(kind="tuple", items=tuple(items)):
            return sequence("tuple", [_as_tensor(m, item, site) for item in items], value)
    return value


def conditional(m: Machine, node: ast.IfExp) -> Value:
    test, site = m.eval(node.test), m.site(node)
    if not graph_condition(m, test, m.site(node.test)):
        taken = switches.truth(m, test, node.test)
        if taken is None:
            with m.within(picked=_picks_a_trace(m, test)):
                return join(m.eval(node.body), m.eval(node.orelse))
        return m.eval(node.body if taken else node.orelse)
    m.emit(TensorControl(site, "branch"))
    with control.tensor_control(m, site):
        left, right = m.eval(node.body), m.eval(node.orelse)
    if not control.agree(m, left, right):
        m.emit(BranchMismatch(site, None, (Binding(left, m.site(node.body)), Binding(right, m.site(node.orelse)))))
    return from_graph(m, [left, right], site)


def boolean(m: Machine, node: ast.BoolOp) -> Value:
    possible: list[Value] = []
    stops_on = isinstance(node.op, ast.Or)
    for part in node.values:
        value = m.eval(part)
        if part is node.values[-1]:
            possible.append(value)
        elif isinstance(primary(value), Tensor):
            graph_condition(m, value, m.site(part))
            possible.append(value)
        elif (taken := switches.truth(m, value, part)) is None:
            possible += [
                each for each in options(value) if not (stops_on and isinstance(each, Py) and each.kind == "none")
            ]
        elif taken == stops_on:
            possible.append(value)
            break
    tensors = [chosen for value in possible if isinstance(chosen := primary(value), Tensor)]
    return arithmetic.derived(m, "bool", (), tensors) if tensors and len(possible) > 1 else join_all(possible)
