"""Each program in programs.txt runs eagerly and as a graph, and the verdict on its `step` must fit what happens."""

from pathlib import Path

import pytest

from tests.analysis.notebooks import step
from tests.oracle import truth

PRELUDE = "X = tf.constant([1.0, 2.0])\n"
PROGRAMS = dict(
    section.split("\n", 1)
    for section in Path(__file__)
    .with_name("programs.txt")
    .read_text(encoding="utf-8")
    .removeprefix("== ")
    .split("\n== ")
)


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_verdict_fits_what_tensorflow_does(name):
    program = PRELUDE + PROGRAMS[name]
    function = step(program)
    measured = truth(program)
    expected = ["ready"] if measured == "same" else ["fixable", "blocked"]
    assert function.verdict in expected, (measured, [finding.rule for finding in function.findings])
