"""What to rewrite, and whether to try it first."""

from __future__ import annotations

from dataclasses import dataclass

from tf_hybrid_nb.optimize.options import DEFAULT_MARGIN, DEFAULT_TIMEOUT, RaceOptions

__all__ = ["DEFAULT_MARGIN", "DEFAULT_TIMEOUT", "FixOptions"]


@dataclass(frozen=True)
class FixOptions:
    everything: bool = False
    unsafe: bool = False
    fuse: bool = False
    verify: bool = False
    timeout: int = DEFAULT_TIMEOUT  # seconds, for running one file
    kernel: str | None = None
    optimize: bool = False
    profile: bool = False  # measure, and rewrite nothing
    scale: float = 1
    margin: float = DEFAULT_MARGIN

    @property
    def measures(self) -> bool:
        return self.optimize or self.profile

    @property
    def race(self) -> RaceOptions:
        fuse, as_fix = self.fuse or self.measures, not self.measures
        return RaceOptions(
            self.unsafe, fuse, self.scale, self.margin, self.timeout, self.kernel, as_fix, self.everything
        )
