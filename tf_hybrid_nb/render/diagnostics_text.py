"""`--format text`: messages in the style of a compiler's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style

from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.render.diagnostics import Diagnostic, FileResult, log_line, printable, without_commands
from tf_hybrid_nb.render.theme import where
from tf_hybrid_nb.report import FunctionReport, Place

_LEVEL_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_VERDICT_STYLES = {"ready": "green", "fixable": "yellow", "blocked": "red", "uncertain": "cyan"}
_MAX_LINES, _MAX_WIDTH, _LEAD_IN = 4, 140, 40


class Paint:
    """Colours text where the stream takes colour. Rich's own printing would cost more than the analysis."""

    def __init__(self, out: TextIO) -> None:
        console = Console(file=out)
        self.enabled = console.color_system is not None and not console.no_color and not console.legacy_windows

    def __call__(self, text: str, style: str) -> str:
        return Style.parse(style).render(text) if self.enabled else text


def write(results: Iterable[FileResult], out: TextIO) -> None:
    paint = Paint(out)
    for result in results:
        out.writelines(without_commands(line) + "\n" for line in _file(result, paint))


def _file(result: FileResult, paint: Paint) -> Iterator[str]:
    for diagnostic in result.diagnostics:
        yield from _diagnostic(result.path, diagnostic, paint)
    functions = [function for function in result.told.functions if function.verdict != "no-tensors"]
    notes = [result.report.note] if result.report.note else []
    notes += [f"Stays eager ({where(work.place)}): {work.reason}." for work in result.report.left_eager]
    notes += [f"Not fused ({where(loop.place)}): {loop.reason}." for loop in result.report.unfused]
    notes += result.rewrite.account() if result.rewrite else []
    if functions or notes:
        yield paint(log_line(result.path), "bold")
        yield from (_verdict(function, paint) for function in functions)
        yield from ("  " + printable(note) for note in notes)
        yield ""


def _verdict(function: FunctionReport, paint: Paint) -> str:
    place = function.place
    remarks = [f"line {place.line}" if place.cell is None else f"cell {place.cell}"]
    remarks += ["already a graph"] if function.decorated else ["suggested"] if function.suggested else []
    remarks += ["`fix` leaves it alone, since a finding is silenced"] * function.silenced
    verdict = paint(f"{function.verdict:9}", _VERDICT_STYLES[function.verdict])
    return f"  {verdict}  {printable(function.name)} " + paint(f"({', '.join(remarks)})", "dim")


def _diagnostic(path: str, diagnostic: Diagnostic, paint: Paint) -> Iterator[str]:
    place, style = diagnostic.place, _LEVEL_STYLES[diagnostic.level]
    label = paint(f"{diagnostic.level}[{diagnostic.kind}]", style)
    yield f"{paint(log_line(_location(path, place)), 'bold')}: {label}: {printable(diagnostic.message)}"
    margin = " " * (len(str(place.end_line)) + 2 if place else 2)
    if place:
        lines = split_lines(diagnostic.excerpt)
        for number, line in enumerate(lines[:_MAX_LINES], place.line):
            code, carets = _underlined(line.rstrip("\r\n"), number, place)
            yield paint(f"{number:{len(margin)}} | ", "dim") + code
            if carets.strip():
                yield paint(f"{margin} | ", "dim") + paint(carets, style)
        if len(lines) > _MAX_LINES:
            yield paint(f"{margin} | ...", "dim")
    for detail in diagnostic.details():
        yield paint(f"{margin} = ", "dim") + printable(detail)
    yield ""


def _location(path: str, place: Place | None) -> str:
    if place is None:
        return path
    cell = "" if place.cell is None else f":cell {place.cell}"
    return f"{place.path or path}{cell}:{place.line}:{place.column}"


def _underlined(line: str, number: int, place: Place) -> tuple[str, str]:
    """The line, cut down to the marked part if it is long, and the carets that go under it."""
    start = place.column - 1 if number == place.line else len(line) - len(line.lstrip())
    end = place.end_column - 1 if number == place.end_line else len(line)
    if len(line) > _MAX_WIDTH:
        first = max(start - _LEAD_IN, 0)
        shift = first - 3 if first else 0
        line = "..." * bool(first) + line[first : first + _MAX_WIDTH] + "..." * (len(line) > first + _MAX_WIDTH)
        start, end = start - shift, end - shift
    before, marked, after = (
        printable(part.replace("\t", "    ")) for part in (line[:start], line[start:end], line[end:])
    )
    return before + marked + after, " " * cell_len(before) + "^" * cell_len(marked)
