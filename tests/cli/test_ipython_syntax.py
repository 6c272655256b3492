"""Fixes in cells and scripts that are not plain Python."""

import json

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from tests.cli.samples import CONVERTED, IMPORTS, NUMPY, READY, dumped, notebook, save

BODY = """\
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.tanh(w) - 0.5))
    w.assign_sub(0.1 * tape.gradient(loss, w))"""
TRAINING = f"for _ in range(1000):\n{BODY}"
VARIABLE = "\nw = tf.Variable([1.0, 2.0])"


def fixed(command, folder, sources):
    command("fix", path := save(folder / "a.ipynb", sources))
    return ["".join(cell["source"]) for cell in json.loads(path.read_text())["cells"]]


def pasted(source, first, more):
    return "\n".join((more if line.startswith(" ") else first) + line for line in source.splitlines())


@pytest.mark.parametrize("prompts", [(">>> ", "... "), ("In [7]: ", "   ...: ")])
def test_a_pasted_session_gets_the_fix_of_the_plain_code(command, tmp_path, prompts):
    expected = fixed(command, tmp_path, NUMPY)
    cells = fixed(command, tmp_path, [pasted(each, *prompts) for each in NUMPY])
    assert f"{prompts[0]}@tf.function\n{prompts[0]}def step" in cells[1]
    assert [TransformerManager().transform_cell(each).rstrip() for each in cells] == expected


def test_a_call_without_brackets_stays_as_it_is(command, tmp_path):
    call = "\n    /w.assign_add w*0.001"
    assert fixed(command, tmp_path, [IMPORTS + VARIABLE, TRAINING + call])[1].endswith(call)


def test_pasted_lines_are_not_moved_and_the_report_says_why(command, tmp_path):
    cell = pasted(TRAINING, ">>> ", "... ")
    assert fixed(command, tmp_path, [IMPORTS + VARIABLE, cell])[1] == cell
    assert "pasted prompts" in command("check", "a.ipynb").out


@pytest.mark.parametrize("call", ["/step x", "%debug step(x)", "%timeit -v r step(x)", "%%timeit y = step(x)\ny + 1"])
def test_a_call_under_an_escape_counts(command, tmp_path, call):
    save(tmp_path / "a.ipynb", [IMPORTS, "def step(x):\n    return tf.square(x.size())", "x = tf.ones(2)", call])
    [file] = command("check", "a.ipynb", "--format", "json").files
    assert file["skipped"] == []
    assert file["functions"][0]["example_call"] in ("step(x)", call)


@pytest.mark.parametrize(("magic", "rules"), [("timeit", []), ("prun", ["stale-capture"])])
def test_the_set_up_line_of_timeit_changes_no_global(command, tmp_path, magic, rules):
    step = "rate = 1.0\ndef step(x):\n    return tf.square(x) * rate\nstep(tf.ones(2))"
    save(tmp_path / "a.ipynb", [IMPORTS, step, f"%%{magic} rate = 2.0; x = tf.ones(2)\nstep(x)", "step(tf.ones(2))"])
    [function] = command("check", "a.ipynb", "--format", "json").files[0]["functions"]
    assert [each["rule"] for each in function["findings"]] == rules


def test_nothing_goes_above_a_set_up_line(command, tmp_path):
    step = "def step(x):\n    return reduce_sum(square(tanh(x) * 2.0) + x * x - 1.0)"
    cell = f"%%prun x = ones(2)\n{step}\nfor _ in range(2000):\n    step(x)"
    [_, new] = fixed(command, tmp_path, ["from tensorflow import ones, reduce_sum, square, tanh", cell])
    assert new.startswith("%%prun x = ones(2)\n")
    assert "@tf.function\ndef step" in new


@pytest.mark.parametrize(
    "title",
    ["# COMMAND ----------\n\n# DBTITLE 1,Train", "# In[3]:", "#| label: train\n#| echo: false", "#@markdown Train"],
)
def test_an_extracted_function_goes_below_the_title_of_its_cell(command, tmp_path, title):
    path = tmp_path / "a.py"
    path.write_text(f"# Databricks notebook source\n{IMPORTS}{VARIABLE}\n\n{title}\n# The loop.\n{TRAINING}\n")
    command("fix", path)
    assert f"\n{title}\n@tf.function" in path.read_text()
    assert "# The loop.\nfor _" in path.read_text()


def test_a_type_of_cell_from_a_later_nbformat_is_passed_over(command, tmp_path):
    def later(sources):
        content = notebook(sources)
        return dumped(
            {**content, "cells": [{"cell_type": "sql", "metadata": {}}, *content["cells"]], "nbformat_minor": 9}
        )

    (tmp_path / "a.ipynb").write_text(later(READY))
    assert command("check", "a.ipynb", "--format", "json").files[0]["functions"][0]["cell"] == 3
    command("fix", "a.ipynb")
    assert (tmp_path / "a.ipynb").read_text() == later(CONVERTED)
