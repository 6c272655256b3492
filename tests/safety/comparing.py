"""A notebook before and after a safe fix, also when cells run again or its text is edited."""

import contextlib
import io
import textwrap
from dataclasses import dataclass, replace

import numpy as np
import tensorflow as tf

from tests.repair.harness import execute
from tests.repair.restructure.programs import assert_alike
from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document

SET_UP = """\
import contextlib, io, math, os, pickle, sys, tempfile
import numpy as np
import tensorflow as tf

X = np.linspace(-1, 1, 400, dtype="float32").reshape(100, 4)
Y = X.sum(1, keepdims=True)
w = tf.Variable(tf.zeros([4, 1]))
"""
FORWARD = "with tf.GradientTape() as tape:\n    loss = tf.reduce_mean(tf.square(x @ w - y))"
UPDATE = "w.assign_sub(0.05 * tape.gradient(loss, w))"


def notebook(*cells):
    """A line that is `FORWARD` or `UPDATE` stands for those statements."""

    def expanded(line):
        text = {"FORWARD": FORWARD, "UPDATE": UPDATE}.get(line.strip())
        return textwrap.indent(text, line[: -len(line.lstrip())]) if text else line

    texts = ["\n".join(map(expanded, textwrap.dedent(cell).strip("\n").split("\n"))) for cell in cells]
    return Document(tuple(Cell(source, number) for number, source in enumerate([SET_UP, *texts])))


@dataclass
class Outcome:
    names: dict
    printed: str
    graph_calls: int


def run(document, again=(), edit=None):
    """All cells, and then those numbered in `again`, in which the old text of `edit` is replaced by its new."""
    tf.random.set_seed(None)
    np.random.seed(0)
    sources = [cell.source for cell in document.cells]
    sources += [sources[number].replace(*edit) if edit else sources[number] for number in again]
    names, calls = {"__name__": "__main__"}, []
    graph_type = type(tf.function(lambda: None))
    original = graph_type.__call__
    graph_type.__call__ = lambda *args, **kwargs: calls.append(tf.executing_eagerly()) or original(*args, **kwargs)
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            for source in sources:
                execute(source, names)
    finally:
        graph_type.__call__ = original
        tf.random.set_seed(None)
    return Outcome(names, printed.getvalue(), sum(calls))


def fixed(document, *, one_cell=False, **options):
    repair = engine.fix(replace(document, edits_one_cell=one_cell), **options)
    return document.edited(repair.edits), repair


def text_of(document):
    return "\n# %%\n".join(cell.source for cell in document.cells[1:])


def assert_kept(document, *, again=(), edit=None, converts=True, **options):
    """A safe fix keeps `w`, `result` and the output. Gives the new text."""
    after, repair = fixed(document, **options)
    assert repair.safety == "safe"
    assert not fixed(after, **options)[1].edits, text_of(after)
    expected, actual = run(document, again, edit), run(after, again, edit)
    for name in ("w", "result"):
        assert_alike(expected.names.get(name, ""), actual.names.get(name, ""))
    assert actual.printed == expected.printed
    assert not converts or actual.graph_calls > expected.graph_calls, text_of(after)
    return text_of(after)


def assumed(document, name="step"):
    """What the conversion of the function as a whole says that it changes."""
    (function,) = (each for each in engine.check(document).functions if each.name == name)
    return "; ".join(function.conversion.changes)
