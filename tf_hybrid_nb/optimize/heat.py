"""The samples of a run, as shares of the run without cuts."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Set

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.report import Activity, Place
from tf_hybrid_nb.runtime.profile.sampling import Sample, Unit
from tf_hybrid_nb.runtime.runs.job import Record

Lines = Set[tuple[Unit, int]]
SAVED_BY_A_GRAPH: tuple[Activity, ...] = ("eager", "keras", "tracing", "device")


class Shares:
    def __init__(self, record: Record, scale: float = 1) -> None:
        cut = [(key.unit, loop) for key, loop in record.loops.items() if loop.cut_at]
        weights: dict[Sample, float] = {}
        for sample, count in record.samples.counts.items():
            weights[sample] = count
            if sample.activity != "tracing" or record.retracing:
                weights[sample] *= scale
                for unit, loop in cut:
                    if any(it.unit == unit and loop.first_line <= it.number <= loop.last_line for it in sample.lines):
                        weights[sample] *= loop.stretch
        total = sum(weights.values())
        self.samples = {sample: weight / total for sample, weight in weights.items()}

    def of(self, lines: Lines, activities: Collection[Activity]) -> float:
        return self.where(lambda it: it.activity in activities and any(line[:2] in lines for line in it.lines))

    def where(self, test: Callable[[Sample], bool]) -> float:
        return sum(share for sample, share in self.samples.items() if test(sample))

    def by[K](self, keys: Callable[[Sample], Collection[K]]) -> dict[K, Counter[Activity]]:
        """The activities under each key that a sample has."""
        found: dict[K, Counter[Activity]] = {}
        for sample, share in self.samples.items():
            for key in keys(sample):
                found.setdefault(key, Counter())[sample.activity] += share  # type: ignore[assignment]
        return found


def line_at(document: Document, unit: Unit, number: int) -> tuple[Place, str]:
    """The place of a whole line, and its text."""
    if isinstance(unit, int):
        cell, path = document.cells[unit], None
        source, line = cell.source, number + cell.first_line - 1
    else:
        module = next((each for each in document.modules if os.path.realpath(each.path) == unit), None)
        source, line, path = module.source if module else "", number, module.path if module else os.path.relpath(unit)
    text = "".join(split_lines(source)[number - 1 : number]).rstrip()
    columns = line, len(text) - len(text.lstrip()) + 1, line, len(text) + 1
    return Place(*columns, path=path) if path else Place(
        *columns, cell.number, cell.execution_count, index=int(unit)
    ), text
