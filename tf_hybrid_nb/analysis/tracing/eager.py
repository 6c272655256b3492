"""An eager call of a user's function: trace it if its signature is new, check older traces, then run it."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

from tf_hybrid_nb.analysis.domain import surroundings, unfollowed
from tf_hybrid_nb.analysis.domain.events import (
    Creation,
    ItemAssignment,
    LateCreation,
    LimitReached,
    MethodCall,
    StaleRead,
    Write,
)
from tf_hybrid_nb.analysis.domain.facts import TOO_MANY_TRACES, Call, Read, Trace, Variation
from tf_hybrid_nb.analysis.domain.lattice import members, same, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    UNKNOWN,
    Array,
    Binding,
    DictObject,
    Function,
    Instance,
    Items,
    ListObject,
    Logits,
    Object,
    Py,
    Returned,
    Scope,
    Table,
    Tensor,
    Unknown,
    Value,
    Wrapped,
)
from tf_hybrid_nb.analysis.interpreter import calls, guesses, variety
from tf_hybrid_nb.analysis.models import freezing
from tf_hybrid_nb.analysis.tracing import boundary, signatures, walking
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site

_TRACES_FOR_ANY_CHANGE = 3
_MAX_RECALLED_CALLS = 200
_MAX_TRACES = 24  # for arguments of new kinds


class _Row(NamedTuple):
    signature: tuple[Hashable, ...]
    kinds: Hashable
    owner: tuple[Function, Value | None]  # the `tf.function` that would hold the trace
    trace: Trace
    is_pure: bool


def call(
    m: Machine, function: Function, arguments: dict[str, Value], site: Site | None, graph: Wrapped | None
) -> Value:
    definition = function.definition
    if isinstance(definition.node, ast.Lambda) or definition.source.path:  # neither gets a verdict
        return _run(m, function, arguments, site, graph).value
    arguments, guessed = guesses.complete(m, function, arguments)
    for name in guessed if m.repeats > 1 else ():  # an argument of unknown variety counts as varying
        value = arguments[name]
        if isinstance(value, Py) and value.kind != "other" and variety.changes_in_a_loop(site, definition, name):
            arguments[name] = m.computed(value.kind)
    signature = (function, *(signatures.key(m, value) for value in arguments.values()))
    variations = [each for name, value in arguments.items() for each in signatures.variations(m, name, value)]
    variations.append(Variation("", "function", min(function.copies, m.repeats)))
    record = Call(
        definition,
        site,
        m.callers,
        {name: m.frozen(value) for name, value in arguments.items()},
        m.repeats / m.passes,
        m.role,
        signature,
        tuple(each for each in variations if each.traces > 1),
        m.context.tape,
        m.around,
    )
    m.log.calls.append(record)
    is_judged = graph is not None or not definition.sets_up
    is_settled = is_judged and _trace_if_new(m, function, record, arguments, graph, guessed)
    result, returns = (
        _run_or_recall(m, function, record, arguments, graph)
        if is_settled
        else _run(m, function, arguments, site, graph)
    )
    record.result = m.frozen(result)
    returned = next((each.site for each in returns if each.site), None)
    if not returned or m.role != "eager":
        return result
    has_variable = any(type(each) is Tensor and each.variable for each in m.leaves([result]))
    variables = m.peek(m.records, surroundings.VARIABLES) if has_variable else None
    return _marked(m, result, Returned(definition, returned, variables))


def _trace_if_new(
    m: Machine,
    function: Function,
    call: Call,
    arguments: dict[str, Value],
    graph: Wrapped | None,
    guessed: Mapping[str, str],
) -> bool:
    """Returns whether the call depends on no state that has changed, and changes none."""
    definition = function.definition
    rows: tuple[_Row, ...] = m.rows(m.records, definition)
    matching = [row for row in rows if signatures.may_coincide(row.signature, call.signature)]
    stale = [_report_stale(m, row.trace, rows, call.site) for row in matching]
    traced = arguments if len(rows) < _TRACES_FOR_ANY_CHANGE else _without_numbers(arguments)
    kinds = tuple(signatures.key(m, value, exact=False) for value in traced.values())
    # Changed state may lead elsewhere: a replay buffer that has filled up, for one.
    has_new_state = bool(stale) and all(stale) and len(matching) < _TRACES_FOR_ANY_CHANGE
    if has_new_state or _needs_trace(rows, call.signature, kinds):
        if boundary.relaxes_shapes(graph):
            traced = {
                name: boundary.with_sizes_of(value, [row.trace.arguments.get(name) for row in rows])
                for name, value in traced.items()
            }
        trace = walking.trace(m, function, traced, call.site, graph)
        trace.guessed = guessed
        m.log.traces.append(trace)
        receiver = next(iter(arguments.values()), None) if definition.cls else None
        covered = (function, *(signatures.key(m, value) for value in traced.values()))
        row = _Row(covered, kinds, (function, receiver), trace, _is_pure(trace))
        _check_late_creation(m, rows, row, call)
        m.poke(m.records, definition, Table((*rows, row)))
        matching.append(row)
    return bool(matching) and not any(stale) and all(row.is_pure for row in matching)


def _is_pure(trace: Trace) -> bool:
    return not any(
        isinstance(event, (Write, ItemAssignment, LimitReached)) or (isinstance(event, Creation) and not event.once)
        for event in trace.events
    )


class _Run(NamedTuple):
    key: Hashable
    times: float
    exit: calls.Exit
    calls: list[Call]
    trips: dict[ast.AST, int]


def _run_or_recall(
    m: Machine, function: Function, call: Call, arguments: dict[str, Value], graph: Wrapped | None
) -> calls.Exit:
    """Running a pure function again on like arguments shows nothing new, so its inner calls are only counted."""
    slot, kinds = (
        (function.definition, _Run),
        tuple(signatures.key(m, each, exact=False) for each in arguments.values()),
    )
    variables = [each.origin for each in m.leaves(arguments.values()) if type(each) is Tensor and each.variable]
    situation = call.role, call.taped, call.callers, m.repeats, call.around[1:]
    key = call.signature, kinds, tuple(variables), call.variations, situation
    runs: tuple[_Run, ...] = m.rows(m.records, slot)
    if run := next((each for each in runs if each.key == key), None):
        for each in run.calls:
            around = each.around._replace(statement=call.around.statement)
            m.log.calls.append(replace(each, times=each.times * call.times / run.times, around=around))
        for loop, trips in run.trips.items():
            m.log.trips[loop] = m.log.trips.get(loop, 0) + round(trips * call.times / run.times)
        return run.exit
    start, trips_before = len(m.log.calls), dict(m.log.trips)
    result = _run(m, function, arguments, call.site, graph)
    if _is_immutable(result.value) and len(m.log.calls) - start <= _MAX_RECALLED_CALLS:
        added = {loop: trips - trips_before.get(loop, 0) for loop, trips in m.log.trips.items() - trips_before.items()}
        m.poke(
            m.records,
            slot,
            Table((*runs[-3:], _Run(key, call.times, result, m.log.calls[start:], added))),
        )
    return result


def _is_immutable(value: Value) -> bool:
    return all(map(_is_immutable, members(value))) if isinstance(value, Items) else isinstance(value, (Tensor, Py))


def _without_numbers(arguments: dict[str, Value]) -> dict[str, Value]:
    """So that one more trace covers the paths of all further values."""
    return {
        name: Py(value.kind, varies=value.varies) if isinstance(value, Py) and value.kind in ("int", "float") else value
        for name, value in arguments.items()
    }


def _needs_trace(rows: tuple[_Row, ...], signature: Hashable, kinds: Hashable) -> bool:
    alike = [row for row in rows if row.kinds == kinds]
    if not alike:
        return len(rows) < _MAX_TRACES
    if any(row.signature == signature for row in alike):
        return False
    return len(rows) < _TRACES_FOR_ANY_CHANGE


def _run(
    m: Machine, function: Function, arguments: dict[str, Value], site: Site | None, graph: Wrapped | None
) -> calls.Exit:
    if not graph:
        return calls.enter(m, function, arguments, site)
    with m.playing("graph"):
        return calls.enter(m, function, arguments, site)


def _report_stale(m: Machine, trace: Trace, rows: tuple[_Row, ...], site: Site | None) -> bool:
    """Look for state that the trace froze and that has changed since. Returns whether there is any."""
    changed = False
    m.fuel -= len(trace.reads) // 8
    for (owner, key), read in trace.reads.items():
        now = m.heap.get(owner, key)
        is_certain = not isinstance(now, unfollowed.Doubted)
        old = read.binding or (freezing.NONE_FROZEN if key is freezing.FROZEN else None)
        if now is read.binding or (is_certain and now and old and _equivalent(read, old.value, now)):
            continue
        changed = True
        if not any(_is_own_write(row.trace, owner, key, now) for row in rows):  # otherwise that is the cause
            before = m.frozen(read.binding.value) if read.binding else UNKNOWN
            after, changed_at = (m.frozen(now.value), now.site) if now else (UNKNOWN, None)
            event = StaleRead(read.site, owner, key, before, after, changed_at, site, is_certain, context=read.context)
            m.log.between.append((trace.definition, event))
    return changed


def _is_own_write(trace: Trace, owner: Object, key: Hashable, now: Binding | None) -> bool:
    for event in trace.events:
        if isinstance(event, MethodCall) and event.receiver is owner and now and now.site == event.site:
            return isinstance(owner, Instance) and owner.kind == "opaque"
        if isinstance(event, Write) and event.owner is owner and not event.steady:
            is_same_slot = event.key == key or not isinstance(owner, (Scope, Instance))
            if is_same_slot and (not event.once or now is None or now.site == event.site):
                return True
    return False


def _equivalent(read: Read, before: Value, now: Binding) -> bool:
    after = now.value
    is_other = isinstance(before, Py) and isinstance(after, Py) and after.known and not same(before, after)
    if now.site == read.site and not is_other:  # the function stores a constant there itself
        return True
    if (
        isinstance(after, (Unknown, Array))
        or (isinstance(after, Py) and not after.known)
        or (isinstance(after, Tensor) and not after.variable)
    ):
        return False  # one description can stand for several values
    if isinstance(before, Table) and isinstance(after, Table):
        return len(before.rows) == len(after.rows)
    if isinstance(before, Function) and isinstance(after, Function) and before.scope is after.scope:
        return ast.dump(before.definition.node) == ast.dump(after.definition.node) and not before.defaults
    return same(before, after)


def _check_late_creation(m: Machine, rows: tuple[_Row, ...], new: _Row, call: Call) -> None:
    """One walk may stand for several traces: one for each value of a flag, or for each of a few objects."""
    is_later = any(it.owner == new.owner and not signatures.may_coincide(it.signature, new.signature) for it in rows)
    receiver = next(iter(call.arguments), None) if call.definition.cls else None
    varying = [each for each in call.variations if each.parameter not in ("", receiver)]
    has_flag = any(each.kind == "number" and each.traces < TOO_MANY_TRACES for each in varying)
    has_objects = any(each.kind == "object" for each in varying)
    for event in new.trace.events:
        if isinstance(event, Creation) and event.once:
            is_one_of_many = has_objects and event.instance is not None and event.instance.copies > 1
            if is_later or is_one_of_many or (has_flag and event.context.picked):
                late = LateCreation(event.site, call.site, event.instance, context=event.context)
                m.log.between.append((new.trace.definition, late))


def _marked(m: Machine, value: Value, mark: Returned, depth: int = 0) -> Value:
    """The result, with each part marked that a graph would return as a tensor."""
    match value:
        case Py() if value.numeric:
            return Py(value.kind, value.value, value.varies, value.absent, mark)
        case Tensor(variable="tf" | "keras", origin=Site() as made) if _inside(made, mark.definition):
            return value  # making it there is the fault
        case Array() | Tensor(variable="tf" | "keras"):
            return replace(value, returned=mark)
        case Tensor(mask=True) | Tensor(logits=Logits(kind="kept" | "unknown")):
            return replace(value, returned=mark)
        case Items(kind="shape"):
            return replace(value, length=replace(value.length, returned=mark))
        case Instance(kind="tensor-array", site=Site() as made) if _inside(made, mark.definition):
            m.poke(value, Returned, Py("other", returned=mark))
        case Tensor() if depth and m.context.tape:  # it may be an intermediate value of another part
            return replace(value, returned=mark)
        case Items(kind="tuple", items=tuple(items)) if depth < 2:
            return sequence("tuple", [_marked(m, each, mark, depth + 1) for each in items], value)
        case ListObject(site=Site() as made) if depth < 2 and _inside(made, mark.definition):
            if (listed := m.items(value).items) is not None:
                m.poke(
                    value,
                    CONTENT,
                    sequence(m.items(value).kind, [_marked(m, each, mark, depth + 1) for each in listed]),
                    made,
                )
        case DictObject() if depth < 2:
            if value.site and _inside(value.site, mark.definition):
                for key, each in m.entries(value).items():
                    m.poke(value, key, _marked(m, each, mark, depth + 1), value.site)
    return value


def _inside(site: Site, definition: Definition) -> bool:
    return site.source is definition.source and definition.node.lineno <= getattr(site.node, "lineno", 0) <= (
        definition.node.end_lineno or 0
    )
