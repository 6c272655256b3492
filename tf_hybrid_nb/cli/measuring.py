"""`profile` and `optimize`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.cli import jobs, linking, saving
from tf_hybrid_nb.cli.walk import Target, Walk
from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.optimize.options import DEFAULT_MARGIN, FrontEnd
from tf_hybrid_nb.render import diagnostics_diff, diagnostics_json, speed_text
from tf_hybrid_nb.render.diagnostics import FileResult, log_line
from tf_hybrid_nb.rules import RULES
from tf_hybrid_nb.settings import Settings

_FAILED = 2


def run(options: Namespace) -> int:
    targets = Walk(Settings(), RULES).targets(options.paths)
    is_profile, dry_run = options.command == "profile", getattr(options, "diff", False)
    fix = FixOptions(
        unsafe=getattr(options, "unsafe_fixes", False),
        timeout=options.timeout,
        kernel=options.kernel,
        optimize=not is_profile,
        profile=is_profile,
        scale=options.scale,
        margin=getattr(options, "margin", DEFAULT_MARGIN),
    )

    def measured(target: Target) -> FileResult:
        with _progress(target.path) as progress:
            return jobs.Job(True, False, fix, dry_run, front=FrontEnd(progress, _with_users))(target)

    results = []
    for result in saving.Saver(jobs.Job(fix=fix, dry_run=dry_run)).saved(targets, map(measured, targets)):
        results.append(result)
        if result.report.error:
            print(log_line(f"{result.path}: error: {result.report.error}"), file=sys.stderr)
        elif options.format == "text":
            speed_text.write(result, sys.stderr if dry_run else sys.stdout, dry_run=dry_run)
    if dry_run or options.format == "json":
        (diagnostics_diff if dry_run else diagnostics_json).write(results, sys.stdout)
    if not targets:
        print("Nothing was run: the settings exclude every file that you named.", file=sys.stderr)
    return _FAILED if not targets or any(each.report.error for each in results) else 0


def _with_users(module: Document) -> Document:
    (target,) = linking.linked([Target(str(module.path), Settings())])
    return linking.with_other_files(module, target, files.read)


@contextmanager
def _progress(path: str) -> Iterator[Callable[[str], None]]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda message: print(log_line(f"{Path(path).name}: {message}"), file=sys.stderr, flush=True)
        return
    with console.status("") as status:
        yield lambda message: status.update(Text(log_line(f"{Path(path).name}: {message}")))
