"""Loops, checks and sizes, each run eagerly and as a graph."""

import textwrap

import pytest
import tensorflow as tf

from tests.repair.fixes.outcomes import converted, left_alone
from tests.repair.harness import fixed, notebook, run, text_of

SET_UP = "w = tf.Variable([0.5, -1.0])\ndense = tf.keras.layers.Dense(1)"
CALLS = """
rows = tf.constant([[1.0, -2.0], [0.5, 4.0], [-3.0, 1.0]])
result = [step(rows, tf.constant(2)), step(rows * rows - 2, tf.constant(3))]
"""


def function(body):
    return "def step(x, n):\n" + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")


REPAIRED = {
    "unpack": "a, b, c = x\nreturn a * b - c",
    "unpack with a star": "a, *rest = x\nreturn a + rest[1]",
    "unpack an open length": "a, b = x[n - 2 : n]\nreturn a * b",
    "enumerate": "out = []\nfor i, row in enumerate(x, 1):\n    out.append(row * 0.5**i)\nreturn out",
    "enumerate an open length": "s = tf.zeros(2)\nfor i, row in enumerate(x[:n]):\n    s += row * (i + 1)\nreturn s",
    "zip of uneven lengths": "s = tf.zeros(2)\nfor a, b in zip(x[:n], x[1:]):\n    s += a * b\nreturn s",
    "reversed, open length": "s = tf.zeros(2)\nfor row in reversed(x[:n]):\n    s = s / 2 + row\nreturn s",
    "rows unpacked": "s = 0.0\nfor a, b in x:\n    s += a * b\nreturn s",
    "two lists": "a, b = [], []\nfor r in x:\n    a.append(r)\n    b.append(-r)\nreturn tf.stack(a), tf.stack(b)",
    "a number in one branch": "if n > 2:\n    r = 0\nelse:\n    r = tf.norm(x)\nreturn x + r",
    "comprehension": "return [row / tf.norm(row) for row in x]",
    "stack": "out = [x[0]]\nfor i in tf.range(n):\n    out.append(x[i] * 2)\nreturn tf.stack(out, axis=1)",
    "insert in front": "out = []\nfor row in x[:n]:\n    out.insert(0, row)\nreturn tf.stack(out)",
    "reversed and summed": "out = []\nfor row in x:\n    out += [row]\nreturn tf.stack(out[::-1]) * sum(out)",
    "size from a list": "return tf.reduce_sum(x) / x[:n].shape.as_list()[0]",
    "variable in a loop": """
        s = tf.Variable(tf.zeros(2), trainable=False)
        for row in x:
            s.assign_add(row)
        return s.read_value()
    """,
    "rebound to its stack": "out = []\nfor row in x:\n    out.append(row)\nout = tf.stack(out)\nreturn out * 2",
    "concat of uneven parts": "out = []\nfor i in tf.range(n):\n    out.append(x[: i + 1])\nreturn tf.concat(out, 0)",
    "filtered": """
        kept = []
        for row in x:
            if row[0] > -2:
                kept.append(row)
        return tf.add_n(kept) / len(kept), tf.reduce_max(kept)
    """,
    "gradient through the list": """
        with tf.GradientTape() as tape:
            state = x[0]
            out = []
            for i in tf.range(n):
                state = tf.tanh(state * w + x[i])
                out.append(state)
            loss = tf.reduce_sum(tf.stack(out))
        return tape.gradient(loss, w)
    """,
    "discarded write": """
        out = tf.TensorArray(tf.float32, 3)
        for i in tf.range(3):
            out.write(i, x[i])
        return out.stack()
    """,
    "zero start": "s = 0\nfor i in tf.range(n):\n    s += x[i, 0]\nreturn s",
    "zero starts": "s, t = 0, 0\nfor i in tf.range(n):\n    s += x[i, 0]\n    t += x[i, 1]\nreturn s / t",
    "zero start, float64": "s = 0\nfor i in tf.range(n):\n    s += tf.cast(x[i, 0], tf.float64)\nreturn s",
    "zero start, vector": "s = 0\nfor i in tf.range(n):\n    s += x[i]\nreturn s",
    "growing": "for i in tf.range(n):\n    x = tf.concat([x, x[-1:] * 2], axis=0)\nreturn tf.nn.softmax(x)",
    "break": "for i in range(9):\n    x = x / 2 + i * 0.01\n    if tf.norm(x) < 1:\n        break\nreturn x",
    "while true": "while True:\n    x = x / 2\n    if tf.norm(x) < 1:\n        break\nreturn x",
    "while, python start": "size = 9.0\nwhile size > 1:\n    x = x / 2\n    size = tf.norm(x)\nreturn x",
    "open size": "kept = x[:n]\nreturn tf.reduce_sum(kept) / (kept.shape[0] - 1)",
    "open shape unpacked": "rows, width = x[:n].shape\nreturn tf.reshape(x[:n], [rows * width]) / rows",
    "open shape as an argument": "return tf.ones(x[:n].shape)",
    "numeric condition": "if n % 2 and x[0, 0] < 0:\n    x = -x\nreturn x",
    "any": "return tf.where(any(tf.reduce_max(v) > 5 for v in (x, -x)), x, -x)",
    "scratch variable": "s = tf.Variable(x[0])\nfor i in range(2):\n    s.assign_sub(x[i] * s)\nreturn s * 1",
    "variable for a gradient": """
        v = tf.Variable(x)
        with tf.GradientTape() as tape:
            y = tf.reduce_sum(v * v * x)
        return tape.gradient(y, v)
    """,
    "stacked comprehension over an open length": "return tf.stack([row * 2 for row in x[:n]])",
    "metric": "mean = tf.keras.metrics.Mean()\nmean.update_state(x)\nreturn mean.result()",
}
NO_REPAIR = {
    "comprehension over an open length": (
        "return [row * 2 for row in x[:n]][-1]",
        "the number of rows is not known",
    ),
    "the list is indexed": (
        "out = [x[0]]\nfor i in tf.range(n):\n    out.append(out[-1] * 2)\nreturn tf.stack(out)",
        "`out` is used as a Python list",
    ),
    "the list is returned": (
        "out = []\nfor i in tf.range(n):\n    out.append(x[i])\nreturn out",
        "`out` is used as a Python list",
    ),
    "concat loses the width": (
        "out = []\nfor i in tf.range(n):\n    out.append(x)\nreturn dense(tf.concat(out, 0))",
        "needs a static shape",
    ),
    "the array has two names": (
        "a = tf.TensorArray(tf.float32, 1)\nb = a\na.write(0, x)\nreturn b.stack()",
        "another name may hold the array",
    ),
    "the grown size is read": (
        "for i in tf.range(n):\n    x = tf.concat([x, x], 0)\nreturn x / x.shape[0]",
        "`x.shape` needs a static shape",
    ),
    "an integer tensor is halved": ("while n > 1:\n    n = n / 2\nreturn n", "`n` does not start as a plain number"),
    "the variable is optimised": (
        """
        v = tf.Variable(x)
        tf.keras.optimizers.SGD().apply_gradients([(x, v)])
        return v * 1
    """,
        "`v` is used as a variable",
    ),
    "a weight that is never trained": ("v = tf.Variable(2.0)\nreturn x * v", "`v` looks like a weight"),
    "a variable without a name": ("return x * tf.Variable(2.0)", "looks like a weight"),
    "fresh random weights": ("return tf.keras.layers.Dense(2)(x)", "each call starts from new weights"),
}


@pytest.mark.parametrize("name", REPAIRED)
def test_the_graph_gives_what_eager_code_gave(name):
    converted(SET_UP, function(REPAIRED[name]), CALLS)


@pytest.mark.parametrize("name", NO_REPAIR)
def test_what_has_no_exact_rewrite_is_left_alone(name):
    body, reason = NO_REPAIR[name]
    left_alone(SET_UP, function(body), CALLS, because=reason)


def test_rows_of_a_float64_array_are_cast_as_eager_code_did():
    converted(
        SET_UP,
        "def step(box):\n    low, high = box\n    return w * low + high",
        "result = step(np.array([0.1, 0.7]))",
    )


@pytest.mark.parametrize(
    "check",
    [
        "assert n < 4, f'{n} is too many for {x.shape}'",
        "assert n < 4 and tf.reduce_max(x) < 99",
        "assert tf.reshape(5 - n, [1])",
        "if n > 3:\n    raise ValueError('too many')",
        "if n < 4:\n    x = x + 1\nelse:\n    raise RuntimeError\n",
    ],
)
def test_a_check_passes_and_fails_where_it_did(check):
    rejected = "try:\n    step(rows, tf.constant(5))\nexcept Exception:\n    result.append('rejected')"
    converted(function(f"{check}\nreturn x * 2"), CALLS, rejected, safe=False)


def test_a_failed_check_stops_the_update_after_it():
    body = "assert tf.reduce_sum(x @ x) < 9\nassert n > 0\nw.assign_add([1.0, 1.0])\nreturn n"
    after, _ = fixed(notebook(SET_UP, function(body), "step(tf.eye(2), tf.constant(1))"))
    names = run(after)
    with pytest.raises(tf.errors.InvalidArgumentError):
        names["step"](tf.ones([200, 200]), tf.constant(1))
    assert names["w"].numpy().tolist() == [1.5, 0.0]


def test_a_failed_check_under_a_tape_stops_the_update_after_it():
    body = """
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(w * x)
            assert n < 4
        w.assign_sub(tape.gradient(loss, w))
    """
    rejected = "try:\n    step(rows, tf.constant(5))\nexcept Exception:\n    result = w.numpy()"
    converted(SET_UP, function(body), CALLS, rejected, safe=False)


def test_a_check_whose_error_is_caught_by_its_type_stays():
    caught = "try:\n    step(rows, tf.constant(5))\nexcept AssertionError:\n    pass"
    left_alone(function("assert n < 4\nreturn x * 2"), CALLS, caught, because="the notebook catches `AssertionError`")


def test_a_branch_in_a_keras_3_call_becomes_a_cond():
    text = converted(
        """
        class Flip(tf.keras.layers.Layer):
            def call(self, x):
                if tf.reduce_sum(x) > 2:
                    return -x
                return x * 2
        flip = Flip()
        """,
        function("return flip(x) + 1"),
        CALLS,
    )
    assert "return tf.cond(tf.reduce_sum(x) > 2, lambda: -x, lambda: x * 2)" in text


def test_a_test_of_the_shape_becomes_static():
    converted(
        "def step(x):\n    return x[3] if tf.size(x) > 3 else x[0]", "result = step(tf.range(4)), step(tf.range(2))"
    )


def test_an_argument_that_nobody_passes_yet_may_be_a_pair_of_tensors():
    after, _ = fixed(notebook("def step(batch):\n    x, y = batch\n    return tf.reduce_sum(tf.square(x - y))"))
    assert "unstack" not in text_of(after)
