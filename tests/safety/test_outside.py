"""What callers, handlers and later code can see of a function stays as it was."""

from dataclasses import replace

import pytest

from tests.repair.restructure.programs import assert_alike
from tests.safety.comparing import assert_kept, assumed, fixed, notebook, run, text_of
from tf_hybrid_nb import rules
from tf_hybrid_nb.rules import folded_constants

STEP = "def step(x, y):\n    FORWARD\n    UPDATE\n    return loss"
LOOP = "for _ in range(45):\n    result = step(X, Y)"
TOP_LEVEL = "x, y = X, Y\nfor i in range(45):\n    FORWARD\n    error = tf.abs(loss - 1.0)\n    UPDATE"
SKIPPING = """
    X[17, 0], result = np.nan, 0
    for i in range(50):
        try:
            step(X[i % 10 * 10 : i % 10 * 10 + 10], Y[i % 10 * 10 : i % 10 * 10 + 10])
        except tf.errors.InvalidArgumentError:
            result += 1
"""
SLOW_CHECK = "tf.debugging.assert_all_finite(tf.linalg.det(loss * tf.eye(150)) * 0, 'bad')"


def returning(value):
    return STEP.replace("return loss", f"return {value}")


def checking(check):
    return STEP.replace("    UPDATE", f"    {check}\n    UPDATE")


CONVERTED = {
    # Results
    "an int": [returning("loss, len(x)"), LOOP],
    "a float": [returning("loss, 0.1"), LOOP],
    "a flag": [returning("{'loss': loss, 'done': False}"), "for _ in range(45):\n    result = step(X, Y)['done']"],
    "an array that is computed from an argument": [returning("loss, x * 2"), LOOP],
    "a variable": [returning("w"), LOOP],
    "an outer list": ["kept = [1.0]", returning("kept"), f"{LOOP}\nprint(result is kept)"],
    "an outer array": [returning("X"), f"{LOOP}\nprint(result is X)"],
    "a dict that is changed and given back": [
        STEP.replace("x, y):", "batch):\n    x, y = batch['x'], batch['y']").replace(
            "return loss", "batch['y'] = batch['y'] * 0.9\n    return batch"
        ),
        "b = {'x': X, 'y': tf.constant(Y)}\nfor _ in range(45):\n    result = step(b)['y']\nprint(step(b) is b)",
    ],
    # Captured state
    "an array of unknown origin, changed in place": [
        "scale = pickle.loads(pickle.dumps(np.ones((100, 1), 'float32')))",
        "for i in range(45):\n    x = X * scale\n    y = Y\n    FORWARD\n    UPDATE\n    scale[i] = 0",
    ],
    "a TensorArray in an attribute": [
        """
        class Log:
            def __init__(self):
                self.seen = tf.TensorArray(tf.float32, 0, dynamic_size=True, clear_after_read=False)

            def step(self, x, y):
                self.seen = self.seen.write(self.seen.size(), float(len(x)))
                FORWARD
                UPDATE
                return tf.reduce_sum(tf.abs(self.seen.stack()) * 2.0) + loss
        """,
        "log = Log()\n" + LOOP.replace("step", "log.step"),
    ],
    **{
        f"the step of a summary, by {name}": [
            "folder = tempfile.mkdtemp()\nwriter = tf.summary.create_file_writer(folder)",
            STEP.replace("return", "tf.summary.write('loss', loss)\n    return"),
            f"for i in range(45):\n    {setting}\n        step(X, Y)\nwriter.flush()",
            "file = os.path.join(folder, os.listdir(folder)[0])\n"
            "result = [event.step for event in tf.compat.v1.train.summary_iterator(file)]",
        ]
        for name, setting in {
            "its writer": "with writer.as_default(step=i):",
            "a setting": "tf.summary.experimental.set_step(i)\n    with writer.as_default():",
        }.items()
    },
    # Draws
    "seeded draws": [
        "tf.random.set_seed(0)",
        STEP.replace(
            "    FORWARD",
            "    y = y + 0.1 * tf.random.normal(tf.shape(y))\n    x = x * tf.random.uniform([4])\n    FORWARD",
        ),
        f"{LOOP}\nprint(tf.random.uniform([]).numpy())",
    ],
    "Keras 3's dropout": [
        "tf.keras.utils.set_random_seed(0)\ndrop = tf.keras.layers.Dropout(0.2)",
        STEP.replace("    FORWARD", "    x = drop(x, training=True)\n    FORWARD"),
        LOOP,
    ],
    # Checks and handlers
    "a check": [checking(SLOW_CHECK), SKIPPING],
    "a check in a helper": [f"def look(loss):\n    {SLOW_CHECK}", checking("look(loss)"), SKIPPING],
    "a check in a branch": [checking(f"if tf.size(x) > 0:\n        {SLOW_CHECK}"), SKIPPING],
    "a check under the tape": [checking(f"    {SLOW_CHECK}"), SKIPPING],
    "the end of an iterator": [
        STEP.replace("x, y):", "batches):\n    x, y = next(batches)"),
        """
        data = tf.data.Dataset.from_tensor_slices((X, Y)).batch(10)
        batches = iter(data)
        for _ in range(45):
            try:
                result = step(batches)
            except StopIteration:
                batches = iter(data)
        """,
    ],
    "a handler for something else": [STEP, "try:\n    " + LOOP.replace("\n", "\n    ") + "\nexcept OSError:\n    pass"],
    # Names and output
    "locals()": [TOP_LEVEL, "print('{error:.3f}'.format(**locals()))"],
    "a name that is put together": [TOP_LEVEL, "result = globals()['err' + 'or']"],
    "eval": [TOP_LEVEL, "result = eval('error * 2')"],
    "locals() in a function": [
        "def train():\n    " + TOP_LEVEL.replace("\n", "\n    ") + "\n    return locals()['error']",
        "result = train()",
    ],
    "redirected output": [
        STEP.replace("return", "print(f'{loss:.2f}')\n    return"),
        "with contextlib.redirect_stdout(io.StringIO()) as log:\n    "
        + LOOP.replace("\n", "\n    ")
        + "\nresult = log.getvalue()",
    ],
}

KEPT = {
    "a check whose error is printed": [
        checking("tf.debugging.check_numerics(loss, 'bad')")
        .replace("    tf.deb", "    g = tape.gradient(loss, w)\n    tf.deb")
        .replace("UPDATE", "w.assign_sub(0.05 * g)"),
        SKIPPING.replace("Error:", "Error as error:").replace("result += 1", "print('Graph' in error.message)"),
    ],
    "a list under two names": [
        "losses = []\nlog = {'loss': losses}\nx, y = X, Y",
        """
        for _ in range(45):
            FORWARD
            losses.append(float(loss))
            scale = tf.constant(0.1 / len(log["loss"]))
            w.assign_sub(scale * tape.gradient(loss, w))
        """,
    ],
    "a list under two names, in a function": [
        "losses = []\nlog = {'loss': losses}",
        """
        def step(x, y):
            FORWARD
            losses.append(float(loss))
            w.assign_sub(0.1 / len(log["loss"]) * tape.gradient(loss, w))
            return loss
        """,
        LOOP,
    ],
    "an array that a helper in the step changes": [
        "rates = np.float32([0.05])\nx, y = X, Y\ndef decay(loss):\n    rates[0] *= 0.9\n    return loss * 1.0",
        """
        for i in range(45):
            FORWARD
            result = decay(loss)
            w.assign_sub(rates[i % 1] * tape.gradient(loss, w))
        """,
    ],
    "an assertion before the update": [
        STEP.replace("UPDATE", "assert not np.isnan(loss.numpy())\n    UPDATE"),
        SKIPPING.replace("tf.errors.InvalidArgumentError", "AssertionError"),
    ],
    "Python that raises before the update": [
        STEP.replace("UPDATE", "print(int(loss.numpy()))\n    UPDATE"),
        SKIPPING.replace("tf.errors.InvalidArgumentError", "ValueError"),
    ],
    "a shape that misfits": [
        STEP,
        """
        for x in [X] * 45 + [X[:, :3]]:
            try:
                step(x, Y)
            except tf.errors.InvalidArgumentError:
                print("skipped")
        """,
    ],
    "an update before a check": [
        "count = tf.Variable(0)",
        checking("count.assign_add(tf.size(tf.linalg.inv(tf.eye(200))))\n    tf.debugging.check_numerics(loss, 'bad')"),
        f"{SKIPPING}    print(count.numpy())",
    ],
    "an operation that fails on its data": [
        "count = tf.Variable(0)",
        STEP.replace("y):", "y, rows):\n    x = tf.gather(x @ tf.linalg.inv(tf.eye(4)), rows)").replace(
            "return", "count.assign_add(1)\n    return"
        ),
        """
        for i in range(45):
            with contextlib.suppress(tf.errors.InvalidArgumentError):
                step(X, Y[:1], tf.constant([i * 3]))
        result = count
        """,
    ],
    "an error of the notebook's own": [
        "class Skip(Exception):\n    def __init__(self, a, b):\n        pass",
        STEP.replace("return", "if len(x) < 50:\n        raise Skip(1, 2)\n    return"),
        "for x, y in [(X, Y), (X[:9], Y[:9])] * 25:\n    try:\n        step(x, y)\n    except Skip:\n        print(1)",
    ],
    "the losses of a model": [
        "layer = tf.keras.layers.Dense(1, kernel_initializer='ones', activity_regularizer='l2')",
        "model = tf.keras.Sequential([tf.keras.Input((4,)), layer])",
        "def step(x):\n    return tf.reduce_mean(tf.square(model(x)) + 1.0)",
        "for _ in range(45):\n    step(X)\n    result = model.losses[0]",
    ],
    "a draw that depends on the step": [
        "tf.random.set_seed(0)",
        STEP.replace("FORWARD", "FORWARD\n        loss += tf.reduce_sum(tf.random.normal([4, 1], w)) * 0.1"),
        LOOP,
    ],
    "Keras 2's dropout": [
        "import tf_keras\ntf_keras.utils.set_random_seed(0)\nnet = tf_keras.Sequential([tf_keras.layers.Dropout(0.2)])",
        STEP.replace("    FORWARD", "    x = net(x, training=True)\n    FORWARD"),
        LOOP,
    ],
}


@pytest.mark.parametrize("name", CONVERTED)
def test_it_is_converted_and_nobody_can_tell(name):
    assert_kept(notebook(*CONVERTED[name]))


@pytest.mark.parametrize("name", KEPT)
def test_what_a_graph_cannot_keep_stays_outside(name):
    assert_kept(notebook(*KEPT[name]), converts=False)


@pytest.mark.parametrize(
    ("cells", "change"),
    [
        (CONVERTED["seeded draws"], "draws other numbers than the seed gave"),
        (CONVERTED["a variable"], "gives a copy"),
        (CONVERTED["redirected output"], "does not follow a redirection"),
        ([*KEPT["the losses of a model"][:3], "for _ in range(45):\n    step(X)"], "`losses` cannot be read outside"),
        (KEPT["a shape that misfits"], "no shape misfits"),
        (KEPT["an update before a check"], "has made other updates"),
    ],
)
def test_the_whole_conversion_is_unsafe_and_says_why(cells, change):
    assert change in assumed(notebook(*cells))


def test_an_unsafe_shell_gives_back_the_dict_that_it_changed():
    document = notebook(*CONVERTED["a dict that is changed and given back"])
    assert text_of(fixed(document, unsafe=True, only={"step"})[0]).count("return batch\n") == 1


def test_a_check_that_nothing_catches_still_guards_the_update():
    loop = SKIPPING.replace(
        "except tf.errors.InvalidArgumentError:\n            result += 1", "finally:\n            pass"
    )
    assert "with tf.control_dependencies([" in text_of(fixed(notebook(checking(SLOW_CHECK), loop))[0])


@pytest.mark.parametrize(
    "use",
    [
        "get_ipython().run_cell_magic('time', '', 'print(error)\\n')",
        "get_ipython().run_line_magic('store', 'error')",
        "# %time print(error)",
        "# %%time\n# print(error)",
        "%whos",
    ],
)
def test_a_magic_in_any_spelling_keeps_a_name_alive(use):
    assert "error = train_step(" in text_of(fixed(notebook(TOP_LEVEL, use))[0])


def test_a_name_stays_alive_for_an_earlier_cell_that_runs_again():
    assert_kept(notebook("error = 0.0", "result = error", TOP_LEVEL), again=(2,))


def test_an_empty_loop_leaves_its_counter_alone():
    loop = """
        data = tf.data.Dataset.from_tensor_slices((X, Y)).batch(1)
        for epoch in range(6):
            for i, (x, y) in enumerate(data.take(100 - 20 * epoch)):
                FORWARD
                UPDATE
        result = i
    """
    assert "def train_steps" in assert_kept(notebook(loop), fuse=True)


def test_an_error_while_a_batch_is_prepared_loses_no_step():
    loop = """
        result, order = [], np.arange(650) % 100
        def train():
            for i in range(1000):
                rows = np.random.choice(order[i] + 1, 8)
                result.append(float(step(X[rows], Y[rows])))
        with contextlib.suppress(IndexError):
            train()
    """
    assert "def train_steps" in assert_kept(notebook(STEP, loop), fuse=True)


def test_predictions_for_an_array_come_back_as_an_array():
    document = notebook(
        "net = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(2, kernel_initializer='ones')])",
        "def step(rows):\n    return net.predict(rows, verbose=0)",
        "for _ in range(3):\n    result = step(np.ones((3, 4), 'float32')).max(axis=1)",
    )
    assert "@tf.function" in assert_kept(document, converts=False)  # `predict` calls a graph as often


def test_a_global_keeps_its_type_though_no_code_could_tell():
    step = STEP.replace("return loss", "return loss.numpy()")
    assert_kept(notebook(step, f"{LOOP}\nprint(float(result) > 0)"))


@pytest.mark.parametrize(
    "loss",
    [
        "tf.keras.losses.binary_crossentropy(tf.cast(Y > 0, tf.float32), tf.sigmoid(X @ w))",
        "-tf.math.log(1 - tf.sigmoid(X @ w) + 1e-7)",
    ],
)
def test_a_step_that_moves_out_of_a_loop_gets_the_safe_repairs_of_an_eager_function(loss):
    loop = (
        f"for i in range(45):\n    with tf.GradientTape() as tape:\n        loss = tf.reduce_mean({loss})\n    UPDATE"
    )
    assert "def train_step" in assert_kept(notebook(loop))


def test_a_function_whose_conversion_is_unsafe_is_split_round_the_cause():
    step = STEP.replace("FORWARD", "if NOISY:\n        x = x + tf.random.normal(tf.shape(x))\n    FORWARD")
    document = notebook("tf.random.set_seed(0)\nNOISY = False", step, LOOP)
    assert "def step_graph" in assert_kept(document, again=(1, 3), edit=("False", "True"))


def test_a_fault_of_ours_in_one_repair_costs_that_repair_alone(monkeypatch):
    broken = replace(rules.RULES["folded-constants"], repairers=(lambda conversion, hazard: [][0],))
    monkeypatch.setattr(folded_constants, "RULE", broken)
    other = "def other(x):\n    return tf.math.log(1 - tf.sigmoid(x) + 1e-9)\nother(X)"
    text = text_of(fixed(notebook(STEP, other, LOOP), everything=True)[0])
    assert "@tf.function\ndef step" in text
    assert "@tf.function\ndef other" not in text


def test_an_assertion_that_nothing_catches_stays_before_the_update():
    loop = TOP_LEVEL.replace("error = tf.abs(loss - 1.0)", "assert np.isfinite(loss.numpy())")
    text = text_of(fixed(notebook(loop))[0])
    assert text.index("assert") < text.index("assign_sub")


def test_a_batch_that_the_step_turns_into_an_array_stays_one():
    loop = "for x, y in [(tf.constant(X), Y)] * 45:\n    x = np.clip(tf.tanh(x), 0, 0.5)\n    FORWARD\n    UPDATE"
    after = fixed(notebook(loop))[0]
    assert "def train_step" in text_of(after)
    assert_alike(run(notebook(loop)).names["x"], run(after).names["x"])
