"""Arguments that would retrace, results that callers need as they were, and Keras's eager methods."""

import pytest

from tests.repair.fixes.outcomes import converted, left_alone
from tests.repair.harness import fixed, notebook, text_of

LENGTHS = "result = [step(tf.ones([n, 2])) for n in range(1, 9)]"
MODELS = """
import {0}
{0}.utils.set_random_seed(0)
student, teacher = ({0}.Sequential([{0}.Input((2,)), {0}.layers.Dense(2), {0}.layers.Dropout(0.5)]) for _ in range(2))
"""


@pytest.mark.parametrize(
    ("body", "given"),
    [
        ("x * k", "0.9**n"),
        ("x * ((1 - k) / 2)", "k=0.9**n"),
        ("tf.cast(x, tf.float64) * k", "0.9**n"),
        ("x / (k + 1)", "n"),
        ("x * 2 if k % 2 else x", "n"),
        ("x * min(1.0, k / 4)", "n"),
        ("tf.range(9.0)[k] * x", "n"),
        ("scaled(x, k / 2)", "n"),
        ("x * tf.convert_to_tensor(k)", "[n / 2, 1.0]"),
        ("tf.gather(tf.range(9.0), k)", "[n, 0]"),
        ("tf.one_hot(k, 9)", "n"),
        ("tf.strings.length(k)", "'ab' * n"),
    ],
)
def test_a_changing_value_is_passed_as_a_tensor(body, given):
    converted(
        f"def scaled(x, by):\n    return x * by\ndef step(x, k):\n    return {body}",
        f"result = [step(tf.ones(2), {given}) for n in range(8)]",
        traces=1,
    )


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("tf.roll(tf.eye(k + 1), 1, 0)", "`eye` may need a Python number"),
        ("tf.reduce_sum(x, axis=k % 1)", "`reduce_sum` may need a Python number"),
        ("x * 9**k", "a power of integers may overflow"),
        ("x * (k + 1) ** -1", "cannot be negative"),
    ],
)
def test_a_number_that_must_stay_python_stays(body, reason):
    left_alone(
        f"def step(x, k):\n    return {body}", "result = [step(tf.ones(2), n) for n in range(8)]", because=reason
    )


@pytest.mark.parametrize(
    "body",
    [
        "tf.reduce_sum(x, 0)",
        "tf.reduce_sum(x) / x.shape[0]",
        "tf.reduce_sum(x) / len(x) + x.shape[1]",
        "x + tf.ones(x.shape)",
        "tf.stack([x[i] * 2 for i in range(len(x))])",
        "tf.reshape(x, [x.shape[0] * 2])",
    ],
)
def test_varying_sizes_share_a_trace(body):
    assert "reduce_retracing=True" in converted(f"def step(x):\n    return {body}", LENGTHS)


def test_arrays_of_varying_length_share_a_trace():
    converted(
        "w = tf.Variable([1.0, 2.0])\ndef step(x):\n    return tf.reduce_sum(w * x) / len(x)",
        "result = [step(np.ones([n, 2])) for n in range(1, 9)]",
    )


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        ("@tf.function(reduce_retracing=False)\ndef step(x):\n    return x * 2", "own arguments are never overwritten"),
        ("def step(x):\n    return tf.add_n(tf.unstack(x))", "`tf.unstack` needs a static size"),
        ("def step(x):\n    return [x[i] * 2 for i in range(len(x))][-1]", "the number of rows is not known"),
        ("def step(x):\n    return tf.squeeze(x)", "would lose the rank"),
        ("def step(x):\n    return tf.split(x, x.shape[0])", "`split` would be given a tensor"),
    ],
)
def test_sizes_that_must_be_static_and_the_users_own_arguments_stay(function, reason):
    left_alone(function, LENGTHS, because=reason)


def test_a_generator_becomes_a_list_only_where_callers_just_iterate():
    function = "def step(x):\n    return (x * k for k in (1.0, 2.0))"
    converted(function, "result = [each for each in step(tf.ones(2))]", safe=False)
    left_alone(function, "items = step(tf.ones(2))\nresult = next(items)", because="a caller keeps the generator")


def test_a_generator_function_collects_its_items():
    function = "def step(x):\n    for k in (1.0, 2.0):\n        yield x * k, x + k"
    converted(function, "result = list(step(tf.ones(2)))", safe=False)
    left_alone(
        "def step(x):\n    while True:\n        x = x * 2\n        yield x",
        "for x in step(tf.ones(2)):\n    break",
        because="the generator may be long, or endless",
    )


def test_a_size_comes_back_as_an_integer():
    converted(
        "def step(x):\n    return tf.square(x), x.shape[0]",
        "squares, size = step(tf.ones(2))\nresult = squares, {2: 'pair'}[size]",
    )


def test_predict_becomes_a_call_through_which_no_gradient_flows():
    converted(
        MODELS.format("keras"),
        """
        def step(x):
            with tf.GradientTape() as tape:
                target = student.predict(x, verbose=0).max()
                loss = tf.reduce_sum(tf.square(student(x) - target))
            return tape.gradient(loss, student.trainable_variables)
        """,
        "result = step(tf.ones([3, 2]))",
    )


@pytest.mark.parametrize("keras", ["keras", "tf_keras"])
def test_predict_with_its_progress_bar_is_unsafe(keras):
    function = "def step(x):\n    return np.argmax(student.predict(x)[0])"
    converted(MODELS.format(keras), function, "result = step(np.ones([1, 2]))", safe=False)


@pytest.mark.parametrize("keras", ["keras", "tf_keras"])
def test_weights_are_copied_and_swapped_by_assignment(keras):
    converted(
        MODELS.format(keras),
        """
        def step(x):
            old = teacher.get_weights()
            teacher.set_weights(student.get_weights())
            student.set_weights([0.5 * a + b for a, b in zip(old, student.get_weights())])
            return teacher(x) - student(x)
        """,
        "result = [step(tf.ones([1, 2])) for _ in range(2)]",
    )


def test_a_dropout_layer_is_made_once():
    converted(
        "def step(x):\n    return tf.keras.layers.Dropout(0.5)(x, training=True)",
        "first, second = step(tf.ones(64)), step(tf.ones(64))\nresult = bool(tf.reduce_any(first != second))",
        safe=False,
    )


def test_the_outputs_of_predict_are_never_stacked():
    model = "x = tf.keras.Input((2,))\nmodel = tf.keras.Model(x, [tf.keras.layers.Dense(n)(x) for n in (2, 1)])"
    function = "def step(x):\n    policy, value = model.predict(x, verbose=0)\n    return tf.nn.softmax(policy) * value"
    after, _ = fixed(notebook(model, function, "step(tf.ones([1, 2]))"))
    assert "unstack" not in text_of(after)
