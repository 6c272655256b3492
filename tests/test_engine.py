"""What the report says beside the verdicts: what is worthwhile, what is ignored, and why there is nothing to do."""

import subprocess
import sys

import pytest

from tests.analysis.notebooks import functions, notebook, rules_of, step
from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.settings import Settings

TRAINING = """
class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.first, self.second = tf.keras.layers.Dense(4), tf.keras.layers.Dense(1)

    def call(self, x):
        return self.second(self.first(x))

model, optimizer = Net(), tf.keras.optimizers.Adam()

def loss_of(x):
    return tf.reduce_mean(tf.square(model(x)))

def step(x):
    with tf.GradientTape() as tape:
        loss = loss_of(x)
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    return loss

def epoch(data):
    for x in data:
        step(x)

def tiny(x):
    return x + 1

data = tf.data.Dataset.from_tensor_slices(tf.ones([640, 2])).batch(8)
for _ in range(10):
    epoch(data)
    tiny(tf.ones([2]))
"""
TWO_HAZARDS = "def step(x):\n    print('hi'){}\n    return x / np.sum(x)\n\nstep(tf.ones([2]))"


def test_only_the_outermost_repeated_step_is_suggested():
    found = functions(TRAINING)
    assert [name for name, function in found.items() if function.suggested] == ["step"]
    assert found["loss_of"].notes == ("It becomes part of the graph of `step`.",)
    assert found["Net.__init__"].verdict == "no-tensors"


def test_a_decorated_step_is_ready_and_not_suggested():
    found = functions(TRAINING.replace("def step", "@tf.function\ndef step"))
    assert (found["step"].verdict, found["step"].decorated) == ("ready", True)
    assert not any(function.suggested for function in found.values())


def test_what_follows_from_one_cause_is_one_finding():
    (finding,) = step("def step(x):\n    a = x.numpy()\n    return np.log(a.sum()) * x", "step(tf.ones([2]))").findings
    assert finding.rule == "tensor-to-numpy"
    assert [related.place.line for related in finding.related] == [3, 3]


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("  # hybridize: ignore[python-print]", ["numpy-on-tensor"]),
        ("  # hybridize: ignore[retracing, python-print]", ["numpy-on-tensor"]),
        ("  # hybridize: ignore", ["numpy-on-tensor"]),
        ("  # hybridize: ignore[retracing]", ["python-print", "numpy-on-tensor"]),
    ],
)
def test_a_comment_silences_a_finding(comment, left):
    assert rules_of(step(TWO_HAZARDS.format(comment))) == left


def test_an_ignored_rule_keeps_the_verdict_and_stops_the_fix():
    settings, text = Settings(ignore=frozenset({"python-print"})), TWO_HAZARDS.format("")
    function = step(text, settings=settings)
    assert (function.verdict, function.conversion) == (step(text).verdict, None)
    assert engine.fix(notebook(text), settings, everything=True, unsafe=True).edits == ()


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("tf.keras.Sequential([tf.keras.layers.Dense(1)]).fit(np.ones((2, 2)), np.ones(2))", "`model.fit`"),
        (
            "x = tf.placeholder(tf.float32)\ndef net(x):\n    return tf.nn.relu(x)\ntf.Session().run(net(x))",
            "TensorFlow 1",
        ),
        ("def net(x):\n    return tf.layers.dense(tf.nn.relu(x), 2)", "TensorFlow 1"),
    ],
)
def test_one_sentence_says_why_there_is_nothing_to_convert(cell, words):
    report = engine.check(notebook(cell))
    assert words in report.note
    assert engine.fix(notebook(cell), everything=True).edits == ()


@pytest.mark.parametrize(("module", "name"), [("torch", "PyTorch"), ("paddle", "Paddle"), ("jax.numpy", "JAX")])
def test_other_frameworks(module, name):
    document = notebook(f"import {module} as lib\n\ndef step(x):\n    return lib.tanh(x)")
    report = engine.check(type(document)(document.cells[1:]))
    assert report.note == f"This is {name} code, and `tf.function` applies to TensorFlow alone."


def test_the_analysis_imports_no_tensorflow():
    script = (
        "import sys; from tests.analysis.notebooks import step;"
        f"assert step({TRAINING!r}).suggested; assert not {{'tensorflow', 'numpy', 'keras'}} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_eager_work_around_a_graph_is_not_marked():
    text = TRAINING.replace("def step", "@tf.function\ndef step").replace("step(x)\n", "print(step(x).numpy())\n")
    epoch = functions(text)["epoch"]
    assert (epoch.verdict, epoch.findings, epoch.suggested) == ("blocked", (), False)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("[*part for part in ([1.0], [x])][1]", "[each for part in ([1.0], [x]) for each in part][1]"),
        ("[*part for part in ([1.0], [x])][0]", "[each for part in ([1.0], [x]) for each in part][0]"),
        ("{**part for part in ({'a': 1.0}, {'b': x})}['b']", "{**{'a': 1.0}, **{'b': x}}['b']"),
        ("{**part for part in ({'a': 1.0}, {'b': x})}['a']", "{**{'a': 1.0}, **{'b': x}}['a']"),
    ],
)
def test_the_syntax_of_python_3_15_is_judged_as_its_longer_spelling(later, earlier):
    def rules_of(lazy, value):
        text = f"""{lazy}import numpy as np
{lazy}from tensorflow import ones
def step(x):
    return x * np.exp({value})
step(ones(2))"""
        [function] = engine.check(Document((Cell(text),))).functions
        return function.verdict == "ready", [each.rule for each in function.findings]

    assert rules_of("lazy ", later) == rules_of("", earlier)
    assert rules_of("lazy ", later)[0] == later.endswith(("[0]", "['a']"))
