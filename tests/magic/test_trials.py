"""Trials in a real kernel, which has two logical CPUs."""

import pytest

from tests.kernel import Kernel

IMPORTS = "%load_ext tf_hybrid_nb\nimport numpy as np\nimport tensorflow as tf"
STEP = """
w = tf.Variable([1.0, 2.0])
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x - 1.0))
    w.assign_sub(0.1 * tape.gradient(loss, w))
    return loss
"""
PUT_BACK = "The trial was interrupted, and the state was put back."
LOOP = "for i in range(12):\n    step(tf.fill([2], i / 10))\n"


@pytest.fixture(scope="module")
def shared():
    with Kernel() as kernel:
        kernel.ok(
            "import gc, keras, tf_keras, tensorflow as tf\n"
            "cpu, = tf.config.list_physical_devices('CPU')\n"
            "tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)\n"
            "gc.freeze()"
        )
        yield kernel


@pytest.fixture
def kernel(shared):
    shared.reset()
    shared.ok(IMPORTS)
    return shared


RUN = """
import {library} as keras
keras.backend.clear_session()
keras.utils.set_random_seed(7)
layers = keras.layers
model = keras.Sequential([layers.Dense(4), layers.BatchNormalization(), layers.Dropout(0.3), layers.Dense(1)])
optimizer, metric = keras.optimizers.Adam(0.05), keras.metrics.Mean()
batches = iter(tf.data.Dataset.from_tensor_slices(tf.random.normal([40, 3])).shuffle(40).repeat().batch(8))
def train():
    x = next(batches)
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(x + tf.random.normal([8, 3]), training=True) - 1.0))
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    metric.update_state(loss)
    return loss
def noisy():
    return train() + np.random.rand()
def failing():
    return train() / int(tf.executing_eagerly()) ** -1
def advance(steps):
    return [float(noisy()) for _ in range(steps)]
def fingerprint():
    variables = [*model.variables, *optimizer.variables, *metric.variables]
    return [np.array(each).tobytes() for each in (*variables, tf.random.normal([2]), np.random.rand(), next(batches))]
"""


@pytest.mark.parametrize("library", ["keras", "tf_keras"])
def test_a_seeded_run_ends_bit_identical(kernel, library):
    def ending(with_trials):
        kernel.ok(RUN.format(library=library))
        losses = []
        for _ in range(2):  # before the first step, when nothing is built, and in the middle
            if with_trials:
                trial = kernel.ok("%hybridize --benchmark --budget 0.2 train()").function("train")["trial"]
                assert (trial["outcome"], trial["values_compared"], len(trial["timings"])) == ("agrees", True, 2), trial
                assert kernel.ok("%hybridize --verify failing()").function("failing")["trial"]["outcome"] == "raises"
                run = kernel.run("%hybridize --benchmark --budget 99 train()", interrupt_on="Timing")
                assert (run.status, run.traceback, run.stderr, run.bundles) == ("error", PUT_BACK, "", [])
            losses += kernel.value("advance(3)")
        return losses, kernel.value("fingerprint()")

    assert ending(with_trials=True) == ending(with_trials=False)


def test_recording_and_rewinding_a_cell_leave_no_trace_either(kernel):
    def ending(magic):
        kernel.ok(RUN.format(library="keras"))
        run = kernel.ok(magic + "for _ in range(3):\n    train()")
        return run, kernel.value("advance(2)"), kernel.value("fingerprint()")

    run, *tried = ending("%%hybridize --verify\n")
    trial = run.function("train")["trial"]
    assert trial["outcome"] == "agrees", trial["message"]
    assert tried == list(ending("")[1:])


def test_a_cell_is_benchmarked_on_its_own_calls(kernel):
    kernel.ok(STEP + LOOP)
    expected = kernel.value("w.numpy().tolist()")
    run = kernel.ok("%%hybridize --benchmark --budget 0.2" + STEP + "own = step\n" + LOOP)
    trial = run.function("step")["trial"]
    assert (trial["outcome"], trial["device"]) == ("agrees", "CPU:0")
    assert trial["speedup"] > 0
    assert "tfh-chart" in run.html
    assert kernel.value("(w.numpy().tolist(), step is own, type(step).__name__)") == (expected, True, "function")
    assert (run.stdout, run.stderr) == ("", "")
    assert [output["data"]["text/plain"] for output in run.outputs[:-1]] == [""]  # the progress bar is gone


def test_a_function_of_an_earlier_cell(kernel):
    kernel.ok(STEP)
    assert kernel.ok("%%hybridize --verify\n" + LOOP).function("step")["trial"]["outcome"] == "agrees"


def test_no_run_with_a_call(kernel):
    kernel.ok("w, x = tf.Variable([1.0, 2.0]), tf.ones(2)")
    run = kernel.ok('%%hybridize --no-run --call "step(x)"' + STEP.replace("w = tf.Variable([1.0, 2.0])", "") + LOOP)
    assert run.function("step")["trial"]["outcome"] == "agrees"
    assert kernel.value("w.numpy().tolist()") == [1.0, 2.0]


def test_says_how_to_give_a_call(kernel):
    trial = kernel.ok("%%hybridize --verify" + STEP).function("step")["trial"]
    assert trial["outcome"] == "not-run"
    assert '--call "step(…)"' in trial["message"]


@pytest.mark.parametrize(
    ("line", "message"),
    [("--verify step(y)", "name 'y' is not defined"), ("--benchmark --budget 0 step(1)", "positive number of seconds")],
)
def test_bad_input_gets_a_clear_error(kernel, line, message):
    kernel.ok(STEP)
    run = kernel.run(f"%hybridize {line}")
    assert run.status == "error"
    assert message in run.stderr + run.traceback


def test_the_device_is_the_one_that_really_ran(kernel):
    kernel.ok("def double(x):\n    return tf.matmul(x, x) * 2\nx = tf.ones([2, 2])")
    run = kernel.ok("%%hybridize --verify\nwith tf.device('CPU:1'):\n    double(x), double(x)")
    assert run.function("double")["trial"]["device"] == "CPU:1"
    kernel.ok("def placed(x):\n    with tf.device('CPU:1'):\n        return tf.matmul(x, x)")
    assert kernel.ok("%hybridize --verify placed(x)").function("placed")["trial"]["device"] == "CPU:1"
    assert kernel.ok("%hybridize --verify double(x)").function("double")["trial"]["device"] == "CPU:0"


def test_a_trial_overrules_ready_and_nothing_is_applied(kernel):
    cell = STEP.replace("return loss", "return tf.math.log(1 + loss * 1e-12) * 1e12") + LOOP
    assert kernel.ok("%%hybridize" + cell).function("step")["verdict"] == "ready"
    run = kernel.run("%%hybridize --verify --apply" + cell)
    assert (run.function("step")["verdict"], run.function("step")["trial"]["outcome"]) == ("blocked", "differs")
    assert run.next_input is None


def test_a_repair_is_tried_and_then_applied(kernel):
    run = kernel.ok("%%hybridize --verify --apply" + STEP.replace("return loss", "return np.sqrt(loss)") + LOOP)
    trial = run.function("step")["trial"]
    assert (trial["outcome"], trial["repaired"]) == ("agrees", True)
    assert "@tf.function" in run.next_input
    assert kernel.value("type(step(tf.ones(2))).__module__") == "numpy"


def test_a_top_level_loop_is_tried(kernel):
    body = STEP.partition("def step(x):\n")[2].replace("    return loss\n", "")
    run = kernel.ok(f"%%hybridize --verify\nw = tf.Variable([1.0, 2.0])\nfor x in tf.ones([200, 2]):\n{body}")
    assert [each["trial"]["outcome"] for each in run.report["restructurings"]] == ["agrees"]


def test_a_loop_that_is_too_short_to_suggest_is_tried(kernel):
    body = STEP.partition("def step(x):\n")[2].replace("    return loss\n", "")
    cell = f"\nw = tf.Variable([1.0, 2.0])\nfor x in tf.ones([5, 2]):\n{body}"
    assert kernel.ok("%%hybridize" + cell).report["restructurings"] == []
    (tried,) = kernel.ok("%%hybridize --verify" + cell).report["restructurings"]
    assert (tried["trial"]["outcome"], tried["trial"]["calls"]) == ("agrees", 5)


def test_an_interrupted_cell_trial_prints_one_line(kernel):
    run = kernel.run("%%hybridize --benchmark --budget 99" + STEP + LOOP, interrupt_on="Timing")
    assert (run.status, run.stderr, run.traceback, run.bundles) == ("error", PUT_BACK + "\n", "", [])


def test_calls_that_fill_a_buffer_are_not_those_that_are_timed(kernel):
    kernel.ok("""
net = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1)])
net.compile("sgd", "mse")
seen = []
def learn():
    if len(seen) < 20:
        return
    rows = np.array(seen[-20:], "float32")
    net.train_on_batch(rows, net.predict(rows, verbose=0) + 1)""")
    run = kernel.ok("%%hybridize --benchmark --budget 0.5\nfor _ in range(45):\n    seen.append([0, 1])\n    learn()")
    trial = run.function("learn")["trial"]
    assert (trial["outcome"], trial["repaired"], len(trial["timings"])) == ("agrees", True, 2), trial
    assert trial["calls"] > 8


@pytest.mark.parametrize("guard", [True, False])
def test_the_kernels_stale_trace_is_named(kernel, guard):
    build = "import keras\nmodel = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])"
    kernel.ok(f"%config StaleTraceGuard.enabled = {guard}\n{build}")
    kernel.ok("@tf.function\ndef step(x):\n    return model(x)\nx = tf.ones([1, 2])\nstep(x);")
    assert kernel.ok("%hybridize --verify step(x)").function("step")["trial"]["outcome"] == "agrees"
    kernel.ok(build)
    trial = kernel.ok("%hybridize --verify step(x)").function("step")["trial"]
    kernel.ok("%config StaleTraceGuard.enabled = True")
    assert trial["outcome"] == "differs"
    assert "Stale trace: `step` is already traced and still uses the old `model`." in trial["message"]


def test_an_object_of_an_old_class_is_named(kernel):
    cell = "class Agent:\n    def act(self, x):\n        return {}"
    kernel.ok(cell.format("x.numpy() * 2"))
    kernel.ok("agent, x = Agent(), tf.ones(2)")
    kernel.ok(cell.format("x * 2"))
    entry = kernel.ok("%hybridize --verify agent.act(x)").function("Agent.act")
    assert (entry["verdict"], entry["trial"]["outcome"]) == ("ready", "not-run")
    assert "an object of the old class `Agent`" in entry["trial"]["message"]
    kernel.ok("agent.__class__ = Agent")
    kernel.ok(cell.format("x * 2"))
    assert kernel.ok("%hybridize --verify agent.act(x)").function("Agent.act")["trial"]["outcome"] == "agrees"


@pytest.mark.parametrize("module", ["tqdm", "tqdm.auto"])
def test_a_bar_stays_where_it_is_and_draws_nothing(kernel, module):
    kernel.ok(f"""
from {module} import tqdm
class Trainer:
    def __init__(self):
        self.bar, self.w = tqdm(total=500, mininterval=0), tf.Variable([1.0, 2.0])
    def step(self, x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(self.w * x - 1.0))
        self.w.assign_sub(0.1 * tape.gradient(loss, self.w))
        self.bar.update(1)
        return loss
trainer, x = Trainer(), tf.ones(2)
for _ in range(200):
    trainer.step(x)""")
    run = kernel.ok("%hybridize --benchmark --budget 0.2 trainer.step(x)")
    trials = [each["trial"] for each in (*run.report["functions"], *run.report["restructurings"]) if each["trial"]]
    assert {(trial["outcome"], trial["repaired"]) for trial in trials} == {("agrees", True)}, run.text
    assert (run.stdout, run.stderr, run.comm_messages) == ("", "", 0)
    assert kernel.value("(trainer.bar.n, trainer.bar.close())[0]") == 200


DISTRIBUTED = """
import keras
keras.utils.set_random_seed(1)
with strategy.scope():
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
    optimizer = keras.optimizers.SGD(0.1, 0.9)
batches = strategy.experimental_distribute_dataset(
    tf.data.Dataset.from_tensor_slices(np.arange(64, dtype="f").reshape(32, 2) / 64).shuffle(32).batch(8)
)
def replica_step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum((model(x + tf.random.normal([2])) - 1) ** 2) / 8
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    return loss
def step(x):
    return strategy.reduce("SUM", strategy.run(replica_step, args=(x,)), axis=None)
def first():
    return next(iter(batches))
x = first()
"""


@pytest.mark.parametrize("strategy", ["MirroredStrategy(['CPU:0', 'CPU:1'])", "OneDeviceStrategy('CPU:1')"])
def test_under_a_strategy(kernel, strategy):
    kernel.ok(f"strategy = tf.distribute.{strategy}")

    def ending(with_trials):
        kernel.ok(DISTRIBUTED)
        run = kernel.ok(
            "%%hybridize --verify\n" * with_trials + "for _ in range(3):\n    strategy.run(replica_step, (x,))"
        )
        if with_trials:
            assert run.function("replica_step")["trial"]["outcome"] == "agrees", run.text
            for name, call in ("step", "step(x)"), ("replica_step", "strategy.run(replica_step, args=(first(),))"):
                run = kernel.ok(f"%hybridize --verify --budget 0.1 {call}")
                assert run.function(name)["trial"]["outcome"] == "agrees", run.text
        return kernel.value("[float(each(x)) for x, each in zip(batches, [step, tf.function(step), step])]")

    assert ending(with_trials=True) == ending(with_trials=False)


def test_any_other_strategy_is_not_run(kernel):
    kernel.ok("strategy = tf.distribute.experimental.CentralStorageStrategy(['CPU:0', 'CPU:1'])" + DISTRIBUTED)
    trial = kernel.ok("%hybridize --verify --allow-side-effects step(x)").function("step")["trial"]
    assert trial["outcome"] == "not-run"
    assert "`CentralStorageStrategy`" in trial["message"]


def test_no_private_text_is_stored(kernel):
    kernel.ok("import os\nos.environ['TOKEN'] = 'hf_' + 'aB9'.join('xyz')\nx = tf.ones(2)")
    kernel.ok("def step(x, token):\n    return x * int(token)")
    for call in "step(x, os.environ['TOKEN'])", "step(x, int(os.environ['TOKEN']))":
        run = kernel.run(f"%hybridize --verify {call}")
        assert "invalid literal" in str(run.outputs)
        assert "aB9" not in str((run.outputs, run.reply))


def test_a_model_from_a_library(kernel):
    kernel.ok("import keras\nmodel = keras.Sequential([keras.layers.Dense(2)])")
    assert (
        kernel.ok("%hybridize --verify model(tf.ones([1, 3]))").function("Sequential")["trial"]["outcome"] == "agrees"
    )
