"""The race: place by place, the hottest first, keep the fastest rewrite that agrees."""

from __future__ import annotations

import math
import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from tf_hybrid_nb.edit.code import Decline, own_faults_declined
from tf_hybrid_nb.edit.rewrites import followed_by
from tf_hybrid_nb.optimize import onednn, switches
from tf_hybrid_nb.optimize.options import FrontEnd
from tf_hybrid_nb.optimize.program import Entrant, Program
from tf_hybrid_nb.optimize.proof import Objection, Proof, failure
from tf_hybrid_nb.optimize.spots import Move, Moves
from tf_hybrid_nb.report import Attempt, Repair
from tf_hybrid_nb.settings import Settings

_NOISE = 0.04  # the share of a run that any rewrite has to save
_DRIFT = 2  # how many times as slow a shared machine may be for a while
_DISTURBED = 0.3  # the share by which one run may be slowed, so that a result so near the bar gets a second
_CLOSE = 0.08  # likewise for a third
_MOST_RUNS = 4  # where the runs of one text lie further apart than the result does from the bar
_SECONDS_TO_COMPARE = 20  # within which a further turn has to end
_BRIEF_SECONDS = 1.0  # some noise does not shrink with the run
_STEADY_SECONDS = 30  # a run so long evens out its own disturbances
_HOPELESS = 1.25  # no further form of a rewrite is tried that takes so many times as long as another
_MOST_RIVALS = 3
_GRACE_SECONDS = 120  # so that a short limit for each run still allows a race
_LEAST_COMPILING = 0.3  # seconds that XLA takes at the very least


@dataclass(eq=False)
class _Rival:
    """One rewrite of the place that is being raced."""

    move: Move
    summary: str
    entrant: Entrant
    scale: float
    size: tuple[bool, bool, bool]  # fused, compiled with an option such as XLA, unsafe
    objection: Objection | None = None
    has_xla: bool = False

    @property
    def seconds(self) -> float:
        return self.entrant.seconds(self.scale)


class Race:
    def __init__(self, program: Program, settings: Settings, front: FrontEnd) -> None:
        self._program, self._settings, self._front, self._options = program, settings, front, program.options
        self._proof = Proof(program)
        self._tried: set[Hashable] = set()
        self._passed_over: dict[Hashable, float] = {}
        self._deadline = time.monotonic() + self._options.timeout + _GRACE_SECONDS
        self.best = program.original
        self._raced: list[tuple[_Rival, Entrant, _Rival | None]] = []  # with the text before it, and the winner
        self.is_out_of_time = False
        self.moves = self.first_moves = self._moves()

    @property
    def seconds(self) -> float:
        return self._program.seconds(self.best)

    @property
    def attempts(self) -> list[Attempt]:
        return [self._attempt(*each) for each in self._raced]

    def in_hindsight(self, entrant: Entrant) -> float:
        """Its seconds, given all its runs and what the fastest text showed of the steps that were cut."""
        return self._program.seconds(entrant) + entrant.record.overlooked(self.best.record) * self._options.scale

    def run(self) -> None:
        while waiting := [each for each in self.moves.worthwhile() if each.key not in self._tried]:
            if self._raced and time.monotonic() > self._deadline:
                self.is_out_of_time = True
                return
            rivals = [each for each in waiting if each is waiting[0] or (each.is_suggested and each.rivals(waiting[0]))]
            self._tried.update(each.key for each in rivals)
            fused = [each for each in rivals if each.is_fused][:1]
            plain = sorted((each for each in rivals if not each.is_fused), key=lambda each: not each.is_safe)
            self._settle([*plain[:_MOST_RIVALS], *fused])
        if self.best.spread > _CLOSE:
            self._time_original(runs=3)

    def _moves(self) -> Moves:
        return Moves(self.best, self._settings, self._options, self._front, self._program.named_modules)

    def _settle(self, moves: Sequence[Move]) -> None:
        self._proof.without_graphs |= self._options.as_fix and any(each.mends for each in moves)
        field: list[_Rival] = []
        for is_fused in (False, True):
            plain = [self._plain(move, field) for move in moves if move.is_fused == is_fused]
            sound = [each for each in plain if each and not each.objection]
            if sound and self._options.unsafe:
                self._compiled(self._leader(sound) or min(sound, key=lambda each: each.seconds), field)
        if self.best is self._program.original and self._leader(field):
            self._time_original(runs=2)
        proven = None
        while (leader := self._leader(field)) and leader is not proven:
            self._prove(proven := leader)
        if self._options.as_fix:  # the user asks whether each agrees
            for each in (it for it in field if it is not leader and not it.objection and not it.size[1]):
                self._prove(each)
        self._raced += [(each, self.best, leader) for each in field]
        passed_over = dict(self._savings(field, leader))
        if leader:
            if leader.size[1] and not leader.size[0]:  # a loop around a compiled step is a form of its own
                self._tried -= {each.key for each in moves if each.is_fused}
            self.best = leader.entrant
            self.moves = self._moves()
            self._reopen(doubt=self.seconds if leader.move.averts_waits else 0)
        self._passed_over |= passed_over

    def _time_original(self, runs: int) -> None:
        """A winner has the best of several runs, so a single run of the original would overstate every gain."""
        original = self._program.original
        if len(original.runs) < runs and original.record.seconds < _STEADY_SECONDS:
            self._front.progress("Timing the code as it is, once more")
            self._program.time_again(original, runs)

    def _savings(self, field: Sequence[_Rival], leader: _Rival | None) -> Iterator[tuple[Hashable, float]]:
        """What each larger rewrite would have saved, under the key by which it can be tried again."""
        for each in field:
            if each is leader or each.objection:
                continue
            saved = (leader.seconds if leader else self.seconds) - each.seconds
            if each.move.is_fused or each.move.is_switch:
                yield each.move.key, saved
            elif leader and each.move is leader.move and each.size > leader.size:
                yield from ((("xla", name), saved) for name in self._new_graphs(each))

    def _reopen(self, doubt: float) -> None:
        """The margin is a share of the run, so what fell short of it may reach it once other places are faster.

        `doubt` is the seconds that an earlier run may have lost to a wait that is now gone.
        """
        margin = self.seconds * max(self._options.margin / 100, _NOISE)
        for key in [key for key, saved in self._passed_over.items() if saved + doubt > margin]:
            del self._passed_over[key]
            self._tried.discard(key)

    def _plain(self, move: Move, field: list[_Rival]) -> _Rival | None:
        self._front.progress(f"Planning: {move.summary}")
        try:
            with own_faults_declined():
                step = move.build()
        except Decline:
            return None
        if not step.edits:
            return None
        repair = followed_by(self._program.document, self.best.repair, step)
        rival = self._timed(move, move.summary, repair, move.is_switch and not move.is_safe, field)
        names = self._new_graphs(rival)
        self._tried.update(("xla", name) for name in names)
        if not rival.objection and names and rival.entrant.record.traced.isdisjoint(names):
            rival.objection = "not-run", "the program never ran it, so there was nothing to try it on"
        return rival

    def _new_graphs(self, rival: _Rival) -> list[str]:
        return [*(switches.graphs(rival.entrant.document) - switches.graphs(self.best.document))]

    def _compiled(self, plain: _Rival, field: list[_Rival]) -> None:
        """The same under XLA, where that may yet win."""
        names, entrant = self._new_graphs(plain), plain.entrant
        bar = (1 - self._options.margin / 100) * min(each.seconds for each in field if not each.objection)
        if not names or entrant.record.one_off + _LEAST_COMPILING > bar or plain.seconds > _HOPELESS * self.seconds:
            return
        if plain.move.is_fused:
            reads_a_dataset = any("iter(" in edit.text for edit in entrant.repair.edits)  # which XLA cannot
            steps = [each for each in field if not each.move.is_fused]
            fastest = min(map(_steady, steps), default=0)
            if reads_a_dataset or any(it.objection or _steady(it) > _HOPELESS * fastest for it in steps if it.has_xla):
                return
        compiled = self._switched(plain, "XLA", switches.with_xla(entrant.document, names), field)
        compiled.has_xla = True
        # XLA has kernels of its own, so once it is kept, oneDNN could no longer show what it saves.
        could_gain = onednn.could_gain(entrant.record, self._options.scale) and not self._options.as_fix
        if could_gain and self._leader(field) is compiled and (setting := onednn.with_onednn(entrant.document)).edits:
            self._switched(plain, "oneDNN", setting, field)

    def _switched(self, plain: _Rival, name: str, switch: Repair, field: list[_Rival]) -> _Rival:
        repair = followed_by(self._program.document, plain.entrant.repair, switch)
        return self._timed(plain.move, f"{plain.summary}, with {name}", repair, True, field)

    def _timed(self, move: Move, summary: str, repair: Repair, is_compiled: bool, field: list[_Rival]) -> _Rival:
        self._front.progress(f"Timing: {summary}")
        program, leader = self._program, self._leader(field)
        against = leader.entrant if leader else self.best
        started = time.monotonic()
        entrant = program.timed(repair, against)
        rival = _Rival(move, summary, entrant, self._options.scale, (move.is_fused, is_compiled, not move.is_safe))
        rival.objection = failure(program.original.record, entrant.record)
        field.append(rival)
        if rival.objection:
            return rival
        since = len(against.runs)
        if leader and rival.size > leader.size and rival.seconds < self._bar(rival, leader):
            program.time_again(against, runs=2)  # one disturbed run must not bring in a larger rewrite
        for runs in range(1, _MOST_RUNS + 1):
            if not _is_in_doubt(rival, against, self._bar(rival, leader), runs):
                break
            program.time_again(entrant, runs)
            program.time_again(against, since + runs)
            entrant.allow_for_drift(against, since, self._options.scale)
            if (time.monotonic() - started) * (runs + 1) / runs > _SECONDS_TO_COMPARE:
                break
        return rival

    def _bar(self, rival: _Rival, leader: _Rival | None) -> float:
        """The seconds below which it takes the lead."""
        margin = self._options.margin / 100
        if leader is None and rival.move.averts_waits:
            return self.seconds
        if leader is None:
            return self.seconds * (1 - (max(margin, _NOISE) if any(rival.size[:2]) else _NOISE))
        if rival.size < leader.size:
            return min(leader.seconds / (1 - margin), self._bar(rival, None))
        return leader.seconds * (1 - (margin if rival.size > leader.size else _NOISE))

    def _leader(self, field: Sequence[_Rival]) -> _Rival | None:
        leader = None
        for each in field:
            is_needed = each.move.mends and self._options.as_fix and leader is None
            if not each.objection and (is_needed or each.seconds < self._bar(each, leader)):
                leader = each
        return leader

    def _prove(self, rival: _Rival) -> None:
        self._front.progress(f"Comparing with the original: {rival.summary}")
        rival.objection = self._proof.objection(rival.entrant)

    def _attempt(self, rival: _Rival, earlier: Entrant, leader: _Rival | None) -> Attempt:
        before, after = self.in_hindsight(earlier), self.in_hindsight(rival.entrant)
        attempt = Attempt(rival.move.name, rival.summary, "kept", before, after)
        if rival.objection:
            return replace(attempt, fate=rival.objection[0], message=rival.objection[1], after=None)
        if rival is leader:
            return attempt
        if after < (self.in_hindsight(leader.entrant) if leader else before) * (1 - _NOISE):
            margin = f"{self._options.margin:g}%"
            return replace(attempt, fate="beaten", message=f"a larger rewrite has to save a further {margin}")
        return replace(attempt, fate="beaten" if after < before * (1 - _NOISE) else "no-gain")


def _is_in_doubt(rival: _Rival, against: Entrant, bar: float, runs: int) -> bool:
    """Whether it is so near the bar that it and the other text should have so many runs in turn."""
    entrant, gap = rival.entrant, abs(rival.seconds / bar - 1)
    is_brief = not entrant.record.cuts and 0 < bar - rival.seconds < min(_BRIEF_SECONDS, rival.seconds)
    if runs == 1:
        may_have_drifted = against.record.seconds < _STEADY_SECONDS and 1 / _DRIFT < rival.seconds / bar < _DRIFT
        return may_have_drifted or gap < _DISTURBED
    if runs == 2:
        return is_brief or gap < _DISTURBED or rival.seconds < bar < entrant.record.whole(rival.scale)
    expected = 0 if runs == _MOST_RUNS else _DISTURBED if rival.move.averts_waits else _CLOSE
    return gap < max(expected, min(max(entrant.spread, against.spread), _DISTURBED))


def _steady(rival: _Rival) -> float:
    return math.inf if rival.objection else rival.seconds - rival.entrant.record.one_off
