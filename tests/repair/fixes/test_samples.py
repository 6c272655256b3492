"""A loss that loops over a batch's samples is traced once, and not once for each sample."""

import textwrap

import pytest

from tests.repair.fixes.outcomes import converted
from tests.repair.harness import assert_same, notebook, run, text_of
from tf_hybrid_nb import engine

SET_UP = """
tf.keras.utils.set_random_seed(0)
tf.random.set_seed(None)
net = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(2, "softmax")])

def update(tape, loss):
    for weight, slope in zip(net.trainable_variables, tape.gradient(loss, net.trainable_variables)):
        weight.assign_sub(0.01 * slope)

def batch(n):
    rng = np.random.default_rng(n)
    return rng.random((n, 3)).astype("float32"), rng.integers(-1, 2, n), rng.random(n)
"""
TENSORS = """
x, labels, gains = batch(150)
x, labels = tf.constant(x, tf.float32), tf.constant(labels, tf.int64)
gains = tf.constant(gains, tf.float32)
result = [step(x, labels, gains), step(x * 2, labels, gains), net.get_weights()]
"""
VARYING_ARRAYS = """
result = []
for n in range(3, 12):
    states = np.linspace(0, 1, 3 * n).reshape(n, 3)
    result.append(step(states, np.arange(n) % 2, np.linspace(1, 2, n)))
"""
VECTORIZED = {
    "a total": "loss = 0\nfor i in range(len(x)):\n    d = p[i] - x[i, :2]\n    loss += tf.reduce_sum(d * d)",
    "two totals, of which one is a vector": """
        a, b = 0.0, 0.0
        for i in range(x.shape[0]):
            a = a - p[i][labels[i]]
            b += p[i] ** 2
        loss = a + tf.reduce_sum(b)
    """,
    "fewer samples than there are": "loss = 0.0\nfor i in range(40):\n    loss += tf.math.log(p[i, labels[i]])",
    "a list from zip": """
        terms = []
        for row, gain in zip(p, gains[1:]):
            terms.append(-tf.math.log(row[0]) * gain)
        loss = sum(terms) / len(terms)
    """,
    "enumerate": "loss = 0.0\nfor i, row in enumerate(p):\n    loss += row[1] * gains[i]",
    "the model for each sample": """
        terms = []
        for i in range(len(x)):
            terms.append(net(x[i : i + 1])[0, labels[i]])
        terms = tf.stack(terms)
        loss = tf.reduce_mean(terms)
    """,
    "a comprehension": "loss = tf.add_n([tf.norm(p[i] - 0.1) for i in range(len(p))])",
    "a generator": "loss = sum(row[0] * gain for row, gain in zip(p, gains))",
}
IN_A_LOOP = {
    "a branch": """
        loss = 0
        for i in range(len(x)):
            if gains[i] > 0.5:
                loss += p[i, labels[i]]
    """,
    "a total that is no scalar": """
        loss = 0.0
        for i in range(1, len(x)):
            loss += (p[i] - p[i - 1]) ** 2
    """,
    "a list of what has no batched form": """
        terms = []
        for row, gain in zip(p, gains):
            terms.append(tf.sort(row)[0] * gain)
        loss = tf.reduce_mean(terms)
    """,
    "pairs": """
        loss = 0.0
        for i in range(40):
            for j in range(40):
                loss += tf.reduce_sum(tf.square(p[i] - p[j]))
    """,
    "a comprehension over neighbours": "loss = tf.reduce_sum([(p[i] - p[i - 1]) ** 2 for i in range(1, len(p))])",
}


def step(loss):
    body = textwrap.indent(textwrap.dedent(loss).strip("\n"), " " * 8)
    head = "def step(x, labels, gains):\n    with tf.GradientTape() as tape:\n        p = net(x)"
    return f"{head}\n{body}\n    update(tape, loss)\n    return loss"


@pytest.mark.parametrize("name", VECTORIZED)
def test_independent_samples_are_vectorized(name, caplog):
    assert "tf.vectorized_map" in converted(SET_UP, step(VECTORIZED[name]), TENSORS)
    assert "while_loop" not in caplog.text


@pytest.mark.parametrize("name", IN_A_LOOP)
def test_the_others_get_a_loop_in_the_graph(name):
    assert "tf.range" in converted(SET_UP, step(IN_A_LOOP[name]), TENSORS)


@pytest.mark.parametrize(
    "loss",
    [
        "loss = 0\nfor i in range(len(x)):\n    loss -= tf.math.log(p[i, labels[i]]) * gains[i]\nloss /= len(x)",
        "loss = 0\nfor row, gain in zip(p, gains):\n    if gain > 1.2:\n        loss += row[0] * gain",
    ],
)
def test_arrays_of_any_length_share_a_trace(loss):
    converted(SET_UP, step(loss), VARYING_ARRAYS)


def test_an_episode_in_lists_is_passed_as_arrays():
    episodes = """
    def step(states, actions, returns):
        with tf.GradientTape() as tape:
            loss = 0
            for state, action, gain in zip(states, actions, returns):
                loss += -gain * tf.math.log(net(state.reshape(1, -1))[0, action])
        update(tape, loss)
        return loss

    result = []
    for episode in range(9):
        states, actions, returns = [], [], []
        for t in range(np.random.randint(3, 20)):
            states.append(np.random.rand(3))
            actions.append(t % 2)
            returns.append(0.9**t)
        result.append(step(states, actions, returns))
    """
    assert "tf.vectorized_map" in converted(SET_UP, episodes, safe=False)


def test_a_short_loop_stays_as_it_is():
    assert "for i in range(4)" in converted(SET_UP, step("loss = 0\nfor i in range(4):\n    loss += p[i, 0]"), TENSORS)


def test_a_step_at_the_top_level_moves_with_its_loop():
    training = """
    x = tf.constant(batch(33)[0], tf.float32)
    for epoch in range(40):
        with tf.GradientTape() as tape:
            p = net(x)
            loss = 0.0
            for i in range(len(x)):
                loss += p[i, 0] ** 2
        net.weights[0].assign_sub(0.01 * tape.gradient(loss, net.weights[0]))
    result = float(loss)
    """
    before = notebook(SET_UP, training)
    after = before.edited(engine.fix(before).edits)
    assert "tf.vectorized_map" in text_of(after)
    assert_same(run(after)["result"], run(before)["result"])


def test_an_agent_that_keeps_its_episode_in_lists_is_split():
    agent = """
    class Agent:
        def __init__(self):
            self.states, self.actions = [], []

        def learn(self):
            actions = tf.convert_to_tensor(self.actions, dtype=tf.int32)
            returns = 0.9 ** np.arange(len(self.states))
            with tf.GradientTape() as tape:
                loss = 0
                for t, (gain, state) in enumerate(zip(returns, self.states)):
                    state = tf.convert_to_tensor([state], dtype=tf.float32)
                    loss += -gain * tf.math.log(net(state)[0, actions[t]])
            net.weights[0].assign_sub(0.01 * tape.gradient(loss, net.weights[0]))
            self.states, self.actions = [], []
            return loss

    agent, result = Agent(), []
    for episode in range(40):
        for t in range(np.random.randint(2, 12)):
            agent.states.append(np.random.rand(3))
            agent.actions.append(t % 2)
        result.append(agent.learn())
    """
    before = notebook(SET_UP, agent)
    after = before.edited(engine.fix(before, unsafe=True).edits)
    names = run(after)
    assert "tf.vectorized_map" in text_of(after)
    assert names["agent"].learn_graph.experimental_get_tracing_count() <= 2
    assert_same(names["result"], run(before)["result"])
