from dataclasses import replace

import pytest

from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.report import Edit, FileReport, Finding, FunctionReport, Place, Repair, Restructuring, Timing, Trial
from tf_hybrid_nb.runtime.trial.verdicts import accepted, judged, with_xla

PLACE = Place(1, 1, 1, 2, index=0)
FINDING = Finding("unseen-code", "It calls `g`.", PLACE, "unknown")


def function(verdict, name="f", trial=None):
    return FunctionReport(name, PLACE, False, verdict, True, (FINDING,), conversion=Repair("", ()), trial=trial)


def timed(speedup, best="graph"):
    return Trial("agrees", timings=(Timing(best, speedup=speedup),), best=best)


@pytest.mark.parametrize(
    ("before", "trial", "after"),
    [
        ("ready", Trial("differs"), "blocked"),
        ("ready", Trial("raises"), "blocked"),
        ("ready", Trial("retraces"), "blocked"),
        ("ready", Trial("fails-eagerly"), "ready"),
        ("uncertain", Trial("agrees"), "ready"),
        ("uncertain", Trial("agrees", values_compared=False), "uncertain"),
        ("uncertain", Trial("not-run"), "uncertain"),
        ("fixable", Trial("agrees", repaired=True), "fixable"),
        ("fixable", Trial("differs", repaired=True), "blocked"),
        ("blocked", Trial("agrees"), "blocked"),
    ],
)
def test_a_trial_overrules_or_settles_and_erases_no_finding(before, trial, after):
    result = judged(function(before), trial)
    assert (result.verdict, result.findings) == (after, (FINDING,))
    assert (result.conversion is None) == (after == "blocked" != before)


def test_only_what_agrees_and_gains_is_accepted():
    functions = (
        function("ready", "fast", timed(3)),
        function("ready", "untimed", Trial("agrees")),
        function("ready", "slow", timed(None, "eager")),
        function("ready", "untried"),
        function("ready", "refused", Trial("not-run")),
        function("blocked", "unreached", Trial("agrees")),
        function("ready", "twice", Trial("agrees")),
        function("blocked", "twice", Trial("differs")),
    )
    assert accepted(FileReport(None, functions=functions)) == {"fast", "untimed"}


@pytest.mark.parametrize(("fused", "winner"), [(timed(40), "steps"), (timed(2), "step"), (Trial("differs"), "step")])
def test_of_two_rewrites_of_one_loop_the_faster_wins(fused, winner):
    extract = Restructuring("extract", "step", "", PLACE, Repair("", (Edit(0, 5, 9, "a"),)), timed(5))
    fuse = Restructuring("fuse", "steps", "", PLACE, Repair("", (Edit(0, 0, 20, "b"),)), fused)
    elsewhere = replace(extract, name="other", repair=Repair("", (Edit(1, 5, 9, "a"),)))
    assert accepted(FileReport(None, restructurings=(extract, fuse, elsewhere))) == {winner, "other"}


@pytest.mark.parametrize(
    ("decorator", "expected"),
    [
        ("@tf.function", "@tf.function(jit_compile=True)"),
        ("@function()", "@function(jit_compile=True)"),
        ("@tf.function(reduce_retracing=True)", "@tf.function(jit_compile=True, reduce_retracing=True)"),
    ],
)
def test_xla_goes_into_the_winners_decorator_and_is_unsafe(decorator, expected):
    document = Document((Cell("def f(): ...\ndef g(): ...\n"),))
    repair = Repair("", (Edit(0, 0, 0, decorator + "\n"), Edit(0, 13, 13, "@tf.function\n")))
    report = FileReport(None, functions=(function("ready", "f", timed(9, "xla")), function("ready", "g", timed(3))))
    compiled = with_xla(document, repair, report)
    assert document.edited(compiled.edits).cells[0].source == f"{expected}\ndef f(): ...\n@tf.function\ndef g(): ...\n"
    assert compiled.safety == "unsafe"


def test_xla_goes_along_when_the_graph_is_made_anew():
    renewal = "f = tf.function(f.python_function{})\ng = tf.function(g.python_function)\n"
    report = FileReport(None, functions=(function("ready", "f", timed(9, "xla")), function("ready", "g", timed(3))))
    compiled = with_xla(Document((Cell(""),)), Repair("", (Edit(0, 0, 0, renewal.format("")),)), report)
    assert compiled.edits[0].text == renewal.format(", jit_compile=True")
