import subprocess
import sys

import pytest

from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.optimize.onednn import with_onednn
from tf_hybrid_nb.optimize.runner import Runner
from tf_hybrid_nb.runtime.runs.job import Job

SETTING = (
    "# Faster kernels for the CPU. TensorFlow reads this when it is imported.\n"
    'os.environ["TF_ENABLE_ONEDNN_OPTS"] = "1"\n\n'
)


def turned_on(*cells, **options):
    document = Document(tuple(map(Cell, cells)), **options)
    return document.edited(with_onednn(document).edits)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import keras", f"import os\n\n{SETTING}import keras"),
        ("import os\n\n# Ours\nfrom . import nets", f"import os\n\n{SETTING}# Ours\nfrom . import nets"),
        (
            '"""Doc."""\nfrom __future__ import annotations\nimport json, helper',
            f'"""Doc."""\nfrom __future__ import annotations\n\nimport os\n\n{SETTING}import json, helper',
        ),
        (
            "if 1:\n    import keras\n    os = 1",
            f"import os as os2\n\n{SETTING.replace('os.', 'os2.')}if 1:\n    import keras\n    os = 1",
        ),
        ("x = 1; import keras", "x = 1; import keras"),
        ("import json", "import json"),
        ("%run setup.py\nimport keras", "%run setup.py\nimport keras"),
    ],
)
def test_the_setting_comes_before_whatever_may_import_tensorflow(before, after):
    assert turned_on("!pip list", before).texts == Document((Cell("!pip list"), Cell(after))).texts


def test_a_magic_that_replaces_one_cell_does_not_set_it():
    assert turned_on("import keras", edits_one_cell=True).cells[0].source == "import keras"


def test_the_setting_is_not_put_into_a_cell_that_is_skipped():
    document = Document((Cell("import pip", tags=("skip-execution",)), Cell("import keras")))
    assert [each.index for each in with_onednn(document).edits] == [1]


ASKING = "from tensorflow.python.framework import test_util\nis_on = int(test_util.IsMklEnabled())"


def test_tensorflow_takes_the_setting(monkeypatch):
    monkeypatch.delenv("TF_ENABLE_ONEDNN_OPTS", raising=False)
    code = "\n".join([*turned_on("import keras", ASKING).texts, "print(is_on)"])
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "1\n"


def test_a_run_with_the_setting_has_onednn_and_the_same_unseeded_weights(tmp_path, monkeypatch):
    monkeypatch.delenv("TF_ENABLE_ONEDNN_OPTS", raising=False)
    cells = "import keras\nweights = keras.initializers.GlorotUniform()((3, 3))", ASKING
    with Runner(None) as runner:
        before, after = (
            runner.run(Job(each, str(tmp_path), str(tmp_path), None, 120, mode="pinned"))
            for each in (tuple(map(Cell, cells)), turned_on(*cells).cells)
        )
    assert before.lacks_onednn != before.values["`is_on`"].numbers[0]
    assert (after.lacks_onednn, after.values["`is_on`"].numbers) == (False, (1,))
    assert before.values["`weights`"] == after.values["`weights`"]
