"""Python's own parser, for the valid code that libcst rejects or cannot be given: `(x): int = 1`, a very long sum."""

from __future__ import annotations

import ast
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from tf_hybrid_nb.notebook.lines import split_lines, with_line_ends_of
from tf_hybrid_nb.syntax.concrete import Concrete


def module(python: str) -> tuple[ast.Module, Concrete]:
    """Raises what `ast.parse` does."""
    concrete = Concrete([], [])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the user's string escapes
        tree = ast.parse(python)
        for start, end in _comments_and_strings(python):
            if python[start] == "#":
                concrete.comments.append((start, end))
            elif "\n" in python[start:end] or "\r" in python[start:end]:
                concrete.long_strings.append((start, end))
    return tree, concrete


def _comments_and_strings(python: str) -> Iterator[tuple[int, int]]:
    if not any(mark in python for mark in "#'\""):
        return
    lines, opened = split_lines(python), []
    starts = [0, *accumulate(map(len, lines))]
    with suppress(tokenize.TokenError):  # at the very end, after a backslash
        for token in tokenize.generate_tokens((with_line_ends_of("\n", line) for line in lines).__next__):
            kind = tokenize.tok_name[token.type]
            if kind.endswith(("COMMENT", "STRING", "STRING_START")):
                opened.append(token.start)
            if kind.endswith(("COMMENT", "STRING", "STRING_END")):
                line, column = opened.pop()
                if not opened:
                    yield starts[line - 1] + column, starts[token.end[0] - 1] + token.end[1]
