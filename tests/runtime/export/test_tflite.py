"""What the converter changes or cannot do: order, checks, printing and tables from files."""

import importlib.util
import sys
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf

from tests.runtime.export.using import interpreter, note, served
from tf_hybrid_nb import export
from tf_hybrid_nb.runtime.internals import graphs

pytestmark = pytest.mark.usefixtures("shared_process")

X = np.random.default_rng(0).random((1, 3), dtype="float32") + 0.1


def by_position(path, inputs):
    phone = interpreter(path)
    phone.allocate_tensors()
    for detail, value in zip(phone.get_input_details(), inputs, strict=True):
        phone.set_tensor(detail["index"], value)
    phone.invoke()
    return [phone.get_tensor(detail["index"]) for detail in phone.get_output_details()]


def many(zeta, mid, alpha):
    return [zeta * (place + 2) + mid - alpha * 3 for place in range(12)]


def named(zeta, mid, alpha):
    twice = zeta * 2
    return {"z": twice, "a": alpha, "again": twice, "fixed": tf.ones((1, 3)), "B": zeta - alpha}


@pytest.mark.parametrize(("function", "quantize"), [(many, "int8,float16"), (named, ())])
def test_inputs_and_outputs_stand_in_the_functions_order(function, quantize):
    inputs = (X, X + 1, X * 5)
    report = export(function, "m.tflite", inputs, quantize=quantize)
    expected = function(*inputs)
    assert [port.name for port in report.inputs] == ["zeta", "mid", "alpha"]
    names = list(expected) if isinstance(expected, dict) else [f"output_{place}" for place in range(12)]
    assert [port.name for port in report.outputs] == names
    for file in report.files:
        values = list(expected.values()) if isinstance(expected, dict) else expected
        np.testing.assert_allclose(by_position(file.path, inputs), values, atol=0.1)
        signature = graphs.tflite_model(Path(file.path).read_bytes()).SignatureDefs(0)
        assert [signature.Outputs(at).Name().decode() for at in range(len(names))] == names


def checked(x):
    tf.debugging.assert_positive(x, "must be positive")
    return tf.debugging.check_numerics(tf.math.log(x), "log")


def test_each_dropped_check_is_named_at_its_line():
    line = checked.__code__.co_firstlineno
    dropped = note(export(checked, "m.tflite", X), "TFLite drops the check")
    assert f'`tf.debugging.assert_positive(x, "must be positive")` (line {line + 1})' in dropped
    assert f"(line {line + 2})" in dropped
    kept = export(checked, "m", X)
    assert kept.notes == ()
    with pytest.raises(tf.errors.InvalidArgumentError, match="must be positive"):
        served(kept, -X)


def repaired(x):
    mean = np.mean(x)
    tf.debugging.assert_positive(np.sum(x))
    if mean < 0:
        raise ValueError("negative")
    return tf.math.log(x)


def test_a_check_that_a_repair_changed_or_wrote_is_named_as_the_user_wrote_it():
    line = repaired.__code__.co_firstlineno
    dropped = note(export(repaired, "m.tflite", tf.constant(X), unsafe_fixes=True), "TFLite drops the check")
    assert f"`tf.debugging.assert_positive(np.sum(x))` (line {line + 2})" in dropped
    assert f"(line {line + 3})" in dropped or f"(line {line + 4})" in dropped


def talkative(x):
    if tf.reduce_max(x) > 0:
        tf.print("largest", tf.reduce_max(x), output_stream=sys.stdout)
    tf.print("all", x, output_stream="file://log.txt")
    return x * 2


def test_a_saved_model_prints_where_it_was_told_but_into_no_file(capfd):
    report = export(talkative, "m", X)
    assert capfd.readouterr().out == ""
    np.testing.assert_allclose(served(report, X)["output_0"], X * 2)
    assert "largest" in capfd.readouterr().out
    assert "log.txt" in note(report, "The file leaves out the printing")
    assert not Path("log.txt").exists()


def test_tflite_leaves_printing_out_and_says_so():
    assert '`tf.print("largest"' in note(export(talkative, "m.tflite", X), "The file leaves out the printing")


def by_line(path):
    return tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer(path, tf.string, -2, tf.int64, -1), -1).lookup


def by_column(path):
    source = tf.lookup.TextFileInitializer(path, tf.int64, 1, tf.string, 0, delimiter=",")
    return tf.lookup.StaticHashTable(source, "?").lookup


WORDS = np.array([b"dog", b"emu", b"cat"], object)


@pytest.mark.parametrize(
    ("make", "text", "keys"),
    [
        (by_line, "cat\ndog\n", WORDS),
        (by_column, "cat,7\ndog,9\n", np.array([9, 8, 7])),
        (lambda path: keras.layers.StringLookup(vocabulary=path), "cat\ndog\n", WORDS),
    ],
)
def test_a_table_from_a_file_goes_into_tflite(tmp_path, make, text, keys):
    (words := tmp_path / "words.txt").write_text(text)
    lookup = make(str(words))
    report = export(lambda keys: lookup(keys), "m.tflite", tf.constant(keys[:2]))
    words.unlink()
    assert served(report, keys)["output_0"].tolist() == lookup(tf.constant(keys)).numpy().tolist()


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("emu\ndog\n")])
def test_a_saved_model_gets_the_kernels_table_though_its_file_has_changed(tmp_path, change):
    (words := tmp_path / "words.txt").write_text("cat\ndog\n")
    lookup = by_line(str(words))
    change(words)
    report = export(lambda keys: lookup(keys), "m", tf.constant(["dog"]))
    assert served(report, WORDS)["output_0"].tolist() == [1, -1, 0]


def test_litert_runs_the_file_where_it_is_installed():
    expected = "ai_edge_litert" if importlib.util.find_spec("ai_edge_litert") else "tensorflow"
    assert export(tf.nn.relu, "m.tflite", X).files[0].runtime == expected
