"""Questions that several repairs ask of the analysis."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain import inheritance
from tf_hybrid_nb.analysis.domain.events import Event
from tf_hybrid_nb.analysis.domain.values import Instance, Py, Tensor, Value
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.repair.lowering.analysed import callees, library_name, options
from tf_hybrid_nb.repair.lowering.callers import outside_calls
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk


def event_of[E: Event](hazard: Hazard, kind: type[E]) -> E:
    """A rule may report several kinds of event, and a repair knows one."""
    if not isinstance(hazard.event, kind):
        raise Decline("this form of the hazard has no repair")
    return hazard.event


def traced(conversion: Conversion, node: ast.AST) -> list[Value]:
    return list(options(conversion.function.traced(node)))


def eager(conversion: Conversion, node: ast.AST) -> list[Value]:
    return list(options(conversion.analysis.eager(node)))


def tensors(conversion: Conversion, node: ast.AST) -> list[Tensor]:
    """What the expression gives while tracing. Empty unless that is a tensor each time."""
    values = traced(conversion, node)
    found = [each for each in values if isinstance(each, Tensor)]
    return found if len(found) == len(values) else []


def is_real_tensor(conversion: Conversion, node: ast.AST) -> bool:
    """Whether it is a tensor under eager execution too."""
    found = tensors(conversion, node)
    return bool(found) and not any(each.eagerly for each in found)


def dtype_of(conversion: Conversion, node: ast.AST) -> str | None:
    dtypes = {each.dtype for each in tensors(conversion, node)}
    return dtypes.pop() if len(dtypes) == 1 else None


def are_numbers(values: list[Value]) -> bool:
    return bool(values) and all(isinstance(each, Py) and each.kind in ("int", "float", "number") for each in values)


def intercepts_attributes(owner: object) -> bool:
    """Whether what is read from it may be something other than what was stored."""
    cls = owner.cls if isinstance(owner, Instance) else None
    return cls is not None and any(inheritance.defines(cls, each) for each in ("__setattr__", "__getattribute__"))


def called_name(conversion: Conversion, call: ast.AST | None) -> str:
    """The canonical name of the library function that a call enters, or ""."""
    if not isinstance(call, ast.Call):
        return ""
    return library_name(traced(conversion, call.func) or eager(conversion, call.func)) or ""


def is_operation(conversion: Conversion, call: ast.AST | None) -> bool:
    """Whether it calls a function of TensorFlow's, as opposed to a class, an object or a method."""
    if not isinstance(call, ast.Call) or any(isinstance(each, Instance) for each in traced(conversion, call.func)):
        return False
    name = called_name(conversion, call)
    return name.startswith("tensorflow.") and name == name.lower()


def definitions_run(conversion: Conversion, root: ast.AST) -> list[Definition]:
    """The user's functions that this code calls, at any depth."""
    found: list[Definition] = []
    pending = [root]
    for each in pending:
        for call in (node for node in walk(each) if isinstance(node, ast.Call)):
            for callee in callees(traced(conversion, call.func)) or ():
                if callee.definition not in found:
                    found.append(callee.definition)
                    pending.append(callee.definition.node)
    return found


def straight_line(conversion: Conversion, block: list[ast.stmt] | None = None) -> list[ast.stmt]:
    """The function's statements, with those of a tape's block in the place of that block."""
    found = []
    for statement in syntax.body_of(conversion.definition) if block is None else block:
        managers = [called_name(conversion, each.context_expr) for each in getattr(statement, "items", ())]
        if isinstance(statement, ast.With) and all(each.endswith(".GradientTape") for each in managers):
            found += straight_line(conversion, statement.body)
        else:
            found.append(statement)
    return found


def statement_of(event: Event, statements: list[ast.stmt]) -> ast.stmt | None:
    """The one of the function's statements during which the event happens."""
    chain = event.context.chain
    site = chain[1].call if len(chain) > 1 else event.site
    around = [site.node, *syntax.around(site)] if site else []
    return next((each for each in statements if each in around), None)


def traced_nodes(conversion: Conversion) -> Iterator[ast.AST]:
    return iter(dict.fromkeys(node for trace in conversion.function.traces for node in trace.values))


def could_be_taped(conversion: Conversion) -> bool:
    function = conversion.function
    unseen_caller = not function.called or any(call.site is None or call.taped for call in function.calls)
    return unseen_caller or function.has_tape


def require_no_eager_callers(conversion: Conversion, site: Site) -> None:
    """A rewrite that changes a value's type must not stand in a helper that stays eager for somebody."""
    scopes = syntax.around(site)
    for definition in conversion.analysis.functions:
        is_helper = definition.node in scopes and definition is not conversion.definition
        if is_helper and conversion.definition.node not in scopes and outside_calls(conversion, definition):
            raise Decline(f"eager code also calls `{definition.name}`")


def name_change_to_graphs(conversion: Conversion, site: Site, change: str) -> None:
    """A rewrite that brings a graph into line with eager execution changes what runs as a graph already."""
    scopes = syntax.around(site)
    holders = (facts for each, facts in conversion.analysis.functions.items() if each.node in scopes)
    calls = (call for facts in holders if facts is not conversion.function for call in facts.calls)
    own = [] if conversion.is_new else conversion.function.calls
    others = (call for call in (*own, *calls) if not (conversion.is_new and conversion.definition in call.callers))
    if conversion.was_graph or any(call.role == "graph" for call in others):
        conversion.draft.change(change)
