"""Edits as the changed lines of each cell."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.source import LONGEST_LINE, Highlighted, Mark, Stretch, lines_of
from tf_hybrid_nb.render.theme import unit
from tf_hybrid_nb.report import Edit, Repair

CONTEXT = 2


@dataclass(frozen=True)
class DiffLine:
    sign: Literal["-", "+", " "]
    number: int | None  # in the old text
    stretches: tuple[Stretch, ...]


@dataclass(frozen=True)
class CellDiff:
    index: int
    label: str
    hunks: tuple[tuple[DiffLine, ...], ...]


def hunks(document: Document, edits: Sequence[Edit]) -> list[CellDiff]:
    edited = document.edited(edits)
    diffs = []
    for index in sorted({edit.index for edit in edits}):
        cell = document.cells[index]
        old, new = Highlighted(lines_of(cell.source)), Highlighted(lines_of(edited.cells[index].source))
        groups = SequenceMatcher(None, old.lines, new.lines, autojunk=False).get_grouped_opcodes(CONTEXT)
        changes = tuple(
            _trimmed(
                line
                for _, *rows in group
                for line in _lines(old, range(*rows[:2]), new, range(*rows[2:]), cell.first_line)
            )
            for group in groups
        )
        if changes:
            diffs.append(CellDiff(index, unit(cell.number, cell.execution_count), changes))
    return diffs


def repair_hunks(document: Document, repair: Repair) -> list[CellDiff]:
    """With what it adds to modules."""
    if not repair.across_files:
        return hunks(document, repair.edits)
    diffs = hunks(document, repair.across_files.edits)
    for each in repair.across_files.additions:
        new = Highlighted(lines_of(each.text))
        lines = tuple(DiffLine("+", None, new.stretches(row)) for row in range(len(new.lines)))
        diffs.append(CellDiff(-1, f"{each.path}, after line {each.line}", (lines,)))
    return diffs


def _trimmed(hunk: Iterable[DiffLine]) -> tuple[DiffLine, ...]:
    """Without blank context at its ends."""
    lines = tuple(hunk)
    telling = [i for i, line in enumerate(lines) if line.sign != " " or line.stretches]
    return lines[telling[0] : telling[-1] + 1]


def _lines(old: Highlighted, before: range, new: Highlighted, after: range, first_line: int) -> Iterator[DiffLine]:
    if old.lines[before.start : before.stop] == new.lines[after.start : after.stop]:
        yield from (DiffLine(" ", row + first_line, old.stretches(row)) for row in before)
        return
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    words = [_changed_words(old.lines[a], new.lines[b]) for a, b in pairs]
    for i, row in enumerate(before):
        yield DiffLine("-", row + first_line, old.stretches(row, words[i][0] if words else ()))
    for i, row in enumerate(after):
        yield DiffLine("+", None, new.stretches(row, words[i][1] if words else ()))


def _changed_words(old: str, new: str) -> tuple[list[Mark], list[Mark]]:
    """Nothing where the lines have little in common."""
    a, b = (re.findall(r"\w+|\s+|.", line[:LONGEST_LINE]) for line in (old, new))
    matcher = SequenceMatcher(None, a, b, autojunk=False)
    changes = [rows for tag, *rows in matcher.get_opcodes() if tag != "equal"] if matcher.ratio() > 0.5 else []
    return (
        [Mark(len("".join(a[:start])), len("".join(a[:end])), "bad") for start, end, _, _ in changes],
        [Mark(len("".join(b[:start])), len("".join(b[:end])), "good") for _, _, start, end in changes],
    )
