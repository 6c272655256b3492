"""Run the user's code, and leave no trace of it."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, Literal

import tensorflow as tf

from tf_hybrid_nb.runtime.guard import unwatched
from tf_hybrid_nb.runtime.internals import execution, patches, strategies
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox import datasets, displays, effects, selfcheck, slots
from tf_hybrid_nb.runtime.sandbox.arrays import Arrays, Unlocked
from tf_hybrid_nb.runtime.sandbox.bystanders import Bystanders
from tf_hybrid_nb.runtime.sandbox.graphs import Graphs
from tf_hybrid_nb.runtime.sandbox.interrupts import Interrupts
from tf_hybrid_nb.runtime.sandbox.outlets import Outlets
from tf_hybrid_nb.runtime.sandbox.output import Transcript
from tf_hybrid_nb.runtime.sandbox.reach import Reach
from tf_hybrid_nb.runtime.sandbox.snapshot import Snapshot, all_variables, shared_state
from tf_hybrid_nb.runtime.sandbox.summaries import Summaries

OUT_OF_MEMORY = (MemoryError, tf.errors.ResourceExhaustedError)


class Sandbox:
    """Puts back, on leaving, all that the roots reach. A root may be a pair of a name, for messages, and a value.

    `rewind` is an earlier snapshot to start from. With `seed=None`, draws and traces are unseeded. A `throwaway` one is
    for work that keeps no trace and goes through `attempt`: it records summaries, log lines and drawing, and copies
    large arrays on demand.
    """

    def __init__(
        self,
        roots: Iterable[Any],
        *,
        allow_side_effects: bool = False,
        rewind: Snapshot | None = None,
        seed: Literal["scratch"] | None = "scratch",
        throwaway: bool = False,
    ) -> None:
        self.reach = Reach()
        self.snapshot = Snapshot()
        self.graphs = Graphs()
        self.summaries = Summaries()
        self.outlets = Outlets(lambda text: self.transcript.write(text))
        self.between_steps: Callable[[], None] = lambda: None  # for a loop under trial to call
        self.user_seed = execution.global_seed()
        self._roots = [root if _is_named(root) else ("an argument", root) for root in roots]
        self._allow_side_effects = allow_side_effects
        self._rewind = rewind
        self._seeded = seed is not None
        self._throwaway = throwaway
        self._arrays = Arrays(on_demand=throwaway, locking=not allow_side_effects)
        self._interrupts = Interrupts()
        self._kept_globals: set[tuple[int, str]] = set()
        self._datasets: list[tuple[Any, bytes]] = []

    def __enter__(self) -> Sandbox:
        if not tf.executing_eagerly() or tf.config.functions_run_eagerly():
            raise Refused("Graphs cannot be tried while eager execution is off or `run_functions_eagerly` is on.")
        with ExitStack() as stack:
            stack.enter_context(self._interrupts.held())
            stack.enter_context(unwatched())
            stack.enter_context(patches.telling_threads_apart())
            selfcheck.require()
            self._bystanders = stack.enter_context(Bystanders())
            if self._rewind is not None:
                self._bystanders.refuse_if_sharing(self._roots)
                stack.enter_context(self._rewind.revisited(self._bystanders.used))
            stack.callback(self._arrays.unlock)
            self._survey(self._roots)
            self.snapshot.add(self._to_copy([*shared_state(self.reach), *all_variables(self.reach), *self.reach.slots]))
            stack.callback(self.snapshot.restore)
            self.transcript = Transcript()
            stack.callback(self.transcript.close)
            stack.enter_context(execution.redirecting_functions(lambda *use: self.graphs.call(*use)))
            stack.enter_context(execution.scratch_seed(secrets.randbelow(1 << 30) + 1 if self._seeded else None))
            self._copy_datasets()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self.graphs, self.snapshot = Graphs(), Snapshot()  # the copies go as soon as they are put back
        self._stack.__exit__(*error)

    def reset(self) -> None:
        """Go back to the start, with nothing traced."""
        self._interrupts.check()
        self.snapshot.restore()
        self.graphs = Graphs()
        self.transcript.take()
        self.summaries.take()
        self._copy_datasets()

    def attempt[T](self, work: Callable[[], T]) -> T:
        """Do the work, and do it again from the start if it stopped at an array that had not been copied."""
        while True:
            try:
                return work()
            except Unlocked:
                self.reset()

    def include(self, thing: Any, name: str = "the rewrite") -> None:
        """Also put back what this reaches, which is about to be used."""
        copied = len(self._datasets)
        further = self._survey([(name, thing)])
        for slot in further:
            slot.visible = False
        self.snapshot.add(self._to_copy(further))
        for dataset, definition in self._datasets[copied:]:
            execution.redirect_dataset(dataset, definition)

    def keep_globals(self, namespace: dict[str, Any], names: Iterable[str]) -> None:
        """Also put back these names, which the trial itself is about to bind."""
        fresh = {(id(namespace), name) for name in names} - self._kept_globals
        self._kept_globals |= fresh
        self.snapshot.add(slots.Global((namespace, name), name) for _, name in fresh)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Surrounds each use of the user's code: it can be interrupted, prints nothing, and does nothing for good."""
        self._interrupts.check()
        caches = [(function, slots.spelt(path)) for function, path in self.reach.caches]
        outlets = [(outlet, slots.spelt(path)) for outlet, path in self.reach.outlets]
        notes_outlets = self._throwaway and not self._allow_side_effects
        with (
            self.transcript.collecting(),
            displays.undrawn(lambda items: self.include(items, "the items of a progress bar")),
            self.summaries.recording() if self._throwaway else nullcontext(),
            nullcontext() if self._allow_side_effects else effects.forbidden(caches),
            self.outlets.noted(outlets, self.reach.attribute_names) if notes_outlets else nullcontext(),
        ):
            self._interrupts.allow(sys._getframe(2))
            try:
                yield
            finally:
                self._interrupts.allow(None)
                self._interrupts.check()  # AutoGraph turns an interrupt into an error of its own
                self._bystanders.check()

    def refuse_if_caused(self, error: BaseException) -> None:
        """An error that the sandbox itself may have brought about is no fault of the code."""
        traced = execution.traced_error(error)
        if isinstance(error, OUT_OF_MEMORY) or (traced and traced[0].startswith("MemoryError")):
            raise Refused.out_of_memory() from None
        if (copies := self._arrays.unlock_for(error)) is not None:
            self.snapshot.add(copies)
            raise Unlocked

    def _to_copy(self, found: list[slots.Slot]) -> list[slots.Slot]:
        return self._arrays.lock_or_pass(self._bystanders.without_theirs(found, self.reach), self.reach)

    def _survey(self, roots: list[tuple[str, Any]]) -> list[slots.Slot]:
        """Walk on from these roots. Returns the state that was not known before."""
        reach = self.reach
        known_slots, known_datasets = len(reach.slots), len(reach.datasets)
        reach.extend(roots)
        for strategy in filter(None, [strategies.in_scope(), *reach.strategies]):
            if not strategies.is_local(strategy):
                raise Refused(
                    f"It runs under a `{type(strategy).__name__}`, whose state a trial cannot put back. "
                    "Trials work under `MirroredStrategy` and `OneDeviceStrategy`."
                )
        if reach.obstacles and not self._allow_side_effects:
            raise Refused.irreversible(reach.obstacles[0])
        if reach.outlets and not (self._throwaway or self._allow_side_effects):
            raise Refused.irreversible(f"It uses `{slots.spelt(reach.outlets[0][1])}`, a file or part of a figure")
        for dataset, path in reach.datasets[known_datasets:]:
            try:
                if datasets.is_random(dataset):
                    self._datasets.append((dataset, datasets.private_definition(dataset)))
            except Exception:
                if not self._allow_side_effects:
                    raise Refused.irreversible(f"It moves the shuffle order of `{slots.spelt(path)}`") from None
        return reach.slots[known_slots:]

    def _copy_datasets(self) -> None:
        for dataset, definition in self._datasets:
            execution.redirect_dataset(dataset, definition)


def _is_named(root: object) -> bool:
    return type(root) is tuple and len(root) == 2 and type(root[0]) is str
