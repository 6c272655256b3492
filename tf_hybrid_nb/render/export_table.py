"""An export's figures as cells of text, which the HTML and the terminal lay out alike."""

from __future__ import annotations

import os
from dataclasses import dataclass

from tf_hybrid_nb.export_report import Export, ExportedFile, OutputCheck, Port, Score
from tf_hybrid_nb.units import duration

_SHARES = ("accuracy",)


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    failed: frozenset[int] = frozenset()  # rows
    text_columns: int = 1  # the others hold numbers


def headline(export: Export) -> str:
    if not export.written:
        return (
            f"`{export.function}` was not exported to `{export.path}`." if export.function else "Nothing was exported."
        )
    rows = f"{export.rows:,} {'row' if export.batch else 'call'}{'s' * (export.rows != 1)}"
    stands = f"`{export.function}` is in `{export.path}` ({export.format})"
    if export.uncompared:
        names = ", ".join(f"`{name}`" for name in export.uncompared)
        return f"{stands}. It ran in a fresh process on {rows}, but the values of {names} were not compared."
    return f"{stands}, validated in a fresh process on {rows}."


def signature(export: Export) -> str:
    inputs, outputs = (", ".join(map(_port, ports)) for ports in (export.inputs, export.outputs))
    return f"serving_default({inputs}) → {outputs}" if export.outputs else ""


def tables(export: Export) -> list[Table]:
    """One table, or with several outputs one for the files and one for each output."""
    if not export.files:
        return []
    files = _files(export)
    names = dict.fromkeys(check.name for file in export.files for check in file.outputs)
    outputs = [table for name in names if (table := _output(export, name))]
    if len(names) != 1 or not outputs:
        return [files, *outputs]
    (only,) = outputs
    rows = [[*left, *right[1:]] for left, right in zip(files.rows, only.rows, strict=True)]
    return [Table("", [*files.header, *only.header[1:]], rows, files.failed, files.text_columns)]


def size(count: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= scale * 0.9995:
            return f"{count / scale:.3g} {unit}"
    return f"{count:.0f} B"


def _files(export: Export) -> Table:
    latency = "Latency" if export.batch is None else f"Latency, batch {export.batch:,}"
    rows = [["original", "eager", "", "", _duration(export.eager_latency)]]
    for file in export.files:
        sizes = ["" if count is None else size(count) for count in (file.size, file.gzipped)]
        rows.append([file.variant, _fate(file), *sizes, _duration(file.latency)])
    failed = frozenset(row for row, file in enumerate(export.files, 1) if file.failure)
    return Table("", ["", "File", "Size", "Gzipped", latency], rows, failed, text_columns=2)


def _output(export: Export, name: str) -> Table | None:
    checks = [next((each for each in file.outputs if each.name == name), OutputCheck(name)) for file in export.files]
    has_errors = any(check.max_error is not None for check in checks)
    columns: list[tuple[str, list[str]]] = [
        ("Max error", ["", *(_error(check.max_error) for check in checks)]),
        ("RMS error", ["", *(_error(check.rms_error) for check in checks)]),
        ("Top-1 agreement" if has_errors else "Equal", ["", *(_share(check.agreement) for check in checks)]),
    ]
    scores = next((check.scores for check in checks if check.scores), ())
    for position, score in enumerate(scores):
        values = [_score(score, check.scores[position].exported) if check.scores else "" for check in checks]
        columns.append((score.name, [_score(score, score.original), *values]))
    columns = [(title, cells) for title, cells in columns if any(cells)]
    labels = ["original", *(file.variant for file in export.files)]
    rows = [[label, *(cells[row] for _, cells in columns)] for row, label in enumerate(labels)]
    failed = frozenset(row for row, check in enumerate(checks, 1) if check.failure)
    return Table(name, ["", *(title for title, _ in columns)], rows, failed) if columns else None


def _fate(file: ExportedFile) -> str:
    return "failed" if file.failure else os.path.basename(file.path.rstrip("/\\")) if file.path else "not kept"


def _port(port: Port) -> str:
    sizes = "..." if port.shape is None else ", ".join(map(str, port.shape))
    return f"{port.name}: {port.dtype}[{sizes}]"


def _duration(seconds: float | None) -> str:
    return "" if seconds is None else duration(seconds)


def _error(value: float | None) -> str:
    return "" if value is None else f"{value:.1e}" if value else "0"


def _share(value: float | None) -> str:
    """Anything short of all is never rounded up to 100%."""
    return "" if value is None else "100%" if value == 1 else f"{min(value, 0.9999):.2%}"


def _score(score: Score, value: float) -> str:
    return _share(value) if score.name in _SHARES and 0 <= value <= 1 else f"{value:#.4g}"
