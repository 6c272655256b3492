"""The user's other threads go on during a trial. What they use is left alone, and a trial that needs it is refused."""

from __future__ import annotations

import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

from tf_hybrid_nb.runtime.internals import execution, patches
from tf_hybrid_nb.runtime.origins import is_user_file, is_user_module
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox import slots
from tf_hybrid_nb.runtime.sandbox.reach import Reach, Use

_WORK = ("_target", "_args", "_kwargs", "function", "args", "kwargs")  # of a `Thread` and of a `Timer`
_LONGEST_WAIT_SECONDS = 60


class Bystanders:
    """What they use is read from their code. Their ops are watched too, since a pool's next task is not in sight."""

    def __init__(self) -> None:
        self._reach = _reach_of(patches.other_threads())
        self.used = self._reach.used
        self._variables: dict[int, tuple[slots.Value, bool]] = {}  # by handle, and whether the trial uses it
        self._contested: slots.Slot | None = None
        self._over = threading.Event()
        self._stack = ExitStack()

    def __enter__(self) -> Bystanders:
        self._stack.callback(self._over.set)
        if patches.other_threads():
            self._stack.enter_context(execution.before_each_op(self._see, of_bystanders=True))
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def refuse_if_sharing(self, roots: list[tuple[str, Any]]) -> None:
        if self.used:
            reach = Reach()
            reach.extend(roots)
            self.without_theirs([], reach)

    def without_theirs(self, found: list[slots.Slot], ours: Reach) -> list[slots.Slot]:
        """The slots that the trial may put back. Raises `Refused` where it would be in the other threads' way."""
        for key, slot in ours.used.items() if self.used else ():
            if key in self.used and self._is_contested(slot, self.used[key], ours):
                raise _refusal(slot)
        kept = [each for each in found if each.key not in self.used or (_holds_names(each) and each.key in ours.used)]
        for slot in kept:
            if isinstance(slot, slots.Value):
                self._variables[id(execution.handle_of(slot.target))] = slot, slot.key in ours.used
        return kept

    def check(self) -> None:
        if self._contested is not None:
            raise _refusal(self._contested)

    def _is_contested(self, slot: slots.Slot, other: slots.Slot, ours: Reach) -> bool:
        """Any call may change a container. A name changes only where code assigns to it."""
        theirs = self._reach
        if not _holds_names(slot):
            return slot.visible or other.visible or isinstance(slot, slots.Value | slots.Position)
        if isinstance(slot, slots.Attributes):
            return not (theirs.stored_names | (ours.stored_names & theirs.attribute_names)).isdisjoint(slot.read())
        return slots.spelt(slot.path).rpartition(".")[2] in theirs.stored_names | ours.stored_names

    def _see(self, inputs: Iterable[Any]) -> None:
        for slot, is_ours in filter(None, (self._variables.get(id(each)) for each in inputs)):
            if is_ours:
                self._contested = slot
                self._over.wait(_LONGEST_WAIT_SECONDS)  # until the trial has stopped and put the variable back
            else:
                slot.leave()


def _holds_names(slot: slots.Slot) -> bool:
    return isinstance(slot, slots.Attributes | slots.Global | slots.Field)


def _refusal(slot: slots.Slot) -> Refused:
    return Refused(
        f"Another thread uses `{slots.spelt(slot.path)}` too, and putting that back would undo the thread's work. "
        "Try again when the thread has ended."
    )


def _reach_of(threads: list[threading.Thread]) -> Reach:
    reach, frames = Reach(), sys._current_frames()
    reach.extend((root for thread in threads for root in _work_of(thread)), Use.INTERNAL)
    for thread in threads:
        for frame, _ in traceback.walk_stack(frames[thread.ident]) if thread.ident in frames else ():
            if is_user_file(frame.f_code.co_filename) and frame.f_code.co_filename != "<string>":
                reach.add_code(frame.f_code, frame.f_globals)
                reach.extend(list(frame.f_locals.items()) if frame.f_locals is not frame.f_globals else [])
    return reach


def _work_of(thread: threading.Thread) -> Iterator[tuple[str, Any]]:
    yield from ((thread.name, vars(thread).get(name)) for name in _WORK)
    if is_user_module(type(thread).__module__):
        yield thread.name, thread
