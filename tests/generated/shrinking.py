"""Cut a failing recipe down to the parts and moves that its failure needs."""

import difflib
from dataclasses import replace

from tests.generated.building import build


def shrink(recipe, still_fails):
    """`still_fails` is given a notebook."""
    while True:
        before = recipe
        for move in before.moves:
            simpler = replace(recipe, moves=tuple(kept for kept in recipe.moves if kept != move))
            recipe = _if_failing(simpler, recipe, still_fails)
        for part in reversed(before.variants):
            simpler = replace(recipe, variants={name: kept for name, kept in recipe.variants.items() if name != part})
            recipe = _if_failing(simpler, recipe, still_fails)
        if recipe == before:
            return recipe


def _if_failing(simpler, recipe, still_fails):
    notebook = build(simpler)
    return simpler if notebook == build(recipe) or still_fails(notebook) else recipe


def fails_alike(verdict, other):
    if verdict.harm:
        return other.harm is not None and other.harm.kind == verdict.harm.kind
    return bool(other.crash) if verdict.crash else bool(other.fault)


def account(notebook, verdict):
    """The notebook, its acts, the diff of the fix and the first difference."""
    acts = [f"# {act.title}: cells {', '.join(act.roles)}" for act in notebook.acts]
    after = verdict.fixed or notebook
    diff = difflib.unified_diff(notebook.text.splitlines(), after.text.splitlines(), "original", "fixed", lineterm="")
    outcome = verdict.harm or verdict.crash or verdict.fault or "no difference"
    return "\n".join([notebook.text, *acts, "", *diff, "", str(outcome)])
