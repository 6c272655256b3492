"""A trial as a test assertion."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf_hybrid_nb.render.trial import trial_text
from tf_hybrid_nb.runtime.support import why_trials_are_off

__all__ = ["assert_hybridizable"]


def assert_hybridizable(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
    """Assert that `fn(*args, **kwargs)` does the same under `tf.function` as it does eagerly.

    Several consecutive calls run both ways, and everything that they change is put back. The assertion also fails if
    the function fails eagerly, keeps tracing, or cannot be run without leaving a trace.
    """
    __tracebackhide__ = True
    if reason := why_trials_are_off():
        raise AssertionError(reason)
    from tf_hybrid_nb.runtime.trial.calls import Call
    from tf_hybrid_nb.runtime.trial.functions import function_subject
    from tf_hybrid_nb.runtime.trial.options import MAX_CALLS, Options
    from tf_hybrid_nb.runtime.trial.running import run_trial

    if not callable(fn):
        raise TypeError(f"assert_hybridizable takes the function and then its arguments, but got a {type(fn).__name__}")
    subject = function_subject([Call.of(fn, args, kwargs)] * MAX_CALLS)
    trial = run_trial(subject, Options())
    if trial.outcome != "agrees":
        report = trial_text(trial).partition(" Add `--allow-side-effects`")[0]
        raise AssertionError(f"`{subject.name}` is not shown to be hybridizable.\n{report}")
