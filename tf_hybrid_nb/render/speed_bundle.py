"""A profile or an optimization as the MIME bundle that goes into a notebook's outputs."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.render import speed
from tf_hybrid_nb.render.bundle import REPORT_TYPE, bundle
from tf_hybrid_nb.render.cell_html import code_html, template
from tf_hybrid_nb.render.json_report import file_json
from tf_hybrid_nb.render.source import Highlighted
from tf_hybrid_nb.render.speed_text import speed_text
from tf_hybrid_nb.render.view import Rewrite
from tf_hybrid_nb.report import SCHEMA, FileReport
from tf_hybrid_nb.units import ratio

_TONES = {"retracing": "bad", "stopped": "bad", "advice": "unknown", "cut": "neutral", "note": "neutral"}


def speed_bundle(document: Document, report: FileReport, rewrite: Rewrite | None = None) -> dict[str, Any]:
    """`report` has a profile. The diff of `rewrite` follows it."""
    above, found = report, report.optimization
    if found and rewrite and rewrite.repair:  # the diff has the caveats
        above = replace(report, optimization=replace(found, repair=replace(found.repair, changes=(), notes=())))
    data = {**speed_parts(above), REPORT_TYPE: {"schema": SCHEMA, **file_json(report)}}
    if rewrite:
        below = bundle(document, FileReport(None), None, rewrite=rewrite)
        data["text/html"] += below["text/html"]
        data["text/plain"] += "\n" + below["text/plain"].partition("\n")[2]
    return data


def speed_parts(report: FileReport) -> dict[str, Any]:
    assert report.profile
    html = template("speed.html").render(
        profile=report.profile,
        optimization=report.optimization,
        speed=speed,
        ratio=ratio,
        tones=_TONES,
        source=_source,
    )
    return {"text/plain": speed_text(report.profile, report.optimization), "text/html": html}


def _source(line: str) -> Markup:
    return code_html(Highlighted([line]).stretches(0))
