import contextlib
import gc
import sys

import pytest

from tests.runtime.scratch import Scratch
from tf_hybrid_nb.report import Promotion
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.trial import capture
from tf_hybrid_nb.runtime.trial.calls import evaluated
from tf_hybrid_nb.runtime.trial.capture import Recorder


def test_keeps_the_first_calls_and_then_lets_go():
    scratch = Scratch("import sys")
    cell = "def f(i, *rest, k=1, **more):\n    return sys.getprofile()\nhooks = [f(i, 'a', z=2) for i in range(50)]"
    recording = scratch.record("f", cell)
    assert [(call.args, call.kwargs) for call in recording.calls] == [((i, "a"), {"z": 2}) for i in range(8)]
    assert recording.calls[0].function is scratch["f"]
    assert scratch["hooks[6] is not None and hooks[7:] == [None] * 43"]


def test_gives_up_waiting_for_a_function_that_is_not_called(monkeypatch):
    monkeypatch.setattr(capture, "PATIENCE_SECONDS", 0)
    scratch = Scratch("def f(): pass")
    with Recorder(["f", "never"]):
        scratch.run("f(); f()")
        assert sys.getprofile() is None


def test_arrays_are_kept_as_they_were_passed():
    recording = Scratch().record("f", "def f(a): pass\na = np.zeros(1)\nfor i in range(3):\n    a[0] = i; f(a)")
    assert [call.args[0][0] for call in recording.calls] == [0, 1, 2]


def test_closures_that_share_their_code_are_told_apart():
    scratch = Scratch("def make(k):\n    def f(x):\n        return x * k\n    return f\na, b = make(2), make(3)")
    assert [call() for call in scratch.record("make.f", "a(1), b(1), a(2)").calls] == [2, 3, 4]


@pytest.mark.parametrize("decorator", ["", "@tf.function"])
def test_methods(decorator):
    scratch = Scratch(
        f"class A:\n    k = 2.0\n    {decorator}\n    def f(self, x):\n        return x * self.k\na = A()"
    )
    recording = scratch.record("A.f", "a.f(tf.ones([])), a.f(x=tf.ones([]))")
    assert [(call.method, call.args[0], float(call())) for call in recording.calls] == [(True, scratch["a"], 2.0)] * 2
    assert scratch.session().try_function(recording, None).outcome == "agrees"


def test_calls_made_while_tracing_are_not_recorded():
    scratch = Scratch("def f(x):\n    return x")
    with Recorder(["f"]) as recorder:
        scratch.run("tf.function(f, autograph=False)(tf.ones([]))")
    assert all(call.decorator for call in recorder.recordings["f"].calls)


def test_calls_are_replayed_from_the_state_before_the_first():
    scratch = Scratch(
        "it, w = iter(tf.data.Dataset.range(4)), tf.Variable(0, dtype=tf.int64)",
        "def f():\n    return w.assign_add(next(it)) + 0",
    )
    recording = scratch.record("f", "for _ in range(4):\n    f()")
    trial = scratch.session().try_function(recording, None)
    assert (trial.outcome, trial.calls, trial.notes) == ("agrees", 4, ())
    assert scratch["int(w), list(it)"] == (6, [])


def test_evaluating_a_calls_arguments_leaves_no_trace():
    scratch = Scratch("it, s = iter(tf.data.Dataset.range(5)), (i for i in range(9))", "def f(x): pass")
    assert [int(call.args[0]) for call in evaluated("f(next(it))", scratch.names)] == [0, 1, 2, 3, 4]
    assert scratch["int(next(it))"] == 0
    with pytest.raises(Refused, match="a Python generator"):
        evaluated("f(next(s))", scratch.names)


@pytest.mark.parametrize(
    ("text", "message"),
    [("f", "is not a call"), ("f(", "is not a call"), ("f(y)", "name 'y' is not defined"), ("np.pi()", "not callable")],
)
def test_a_bad_call_gets_a_clear_error(text, message):
    with pytest.raises(ValueError, match=message):
        evaluated(text, Scratch("def f(x): pass").names)


@pytest.mark.parametrize("change", ["rate *= 0.5", "config.rate += 1", "mask[i] = 0", "layer = keras.layers.Dense(3)"])
def test_what_the_caller_changes_between_calls_is_replayed(change):
    scratch = Scratch(
        "import types\nrate, config, mask = 1.0, types.SimpleNamespace(rate=1.0), np.ones(3, 'float32')",
        "layer = keras.layers.Dense(3)\ndef f(x):\n    return layer(x) * rate * config.rate * mask",
    )
    recording = scratch.record("f", f"for i in range(3):\n    f(tf.ones([1, 3]))\n    {change}")
    after = scratch["rate, config.rate, mask.tolist(), layer, layer.built"]
    trial = scratch.session().try_function(recording, None)
    assert trial.outcome == "differs"
    assert f"Between calls the caller changes `{change.split()[0].removesuffix('[i]')}`" in trial.message
    assert scratch["rate, config.rate, mask.tolist(), layer, layer.built"] == after


@pytest.mark.parametrize("change", ["frame.loc[0, 'a'] += 1", "drop.rate += 0.3"])
def test_a_frame_or_a_setting_that_the_caller_changes_is_replayed(change):
    scratch = Scratch(
        "import pandas as pd\nframe, drop = pd.DataFrame({'a': [1.0]}), keras.layers.Dropout(0.1)",
        "def f(x):\n    return drop(x, training=True) * float(frame['a'][0])",
    )
    recording = scratch.record("f", f"for i in range(2):\n    f(tf.ones(30))\n    {change}")
    assert scratch.session().try_function(recording, None).outcome == "differs"


def test_a_call_is_replayed_under_its_callers_summary_writer(tmp_path):
    scratch = Scratch(
        f"writers = [tf.summary.create_file_writer({str(tmp_path)!r}, filename_suffix=each) for each in 'ab']",
        "def f(x):\n    tf.summary.scalar('loss', x, step=0)",
    )
    for count, outcome in (1, "agrees"), (2, "differs"):
        loop = f"for i in range(4):\n    with writers[i % {count}].as_default():\n        f(tf.ones([]))"
        assert scratch.session().try_function(scratch.record("f", loop), None).outcome == outcome


def test_a_value_that_a_repair_makes_a_variable_is_assigned_between_calls():
    scratch = Scratch("rate = 1.0", "def f(x):\n    return x * rate")
    recording = scratch.record("f", "for i in range(3):\n    f(tf.ones([]))\n    rate *= 0.5")
    edits = ("rate = 1.0", "rate = tf.Variable(1.0)"), ("def f", "@tf.function\ndef f")
    repair = scratch.repair(*edits, promotes=(Promotion((), "rate", "float32"),))
    assert scratch.session().try_function(recording, repair).outcome == "agrees"


@pytest.mark.parametrize("inner", ["", "@tf.function"])
def test_a_decorator_of_the_users_stays_outside_the_graph(inner):
    scratch = Scratch(
        "import functools\ndef loud(f):\n    return functools.wraps(f)(lambda x: print('called') or f(x))",
        f"@loud\n{inner}\ndef f(x):\n    return x * 2",
    )
    assert scratch.trial("f(tf.ones(2))").outcome == "agrees"


AGENT = """
class Agent:
    def __init__(self):
        self.memory, self.steps, self.w = [], 0, tf.Variable(1.0)
    def learn(self, x):
        if len(self.memory) < 20:
            return None
        self.steps += 1
        y = self.w.assign_add(tf.reduce_sum(x)) * 1
        if self.steps % 25 == 0:
            self.w.assign(0.0)
        if self.steps < 0:
            x = -x
            self.w.assign(1.0)
        return y
agent = Agent()
"""
PLAY = "for i in range(80):\n    agent.memory.append(i)\n    agent.learn(tf.ones(3 if i == 77 else 2))"


def split(scratch, reset="0.0"):
    work = "self.w.assign_add(tf.reduce_sum(x)) * 1"
    graphs = f"    @tf.function\n    def add(self, x):\n        return {work}\n    def learn("
    edits = (work, "self.add(x)"), ("assign(0.0)", f"assign({reset})")
    return scratch.repair(*edits, ("    def learn(", graphs))


def test_later_calls_are_kept_for_each_new_path_and_signature():
    scratch = Scratch(AGENT)
    calls = scratch.record("Agent.learn", PLAY).calls
    assert sys.gettrace() is None
    # Eight that fill the buffer, eight that learn, two that reset, and the one with another shape.
    assert [call.late for call in calls] == [False] * 8 + [True] * 11
    assert [call.rare for call in calls[8:16]] == [False] * 8
    assert (calls[-1].rare, calls[-1].args[1].shape) == (True, [3])


def test_a_later_call_is_replayed_on_its_own_path():
    scratch = Scratch(AGENT)
    recording = scratch.record("Agent.learn", PLAY)
    after = scratch["agent.steps, len(agent.memory), float(agent.w)"]
    trial = scratch.session().try_function(recording, split(scratch))
    assert (trial.outcome, trial.calls) == ("agrees", 19), trial
    assert trial.notes == ("No tried call reached lines 12–13 of `Agent.learn`.",)
    assert scratch.session().try_function(recording, split(scratch, "5.0")).outcome == "differs"
    assert scratch["agent.steps, len(agent.memory), float(agent.w)"] == after


def test_calls_that_reach_no_tensor_work_prove_nothing():
    trial = Scratch(AGENT, "x = tf.ones(2)").trial("agent.learn(x)", benchmark=True)
    assert (trial.outcome, trial.message) == ("not-run", "These calls do no work on tensors, so they prove nothing.")
    assert trial.notes == ("No tried call reached lines 7–14 of `Agent.learn`.",)


def test_watching_on_stops_where_it_is_dear(monkeypatch):
    monkeypatch.setattr(capture, "PATIENCE_SECONDS", 0)
    scratch = Scratch("import sys\ndef f(): pass")
    scratch.record("f", "for _ in range(20_000): f()\nhook = sys.gettrace()")
    assert scratch["hook"] is None


def test_watching_can_start_again_within_a_library_call():
    with Recorder(["f"]) as recorder:
        contextlib.ExitStack().close()
        with contextlib.ExitStack() as library:
            library.callback(recorder.start)
            library.callback(recorder.stop)
        assert recorder._paths._events < 100


@pytest.mark.parametrize("maker", ["tf.summary.create_file_writer({!r})", "tempfile.TemporaryDirectory(dir={!r})"])
def test_what_the_garbage_collector_does_meanwhile_is_not_the_codes_doing(maker, tmp_path):
    idle = "import gc, tempfile\ndef idle(x):\n    gc.collect()\n    if x is None:\n        return tf.ones(2)"
    scratch = Scratch(idle, "x = tf.ones(2)")
    scratch.trial("idle(x)")  # the first trial of a process checks the sandbox, and collects on the way
    gc.disable()
    try:
        cycle = [scratch[maker.format(str(tmp_path))]]
        cycle.append(cycle)
        del cycle
        trial = scratch.trial("idle(x)")
    finally:
        gc.enable()
    assert trial.message == "These calls do no work on tensors, so they prove nothing."
