"""The look of the HTML that goes into notebooks.

JupyterLab strips `<style>`, SVG and CSS variables from untrusted output, so styles are inline and the same in every
theme: text keeps the page's colour, backgrounds are translucent, and the few text colours read on white and on black.
"""

from __future__ import annotations

import re
from typing import Literal

from markupsafe import Markup, escape

from tf_hybrid_nb.report import Place, Verdict

Tone = Literal["good", "fixable", "bad", "unknown", "neutral"]

VERDICT_TONES: dict[Verdict, Tone] = {
    "ready": "good",
    "fixable": "fixable",
    "blocked": "bad",
    "uncertain": "unknown",
    "no-tensors": "neutral",
}
_RGB: dict[Tone, str] = {
    "good": "46,160,67",
    "fixable": "230,150,10",
    "bad": "235,70,65",
    "unknown": "60,130,240",
    "neutral": "128,128,128",
}
CODE = "background-color:transparent;padding:0;font-size:12.5px;line-height:1.55;white-space:pre-wrap"
INLINE_CODE = "background-color:rgba(128,128,128,0.14);border-radius:3px;padding:0 3px;font-size:12px"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def tint(tone: Tone, opacity: float = 1) -> str:
    return f"rgba({_RGB[tone]},{opacity})"


def chip(label: str, tone: Tone) -> Markup:
    style = (
        f"background-color:{tint(tone, 0.18)};border:1px solid {tint(tone, 0.6)};border-radius:9px;"
        "padding:0 7px;font-size:11px;font-weight:600;white-space:nowrap"
    )
    return Markup('<span style="{}">{}</span>').format(style, label)


def prose(message: str) -> Markup:
    """Plain text with code in backticks, as HTML."""
    parts = re.split(r"`([^`]+)`", printable(message))
    code = Markup('<code style="{}">{}</code>')
    return Markup().join(code.format(INLINE_CODE, part) if i % 2 else escape(part) for i, part in enumerate(parts))


def printable(text: str) -> str:
    """Without the characters that would steer a terminal or reorder the text. The length stays."""
    return _CONTROL.sub("\ufffd", text)


def where(place: Place) -> str:
    return ", ".join(filter(None, [unit(place.cell, place.execution_count, place.path), f"line {place.line}"]))


def unit(cell: int | None, execution_count: int | None, path: str | None = None) -> str:
    """A cell or a module, as the user knows it. Empty for a script."""
    if path is not None:
        return path if cell is None else f"{path}, cell {cell}"
    if execution_count is not None:
        return f"In [{execution_count}]"
    return "" if cell is None else f"cell {cell}"
