"""Counters, hyperparameters and histories keep their meaning, in a shell or in a variable."""

import textwrap

import pytest

from tests.repair.fixes.outcomes import converted, left_alone
from tests.repair.harness import assert_same, fixed, notebook, run

SET_UP = """
w = tf.Variable([1.0, -2.0])
rate, count, total, best = 0.5, 0, 0.0, float("inf")
calls = [0]
history, config, memory = [], {"scale": 1.0}, tf.zeros(2)
"""
LOOP = """
outputs = []
for k in range(7):
    outputs.append(step(tf.fill([2], float(k % 3))))
    rate *= 0.9
    config["scale"] = k / 2
result = outputs, w.numpy(), rate, count, total, history, memory
"""


def function(body):
    return "def step(x):\n" + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")


IN_A_SHELL = {
    "hyperparameter": "return rate * x",
    "python arithmetic": "return x * ((1 - rate) / 2) + config['scale']",
    "float64 tensor": "return tf.cast(x, tf.float64) * rate",
    "counter before": "global count\ncount += 1\nreturn x / count",
    "counter after": "global count\ny = x * count\ncount += 1\nreturn y",
    "counter last": "global count\nw.assign_add(x * count)\ncount += 1",
    "every third call": "global count\ncount += 1\nif count % 3 == 0:\n    w.assign_add(x)\nreturn w * 1",
    "rare branch": "global count\ncount += 1\nif count % 3 == 0:\n    w.assign_add(x * count)\nreturn w * 1",
    "warm-up": "global count\ncount += 1\nif count < 3:\n    lr = count / 30\nelse:\n    lr = 0.1\nreturn x * lr",
    "counter in what is stored": "global count\ncount += 1\nhistory.append(x * count)\nreturn -x",
    "python branch": "global count\ny = x * count\nif count < 3:\n    count += 1\nreturn y",
    "append": "loss = tf.reduce_sum(x * w)\nhistory.append(loss)  # for the plot\nw.assign_sub(x)",
    "append under a tape": """
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(x * w)
            history.append(loss)
        w.assign_sub(tape.gradient(loss, w))
    """,
    "counter in a list": "calls[0] += 1\nreturn x * calls[0]",
    "append a number": "loss = tf.reduce_sum(x * w)\nhistory.append(float(loss))\nreturn loss",
    "append an array": "history.append(tf.square(x).numpy().max())\nreturn x + 1, x - 1",
    "append before an update": "history.append(w.numpy())\nw.assign_add(x)",
    "append, then rebind": "y = x * 2\nhistory.append(y)\ny = y + 1\nreturn y",
    "sum of numbers": "global total\nloss = tf.reduce_sum(x)\ntotal += float(loss)\nreturn loss",
    "sum of tensors": "global total\ntotal += tf.reduce_sum(x)",
    "carried": "global memory\nmemory = tf.tanh(memory + x)\nreturn memory * 2",
    "carried, early return": "global memory\nif x[0] > 1:\n    return x\nmemory = memory + x\nreturn -memory",
    "all at once": """
        global count, memory
        count += 1
        memory = rate * memory + x / count
        history.append(tf.norm(memory).numpy())
        return memory
    """,
}
NO_REPAIR = {
    "one item under two indices": ("calls[0] += 1\nreturn x * calls[-1]", "is not a name or an attribute"),
    "the list is read too": ("history.append(x)\nreturn tf.add_n(history)", "`history` is read by the graph too"),
    "append under a tensor condition": ("if x[0] > 1:\n    history.append(x)\nreturn x * 2", "does more than that"),
    "append in a loop": ("for n in range(2):\n    history.append(x * n)\nreturn x * 2", "inside a loop or a block"),
    "append after an early return": (
        "if x[0] > 1:\n    return x\nhistory.append(x)\nreturn x * 2",
        "does more than that",
    ),
    "append after a return that Python decides": (
        "if rate > 5:\n    return x\nhistory.append(x)\nreturn x * 2",
        "may return before it changes the state",
    ),
    "the number is an attribute of the operation": (
        "return tf.nn.leaky_relu(x, alpha=rate)",
        "`leaky_relu` may need a Python number",
    ),
    "the counter is a size": (
        "global count\ncount += 1\nreturn tf.reduce_sum(x) * tf.ones([count])",
        "`ones` may need a Python number",
    ),
}


@pytest.mark.parametrize("name", IN_A_SHELL)
def test_a_shell_looks_after_the_state(name):
    converted(SET_UP, function(IN_A_SHELL[name]), LOOP, graph="step_graph")


@pytest.mark.parametrize("name", NO_REPAIR)
def test_state_that_needs_a_person_is_left_alone(name):
    body, reason = NO_REPAIR[name]
    left_alone(SET_UP, function(body), LOOP, because=reason)


def test_the_shell_reads_as_its_author_would_write_it():
    text = converted(
        """
        class Agent:
            def __init__(self):
                self.rate, self.losses = 0.5, []

            def step(self, x, scale=2.0) -> tf.Tensor:
                loss = tf.reduce_sum(self.rate * x) * scale
                self.losses.append(loss.numpy())
                self.rate = max(0.2, self.rate * 0.5)
                return loss
        """,
        "agent = Agent()\nresult = [agent.step(tf.ones(2)) for _ in range(3)], agent.losses, agent.rate",
        graph="agent.step_graph",
    )
    assert textwrap.dedent(text.split("[]\n\n")[1].split("\nagent =")[0]) == textwrap.dedent("""\
        @tf.function
        def step_graph(self, x, scale=2.0, *, rate) -> tf.Tensor:
            loss = tf.reduce_sum(rate * x) * scale
            return loss

        def step(self, x, scale=2.0) -> tf.Tensor:
            loss = self.step_graph(x, scale, rate=tf.constant(self.rate, tf.float32))
            self.losses.append(loss.numpy())
            self.rate = max(0.2, self.rate * 0.5)
            return loss""")


def test_a_best_value_that_starts_as_a_number_is_unsafe():
    body = "global best\nif tf.norm(x - 1) < best:\n    best = tf.norm(x - 1)\nreturn best"
    converted(SET_UP, function(body), LOOP, graph="step_graph", safe=False)


def test_gradients_flow_through_carried_state():
    converted(
        SET_UP,
        function("global memory\nmemory = tf.tanh(memory * w + x)\nreturn memory"),
        """
        with tf.GradientTape() as tape:
            outputs = [step(tf.ones(2) / 4) for _ in range(3)]
        result = tape.gradient(outputs[-1], w)
        """,
        graph="step_graph",
    )


def test_an_array_that_changes_in_place_is_passed():
    converted(
        "mask = np.ones(2)\ndef step(x):\n    return x * mask",
        "result = []\nfor k in range(2):\n    result.append(step(tf.ones(2)))\n    mask[k] = 0",
        graph="step_graph",
    )


OPTIMIZER = """
class Momentum:
    def __init__(self):
        self.t = 0
        self.rate = 0.5

    def apply(self, gradient):
        self.t += 1
        started = self.t
        w.assign_sub(self.rate * gradient / (1 - 0.999**started))
        self.rate = max(0.1, self.rate * 0.7)

    def restart(self):
        self.t = 0

optimizer = Momentum()

def step(x):
    optimizer.apply(tf.square(x) / 1000)
"""


def test_state_of_a_helper_becomes_variables_and_other_uses_follow():
    text = converted(
        SET_UP,
        OPTIMIZER,
        """
        seen = []
        for k in range(6):
            step(tf.ones(2))
            seen.append((optimizer.t, f"{optimizer.rate}"))
            if k == 3:
                optimizer.restart()
        result = w.numpy(), seen
        """,
        safe=False,
    )
    assert "self.t.assign_add(1)" in text and "self.t.assign(0)" in text and "int(optimizer.t)" in text


def test_a_global_that_a_helper_reads_becomes_a_variable():
    text = converted(
        "rate = 0.1\ndef scaled(x):\n    return x * rate\ndef step(x):\n    return tf.tanh(scaled(x))",
        "def shadow(rate):\n    return rate\nresult = [step(tf.ones(2)), shadow(3)]",
        "rate = rate / 3",
        "result += [step(tf.ones(2)), repr(rate)]",
        safe=False,
    )
    assert "rate.assign(rate / 3);" in text and "return rate\n" in text


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        ("for rate in (0.1, 0.2):\n    step(tf.ones(2))", "is bound by a loop"),
        ("step(tf.ones(2))\nrate, other = 0.3, 1\nstep(tf.ones(2))", "together with other names"),
        ("step(tf.ones(2))\nrate = None\nrate = 0.3\nstep(tf.ones(2))", "not known to be a plain number throughout"),
        ("step(tf.ones(2))\nrate = 0.3\nstep(tf.ones(2))\nscaled(np.ones(2))", "eager code also calls `scaled`"),
    ],
)
def test_a_global_whose_uses_cannot_follow_stays(use, reason):
    left_alone(
        "rate = 0.1\ndef scaled(x):\n    return x * rate\ndef step(x):\n    return tf.tanh(scaled(x))",
        use,
        because=reason,
    )


def test_a_counter_after_a_failed_check_does_not_count():
    text = converted(
        SET_UP,
        function("global count\nassert x > 0\ncount += 1\nreturn x * count"),
        "import contextlib\nwith contextlib.suppress(Exception):\n    step(tf.constant(-1.0))",
        "result = step(tf.constant(1.0)), count",
        safe=False,
    )
    assert "global" not in text


def test_a_graph_that_froze_a_global_changes_its_results_so_the_repair_is_unsafe():
    after, repair = fixed(notebook(SET_UP, "@tf.function\n" + function("return x * rate"), LOOP))
    assert repair.safety == "unsafe"
    assert_same(run(after)["result"], run(notebook(SET_UP, function("return x * rate"), LOOP))["result"])
