import math

import pytest

from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.optimize.agreement import compare, moved_names
from tf_hybrid_nb.runtime.runs.job import Record, Value


def record(weight=1.0, clock=5.0, **others):
    values = {"`w`": Value("variable", "(2,)", (weight, 0.5), 1e-4), "`spent`": Value("number", "", (clock,), 1e-4)}
    return Record(values=values | {f"`{name}`": value for name, value in others.items()})


@pytest.mark.parametrize(("weight", "agrees"), [(1.00005, True), (1.001, False), (math.nan, False), (math.inf, False)])
def test_only_rounding_is_allowed(weight, agrees):
    assert (compare(record(), record(weight), set()).difference is None) == agrees


def test_what_the_control_run_changes_too_is_noise_and_hides_nothing_else():
    control = record(1.0003, clock=15.0)
    assert compare(record(), record(1.002, clock=1.0), set(), control).difference is None
    assert "`w` differs" in compare(record(), record(1.02, clock=1.0), set(), control).difference


def test_a_run_that_rounding_alone_changes_proves_nothing():
    assert not compare(record(), record(1.2), set(), record(1.3)).is_conclusive


def test_a_name_that_became_local_is_not_compared():
    before, after = (
        Document((Cell(text),)) for text in ("g = 0\nfor i in x:\n    g = 1", "g = 0\nfor i in x:\n    f()")
    )
    old, new = (record(g=Value("number", "", (each,))) for each in (1, 0))
    assert compare(old, new, set()).difference == "`g` is 0, where the original has 1"
    assert compare(old, new, moved_names(before, after)).difference is None
