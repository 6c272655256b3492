"""Secrets are planted in code that an export hides. No report may bring one back."""

import json
import re
from inspect import cleandoc

import nbformat
import pytest
from nbconvert import MarkdownExporter, NotebookExporter, get_exporter
from nbconvert.preprocessors import TagRemovePreprocessor
from nbformat.v4 import new_code_cell, new_notebook, new_output
from traitlets.config import Config

from tests.cli.samples import IMPORTS, LOOP, READY, save
from tf_hybrid_nb import engine
from tf_hybrid_nb.batch import HybridizePreprocessor
from tf_hybrid_nb.batch.withholding import Withholding
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.render.bundle import REPORT_TYPE, bundle
from tf_hybrid_nb.render.json_report import file_json
from tf_hybrid_nb.report import FileReport, FunctionReport, Place, Trial
from tf_hybrid_nb.rules import RULES

SECRET = re.compile(r"hunter|80808|correct horse", re.IGNORECASE)
PRIVATE = """\
import requests
API_KEY = "sk-hunter2"  # hunter3
PIN, table = 80808, {"hunter4`a`hunter9": 1.0}

def scale(x):
    requests.get("https://example.com/correct horse?token=hunter5" + "a rather long address", data=x)
    print("hunter6", x)
    table["hunter4`a`hunter9"] = x
    return np.sqrt(x) * len(API_KEY)  # hunter7

for _ in range(500):
    with tf.GradientTape() as tape:  # hunter8
        loss = tf.reduce_sum(tf.square(w * PIN - len("hunter10")))
    w.assign_sub(0.01 * tape.gradient(loss, w))
    tf.function(lambda v: v * len("hunter11"))(w)"""
PUBLIC = """\
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(w * scale(x) - rate * np.mean(x)))
    w.assign_sub(0.01 * tape.gradient(loss, w))
    return loss"""
CALLS = 'for _ in range(2000):\n    step(tf.constant([1.0, len("hunter12")]))\n    rate *= 0.80808'
SOURCES = [IMPORTS + "\nw, rate = tf.Variable([1.0, 2.0]), 0.5", PRIVATE, PUBLIC, CALLS, "broken = 'hunter13"]
HIDDEN = (1, 3, 4)
WAYS = {
    "no input": {"TemplateExporter": {"exclude_input": True}},
    "input tags": {"TagRemovePreprocessor": {"remove_input_tags": ["private"], "enabled": True}},
    "cell tags": {"TagRemovePreprocessor": {"remove_cell_tags": ["private"], "enabled": True}},
    "patterns": {"RegexRemovePreprocessor": {"patterns": ["(?s:.*hunter)"], "enabled": True}},
}


def planted():
    cells = [new_code_cell(source, metadata={"tags": ["private"] * (n in HIDDEN)}) for n, source in enumerate(SOURCES)]
    return new_notebook(cells=cells)


def exported(exporter, folder, nb=None):
    """Without the template's own style sheets and scripts."""
    text = exporter.from_notebook_node(nb or planted(), {"metadata": {"path": str(folder), "name": "a"}})[0]
    return text.partition("<body")[2] or text


def page(config):
    return get_exporter("hybridize-html")(config=Config(config), template_name="basic")


def outputs(text):
    return json.dumps([cell.get("outputs") for cell in json.loads(text)["cells"]])


def test_with_nothing_hidden_the_reports_do_quote_the_secrets(tmp_path):
    assert len(set(re.findall(r"hunter\d+", outputs(exported(get_exporter("hybridize-notebook")(), tmp_path))))) > 8


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("fix", [False, True])
def test_a_page_keeps_its_verdicts_and_no_secret(tmp_path, way, fix):
    html = exported(page({**WAYS[way], "HybridizePreprocessor": {"fix": fix, "unsafe_fixes": fix}}), tmp_path)
    assert not SECRET.search(html)
    assert "frozen-input" in html
    assert ("np.mean(x)" in html) == (way != "no input")


@pytest.mark.parametrize("way", ["input tags", "cell tags", "patterns"])
def test_the_json_in_a_notebook_keeps_none(tmp_path, way):
    stored = outputs(exported(get_exporter("hybridize-notebook")(config=Config(WAYS[way])), tmp_path))
    assert "frozen-input" in stored
    assert not SECRET.search(stored)


def test_the_preprocessor_keeps_none_however_it_is_added(tmp_path):
    def scrub(nb, resources):
        cells = [{**cell, "source": ""} if SECRET.search(cell.source) else cell for cell in nb.cells]
        return nbformat.from_dict({**nb, "cells": cells}), resources

    by_tag = TagRemovePreprocessor(remove_cell_tags={"private"})
    for exporter in (
        MarkdownExporter(preprocessors=[HybridizePreprocessor()], exclude_input=True),
        MarkdownExporter(preprocessors=["tf_hybrid_nb.batch.HybridizePreprocessor"], config=Config(WAYS["input tags"])),
        NotebookExporter(preprocessors=[HybridizePreprocessor(), by_tag]),
        get_exporter("hybridize-notebook")(preprocessors=[scrub]),
    ):
        text = exported(exporter, tmp_path)
        assert "frozen-input" in text
        assert not SECRET.search(text)


def test_cells_that_were_marked_by_an_earlier_export_stay_hidden(tmp_path):
    marked = exported(NotebookExporter(config=Config(WAYS["input tags"])), tmp_path)
    assert not SECRET.search(exported(page({}), tmp_path, nbformat.reads(marked, 4)))


def test_a_cell_without_outputs_gets_no_report(tmp_path):
    config = {"TagRemovePreprocessor": {"remove_all_outputs_tags": ["private"], "enabled": True}}
    nb = nbformat.reads(exported(get_exporter("hybridize-notebook")(config=Config(config)), tmp_path), 4)
    assert [len(cell.outputs) for cell in nb.cells] == [1, 0, 0, 1, 0, 0]


@pytest.mark.parametrize("way", WAYS)
def test_the_saved_reports_of_magics_are_hidden_too(tmp_path, way):
    nb, document = planted(), Document(tuple(Cell(each, execution_count=n) for n, each in enumerate(SOURCES, 1)))
    for index in (1, 2):
        nb.cells[index].outputs = [new_output("display_data", bundle(document, engine.check(document), index))]
    for exporter in (page(WAYS[way]), MarkdownExporter(Config(WAYS[way]), preprocessors=[HybridizePreprocessor()])):
        assert not SECRET.search(exported(exporter, tmp_path, nb))


def test_a_page_without_code_quotes_no_module(tmp_path):
    (tmp_path / "helpers.py").write_text("import numpy as np\ndef root(x):\n    return np.sqrt(x) * len('hunter2')")
    sources = [IMPORTS + "\nfrom helpers import root", READY[1].replace("0.01 *", "0.01 * root(loss) *"), LOOP]
    nb = new_notebook(cells=list(map(new_code_cell, sources)))
    assert SECRET.search(html := exported(page({}), tmp_path, nb))
    assert "helpers.py, line 3" in html
    assert str(tmp_path) not in html
    assert not SECRET.search(exported(page(WAYS["no input"]), tmp_path, nb))


def test_an_error_in_a_trial_may_quote_any_value():
    trial = Trial("raises", "KeyError: hunter2", excerpt="f(key)")
    function = FunctionReport("f", Place(1, 1, 1, 1, index=1), False, "blocked", False, trial=trial)
    document = Document((Cell("key = load()", 1), Cell("def f(): ...", 2)))
    report = Withholding(document, FileReport(None, functions=(function,)), {0, 1}, {1}, False).report
    assert report.functions[0].trial == Trial("raises")


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_no_rules_report_quotes_hidden_code(rule):
    """The example's own names become secrets, but for those of its functions, which a report must give."""
    example = cleandoc(rule.hazard)
    names = set(re.findall(r"^\s*(\w+) = ", example, re.MULTILINE))
    source = re.sub(r"(?<![\w.\"'])\w+(?![\w=])", lambda word: word[0] + "_hunter" * (word[0] in names), example)
    document = Document((Cell(f"{IMPORTS}\n" + re.sub(r"(?m)(?<=[:)])$", "  # hunter", source), 1),))
    report = engine.check(document)
    assert not report.skipped or rule.id == "analysis-limit"
    shown = Withholding(document, report, {0}, set(), True).report
    assert [each.verdict for each in shown.functions] == [each.verdict for each in report.functions]
    assert not SECRET.search(json.dumps(file_json(shown)))


def test_a_report_in_a_notebook_names_no_folder(tmp_path):
    save(tmp_path / "lib" / "helpers.py", ["import numpy as np\ndef root(x):\n    return np.sqrt(x)"])
    first = f"{IMPORTS}\nimport sys\nsys.path.append('../lib')\nfrom helpers import root"
    nb = new_notebook(cells=[new_code_cell(each) for each in (first, READY[1].replace("n loss", "n root(loss)"), LOOP)])
    (tmp_path / "work").mkdir()
    text = exported(get_exporter("hybridize-notebook")(), tmp_path / "work", nb)
    [step] = json.loads(text)["cells"][0]["outputs"][0]["data"][REPORT_TYPE]["functions"]
    assert step["findings"][0]["path"] == "../lib/helpers.py"
    assert tmp_path.name not in text
