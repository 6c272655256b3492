from pathlib import Path

from tf_hybrid_nb.rules import RULES
from tf_hybrid_nb.rules.manual import manual

ROOT = Path(__file__).parents[2]


def test_the_manual_is_generated_from_the_rules():
    written = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert written == manual(), "run: python -m tf_hybrid_nb.rules.manual > docs/rules.md"


def test_each_rule_is_in_the_file_of_its_name():
    modules = {rule.id: (rule.slow_paths or rule.detect).__module__.rpartition(".")[2] for rule in RULES.values()}
    assert modules == {name: name.replace("-", "_") for name in RULES}
