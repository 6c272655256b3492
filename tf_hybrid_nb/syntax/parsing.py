"""Python text to a tree. libcst reads it, so the text may be of a later Python than the one that runs.

Python's own parser has the last word on what libcst does not read, and words the errors.
"""

from __future__ import annotations

import ast
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.notebook.masking import logical_line_starts, syntax_error
from tf_hybrid_nb.syntax.concrete import Concrete

_SETTINGS_OF_A_LINE = ("{}\n", "{}\n pass", "if _: pass\n{}\n pass", "try: pass\n{}\n pass")


class Parsed(NamedTuple):
    tree: ast.Module
    concrete: Concrete


class ParseError(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line, self.reason = line, reason


def parse_python(python: str) -> Parsed:
    """The nodes have the places that `ast.parse` gives."""
    from tf_hybrid_nb.syntax import fallback
    from tf_hybrid_nb.syntax.lowering import reading

    try:
        return Parsed(*reading.module(python))
    except reading.Unread as unread:
        refusal, refused_at = unread.message, unread.line
    try:
        return Parsed(*fallback.module(python))
    except SyntaxError as error:
        line, message = error.lineno or 1, error.msg
        if refusal and (refused_at is None or refused_at > line) and _is_newer_syntax(python, line):
            line, message = refused_at or 1, refusal
        raise ParseError(line, f"it does not parse: {message}") from None
    except (RecursionError, MemoryError):
        raise ParseError(1, "it is nested too deeply to parse") from None
    except ValueError as error:
        raise ParseError(1, f"it does not parse: {error}") from None


def is_python(text: str) -> bool:
    try:
        parse_python(text)
    except ParseError:
        return False
    return True


def parse_expression(text: str) -> ast.expr | None:
    """None where the text is not one expression."""
    with suppress(ParseError):
        match parse_python(text).tree.body:
            case [ast.Expr(value)]:
                return value
    return None


def _is_newer_syntax(python: str, line: int) -> bool:
    """Whether libcst reads the statement on this line, and the running Python does not."""
    from tf_hybrid_nb.syntax.lowering import reading

    offset = sum(map(len, split_lines(python)[: line - 1]))
    ranges = pairwise([*logical_line_starts(python), len(python)])
    statement = next((python[start:end].strip() for start, end in ranges if start <= offset < end), "")
    for setting in _SETTINGS_OF_A_LINE:
        with suppress(reading.Unread):
            reading.module(setting.format(statement))
            return syntax_error(setting.format(statement)) is not None
    return False
