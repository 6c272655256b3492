"""Code that moves into a new function, piece by piece: statements with their comments, in the cell's own layout."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import dropwhile

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.edit import imports, layout
from tf_hybrid_nb.edit.code import Block, Decline
from tf_hybrid_nb.edit.rewrites import Composer, Rewrite
from tf_hybrid_nb.report import Edit
from tf_hybrid_nb.syntax.liveness import block_of
from tf_hybrid_nb.syntax.source import Source

_LINE_END = re.compile(r"\r\n|\r|\n")
_LONGEST_LINE = 100


class Writer:
    """For one cell. A piece is one statement or comment; its first line comes without indentation."""

    def __init__(self, analysis: Analysis, source: Source) -> None:
        index = analysis.index(source)
        assert index is not None
        self.analysis, self.source, self.index = analysis, source, index
        self.step = layout.indent_step(source)

    def indent_of(self, statement: ast.stmt) -> str:
        return layout.indent_at(self.source, layout.statement_span(self.source, statement)[0])

    def tensorflow(self, statement: ast.stmt) -> str | None:
        """The name under which it has been imported by then."""
        return imports.spelling(self.analysis.sources, "tensorflow", (self.index, self.source.span(statement)[0]))

    def decorator(self, statement: ast.stmt) -> list[str]:
        """For a definition before this statement. Empty where it needs an import, which the conversion adds."""
        position = self.index, self.source.span(statement)[0]
        tensorflow = self.tensorflow(statement)
        name = imports.spelling(self.analysis.sources, "tensorflow.function", position)
        if name or tensorflow:
            return [f"@{name or f'{tensorflow}.function'}{'(autograph=False)' * hides_source(self.source)}"]
        if hides_source(self.source):
            raise Decline("TensorFlow is not imported under a name")
        return []

    def _written(self, original: ast.expr | Block, indent: str, new: Mapping[ast.expr, str] | None) -> str:
        rewrites = [
            Rewrite(self.source, *self._span_of_operand(old, text), text, indent) for old, text in (new or {}).items()
        ]
        return Composer(rewrites, lambda _: self.source, lambda name, _: name).text_of(self.source, original, indent)

    def _span_of_operand(self, node: ast.expr, new: str) -> tuple[int, int]:
        """With its parentheses, where a name takes its place."""
        start, end = self.source.span(node)
        is_operand = isinstance(self.source.parents[node], ast.BinOp | ast.Compare) and new.isidentifier()
        is_enclosed = self.source.text[start - 1 : start] + self.source.text[end : end + 1] == "()"
        return (start - 1, end + 1) if is_operand and is_enclosed else (start, end)

    def moved(self, statement: ast.stmt, indent: str, new: Mapping[ast.expr, str] | None = None) -> str:
        """A statement with its trailing comment, for a place with this indentation. `new` replaces expressions."""
        return self._written(Block((statement,)), indent, new)

    def moved_part(self, part: ast.expr, statement: ast.stmt, indent: str, new: Mapping[ast.expr, str]) -> str:
        """The same for an expression that leaves its statement."""
        text = self._written(part, indent, new)
        return layout.reindented(text, self.indent_of(statement), indent, is_expression=True)

    def above(self, statement: ast.stmt) -> list[str]:
        """The comments and blank lines between it and the statement before it."""
        return layout.lines_above(self.source, statement.lineno)

    def pieces(
        self, statements: Iterable[ast.stmt], indent: str, new: Mapping[ast.expr, str] | None = None
    ) -> list[str]:
        return [piece for each in statements for piece in (*self.above(each), self.moved(each, indent, new))]

    def suite(self, pieces: Sequence[str], indent: str) -> str:
        """The pieces below each other, less blank lines at the start."""
        lines = (indent + piece if piece else "" for piece in pieces)
        return self.source.newline.join(lines).lstrip()

    def compound(self, header: str, body: Sequence[str], indent: str) -> str:
        inner = indent + self.step
        return header + self.source.newline + inner + self.suite(body, inner)

    def listed(self, before: str, items: Sequence[str], after: str, indent: str) -> str:
        """A call or a signature, on one line where it fits."""
        line = f"{before}({', '.join(items)}){after}"
        if not items or (len(indent + line) <= _LONGEST_LINE and not _LINE_END.search(line)):
            return line
        arguments = self.compound(f"{before}(", [f"{item}," for item in items], indent)
        return f"{arguments}{self.source.newline}{indent}){after}"

    def with_comments(self, edit: Edit, statement: ast.stmt) -> Edit:
        """An edit that starts at the statement, widened to remove the comments above it."""
        line = statement.lineno - len(list(dropwhile(lambda piece: not piece, self.above(statement))))
        return Edit(self.index, self.source.line_starts[line - 1], edit.end, self.indent_of(statement) + edit.text)

    def replace(self, first: ast.stmt, last: ast.AST, pieces: Sequence[str]) -> Edit:
        start, end = self.source.span(first)[0], layout.line_end(self.source, self.source.span(last)[1])
        return Edit(self.index, start, end, self.suite(pieces, self.indent_of(first)))

    def insert_before(self, statement: ast.stmt, line: str) -> Edit:
        """Above the statement and its comments."""
        start = layout.above_statement(self.source, statement)
        return Edit(self.index, start, start, self.indent_of(statement) + line + self.source.newline)

    def define_before(self, statement: ast.stmt, pieces: Sequence[str], gap: int | None = None) -> Edit:
        """Insert a definition above a statement and its comments, with the blank lines that usually go round it."""
        source, indent = self.source, self.indent_of(statement)
        start = layout.above_statement(source, statement)
        line = source.position(start)[0]
        gap = gap or (1 if indent else 2)
        previous = [source.line(number).strip() for number in range(max(1, line - gap), line)]
        opens_block = block_of(source, statement)[0] is statement
        missing = 0 if opens_block or previous[-1:] == [""] or any(map(layout.is_heading, previous[-1:])) else gap
        text = source.newline * missing + indent + self.suite(pieces, indent) + source.newline * (1 + gap)
        return Edit(self.index, start, start, text)


def sharing_gaps(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Of the definitions that go to one place, only the first needs blank lines above it. Single lines come last."""
    places, kept = set(), []
    for edit in sorted(dict.fromkeys(edits), key=lambda each: each.text.count("\n") == 1):
        place = edit.index, edit.start, edit.end
        kept.append(replace(edit, text=edit.text.lstrip("\r\n")) if place in places else edit)
        places.add(place)
    return tuple(kept)


def hides_source(source: Source) -> bool:
    """Under `%%time` AutoGraph cannot find a function's text."""
    return re.search(r"^\s*%%(time|prun)", source.text, re.MULTILINE) is not None
