"""Does the graph do what the eager code does?"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from tf_hybrid_nb.report import Outcome, Trial
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.sandbox.graphs import Graphs
from tf_hybrid_nb.runtime.sandbox.slots import spelt
from tf_hybrid_nb.runtime.trial import chance
from tf_hybrid_nb.runtime.trial.comparison import Comparison, Difference, frozen_results, stream_differences
from tf_hybrid_nb.runtime.trial.controls import Controls, is_noise, not_compared
from tf_hybrid_nb.runtime.trial.coverage import Coverage
from tf_hybrid_nb.runtime.trial.errors import explain
from tf_hybrid_nb.runtime.trial.observation import Conditions, Run, observe
from tf_hybrid_nb.runtime.trial.options import MIN_CALLS, Options
from tf_hybrid_nb.runtime.trial.pinning import Pins
from tf_hybrid_nb.runtime.trial.privacy import Private
from tf_hybrid_nb.runtime.trial.subject import Subject
from tf_hybrid_nb.runtime.trial.tolerance import Tolerance, precisions
from tf_hybrid_nb.units import counted

RETRACE_LIMIT = 5
NO_GRAPH_REACHED = "These calls never reached a graph, so they prove nothing."
NO_WORK_REACHED = "These calls do no work on tensors, so they prove nothing."


@dataclass(frozen=True)
class Verified:
    trial: Trial
    eager: Run
    graph: Run | None = None

    @property
    def tracing_seconds(self) -> float:
        return self.graph.graphs.tracing_seconds if self.graph else 0.0


class Verification:
    def __init__(self, box: Sandbox, subject: Subject, options: Options) -> None:
        self._box = box
        self._subject = subject
        self._options = options
        self._private = Private(*(value for _, value in subject.roots))
        self._pinned = True
        self._warm = False
        self._eager: Run | None = None
        function = subject.first_call and inspect.unwrap(subject.first_call.function)
        self._coverage = Coverage(getattr(function, "__code__", None), box.refuse_if_caused)

    def graphs(self, xla: bool) -> Graphs:
        """XLA is for the functions that the candidate adds, not for those that the original calls too."""
        existing = self._baseline().graphs.traces
        return Graphs(lambda name: xla and name not in existing)

    def verify(self, *, xla: bool = False) -> Verified:
        verified = self._attempt(xla)
        outcome, eager, graph = verified.trial.outcome, verified.eager, verified.graph
        drew = any(run.pins.stateful or run.pins.stateless for run in (eager, graph) if run)
        reordered = outcome == "differs" and (eager.pins.stateful or eager.streams or xla)
        unliftable = outcome == "raises" and xla and eager.pins.stateful
        if eager.created and (reordered or unliftable) and not self._warm:
            # Tracing runs every initialiser before any other draw, and so hands out the numbers in another order.
            # Under XLA, an initialiser cannot read the pins' counter at all. So build first, and compare from there.
            self._warm, self._eager = True, None
            return self.verify(xla=xla)
        if outcome in ("raises", "fails-eagerly") and drew and self._pinned and not xla:
            # A pinned draw is made of other ops, which a few transformations reject.
            self._pinned, self._eager = False, None
            return self.verify(xla=xla)
        return verified

    def _observe(self, makes: Callable[[int, Run, float], bool], graphs: Graphs | None = None, **varied: Any) -> Run:
        conditions = Conditions(self._pinned, self._warm_up, **varied)

        def attempt() -> Run:
            return observe(self._box, self._subject, conditions, graphs and graphs.afresh(), makes)

        return self._box.attempt(attempt)

    def _again(self, graphs: Graphs | None = None, **varied: Any) -> Run:
        """The calls that the first eager run made, up to one that fails only now."""
        eager = self._baseline()

        def makes(position: int, run: Run, seconds: float) -> bool:
            done = len(run.calls)
            return position in eager.positions and not (
                done and run.calls[-1].error and not eager.calls[done - 1].error
            )

        return self._observe(makes, graphs, **varied)

    def _warm_up(self) -> None:
        if self._warm:
            call = self._subject.eager(self._box).calls[0]
            with Pins(self._box.user_seed).applied(), suppress(Exception), self._box.running():
                call()

    def _baseline(self) -> Run:
        rare = self._subject.rare

        def makes(position: int, run: Run, seconds: float) -> bool:
            return position in rare or len(set(run.positions) - rare) < MIN_CALLS or seconds <= self._options.budget / 4

        if self._eager is None:
            self._eager = self._observe(makes, coverage=self._coverage)
            self._controls = Controls(self._subject, self._eager, self._again)
        return self._eager

    def _attempt(self, xla: bool) -> Verified:
        eager = self._baseline()
        failures = [call.error for call in eager.calls if call.error]
        if len(failures) == len(eager.calls):
            return Verified(self._failed("fails-eagerly", "It also fails eagerly", failures[0]), eager)
        if not eager.steps:
            return Verified(
                Trial("not-run", "The loop makes no step from the present state. Try it with its cell."), eager
            )
        graph = self._again(self.graphs(xla))
        trial = self._errors(eager, graph, xla) or self._compared(eager, graph, xla)
        if trial.outcome == "agrees":
            trial = self._with_coverage(self._traces(trial, eager, graph, xla), eager)
        devices = ", ".join(graph.devices or eager.devices) or None
        traces = self._most_traces(eager, graph)
        trial = replace(trial, device=devices, calls=eager.steps, traces=max(trial.traces, traces))
        return Verified(trial, eager, graph)

    def _failed(self, outcome: Outcome, opening: str, error: Exception) -> Trial:
        failure = explain(error, self._subject.locate, graph=outcome == "raises", censor=self._private.masked)
        return Trial(outcome, f"{opening}: {failure.message}.", place=failure.place, excerpt=failure.excerpt)

    def _errors(self, eager: Run, graph: Run, xla: bool) -> Trial | None:
        for number, (expected, actual) in enumerate(zip(eager.calls, graph.calls, strict=False), 1):
            if actual.error and not expected.error:
                opening = "It does not compile" if xla else f"The {self._graph} raises"
                return self._failed("raises", opening + f" in call {number}" * (number > 1), actual.error)
            if expected.error and not actual.error:
                return self._failed(
                    "differs", f"Call {number} succeeds in the graph, but raises eagerly", expected.error
                )
            if actual.error and not isinstance(actual.error, type(expected.error)):
                opening = (
                    f"Call {number} raises `{type(expected.error).__name__}` eagerly, and in the graph an error that "
                    "a handler for it would not catch"
                )
                return self._failed("differs", opening, actual.error)
        return None

    @property
    def _graph(self) -> str:
        return "rewritten code" if self._subject.repaired else "graph"

    def _compared(self, eager: Run, graph: Run, xla: bool) -> Trial:
        tolerance = Tolerance(self._options.rtol, self._options.atol, precisions(graph.graphs.float_types()))
        comparison, draws = Comparison(self._subject, tolerance), self._other_draws(eager, graph, xla)
        found = [] if draws else list(stream_differences(eager, graph, self._subject.unit))
        found = found or list(comparison.differences(eager, graph))
        if certain := next((each for each in found if each.topic is None and each.key is None), None):
            return Trial("differs", certain.message)
        if draws and xla:  # no eager run can draw as XLA does, and the plain graph has been compared
            left = [each for each in found if each.topic is None]
        else:
            left = self._controls.beyond_chance(found, tolerance, self.graphs(xla) if draws else None)
        noise = self._controls.noise(left, tolerance) if all(each.key for each in left) else {}
        real = [each for each in left if not is_noise(each, noise)]
        kept = set(map(id, left))
        exempt = [each for each in found if id(each) not in kept]
        real = sorted(real, key=lambda each: each.key is not None) or self._frozen(eager, graph, exempt, xla)
        if real:
            return Trial("differs", real[0].message + (self._stale_names(real[0]) or _state_behind(real)))
        clock = not draws and chance.reads_clock(self._box.reach)
        cause = draws or ("it reads the clock" if clock else "two eager runs differ there too")
        compared = not any(draws or each.of_tensor for each in exempt)
        notes = [f"Not compared: {not_compared(exempt)}, since {cause}."] if exempt else []
        if left:
            notes.append("Some values differ by amplified rounding. Two eager runs that round differently do too.")
            compared &= not any(_is_wild(each, noise) for each in left)
        if failed := sum(call.error is not None for call in eager.calls):
            notes.append(f"{failed} of the calls raise the same kind of error eagerly and in the graph.")
        message = f"The {self._graph} agrees with eager over {counted(eager.steps, self._subject.unit)}"
        message += "." if compared else ", but some values were not compared."
        return Trial("agrees", message, notes=(*notes, *comparison.notes), values_compared=compared)

    def _frozen(self, eager: Run, graph: Run, exempt: list[Difference], xla: bool) -> list[Difference]:
        """What cannot be compared may still be seen to stand still."""
        labels, clock = {each.topic.label for each in exempt if each.topic}, chance.reads_clock(self._box.reach)
        tensors = [each.topic.label for each in exempt if each.topic and each.of_tensor]
        if (
            clock
            and tensors
            and not self._other_draws(eager, graph, xla)
            and self._controls.froze_clock(self.graphs(xla))
        ):
            return [Difference(f"`{tensors[0]}` depends on the clock, which a graph reads only while it is traced.")]
        return [*frozen_results(eager, graph, lambda label, leaf: label in labels or (clock and leaf.kind == "number"))]

    def _stale_names(self, difference: Difference) -> str:
        consecutive = self._subject.interventions[: min(self._subject.late, default=None)]
        names = {f"`{spelt(each.path)}`": None for group in consecutive for each in group}
        if not names or not difference.key or difference.key[:2] == ("result", 1):
            return ""
        return f" Between calls the caller changes {', '.join(list(names)[:3])}, which a graph reads only while traced."

    def _other_draws(self, eager: Run, graph: Run, xla: bool) -> str | None:
        """Why the two runs cannot have had the same random numbers."""
        moved = eager.streams != graph.streams
        if moved and self._subject.changes and (graph.pins.stateful or graph.pins.stateless):
            return "the repair draws from another random stream"
        if not moved and (eager.pins.unpinned or graph.pins.unpinned or (xla and graph.pins.unpinned_under_xla)):
            return "it makes random draws that cannot be pinned"
        return None

    def _most_traces(self, eager: Run, graph: Run) -> int:
        return max((count for name, count in graph.traces.items() if count > eager.traces[name]), default=0)

    def _traces(self, trial: Trial, eager: Run, graph: Run, xla: bool) -> Trial:
        if not graph.graphs.traces:
            return Trial("not-run", NO_GRAPH_REACHED)
        traces, steps = self._most_traces(eager, graph), graph.steps
        if MIN_CALLS <= traces < RETRACE_LIMIT and traces == steps:  # time cut the run short while it was still tracing
            longer = self._observe(lambda _, run, seconds: len(run.calls) < RETRACE_LIMIT, self.graphs(xla))
            traces, steps = self._most_traces(eager, longer), longer.steps
        count = f"{traces} times in {steps} {self._subject.unit}s"
        if traces >= RETRACE_LIMIT:
            message = (
                f"The results agree, but it was traced {count}. Each new Python value, object or shape among the "
                "arguments costs a trace: pass tensors, or give an `input_signature`."
            )
            return replace(trial, outcome="retraces", message=message, traces=traces)
        return replace(trial, notes=(*trial.notes, f"It was traced {count}.")) if traces > 2 else trial

    def _with_coverage(self, trial: Trial, eager: Run) -> Trial:
        if (lines := self._coverage.unreached(self._subject.locate)) is None:
            return trial
        if not eager.ran_ops:
            trial = Trial("not-run", NO_WORK_REACHED)
        return replace(trial, notes=(*trial.notes, f"No tried call reached {lines} of `{self._subject.name}`."))


def _state_behind(real: list[Difference]) -> str:
    """A result that differs is often the effect of Python state that does."""
    parts = [each.key[0] if each.key else None for each in real]
    return f" {real[parts.index('state')].message}" if parts[0] == "result" and "state" in parts else ""


def _is_wild(difference: Difference, noise: dict[object, float]) -> bool:
    """A first result so noisy that nothing is left to compare, unlike a gradient that is all but zero."""
    is_first = difference.key is not None and difference.key[:2] == ("result", 1)
    return is_first and noise.get(difference.key, 0.0) > max(0.01 * difference.scale, 100 * difference.allowed)
