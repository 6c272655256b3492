"""`check`, `fix` and `rule`, and the way to `profile` and `optimize`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib import import_module

from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.render.diagnostics import FileResult, Tally, log_line
from tf_hybrid_nb.rules import RULES
from tf_hybrid_nb.settings import Settings, checked_patterns, checked_rules

# Each has `write(results, out)`. Only the one that is asked for is imported.
_WRITERS = {
    "text": "diagnostics_text",
    "json": "diagnostics_json",
    "sarif": "sarif",
    "github": "github",
    "html": "site",
}
_FOR_PEOPLE = ("text", "github")  # these end with a summary


def run(options: Namespace) -> int:
    if options.command in ("profile", "optimize"):
        from tf_hybrid_nb.cli import measuring

        return measuring.run(options)
    return _explain(options.id) if options.command == "rule" else _check_or_fix(options)


def _check_or_fix(options: Namespace) -> int:
    from tf_hybrid_nb.cli import jobs, linking, saving, workers
    from tf_hybrid_nb.cli.walk import Walk

    given = Settings(
        select=None if options.select is None else checked_rules(options.select, RULES),
        ignore=checked_rules(options.ignore, RULES),
        exclude=checked_patterns(options.exclude),
    )
    targets = linking.linked(Walk(given, RULES).targets(options.paths))
    fix = _fix_options(options) if options.command == "fix" else None
    dry_run = fix is not None and options.diff
    job = jobs.Job(options.fuse, options.format in ("sarif", "github"), fix, dry_run, options.all)
    # Trials are timed, and notebooks that run side by side compete for the GPU and for their own files.
    processes = options.jobs or (1 if fix and fix.verify else workers.cores())

    running = workers.in_order(job, targets, processes, jobs.died)
    results: Iterable[FileResult] = running
    if sys.stderr.isatty() and (len(targets) > 1 or (fix and fix.verify)):
        results = _with_progress(results, len(targets))
    if fix:
        results = saving.Saver(job).saved(targets, results)
    tally = Tally(dry_run=dry_run)
    results = _counted(results, tally, aside=dry_run or options.format not in _FOR_PEOPLE)
    writer = import_module("tf_hybrid_nb.render." + ("diagnostics_diff" if dry_run else _WRITERS[options.format]))
    with closing(running):  # or a failed write would leave the workers to the interpreter's exit
        writer.write(results, sys.stdout)
    if dry_run or options.format in _FOR_PEOPLE:
        print(*tally.summary(), sep="\n", file=sys.stderr if dry_run else sys.stdout)
    elif not targets:
        print(*tally.summary(), file=sys.stderr)
    return tally.exit_status


def _fix_options(options: Namespace) -> FixOptions:
    return FixOptions(options.all, options.unsafe_fixes, options.fuse, options.verify, options.timeout, options.kernel)


def _counted(results: Iterable[FileResult], tally: Tally, *, aside: bool) -> Iterator[FileResult]:
    """With `aside`, standard output is for a program, so what a person must know goes to standard error too."""
    for result in results:
        tally.add(result)
        if aside:
            lines = [f"error: {result.report.error}"] if result.report.error else []
            for line in lines + (result.rewrite.account(dry_run=tally.dry_run) if result.rewrite else []):
                print(log_line(f"{result.path}: {line}"), file=sys.stderr)
        yield result


def _with_progress(results: Iterable[FileResult], total: int) -> Iterator[FileResult]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # No refresh thread, since workers are forked. The bar is taken down while the report is printed.
    progress = Progress(
        *(BarColumn(), MofNCompleteColumn(), "files", TimeRemainingColumn()),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = progress.add_task("", total=total)
    with progress:
        for result in results:
            progress.advance(task)
            progress.stop()
            yield result
            sys.stdout.flush()
            progress.start()


def _explain(rule_id: str | None) -> int:
    if rule_id is None:
        width = max(map(len, RULES), default=0)
        for rule in RULES.values():
            print(f"{rule.id:{width}}  {rule.summary}")
        return 0
    checked_rules([rule_id], RULES)
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(RULES[rule_id].manual(), code_theme="ansi_dark"))
    else:
        print(RULES[rule_id].manual().rstrip())
    return 0
