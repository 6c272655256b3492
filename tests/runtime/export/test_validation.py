"""Damaged files, data, metrics and quantisation."""

import os
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from sklearn.metrics import f1_score

from tests.runtime.export.using import failure, interpreter
from tf_hybrid_nb import export
from tf_hybrid_nb.runtime.export import data as data_module
from tf_hybrid_nb.runtime.export.fresh import WorkerError
from tf_hybrid_nb.runtime.export.validation import Validator

pytestmark = pytest.mark.usefixtures("shared_process")

random = np.random.default_rng(0)
X = random.normal(size=(150, 64)).astype("float32")
W = tf.Variable(random.normal(size=(64, 32)).astype("float32"))
LOGITS = X @ W.numpy()
CLASSES = np.where(random.random(150) < 0.8, LOGITS.argmax(1), 0)
ACCURACY = np.mean(LOGITS.argmax(1) == CLASSES)


def logits(x):
    return tf.matmul(x, W)


def heads(x):
    return {"kind": logits(x), "box": logits(x)[:, :4]}


def in_fours(x):
    return logits(tf.reshape(x, [4, 64]))


def scores(report, output=0):
    return {score.name: (score.original, score.exported) for score in report.files[0].outputs[output].scores}


def with_weight(value):
    def damage(path):
        content, weight = path.read_bytes(), W.numpy().tobytes()[:4]
        assert weight in content
        path.write_bytes(content.replace(weight, np.float32(value).tobytes()))

    return damage


def other_checkpoint(path):
    module = tf.Module()
    module.weights = [tf.Variable(W + 0.01)]
    tf.train.Checkpoint(module).write(str(path / "variables" / "variables"))


@pytest.mark.parametrize(
    ("path", "damage", "message"),
    [
        ("m.tflite", with_weight(9.0), "`output_0` is off by up to"),
        ("m.tflite", with_weight(np.nan), "`output_0` has NaN"),
        ("m.tflite", lambda path: path.write_bytes(path.read_bytes()[:100]), "does not run in a fresh process"),
        ("m", other_checkpoint, "`output_0` is off by up to"),
    ],
)
def test_a_damaged_file_is_caught_and_the_old_one_stays(monkeypatch, path, damage, message):
    old = Path(path) if path.endswith(".tflite") else Path(path, "saved_model.pb")
    old.parent.mkdir(exist_ok=True)
    old.write_text("old")
    validate = Validator.validate

    def damaged_first(self, file, variant):
        damage(file)
        return validate(self, file, variant)

    monkeypatch.setattr(Validator, "validate", damaged_first)
    report = failure(logits, path, X[:4], force=True)
    assert report.problems[0].kind == "validation"
    assert message in report.problems[0].message
    assert os.listdir() == [path]
    assert old.read_text() == "old"


def test_a_draw_that_tracing_freezes_is_caught():
    stream = np.random.default_rng(0)
    report = failure(lambda x: x + stream.normal(), "m", [X[:2], X[2:4]])
    assert report.problems[0].kind == "validation"
    assert os.listdir() == []


def test_a_crashed_process_is_reported_and_replaced(shared_process):
    shared_process._process.kill()
    with pytest.raises(WorkerError, match="crashed with status -9"):
        shared_process.ask("unload")
    assert export(logits, "m", X[:4]).written


def test_accuracy_and_f1_match_scikit_learn():
    report = export(logits, "m", X[:4], data=X.astype("float64"), labels=CLASSES)
    f1 = f1_score(CLASSES, LOGITS.argmax(1), average="macro")
    assert scores(report) == {"accuracy": (ACCURACY, ACCURACY), "macro F1": pytest.approx((f1, f1))}
    assert (report.rows, report.files[0].outputs[0].agreement) == (150, 1.0)


@pytest.mark.parametrize("batch", [None, 64])
def test_a_dataset_brings_its_labels_and_keeps_its_order(batch):
    def dataset():
        rows = tf.data.Dataset.from_tensor_slices((X, tf.one_hot(CLASSES, 32))).shuffle(150, seed=1)
        return rows.batch(batch) if batch else rows

    used, untouched = dataset(), dataset()
    assert scores(export(logits, "m", X[:4], data=used))["accuracy"] == (ACCURACY, ACCURACY)
    np.testing.assert_array_equal(next(iter(used))[0], next(iter(untouched))[0])


def test_a_fixed_batch_is_padded_and_the_padding_is_not_scored():
    report = export(in_fours, "m.tflite", X[:4], data=X, labels=CLASSES)
    assert (report.inputs[0].shape, report.rows) == ((4, 64), 150)
    assert "fails on other sizes" in report.notes[0]
    assert scores(report)["accuracy"] == (ACCURACY, ACCURACY)


def test_a_function_of_one_sample_runs_on_each_row():
    report = export(lambda row: tf.linalg.matvec(W, row, transpose_a=True), "m", X[0], data=X[:20], labels=CLASSES[:20])
    assert report.rows == 20
    assert scores(report)["accuracy"][1] == np.mean(LOGITS[:20].argmax(1) == CLASSES[:20])


def test_each_output_has_its_own_labels_and_metrics():
    def worst(y_true, y_pred):
        return np.abs(y_true - y_pred).max()

    mean_error = keras.metrics.MeanAbsoluteError(name="mae")
    labels = {"kind": CLASSES, "box": LOGITS[:, :4] + 2}
    report = export(heads, "m", X[:4], data=X, labels=labels, metrics={"box": [worst, mean_error]})
    checks = {check.name: check for check in report.files[0].outputs}
    assert [score.name for score in checks["kind"].scores] == ["accuracy", "macro F1"]
    assert {score.name: score.exported for score in checks["box"].scores} == pytest.approx(
        {"RMSE": 2, "worst": 2, "mae": 2}, abs=1e-3
    )
    assert checks["box"].agreement is None
    assert float(mean_error.count) == 0


def test_several_quantisations_stand_beside_the_float_file():
    report = export(logits, "m.tflite", X[:4], data=X, labels=CLASSES, quantize=["dynamic", "float16,int8"])
    files = {file.variant: file for file in report.files}
    assert sorted(os.listdir()) == ["m.dynamic.tflite", "m.float16.tflite", "m.int8.tflite", "m.tflite"]
    assert all(os.path.getsize(file.path) == file.size for file in report.files)
    assert files["float"].size > files["float16"].size > max(files["int8"].size, files["dynamic"].size)
    errors = {variant: file.outputs[0].relative_error for variant, file in files.items()}
    assert errors["float"] < 1e-6 < errors["float16"] < 1e-3 < errors["int8"] < 0.05
    assert sum(tensor["dtype"] == np.int8 for tensor in interpreter("m.int8.tflite").get_tensor_details()) >= 3


def test_one_quantisation_takes_the_path():
    report = export(logits, "m.tflite", X[:4], quantize="int8")
    assert [(file.variant, file.path) for file in report.files] == [("float", None), ("int8", "m.tflite")]
    assert os.path.getsize("m.tflite") == report.files[1].size
    assert "calibrated on only 4 rows" in report.notes[0]


def test_a_quantisation_that_ruins_the_output_is_not_written():
    def offset(x):
        return logits(x) + 10_000.0

    assert "RMS error of `output_0`" in failure(offset, "m.tflite", X, quantize="int8").problems[0].message
    assert os.listdir() == []
    report = export(offset, "m.tflite", X, quantize="int8,dynamic")
    assert sorted(os.listdir()) == ["m.dynamic.tflite", "m.tflite"]
    assert "The int8 file was not written" in report.notes[-1]
    Path("m.int8.tflite").write_text("old")
    report = export(offset, "m.tflite", X, quantize="int8,dynamic", force=True)
    assert report.notes[-1].endswith("`m.int8.tflite` is from an earlier export.")
    assert export(offset, "loose.tflite", X, quantize="int8", rtol=0.01).written


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": X[:0]}, "The data is empty"),
        ({"data": iter([X])}, "would use it up"),
        ({"data": tf.data.Dataset.from_tensors(X).repeat()}, "repeats for ever"),
        ({"data": tf.data.Dataset.range(10**9)}, "over the limit"),
        ({"data": np.broadcast_to(X[:1], (10**8, 64))}, "over the limit"),
        ({"data": {"other": X}}, "does not fit the inputs `x`"),
        ({"data": X[None, None]}, "has the shape (1, 1, 150, 64)"),
        ({"data": np.array([["a"]])}, "is string, but the function was called with float32"),
        ({"data": X[:, :10]}, "fails eagerly on `x` of shape"),
        ({"data": X, "labels": CLASSES[:7]}, "one label for each row"),
        ({"metrics": lambda y_true, y_pred: 1 / 0}, "ZeroDivisionError"),
        ({"metrics": {"box": max}}, "There is no output `box`"),
        ({"quantize": "int4"}, "`int4` is no quantisation"),
        ({"quantize": "int8"}, "Only TFLite files are quantised"),
    ],
)
def test_bad_input_is_named(options, message):
    assert message in failure(logits, "m", X[:4], **options).problems[0].message
    assert os.listdir() == []


def test_a_dataset_of_unknown_length_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(data_module, "MAX_BYTES", 100_000)
    endless = tf.data.Dataset.from_tensors(X).repeat().filter(lambda x: True)
    assert "over the limit" in failure(logits, "m", X[:4], data=endless).problems[0].message
