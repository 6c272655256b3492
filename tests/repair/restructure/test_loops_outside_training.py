"""Searches, filters, rollouts and solvers: their hot work moves, in few traces."""

import pytest

from tests.repair.restructure.programs import agrees, assert_alike, fixed, notebook, run, suggested

NET = """
    tf.keras.utils.set_random_seed(0)
    net = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(4), tf.keras.layers.Dense(2)])
"""


def test_beams_that_grow_in_objects_share_one_graph():
    text = agrees(
        notebook("""
            tf.keras.utils.set_random_seed(0)
            layers = tf.keras.layers
            net = tf.keras.Sequential([tf.keras.Input((None,)), layers.Embedding(5, 4), layers.Dense(5)])
            class Beam:
                def __init__(self, tokens):
                    self.tokens = tokens
            def search(prompt):
                beams, done = [Beam([len(word) for word in prompt.split()])], []
                for _ in range(12):
                    longer = []
                    for beam in beams:
                        logits = net(tf.constant([beam.tokens]))[0, -1]
                        longer += [Beam(beam.tokens + [int(each)]) for each in np.argsort(logits)[:2]]
                    beams = longer[:2]
                    done.append(beams[0])
                return done[-1].tokens
            result = []
            for prompt in ("a bc", "def", "g", "h i j"):
                result.append(search(prompt))
        """)
    )
    assert "\n@tf.function(reduce_retracing=True)\ndef search_step(tokens):" in text


def test_a_filter_that_keeps_its_state_in_attributes_runs_long():
    text = agrees(
        notebook("""
            class Filter:
                def __init__(self):
                    self.P = tf.eye(3)
                def update(self, z):
                    S = self.P @ tf.transpose(self.P) + tf.eye(3)
                    gain = self.P @ tf.linalg.inv(S)
                    surprise = tf.reduce_sum(tf.square(gain * z))
                    if surprise > 2:
                        return
                    self.P = gain
            tracker, t = Filter(), 0.0
            while t < 5:
                t += 0.1
                tracker.update(X[int(t * 10)])
            result = tracker.P
        """)
    )
    assert "tf.linalg.inv" in text.partition("@tf.function")[2].partition("def update(")[0]


def test_a_model_call_is_taken_out_of_a_record_in_a_dict():
    loop = """
        kept = {"values": []}
        for row in X[:60]:
            kept["values"].append(net(row[None]).numpy().sum())
        result = kept["values"]
    """
    assert 'kept["values"].append(eval_step(' in agrees(notebook(NET, loop))


def test_a_solver_may_pass_python_floats_and_numpy_ones():
    text = agrees(
        notebook("""
            from scipy.integrate import solve_ivp
            from scipy.optimize import least_squares
            def slope(t, y, decay):
                y = tf.convert_to_tensor(y, tf.float64)
                growth = tf.tanh(tf.square(y) + 1) / (tf.exp(y) + 2)
                change = (growth - decay) * y
                return tf.identity(change).numpy()
            def simulate(p):
                return solve_ivp(slope, (0, 1), [1.0], args=tuple(p)).y[:, -1]
            seen = simulate([0.1])
            result = least_squares(lambda p: simulate(p) - seen, [0.3], max_nfev=2).x
        """)
    )
    assert "tf.tanh" in text.partition("@tf.function")[2].partition("def slope(")[0]


def test_a_loss_may_skip_the_samples_that_a_tensor_picks():
    loop = """
        def loss_of(out):
            terms = []
            for i in range(3):
                above = tf.boolean_mask(out[i], out[i] > 0)
                if len(above) == 0:
                    continue
                terms.append(tf.reduce_sum(above))
            return tf.add_n(terms) / len(terms)
        for i in range(45):
            with tf.GradientTape() as tape:
                result = loss_of(tf.constant([[1.0, 2, 3], [-9, -9, -9], [1, -2, 1]]) + w)
            w.assign_sub(0.01 * tape.gradient(result, w))
    """
    assert "TensorArray" in agrees(notebook(loop))


@pytest.mark.parametrize(
    "program",
    [
        "def step(x):\n$    return unit * tf.minimum(norm, 1.0)\nresult = [step(tf.constant(row)) for row in X[:60]]",
        "for x in tf.unstack(X[:60]):\n$    result = unit * tf.minimum(norm, 1.0)",
    ],
)
def test_a_name_that_only_a_branch_assigns_is_not_passed_before_it_has_a_value(program):
    branch = "    norm = tf.norm(tf.tanh(x) * 2 + tf.sin(x))\n    if norm > 0:\n        unit = x / norm\n"
    document = notebook(program.replace("$", branch))
    assert_alike(run(document).names["result"], run(fixed(document, unsafe=True)).names["result"])


MEMBERS = """
    tf.keras.utils.set_random_seed(0)
    def member():
        return tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(4), tf.keras.layers.Dense(2)])
    nets = [member() for _ in range({members})]
    result = []
    for net in nets:
        for row in range({rows}):
            scores = tf.nn.softmax(net(X[row : row + 1]))
            result.append(np.argmax(scores.numpy()))
"""


def test_each_model_of_a_list_is_evaluated_in_a_graph():
    assert "def eval_step(net, X_batch):" in agrees(notebook(MEMBERS.format(members=3, rows=90)))


def test_models_that_each_make_few_steps_are_not_traced():
    assert suggested(notebook(MEMBERS.format(members=4, rows=15))) == []


def test_lists_that_one_statement_starts_may_collect_arrays():
    text = agrees(
        notebook(
            NET,
            """
            def predict(x):
                means, spreads = [], []
                for scale in (1.0, 2.0):
                    out = net(x * scale)
                    means.append(out[:, 0].numpy())
                    spreads.append(tf.nn.softplus(out[:, 1]).numpy())
                return np.mean(means, 0) + np.mean(spreads, 0)
            result = [predict(X[row : row + 1]) for row in range(100)]
            """,
        )
    )
    assert "@tf.function\ndef predict(x):" in text


@pytest.mark.parametrize(("rounds", "epochs", "pays"), [(3, 2, True), (150, 2, False), (150, 8, True)])
def test_a_graph_for_each_of_many_calls_does_not_rest_on_a_guessed_count(rounds, epochs, pays):
    document = notebook(f"""
        def train(rows):
            optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.5)
            for _ in range({epochs}):
                for start in range(0, len(rows), 16):
                    with tf.GradientTape() as tape:
                        loss = tf.reduce_mean(tf.square(tf.linalg.matvec(rows[start : start + 16], w) - 1.0))
                    optimizer.apply_gradients(zip(tape.gradient(loss, [w]), [w]))
        for _ in range({rounds}):
            train(np.load("client.npy"))
    """)
    assert suggested(document) == [("extract", "train.train_step")] * pays


def test_each_variable_that_is_trained_in_turn_gets_a_graph_of_its_own():
    text = agrees(
        notebook("""
            factors = [tf.Variable([1.0, 2.0]), tf.Variable([3.0, 4.0])]
            for factor in factors:
                for _ in range(50):
                    with tf.GradientTape() as tape:
                        loss = tf.reduce_mean(tf.square(factors[0] * factors[1] - 1.0))
                    factor.assign_sub(0.01 * tape.gradient(loss, factor))
            result = [each.numpy() for each in factors]
        """)
    )
    assert "    @tf.function\n    def train_step():" in text


def test_state_is_passed_to_a_trace_that_only_the_second_step_makes():
    agrees(
        notebook("""
            class Cell:
                def advance(self, x):
                    shift = 1.0 if hasattr(self, "h") else 0.0
                    self.h = tf.tanh(x)
                    return tf.reduce_sum(self.h - shift)
            cell, result = Cell(), []
            for i in range(60):
                result.append(cell.advance(tf.constant(X[i])))
        """),
        everything=True,
    )
