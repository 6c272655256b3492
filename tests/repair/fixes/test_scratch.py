"""A variable that only holds a call's data becomes a tensor."""

import pytest

from tests.repair.fixes.outcomes import converted, findings, left_alone
from tests.repair.harness import notebook

SET_UP = """
w = tf.Variable([[0.5], [-1.0]], dtype="float64")
points = np.linspace(0.1, 1, 12).reshape(6, 2)

def net(x):
    return tf.tanh(x @ w)
"""
STEP = """
def step(points):
    with tf.GradientTape() as outer:
        loss = tf.reduce_mean(residual(points) ** 2)
    w.assign_sub(0.1 * outer.gradient(loss, w))
    return loss

result = [step(points), step(points / 2), w.numpy()]
"""
RESIDUALS = {
    "sliced and watched, under a name that is used again": """
        def residual(points):
            g = tf.Variable(points, dtype="float64", trainable=False)
            x, t = g[:, 0:1], g[:, 1:2]
            with tf.GradientTape(persistent=True) as tape:
                tape.watch(x)
                tape.watch(t)
                g = tf.stack([x[:, 0], t[:, 0]], axis=1)
                u = net(g)
                u_x = tape.gradient(u, x)
            return tape.gradient(u, t) + net(g) * u_x - tape.gradient(u_x, x)
    """,
    "two that nested tapes watch by themselves": """
        def residual(points):
            x, t = tf.Variable(points[:, 0].reshape(-1, 1)), tf.Variable(points[:, 1:], name="t")
            with tf.GradientTape() as second:
                with tf.GradientTape() as first:
                    u = net(tf.concat([x, t], 1))
                u_x, u_t = first.gradient(u, [x, t])
            return u_t - second.gradient(u_x, x)
    """,
    "a slice of it is the source": """
        def residual(points):
            with tf.GradientTape() as tape:
                g = tf.Variable(points)
                x = g[:, :1]
                u = tf.sin(x)
            return tape.gradient(u, x) * net(g)
    """,
    "a helper has the tape": """
        def slope(at):
            with tf.GradientTape() as tape:
                u = net(at)
            return tape.gradient(u, at)

        def residual(points):
            points = tf.Variable(points)
            return slope(points)
    """,
    "two from one tensor": """
        def residual(points):
            a = tf.Variable(points)
            b = tf.Variable(points)
            with tf.GradientTape() as tape:
                u = net(a * a * b)
            return tape.gradient(u, a)
    """,
    "Python's floats keep their digits": """
        def residual(points):
            origin = tf.Variable([[0.1, 0.3]], dtype=tf.float64)
            with tf.GradientTape() as tape:
                u = net(origin)
            return tape.gradient(u, origin) + 1e7 * (origin - points[:1] * 0 - np.array([0.1, 0.3]))
    """,
}
REFUSED = {
    "a helper assigns it": ("v = tf.Variable(x)\n    halve(v)\n    return v * 1", "also holds something else"),
    "another name sees the update": (
        "v = tf.Variable(x)\n    u = v\n    v.assign(x / 2)\n    return u * 1",
        "another name",
    ),
    "an object keeps it": ("halve.last = tf.Variable(x)\n    return x * 1", "is used as a variable"),
    "no tape watches it": (
        "with tf.GradientTape() as t:\n        t.watch(x)\n        v = tf.Variable(x, trainable=False)\n"
        "        y = v * x\n    return t.gradient(y, v)",
        "does not watch the variable",
    ),
}


@pytest.mark.parametrize("name", RESIDUALS)
def test_the_whole_step_is_a_graph(name):
    assert converted(SET_UP, RESIDUALS[name], STEP).count("tf.Variable") == 1


@pytest.mark.parametrize("name", REFUSED)
def test_what_needs_a_variable_is_left_alone(name):
    body, reason = REFUSED[name]
    helper = "def halve(u):\n    u.assign(u / 2)"
    left_alone(helper, f"def step(x):\n    {body}", "result = step(tf.ones([2]))", because=reason)


def test_the_advice_is_to_use_a_tensor():
    found = findings(notebook(SET_UP, RESIDUALS["a helper has the tape"], STEP))
    assert {"use a tensor" in each.message for each in found} == {True}


def test_no_gradient_is_stopped_on_integers_or_booleans():
    step = """
    def step(x, labels):
        with tf.GradientTape() as tape:
            tape.watch(x)
            picked, mask = tf.Variable(labels, trainable=False), (x > 0).numpy()
            rounded = x.numpy().astype(np.int32)
            y = tf.reduce_sum(tf.gather(x, picked)) + tf.reduce_sum(tf.where(mask, x, tf.cast(rounded, tf.float32)))
        return tf.convert_to_tensor(tape.gradient(y, x))

    result = step(tf.constant([1.0, -2.0]), tf.constant([1, 1]))
    """
    assert "stop_gradient" not in converted(step)
