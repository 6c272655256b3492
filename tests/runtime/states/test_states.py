"""A sample. `benchmarks/trial_states.py` runs every kind, and more pairs."""

import random

import pytest

from tests.runtime.states.cases import cases, judged
from tests.runtime.states.kinds import KINDS

_ALL = list(cases(seed=0, pairs=6))
_ALONE, _PAIRS = _ALL[: 2 * len(KINDS)], _ALL[2 * len(KINDS) :]
_REFUSED = {"checkpoint at each step", "Python generator"}


@pytest.mark.parametrize("case", [*random.Random(0).sample(_ALONE, 24), *_PAIRS], ids=str)
def test_a_trial_finds_the_fault_and_leaves_no_trace(case):
    trial, wrongs = judged(case)
    assert wrongs == []
    assert trial.outcome != "not-run" or _REFUSED.intersection(case.kinds), trial.message
