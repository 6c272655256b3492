"""Cells are written `id: source`, or without an id where the front end sends none. Results are execution counts."""

import random
import re

from tf_hybrid_nb.magic.history import Run
from tf_hybrid_nb.magic.replay import replay

HELPER = "def helper(x): return x"
STEP = "def step(x): return helper(x) * lr"


def runs(*cells):
    parts = (re.fullmatch(r"(?:([A-Z]): )?(.*)", cell, re.DOTALL) for cell in cells)
    return [Run(part[2], count, part[1], id_lasts=bool(part[1])) for count, part in enumerate(parts, 1)]


def order(history, current=None):
    return [version.run.count for version in replay(history, current)]


def test_cells_that_ran_once_keep_their_order():
    assert order(runs("A: lr = 1", f"B: {STEP}", "C: step(1)", "D: lr = 2", "E: step(1)")) == [1, 2, 3, 4, 5]


def test_an_edited_helper_comes_before_the_calls_that_used_the_old_one():
    assert order(runs(f"A: {HELPER}", f"B: {STEP}", "C: y = step(1)", "D: print(y)", f"A: {HELPER} + 1")) == [
        2,
        5,
        3,
        4,
    ]


def test_an_edit_may_depend_on_a_newer_cell():
    history = runs(f"A: {STEP}", "B: step(1)", "C: import tensorflow as tf", f"A: @tf.function\n{STEP}")
    assert order(history) == [3, 4, 2]


def test_running_everything_again_is_the_same_notebook():
    notebook = ("A: model = Model()", "B: def step(x): return model(x)", "C: for x in data: step(x)")
    assert order(runs(*notebook, *notebook)) == [4, 5, 6]


def test_a_rebinding_stays_between_its_calls_when_they_move():
    history = runs("A: lr = 1", f"B: {STEP}", "C: step(1)", "D: lr = 2", "E: step(1)", f"B: {STEP} + 1")
    assert order(history) == [1, 6, 3, 4, 5]


def test_without_ids_a_cell_that_redefines_everything_is_an_edit():
    assert order(runs(HELPER, STEP, "step(1)", f"{HELPER} + 1")) == [2, 4, 3]
    assert order(runs(f"{HELPER}\n{STEP}", "step(1)", f"{HELPER} + 1", "step(1)")) == [1, 2, 3, 4]


def test_without_ids_equal_calls_stay_but_equal_set_up_is_a_rerun():
    assert order(runs("lr = 1", STEP, "loss = step(1)", "lr = 2", "loss = step(1)")) == [1, 2, 3, 4, 5]
    assert order(runs("lr = 1", STEP, "step(1)", "lr = 1")) == [2, 4, 3]


def test_two_cells_that_define_one_name_both_stay():
    assert order(runs(f"A: {HELPER}", f"B: {HELPER} + 1")) == [1, 2]


def test_a_helper_redefined_since_its_last_use_replaces_the_old_one():
    versions = replay(runs(f"A: {HELPER}\n{STEP}\nstep(1)", f"B: {HELPER} + 1"), None)
    assert [version.source for version in versions] == [f"{HELPER} + 1", f"\n{STEP}\nstep(1)"]


def test_a_cell_that_calls_its_own_function_waits_for_that_functions_helper():
    assert order(runs(f"A: {HELPER}", f"B: {STEP}\nstep(1)", f"A: {HELPER} + 1")) == [3, 2]


def test_a_function_edited_away_stays_only_while_something_uses_it():
    assert order(runs(f"A: {HELPER}", "A: def renamed(x): return x")) == [2]
    assert order(runs(f"A: {HELPER}", f"B: {STEP}", "A: def renamed(x): return x")) == [1, 2, 3]


def test_a_failed_cell_counts_as_far_as_it_ran():
    history = runs(f"A: {HELPER}", f"A: \nlr = 1\nfor x in data:\n    fail()\n    lr = 2\n{HELPER} + 1\n")
    history[1].failed_at = 3
    assert [version.source for version in replay(history, None)] == [
        HELPER,
        "\nlr = 1\nfor x in data:\n    fail()\n    lr = 2\n",
    ]
    assert [version.source for version in replay(history, history[1])] == [history[1].source]


def test_a_cell_that_never_ran_replaces_nothing():
    history = runs(f"A: {HELPER}", "A: def helper(x:", f"A: %%hybridize --no-run\n{HELPER} + 1")
    history[2].ran = False
    assert order(history) == [1]
    assert order(history, history[2]) == [3]


def test_any_history_keeps_the_latest_run_of_each_cell_exactly_once():
    rng = random.Random(0)
    shapes = ["{} = {}", "def {}(): return {}", "{}({})", "for {} in {}: pass"]
    for _ in range(300):
        history = runs(
            *(f"{rng.choice('ABCDE')}: " + rng.choice(shapes).format(*rng.choices("wxyz", k=2)) for _ in range(12))
        )
        counts = order(history)
        assert len(counts) == len(set(counts))
        assert set(counts) >= set({run.cell_id: run.count for run in history}.values())
