"""Bad and oversized input ends in a report."""

import pytest

from tests.analysis.notebooks import notebook, rules_of, step
from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.syntax.source import MAX_CHARACTERS

STEP = "def step(x):\n    return x / np.sum(x)\n\nstep(tf.ones([2]))"


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("x = = 1", "does not parse"),
        ("x =\u00a01", "does not parse"),
        ("x = 1\0", "does not parse"),
        ("x = " + "[" * 5000 + "]" * 5000, "pars"),
        ("x = " + " + ".join(["1"] * 50_000), "too deeply"),
        ("#" * (MAX_CHARACTERS + 1), "longer than the limit"),
    ],
    ids=["syntax", "space", "null", "lists", "sum", "length"],
)
def test_a_cell_that_cannot_be_read_is_named_and_the_rest_is_analysed(cell, reason):
    report = engine.check(notebook(cell, STEP))
    assert [skipped.place.cell for skipped in report.skipped] == [2]
    assert reason in report.skipped[0].reason
    assert rules_of(report.functions[0]) == ["numpy-on-tensor"]


@pytest.mark.parametrize(
    "body",
    [
        "return " + " + ".join(["x"] * 400) + " + np.sum(x)",
        "return x * np.sum(" + "[" * 90 + "x" + "]" * 90 + ")",
        "if n == 0: pass\n" + "".join(f"    elif n == {i}: pass\n" for i in range(1, 300)) + "    else: np.sum(x)",
    ],
    ids=["sum", "lists", "elif"],
)
def test_deep_code_is_never_ready(body):
    assert step(f"def step(x, n=-1):\n    {body}", "step(tf.ones([2]))").verdict in ("fixable", "blocked", "uncertain")


def test_magics_do_not_stop_the_analysis():
    function = step("!pip install x\nif True:\n    %matplotlib inline", f"%%time\n{STEP}")
    assert rules_of(function) == ["numpy-on-tensor"]


def test_a_shell_line_in_a_function_is_an_effect():
    assert rules_of(step("def step(x):\n    !echo hi\n    return x * 2", "step(tf.ones([2]))")) == ["outside-effect"]


def test_a_cycle_ends():
    cycle = "def step(x):\n    return other(x * 2)\n\ndef other(x):\n    return step(x) if flag else np.sum(x)"
    assert "numpy-on-tensor" in rules_of(step(cycle, "step(tf.ones([2]))"))


def test_a_wide_call_graph_is_uncertain():
    levels = [f"def f{n}(x):\n    return f{n + 1}(x) + f{n + 1}(x * 2)" for n in range(30)]
    function = step(*levels, "def f30(x):\n    return x", "def step(x):\n    return f0(x)", "step(tf.ones([2]))")
    assert (function.verdict, set(rules_of(function))) == ("uncertain", {"analysis-limit"})


def test_a_deep_call_chain_is_uncertain():
    levels = [f"def f{n}(x):\n    return f{n + 1}(x)" for n in range(60)]
    function = step(*levels, "f60 = np.sum", "def step(x):\n    return f0(x * 2)", "step(tf.ones([2]))")
    assert (function.verdict, rules_of(function)) == ("uncertain", ["analysis-limit"])


@pytest.mark.parametrize(
    "value", ["9 ** 9 ** 9", "'a' * 10 ** 12", "[0] * 10 ** 12", "range(10 ** 30)", "1 << 10 ** 10"]
)
def test_constants_are_not_computed_at_any_cost(value):
    assert rules_of(step(f"big = {value}", STEP)) == ["numpy-on-tensor"]


def test_no_function_of_a_very_deep_chain_is_said_to_have_no_tensors():
    levels = [f"def f{n}(x):\n    return f{n + 1}(x)" for n in range(120)]
    source = "\n".join(["import tensorflow as tf", *levels, "def f120(x):\n    return x * 2", "f0(tf.ones([2]))"])
    verdicts = {each.verdict for each in engine.check(Document((Cell(source),))).functions}
    assert verdicts == {"uncertain", "ready"}
