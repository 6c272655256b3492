"""One decision about a notebook, and the ways in which people make it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Variant:
    write: Callable
    weight: float
    fits: Callable


class Part:
    """The first variant is the plainest. It stands in for one that does not fit the rest of the notebook.

    An awkward part is absent from most notebooks, and its weight says how often it is among the few that are present.
    """

    def __init__(self, name, awkward_weight=0):
        self.name = name
        self.awkward_weight = awkward_weight
        self.variants = {}
        if awkward_weight:
            self.option("none", 0)

    @property
    def plainest(self):
        return next(iter(self.variants))

    def variant(self, weight, fits=lambda draft: True):
        def register(write):
            self.variants[write.__name__] = Variant(write, weight, fits)
            return write

        return register

    def option(self, name, weight, fits=lambda draft: True, **settings):
        """A variant that writes no code of its own."""
        self.variants[name] = Variant(lambda draft: vars(draft).update(settings), weight, fits)

    def draw(self, rng, draft):
        fitting = {name: variant.weight for name, variant in self.variants.items() if variant.fits(draft)}
        return rng.choices(list(fitting), list(fitting.values()))[0]
