"""From the record of a run to its profile."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.optimize import advice
from tf_hybrid_nb.optimize.heat import Shares, line_at
from tf_hybrid_nb.optimize.spots import Move
from tf_hybrid_nb.report import Activity, Heat, Profile, Prospect, Remark
from tf_hybrid_nb.runtime.profile.sampling import Line
from tf_hybrid_nb.runtime.runs.job import FIT, Record, Stop
from tf_hybrid_nb.units import counted

_LEAST_SHOWN = 0.01
_MOST_LINES, _MOST_FUNCTIONS = 30, 8
_HIGHEST_SHARE = 0.99  # samples cannot tell more


def profile_of(document: Document, record: Record, moves: Iterable[Move], scale: float = 1) -> Profile:
    shares = Shares(record, scale)
    whole = shares.by(lambda sample: [None]).get(None, Counter())
    return Profile(
        record.whole(scale),
        record.seconds,
        _ordered(whole),
        _lines(document, shares),
        _functions(document, shares),
        tuple(_prospects(moves)),
        (*advice.remarks(document, record, shares), *_limits(document, record)),
    )


def _ordered(activities: Mapping[Activity, float]) -> dict[Activity, float]:
    return {each: activities[each] for each in get_args(Activity) if activities.get(each)}


def _hottest(found: Mapping[Any, Counter[Activity]], most: int) -> list[Any]:
    hot = (key for key, activities in found.items() if activities.total() >= _LEAST_SHOWN)
    return sorted(hot, key=lambda key: -found[key].total())[:most]


def _lines(document: Document, shares: Shares) -> tuple[Heat, ...]:
    found, heats = shares.by(lambda sample: {line[:2] for line in sample.lines}), []
    for key in sorted(_hottest(found, _MOST_LINES), key=lambda key: (isinstance(key[0], str), key)):
        place, text = line_at(document, *key)
        heats.append(Heat(text, place, found[key].total(), _ordered(found[key])))
    return tuple(heats)


def _functions(document: Document, shares: Shares) -> tuple[Heat, ...]:
    found = shares.by(lambda sample: {(line.unit, line.function) for line in sample.lines if line.function})
    sampled = [line for sample in shares.samples for line in sample.lines]
    heats = []
    for unit, name in _hottest(found, _MOST_FUNCTIONS):
        first = min(each for each in sampled if (each.unit, each.function) == (unit, name))
        activities = found[unit, name]
        place = line_at(document, unit, _definition_line(document, first))[0]
        heats.append(Heat(name, place, activities.total(), _ordered(activities)))
    return tuple(heats)


def _definition_line(document: Document, inside: Line) -> int:
    head = f"def {inside.function.rpartition('.')[2]}("
    above = range(inside.number, 0, -1)
    return next((each for each in above if head in line_at(document, inside.unit, each)[1]), inside.number)


def _prospects(moves: Iterable[Move]) -> Iterator[Prospect]:
    """Of rewrites that save the same time, the smallest."""
    listed: list[Move] = []
    for move in moves:
        is_repeated = any(_repeats(move, each) for each in listed)
        if move.share is not None and move.is_suggested and not move.is_switch and not is_repeated:
            listed.append(move)
            yield Prospect(move.summary, move.place, move.share, 1 / (1 - min(move.share, _HIGHEST_SHARE)))


def _repeats(move: Move, listed: Move) -> bool:
    saves_more = move.is_fused and not listed.is_fused and (move.share or 0) > (listed.share or 0)
    return (move.rivals(listed) or move.lines <= listed.lines) and not saves_more


def stopped(document: Document, stop: Stop) -> str:
    where = f" in {document.cells[stop.cell].label}" if len(document.cells) > 1 else ""
    return f"stopped{where}: {stop.reason}"


def _limits(document: Document, record: Record) -> Iterator[Remark]:
    for key, loop in record.loops.items():
        if loop.cut_at and loop.length:
            what, step = ("`fit`", "batches") if key.text == FIT else ("The loop", "steps")
            message = f"{what} was cut after {loop.cut_at:,} of {loop.length:,} {step}. The rest is estimated."
            if loop.is_length_guessed:
                message = (
                    f"{what} was cut after {loop.cut_at:,} {step}. It does not tell its length, so the figures "
                    f"are for {loop.length:,}. `--scale` changes that."
                )
            yield Remark("cut", message, line_at(document, key.unit, loop.first_line)[0])
    if stop := record.stop:
        place = line_at(document, *stop.line[:2])[0] if stop.line else None
        yield Remark("stopped", f"The run {stopped(document, stop)}", place)
    if count := record.commands_left_out:
        message = f"Left out: {counted(count, 'shell command')}, which could change your files or publish a cut run."
        yield Remark("note", message)
    if record.samples.failure:
        yield Remark("note", f"There are no shares, because {record.samples.failure}")
