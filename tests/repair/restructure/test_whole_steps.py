"""The forward and backward pass move too, in few traces, under names that say what they are."""

import re

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook, run, suggested
from tf_hybrid_nb import engine

NET = """
    tf.keras.utils.set_random_seed(0)
    net = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(4), tf.keras.layers.Dense(2)])
    opt = tf.keras.optimizers.SGD(0.01)
    def update(tape, loss):
        opt.apply_gradients(zip(tape.gradient(loss, net.trainable_weights), net.trainable_weights))
"""
DECODER = """
    tf.keras.utils.set_random_seed(0)
    ids = tf.keras.Input((None,), dtype="int32")
    net = tf.keras.Model(ids, tf.keras.layers.Dense(5)(tf.keras.layers.Embedding(7, 4)(ids)))
"""

WHOLE = {
    "numbers from a buffer": """
        for x, move, gain, done in [(X[i], i % 2, i / 50, i % 7 == 0) for i in range(45)]:
            with tf.GradientTape() as tape:
                result = tf.square(net(np.array([x]))[0, move] - gain * (1 - int(done)))
            update(tape, result)
    """,
    "a categorical distribution": """
        import tensorflow_probability as tfp
        for x, move, gain in [(X[i], i % 2, i / 50) for i in range(45)]:
            with tf.GradientTape() as tape:
                result = -tfp.distributions.Categorical(logits=net(np.array([x]))).log_prob(move) * gain
            update(tape, result)
    """,
    "a distribution that draws floats": """
        import tensorflow_probability as tfp
        for i, gain in enumerate(np.linspace(0, 1, 45)):
            with tf.GradientTape() as tape:
                moves = tfp.distributions.Categorical(logits=net(X[:1]), dtype=tf.float32)
                result = -moves.log_prob(i % 2) * gain
            update(tape, result)
    """,
    "doubles for a normal distribution": """
        import tensorflow_probability as tfp
        for i in range(45):
            moves = np.random.normal(size=(100, 2))
            with tf.GradientTape() as tape:
                result = -tf.reduce_mean(tfp.distributions.Normal(net(X), 1.0).log_prob(moves))
            update(tape, result)
    """,
    "a list of floats": """
        for i in range(45):
            gains = [float(each) for each in np.random.rand(2)]
            with tf.GradientTape() as tape:
                result = tf.reduce_mean(tf.square(gains - net(X)))
            update(tape, result)
    """,
    "two optimizers": """
        other = tf.keras.optimizers.SGD(0.02)
        for i in range(45):
            with tf.GradientTape(persistent=True) as tape:
                result = tf.reduce_mean(tf.square(net(X) - 1.0))
            for layer, each in [(net.layers[0], opt), (net.layers[1], other)]:
                each.apply_gradients(zip(tape.gradient(result, layer.trainable_weights), layer.trainable_weights))
            del tape
    """,
    "a metric of each epoch under the tape": """
        for epoch in range(4):
            error = tf.keras.metrics.Mean()
            for x, y in tf.data.Dataset.from_tensor_slices((X, Y)).batch(8):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(net(x)[:, 0] - y))
                    error.update_state(loss)
                update(tape, loss)
        result = error.result()
    """,
    "a loop over the gradients": """
        for i in range(45):
            with tf.GradientTape() as tape:
                result = tf.reduce_mean(tf.square(net(X) - 1.0))
            clipped = []
            for each in tape.gradient(result, net.trainable_weights):
                clipped.append(tf.clip_by_norm(each, 0.5))
            opt.apply_gradients(zip(clipped, net.trainable_weights))
    """,
    "metrics from a comprehension": """
        means = [tf.keras.metrics.Mean(name=name) for name in "abc"]
        for i in range(45):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(net(X) - 1.0))
            update(tape, loss)
            for mean, value in zip(means, [loss, 2 * loss, -loss]):
                mean.update_state(value)
        result = [mean.result() for mean in means]
    """,
    "an update that Python decides on": """
        opt = tf.keras.optimizers.Adam(0.01)
        for i in range(90):
            with tf.GradientTape() as tape:
                result = tf.reduce_mean(tf.square(net(X) - 1.0))
            if i % 2 == 1:
                update(tape, result)
    """,
    "the fields of a batch": """
        import collections
        Batch = collections.namedtuple("Batch", "states moves")
        for i in range(45):
            batch = Batch(X[:9], [int(np.random.randint(2)) for _ in range(9)])
            with tf.GradientTape() as tape:
                result = tf.reduce_mean(tf.square(tf.gather_nd(net(batch.states), list(enumerate(batch.moves)))))
            update(tape, result)
    """,
    "an interruptible loop": """
        for i in range(45):
            try:
                with tf.GradientTape() as tape:
                    result = tf.reduce_mean(tf.square(net(X) - 1.0))
                update(tape, result)
            except KeyboardInterrupt:
                break
    """,
}


def graphs_of(text):
    return "".join(re.findall(r"^( *)@tf\.function.*\n.*\n((?:\1 .*\n)+)", text + "\n", re.MULTILINE)[0])


@pytest.mark.parametrize("name", WHOLE)
def test_the_tape_moves_into_the_graph(name):
    document = notebook(NET, WHOLE[name])
    assert "GradientTape" in graphs_of(agrees(document))
    assert not engine.check(document).left_eager


def test_a_loop_over_metrics_is_cut_in_two():
    loop = """
        gauges = [tf.keras.metrics.MeanAbsoluteError(), tf.keras.metrics.MeanSquaredError()]
        for i in range(45):
            with tf.GradientTape() as tape:
                guess = net(X)[:, 0]
                loss = tf.reduce_mean(tf.square(guess - Y))
            update(tape, loss)
            shown = {}
            for gauge in gauges:
                gauge.update_state(Y, guess)
                shown[gauge.name] = float(gauge.result())
        result = list(shown.values())
    """
    graph = graphs_of(agrees(notebook(NET, loop)))
    assert "GradientTape" in graph
    assert "update_state" in graph


def test_a_layer_that_adds_a_loss_is_taken_along():
    layer = """
        class Penalty(tf.keras.layers.Layer):
            def call(self, h):
                self.add_loss(tf.reduce_mean(tf.square(h)))
                return h
        net = tf.keras.Sequential([net, Penalty()])
        for i in range(45):
            with tf.GradientTape() as tape:
                result = tf.reduce_mean(tf.square(net(X) - 1.0)) + sum(net.losses)
            update(tape, result)
    """
    assert "GradientTape" in graphs_of(agrees(notebook(NET, layer), unsafe=True).partition("Penalty()])")[2])


def test_one_fix_also_takes_the_step_that_another_graph_makes_way_for():
    model = """
        class Coder(tf.keras.Model):
            def __init__(self, inner):
                super().__init__()
                self.inner, self.out = inner, tf.keras.layers.Dense(3, "sigmoid")
            def call(self, x):
                h = self.inner(x)
                self.add_loss(tf.reduce_mean(tf.square(h)))
                return self.out(h)
        net = Coder(net)
        error = tf.keras.metrics.MeanSquaredError()
        for epoch in range(2):
            for i in range(30):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.keras.losses.binary_crossentropy(X > 0, net(X))) + sum(net.losses)
                update(tape, loss)
            for i in range(30):
                error.update_state(X, net(X))
        result = error.result()
    """
    graphs = agrees(notebook(NET, model), unsafe=True).partition("for epoch")[0]
    assert "update_state" in graphs.partition("GradientTape")[2]


@pytest.mark.parametrize(
    "solve",
    [
        "scipy.optimize.minimize(objective, np.ones(3), args=(0.5,), jac=True, options={'maxiter': 5}).x",
        "scipy.optimize.fmin_l_bfgs_b(func=objective, x0=np.ones(3), args=(0.5,), maxiter=5)[0]",
        "scipy.integrate.solve_ivp(lambda t, y: -objective(y, 0.5)[1], (0, 0.1), np.ones(3)).y[:, -1]",
    ],
)
def test_what_a_solver_calls_is_hot(solve):
    objective = """
        import scipy.integrate, scipy.optimize
        v = tf.Variable(np.zeros(3))
        def objective(flat, decay):
            v.assign(flat)
            with tf.GradientTape() as tape:
                loss = tf.reduce_sum(tf.square(tf.tanh(v) - 0.3)) + decay * tf.reduce_sum(v * v)
            return loss.numpy(), tape.gradient(loss, v).numpy()
    """
    assert "GradientTape" in graphs_of(agrees(notebook(objective, f"result = {solve}")))


GROWING = {
    "a tensor": """
        result = tf.constant([[1, 2]])
        for _ in range(45):
            best = tf.argmax(net(result), axis=-1, output_type=tf.int32)[:, -1:]
            result = tf.concat([result, best], axis=1)
    """,
    "a string": """
        result = "ab"
        for _ in range(45):
            given = tf.constant([["abcde".index(each) for each in result]])
            scores = tf.nn.softmax(net(given)[0, -1] / 0.5)
            result += "abcde"[int(np.argmax(scores))]
    """,
    "a sentence": """
        words = tf.keras.layers.TextVectorization(vocabulary=list("abcde"), output_sequence_length=50)
        names, result = words.get_vocabulary(), "a"
        for position in range(45):
            scores = net(words([result]))
            result += " " + names[2 + np.argmax(scores[0, position, :])]
    """,
}


@pytest.mark.parametrize("name", GROWING)
def test_what_grows_takes_few_traces(name):
    assert "net(" in graphs_of(agrees(notebook(DECODER, GROWING[name])))


def test_a_generation_loop_is_not_unrolled():
    generate = """
        def generate(x, heat):
            for _ in range(30):
                x = tf.concat([x[:, 2:], tf.tanh(net(x) / heat)], axis=1)
            return x
        result = [generate(tf.constant(X), heat) for heat in (0.5, 2.0)]
    """
    assert "range" not in graphs_of(agrees(notebook(NET, generate)))


def test_an_act_with_numpy_draws_keeps_them():
    act = """
        def act(x):
            q = net(x[None])[0] + np.random.normal(size=2).astype("float32")
            return tf.argmax(q)
        result = [act(X[i]) for i in range(60)]
    """
    document = notebook(NET, act)
    assert run(fixed(document, unsafe=True)).next_draw == run(document).next_draw


@pytest.mark.parametrize(
    "program",
    [
        """
        def load(n):
            x = tf.cast(tf.reshape(tf.range(n), [-1, 2]), tf.float32) / 255.0
            return (x - tf.reduce_mean(x)) / tf.math.reduce_std(x)
        train, test = load(8), load(4)
        """,
        """
        def sample(n):
            rows = tf.random.uniform([n], 0, 100, tf.int32)
            return tf.gather(X, rows) * 2.0 + 1.0, tf.gather(Y, rows) * 2.0 + 1.0
        result = [sample(8) for _ in range(99)]
        """,
    ],
)
def test_loaders_and_samplers_are_left_alone_unless_all_is_asked_for(program):
    document = notebook(program)
    assert fixed(document, unsafe=True) == document
    assert fixed(document, unsafe=True, everything=True) != document


def test_hot_work_that_stays_eager_gets_its_reason():
    loop = """
        for i in range(45):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(net(X) - 1.0))
            update(tape, loss)
        result = tape
    """
    *_, left = engine.check(notebook(NET, loop)).left_eager
    assert left.place.cell == 3
    assert "because later code reads `tape`" in left.reason


def test_arguments_are_named_for_what_they_hold():
    attack = """
        x, eps, result = X[:5], 0.1, tf.constant(X[:5])
        for x in [X[:5], X[5:10]] * 25:
            with tf.GradientTape() as tape:
                tape.watch(result)
                loss = tf.reduce_sum(net(result) * (1 - x)[:, :2]) + tf.reduce_sum(result * (1 - x))
            result = tf.clip_by_value(result + 0.01 * tape.gradient(loss, result), x - eps, x + eps)
    """
    text = agrees(notebook(NET, attack))
    assert "result * one_minus_x)" in text
    assert "x_minus_eps, x_plus_eps)" in text


def test_two_steps_in_one_notebook_are_told_apart_by_their_models():
    loop = """
        for i in range(45):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square({0}(X) - 1.0))
            opt.apply_gradients(zip(tape.gradient(loss, {0}.trainable_weights), {0}.trainable_weights))
    """
    document = notebook(NET, "critic = actor = net", *map(loop.format, ["net", "actor", "critic"]))
    assert [name for _, name in suggested(document)] == ["train_step", "actor_step", "critic_step"]


MEMBERS = """
    tf.keras.utils.set_random_seed(0)
    def make():
        return tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])
    def learn(model, opt, x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(model(x) - 1.0))
        opt.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights))
        return loss
"""
SHARED_STEP = {
    "toggled": """
        judge = make()
        both = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(3), judge])
        first, second = tf.keras.optimizers.Adam(0.01), tf.keras.optimizers.Adam(0.01)
        def noise():
            return np.random.normal(size=(4, 3)).astype("float32")
        for i in range(45):
            judge.trainable = True
            one = learn(judge, first, X)
            judge.trainable = False
            other = learn(both, second, noise())
        result = [one, other]
    """,
    "a sweep": """
        result = []
        for rate in (0.1, 0.01):
            model, opt = make(), tf.keras.optimizers.Adam(rate)
            for i in range(45):
                loss = learn(model, opt, X[i : i + 8])
            result.append(float(loss))
    """,
    "an ensemble": """
        models = [make() for _ in range(2)]
        opts = [tf.keras.optimizers.Adam(0.01) for _ in models]
        for i in range(45):
            result = []
            for model, opt in zip(models, opts):
                result.append(float(learn(model, opt, X[np.random.choice(100, 8)])))
    """,
}


@pytest.mark.parametrize("name", SHARED_STEP)
def test_one_step_for_several_optimizers_runs_in_graphs(name):
    document = notebook(MEMBERS, SHARED_STEP[name])
    agrees(document)
    assert not engine.check(fixed(document)).left_eager


def test_a_graph_for_a_sliver_of_the_work_is_not_offered():
    loop = """
        for epoch in range(45):
            for i in range(100):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(net(X) - 1.0))
                update(tape, loss)
            shown = tf.nn.softmax(net(X) * 2.0 + 1.0) * 255.0
            print(shown.numpy().max())
    """
    document = notebook(NET, loop)
    assert suggested(document) == [("extract", "train_step")]
    assert not engine.check(document).left_eager


def test_a_function_that_runs_now_and_then_is_not_hot():
    loop = """
        def report():
            print(float(tf.reduce_mean(tf.nn.softmax(net(X) * 2.0 + 1.0))), np.random.rand())
        for i in range(200):
            if i % 50 == 0:
                report()
    """
    assert not suggested(notebook(NET, loop))


def test_a_few_long_episodes_are_hot_and_their_moves_may_be_int64():
    episodes = """
        given = tf.keras.Input((3,))
        heads = tf.keras.Model(given, [net(given), tf.keras.layers.Dense(1)(given)])
        def learn(states, moves):
            with tf.GradientTape() as tape:
                terms = []
                for state, move in zip(states, moves):
                    scores, _ = heads(state[None, :])
                    terms.append(tf.square(scores[0, move]))
                loss = sum(terms)
            update(tape, loss)
            return loss
        result = []
        for episode in range(10):
            length = np.random.randint(20, 30)
            moves = [np.random.choice(2, p=[0.5, 0.5]) for _ in range(length)]
            result.append(learn([X[i] for i in range(length)], moves))
    """
    assert "vectorized_map" in agrees(notebook(NET, episodes), unsafe=True)


UNSEEN_REWARD = {
    "a function": """
        def learn(state, reward):
            with tf.GradientTape() as tape:
                loss = tf.square(tf.reduce_sum(net(state[None])) - 0.5 * reward)
            update(tape, loss)
            return loss
        for i in range(45):
            result = learn(X[i], unseen(i / 45))
    """,
    "a loop": """
        for i in range(45):
            reward = unseen(i / 45)
            with tf.GradientTape() as tape:
                result = tf.square(tf.reduce_sum(net(X[:1])) - tf.convert_to_tensor(reward, dtype=tf.float32))
            update(tape, result)
    """,
}


@pytest.mark.parametrize("name", UNSEEN_REWARD)
def test_a_number_from_unseen_code_takes_one_trace(name):
    text = agrees(notebook(NET, "unseen = eval('float')", UNSEEN_REWARD[name]))
    assert "GradientTape" in graphs_of(text)
