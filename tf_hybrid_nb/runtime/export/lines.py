"""From a line that ran to the line that the user wrote, which a repair may have changed or moved."""

from __future__ import annotations

import linecache
from difflib import get_close_matches

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.report import Edit, Place, Repair
from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.trial.cells import Source
from tf_hybrid_nb.runtime.trial.installing import edited_texts

Line = tuple[Place | None, str]  # and its text


class Lines(Locator):
    def __init__(self, document: Document | None, repair: Repair | None = None) -> None:
        super().__init__(document)
        self._edits = sorted(repair.edits, key=lambda edit: (edit.start, edit.end)) if repair else []
        texts = edited_texts(document, repair) if document and repair else {}
        self._repaired = {Source(text).filename: (index, text) for index, text in texts.items()}

    def written(self, filename: str, line: int) -> Line:
        ran = linecache.getline(filename, line).strip()
        if filename not in self._repaired:
            return self(filename, line), ran
        index, text = self._repaired[filename]
        cell, new = self._cells[index], split_lines(text)
        offset = sum(map(len, new[: line - 1])) + _indent(new[line - 1])
        span = _before([edit for edit in self._edits if edit.index == index], offset)
        first, last = (len(split_lines(cell.source[: at + 1])) for at in span)
        numbers = {each.rstrip(): at for at, each in enumerate(split_lines(cell.source)[first - 1 : last], first)}
        (own,) = get_close_matches(ran, numbers, n=1, cutoff=0)
        at = numbers[own] + cell.first_line - 1
        place = Place(at, _indent(own) + 1, at, len(own) + 1, cell.number, cell.execution_count, index=index)
        return place, own.strip()


def _before(edits: list[Edit], offset: int) -> tuple[int, int]:
    """The first and last offset, in the text before the edits, of what became the character at this one."""
    for edit in edits:
        if offset < edit.start:
            break
        if offset < edit.start + len(edit.text):
            return edit.start, max(edit.start, edit.end - 1)
        offset -= len(edit.text) - (edit.end - edit.start)
    return offset, offset


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
