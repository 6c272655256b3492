"""What the user asked to have exported."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tf_hybrid_nb.export_report import Quantization, Refusal
from tf_hybrid_nb.runtime.export.lines import Lines
from tf_hybrid_nb.runtime.export.scoring import Metric
from tf_hybrid_nb.runtime.guard import unwatched
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.trial.calls import Call
from tf_hybrid_nb.runtime.trial.installing import Rewrite
from tf_hybrid_nb.runtime.trial.privacy import Private

Progress = Callable[[str, int, int | None], None]  # what is going on, how much is done, and of how much


@dataclass(frozen=True)
class Job:
    name: str
    calls: Sequence[Call]  # at least one, all to the same function
    path: str
    rewrite: Rewrite | None = None  # gives the repaired form
    locate: Lines = field(default_factory=lambda: Lines(None))
    data: Any = None
    labels: Any = None
    metrics: Sequence[Metric] = ()
    quantize: Sequence[Quantization] = ()
    force: bool = False
    rtol: float | None = None
    atol: float | None = None
    allow_side_effects: bool = False
    progress: Progress = lambda stage, done, total: None
    private: Private = field(default_factory=Private)

    @contextmanager
    def sandbox(self, roots: Sequence[Any]) -> Iterator[Sandbox]:
        """Unseeded, since a seed would be saved with the graph and repeat its draws in every process."""
        try:
            with unwatched(), Sandbox(roots, allow_side_effects=self.allow_side_effects, seed=None) as box:
                yield box
        except Refused as refused:
            raise Refusal("not-run", str(refused)) from None


def quantizations(given: Sequence[str]) -> list[Any]:
    """Each may be a list with commas. The pipeline checks the names."""
    return [mode.strip() for modes in given for mode in modes.split(",") if mode.strip()]
