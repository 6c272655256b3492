"""`profile` and `optimize` for one document. Every front end comes through here, and so does `fix --verify`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tf_hybrid_nb.analysis.session import room_to_work
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.optimize.options import FrontEnd, RaceOptions
from tf_hybrid_nb.optimize.profiles import profile_of, stopped
from tf_hybrid_nb.optimize.program import Entrant, Program
from tf_hybrid_nb.optimize.racing import Race
from tf_hybrid_nb.optimize.runner import Runner
from tf_hybrid_nb.optimize.spots import Moves
from tf_hybrid_nb.report import Optimization, Profile, Remark
from tf_hybrid_nb.settings import Settings


@dataclass(frozen=True)
class Measured:
    document: Document  # with the modules that it imports, which the edits number after its cells
    profile: Profile
    optimization: Optimization | None = None


def profile(document: Document, settings: Settings, options: RaceOptions, front: FrontEnd) -> Measured:
    """Raises `FileError` where the document cannot be run."""
    with _program(document, options, front) as program:
        moves = Moves(program.first, settings, replace(options, unsafe=True), front)
    return Measured(_as_given(program), _profile(program, program.first, moves))


def optimize(document: Document, settings: Settings, options: RaceOptions, front: FrontEnd) -> Measured:
    """Writes nothing. Raises `FileError` where the document cannot be run."""
    with _program(document, options, front) as program:
        program.finish_first_run()
        race = Race(program, settings, front)
        race.run()
    kept = [each.summary for each in race.attempts if each.fate == "kept"]
    stop = program.first.record.stop
    is_whole = not stop or stop.cause != "limit"
    first = _profile(program, program.original if is_whole else program.first, race.first_moves)
    if stop and not race.attempts and not options.as_fix:
        raise FileError(f"cannot be optimized: the run {stopped(document, stop)}")
    before = race.in_hindsight(program.original)
    first = replace(first, seconds=before) if is_whole and program.original.record.cuts else first
    remaining = _profile(program, race.best, race.moves)
    remarks = [*(each for each in remaining.remarks if each.kind in ("retracing", "advice")), *_left(race, options)]
    repair = replace(race.best.repair, summary=". ".join(kept))
    remaining = replace(remaining, remarks=tuple(remarks), prospects=())
    return Measured(
        _as_given(program), first, Optimization(before, race.seconds, tuple(race.attempts), repair, remaining)
    )


@contextmanager
def _program(document: Document, options: RaceOptions, front: FrontEnd) -> Iterator[Program]:
    with Runner(options.kernel) as runner, room_to_work():
        front.progress("Running the code as it is")
        yield Program(document, options, runner)


def _as_given(program: Program) -> Document:
    return replace(program.document, observed=None)


def _profile(program: Program, entrant: Entrant, moves: Moves) -> Profile:
    return profile_of(entrant.document, entrant.record, moves.worthwhile(), program.options.scale)


def _left(race: Race, options: RaceOptions) -> Iterator[Remark]:
    for each in race.moves.left_eager:
        yield Remark("advice", f"Stays eager: {each.reason}.", each.place)
    if race.is_out_of_time:
        yield Remark("note", "The race ran out of time, with places left to try. `--timeout` gives it more.")
    if not options.unsafe:
        yield Remark("note", "`--unsafe-fixes` also tries XLA, and fixes that change something.")
