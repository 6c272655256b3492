import copy
import json
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import MarkdownExporter, get_exporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from traitlets.config import Config

from tests.cli.samples import CONVERTED, IMPORTS, LOOP, NUMPY, READY, notebook, save
from tf_hybrid_nb import engine
from tf_hybrid_nb.batch import HybridizePreprocessor
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.render.bundle import REPORT_TYPE, bundle

OLD_OUTPUT = {"output_type": "stream", "name": "stdout", "text": "old"}


def loaded(sources, *, ids=False, **metadata):
    content = notebook(sources, **metadata)
    for number, cell in enumerate(content["cells"]):
        cell.update(outputs=[OLD_OUTPUT], **({"id": f"c{number}"} if ids else {}))
    return nbformat.reads(json.dumps({**content, "nbformat_minor": 5 if ids else 4}), as_version=4)


@pytest.fixture
def resources(tmp_path):
    return {"metadata": {"path": str(tmp_path), "name": "a"}}


def exported(name, nb, resources, **config):
    return get_exporter(name)(config=Config(config)).from_notebook_node(nb, resources)[0]


def test_a_repair_that_adds_to_a_module_is_left_to_the_command(resources, tmp_path):
    (tmp_path / "helpers.py").write_text("import numpy as np\ndef root(x):\n    return np.sqrt(x)")
    sources = [NUMPY[0] + "\nfrom helpers import root", READY[1].replace("0.01 *", "0.01 * root(loss) *"), NUMPY[2]]
    nb, _ = HybridizePreprocessor(fix=True).preprocess(loaded(sources), resources)
    assert [cell.source for cell in nb.cells] == ["", *sources]
    assert "when you name `helpers.py`" in " ".join(nb.cells[2].outputs[-1].data["text/plain"].split())


def test_reports_follow_the_cells_own_outputs_under_a_summary(resources):
    nb, _ = HybridizePreprocessor().preprocess(loaded(NUMPY), resources)
    assert [cell.source for cell in nb.cells] == ["", *NUMPY]
    assert [len(cell.outputs) for cell in nb.cells] == [1, 1, 2, 1]
    assert "step" in nb.cells[0].outputs[0].data["text/plain"]
    old, report = nb.cells[2].outputs
    assert old == OLD_OUTPUT
    assert "numpy-on-tensor" in report.data["text/plain"]
    assert "numpy-on-tensor" in report.data["text/html"]
    assert report.data[REPORT_TYPE]["functions"][0]["cell"] == 3


def test_fix_clears_the_outputs_of_changed_cells_only(resources):
    nb, _ = HybridizePreprocessor(fix=True).preprocess(loaded(READY), resources)
    assert [cell.source for cell in nb.cells[1:]] == CONVERTED
    assert [OLD_OUTPUT in cell.outputs for cell in nb.cells[1:]] == [True, False, True]
    assert [cell.execution_count for cell in nb.cells[1:]] == [1, None, 1]


@pytest.mark.parametrize("fix", [False, True])
@pytest.mark.parametrize("ids", [False, True])
def test_running_twice_gives_the_same_valid_notebook(resources, fix, ids):
    config = {"HybridizePreprocessor": {"fix": fix}}
    once = exported("hybridize-notebook", loaded(NUMPY, ids=ids), resources, **config)
    assert nbformat.validator.isvalid(json.loads(once))
    assert ("@tf.function\\n" in "".join(map(json.dumps, json.loads(once)["cells"][2]["source"]))) == fix
    assert exported("hybridize-notebook", nbformat.reads(once, 4), resources, **config) == once


def test_code_typed_into_the_summary_cell_is_kept(resources):
    nb, _ = HybridizePreprocessor().preprocess(loaded(READY, ids=True), resources)
    nb.cells[0].source = "mine = 1"
    nb, _ = HybridizePreprocessor().preprocess(nb, resources)
    assert [cell.source for cell in nb.cells[:2]] == ["", "mine = 1"]
    assert nbformat.validator.isvalid(nb)
    assert "mine = 1" in MarkdownExporter().from_notebook_node(nb)[0]


def test_any_exporter_shows_the_report(resources):
    exporter = MarkdownExporter(preprocessors=["tf_hybrid_nb.batch.HybridizePreprocessor"])
    assert "numpy-on-tensor" in exporter.from_notebook_node(loaded(NUMPY), resources)[0]
    assert "numpy-on-tensor" in exported("hybridize-html", loaded(NUMPY), resources)


def test_execute_runs_the_rewritten_code_and_the_reports_survive_it(resources):
    config = {"HybridizePreprocessor": {"fix": True}, "ExecutePreprocessor": {"enabled": True}}
    sources = [*READY, "print(step.experimental_get_tracing_count())"]
    nb = nbformat.reads(exported("hybridize-notebook", loaded(sources), resources, **config), 4)
    assert nb.cells[-1].outputs[-1].text == "1\n"
    assert REPORT_TYPE in nb.cells[0].outputs[-1].data
    assert REPORT_TYPE in nb.cells[2].outputs[-1].data


def test_settings_and_other_languages_are_respected(resources, tmp_path):
    def is_untouched(nb):
        return HybridizePreprocessor(fix=True).preprocess(copy.deepcopy(nb), resources)[0] == nb

    assert is_untouched(loaded(READY, language_info={"name": "julia"}))
    (tmp_path / "pyproject.toml").write_text("[tool.tf-hybrid-nb]\nexclude = ['a.ipynb']")
    assert is_untouched(loaded(READY))


@pytest.mark.parametrize("ids", [False, True])
@pytest.mark.parametrize(
    "clearing", [["ClearMetadataPreprocessor"], ["ClearMetadataPreprocessor", "ClearOutputPreprocessor"]]
)
def test_clearing_in_or_between_runs_leaves_one_summary(resources, ids, clearing):
    config, nb = {name: {"enabled": True} for name in clearing}, loaded(["", "", *NUMPY], ids=ids)
    nb.cells[0].outputs = nb.cells[1].outputs = []
    for name in ("hybridize-notebook", "hybridize-notebook", "notebook", "hybridize-notebook"):
        nb = nbformat.reads(exported(name, nb, resources, **config), 4)
        assert [cell.source for cell in nb.cells] == ["", "", *NUMPY]


def test_inplace_fixes_the_file(tmp_path):
    path = save(tmp_path / "a.ipynb", READY)
    words = ["--inplace", "--to", "hybridize-notebook", "--HybridizePreprocessor.fix=True", str(path)]
    subprocess.run([sys.executable, "-m", "nbconvert", *words], check=True, capture_output=True)
    assert [cell.source for cell in nbformat.read(path, 4).cells] == ["", *CONVERTED]
    assert list(tmp_path.iterdir()) == [path]


def test_any_exporter_analyses_and_fixes_before_its_other_steps(resources):
    nb, seen = loaded(READY), []
    nb.cells[0].metadata.tags = ["set-up"]
    config = {"TagRemovePreprocessor": {"remove_cell_tags": ["set-up"]}, "HybridizePreprocessor": {"fix": True}}
    steps = [lambda nb, resources: seen.append(nb.cells[0].source) or (nb, resources), HybridizePreprocessor]
    text = MarkdownExporter(preprocessors=steps, config=Config(config)).from_notebook_node(nb, resources)[0]
    assert seen == [CONVERTED[1]]
    assert "cell 2, line 4" in text


def test_a_type_of_cell_from_a_later_nbformat_is_kept(resources):
    nb = loaded(NUMPY, ids=True)
    nb.cells.insert(0, nbformat.from_dict({"cell_type": "sql", "id": "q", "metadata": {}}))
    nb.nbformat_minor = 9
    cells = json.loads(exported("hybridize-notebook", nb, resources))["cells"]
    assert [cell["cell_type"] for cell in cells] == ["code", "sql", "code", "code", "code"]


EASY = "def easy(x):\n    return tf.reduce_sum(tf.square(tf.tanh(x) * 2.0) + x * x - 1.0)"


@pytest.mark.parametrize("template", ["lab", "classic"])
def test_a_pages_summary_is_ranked_and_leads_to_cells_numbered_as_by_check(resources, template):
    sources = [IMPORTS, EASY, NUMPY[1], LOOP + "\n    easy(tf.ones(3))"]
    nb = new_notebook(cells=[new_markdown_cell("# Title"), *map(new_code_cell, sources)])
    html = exported("hybridize-html", nb, resources, TemplateExporter={"template_name": template})
    page = BeautifulSoup(html, "html.parser")
    links = page.select(".tfh-summary a")
    assert [link.get_text() for link in links] == ["cell 4, line 3", "cell 3, line 1"]
    for link, name in zip(links, ["step", "easy"], strict=True):
        [label] = page.select(link["href"])
        assert link.get_text().startswith(label.get_text())
        assert f"def {name}(x)" in label.find_next("pre").get_text()
    assert [label.get_text() for label in page.select(".tfh-label")] == [f"cell {n}" for n in range(2, 6)]


def test_a_new_notebooks_numbers_are_the_places_of_its_cells(resources):
    nb = loaded(["x = 1", *NUMPY])
    nb.cells[0].metadata.tags = ["out"]
    config = {"TagRemovePreprocessor": {"remove_cell_tags": ["out"], "enabled": True}}
    nb = nbformat.reads(exported("hybridize-notebook", nb, resources, **config), 4)
    [step] = nb.cells[0].outputs[0].data[REPORT_TYPE]["functions"]
    assert nb.cells[step["cell"] - 1].source == NUMPY[1]


@pytest.mark.parametrize(
    ("then", "trial", "shown"),
    [(NUMPY, None, ["saved"]), (READY, None, ["new"]), (READY, {"outcome": "agrees"}, ["saved", "new"])],
    ids=["the same", "outdated", "outdated, with a trial"],
)
def test_a_saved_report_is_not_repeated(resources, then, trial, shown):
    document = Document(tuple(Cell(each, execution_count=n) for n, each in enumerate(then, 1)))
    saved = bundle(document, engine.check(document), 1)
    saved[REPORT_TYPE]["functions"][0]["trial"] = trial
    nb = loaded([NUMPY[0], "%%hybridize\n" + NUMPY[1], NUMPY[2]])
    nb.cells[1].outputs = [new_output("display_data", saved)]
    nb, _ = HybridizePreprocessor().preprocess(nb, resources)
    assert ["new" if each.metadata else "saved" for each in nb.cells[2].outputs] == shown
