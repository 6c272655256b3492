import re

from tf_hybrid_nb.render.trial import trial_html, trial_text
from tf_hybrid_nb.report import Place, Timing, Trial

BENCHMARK = Trial(
    "agrees",
    "It agrees.",
    timings=(
        Timing("eager", median=0.008, low=0.0079, high=0.0083),
        Timing("graph", median=0.0004, low=0.00039, high=0.00042, speedup=20, tracing=0.31, payback_calls=41),
        Timing("xla", "raises", "XLA has no `AsString` op."),
    ),
)


def test_text():
    assert trial_text(BENCHMARK).split("\n") == [
        "Trial: agrees. It agrees.",
        "  eager ████████████████████ 8 ms (7.9 ms – 8.3 ms)",
        "  graph █                    400 µs (390 µs – 420 µs) 20× faster; tracing 310 ms, paid back after 41 calls",
        "  XLA   XLA has no `AsString` op.",
    ]


def test_the_bars_are_in_proportion_and_use_nothing_that_the_sanitiser_removes():
    html = trial_html(BENCHMARK)
    assert re.findall(r"width:([\d.]+)%", html) == ["100.0", "5.0"]
    assert not re.search(r"<svg|<style|var\(|currentColor|data-", html)


def test_the_users_text_stays_text():
    hostile = "<img src=x onerror=alert(1)>\x1b[2J"
    place = Place(2, 1, 2, 9, path=f'"{hostile}')
    trial = Trial(
        "raises", hostile, place=place, excerpt=hostile, notes=(hostile,), timings=(Timing("xla", message=hostile),)
    )
    assert "<img" not in trial_html(trial)
    assert "\x1b" not in trial_text(trial)
