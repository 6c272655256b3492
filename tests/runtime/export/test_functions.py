"""Signatures, what cannot be exported, and that exporting changes nothing."""

import os
from typing import NamedTuple

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
import tf_keras

from tf_hybrid_nb import ExportError, export

pytestmark = pytest.mark.usefixtures("shared_process")

X = np.random.default_rng(0).normal(size=(4, 3)).astype("float32")
W = tf.Variable(np.ones((3, 2), "float32"))


def problem(*args, **options):
    with pytest.raises(ExportError) as raised:
        export(*args, **options)
    assert os.listdir() == []
    return raised.value.report.problems[0]


def ports(listed):
    return {port.name: (port.dtype, port.shape) for port in listed}


class Pair(NamedTuple):
    low: tf.Tensor
    high: tf.Tensor


def test_nested_arguments_and_results_get_names():
    def combine(X, extra, *, gain):
        return {"range": Pair(X - extra["a b"], X + extra["c"][1]), "both": (X * gain, None), "0": 1.5}

    report = export(combine, "m.tflite", {"X": X, "extra": {"a b": X, "c": [0.0, X]}, "gain": tf.constant(2.0)})
    assert ports(report.inputs) == {
        **dict.fromkeys(["X", "extra_a_b", "extra_c_1"], ("float32", (None, 3))),
        "gain": ("float32", ()),
    }
    assert set(ports(report.outputs)) == {"range_low", "range_high", "both_0", "output_0"}


def test_what_varies_between_calls_is_free():
    report = export(
        lambda x, scale, power: tf.reduce_sum(x, 1) ** power * scale, "m", [(X, 1.0, 2), (X[:, :2], 2.0, 2)]
    )
    assert ports(report.inputs) == {"x": ("float32", (None, None)), "scale": ("float32", ())}
    assert "`power=2`" in report.notes[0]


def test_a_model_with_two_inputs_takes_lists():
    inputs = [keras.Input((3,)), keras.Input((1,))]
    model = keras.Model(inputs, {"p": keras.layers.Dense(1, "sigmoid")(keras.layers.concatenate(inputs))})
    truth = np.ravel(model([X, X[:, :1]])["p"]) > 0.5
    report = export(model, "m", [X[:2], X[:2, :1]], data=[X, X[:, :1]], labels=truth)
    assert ports(report.inputs) == {"inputs_0": ("float32", (None, 3)), "inputs_1": ("float32", (None, 1))}
    assert report.files[0].outputs[0].scores[0].exported == 1


def test_a_method_keeps_its_input_signature_and_is_traced_afresh():
    class Scaler(tf.Module):
        gain = 1.0

        @tf.function(input_signature=[tf.TensorSpec([None, None], tf.float32)])
        def scale(self, x):
            return x * self.gain if tf.reduce_sum(x) > 0 else -x

    scaler = Scaler()
    scaler.scale(X)
    scaler.gain = 3.0
    assert ports(export(scaler.scale, "m", [[1, 2]]).inputs) == {"x": ("float32", (None, None))}
    loaded = tf.saved_model.load("m")
    assert loaded.signatures["serving_default"](x=tf.ones((1, 1)))["output_0"] == 3
    assert scaler.scale(tf.ones((1, 1))) == 1


def test_numpy_float64_becomes_float32_where_the_graph_needs_it():
    report = export(lambda x: x @ W, "m.tflite", X.astype("float64"), data=pd.DataFrame(X))
    assert ports(report.inputs) == {"x": ("float32", (None, 3))}


def test_a_branch_on_the_static_batch_size_fixes_the_batch():
    report = export(lambda x: x * 2 if x.shape[0] == 4 else x, "m", X)
    assert report.inputs[0].shape == (4, 3)
    assert "with a free one the file failed validation" in report.notes[0]


def test_a_vocabulary_file_travels_with_the_model(tmp_path_factory):
    vocabulary = tmp_path_factory.mktemp("words") / "words.txt"
    vocabulary.write_text("cat\ndog\n")
    table = tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer(str(vocabulary), tf.string, -2, tf.int64, -1), -1)
    export(lambda words: {"ids": table.lookup(words), "upper": tf.strings.upper(words)}, "m", ["dog", "emu"])
    assert os.listdir("m/assets") == ["words.txt"]
    export(lambda x: x * 2, "m", X, force=True)
    assert os.listdir("m/assets") == []


def test_a_fused_lstm_says_that_it_keeps_state():
    model = tf_keras.Sequential([tf_keras.Input((4, 3)), tf_keras.layers.LSTM(2)])
    report = export(model, "m.tflite", [X[None], -X[None]])
    assert "reset_all_variables" in report.notes[-1]


def test_random_outputs_are_not_compared_and_not_seeded():
    report = export(lambda x: {"noisy": x + tf.random.normal(tf.shape(x)), "mean": x * 2}, "m", X)
    assert {check.name: check.max_error for check in report.files[0].outputs} == {"mean": 0, "noisy": None}
    assert "the values of `noisy` were not compared" in report.notes[0]
    first, second = tf.saved_model.load("m"), tf.saved_model.load("m")
    draws = [model.signatures["serving_default"](x=tf.constant(X))["noisy"] for model in (first, second)]
    assert np.any(draws[0] != draws[1])


def test_state_is_saved_as_it_is_and_left_as_it_was():
    model = keras.Sequential([keras.layers.Dense(2), keras.layers.BatchNormalization(), keras.layers.Dropout(0.5)])
    count, log = tf.Variable(5.0), []

    def train_mode(x):
        log.append(np.random.rand())
        return model(x, training=True) + count.assign_add(1.0)

    state = np.random.get_state()[1:3]
    report = export(train_mode, "m", [X, X + 1])
    assert any("created variables" in note for note in report.notes)
    assert any("Each call changes variables at `return model(x" in note for note in report.notes)
    assert (model.built, float(count), log) == (False, 5.0, [])
    np.testing.assert_equal(np.random.get_state()[1:3], state)


def best_class(x):
    return np.argmax(tf.matmul(x, W).numpy(), axis=1)


def chatty(x):
    print("called")
    return tf.matmul(x, W)


def test_a_function_that_returns_an_array_is_repaired():
    assert ports(export(best_class, "m", X, unsafe_fixes=True).outputs) == {"output_0": ("int64", (None,))}


def test_a_print_does_not_stand_in_the_way(capsys):
    assert export(chatty, "m.tflite", tf.constant(X)).written
    assert capsys.readouterr().out == ""


def test_python_in_the_graph_is_reported_at_its_line():
    def helper(x):
        return tf.numpy_function(np.sort, [x], tf.float32)

    def outer(x):
        if tf.reduce_sum(x) > 0:
            x = helper(x)
        return x

    found = problem(outer, "m", X)
    assert (found.kind, found.place.line) == ("unexportable", helper.__code__.co_firstlineno + 1)
    assert found.excerpt == "return tf.numpy_function(np.sort, [x], tf.float32)"


def test_an_op_that_tflite_lacks_is_reported_at_its_line():
    def spectrum(x):
        x = x * 2
        return tf.linalg.svd(x, compute_uv=False)

    found = problem(spectrum, "m.tflite", X)
    assert found.message.startswith("TFLite has no `Svd` op")
    assert found.excerpt == "return tf.linalg.svd(x, compute_uv=False)"
    assert export(spectrum, "m", X).written


def test_a_training_step_is_reported_at_its_optimizer_but_a_gradient_is_fine():
    optimizer = keras.optimizers.Adam()

    def gradient(x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.matmul(x, W))
        return tape.gradient(loss, W)

    def train(x):
        optimizer.apply_gradients([(gradient(x), W)])

    found = problem(train, "m", X)
    assert "training step" in found.message
    assert found.excerpt == "optimizer.apply_gradients([(gradient(x), W)])"
    assert (optimizer.built, float(tf.reduce_sum(W))) == (False, 6)
    assert export(gradient, "m", X).written


batches = iter(tf.data.Dataset.from_tensors(X).repeat())


@pytest.mark.parametrize(
    ("function", "examples", "kind", "message"),
    [
        (lambda x: pd.DataFrame(x).mean().to_numpy(), tf.constant(X), "unexportable", "cannot become a graph"),
        (lambda x: x + next(batches), X, "unexportable", "such as an iterator"),
        (lambda x: None, X, "unexportable", "returns no tensor"),
        (lambda x: object(), X, "unexportable", "`output_0` is a `object`"),
        (lambda x: x, tf.ragged.constant([[1], []]), "unexportable", "RaggedTensor"),
        (lambda x: tf.matmul(x, x), X, "fails-eagerly", "fails eagerly on `x` of shape (4, 3)"),
        (lambda x: open("log", "w").close(), X, "not-run", "writes a file"),
        (lambda x, y: x, X, "usage", "missing a required argument"),
        (lambda x, flag: x, [(X, True), (X, False)], "usage", "`flag` differs between the calls"),
        (lambda x: x, [X, X[0]], "usage", "in different calls"),
        (lambda x: x, X[:0], "usage", "empty batch"),
        (lambda x: x, [], "usage", "`examples` is empty"),
        (X, X, "usage", "Pass the function"),
    ],
)
def test_other_obstacles_are_named(function, examples, kind, message):
    found = problem(function, "m", examples)
    assert (found.kind, message in found.message) == (kind, True), found
