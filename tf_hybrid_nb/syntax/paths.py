"""Names and chains of attributes, such as `self.history`: which ones code mentions, and which it changes."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence

from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import children, own_nodes


def is_lookup(node: ast.AST, *, with_keys: bool = False) -> bool:
    """`with_keys`: also under a literal key, as `history["loss"].append` is."""
    match node:
        case ast.Attribute(owner):
            return is_lookup(owner, with_keys=with_keys)
        case ast.Subscript(owner, ast.Constant(str())) if with_keys:
            return is_lookup(owner, with_keys=with_keys)
    return isinstance(node, ast.Name | ast.Constant)


def mentioned(root: ast.AST) -> set[str]:
    """Each in full."""
    if isinstance(root, ast.Name | ast.Attribute) and is_lookup(root):
        return {ast.unparse(root)}
    return {path for child in children(root) for path in mentioned(child)}


def attributes(roots: Iterable[ast.AST], context: type[ast.expr_context]) -> list[ast.Attribute]:
    return [node for node in own_nodes(roots) if isinstance(node, ast.Attribute) and isinstance(node.ctx, context)]


def receivers(statement: ast.stmt) -> Iterator[ast.expr]:
    """What it may change in place."""
    for node in own_nodes([statement]):
        match node:
            case ast.Subscript(receiver, ctx=ast.Store()) | ast.Expr(ast.Call(ast.Attribute(receiver))):
                yield receiver
            case ast.AugAssign(target):
                yield target


def changed(statement: ast.stmt) -> set[str]:
    targets = [*attributes([statement], ast.Store), *receivers(statement)]
    return scopes.bound([statement]).union(*map(mentioned, targets))


def touched(statements: Sequence[ast.stmt]) -> set[str]:
    """The names at which the changed paths start."""
    return {path.partition(".")[0] for statement in statements for path in changed(statement)}


def value_given_to(target: Site) -> ast.expr | None:
    """The expression that is assigned to this target and to no other, as in `a = 1` and `a, b = 1, 2`."""
    parent = target.source.parents.get(target.node)
    match parent, parent and target.source.parents.get(parent):
        case (ast.Assign([only], value) | ast.AnnAssign(only, value=value), _) if only is target.node:
            return value
        case ast.Tuple(names), ast.Assign([only], ast.Tuple(values)) if only is parent:
            if not any(isinstance(each, ast.Starred) for each in (*names, *values)):
                return next((value for name, value in zip(names, values, strict=False) if name is target.node), None)
    return None
