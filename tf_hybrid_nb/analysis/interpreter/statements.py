"""Running each kind of statement."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import contents
from tf_hybrid_nb.analysis.domain.events import (
    Check,
    DiscardedCheck,
    DiscardedWrite,
    Guarded,
    LibraryCall,
    UnknownSyntax,
    fetches_in_graph,
)
from tf_hybrid_nb.analysis.domain.facts import CATCH_ALL, Handler
from tf_hybrid_nb.analysis.domain.lattice import join_all, members, options, primary
from tf_hybrid_nb.analysis.domain.machine import Machine, Signal
from tf_hybrid_nb.analysis.domain.values import NONE, UNKNOWN, Binding, Instance, Items, Method, Symbol, Tensor, Value
from tf_hybrid_nb.analysis.interpreter import (
    attributes,
    branches,
    contexts,
    declarations,
    imports,
    loops,
    names,
    operators,
    patterns,
    search_path,
    subscripts,
    variety,
)
from tf_hybrid_nb.syntax.liveness import jumps
from tf_hybrid_nb.syntax.scopes import reads

_INERT = ("Pass", "AnnAssign", "TypeAlias")
_FAIL_ON_DATA = ("gather", "gather_nd", "inv", "cholesky", "solve", "to_number")


def run(m: Machine, block: Iterable[ast.stmt]) -> Signal | None:
    rest = iter(block)
    for node in rest:
        if signal := _run(m, node):
            return signal
        if m.frame.loops and m.frame.loops[-1].skipped_by and jumps(node):
            return branches.unless_skipped(m, m.frame.loops[-1], lambda: run(m, rest))
    return None


def _run(m: Machine, node: ast.stmt) -> Signal | None:
    match node:
        case ast.Assign():
            value = variety.grown(m, node, m.eval(node.value))
            for target in node.targets:
                names.assign(m, target, value, m.site(node))
        case ast.Expr():
            _expression(m, node)
            search_path.follow(m, node)
        case ast.Return():
            loops.note_exit(m, node, m.frame.loops)
            m.frame.returns.append((Binding(m.eval(node.value) if node.value else NONE, m.site(node)), m.context))
            return Signal.RETURN
        case ast.If():
            return branches.if_statement(m, node)
        case ast.For() | ast.AsyncFor():
            return loops.for_statement(m, node)
        case ast.AugAssign():
            _augmented(m, node)
            search_path.follow(m, node)
        case ast.With() | ast.AsyncWith():
            return contexts.with_statement(m, node)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            declarations.function_statement(m, node)
        case ast.ClassDef():
            declarations.class_statement(m, node)
        case ast.Import() | ast.ImportFrom():
            imports.run(m, node)
        case ast.While():
            return loops.while_statement(m, node)
        case ast.AnnAssign(value=ast.expr() as value_node):
            names.assign(m, node.target, m.eval(value_node), m.site(node))
        case ast.Break():
            loops.note_exit(m, node, m.frame.loops[-1:])
            return Signal.BREAK
        case ast.Continue():
            return Signal.CONTINUE
        case ast.Assert():
            _assert(m, node)
        case ast.Raise():
            if m.context.control:
                m.emit(Check(m.site(node), None))
            return Signal.RAISE
        case ast.Global() | ast.Nonlocal():
            names.declare(m, node)
        case ast.Delete():
            for target in node.targets:
                if isinstance(target, ast.Subscript):
                    contents.delete(m, primary(m.eval(target.value)), m.eval(target.slice), m.site(node))
                elif isinstance(target, ast.Attribute) and isinstance(owner := m.eval(target.value), Instance):
                    m.write(owner, target.attr, UNKNOWN, m.site(node), "del")
        case ast.Match():
            return patterns.match_statement(m, node)
        case ast.TypeAlias(name):
            names.assign(m, name, UNKNOWN, m.site(node))
        case _ if hasattr(node, "handlers"):
            return _try(m, node)  # type: ignore[arg-type]
        case _ if type(node).__name__ not in _INERT:
            m.emit(UnknownSyntax(m.site(node)))
    return None


def _expression(m: Machine, node: ast.Expr) -> None:
    value = m.eval(node.value)
    if not m.trace:
        if isinstance(node.value, ast.Call) and (changed := _changed_by(m, node.value)):
            names.note_change_in_place(m, changed, m.site(node))
        return
    match node.value:
        case ast.Call(ast.Attribute(attr="write" | "unstack" | "scatter")) if (
            isinstance(value, Instance) and value.kind == "tensor-array"
        ):
            m.emit(DiscardedWrite(m.site(node.value)))
        case ast.Call(ast.Attribute(attr=name)) if name in _FAIL_ON_DATA and isinstance(value, Tensor):
            m.emit(DiscardedCheck(m.site(node.value)))
        case ast.Name("_") if m.site(node.value).text != "_":  # a masked shell line or magic
            m.emit(LibraryCall(m.site(node.value), "IPython.InteractiveShell.run_line_magic"))


def _changed_by(m: Machine, call: ast.Call) -> ast.expr | None:
    """What it changes in place, if that is an array."""
    match m.values[call.func][-1], call:
        case Symbol(name), ast.Call(args=[first, *_]):
            row = knowledge.lookup(name)
            return first if row and (row.effect == "change" or name.endswith(".shuffle")) else None
        case Method(Instance(kind="random" | "seeded-random"), "shuffle"), ast.Call(args=[first, *_]):
            return first
        case Method(name=name), ast.Call(ast.Attribute(receiver)):
            row = knowledge.lookup(f"numpy.ndarray.{name}")
            return receiver if row and row.effect == "change" else None
    return None


def _augmented(m: Machine, node: ast.AugAssign) -> None:
    site, target = m.site(node), node.target

    def updated(old: Value) -> Value:
        m.values.setdefault(target, []).append(m.frozen(old))
        return operators.in_place(m, node.op, old, m.eval(node.value), site)

    match target:
        case ast.Name():
            old = names.lookup(m, target.id, target)
            if (new := updated(old)) is not old:
                names.bind(m, target.id, new, site)
        case ast.Attribute():
            for receiver in options(m.eval(target.value)):
                old = attributes.load(m, receiver, target.attr, m.site(target))
                if (new := updated(old)) is not old:
                    attributes.store(m, receiver, target.attr, new, site)
        case ast.Subscript():
            receiver, index = primary(m.eval(target.value)), m.eval(target.slice)
            subscripts.store(m, receiver, index, updated(subscripts.load(m, receiver, index, m.site(target))), site)
            names.note_change_in_place(m, target.value, site)


def _assert(m: Machine, node: ast.Assert) -> None:
    test = primary(m.eval(node.test))
    m.touch([test])
    if isinstance(test, Tensor) and m.lacks_value(test):
        m.emit(Check(m.site(node), test))


def _try(m: Machine, node: ast.Try) -> Signal | None:
    operations = m.trace.operations if m.trace else 0
    events = len(m.trace.events) if m.trace else 0
    with m.handling(() if m.trace else [_as_handler(m, each) for each in node.handlers]):
        signal = run(m, node.body)
    fetches = m.trace is not None and any(map(fetches_in_graph, m.trace.events[events:]))
    did_tensor_work = m.trace is not None and m.trace.operations > operations
    recovering = [handler for handler in node.handlers if not isinstance(handler.body[-1], ast.Raise)]
    for handler in recovering:
        if did_tensor_work and (not handler.type or covers_tensor_errors(m.eval(handler.type), fetches)):
            m.emit(Guarded(m.site(node), m.site(handler)))

    def handle(handler: ast.ExceptHandler) -> Signal | None:
        if handler.name:
            names.bind(m, handler.name, m.instance("opaque", "builtins.Exception", None), m.site(handler))
        return run(m, handler.body)

    only_imports = all(isinstance(statement, (ast.Import, ast.ImportFrom)) for statement in node.body)
    arms: list[branches.Arm] = [lambda: signal or run(m, node.orelse)]
    arms += [lambda handler=handler: handle(handler) for handler in node.handlers if not only_imports]
    ended = branches.fork(m, arms)
    return run(m, node.finalbody) or ended


def _as_handler(m: Machine, node: ast.ExceptHandler) -> Handler:
    caught = m.eval(node.type) if node.type else Symbol("builtins.BaseException")
    reads_error = any(node.name in reads(each) or "traceback" in reads(each) for each in node.body)
    return Handler(m.site(node), classes_in(caught), m.around.looped, reads_error)


def classes_in(caught: Value) -> frozenset[str]:
    kinds = options(join_all(members(caught))) if isinstance(caught, Items) else options(caught)
    return frozenset(kind.name if isinstance(kind, Symbol) else "" for kind in kinds)


def covers_tensor_errors(caught: Value, fetches: bool) -> bool:
    broad = (*CATCH_ALL, "builtins.StopIteration") if fetches else CATCH_ALL
    return any(name in broad or name.startswith("tensorflow.errors.") for name in classes_in(caught))
