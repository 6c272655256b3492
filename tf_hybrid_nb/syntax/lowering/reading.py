"""Text through libcst and the lowering."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import libcst as cst

from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.syntax.concrete import Concrete
from tf_hybrid_nb.syntax.depth import is_too_deep
from tf_hybrid_nb.syntax.lowering.cursor import Cursor
from tf_hybrid_nb.syntax.lowering.statements import block

_MAX_CHARACTERS = 500_000  # libcst takes seconds and over 100 MB for each million


class Unread(Exception):
    """libcst rejects the text, or must not be given it."""

    def __init__(self, message: str = "", line: int | None = None) -> None:
        self.message, self.line = message, line  # no line where the text as a whole is refused


def module(python: str) -> tuple[ast.Module, Concrete]:
    with _reading(python):
        cursor = Cursor(python)
        tree = ast.Module(block(cursor, cst.parse_module(python).body), [])
    cursor.take_rest()
    _count_columns_in_bytes(tree, python)
    return tree, cursor.concrete


def _count_columns_in_bytes(tree: ast.AST, python: str) -> None:
    """As `ast` does."""
    if python.isascii():
        return
    widths = {
        number: [0, *accumulate(len(each.encode(errors="replace")) for each in line)]
        for number, line in enumerate(split_lines(python), 1)
        if not line.isascii()
    }
    pending: list[Any] = [tree]
    for node in pending:
        if getattr(node, "lineno", 0) in widths:
            node.col_offset = widths[node.lineno][node.col_offset]
        if getattr(node, "end_lineno", 0) in widths:
            node.end_col_offset = widths[node.end_lineno][node.end_col_offset]
        for value in vars(node).values():  # with the fields that the running Python does not know
            pending += [each for each in (value if type(value) is list else (value,)) if isinstance(each, ast.AST)]


@contextmanager
def _reading(text: str) -> Iterator[None]:
    if "\0" in text:
        raise Unread
    if len(text) > _MAX_CHARACTERS:
        raise Unread(f"a later Python's syntax is read only up to {_MAX_CHARACTERS:,} characters")
    if is_too_deep(text):
        raise Unread("it is nested too deeply")
    try:
        yield
    except cst.ParserSyntaxError as error:
        message = error.message.removeprefix("parser error: ").partition(" at byte range")[0]
        raise Unread(message[:1].lower() + message[1:], error.raw_line) from None
    except (SyntaxError, cst.CSTLogicError, ValueError, TypeError, KeyError, RecursionError):
        raise Unread from None  # a node's own checks, a bad literal, or syntax that has no lowering
