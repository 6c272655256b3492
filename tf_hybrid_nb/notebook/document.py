"""The code that gets analysed: a notebook, a script or a kernel's history, as cells of text."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tf_hybrid_nb.notebook.observed import Observed
from tf_hybrid_nb.notebook.project import module_name
from tf_hybrid_nb.report import Edit


@dataclass(frozen=True)
class Cell:
    """Code as the user sees it, magics included. Lines may end in LF, CRLF or CR."""

    source: str
    number: int | None = None  # among all of a notebook's cells, from 1
    execution_count: int | None = None  # in a kernel only
    first_line: int = 1  # in a script, the file line at which the cell starts
    tags: tuple[str, ...] = ()  # from a notebook cell's metadata, such as `raises-exception`

    @property
    def label(self) -> str:
        """How a message names it."""
        if self.execution_count is not None:
            return f"In [{self.execution_count}]"
        return f"cell {self.number}" if self.number else f"the code from line {self.first_line}"


@dataclass(frozen=True)
class Module:
    """One of the user's modules that a repair may add to. An import gives this text, whatever the file holds."""

    path: str
    source: str


@dataclass(frozen=True)
class Document:
    """The Python cells, in the order in which they run."""

    cells: tuple[Cell, ...]
    path: str | None = None
    folder: Path | None = None  # where imported modules are looked for; None reads no other file
    root: Path | None = None  # no module outside it is read, also through a link
    reads_hidden: bool = True  # whether hidden files below `root` are read
    base: Path | None = None  # from which a report names other files; `folder` if None
    keeps_callers: bool = True  # an export takes a function alone, so its result need not suit the callers
    edits_one_cell: bool = False  # under `%%hybridize --apply`, a fix cannot reach into the cells that call it
    users: tuple[Document, ...] = ()  # the files that import it, which are analysed with it and never edited
    unread_users: tuple[str, ...] = ()  # those that are left out, as a message names them
    modules: tuple[Module, ...] = ()  # edits number them after the cells
    observed: Observed | None = None  # fills in what the text does not show

    @property
    def texts(self) -> list[str]:
        """What each `Edit.index` stands for."""
        return [*(cell.source for cell in self.cells), *(module.source for module in self.modules)]

    def name_of(self, path: str) -> str:
        """How a report names another file."""
        if path not in self._names:
            folder = self.folder or Path()
            self._names[path] = module_name(path, self.base or folder, folder)
        return self._names[path]

    @cached_property
    def _names(self) -> dict[str, str]:
        return {}

    def module_index(self, path: str | None, text: str) -> int | None:
        """The `Edit.index` of an imported module. None if it must not be edited."""
        same = (n for n, each in enumerate(self.modules) if each.source == text)
        found = next((n for n in same if os.path.realpath(self.modules[n].path) == os.path.realpath(path or "")), None)
        return None if found is None else len(self.cells) + found

    def edited(self, edits: Iterable[Edit]) -> Document:
        """Apply edits that do not overlap. Insertions at one offset keep their order."""
        by_cell: dict[int, list[Edit]] = {}
        for edit in edits:
            by_cell.setdefault(edit.index, []).append(edit)
        cells, added_lines = [], 0
        for index, cell in enumerate(self.cells):
            source = _spliced(cell.source, by_cell.get(index, []))
            in_script = cell.number is None and cell.execution_count is None
            cells.append(replace(cell, source=source, first_line=cell.first_line + added_lines * in_script))
            added_lines += source.count("\n") - cell.source.count("\n")
        numbered = enumerate(self.modules, len(cells))
        modules = tuple(replace(each, source=_spliced(each.source, by_cell.get(index, []))) for index, each in numbered)
        return replace(self, cells=tuple(cells), modules=modules)


def _spliced(source: str, edits: list[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < position:
            raise ValueError(f"edits overlap at offset {edit.start}")
        pieces += [source[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, source[position:]])
