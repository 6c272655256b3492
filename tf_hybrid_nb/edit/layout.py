"""Lines, indentation and comments of a cell's text. What is a comment or a string, the concrete tree says."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.report import Edit
from tf_hybrid_nb.syntax.concrete import Concrete
from tf_hybrid_nb.syntax.source import Source

# Comments that tools read as the start of a file or cell, or as its title and options.
_ONLY_AT_THE_TOP = re.compile(
    r"""\#(
        ! | .*coding[:=]
      | \s*(%% | <codecell> | In\s*\[[\d\s]*\]:? $ | [+-](\s*$|\s+\w+=|\s+\{))  # editors, nbconvert, jupytext
      | \s*@(title|markdown)  # Colab
      | \s*(DBTITLE\s | COMMAND\s-{3} | MAGIC\b | Databricks\snotebook\ssource)
      | \s*\|\s*\w  # Quarto and nbdev
    )""",
    re.VERBOSE,
)
_MARKS_OF_LONG_STRINGS = ('"""', "'''", "\\\n", "\\\r")
_LINE_START = re.compile(r"(\r\n|\r|\n)([ \t]*)(?=[^ \t\r\n])")


def line_start(source: Source, offset: int) -> int:
    return source.line_starts[source.position(offset)[0] - 1]


def line_end(source: Source, offset: int) -> int:
    return line_start(source, offset) + len(source.line(source.position(offset)[0]))


def indent_at(source: Source, offset: int) -> str:
    """With the prompt of a pasted line, which new lines repeat."""
    code = source.text[_after_prompt(source, offset) : line_end(source, offset)]
    return source.text[line_start(source, offset) : line_end(source, offset) - len(code.lstrip(" \t"))]


def _after_prompt(source: Source, offset: int) -> int:
    start = line_start(source, offset)
    return source.prompts.get(start, start)


def starts_line(source: Source, offset: int) -> bool:
    """Whether nothing precedes, on its line or on one that a backslash joins to it."""
    line = source.position(offset)[0]
    is_joined = line > 1 and source.line(line - 1).endswith("\\") and not comments_on(source, line - 1)
    return not is_joined and not source.text[_after_prompt(source, offset) : offset].strip()


def ends_line(source: Source, offset: int) -> bool:
    """Whether at most a comment follows."""
    return source.text[offset : line_end(source, offset)].lstrip(" \t;")[:1] in ("", "#")


def has_own_lines(source: Source, start: int, end: int) -> bool:
    return starts_line(source, start) and ends_line(source, end)


def statement_span(source: Source, statement: ast.AST) -> tuple[int, int]:
    """The span of a node, with its decorators."""
    start, end = source.span(statement)
    if decorators := getattr(statement, "decorator_list", None):
        start = source.text.rindex("@", 0, source.span(decorators[0])[0])
    return start, end


def statement_of(source: Source, node: ast.AST) -> ast.stmt:
    while not isinstance(node, ast.stmt):
        node = source.parents[node]
    return node


def indent_step(source: Source) -> str:
    """One level of indentation, as the cell's first block has it."""
    for statement in source.tree.body:
        for inner in getattr(statement, "body", [])[:1]:
            if inner.lineno > statement.lineno:
                start = source.span(inner)[0]
                return indent_at(source, start)[_after_prompt(source, start) - line_start(source, start) :] or "    "
    return "    "


def comments(source: Source, start: int, end: int) -> list[str]:
    return [source.text[first:last] for first, last in source.concrete.comments_in(start, end)]


def comments_on(source: Source, line: int) -> list[str]:
    start = source.line_starts[line - 1]
    return comments(source, start, start + len(source.line(line)))


def lines_above(source: Source, line: int) -> list[str]:
    """The comments and blank lines between a line and the code before it."""
    found = []
    for number in range(line - 1, 0, -1):
        text = source.line(number).lstrip()
        if text and [text] != comments_on(source, number):
            break
        found.append(text.rstrip())
    return found[::-1]


def above_comments(source: Source, offset: int) -> int:
    """The start of the comment lines just above a line, less those that only count at the top of a cell or file."""
    line = source.position(offset)[0]
    own = takewhile(lambda text: text and not is_heading(text), reversed(lines_above(source, line)))
    return source.line_starts[line - 1 - len(list(own))]


def above_statement(source: Source, statement: ast.stmt) -> int:
    """Where lines go that precede the statement and its comments."""
    return above_comments(source, statement_span(source, statement)[0])


def is_heading(line: str) -> bool:
    return bool(_ONLY_AT_THE_TOP.match(line))


def why_rigid(source: Source, start: int, end: int) -> str | None:
    """Why a range holds IPython syntax that would not survive an edit, or an insertion at `start`, if it does."""
    return next((why for (first, last), why in source.rigid if start < last and (first < end or first == start)), None)


def check_rigid(sources: Sequence[Source], edits: Iterable[Edit]) -> None:
    for edit in edits:
        if reason := why_rigid(sources[edit.index], edit.start, edit.end):
            raise Decline(reason)


def reindented(text: str, old: str, new: str, *, is_expression: bool = False) -> str:
    """Move every line but the first from one indentation to another. Lines inside strings stay."""
    if old == new:
        return text
    concrete, before = Concrete([], []), "(" if is_expression else f"if _:\n{old}" if old else ""
    if any(mark in text for mark in _MARKS_OF_LONG_STRINGS):
        parsed = Source(before + text + "\n)" * is_expression)
        if parsed.fault:
            raise Decline("the code that would move does not parse by itself")
        concrete = parsed.concrete

    def moved(match: re.Match[str]) -> str:
        if concrete.is_in_long_string(len(before) + match.start()) or not match[2].startswith(old):
            return match[0]
        return match[1] + new + match[2][len(old) :]

    return _LINE_START.sub(moved, text)
