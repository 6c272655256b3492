import copy
import json

import nbformat
import pytest
from nbconvert import MarkdownExporter, get_exporter
from traitlets.config import Config

from tests.cli.samples import CONVERTED, NUMPY, READY, notebook
from tf_hybrid_nb.batch import HybridizePreprocessor
from tf_hybrid_nb.render.bundle import REPORT_TYPE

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
