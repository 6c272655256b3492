"""Try every rewrite of a notebook on the notebook's own calls, while a client executes the original.

The client sends `request(...)` to a `Rehearsal` in the kernel, asks `after_cell()` after each cell and `answer()` after
the last, and reads the answers with `finished` and `merged`. Both are JSON text.
"""

from __future__ import annotations

import json
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.report import Edit, FileReport, FunctionReport, Place, Promotion, Repair, Restructuring, Timing, Trial
from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.trial.anchors import anchor
from tf_hybrid_nb.runtime.trial.capture import Recorder, Recording
from tf_hybrid_nb.runtime.trial.options import Options
from tf_hybrid_nb.runtime.trial.session import Session, repair_to_try, why_trials_are_off
from tf_hybrid_nb.runtime.trial.verdicts import accepted, judged, with_xla

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["Rehearsal", "accepted", "finished", "merged", "request", "with_xla"]

# Calls are counted up to here, to tell whether tracing pays back. More than that always do.
_COUNTED_CALLS = 2000
_NEVER_RAN = Trial("not-run", "The notebook never ran it, so there was nothing to try it on.")
Entry = FunctionReport | Restructuring


def request(document: Document, report: FileReport, **options: Any) -> str:
    """`options` are the fields of `trial.options.Options`."""
    return json.dumps(
        {
            "cells": [asdict(cell) for cell in document.cells],
            "base": str((document.base or document.folder or Path()).absolute()),
            "options": asdict(Options(**options)),
            "entries": [asdict(entry) for entry in _entries(report)],
        }
    )


def finished(answer: str) -> bool:
    """Whether running more cells can add nothing."""
    return all(json.loads(answer))


def merged(report: FileReport, answer: str) -> FileReport:
    """`report` is the one that the request was made from."""
    trials = {id(entry): _trial(data) for entry, data in zip(_entries(report), json.loads(answer), strict=True)}
    return replace(
        report,
        functions=tuple(judged(each, trials[id(each)]) if id(each) in trials else each for each in report.functions),
        restructurings=tuple(replace(each, trial=trials[id(each)]) for each in report.restructurings),
    )


class Rehearsal:
    def __init__(self, shell: InteractiveShell, text: str) -> None:
        data = json.loads(text)
        document = Document(tuple(Cell(**cell) for cell in data["cells"]), base=Path(data["base"]))
        self._shell = shell
        self._session = Session(document, shell.user_ns, Options(**data["options"]))
        self._entries = [_entry(entry) for entry in data["entries"]]
        self._keys = [
            each.name if isinstance(each, FunctionReport) else anchor(document, each).key for each in self._entries
        ]
        self._trials: list[Trial | None] = [None] * len(self._entries)
        self._recorder = Recorder(self._keys, count_to=_COUNTED_CALLS if self._session.options.benchmark else 0)
        self._recorder.start()

    def after_cell(self) -> str:
        """Try what has been called often enough. A function that was not may yet be, by a later cell."""
        cut_short = not self._shell.last_execution_succeeded
        self._try_recorded(everything=cut_short or not self._recorder.stop(), counted=False)
        self._recorder.start()
        return self._answer()

    def answer(self) -> str:
        """Try whatever is left. The notebook has ended."""
        self._try_recorded(everything=True, counted=self._recorder.stop())
        if reason := why_trials_are_off():
            self._trials = [Trial("not-run", reason)] * len(self._entries)
        return self._answer()

    def _try_recorded(self, *, everything: bool, counted: bool) -> None:
        recorder, ended = self._recorder, time.perf_counter()
        recorder.stop()
        for key, recording in [*recorder.superseded, *recorder.recordings.items()]:
            is_loop = not recording.calls
            if recording.tried or not (everything or is_loop or recorder.is_complete(recording)):
                continue
            if is_loop and self._shell.last_execution_succeeded:
                recording.total_seconds = ended - recording.began
            elif counted and not recorder.is_complete(recording):
                recording.total_calls = max(1, recording.count - recording.sample.rare_count())
            self._try(key, recording)
            recording.release()

    def _try(self, key: str, recording: Recording) -> None:
        entries = {at: entry for at, entry in enumerate(self._entries) if self._keys[at] == key}
        functions = [entry for entry in entries.values() if isinstance(entry, FunctionReport)]
        function = self._session.definition_of(recording, functions) if functions else None
        waiting = [at for at in entries if self._trials[at] is None]
        for at in waiting:
            entry = entries[at]
            try:
                if entry is function:
                    self._trials[at] = self._session.try_function(recording, repair_to_try(function))
                elif isinstance(entry, Restructuring) and (recording.calls or self._ran(entry, recording)):
                    self._trials[at] = self._session.try_restructuring(entry, recording)
            except Exception as fault:  # the other rewrites can still be tried
                self._trials[at] = Trial("not-run", f"The trial failed through a fault of its own: {fault!r}.")

    def _ran(self, restructuring: Restructuring, recording: Recording) -> bool:
        """Loops in several cells may start with the same line."""
        place = Locator(self._session.document)(*recording.position)
        return place is None or place.index == restructuring.place.index

    def _answer(self) -> str:
        return json.dumps([trial and asdict(trial) for trial in self._trials])


def _entries(report: FileReport) -> list[Entry]:
    return [*(function for function in report.functions if function.conversion), *report.restructurings]


def _entry(data: dict[str, Any]) -> Entry:
    place = Place(**data["place"])
    if "kind" in data:
        return Restructuring(data["kind"], data["name"], data["message"], place, _repair(data["repair"]))
    conversion = _repair(data["conversion"])
    return FunctionReport(
        data["name"], place, data["decorated"], data["verdict"], data["suggested"], conversion=conversion
    )


def _repair(data: dict[str, Any]) -> Repair:
    edits = tuple(Edit(**edit) for edit in data["edits"])
    promotes = tuple(Promotion(**{**each, "scope": tuple(each["scope"])}) for each in data["promotes"])
    return Repair(data["summary"], edits, tuple(data["changes"]), promotes=promotes)


def _trial(data: dict[str, Any] | None) -> Trial:
    if data is None:
        return _NEVER_RAN
    place = data["place"] and Place(**data["place"])
    timings = tuple(Timing(**timing) for timing in data["timings"])
    return Trial(**{**data, "place": place, "notes": tuple(data["notes"]), "timings": timings})
