"""An offer that is kept across an edit is the one that a fresh analysis gives."""

import gc
import weakref

import pytest

from tf_hybrid_nb import engine
from tf_hybrid_nb.analysis import session
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.syntax import source

CELLS = [
    "import numpy as np\nimport tensorflow as tf",
    "SIZE = 4\nDTYPE = tf.float32",
    "def top(v):\n    return np.sum(v)",
    "def step(x):\n    return top(x * x)",
    "loss = step(tf.ones(SIZE, DTYPE))",
    "print(float(loss))",
    "other = 1",
]


def check(cells):
    return engine.check(Document(tuple(Cell(text, number) for number, text in enumerate(cells, 1))))


@pytest.mark.parametrize(
    ("index", "new", "kept"),
    [
        (6, "other = 2", True),
        (1, "SIZE = 8\nDTYPE = tf.float32", True),
        (1, "SIZE = 4\nDTYPE = tf.int32", False),
        (2, "def top(v):\n    return np.max(v)", False),
        (5, "print(loss)", False),
        (6, "other = top(np.ones(2))", False),
        (6, "def count(tf):\n    return 0", False),
    ],
)
def test_an_offer_outlives_only_edits_that_cannot_matter(index, new, kept):
    session.forget()
    before, cells = check(CELLS), [*CELLS[:index], new, *CELLS[index + 1 :]]
    after = check(cells)
    assert (after.functions[1].conversion.edits[0] is before.functions[1].conversion.edits[0]) == kept
    session.forget()
    assert after == check(cells)


def test_edits_follow_their_cells_when_one_is_inserted():
    check(CELLS)
    after = check(["pass", *CELLS])
    session.forget()
    assert after == check(["pass", *CELLS])


def test_a_one_off_check_keeps_nothing_of_its_notebook():
    logging = "history = []\ndef step(x):\n    loss = tf.reduce_sum(x)\n    history.append(loss.numpy())"
    with session.one_off():
        assert check([CELLS[0], logging, "step(tf.ones(2))"]).functions[0].verdict == "fixable"
        cell = weakref.ref(source.parse(logging))
    gc.collect()
    assert cell() is None
