import runpy
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "example_notebooks"
OTHERS = sorted(path.name for path in EXAMPLES.glob("*.ipynb") if path.name != "tour.ipynb")


@pytest.fixture(autouse=True)
def own_profile(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    monkeypatch.setenv("TF_CPP_MIN_LOG_LEVEL", "3")


def test_the_demo_optimizes_a_notebook_and_runs_the_tour(tmp_path, capfd):
    page = tmp_path / "tour.html"
    runpy.run_path(str(EXAMPLES / "demo.py"))["main"](page)
    printed = capfd.readouterr().out
    assert "eager operations" in printed and "It agrees with the original." in printed
    assert "@tf.function" in (tmp_path / "classifier.ipynb").read_text()
    assert "train_step → loss_fn → smooth (In [2], line 2)" in printed
    assert "numpy-on-tensor · safe fix" in printed
    assert "+ @tf.function" in printed
    assert "faster" in printed
    assert "hybridize: `train_step` is ready, with `@tf.function` in place." in printed
    assert str(page) in printed
    html = page.read_text(encoding="utf-8")
    assert 'class="tfh-mark"' in html
    assert "a fault of its own" not in html


@pytest.mark.parametrize("name", OTHERS)
def test_the_notebook_runs(name, tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    notebook = NotebookClient(nbformat.read(folder / name, as_version=4), timeout=600).execute(cwd=folder)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("tfh-report" in output.get("data", {}).get("text/html", "") for output in outputs)
    assert "a fault of its own" not in str(outputs)
