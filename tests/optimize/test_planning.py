import pytest

from tf_hybrid_nb import engine
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.notebook.observed import Expression, Observed, Seen
from tf_hybrid_nb.optimize import switches

STEP = """import numpy as np
import tensorflow as tf
w = tf.Variable([1.0, 2.0])
data = np.load("data.npy")

def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.sin(w * x) - 1))
    w.assign_sub(0.1 * tape.gradient(loss, w))

for i in range(len(data)):
    step(data)
"""


def edited(text, make):
    document = Document((Cell(text),))
    return document.edited(make(document).edits).cells[0].source


def test_what_a_run_showed_settles_dtypes_and_counts():
    line = 'data = np.load("data.npy")'
    observed = Observed(
        {Expression(line, line[7:]): Seen("array", "float32", (1,))}, {"for i in range(len(data)):": 5000}
    )
    plain, informed = Document((Cell(STEP),)), Document((Cell(STEP),), observed=observed)
    assert [engine.check(each).functions[0].verdict for each in (plain, informed)] == ["fixable", "ready"]
    assert [max(analyse(each).trips.values()) for each in (plain, informed)] == [100, 5000]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("@tf.function", "@tf.function(jit_compile=True)"),
        ("@tf.function()", "@tf.function(jit_compile=True)"),
        ("@tf.function(\n    autograph=False,\n)", "@tf.function(\n    autograph=False, jit_compile=True,\n)"),
        ("@tf.function(jit_compile=False)", "@tf.function(jit_compile=False)"),
    ],
)
def test_xla_is_added_to_the_decorator_and_its_renewal(before, after):
    text = "{}\ndef step():\n    pass\n@tf.function\ndef other():\n    pass\nstep = tf.function(step.python_function{})"
    result = edited(text.format(before, ""), lambda document: switches.with_xla(document, ["step"]))
    assert result == text.format(after, ", jit_compile=True")


def test_an_option_goes_to_the_compile_of_the_fitted_model():
    text = "a.compile('sgd')\nb.compile('sgd')\na.fit(x)"
    result = edited(text, lambda document: switches.with_fit_option(document, 0, 3, "jit_compile=True"))
    assert result == text.replace("'sgd'", "'sgd', jit_compile=True", 1)
