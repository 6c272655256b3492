"""`--verify` and `--benchmark`. Importing this module must not import TensorFlow."""

from __future__ import annotations

import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from IPython.core.error import UsageError

from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.magic.scope import asked_about
from tf_hybrid_nb.report import FileReport, Finding, FunctionReport, Place, Trial
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.support import require_tensorflow, why_trials_are_off
from tf_hybrid_nb.runtime.trial.anchors import anchor, encloses
from tf_hybrid_nb.runtime.trial.capture import Recorder, Recording
from tf_hybrid_nb.runtime.trial.options import Options, Progress
from tf_hybrid_nb.runtime.trial.session import Session, repair_to_try
from tf_hybrid_nb.runtime.trial.verdicts import accepted, judged, succeeded, tried_in, with_xla

if TYPE_CHECKING:
    from tf_hybrid_nb.runtime.trial.calls import Call

__all__ = [
    "Captured",
    "Interrupted",
    "accepted",
    "add_arguments",
    "capture",
    "proved_paths",
    "run",
    "with_short_loops",
    "with_xla",
]

_STRETCH = 1000
_SHORT = "The loop is too short to pay back its tracing, so this is not suggested."


class Interrupted(KeyboardInterrupt):
    @classmethod
    def under(cls, options: Namespace) -> Interrupted:
        allowed = ", apart from the side effects that you allowed" * options.allow_side_effects
        return cls(f"The trial was interrupted, and the state was put back{allowed}.")

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [str(self)]


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("trials")
    group.add_argument("--verify", action="store_true", help="run eagerly and as a graph, and compare")
    group.add_argument("--benchmark", action="store_true", help="verify, then time both")
    group.add_argument("--xla", action="store_true", help="also try the graph compiled with XLA")
    group.add_argument("--budget", type=_budget, default=5.0, metavar="SECONDS", help="time per function (default: 5)")
    group.add_argument("--allow-side-effects", action="store_true", help="run even what cannot be put back")
    group.add_argument("--rtol", type=_tolerance, help="relative tolerance (default: by dtype)")
    group.add_argument("--atol", type=_tolerance, help="absolute tolerance (default: by dtype)")


def _budget(text: str) -> float:
    try:
        return Options(budget=float(text)).budget
    except ValueError:
        raise ArgumentTypeError(f"expected a positive number of seconds, not {text!r}") from None


def _tolerance(text: str) -> float | None:
    try:
        return Options(rtol=float(text)).rtol
    except ValueError:
        raise ArgumentTypeError(f"expected a number from 0 up, not {text!r}") from None


@dataclass
class Captured:
    """The calls that the cell made, and the top-level loops that it ran."""

    recordings: dict[str, Recording] = field(default_factory=dict)

    @property
    def calls(self) -> dict[str, list[Call]]:
        return {name: recording.calls for name, recording in self.recordings.items() if recording.calls}


def with_short_loops(request: Request) -> Request:
    """Where there is nothing else to try, the user means a loop that is too short to be suggested."""
    if request.options.call:
        return request
    report = asked_about(request, request.check())
    if report.restructurings or any(function.verdict != "no-tensors" for function in report.functions):
        return request
    return replace(request, settings=replace(request.settings, stretch=_STRETCH))


@contextmanager
def capture(request: Request) -> Iterator[Captured]:
    """Entered before the cell is compiled, and left after it has run."""
    if request.options.call or request.index is None:
        yield Captured()
        return
    report = request.check()
    functions = [function for function in report.functions if function.verdict != "no-tensors"]
    keys = {anchor(request.document, each).key for each in report.restructurings}
    wanted = {each.name for each in functions if _is_worthwhile(each) or each.verdict in ("uncertain", "blocked")}
    names = {each.name for each in functions} | keys
    recorder = Recorder(names, (wanted | keys) or None)
    if request.options.export:  # what is exported is often called once, after the training
        named = {name for name in names if f".{name}".endswith(f".{request.options.function}")}
        recorder = Recorder(names, named or None, patient=bool(named), whole_run=False)
    captured = Captured(recorder.recordings)
    with recorder:
        yield captured
    for recording in captured.recordings.values():
        if not recording.calls:  # a cell holds the whole of a loop, but perhaps not all the calls to a function
            recording.total_seconds = time.perf_counter() - recording.began


def run(request: Request, captured: Captured, report: FileReport) -> FileReport:
    """The report with each trial's result in it."""
    with _progress(request) as progress:
        session = Session(request.document, request.namespace, _options(request.options), progress)
        if request.options.call:
            return _try_call(request, session, report)
        return _try_recorded(request, session, captured.recordings, report)


def _options(options: Namespace) -> Options:
    benchmark = options.benchmark or options.xla
    return Options(benchmark, options.xla, options.budget, options.allow_side_effects, options.rtol, options.atol)


def _is_worthwhile(function: FunctionReport) -> bool:
    return function.suggested or function.decorated


def _try_call(request: Request, session: Session, report: FileReport) -> FileReport:
    try:
        require_tensorflow()
        from tf_hybrid_nb.runtime.trial.calls import evaluated, name_of

        calls = evaluated(
            request.options.call, request.namespace, allow_side_effects=session.options.allow_side_effects
        )
    except (ValueError, Refused) as error:
        raise UsageError(str(error)) from None
    name, recording = name_of(calls[0]), Recording(calls)
    hosted = [each for each in report.restructurings if anchor(request.document, each).host == name]
    tried = {id(each): replace(each, trial=session.try_restructuring(each, recording)) for each in hosted}
    report = replace(report, restructurings=tuple(tried.get(id(each), each) for each in report.restructurings))
    function = session.definition_of(recording, (each for each in report.functions if each.name == name))
    if function is None:  # it comes from a library or a module
        function = FunctionReport(name, Place(1, 1, 1, 1), calls[0].decorator is not None, "uncertain", False)
        report = replace(report, functions=(*report.functions, function))
    if hosted and not _is_worthwhile(function):
        return report
    return _with_trial(report, function, _trial_of(request, session, report, function, recording))


def _try_recorded(
    request: Request, session: Session, recordings: dict[str, Recording], report: FileReport
) -> FileReport:
    restructurings, hosts = [], set()
    for each in report.restructurings:
        found = anchor(request.document, each)
        asked = request.index is None or each.place.index == request.index
        if found.key in recordings and (asked or found.host):
            each = replace(each, trial=session.try_restructuring(each, recordings[found.key]))
            hosts.add(found.key)
        elif asked and found.host:
            each = replace(each, trial=_no_call(request, found.host, report))
        elif asked and request.options.no_run:
            each = replace(each, trial=Trial("not-run", "A loop is tried with its cell: leave out `--no-run`."))
        elif asked:
            each = replace(each, trial=session.try_restructuring(each, Recording()))
        if each.trial and request.settings.stretch > 1:
            each = replace(each, trial=replace(each.trial, notes=(*each.trial.notes, _SHORT)))
        restructurings.append(each)
    report = replace(report, restructurings=tuple(restructurings))
    called = {}
    for name, recording in recordings.items():
        namesakes = (each for each in report.functions if each.name == name)
        if recording.calls and (function := session.definition_of(recording, namesakes)):
            called[name] = function
    for function in _chosen(called, recordings, hosts):
        report = _with_trial(report, function, _trial_of(request, session, report, function, recordings[function.name]))
    for function in _uncalled(request, report, recordings):
        report = _with_trial(report, function, _no_call(request, function.name, report))
    return report


def proved_paths(request: Request, report: FileReport) -> set[str]:
    """The names of the slow paths whose repair agrees and, where it was timed, gains."""
    passed = (each for each in report.functions if each.trial and each.trial.repaired and succeeded(each.trial))
    return {path.name for function in passed for path in _slow_paths(request, report, function)}


def _slow_paths(request: Request, report: FileReport, function: FunctionReport) -> list[Finding]:
    """A function that works around Keras's graphs cannot be one itself, but gains by the repair of these."""
    if function.verdict != "blocked" or function.findings:
        return []
    return [each for each in report.slow_paths if each.fix == "safe" and encloses(request.document, function, each)]


def _trial_of(
    request: Request, session: Session, report: FileReport, function: FunctionReport, recording: Recording
) -> Trial:
    paths = _slow_paths(request, report, function)
    if not paths or not (repair := request.fix({each.name for each in paths})).edits:
        return session.try_function(recording, repair_to_try(function))
    trial, rules = session.try_function(recording, repair), " and ".join(sorted({f"`{each.rule}`" for each in paths}))
    return replace(trial, notes=(*trial.notes, f"What was tried is the fix of {rules}. The function stays eager."))


def _chosen(
    called: dict[str, FunctionReport], recordings: dict[str, Recording], hosts: set[str]
) -> list[FunctionReport]:
    """The worthwhile functions, and the outermost repeated ones among those that have nothing to do with them."""
    chosen = {name for name, function in called.items() if _is_worthwhile(function)}
    covered = chosen | hosts
    drivers = {caller for name in covered for caller in recordings[name].callers}
    drivers |= {
        each for name in called for each in recordings[name].callers if len(recordings.get(each, Recording()).calls) < 2
    }
    others = {
        name
        for name, function in called.items()
        if name not in covered | drivers and (not covered or function.verdict in ("uncertain", "blocked"))
    }
    chosen |= {name for name in others if not recordings[name].callers & (others | covered)}
    return [function for name, function in called.items() if name in chosen]


def _uncalled(request: Request, report: FileReport, recordings: dict[str, Recording]) -> list[FunctionReport]:
    """What the user expected to see tried."""
    latest = {function.name: function for function in report.functions}.values()
    own = [each for each in latest if request.defines(each) and each.verdict != "no-tensors"]
    worthwhile = [each for each in own if _is_worthwhile(each) and each.name not in recordings]
    if worthwhile or tried_in(report):
        return worthwhile
    if not own:
        raise UsageError(
            why_trials_are_off() or f"There is no call to try. Give one, such as {_advice(request, 'step(x, y)')}."
        )
    return own


def _no_call(request: Request, name: str, report: FileReport) -> Trial:
    if reason := why_trials_are_off():
        return Trial("not-run", reason)
    example = next((each.example_call for each in reversed(report.functions) if each.name == name), None)
    reason = "There is no call to try it on" if request.index is None else "The cell made no eager call to it"
    return Trial("not-run", f"{reason}. Give one: {_advice(request, example or name.rpartition('.')[2] + '(…)')}.")


def _advice(request: Request, call: str) -> str:
    option = "--benchmark" if request.options.benchmark else "--verify"
    return f"`%hybridize {option} {call}`" if request.index is None else f'`%%hybridize {option} --call "{call}"`'


def _with_trial(report: FileReport, function: FunctionReport, trial: Trial) -> FileReport:
    return replace(
        report, functions=tuple(judged(each, trial) if each is function else each for each in report.functions)
    )


@contextmanager
def _progress(request: Request) -> Iterator[Progress]:
    """A bar that appears with the first trial and is gone after the last. A terminal cannot update one."""
    from tf_hybrid_nb.render.trial import progress_bundle

    publish = request.shell.display_pub.publish
    transient = {"display_id": f"tf-hybrid-nb-trial-{time.time_ns()}"}
    shown = False

    def show(message: str, done: float) -> None:
        nonlocal shown
        if hasattr(request.shell, "kernel"):
            publish(progress_bundle(message, done), transient=transient, update=shown)
            shown = True

    try:
        yield show
    finally:
        if shown:
            publish({"text/plain": "", "text/html": ""}, transient=transient, update=True)
