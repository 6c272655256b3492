"""Runs a small notebook before and after `fix`, under real TensorFlow."""

import contextlib
import io
import itertools
import linecache
import textwrap
from dataclasses import dataclass

import numpy as np

from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document

SET_UP = """\
import numpy as np
import tensorflow as tf

np.random.seed(0)
tf.random.set_seed(0)
X = np.random.normal(size=(100, 3)).astype("float32")
Y = (X @ np.array([1.0, -2.0, 0.5], "float32")).astype("float32")
w = tf.Variable([0.0, 0.0, 0.0])
b = tf.Variable(0.0)
dataset = tf.data.Dataset.from_tensor_slices((X, Y)).shuffle(100).batch(8)
"""
_files = itertools.count()


def notebook(*cells):
    sources = [SET_UP, *(textwrap.dedent(cell).lstrip("\n") for cell in cells)]
    return Document(tuple(Cell(source, number) for number, source in enumerate(sources, 1)))


def suggested(document, **options):
    return [(each.kind, each.name) for each in engine.check(document, **options).restructurings]


def fixed(document, **options):
    return document.edited(engine.fix(document, **options).edits)


@dataclass
class Run:
    names: dict
    printed: str
    next_draw: float


def run(document):
    names = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for cell in document.cells:
            file = f"<program {next(_files)}>"
            linecache.cache[file] = (0, None, cell.source.splitlines(True), file)
            exec(compile(cell.source, file, "exec"), names)
    return Run(names, printed.getvalue(), np.random.random())


def assert_alike(before, after):
    assert type(after) is type(before)
    if isinstance(before, list | tuple):
        assert len(after) == len(before)
        for one, other in zip(before, after, strict=True):
            assert_alike(one, other)
    elif isinstance(before, dict):
        assert_alike(list(before.items()), list(after.items()))
    elif isinstance(before, str):
        assert after == before
    else:
        assert np.asarray(after).dtype == np.asarray(before).dtype
        np.testing.assert_allclose(after, before, rtol=1e-4, atol=1e-5)


def agrees(document, **options):
    """Fix it, and check that weights, `result`, output and numpy's stream are kept. Returns the last cell's text."""
    edited = fixed(document, **options)
    assert edited != document, "nothing was changed"
    before, after = run(document), run(edited)
    for name in ("w", "b", "result"):
        if name in before.names:
            assert_alike(before.names[name], after.names[name])
    assert (after.printed, after.next_draw) == (before.printed, before.next_draw), (after.printed, before.printed)
    graphs = [value for value in after.names.values() if hasattr(value, "experimental_get_tracing_count")]
    assert all(graph.experimental_get_tracing_count() <= 3 for graph in graphs), "it retraces"
    assert not engine.fix(edited, **options).edits, "a second fix changed more"
    return "\n".join(cell.source for cell in edited.cells[1:])
