"""Where a graph computes something else than eager execution: each program does, and after its repair it does not."""

from inspect import cleandoc

import pytest

from tests.analysis.notebooks import rules_of, step
from tests.oracle import truth
from tests.repair.harness import assert_converted, fixed, notebook

KERAS = """
import keras
Y, Z = tf.constant([[0.0, 1.0]]), tf.constant([[40.0, -40.0]])
binary, categorical = keras.losses.BinaryCrossentropy(), keras.losses.CategoricalCrossentropy()
def head(activation):
    return keras.layers.Dense(2, activation=activation, kernel_initializer="identity")
model = keras.Sequential([keras.Input((2,)), head("softmax")])
given = keras.Input((2,))
functional = keras.Model(given, head("softmax")(given))
bare = keras.Sequential([keras.Input((2,)), head(tf.nn.softmax)])
"""
ARRAY = "found = tf.TensorArray(tf.float32, size=0, dynamic_size=True)"


def on_probabilities(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return f"EPSILON = 1e-8\ndef step(p):\n{body}result = step(tf.constant([1.0, 0.25]))"


def on_logits(expression):
    return f"{KERAS}def step(z):\n    return {expression}\nresult = step(Z)"


def on_rows(*lines, argument="tf.ones([2, 3])"):
    body = "".join(f"    {line}\n" for line in lines)
    return f"def step(x):\n{body}result = step({argument})"


def on_nan(*lines):
    return on_rows(*lines, argument="tf.constant(np.nan)")


HAZARDS = {
    "folded-constants": [
        on_probabilities("return tf.math.log(1.0 - p + 1e-8)"),
        on_probabilities("return tf.math.log(EPSILON + (1 - p))"),
        on_probabilities("rest = 1 - p", "return 1 / (rest + EPSILON)"),
        on_probabilities("rest = 1 - p", "rest += EPSILON", "return tf.math.log(rest)"),
        on_probabilities("return tf.math.log(tf.ones_like(p) - p + 1e-8)"),
        on_probabilities("return tf.math.log(tf.add(tf.subtract(1.0, p), 1e-8))"),
        on_probabilities("return tf.math.log(1 - tf.tanh(20 * p) ** 2 + 1e-6)"),
        on_probabilities("return tf.math.log(-(p - 1) + tf.keras.backend.epsilon())"),
        on_probabilities("return tf.math.log(tf.identity(1 - p) + float('1e-8'))"),
        on_probabilities("return (p + 12582912.0) - 12582912.0"),
    ],
    "loss-logits": [
        on_logits("binary(Y, tf.sigmoid(z))"),
        on_logits("categorical(Y, y_pred=tf.nn.softmax(z))"),
        on_logits("keras.losses.binary_crossentropy(Y, tf.cast(tf.sigmoid(z), tf.float32))"),
        on_logits("categorical(Y, bare(z))"),
        f"{KERAS}def step(z):\n    return model(z)\nresult = categorical(Y, step(Z))",
        f"{KERAS}def step(z):\n    p = functional(z)\n    return 2 * z, p\nresult = categorical(Y, step(Z)[1])",
        f"{KERAS}def step(y, p):\n    return categorical(y, p)\nresult = step(Y, model(Z))",
    ],
    "narrow-number": [
        on_rows("return tf.cast(int(x) // 1000 % 7, tf.float32)", argument="tf.constant(2**40 + 5, tf.int64)"),
        on_rows("return tf.cast((1.7e9 + float(x)) % 7, tf.float32)", argument="tf.constant(5.0)"),
        on_rows("return tf.cast(int(x) * 100_000 % 7, tf.float32)", argument="tf.constant(100_000)"),
        on_rows(
            "return tf.cast(float(x[1]) - float(x[0]), tf.float32)",
            argument="tf.constant([1.7e9, 1.7e9 + 5], tf.float64)",
        ),
    ],
    "empty-tensor-array": [
        on_rows(
            ARRAY, "for row in x:", "    if row[0] > 5:", "        found = found.write(0, row)", "return found.stack()"
        ),
        on_rows(ARRAY, "if x[0, 0] > 5:", "    found = found.write(0, x[x > 0])", "return found.stack()"),
        on_rows(
            ARRAY,
            "for i in tf.range(x):",
            "    found = found.write(i, tf.ones([3]))",
            "return found.stack()",
            argument="tf.constant(0)",
        ),
    ],
    "negated-comparison": [
        on_nan("return tf.where(~(x < 9.0), 0.0, 1.0)"),
        on_nan("is_low = tf.less(x, 9.0)", "return tf.cast(tf.logical_not(tf.identity(is_low)), tf.float32)"),
        on_nan("if not x < 9.0:", "    x = tf.zeros_like(x)", "return tf.math.is_nan(x)"),
        on_nan("if not float(x) < 9.0:", "    x = tf.zeros_like(x)", "return tf.math.is_nan(x)"),
        on_nan("if not tf.reduce_all(x >= 0.0):", "    x = tf.zeros_like(x)", "return tf.math.is_nan(x)"),
    ],
    "branch-mismatch": [
        "module = tf.Module()\nmodule.w = tf.Variable(2.0)\n"
        + on_rows(
            "with tf.GradientTape() as tape:",
            "    loss = tf.reduce_sum(module.w * x)",
            "grads = tape.gradient(loss, module.trainable_variables)",
            "if loss > 0.9:",
            "    grads = [0.5 * g for g in grads]",
            "total = tf.add_n(list(grads))",
            "return total",
        ),
    ],
    "operation-name": [
        on_rows("return tf.sqrt(x, tf.float32)"),
        on_rows("return tf.nn.relu(x, 0.2)"),
        on_rows("return tf.maximum(x, 0.0, x)"),
        on_rows("return tf.reduce_sum(x, name='the sum')"),
        on_rows("with tf.name_scope('first part'):", "    return 2 * x"),
    ],
}
HARMLESS = [
    on_nan("return ~tf.math.is_nan(x), ~((x < 9.0) & (x > 0.0)), ~(tf.size(x) < 2)"),
    on_probabilities("return tf.math.log(p + 1e-8)"),
    on_probabilities("return tf.math.log(1 - p + 0.01)"),
    on_probabilities("return tf.math.log(2 * (1 - p) + 1e-8)"),
    on_probabilities("return tf.math.log(1 + tf.exp(p) + 1e-8)"),
    on_probabilities("return tf.math.log(1 - tf.cast(p, tf.float64) + 1e-8)"),
    on_logits("binary(Y, keras.activations.sigmoid(z))"),
    on_logits("categorical(Y, model(z))"),
    on_logits("categorical(Y, tf.sigmoid(z))"),
    on_logits("binary(Y, tf.sigmoid(z) * 0.5)"),
    on_logits("model(z)"),
    on_rows("return x * tf.cast(int(tf.argmax(x[0])) + 1, tf.float32)"),
    on_rows("return x * tf.cast(int(tf.reduce_sum(tf.cast(x > 0, tf.int64))), tf.float32)"),
    on_rows(ARRAY, "for row in x:", "    found = found.write(found.size(), row)", "return found.stack()"),
    on_rows(ARRAY, "if x[0, 0] > 5:", "    found = found.write(0, x[0, 0])", "return found.stack()"),
    on_rows(
        ARRAY[:-1] + ", element_shape=[3])",
        "if x[0, 0] > 5:",
        "    found = found.write(0, x[0])",
        "return found.stack()",
    ),
    on_rows("return tf.sqrt(x, 'root/of.x')"),
]


@pytest.mark.parametrize(
    ("rule", "program"),
    [pytest.param(rule, each, id=f"{rule}-{at}") for rule, found in HAZARDS.items() for at, each in enumerate(found)],
)
def test_the_hazard_is_real_and_a_safe_repair_keeps_the_eager_result(rule, program):
    assert truth(program) != "same"
    assert set(rules_of(step(program))) == {rule}
    assert_converted(notebook(program), unsafe=False, only={"step"})


@pytest.mark.parametrize("program", HARMLESS, ids=range(len(HARMLESS)))
def test_a_look_alike_is_ready(program):
    assert truth(program) == "same"
    assert step(program).verdict == "ready"


def test_changing_what_a_graph_computes_today_is_unsafe():
    program = on_logits("binary(Y, tf.sigmoid(z))").replace("def step", "@tf.function\ndef step")
    assert fixed(notebook(program), unsafe=False)[1].edits == ()
    assert fixed(notebook(program))[1].changes == ("the loss clips the probabilities, where it used logits",)


def test_logits_of_a_model_that_cannot_be_seen_are_a_doubt():
    program = """
    model = tf.keras.models.load_model("model.keras")
    def step(x):
        return model(x)
    tf.keras.losses.CategoricalCrossentropy({})(tf.ones([1, 2]), step(tf.ones([1, 2])))
    """
    assert step(cleandoc(program).format("")).verdict == "uncertain"
    assert step(cleandoc(program).format("from_logits=True")).verdict == "ready"
