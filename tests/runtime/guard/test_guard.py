"""The stale-trace guard, in one real kernel that imports TensorFlow after the extension is loaded."""

import pytest

from tests.kernel import Kernel

STEP = "@tf.function\ndef step(x):\n    return x * lr\n"
CALL = "step(tf.constant(1.0));"
LISTENERS = "repr(get_ipython().events.callbacks['post_run_cell']).count('StaleTraceGuard._after_cell')"


@pytest.fixture(scope="module")
def first_use(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    (folder / "beside.py").write_text("RATE = 2.0\n\ndef scaled(x):\n    return x * RATE\n")
    with Kernel(cwd=folder) as kernel:
        kernel.ok("%load_ext tf_hybrid_nb")
        imported_at_load = kernel.value("'tensorflow' in __import__('sys').modules")
        run = kernel.ok(f"import keras, tensorflow as tf\nlr = 0.1\n{STEP}{CALL}\nlr = 0.2")
        kernel.ok("import gc; gc.freeze()")  # every test collects garbage, and need not visit TensorFlow's objects
        yield kernel, imported_at_load, run


@pytest.fixture
def kernel(first_use):
    kernel = first_use[0]
    kernel.reset()
    kernel.ok("%load_ext tf_hybrid_nb\nimport gc, sys, weakref, keras, numpy as np, tensorflow as tf")
    return kernel


def warnings(kernel, code):
    return [line for line in kernel.ok(code).stderr.splitlines() if "tale" in line]


def traced(kernel, setup, body):
    assert warnings(kernel, f"{setup}\n@tf.function\ndef step(x):\n    {body}\n{CALL}") == []


def test_waits_for_tensorflow_and_sees_a_trace_and_a_rebinding_in_one_cell(first_use):
    _, imported_at_load, run = first_use
    assert not imported_at_load
    assert "`step` is already traced and still uses the old `lr`. Run the cell that defines it again." in run.stderr


def test_warns_once_for_each_rebinding_and_the_cure_works(kernel):
    traced(kernel, "lr = 0.5", "return x * lr")
    assert len(warnings(kernel, "lr = 0.25")) == 1
    assert kernel.value("float(step(tf.constant(1.0)))") == 0.5
    assert warnings(kernel, "pass") == []
    assert warnings(kernel, "lr = 0.25") == []
    assert len(warnings(kernel, "lr = 0.125")) == 1
    assert warnings(kernel, "lr = 0.5") == []
    assert warnings(kernel, f"lr = 2.0\n{STEP}") == []
    assert kernel.value("float(step(tf.constant(1.0)))") == 2.0


LAYER = "class Scale(keras.layers.Layer):\n    def call(self, x):\n        return x * gain\n"
SETTINGS = "class Settings:\n    lr = 1.0\n    def __init__(self):\n        self.decay = 1.0\ncfg = Settings()"
DROP = "drop = keras.layers.Dropout(1e-9)"
DENSE = "net = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])"
STALE = {
    "variable": ("w = tf.Variable(1.0); old = w", "return x * w", "w = tf.Variable(2.0)", "w"),
    "array": ("a = np.ones(3, 'f')", "return x * a", "a = np.zeros(3, 'f')", "a"),
    "tensor": ("t = tf.ones(3)", "return x * t", "t = tf.zeros(3)", "t"),
    "none": ("a = np.ones(3, 'f')", "return x if a is None else -x", "a = None", "a"),
    "list in a loop": ("ws = [1.0]", "return x * sum(ws)", "for i in range(2, 6):\n    ws = [float(i)]", "ws"),
    "helper's global": ("k = 1.0\ndef helper(x): return x * k", "return helper(x)", "k = 2.0", "k"),
    "helper": ("def helper(x): return x * 2", "return helper(x)", "def helper(x): return x * 3", "helper"),
    "sublayer's global": (f"gain = 1.0\n{LAYER}layer = Scale()", "return layer(x)", "gain = 2.0", "gain"),
    "tensor branch": ("k = 1.0", "return x * k if x > 0 else x", "k = 2.0", "k"),
    "attribute": (SETTINGS, "return x * cfg.decay", "cfg.decay = 2.0", "cfg.decay"),
    "class attribute": (SETTINGS, "return x * cfg.lr", "Settings.lr = 2.0", "cfg.lr"),
    "item": ("cfg = {'lr': 1.0}", "return x * cfg['lr']", "cfg['lr'] = 2.0", "cfg['lr']"),
    "array in place": ("a = np.ones(3, 'f')", "return x * a", "a[1] = 2", "a"),
    "large array in place": ("a = np.ones(2_000_000, 'f')", "return x * a", "a[12_345] = 2", "a"),
    "long list": ("ws = [1.0] * 100", "return x * sum(ws)", "ws[77] = 2.0", "ws"),
    "long list of pairs": ("ws = [(1.0, 2.0)] * 100", "return x * tf.constant(ws)", "ws[77] = 0.0, 0.0", "ws"),
    "rate": (DROP, "return drop(tf.ones(9), training=True)", "drop.rate = 0.999", "Dropout.rate"),
    "activation": (
        "dense = keras.layers.Dense(9, 'sigmoid'); dense.build([1])",
        "return dense(x[None, None])",
        "dense.activation = None",
        "Dense.activation",
    ),
    "module": ("import beside; beside.RATE = 2.0", "return beside.scaled(x)", "beside.RATE = 3.0", "RATE"),
}


@pytest.mark.parametrize(("setup", "body", "change", "name"), STALE.values(), ids=STALE)
def test_warns_where_the_graph_really_is_stale(kernel, setup, body, change, name):
    traced(kernel, setup, body)
    (warning,) = warnings(kernel, change)
    assert f"`step` is already traced and still uses the old `{name}`." in warning
    assert kernel.value("bool(np.any(step(tf.constant(1.0)) != step.python_function(tf.constant(1.0))))")


HARMLESS = {
    "other name": ("lr = 1.0", "return x * lr", "x = other = 2.0"),
    "equal number": ("lr = 0.001", "return x * lr", "lr = 1e-3"),
    "equal array": ("a = np.ones(3, 'f')", "return x * a", "a = np.ones(3, 'f')"),
    "equal list": ("ws = [1.5, 2.5]", "return x * sum(ws)", "ws = [1.5, 2.5]"),
    "same helper": ("def helper(x, k=2): return x * k", "return helper(x)", "\n\ndef helper(x, k=2): return x * k"),
    "assign": ("w = tf.Variable(1.0)", "return x * w", "w.assign(2.0);"),
    "shuffled array": ("a = np.arange(3.0)", "return x * a.shape[0]", "a[:] = a[::-1]"),
    "rate in inference": (DROP, "return drop(x, training=False)", "drop.rate = 0.9"),
    "trainable in inference": (DENSE, "return net(x[None, None])", "net.trainable = False"),
    "compile and fit": (
        DENSE,
        "return net(x[None, None])",
        "net.compile('sgd', 'mse'); net.fit(np.ones((2, 1)), np.ones((2, 1)), verbose=0);",
    ),
    "deleted": ("lr = 1.0", "return x * lr", "del lr"),
    "skipped branch": ("on, k = False, 1.0", "if on:\n        x = x * k\n    return x", "k = 2.0"),
    "other attribute": (SETTINGS, "return x * cfg.decay", "cfg.lr = 2.0"),
    "equal settings": (SETTINGS, "return x * cfg.decay", "cfg = Settings()"),
    "other item": ("cfg = {'a': 1.0, 'b': 1.0}", "return x * cfg.get('a')", "cfg['b'] = 2.0"),
    "log": ("log = []", "log.append(1)\n    return x", "log = [5, 6]"),
    "counter": ("n = 0", "global n\n    n += 1\n    return x", "step(tf.ones(2)); n = 0"),
    "py_function": ("k = 1.0\ndef f(x): return x * k", "return tf.py_function(f, [x], tf.float32)", "k = 2.0"),
    "function gone": ("lr = 1.0", "return x * lr", "del step\nlr = 2.0"),
    "definition lingers": ("lr = 1.0", "return x * lr", f"_7 = step\nlr = 2.0\n{STEP}"),
}


@pytest.mark.parametrize(("setup", "body", "change"), HARMLESS.values(), ids=HARMLESS)
def test_is_silent_otherwise(kernel, setup, body, change):
    traced(kernel, setup, body)
    assert warnings(kernel, change) == []


def test_is_silent_for_a_function_not_yet_traced_and_for_a_dataset(kernel):
    kernel.ok(f"lr = 1\n{STEP}data = tf.data.Dataset.range(3).map(lambda i: i * lr)")
    assert warnings(kernel, "lr = 2") == []


def test_a_rebuilt_model_and_optimizer_get_one_warning(kernel):
    build = "model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])\nopt = keras.optimizers.SGD()"
    body = """with tf.GradientTape() as tape:
        loss = model(x[None, None])
    opt.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)"""
    traced(kernel, build, body)
    (warning,) = warnings(kernel, build)
    assert "the old `model` and `opt`." in warning


def test_a_method_and_its_attribute(kernel):
    kernel.ok("""
class Agent:
    def __init__(self):
        self.epsilon = 1.0
    @tf.function
    def act(self, x):
        return x * self.epsilon
agent, other = Agent(), Agent()
agent.act(tf.constant(1.0));""")
    assert warnings(kernel, "other.epsilon = 0.5") == []
    (warning,) = warnings(kernel, "agent.epsilon = 0.5")
    assert "`Agent.act` is already traced and still uses the old `Agent.epsilon`." in warning
    assert warnings(kernel, "kept = agent\n" + warning.split("Run `")[1].split("`")[0]) == []
    assert kernel.value("float(kept.act(tf.constant(1.0)))") == 0.5


@pytest.mark.parametrize("library", ["keras", "tf_keras"])
def test_fine_tuning_and_a_schedule(kernel, library):
    build = f"""
import {library} as k
base = k.Sequential([k.Input((1,)), k.layers.Dense(2)])
model, opt = k.Sequential([base, k.layers.Dense(1)]), k.optimizers.SGD()"""
    body = """with tf.GradientTape() as tape:
        loss = model(x[None, None])
    opt.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))"""
    traced(kernel, build, body)
    assert warnings(kernel, "opt.learning_rate = 0.5") == []
    (warning,) = warnings(kernel, "base.trainable = False")
    assert ".trainable`" in warning
    (warning,) = warnings(kernel, "opt.learning_rate = k.optimizers.schedules.CosineDecay(0.1, 9)")
    assert "still uses the old `SGD.learning_rate`. Run the cell that defines it again." in warning


def test_an_outer_function_inherits_from_an_inner_one_traced_earlier(kernel):
    traced(kernel, "lr = 1.0", "return x * lr")
    kernel.ok("@tf.function\ndef outer(x):\n    return step(x)\nouter(tf.constant(1.0));")
    assert [warning.split("`")[1] for warning in warnings(kernel, "lr = 2.0")] == ["step", "outer"]


def test_a_trace_for_an_argument_that_is_gone_cannot_be_stale(kernel):
    sweep = """
class Net:
    pass
@tf.function
def step(net, x):
    return x * lr
for lr in (1.0, 2.0):
    net = Net()
    step(net, tf.constant(1.0))"""
    assert warnings(kernel, sweep) == []
    assert len(warnings(kernel, "lr = 3.0")) == 1


def test_keras_fit_and_its_cure(kernel):
    build = "model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])\nmodel.compile('sgd', loss)\n"
    fit = "model.fit(np.ones((2, 1)), np.ones((2, 1)), verbose=0);"
    kernel.ok(f"beta = 1.0\ndef loss(y, p):\n    return beta * (y - p) ** 2\n{build}{fit}")
    (warning,) = warnings(kernel, "beta = 2.0")
    assert "Keras has traced `loss`, which still uses the old `beta`. Call `compile` on the model again." in warning
    assert warnings(kernel, f"model.compile('sgd', loss)\n{fit}") == []
    assert warnings(kernel, f"beta = 3.0\n{build}") == []


def test_keeps_nothing_alive(kernel):
    setup = "class Box:\n    k = 1.0\nbox, boxes, a = Box(), [Box()], np.ones(3, 'f')"
    traced(kernel, setup, "return x * box.k * len(boxes) * a")
    kernel.ok("refs = [weakref.ref(o) for o in (box, boxes[0], step, step.get_concrete_function(tf.constant(1.0)))]")
    kernel.ok("del box, boxes\ngc.collect();")
    assert kernel.value("[ref() is None for ref in refs]") == [True, True, False, False]
    kernel.ok("del step\ngc.collect();")
    assert kernel.value("[ref() is None for ref in refs]") == [True] * 4


def test_runs_none_of_the_users_code(kernel):
    setup = """
touched = []
class Spy:
    def __getattribute__(self, name):
        touched.append(name)
        return object.__getattribute__(self, name)
    def __eq__(self, other):
        touched.append('==')
    @property
    def k(self):
        return 1.0
spy, spies = Spy(), [Spy()]"""
    traced(kernel, setup, "return x * spy.k * len(spies)")
    assert len(warnings(kernel, "spy, spies = Spy(), [Spy()]\ntouched.clear()")) == 1
    assert kernel.value("touched") == []


def test_runs_no_code_per_cell_while_nothing_is_traced(kernel):
    kernel.ok("gc.collect();")
    assert kernel.value(LISTENERS) == 0
    traced(kernel, "lr = 1.0", "return x * lr")
    assert kernel.value(LISTENERS) == 1
    kernel.ok("del step\ngc.collect();")
    assert kernel.value(LISTENERS) == 0


def test_config_turns_it_off_and_on_and_earlier_traces_are_found(kernel):
    kernel.ok("%config StaleTraceGuard.enabled = False")
    traced(kernel, "lr = 1.0\ndef helper(x): return x * lr", "return helper(x)")
    assert warnings(kernel, "lr = 2.0") == []
    assert kernel.value(LISTENERS) == 0
    kernel.ok("%config StaleTraceGuard.enabled = True")
    assert len(warnings(kernel, "lr = 3.0")) == 1
    kernel.ok("%unload_ext tf_hybrid_nb")
    assert warnings(kernel, "lr = 4.0") == []


def test_leaves_a_debuggers_hook_alone(kernel):
    kernel.ok(f"""
lr, seen = 1.0, set()
{STEP}
def debugger(frame, event, argument):
    seen.add(frame.f_code.co_name)
sys.settrace(debugger)
{CALL}
kept = sys.gettrace() is debugger
sys.settrace(None)""")
    assert kernel.value("kept and 'tf__step' in seen")
    assert len(warnings(kernel, "lr = 2.0")) == 1


def test_an_error_while_tracing_is_the_users_own(kernel):
    run = kernel.run(f"{STEP}{CALL}")
    assert run.reply["ename"] == "NameError"
    assert "tf_hybrid_nb" not in run.traceback
    assert kernel.value("sys.gettrace() is None")
