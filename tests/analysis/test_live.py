"""A kernel's globals fill in what the text does not show, and reading them runs none of the user's code."""

import importlib
import sys

import numpy as np
import tensorflow as tf

from tests.analysis.notebooks import rules_of, step
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.notebook.document import Cell, Document

LOAD = "from mystery import load\nmodel, data = load()"


def test_a_model_of_unknown_origin():
    cells = LOAD, "def step(x):\n    return model(x)", "step(tf.ones([1, 2]))"
    assert step(*cells).verdict == "uncertain"
    assert step(*cells, namespace={"model": tf.keras.Sequential([tf.keras.layers.ReLU()])}).verdict == "ready"


def test_the_dtype_of_an_array():
    cells = LOAD, "w = tf.Variable([1.0])\n\ndef step(x):\n    return tf.square(w * x)", "step(data)"
    assert step(*cells, namespace={"data": np.ones(1, np.float32)}).verdict == "ready"
    assert rules_of(step(*cells, namespace={"data": np.ones(1)})) == ["dtype-mismatch"]


def test_the_source_of_an_imported_helper(tmp_path, monkeypatch):
    (tmp_path / "far_helpers.py").write_text("import numpy as np\n\ndef rms(v):\n    return np.sqrt(v)\n")
    monkeypatch.syspath_prepend(tmp_path)
    namespace = {"rms": importlib.import_module("far_helpers").rms}
    try:
        function = step("def step(x):\n    return x / rms(x)", "step(tf.ones([2]))", namespace=namespace)
    finally:
        del sys.modules["far_helpers"]
    assert rules_of(function) == ["numpy-on-tensor"]
    assert function.findings[0].place.path.endswith("far_helpers.py")


def test_no_code_of_the_user_runs():
    ran = []

    def spy(*args):
        ran.append(args[1:])

    hooks = dict.fromkeys(("__getattribute__", "__repr__", "__eq__", "__len__", "__iter__", "__hash__"), spy)
    meta = type(
        "Meta", (type,), {"__getattribute__": lambda cls, name: spy(cls, name) or type.__getattribute__(cls, name)}
    )
    hostile = [
        meta("Proxy", (), {**hooks, "__class__": property(spy), "__dict__": property(spy), "shape": property(spy)})(),
        type("Rows", (list,), hooks)(),
        np.ones(2).view(type("Sub", (np.ndarray,), {"shape": property(spy), "dtype": property(spy)})),
    ]
    ran.clear()
    for value in hostile:
        namespace = {"model": value, "data": [value]}
        function = step(LOAD, "def step(x):\n    return model(x, data)", "step(tf.ones([2]))", namespace=namespace)
        assert function.verdict == "uncertain"
    assert ran == []


def test_an_unchanged_cell_is_replayed_until_a_global_that_it_asked_about_changes():
    texts = "import tensorflow as tf\n%load_ext other", LOAD, "y = tf.square(data)", "z = tf.ones(2)"
    document = Document(tuple(map(Cell, texts)))

    def walked_again(data, last_result):
        before = logs[:]
        logs[:] = analyse(document, {"data": data, "_": last_result}).logs
        return [index for index, log in enumerate(logs) if log not in before]

    logs = []
    walked_again(np.ones(2, np.float32), [])
    assert walked_again(np.zeros(2, np.float32), {}) == []
    assert walked_again(np.zeros(2, np.float64), {}) == [2]
    assert walked_again([1.0], {}) == walked_again([1.0], {}) == [2]  # what a list holds is read each time
