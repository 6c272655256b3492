"""Printed text as lines and numbers. `tf.print` spells a tensor differently from `print`."""

from __future__ import annotations

import re
from dataclasses import dataclass

_TENSOR_DETAILS = re.compile(r"shape=\([^)]*\),?\s*|dtype=\w+")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*m|\x08")
_PROGRESS_BAR = re.compile(r"\d+/\d+ (━|\[[=>.]+\]|- \d+s)")
_NUMBER = re.compile(r"(?<![\w.])(?:-?\d+\.?(\d*)(?:e([-+]?\d+))?|-?\b(?:nan|inf)\b)")


@dataclass(frozen=True)
class Number:
    value: float
    resolution: float  # of its last printed digit; 0 for an integer
    text: str
    line: int
    place: str  # the same for the number that another call prints there


def lines(text: str) -> list[str]:
    """Without blank lines and Keras's progress bars, which show times."""
    stripped = (line.strip() for line in _TERMINAL_CODES.sub("", text).splitlines())
    return [line for line in stripped if line and not _PROGRESS_BAR.match(line)]


def wording(text: str) -> str:
    return _NUMBER.sub("#", text)


def numbers(text: str) -> list[Number]:
    found = []
    for number, line in enumerate(lines(text), 1):
        bare = _TENSOR_DETAILS.sub("", line)
        words = re.sub(r"[\W\d_]+", " ", wording(bare))
        for at, match in enumerate(_NUMBER.finditer(bare)):
            resolution = float(f"1e{int(match[2] or 0) - len(match[1])}") if match[1] or match[2] else 0.0
            found.append(Number(float(match[0]), resolution, match[0], number, f"{at} in {words}"))
    return found
