"""Notebooks and scripts on disk: their code out, and changed code back in with every other byte kept."""

from __future__ import annotations

import io
import json
import stat
import tokenize
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tf_hybrid_nb.notebook.cells import foreign_language, is_python_cell, script_cells, tags
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.notebook.json_spans import Span, StoredSource, outline
from tf_hybrid_nb.notebook.lines import split_lines, with_line_ends_of

MEGABYTE = 1_000_000
MAX_NOTEBOOK_BYTES = 500 * MEGABYTE
MAX_CODE_BYTES = 5 * MEGABYTE
SUFFIXES = (".ipynb", ".py")
_CELL_TYPES = ("code", "markdown", "raw", "heading")  # the last is nbformat 3's
_LAST_KNOWN_MINOR = 5  # a later one may bring new types of cell, which nbformat tells readers to pass over


class FileError(Exception):
    """Why a file cannot be read or written, in words for the user. The caller names the file."""


class SourceFile(ABC):
    data: bytes
    document: Document
    language: str | None = None  # set when it is not Python

    @abstractmethod
    def with_code(self, document: Document) -> bytes:
        """The file's bytes, holding the cells of `document`, which is an edited `self.document`."""

    def file_lines(self) -> dict[int, list[int]]:
        """For each cell number, the line of the file on which each line of the cell stands."""
        return {}


def read(path: Path) -> SourceFile:
    """Raises `FileError`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError("not a regular file")
        if path.suffix.lower() not in SUFFIXES:
            raise FileError("not a notebook (.ipynb) or a Python file (.py)")
        _check_size(status.st_size, MAX_NOTEBOOK_BYTES if is_notebook(path) else MAX_CODE_BYTES, "the file")
        return parse(path.read_bytes(), path)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}") from error


def read_module(path: Path) -> Script:
    """Raises `FileError`."""
    if not isinstance(file := read(path), Script):
        raise FileError("not a Python file (.py)")
    return file


def parse(data: bytes, path: Path) -> SourceFile:
    """Raises `FileError`."""
    return _Notebook(data, path) if is_notebook(path) else Script(data, path)


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


class Script(SourceFile):
    def __init__(self, data: bytes, path: Path) -> None:
        self.data = data
        try:
            self._encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
            self.text = data.decode(self._encoding)
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise FileError(f"not in an encoding that Python reads ({error}); save it as UTF-8") from error
        self._spans = script_cells(self.text)
        cells, line, position = [], 1, 0
        for start, end in self._spans:
            line += len(split_lines(self.text[position:start]))
            cells.append(Cell(self.text[start:end], first_line=line))
            position = start
        self.document = _document(cells, path)

    def with_code(self, document: Document) -> bytes:
        pieces, position = [], 0
        for (start, end), cell in zip(self._spans, document.cells, strict=True):
            pieces += [self.text[position:start], cell.source]
            position = end
        return self.with_text("".join([*pieces, self.text[position:]]))

    def with_text(self, text: str) -> bytes:
        text = with_line_ends_of(self.text, text)
        try:
            if self.text.encode(self._encoding) != self.data:
                raise UnicodeError("other lines would change")
            return text.encode(self._encoding)
        except UnicodeError as error:
            raise FileError(f"cannot be written as {self._encoding} ({error}); save it as UTF-8") from error


class _Notebook(SourceFile):
    def __init__(self, data: bytes, path: Path) -> None:
        self.data = data
        self._sources: list[StoredSource] = []
        try:
            notebook = _outline(data)
            all_cells, source_key = _cells_of(notebook)
            minor = _loaded(notebook, "nbformat_minor")
            is_later = isinstance(minor, int) and minor > _LAST_KNOWN_MINOR
            self.language = foreign_language(_loaded(notebook, "metadata"))
            self.document = _document(
                () if self.language else self._python_cells(all_cells, source_key, is_later), path
            )
        except UnicodeDecodeError as error:
            raise FileError(f"not UTF-8, as a notebook must be (byte {error.object[error.start]:#x})") from error
        except RecursionError as error:
            raise FileError("not a notebook: its JSON is nested too deeply") from error

    def _python_cells(self, cells: list[Any], source_key: str, is_later: bool) -> Iterator[Cell]:
        code_bytes = 0
        for number, cell in enumerate(cells, 1):
            if not isinstance(cell, dict) or "cell_type" not in cell:
                raise FileError(f"not a valid notebook: cell {number} has no `cell_type`")
            cell_type, metadata = _loaded(cell, "cell_type"), _loaded(cell, "metadata")
            if cell_type not in _CELL_TYPES and not is_later:
                raise FileError(f"not a valid notebook: cell {number} has the unknown type {cell_type!r:.40}")
            if not is_python_cell(cell_type, metadata):
                continue
            span = cell.get(source_key)
            if span is None:
                raise FileError(f"not a valid notebook: cell {number} has no `{source_key}`")
            code_bytes += span.end - span.start
            _check_size(code_bytes, MAX_CODE_BYTES, "its code")
            source = span.load()
            lines = source if isinstance(source, list) else [source]
            if not all(isinstance(line, str) for line in lines):
                raise FileError(f"not a valid notebook: the `{source_key}` of cell {number} is not text")
            text = "".join(lines)
            self._sources.append(StoredSource(span, text))
            yield Cell(text, number=number, tags=tags(metadata))

    def with_code(self, document: Document) -> bytes:
        data, ascii_only = memoryview(self.data), self.data.isascii()
        pieces: list[bytes | memoryview] = []
        position = 0
        for stored, old, new in zip(self._sources, self.document.cells, document.cells, strict=True):
            if new.source != old.source:
                source = with_line_ends_of(old.source, new.source)
                pieces += [data[position : stored.span.start], stored.rewritten(source, ascii_only=ascii_only)]
                position = stored.span.end
        return b"".join([*pieces, data[position:]])

    def file_lines(self) -> dict[int, list[int]]:
        lines: dict[int, list[int]] = {}
        line, position = 1, 0
        for cell, stored in zip(self.document.cells, self._sources, strict=True):
            for offset in stored.line_offsets():
                line += self.data.count(b"\n", position, offset)
                position = offset
                lines.setdefault(cell.number or 0, []).append(line)
        return lines


def _document(cells: Iterable[Cell], path: Path) -> Document:
    return Document(tuple(cells), path=str(path), folder=path.absolute().parent, base=Path())


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise FileError(f"{what} is larger than the limit of {limit // MEGABYTE} MB")


def _loaded(members: dict[str, Span], key: str) -> Any:
    return members[key].load() if key in members else None


def _outline(data: bytes) -> dict[str, Any]:
    try:
        notebook = outline(data)
    except ValueError as error:
        raise FileError(_why_not_json(data, error)) from error
    if not isinstance(notebook, dict):
        raise FileError("not a notebook: its JSON is not an object")
    return notebook


def _why_not_json(data: bytes, error: ValueError) -> str:
    if not data or data.isspace():
        return "not a notebook: the file is empty"
    if data.startswith(b"version https://git-lfs"):
        return "not a notebook but a Git LFS pointer; run `git lfs pull`"
    if b"\n<<<<<<< " in data or data.startswith(b"<<<<<<< "):
        return "not a valid notebook: it has the markers of an unresolved merge conflict"
    if data[:1000].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return "not a notebook but a web page; download the raw file"
    if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
        return f"saved as {encoding.upper()}, which Jupyter cannot open; save it as UTF-8"
    return f"not a notebook: invalid JSON ({error})"


def _cells_of(notebook: dict[str, Any]) -> tuple[list[Any], str]:
    """All cells, and the key of their code."""
    version = _loaded(notebook, "nbformat")
    if isinstance(version, int) and version not in (3, 4):
        raise FileError(f"nbformat {version} is not supported, only 3 and 4")
    if isinstance(notebook.get("cells"), list):
        return notebook["cells"], "source"
    sheets = notebook.get("worksheets")
    if isinstance(sheets, list) and all(isinstance(s, dict) and isinstance(s.get("cells"), list) for s in sheets):
        return [cell for sheet in sheets for cell in sheet["cells"]], "input"
    raise FileError("not a notebook: it has no list of `cells`")
