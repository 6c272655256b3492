"""What a run is asked to do, and what comes of it. Plain data, which imports no TensorFlow."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal, NamedTuple

from tf_hybrid_nb.notebook.document import Cell
from tf_hybrid_nb.notebook.observed import Expression, Seen
from tf_hybrid_nb.runtime.profile.sampling import Line, Samples, Unit
from tf_hybrid_nb.runtime.profile.traces import Retracing

JOB, RECORD = "job.pickle", "record.pickle"  # in the folder of a run
FIT = "fit()"  # the text in the `LoopKey` of a call of `fit`
SKIPPED = "skip-execution"  # the tag of a cell that does not run
ONEDNN_VARIABLE = "TF_ENABLE_ONEDNN_OPTS"

# `timed` runs as the user's would. `pinned` draws the same random numbers in graphs as eagerly. `nudged` is `pinned`
# with other rounding and another clock, and shows how far two right runs may lie apart.
Mode = Literal["timed", "pinned", "nudged"]


class LoopKey(NamedTuple):
    """Names a loop, or a `fit`, in the original and in any rewrite of it."""

    unit: Unit
    text: str  # of what it runs over, or of its test
    occurrence: int


@dataclass(frozen=True)
class Job:
    cells: tuple[Cell, ...]
    folder: str
    root: str  # the modules below it are the user's own
    script: str | None  # its path, where the cells are a script's
    limit: float  # seconds, after which the run is interrupted
    modules: Mapping[str, str] = field(default_factory=dict)  # texts that stand in for their files
    originals: Mapping[Unit, str] = field(default_factory=dict)  # of the cells and modules that are rewritten
    mode: Mode = "timed"
    loop_seconds: float | None = None  # after which a loop is cut
    caps: Mapping[LoopKey, int] = field(default_factory=dict)  # the steps after which a loop is cut
    fused_caps: Mapping[LoopKey, int] = field(default_factory=dict)  # likewise, where it has moved into a graph
    lengths: Mapping[LoopKey, int] = field(default_factory=dict)  # of the loops that do not tell theirs
    fit_stride: int = 1  # a `fit` is cut only after a multiple of this many batches, or after an epoch
    hopeless_after: float | None = None  # seconds, after which a variant has lost
    probes: frozenset[Expression] = frozenset()
    watched: frozenset[str] = frozenset()  # the functions whose results are kept, by the last part of their names
    is_first: bool = False  # it alone installs packages and leaves its downloads
    without_graphs: bool = False  # `tf.function` does nothing


class InnerRun(NamedTuple):
    at: int  # the steps that the loop around it had made
    steps: int
    seconds: float


@dataclass
class Loop:
    first_line: int
    last_line: int
    head: str  # its first line
    around: tuple[LoopKey, ...] = ()  # the loops in which it first ran
    seconds: float = 0  # in all its runs
    steps: int = 0  # in its longest run
    cut_at: int | None = None  # the fewest steps after which it was cut
    length: int | None = None  # had it not been cut
    is_length_guessed: bool = False
    uses_tensorflow: bool = False
    stretch: float = 1  # how many times as long it would have taken
    estimated_from: int = 0  # the first of the steps that stand for those which were cut
    inner: dict[LoopKey, list[InnerRun]] = field(default_factory=dict)  # of an outermost loop

    def overlooked(self, further: Loop) -> float:
        """The seconds that its estimate lacks, where its inner loops lengthen or shorten, as an agent's episodes do."""
        if not self.cut_at or not self.length:
            return 0
        seconds, left = 0.0, (self.length - self.cut_at) / max(self.cut_at - self.estimated_from, 1)
        for key, runs in self.inner.items():
            known = [each for each in runs if each.at >= self.estimated_from]
            later = [each.steps for each in further.inner.get(key, ()) if each.at >= self.cut_at]
            if later and any(each.steps for each in known):
                growth = fmean(later) / fmean(each.steps for each in known)
                seconds += sum(each.seconds for each in known) * left * (growth - 1)
        return seconds


class Value(NamedTuple):
    """Something that a run computed. A large array is represented by some of its elements."""

    kind: Literal["variable", "array", "number", "text"]
    form: str  # what must be equal: a shape, or a digest of text
    numbers: tuple[float, ...] = ()
    precision: float = 0  # the share of the largest number by which rounding may move each
    resolution: float = 0  # of the last digit that was printed


class Stop(NamedTuple):
    cell: int  # its index
    cause: Literal["raised", "limit", "hopeless", "died"]
    reason: str
    line: Line | None = None


@dataclass
class Record:
    seconds: float = 0  # that it took
    one_off: float = 0  # those of them that went into tracing and compiling once
    idle: float = 0  # those in which it only waited
    skipped: float = 0  # what the steps that were cut would have added
    stop: Stop | None = None
    loops: dict[LoopKey, Loop] = field(default_factory=dict)
    samples: Samples = field(default_factory=Samples)
    retracing: list[Retracing] = field(default_factory=list)
    traced: set[str] = field(default_factory=set)
    values: dict[str, Value] = field(default_factory=dict)  # by how a message names them
    calls: dict[str, int] = field(default_factory=dict)  # of the watched functions
    seen: dict[Expression, Seen] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)  # the user's own that were imported
    commands_left_out: int = 0
    lacks_onednn: bool = False  # TensorFlow has left it off, and nobody asked for that
    filled_caches: bool = False  # so the next run may be faster for that alone

    @property
    def cuts(self) -> dict[LoopKey, int]:
        return {key: loop.cut_at for key, loop in self.loops.items() if loop.cut_at is not None}

    def whole(self, scale: float = 1) -> float:
        """The seconds of a run without cuts that is `scale` times as long."""
        return self.one_off + (self.seconds - self.one_off + self.skipped) * scale

    def overlooked(self, further: Record) -> float:
        """What `skipped` lacks, as far as a run that got further shows."""
        cut = {key for record in (self, further) for key in record.cuts}
        both = (key for key, loop in self.loops.items() if key in further.loops and cut.isdisjoint(loop.inner))
        return max(sum(self.loops[key].overlooked(further.loops[key]) for key in both), -self.skipped)
