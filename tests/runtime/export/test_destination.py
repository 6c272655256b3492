import os
import sys
from pathlib import Path

import pytest

from tf_hybrid_nb.export_report import Refusal
from tf_hybrid_nb.runtime.export import destination


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved_model(folder, text):
    folder.mkdir()
    (folder / "saved_model.pb").write_text(text)
    return folder


def publish(path, text, *, force):
    with destination.staging(path) as folder:
        destination.publish(saved_model(folder / "new", text), path, force=force)


def test_an_existing_path_needs_force():
    publish("models/1", "old", force=False)
    with pytest.raises(Refusal, match="exists") as raised:
        publish("models/1", "new", force=False)
    assert raised.value.problem.kind == "exists"
    assert Path("models/1/saved_model.pb").read_text() == "old"


@pytest.mark.skipif(sys.platform != "linux", reason="needs renameat2")
def test_a_folder_is_replaced_in_one_step_and_through_a_link(monkeypatch):
    Path("latest").symlink_to(saved_model(Path("m"), "old"))
    monkeypatch.delattr(destination, "_replace_in_two_steps")
    publish("latest", "new", force=True)
    assert Path("m/saved_model.pb").read_text() == "new"
    assert (sorted(os.listdir()), Path("latest").is_symlink()) == (["latest", "m"], True)


def test_without_an_exchange_a_failed_replacement_restores_the_old_folder(monkeypatch):
    saved_model(Path("m"), "old")
    monkeypatch.setattr(destination, "_exchange", lambda *_: False)
    with destination.staging("m") as folder, pytest.raises(FileNotFoundError):
        destination.publish(folder / "missing", "m", force=True)
    assert Path("m/saved_model.pb").read_text() == "old"
    publish("m", "new", force=True)
    assert (Path("m/saved_model.pb").read_text(), os.listdir()) == ("new", ["m"])


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (".", "which an export did not write"),
        ("m", "holds `notes.txt`"),
        ("m/notes.txt", "is a file, and a SavedModel is a folder"),
        ("m/notes.txt/model", "is a file"),
        ("folder.tflite", "is not a file"),
        ("gs://bucket/model", "not a local path"),
        ("", "not a local path"),
        ("model.onnx", "not a `.onnx` file"),
        ("out/m.KERAS", "not a `.keras` file"),
        ("m.weights.h5", "not a `.h5` file"),
        ("m.tflite/", "not a `.tflite` file"),
    ],
)
def test_force_replaces_nothing_but_an_export(path, message):
    (saved_model(Path("m"), "old") / "notes.txt").write_text("mine")
    Path("folder.tflite").mkdir()
    with pytest.raises(Refusal, match=message):
        destination.check(path, force=True)


@pytest.mark.parametrize("path", ["model.v2", "resnet_0.5", "run.best", "onnx", "m.keras/1"])
def test_a_dot_alone_names_no_format(path):
    publish(path, "new", force=False)
    assert Path(path, "saved_model.pb").exists()


@pytest.mark.parametrize(
    "name",
    [
        *("assets/labels.txt", "assets/more/labels.txt", "variables/variables.index.bak", "variables/.notes"),
        *("debug/notes.txt", "keras_metadata.pb", "assets/.ipynb_checkpoints/labels-checkpoint.txt"),
    ],
)
def test_force_deletes_no_file_of_the_users(name):
    mine = saved_model(Path("m"), "old") / name
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    with pytest.raises(Refusal, match="which an export did not write"):
        publish("m", "new", force=True)
    assert mine.read_text() == "mine"


def test_what_a_file_browser_leaves_does_not_stand_in_the_way():
    (saved_model(Path("m"), "old") / "assets" / ".ipynb_checkpoints").mkdir(parents=True)
    Path("m/.DS_Store").touch()
    publish("m", "new", force=True)
    assert os.listdir("m") == ["saved_model.pb"]
