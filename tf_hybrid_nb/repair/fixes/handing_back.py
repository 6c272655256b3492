"""Tensors that a step or its helpers leave in attributes. The graph returns them, and its caller stores them.

    loss, model.attention = step_graph(x)

The attribute then holds a symbolic tensor only while TensorFlow traces.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Iterator

from tf_hybrid_nb.analysis.domain.events import Write
from tf_hybrid_nb.analysis.domain.facts import Call, FunctionFacts, Trace
from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.values import Array, Instance, Items, Tensor, Value
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, syntax
from tf_hybrid_nb.repair.lowering.analysed import options
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import own_nodes

_DEEPEST = 3  # attributes between an object that the step names and the one that holds the tensor
_ALWAYS_RUN_THEIR_PARTS = (
    *(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.With),
    *(ast.Call, ast.keyword, ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Subscript, ast.Tuple, ast.List),
)


def is_an_output(function: FunctionFacts, write: Write) -> bool:
    """Whether each call sets the attribute afresh, and nothing depends on what was there before."""
    owner = write.owner
    if write.how != "attribute" or not isinstance(owner, Instance) or owner.copies > 1 or "__" in str(write.key):
        return False
    # After a caught error nothing is handed back. A caller's tape finds no path between two results of a graph.
    is_exposed = any(it.is_under_a_handler or (it.taped and isinstance(write.value, Items)) for it in function.calls)
    if is_exposed or evidence.intercepts_attributes(owner):
        return False
    return all(_sets_afresh(trace, owner, write.key) for trace in function.traces)


def _sets_afresh(trace: Trace, owner: Instance, key: Hashable) -> bool:
    writes = [each for each in trace.events if isinstance(each, Write) and each.owner is owner and each.key == key]
    if (owner, key) in trace.reads or not all(map(_can_be_returned, writes)):
        return False
    return any(not each.once and all(map(_is_always_reached, _route(each))) for each in writes)


def _can_be_returned(write: Write) -> bool:
    """The caller gets a copy of a list, so nothing else may hold that. Keras and `tf.Module` would wrap it."""
    if write.context.control or not isinstance(write.site.node, ast.Assign):
        return False
    if isinstance(write.value, Items) and write.value.kind == "list":
        is_new = isinstance(write.site.node.value, ast.List | ast.ListComp) and len(write.site.node.targets) == 1
        return is_new and getattr(write.owner, "kind", "") == "object"
    return all(isinstance(each, Tensor) and each.symbolic and not each.variable for each in _leaves([write.value]))


def _leaves(values: Iterable[Value]) -> Iterator[Value]:
    for value in options(values):
        if isinstance(value, Items) and value.kind in ("list", "tuple") and not value.cls:
            yield from _leaves(members(value))
        else:
            yield value


def _are_data(values: Iterable[Value]) -> bool:
    return all(isinstance(it, Array) or (isinstance(it, Tensor) and not it.variable) for it in _leaves(values))


def change_of(conversion: Conversion, write: Write, text: str) -> str | None:
    """How what comes back from a graph differs from what was stored. Raises `Decline`."""
    stored = [it.value for it in conversion.function.events(Write) if it.owner is write.owner and it.key == write.key]
    for node in evidence.traced_nodes(conversion) if isinstance(write.value, Items) else ():
        if isinstance(node, ast.Attribute) and node.attr == write.key:
            stored += _put_into(conversion, Site(conversion.draft.source_of(node), node))
    if not _are_data(stored):
        raise Decline(f"`{text}` holds more than tensors")
    is_same = all(isinstance(each, Tensor) and not each.eagerly for each in _leaves(stored))
    return None if is_same else f"`{text}` holds tensors where it held arrays or numbers"


def _put_into(conversion: Conversion, held: Site) -> list[Value]:
    """What this use of a stored list adds to it."""
    match syntax.around(held):
        case [ast.Attribute(attr="append"), ast.Call(args=[item]), *_]:
            return evidence.traced(conversion, item)
        case [ast.Subscript(ctx=ast.Load()) | ast.For() | ast.comprehension() | ast.Starred(), *_]:
            return []
    call = syntax.call_taking(held)
    if evidence.is_operation(conversion, call) or evidence.called_name(conversion, call) == "builtins.len":
        return []
    raise Decline(f"other code may hold `{held.text}`")


def _route(write: Write) -> list[Site | None]:
    return [*(each.call for each in write.context.chain[1:]), write.site]


def _is_always_reached(site: Site | None) -> bool:
    """In each call of the function around it."""
    if site is None:
        return False
    around = syntax.around(site)
    scope = next(each for each in around if not isinstance(each, _ALWAYS_RUN_THEIR_PARTS))
    if not isinstance(scope, ast.FunctionDef):
        return False
    returns = (each for each in own_nodes(scope.body) if isinstance(each, ast.Return) and each not in around)
    return all(syntax.position(each) > syntax.position(site.node) for each in returns)


def spelling(function: FunctionFacts, write: Write) -> str:
    """The attribute, as both the function and a shell around it can name it. Raises `Decline`."""
    paths = (each for each in function.definition.nodes if syntax.is_path(each) and syntax.is_load(each))
    known = {ast.unparse(it): _object_at(function, it) for it in paths if _is_known_outside(function, it)}
    for _ in range(_DEEPEST + 1):
        if texts := [text for text, value in known.items() if value is write.owner]:
            return f"{min(texts, key=len)}.{write.key}"
        known = {
            f"{text}.{key}": binding.value
            for text, value in known.items()
            if isinstance(value, Instance)
            for key, binding in value.slots.items()
            if isinstance(key, str) and key.isidentifier()
        }
    raise Decline(f"the step has no name for the object that holds `{write.key}`")


def _object_at(function: FunctionFacts, path: ast.AST) -> Value | None:
    values = set(options(function.traced(path)))
    return values.pop() if len(values) == 1 else None


def _is_known_outside(function: FunctionFacts, path: ast.expr) -> bool:
    return all(map(syntax.is_load, syntax.uses(function.definition, syntax.root_name(path))))


def is_handed_back(function: FunctionFacts, write: Write) -> bool:
    """Whether the function returns the attribute, and each caller stores that in the same place."""
    returns = [each for each in function.definition.nodes if isinstance(each, ast.Return)]
    if len(returns) != 1 or not function.calls or returns[0] is not syntax.body_of(function.definition)[-1]:
        return False
    results = _parts(returns[0].value)
    for position, path in enumerate(results):
        if isinstance(path, ast.Attribute) and path.attr == write.key and syntax.is_path(path.value):
            is_it = _object_at(function, path.value) is write.owner and _is_known_outside(function, path)
            if is_it and all(_stores(each, path, position, len(results)) for each in function.calls):
                return _are_data(function.traced(path)) and is_an_output(function, write)
    return False


def _parts(node: ast.expr | None) -> list[ast.expr | None]:
    return [*node.elts] if isinstance(node, ast.Tuple) and len(node.elts) > 1 else [node]


def _stores(call: Call, path: ast.Attribute, position: int, count: int) -> bool:
    site, definition = call.site, call.definition
    if not site or not isinstance(site.node, ast.Call) or site.source.path != definition.source.path:
        return False
    match site.source.parents[site.node]:
        case ast.Assign([target]) if len(targets := _parts(target)) == count:
            stored = targets[position]
        case _:
            return False
    root = syntax.root_name(path)
    is_rebound = any(isinstance(each, ast.Starred) or getattr(each, "id", None) == root for each in targets)
    if not stored or ast.unparse(stored) != ast.unparse(path) or is_rebound:
        return False
    if root not in definition.parameters:
        return syntax.binder(site, root) is syntax.binder(definition.site.at(path), root)
    receiver = [site.node.func.value] if definition.cls and isinstance(site.node.func, ast.Attribute) else []
    given = dict(zip(definition.parameters, (*receiver, *site.node.args), strict=False))
    is_unpacked = any(isinstance(each, ast.Starred) for each in site.node.args)
    return getattr(given.get(root), "id", None) == root and not is_unpacked
