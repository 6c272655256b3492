"""Values whose variety the analysis cannot count. Where they may keep changing, they are taken to."""

from __future__ import annotations

import ast
from dataclasses import replace

from tf_hybrid_nb.analysis.domain.control import extends_itself
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import ANY_SHAPE, Array, Tensor, Value, Varying
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site


def grown(m: Machine, statement: ast.Assign, value: Value) -> Value:
    """After `seq = tf.concat([seq, token], 1)` in a loop, any size that is not known may be the one that grows."""
    if m.trace or m.repeats == 1 or not isinstance(value, Tensor | Array) or not extends_itself(statement):
        return value
    if any(isinstance(dim, Varying) for dim in value.shape):
        return value
    sizes = Varying(m.repeats)
    shape = (sizes, ...) if value.shape == ANY_SHAPE else tuple(sizes if dim is None else dim for dim in value.shape)
    return replace(value, shape=shape)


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
