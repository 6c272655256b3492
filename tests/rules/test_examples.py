from inspect import cleandoc

import pytest

from tests import gpu
from tests.analysis.notebooks import rules_of, step
from tests.oracle import truth
from tests.repair.harness import assert_same, notebook, run
from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.repair.hazard import Trait
from tf_hybrid_nb.rules import RULES

WITH_EXAMPLES = [rule for rule in RULES.values() if rule.hazard and not rule.slow_paths]
by_id = pytest.mark.parametrize("rule", WITH_EXAMPLES, ids=lambda rule: rule.id)


@pytest.fixture(autouse=True)
def device(request, monkeypatch):
    if "rule" in request.fixturenames and "GPU" in request.getfixturevalue("rule").summary:
        gpu.stand_in(monkeypatch)


@by_id
def test_the_reported_example_does_what_the_finding_says(rule):
    function = step(cleandoc(rule.hazard))
    assert rules_of(function) == [rule.id]
    effect = function.findings[0].effect
    assert truth(cleandoc(rule.hazard)) == ("raises" if effect == "unknown" else effect)


@by_id
def test_the_fine_example_is_ready_and_agrees(rule):
    assert step(cleandoc(rule.harmless)).verdict == "ready"
    assert truth(cleandoc(rule.harmless)) == "same"


@by_id
def test_fix_makes_the_repaired_example(rule):
    before = Document((Cell("import numpy as np\nimport tensorflow as tf", 1), Cell(cleandoc(rule.hazard), 2)))
    repair = engine.fix(before, everything=True, unsafe=True)
    after = before.edited(repair.edits)
    assert after.cells[1].source == cleandoc(rule.repaired or rule.hazard)
    repairs_a_step = rule.id != "unbuilt-model"  # its repair is for a layer's `call`, which no example can be
    assert rule.repaired or not (repairs_a_step and (rule.repairers or Trait.LOWERED in rule.traits))
    if rule.repaired and Trait.NEW_EACH_CALL not in rule.traits:
        assert_same(run(after)["result"], run(before)["result"])


def test_only_the_limit_has_no_example():
    assert {rule.id for rule in RULES.values() if not rule.hazard} == {"analysis-limit"}


@pytest.mark.parametrize("rule", [rule for rule in RULES.values() if rule.slow_paths], ids=lambda rule: rule.id)
def test_the_examples_of_a_slow_path(rule):
    before, fine = (notebook(cleandoc(text)) for text in (rule.hazard, rule.harmless))
    assert [each.rule for each in engine.check(before).slow_paths] == [rule.id]
    after = before.edited(engine.fix(before).edits)
    assert after.cells[1].source == cleandoc(rule.repaired)
    assert engine.check(after).slow_paths == engine.check(fine).slow_paths == ()
    assert_same(run(after)["result"], run(before)["result"])
