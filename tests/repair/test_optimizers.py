"""An optimizer is built ahead of its new graph only where the step would surely build it the same."""

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook, run

WHOLE = "net = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])"
STEP = """
    def step(x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(net(x) - 1.0))
        weights = net.trainable_weights
        opt.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return loss
"""
LOOP = "for i in range(45):\n    result = step(X)"


def program(*set_up, loop=LOOP):
    return notebook(
        "\n".join(["tf.keras.utils.set_random_seed(0)", "opt = tf.keras.optimizers.Adam()", *set_up]), STEP, loop
    )


def test_a_step_is_then_traced_once():
    document = program(WHOLE)
    assert "opt.build(net.trainable_weights)" in agrees(document)
    assert run(fixed(document)).names["step"].experimental_get_tracing_count() == 1


def test_an_object_builds_its_own():
    trainer = """
        class Trainer:
            def __init__(self):
                tf.keras.utils.set_random_seed(0)
                self.opt = tf.keras.optimizers.Adam()
                self.net = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])
            def step(self, x):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(self.net(x) - 1.0))
                self.opt.apply(tape.gradient(loss, self.net.trainable_weights), self.net.trainable_weights)
                return loss
        trainer = Trainer()
        result = [trainer.step(X) for _ in range(45)]
    """
    assert "        self.opt.build(self.net.trainable_weights)" in agrees(notebook(trainer))


UNSURE = {
    "a lazy model": program("net = tf.keras.Sequential([tf.keras.layers.Dense(1)])"),
    "a frozen layer": program(WHOLE, "net.layers[0].trainable = True"),
    "a layer that is added": program(WHOLE, "net.add(tf.keras.layers.Dense(1))"),
    "a checkpoint": program(WHOLE, "saved = tf.train.Checkpoint(opt=opt)"),
    "a compiled model": program(WHOLE, "net.compile(optimizer=opt, loss='mse')"),
    "a second model": program(WHOLE, WHOLE),
    "a model that the caller makes": program(
        loop=f"def main():\n    global net\n    {WHOLE}\n    return [step(X) for _ in range(45)]\nmain()"
    ),
}


@pytest.mark.parametrize("name", UNSURE)
def test_otherwise_the_step_builds_it(name):
    text = "".join(cell.source for cell in fixed(UNSURE[name]).cells)
    assert "@tf.function" in text
    assert ".build(" not in text
