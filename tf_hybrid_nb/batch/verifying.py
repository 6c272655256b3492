"""`fix --verify`: a race among what `fix` would write, told as a trial of each. This runs the user's code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tf_hybrid_nb import engine
from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.optimize import jobs
from tf_hybrid_nb.optimize.options import FrontEnd
from tf_hybrid_nb.render.diagnostics import Rewrite
from tf_hybrid_nb.report import Attempt, FileReport, Trial
from tf_hybrid_nb.runtime.trial.verdicts import judged
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.units import duration


def verified(document: Document, settings: Settings, options: FixOptions, front: FrontEnd) -> Rewrite:
    """Only the rewrites that agree and gain. Raises `FileError` where the document cannot be run."""
    planned = engine.fix(document, settings, everything=options.everything, unsafe=options.unsafe, fuse=options.fuse)
    if not planned.edits:
        return Rewrite(document, document, planned)
    report, done = (
        engine.check(document, settings, fuse=options.fuse),
        jobs.optimize(document, settings, options.race, front),
    )
    assert done.optimization
    attempts, repair = done.optimization.attempts, done.optimization.repair
    trials = {name: _trial([it for it in attempts if it.name == name]) for name in {it.name for it in attempts}}
    tried = FileReport(
        report.path,
        functions=tuple(judged(each, trials[each.name]) for each in report.functions if each.name in trials),
        restructurings=tuple(replace(it, trial=trials[it.name]) for it in report.restructurings if it.name in trials),
    )
    stopped = next((each.message for each in done.profile.remarks if each.kind == "stopped"), None)
    return Rewrite(done.document, done.document.edited(repair.edits), repair, tried, stopped and f"t{stopped[1:]}")


def _trial(attempts: Sequence[Attempt]) -> Trial:
    """From the forms of one rewrite, of which the first is the one without XLA."""
    attempt = next((each for each in attempts if each.fate == "kept"), attempts[0])
    if attempt.after is None:
        outcome = attempt.fate if attempt.fate in ("differs", "raises") else "not-run"
        return Trial(outcome, f"{attempt.message[0].upper()}{attempt.message[1:]}.", repaired=True)
    message = f"The whole run takes {duration(attempt.after)}, against {duration(attempt.before)} without it."
    trial = Trial("agrees", message, speedup=attempt.before / attempt.after, repaired=True, best="eager")
    return replace(trial, best="graph" if attempt is attempts[0] else "xla") if attempt.fate == "kept" else trial
