"""A whole trial: verify, then time, then choose."""

from __future__ import annotations

import math
import time
from dataclasses import replace

from tf_hybrid_nb.report import Mode, Timing, Trial
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.box import OUT_OF_MEMORY, Sandbox
from tf_hybrid_nb.runtime.sandbox.graphs import Graphs
from tf_hybrid_nb.runtime.sandbox.slots import spelt
from tf_hybrid_nb.runtime.trial import staleness
from tf_hybrid_nb.runtime.trial.options import Options, Progress
from tf_hybrid_nb.runtime.trial.privacy import native_log_hidden, without_keys
from tf_hybrid_nb.runtime.trial.subject import Subject
from tf_hybrid_nb.runtime.trial.timing import timings
from tf_hybrid_nb.runtime.trial.verification import NO_GRAPH_REACHED, NO_WORK_REACHED, Verification, Verified
from tf_hybrid_nb.units import counted, duration, ratio

_XLA_MUST_GAIN = 1.1  # over the plain graph, since it drops assertions and changes random streams


def run_trial(subject: Subject, options: Options, progress: Progress = lambda message, done: None) -> Trial:
    trial = _in_sandbox(subject, options, progress)
    proves_nothing = trial.outcome == "fails-eagerly" or trial.message in (NO_GRAPH_REACHED, NO_WORK_REACHED)
    if proves_nothing and subject.start is not None:
        # The first calls may have needed more of what came between them, or have only filled a replay buffer.
        trial = _in_sandbox(replace(subject, start=None), options, progress)
    ran = trial.outcome not in ("not-run", "fails-eagerly")
    changes = [f"The repair is unsafe: {'; '.join(change.rstrip('.') for change in subject.changes)}."]
    notes = (*trial.notes, *subject.notes, *changes * bool(subject.changes)) if ran else trial.notes
    return replace(trial, repaired=subject.repaired, unit=subject.unit, notes=notes)


def _in_sandbox(subject: Subject, options: Options, progress: Progress) -> Trial:
    call = subject.first_call
    if call and call.method and (remark := staleness.old_class_of(call.args[0], subject.locate)):
        return Trial("not-run", f"The `self` of these calls {remark}")
    progress(f"Verifying `{subject.name}`", 0.0)
    roots = [*subject.roots, *((spelt(each.path), each.value) for group in subject.interventions for each in group)]
    rewind = subject.start.snapshot if subject.start else None
    box = Sandbox(roots, allow_side_effects=options.allow_side_effects, rewind=rewind, throwaway=True)
    try:
        with native_log_hidden(), box:
            trial, graphs = _tried(box, subject, options, progress)
        trial = staleness.with_stale_traces(trial, call and call.decorator, box.reach, graphs)
    except Refused as refusal:
        trial = Trial("not-run", str(refusal))
    except OUT_OF_MEMORY:
        trial = Trial("not-run", str(Refused.out_of_memory()))
    notes = (*trial.notes, *staleness.old_objects(box.reach, subject.locate))
    if box.outlets.left_out and trial.outcome == "agrees":
        notes += ("Drawing was left out, also of the timings.",)
    return replace(
        trial,
        message=without_keys(trial.message, box.reach),
        notes=tuple(without_keys(note, box.reach) for note in notes),
        timings=tuple(replace(each, message=without_keys(each.message, box.reach)) for each in trial.timings),
    )


def _tried(box: Sandbox, subject: Subject, options: Options, progress: Progress) -> tuple[Trial, Graphs]:
    """Also gives the graphs that were verified."""
    started = time.perf_counter()
    verification = Verification(box, subject, options)
    verified: dict[Mode, Verified] = {"graph": verification.verify()}
    trial, graphs = verified["graph"].trial, (verified["graph"].graph or verified["graph"].eager).graphs
    if trial.outcome != "agrees" or not options.benchmark:
        return trial, graphs
    if options.xla:
        progress(f"Verifying `{subject.name}` with XLA", 0.0)
        verified["xla"] = verification.verify(xla=True)
    agreeing = {
        mode: verification.graphs(mode == "xla") for mode, each in verified.items() if each.trial.outcome == "agrees"
    }
    left = max(options.budget - (time.perf_counter() - started), options.budget / 2)
    measured = timings(box, subject, agreeing, verified["graph"].tracing_seconds, left, progress)
    untimed = [
        Timing(mode, each.trial.outcome, each.trial.message) for mode, each in verified.items() if mode not in agreeing
    ]
    if "xla" in agreeing and trial.values_compared and not verified["xla"].trial.values_compared:
        trial = replace(trial, notes=(*trial.notes, "XLA draws other random numbers, so its values were not compared."))
    return _with_timings(trial, subject, (*measured, *untimed)), graphs


def _with_timings(trial: Trial, subject: Subject, measured: tuple[Timing, ...]) -> Trial:
    eager, graph = measured[:2]
    total = subject.total_calls * (eager.median or 0) if subject.total_calls else subject.total_seconds
    costs = {timing.mode: _relative_cost(timing, total) for timing in measured[1:]}
    best: Mode = "graph" if costs["graph"] < 1 else "eager"
    sentences = [trial.message, _speed(graph, subject.unit, trial.device, pays=best == "graph")]
    if costs.get("xla", math.inf) * _XLA_MUST_GAIN < min(costs["graph"], 1):
        best = "xla"
        sentences.append(f"With XLA it is {ratio(measured[2].speedup or 1)} faster than eager.")
    return replace(trial, message=" ".join(sentences), speedup=graph.speedup, timings=measured, best=best)


def _relative_cost(timing: Timing, eager_seconds: float | None) -> float:
    """Its time over eager's, with the tracing where it is known how long the eager code runs in all."""
    if timing.payback_calls is None or timing.speedup is None:
        return math.inf
    return 1 / timing.speedup + ((timing.tracing or 0) / eager_seconds if eager_seconds else 0)


def _speed(graph: Timing, unit: str, device: str | None, *, pays: bool) -> str:
    on, speedup = f" on {device}" if device else "", graph.speedup or 1
    if graph.noise:
        return f"The difference in speed{on} is within the noise."
    if graph.payback_calls is None:
        return f"It is {ratio(1 / speedup)} slower{on}, so leave it eager."
    gain = f"It is {ratio(speedup)} faster{on}"
    if not pays:
        return f"{gain}, but the run is too short to pay back {duration(graph.tracing or 0)} of tracing."
    return f"{gain}, and pays back its tracing after {counted(graph.payback_calls, unit)}."
