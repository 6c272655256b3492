"""`fix --diff`: a unified diff for each script, which `patch` can apply, and for each cell of a notebook."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from typing import TextIO

from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.render.diagnostics import FileResult, printable
from tf_hybrid_nb.render.diagnostics_text import Paint

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def write(results: Iterable[FileResult], out: TextIO) -> None:
    paint, for_terminal = Paint(out), out.isatty()
    for result in results:
        for line in _lines(result):
            if for_terminal:  # anywhere else the bytes must stay exact
                line = paint(printable(line.rstrip("\r\n").expandtabs(4)), _STYLES.get(line[0], "none")) + "\n"
            out.write(line)


def _lines(result: FileResult) -> Iterator[str]:
    if result.rewrite is None:
        return
    for module, edited in result.rewrite.changed_modules:
        yield from _whole_file(printable(module.path), module.source, edited.source)
    name = printable(result.path)
    if result.texts is not None:
        yield from _whole_file(name, *result.texts)
        return
    for old, new in zip(result.rewrite.before.cells, result.rewrite.after.cells, strict=True):
        label = f"{name}:cell {old.number}"
        old_lines, new_lines = ([line.rstrip("\r\n") + "\n" for line in split_lines(c.source)] for c in (old, new))
        yield from difflib.unified_diff(old_lines, new_lines, label, label)


def _whole_file(name: str, before: str, after: str) -> Iterator[str]:
    for line in difflib.unified_diff(split_lines(before), split_lines(after), name, name):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
