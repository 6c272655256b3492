"""Which global names a cell binds and reads: enough to tell which cells depend on which."""

from __future__ import annotations

import ast
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from textwrap import dedent

from tf_hybrid_nb.notebook.masking import mask


@dataclass
class Names:
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # while the cell runs
    definitions: dict[str, set[str]] = field(default_factory=dict)  # functions and classes, with what they read
    called: set[str] = field(default_factory=set)  # the last part of each callee, outside definitions
    statement_ends: list[int] = field(default_factory=list)  # line numbers
    function_lines: dict[str, range] = field(default_factory=dict)  # of the top-level ones, from 0


@lru_cache(maxsize=4096)
def names_in(source: str) -> Names | None:
    """None where the cell is not valid Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the user saw them when the cell ran
            module = ast.parse(dedent(mask(source).text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    names = Names(statement_ends=[statement.end_lineno or statement.lineno for statement in module.body])
    for statement in module.body:
        _add(statement, names)
        if isinstance(statement, ast.FunctionDef):
            first = statement.decorator_list[0].lineno if statement.decorator_list else statement.lineno
            names.function_lines[statement.name] = range(first - 1, statement.end_lineno or first)
    return names


def _add(statement: ast.stmt, names: Names) -> None:
    bound_earlier = names.binds - names.definitions.keys()  # calling a function reads what its body reads
    reads: set[str] = set()
    nodes: list[ast.AST] = [statement]
    while nodes:
        match node := nodes.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.binds.add(node.name)
                names.definitions[node.name] = _free_names(node)
                nodes += node.decorator_list + (node.bases if isinstance(node, ast.ClassDef) else [node.args])
                continue
            case ast.alias():
                names.binds.add((node.asname or node.name).partition(".")[0])
            case ast.Name():
                (reads if isinstance(node.ctx, ast.Load) else names.binds).add(node.id)
            case ast.AugAssign(target=ast.Name(id=name)):
                reads.add(name)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                names.called.add(name)
        nodes += ast.iter_child_nodes(node)
    names.reads |= reads - bound_earlier


def _free_names(definition: ast.AST) -> set[str]:
    read: set[str] = set()
    local: set[str] = set()
    for node in ast.walk(definition):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else local).add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
    return read - local
