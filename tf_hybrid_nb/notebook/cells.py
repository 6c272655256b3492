"""The Python cells of a notebook or a script."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.notebook.masking import logical_line_starts

_PERCENT_MARKER = re.compile(r"# ?%%+(?:[ \t][^\r\n]*)?(?:\r\n?|\n|\Z)")
_FIRST_CODE = re.compile(r"[ \t]*[^\s#]")
_CONTINUES_BLOCK = re.compile(r"[ \t]|(?:else|elif|except|finally)\b")


def foreign_language(metadata: object) -> str | None:
    """The language that a notebook's metadata declares, unless it is Python. Many declare none."""
    language = _text_at(metadata, "kernelspec", "language") or _text_at(metadata, "language_info", "name")
    return None if language is None or "python" in language.lower() else language


def is_python_cell(cell_type: object, metadata: object) -> bool:
    """VS Code lets a code cell have a language of its own."""
    return cell_type == "code" and _text_at(metadata, "vscode", "languageId") in (None, "python")


def tags(metadata: object) -> tuple[str, ...]:
    listed = metadata.get("tags") if isinstance(metadata, Mapping) else None
    return tuple(tag for tag in listed if isinstance(tag, str)) if isinstance(listed, list) else ()


def script_cells(text: str) -> list[tuple[int, int]]:
    """The offsets of a script's cells: those of a percent script without their `# %%` lines, or else just one."""
    markers = list(_percent_markers(text)) if "%%" in text else []
    if not markers:
        return [(0, len(text))]
    starts = [0, *(marker.end() for marker in markers)]
    ends = [*(marker.start() for marker in markers), len(text)]
    cells: list[tuple[int, int]] = []
    for start, end in zip(starts, ends, strict=True):
        code = next(filter(_FIRST_CODE.match, split_lines(text[start:end])), None)
        if code is None:  # the header, Markdown, or a cell in another language: all are comments
            continue
        if cells and _CONTINUES_BLOCK.match(code):  # editors allow a marker inside a block
            start = cells.pop()[0]
        cells.append((start, end))
    return cells


def _percent_markers(text: str) -> Iterator[re.Match[str]]:
    for start in logical_line_starts(text):
        if marker := _PERCENT_MARKER.match(text, start):
            yield marker


def _text_at(value: Any, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, str) and value else None
