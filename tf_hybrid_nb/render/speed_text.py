"""A profile and an optimization as text."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterator, Mapping
from typing import TextIO

from rich.console import Console
from rich.text import Text

from tf_hybrid_nb.render import speed
from tf_hybrid_nb.render.cell_text import WIDTH
from tf_hybrid_nb.render.diagnostics import FileResult, log_line
from tf_hybrid_nb.render.theme import where
from tf_hybrid_nb.report import Activity, Heat, Optimization, Profile, Remark
from tf_hybrid_nb.units import ratio

_BAR, _SMALL_BAR = 60, 12
# Without colour, the shapes alone tell the activities apart.
_SHAPES: dict[Activity, str] = dict(zip(speed.LABELS, "█▓▚▒▞▄░", strict=True))
_TONES = {"good": "bold green", "neutral": "dim", "bad": "red", "fixable": "yellow"}


def write(result: FileResult, out: TextIO, *, dry_run: bool) -> None:
    report, rewrite = result.report, result.rewrite
    console = Console(file=out, highlight=False)
    console.print(Text(log_line(result.path), "bold"))
    for line in _lines(report.profile, report.optimization) if report.profile else [_prose(report.note or "")]:
        console.print(line, soft_wrap=True)
    if rewrite and rewrite.changed:
        paths = [each.path for each, _ in rewrite.changed_modules]
        paths += [result.path] * (rewrite.after.cells != rewrite.before.cells)
        console.print(Text(log_line(f"{'Would write' if dry_run else 'Wrote'} {', '.join(paths)}."), "bold"))


def speed_text(profile: Profile, optimization: Optimization | None) -> str:
    output = io.StringIO()
    console = Console(file=output, width=WIDTH, color_system=None, force_jupyter=False, highlight=False)
    for line in _lines(profile, optimization):
        console.print(line, soft_wrap=True)
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


def _lines(profile: Profile, optimization: Optimization | None) -> Iterator[Text]:
    yield Text(speed.profile_headline(profile))
    yield from _run(profile, 1)
    for title, heats in speed.listings(profile):
        yield Text(f"\n  {log_line(title)}".rstrip(" ") if title else "", "dim")
        yield from (_heat(each, f"{each.place.line:4} │ ", each.name.expandtabs(4)) for each in heats)
    if profile.functions:
        yield Text("\n  Functions", "dim")
        yield from (_heat(each, "", f"{each.name} ({where(each.place)})") for each in profile.functions)
    if profile.prospects and not optimization:
        yield Text("\nSuggestions, which `tf-hybrid-nb optimize` tries", "bold")
        for each in profile.prospects:
            covers = f"covers {speed.percent(each.share)}, so at most {ratio(each.at_most)}"
            yield _prose(f"{each.summary} ({where(each.place)}): {covers}.")
    yield Text()
    yield from (_remark(each) for each in profile.remarks if not optimization or each.kind != "advice")
    if optimization:
        yield from _optimization(optimization)


def _optimization(optimization: Optimization) -> Iterator[Text]:
    if optimization.attempts:
        yield Text("\nRewrites", "bold")
    for each in optimization.attempts:
        label, tone = speed.FATES[each.fate]
        details = "; ".join(filter(None, [speed.gain(each), each.message]))
        yield Text.assemble((f"  {label:9}", _TONES[tone]), log_line(f"{each.summary}: {details}"))
    yield Text(f"\n{speed.result_headline(optimization)}", "bold")
    if (remaining := optimization.remaining) and optimization.repair.edits:
        yield from _run(remaining, min(optimization.after / optimization.before, 1))
    yield from (_prose(f"Unsafe: {each}") for each in optimization.repair.changes)
    yield from (_prose(f"Note: {each}") for each in optimization.repair.notes)
    yield from map(_remark, remaining.remarks if remaining else ())


def _run(profile: Profile, length: float) -> Iterator[Text]:
    if profile.activities:
        yield Text("  ") + _bar(profile.activities, max(round(_BAR * length), 1))
        keys = (Text.assemble((_SHAPES[it], speed.COLOURS[it]), f" {words}") for it, words in speed.legend(profile))
        yield Text("  ") + Text("   ").join(keys)


def _bar(activities: Mapping[Activity, float], width: int) -> Text:
    return Text.assemble(*((_SHAPES[it] * n, speed.COLOURS[it]) for it, n in speed.widths(dict(activities), width)))


def _heat(heat: Heat, margin: str, text: str) -> Text:
    bar = _bar(heat.activities, _SMALL_BAR)
    bar.pad_right(_SMALL_BAR - len(bar))
    line = Text.assemble(f"  {speed.percent(heat.share):>4} ", bar, " ", (margin, "dim"), log_line(text))
    line.truncate(WIDTH + _SMALL_BAR, overflow="ellipsis")
    return line


def _remark(remark: Remark) -> Text:
    place = where(remark.place) if remark.place else ""
    return _prose(f"{place}: {remark.message}" if place else remark.message)


def _prose(text: str) -> Text:
    lines = textwrap.wrap(text, WIDTH, break_long_words=False, break_on_hyphens=False)
    return Text("\n".join(f"  {log_line(line)}" for line in lines))
