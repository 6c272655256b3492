"""Where in the original code a restructuring's trial starts. Imports no TensorFlow."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import Finding, FunctionReport, Restructuring
from tf_hybrid_nb.runtime.trial.cells import LOOPS, Definition, Source


@dataclass(frozen=True)
class Anchor:
    source: Source
    statement: ast.stmt  # at the top level
    loop: ast.For | ast.While | None  # whose iterations are the steps; None for a split function
    host: str | None  # the function to call, if the code stands in one

    @property
    def key(self) -> str:
        """Under which a `Recorder` files it."""
        return self.host or self.source.text.split("\n")[self.statement.lineno - 1].strip()


def encloses(document: Document, function: FunctionReport, finding: Finding) -> bool:
    if function.place.index is None or finding.place.index != function.place.index:
        return False
    cell = document.cells[function.place.index]
    head, line = (each.place.line - cell.first_line + 1 for each in (function, finding))
    definitions = (node for node in ast.walk(Source(cell.source).tree) if isinstance(node, ast.FunctionDef))
    return any(node.lineno == head <= line <= (node.end_lineno or head) for node in definitions)


def anchor(document: Document, restructuring: Restructuring) -> Anchor:
    cell = document.cells[restructuring.place.index or 0]
    source, line = Source(cell.source), restructuring.place.line - cell.first_line + 1
    around = [
        node
        for node in ast.walk(source.tree)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or node.lineno)
    ]
    loops = [node for node in around if isinstance(node, LOOPS)] if restructuring.kind != "split" else []
    if restructuring.kind == "extract":  # a loop that starts on the line is among what moves
        loops = [loop for loop in loops if loop.lineno < line] or loops
    scopes = [node for node in around if isinstance(node, Definition)]
    return Anchor(source, around[0], loops[-1] if loops else None, ".".join(scope.name for scope in scopes) or None)
