"""`with` statements, and the context managers that the analyser knows or can follow."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.events import Guarded, MethodCall, UnseenCall
from tf_hybrid_nb.analysis.domain.facts import Handler
from tf_hybrid_nb.analysis.domain.lattice import primary
from tf_hybrid_nb.analysis.domain.machine import Body, Machine, Signal, WithBody
from tf_hybrid_nb.analysis.domain.values import CONTENT, NONE, UNKNOWN, Instance, Unknown, Value
from tf_hybrid_nb.analysis.interpreter import attributes, calls, names, statements
from tf_hybrid_nb.syntax.source import Site


def with_statement(m: Machine, node: ast.With | ast.AsyncWith, position: int = 0) -> Signal | None:
    if position == len(node.items):
        return statements.run(m, node.body)
    item = node.items[position]
    site, before = m.site(item.context_expr), m.context

    def body(value: Value) -> Signal | None:
        if item.optional_vars:
            names.assign(m, item.optional_vars, value, site)
        return with_statement(m, node, position + 1)

    manager = primary(m.eval(item.context_expr))
    operations = m.trace.operations if m.trace else 0
    suppresses = isinstance(manager, Instance) and manager.library == "contextlib.suppress"
    suppressed = (m.peek(manager, "exceptions") or UNKNOWN) if suppresses and isinstance(manager, Instance) else None
    with m.handling([Handler(site, statements.classes_in(suppressed), m.around.looped)] if suppressed else ()):
        signal = enter(m, manager, site, body)
    m.context = m.context._replace(tape=before.tape, lifted=before.lifted, waits_for=before.waits_for)
    did_tensor_work = m.trace is not None and m.trace.operations > operations
    if suppressed and did_tensor_work and statements.covers_tensor_errors(suppressed, False):
        m.emit(Guarded(m.site(node), m.site(node)))
    return signal


def enter(m: Machine, manager: Value, site: Site, body: Body) -> Signal | None:
    """The context that a tape or `tf.init_scope` opens lasts until the `with` around this call ends."""
    if not isinstance(manager, Instance):
        if isinstance(manager, Unknown) and not manager.assumed:
            m.emit(UnseenCall(site, with_tensors=False))
        return body(manager)
    if manager.kind == "context":
        return _around_yield(m, m.peek(manager, CONTENT) or UNKNOWN, site, body)
    if manager.kind == "tape":
        m.context = m.context._replace(tape=True)
    elif manager.library == "tensorflow.init_scope":
        m.context = m.context._replace(lifted=True)
    elif manager.library == "tensorflow.control_dependencies" and m.trace:
        m.context = m.context._replace(waits_for=next(reversed(m.trace.events), None))
    elif start := attributes.own_attribute(m, manager, "__enter__", site):
        signal = body(calls.call(m, start, [], {}, site))
        calls.call(m, attributes.own_attribute(m, manager, "__exit__", site) or UNKNOWN, [NONE] * 3, {}, site)
        return signal
    else:
        m.emit(MethodCall(site, "__enter__", receiver=manager, outer=m.is_outer(manager)))
    return body(manager)


def _around_yield(m: Machine, generator: Value, site: Site, body: Body) -> Signal | None:
    """Under `contextlib.contextmanager`, the body runs where the generator yields."""
    frame, frames, context = m.frame, list(m.frames), m.context
    signals: list[Signal | None] = []

    def resume(value: Value) -> None:
        inner = m.frame, m.frames, m.context, m.with_body
        m.frame, m.frames, m.with_body = frame, list(frames), None
        m.context = context._replace(tape=m.context.tape, lifted=m.context.lifted)
        try:
            signals.append(body(value))
        finally:
            m.frame, m.frames, m.context, m.with_body = inner

    outer, m.with_body = m.with_body, WithBody(resume, m.trace, len(frames) + 1)
    try:
        calls.call(m, generator, [], {}, site)
    finally:
        m.with_body = outer
    return signals[-1] if signals else body(UNKNOWN)
