"""Findings laid over the source: marks on the code, and a callout under each marked line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render.source import Highlighted, Mark, Stretch, lines_of
from tf_hybrid_nb.render.theme import Tone, unit
from tf_hybrid_nb.report import Finding, FunctionReport, Place

CONTEXT = 4  # lines kept open around a mark
SHORTEST_FOLD = 4
LONGEST_FOLD = 200  # more lines than this are left out
LONGEST_QUOTE = 8


@dataclass(frozen=True)
class Callout:
    """Findings on the same lines, reached in the same way."""

    findings: tuple[Finding, ...]
    quote: tuple[Line, ...] = ()  # the offending code, where it is not the line above

    @property
    def via(self) -> tuple[str, ...]:
        return self.findings[0].via

    @property
    def place(self) -> Place:
        return self.findings[0].place

    @property
    def tone(self) -> Tone:
        tones = {_tone(finding) for finding in self.findings}
        return "bad" if "bad" in tones else "fixable" if "fixable" in tones else "unknown"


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
    return [*([cell.listing()] if cell and cell.findings else []), *_excerpts(elsewhere)]


class _MarkedCell:
    def __init__(self, document: Document, index: int, functions: Sequence[FunctionReport]) -> None:
        cell = document.cells[index]
        self.index, self.first_line = index, cell.first_line
        self.lines = lines_of(cell.source)
        self.definitions = {f.name: f.place for f in functions if f.place.index == index and f.findings}
        self.marks: dict[int, list[Mark]] = {}
        self.findings: dict[int, list[Finding]] = {}  # by the row that they are shown under

    def add(self, same: list[Finding]) -> bool:
        """Show one root cause, as each function reaches it. False where it has no place in this cell."""
        finding = same[0]
        here = finding.place.index == self.index
        places = [finding.place] if here else [place for each in same if (place := self._way_out(each.via))]
        if not places:
            return False
        for place in places:
            self._mark(place, _tone(finding), indirect=not here)
        self.findings.setdefault(min(places[0].end_line - self.first_line, len(self.lines) - 1), []).append(finding)
        for related in finding.related:
            if related.place.index == self.index and related.place.line == related.place.end_line:
                self._mark(related.place, "neutral", indirect=True)
        return True

    def listing(self) -> Listing:
        source = Highlighted(self.lines)
        anchors = {*self.marks, *self.findings, *(place.line - self.first_line for place in self.definitions.values())}
        near = {row + offset for row in anchors for offset in range(-CONTEXT, CONTEXT + 1)}
        for row in [*sorted(near), *sorted(near, reverse=True)]:  # no blank lines beside a fold
            if row not in anchors and not "".join(self.lines[row : row + 1]).strip() and {row - 1, row + 1} - near:
                near.discard(row)
        blocks = []
        for is_near, group in groupby(range(len(self.lines)), key=near.__contains__):
            rows = list(group)
            folded = 0 if is_near or len(rows) < SHORTEST_FOLD else len(rows)
            blocks.append(Block(tuple(self._line(source, row) for row in rows if folded <= LONGEST_FOLD), folded))
        return Listing("", tuple(blocks))

    def _line(self, source: Highlighted, row: int) -> Line:
        callouts = tuple(
            callout if callout.place.index == self.index else replace(callout, quote=_quoted(callout.findings))
            for callout in _callouts(self.findings.get(row, ()))
        )
        return Line(row + self.first_line, source.stretches(row, self.marks.get(row, ())), callouts)

    def _mark(self, place: Place, tone: Tone, *, indirect: bool) -> None:
        for row, mark in _marks(place, self.lines, self.first_line, tone):
            self.marks.setdefault(row, []).append(replace(mark, indirect=indirect))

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
            line, number = self.lines[row], row + self.first_line
            if line.strip()[:1] not in ("", ")", "#") and _indent(line) <= _indent(self.lines[start]):
                break
            if match := callee.search(line.partition("#")[0]):
                return Place(number, match.start() + 1, number, match.end() + 1)
        return definition


def _callouts(findings: Iterable[Finding]) -> Iterator[Callout]:
    for _, together in groupby(sorted(findings, key=_position), key=lambda finding: (_lines(finding), finding.via)):
        yield Callout(tuple(together))


def _excerpts(findings: Iterable[Finding]) -> Iterator[Listing]:
    def label(finding: Finding) -> str:
        return unit(finding.place.cell, finding.place.execution_count, finding.place.path)

    for name, in_unit in groupby(sorted(findings, key=_position), key=label):
        blocks = []
        for _, group in groupby(in_unit, key=_lines):
            together = list(group)
            *above, last = _quoted(together)
            blocks.append(Block((*above, replace(last, callouts=tuple(_callouts(together))))))
        yield Listing(name, tuple(blocks))


def _quoted(findings: Sequence[Finding]) -> tuple[Line, ...]:
    """The lines that the findings share, without their common indentation."""
    first_line, lines = findings[0].place.line, lines_of(findings[0].excerpt)[:LONGEST_QUOTE]
    margin = min((_indent(line) for line in lines if line.strip()), default=0)
    marks = [
        (row, replace(mark, start=max(mark.start - margin, 0), end=max(mark.end - margin, 0)))
        for finding in findings
        for row, mark in _marks(finding.place, lines, first_line, _tone(finding))
    ]
    source = Highlighted([line[margin:] for line in lines])
    return tuple(
        Line(row + first_line, source.stretches(row, [mark for at, mark in marks if at == row]))
        for row in range(len(lines))
    )


def _marks(place: Place, lines: list[str], first_line: int, tone: Tone) -> Iterator[tuple[int, Mark]]:
    first, last = place.line - first_line, place.end_line - first_line
    for row in range(max(first, 0), min(last + 1, len(lines))):
        start = place.column - 1 if row == first else _indent(lines[row])
        yield row, Mark(start, place.end_column - 1 if row == last else len(lines[row]), tone)


def _lines(finding: Finding) -> tuple[str, int, int, int]:
    place = finding.place
    return place.path or "", place.index or 0, place.line, place.end_line


def _position(finding: Finding) -> tuple[object, ...]:
    return _lines(finding), finding.via, finding.place.column


def _tone(finding: Finding) -> Tone:
    return "unknown" if finding.effect == "unknown" else "fixable" if finding.fix else "bad"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
