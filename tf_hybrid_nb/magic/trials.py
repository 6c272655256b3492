"""`--verify` and `--benchmark`. Importing this module must not import TensorFlow."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager

from IPython.core.error import UsageError

from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.report import FileReport


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("trials")
    group.add_argument("--verify", action="store_true", help="run eagerly and as a graph, and compare")
    group.add_argument("--benchmark", action="store_true", help="verify, then time both")
    group.add_argument("--xla", action="store_true", help="also try the graph compiled with XLA")
    group.add_argument("--budget", type=float, default=5.0, metavar="SECONDS", help="how long to time (default: 5)")
    group.add_argument("--allow-side-effects", action="store_true", help="run even what cannot be put back")
    group.add_argument("--rtol", type=float, help="relative tolerance (default: by dtype)")
    group.add_argument("--atol", type=float, help="absolute tolerance (default: by dtype)")


class Captured:
    """The calls that the cell made."""


@contextmanager
def capture(request: Request) -> Iterator[Captured]:
    """Entered before the cell is compiled, and left after it has run."""
    yield Captured()


def run(request: Request, captured: Captured, report: FileReport) -> FileReport:
    """The report with each trial's result in it."""
    raise UsageError("Trials are not available in this version.")
