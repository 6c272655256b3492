"""One slow path, and how to repair it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site


@dataclass(frozen=True, eq=False)
class SlowPath:
    rule: str
    site: Site
    message: str
    summary: str  # of the repair
    # It edits the draft, or raises `Decline`. With the flag, it may trade safety for speed. It returns the name of a
    # function that it makes into a lasting graph, which must then have no hazard.
    write: Callable[[Draft, bool], str | None]
    covers: tuple[Definition, ...] = ()  # run eagerly today, and must be fit for a graph before the edit
    is_alone: bool = False  # its repair is checked by analysing the result, and so shares no draft

    def is_silenced(self, settings: Settings) -> bool:
        source = self.site.source
        first, last = (source.position(offset)[0] for offset in self.site.span)
        return not settings.shows(self.rule) or source.ignores(self.rule, first, last)
