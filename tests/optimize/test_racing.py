"""Which rewrite a race keeps, given how long each takes. The times are scripted, so that no test is timed."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.repair.restructure.programs import notebook
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.optimize import switches
from tf_hybrid_nb.optimize.options import FrontEnd, RaceOptions
from tf_hybrid_nb.optimize.program import Entrant, Program
from tf_hybrid_nb.optimize.racing import Race
from tf_hybrid_nb.optimize.runner import Runner
from tf_hybrid_nb.plan.versions import NOTHING
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.runtime.profile.sampling import Line, Sample, Samples
from tf_hybrid_nb.runtime.runs.job import InnerRun, Loop, LoopKey, Record, Stop, Value
from tf_hybrid_nb.settings import Settings

TRAINING = """
for i in range(1000):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.linalg.matvec(X, w) - Y))
    w.assign_sub(0.1 * tape.gradient(loss, w))
"""
SCORING = """
def score(x):
    return tf.reduce_mean(tf.square(tf.tanh(tf.linalg.matvec(x, w)) * 2.0 - 1.0) + 1.0)

result = [score(X) for _ in range(1000)]
"""


class Scripted(Program):
    """`seconds` is given the text, and how often that has run before."""

    def __init__(self, document, seconds, samples=None, **options):
        self.document, self.options, self.named_modules = document, RaceOptions(**options), 0
        self._seconds, self._samples, self._texts = seconds, samples or Samples(), []
        self.original = Entrant(NOTHING, document, [self.run(document)], lambda: self.run(document))

    def timed(self, repair, against):
        document = self.document.edited(repair.edits)
        return Entrant(repair, document, [self.run(document)], lambda: self.run(document))

    def run(self, document, **changes):
        text = "\n".join(document.texts)
        seconds = self._seconds(text, self._texts.count(text))
        record = Record(seconds, samples=self._samples, traced=set(switches.graphs(document)))
        self._texts.append(text)
        return record


def winner(cells, seconds, **options):
    race = Race(Scripted(notebook(*cells), seconds, **options), Settings(), FrontEnd())
    race.run()
    return "\n".join(race.best.document.texts)


def test_what_fell_short_of_the_margin_is_kept_once_the_rest_of_the_run_is_shorter():
    def seconds(text, _):
        training = 10 if "def train_steps" in text else 20 if "def train_step" in text else 200
        return training + (1 if "@tf.function\ndef score" in text else 100)

    text = winner([TRAINING, SCORING], seconds)
    assert "def train_steps" in text
    assert "@tf.function\ndef score" in text


def test_one_disturbed_run_does_not_bring_in_xla():
    def seconds(text, earlier):
        return 200 if "tf.function" not in text else 21 if "jit_compile" in text else 20 if earlier else 40

    text = winner([TRAINING], seconds, unsafe=True, fuse=False)
    assert ("@tf.function" in text, "jit_compile" in text) == (True, False)


def test_a_loop_that_a_graph_runs_is_not_judged_by_the_few_steps_of_the_original(tmp_path):
    opening = "import time\nimport tensorflow as tf\ntf.ones(1)\n"  # the first operation starts the runtime
    slow = f"{opening}for i in range(1000):\n    time.sleep(0.2)\n    tf.ones(2)\n"
    fused = f"{opening}steps = range(1000)\nfor _ in [0]:\n    tf.ones(len(steps))\n"
    with Runner(None) as runner:
        measured = Program(Document((Cell(slow),), folder=tmp_path), RaceOptions(), runner)
        entrant = measured.timed(Repair("Fuse", (Edit(0, 0, len(slow), fused),)), measured.original)
    ((key, steps),) = measured.original.record.cuts.items()
    assert entrant.record.loops[key].steps > steps


@pytest.mark.parametrize(("graph", "is_kept"), [(2, True), (12, False)])
def test_one_disturbed_run_of_the_original_does_not_count_as_a_gain(graph, is_kept):
    def seconds(text, earlier):
        return graph if "tf.function" in text else 10 if earlier else 20

    race = Race(Scripted(notebook(TRAINING), seconds, fuse=False), Settings(), FrontEnd())
    race.run()
    assert [(each.before, each.fate == "kept") for each in race.attempts] == [(10, is_kept)]


@pytest.mark.parametrize(("fused", "is_kept"), [(14, True), (19, False)])
@pytest.mark.parametrize("slowdown", [0.6, 1, 1.8])
def test_the_choice_holds_when_the_machine_changes_its_speed(slowdown, fused, is_kept):
    pace = [1]

    def seconds(text, _):
        if "def train_steps" in text:
            pace[0] = slowdown
        return pace[0] * (fused if "def train_steps" in text else 20 if "def train_step" in text else 200)

    assert ("def train_steps" in winner([TRAINING], seconds)) == is_kept


@pytest.mark.parametrize(("graph", "runs"), [(2, 3), (8, 1)])
def test_a_close_result_is_not_repeated_at_length(monkeypatch, graph, runs):
    spent = []

    def seconds(text, _):
        spent.append(0.86 * graph if "def train_steps" in text else graph if "def train_step" in text else 25)
        return spent[-1]

    monkeypatch.setattr("tf_hybrid_nb.optimize.racing.time", SimpleNamespace(monotonic=lambda: sum(spent)))
    winner([TRAINING], seconds)
    assert spent.count(0.86 * graph) == runs


def test_one_disturbed_run_does_not_lose_a_fused_loop():
    def seconds(text, earlier):
        return (16 if earlier else 20.5) if "def train_steps" in text else 20 if "def train_step" in text else 200

    assert "def train_steps" in winner([TRAINING], seconds)


@pytest.mark.parametrize(("fused", "is_kept"), [([22, 19, 24, 14], True), ([19, 19, 14, 14], False)])
def test_a_result_is_measured_more_often_where_the_runs_lie_far_apart(fused, is_kept):
    def seconds(text, earlier):
        if "def train_steps" in text:
            return fused[min(earlier, 3)]
        return 20 if "def train_step" in text else 200

    assert ("def train_steps" in winner([TRAINING], seconds)) == is_kept


@pytest.mark.parametrize(("untuned", "is_kept"), [(19.9, True), (20.5, False)])
def test_the_autotuner_is_turned_off_unless_that_is_slower(untuned, is_kept):
    def seconds(text, _):
        return untuned if "no_autotune" in text else 20

    waiting = Samples(Counter([Sample((Line(1, 1, ""),), "input", True)]))
    text = winner(["for x, y in dataset:\n    pass"], seconds, samples=waiting)
    assert ("batch(8).with_options(no_autotune)" in text) == is_kept


def test_a_fused_loop_that_lost_to_the_autotuners_wait_is_tried_again_without_it():
    def seconds(text, _):
        fused = 15 if "no_autotune" in text else 28
        return fused if "def train_steps" in text else 19 if "no_autotune" in text else 20 if "def " in text else 200

    lines = tuple(Line(1, number, "") for number in range(1, 30))
    samples = Samples(Counter([Sample(lines, "input", True), Sample(lines, "eager", False)]))
    assert "def train_steps" in winner([TRAINING], seconds, samples=samples)


@pytest.mark.parametrize(
    ("stop", "fate"), [(None, "differs"), (Stop(0, "died", "its process died of SIGKILL"), "not-run")]
)
def test_a_rewrite_is_called_wrong_only_if_the_run_with_other_rounding_has_worked(stop, fate):
    class Drifting(Scripted):
        def run(self, document, mode="timed", **changes):
            weight = Value("variable", "()", (1.001 if "tf.function" in "".join(document.texts) else 1.0,), 1e-4)
            return replace(super().run(document), values={"`w`": weight}, stop=stop if mode == "nudged" else None)

    measured = Drifting(notebook(TRAINING), lambda text, _: 5 if "tf.function" in text else 20, fuse=False)
    race = Race(measured, Settings(), FrontEnd())
    race.run()
    (attempt,) = race.attempts
    assert (attempt.fate, race.best) == (fate, measured.original)
    assert "`w` differs" in attempt.message
    assert ("SIGKILL" in attempt.message) == bool(stop)


def test_what_is_said_of_a_loser_fits_the_winners_later_runs():
    plain = 30

    def seconds(text, _):
        return 200 if "tf.function" not in text else 27 if "jit_compile" in text else plain

    measured = Scripted(notebook(TRAINING), seconds, unsafe=True, fuse=False)
    race = Race(measured, Settings(), FrontEnd())
    race.run()
    assert [(each.after, "further 15%" in each.message) for each in race.attempts] == [(30, False), (27, True)]
    plain = 20
    measured.time_again(race.best, len(race.best.runs) + 1)
    assert [(each.after, each.message) for each in race.attempts] == [(20, ""), (27, "")]


def test_repeated_runs_count_with_their_least_work_and_their_mean_wait():
    runs = [Record(10), Record(13), Record(14, idle=3)]
    assert Entrant(NOTHING, Document(()), runs).seconds(scale=2) == pytest.approx(2 * (10 + 1))


def test_every_figure_of_a_race_counts_the_longer_episodes_that_only_the_fastest_text_reached():
    outer, inner = LoopKey(1, "range(1000)", 0), LoopKey(1, "while alive", 0)

    class Lengthening(Scripted):
        def run(self, document, **changes):
            record, is_cut = super().run(document), "tf.function" not in "".join(document.texts)
            runs = [InnerRun(at, 20 if at < 100 else 60, 0.02) for at in range(100 if is_cut else 1000)]
            cut = {"cut_at": 100, "length": 1000} if is_cut else {}
            record.loops = {outer: Loop(1, 4, "", steps=len(runs), inner={inner: runs}, **cut)}
            return record

    measured = Lengthening(notebook(TRAINING), lambda text, _: 5 if "tf.function" in text else 20, fuse=False)
    race = Race(measured, Settings(), FrontEnd())
    race.run()
    assert race.in_hindsight(measured.original) == pytest.approx(56)
    assert [(each.before, each.after) for each in race.attempts if each.fate == "kept"] == [pytest.approx((56, 5))]


class WithoutOneDnn(Scripted):
    def run(self, document, **changes):
        return replace(super().run(document), lacks_onednn="ONEDNN" not in "".join(document.texts))


@pytest.mark.parametrize(
    ("xla", "onednn", "unsafe", "kept"),
    [
        (30, 10, True, "ONEDNN"),
        (15, 10, True, "ONEDNN"),
        (10, 15, True, "jit_compile"),
        (30, 18, True, ""),
        (9, 9, False, ""),
    ],
)
def test_onednn_has_to_beat_the_margin_and_xla(xla, onednn, unsafe, kept):
    def seconds(text, _):
        return (
            200 if "tf.function" not in text else xla if "jit_compile" in text else onednn if "ONEDNN" in text else 20
        )

    lines = tuple(Line(1, number, "") for number in range(1, 30))
    samples = Samples(Counter([Sample(lines, "graph", True), Sample(lines, "eager", False)]))
    race = Race(WithoutOneDnn(notebook(TRAINING), seconds, samples, unsafe=unsafe, fuse=False), Settings(), FrontEnd())
    race.run()
    assert "".join(each for each in ("ONEDNN", "jit_compile") if each in "".join(race.best.document.texts)) == kept


def test_a_slow_run_with_onednn_does_not_rule_out_xla_on_the_fused_loop():
    def seconds(text, _):
        plain, compiled = (8, 3) if "def train_steps" in text else (20, 10)
        return 200 if "tf.function" not in text else compiled if "jit_compile" in text else plain

    race = Race(WithoutOneDnn(notebook(TRAINING), seconds, unsafe=True), Settings(), FrontEnd())
    race.run()
    assert race.seconds == 3


def test_a_module_that_configures_tensorflow_does_so_in_the_first_run_too(tmp_path):
    (tmp_path / "config.py").write_text("import os\nos.environ['TF_ENABLE_ONEDNN_OPTS'] = '1'")
    code = "import config\nfrom tensorflow.python.framework import test_util\nis_on = int(test_util.IsMklEnabled())"
    with Runner(None) as runner:
        measured = Program(Document((Cell(code),), folder=tmp_path), RaceOptions(), runner)
    assert measured.original.record.values["`is_on`"].numbers == (1,)


@pytest.mark.parametrize("hot_line", [4, 6])
def test_work_that_the_text_makes_look_small_is_raced_if_the_profile_shows_it_hot(hot_line):
    cell = """
    model = tf.keras.Sequential([tf.keras.Input([3]), tf.keras.layers.Dense(1)])
    days, forecasts = np.load("days.npy"), []
    for day in range(len(days)):
        forecast = model(X)
        forecasts.append(float(forecast.numpy().mean()))
        print(day)
    """
    samples = Samples(Counter([Sample((Line(1, hot_line, ""),), "eager", False)]))
    text = winner([cell], lambda text, _: 2 if "tf.function" in text else 20, samples=samples)
    assert ("@tf.function" in text) == (hot_line == 4)
