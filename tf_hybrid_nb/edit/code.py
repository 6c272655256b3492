"""New code, as a template whose holes hold the user's own text.

    code("$tf.cast($x, $tf.float32)", x=node)

A filler is one of:

- an `ast` node: its text, with every other rewrite inside it applied;
- a `Block` of statements: the same, indented to where the hole stands;
- other `Code`, or a node that is `patched`;
- a `str`, which is written as it is.

`$tf`, `$np`, `$sys` and `$types` need no filler: they are spelt as the notebook imports them, and imported if it does
not. A filler gets parentheses where its place needs them. Templates indent by four spaces from column 0 and break
lines with `\\n`; the result follows the cell's own indentation and line ends.
"""

from __future__ import annotations

import ast
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MODULES = {"tf": "tensorflow", "np": "numpy", "sys": "sys", "types": "types"}
OWN_FAULT = "a fault in tf-hybrid-nb, please report it"
HOLE = re.compile(r"\$([A-Za-z_]\w*)")


class Decline(Exception):
    """The facts do not prove a rewrite right. The message says what is missing."""


class OwnFault(Decline):
    """The rewrite has failed through no fault of the user's code."""


@contextmanager
def own_faults_declined() -> Iterator[None]:
    """A fault in one rewrite costs that rewrite, and not the file."""
    try:
        yield
    except (Decline, MemoryError):
        raise
    except RecursionError as error:
        raise Decline("the code is nested too deeply") from error
    except Exception as error:
        raise OwnFault(own_fault(error)) from error


def own_fault(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{OWN_FAULT}: {error!r} at {Path(frame.filename).name}:{frame.lineno}"


@dataclass(frozen=True)
class Block:
    """Consecutive statements, with the comments between them and after the last."""

    statements: tuple[ast.stmt, ...]


@dataclass(frozen=True)
class Patched:
    """A node's text, with some of the nodes inside it replaced."""

    node: ast.AST
    patches: tuple[tuple[ast.AST, Filler], ...]


@dataclass(frozen=True)
class Code:
    template: str
    fillers: tuple[tuple[str, Filler], ...] = ()

    def originals(self) -> Iterator[ast.AST | Block]:
        """The pieces of the user's text that it holds, once for each time that they are written."""
        fillers = dict(self.fillers)
        for name in HOLE.findall(self.template):
            filler = fillers.get(name, "")
            if isinstance(filler, Code):
                yield from filler.originals()
            elif not isinstance(filler, str):
                yield filler.node if isinstance(filler, Patched) else filler


Filler = Code | Block | Patched | ast.AST | str


def code(template: str, /, **fillers: Filler) -> Code:
    return Code(template, tuple(fillers.items()))


def patched(node: ast.AST, patches: Iterable[tuple[ast.AST, Filler]]) -> Filler:
    real = tuple((inner, new) for inner, new in patches if new is not inner)
    return Patched(node, real) if real else node


def joined(items: Iterable[Filler], separator: str = ", ", around: str = "{}") -> Code:
    """The items in a row, such as `joined(items, around="[{}]")` for a list."""
    fillers = {f"item{number}": item for number, item in enumerate(items)}
    return code(around.format(separator.join(f"${name}" for name in fillers)), **fillers)


def call(function: str | Code, /, *arguments: Filler, **keywords: Filler) -> Code:
    """A call. A `str` for the function is a template, such as `"$tf.exp"`."""
    fillers = {f"item{number}": item for number, item in enumerate(arguments)}
    holes = [f"${name}" for name in fillers] + [f"{name}=$keyword_{name}" for name in keywords]
    fillers |= {f"keyword_{name}": item for name, item in keywords.items()}
    if isinstance(function, Code):
        fillers["function"], function = function, "$function"
    return code(f"{function}({', '.join(holes)})", **fillers)


def string_literal(text: str) -> str:
    """A literal in double quotes, unless the text holds one."""
    literal = repr(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'
