"""The profile of code that runs in this very process, as it would without us."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tf_hybrid_nb.analysis.session import room_to_work
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.project import is_own_module, marked_root
from tf_hybrid_nb.optimize.options import FrontEnd, RaceOptions
from tf_hybrid_nb.optimize.profiles import profile_of
from tf_hybrid_nb.optimize.program import Entrant, with_modules
from tf_hybrid_nb.optimize.spots import Moves
from tf_hybrid_nb.plan.versions import NOTHING
from tf_hybrid_nb.report import Profile
from tf_hybrid_nb.runtime.origins import is_user_file
from tf_hybrid_nb.runtime.places import Locator
from tf_hybrid_nb.runtime.profile.activities import Frame
from tf_hybrid_nb.runtime.profile.clock import Clock
from tf_hybrid_nb.runtime.profile.sampling import Line, sampling
from tf_hybrid_nb.runtime.profile.traces import TraceWatch
from tf_hybrid_nb.runtime.runs.job import Record
from tf_hybrid_nb.settings import Settings


@contextmanager
def watching(document: Document) -> Iterator[Record]:
    """The record is filled in at the end."""
    locator, folder = Locator(document), Path.cwd().resolve()
    root = marked_root(folder) or folder

    def locate(frame: Frame) -> Line | None:
        if is_own_module(Path(path := os.path.realpath(frame.file)), root):
            return Line(path, frame.line, frame.own_name)
        place = locator(frame.file, frame.line) if is_user_file(frame.file) else None
        return Line(place.index, place.line, frame.own_name) if place and place.index is not None else None

    clock, record = Clock(), Record()
    traces = TraceWatch(clock.now)
    with sampling(locate) as record.samples, traces.watching():
        started = clock.now()
        yield record
        record.seconds = clock.now() - started
    record.one_off, record.retracing = traces.one_off, traces.retracing(locate)


def profile(document: Document, record: Record, settings: Settings, options: RaceOptions) -> Profile:
    sampled = {line.unit for sample in record.samples.counts for line in sample.lines if isinstance(line.unit, str)}
    entrant = Entrant(NOTHING, with_modules(document, sampled), [record])
    with room_to_work():
        moves = Moves(entrant, settings, replace(options, unsafe=True), FrontEnd())
    return profile_of(entrant.document, record, moves.worthwhile(), options.scale)
