"""Source text as lines of highlighted spans, with ranges marked."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from tf_hybrid_nb.render.theme import Tone, printable

Syntax = Literal["keyword", "string", "number", "comment", "definition", "plain"]

LONGEST_LINE = 400
_SYNTAX: list[tuple[Container[object], Syntax]] = [
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (String, "string"),
    (Number, "number"),
    (Comment, "comment"),
    (Name.Function, "definition"),
    (Name.Class, "definition"),
    (Name.Decorator, "definition"),
]
_LINE_END = re.compile(r"\r\n|\r|\n")
_DECORATOR = re.compile(r"\s*@[\w.]+")
_MAGIC = re.compile(r"\s*(%%?|!)[A-Za-z]")


@dataclass(frozen=True)
class Mark:
    """Columns count from 0, and the end is exclusive."""

    start: int
    end: int
    tone: Tone
    indirect: bool = False  # the code leads to a blocker, or has a part in one


@dataclass(frozen=True)
class Span:
    text: str
    syntax: Syntax


@dataclass(frozen=True)
class Stretch:
    spans: tuple[Span, ...]
    mark: Mark | None


def lines_of(source: str) -> list[str]:
    lines = _LINE_END.split(source)
    return lines[:-1] if len(lines) > 1 and not lines[-1] else lines


class Highlighted:
    def __init__(self, lines: list[str]) -> None:
        self.lines = [printable(line.replace("\f", " ")) for line in lines]
        self._syntax: list[list[Syntax]] = []
        text = "\n".join(_clipped(line) for line in self.lines) + "\n"
        row: list[Syntax] = []
        for _, token, value in PythonLexer().get_tokens_unprocessed(text):
            syntax: Syntax = next((kind for family, kind in _SYNTAX if token in family), "plain")
            for i, part in enumerate(value.split("\n")):
                if i:
                    self._syntax.append(row)
                    row = []
                row += [syntax] * len(part)

    def stretches(self, row: int, marks: Iterable[Mark] = ()) -> tuple[Stretch, ...]:
        """Where marks overlap, a direct one wins, and then the shorter."""
        text = self.lines[row][:LONGEST_LINE]
        syntax = list(self._syntax[row])
        if _MAGIC.match(text):
            syntax = ["comment"] * len(text)
        elif decorator := _DECORATOR.match(text):  # Pygments stops at the first dot
            syntax[: decorator.end()] = ["definition"] * decorator.end()
        marked: list[Mark | None] = [None] * len(text)
        for mark in sorted(marks, key=lambda mark: (not mark.indirect, mark.start - mark.end)):
            marked[mark.start : mark.end] = [mark] * len(marked[mark.start : mark.end])
        stretches = [
            Stretch(tuple(_spans(text, syntax, columns)), mark)
            for mark, columns in groupby(range(len(text)), key=marked.__getitem__)
        ]
        if len(self.lines[row]) > LONGEST_LINE:
            stretches.append(Stretch((Span(" …", "comment"),), None))
        return tuple(stretches)


def _clipped(line: str) -> str:
    """The end stays, so that a long string is still closed."""
    return line if len(line) <= 2 * LONGEST_LINE else line[:LONGEST_LINE] + line[-LONGEST_LINE:]


def _spans(text: str, syntax: list[Syntax], columns: Iterable[int]) -> Iterator[Span]:
    for kind, run in groupby(columns, key=syntax.__getitem__):
        yield Span("".join(text[column] for column in run), kind)
