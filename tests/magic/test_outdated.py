"""Which of the editor's cells the kernel lacks, for a trial of `step` in the third."""

import importlib
import os
import sys

import pytest

from tf_hybrid_nb.magic.outdated import outdated_cells, outdated_modules

CELLS = [
    "import tensorflow as tf\nRATE = 0.1",
    "def scale(x):\n    return x * RATE",
    "def step(x):\n    return scale(x)",
    "batch = tf.ones(2)\nfor x in range(3):\n    step(batch)",
    "def plot():\n    pass",
]


def edited(index, old, new):
    assert old in CELLS[index]
    return [cell.replace(old, new) if at == index else cell for at, cell in enumerate(CELLS)]


@pytest.mark.parametrize(
    ("cells", "ran", "outdated"),
    [
        (CELLS, CELLS, []),
        (edited(1, "*", "+"), CELLS, [1]),
        (edited(0, "0.1", "0.2"), CELLS, [0]),
        (edited(3, "ones", "zeros"), CELLS, [3]),
        (CELLS, [*CELLS, edited(1, "*", "+")[1]], [1]),
        (CELLS, CELLS[:1] + CELLS[2:], [1]),
        (CELLS, [], [0, 1, 2, 3]),
        (edited(1, "RATE", "(RATE)  # scaled"), CELLS, []),
        (edited(3, "range(3)", "range(9)"), CELLS, []),
        (edited(4, "pass", "return"), CELLS, []),
        (CELLS, ["%%hybridize\n" + "\n".join(CELLS)], []),
        ([*CELLS, "def step(x): ..."], [*CELLS, "def step(x): ..."], [2]),
    ],
    ids="same helper constant argument undone never-run restarted comment loop unused merged namesake".split(),
)
def test_only_what_the_call_uses_counts(cells, ran, outdated):
    assert outdated_cells(cells, ran, 2, "step", "step(batch)") == outdated


def test_a_name_that_is_wrapped_later_still_has_its_definition():
    wrapping = "step = tf.function(step)"
    assert outdated_cells([*CELLS, wrapping], [*CELLS, wrapping], 2, "step", "step(batch)") == []
    assert outdated_cells([*edited(2, "(x)", "(y)"), wrapping], [*CELLS, wrapping], 2, "step", "step(batch)") == [2]
    assert outdated_cells([*edited(1, "*", "+"), wrapping], [*CELLS, wrapping], 2, "step", "step(batch)") == [1]


def test_an_object_keeps_its_old_class():
    old, made = "class Net:\n    def step(self): return 1", "net = Net()"
    new = old.replace("1", "2")
    assert outdated_cells([new, made], [old, made, new], 0, "Net.step", "net.step()") == [1]
    assert outdated_cells([new, made], [old, made, new, made], 0, "Net.step", "net.step()") == []
    assert outdated_cells([old, made], [old, made, old], 0, "Net.step", "net.step()") == []


def test_a_module_that_was_saved_after_its_import_until_it_is_reloaded(tmp_path, monkeypatch):
    path = tmp_path / "edited_later.py"
    path.write_text("RATE = 1")
    os.utime(path, (1000, 1000))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    module = importlib.import_module(path.stem)
    try:
        assert outdated_modules(tmp_path) == []
        path.write_text("RATE = 2")
        assert outdated_modules(tmp_path) == [path.name]
        importlib.reload(module)
        assert outdated_modules(tmp_path) == []
    finally:
        del sys.modules[path.stem]


def test_a_loop_that_is_tried_counts_itself():
    assert outdated_cells(CELLS, CELLS, 3, None, "") == []
    assert outdated_cells(edited(3, "range(3)", "range(9)"), CELLS, 3, None, "") == [3]
    assert outdated_cells(edited(1, "*", "+"), CELLS, 3, None, "") == [1]
