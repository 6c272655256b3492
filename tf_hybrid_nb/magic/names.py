"""Which global names a cell binds and reads: enough to tell which cells depend on which."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.scopes import Scope
from tf_hybrid_nb.syntax.source import parse
from tf_hybrid_nb.syntax.trees import children

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class Names:
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # while the cell runs
    definitions: dict[str, set[str]] = field(default_factory=dict)  # functions and classes, with what they read
    called: set[str] = field(default_factory=set)  # the last part of each callee, outside definitions
    statement_ends: list[int] = field(default_factory=list)  # line numbers
    function_lines: dict[str, range] = field(default_factory=dict)  # of the top-level ones, from 0


class Statement(NamedTuple):
    code: str  # the same however it is laid out
    names: Names
    is_loop: bool


@lru_cache(maxsize=4096)
def names_in(source: str) -> Names | None:
    """None where the cell is not valid Python."""
    parsed = parse(source)
    if parsed.fault:
        return None
    module = parsed.tree
    names = Names(statement_ends=[statement.end_lineno or statement.lineno for statement in module.body])
    for statement in module.body:
        _add(statement, names)
        if isinstance(statement, ast.FunctionDef):
            first = statement.decorator_list[0].lineno if statement.decorator_list else statement.lineno
            names.function_lines[statement.name] = range(first - 1, statement.end_lineno or first)
    return names


@lru_cache(maxsize=4096)
def statements_in(source: str) -> tuple[Statement, ...]:
    """Those at the top level. A cell that is not valid Python has none."""
    found = []
    for node in parse(source).tree.body:
        found.append(Statement(ast.dump(node), Names(), isinstance(node, ast.For | ast.While)))
        _add(node, found[-1].names)
    return tuple(found)


def _add(statement: ast.stmt, names: Names) -> None:
    bound_earlier = names.binds - names.definitions.keys()  # calling a function reads what its body reads
    scope = Scope([statement])
    reads = set(scope.reads)
    for inner in scope.inner:
        if isinstance(inner.node, _DEFINITIONS):
            names.definitions[inner.node.name] = inner.free.union(*map(scopes.reads, scopes.outside(inner.node)))
        else:
            reads |= inner.free
    names.binds.update(scope.binders)
    names.reads |= reads - bound_earlier
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        match node:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                names.called.add(name)
        nodes += scopes.outside(node) if isinstance(node, _DEFINITIONS) else children(node)
