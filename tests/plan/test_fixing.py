"""Which functions get the decorator, and where it goes."""

import numpy as np
import pytest

from tests.repair.harness import assert_same, fixed, notebook, run, text_of
from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.settings import Settings

LOSS = "def loss(x):\n    return tf.reduce_sum(x * np.max(x))"
CALL = "result = loss(tf.ones(2))"


def decorated(document, **options):
    lines = [line.strip() for line in text_of(fixed(document, **options)[0]).splitlines()]
    return [lines[at + 1][4:].partition("(")[0] for at, line in enumerate(lines) if line == "@tf.function"]


def test_the_decorator_goes_inside_the_others_but_round_a_custom_gradient():
    definitions = """
        class Maths:
            @staticmethod
            def double(x):
                return 2 * x

            @classmethod  # shared
            def triple(cls, x):
                return 3 * x

        @tf.custom_gradient
        def flat(x):
            return x + 1, lambda upstream: 0 * upstream
    """
    document = notebook(definitions, "x = tf.ones(2)\nresult = [Maths.double(x), Maths.triple(x), flat(x)]")
    after, _ = fixed(document)
    assert "    @staticmethod\n    @tf.function\n    def double" in text_of(after)
    assert "    @classmethod  # shared\n    @tf.function\n    def triple" in text_of(after)
    assert "@tf.custom_gradient\n@tf.function" not in text_of(after)
    assert_same(run(after)["result"], run(document)["result"])


@pytest.mark.parametrize(
    ("imports", "first_lines"),
    [
        ("from tensorflow import function, ones, square", "@function\n"),
        ("import tensorflow\nfrom tensorflow import ones, square", "@tensorflow.function\n"),
        ("from tensorflow import ones, square", "@tf.function\n"),
    ],
)
def test_the_decorator_is_spelt_as_the_notebook_imports_it(imports, first_lines):
    cells = (
        imports,
        "def f(x):\n    return square(x)",
        "def g(x):\n    return square(-x)",
        "result = f(ones(2)), g(ones(2))",
    )
    document = Document(tuple(Cell(text, number) for number, text in enumerate(cells, 1)))
    after, _ = fixed(document)
    assert after.cells[1].source.startswith(first_lines)
    assert after.cells[0].source.count("import tensorflow as tf") == ("tf." in first_lines)
    assert_same(run(after)["result"], run(document)["result"])


def test_everything_leaves_alone_what_must_stay_python():
    definitions = """
        class Scale(tf.keras.layers.Layer):
            def build(self, shape):
                self.gain = self.add_weight(shape=shape[-1:], initializer="ones")

            def call(self, x):
                return x * self.gain

        def callback(x):
            return x + 1

        def width(x):
            return tf.square(x).shape[-1]

        def halve(v):
            return v / 2

        def square(x):
            return x * x

        def step(x):
            x = tf.py_function(callback, [halve(square(scale(x)))], tf.float32) + tf.ones(width(x))
            return x
    """
    use = "scale = Scale()\nresult = [step(tf.ones((1, 2))), halve(np.ones(2))]"
    assert decorated(notebook(definitions, use)) == ["square", "step"]


def test_without_everything_only_the_suggested_step_is_converted():
    definitions = """
        w = tf.Variable([1.0, 2.0])

        def error(x):
            return tf.reduce_mean(tf.square(w * x - 1.0))

        def step(x):
            with tf.GradientTape() as tape:
                loss = error(x / np.max(x))
            w.assign_sub(0.1 * tape.gradient(loss, w))
    """
    document = notebook(definitions, "for _ in range(1000):\n    step(tf.ones(2))")
    assert decorated(document, everything=False) == ["step"]
    assert decorated(document, only={"error"}) == ["error"]


def test_two_steps_share_one_rewritten_helper():
    definitions = """
        def top(v):
            return np.max(v)

        def train(x):
            return x / top(x)

        def test(x):
            return x - top(x)
    """
    document = notebook(definitions, "result = train(tf.ones(2)), test(tf.ones(2))")
    after, _ = fixed(document)
    assert decorated(document) == ["top", "train", "test"]
    assert ".numpy()" not in text_of(after)
    assert_same(run(after)["result"], run(document)["result"])


def test_one_cause_without_a_repair_leaves_the_whole_function_alone():
    document = notebook("def loss(x):\n    y = np.max(x)\n    return x * y + np.polyfit(x, x, 0)[0]", CALL)
    (function,) = engine.check(document).functions
    assert (function.verdict, function.conversion) == ("blocked", None)
    assert [finding.fix for finding in function.findings] == ["safe", None]
    assert fixed(document)[1].edits == ()


def test_an_ignored_rule_leaves_the_function_alone():
    assert (
        engine.fix(notebook(LOSS, CALL), Settings(ignore=frozenset({"numpy-on-tensor"})), everything=True).edits == ()
    )
    assert engine.fix(notebook(f"{LOSS}  # hybridize: ignore", CALL), everything=True).edits == ()


def test_an_uncertain_function_is_decorated_only_when_it_is_named():
    document = notebook("import mystery", "def loss(x):\n    return tf.square(mystery.score(x))", CALL)
    assert decorated(document) == []
    assert decorated(document, only={"loss"}) == ["loss"]


def test_a_finding_carries_its_repair_and_the_function_its_conversion():
    document = notebook(LOSS, CALL)
    (function,) = engine.check(document).functions
    repaired = LOSS.replace("np.max", "tf.reduce_max")
    assert (function.verdict, function.findings[0].fix) == ("fixable", "safe")
    assert document.edited(function.findings[0].repair.edits).cells[1].source == repaired
    assert document.edited(function.conversion.edits).cells[1].source == f"@tf.function\n{repaired}"


def repairs_of(*cells):
    document = notebook(*cells, CALL)
    findings = engine.check(document).functions[-1].findings
    return document, [each.repair and document.edited(each.repair.edits) for each in findings]


@pytest.mark.parametrize(
    "cells",
    [
        ["def loss(x):\n    a = np.mean(x)\n    b = np.max(x)\n    return x * a + b"],
        ["def mean(x):\n    return np.mean(x)", "def loss(x):\n    b = np.max(x)\n    return x * mean(x) + b"],
    ],
)
def test_a_findings_repair_leaves_an_independent_finding_alone(cells):
    document, repaired = repairs_of(*cells)
    text = text_of(document)
    alone = {text.replace("np.mean", "tf.reduce_mean"), text.replace("np.max", "tf.reduce_max")}
    assert set(map(text_of, repaired)) == alone
    for each in repaired:
        assert_same(run(each)["result"], run(document)["result"])
    _, [beside_silenced] = repairs_of(*(cell.replace("max(x)", "max(x)  # hybridize: ignore") for cell in cells))
    assert ("tf.reduce_mean" in text_of(beside_silenced), "np.max" in text_of(beside_silenced)) == (True, True)


def test_findings_whose_values_meet_are_repaired_together_unless_one_is_silenced():
    chained = "def loss(x):\n    a = np.mean(x)\n    b = np.max(x * a)\n    return x * b"
    assert ["np." in text_of(each) for each in repairs_of(chained)[1]] == [False, False]
    assert repairs_of(chained.replace("mean(x)", "mean(x)  # hybridize: ignore"))[1] == [None]


DETECTOR = """
tf.keras.utils.set_random_seed(0)
model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(8, "tanh"), tf.keras.layers.Dense(3)])
optimizer = tf.keras.optimizers.Adam()
writer = tf.summary.create_noop_writer()
seen = tf.Variable(1, trainable=False, dtype=tf.int64)
warm_up, planned = 3, 8

def losses(output, target):
    return tf.reduce_mean(tf.square(output[:, :2] - target[:, :2])), tf.reduce_mean(tf.abs(output[:, 2] - target[:, 2]))

def step(images, target):
    with tf.GradientTape() as tape:
        box, score = losses(model(images, training=True), target)
        total = box + score
    optimizer.apply_gradients(zip(tape.gradient(total, model.trainable_variables), model.trainable_variables))
    tf.print("step %3d/%3d  rate %.6f  box %5.2f  "
             "total %5.2f" % (seen, planned, optimizer.learning_rate.numpy(),
                              box, total))
    seen.assign_add(1)
    if seen < warm_up:
        rate = seen / warm_up * 0.05
    else:
        rate = 0.001 + 0.025 * (1 + tf.cos((seen - warm_up) / (planned - warm_up) * np.pi))
    optimizer.learning_rate.assign(rate.numpy())
    with writer.as_default():
        tf.summary.write("rate", optimizer.learning_rate, step=seen)
        tf.summary.write("total", total, step=seen)
    writer.flush()
"""
TRAINING = """
data = np.random.default_rng(0).normal(size=(8, 16, 7)).astype(np.float32)
for batch in data:
    step(batch[:, :4], batch[:, 4:])
"""


def test_a_detectors_step_with_a_schedule_and_a_log_line_trains_to_the_same_weights(capfd):
    document = notebook(DETECTOR, TRAINING)
    after, repair = fixed(document, everything=False, unsafe=False, only={"step"})
    eager, eager_log = run(document), capfd.readouterr().err
    graph, graph_log = run(after), capfd.readouterr().err
    assert graph["step"].experimental_get_tracing_count() <= 2
    assert repair.safety == "safe"
    assert [line for line in graph_log.splitlines() if line.startswith("step")] == eager_log.splitlines()[-8:]
    for actual, expected in zip(graph["model"].get_weights(), eager["model"].get_weights(), strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-5)
