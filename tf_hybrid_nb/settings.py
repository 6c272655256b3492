"""Which rules and files to look at."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    select: frozenset[str] | None = None  # None selects every rule
    ignore: frozenset[str] = frozenset()
    exclude: tuple[str, ...] = ()

    def shows(self, rule: str) -> bool:
        return rule not in self.ignore and (self.select is None or rule in self.select)
