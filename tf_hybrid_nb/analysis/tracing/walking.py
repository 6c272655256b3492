"""Walking a function as `tf.function` would, and leaving no mark on the eager walk."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.events import Context, Creation, Event, LimitReached, Step, Write
from tf_hybrid_nb.analysis.domain.facts import Read, Trace, Values
from tf_hybrid_nb.analysis.domain.heap import Changes
from tf_hybrid_nb.analysis.domain.lattice import same
from tf_hybrid_nb.analysis.domain.machine import Machine, OutOfBudget
from tf_hybrid_nb.analysis.domain.values import CONTENT, Binding, Function, Py, Tensor, Value, Wrapped, clock
from tf_hybrid_nb.analysis.interpreter import calls
from tf_hybrid_nb.analysis.tracing import boundary
from tf_hybrid_nb.syntax.source import Site

STEPS_PER_TRACE = 30_000


def trace(
    m: Machine, function: Function, arguments: dict[str, Value], call: Site | None, graph: Wrapped | None
) -> Trace:
    definition = function.definition
    result, mark = Trace(definition, call), m.heap.mark()
    state = m.context, m.frames, m.frame, m.values, m.repeats, m.passes, m.fuel
    options = graph.options if graph else {}
    autograph = options.get("autograph")
    m.context = Context(autograph=(m.converts or graph is not None) and getattr(autograph, "value", None) is not False)
    m.trace, m.values, m.frames, m.repeats, m.passes = result, result.values, [], 1, 1
    m.fuel = budget = min(STEPS_PER_TRACE, m.fuel)
    result.seeded = m.peek(m.records, "seeded") is not None
    result.numpy_behaviour = m.peek(m.records, "numpy behaviour") is not None
    own = Context((Step(definition, None),))
    try:
        given = boundary.arguments(m, definition, arguments, graph, call)
        result.arguments = {name: m.frozen(value) for name, value in given.items()}
        _walk(m, result, function, given)
    except (OutOfBudget, RecursionError):
        result.touches_tensors |= bool(m.tensors(result.arguments.values()))
        result.events.append(LimitReached(definition.site, "it has too many paths to follow", context=own))
    finally:
        spent = budget - m.fuel
        m.context, m.frames, m.frame, m.values, m.repeats, m.passes, m.fuel = state
        m.trace, m.fuel = None, m.fuel - spent
        m.heap.undo(mark)
    if result.keras_calls and not result.touches_tensors:
        result.only_calls_keras = result.touches_tensors = True
    for event in result.events:
        if not event.context.chain:
            event.context = own
    return result


def _walk(m: Machine, result: Trace, function: Function, arguments: dict[str, Value]) -> None:
    """Like TensorFlow, walk again if the first walk set something up. What does not recur happens once."""
    start = m.heap.mark()
    m.trace_start = start.time
    value, returns = calls.enter(m, function, arguments, None)
    result.result = m.frozen(value)
    boundary.check_result(m, function.definition, returns, value)
    first = result.events
    _note_restored(first, m.heap.before(start))
    sets_up = any(isinstance(event, Creation) or (isinstance(event, Write) and event.outer) for event in first)
    if not sets_up or not m.heap.before(start):
        return
    result.events, operations, m.values = [], result.operations, {}
    m.trace_start, in_graphs = next(clock), (result.operations_in_graphs, result.operations_in_keras)
    try:
        calls.enter(m, function, arguments, None)
    finally:
        result.operations_in_graphs, result.operations_in_keras = in_graphs
        second, result.operations, result.events = result.events, operations, first
    steers = _tensor_nodes(result.values) != _tensor_nodes(m.values)
    for node, values in m.values.items():
        result.values.setdefault(node, []).extend(values)
    again: dict[object, list[Event]] = {}
    for event in second:
        again.setdefault(_identity(event), []).append(event)
    for event in first:
        # One statement may store several values in a call, as a helper that freezes and thaws a model does.
        repeats = again.get(_identity(event), [])
        repeated = repeats.pop(0) if repeats[1:] else next(iter(repeats), None)
        event.once = repeated is None
        if isinstance(event, Write) and event.once:
            event.steers = steers
            m.set_up.add(event.site)
        if isinstance(event, Write) and isinstance(repeated, Write):
            _note_if_steady(result, event, repeated)
    seen = {_identity(event) for event in first}
    first += [event for event in second if _identity(event) not in seen]


def _tensor_nodes(values: Values) -> set[ast.AST]:
    return {node for node, seen in values.items() if isinstance(seen[0], Tensor) and seen[0].symbolic}


def _identity(event: Event) -> tuple[object, ...]:
    made = event.instance.site if isinstance(event, Creation) and event.instance else None
    return type(event), event.site.node, made


def _note_restored(events: list[Event], before: Changes) -> None:
    """A setting that the call changes and then puts back leaves nothing for later calls to miss."""
    writes = [event for event in events if isinstance(event, Write) and event.outer and event.key is not CONTENT]
    for (owner, key), old in before.items() if writes else ():
        now, own = owner.slots.get(key), [each for each in writes if each.owner is owner and each.key == key]
        if len(own) > 1 and old and now and same(old.value, now.value) and not any(w.context.control for w in own):
            for write in own:
                write.steady = True


def _note_if_steady(result: Trace, write: Write, repeated: Write) -> None:
    """Storing the same constant on each call is harmless, so long as nobody else changes it between calls."""
    slot = write.owner, write.key
    if write.outer and write.key is not CONTENT and isinstance(write.value, Py) and not write.context.control:
        is_fresh = not write.reads_old and not write.value.known and write.value.varies == 1
        if (same(write.value, repeated.value) and not write.reads_old) or is_fresh:
            write.steady = True
            final = write.owner.slots.get(write.key) or Binding(write.value, write.site)
            result.reads[slot] = Read(final, write.site, write.context)
