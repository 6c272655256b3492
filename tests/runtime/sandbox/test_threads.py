"""Trials while another thread of the user's is at work."""

import pytest

from tests.runtime.scratch import Scratch

WORKER = """
import threading
mine, theirs, x = tf.Variable(0.0), tf.Variable(0.0), tf.ones([])
class Agent:
    def __init__(self):
        self.memory, self.steps, self.scale = [], 0, 2.0
    def learn(self, x):
        pause()
        return mine.assign_add(x * self.scale + tf.random.normal([])) + 0
agent, log, running, done = Agent(), [], [True], [0]
pause = tf.autograph.experimental.do_not_convert(lambda: time.sleep(0.01))
@tf.function
def graph():
    theirs.assign_add(1.0)
def work():
    while running[0]:
        {}
        done[0] += 1
        time.sleep(0.002)
worker = threading.Thread(target=work)
"""


def trial_beside(line, call="agent.learn(x)", extra=""):
    scratch = Scratch(WORKER.format(line), extra, "worker.start()\nwhile not done[0]: time.sleep(0.01)")
    try:
        before = scratch["done[0]"]
        trial = scratch.trial(call)
        assert trial.outcome == "not-run" or scratch["done[0]"] > before
    finally:
        scratch.run("running[0] = False\nworker.join()")
    return trial, scratch


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("theirs.assign_add(1.0)", "theirs"),
        ("graph()", "theirs * graph.experimental_get_tracing_count()"),
        ("eval('theirs').assign_add(1.0)", "theirs"),  # no walk finds it
        ("agent.memory.append(1)", "len(agent.memory)"),
        ("log.append(np.random.rand())", "len(set(log))"),
        ("log.append(float(tf.random.uniform([], dtype=tf.float64)))", "len(set(log))"),
    ],
)
def test_what_it_does_meanwhile_stays(line, count):
    trial, scratch = trial_beside(line)
    assert (trial.outcome, trial.notes) == ("agrees", ()), trial
    assert scratch[f"int({count}), float(mine)"] == (scratch["done[0]"], 0)


@pytest.mark.parametrize(
    ("line", "body", "name", "count"),
    [
        ("mine.assign_add(1.0)", "agent.learn(x)", "mine", "mine"),
        ("eval('mine').assign_add(1.0)", "agent.learn(x)", "mine", "mine"),
        ("log.append(1)", "len(log)", "log", "len(log)"),
        ("agent.steps += 1", "agent.steps", "agent", "agent.steps"),
        ("log.append(np.random.rand())", "np.random.rand()", "np.random", "len(set(log))"),
    ],
)
def test_a_trial_that_needs_the_same_state_is_refused(line, body, name, count):
    trial, scratch = trial_beside(line, "f(x)", f"def f(x):\n    return {body}")
    assert trial.outcome == "not-run"
    assert f"Another thread uses `{name}` too" in trial.message
    assert scratch[f"int({count})"] == scratch["done[0]"]


def test_going_back_to_the_start_of_a_cell_leaves_it_alone_too():
    scratch = Scratch(WORKER.format("theirs.assign_add(1.0); agent.memory.append(1)"), "worker.start()")
    try:
        recording = scratch.record("Agent.learn", "for _ in range(3):\n    agent.learn(x)")
        assert scratch.session().try_function(recording, None).outcome == "agrees"
    finally:
        scratch.run("running[0] = False\nworker.join()")
    assert scratch["int(theirs), len(agent.memory)"] == scratch["done[0], done[0]"]
