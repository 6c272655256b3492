"""An export's result as HTML, text and JSON."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from tf_hybrid_nb.export_report import Export
from tf_hybrid_nb.render import export_table, theme
from tf_hybrid_nb.render.export_chart import chart
from tf_hybrid_nb.render.export_table import Table
from tf_hybrid_nb.render.section import Section

_WIDTH = 100


def export_section(export: Export) -> Section:
    return Section(export_html(export), export_text(export), {"export": export_json(export)}, not export.written)


def export_html(export: Export) -> str:
    environment = Environment(
        loader=PackageLoader("tf_hybrid_nb.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=theme.prose, where=theme.where, printable=theme.printable)
    return environment.get_template("export.html").render(
        export=export,
        headline=export_table.headline(export),
        signature=export_table.signature(export),
        tables=export_table.tables(export),
        chart=chart(export),
        chip=theme.chip,
        tint=theme.tint,
    )


def export_text(export: Export) -> str:
    lines = [export_table.headline(export)]
    for problem in export.problems:
        if where := ": ".join(filter(None, [theme.where(problem.place) if problem.place else "", problem.excerpt])):
            lines.append(f"  {where}")
        lines += _wrapped(problem.message, "  ")
    if signature := export_table.signature(export):
        lines.append(f"  {signature}")
    for table in export_table.tables(export):
        lines += ["", *_aligned(table)]
    for note in export.notes:
        lines += _wrapped(note, "- ")
    return theme.printable("\n".join(lines))


def export_json(export: Export) -> dict[str, Any]:
    """JSON has no NaN or infinity, so those become null."""
    plain: dict[str, Any] = json.loads(json.dumps(asdict(export)), parse_constant=lambda _: None)
    for problem in plain["problems"]:
        problem.update(problem.pop("place") or {})
    return {**plain, "written": export.written, "values_compared": export.values_compared}


def _wrapped(text: str, first: str) -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, initial_indent=first, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def _aligned(table: Table) -> Iterator[str]:
    rows = [[table.title, *table.header[1:]], *(row for row in table.rows if any(row[1:]))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            text.ljust(width) if column < table.text_columns else text.rjust(width)
            for column, (text, width) in enumerate(zip(row, widths, strict=True))
        )
        yield ("  " + "  ".join(cells)).rstrip()
