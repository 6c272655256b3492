"""A place in the text, which moves on as the lowering names the tree's tokens in order.

libcst's nodes hold no positions, and the text that it generates is not always the text that it read. So each token is
looked up in the real text. All that lies between two tokens is space, comments and punctuation that no node starts or
ends with, which need not be named.
"""

from __future__ import annotations

import ast
import re
from typing import Any
from unicodedata import normalize

from tf_hybrid_nb.syntax.concrete import Concrete

Start = tuple[int, int]  # a line from 1, and a column in code points from 0

_BREAK = re.compile(r"#[^\r\n]*|\r\n?|\n|\Z")
_LINE_END = re.compile(r"\r\n?|\n")


class Cursor:
    __slots__ = ("_break_at", "_break_end", "_line_start", "concrete", "line", "offset", "opened", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0  # just after the last token
        self.line = 1
        self.concrete = Concrete([], [])
        self.opened: dict[ast.AST, Start] = {}  # the first parenthesis of the nodes that stand in some
        self._line_start = 0
        self._find_break()

    def take(self, token: str) -> Start:
        start = self.text.index(token, self.offset)
        while start >= self._break_at:
            self._pass_break()
            if start < self.offset:
                start = self.text.index(token, self.offset)
        self.offset = start + len(token)
        return self.line, start - self._line_start

    def name(self, token: str) -> str:
        """Take an identifier, and spell it as Python does."""
        self.take(token)
        return token if token.isascii() else normalize("NFKC", token)

    def take_quoted(self, piece: str) -> Start:
        """Take the text of a string, which follows at once and holds no comment."""
        if not self.text.startswith(piece, self.offset):
            raise ValueError("the tree does not match the text")
        first, start = self.offset, self.here()
        self.offset += len(piece)
        if self.offset > self._break_at:
            for line_end in _LINE_END.finditer(self.text, first, self.offset):
                self.line, self._line_start = self.line + 1, line_end.end()
            self._find_break()
        return start

    def take_rest(self) -> None:
        while self._break_at < len(self.text):
            self._pass_break()

    def here(self) -> Start:
        return self.line, self.offset - self._line_start

    def start_of(self, node: Any) -> Start:
        """Where a node starts, with the parentheses round it."""
        return self.opened.get(node) or (node.lineno, node.col_offset)

    def close[Node: ast.AST](self, node: Node, start: Start) -> Node:
        """Give a node its place: from `start` to the last token taken."""
        placed: Any = node
        placed.lineno, placed.col_offset = start
        placed.end_lineno = self.line
        placed.end_col_offset = self.offset - self._line_start
        return node

    def _find_break(self) -> None:
        """The next comment or line end. Up to it, a token needs only to be searched for."""
        found = _BREAK.search(self.text, self.offset)
        assert found
        self._break_at, self._break_end = found.span()

    def _pass_break(self) -> None:
        if self.text[self._break_at] == "#":
            self.concrete.comments.append((self._break_at, self._break_end))
        else:
            self.line, self._line_start = self.line + 1, self._break_end
        self.offset = self._break_end
        self._find_break()
