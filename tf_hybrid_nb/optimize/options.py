"""How to measure and race. It imports nothing heavy, since the front ends' parsers read it."""

from __future__ import annotations

import math
from argparse import ArgumentTypeError
from collections.abc import Callable
from dataclasses import dataclass

from tf_hybrid_nb.notebook.document import Document

DEFAULT_TIMEOUT = 600
DEFAULT_MARGIN = 15.0
SCALE_HELP = "the real run is N times as long as this one (default: 1)"
TIMEOUT_HELP = f"the limit for one run; a race gets two minutes more (default: {DEFAULT_TIMEOUT})"
MARGIN_HELP = f"how much of the whole run a larger rewrite must save over a smaller one (default: {DEFAULT_MARGIN:g})"


@dataclass(frozen=True)
class RaceOptions:
    unsafe: bool = False
    fuse: bool = True
    scale: float = 1
    margin: float = DEFAULT_MARGIN  # percent
    timeout: float = DEFAULT_TIMEOUT  # seconds, for one run
    kernel: str | None = None
    as_fix: bool = False  # try what `fix` would write, hot or not, and nothing else
    everything: bool = False  # with `as_fix`: as `fix --all`
    imports_nearby: bool = False  # a new import stands beside the code that needs it


def _say_nothing(message: str) -> None:
    pass


@dataclass(frozen=True)
class FrontEnd:
    progress: Callable[[str], None] = _say_nothing
    # Gives a module the project's files that import it. Without it, no module is rewritten.
    with_users: Callable[[Document], Document] | None = None


def scale(text: str) -> float:
    if not 0 < (number := _number(text)) < math.inf:
        raise ArgumentTypeError(f"`{text}` is not a number above 0")
    return number


def margin(text: str) -> float:
    if not 0 <= (number := _number(text.removesuffix("%"))) < 100:
        raise ArgumentTypeError(f"`{text}` is not a percentage from 0 to below 100")
    return number


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
