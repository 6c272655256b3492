"""Picking from Python's sequences by tensors and draws, and lists and shapes that change."""

import pytest

from tests.repair.fixes.outcomes import converted, left_alone
from tests.repair.harness import fixed, notebook, run

SET_UP = """
SPECIAL = (0, 2)
stages = [tf.Variable([[0.5, -0.2], [0.1, 0.9]]), tf.Variable([[1.0, 0.3], [-0.4, 0.2]])]
transforms = [tf.abs, tf.negative, tf.square]
"""
CALLS = "result = [step(tf.constant([[1.0, -3.0]]), tf.constant(k)) for k in (0, 1, 2)]"
GROWS = """
    _, path = tf.while_loop(lambda i, path: i < 3, lambda i, path: (i + 1, tf.concat([path, x * 2], 0)), [k, x])
"""
REPAIRED = {
    "in": "if k in SPECIAL:\n        x = x * 2\n    return x",
    "not in": "return x if k not in [1, 5] and k > 0 else -x",
    "a list by tf.range": "for i in tf.range(len(stages)):\n        x = x @ stages[i]\n    return x",
    "a growing loop variable": f"{GROWS}    return path @ stages[0]",
}


@pytest.mark.parametrize("name", REPAIRED)
def test_the_graph_gives_what_eager_code_gave(name):
    converted(SET_UP, f"def step(x, k):\n    {REPAIRED[name]}", CALLS)


def test_a_size_that_grows_is_read_when_the_graph_runs():
    converted(SET_UP, f"def step(x, k):{GROWS}    return path / path.shape[0]", CALLS)


def test_a_function_is_picked_by_a_tensor():
    converted(SET_UP, "def step(x, k):\n    return transforms[k](x)", CALLS, safe=False)


def test_a_counter_that_is_used_as_a_tensor_stays_one():
    body = "for i in tf.range(2):\n        x = x @ stages[i]\n        k = i\n    return x, k"
    left_alone(SET_UP, f"def step(x, k):\n    {body}", CALLS, because="")


@pytest.mark.parametrize("drawn", ["random.choice([tf.abs(x), -x, x * x])", "random.choice(transforms)(x)"])
def test_each_call_chooses_anew(drawn):
    calls = "result = {float(step(tf.constant(3.0))) for _ in range(99)}"
    after, repair = fixed(notebook(SET_UP, f"def step(x):\n    return {drawn}", calls))
    names = run(after)
    assert repair.changes
    assert names["step"].experimental_get_tracing_count() == 1
    assert names["result"] == {3.0, -3.0, 9.0}


def test_a_list_that_is_edited_between_calls_is_passed_in():
    solver = """
    class Agent:
        def __init__(self):
            self.weights = [1.0, 1.0]

        def step(self, x):
            return tf.reduce_sum(x * self.weights)

    def on_epoch(agent, epoch):
        if epoch == 5:
            agent.weights[1] = 10.0

    agent, result = Agent(), []
    for epoch in range(12):
        on_epoch(agent, epoch)
        result.append(agent.step(tf.constant([1.0, 2.0])))
    """
    converted(solver, graph="agent.step_graph")
