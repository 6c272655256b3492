"""What to rewrite, and whether to try it first."""

from __future__ import annotations

from dataclasses import dataclass

DEFAULT_TIMEOUT = 600


@dataclass(frozen=True)
class FixOptions:
    everything: bool = False
    unsafe: bool = False
    fuse: bool = False
    verify: bool = False
    timeout: int = DEFAULT_TIMEOUT  # seconds, for running one file
    kernel: str | None = None
