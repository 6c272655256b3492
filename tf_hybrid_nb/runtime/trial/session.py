"""Trials of what a report lists, on the live objects of a namespace. Imports TensorFlow only when one runs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import FunctionReport, Place, Repair, Restructuring, Trial
from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.support import require_tensorflow
from tf_hybrid_nb.runtime.trial.anchors import anchor
from tf_hybrid_nb.runtime.trial.capture import Recording
from tf_hybrid_nb.runtime.trial.options import Options, Progress

if TYPE_CHECKING:
    from tf_hybrid_nb.runtime.trial.subject import Subject


@dataclass(frozen=True)
class Session:
    document: Document
    namespace: dict[str, Any]
    options: Options
    progress: Progress = lambda message, done: None

    def try_function(self, recording: Recording, repair: Repair | None) -> Trial:
        """`repair` is the rewrite to try; without one, a bare `tf.function` is."""

        def subject() -> Subject:
            from tf_hybrid_nb.runtime.trial.functions import function_subject
            from tf_hybrid_nb.runtime.trial.installing import Rewrite

            return function_subject(
                recording.calls, Rewrite.of(self.document, repair, self.namespace) if repair else None
            )

        return self._run(subject, recording, repair)

    def try_restructuring(self, restructuring: Restructuring, recording: Recording) -> Trial:
        if anchor(self.document, restructuring).loop is None:
            return self.try_function(recording, restructuring.repair)

        def subject() -> Subject:
            from tf_hybrid_nb.runtime.trial.loops import loop_subject

            return loop_subject(self.document, restructuring, self.namespace, next(iter(recording.calls), None))

        return self._run(subject, replace(recording, total_calls=None), restructuring.repair)

    def _run(self, make: Callable[[], Subject], recording: Recording, repair: Repair | None) -> Trial:
        try:
            require_tensorflow()
            from tf_hybrid_nb.runtime.trial.running import run_trial

            subject = replace(
                make(),
                locate=Locator(self.document),
                start=recording.start,
                changes=repair.changes if repair else (),
                total_calls=recording.total_calls,
                total_seconds=recording.total_seconds,
            )
        except Refused as refusal:
            return Trial("not-run", str(refusal))
        return run_trial(subject, self.options, self.progress)

    def definition_of(self, recording: Recording, namesakes: Iterable[FunctionReport]) -> FunctionReport | None:
        """Of the definitions with the recorded function's name, the one that ran."""
        functions = list(namesakes)
        code = getattr(inspect.unwrap(recording.calls[0].function), "__code__", None)
        place: Place | None = code and Locator(self.document)(code.co_filename, code.co_firstlineno)
        below = [
            each for each in functions if place and each.place.index == place.index and each.place.line >= place.line
        ]
        return below[0] if below else functions[-1] if functions else None


def repair_to_try(function: FunctionReport) -> Repair | None:
    repair = function.conversion if function.verdict in ("fixable", "uncertain") else None
    return None if repair and repair.across_files else repair
