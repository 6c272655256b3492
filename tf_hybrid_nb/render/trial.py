"""A trial's result, and its progress, as HTML and as text.

The chart is made of plain boxes with inline styles: JupyterLab removes SVG and style sheets from untrusted output.
"""

from __future__ import annotations

from markupsafe import Markup

from tf_hybrid_nb.render.theme import CODE, Tone, chip, printable, prose, tint, where
from tf_hybrid_nb.report import Mode, Outcome, Timing, Trial
from tf_hybrid_nb.units import counted, duration, ratio

_TONES: dict[Outcome, Tone] = {
    "agrees": "good",
    "differs": "bad",
    "raises": "bad",
    "retraces": "fixable",
    "fails-eagerly": "unknown",
    "not-run": "neutral",
}
_MODES: dict[Mode, str] = {"eager": "eager", "graph": "graph", "xla": "XLA"}
_TEXT_BAR_WIDTH = 20


def trial_text(trial: Trial) -> str:
    lines = [f"Trial: {_label(trial)}. {trial.message}"]
    if trial.excerpt:
        lines.append(f"  {where(trial.place)}: {trial.excerpt}" if trial.place else f"  {trial.excerpt}")
    for timing in trial.timings:
        if timing.median is None:
            lines.append(f"  {_MODES[timing.mode]:<5} {timing.message}")
        else:
            bar = "█" * max(1, round(_share(timing, trial) * _TEXT_BAR_WIDTH))
            figures = " ".join(filter(None, [duration(timing.median), _spread(timing), _gain(timing, trial.unit)]))
            lines.append(f"  {_MODES[timing.mode]:<5} {bar:<{_TEXT_BAR_WIDTH}} {figures}")
    return "\n".join(printable(line) for line in [*lines, *(f"  Note: {note}" for note in trial.notes)])


def trial_html(trial: Trial) -> str:
    parts = [
        Markup("<div>{} {}</div>").format(chip(f"trial: {_label(trial)}", _TONES[trial.outcome]), prose(trial.message))
    ]
    if trial.excerpt:
        parts.append(_excerpt(trial))
    if trial.timings:
        grid = "display:grid;grid-template-columns:max-content minmax(60px,220px) auto;gap:3px 10px;margin:6px 0"
        rows = Markup().join(_row(timing, trial) for timing in trial.timings)
        parts.append(Markup('<div class="tfh-chart" style="{};font-size:12px">{}</div>').format(grid, rows))
    parts += [Markup('<div style="opacity:0.75;font-size:12px">{}</div>').format(prose(note)) for note in trial.notes]
    return str(
        Markup('<div class="tfh-trial" style="margin:6px 0;line-height:1.6">{}</div>').format(Markup().join(parts))
    )


def progress_bundle(message: str, done: float) -> dict[str, str]:
    """`done` runs from 0 to 1."""
    track = f"width:220px;background-color:{tint('neutral', 0.2)};border-radius:3px;margin-top:3px"
    html = Markup('<div style="font-size:12px">{}<div style="{}">{}</div></div>').format(
        prose(message), track, _bar(done, "unknown", height=6)
    )
    return {"text/plain": f"{printable(message)} {done:.0%}", "text/html": str(html)}


def _label(trial: Trial) -> str:
    return trial.outcome.replace("-", " ")


def _excerpt(trial: Trial) -> Markup:
    place = where(trial.place) if trial.place else ""
    return Markup(
        '<div style="border-left:3px solid {};padding-left:8px;margin:4px 0">'
        '<span class="tfh-place" title="{}" style="opacity:0.75;font-size:12px">{}</span>'
        '<pre style="{};margin:0">{}</pre></div>'
    ).format(tint("bad", 0.7), place, place, CODE, printable(trial.excerpt))


def _row(timing: Timing, trial: Trial) -> Markup:
    label = Markup("<div>{}</div>").format(_MODES[timing.mode])
    if timing.median is None:
        return label + Markup('<div style="opacity:0.75">not timed</div><div>{}</div>').format(prose(timing.message))
    tone: Tone = "neutral" if timing.speedup is None or timing.noise else "good" if timing.speedup > 1 else "bad"
    return label + Markup(
        '<div style="padding-top:4px">{}</div><div><b>{}</b> <span style="opacity:0.75">{}</span> {}</div>'
    ).format(_bar(_share(timing, trial), tone), duration(timing.median), _spread(timing), _gain(timing, trial.unit))


def _bar(share: float, tone: Tone, height: int = 11) -> Markup:
    style = f"width:{max(share * 100, 1):.1f}%;height:{height}px;background-color:{tint(tone, 0.75)};border-radius:2px"
    return Markup('<div style="{}"></div>').format(style)


def _share(timing: Timing, trial: Trial) -> float:
    return (timing.median or 0) / (max(each.median or 0 for each in trial.timings) or 1)


def _spread(timing: Timing) -> str:
    return "" if timing.low is None or timing.high is None else f"({duration(timing.low)} – {duration(timing.high)})"


def _gain(timing: Timing, unit: str) -> str:
    if timing.speedup is None:
        return ""
    if timing.noise:
        return "within the noise"
    if timing.speedup < 1:
        return f"{ratio(1 / timing.speedup)} slower"
    cost = (
        f"; tracing {duration(timing.tracing)}, paid back after {counted(timing.payback_calls or 1, unit)}"
        if timing.tracing
        else ""
    )
    return f"{ratio(timing.speedup)} faster{cost}"
