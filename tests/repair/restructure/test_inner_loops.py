"""With `fuse`, a short loop in a function that is called often runs in that function's graph."""

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook

CALLS = "result = [descend(tf.constant(X[i]), 6 + i % 7) for i in range(45)]"
SLOPE = """
    def slope(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            height = tf.reduce_sum(tf.math.softplus(x * x - w))
        return tape.gradient(height, x)
"""


def program(*body, before="", after="return x", trips="steps"):
    lines = ["def descend(x, steps):", f"    {before}", f"    for i in range({trips}):"]
    lines += [f"        {each}" for each in body]
    return notebook(SLOPE, "\n".join([*lines, f"    {after}"]), CALLS)


STEP = "x = tf.clip_by_value(x - 0.1 * slope(x) * 0.5, -2.0, 2.0) + 0.01"
IN_THE_GRAPH = {
    "plain": program(STEP),
    "a test of the counter": program(STEP, "if i != steps - 1:", "    x = x * 0.9"),
    "a test of a tensor": program(STEP, "if tf.norm(x) < 0.5:", "    break"),
    "a table": program(STEP, "x = x * rates[i]", before="rates = tf.linspace(1.0, 0.5, 12)"),
    "the counter and the error of a loop that surely runs": program(
        STEP, "size = tf.norm(x)", "if size < 0.5:", "    break", after="return x, size, i + 1", trips=20
    ),
}
IN_PYTHON = {
    "arithmetic on the counter": program(STEP, "x = x / (1 + i / 7)"),
    "a Python number that goes on": program(STEP, "rate *= 0.9", "x = x * rate", before="rate = 1.0"),
    "numpy's draws": program(STEP, "x = x + np.random.normal(size=3).astype('float32')"),
    "a history": program(STEP, "seen.append(x)", before="seen = []", after="return seen"),
    "the counter afterwards": program(STEP, after="return x, i"),
    "a result that only the loop sets": program(STEP, "size = tf.norm(x)", after="return size"),
}


@pytest.mark.parametrize("name", IN_THE_GRAPH)
def test_the_loop_runs_in_the_graph(name):
    assert "in tf.range(" in agrees(IN_THE_GRAPH[name], fuse=True)


@pytest.mark.parametrize("name", IN_PYTHON)
def test_a_loop_that_needs_python_stays_there(name):
    assert "in range(steps)" in agrees(IN_PYTHON[name], fuse=True)


def test_only_fusing_moves_a_loop():
    assert "tf.range" not in fixed(IN_THE_GRAPH["plain"]).cells[2].source
