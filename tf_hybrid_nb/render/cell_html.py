"""A report as HTML for a cell's output. See `theme` for why every style is inline."""

from __future__ import annotations

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from tf_hybrid_nb.render import theme
from tf_hybrid_nb.render.source import Span, Stretch, Syntax
from tf_hybrid_nb.render.trial import trial_html
from tf_hybrid_nb.render.view import View, count

_STYLES: dict[Syntax, str] = {
    "keyword": "color:#a259e0;font-weight:600",
    "string": "color:#2e8f52",
    "number": "color:#cb6020",
    "comment": "opacity:0.6",
    "definition": "color:#2c7fdb",
}


def report_html(view: View) -> str:
    return template("cell.html").render(view=view)


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("tf_hybrid_nb.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=theme.prose, where=theme.where, printable=theme.printable)
    environment.globals.update(
        chip=theme.chip,
        tint=theme.tint,
        tones=theme.VERDICT_TONES,
        count=count,
        code=code_html,
        trial=lambda trial: Markup(trial_html(trial)),
    )
    return environment.get_template(name)


def code_html(stretches: tuple[Stretch, ...], *, underline: bool = True) -> Markup:
    inner = Markup().join(_stretch(stretch, underline) for stretch in stretches)
    # nbconvert's HTML exporter keeps indentation only in a `pre`, and gives a fixed-width font only to `code`.
    line = Markup('<pre style="{0};margin:0;border:0;min-width:0"><code style="{0}">{1}</code></pre>')
    return line.format(theme.CODE, inner or " ")


def _stretch(stretch: Stretch, underline: bool) -> Markup:
    inner = Markup().join(map(_span, stretch.spans))
    if not (mark := stretch.mark):
        return inner
    if mark.indirect:
        style = f"border-bottom:2px dotted {theme.tint(mark.tone)}"
        return Markup('<span class="tfh-lead" style="{}">{}</span>').format(style, inner)
    inner = Markup().join(span.text for span in stretch.spans)  # syntax colours are hard to read on the tint
    style = f"background-color:{theme.tint(mark.tone, 0.26)};border-radius:2px"
    if not underline:
        return Markup('<span style="{}">{}</span>').format(style, inner)
    style += f";border-bottom:2px solid {theme.tint(mark.tone)}"
    return Markup('<span class="tfh-mark" style="{}">{}</span>').format(style, inner)


def _span(span: Span) -> Markup:
    if span.syntax == "plain":
        return escape(span.text)
    return Markup('<span style="{}">{}</span>').format(_STYLES[span.syntax], span.text)
