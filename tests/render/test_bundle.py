import json
import random
import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from tests.render.hand_built import HELPERS, STEP, edit, finding, function, notebook, place
from tf_hybrid_nb.render.bundle import REPORT_TYPE, bundle, cell_bundle
from tf_hybrid_nb.render.section import Section
from tf_hybrid_nb.render.summary import summary_bundle
from tf_hybrid_nb.render.view import Rewrite
from tf_hybrid_nb.report import FileReport, Related, Repair, Restructuring, Skipped, Trial

DOCUMENT = notebook(HELPERS, STEP, "total = 0")
CHAIN = ["train_step", "loss_fn", "rms"]
FAR = finding(DOCUMENT, 0, "np.square(x)", CHAIN, fix="safe")
NEAR = finding(DOCUMENT, 1, "loss.numpy()", ["train_step"], rule="tensor-numpy")
REPORT = FileReport(
    None,
    functions=(
        function(DOCUMENT, 0, "rms", "fixable", replace(FAR, via=("rms",)), suggested=False),
        function(DOCUMENT, 1, "train_step", "blocked", FAR, NEAR),
    ),
)


def page(data):
    return BeautifulSoup(data["text/html"], "html.parser")


def texts(data, selector):
    return [element.get_text() for element in page(data).select(selector)]


def shown(source, marked, **details):
    document = notebook(source)
    blocker = finding(document, 0, marked, ["f"], **details)
    return bundle(document, FileReport(None, functions=(function(document, 0, "f", "blocked", blocker),)), 0)


def test_blockers_are_marked_and_a_far_one_is_quoted_under_the_call_that_leads_to_it():
    data = cell_bundle(DOCUMENT, REPORT, 1)
    assert texts(data, ".tfh-mark") == ["np.square(x)", "loss.numpy()"]
    assert texts(data, ".tfh-lead") == ["loss_fn"]
    assert "train_step → loss_fn → rms" in texts(data, ".tfh-finding")[0]
    assert data["text/plain"].splitlines()[6:13] == [
        "   4 │         loss = loss_fn(y, model(x, training=True))  # forward pass",
        "     │                -------",
        "     │ ┃ train_step → loss_fn → rms (cell 1, line 2)",
        "     │ ┃    2 │ return np.sqrt(np.mean(np.square(x)))",
        "     │ ┃      │                        ^^^^^^^^^^^^",
        "     │ ┃ `np.square` needs the tensor's value.",
        "     │ ┃ numpy-on-tensor · safe fix",
    ]


def test_the_json_is_the_cells_part_of_the_report():
    entry = json.loads(json.dumps(cell_bundle(DOCUMENT, REPORT, 1)[REPORT_TYPE]))
    assert entry["schema"] == 1
    assert [function["name"] for function in entry["functions"]] == ["train_step"]
    assert cell_bundle(DOCUMENT, REPORT, 2) is None


def test_a_cause_that_several_functions_reach_is_shown_once_with_its_longest_chain():
    data = bundle(DOCUMENT, REPORT, None)
    assert texts(data, ".tfh-mark") == ["np.square(x)", "loss.numpy()"]
    assert data["text/plain"].count("train_step → loss_fn → rms") == 1


def test_blockers_on_one_line_share_a_quote():
    second = finding(DOCUMENT, 0, "np.sqrt", CHAIN)
    data = bundle(
        DOCUMENT, FileReport(None, functions=(function(DOCUMENT, 1, "train_step", "blocked", FAR, second),)), 1
    )
    assert len(texts(data, ".tfh-finding")) == 1
    assert texts(data, ".tfh-mark") == ["np.sqrt", "np.square(x)"]


def test_a_blocker_in_a_module_is_quoted_with_its_path():
    imported = replace(FAR, place=replace(FAR.place, index=None, cell=None, path="losses.py"))
    data = bundle(DOCUMENT, FileReport(None, functions=(function(DOCUMENT, 1, "train_step", "blocked", imported),)), 1)
    assert "losses.py, line 2" in texts(data, ".tfh-place")
    assert texts(data, ".tfh-mark") == ["np.square(x)"]


@pytest.mark.parametrize(
    ("verdict", "details", "line"),
    [
        ("ready", {}, "`train_step` is ready: add `@tf.function`."),
        ("ready", {"decorated": True}, "`train_step` is ready, with `@tf.function` in place."),
        ("ready", {"suggested": False, "notes": ("Small.",)}, "`train_step` is ready, and needs no decorator."),
        ("no-tensors", {}, "No work on tensors in `train_step`."),
    ],
)
def test_a_clean_cell_costs_one_line(verdict, details, line):
    data = bundle(DOCUMENT, FileReport(None, functions=(function(DOCUMENT, 1, "train_step", verdict, **details),)), 1)
    assert data["text/plain"] == f"hybridize: {line}"
    assert "GradientTape" not in data["text/html"]


def test_ignored_findings_do_not_make_a_cell_look_clean():
    data = bundle(DOCUMENT, FileReport(None, functions=(function(DOCUMENT, 1, "train_step", "blocked"),)), 1)
    assert re.search(r"blocked +train_step.*ignored", data["text/plain"])


def test_the_users_text_stays_text():
    markup = "<img src=x onerror=alert(1)>[bold]\x1b[2J"
    source = f"def f(x):\n    return g(x, '{markup}')\n"
    related = (Related(place(notebook(source), 0, "x"), markup),)
    data = shown(source, f"g(x, '{markup}')", message=f"`{markup}` {markup}", related=related)
    assert not page(data).select("img")
    assert texts(data, ".tfh-mark") == ["g(x, '<img src=x onerror=alert(1)>[bold]\ufffd[2J')"]
    assert "\x1b" not in data["text/plain"]
    assert data["text/plain"].count("[bold]") == 4


def test_the_html_needs_nothing_that_a_sanitiser_removes():
    repair = Repair("", (edit(DOCUMENT, 0, "np.sqrt", "tf.sqrt"),), changes=("the random stream",))
    html = bundle(DOCUMENT, REPORT, 1, rewrite=Rewrite("Rewrite", repair))["text/html"]
    assert not re.search(r"<style|<svg|<script|var\(|currentColor|\sid=", html)


@pytest.mark.parametrize("before", ["'😀漢字'", "'\t'", "'\x0c\u2028'"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_marks_land_on_the_code_whatever_precedes_it(before, line_end):
    data = shown(f"def f(x):{line_end}    return {before}, np.mean(x){line_end}", "np.mean(x)")
    assert texts(data, ".tfh-mark") == ["np.mean(x)"]


def test_pointers_allow_for_wide_characters():
    lines = shown("def f(x):\n    '漢字', g(x)\n", "g(x)")["text/plain"].splitlines()
    row = next(i for i, line in enumerate(lines) if "漢字" in line)
    assert lines[row + 1].index("^") == lines[row].index("g(x)") + 2


def test_a_mark_can_span_lines():
    assert texts(shown("def f(x):\n    return g(\n        x,\n    ) + 1\n", "g(\n        x,\n    )"), ".tfh-mark") == [
        "g(",
        "x,",
        ")",
    ]


def test_code_far_from_any_mark_is_folded_and_a_huge_cell_stays_small():
    function_text = "def f(x):\n    return g(x)\n"
    assert texts(shown(function_text + "y = 1\n" * 30, "g(x)"), "details summary") == ["26 lines"]
    huge = shown(function_text + f"data = {list(range(20_000))}\n" + "y = 1\n" * 3000, "g(x)")
    assert len(huge["text/html"]) < 20_000


def test_any_text_is_shown_unchanged():
    rng = random.Random(0)
    pieces = ['"""', "'", "\\", "#", "f'{", "}", "(", "@", "%x", "!", "<", "&amp;", " ", "\t", "é", "\n", "def ", "1e"]
    for _ in range(150):
        source = "f; g(x)\n" + "".join(rng.choices(pieces, k=12)) + "."
        rows = [row.pre.get_text() for row in page(shown(source, "g(x)")).select("div[style='display:flex']")]
        assert rows == [line or " " for line in source.split("\n")]


def test_a_rewrite_shows_each_cell_and_what_an_unsafe_fix_changes():
    edits = (edit(DOCUMENT, 0, "np.sqrt", "tf.sqrt"), edit(DOCUMENT, 1, "def ", "@tf.function\ndef "))
    data = bundle(DOCUMENT, REPORT, 1, rewrite=Rewrite("Rewrite", Repair("", edits, changes=("the random stream",))))
    diff = data["text/plain"].partition("Rewrite\n")[2].splitlines()
    assert [line for line in diff if not re.match(r" +\d+ │(   |$)", line)] == [
        "cell 1",
        "   2 │ -     return np.sqrt(np.mean(np.square(x)))",
        "     │ +     return tf.sqrt(np.mean(np.square(x)))",
        "This cell",
        "     │ + @tf.function",
        "Unsafe. Changes: the random stream",
    ]
    assert "the random stream" in page(data).get_text()


def test_a_restructuring_comes_with_its_diff_and_trial_but_not_in_the_summary():
    repair = Repair("", (edit(DOCUMENT, 2, "0", "step()"),))
    suggestion = Restructuring("extract", "step", "Extract the loop's body.", place(DOCUMENT, 2, "total"), repair)
    report = FileReport(None, restructurings=(replace(suggestion, trial=Trial("differs", "The loss differs.")),))
    data = cell_bundle(DOCUMENT, report, 2)
    for text in (data["text/plain"], page(data).get_text()):
        assert "Extract the loop's body." in text
        assert "total = step()" in text
        assert "The loss differs." in text
    summary = summary_bundle(DOCUMENT, report)["text/plain"]
    assert "Extract the loop's body." in summary
    assert "total = step()" not in summary


def test_skipped_code_and_added_sections_are_shown():
    report = FileReport(None, skipped=(Skipped(place(DOCUMENT, 2, "total"), "nested too deeply"),))
    data = bundle(DOCUMENT, report, 2, sections=[Section("<p>Saved</p>", "Saved", {"export": {"path": "m"}})])
    assert "Not analysed (cell 3, line 1): nested too deeply" in data["text/plain"]
    assert texts(data, "p") == ["Saved"]
    assert data[REPORT_TYPE]["export"] == {"path": "m"}


def test_colour_adds_nothing_but_colour(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = bundle(DOCUMENT, REPORT, 1, colour=True)["text/plain"]
    assert "\x1b[31m" in coloured
    assert re.sub(r"\x1b\[[0-9;]*m", "", coloured).split() == bundle(DOCUMENT, REPORT, 1)["text/plain"].split()
