"""The figures themselves are checked by benchmarks/trial_timing.py. Here, the clock is the test's own."""

import types

import pytest

from tests.runtime.scratch import Scratch
from tf_hybrid_nb.runtime.sandbox import graphs
from tf_hybrid_nb.runtime.trial import running, subject, timing
from tf_hybrid_nb.runtime.trial.calls import evaluated
from tf_hybrid_nb.runtime.trial.capture import Recording

STEP = """
@tf.autograph.experimental.do_not_convert
def spend(eager, graph, tracing):
    clock.advance(eager if tf.executing_eagerly() else tracing)
    if not tf.executing_eagerly():
        tf.numpy_function(lambda: clock.advance(graph), [], [])
def f(eager, graph, tracing):
    spend(eager, graph, tracing)
    return tf.ones([])
"""


@pytest.fixture
def timed_scratch(monkeypatch):
    now = [0.0]
    clock = types.ModuleType("tensorflow.clock")  # a library's state is not put back
    clock.perf_counter, clock.advance = lambda: now[0], lambda seconds: now.__setitem__(0, now[0] + seconds)
    for module in (graphs, running, subject, timing):
        monkeypatch.setattr(module, "time", clock)
    return lambda *cells: Scratch(STEP, *cells, clock=clock)


@pytest.fixture
def timed(timed_scratch):
    def run(call, **totals):
        scratch = timed_scratch()
        now = scratch["clock"].perf_counter
        recording = Recording(evaluated(call, scratch.names), **totals)
        started = now()
        return scratch.session(benchmark=True, budget=2).try_function(recording, None), now() - started

    return run


def test_speed_up_tracing_cost_and_payback(timed):
    trial, seconds = timed("f(0.02, 0.005, 0.1)")
    eager, graph = trial.timings
    assert (eager.median, graph.median, graph.tracing) == pytest.approx((0.02, 0.005, 0.1))
    assert (trial.speedup, graph.payback_calls, trial.best, trial.device) == (pytest.approx(4), 7, "graph", "CPU:0")
    assert trial.message.endswith("It is 4.0× faster on CPU:0, and pays back its tracing after 7 calls.")
    assert 1.5 < seconds < 2.6


@pytest.mark.parametrize(
    ("call", "totals", "words"),
    [
        ("f(0.01, 0.03, 0.1)", {}, "3.0× slower on CPU:0, so leave it eager"),
        ("f(0.02, 0.0195, 0.1)", {}, "within the noise"),
        ("f(0.02, 0.005, 0.1)", {"total_calls": 6}, "too short to pay back 100 ms of tracing"),
        ("f(0.02, 0.005, 0.1)", {"total_seconds": 0.1}, "too short to pay back"),
    ],
)
def test_what_does_not_gain_is_left_eager(timed, call, totals, words):
    trial, _ = timed(call, **totals)
    assert (trial.outcome, trial.best) == ("agrees", "eager")
    assert words in trial.message


def test_an_op_that_xla_lacks_is_a_result():
    trial = Scratch("def f(x):\n    return tf.strings.length(tf.as_string(x))").trial(
        "f(tf.ones(2))", benchmark=True, xla=True, budget=0.05
    )
    xla = trial.timings[2]
    assert (trial.outcome, xla.outcome, xla.median) == ("agrees", "raises", None)
    assert "XLA has no `AsString` op" in xla.message


def test_dropout_is_compared_under_xla():
    scratch = Scratch(
        "drop, g = keras.layers.Dropout(0.5), tf.random.Generator.from_seed(1)",
        "def f(x):\n    return drop(x, training=True) + tf.nn.dropout(x, 0.5) + g.normal([30])",
    )
    trial = scratch.trial("f(tf.ones(30))", benchmark=True, xla=True, budget=0.05)
    assert [(timing.outcome, timing.median > 0) for timing in trial.timings] == [("agrees", True)] * 3, trial
    assert trial.notes == ()


@pytest.mark.parametrize("initialiser", ["'glorot_uniform'", "lambda shape, dtype: tf.random.normal(shape)"])
def test_a_layer_that_is_not_built_yet_is_tried_under_xla(initialiser):
    scratch = Scratch(f"layer = keras.layers.Dense(99, kernel_initializer={initialiser})", "f = lambda x: layer(x)")
    trial = scratch.trial("f(tf.ones([1, 3]))", benchmark=True, xla=True, budget=0.05)
    assert [timing.outcome for timing in trial.timings] == ["agrees"] * 3, trial


def test_xla_that_differs_is_not_timed():
    scratch = Scratch("def f(x):\n    tf.debugging.assert_positive(x)\n    return x")
    recording = scratch.record("f", "f(tf.ones([]))\ntry: f(-tf.ones([]))\nexcept Exception: pass")
    trial = scratch.session(benchmark=True, xla=True, budget=0.05).try_function(recording, None)
    assert (trial.outcome, trial.timings[2].outcome) == ("agrees", "differs")
    assert trial.best != "xla"


def test_the_calls_that_take_the_time_are_timed(timed_scratch):
    scratch = timed_scratch(
        "seen = []\ndef learn():\n    if len(seen) < 20:\n        return None\n    return f(0.02, 0.005, 0.1)"
    )
    recording = scratch.record("learn", "for i in range(40):\n    seen.append(i)\n    learn()")
    repair = scratch.repair(("def f(", "@tf.function\ndef f("), ("return None", "return"))
    trial = scratch.session(benchmark=True, budget=2).try_function(recording, repair)
    assert trial.speedup == pytest.approx(4), trial
