"""The command's options."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tf_hybrid_nb import __version__
from tf_hybrid_nb.batch.options import DEFAULT_TIMEOUT
from tf_hybrid_nb.optimize import options as racing
from tf_hybrid_nb.settings import suggestion

_FORMATS = ("text", "json", "sarif", "github", "html")
_EXIT_CODES = "Exit status: 0, nothing to report; 1, findings or suggestions; 2, wrong usage or a file that failed."
_RUNS_CODE = (
    "This runs your code, downloads and file writes included. Long loops are cut short, and what the code writes goes "
    "to a scratch folder, so your checkpoints and results stay as they are. "
    "Exit status: 0, it finished; 2, it could not."
)


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Exits with status 2 on wrong usage."""
    parser = argparse.ArgumentParser(
        prog="tf-hybrid-nb",
        description="Find, repair and prove the TensorFlow functions that can become graphs.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add_command(name: str, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, epilog=epilog, allow_abbrev=False)

    check = add_command("check", "Report what is worth acting on. Runs no code, changes no file.", _EXIT_CODES)
    check.add_argument("--all", action="store_true", help="also show findings in functions not worth converting")
    _add_file_options(check)
    fix = add_command("fix", "Rewrite what is suggested, in place, and report what is left.", _EXIT_CODES)
    _add_fix_options(fix)
    _add_file_options(fix)
    _add_measuring_options(add_command("profile", "RUN the code, and show where its time goes.", _RUNS_CODE))
    optimize = add_command(
        "optimize", "RUN the code, race its rewrites, and write the fastest that agrees.", _RUNS_CODE
    )
    optimize.add_argument("--unsafe-fixes", action="store_true", help="also try XLA, and fixes that change something")
    optimize.add_argument("--diff", action="store_true", help="print the changes, and write nothing")
    optimize.add_argument("--margin", type=racing.margin, metavar="PERCENT", help=racing.MARGIN_HELP)
    optimize.set_defaults(margin=racing.DEFAULT_MARGIN)
    _add_measuring_options(optimize)
    add_command("rule", "Explain a rule, or list them all.").add_argument("id", nargs="?", metavar="ID")

    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in commands.choices:
        return _parse_command(commands.choices[words[0]], words)
    if words and not words[0].startswith("-") and (hint := suggestion(words[0], commands.choices)):
        parser.error(f"there is no command `{words[0]}`.{hint}")
    return parser.parse_args(words)


def _parse_command(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    # argparse forgets a `--` between its two passes over intermixed arguments.
    end = words.index("--") if "--" in words else len(words)
    words = [*words[:end], *(os.path.join(".", word) if word.startswith("-") else word for word in words[end + 1 :])]
    options, unknown = parser.parse_known_intermixed_args(words[1:], argparse.Namespace(command=words[0]))
    if unknown:
        word = unknown[0].partition("=")[0]
        parser.error(f"unrecognized argument `{word}`.{suggestion(word, parser._option_string_actions)}")
    if options.command != "rule" and not options.paths:
        parser.error("name at least one PATH; `.` is the current folder")
    if options.command in ("profile", "optimize") and (folder := next(filter(Path.is_dir, options.paths), None)):
        parser.error(f"`{folder}` is a folder. This command runs code, so name each notebook or script")
    if getattr(options, "diff", False) and options.format != "text":
        parser.error("--diff prints a diff, and cannot be combined with --format")
    return options


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="a notebook, a .py file or a folder")
    add("--format", type=_format, choices=_FORMATS, default="text", help="of the report (default: text)")
    add("--select", type=_ids, action="extend", metavar="IDS", help="show only these rules, separated by commas")
    add("--ignore", type=_ids, action="extend", default=[], metavar="IDS", help="hide these rules")
    add("--exclude", action="append", default=[], metavar="PATTERN", help="skip these files, as in .gitignore")
    add("--fuse", action="store_true", help="also move whole loops into the graph")
    add("--jobs", type=_positive, metavar="N", help="files at a time (default: all cores; 1 with --verify)")


def _add_fix_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--all", action="store_true", help="convert every ready or fixable function, worthwhile or not")
    add("--unsafe-fixes", action="store_true", help="also apply fixes that change something, which they name")
    add("--diff", action="store_true", help="print the changes, and write nothing")
    add("--verify", action="store_true", help="RUN each file, and keep only the rewrites that agree and gain")
    _add_run_options(parser)


def _add_measuring_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="a notebook or a script")
    add("--format", type=_format, choices=_FORMATS[:2], default="text", help="of the report (default: text)")
    add("--scale", type=racing.scale, default=1, metavar="N", help=racing.SCALE_HELP)
    _add_run_options(parser)


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--kernel", metavar="NAME", help="run in this kernel's Python (default: the one that runs this command)")
    add(
        "--timeout",
        type=_positive,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=racing.TIMEOUT_HELP,
    )


def _ids(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _format(text: str) -> str:
    if text not in _FORMATS and (hint := suggestion(text.lower(), _FORMATS)):
        raise argparse.ArgumentTypeError(f"there is no format `{text}`.{hint}")
    return text


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(text)
