"""Whether another name may hold a local's array or list. Tensors never change in place, so the other would miss it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Set
from dataclasses import dataclass

from tf_hybrid_nb.analysis.domain.values import Value
from tf_hybrid_nb.repair.lowering.analysed import described
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.source import Source
from tf_hybrid_nb.syntax.trees import walk

_VIEWS = {
    *("asarray", "reshape", "ravel", "squeeze", "expand_dims", "transpose", "T", "swapaxes", "moveaxis", "split"),
    *("flip", "flipud", "fliplr", "diagonal", "atleast_1d", "atleast_2d", "broadcast_to", "get", "pop", "next"),
}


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
                return called not in _VIEWS and call not in self.user_calls
            case ast.BinOp() | ast.Compare() | ast.Constant() | ast.List() | ast.Dict() | ast.ListComp():
                return True
        return isinstance(self.definition.source.parents[target], ast.AugAssign)

    def _only_reads(self, use: ast.expr) -> bool:
        match parent := self.definition.source.parents[use]:
            case ast.BinOp() | ast.Compare() | ast.UnaryOp() | ast.Return() | ast.Subscript(ctx=ast.Store()):
                return True
            case ast.Attribute(attr=name):
                return name not in _VIEWS
            case ast.Subscript():
                return described(self.traced(parent)).rank == 0 or self._only_reads(parent)
            case ast.Call(func=ast.Attribute(attr=called) | ast.Name(id=called)):
                return called not in (*_VIEWS, "append") and parent not in self.user_calls
        return False
