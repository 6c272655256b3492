"""Lines as Python counts them: they end in LF, CRLF or CR, and in nothing else that `str.splitlines` knows."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from itertools import accumulate

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n?|\n")


def split_lines(text: str) -> list[str]:
    """The lines with their ends."""
    return _LINE.findall(text)


def with_line_ends_of(model: str, text: str) -> str:
    """`text` with the line ends that `model` has, if it has only one kind."""
    kinds = set(_LINE_END.findall(model))
    return _LINE_END.sub(kinds.pop(), text) if len(kinds) == 1 else text


def changed_lines(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """The runs of whole lines that differ, in order: offsets into `old`, and the text that replaces them."""
    old_lines, new_lines = split_lines(old), split_lines(new)
    offsets = [0, *accumulate(map(len, old_lines))]
    matcher = difflib.SequenceMatcher(None, old_lines, new_lines, autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            yield offsets[old_start], offsets[old_end], "".join(new_lines[new_start:new_end])
