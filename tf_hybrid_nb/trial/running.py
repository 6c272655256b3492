"""A whole trial: verify, then time, then choose."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.report import Mode, Timing, Trial
from tf_hybrid_nb.trial.options import Options, Progress
from tf_hybrid_nb.trial.refusal import Refused
from tf_hybrid_nb.trial.sandbox import Sandbox
from tf_hybrid_nb.trial.subject import Subject
from tf_hybrid_nb.trial.timing import timings
from tf_hybrid_nb.trial.verification import Verification, Verified
from tf_hybrid_nb.units import duration, ratio

_XLA_MUST_GAIN = 1.1  # over the plain graph, since it drops assertions and changes random streams


def run_trial(subject: Subject, options: Options, progress: Progress = lambda message, done: None) -> Trial:
    try:
        trial = _in_sandbox(subject, options, progress)
        if trial.outcome == "fails-eagerly" and subject.rewind is not None:
            # The calls did not fail in the cell, where something that came between them may have been needed.
            trial = _in_sandbox(replace(subject, rewind=None), options, progress)
    except Refused as refusal:
        trial = Trial("not-run", str(refusal))
    ran = trial.outcome not in ("not-run", "fails-eagerly")
    changes = [f"The repair is unsafe: {'; '.join(change.rstrip('.') for change in subject.changes)}."]
    notes = (*trial.notes, *subject.notes, *changes * bool(subject.changes)) if ran else trial.notes
    return replace(trial, repaired=subject.repaired, notes=notes)


def _in_sandbox(subject: Subject, options: Options, progress: Progress) -> Trial:
    progress(f"Verifying `{subject.name}`", 0.0)
    with Sandbox(subject.roots, allow_side_effects=options.allow_side_effects, rewind=subject.rewind) as box:
        verification = Verification(box, subject, options)
        verified: dict[Mode, Verified] = {"graph": verification.verify()}
        trial = verified["graph"].trial
        if trial.outcome != "agrees" or not options.benchmark:
            return trial
        if options.xla:
            progress(f"Verifying `{subject.name}` with XLA", 0.0)
            verified["xla"] = verification.verify(xla=True)
        agreeing = {
            mode: (verification.graphs(xla=mode == "xla"), each.graph.graphs.tracing_seconds)
            for mode, each in verified.items()
            if each.trial.outcome == "agrees" and each.graph
        }
        measured = timings(box, subject, agreeing, options.budget, progress)
    untimed = [
        Timing(mode, each.trial.outcome, each.trial.message) for mode, each in verified.items() if mode not in agreeing
    ]
    if "xla" in agreeing and trial.values_compared and not verified["xla"].trial.values_compared:
        trial = replace(trial, notes=(*trial.notes, "XLA draws other random numbers, so its values were not compared."))
    return _with_timings(trial, subject, (*measured, *untimed))


def _with_timings(trial: Trial, subject: Subject, measured: tuple[Timing, ...]) -> Trial:
    graph, xla = measured[1], next((timing for timing in measured if timing.mode == "xla"), None)
    best: Mode = "graph" if _pays(graph, subject) else "eager"
    if (
        xla
        and _pays(xla, subject)
        and (best == "eager" or _cost(xla, subject) * _XLA_MUST_GAIN < _cost(graph, subject))
    ):
        best = "xla"
    sentences = [trial.message, _speed(graph, subject, trial.device)]
    if xla and best == "xla":
        sentences.append(f"With XLA it is {ratio(xla.speedup or 1)} faster than eager.")
    return replace(trial, message=" ".join(sentences), speedup=graph.speedup, timings=measured, best=best)


def _cost(timing: Timing, subject: Subject) -> float:
    """The time that it would take: for the whole run where its length is known, else relative to one eager call."""
    share = 1 / (timing.speedup or 1)
    return share if subject.horizon is None else subject.horizon * share + (timing.tracing or 0)


def _pays(timing: Timing, subject: Subject) -> bool:
    return timing.payback_calls is not None and _cost(timing, subject) < (subject.horizon or 1)


def _speed(graph: Timing, subject: Subject, device: str | None) -> str:
    on, speedup = f" on {device}" if device else "", graph.speedup or 1
    if graph.noise:
        return f"The difference in speed{on} is within the noise."
    if speedup < 1:
        return f"It is {ratio(1 / speedup)} slower{on}, so leave it eager."
    gain = f"It is {ratio(speedup)} faster{on}"
    if not _pays(graph, subject):
        return f"{gain}, but this run is too short to pay back {duration(graph.tracing or 0)} of tracing."
    return f"{gain}, and pays back its tracing after {graph.payback_calls:,} {subject.unit}{'s' * (graph.payback_calls != 1)}."
