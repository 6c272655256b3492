"""IPython syntax turned into Python of the same length, so that every position maps back unchanged.

A shell line, magic or help request becomes `_` and spaces. A pasted prompt becomes spaces and a form feed, after which
Python counts indentation afresh. IPython's own transformer is of no use here: it moves text, and it hides the statement
of `%time` in a string.
"""

from __future__ import annotations

import ast
import os
import re
import shlex
import symtable
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

from tf_hybrid_nb.notebook import strings
from tf_hybrid_nb.notebook.lines import split_lines

PYTHON_CELL_MAGICS = frozenset({"capture", "debug", "hybridize", "memit", "prun", "time", "timeit"})
# The body of these is text, or a program that runs in a process of its own.
_FOREIGN_CELL_MAGICS = frozenset(
    """bash cmd file html HTML javascript js latex markdown octave perl pypy python python2 python3 R ruby script sh
    shell svg SVG sx system writefile""".split()
)

# What people type without the `%`. A line is taken for one of these only if it is not Python.
_AUTOMAGIC = (
    r"(?:autoreload|cat|cd|conda|cp|debug|env|history|load_ext|ls|mamba|matplotlib|mkdir|mv|pip|prun|pwd|pylab"
    r"|reload_ext|reset|rm|rmdir|run|tensorboard|tensorflow_version|time|timeit|uv|whos?)[ \t]+(?![ \t=(\[,])"
)
_MAYBE_IPYTHON = re.compile(rf"[\r\n][ \t\f]*(?:[!%/,;]|{_AUTOMAGIC})|=[ \t]*[!%]|\?")
_BARE_MAGIC = re.compile(_AUTOMAGIC)
_WRITES_MODULE = re.compile(r"""\s*%%(?:write)?file[ \t]+["']?([\w./-]+\.py)["']?[ \t]*\r?\n""")
_CELL_MAGIC = re.compile(r"[ \t\f]*%%(?!\w+\?)(\w*)[^\r\n]*")
_EMPTY_LINE = re.compile(r"[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n)")
_INDENTED_START = re.compile(r"(?:\s*[\r\n])?[ \t]+\S")
_MAYBE_PROMPT = re.compile(r">>>|In \[\d+\]: |\.\.\.:")
_PYTHON_PROMPT = re.compile(r"[ \t]*(?:>>>|\.\.\.)[ \t]?")
_IPYTHON_PROMPT = re.compile(r"[ \t]*(?:(?:\[(?:nav|ins)\] )?In \[\d+\]: |\.{3,}: ?)")
_INDENT = re.compile(r"[ \t\f]*")
_CONTINUED_LINE = re.compile(r"[^\\\r\n]*(?:\\(?:\r\n?|\n)?[^\\\r\n]*)*")
_TOKEN = re.compile(
    r"""
      (?P<string>STRING)
    | (?P<ignored>\#[^\r\n]*|\\(?:\r\n?|\n))
    | (?P<open>[(\[{])
    | (?P<close>[)\]}])
    | (?P<end>[\r\n])
    | (?P<assigned>=[ \t]*(?=[!%]))
    | (?P<help>\?(?=[ \t]*(?:[\r\n\#]|\Z)))
    """.replace("STRING", strings.START),
    re.VERBOSE,
)
# These magics run the rest of their line as Python, after their options: the flags, and those that take a value.
_OPTIONS = {
    "time": ("", ""),
    "timeit": ("tcqo", "nrpv"),
    "prun": ("rq", "DlsT"),
    "debug": ("", "b"),
    "memit": ("coq", "rti"),
    "lprun": ("rs", "fmDTu"),
    "mprun": ("rc", "fT"),
}
_VALUE = r"""[ \t]*(?:"[^"\r\n]*"|'[^'\r\n]*'|[^\s"'\\]+)"""
_END_OF_WORD = r"(?![^ \t\r\n])"


def _before_statement(name: str, flags: str, valued: str) -> str:
    options = [rf"--breakpoint[ \t=]{_VALUE}", r"--[a-z-]*"]
    options += [f"-[{flags}]+"] if flags else []
    options += [f"-{f'[{flags}]*' if flags else ''}[{valued}]{_VALUE}"] if valued else []
    return rf"{name}{_END_OF_WORD}(?:[ \t]+(?:{'|'.join(options)}){_END_OF_WORD})*[ \t]*"


_STATEMENT_MAGIC = re.compile(f"%{{0,2}}(?:{'|'.join(_before_statement(name, *it) for name, it in _OPTIONS.items())})")
_STAND_IN = re.compile(r"\s*(?:_;|\w+)\s*")
_GIVES_VALUE = re.compile(r"%time\b")
_COMPOUND_KEYWORD = re.compile(r"(?:for|while|with|if)\b")
_RUN = re.compile(r"%?run[ \t]+(.*)", re.DOTALL)
_RUN_LINE = re.compile(r"(?:^|\r|>>>|\.\.\.|\]:|\.:)[ \t]*(%?run)[ \t]", re.MULTILINE)
_LINE_JOIN = re.compile(r"\\(?:\r\n?|\n)")
_NOT_LINE_BREAK = re.compile(r"[^\r\n]")


Span = tuple[int, int]


@dataclass(frozen=True)
class Masked:
    text: str
    runs: tuple[str, ...] = ()  # the paths of `%run` lines
    spans: tuple[Span, ...] = ()  # the offsets of the IPython syntax that was replaced
    prompts: tuple[Span, ...] = ()
    calls: tuple[tuple[Span, str], ...] = ()  # lines such as `/f x`, each with its Python, which is too long for it
    header: int = 0  # where the set-up statement of a cell magic starts, if there is one. Nothing may go above it.


def _parses(text: str) -> bool:
    return syntax_error(text) is None


def mask(source: str, is_python: Callable[[str], bool] = _parses) -> Masked:
    """Turn a cell into Python with the same length and line breaks. Plain Python comes back as it is."""
    prompts = _prompts(source)
    source = _with_margins(source, prompts)
    if not _MAYBE_IPYTHON.search("\n" + source):
        return Masked(_dedented(source), prompts=prompts)
    replacements = [_cell_stand_in(magic, is_python) for magic in _cell_magics(source)]
    header = max((start + _end_of(_STAND_IN, text, 0) for start, text in replacements if text.strip()), default=0)
    position = body = max((start + len(text) for start, text in replacements), default=0)
    runs: list[str] = []
    calls = []
    while position < len(source):
        line_start = _end_of(_INDENT, source, position)
        start, end = _next_escape(source, line_start)
        if start is not None:
            escape = source[start:end]
            call = _autocall(escape)
            if call is None or is_python(call):
                replacements.append((start, _stand_in(escape, is_python, assigned=start > line_start)))
                runs += _run_paths(escape)
                calls += [((start, end), call)] if call else []
        position = end + 1

    pieces, position = [], 0
    for start, text in replacements:
        pieces += [source[position:start], text]
        position = start + len(text)
    python = "".join([*pieces, source[position:]])
    spans = tuple((start, start + len(text)) for start, text in replacements)
    return Masked(python[:body] + _dedented(python[body:]), tuple(runs), spans, prompts, tuple(calls), header)


def hides_python(source: str) -> bool:
    """Whether the cell's body is masked under a magic that may run it in the kernel."""
    magics = _cell_magics(_with_margins(source, _prompts(source)))
    return bool(magics) and magics[-1][1] not in {"", *PYTHON_CELL_MAGICS, *_FOREIGN_CELL_MAGICS}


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


def scope_error(python: str) -> str | None:
    """Why the compiler refuses a `global` or `nonlocal` in code that parses, or None."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if "global" in python or "nonlocal" in python:
                symtable.symtable(python, "cell", "exec")
    except SyntaxError as error:
        return str(error)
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


def _prompts(source: str) -> tuple[Span, ...]:
    """Those of a pasted session, with the indentation that all its lines share. One in a docstring is none."""
    if not _MAYBE_PROMPT.search(source):
        return ()
    if any(_IPYTHON_PROMPT.match(source, start) for start in islice(_code_line_starts(source), 2)):
        prompt = _IPYTHON_PROMPT
    elif any(source.startswith(">>>", _end_of(_INDENT, source, start)) for start in _code_line_starts(source)):
        prompt = _PYTHON_PROMPT
    else:
        return ()
    lines = split_lines(source)
    widths = [_end_of(prompt, line, 0) for line in lines]
    code = [line[width:] for line, width in zip(lines, widths, strict=True)]
    shared = len(_shared_indent(code))
    return tuple(
        (start, start + width + shared * bool(rest.strip()))
        for start, width, rest in zip(accumulate(map(len, lines), initial=0), widths, code, strict=False)
        if width or (shared and rest.strip())
    )


def _code_line_starts(source: str) -> Iterator[int]:
    return (start for start in logical_line_starts(source) if not _EMPTY_LINE.match(source, start))


def _shared_indent(lines: list[str]) -> str:
    indents = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line.strip()]
    return os.path.commonprefix(indents)  # noqa: RUF071


def _with_margins(source: str, margins: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in margins:
        pieces += [source[position:start], "\f".rjust(end - start)]
        position = end
    return "".join([*pieces, source[position:]])


def _dedented(python: str) -> str:
    """IPython runs a cell that is indented as a whole."""
    indent = _shared_indent(split_lines(python)) if _INDENTED_START.match(python) else ""
    if not indent:
        return python
    ends = (start + len(indent) for start in logical_line_starts(python) if python.startswith(indent, start))
    return _with_margins(python, ((end - 1, end) for end in ends))


def _cell_magics(source: str) -> list[re.Match[str]]:
    """Those at the top, down to the first whose body is not Python."""
    magics: list[re.Match[str]] = []
    position = 0
    while not magics or magics[-1][1] in PYTHON_CELL_MAGICS:
        # Colab allows comments, such as `#@title`, above a cell magic.
        while empty := _EMPTY_LINE.match(source, position):
            position = empty.end()
        if (magic := _CELL_MAGIC.match(source, position)) is None:
            break
        magics.append(magic)
        position = magic.end()
    return magics


def _cell_stand_in(magic: re.Match[str], is_python: Callable[[str], bool]) -> tuple[int, str]:
    """Blanks, also for a body that is not Python. A set-up statement, as in `%%timeit x = f()`, stays."""
    if magic[1] not in PYTHON_CELL_MAGICS:
        return magic.start(), _blank(magic.string[magic.start() :])
    line = _stand_in(magic[0].lstrip(), is_python, assigned=False).rjust(len(magic[0]))
    if line.strip() == "_":
        return magic.start(), _blank(line)
    return magic.start(), _with_margins(line, [(0, indent)] if (indent := _end_of(_INDENT, line, 0)) else [])


def _next_escape(source: str, start: int) -> tuple[int | None, int]:
    """Where IPython syntax starts in the logical line at `start`, if it does, and where that line ends."""
    if source.startswith(("!", "%", "?", "/", ",", ";"), start):
        return start, _end_of(_CONTINUED_LINE, source, start)
    depth, position, end = 0, start, len(source)
    while token := _TOKEN.search(source, position):
        kind, position = token.lastgroup, token.end()
        if kind == "string":
            position = strings.end_of_string(source, token)
        elif kind == "open":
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
    width = _end_of(_STATEMENT_MAGIC, escape, 0)
    while width and escape.startswith("%", width) and (inner := _STATEMENT_MAGIC.match(escape, width)):
        width = inner.end()
    if width and (statement := escape[width:]).partition("#")[0].strip():
        if keyword := _COMPOUND_KEYWORD.match(statement):
            # No statement may precede it on the line, nor may it be indented: its keyword alone moves left.
            kept = keyword[0] + " " * width + statement[keyword.end() :]
        elif assigned and _GIVES_VALUE.match(escape) and escape.count("%", 0, width) == 1:
            kept = " " * width + statement
        else:
            kept = "_;".ljust(width) + statement
        if is_python("_ =" * assigned + kept):
            return kept
    return "_" + _blank(escape[1:])


def _autocall(escape: str) -> str | None:
    """`/f a b` is `f(a, b)`, `,f a b` is `f("a", "b")`, and `;f a b` is `f("a b")`."""
    name, _, rest = _LINE_JOIN.sub(" ", escape[1:]).rstrip().partition(" ")
    arguments = {"/": ", ".join(rest.split()), ",": '"' + '", "'.join(rest.split()) + '"', ";": f'"{rest}"'}
    if escape[0] not in arguments:
        return None
    return f"{name}({arguments[escape[0]]})" if name or escape[0] != "/" else escape


def _run_paths(escape: str) -> list[str]:
    run = _RUN.match(escape)
    if run is None:
        return []
    try:
        words = iter(shlex.split(_LINE_JOIN.sub(" ", run[1]), comments=True))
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
