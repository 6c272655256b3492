"""Layers that a step freezes and thaws, and a decorator on a layer's `call`."""

import pytest

from tests.repair.fixes.outcomes import converted, findings
from tests.repair.harness import assert_same, fixed, notebook, run, text_of
from tf_hybrid_nb import engine

GAN = """
keras.utils.set_random_seed(0)
tf.random.set_seed(None)
Dense = keras.layers.Dense
maker = keras.Sequential([keras.Input((3,)), Dense(2)])
critic = keras.Sequential([keras.Input((2,)), Dense(4), keras.layers.BatchNormalization(), Dense(1)])
for_maker, for_critic = keras.optimizers.SGD(0.01), keras.optimizers.SGD(0.01)
z = tf.reshape(tf.sin(tf.range(12.0)), (4, 3))

def set_trainable(model, flag):
    for layer in model.layers:
        layer.trainable = flag
"""
UPDATES = """
    {before}
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((critic(maker(z), training=True) - 1) ** 2)
    for_critic.apply_gradients(zip(tape.gradient(loss, critic.trainable_variables), critic.trainable_variables))
    {between}
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(critic(maker(z), training=True) ** 2)
    weights = maker.trainable_variables + critic.trainable_variables
    for_maker.apply_gradients(zip(tape.gradient(loss, weights), weights))
    {after}
"""
RESULT = "result = [maker.get_weights(), critic.get_weights(), [layer.trainable for layer in critic.layers]]"
TOGGLES = {
    "directly": ("critic.trainable = True", "critic.trainable = False", ""),
    "and back": ("", "critic.trainable = False", "critic.trainable = True"),
    "by a helper": ("set_trainable(critic, True)", "set_trainable(critic, False)", ""),
    "by a helper and back": ("", "set_trainable(critic, False)", "set_trainable(critic, True)"),
}


def updates(name):
    return UPDATES.format(**dict(zip(("before", "between", "after"), TOGGLES[name], strict=True)))


@pytest.mark.parametrize("keras", ["keras", "tf_keras"])
@pytest.mark.parametrize("name", TOGGLES)
def test_a_step_that_toggles_trainable_is_one_graph(name, keras):
    step = f"def step(z):{updates(name)}"
    converted(f"import {keras} as keras", GAN, step, "for _ in range(3):\n    step(z)", RESULT)


def test_a_flag_that_the_loop_sets_too_ends_as_it_did():
    before = notebook("import keras", GAN, f"for _ in range(40):{updates('by a helper')}", RESULT)
    after = before.edited(engine.fix(before).edits)
    assert "@tf.function" in text_of(after)
    assert_same(run(after)["result"], run(before)["result"])


@pytest.mark.parametrize("change", ["critic.layers[0].trainable = False", "set_trainable(critic, False)"])
def test_a_layer_that_is_frozen_between_calls_is_stale(change):
    calls = f"for n in range(9):\n    step(z)\n    if n > 4:\n        {change}"
    found = findings(notebook("import keras", GAN, f"def step(z):{updates('by a helper and back')}", calls))
    assert "stale-capture" in {each.rule for each in found}


def test_a_decorator_that_cuts_the_gradients_is_removed():
    model = """
    class Net(tf.keras.Model):
        def __init__(self):
            super().__init__()
            self.out = tf.keras.layers.Dense(1, kernel_initializer="ones")

        @tf.function
        def call(self, x):
            return self.out(x)

    net, optimizer = Net(), tf.keras.optimizers.SGD(0.1)

    @tf.function
    def step(x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(net(x) ** 2)
        optimizer.apply_gradients(zip(tape.gradient(loss, net.trainable_weights), net.trainable_weights))
        return loss

    result = [step(tf.ones((4, 3))) for _ in range(3)]
    """
    before, eager = notebook(model), notebook(model.replace("@tf.function", ""))
    with pytest.raises(ValueError, match="No gradients"):
        run(before)
    assert "Remove the decorator" in findings(before)[0].message
    after, repair = fixed(before, everything=False, unsafe=False)
    assert repair.summary == "Repair `Net.call`"
    assert text_of(after).count("@tf.function") == 1
    assert findings(after) == []
    assert_same(run(after)["result"], run(eager)["result"])
