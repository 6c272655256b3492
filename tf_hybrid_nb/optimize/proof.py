"""Running a rewrite against the original, both cut at the same steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.optimize.agreement import compare, moved_names
from tf_hybrid_nb.optimize.program import Entrant, Program
from tf_hybrid_nb.optimize.switches import STEPS_PER_EXECUTION, graphs
from tf_hybrid_nb.report import Fate
from tf_hybrid_nb.runtime.runs.job import FIT, LoopKey, Mode, Record

Objection = tuple[Fate, str]
_SHORTER = 6  # each further comparison makes so many times fewer steps
_FEWEST_STEPS = 3  # what tracing freezes shows only from the second on
_HORIZONS = 4


def failure(original: Record, variant: Record) -> Objection | None:
    """Whether the variant ended otherwise than the original."""
    stop, expected = variant.stop, original.stop
    if stop and stop.cause in ("hopeless", "limit"):
        return "no-gain", stop.reason
    kinds = [each and (each.cell, each.cause, each.reason.partition(":")[0]) for each in (stop, expected)]
    if kinds[0] == kinds[1]:
        return None
    return ("raises", stop.reason) if stop else ("differs", "it does not raise where the original does")


class Proof:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._references: dict[object, Record] = {}
        self.without_graphs = False  # the original is then run eagerly throughout

    def objection(self, entrant: Entrant) -> Objection | None:
        program, original = self._program, self._program.original.record
        moved = moved_names(program.document, entrant.document)
        is_whole = not (original.cuts or entrant.record.cuts or self.without_graphs)
        if is_whole and not compare(original, entrant.record, moved).difference:
            return None
        new_graphs = set(graphs(entrant.document) - graphs(program.document))
        stride = STEPS_PER_EXECUTION if any("steps_per_execution" in it for it in entrant.document.texts) else 1
        for caps in self._horizons():
            reference = self._reference("pinned", caps, stride)
            if reference.stop and not original.stop:
                return "not-run", f"the original fails when it is cut for the comparison: {reference.stop.reason}"
            variant = self._run(entrant.document, "pinned", caps, stride)
            if ended := failure(reference, variant):
                return ended
            if (new_graphs & entrant.record.traced) - variant.traced:
                return "not-run", "the steps that could be compared do not reach it"
            if not (difference := compare(reference, variant, moved).difference):
                return None
            control = self._reference("nudged", caps, stride)
            if failure(reference, control):
                why = f"fails ({control.stop.reason})" if control.stop else "ends otherwise"
                return "not-run", f"{difference}; that may be rounding, but with other rounding the original {why}"
            comparison = compare(reference, variant, moved, control)
            if comparison.is_conclusive:
                return ("differs", comparison.difference) if comparison.difference else None
        return "not-run", "the original's own results change from run to run, so nothing shows that it agrees"

    def _horizons(self) -> Iterator[Mapping[LoopKey, int]]:
        """Training amplifies rounding. Where that drowns the comparison, a shorter run may still show the truth."""
        record = self._program.original.record
        caps = record.cuts
        for _ in range(_HORIZONS):
            yield caps
            steps = {key: caps.get(key, loop.steps) for key, loop in record.loops.items() if loop.uses_tensorflow}
            long = {key for key, count in steps.items() if count > _FEWEST_STEPS and self._trains(key)}
            if not (outermost := [key for key in long if long.isdisjoint(record.loops[key].around)]):
                return
            caps = caps | {key: max(steps[key] // _SHORTER, _FEWEST_STEPS) for key in outermost}

    def _trains(self, key: LoopKey) -> bool:
        """A loop that takes little time builds a model or the like, and must run in full."""
        record = self._program.original.record
        return key.text == FIT or record.loops[key].seconds > 0.1 * record.seconds

    def _reference(self, mode: Mode, caps: Mapping[LoopKey, int], stride: int) -> Record:
        key = mode, frozenset(caps.items()), stride, self.without_graphs
        if key not in self._references:
            self._references[key] = self._run(self._program.document, mode, caps, stride, self.without_graphs)
        return self._references[key]

    def _run(
        self, document: Document, mode: Mode, caps: Mapping[LoopKey, int], stride: int, without_graphs: bool = False
    ) -> Record:
        return self._program.run(
            document, mode=mode, caps=caps, loop_seconds=None, fit_stride=stride, without_graphs=without_graphs
        )
