"""`--profile` and `--optimize`, and the same for the panel. Importing this module must stay cheap."""

from __future__ import annotations

import json
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.optimize import options as racing
from tf_hybrid_nb.optimize.options import FrontEnd, RaceOptions
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.settings import Settings

if TYPE_CHECKING:
    from tf_hybrid_nb.render.view import Rewrite
    from tf_hybrid_nb.runtime.runs.job import Record


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("speed")
    group.add_argument("--profile", action="store_true", help="show where the time goes")
    group.add_argument(
        "--optimize",
        action="store_true",
        help="RUN all cells so far in other processes, downloads and file writes included, race the rewrites, "
        "and put the fastest that agrees in the cell",
    )
    group.add_argument("--scale", type=racing.scale, default=1, metavar="N", help=racing.SCALE_HELP)
    group.add_argument(
        "--margin", type=racing.margin, default=racing.DEFAULT_MARGIN, metavar="PERCENT", help=racing.MARGIN_HELP
    )
    group.add_argument(
        "--timeout", type=racing.scale, default=racing.DEFAULT_TIMEOUT, metavar="SECONDS", help=racing.TIMEOUT_HELP
    )


def is_wanted(options: Namespace) -> bool:
    return bool(options.profile or options.optimize)


def is_live(request: Request) -> bool:
    """Whether the cell is profiled as it runs in the kernel."""
    return request.options.profile and request.index is not None and not request.options.no_run


@contextmanager
def watching(request: Request) -> Iterator[Record]:
    from tf_hybrid_nb.optimize import live

    with live.watching(request.document) as record:
        yield record


def report(request: Request, watched: Record | None, obstacle: str | None) -> dict[str, Any]:
    """The bundle. Without an `obstacle`, an optimized cell replaces the user's."""
    from tf_hybrid_nb.magic.rewriting import shown_or_applied
    from tf_hybrid_nb.optimize import live
    from tf_hybrid_nb.render.speed_bundle import speed_bundle

    given = request.options
    options = RaceOptions(given.unsafe_fixes, True, given.scale, given.margin, given.timeout, imports_nearby=True)
    if watched:
        profile = live.profile(request.document, watched, request.settings, options)
        return speed_bundle(request.document, FileReport(None, profile=profile))
    folder = Path(request.shell.starting_dir)  # the cells may change it again
    document = replace(request.document, folder=folder, edits_one_cell=request.index is not None)
    measured = _measured(request.shell, document, request.settings, options, optimizes=given.optimize)
    rewrite: Rewrite | None = None
    if measured.optimization and measured.optimization.repair.edits:
        applies = not given.diff and request.index is not None
        rewrite = shown_or_applied(request, measured.optimization.repair, (), obstacle=obstacle, applies=applies)
    return speed_bundle(document, measured, rewrite)


def for_panel(shell: InteractiveShell, text: str) -> None:
    """Measure the editor's cells, which `text` holds as JSON, and display the result."""
    from tf_hybrid_nb.magic.reporting import settings_in
    from tf_hybrid_nb.render.speed_bundle import speed_bundle

    asked, folder = json.loads(text), Path(shell.starting_dir)
    cells = tuple(Cell(each["source"], each["number"], tags=tuple(each["tags"])) for each in asked["cells"])
    document = Document(cells, folder=folder)
    measured = _measured(
        shell, document, settings_in(folder), RaceOptions(asked["unsafe"]), optimizes=asked["kind"] == "optimize"
    )
    shell.display_pub.publish(speed_bundle(document, measured))


def _measured(
    shell: InteractiveShell, document: Document, settings: Settings, options: RaceOptions, *, optimizes: bool
) -> FileReport:
    from tf_hybrid_nb.notebook.files import FileError
    from tf_hybrid_nb.optimize import jobs

    try:
        with _progress(shell) as progress:
            done = (jobs.optimize if optimizes else jobs.profile)(document, settings, options, FrontEnd(progress))
    except FileError as error:
        raise UsageError(f"The code {error}") from None
    return FileReport(None, profile=done.profile, optimization=done.optimization)


@contextmanager
def _progress(shell: InteractiveShell) -> Iterator[Callable[[str], None]]:
    """One line that changes, and is gone at the end. A terminal gets a line for each step."""
    from tf_hybrid_nb.render.theme import printable, prose

    if not hasattr(shell, "kernel"):
        yield lambda message: print(printable(message))
        return
    publish, transient = shell.display_pub.publish, {"display_id": f"tf-hybrid-nb-speed-{time.time_ns()}"}
    blank = {"text/plain": "", "text/html": ""}
    publish(blank, transient=transient)

    def show(message: str) -> None:
        publish({"text/plain": printable(message), "text/html": f"{prose(message)}…"}, transient=transient, update=True)

    try:
        yield show
    finally:
        publish(blank, transient=transient, update=True)
