"""Writes docs/rules.md: `python -m tf_hybrid_nb.rules.manual > docs/rules.md`."""

from __future__ import annotations

from tf_hybrid_nb import rules

_INTRODUCTION = """\
# Rules

Each rule is one way in which `@tf.function` would make a function raise, silently differ or keep retracing, or a
[slow path](repairs.md#slow-paths) that no decorator mends.
`tf-hybrid-nb rule ID` prints a rule's page. This file is generated from the rules, and the tests run every example
eagerly and as a graph. The examples take `np` and `tf` as imported, and the function under judgement is `step`.

To silence a finding, put `# hybridize: ignore[rule-id]` on its line. Several ids take commas, and no brackets means
every rule. The verdict stays, and `fix` leaves that function alone.

| Rule | Reports |
| --- | --- |
"""


def manual() -> str:
    listed = sorted(rules.RULES.values(), key=lambda rule: rule.id)
    table = "".join(f"| [{rule.id}](#{rule.id}) | {rule.summary} |\n" for rule in listed)
    return "\n".join([_INTRODUCTION + table, *(rule.manual() for rule in listed)])


if __name__ == "__main__":
    print(manual(), end="")
