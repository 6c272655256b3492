"""From a seed to a recipe, and from a recipe to a notebook."""

import random
from dataclasses import dataclass, replace

from tests.generated import second_act
from tests.generated.assembling import assemble
from tests.generated.draft import Draft
from tests.generated.parts.catalogue import PARTS

AWKWARD_COUNTS = {0: 28, 1: 38, 2: 26, 3: 8}


@dataclass(frozen=True)
class Recipe:
    variants: dict  # by part; one that is left out is at its plainest
    moves: tuple = ()

    def __str__(self):
        return " ".join(f"{part}={variant}" for part, variant in self.variants.items()) or "all plain"


@dataclass(frozen=True)
class Notebook:
    cells: dict  # by role
    modules: dict  # by file name
    acts: tuple
    errors_after_a_change: tuple = ()

    @property
    def text(self):
        files = [f"# file {name}\n{source}" for name, source in self.modules.items()]
        return "\n".join([*files, *(f"# %% {role}\n{source}\n" for role, source in self.cells.items())])

    def with_replacement(self, old, new):
        if old not in self.text:
            raise LookupError(f"the text to change is not in the notebook: {old!r}")
        cells = {role: source.replace(old, new) for role, source in self.cells.items()}
        modules = {name: source.replace(old, new) for name, source in self.modules.items()}
        return replace(self, cells=cells, modules=modules)


def notebook(seed):
    return build(recipe(seed))


def recipe(seed):
    rng, draft, variants = random.Random(seed), Draft(), {}
    awkward = _draw_awkward_parts(rng)
    for part in PARTS:
        name = part.plainest if part.awkward_weight and part not in awkward else part.draw(rng, draft)
        part.variants[name].write(draft)
        if name != part.plainest:
            variants[part.name] = name
    return Recipe(variants, second_act.draw_moves(rng, draft))


def build(recipe):
    draft = Draft()
    for part in PARTS:
        variant = part.variants[recipe.variants.get(part.name, part.plainest)]
        (variant if variant.fits(draft) else part.variants[part.plainest]).write(draft)
    cells, modules = assemble(draft)
    return Notebook(cells, modules, second_act.acts(draft, tuple(cells), recipe.moves), draft.errors_after_a_change)


def _draw_awkward_parts(rng):
    count = rng.choices(list(AWKWARD_COUNTS), list(AWKWARD_COUNTS.values()))[0]
    chosen = set()
    while len(chosen) < count:
        chosen.update(rng.choices(PARTS, [part.awkward_weight for part in PARTS]))
    return chosen
