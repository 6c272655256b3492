import gc
import os
import signal
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import tensorflow as tf

from tests.runtime.scratch import Scratch
from tf_hybrid_nb.runtime.internals import execution
from tf_hybrid_nb.runtime.sandbox import reach, selfcheck

STATE = """
import collections, dataclasses, pandas as pd
@dataclasses.dataclass(slots=True)
class Stats:
    steps: int = 0
class Agent(tf.Module):
    total = 0
    def __init__(self):
        self.memory, self.tracked, self.hidden = collections.deque([0], maxlen=2), {"a": 1}, [0]
    def forget(self):
        self.hidden.append(1)
def counter():
    n = 0
    def count(seen=[]):
        nonlocal n
        n += 1
        seen.append(n)
        return n, len(seen)
    return count
agent, stats, count, rng, own = Agent(), Stats(), counter(), np.random.default_rng(1), random.Random(1)
table, ordered, tags, raw = np.zeros(3), collections.OrderedDict(a=1, b=2), {1}, bytearray(b"a")
frame, w, doomed = pd.DataFrame({"a": [1]}), tf.Variable([1.0, 2.0]), 1
frame.attrs["source"], frame.index.name = "a.csv", "row"
pool, cells, lists = np.ma.array([1, 2], mask=[0, 0]), np.zeros(2, object), pd.Series([[1]])
class Dice(random.Random):
    throws = 0
dice = Dice(1)
def change():
    global created, doomed
    created = doomed = 2
    globals()["indirect"] = 1
    Agent.total += 1
    stats.steps += 1
    agent.memory.append(count())
    agent.tracked["b"] = agent.new = rng.random() + own.random() + random.random() + np.random.rand()
    getattr(agent, "for" + "get")()
    table[1:] += 1
    ordered.move_to_end("a")
    tags.add(2)
    raw.extend(b"b")
    frame["b"] = 2
    frame.attrs["rows"], frame.index.name = 1, "other"
    pool[0], cells[0] = np.ma.masked, cells[0] + 1
    lists[0].append(2)
    rng.spawn(1)
    dice.throws += dice.randint(1, 6)
    w.scatter_add(tf.IndexedSlices(1.0, 0))
    {}
def state():
    return repr((
        "created" in globals(), "indirect" in globals(),
        doomed, Agent.total, stats, vars(agent), count.__closure__[0].cell_contents,
        count.__defaults__, rng.bit_generator.state, own.getstate(), random.getstate(), np.random.get_state()[1:],
        table, ordered, tags, raw, frame, w, frame.attrs, pool, cells, lists, rng.bit_generator.seed_seq,
        dice.throws, dice.getstate(),
    ))
"""


@pytest.mark.parametrize(("ending", "outcome"), [("pass", "differs"), ("raise ValueError", "fails-eagerly")])
def test_every_kind_of_python_state_is_put_back(ending, outcome):
    scratch = Scratch(STATE.replace("    {}\n", f"    {ending}\n"))
    before = scratch["state()"]
    assert scratch.trial("change()").outcome in (outcome, "raises")
    assert scratch["state()"] == before


SEEDED = """
tf.random.set_seed(3)
ds = tf.data.Dataset.range(50).shuffle(50).map(lambda i: i + tf.random.uniform([], 0, 9, tf.int64)).batch(5)
it = iter(tf.data.Dataset.range(50).shuffle(9).repeat().prefetch(2))
cached = tf.data.Dataset.range(5).map(lambda i: tf.random.normal([])).cache()
spec = tf.TensorSpec([], tf.int32)
generated = tf.data.Dataset.from_generator(lambda: range(20), output_signature=spec).shuffle(20)
@tf.function
def inner():
    return tf.random.uniform([])
def draw():
    draws = inner(), tf.random.normal([]), tf.random.normal([], seed=5), keras.random.normal([])
    return next(iter(ds)), next(it), cached.reduce(0.0, tf.add), next(iter(generated)), *draws
def reseed():
    tf.random.set_seed(0)
    return tf.ones([])
"""


def test_random_streams_and_datasets_go_on_as_if_there_had_been_no_trial():
    def draws(with_trials):
        scratch = Scratch("keras.utils.set_random_seed(3); keras.backend.clear_session(free_memory=False)", SEEDED)
        seen = []
        for _ in range(2):
            if with_trials:
                assert scratch.trial("draw()", benchmark=True, budget=0.05).outcome == "agrees"
                assert scratch.trial("reseed()").outcome == "agrees"
            seen += [each.numpy().tolist() for each in scratch["draw()"]]
        return seen

    try:
        assert draws(True) == draws(False)
    finally:
        tf.random.set_seed(None)


def test_models_stay_unbuilt_and_later_layers_keep_their_names():
    scratch = Scratch(
        "model, first = keras.Sequential([keras.layers.Dense(2)]), keras.layers.Identity().name",
        "def f(x):\n    return keras.layers.Identity()(model(x))",
    )
    assert scratch.trial("f(tf.ones([1, 3]))").outcome == "agrees"
    assert scratch["model.built, model.weights"] == (False, [])
    number = int(scratch["first"].partition("_")[2] or 0)
    assert scratch["keras.layers.Identity().name"] == f"identity_{number + 1}"


AXES = "from matplotlib.figure import Figure; ax = Figure().subplots()"
CONTAIN = "import os\ndef contain(work):\n    try: work()\n    except BaseException: pass"


@pytest.mark.parametrize(
    ("setup", "body", "reason", "untouched"),
    [
        ("s = (i for i in range(99))", "next(s)", "`s`, a Python generator", "next(s) == 0"),
        ("s = iter(range(99))", "next(s)", "`s`, a Python iterator", "next(s) == 0"),
        ("log = open(path, 'w+')", "log.write('a')", "`log`, an open file", "log.tell() == 0 and not log.close()"),
        ("log = open(path, 'w')", "with log: log.write('a')", "more with `log`", "log.tell() == 0 and not log.close()"),
        ("log = open(path, 'w')", "log.buffer.write(b'a')", "an open file", "log.tell() == 0 and not log.close()"),
        ("log = open(path, 'w'); w = log.write", "w('a')", "an open file", "log.tell() == 0 and not log.close()"),
        (AXES, "(line,) = ax.plot([1])", "more with `ax` than draw", "not ax.lines"),
        (AXES, "ax.figure.dpi = 5", "more with `ax` than draw", "ax.figure.dpi > 5"),
        (AXES + "; import pandas as pd", "pd.Series([1]).plot(ax=ax)", "more with `ax` than draw", "not ax.lines"),
        (
            "import matplotlib.pyplot as plt; plt.close('all')",
            "a = plt.gca()",
            "draws a figure",
            "not plt.get_fignums()",
        ),
        ("", "open(path, 'a').close()", "writes a file", "not os.path.exists(path)"),
        ("", "np.save(path, [1])", "writes a file", "not os.path.exists(path + '.npy')"),
        ("", "tf.io.write_file(path, 'a')", "writes a file", "not os.path.exists(path)"),
        ("", "os.makedirs(path, exist_ok=True)", "changes a folder", "not os.path.exists(path)"),
        (
            "",
            "try: open(path, 'a').close()\n    except BaseException: pass",
            "writes a file",
            "not os.path.exists(path)",
        ),
        ("", "tf.summary.create_file_writer(path)", "opens or closes a summary writer", "not os.path.exists(path)"),
        ("import h5py", "h5py.File(path, 'w').close()", "writes a file", "not os.path.exists(path)"),
        ("import h5py; h = h5py.File(path, 'w')", "h['a'] = 1", "`h`, an open file", "'a' not in h"),
        ("import hashlib; h = hashlib.md5()", "h.update(b'a')", "lives in C code", "h.hexdigest()[:4] == 'd41d'"),
        ("import decimal; c = decimal.Context(5)", "c.prec += 1", "lives in C code", "c.prec == 5"),
        ("import threading; done = threading.Event()", "done.set()", "other threads", "not done.is_set()"),
        (
            "import functools; g = functools.lru_cache(lambda n: [n]); g(1)",
            "g(1), g(2)",
            "adds to the `lru_cache` of `g`",
            "g.cache_info().currsize == 1 and g(2) == [2]",
        ),
        (
            "import threading; t = lambda: open(path, 'w')",
            "(worker := threading.Thread(target=contain, args=[t])).start(); worker.join()",
            "writes a file",
            "not os.path.exists(path)",
        ),
        (
            "table = tf.lookup.experimental.MutableHashTable(tf.int32, tf.int32, 0)",
            "table.insert([1], [1])",
            "changes a hash table",
            "table.size() == 0",
        ),
        ("import functools; g = functools.cache(abs)", "g(1)", "`lru_cache`", "g.cache_info().currsize == 0"),
        ("import ctypes; sim = ctypes.c_int(0)", "sim.value += 1", "state lives in C code", "sim.value == 0"),
        (
            "it = iter(tf.data.Dataset.from_generator(lambda: range(99), tf.int32))",
            "next(it)",
            "an iterator over a generator",
            "next(it) == 0",
        ),
        ("big = np.memmap(path, mode='w+', shape=3)", "big[0] = 1", "backed by a file", "big.flags.writeable > big[0]"),
    ],
)
def test_what_cannot_be_put_back_is_not_run(tmp_path, setup, body, reason, untouched):
    scratch = Scratch(CONTAIN, setup, f"def f():\n    {body}", path=str(tmp_path / "out"))
    trial = scratch.trial("f()")
    assert trial.outcome == "not-run"
    assert reason in trial.message
    assert "--allow-side-effects" in trial.message
    assert scratch[untouched]


def test_the_walk_stops_at_what_tensorflow_shares_with_its_runtime(tmp_path):
    holders = (
        tf.summary.create_file_writer(str(tmp_path)),
        tf.distribute.MirroredStrategy(["CPU:0"]),
        tf.lookup.experimental.MutableHashTable(tf.int32, tf.int32, 0),
        tf.queue.FIFOQueue(1, tf.int32),
        tf.train.CheckpointManager(tf.train.Checkpoint(v=tf.Variable(1)), str(tmp_path), 1),
    )
    walk = reach.Reach()
    walk.extend([("holders", holders)])
    assert id(vars(execution.context.context())) not in walk.objects
    assert not any(type(each).__name__ == "CollectiveKeys" for each in walk.objects.values())


def test_an_object_that_holds_a_summary_writer_keeps_the_random_stream(tmp_path):
    def draw(with_trial, seed):
        tf.random.set_seed(seed)
        scratch = Scratch(
            "class A:\n    def f(self):\n        return tf.random.gamma([], 1.0)\na = A()\na.f()",
            f"a.writer = tf.summary.create_file_writer({str(tmp_path)!r})",
        )
        assert not with_trial or scratch.trial("a.f()").outcome == "agrees"
        return float(scratch["a.f()"])

    assert draw(True, 0) == draw(False, 0) != draw(True, None)


@pytest.mark.parametrize(
    ("body", "outcome", "copies"),
    [
        ("return tf.constant(big[0, :4]) + other[0, 0]", "agrees", 0),
        ("big[7, 0] += 1", "differs", 1),
        ("row = big[7]\n    row += 1", "differs", 1),
        ("try: big[7, 0] += 1\n    except Exception: pass", "differs", 1),
        ("np.add.at(big, (7, 0), 1)", "differs", 1),
    ],
)
def test_a_large_array_is_copied_only_if_it_is_written(body, outcome, copies):
    scratch = Scratch(
        "big, other = (np.ones((1000, 10_000), 'f') for _ in 'ab')", f"def f(x):\n    len(other)\n    {body}"
    )
    assert scratch.trial("tf.negative(1.0)").outcome == "agrees"  # the first trial loads modules
    tracemalloc.start()
    try:
        trial = scratch.trial("f(tf.ones([]))")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert trial.outcome == outcome, trial
    assert peak // scratch["big.nbytes"] <= copies + ("add.at" in body)
    assert scratch["big.flags.writeable and other.flags.writeable and bool((big == 1).all())"]


@pytest.mark.parametrize(
    "line",
    ["ax.clear(); ax.plot([1]); ax.figure.canvas.draw()", "plt.plot([1]); plt.savefig(path)", "print(1, file=log)"],
)
def test_what_is_only_sent_to_a_figure_or_a_log_is_noted_and_left_out(tmp_path, line):
    scratch = Scratch(
        AXES + "\nimport matplotlib.pyplot as plt\nplt.close('all')\nlog, before = open(path, 'w'), type(ax)",
        f"def f(x):\n    {line}\n    return x * 2",
        path=str(tmp_path / "out.png"),
    )
    assert scratch.trial("f(tf.ones(1))").outcome == "differs"
    split = scratch.repair(("x * 2", "g(x)"), ("def f(", "@tf.function\ndef g(x):\n    return x * 2\ndef f("))
    trial = scratch.trial("f(tf.ones(1))", split)
    assert (trial.outcome, bool(trial.notes)) == ("agrees", "plot" in line), trial
    assert scratch["type(ax) is before, len(ax.lines), plt.get_fignums(), log.close()"] == (True, 0, [], None)
    assert (tmp_path / "out.png").read_bytes() == b""


def test_side_effects_can_be_allowed():
    scratch = Scratch("s = (float(i) for i in range(99))", "def f():\n    return tf.constant(next(s))")
    assert scratch.trial("f()", allow_side_effects=True).outcome == "differs"
    assert scratch["next(s)"] > 0


def test_an_attribute_that_the_code_does_not_use_is_no_obstacle():
    scratch = Scratch(
        """
        class Trainer:
            def __init__(self):
                self.batches, self.scale = (i for i in range(9)), 2.0
            def run(self):
                return next(self.batches)
            def step(self, x):
                return x * self.scale
        trainer = Trainer()
        """
    )
    assert scratch.trial("trainer.step(tf.ones(2))").outcome == "agrees"
    assert "`self.batches`, a Python generator" in scratch.trial("trainer.run()").message


def test_nothing_is_printed(capfd):
    scratch = Scratch("import sys", "def f():\n    print('a'); print('b', file=sys.stderr); tf.print('c')")
    gc.collect()  # an earlier test's generator dataset logs when it is collected
    capfd.readouterr()
    scratch.trial("f()")
    assert capfd.readouterr() == ("", "")


def test_too_many_objects_get_a_refusal(monkeypatch):
    monkeypatch.setattr(reach.Reach.__init__, "__defaults__", (100,))
    trial = Scratch("rows = [[i] for i in range(200)]", "def f():\n    return len(rows)").trial("f()")
    assert (trial.outcome, trial.message) == (
        "not-run",
        "It reaches more than 100 Python objects, too many to put back.",
    )


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("delay", np.linspace(0.0, 0.25, 6))
def test_an_interrupt_at_any_moment_leaves_no_trace(delay):
    scratch = Scratch(
        "w = tf.Variable(1.0)",
        "def f():\n    start()\n    for _ in range(20):\n        w.assign_add(tf.random.normal([]) + 9)",
    )
    timer, lock = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)), threading.Lock()
    scratch.names["start"] = tf.autograph.experimental.do_not_convert(lambda: lock.acquire(False) and timer.start())
    hooks = signal.getsignal(signal.SIGINT), sys.gettrace(), execution.Function.__call__
    with pytest.raises(KeyboardInterrupt):
        scratch.trial("f()", benchmark=True, budget=20)
    assert scratch["float(w)"] == 1.0
    assert tf.executing_eagerly()
    assert (signal.getsignal(signal.SIGINT), sys.gettrace(), execution.Function.__call__) == hooks


def test_trials_are_off_where_the_rollback_does_not_hold(monkeypatch):
    monkeypatch.setattr(execution, "write_variable", lambda variable, value: None)
    selfcheck._fault.cache_clear()
    try:
        scratch = Scratch("w = tf.Variable(1.0)", "def f():\n    w.assign_add(1.0)")
        trial = scratch.trial("f()")
    finally:
        selfcheck._fault.cache_clear()
    assert trial.outcome == "not-run"
    assert trial.message.startswith(f"Trials are off: on TensorFlow {tf.__version__}")
    assert scratch["float(w)"] == 1.0
