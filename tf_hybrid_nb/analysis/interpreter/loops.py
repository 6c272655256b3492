"""Loops: Python's own, which are unrolled or walked to a fixed point, and those that AutoGraph puts into the graph."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from tf_hybrid_nb.analysis.domain import control, switches
from tf_hybrid_nb.analysis.domain.events import LoopChange, TensorControl, TensorExit
from tf_hybrid_nb.analysis.domain.heap import Changes, Mark
from tf_hybrid_nb.analysis.domain.lattice import count, element, primary, widen
from tf_hybrid_nb.analysis.domain.machine import Body, Loop, Machine, Signal
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    MANY,
    NONE,
    Binding,
    Conflict,
    Instance,
    Items,
    Py,
    Shaped,
    Table,
    Value,
    constant,
    is_dataset,
)
from tf_hybrid_nb.analysis.interpreter import branches, fixpoint, iteration, names, samples, statements, variety
from tf_hybrid_nb.syntax.scopes import assigned_names
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_MAX_UNROLLED_PASSES = 16  # of nested loops together
_MAX_UNROLLED_NUMBERS = 4
_MAX_REPEATS = 10**9


def for_statement(m: Machine, node: ast.For | ast.AsyncFor) -> Signal | None:
    site, over = m.site(node), primary(m.eval(node.iter))

    def body(item: Value) -> Signal | None:
        names.assign(m, node.target, item, m.site(node.target))
        return _pass(m, node)

    if m.trace and m.context.autograph and not m.context.lifted and iteration.runs_in_graph(over):
        item = iteration.graph_element(m, over, site)
        _graph_loop(m, node, "dataset" if isinstance(over, Instance) else "loop", lambda: body(item), is_dataset(over))
        return None
    items = switches.counted(m, iteration.iterate(m, over, m.site(node.iter), "for"), node.iter)
    return repeat(m, items, site, body) or statements.run(m, node.orelse)


def while_statement(m: Machine, node: ast.While) -> Signal | None:
    site, test_site, test = m.site(node), m.site(node.test), m.eval(node.test)

    def body(_: Value | None = None) -> Signal | None:
        signal = _pass(m, node)
        if signal in (None, Signal.CONTINUE):
            again = m.eval(node.test)
            if not m.frame.loops[-1].in_graph and branches.graph_condition(m, again, test_site):
                m.emit(TensorExit(test_site, site))
        return signal

    if branches.graph_condition(m, test, test_site):
        _graph_loop(m, node, "loop", body)
        return None
    if control.truth(m, test, node.test) is False:
        return statements.run(m, node.orelse)
    return repeat(m, Items("range", None, length=_while_trips(m, node.test)), site, body)


def _pass(m: Machine, loop: ast.For | ast.AsyncFor | ast.While) -> Signal | None:
    m.frame.loops[-1].skipped_by = None
    return statements.run(m, loop.body)


def _while_trips(m: Machine, test: ast.expr) -> Py:
    """Guesses that `while i < n` counts in ones."""
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
        low, high = m.values[test.left][-1], m.values[test.comparators[0]][-1]
        if isinstance(low, Py) and isinstance(high, Py) and low.known and high.known and low.kind == high.kind == "int":
            return constant(max(2, abs(high.value - low.value)))
    return m.computed("int")


def note_exit(m: Machine, node: ast.Break | ast.Return, left: list[Loop]) -> None:
    for loop in left:
        loop.irregular = True
        if not loop.in_graph and len(m.context.control) > loop.control_depth:
            m.emit(TensorExit(m.site(node), loop.site))
        elif loop.in_graph and isinstance(node, ast.Return):
            m.emit(TensorExit(m.site(node), loop.site, in_graph=True))


@contextmanager
def _looping(m: Machine, site: Site, trips: int, passes: int, in_graph: bool = False) -> Iterator[Loop]:
    loop, frame, before = Loop(site, len(m.context.control), in_graph), m.frame, (m.repeats, m.passes)
    trace = m.trace
    operations, steps, seen = (trace.operations, trace.steps, len(trace.events)) if trace else (0, 0, 0)
    frame.loops.append(loop)
    around = m.around
    m.around = around if around.looped else around._replace(looped=True)
    m.repeats, m.passes = min(m.repeats * max(trips, 1), _MAX_REPEATS), m.passes * max(passes, 1)
    if not trace:
        m.log.trips[site.node] = m.log.trips.get(site.node, 0) + m.repeats // before[1]
    try:
        yield loop
    finally:
        frame.loops.pop()
        (m.repeats, m.passes), m.around = before, around
    if trace and trace.operations > operations:
        trace.loops_over_steps |= trace.steps > steps and (in_graph or trips > _MAX_UNROLLED_NUMBERS + 1)
        if in_graph:
            return
        if trace.steps == steps and (event := samples.sample_loop(m, site, trips, trace.events[seen:])):
            m.emit(event)  # its repair keeps it from being unrolled
        else:
            trace.longest_loop = max(trace.longest_loop, trips)


def repeat(m: Machine, over: Items, site: Site, body: Body) -> Signal | None:
    """Walk a Python loop. Returns how it ends the function, if it surely does."""
    if over.items is not None and _worth_unrolling(m, over.items):
        with _looping(m, site, len(over.items), len(over.items)):
            for item in over.items:
                signal = body(item)
                if signal not in (None, Signal.CONTINUE):
                    return None if signal is Signal.BREAK else signal
        return None
    trips, item, start = count(over.length), element(over), m.heap.mark()
    if trips == 0:
        return None
    if m.sightings and not m.trace:
        trips = max(trips, m.sightings.trips(site))
    passes = 2 if trips > 1 and m.passes <= 2 * _MAX_UNROLLED_PASSES else 1
    has_unchecked_trace = False  # the last pass made one that reads what it changes, which only a later call shows

    def one_pass() -> Changes | None:
        """What it read of the state at its start, and then changed. None where it leaves the loop."""
        nonlocal has_unchecked_trace
        head, traced = m.heap.mark(), len(m.log.traces)
        with m.heap.watching() as seen:
            if body(item) not in (None, Signal.CONTINUE):
                has_unchecked_trace = False
                return None
        changes = m.heap.before(head)
        has_unchecked_trace = any(not changes.keys().isdisjoint(each.reads) for each in m.log.traces[traced:])
        return {slot: old for slot, old in changes.items() if id(old) in seen}

    with _looping(m, site, trips, passes) as loop:
        first_call, met = len(m.log.calls), set[Hashable]()
        if (changed := one_pass()) is not None:
            _widen_changes(m, start, trips)
            changed = one_pass() if passes == 2 else changed
            while changed and trips > 1 and fixpoint.generalise(m, changed, trips, start, met):
                with _uncounted(m, first_call):
                    changed = one_pass()
            if has_unchecked_trace and trips > passes:
                with _uncounted(m, first_call):
                    one_pass()
    _settle_lengths(m, start, m.computed("int") if loop.irregular else over.length)
    return None


@contextmanager
def _uncounted(m: Machine, first_call: int) -> Iterator[None]:
    """The planned passes stand for all of a loop's trips, so a further one counts only the calls that are new."""
    log, trace, start, trips = m.log, m.trace, len(m.log.calls), dict(m.log.trips)
    work = (trace.operations, trace.operations_in_graphs) if trace else (0, 0)
    yield
    counted = {(call.definition, call.site) for call in log.calls[first_call:start]}
    log.calls[start:] = [
        replace(call, times=0) if (call.definition, call.site) in counted else call for call in log.calls[start:]
    ]
    log.trips.update(trips)
    if trace and work[0]:
        trace.operations, trace.operations_in_graphs = work


def _worth_unrolling(m: Machine, items: tuple[Value, ...]) -> bool:
    if len(items) <= 2:
        return m.passes <= 4 * _MAX_UNROLLED_PASSES
    alike = all(isinstance(item, Shaped) or (isinstance(item, Py) and item.numeric) for item in items)
    if alike:
        return len(items) <= _MAX_UNROLLED_NUMBERS and m.passes * len(items) <= _MAX_UNROLLED_PASSES
    return m.passes * len(items) <= 2 * _MAX_UNROLLED_PASSES


def _widen_changes(m: Machine, start: Mark, trips: int) -> None:
    for (owner, key), before in m.heap.before(start).items():
        after = owner.slots.get(key)
        if not before or not after or isinstance(after.value, Table) or after.site in m.set_up:
            continue
        m.heap.get(owner, key)
        variety.lengthen(m, before.value, after.value, trips)
        node = after.site.node if after.site else None
        is_reset = isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        value = after.value if is_reset else widen(before.value, after.value, trips)
        if value is not after.value:
            m.heap.set(owner, key, after._replace(value=value))


def _settle_lengths(m: Machine, start: Mark, trips: Py) -> None:
    """Once the loop is over, a list that it grew has one length, unless the loop's own length varies."""
    for (owner, key), before in m.heap.before(start).items():
        after = owner.slots.get(key)
        if (
            key is CONTENT
            and before
            and after
            and isinstance(before.value, Items)
            and isinstance(after.value, Items)
            and after.value.items is None
        ):
            length = Py("int", varies=max(before.value.length.varies, trips.varies))
            m.heap.set(owner, key, after._replace(value=replace(after.value, length=length)))


def _graph_loop(
    m: Machine,
    node: ast.For | ast.AsyncFor | ast.While,
    kind: Literal["loop", "dataset"],
    body: Callable[[], object],
    relaxed: bool = False,
) -> None:
    site, scope = m.site(node), m.frame.scope
    m.emit(TensorControl(site, kind))
    m.work()
    carried = {}
    for name in sorted(assigned_names(node.body)):
        if binding := m.heap.get(scope, name):
            carried[name] = branches.from_graph(m, [binding.value], binding.site or site)
            m.heap.set(scope, name, Binding(carried[name], binding.site))
            if isinstance(binding.value, Py) and binding.value.kind == "none" and binding.site:
                # AutoGraph makes up a start value, so the first pass would not see None.
                _poison(m, [LoopChange(binding.site, site, name, "structure", NONE, NONE, context=m.context)])
    relaxed = relaxed or any(
        isinstance(each, ast.keyword) and each.arg == "shape_invariants" for each in walk(node.body[0])
    )
    with _looping(m, site, MANY, 2, in_graph=True), control.tensor_control(m, site):
        body()
        conflicts = _changes(m, carried, site, relaxed)
        if conflicts:  # a second pass shows whether the loop itself reads them
            _poison(m, conflicts)
            body()
    for name in assigned_names(node.body):
        if binding := m.heap.get(scope, name):
            m.heap.set(scope, name, Binding(branches.from_graph(m, [binding.value], site), binding.site))
    _poison(m, conflicts)


def _poison(m: Machine, conflicts: list[LoopChange]) -> None:
    for event in conflicts:
        m.heap.set(m.frame.scope, event.name, Binding(Conflict(event.after, event), event.site))


def _changes(m: Machine, carried: dict[str, Value], loop: Site, relaxed: bool) -> list[LoopChange]:
    found = []
    for name, before in carried.items():
        binding = m.heap.get(m.frame.scope, name)
        if binding and binding.site and (what := control.change(m, before, binding, relaxed)):
            after = primary(binding.value.value if isinstance(binding.value, Conflict) else binding.value)
            found.append(LoopChange(binding.site, loop, name, what, before, after, context=m.context))
    return found
