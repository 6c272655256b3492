"""What a profile and an optimization say. The HTML and the text both show this."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from tf_hybrid_nb.render.theme import Tone, unit
from tf_hybrid_nb.report import Activity, Attempt, Fate, Heat, Optimization, Profile
from tf_hybrid_nb.units import duration, ratio

LABELS: dict[Activity, str] = {
    "eager": "eager operations",
    "keras": "Keras's set-up",
    "tracing": "tracing",
    "graph": "graph calls",
    "input": "waiting for input",
    "device": "waiting for the device",
    "python": "other Python",
}
COLOURS: dict[Activity, str] = {  # they read on white and on black
    "eager": "#e8743b",
    "keras": "#d6a21e",
    "tracing": "#d1495b",
    "graph": "#2ea043",
    "input": "#3c82f0",
    "device": "#945ecf",
    "python": "#8a8f98",
}
FATES: dict[Fate, tuple[str, Tone]] = {
    "kept": ("kept", "good"),
    "beaten": ("beaten", "neutral"),
    "no-gain": ("no gain", "neutral"),
    "differs": ("differs", "bad"),
    "raises": ("raises", "bad"),
    "not-run": ("unproven", "fixable"),
}


def span(seconds: float) -> str:
    if seconds < 100:
        return duration(seconds)
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 else "<1%"


def profile_headline(profile: Profile) -> str:
    if profile.seconds == profile.measured or abs(profile.seconds / (profile.measured or 1) - 1) < 0.001:
        return f"The run takes {span(profile.seconds)}."
    return f"The whole run takes about {span(profile.seconds)}, going by {span(profile.measured)} of it."


def result_headline(optimization: Optimization) -> str:
    before, after = optimization.before, optimization.after
    if not optimization.repair.summary:
        return "No rewrite both agrees and gains." if optimization.attempts else "There is no rewrite to try."
    times = f"{span(before)} → {span(after)} for the whole run"
    return f"{times}, {ratio(before / after)} as fast. It agrees with the original."


def gain(attempt: Attempt) -> str:
    if attempt.after is None:
        return ""
    return f"{span(attempt.before)} → {span(attempt.after)}, {ratio(attempt.before / attempt.after)}"


def legend(profile: Profile) -> list[tuple[Activity, str]]:
    shown = sorted(profile.activities.items(), key=lambda each: -each[1])
    return [(each, f"{percent(share)} {LABELS[each]}") for each, share in shown if share >= 0.005]


def listings(profile: Profile) -> Iterator[tuple[str, list[Heat]]]:
    """The hot lines, by cell or module."""
    for title, heats in groupby(profile.lines, lambda it: unit(it.place.cell, it.place.execution_count, it.place.path)):
        yield title, list(heats)


def widths(activities: dict[Activity, float], whole: int) -> list[tuple[Activity, int]]:
    """Whole cells for each share, so that rounding does not add up."""
    found, before = [], 0.0
    for activity, share in activities.items():
        found.append((activity, round((before + share) * whole) - round(before * whole)))
        before += share
    return found
