"""What a plan defines, replaces and promotes: all that a trial has to install.

A repair names the values that it promotes. The rest follows from where its edits stand, so no repair can forget a part.
It is worked out on demand, because it costs a parse of each edited cell and only a trial needs it.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tf_hybrid_nb.edit.layout import statement_span
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import Edit, Promotion, Repair
from tf_hybrid_nb.syntax.scopes import reads
from tf_hybrid_nb.syntax.source import Source, parse
from tf_hybrid_nb.syntax.trees import walk

Kind = Literal["import", "value", "class", "function", "lambda"]


class Binding(NamedTuple):
    """A node that makes something, under a key that outlives a change of layout."""

    cell: int  # into `Document.cells`
    kind: Kind
    scope: tuple[str, ...]  # the classes and functions around it, outermost first
    name: str  # for an import, its statement
    number: int = 0  # how many alike come before it in the cell

    @property
    def dotted(self) -> str:
        return ".".join([*self.scope, self.name])


@dataclass(frozen=True)
class Manifest:
    defines: tuple[Binding, ...] = ()  # in the edited document
    replaces: tuple[tuple[Binding, Binding], ...] = ()  # a function or lambda of the original, and its new text
    promotes: tuple[Promotion, ...] = ()


def manifest(document: Document, repair: Repair) -> Manifest:
    cells = [_Cell(document, repair, index) for index in sorted({edit.index for edit in repair.edits})]
    replaces = tuple(pair for cell in cells for pair in cell.replaced())
    added = {binding: cell.after[binding] for cell in cells for binding in cell.added()}
    functions = [node for binding, node in added.items() if binding.kind == "function"]
    functions += [cell.after[new] for cell in cells for _, new in replaces if new in cell.after]
    # A value that no function reads belongs to the program around them, which a trial does not install.
    read = {name for function in functions for name in reads(function)}
    return Manifest(
        tuple(each for each in added if each.kind != "value" or each.name in read), replaces, repair.promotes
    )


def successors(document: Document, repair: Repair, index: int, number: int) -> list[int]:
    """Which of a cell's top-level statements stand, after the repair, where this one stood. Both go by number."""
    cell = _Cell(document, repair, index)
    start, end = statement_span(cell.old, cell.old.tree.body[number])
    around = [edit for edit in cell.edits if edit.start <= end and start <= edit.end]
    start, end = min([start, *(edit.start for edit in around)]), max([end, *(edit.end for edit in around)])
    start, end = (
        start + _growth(e for e in cell.edits if e.end < start),
        end + _growth(e for e in cell.edits if e.start <= end),
    )
    return [at for at, each in enumerate(cell.new.tree.body) if start <= statement_span(cell.new, each)[0] < end]


def bindings(index: int, tree: ast.Module) -> dict[Binding, ast.AST]:
    """Those of one cell, in source order."""
    found: dict[Binding, ast.AST] = {}
    seen: Counter[Binding] = Counter()
    pending: list[tuple[ast.AST, tuple[str, ...]]] = [(tree, ())]
    while pending:
        node, scope = pending.pop()
        inner, body = scope, getattr(node, "body", None)
        if made := _made_by(node):
            first = Binding(index, made[0], scope, made[1])
            found[first._replace(number=seen[first])] = node
            seen[first] += 1
            inner = (*scope, first.name)
        inside = set(body) if isinstance(body, list) else {body}
        pending += [(each, inner if each in inside else scope) for each in ast.iter_child_nodes(node)][::-1]
    return found


def _made_by(node: ast.AST) -> tuple[Kind, str] | None:
    match node:
        case ast.Import() | ast.ImportFrom():
            return "import", ast.unparse(node)
        case ast.Assign([ast.Name(name), *_], value) if name not in reads(
            value
        ):  # a graph that is made anew reads itself
            return "value", name
        case ast.ClassDef(name):
            return "class", name
        case ast.FunctionDef(name):
            return "function", name
        case ast.Lambda():
            return "lambda", "<lambda>"
    return None


class _Cell:
    def __init__(self, document: Document, repair: Repair, index: int) -> None:
        self.edits = [edit for edit in repair.edits if edit.index == index]
        self.old, self.new = (parse(each.cells[index].source) for each in (document, document.edited(self.edits)))
        self.before, self.after = bindings(index, self.old.tree), bindings(index, self.new.tree)

    def added(self) -> Iterator[Binding]:
        taken = {node.id for node in walk(self.old.tree) if isinstance(node, ast.Name)}
        new = (each for each in self.after if each not in self.before and each.kind != "lambda")
        return (each for each in new if each.kind != "value" or each.name not in taken)

    def replaced(self) -> Iterator[tuple[Binding, Binding]]:
        for old, node in self.before.items():
            start, end = statement_span(self.old, node)
            if old.kind in ("function", "lambda") and any(e.start <= end and start <= e.end for e in self.edits):
                new = old if old.kind == "function" else self._same_lambda(old, start)
                if new in self.after and _text(self.new, self.after[new]) != _text(self.old, node):
                    yield old, new

    def _same_lambda(self, old: Binding, start: int) -> Binding | None:
        """By its number, or by its place where the plan has added or removed one beside it."""
        before, after = ([each for each in side if each[:-1] == old[:-1]] for side in (self.before, self.after))
        start += _growth(edit for edit in self.edits if edit.end <= start)
        at_its_place = (each for each in after if self.new.span(self.after[each])[0] == start)
        return old if before == after else next(at_its_place, None)


def _text(source: Source, node: ast.AST) -> str:
    return source.text[slice(*statement_span(source, node))]


def _growth(edits: Iterable[Edit]) -> int:
    return sum(len(edit.text) - (edit.end - edit.start) for edit in edits)
