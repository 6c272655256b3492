import pytest

from tests.repair.restructure.programs import assert_alike, run
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.optimize import autotuning

IMPORTS = "import numpy as np\nimport tensorflow as tf\ntf.random.set_seed(0)\nX = np.arange(20.0)"
READ = "result = [each.numpy() for _ in range(3) for each in data]"


def untuned(code):
    document = Document((Cell(IMPORTS, 1), Cell(code, 2), Cell(READ, 3)))
    analysis = analyse(document)
    pipelines = autotuning.plain_pipelines(analysis)
    return document, document.edited(autotuning.without_autotuner(analysis, pipelines).edits)


@pytest.mark.parametrize(
    "code",
    [
        "data = tf.data.Dataset.from_tensor_slices(X).shuffle(20).batch(8)",
        "data = tf.data.Dataset.range(9)\nnext(iter(data))\ndata = data.repeat().shuffle(5).prefetch(1).take(7)",
        "data = (\n    tf.data.Dataset.from_tensor_slices(X)  # rows\n    .shuffle(20)\n    .batch(8)  # last\n)",
        "no_autotune = 4\ndef make(x):\n    return tf.data.Dataset.from_tensors(x).repeat(no_autotune)\ndata = make(X)",
        "from tensorflow.data import Dataset\nn = Dataset.range(4).cardinality()\ndata = Dataset.range(n).cache()",
    ],
)
def test_a_plain_pipeline_gives_the_same_batches_without_the_autotuner(code):
    document, edited = untuned(code)
    before, after = run(document).names, run(edited).names
    assert [each["data"].options().autotune.enabled for each in (before, after)] == [None, False]
    assert_alike(before["result"], after["result"])
    assert not autotuning.plain_pipelines(analyse(edited))


def test_the_options_stand_above_the_first_pipeline_and_its_comment():
    code = "n = 8\n# Data\ndata = tf.data.Dataset.range(n).batch(2)\nother = tf.data.Dataset.range(3)"
    assert untuned(code)[1].cells[1].source == (
        "n = 8\n\n"
        "# With data in memory, the autotuner costs more time than it saves.\n"
        "no_autotune = tf.data.Options()\n"
        "no_autotune.autotune.enabled = False\n\n"
        "# Data\n"
        "data = tf.data.Dataset.range(n).batch(2).with_options(no_autotune)\n"
        "other = tf.data.Dataset.range(3).with_options(no_autotune)"
    )


@pytest.mark.parametrize(
    "code",
    [
        "data = tf.data.Dataset.from_tensor_slices(X)\ndata = data.map(lambda x: x + tf.random.normal([]))",
        "data = tf.data.Dataset.from_tensor_slices(X).with_options(tf.data.Options())",
        "data = tf.data.Dataset.from_generator(lambda: X, tf.float64).batch(2)",
        "data = tf.data.TextLineDataset('lines.txt').batch(2)",
        "data = tf.data.Dataset.from_tensor_slices(X).cache('rows').batch(2)",
        "data = tf.data.Dataset.from_tensor_slices(X)\ndata = data.cache(filename='rows')",
    ],
)
def test_the_autotuner_stays_where_a_pipeline_runs_code_reads_files_or_has_options(code):
    document, edited = untuned(code)
    assert edited.texts == document.texts


def test_the_autotuner_stays_under_a_magic_that_replaces_one_cell():
    cells = Cell(IMPORTS, 1), Cell("data = tf.data.Dataset.range(9)", 2), Cell(READ, 3)
    found = [autotuning.plain_pipelines(analyse(Document(cells, edits_one_cell=each))) for each in (False, True)]
    assert list(map(len, found)) == [1, 0]
