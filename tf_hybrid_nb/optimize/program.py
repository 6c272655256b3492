"""The original program, its first run, and the runs of its rewrites."""

from __future__ import annotations

import ast
import math
import os
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.analysis.domain.sightings import expression_at, is_vague
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.document import Document, Module
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.notebook.observed import Expression, Observed
from tf_hybrid_nb.notebook.project import marked_root
from tf_hybrid_nb.optimize.options import RaceOptions
from tf_hybrid_nb.optimize.runner import Runner, preload_for
from tf_hybrid_nb.plan.benefit import works_on_tensors
from tf_hybrid_nb.plan.versions import NOTHING
from tf_hybrid_nb.report import Repair
from tf_hybrid_nb.runtime.profile.sampling import Unit
from tf_hybrid_nb.runtime.runs.job import Job, LoopKey, Record
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

LOOP_SECONDS = 4.0  # after which a loop is cut
_LOOPS_IN_TIMEOUT = 10
_TOO_BRIEF = 0.25  # of the time for a loop. Fewer steps say little about the rest.
# A variant has lost once it takes so many times as long as the original did, and so many seconds more.
_HOPELESS = 4, 40


@dataclass(eq=False)
class Entrant:
    """A text with its timed runs."""

    repair: Repair  # of the original
    document: Document
    runs: list[Record]
    run_again: Callable[[], Record] | None = None
    undisturbed: float = math.inf  # its seconds at work, had the machine been as fast as in another text's best run

    @property
    def record(self) -> Record:
        """Of the fastest run."""
        return min(self._alike(), key=Record.whole)

    @property
    def spread(self) -> float:
        """The share by which its slowest run exceeds its fastest."""
        return max(each.whole() for each in self._alike()) / (self.record.whole() or math.inf) - 1

    def seconds(self, scale: float) -> float:
        """A busy machine only ever adds to the work, so the least counts. Waits are the program's own, and vary."""
        return min(self._least_work(scale), self.undisturbed) + fmean(_waits(each, scale) for each in self._alike())

    def allow_for_drift(self, other: Entrant, since: int, scale: float) -> None:
        """A shared machine has slow minutes. The other's runs from `since` on took turns with these, and show them."""
        best, lately = min(other._least_work(scale), other.undisturbed), other._least_work(scale, since)
        if 0 < lately < math.inf:
            self.undisturbed = self._least_work(scale) * best / lately

    def _least_work(self, scale: float, since: int = 0) -> float:
        return min((each.whole(scale) - _waits(each, scale) for each in self._alike(since)), default=math.inf)

    def _alike(self, since: int = 0) -> list[Record]:
        return [each for each in self.runs[since:] if each.stop == self.runs[0].stop]


def _waits(record: Record, scale: float) -> float:
    return record.whole(scale) * record.idle / (record.seconds or 1)


def units(document: Document) -> dict[Unit, str]:
    return dict([*enumerate(cell.source for cell in document.cells), *_module_texts(document).items()])


def _module_texts(document: Document) -> dict[str, str]:
    return {os.path.realpath(module.path): module.source for module in document.modules}


class Program:
    def __init__(self, document: Document, options: RaceOptions, runner: Runner) -> None:
        """Runs it. Raises `FileError` if that shows nothing."""
        self.options, self._runner = options, runner
        analysis = analyse(document)
        folder = Path(os.path.realpath(document.folder or "."))
        is_script = bool(document.path and not files.is_notebook(Path(document.path)))
        self._job = Job(
            document.cells,
            str(folder),
            str(marked_root(folder) or folder),
            document.path if is_script else None,
            options.timeout,
            loop_seconds=min(LOOP_SECONDS, options.timeout / _LOOPS_IN_TIMEOUT),
            probes=frozenset(_vague_expressions(analysis)),
            watched=frozenset(each.short_name for each, it in analysis.functions.items() if works_on_tensors(it)),
        )
        first = runner.run(replace(self._job, is_first=True))
        bare, self._job = self._job, replace(self._job, modules=_module_texts(with_modules(document, first.modules)))
        if preload_for(self._job) != preload_for(bare):  # a module configures TensorFlow, which came too late
            first = runner.run(replace(self._job, is_first=True))
        if first.filled_caches and not first.stop:  # the downloads are no part of what a rewrite saves
            first = runner.run(self._job)
        if first.stop and first.stop.cause == "died":
            raise FileError(f"cannot be measured: {first.stop.reason}")
        if first.stop and first.stop.cause == "limit":  # no other run could stop at the same point
            self._job = replace(self._job, cells=document.cells[: first.stop.cell])
        observed = Observed(first.seen, _trips(first, options.scale))
        self.named_modules = len(document.modules)
        self.document = replace(with_modules(document, first.modules), observed=observed)
        self.first = Entrant(NOTHING, self.document, [first])
        is_whole = len(self._job.cells) == len(document.cells)
        self.original = Entrant(NOTHING, self.document, [first if is_whole else Record()])
        self.original.run_again = lambda: self.run(self.document, lengths=self._lengths())

    def finish_first_run(self) -> None:
        """After the time limit has stopped a cell, the race is over the cells before it."""
        if self.original.record is not self.first.record and self._job.cells:
            self.original.runs = [self.run(self.document)]

    def seconds(self, entrant: Entrant) -> float:
        return entrant.seconds(self.options.scale)

    def timed(self, repair: Repair, against: Entrant) -> Entrant:
        """A fused loop cannot be cut by the clock. It gets the steps that `against` made, or more if they are brief."""
        document, first = self.document.edited(repair.edits), self.original.record
        factor, extra = _HOPELESS
        run = partial(
            self.run,
            document,
            caps={key: steps for key, steps in first.cuts.items() if not first.loops[key].uses_tensorflow},
            fused_caps=against.record.cuts,
            lengths=self._lengths(),
            hopeless_after=min(1.5 * self.seconds(against) + 2, factor * first.seconds + extra),
        )
        record = run()
        if not record.stop and (longer := self._longer_caps(record, against.record.cuts)):
            run = partial(run, fused_caps=against.record.cuts | longer)
            record = run()
        return Entrant(repair, document, [record], run)

    def _longer_caps(self, record: Record, caps: Mapping[LoopKey, int]) -> dict[LoopKey, int]:
        seconds, loops = self._job.loop_seconds or 0, record.loops
        capped = (key for key, steps in record.cuts.items() if steps == caps.get(key) and loops[key].uses_tensorflow)
        brief = (key for key in capped if 0 < loops[key].seconds < _TOO_BRIEF * seconds)
        return {key: math.ceil(caps[key] * seconds / loops[key].seconds) for key in brief}

    def time_again(self, entrant: Entrant, runs: int) -> None:
        """Unless it has had so many runs."""
        if entrant.run_again and len(entrant.runs) < runs:
            entrant.runs.append(entrant.run_again())

    def _lengths(self) -> dict[LoopKey, int]:
        loops = self.original.record.loops
        return {key: loop.length for key, loop in loops.items() if loop.is_length_guessed and loop.length}

    def run(self, document: Document, **changes: Any) -> Record:
        before, after = units(self.document), units(document)
        job = replace(
            self._job,
            cells=document.cells[: len(self._job.cells)],
            modules=_module_texts(document),
            originals={unit: text for unit, text in before.items() if text != after[unit]},
            **changes,
        )
        return self._runner.run(job)


def _vague_expressions(analysis: Analysis) -> Iterator[Expression]:
    """What is assigned, or given to the user's functions, and that the analyser cannot tell much about."""
    calls = {call.site for function in analysis.functions.values() for call in function.calls}
    for source in analysis.sources:
        for node in walk(source.tree):
            parts: list[ast.expr] = []
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call | ast.Subscript):
                parts = [node.value]
            elif isinstance(node, ast.Call) and Site(source, node) in calls:
                parts = [each for each in node.args if not isinstance(each, ast.Starred | ast.GeneratorExp)]
                parts += [each.value for each in node.keywords if each.arg]
            yield from (expression_at(Site(source, each)) for each in parts if any(map(is_vague, analysis.eager(each))))


def _trips(record: Record, scale: float) -> dict[str, int]:
    """The outermost loops are taken to be the ones that grow with `scale`."""
    lengths = ((it, (it.length or it.steps) * (1 if it.around else scale)) for it in record.loops.values())
    return {loop.head: math.ceil(length) for loop, length in lengths if loop.uses_tensorflow}


def with_modules(document: Document, paths: Set[str]) -> Document:
    modules, known = list(document.modules), units(document)
    for path in sorted(paths - known.keys()):
        modules.append(Module(os.path.relpath(path), files.read_module(Path(path)).text))
    return replace(document, modules=tuple(modules))
