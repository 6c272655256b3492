"""What every front end shows: verdicts, findings, edits and trial results, as plain frozen data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

SCHEMA = 1

Verdict = Literal["ready", "fixable", "blocked", "uncertain", "no-tensors"]
Safety = Literal["safe", "unsafe"]
Effect = Literal["raises", "differs", "retraces", "unknown", "slow"]
Outcome = Literal["agrees", "differs", "raises", "retraces", "fails-eagerly", "not-run"]
Mode = Literal["eager", "graph", "xla"]
Activity = Literal["eager", "keras", "tracing", "graph", "input", "device", "python"]
Fate = Literal["kept", "beaten", "no-gain", "differs", "raises", "not-run"]


@dataclass(frozen=True)
class Place:
    """A range in the text that the user sees. Lines and columns count from 1, in code points; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None
    execution_count: int | None = None
    path: str | None = None  # set for a place in another module; see `Document.name_of`
    index: int | None = None  # into `Document.cells`; None in another module


@dataclass(frozen=True)
class Edit:
    """Replace `source[start:end]` of `Document.cells[index]`. Offsets count code points.

    In what `fix` gives, `Document.modules` are numbered after the cells. A report has those edits in `across_files`.
    """

    index: int
    start: int
    end: int
    text: str

    def overlaps(self, other: Edit) -> bool:
        return self.index == other.index and self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Promotion:
    """A Python number that a repair makes a `tf.Variable`."""

    scope: tuple[str, ...]  # the classes and functions around its first assignment, outermost first
    target: str  # of that assignment, such as `count` or `self.count`
    dtype: str


@dataclass(frozen=True)
class Addition:
    """New code for one of the user's modules."""

    path: str
    line: int  # after which it goes
    text: str


@dataclass(frozen=True)
class AcrossFiles:
    """A repair that changes cells and modules together. Either half is of no use alone."""

    edits: tuple[Edit, ...]
    additions: tuple[Addition, ...]
    advice: str  # how to apply it


@dataclass(frozen=True)
class Repair:
    """Edits that belong together and do not overlap."""

    summary: str
    edits: tuple[Edit, ...]
    changes: tuple[str, ...] = ()  # what it does not keep, such as the random stream
    notes: tuple[str, ...] = ()
    promotes: tuple[Promotion, ...] = ()  # for trials; not in the JSON report
    across_files: AcrossFiles | None = None  # in a report only, where `edits` is then empty

    @property
    def safety(self) -> Safety:
        return "unsafe" if self.changes else "safe"


@dataclass(frozen=True)
class Related:
    place: Place
    message: str


@dataclass(frozen=True)
class Finding:
    """One root cause. `message` is plain text with code in backticks; it leaves the call chain to `via`."""

    rule: str
    message: str
    place: Place
    effect: Effect
    via: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    excerpt: str = ""  # the whole lines that `place` covers
    fix: Safety | None = None
    repair: Repair | None = None  # of this finding alone, where that keeps the eager behaviour; no decorator
    shown: bool = True  # without `--all`

    @property
    def name(self) -> str:
        """By which `fix` can be asked for the repair of a slow path."""
        return f"{self.rule}:{self.place.index}:{self.place.line}:{self.place.column}"


@dataclass(frozen=True)
class Timing:
    """One way of running the code. Times are in seconds, per call or per step of a loop; None where it did not run."""

    mode: Mode
    outcome: Outcome = "agrees"
    message: str = ""  # why it was not timed
    median: float | None = None
    low: float | None = None  # first quartile
    high: float | None = None  # third quartile
    calls: int = 0
    speedup: float | None = None
    noise: bool = False  # the difference from eager is within the spread
    tracing: float | None = None  # what the first call costs on top
    payback_calls: int | None = None  # None where it never pays back


@dataclass(frozen=True)
class Trial:
    """What happened when the function ran eagerly and as a graph."""

    outcome: Outcome
    message: str = ""
    device: str | None = None
    speedup: float | None = None  # of the graph without XLA
    place: Place | None = None  # of the error, in the user's code
    excerpt: str = ""  # the line that raised
    notes: tuple[str, ...] = ()
    calls: int = 0  # consecutive calls, or steps of a loop, that were compared
    traces: int = 0
    values_compared: bool = True
    repaired: bool = False  # the rewritten code was tried, not a bare `@tf.function`
    timings: tuple[Timing, ...] = ()
    best: Mode | None = None  # the fastest that agrees and pays back; None without a benchmark
    unit: Literal["call", "step"] = "call"  # what `calls` and the timings count


@dataclass(frozen=True)
class FunctionReport:
    name: str
    place: Place  # the name in its `def`
    decorated: bool
    verdict: Verdict
    suggested: bool
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()  # assumptions, harmless differences, and why it is not suggested
    conversion: Repair | None = None  # every repair and the decorator
    example_call: str | None = None  # a call to it from the notebook's top level, as the user spelt it
    trial: Trial | None = None
    shown: bool = True  # without `--all`
    silenced: bool = False  # one of its findings is, so `fix` leaves it alone
    work: int = 0  # about how many eager operations it runs in all, for ranking


@dataclass(frozen=True)
class Restructuring:
    """A suggestion that is not about one function as it stands."""

    kind: Literal["extract", "split", "fuse"]
    name: str  # of the graph function that it makes
    message: str
    place: Place
    repair: Repair
    trial: Trial | None = None
    work: int = 0  # as a function's


@dataclass(frozen=True)
class Skipped:
    """Code that was passed over, and why."""

    place: Place
    reason: str


@dataclass(frozen=True)
class Heat:
    """The share of a whole run that is spent in a line or a function, and in all that it calls."""

    name: str  # the line's text, or the function's name
    place: Place
    share: float
    activities: Mapping[Activity, float]  # they add up to `share`


@dataclass(frozen=True)
class Prospect:
    """A suggestion, with the share of the run that it could save."""

    summary: str
    place: Place
    share: float
    at_most: float  # the speed-up of the whole run if that share took no time


@dataclass(frozen=True)
class Remark:
    kind: Literal["retracing", "advice", "cut", "stopped", "note"]
    message: str
    place: Place | None = None


@dataclass(frozen=True)
class Profile:
    seconds: float  # of the whole run, with an estimate of what was cut
    measured: float  # the seconds that it did run
    activities: Mapping[Activity, float]  # shares of the whole run; empty where nothing was sampled
    lines: tuple[Heat, ...] = ()  # in source order
    functions: tuple[Heat, ...] = ()  # hottest first
    prospects: tuple[Prospect, ...] = ()
    remarks: tuple[Remark, ...] = ()


@dataclass(frozen=True)
class Attempt:
    """One rewrite in a race. Seconds are those of the whole run."""

    name: str  # of the function or restructuring
    summary: str
    fate: Fate
    before: float  # with the rewrites of hotter places
    after: float | None = None
    message: str = ""


@dataclass(frozen=True)
class Optimization:
    before: float  # seconds of the whole run
    after: float
    attempts: tuple[Attempt, ...]
    repair: Repair  # all that was kept
    remaining: Profile | None = None  # of the new code, whose lines its places count


@dataclass(frozen=True)
class FileReport:
    path: str | None
    error: str | None = None
    functions: tuple[FunctionReport, ...] = ()
    restructurings: tuple[Restructuring, ...] = ()
    note: str | None = None  # one sentence on why there is nothing to convert
    skipped: tuple[Skipped, ...] = ()  # it could not be analysed
    unfused: tuple[Skipped, ...] = ()  # training loops that were to be fused, and stay in Python
    slow_paths: tuple[Finding, ...] = ()  # code that is slow in a way that no decorator mends
    left_eager: tuple[Skipped, ...] = ()  # hot work that no suggestion brings into a graph
    profile: Profile | None = None
    optimization: Optimization | None = None

    def in_brief(self) -> FileReport:
        """Only what a user would act on, best first."""
        shown = (each for each in self.functions if each.shown or each.trial)
        functions = [replace(each, findings=tuple(it for it in each.findings if it.shown)) for each in shown]
        functions.sort(key=lambda each: (not (each.decorated and each.findings), each.decorated, -each.work))
        restructurings = sorted(self.restructurings, key=lambda each: -each.work)
        return replace(self, functions=tuple(functions), restructurings=tuple(restructurings))

    @property
    def not_shown(self) -> int:
        """How many causes `in_brief` leaves out. One cause may be a finding of several functions."""
        findings = [finding for function in self.functions for finding in function.findings]
        return len({(it.rule, it.place) for it in findings} - {(it.rule, it.place) for it in findings if it.shown})
