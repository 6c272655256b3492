"""The functions that a source defines, and what can be read off their syntax."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property

from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.scopes import Scope, scope_of
from tf_hybrid_nb.syntax.source import Site, Source
from tf_hybrid_nb.syntax.trees import own_nodes

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


class Definition:
    """One `def` or lambda."""

    def __init__(
        self, site: Site, name: str, parent: Definition | None = None, cls: ast.ClassDef | None = None
    ) -> None:
        assert isinstance(site.node, FunctionNode)
        self.site = site
        self.node: FunctionNode = site.node
        self.source = site.source
        self.name = name  # dotted
        self.parent = parent  # the function around it
        self.cls = cls  # the class whose body holds it

    def __repr__(self) -> str:
        return f"Definition({self.name})"

    @cached_property
    def parameters(self) -> dict[str, ast.arg]:
        arguments = self.node.args
        listed = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
        return {argument.arg: argument for argument in listed if argument}

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """The nodes of its body, less those inside nested functions and classes."""
        body = self.node.body
        return list(own_nodes(body if isinstance(body, list) else [body]))

    @property
    def scope(self) -> Scope:
        return scope_of(self.source, self.node)

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_special(self) -> bool:
        """Python enters it with no call in the text, and expects a certain kind of result. `__call__` is neither."""
        return self.short_name.startswith("__") and self.short_name.endswith("__") and self.short_name != "__call__"

    @property
    def sets_up(self) -> bool:
        """Whether it is a constructor or a subclass's `build`, which nobody would make a graph."""
        if self.cls is None:
            return False
        return self.short_name in ("__init__", "__post_init__") or (self.short_name == "build" and bool(self.cls.bases))

    @cached_property
    def defeats_autograph(self) -> bool:
        """AutoGraph gives up on a whole function that yields, has a walrus, or has a loop with `else`."""
        text = self.site.text
        return self.is_generator or (
            (":=" in text or ("else:" in text and ("for " in text or "while " in text)))
            and any(
                isinstance(node, ast.NamedExpr) or (isinstance(node, (ast.For, ast.While)) and node.orelse)
                for node in self.nodes
            )
        )

    @cached_property
    def is_generator(self) -> bool:
        return "yield" in self.site.text and any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in self.nodes)


@kept
def definitions_of(source: Source) -> dict[ast.AST, Definition]:
    """Every `def`, in source order."""
    return {each.node: each for each in _definitions(source, source.tree, "", None, None)}


@kept
def definition_of(source: Source, node: FunctionNode) -> Definition:
    return Definition(Site(source, node), "lambda") if isinstance(node, ast.Lambda) else definitions_of(source)[node]


def _definitions(
    source: Source, root: ast.AST, prefix: str, parent: Definition | None, cls: ast.ClassDef | None
) -> Iterator[Definition]:
    pending = _children(root)[::-1]
    while pending:
        node = pending.pop()
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            definition = Definition(Site(source, node), prefix + node.name, parent, cls)
            yield definition
            yield from _definitions(source, node, f"{definition.name}.", definition, None)
        elif isinstance(node, ast.ClassDef):
            yield from _definitions(source, node, f"{prefix}{node.name}.", parent, node)
        else:
            pending += _children(node)[::-1]


def _children(node: ast.AST) -> list[ast.AST]:
    if not hasattr(node, "body") and not isinstance(node, ast.Match):
        return []
    return [child for block in _BLOCKS for child in getattr(node, block, ())]
