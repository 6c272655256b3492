"""Findings laid over the source: marks on the code, and a callout under each marked line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.source import Highlighted, Mark, Stretch, lines_of
from tf_hybrid_nb.render.theme import Tone, unit
from tf_hybrid_nb.report import Finding, FunctionReport, Place

CONTEXT = 4  # lines kept open around a mark
SHORTEST_FOLD = 6
LONGEST_FOLD = 200  # more lines than this are left out


@dataclass(frozen=True)
class Callout:
    finding: Finding
    quote: tuple[Line, ...] = ()  # the offending code, where it is not the line above

    @property
    def tone(self) -> Tone:
        return _tone(self.finding)


@dataclass(frozen=True)
class Line:
    number: int
    stretches: tuple[Stretch, ...]
    callouts: tuple[Callout, ...] = ()


@dataclass(frozen=True)
class Block:
    lines: tuple[Line, ...]
    folded: int = 0  # how many lines it hides


@dataclass(frozen=True)
class Listing:
    label: str
    blocks: tuple[Block, ...]


def listings(document: Document, functions: Sequence[FunctionReport], index: int | None) -> list[Listing]:
    """The whole of cell `index` if a finding touches it, then excerpts for the findings that do not."""
    reached: dict[tuple[str, Place], list[Finding]] = {}
    for function in functions:
        for finding in function.findings:
            reached.setdefault((finding.rule, finding.place), []).append(finding)
    cell = _MarkedCell(document, index, functions) if index is not None else None
    elsewhere = []
    for same in reached.values():
        same.sort(key=lambda finding: -len(finding.via))
        if not (cell and cell.add(same)):
            elsewhere.append(same[0])
    return [*([cell.listing()] if cell and cell.callouts else []), *_excerpts(elsewhere)]


class _MarkedCell:
    def __init__(self, document: Document, index: int, functions: Sequence[FunctionReport]) -> None:
        cell = document.cells[index]
        self.index, self.first_line = index, cell.first_line
        self.lines = lines_of(cell.source)
        self.definitions = {function.name: function.place for function in functions if function.place.index == index}
        self.marks: dict[int, list[Mark]] = {}
        self.callouts: dict[int, list[Callout]] = {}

    def add(self, same: list[Finding]) -> bool:
        """Show one root cause, as each function reaches it. False where it has no place in this cell."""
        finding = same[0]
        if finding.place.index == self.index:
            anchor, callout = finding.place, Callout(finding)
            self._mark(anchor, _tone(finding), indirect=False)
        else:
            ways_out = [place for each in same if (place := self._way_out(each.via))]
            if not ways_out:
                return False
            anchor, callout = ways_out[0], Callout(finding, tuple(_quoted(finding)))
            for place in ways_out:
                self._mark(place, _tone(finding), indirect=True)
        self.callouts.setdefault(min(anchor.end_line - self.first_line, len(self.lines) - 1), []).append(callout)
        for related in finding.related:
            if related.place.index == self.index and related.place.line == related.place.end_line:
                self._mark(related.place, "neutral", indirect=True)
        return True

    def listing(self) -> Listing:
        source = Highlighted(self.lines)
        anchors = {*self.marks, *self.callouts, *(place.line - self.first_line for place in self.definitions.values())}
        near = {row + offset for row in anchors for offset in range(-CONTEXT, CONTEXT + 1)}
        blocks = []
        for is_near, group in groupby(range(len(self.lines)), key=near.__contains__):
            rows = list(group)
            folded = 0 if is_near or len(rows) < SHORTEST_FOLD else len(rows)
            lines = tuple(
                Line(
                    row + self.first_line,
                    source.stretches(row, self.marks.get(row, ())),
                    tuple(self.callouts.get(row, ())),
                )
                for row in (rows if folded <= LONGEST_FOLD else ())
            )
            blocks.append(Block(lines, folded))
        return Listing("", tuple(blocks))

    def _mark(self, place: Place, tone: Tone, *, indirect: bool) -> None:
        for row, mark in _marks(place, self.lines, self.first_line, tone, indirect=indirect):
            self.marks.setdefault(row, []).append(mark)

    def _way_out(self, via: Sequence[str]) -> Place | None:
        """The call by which a chain leaves this cell or, where it is not spelt out, the name of the caller."""
        last = max((i for i, name in enumerate(via) if name in self.definitions), default=None)
        if last is None:
            return None
        definition = self.definitions[via[last]]
        if last + 1 == len(via):
            return definition
        callee = re.compile(rf"\b{re.escape(via[last + 1].rpartition('.')[2])}(?=\()")
        start = definition.line - self.first_line
        for row in range(start + 1, len(self.lines)):
            line = self.lines[row]
            if line.strip()[:1] not in ("", ")", "#") and _indent(line) <= _indent(self.lines[start]):
                break
            if match := callee.search(line.partition("#")[0]):
                return Place(row + self.first_line, match.start() + 1, row + self.first_line, match.end() + 1)
        return definition


def _excerpts(findings: Iterable[Finding]) -> Iterator[Listing]:
    def order(finding: Finding) -> tuple[str, int, int, int]:
        place = finding.place
        return place.path or "", place.index or 0, place.line, place.column

    def label(finding: Finding) -> str:
        return unit(finding.place.cell, finding.place.execution_count, finding.place.path)

    for name, in_unit in groupby(sorted(findings, key=order), key=label):
        blocks = []
        for _, group in groupby(in_unit, key=lambda finding: (finding.place.line, finding.excerpt)):
            together = list(group)
            *above, last = _quoted(*together)
            blocks.append(Block((*above, Line(last.number, last.stretches, tuple(map(Callout, together))))))
        yield Listing(name, tuple(blocks))


def _quoted(*findings: Finding) -> Iterator[Line]:
    """The lines of findings that share an excerpt."""
    first_line, lines = findings[0].place.line, lines_of(findings[0].excerpt)
    marks = [mark for finding in findings for mark in _marks(finding.place, lines, first_line, _tone(finding))]
    source = Highlighted(lines)
    for row in range(min(len(lines), 2 * CONTEXT)):
        yield Line(row + first_line, source.stretches(row, [mark for at, mark in marks if at == row]))


def _marks(
    place: Place, lines: list[str], first_line: int, tone: Tone, *, indirect: bool = False
) -> Iterator[tuple[int, Mark]]:
    first, last = place.line - first_line, place.end_line - first_line
    for row in range(max(first, 0), min(last + 1, len(lines))):
        start = place.column - 1 if row == first else _indent(lines[row])
        yield row, Mark(start, place.end_column - 1 if row == last else len(lines[row]), tone, indirect)


def _tone(finding: Finding) -> Tone:
    return "unknown" if finding.effect == "unknown" else "fixable" if finding.fix else "bad"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
