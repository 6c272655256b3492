"""A channel with a small range is judged by that range, whatever stands beside it."""

import numpy as np
import pytest
import tensorflow as tf

from tests.runtime.export.using import failure
from tf_hybrid_nb import export
from tf_hybrid_nb.runtime.export.agreement import Pairs, Tolerance, check_values
from tf_hybrid_nb.runtime.export.channels import Channels, parts_of

pytestmark = pytest.mark.usefixtures("shared_process")

random = np.random.default_rng(0)
CELLS = random.normal(size=(64, 5, 8)).astype("float32")
W = tf.Variable(random.normal(size=(8, 6)).astype("float32") / 3)
WIDE = tf.Variable(random.normal(size=(40, 50)).astype("float32") / 6)
RARITY = np.linspace(0, -12, 50).astype("float32")


def boxes(cells):
    return tf.sigmoid(cells @ W[:, :4]) * 640


def scores(cells):
    return tf.sigmoid(cells @ W[:, 4:])


@tf.function
def detect(cells):
    return tf.concat([boxes(cells), scores(cells)], -1)


def scaled(cells):
    return tf.sigmoid(cells @ W) * [640, 640, 640, 640, 1, 1]


def logits(cells):
    return tf.reshape(cells, [-1, 40]) @ WIDE


@pytest.mark.parametrize(
    ("function", "cells", "where"),
    [
        (detect, CELLS, "output_0[:, :, "),
        (lambda cells: tf.transpose(scaled(cells), [0, 2, 1]), CELLS, "output_0[:, "),
        (lambda cells: tf.reshape(scaled(cells), [-1, 6]), CELLS, "output_0[:, "),
        (lambda cells: scaled(cells)[0, 0], CELLS[:, None], "output_0["),
        (lambda cells: detect(cells) + 0.0, CELLS, "output_0[:, :, "),
        (lambda cells: detect(cells[:, :1]), CELLS[:1], "output_0[:, :, 4:6]"),
        (lambda cells: tf.stack([boxes(cells)[..., :2], scores(cells)]), CELLS, "output_0[1, :, :, :]"),
        (lambda cells: (cells[:, 0] @ W) * [1, 1, 1, 1, 1, 1e-3], CELLS, "output_0[:, 5]"),
    ],
    ids=["joined", "channels first", "flat", "one sample", "hidden join", "one row", "stacked", "regression"],
)
def test_int8_that_wipes_out_a_channel_is_refused(function, cells, where):
    example = cells[0] if cells.ndim == 4 else cells[:4]
    report = failure(function, "m.tflite", example, data=cells, quantize="int8")
    assert f"the RMS error of `{where}" in report.problems[0].message
    assert report.files[1].outputs[0].relative_error > 0.5


@pytest.mark.parametrize(
    ("function", "cells"),
    [
        (lambda cells: (boxes(cells), scores(cells)), CELLS),
        (lambda cells: tf.nn.softmax(logits(cells) + RARITY), CELLS),
        (lambda cells: tf.concat([tf.sigmoid(logits(cells) + RARITY), logits(cells) / 9], 1), CELLS),
        (lambda cells: tf.nn.relu(logits(cells) + RARITY), CELLS),
        (logits, CELLS[:1]),
    ],
    ids=["separate outputs", "rare classes", "rare labels", "idle units", "one row"],
)
def test_int8_that_keeps_what_matters_passes(function, cells):
    assert export(function, "m.tflite", cells[:4], data=cells, quantize="int8").written


@tf.function(input_signature=[tf.TensorSpec([None, None, 6])])
def loosely_declared(both):
    return tf.concat([both, both[..., :1]], -1)


def rolled(cells):
    for _ in range(40):
        cells = tf.concat([cells[..., 1:], cells[..., :1]], -1)
    return cells


@pytest.mark.parametrize(
    "function",
    [lambda cells: detect(tf.reshape(cells, [4, 5, 8])), lambda cells: loosely_declared(detect(cells)), rolled],
    ids=["padded batch", "shape not known inside", "joined over and over"],
)
def test_any_way_of_joining_can_be_judged(function):
    assert export(function, "m", CELLS[:4], data=CELLS[:10]).values_compared


def judged(want, got, variant):
    pairs = Pairs("y", [want], [got])
    return check_values(pairs, pairs, Channels(np.array(1), has_rows=True), variant, Tolerance(1e-4)).failure


def test_a_float_file_is_judged_by_channel_too():
    want = random.random((20, 2)) * [5000, 1]
    assert "`y[:, 1]`" in judged(want, want + np.array([0, 0.2]), "float")
    assert judged(want, want * (1 + 1e-5), "float") is None
    steady = 1 + want * [1e-8, 1e-4]
    assert judged(steady, steady * (1 + 1e-5), "float") is None
    residual = want * [1, 1e-9]
    assert judged(residual, residual * [1, -1], "float") is None


def test_a_rare_class_or_a_column_of_integers_cannot_vanish_in_the_share_that_may_differ():
    mask = random.random((10, 20, 20)) < 0.02
    assert "has lost a value" in judged(mask, np.zeros_like(mask), "int8")
    assert judged(mask, mask ^ (random.random(mask.shape) < 0.01), "int8") is None
    counts = random.integers(1, 500, (30, 20))
    assert "`y[:, 3]` differs" in judged(counts, counts * (np.arange(20) != 3), "int8")


def test_parts_are_followed_through_calls_and_changes_of_shape():
    @tf.function
    def moved(both):
        return tf.reshape(tf.transpose(both, [0, 2, 1]), [-1, 30])

    graph = tf.function(lambda cells: moved(detect(cells))).get_concrete_function(tf.TensorSpec([None, 5, 8]))
    (parts,) = parts_of(graph.outputs[0])
    assert (len(set(parts[:20])), len(set(parts[20:])), parts[0] > 0 > parts[-1]) == (1, 1, True)
