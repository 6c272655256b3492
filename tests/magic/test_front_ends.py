"""The requests of other front ends than JupyterLab, sent to a real kernel."""

import html
import re

import pytest

STEP = """\
import numpy as np
import tensorflow as tf

def step(x):  # <b>&amp;
    return tf.reduce_sum(tf.nn.relu(x @ x) * 2.0 + 1.0) / np.mean(x)

for _ in range(3):
    y = step(tf.ones((3, 3)))
"""


def colab(cell):
    return {"colab": {"cell_id": cell}}


def vs_code(document):
    return lambda cell: {"cellId": f"vscode-notebook-cell:/{document}#{cell}"}


def listed(kernel):
    return [(each["name"], each["verdict"]) for each in kernel.ok("%hybridize").report["functions"]]


@pytest.mark.parametrize("request_of", [colab, vs_code("train.ipynb")], ids=["Colab", "VS Code"])
def test_in_a_notebook_the_id_says_which_cell_is_edited(kernel, request_of):
    for cell, name in (("a", "old"), ("a", "new"), ("b", "new")):
        kernel.ok(f"def {name}(): ...", metadata=request_of(cell))
    assert listed(kernel) == [("new", "no-tensors")] * 2


@pytest.mark.parametrize(
    "request_of", [vs_code("Interactive-1.interactive"), lambda cell: {"cellId": cell}], ids=["VS Code", "console"]
)
def test_where_each_run_has_a_new_id_a_corrected_function_is_listed_once(kernel, request_of):
    kernel.ok(STEP, metadata=request_of("a"))
    kernel.ok(STEP.replace("np.mean", "tf.reduce_mean"), metadata=request_of("b"))
    assert listed(kernel) == [("step", "ready")]


def test_on_colab_apply_shows_the_whole_new_cell_and_claims_nothing(kernel):
    applied = kernel.ok(f"%%hybridize --apply\n{STEP}", cell_id="a").next_input
    run = kernel.ok(f"%%hybridize --apply\n{STEP}", metadata=colab("a"))
    assert run.next_input is None
    assert "Applied" not in run.text
    assert applied in run.text
    shown = re.search(r'<pre class="tfh-new-cell"[^>]*>\n(.*?)</pre>', run.html, re.DOTALL)[1]
    assert "<b>" not in shown
    assert html.unescape(shown) == applied
