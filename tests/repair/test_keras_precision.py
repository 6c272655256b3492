"""A repair follows the float type that Keras computes in, however the notebook chooses it."""

import pytest
import tensorflow as tf
from keras.src.backend.common import global_state

from tests.repair.restructure.programs import agrees, notebook

CHOICES = {
    "floatx": ("tf.keras.backend.set_floatx('float64')", ""),
    "a policy": ("tf.keras.mixed_precision.set_global_policy('float64')", ""),
    "a mixed policy": ("tf.keras.mixed_precision.set_global_policy('mixed_bfloat16')", ""),
    "one layer": ("", "dtype='float64'"),
    "the default": ("", ""),
}


@pytest.fixture(autouse=True)
def default_precision():
    global_state.set_global_attribute("dtype_policy", None)  # as in a new process
    yield
    tf.keras.backend.set_floatx("float32")
    global_state.set_global_attribute("dtype_policy", None)


@pytest.mark.parametrize("name", CHOICES)
def test_doubles_from_numpy_meet_a_model(name):
    choice, option = CHOICES[name]
    program = f"""
        {choice}
        tf.keras.utils.set_random_seed(0)
        net = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1, {option})])
        def distance(x, y):
            error = net(x) - y
            return tf.cast(tf.reduce_max(tf.abs(error) * 2.0 + 1.0), tf.float32)
        result = [distance(np.eye(3), np.full((3, 1), i / 4)) for i in range(45)]
    """
    assert "@tf.function" in agrees(notebook(program))
