"""Fix a small notebook, and run it before and after under real TensorFlow."""

import itertools
import linecache
import textwrap

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.plan.fixing import fix
from tf_hybrid_nb.plan.plans import CONVERSIONS
from tf_hybrid_nb.plan.versions import Version
from tf_hybrid_nb.settings import Settings

IMPORTS = "import math, random, sys, time\nimport numpy as np\nimport scipy.special\nimport tensorflow as tf"
_numbers = itertools.count()


def notebook(*cells):
    return Document(tuple(Cell(textwrap.dedent(text).strip("\n"), n) for n, text in enumerate((IMPORTS, *cells), 1)))


def text_of(document):
    return "\n".join(cell.source for cell in document.cells[1:])


def conversions(document, **options):
    """What `fix` does where it may move no code."""
    return fix(Version(analyse(document)), Settings(), CONVERSIONS, **options)


def fixed(document, **options):
    """The fixed document and the repair. Fixing it again must change nothing."""
    options = {"everything": True, "unsafe": True, **options}
    repair = conversions(document, **options)
    after = document.edited(repair.edits)
    assert conversions(after, **options).edits == (), text_of(after)
    return after, repair


def execute(source, names):
    """AutoGraph finds the cell's source as it does in IPython."""
    path = f"<cell {next(_numbers)}>"
    linecache.cache[path] = (len(source), None, f"{source}\n".splitlines(True), path)
    exec(compile(source, path, "exec"), names)


def run(document):
    """The notebook's globals."""
    names = {"__name__": "__main__"}
    for cell in document.cells:
        execute(cell.source, names)
    return names


def assert_same(actual, expected):
    """Equal in structure, type, dtype, shape and value: what a caller could tell apart."""
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys()
        actual, expected = list(actual.values()), [expected[key] for key in actual]
    if isinstance(expected, list | tuple):
        assert (type(actual), len(actual)) == (type(expected), len(expected))
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair)
    elif expected is None or isinstance(expected, str):
        assert actual == expected
    else:
        assert tf.is_tensor(actual) == tf.is_tensor(expected)
        actual, expected = np.asarray(actual), np.asarray(expected)
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)


def assert_converted(document, name="step", **options):
    """`name` becomes a graph and the notebook's `result` stays the same. Gives the new text and the repair."""
    after, repair = fixed(document, **options)
    names = run(after)
    graph = names.get(f"{name}_graph", names[name])
    assert hasattr(graph, "experimental_get_tracing_count"), text_of(after)
    assert graph.experimental_get_tracing_count() in (1, 2), text_of(after)
    assert_same(names["result"], run(document)["result"])
    return text_of(after), repair


SET_UP = """
w = tf.Variable([0.5, -1.0, 2.0])
gain = tf.keras.Variable([1.5, 0.25, -1.0])
TABLE = np.array([1.0, 2.0, 0.5])
RATES = [0.1, 0.2, 0.7]
"""
CALLS = """
x = tf.constant([[1.0, -2.0, 3.0], [0.5, 4.0, -1.5]])
labels = tf.constant([2, -1])
result = [step(x, labels), step(x * x - 2.0, labels - 1)]
"""


def step(body):
    """A notebook whose `step(x, labels)` has this body and is called twice."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return notebook(SET_UP, f"def step(x, labels):\n{body}", CALLS)
