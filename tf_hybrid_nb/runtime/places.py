"""From a file and line that Python reports to the place that the user sees."""

from __future__ import annotations

import linecache
import os
from types import CodeType

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.report import Place


class Locator:
    """Goes by the text: a kernel names cells as it likes and drops their first lines, and rewrites move lines."""

    def __init__(self, document: Document | None) -> None:
        self._document = document or Document(())
        self._cells = self._document.cells

    def has_lost(self, code: CodeType) -> bool:
        """Whether the code came from a cell whose text has changed there since."""
        lines = {linecache.getline(code.co_filename, line).strip() for _, _, line in code.co_lines() if line}
        cells = ({line.strip() for line in split_lines(cell.source)} for cell in self._cells)
        return bool(self._cells) and not any(lines - {""} <= cell for cell in cells)

    def __call__(self, filename: str, line: int) -> Place | None:
        lines = [text.rstrip() for text in linecache.getlines(filename)]
        if not 0 < line <= len(lines):
            return None
        text, whole = lines[line - 1], set(lines)
        matches = []
        for index, cell in enumerate(self._cells):
            own = [each.rstrip() for each in split_lines(cell.source)]
            likeness = len(whole.intersection(own)) / len(whole.union(own))
            matches += [(likeness, index, -abs(at - line), at) for at, each in enumerate(own, 1) if each == text]
        start, end = len(text) - len(text.lstrip()) + 1, len(text) + 1
        if matches:
            _, index, _, at = max(matches)
            cell = self._cells[index]
            at += cell.first_line - 1
            return Place(at, start, at, end, cell.number, cell.execution_count, index=index)
        return (
            Place(line, start, line, end, path=self._document.name_of(filename)) if os.path.isfile(filename) else None
        )
