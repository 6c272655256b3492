"""Values whose variety the analysis cannot count. Where they may keep changing, they are taken to."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from tf_hybrid_nb.analysis.domain.control import extends_itself
from tf_hybrid_nb.analysis.domain.lattice import element, members, options, same
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    CONTENT,
    Array,
    Instance,
    Items,
    ListObject,
    Py,
    Tensor,
    Value,
    Varying,
)
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_MAX_DEPTH = 3


def grown(m: Machine, statement: ast.Assign, value: Value) -> Value:
    """After `seq = tf.concat([seq, token], 1)` in a loop, any size that is not known may be the one that grows."""
    if m.trace or m.repeats == 1 or not isinstance(value, Tensor | Array) or not extends_itself(statement):
        return value
    if any(isinstance(dim, Varying) for dim in value.shape):
        return value
    sizes = Varying(m.repeats)
    shape = (sizes, ...) if value.shape == ANY_SHAPE else tuple(sizes if dim is None else dim for dim in value.shape)
    return replace(value, shape=shape)


def lengthen(m: Machine, before: Value, after: Value, trips: int) -> None:
    """A list that a pass has joined from others, and left where one was before, may grow in each. Beams do."""
    if m.trace or before is after or not (joined := [it for it in _lists_in(m, after) if _is_joined(it)]):
        return
    old = list(_lists_in(m, before))
    for each in joined if old else ():
        items = m.items(each)
        if each not in old and not (items.length.known and any(same(items.length, m.items(it).length) for it in old)):
            m.poke(each, CONTENT, Items(items.kind, None, element(items), Py("int", varies=trips)), each.site)


def _lists_in(m: Machine, value: Value, depth: int = 0) -> Iterator[ListObject]:
    for each in options(value):
        inside: tuple[Value, ...] = ()
        if isinstance(each, ListObject):
            yield each
        if isinstance(items := m.frozen(each), Items):
            inside = members(items)
        elif isinstance(each, Instance) and each.kind == "object":
            inside = tuple(filter(None, (m.peek(each, key) for key in each.slots if isinstance(key, str))))
        for part in inside if depth < _MAX_DEPTH else ():
            yield from _lists_in(m, part, depth + 1)


def _is_joined(made: ListObject) -> bool:
    """With a slice in it, it is likely a window that keeps its length."""
    match made.site and made.site.node:
        case (ast.BinOp(op=ast.Add()) | ast.List([ast.Starred(), _, *_])) as node:
            return not any(isinstance(each, ast.Slice) for each in walk(node))
    return False


def changes_in_a_loop(call: Site | None, definition: Definition, parameter: str) -> bool:
    """Whether the call's argument reads a name that a loop around the call assigns."""
    if call is None or not isinstance(call.node, ast.Call):
        return False
    names = list(definition.parameters)[definition.cls is not None :]
    given = dict(zip(names, call.node.args, strict=False)) | {it.arg or "": it.value for it in call.node.keywords}
    node: ast.AST | None = call.node
    while parameter in given and node and not isinstance(node, ast.FunctionDef):
        if isinstance(node, ast.For | ast.While) and not scopes.bound([node]).isdisjoint(
            scopes.reads(given[parameter])
        ):
            return True
        node = call.source.parents.get(node)
    return False
