"""When values are compared, what the report calls the file, and the state that it keeps."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

from tests.runtime.export.using import failure, note
from tf_hybrid_nb import export
from tf_hybrid_nb.render.export import export_section

pytestmark = pytest.mark.usefixtures("shared_process")

X = np.random.default_rng(0).random((4, 3), dtype="float32")
EXPLORING = tf.Variable(False)
TEMPERATURE, UNUSED = 0.5, 7
SETTINGS = {"shift": np.ones(3, "float32"), "other": 1}


def noisy_if_negative(x):
    if tf.reduce_min(x) < 0:
        x += tf.random.normal(tf.shape(x))
    return x


@tf.function
def both(x):
    return x * 2, x + tf.random.normal(tf.shape(x))


def act(x):
    return tf.cond(EXPLORING, lambda: both(x)[1], lambda: x)


def compared(report):
    return {check.name: check.compared for check in report.files[0].outputs}


@pytest.mark.parametrize("function", [noisy_if_negative, act, lambda x: both(x)[0]])
def test_a_call_that_draws_nothing_into_its_result_is_compared(function):
    report = export(function, "m", X)
    assert (report.files[0].outputs[0].max_error, report.values_compared) == (0, True)
    assert "validated" in repr(report)


def test_a_wrong_file_cannot_hide_behind_a_draw_that_is_not_made():
    stream = np.random.default_rng(0)
    assert failure(lambda x: noisy_if_negative(x) + stream.normal(), "m", X).problems[0].kind == "validation"


def test_a_draw_from_a_generator_is_repeated_by_the_file_and_named():
    generator = tf.random.Generator.from_seed(1)
    report = export(lambda x: x + generator.normal([3]), "m", X)
    assert report.values_compared
    assert note(report, "The file draws random numbers")


def rarely_random(x):
    return x + 1 if tf.random.uniform([]) < 1e-6 else x


def through_a_variable(x, last=tf.Variable(0.0)):  # noqa: B008
    last.assign(tf.random.normal([]))
    return x + last


@pytest.mark.parametrize(
    ("function", "examples", "reason"),
    [
        (noisy_if_negative, [X, -X], "draws random numbers at `x += tf.random.normal(tf.shape(x))`"),
        (rarely_random, X, "draws random numbers"),
        (through_a_variable, X, "draws random numbers"),
        (both.get_concrete_function(tf.TensorSpec([None, 3])), tf.constant(X), "draws random numbers"),
        (lambda x: tf.boolean_mask(x, x > 5), X, "No call gave any value in `output_0`"),
    ],
)
def test_a_file_whose_values_were_not_compared_is_not_called_validated(function, examples, reason):
    report = export(function, "m", examples, allow_side_effects=True)
    section = export_section(report)
    assert "validated" not in section.text + section.html + json.dumps(section.json)
    assert section.json["export"]["values_compared"] is False
    assert any(reason in each for each in report.notes)


class Pilot:
    def __init__(self):
        self.seen, self.limits, self.log, self.rate = 60, SimpleNamespace(top=2.5), [], tf.Variable(0.25)
        self.weights = tf.Variable(X[0])

    def steer(self, x, greedy):
        self.log.append(greedy)
        made = SimpleNamespace(gain=3)
        if tf.reduce_sum(x) < 0:
            x = x + SETTINGS["shift"]
        return tf.minimum(x * self.weights * self.rate * made.gain / TEMPERATURE + self.seen * np.pi, self.limits.top)


def test_the_state_that_the_file_keeps_is_listed():
    fixed = note(export(Pilot().steer, "m", (X, True)), "Fixed in the graph")
    assert set(fixed.split("`")[1::2]) == {
        *("greedy=True", "SETTINGS['shift']", "TEMPERATURE=0.5"),
        *("self.rate", "self.seen=60", "self.limits.top=2.5"),
    }


def test_so_is_what_a_closure_holds():
    def make(threshold):
        return lambda x: x > threshold

    assert "`threshold=0.25`" in note(export(make(0.25), "m", X), "Fixed in the graph")
