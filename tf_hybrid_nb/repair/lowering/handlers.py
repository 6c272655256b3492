"""Which errors the notebook catches. A graph raises TensorFlow's own, whatever the original raised."""

from __future__ import annotations

import ast
import builtins

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse


def caught_as(analysis: Analysis, error: str) -> str | None:
    """The class by which a handler may catch the error. `except Exception` catches TensorFlow's too, so is not one."""
    known = getattr(builtins, error, None)
    for source in analysis.with_users:
        for node in walk(source.tree) if "except" in source.text or "suppress" in source.text else ():
            caught = {unparse(each).rpartition(".")[2] for each in _classes(node)}
            fits = caught & {each.__name__ for each in known.__mro__} if isinstance(known, type) else caught
            if fits and not caught & {"Exception", "BaseException"}:
                return min(fits)
    return None


def _classes(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.ExceptHandler(type=ast.Tuple(elts=classes)):
            return classes
        case ast.ExceptHandler(type=ast.expr() as one):
            return [one]
        case ast.Call(func=ast.Name(id="suppress") | ast.Attribute(attr="suppress"), args=classes):
            return classes
    return []
