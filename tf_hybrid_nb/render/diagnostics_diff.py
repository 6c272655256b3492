"""`fix --diff`: a unified diff for each script, which `patch` can apply, and for each cell of a notebook."""

from __future__ import annotations

import difflib
import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import TextIO

from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.render.diagnostics import FileResult, printable
from tf_hybrid_nb.render.diagnostics_text import Paint

_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f"\\\x7f]')


def write(results: Iterable[FileResult], out: TextIO) -> None:
    """Unless it is a terminal, `out` must encode as UTF-8 with `surrogateescape`, so that a script keeps its bytes."""
    paint, for_terminal = Paint(out), out.isatty()
    for result in results:
        for raw in _lines(result):
            line = raw.decode(errors="surrogateescape")
            if for_terminal:
                line = paint(printable(line.rstrip("\r\n").expandtabs(4)), _STYLES.get(line[0], "none")) + "\n"
            out.write(line)


def _lines(result: FileResult) -> Iterator[bytes]:
    for path, before, after in result.scripts:
        for line in _diff(_header(path), io.BytesIO(before), io.BytesIO(after)):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
    if result.rewrite:
        for old, new in zip(result.rewrite.before.cells, result.rewrite.after.cells, strict=True):
            if old.number is not None:
                label = f"{printable(result.path)}:cell {old.number}".encode()
                yield from _diff(label, _cell_lines(old.source), _cell_lines(new.source))


def _diff(name: bytes, before: Iterable[bytes], after: Iterable[bytes]) -> Iterator[bytes]:
    return difflib.diff_bytes(difflib.unified_diff, list(before), list(after), name, name)


def _cell_lines(source: str) -> Iterator[bytes]:
    return (line.rstrip("\r\n").encode(errors="backslashreplace") + b"\n" for line in split_lines(source))


def _header(path: str) -> bytes:
    """A name as Git writes it: in quotes if it must be, and closed by a tab if it has a space."""
    name = os.fsencode(PurePath(path).as_posix())
    escaped = _NEEDS_QUOTES.sub(lambda match: b"\\%03o" % ord(match[0]), name)
    return b'"%s"' % escaped if escaped != name else name + b"\t" * (b" " in name)
