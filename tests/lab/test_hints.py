"""What the server tells the panel beside the report, and the comment that silences a finding."""

import json

import pytest

from tf_hybrid_nb.notebook.project import Served
from tf_hybrid_nb.server.answers import answer
from tf_hybrid_nb.server.worker import Question
from tf_hybrid_nb.syntax.source import parse

CLASSES = """import numpy as np
import tensorflow as tf

class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.out = tf.keras.layers.Dense(1)

    def call(self, rows, training=False):
        return self.out(rows)

class Agent:
    def __init__(self):
        self.net, self.optimizer = Net(), tf.keras.optimizers.SGD()

    def learn(self, states, *, targets):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(self.net(states) - targets)
        self.optimizer.apply_gradients(zip(tape.gradient(loss, self.net.weights), self.net.weights))

    def slope(self, x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = self.net(x)
        return tape.gradient(y, x)

    @staticmethod
    def scale(x, by=2):
        return tf.square(x) * by"""


def ask(kind, *sources, **fields):
    cells = [{"number": number, "source": source} for number, source in enumerate(sources, 1)]
    reply = answer(Question(kind, json.dumps({"path": "a.ipynb", "cells": cells, **fields}).encode(), Served(None)))
    return json.loads(reply.body)


def test_a_call_has_the_instance_and_the_parameters_and_a_training_step_is_known():
    functions = ask("check", CLASSES, "player = Agent()")["functions"]
    assert {each["call_pattern"]: each["trains"] for each in functions if "__" not in each["name"]} == {
        "player.net(rows)": False,
        "player.learn(states, targets=targets)": True,
        "player.slope(x)": False,
        "Agent.scale(x)": False,
    }


def test_the_cells_that_build_and_those_that_train():
    learn, x = "player.learn(x, targets=x)", "x = tf.ones((2, 1))"
    models = "models = [tf.keras.Sequential([Net()]) for _ in range(2)]"
    cells = CLASSES, "player = Agent()", x, learn, "net = player.net", "net.fit(x, x)", "w = tf.Variable(1.0)"
    report = ask("check", *cells, models, f"{learn}  # again", "y = net(x)")
    assert (report["builds"], report["trains"]) == ([1, 6, 7], [3, 5, 8])


@pytest.mark.parametrize(
    ("source", "silenced"),
    [
        ("y = f(x)  ", "y = f(x)  # hybridize: ignore[python-print]  "),
        ("y = f(x)  # why\r\nz = 1", "y = f(x)  # why  # hybridize: ignore[python-print]\r\nz = 1"),
        ("y = f('#')  # hybridize: ignore[retracing]", "y = f('#')  # hybridize: ignore[retracing, python-print]"),
        ("y = f('''a\nb''')", "y = f('''a\nb''')  # hybridize: ignore[python-print]"),
        ("y = f(x) + \\\n    g(x)", "y = f(x) + \\\n    g(x)  # hybridize: ignore[python-print]"),
    ],
)
def test_the_comment_goes_where_it_is_one(source, silenced):
    last = source.count("\n") + 1
    finding = {"rule": "python-print", "index": 0, "line": 1, "end_line": last}
    [edit] = ask("silence", source, finding=finding)["edits"]
    assert source[: edit["start"]] + edit["text"] + source[edit["end"] :] == silenced
    assert parse(silenced).ignores("python-print", 1, last)


@pytest.mark.parametrize(
    ("change", "complaint"), [({}, "backslash"), ({"index": 1}, "a place"), ({"rule": "x]\nrun()"}, "x]")]
)
def test_a_comment_that_cannot_be_written_is_refused(change, complaint):
    finding = {"rule": "python-print", "index": 0, "line": 1, "end_line": 1, **change}
    assert complaint in ask("silence", "y = f(x) + \\\n    1", finding=finding)["message"]
