"""Keras's slow paths: each repair runs before and after, under real TensorFlow."""

import pytest

from tests.repair.harness import assert_same, notebook, run, text_of
from tf_hybrid_nb import engine
from tf_hybrid_nb.render.bundle import REPORT_TYPE, bundle
from tf_hybrid_nb.settings import Settings

MODEL = """
import json, keras
keras.utils.set_random_seed(0)
def build(*extra, **options):
    model = keras.Sequential([keras.Input([3]), keras.layers.Dense(4, "tanh"), *extra, keras.layers.Dense(2)])
    model.compile("sgd", "mse", metrics=["mae"], **options)
    return model

def unknown(*shape):
    return np.array(json.loads(json.dumps(np.random.rand(*shape).tolist())))

result = []
"""


def looped(body, model="build()"):
    lines = "".join(f"    {line}\n" for line in body.strip().splitlines())
    return notebook(MODEL, f"model = {model}", f"for i in range(8):\n{lines}result.append(model.get_weights())")


def fix(document, *, unsafe=False):
    repair = engine.fix(document, unsafe=unsafe, fuse=True)
    after = document.edited(repair.edits)
    assert engine.fix(after, unsafe=unsafe, fuse=True).edits == (), text_of(after)
    return after, repair


def assert_repaired(document, *, unsafe=False):
    assert engine.check(document).slow_paths
    after, repair = fix(document, unsafe=unsafe)
    assert engine.check(after).slow_paths == (), text_of(after)
    assert repair.safety == ("unsafe" if unsafe else "safe")
    assert_same(run(after)["result"], run(document)["result"])
    return text_of(after)


def declined(document):
    (finding,) = engine.check(document).slow_paths
    assert finding.repair is None
    assert finding.message.partition("Not repaired: ")[2]
    return finding.message


def test_one_row_goes_straight_to_the_batch_forms():
    text = assert_repaired(
        looped("""
state = unknown(3).reshape(1, -1)
q = model.predict(state, verbose=0)
q[0][i % 2] = 1.0
history = model.fit(state, q, epochs=1, verbose=0)
result += [q, history.history["loss"], model.evaluate(np.array([state[0]]), q, verbose=0)]
""")
    )
    assert "if " not in text
    assert "tf.function" not in text


def test_an_input_of_unknown_size_keeps_its_batches():
    text = assert_repaired(
        looped("""
x = unknown(10 * i + 1, 3)
q = model.predict(x, verbose=0)
result.append(model.fit(x, q + 1, shuffle=False, verbose=0).history["loss"][0])
result += [q, model.evaluate(x, q, verbose=0, return_dict=True)]
""")
    )
    assert "np.split(x, range(32, len(x), 32))" in text


def test_shuffled_batches_and_dropout_masks_stay_the_same():
    body = "model.fit(np.random.rand(40, 3), np.ones([40, 2]), epochs=2, verbose=0)"
    document = looped(body, "build(keras.layers.Dropout(0.5))")
    assert engine.fix(document).edits == ()
    assert "stateless_shuffle" in assert_repaired(document, unsafe=True)


def test_a_batch_that_may_grow_keeps_fit_for_that_case():
    document = looped("model.fit(np.random.rand(20, 3), np.ones([20, 2]), verbose=0)")
    assert "else:\n        model.fit(inputs, targets, verbose=0)" in text_of(fix(document)[0])


def test_a_method_that_only_calls_keras_stays_eager():
    document = notebook(
        MODEL,
        """
        class Agent:
            def __init__(self):
                a, b = keras.Input([3]), keras.Input([1])
                self.model = keras.Model([a, b], [keras.layers.Dense(2)(a) * b, keras.layers.Dense(1)(a)])

            def act(self, state):
                scores, value = self.model.predict([state[np.newaxis], np.ones([1, 1])])
                return np.argmax(scores[0] * 2 - value[0] / 3)

        agent = Agent()
        while len(result) < 8:
            result.append(agent.act(unknown(3)))
        """,
    )
    assert engine.check(document).slow_paths[0].repair.changes == ("`predict` no longer shows its progress",)
    assert "tf.function" not in assert_repaired(document, unsafe=True)
    assert not any(each.findings for each in engine.check(fix(document, unsafe=True)[0]).functions)


OWN_STEP = "class Own(keras.Model):\n    def train_step(self, data):\n        x, y = data\n        return {}\n"
ROW = "np.ones([1, 3]), np.ones([1, 2]), verbose=0"


@pytest.mark.parametrize(
    ("set_up", "body", "reason"),
    [
        ("model = build()", f"model.fit({ROW}, callbacks=[])", "callbacks"),
        ("model = build()", f"print(model.fit({ROW}).epoch)", "`epoch`"),
        ("model = build()", f"model.fit({ROW}); print(model.history.history)", "`history`"),
        ("model = build()\nmodel.compile(keras.optimizers.SGD(use_ema=True), 'mse')", f"model.fit({ROW})", "averages"),
        (f"{OWN_STEP}model = Own()", f"model.fit({ROW})", "train_step"),
    ],
)
def test_where_the_forms_differ_the_call_stays(set_up, body, reason):
    assert reason in declined(notebook(MODEL, set_up, f"for i in range(50):\n    {body}"))


@pytest.mark.parametrize(
    "body",
    [
        "model.predict(np.ones([5000, 3]))",
        "model.predict(DATA)",
        "model.predict(tf.data.Dataset.from_tensors(np.ones([1, 3])))",
        "json.loads('0').predict(np.ones([1, 3]))",
        f"build().fit({ROW})",
        "model.predict(np.ones([1, 3]))  # hybridize: ignore[keras-call-in-loop]",
    ],
)
def test_what_is_no_slow_path(body):
    document = notebook(MODEL, "model, DATA = build(), np.load('x.npy')", f"for i in range(50):\n    {body}")
    assert engine.check(document).slow_paths == ()


def test_an_input_that_the_loop_edits_in_place_counts_as_new():
    set_up = "model, x, y = build(), unknown(20, 3), unknown(20, 2)"
    loop = "for i in range(8):\n    x[:, i % 3] *= 2\n    result.append(model.evaluate(x, y, verbose=0))"
    assert "test_on_batch" in assert_repaired(notebook(MODEL, set_up, loop))


def test_only_a_notebook_without_slow_paths_is_told_that_fit_is_a_graph():
    assert "already runs as a graph" in engine.check(notebook(MODEL, f"build().fit({ROW})")).note
    for document in (notebook(MODEL, f"build(run_eagerly=True).fit({ROW})"), looped(f"model.fit({ROW})")):
        assert engine.check(document).note is None


def test_a_slow_path_is_shown_and_can_be_fixed_by_name():
    document = looped(f"model.fit({ROW})\nmodel.predict(np.ones([1, 3]), verbose=0)")
    report = engine.check(document)
    shown = bundle(document, report, 3)
    assert [each["effect"] for each in shown[REPORT_TYPE]["slow_paths"]] == ["slow", "slow"]
    assert all("train_on_batch" in shown[kind] for kind in ("text/plain", "text/html"))
    text = text_of(document.edited(engine.fix(document, only={report.slow_paths[1].name}).edits))
    assert ("predict_on_batch" in text, "train_on_batch" in text) == (True, False)
    assert engine.fix(document, Settings(ignore=frozenset({"keras-call-in-loop"}))).edits == ()


def test_the_steps_under_a_switch_are_repaired_and_the_switch_goes():
    text = assert_repaired(
        notebook(
            MODEL,
            """
            class Own(keras.Model):
                def __init__(self):
                    super().__init__()
                    self.net = build()

                def call(self, x):
                    return self.net(x) + tf.zeros([x.shape[0], 2])

                def train_step(self, data):
                    x, y = data
                    with tf.GradientTape() as tape:
                        loss = tf.reduce_mean(tf.square(self(x) - y))
                        if loss > 0.5:
                            loss = tf.sqrt(loss)
                    weights = self.net.trainable_weights
                    self.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
                    return {"loss": loss.numpy()}

            def distance(wanted, got):
                return np.mean(np.abs(wanted.numpy() - got.numpy()))

            x, y = np.random.rand(40, 3), np.random.rand(40, 2)
            own, plain = Own(), build()
            own.compile(run_eagerly=True, optimizer="sgd")
            plain.compile("sgd", "mse", metrics=[distance], run_eagerly=True)
            result += [each.fit(x, y, epochs=2, verbose=0).history for each in (own, plain)]
            """,
        )
    )
    assert "run_eagerly" not in text


def test_the_switch_for_all_functions_goes():
    document = notebook("""
        tf.config.run_functions_eagerly(True)

        @tf.function
        def step(x):
            return x / np.max(x.numpy())

        result = step(tf.constant([1.0, 2.0]))
        tf.config.run_functions_eagerly(False)
        """)
    assert "eagerly(True)" not in assert_repaired(document)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("def loss(a, b):\n    return scipy.stats.rankdata(b.numpy())\nmodel.compile('sgd', loss, $)", "`loss`"),
        ("model.compile('sgd', lambda a, b: a - b.numpy(), $)", "cannot be judged"),
        (f"model.compile('sgd', 'mse', $)\nmodel.fit({ROW})\nmodel.layers[0].trainable = False", "`trainable`"),
        ("model.compile(keras.optimizers.ScheduleFreeAdamW(), 'mse', $)", "its optimizer"),
        ("import tf_keras\nmodel = tf_keras.Sequential()\nmodel.compile('nadam', 'mse', $)", "its optimizer"),
    ],
)
def test_a_switch_that_is_needed_stays(code, reason):
    document = notebook(MODEL, "model = build()", code.replace("$", "run_eagerly=True"), f"model.fit({ROW})")
    assert reason in declined(document)
    assert "run_eagerly=True" in text_of(fix(document, unsafe=True)[0])


def test_graphs_that_a_loop_remade_are_made_once():
    document = notebook("""
        w, x = tf.Variable(1.0), tf.ones([3])

        def wave(x):
            return tf.sin(x) * w

        for i in range(8):
            x = tf.function(wave)(x)
        for i in range(8):
            rate = 0.1 / (i + 1)

            @tf.function
            def step(v):
                # a comment that moves
                w.assign_sub(rate * tf.reduce_sum(v * x))
                return v * w

            x = step(x)
        result = [x, w.numpy()]
        """)
    assert assert_repaired(document).count("a comment that moves") == 1
    names = run(fix(document)[0])
    assert [names[each].experimental_get_tracing_count() for each in ("wave_graph", "step_graph")] == [1, 1]


def test_a_remade_graph_that_cannot_be_repaired_goes_into_no_other():
    document = notebook("""
        def make(*scales):
            @tf.function
            def scaled(*xs):
                return xs[0] * scales[0]

            return scaled

        x = tf.ones([3])
        for i in range(100):
            scaled = make(x)
            y = tf.sin(scaled(x)) + tf.cos(scaled(x))
            x = tf.tanh(y * 2.0 - 1.0) / (tf.exp(y) + 1.0) + tf.square(y) * 0.1
        """)
    assert "signature" in declined(document)
    assert engine.check(fix(document, unsafe=True)[0]).slow_paths


def test_a_view_of_a_model_is_made_once():
    body = "view = keras.Model(model.inputs, model.layers[0].output)\n"
    text = assert_repaired(looped(body + "result.append(view.predict([np.ones([1, 3]) * i], verbose=0))"))
    assert "\nview = " in text


def test_a_model_with_new_weights_is_reported_and_stays():
    document = looped("result.append(build().predict_on_batch(np.ones([1, 3])))")
    assert "made directly" in declined(document)


@pytest.mark.parametrize("everything", [False, True])
def test_a_step_that_keras_compiles_is_left_alone(everything):
    document = notebook("""
        class Own(tf.keras.Model):
            def test_step(self, x):
                return {"loss": tf.reduce_mean(tf.square(tf.sin(x) * 2.0 - tf.cos(x) / 3.0 + tf.exp(x)))}

        model = Own()
        """)
    assert engine.fix(document, everything=everything, unsafe=True).edits == ()


def test_a_sampling_loop_keeps_its_seeded_draws():
    document = notebook(
        MODEL,
        """
        net = keras.Sequential([keras.Input([None], dtype="int64"), keras.layers.Embedding(9, 9)])

        def sample(start, length):
            tokens = tf.constant(start, dtype=tf.int64)
            for _ in range(length):
                logits = net.predict(tokens, verbose=0)[0, -1:]
                tokens = tf.concat([tokens, tf.random.categorical(logits / 0.5, 1)], axis=1)
            return tokens

        result = sample([[1, 2]], 8)
        """,
    )
    assert fix(document, unsafe=True)[0] == fix(document)[0]
    assert "tf.function" not in assert_repaired(document)


def test_keras_2_gives_the_same_too():
    document = notebook("""
        import tf_keras

        tf_keras.utils.set_random_seed(0)
        model = tf_keras.Sequential([tf_keras.Input([3]), tf_keras.layers.Dense(2, kernel_initializer="ones")])
        model.compile("sgd", "mse")
        result = []
        for i in range(8):
            q = model.predict(np.ones([1, 3]), verbose=0)
            result.append(model.fit(np.ones([1, 3]), q / 2, verbose=0).history["loss"][0])
        """)
    assert ', return_dict=True)["loss"])' in assert_repaired(document)


REMADE = "x = tf.ones([2])\nfor i in range(9):\n    @tf.function\n    def step(v):\n        return v + {}\n\n    {}"


def test_a_remade_graph_that_draws_while_it_is_traced_stays():
    assert "each time" in declined(notebook(REMADE.format("np.random.rand()", "x = step(x)")))


def test_a_capture_that_changes_between_calls_of_one_graph_is_unsafe():
    (finding,) = engine.check(notebook(REMADE.format("x", "x = step(x)\n    x = step(x)"))).slow_paths
    assert "the current `x`" in finding.repair.changes[0]
