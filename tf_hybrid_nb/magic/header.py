"""The `%%` lines at the top of a cell."""

from __future__ import annotations

import re
from dataclasses import dataclass

MAGIC_LINE = re.compile(r"%%hybridize(?:[ \t]+(?P<options>.*?))?\s*")
# These compile their body themselves, so IPython announces no cell for a `%%hybridize` below them.
_COMPILING_MAGIC = re.compile(r"%%(time|timeit|prun|debug)\b")
_PYTHON_MAGIC = re.compile(r"\s*%%(hybridize|time|timeit|prun|debug|capture)\b")


@dataclass(frozen=True)
class MagicLine:
    options: str
    start: int  # offsets in the cell, line break included
    end: int


def find_magic(source: str) -> MagicLine | None:
    start = 0
    for line in source.splitlines(keepends=True):
        if match := MAGIC_LINE.fullmatch(line.lstrip()):
            return MagicLine(match["options"] or "", start, start + len(line))
        if line.strip() and not _COMPILING_MAGIC.match(line.lstrip()):
            break
        start += len(line)
    return None


def without_magic(source: str) -> str:
    magic = find_magic(source)
    return source[: magic.start] + source[magic.end :] if magic else source


def python_body(source: str) -> tuple[int, str]:
    """The code below the blank lines and the magics that run Python, and the number of lines above it."""
    lines = source.splitlines(keepends=True)
    above = next((i for i, line in enumerate(lines) if line.strip() and not _PYTHON_MAGIC.match(line)), len(lines))
    return above, "".join(lines[above:])
