"""IPython syntax turned into Python of the same length, so that every position maps back unchanged.

A shell line, magic or help request becomes `_` and spaces. IPython's own transformer is of no use here: it moves
text, and it hides the statement of `%time` in a string.
"""

from __future__ import annotations

import ast
import re
import shlex
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tf_hybrid_nb.notebook.lines import split_lines

PYTHON_CELL_MAGICS = frozenset({"capture", "debug", "hybridize", "memit", "prun", "time", "timeit"})
# The body of these is text, or a program that runs in a process of its own.
_FOREIGN_CELL_MAGICS = frozenset(
    """bash cmd file html HTML javascript js latex markdown octave perl pypy python python2 python3 R ruby script sh
    shell svg SVG sx system writefile""".split()
)

# What people type without the `%`. A line is taken for one of these only if it is not Python.
_AUTOMAGIC = (
    r"(?:autoreload|cat|cd|conda|cp|env|history|load_ext|ls|mamba|matplotlib|mkdir|mv|pip|pwd|pylab|reload_ext"
    r"|reset|rm|rmdir|run|tensorboard|tensorflow_version|time|timeit|uv|whos?)[ \t]+(?![ \t=(\[,])"
)
_MAYBE_IPYTHON = re.compile(rf"[\r\n][ \t]*(?:[!%]|{_AUTOMAGIC})|=[ \t]*[!%]|\?")
_BARE_MAGIC = re.compile(_AUTOMAGIC)
_WRITES_MODULE = re.compile(r"""\s*%%(?:write)?file[ \t]+["']?([\w./-]+\.py)["']?[ \t]*\r?\n""")
_CELL_MAGIC = re.compile(r"[ \t]*%%(\w*)[^\r\n]*")
_EMPTY_LINE = re.compile(r"[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n)")
_INDENTED_START = re.compile(r"(?:\s*[\r\n])?([ \t]+)\S")
_INDENT = re.compile(r"[ \t\f]*")
_CONTINUED_LINE = re.compile(r"[^\\\r\n]*(?:\\(?:\r\n?|\n)?[^\\\r\n]*)*")
_TOKEN = re.compile(
    r"""
      (?P<string>
          \"\"\"[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:\"\"\")?
        | '''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*(?:''')?
        | "[^"\\\r\n]*(?:\\(?:\r\n|.)[^"\\\r\n]*)*"?
        | '[^'\\\r\n]*(?:\\(?:\r\n|.)[^'\\\r\n]*)*'?
      )
    | (?P<ignored>\#[^\r\n]*|\\(?:\r\n?|\n))
    | (?P<open>[(\[{])
    | (?P<close>[)\]}])
    | (?P<end>[\r\n])
    | (?P<assigned>=[ \t]*(?=[!%]))
    | (?P<help>\?(?=[ \t]*(?:[\r\n\#]|\Z)))
    """,
    re.VERBOSE | re.DOTALL,
)
# These magics run the rest of their line as Python. The listed options take a value.
_STATEMENT_MAGIC = re.compile(
    r"%?(time|timeit|prun|memit)(?:[ \t]+(?:-[nrplsTD][ \t]*[\w./]+|--?[a-zA-Z][\w-]*)(?=[ \t]))*[ \t]+(?=\S)"
)
_COMPOUND_KEYWORD = re.compile(r"(?:for|while|with|if)\b")
_RUN = re.compile(r"%?run[ \t]+(.*)", re.DOTALL)
_RUN_LINE = re.compile(r"(?:^|\r)[ \t]*(%?run)[ \t]", re.MULTILINE)
_NOT_LINE_BREAK = re.compile(r"[^\r\n]")


@dataclass(frozen=True)
class Masked:
    text: str
    runs: tuple[str, ...] = ()  # the paths of `%run` lines
    spans: tuple[tuple[int, int], ...] = ()  # the offsets of the IPython syntax that was replaced


def _parses(text: str) -> bool:
    return syntax_error(text) is None


def mask(source: str, is_python: Callable[[str], bool] = _parses) -> Masked:
    """Turn a cell into Python with the same length and line breaks. Plain Python comes back as it is."""
    if not _MAYBE_IPYTHON.search("\n" + source):
        return Masked(_dedented(source))
    replacements, position = _cell_magics(source)
    runs: list[str] = []
    while position < len(source):
        line_start = _end_of(_INDENT, source, position)
        start, end = _next_escape(source, line_start)
        if start is not None:
            escape = source[start:end]
            replacements.append((start, _stand_in(escape, is_python, assigned=start > line_start)))
            runs += _run_paths(escape)
        position = end + 1

    pieces, position = [], 0
    for start, text in replacements:
        pieces += [source[position:start], text]
        position = start + len(text)
    spans = tuple((start, start + len(text)) for start, text in replacements)
    return Masked(_dedented("".join([*pieces, source[position:]])), tuple(runs), spans)


def hides_python(source: str) -> bool:
    """Whether the cell's body is masked under a magic that may run it in the kernel."""
    replaced, _ = _cell_magics(source)
    magic = _CELL_MAGIC.match(source, replaced[-1][0]) if replaced else None
    return magic is not None and magic[1] != "" and magic[1] not in PYTHON_CELL_MAGICS | _FOREIGN_CELL_MAGICS


def written_module(source: str) -> tuple[str, str] | None:
    """The path and the text of the Python file that a `%%writefile` cell makes."""
    header = _WRITES_MODULE.match(source)
    return (header[1], source[header.end() :]) if header else None


def has_run_line(source: str, start: int, end: int) -> bool:
    """Whether a `%run` starts between these offsets."""
    return any(start <= line.start(1) < end for line in _RUN_LINE.finditer(source))


def logical_line_starts(source: str) -> Iterator[int]:
    """The offsets of the lines that do not start inside a string or brackets, or after a backslash."""
    position = 0
    while position < len(source):
        yield position
        _, end = _next_escape(source, _end_of(_INDENT, source, position))
        position = end + (2 if source.startswith("\r\n", end) else 1)


def syntax_error(python: str) -> str | None:
    """Why `python` does not parse, or None."""
    try:
        _parse(python)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(error) or "too deeply nested"
    return None


def _parse(python: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the user's string escapes
        return ast.parse(python, "cell")


def _end_of(pattern: re.Pattern[str], source: str, position: int) -> int:
    match = pattern.match(source, position)
    return match.end() if match else position


def _blank(text: str) -> str:
    return _NOT_LINE_BREAK.sub(" ", text)


def _dedented(python: str) -> str:
    """IPython runs a cell that is indented as a whole. Python counts indentation afresh after a form feed."""
    first = _INDENTED_START.match(python)
    if first is None or not all(line.startswith(first[1]) for line in split_lines(python) if not line.isspace()):
        return python
    characters = list(python)
    for start in logical_line_starts(python):
        if python.startswith(first[1], start):
            characters[start + len(first[1]) - 1] = "\f"
    return "".join(characters)


def _cell_magics(source: str) -> tuple[list[tuple[int, str]], int]:
    """Blank the cell magics at the top, and the body unless it is Python. Also returns where the Python starts."""
    replacements: list[tuple[int, str]] = []
    position = 0
    while True:
        # Colab allows comments, such as `#@title`, above a cell magic.
        while empty := _EMPTY_LINE.match(source, position):
            position = empty.end()
        magic = _CELL_MAGIC.match(source, position)
        if magic is None:
            return replacements, position
        end = magic.end() if magic[1] in PYTHON_CELL_MAGICS else len(source)
        replacements.append((position, _blank(source[position:end])))
        position = end


def _next_escape(source: str, start: int) -> tuple[int | None, int]:
    """Where IPython syntax starts in the logical line at `start`, if it does, and where that line ends."""
    if source.startswith(("!", "%", "?"), start):
        return start, _end_of(_CONTINUED_LINE, source, start)
    depth, end = 0, len(source)
    for token in _TOKEN.finditer(source, start):
        kind = token.lastgroup
        if kind == "open":
            depth += 1
        elif kind == "close":
            depth = max(depth - 1, 0)
        elif depth:
            continue
        elif kind == "assigned":
            return token.end(), _end_of(_CONTINUED_LINE, source, token.end())
        elif kind == "help":
            return start, token.end()
        elif kind == "end":
            end = token.start()
            break
    if _BARE_MAGIC.match(source, start) and syntax_error(source[start:end]):
        return start, _end_of(_CONTINUED_LINE, source, start)
    return None, end


def _stand_in(escape: str, is_python: Callable[[str], bool], *, assigned: bool) -> str:
    """Python as long as `escape`, with the statement that it runs, if any, in its place."""
    magic = _STATEMENT_MAGIC.match(escape)
    if magic:
        width, statement = magic.end(), escape[magic.end() :]
        if keyword := _COMPOUND_KEYWORD.match(statement):
            # No statement may precede it on the line, nor may it be indented: its keyword alone moves left.
            kept = keyword[0] + " " * width + statement[keyword.end() :]
        elif assigned and magic[1] == "time":
            kept = " " * width + statement
        else:
            kept = "_;".ljust(width) + statement
        if is_python("_ =" * assigned + kept):
            return kept
    return "_" + _blank(escape[1:])


def _run_paths(escape: str) -> list[str]:
    run = _RUN.match(escape)
    if run is None:
        return []
    try:
        words = iter(shlex.split(re.sub(r"\\(?:\r\n?|\n)", " ", run[1]), comments=True))
    except ValueError:
        return []
    for word in words:
        if word == "-m":
            return [module.replace(".", "/") + ".py" for module in list(words)[:1]]
        if word in ("-N", "-b"):
            next(words, None)
        elif not word.startswith("-"):
            return [word]
    return []
