"""A Keras model is exported as `predict` runs it."""

import functools

import keras
import numpy as np
import pytest
import tensorflow as tf
import tf_keras
from keras.src.backend.tensorflow import rnn

from tests.runtime.export.using import note, served
from tf_hybrid_nb import export

pytestmark = pytest.mark.usefixtures("shared_process")

TILES = np.random.default_rng(0).random((8, 4, 4, 1), dtype="float32")


def augmented(library):
    layers = library.layers
    return library.Sequential([library.Input((4, 4, 1)), layers.RandomFlip(), layers.Flatten(), layers.Dense(3)])


class Plain(keras.Model):
    def __init__(self):
        super().__init__()
        self.inner = augmented(keras)

    def call(self, tiles, gain=1.0):
        return self.inner(tiles) * gain


class Ranked(Plain):
    def predict_step(self, data):
        return tf.argsort(self(data, training=False))


MODEL, LEGACY, PLAIN, RANKED = augmented(keras), augmented(tf_keras), Plain(), Ranked()
PLAIN(TILES), RANKED(TILES)


@pytest.mark.parametrize(
    ("function", "example", "path", "model"),
    [
        (MODEL, TILES, "m.tflite", MODEL),
        (MODEL, {"inputs": TILES, "training": False}, "m", MODEL),
        (MODEL.predict, {"x": TILES, "verbose": 0}, "m", MODEL),
        (LEGACY, TILES, "m", LEGACY),
        (PLAIN, {"tiles": TILES, "gain": 1.0}, "m", PLAIN),
        (PLAIN, {"tiles": TILES, "training": False}, "m", PLAIN),
        (PLAIN.call, (TILES, 1.0), "m", PLAIN),
    ],
)
def test_augmentation_is_off(function, example, path, model):
    report = export(function, path, example)
    np.testing.assert_allclose(served(report, TILES)["output_0"], model(TILES, training=False), atol=1e-5)
    assert report.values_compared
    assert all(each.startswith("Fixed in the graph") for each in report.notes)


@pytest.mark.parametrize("model", [MODEL, LEGACY, PLAIN])
def test_so_it_is_in_a_model_that_a_function_calls(model):
    report = export(lambda tiles: tf.tanh(model(tiles)), "m", TILES)
    np.testing.assert_allclose(served(report, TILES)["output_0"], tf.tanh(model(TILES, training=False)), atol=1e-5)
    assert report.values_compared
    assert note(report, "The function calls a Keras model without `training`")


def test_a_models_own_predict_step_is_what_the_file_does():
    np.testing.assert_array_equal(
        served(export(RANKED, "m", TILES), TILES)["output_0"], RANKED.predict(TILES, verbose=0)
    )


def test_training_mode_that_was_asked_for_is_kept_and_named():
    def noisy(tiles):
        return MODEL(tiles, training=True)

    assert "`return MODEL(tiles, training=True)`" in note(export(noisy, "a", TILES), "The file draws random numbers")
    flip = keras.layers.RandomFlip()
    assert note(export(lambda tiles: flip(tiles), "c", TILES), "The file draws random numbers")
    assert note(export(MODEL, "b", {"inputs": TILES, "training": True}), "The file draws random numbers")


@pytest.mark.parametrize("holder", [dict, lambda inputs: list(inputs.values())])
def test_inputs_given_by_name_stand_in_the_models_order(holder):
    inputs = {name: keras.Input((4, 4, 1), name=name) for name in ("z", "a")}
    model = keras.Model(holder(inputs), inputs["z"] - inputs["a"])
    assert [port.name for port in export(model, "m", {"a": TILES, "z": -TILES}).inputs] == ["inputs_z", "inputs_a"]


def test_a_tensor_condition_in_a_keras_2_layer_is_still_converted():
    class Gate(tf_keras.Model):
        def call(self, x):
            if tf.reduce_sum(x) > 0:
                return x * 2
            return -x

    gate = Gate()
    assert export(lambda x: gate(x), "m", [TILES, -TILES]).values_compared


def test_a_keyword_stays_a_keyword():
    def signed(x, shift=0.0, sign=1.0):
        return x * sign + shift

    @functools.wraps(signed)
    def by_name_only(x, **options):
        return signed(x, **options)

    report = export(by_name_only, "m", {"x": TILES, "shift": 2.0, "sign": tf.constant(-1.0)})
    np.testing.assert_allclose(served(report, TILES, 3.0)["output_0"], TILES * 3 + 2)


@pytest.mark.filterwarnings("ignore:.*does not support masking")
@pytest.mark.parametrize("path", ["m", "m.tflite"])
def test_a_kernel_with_a_gpu_exports_no_cudnn(monkeypatch, path):
    """The device check and the eager kernel are stand-ins. A graph would get the real op, which no CPU runs."""
    real, layers = tf.raw_ops.CudnnRNNV3, keras.layers

    def kernel(**arguments):
        if tf.executing_eagerly():
            raise tf.errors.NotFoundError(None, None, "no kernel")  # Keras then takes its plain loop
        return real(**arguments)

    tokens = np.array([[1, 2, 0], [3, 0, 0]], "int32")
    recurrent = [layers.Bidirectional(layers.LSTM(2, return_sequences=True)), layers.GRU(2)]
    model = keras.Sequential([keras.Input((3,), dtype="int32"), layers.Embedding(4, 2, mask_zero=True), *recurrent])
    expected = model(tokens)
    monkeypatch.setattr(rnn, "_is_gpu_available", lambda: True)
    monkeypatch.setattr(tf.raw_ops, "CudnnRNNV3", kernel)

    report = export(model, path, tokens)
    np.testing.assert_allclose(served(report, tokens)["output_0"], expected, atol=1e-5)
    assert "CudnnRNNV3" in str(tf.function(model).get_concrete_function(tokens).graph.as_graph_def())
