from inspect import cleandoc

import pytest

from tests.analysis.notebooks import rules_of, step
from tests.oracle import truth
from tf_hybrid_nb.rules import RULES

WITH_EXAMPLES = [rule for rule in RULES.values() if rule.hazard]
by_id = pytest.mark.parametrize("rule", WITH_EXAMPLES, ids=lambda rule: rule.id)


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


def test_only_the_limit_has_no_example():
    assert set(RULES) - {rule.id for rule in WITH_EXAMPLES} == {"analysis-limit"}
