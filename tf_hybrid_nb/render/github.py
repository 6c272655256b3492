"""`--format github`: workflow commands, which GitHub Actions shows as annotations."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TextIO

from tf_hybrid_nb.render.diagnostics import Diagnostic, FileResult, printable
from tf_hybrid_nb.render.repository import InRepository

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def write(results: Iterable[FileResult], out: TextIO) -> None:
    for result in results:
        file = InRepository(result)
        for diagnostic in file.diagnostics():
            out.write(_annotation(result, file.path, diagnostic))
        if result.rewrite and (account := result.rewrite.account()):
            out.write(_command("notice", {"title": "tf-hybrid-nb fix", "file": file.path}, account))


def _annotation(result: FileResult, path: str, diagnostic: Diagnostic) -> str:
    place = diagnostic.place
    properties: dict[str, object] = {"title": f"tf-hybrid-nb ({diagnostic.kind})", "file": path}
    if place is not None:
        line, end_line = result.file_range(place)
        properties |= {"file": place.path or path, "line": line, "endLine": end_line}
        if place.cell is None and line == end_line:  # GitHub takes columns on one line only
            properties |= {"col": place.column, "endColumn": place.end_column}
    return _command(_COMMANDS[diagnostic.level], properties, [diagnostic.message, *diagnostic.details()])


def _command(name: str, properties: dict[str, object], lines: list[str]) -> str:
    listed = ",".join(f"{key}={printable(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items())
    message = "\n".join(map(printable, lines)).translate(_IN_MESSAGE)
    return f"::{name} {listed}::{message}\n"
