"""Whether another name may hold a local's array or list. Tensors never change in place, so the other would miss it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Set
from dataclasses import dataclass

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain.values import Value
from tf_hybrid_nb.repair.lowering.analysed import described
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.source import Source
from tf_hybrid_nb.syntax.trees import walk

_VIEWS_BY_ANOTHER_WAY = {"T", "mT", "flat", "base", "atleast_1d", "atleast_2d", "atleast_3d", "get", "pop", "next"}


def _may_share(name: str, call: ast.AST) -> bool:
    """Whether the function, method or attribute of this name may give what shares memory with its operand."""
    rows = knowledge.lookup(f"numpy.{name}"), knowledge.method("numpy.ndarray", name)
    is_told_not_to_copy = any(each.arg == "copy" for each in getattr(call, "keywords", ()))
    return name in _VIEWS_BY_ANOTHER_WAY or is_told_not_to_copy or any(row and "view" in row.traits for row in rows)


def ancestors(source: Source, node: ast.AST) -> list[ast.AST]:
    found = []
    while node in source.parents:
        node = source.parents[node]
        found.append(node)
    return found


@dataclass(frozen=True)
class Locals:
    definition: Definition
    user_calls: Set[ast.AST]  # which may keep their argument, or return what they keep
    traced: Callable[[ast.AST], list[Value]]

    def is_declared_outer(self, name: str) -> bool:
        return any(isinstance(each, ast.Global | ast.Nonlocal) and name in each.names for each in self.definition.nodes)

    def is_private(self, name: str, write: ast.stmt | ast.expr) -> bool:
        """Whether rebinding the name at `write` does all that changing its value in place did."""
        if (name in self.definition.parameters and not self._is_rebound(name, write)) or self.is_declared_outer(name):
            return False
        around = ancestors(self.definition.source, write)
        loops = [each for each in around[: around.index(self.definition.node)] if isinstance(each, ast.For | ast.While)]
        last_line = (loops[-1] if loops else write).end_lineno or 0
        uses = [each for each in walk(self.definition.node) if isinstance(each, ast.Name) and each.id == name]
        return all(
            use.lineno > last_line or (self._is_fresh(use) if isinstance(use.ctx, ast.Store) else self._only_reads(use))
            for use in uses
        )

    def _is_rebound(self, name: str, write: ast.stmt | ast.expr) -> bool:
        body = self.definition.node.body
        targets = [each.targets[0] for each in body if isinstance(each, ast.Assign)] if isinstance(body, list) else []
        return any(isinstance(each, ast.Name) and each.id == name and each.lineno < write.lineno for each in targets)

    def _is_fresh(self, target: ast.Name) -> bool:
        match value_given_to(self.definition.site.at(target)):
            case ast.Call(func=ast.Attribute(attr=called) | ast.Name(id=called)) as call:
                return not _may_share(called, call) and call not in self.user_calls
            case ast.BinOp() | ast.Compare() | ast.Constant() | ast.List() | ast.Dict() | ast.ListComp():
                return True
        return isinstance(self.definition.source.parents[target], ast.AugAssign)

    def _only_reads(self, use: ast.expr) -> bool:
        match parent := self.definition.source.parents[use]:
            case ast.BinOp() | ast.Compare() | ast.UnaryOp() | ast.Return() | ast.Subscript(ctx=ast.Store()):
                return True
            case ast.Attribute(attr=name):
                return not _may_share(name, self.definition.source.parents[parent])
            case ast.Subscript():
                return described(self.traced(parent)).rank == 0 or self._only_reads(parent)
            case ast.Call(func=ast.Attribute(attr=called) | ast.Name(id=called)):
                return called != "append" and not _may_share(called, parent) and parent not in self.user_calls
        return False
