"""Secrets in arguments and data stay out of the report, which is stored in the notebook."""

import json
import os
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

from tf_hybrid_nb import ExportError, export
from tf_hybrid_nb.render.export import export_section
from tf_hybrid_nb.runtime.trial.privacy import Private

pytestmark = pytest.mark.usefixtures("shared_process")

TOKEN, PASSWORD, PIN, SALARY = "sk-live-9f8e7d6c5b4a", "marzipan", 48213, 73519.25
TRACES = ("sk-live", "9f8e", "marzi", "zipan", "48213", "7351")
X = np.ones((4, 3), "float32")
SETTINGS = SimpleNamespace(password=PASSWORD)


def ignores(x, extra, key=TOKEN):
    return x * 2


def complains(x, extra):
    raise ValueError(f"cannot log in with {str(extra).upper()}")


def reads_a_global(x):
    return x * len(SETTINGS.password) * PIN


def fails_on_a_global(x):
    return x * tf.strings.to_number(SETTINGS.password)


def fails_in_a_graph(x, extra):
    if not tf.executing_eagerly():
        raise RuntimeError(f"no graph for {extra}")
    return x


def below_a_thousand(x):
    tf.debugging.assert_less(x, 1000.0)
    return x


def words():
    yield ["1"]
    raise KeyError(PASSWORD)


CASES = {
    "constants": (ignores, (X, [TOKEN, PASSWORD], PIN), {}),
    "nested": (ignores, (X, {"auth": TOKEN, PASSWORD: 1}, SALARY), {}),
    "bytes": (ignores, (X, {"y": X, "auth": TOKEN.encode()}), {}),
    "state": (reads_a_global, X, {}),
    "default": (ignores, X, {}),
    "keys": (ignores, [(X, {TOKEN: 1}), (X, {PASSWORD: 1})], {}),
    "raised": (complains, (X, PASSWORD), {}),
    "raised, of an object": (complains, (X, SimpleNamespace(word=PASSWORD, pin=PIN)), {}),
    "looked up": (lambda x, key: x * {}[key], (X, TOKEN), {}),
    "global": (fails_on_a_global, X, {}),
    "tracing": (fails_in_a_graph, (X, PASSWORD), {}),
    "text data": (lambda x: tf.strings.to_number(x), ["1"], {"data": np.array(["2", PASSWORD])}),
    "asserted data": (below_a_thousand, X, {"data": X * SALARY}),
    "index": (lambda ids: tf.gather(X, ids), np.array([1]), {"data": np.array([PIN])}),
    "mixed table": (tf.identity, X, {"data": pd.DataFrame([[1.0, PASSWORD, TOKEN]])}),
    "mixed argument": (ignores, (X, np.array([1.0, PASSWORD], object)), {}),
    "dataset": (tf.identity, ["1"], {"data": tf.data.Dataset.from_generator(words, tf.string, [1])}),
    "labels": (tf.identity, X, {"labels": [1, PASSWORD, 2, 3]}),
    "metric": (tf.identity, X, {"labels": [PASSWORD] * 4, "metrics": lambda true, _: tf.strings.to_number(true)}),
}


@pytest.mark.parametrize("case", CASES)
def test_no_secret_reaches_the_report(case):
    function, examples, options = CASES[case]
    try:
        report = export(function, "m", examples, **options)
    except ExportError as error:
        assert error.__cause__ is None and (error.__context__ is None or error.__suppress_context__)
        report = error.report
    section = export_section(report)
    assert report.notes or report.problems
    shown = (section.text + section.html + json.dumps(section.json)).lower()
    assert [trace for trace in TRACES if trace in shown] == []


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("ValueError: expected shape=(None, 8), found shape=(32, 10) of tf.float32 in Conv2D", None),
        ("NameError: name 'missing' is not defined", None),
        ("AttributeError: 'NoneType' object has no attribute 'shape'", None),
        ("could not convert: Tiger, or tig, or mytiger", "could not convert: …, or tig, or …"),
        ("KeyError: 'unknown'", "KeyError: …"),
        ("no /home/ann/a.csv for ann@example.org with b'x y' at 0.731 or 'cut of", "no … for … with … at … or …"),
    ],
)
def test_a_message_keeps_its_prose(monkeypatch, message, kept):
    monkeypatch.setattr(os, "environ", {})
    assert Private({"pet": "tiger"}).masked(message) == (kept or message)
