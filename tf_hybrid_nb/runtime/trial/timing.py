"""Time the variants of a subject in turns, so that a busy machine slows them all alike."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

from tf_hybrid_nb.report import Mode, Timing
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.sandbox.graphs import Graphs
from tf_hybrid_nb.runtime.sandbox.snapshot import Snapshot
from tf_hybrid_nb.runtime.trial.options import Progress
from tf_hybrid_nb.runtime.trial.subject import Program, Subject

_MIN_ROUNDS = 3
_AIMED_ROUNDS = 15
_LEAST_DIFFERENCE = 0.05


@dataclass
class _Variant:
    program: Program
    graphs: Graphs
    state: Snapshot  # with its own definitions installed and its own layers built
    tracing: float  # seconds in the calls that traced
    samples: list[float] = field(default_factory=list)
    calls: int = 0


def timings(
    box: Sandbox,
    subject: Subject,
    candidates: Mapping[Mode, Graphs],
    first_trace: float,
    budget: float,
    progress: Progress,
) -> list[Timing]:
    """`candidates` gives each one's graphs, untraced. `first_trace` is how long the very first tracing calls took."""
    variants = {"eager": _warmed(box, subject, "eager", Graphs())}
    variants |= {mode: _warmed(box, subject, mode, graphs) for mode, graphs in candidates.items()}
    # AutoGraph has kept what it converted then, which a user's first call has to pay for too.
    conversion = max(0.0, first_trace - variants["graph"].tracing)
    burst = budget / _AIMED_ROUNDS / len(variants) * 0.8
    started, rounds = time.perf_counter(), 0
    while rounds < _MIN_ROUNDS or (time.perf_counter() - started) * (rounds + 1) / rounds < budget:
        progress(f"Timing `{subject.name}`", min(1.0, (time.perf_counter() - started) / budget))
        for variant in list(variants.values())[:: -1 if rounds % 2 else 1]:
            variant.state.restore()
            box.graphs = variant.graphs
            with box.running():
                seconds, count = variant.program.burst(burst)
            box.transcript.take()
            box.summaries.take()
            variant.samples.append(seconds / max(count, 1))
            variant.calls += count
        rounds += 1
    eager = variants["eager"]
    return [_timing("eager", eager), *(_compared(mode, variants[mode], eager, conversion) for mode in candidates)]


def _warmed(box: Sandbox, subject: Subject, mode: Mode, graphs: Graphs) -> _Variant:
    box.reset()
    box.graphs = graphs
    program = (subject.eager if mode == "eager" else subject.graph)(box)
    first_usual = min(set(range(len(program.calls))) - subject.rare, default=0)
    for intervention in chain.from_iterable(subject.interventions[: first_usual + 1]):
        intervention.repeat()
    positions = Snapshot(slot for slot, _ in box.snapshot if isinstance(slot, slots.Position))
    with box.running():
        program.warm_up(traces=mode != "eager")
    positions.restore()
    changing = (slot for slot, _ in box.snapshot if not isinstance(slot, slots.Array))  # too slow to copy each turn
    return _Variant(program, graphs, Snapshot(changing), graphs.tracing_seconds)


def _timing(mode: Mode, variant: _Variant) -> Timing:
    low, median, high = statistics.quantiles(variant.samples, n=4, method="inclusive")
    return Timing(mode, median=median, low=low, high=high, calls=variant.calls)


def _compared(mode: Mode, variant: _Variant, eager: _Variant, conversion: float) -> Timing:
    timing, base = _timing(mode, variant), statistics.median(eager.samples)
    median = statistics.median(variant.samples)
    ratios = [slow / fast for slow, fast in zip(eager.samples, variant.samples, strict=True)]
    low, _, high = statistics.quantiles(ratios, n=4, method="inclusive")
    speedup = base / median
    noise = low <= 1 <= high or abs(speedup - 1) < _LEAST_DIFFERENCE
    tracing = max(conversion + variant.tracing - median, 0.0)
    payback = max(1, math.ceil(tracing / (base - median))) if speedup > 1 and not noise else None
    return Timing(mode, "agrees", "", median, timing.low, timing.high, timing.calls, speedup, noise, tracing, payback)
