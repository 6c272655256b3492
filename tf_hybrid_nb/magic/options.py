"""The magics' options. A call such as `step(x, "a b")` is one word, and stays as the user typed it."""

from __future__ import annotations

import ast
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from typing import NoReturn

from IPython.core.error import UsageError

from tf_hybrid_nb.magic import exporting, speed, trials

_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_PIECE = re.compile(rf"{_STRING}|.", re.DOTALL)
_QUOTED_WORD = re.compile(rf"(--[\w-]+=)?({_STRING})")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


@cache
def parser() -> ArgumentParser:
    parser = _Parser(
        "%%hybridize",
        usage="%%%%hybridize [options]\n       %%hybridize [options] [CALL]",
        add_help=False,
        allow_abbrev=False,
    )
    parser.add_argument("-h", "--help", action="store_true", help="show this text and run nothing")
    parser.add_argument("--no-run", action="store_true", help="report without running the cell")
    parser.add_argument("--call", metavar="CALL", help='try this call, such as "step(x, y)"')
    parser.add_argument("--all", action="store_true", help="also show the functions that are not worth converting")
    group = parser.add_argument_group("repairs")
    group.add_argument("--diff", action="store_true", help="show the rewrite")
    group.add_argument("--apply", action="store_true", help="replace the cell with the rewrite")
    group.add_argument("--unsafe-fixes", action="store_true", help="also use fixes that change something")
    group.add_argument("--fuse", action="store_true", help="also offer to move whole loops into the graph")
    speed.add_arguments(parser)
    trials.add_arguments(parser)
    exporting.add_arguments(parser)
    return parser


def parse(line: str) -> Namespace:
    """Raises `UsageError`. `call` holds `--call` or the bare CALL."""
    options, rest = parser().parse_known_args([_unquoted(word) for word in _words(line)])
    if unknown := next((word for word in rest if re.match(r"--?[A-Za-z]", word)), None):
        known = re.findall(r"--[\w-]+", parser().format_help())
        close = get_close_matches(unknown.partition("=")[0], known, n=1)
        raise UsageError(f"Unknown option {unknown}. " + (f"Did you mean {close[0]}?" if close else "See --help."))
    if rest and options.call:
        raise UsageError("Give one call, with or without --call.")
    exporting.check(options)
    if options.xla and not options.verify:
        options.benchmark = True
    if options.call and not (options.benchmark or options.export):
        options.verify = True
    options.call = " ".join(rest) or options.call
    if options.call is not None:
        options.call = options.call.strip()
        _check_call(options.call)
    if speed.is_wanted(options) and (wants_calls(options) or options.call):
        raise UsageError("--profile and --optimize measure the code as it is, and take no call, trial or export.")
    if options.profile and not options.optimize and (options.diff or options.apply):
        raise UsageError("--profile rewrites nothing. Use --optimize.")
    options.no_run |= options.optimize  # it runs elsewhere, so that nobody waits for an hour's loop
    return options


def wants_trial(options: Namespace) -> bool:
    return bool(options.verify or options.benchmark)


def wants_calls(options: Namespace) -> bool:
    return wants_trial(options) or bool(options.export)


def _check_call(call: str) -> None:
    try:
        expression = ast.parse(call, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        expression = None
    if not isinstance(expression, ast.Call | ast.Name | ast.Attribute):
        raise UsageError(f"Expected a call such as step(x, y), not: {call}")


def _words(line: str) -> Iterator[str]:
    """Split at spaces outside quotes and brackets, up to a comment."""
    word, depth = "", 0
    for piece in _PIECE.findall(line):
        if piece == "#" and not word:
            break
        if piece.isspace() and depth <= 0:
            if word:
                yield word
            word = ""
        else:
            word += piece
            depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
    if word:
        yield word


def _unquoted(word: str) -> str:
    """Other backslashes stay, for Windows paths and for strings inside a call."""
    if not (match := _QUOTED_WORD.fullmatch(word)):
        return word
    quote = match[2][0]
    return (match[1] or "") + match[2][1:-1].replace("\\" + quote, quote)
