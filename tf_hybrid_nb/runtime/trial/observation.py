"""Run one side of a trial from the start, and note everything that it did."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from types import GeneratorType
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.internals import execution, patches
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.arrays import Unlocked
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.sandbox.graphs import Graphs
from tf_hybrid_nb.runtime.sandbox.summaries import Summary
from tf_hybrid_nb.runtime.trial import chance
from tf_hybrid_nb.runtime.trial.calls import Call
from tf_hybrid_nb.runtime.trial.coverage import Coverage
from tf_hybrid_nb.runtime.trial.leaves import Leaves, flatten
from tf_hybrid_nb.runtime.trial.pinning import Pins
from tf_hybrid_nb.runtime.trial.subject import Subject

_MAX_YIELDED = 1000


@dataclass(frozen=True)
class Called:
    result: Leaves
    printed: str
    summaries: list[Summary]
    error: Exception | None = None


@dataclass(frozen=True)
class Change:
    label: str
    before: Leaves
    after: Leaves
    steps: int = 0  # after which Python state was like this


@dataclass
class Run:
    graphs: Graphs
    pins: Pins
    calls: list[Called] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)  # of those calls in the program
    steps: int = 0
    traces: Counter[object] = field(default_factory=Counter)  # but for calls that were picked for being unusual
    ran_ops: bool = False
    froze_the_clock: bool = False  # known only where the clocks were hurried
    variables: dict[object, Change] = field(default_factory=dict)  # those that changed, by identity
    created: list[Change] = field(default_factory=list)
    state: dict[object, Change] = field(default_factory=dict)
    streams: dict[str, str] = field(default_factory=dict)  # Python's and NumPy's that moved, and where to
    repeated_a_seed: bool = False

    @property
    def devices(self) -> list[str]:
        """Where the results were computed and the updated variables live, such as "GPU:0"."""
        groups = [call.result for call in self.calls] + [change.after for change in self.variables.values()]
        names = {leaf.device for leaves in groups for leaf in leaves.values() if leaf.device}
        return sorted({name.rpartition("device:")[2] for name in names})


@dataclass(frozen=True)
class Conditions:
    """How a run is set up. The defaults are those of the two runs that are compared."""

    pinned: bool = True
    warm_up: Callable[[], None] = lambda: None  # runs first, unobserved
    jitter: Jitter | None = None
    hurried: bool = False  # its clocks run fast
    salt: int = 0  # other than 0, its random numbers are others
    coverage: Coverage | None = None


def observe(
    box: Sandbox,
    subject: Subject,
    conditions: Conditions,
    graphs: Graphs | None,
    makes: Callable[[int, Run, float], bool],
) -> Run:
    """Run the candidate with its `graphs`, or else the original. `makes` is asked before each call."""
    box.reset()
    created: list[Any] = []
    with execution.noting_new_variables(created):
        conditions.warm_up()
    box.transcript.take()
    box.summaries.take()
    run = Run(graphs or Graphs(), Pins(box.user_seed, pinned=conditions.pinned, salt=conditions.salt))
    box.graphs = run.graphs
    program, started = (subject.graph if graphs else subject.eager)(box), time.perf_counter()
    _vary(box, conditions, run)
    jitter, reached = conditions.jitter, [box.reach.objects[key] for key in box.reach.variables]
    box.between_steps = lambda: jitter.move([*reached, *created]) if jitter else None
    for position, call in enumerate(program.calls):
        if position == min(subject.late, default=None):  # what came between may overwrite a difference
            _note_state(box, run, len(run.calls))
        for intervention in subject.interventions[position] if position < len(subject.interventions) else ():
            intervention.repeat()
        if not makes(position, run, time.perf_counter() - started):
            continue
        box.between_steps()
        if jitter and isinstance(call, Call):
            call = replace(call, args=tuple(map(jitter.moved, call.args)))
        traces = run.graphs.traces.copy()
        with execution.noting_new_variables(created), run.pins.applied():
            run.calls.append(_called(box, call, run, conditions.coverage))
        run.positions.append(position)
        run.repeated_a_seed |= run.pins.repeated_a_seed()
        if position not in subject.late & subject.rare:
            run.traces += run.graphs.traces - traces
    box.between_steps = lambda: None
    run.steps = program.steps(len(run.calls))
    run.created = [Change(name := _variable_name(variable), {}, flatten(variable, name)) for variable in created]
    _note_variables(box, run)
    _note_state(box, run, run.steps)
    return run


def _vary(box: Sandbox, conditions: Conditions, run: Run) -> None:
    def note_reading() -> None:
        run.froze_the_clock |= not tf.executing_eagerly()

    if conditions.hurried:
        chance.hurry_clocks(box.reach, note_reading)
    for number, (slot, _) in enumerate(box.snapshot if conditions.salt else ()):
        if isinstance(slot, slots.Stream):
            chance.reseed(slot.target, conditions.salt * 1000 + number)


def _called(box: Sandbox, call: Callable[[], Any], run: Run, coverage: Coverage | None) -> Called:
    def note_op(_: object) -> None:
        run.ran_ops |= patches.is_trials_own_thread()

    try:
        with (
            execution.before_each_op(note_op),
            coverage.watching() if coverage else nullcontext(),
            box.running(),
        ):
            result = call()
            if isinstance(result, GeneratorType):
                result = [item for item, _ in zip(result, range(_MAX_YIELDED), strict=False)]
    except (Refused, Unlocked):
        raise
    except Exception as error:
        box.refuse_if_caused(error)
        return Called({}, box.transcript.take(), box.summaries.take(), error)
    return Called(flatten(result, "result"), box.transcript.take(), box.summaries.take())


def _note_variables(box: Sandbox, run: Run) -> None:
    for slot, saved in box.snapshot:
        if isinstance(slot, slots.Value):
            is_counter = slots.spelt(slot.path).endswith(execution.BATCH_COUNTERS)
            if saved is not slots.MISSING and not is_counter and not _same_tensor(saved, now := slot.read()):
                label = _variable_name(slot.target, slot.path)
                run.variables[id(slot.target)] = Change(label, flatten(saved, label), flatten(now, label))


def _note_state(box: Sandbox, run: Run, steps: int) -> None:
    known, streams = box.reach.objects, set()
    for slot, saved in box.snapshot:
        for path, before, after in slot.changes(saved) if slot.visible else ():
            label = slots.spelt(path)
            if isinstance(slot, slots.Stream):
                run.streams |= {} if slot.key in streams else {label: after}
                streams.add(slot.key)
            elif not isinstance(slot, slots.LibraryAttributes) or path[2] in slot.shown:
                leaves = flatten(before, label, known), flatten(after, label, known)
                run.state[id(slot), label, steps] = Change(label, *leaves, steps)


def _same_tensor(first: Any, second: Any) -> bool:
    if not first.dtype.is_numpy_compatible or second is slots.MISSING:
        return True
    return bool(first.shape == second.shape and np.array_equal(first, second))


def _variable_name(variable: Any, path: slots.Path = "") -> str:
    """The user's own expression for it where there is one; else its name, which Keras makes a path."""
    spelt = slots.spelt(path)
    return spelt if spelt and "._" not in spelt and ":" not in spelt else str(variable.name).rpartition(":")[0]


class Jitter:
    """Moves floats by a few units in their last place, to see how far rounding alone carries the results."""

    def __init__(self, size: float, seed: int) -> None:
        self._size = size
        self._generator = np.random.default_rng(seed)

    def move(self, variables: Iterable[Any]) -> None:
        for variable in variables:
            if variable.dtype.is_floating and execution.is_live_variable(variable):
                with suppress(tf.errors.OpError):  # it has no value yet
                    execution.write_variable(variable, self.moved(execution.read_variable(variable)))

    def moved(self, value: Any) -> Any:
        if not isinstance(value, tf.Tensor) or tf.is_symbolic_tensor(value) or not value.dtype.is_floating:
            return value
        array = np.array(value)
        size = 1e-15 if array.dtype == np.float64 else self._size
        moved = array * (1 + size * self._generator.uniform(-1, 1, array.shape))
        # Whole numbers are counters, labels and masks, which code tests for equality.
        return tf.constant(np.where(array == np.round(array), array, moved).astype(array.dtype))
