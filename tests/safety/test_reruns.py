"""A cell runs again, and the fixed notebook does what the original does."""

import pytest

from tests.repair.restructure.programs import assert_alike
from tests.safety.comparing import assert_kept, assumed, fixed, notebook, run, text_of
from tf_hybrid_nb import engine

RATE = "rate = 0.05"
STEP = """
    def step(x, y):
        FORWARD
        w.assign_sub(rate * tape.gradient(loss, w))
        return loss
"""
LOOP = "for _ in range(45):\n    result = step(X, Y)"
MODEL = """
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="ones")])
    optimizer = tf.keras.optimizers.Adam(0.05)
"""
KERAS_BODY = """
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(model(x) - y))
        optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights))
        return loss
"""
TRAINER = """
    class Trainer:
        rate = 1.0

        def step(self, x, y):
            FORWARD
            w.assign_sub(self.rate * rate * tape.gradient(loss, w))
            return loss
"""
TIMED = """
    calls = []
    def counted(function):
        def wrapper(*args):
            calls.append(1)
            return function(*args)
        return wrapper

    @counted
    def step(x, y):
        FORWARD
        w.assign_sub(rate * tape.gradient(loss, w))
        return loss
"""
HALVED = ("0.05", "0.025")

# The cells, those that run again, and the edit made to those. The function is always in the second cell.
NOTEBOOKS = {
    "a new rate": ([RATE, STEP, LOOP], (1, 3), HALVED),
    "a new variable": ([RATE, STEP, LOOP], (0, 3), None),
    "an edited helper": (
        ["def shrunk(g):\n    return 0.05 * g", STEP.replace("rate * ", "shrunk(").replace("w))\n", "w)))\n"), LOOP],
        (1, 3),
        HALVED,
    ),
    "a rate that only a helper reads": (
        [
            f"{RATE}\ndef shrunk(g):\n    return rate * g",
            STEP.replace("rate * ", "shrunk(").replace("w))\n", "w)))\n"),
            "rate = 0.05 / 2",
            LOOP,
        ],
        (3, 4),
        HALVED,
    ),
    "an entry of the settings": (
        ["config = {}", STEP.replace("rate", 'config["rate"]'), 'config["rate"] = 0.05', LOOP],
        (3, 4),
        HALVED,
    ),
    "a new model": ([MODEL, f"\n    def step(x, y):{KERAS_BODY}", LOOP], (1, 3), None),
    "a new model as an argument": (
        [MODEL, f"\n    def step(model, optimizer, x, y):{KERAS_BODY}", LOOP.replace("(X", "(model, optimizer, X")],
        (1, 3),
        None,
    ),
    "a method": ([RATE, TRAINER, "trainer = Trainer()", LOOP.replace("step", "trainer.step")], (1, 4), HALVED),
    "a method of an old instance": (
        [RATE, TRAINER, "trainer = Trainer()", LOOP.replace("step", "trainer.step")],
        (1, 2, 4),
        HALVED,
    ),
    "an attribute": (
        [RATE, TRAINER, "trainer = Trainer()", "trainer.rate = 0.05 * 10", LOOP.replace("step", "trainer.step")],
        (4, 5),
        HALVED,
    ),
    "an instance without a name": (
        [RATE, TRAINER, "team = [Trainer()]", LOOP.replace("step", "team[0].step")],
        (1, 4),
        HALVED,
    ),
    "a function under another name": ([RATE, STEP, "learn = step", LOOP.replace("step", "learn")], (1, 4), HALVED),
    "a function under a decorator": ([RATE, TIMED, f"{LOOP}\nprint(len(calls))"], (1, 3), HALVED),
    "a closure": (
        [
            RATE,
            """
            def make():
                def step(x, y):
                    FORWARD
                    w.assign_sub(rate * tape.gradient(loss, w))
                    return loss
                return step
            step = make()
            """,
            LOOP,
        ],
        (1, 3),
        HALVED,
    ),
    "a split function": (
        [RATE, STEP.replace("return loss", "print(loss.shape, file=io.StringIO())\n        return loss"), LOOP],
        (1, 3),
        HALVED,
    ),
    "a function with state": (
        [f"{RATE}\nseen = []", STEP.replace("return", "seen.append(loss)\n        return"), LOOP],
        (1, 3),
        HALVED,
    ),
    "the loop of an epoch function": (
        [
            RATE,
            """
            def epoch():
                for x, y in zip(X.reshape(20, 5, 4), Y.reshape(20, 5, 1)):
                    FORWARD
                    w.assign_sub(rate * tape.gradient(loss, w))
            """,
            "for _ in range(3):\n    epoch()",
        ],
        (1, 3),
        HALVED,
    ),
}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_fix_keeps_what_a_cell_does_when_it_runs_again(name):
    cells, again, edit = NOTEBOOKS[name]
    assert_kept(notebook(*cells), again=again, edit=edit)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_so_does_a_fix_that_may_edit_one_cell(name):
    cells, again, edit = NOTEBOOKS[name]
    document = notebook(*cells)
    assert {each.index for each in fixed(document, one_cell=True)[1].edits} == {2}
    assert_kept(document, again=again, edit=edit, one_cell=True)


def test_a_function_that_no_cell_has_called_yet_follows_the_cells_to_come():
    after, _ = fixed(notebook(RATE, STEP), one_cell=True, everything=True)
    whole, original = notebook(RATE, after.cells[2].source, LOOP), notebook(RATE, STEP, LOOP)
    assert_alike(run(original, (1, 3), HALVED).names["w"], run(whole, (1, 3), HALVED).names["w"])


def test_a_layer_that_is_frozen_in_another_cell_stays_frozen():
    cells = [MODEL.replace("[tf", "[tf.keras.Input((4,)), tf.keras.layers.Dense(4, kernel_initializer='ones'), tf")]
    cells += [f"\n    def step(x, y):{KERAS_BODY}", "model.layers[0].trainable = True", LOOP]
    assert_kept(notebook(*cells), again=(3, 4), edit=("True", "False"))
    assert not fixed(notebook(*cells), one_cell=True)[1].edits


@pytest.mark.parametrize(
    "cells",
    [
        [f"{RATE}\n" + STEP.replace("\n    ", "\n") + LOOP],
        [RATE, STEP.replace("\n    ", "\n") + LOOP],
        ["def step(x, y):\n    return tf.reduce_mean(tf.abs(tf.tanh(x) - y) * tf.exp(x) + 1.0)", LOOP],
    ],
)
def test_a_plain_decorator_stays_where_it_is_enough(cells):
    document = notebook(*cells)
    assert text_of(fixed(document)[0]) == text_of(document).replace("def step", "@tf.function\ndef step")


def test_the_options_of_the_decorator_go_along():
    loop = "for size in range(1, 60):\n    result = step(X[:size], Y[:size])"
    assert "tf.function(step.python_function, reduce_retracing=True)" in assert_kept(notebook(RATE, STEP, loop))


def test_the_new_line_goes_above_a_magic_and_its_comment():
    after, _ = fixed(notebook(RATE, STEP, "# warm up\n%time step(X, Y)", LOOP))
    assert after.cells[3].source.startswith("step = tf.function(") and after.cells[3].source.endswith(
        "up\n%time step(X, Y)"
    )


def test_a_graph_that_is_made_anew_has_no_stale_capture():
    after, _ = fixed(notebook(RATE, STEP, LOOP))
    cells = [cell.source for cell in after.cells[1:]]
    (step,) = engine.check(notebook(*cells, "rate = 0.01", cells[-1])).functions
    assert step.verdict == "ready"
    (step,) = engine.check(notebook(*cells, "rate = 0.01", LOOP)).functions
    assert [finding.rule for finding in step.findings] == ["stale-capture"]


def test_what_no_shell_can_watch_is_assumed():
    method = TRAINER.replace("def step(self, ", "@staticmethod\n        def step(").replace("self.rate * ", "")
    document = notebook(RATE, method, LOOP.replace("step", "Trainer.step"))
    assert "also when a cell runs again" in assumed(document, "Trainer.step")


def test_a_graph_that_each_call_of_its_maker_defines_needs_no_renewal():
    train = """
        def train(x, y):
            for _ in range(45):
                FORWARD
                w.assign_sub(rate * tape.gradient(loss, w))
    """
    text = assert_kept(notebook(RATE, train, "train(X, Y)", "train(X, Y)"), again=(1, 4), edit=HALVED)
    assert "python_function" not in text
