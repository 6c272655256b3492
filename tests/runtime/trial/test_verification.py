import pytest
import tensorflow as tf

from tests.runtime.scratch import Scratch

X = "x = tf.constant([1.5, -2.25])"
EAGER = "eager = lambda: int(tf.executing_eagerly())\n"


def trial_of(body, setup="", **options):
    lines = "\n".join("    " + line for line in body.split("\n"))
    return Scratch(X, setup, f"def f(x):\n{lines}").trial("f(x)", **options)


@pytest.mark.parametrize(
    ("setup", "body"),
    [
        ("", "return {'b': x * 2, 'a': [x, None]}"),
        ("", "return x / 0 * 0"),
        ("", "return tf.RaggedTensor.from_row_lengths(x, [2, 0]), tf.sparse.from_dense(x), tf.constant('a')"),
        ("", "return tf.nn.dropout(tf.ones([50]), 0.5) + tf.random.normal([50]) + tf.random.truncated_normal([50])"),
        ("", "return tf.random.shuffle(tf.range(9)), tf.random.uniform([5], 0, 9, tf.int32)"),
        ("", "return tf.random.categorical([x], 6)"),
        ("", "return tf.random.gamma([3], x * x), tf.random.poisson([3], x * x)"),
        ("from tensorflow.python.ops import random_ops", "return random_ops.parameterized_truncated_normal([2, 3], x)"),
        (
            "ONE = tf.constant(1)",
            "table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer([1], [2]), 0)\nreturn table[ONE]",
        ),
        ("", "for _ in tf.range(3):\n    x += tf.random.uniform([2])\nreturn x"),
        ("drop = keras.layers.Dropout(0.5)", "return drop(tf.ones([40]), training=True)"),
        ("g = tf.random.Generator.from_seed(1)", "return g.normal([3])"),
        ("it = iter(tf.data.Dataset.range(99).shuffle(9))", "return next(it)"),
        ("ds = tf.data.Dataset.range(99).shuffle(99)", "return next(iter(ds.batch(5)))"),
        ("class A: pass", "return x * len(A.__annotations__)"),
        ("", "tf.print('sum', tf.reduce_sum(x))"),
        ("", "return tf.numpy_function(lambda a: a * 2, [x], tf.float32)"),
        ("words = keras.layers.StringLookup(vocabulary=['a', 'b'])", "return words(tf.constant(['b']))"),
    ],
)
def test_agrees_with_every_value_compared(setup, body):
    trial = trial_of(body, setup)
    assert (trial.outcome, trial.values_compared, trial.notes) == ("agrees", True, ()), trial
    assert (trial.calls, trial.traces) == (8, 1)


@pytest.mark.parametrize(
    ("setup", "body", "message"),
    [
        ("", "return (x + 1e8) - 1e8", "In call 1, `result[1]` is 0 eagerly and -2.25 in the graph."),
        ("", "return x + np.random.rand()", "draws from `np.random`"),
        ("rng = np.random.default_rng(0)", "return x * (rng.random() < 2)", "draws from `rng`"),
        ("", "return x, time.time()", "`result[1]` changes from call to call eagerly"),
        ("", "return tf.random.normal([2], seed=1), tf.random.normal([2], seed=1)", "same seed"),
        ("", "tf.random.set_seed(1)\nreturn tf.random.normal([])", "In call 2, `result` is"),
        ("n = 0", "global n\nn += 1\nreturn x", "After 8 calls, `n` is 8 eagerly and 1 in the graph."),
        ("seen = []", "seen.append(1)", "`seen` is a list of 8 eagerly and a list of 1"),
        ("counts = np.zeros(2)", "counts[1] += 1", "`counts[1]` is 8 eagerly and 1"),
        ("tree = np.zeros(3, object)", "tree[0] += 1", "`tree[0]` is 8 eagerly and 1"),
        ("pool = np.ma.ones(9)", "pool[pool.count() - 1] = np.ma.masked", "`pool._mask[1]` is True eagerly"),
        ("bar = keras.utils.Progbar(99)", "bar.add(1)", "is 8 eagerly and 1"),
        ("import tqdm; bar = tqdm.tqdm(total=99)", "bar.update(1)", "`bar.n` is 8 eagerly and 1"),
        ("s = {'eps': 1.0}", "s['at'] = time.time()\ns['eps'] *= 0.9", "`s['eps']` is 0.4304672 eagerly and 0.9"),
        ("w, t = tf.Variable(0.0), time.time()", "w.assign_add(time.time() - t)", "`w` depends on the clock"),
        ("import uuid", "return tf.constant(uuid.uuid4().hex)", "`result` changes from call to call eagerly"),
        ("draw = np.random.default_rng(0).random", "return x * draw()", "draws from `draw`"),
        ("n = [0]", "n[0] += 1\nreturn x * n[0] + tf.random.gamma([], 1.0)", "`n[0]` is 8 eagerly and 1"),
        ("", "return x * np.random.default_rng().random()", "`result` changes from call to call eagerly"),
        (
            "model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1, activity_regularizer='l2')])",
            "return model(x[None]) + tf.add_n(model.losses)",
            "`model._layers[1].losses[0]` holds a symbolic tensor",
        ),
        ("last = {}", "last['x'] = x * 2", "`last['x']` holds a symbolic tensor"),
        ("", "print('step')", "In call 2, it prints 1 line eagerly and 0 in the graph."),
        ("", "print(x)", "the graph prints `Tensor(…)`"),
        ("import logging", "logging.getLogger('run').warning('step')", "prints 1 line eagerly and 0"),
        ("", "return 'good'", "is a Python string eagerly and a string tensor"),
        ("", "return tf.cast(x, tf.float64) if tf.executing_eagerly() else x", "float64 eagerly and float32"),
        ("", "return x[:1] if tf.executing_eagerly() else x", "shape (1,) eagerly and (2,)"),
        ("w = tf.Variable(100.5)", "w.assign_add(1e-4 if tf.executing_eagerly() else 1e-3)", "After 8 calls, `w` is"),
    ],
)
def test_differs(setup, body, message):
    trial = trial_of(body, setup)
    assert trial.outcome == "differs"
    assert message in trial.message


def test_a_python_number_that_comes_back_as_a_tensor_agrees_with_a_note():
    trial = trial_of("return float(x[0]) / 7, 3")
    assert (trial.outcome, trial.notes) == ("agrees", ("A Python number comes back from the graph as a tensor.",))


def test_only_what_depends_on_the_clock_is_exempt():
    scratch = Scratch(
        X,
        "import datetime\nlog = []",
        "def f(x):\n    began, day = time.time(), datetime.datetime.now()\n    y = x * 2\n"
        "    log.append({'seconds': round(time.time() - began, 2), 'y': float(y[0])})\n"
        "    print(f'{(datetime.datetime.now() - day).total_seconds():.1f} s: {float(y[1])}')",
    )

    def trial(factor):
        core = f"@tf.function\ndef core(x):\n    time.sleep(0.3)\n    return x * {factor}\ndef f("
        return scratch.trial("f(x)", scratch.repair(("x * 2", "core(x)"), ("def f(", core)))

    same = trial("2")
    assert (same.outcome, same.values_compared) == ("agrees", True), same
    assert same.notes == ("Not compared: some of what it prints, `log[…]['seconds']`, since it reads the clock.",)
    assert "`log[0]['y']` is 3 eagerly and 4.5" in trial("[3.0, 2.0]").message
    assert "line 1 of what it prints has -4.5 eagerly and -6.75" in trial("[2.0, 3.0]").message


def test_another_exception_is_a_difference():
    scratch = Scratch("def f(x):\n    tf.debugging.assert_positive(x)\n    return x @ tf.ones([2, 1])")

    def trial(bad):
        recording = scratch.record("f", f"f(tf.ones([1, 2]))\ntry: f({bad})\nexcept Exception: pass")
        return scratch.session().try_function(recording, None)

    assert trial("-tf.ones([1, 2])").outcome == "agrees"
    other = trial("tf.ones([1, 3])")
    assert other.outcome == "differs"
    assert "Call 2 raises `InvalidArgumentError` eagerly" in other.message
    assert "ValueError: Dimensions must be equal" in other.message


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tf.summary.scalar('a', x[0], step=n.assign_add(1))", "agrees"),
        ("tf.summary.scalar('a', x[0] * (1 + eager()), step=1)", "`summary['a'].value` is 3 eagerly and 1.5"),
        ("tf.summary.scalar('a', x[0], step=eager())", "`summary['a'].step` is 1 eagerly and 0"),
        ("tf.summary.scalar(('b', 'a')[eager()], x[0], step=1)", "writes `summary['a']` 1 time eagerly and 0"),
    ],
)
def test_summaries_are_compared_and_not_written(tmp_path, line, message):
    setup = f"writer, n = tf.summary.create_file_writer({str(tmp_path)!r}), tf.Variable(0, dtype=tf.int64)"
    trial = trial_of(f"with writer.as_default():\n    {line}\nwriter.flush()", EAGER + setup)
    assert message in trial.message
    assert len(list(tf.data.TFRecordDataset(list(map(str, tmp_path.iterdir()))))) == 1  # the file's version


@pytest.mark.parametrize("line", ["tf.fill([1 << 24, 1 << 24], x[0])", "np.ones(1 << 48)"])
@pytest.mark.parametrize("side", ["eager()", "not eager()"])
def test_running_out_of_memory_is_no_answer(line, side):
    trial = trial_of(f"if {side}:\n    return {line}[0] * x[0]", EAGER)
    assert trial.outcome == "not-run"
    assert "ran out of memory" in trial.message


def test_tolerances_allow_for_tensor_float_32(monkeypatch):
    body = "return x * (1.0 if tf.executing_eagerly() else 1.003)"
    assert trial_of(body).outcome == "differs"
    monkeypatch.setattr(tf.config, "list_logical_devices", lambda kind=None: ["GPU:0"])
    assert trial_of(body).outcome == "agrees"
    monkeypatch.setattr(tf.config.experimental, "tensor_float_32_execution_enabled", lambda: False)
    assert trial_of(body).outcome == "differs"


def test_tolerances_can_be_set():
    body = "return x * (1.0 if tf.executing_eagerly() else {})"
    assert trial_of(body.format(1.01)).outcome == "differs"
    assert trial_of(body.format(1.01), rtol=0.02).outcome == "agrees"
    assert trial_of(body.format(1.01), atol=0.1).outcome == "agrees"
    assert trial_of(body.format(1.00001)).outcome == "agrees"
    assert trial_of(body.format(1.00001), rtol=1e-7, atol=0).outcome == "differs"


def test_tolerances_follow_the_dtype():
    body = "return tf.cast(x, tf.{}) * (1.0 if tf.executing_eagerly() else {})"
    assert trial_of(body.format("float16", 1.004)).outcome == "agrees"
    assert trial_of(body.format("float64", 1.00001)).outcome == "differs"


TRAINING = """
keras.utils.set_random_seed(0)
layers = keras.layers
model = keras.Sequential([layers.Dense(16), layers.BatchNormalization(), layers.Dropout(0.2), layers.Dense(1)])
optimizer = keras.optimizers.AdamW(0.01)
x, y = tf.random.normal([32, 8]), tf.random.normal([32, 1])
def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((model(x + tf.random.normal(x.shape), training=True) - y) ** 2) * {}
    gradients = tape.gradient(loss, model.trainable_variables)
    optimizer.apply_gradients(zip(gradients, model.trainable_variables))
    return gradients
"""


def test_noise_that_an_optimizer_amplifies_is_no_difference():
    # The bias before the normalisation has no true gradient. Rounding gives it one, and Adam a full step.
    trial = Scratch(TRAINING.format("(1.0 if tf.executing_eagerly() else 1.0000002)")).trial("step(x, y)")
    assert (trial.outcome, trial.values_compared) == ("agrees", True), trial
    assert "amplified rounding" in trial.notes[0]


def test_that_noise_does_not_hide_a_wrong_gradient():
    trial = Scratch(TRAINING.format("(1.0 if tf.executing_eagerly() else 1.01)")).trial("step(x, y)")
    assert trial.outcome == "differs"


def test_an_error_is_at_the_users_line_in_plain_words():
    scratch = Scratch(X, "def rms(v):\n    v = v * v\n    return np.mean(v)", "def f(x):\n    return rms(x)")
    trial = scratch.trial("f(x)")
    assert trial.outcome == "raises"
    assert "NumPy needs a tensor's value" in trial.message
    assert (trial.place.execution_count, trial.place.line, trial.excerpt) == (3, 3, "return np.mean(v)")


def test_an_error_at_run_time_is_at_the_users_line_too():
    body = "try:\n    return tf.linalg.inv(tf.zeros([2, 2]) * x)\nexcept tf.errors.OpError:\n    return x"
    trial = trial_of(body)
    assert (trial.outcome, trial.place.line) == ("raises", 3)
    assert trial.message == "The graph raises: InvalidArgumentError: Input is not invertible."


def test_failing_eagerly_is_its_own_answer():
    trial = trial_of("y = x\nreturn y + missing")
    assert (trial.outcome, trial.place.line) == ("fails-eagerly", 3)
    assert trial.message == "It also fails eagerly: NameError: name 'missing' is not defined."


def test_counts_traces():
    scratch = Scratch(X, "def f(x, i):\n    return x * i")
    recording = scratch.record("f", "for i in range(20):\n    f(x, i)")
    trial = scratch.session().try_function(recording, None)
    assert (trial.outcome, trial.traces) == ("retraces", 8)
    recording = scratch.record("f", "for i in range(20):\n    f(x, i % 2)")
    trial = scratch.session().try_function(recording, None)
    assert (trial.outcome, trial.traces) == ("agrees", 2)


def test_a_short_budget_does_not_hide_retracing():
    scratch = Scratch(X, "def f(x, i):\n    return x * i")
    recording = scratch.record("f", "for i in range(20):\n    f(x, i)")
    assert scratch.session(budget=1e-9).try_function(recording, None).outcome == "retraces"


def test_a_decorated_function_is_compared_with_its_undecorated_self():
    scratch = Scratch(X, "n = 0", "@tf.function\ndef f(x):\n    global n\n    n += 1\n    return x * n")
    assert scratch.trial("f(x)").outcome == "differs"
    assert scratch["f.experimental_get_tracing_count(), n"] == (0, 0)
