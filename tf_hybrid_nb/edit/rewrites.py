"""Rewrites, which may lie inside each other, become edits that do not overlap.

A rewrite inside another survives if it lies in one of the outer one's holes. Several may share one range where all
but one of them wrap it, that is, hold the whole range as a hole: the later goes round the earlier. Any other overlap
is declined. A comment in text that is dropped moves above its statement.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tf_hybrid_nb.edit import layout, parentheses
from tf_hybrid_nb.edit.code import HOLE, Block, Code, Decline, Filler, Patched
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.syntax.source import Source

_NEARBY = 200  # characters, in which to look for parentheses that are there already
_TEMPLATE_LINE = re.compile(r"\n((?:    )*)(?!\n)|\n")


@dataclass(frozen=True)
class Rewrite:
    source: Source
    start: int
    end: int
    new: Filler
    indent: str  # of the lines that `new` adds
    node: ast.AST | None = None  # the expression that it replaces, whose place may ask for parentheses


class Composer:
    """Writes rewrites out. `locate` finds the cell of a node, and `spell` the name of a module at a rewrite."""

    def __init__(
        self, rewrites: Iterable[Rewrite], locate: Callable[[ast.AST], Source], spell: Callable[[str, Rewrite], str]
    ) -> None:
        self._search, self._spell = locate, spell
        self._rewrites: dict[Source, list[Rewrite]] = {}
        for rewrite in dict.fromkeys(rewrites):
            self._rewrites.setdefault(rewrite.source, []).append(rewrite)
        self._written: set[Rewrite] = set()
        self._open: list[Rewrite] = []

    def texts(self) -> list[tuple[Source, int, int, str]]:
        """The outermost ranges, each with its new text."""
        texts = []
        for source in list(self._rewrites):
            self._current = source
            for rewrite in self._outermost(source, 0, len(source.text)):
                text = self._placed(rewrite)
                texts += self._rescued_comments(rewrite, text)
                texts.append((source, rewrite.start, rewrite.end, text))
        if not all(map(self._written.issuperset, self._rewrites.values())):
            raise Decline("two repairs change the same code")
        return texts

    def text_of(self, source: Source, original: ast.AST | Block, indent: str) -> str:
        """With the outermost rewrites inside it. Statements are indented for a place that has this indentation."""
        self._current = source
        return self._original(original, indent)

    def _locate(self, node: ast.AST) -> Source:
        return self._current if node in self._current.parents else self._search(node)

    def _outermost(self, source: Source, start: int, end: int) -> list[Rewrite]:
        inside = [
            (rewrite.start, rewrite.end > rewrite.start, -rewrite.end, -self._layer(rewrite, order), rewrite)
            for order, rewrite in enumerate(self._rewrites.get(source, ()))
            if start <= rewrite.start <= rewrite.end <= end and self._is_free(rewrite)
        ]
        found: list[Rewrite] = []
        for *_, rewrite in sorted(inside, key=lambda entry: entry[:4]):
            if not found or rewrite.start >= found[-1].end:
                found.append(rewrite)
        return found

    def _layer(self, rewrite: Rewrite, order: int) -> int:
        """Which goes outside among rewrites of one range. Insertions keep their order."""
        if rewrite.start == rewrite.end:
            return -order
        originals = Code("$new", (("new", rewrite.new),)).originals()
        return order if any(self._range(each)[1:] == (rewrite.start, rewrite.end) for each in originals) else -1

    def _is_free(self, rewrite: Rewrite) -> bool:
        """An insertion at the edge of a rewrite that is being written stands outside it."""
        if rewrite in self._open:
            return False
        at_edge = any(each.source is rewrite.source and rewrite.start in (each.start, each.end) for each in self._open)
        return rewrite.start < rewrite.end or not at_edge

    def _range(self, original: ast.AST | Block) -> tuple[Source, int, int]:
        first, last = (
            (original.statements[0], original.statements[-1]) if isinstance(original, Block) else (original, original)
        )
        source = self._locate(first)
        start, end = layout.statement_span(source, first)[0], source.span(last)[1]
        if isinstance(original, Block) and layout.ends_line(source, end):
            end = layout.line_end(source, end)
        return source, start, end

    def _placed(self, rewrite: Rewrite, bare: bool = False) -> str:
        self._written.add(rewrite)
        self._open.append(rewrite)
        text = self._text(rewrite.new, rewrite.indent)
        self._open.pop()
        if bare or not isinstance(rewrite.node, ast.expr):
            return text
        source, parent = rewrite.source, rewrite.source.parents.get(rewrite.node)
        before = source.text[max(0, rewrite.start - _NEARBY) : rewrite.start].rstrip()[-1:]
        if before + source.text[rewrite.end : rewrite.end + _NEARBY].lstrip()[:1] == "()" and not isinstance(
            parent, ast.Call
        ):
            return text
        return parentheses.enclosed(text, parentheses.needed(parent, rewrite.node))

    def _original(self, original: ast.AST | Block, indent: str) -> str:
        source, start, end = self._range(original)
        pieces, position = [], start
        for rewrite in self._outermost(source, start, end):
            whole = (rewrite.start, rewrite.end) == (start, end)
            pieces += [source.text[position : rewrite.start], self._placed(rewrite, bare=whole)]
            position = rewrite.end
        text = "".join([*pieces, source.text[position:end]])
        if isinstance(original, Block | ast.stmt):
            return layout.reindented(text, layout.indent_at(source, start), indent)
        return text

    def _patched(self, filler: Patched, indent: str) -> str:
        source = self._locate(filler.node)
        patches = [Rewrite(source, *source.span(node), new, indent, node) for node, new in filler.patches]
        self._rewrites.setdefault(source, []).extend(patches)
        text = self._original(filler.node, indent)
        del self._rewrites[source][-len(patches) :]
        return text

    def _text(self, filler: Filler, indent: str) -> str:
        if isinstance(filler, str):
            return filler
        if isinstance(filler, Patched):
            return self._patched(filler, indent)
        if not isinstance(filler, Code):
            return self._original(filler, indent)
        rewrite, fillers = self._open[-1], dict(filler.fillers)
        step, newline, line_indent = layout.indent_step(rewrite.source), rewrite.source.newline, indent

        def break_line(match: re.Match[str]) -> str:
            nonlocal line_indent
            line_indent = indent + step * (len(match[1] or "") // 4)
            return newline if match[1] is None else newline + line_indent

        *parts, tail = HOLE.split(filler.template)
        pieces = []
        for before, name, level in zip(parts[::2], parts[1::2], parentheses.needed_in(filler.template), strict=True):
            pieces.append(_TEMPLATE_LINE.sub(break_line, before))
            if name not in fillers:
                pieces.append(self._spell(name, self._open[0]))
            elif isinstance(fillers[name], Block | ast.stmt | str) and not level:
                pieces.append(self._text(fillers[name], line_indent))
            else:
                pieces.append(parentheses.enclosed(self._text(fillers[name], line_indent), level))
        return "".join([*pieces, _TEMPLATE_LINE.sub(break_line, tail)])

    def _rescued_comments(self, rewrite: Rewrite, text: str) -> list[tuple[Source, int, int, str]]:
        source = rewrite.source
        comments = layout.comments(source, rewrite.start, rewrite.end)
        lost = [each for each in comments if not re.search(rf"{re.escape(each)}(?![^\r\n])", text)]
        if not lost:
            return []
        start = source.span(layout.statement_of(source, rewrite.node))[0] if rewrite.node else rewrite.start
        indent, start = layout.indent_at(source, start), layout.line_start(source, start)
        return [(source, start, start, "".join(indent + comment + source.newline for comment in lost))]


def followed_by(document: Document, first: Repair, second: Repair, summary: str = "") -> Repair:
    """One repair of `document`, where `second` edits what `first` leaves."""
    return Repair(
        summary,
        chained(document, first.edits, second.edits) if first.edits else second.edits,
        tuple(dict.fromkeys((*first.changes, *second.changes))),
        tuple(dict.fromkeys((*first.notes, *second.notes))),
        tuple(dict.fromkeys((*first.promotes, *second.promotes))),
    )


def chained(document: Document, first: Sequence[Edit], second: Sequence[Edit]) -> tuple[Edit, ...]:
    """Edits of `document` that do what `first` does, and then `second` to the result."""
    final = document.edited(first).edited(second).texts
    cells: dict[int, tuple[list[Edit], list[Edit]]] = {}
    for position, step in enumerate((first, second)):
        for edit in step:
            cells.setdefault(edit.index, ([], []))[position].append(edit)
    edits = []
    for index, (earlier, later) in sorted(cells.items()):
        # Each change, as a range of the text between the two steps, with what it adds before and after that text.
        changes, shift = [], 0
        for edit in sorted(earlier, key=lambda edit: (edit.start, edit.end)):
            growth = len(edit.text) - (edit.end - edit.start)
            changes.append((edit.start + shift, edit.start + shift + len(edit.text), growth, 0))
            shift += growth
        changes += [(e.start, e.end, 0, len(e.text) - (e.end - e.start)) for e in later]
        merged: list[list[int]] = []
        for start, end, before, after in sorted(changes):
            if merged and start <= merged[-1][1]:
                merged[-1][1:] = max(end, merged[-1][1]), merged[-1][2] + before, merged[-1][3] + after
            else:
                merged.append([start, end, before, after])
        grown_before = grown_after = 0
        for start, end, before, after in merged:
            text = final[index][start + grown_after : end + grown_after + after]
            edits.append(Edit(index, start - grown_before, end - grown_before - before, text))
            grown_before, grown_after = grown_before + before, grown_after + after
    return tuple(edits)
