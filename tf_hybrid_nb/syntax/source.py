"""One parsed cell or module, with the exact position and text of each node."""

from __future__ import annotations

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from tf_hybrid_nb.notebook.masking import mask, scope_error, syntax_error
from tf_hybrid_nb.syntax.concrete import Concrete, Span
from tf_hybrid_nb.syntax.parsing import ParseError, is_python, parse_expression, parse_python
from tf_hybrid_nb.syntax.trees import children, walk

MAX_CHARACTERS = 2_000_000
_LINE_END = re.compile(r"\r\n|\r|\n")
_SHELL_COMMENT = re.compile(r"""(?:[^#'"\r\n]|'[^'\r\n]*'|"[^"\r\n]*")*(#[^\r\n]*)""")
_MOST_LINES = 8  # of an excerpt, after its first
_IGNORE = re.compile(r"#\s*hybridize:\s*ignore(?:\[([^\]\r\n]*)\])?")


class Source:
    """Parsed text. It does not know which cell it is, so that it stays valid when cells move."""

    def __init__(self, text: str, path: str | None = None) -> None:
        self.text = text
        self.path = path  # of an imported module; None for a cell
        self.tree = ast.Module([], [])
        self.concrete = Concrete([], [])
        self.masked: tuple[Span, ...] = ()  # where IPython syntax stands
        self.runs: tuple[str, ...] = ()
        self.prompts: dict[int, int] = {}  # where each pasted prompt starts and ends
        self.rigid: list[tuple[Span, str]] = []  # the ranges that no edit may touch, each with the reason
        self._header = 0
        self.fault: tuple[int, str] | None = None  # the line at which parsing failed, and why
        self._parse()

    def _parse(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            self.fault = 1, f"it is longer than the limit of {MAX_CHARACTERS:,} characters"
            return
        masked = mask(self.text, is_python)
        self.runs, self.masked, self._python = masked.runs, masked.spans, masked.text
        self.prompts, self._header = dict(masked.prompts), masked.header
        self.rigid = [
            ((0, masked.header), "it stands on the line of a cell magic"),
            *((span, "its lines start with pasted prompts, which you can remove") for span in masked.prompts),
            *((span, "it has a call without brackets") for span, _ in masked.calls),
        ]
        try:
            self.tree, self.concrete = parse_python(masked.text)
        except ParseError as error:
            self.fault = min(error.line, len(self.line_starts)), error.reason
            return
        hidden = (_SHELL_COMMENT.match(self.text, *each) for each in self.masked)
        self.concrete.comments[:] = sorted({*self.concrete.comments, *(each.span(1) for each in hidden if each)})
        if masked.calls:
            self._put_in(masked.calls)

    def _put_in(self, calls: Iterable[tuple[Span, str]]) -> None:
        """Replace each stand-in with its call. The call's parts have no text of their own, so each spans the line."""
        statements = {self.span(node)[0]: node for node in walk(self.tree) if isinstance(node, ast.Expr)}
        for (start, end), python in calls:
            if (statement := statements.get(start)) and (call := parse_expression(python)):
                statement.value = call
                statement.end_lineno, column = self.position(end)
                statement.end_col_offset = column - 1
                for node in walk(call):
                    ast.copy_location(node, statement)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self.text))]

    @cached_property
    def newline(self) -> str:
        match = _LINE_END.search(self.text)
        return match.group() if match else "\n"

    def line(self, number: int) -> str:
        """A line, counted from 1, without its line end."""
        starts = self.line_starts
        end = starts[number] if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end].rstrip("\r\n")

    def span(self, node: ast.AST) -> Span:
        """Code-point offsets into `text`."""
        placed: Any = node
        return self._offset(placed.lineno, placed.col_offset), self._offset(placed.end_lineno, placed.end_col_offset)

    def text_of(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        parents: dict[ast.AST, ast.AST] = {}
        pending: list[ast.AST] = [self.tree]
        for node in pending:
            for child in children(node):
                parents[child] = node
                pending.append(child)
        return parents

    def is_on_magic_line(self, statement: ast.stmt) -> bool:
        """Whether it is the set-up of a cell magic, as in `%%timeit x = f()`."""
        return self._header > 0 and statement.lineno <= self.position(self._header)[0]

    def ignores(self, rule: str, first_line: int, last_line: int) -> bool:
        """Whether a `# hybridize: ignore[rule]` comment stands on one of these lines."""
        if "hybridize:" not in self.text:
            return False
        end = self.line_starts[last_line - 1] + len(self.line(last_line))
        comments = self.concrete.comments_in(self.line_starts[first_line - 1], end)
        found = (_IGNORE.search(self.text, *comment) for comment in comments)
        return any(match and (match[1] is None or rule in re.split(r"[\s,]+", match[1])) for match in found)

    def silencing(self, rule: str, first_line: int, last_line: int) -> tuple[int, str] | None:
        """Where to insert what, so that `ignores` holds. None if each of the lines ends in a string or a backslash."""
        for number in range(first_line, last_line + 1):
            start, line = self.line_starts[number - 1], self.line(number)
            comments = self.concrete.comments_in(start, start + len(line))
            if comments and (match := _IGNORE.search(self.text, *comments[0])) and match[1] is not None:
                return match.end(1), f", {rule}" if match[1].strip() else rule
            if comments or not (line.endswith("\\") or self.concrete.is_in_long_string(start + len(line))):
                return start + len(line.rstrip()), f"  # hybridize: ignore[{rule}]"
        return None

    def _offset(self, line: int, utf8_column: int) -> int:
        start = self.line_starts[min(line, len(self.line_starts)) - 1]
        if self._python.isascii():
            return start + utf8_column
        before = self._python[start : start + utf8_column]
        return start + len(before.encode(errors="replace")[:utf8_column].decode(errors="ignore"))


class Site(NamedTuple):
    """A node, with the source that holds it."""

    source: Source
    node: ast.AST

    @property
    def text(self) -> str:
        return self.source.text_of(self.node)

    @property
    def span(self) -> tuple[int, int]:
        return self.source.span(self.node)

    @property
    def lines(self) -> str:
        """The whole lines that it covers, up to a screenful."""
        first, last = (self.source.position(offset)[0] for offset in self.span)
        return "\n".join(self.source.line(number) for number in range(first, min(last, first + _MOST_LINES) + 1))

    def at(self, node: ast.AST) -> Site:
        return Site(self.source, node)


_in_use: WeakValueDictionary[tuple[str, int], Source] = WeakValueDictionary()


@lru_cache(maxsize=128)  # more would slow the garbage collector; a session keeps its own cells alive
def parse(text: str, occurrence: int = 0) -> Source:
    """Facts are keyed by node, so each `occurrence` of one text in a document gets nodes of its own."""
    key = text, occurrence
    return _in_use.get(key) or _in_use.setdefault(key, Source(text))


@lru_cache(maxsize=32)
def parse_module(text: str, path: str) -> Source:
    return Source(text, path)


def fault_of_edit(old: str, new: str) -> str | None:
    """Why an edited cell does not parse. One that the running Python read must not come to need a later one."""
    before, after = mask(old, is_python).text, mask(new, is_python).text
    error = syntax_error(after)
    if error and syntax_error(before):
        fault = parse(new).fault
        return fault and fault[1]
    if not error and (error := scope_error(after)) and scope_error(before):
        return None
    return error


def forget_cells() -> None:
    parse.cache_clear()
    _in_use.clear()
