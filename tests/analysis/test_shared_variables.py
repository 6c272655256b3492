"""A variable that is both passed and captured, judged against TensorFlow."""

import numpy as np
import pytest

from tests.repair.fixes.outcomes import findings
from tests.repair.harness import notebook, run

SET_UP = """
a, b, wide = tf.Variable([1.0, 2.0]), tf.Variable([3.0, 5.0]), tf.Variable([1.0, 2.0, 3.0])
many = [tf.Variable([float(k), 1.0]) for k in range(30)]
def through(v):
    return step(v)
"""
CASES = {
    "two calls": ("tf.reduce_sum(2 * a + v)", "[step(a), step(b)]"),
    "a long loop": ("tf.reduce_sum(2 * many[0] + v)", "[step(each) for each in many]"),
    "lists in another order": ("tf.reduce_sum(2 * a + v[0] - v[1])", "[step([a, b]), step([b, a])]"),
    "two of a list": ("tf.reduce_sum(2 * many[0] + v)", "[step(many[0]), step(many[1])]"),
    "through a function": ("tf.reduce_sum(2 * a + v)", "[through(a), through(b)]"),
    "a long loop through a function": ("tf.reduce_sum(2 * many[0] + v)", "[through(each) for each in many]"),
    "always the same": ("tf.reduce_sum(2 * a + v)", "[step(a) for _ in range(30)]"),
    "always the same list": ("tf.reduce_sum(2 * a + v[0] - v[1])", "[step([a, b]) for _ in range(30)]"),
    "other shapes": ("tf.reduce_sum(2 * a) + tf.reduce_sum(v)", "[step(a), step(wide)]"),
    "another one is captured": ("tf.reduce_sum(wide) + tf.reduce_sum(v)", "[step(a), step(b)]"),
    "a long loop that captures none": ("tf.reduce_sum(a * v)", "[step(each) for each in many]"),
}


@pytest.mark.parametrize(("body", "calls"), CASES.values(), ids=CASES)
def test_it_is_a_finding_where_the_graph_differs(body, calls):
    eager, graph = (
        notebook(SET_UP, f"{decorator}\ndef step(v):\n    return {body}", f"result = {calls}")
        for decorator in ("", "@tf.function")
    )
    differs = not np.allclose(run(eager)["result"], run(graph)["result"])
    assert {each.rule for each in findings(graph)} == ({"shared-variable"} if differs else set())
