"""One hazard, and what its rule tells the repairs about it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING, Protocol

from tf_hybrid_nb.analysis.domain.events import Event
from tf_hybrid_nb.report import Effect
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.source import Site

if TYPE_CHECKING:
    from tf_hybrid_nb.repair.conversion import Conversion


class Trait(Flag):
    """What the hazards of one rule have in common, as far as a repair or a plan depends on it."""

    NONE = 0
    LOWERED = auto()  # `lowering` repairs it, by writing the values around it with TensorFlow's operations
    FOLLOWS_VALUES = auto()  # it may go away once those values are tensors
    MADE_ELSEWHERE = auto()  # it is repaired where the value is made, and not where it is used
    FINE_EAGERLY = auto()  # in a shell the code works as it did. Printing and random draws would change their order.
    AT_THE_CALL = auto()  # it may come from being the outermost function, and so go away inside a larger graph
    ONE_GRAPH_FOR_ALL = auto()  # it goes away where each caller has a graph of its own
    NEW_EACH_CALL = auto()  # about a value that is new on each eager call
    WRITES_STATE = auto()
    READS_STATE = auto()
    RETRACES = auto()
    PRINTS = auto()
    SETS_UP = auto()
    REPAIRED_LAST = auto()  # its repair moves whole blocks, so it waits for a round of its own


HazardKey = tuple[str, object]
Repairer = Callable[["Conversion", "Hazard"], None]


class Cause(Protocol):
    """A rule, as the repairs see it."""

    @property
    def id(self) -> str: ...
    @property
    def repairers(self) -> tuple[Repairer, ...]: ...
    @property
    def traits(self) -> Trait: ...


@dataclass(frozen=True, eq=False)
class Hazard:
    """One place that keeps one function from being a graph. A function has one hazard per rule and site."""

    rule: Cause
    site: Site
    effect: Effect  # "unknown" makes the verdict `uncertain`
    message: str
    event: Event  # with the values and the call chain
    related: tuple[tuple[Site, str], ...] = ()
    # It only follows from the hazard there: it is reported with that one, but needs repair too.
    root: Site | None = None
    # No call that the notebook makes shows it. It is no finding, and a new graph gets its repair all the same.
    latent: bool = False
    goes_first: bool = False  # its repair changes what the others would find, so they wait for the next round
    traits: Trait = Trait.NONE  # beside those of its rule

    @property
    def key(self) -> HazardKey:
        """The same in every analysis of one text."""
        return self.rule.id, self.site.node

    def has(self, traits: Trait) -> bool:
        """Whether it has one of these."""
        return bool((self.rule.traits | self.traits) & traits)

    def is_silenced(self, settings: Settings) -> bool:
        """Whether the settings, or a comment on one of its lines, hide it."""
        source = self.site.source
        first, last = (source.position(offset)[0] for offset in self.site.span)
        return not settings.shows(self.rule.id) or source.ignores(self.rule.id, first, last)
