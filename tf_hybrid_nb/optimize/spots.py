"""The places of a program that a rewrite may speed up, each with its rival rewrites."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tf_hybrid_nb import notes
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.domain.values import MANY
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.analysis.shells import is_shell
from tf_hybrid_nb.edit.rewrites import followed_by
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.optimize import autotuning, onednn, switches
from tf_hybrid_nb.optimize.heat import SAVED_BY_A_GRAPH, Lines, Shares, line_at
from tf_hybrid_nb.optimize.options import FrontEnd, RaceOptions
from tf_hybrid_nb.optimize.program import Entrant, units
from tf_hybrid_nb.plan import fixing, slow_paths
from tf_hybrid_nb.plan.lasting import with_changes
from tf_hybrid_nb.plan.leftovers import left_eager
from tf_hybrid_nb.plan.planner import Planner
from tf_hybrid_nb.plan.plans import ALL_KINDS, UNFUSED, Plan, summary
from tf_hybrid_nb.plan.versions import Version, has_findings_to_repair
from tf_hybrid_nb.report import Activity, Finding, Place, Repair, Skipped
from tf_hybrid_nb.runtime.profile.sampling import Sample, Unit
from tf_hybrid_nb.runtime.runs.job import FIT
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.source import Site

_LEAST_SHARE = 0.04  # a smaller gain could not be told from noise
_LEAST_UNSUGGESTED = 0.2  # for a graph that the analyser does not expect to pay


@dataclass(frozen=True, eq=False)
class Move:
    key: Hashable  # the same in later versions of the text
    name: str
    summary: str
    place: Place
    lines: Lines
    share: float | None  # of the run, that it could save; None without samples
    build: Callable[[], Repair]  # it may have no edits
    plan: Plan | None = None
    is_safe: bool = True
    is_suggested: bool = True
    is_switch: bool = False  # it only sets an option
    averts_waits: bool = False  # which only some runs show, so that it is kept unless it is slower
    mends: bool = False  # it repairs a graph of the user's, whose results are then meant to change

    @property
    def is_fused(self) -> bool:
        return self.plan is not None and self.plan.kind == "fuse"

    def rivals(self, other: Move) -> bool:
        mine, theirs = self.plan, other.plan
        return bool(mine and theirs and mine.survey is theirs.survey and mine.overlaps(theirs))


class Moves:
    """Of one version of the program, in the planner's order."""

    def __init__(
        self, entrant: Entrant, settings: Settings, options: RaceOptions, front: FrontEnd, named_modules: int = 0
    ) -> None:
        self._entrant, self._settings, self._options = entrant, settings, options
        self._shares = Shares(entrant.record, options.scale)
        document = entrant.document
        self._units = list(units(document))
        may_edit = len(document.modules) if front.with_users and not options.as_fix else named_modules
        self._editable = replace(document, modules=document.modules[:may_edit])
        self.left_eager: list[Skipped] = []  # hot work for which there is no plan, with the reason
        self.all = list(self._planned(self._editable, range(len(self._editable.texts))))
        for position, module in enumerate(self._editable.modules if front.with_users and not options.as_fix else ()):
            unit, index = os.path.realpath(module.path), len(document.cells) + position
            if front.with_users and self._is_hot(self._shares.where(partial(_passes_through, unit)), _LEAST_SHARE):
                self.all += self._planned(*self._as_document(index, front.with_users))
        if options.unsafe and not options.as_fix:
            self.all += [*self._switches(), *self._onednn()]

    def worthwhile(self) -> list[Move]:
        """Slow paths come first, since their repair changes what is left to convert. The rest go by their heat."""
        if self._options.as_fix:
            return [each for each in self.all if each.is_suggested or self._options.everything]
        hot = [it for it in self.all if self._is_hot(it.share, _LEAST_SHARE if it.is_suggested else _LEAST_UNSUGGESTED)]
        hot = [each for each in hot if each.is_suggested or each.share is not None]
        return sorted(
            hot,
            key=lambda it: (not it.is_suggested, it.is_switch, bool(it.plan), it.is_fused, -round(it.share or 0, 2)),
        )

    def _is_hot(self, share: float | None, least: float) -> bool:
        return not self._shares.samples or (share or 0) >= least

    def _share(self, lines: Lines, activities: Sequence[Activity]) -> float | None:
        return self._shares.of(lines, activities) if self._shares.samples else None

    def _as_document(self, index: int, with_users: Callable[[Document], Document]) -> tuple[Document, list[int]]:
        """A module as the file to plan for, with the indexes that its texts have in the program."""
        whole = self._editable
        others = [at for at in range(len(whole.cells), len(whole.texts)) if at != index]
        module, *modules = (whole.modules[at - len(whole.cells)] for at in (index, *others))
        own = with_users(Document((Cell(module.source),), module.path, Path(module.path).absolute().parent))
        known = {os.path.realpath(path or "") for path in (whole.path, *(each.path for each in modules))}
        users = [each for each in own.users if os.path.realpath(each.path or "") not in known]
        main = Document(whole.cells, whole.path, whole.folder)
        return replace(own, users=(main, *users), modules=tuple(modules), observed=whole.observed), [index, *others]

    def _planned(self, document: Document, indexes: Sequence[int]) -> Iterator[Move]:
        analysis, options = analyse(document), self._options
        if notes.other_framework(analysis):
            return
        is_profiled = bool(self._shares.samples) and not options.as_fix
        planner = Planner(Version(analysis), self._settings, options.everything, is_profiled=is_profiled)
        findings = [it for it in slow_paths.findings(planner.start, self._settings) if it.repair]
        findings = [each for each in findings if options.unsafe or each.fix == "safe"]
        alike = ([it for it in findings if it.rule == rule] for rule in dict.fromkeys(it.rule for it in findings))
        for group in [*(each for each in alike if len(each) > 1), *([each] for each in findings)]:
            yield self._slow_path(planner, group, indexes)
        plans = planner.plans(ALL_KINDS if options.fuse else UNFUSED, unsafe=options.unsafe)
        for left in left_eager(planner, plans):
            unit, line = self._line(document, left.place, indexes)
            if self._is_hot(self._share({(unit, line)}, SAVED_BY_A_GRAPH), _LEAST_SHARE):
                self.left_eager.append(replace(left, place=line_at(self._entrant.document, unit, line)[0]))
        if not options.as_fix:
            uncertain = (each for each in planner.offers if planner.verdict(each) == "uncertain")
            plans += filter(None, (planner.conversion(each, trusted=True) for each in uncertain))
        for plan in plans:
            function = None if plan.outline or not plan.host else planner.start.analysis.functions[plan.host]
            if function is None or _may_be_a_graph(planner, function):
                yield self._graph(planner, plan, function, indexes)
        if not options.as_fix and (pipelines := autotuning.plain_pipelines(analysis)):
            yield self._autotuner(analysis, pipelines, indexes)

    def _line(self, document: Document, place: Place, indexes: Sequence[int]) -> tuple[Unit, int]:
        index = place.index or 0
        return self._units[indexes[index]], place.line - document.cells[index].first_line + 1

    def _slow_path(self, planner: Planner, findings: list[Finding], indexes: Sequence[int]) -> Move:
        def build() -> Repair:
            names = {each.name for each in findings}
            version, _ = slow_paths.repaired(planner.start, self._settings, unsafe=self._options.unsafe, only=names)
            return _moved(version.repair, indexes)

        document, lines = planner.start.analysis.document, set[tuple[Unit, int]]()
        for place in (each.place for each in findings):
            unit, first = self._line(document, place, indexes)
            lines |= {(unit, first + more) for more in range(place.end_line - place.line + 1)}
        share = self._share(lines, SAVED_BY_A_GRAPH)
        if share is not None and share < _LEAST_SHARE:  # a switch, or a graph that is made anew, costs time elsewhere
            is_remade = any(each.rule == "remade-in-loop" for each in findings)
            if is_remade or any(each.rule == "eager-switch" for each in findings):
                share = self._shares.where(lambda it: it.activity == ("tracing" if is_remade else "eager"))
        what = ". ".join(dict.fromkeys(each.repair.summary for each in findings if each.repair))
        key = tuple((each.rule, each.excerpt.strip()) for each in findings)
        place, is_safe = line_at(self._entrant.document, *min(lines))[0], all(it.fix == "safe" for it in findings)
        return Move(key, findings[0].rule, what, place, lines, share, build, is_safe=is_safe)

    def _graph(self, planner: Planner, plan: Plan, function: FunctionFacts | None, indexes: Sequence[int]) -> Move:
        def build() -> Repair:
            base = planner.start.today if plan.is_as_set else planner.start
            version, _ = fixing.apply(base, [plan], unsafe=options.unsafe, imports_nearby=options.imports_nearby)
            repair = with_changes(version.repair, plan.repair.changes if plan.is_as_set else ())
            built = fixing.optimizers_built(base, version)
            return _moved(followed_by(analysis.document, repair, built) if built else repair, indexes)

        options, analysis = self._options, planner.start.analysis
        holder = plan.outline.core.block if plan.outline else plan.host
        assert holder
        work: Sequence[ast.AST] = plan.outline.core.span if plan.outline else plan.work
        if plan.outline and plan.kind == "fuse":
            work = plan.outline.core.block.loops[-1:]
        unit = self._units[indexes[analysis.index(holder.source) or 0]]
        lines = {(unit, line) for line in _numbers(work)}
        saved = (*SAVED_BY_A_GRAPH, "graph", "input") if plan.kind == "fuse" else SAVED_BY_A_GRAPH
        first = function.definition.node.lineno if function else min(lines)[1]
        place, text = line_at(self._entrant.document, unit, first)
        mends = bool(function and function.graph)
        return Move(
            (plan.kind, plan.is_safe, plan.host and plan.host.name, unit, text.strip()),
            plan.name,
            summary([plan.target], planner.start),
            place,
            lines,
            self._share(lines, saved),
            build,
            plan,
            plan.is_safe,
            is_suggested=not function or mends or planner.suggests(function.definition),
            mends=mends,
        )

    def _autotuner(self, analysis: Analysis, pipelines: list[Site], indexes: Sequence[int]) -> Move:
        def build() -> Repair:
            return _moved(autotuning.without_autotuner(analysis, pipelines), indexes)

        first = pipelines[0]
        unit, line = self._line(analysis.document, analysis.place_of(first.source, *first.span), indexes)
        place = line_at(self._entrant.document, unit, line)[0]
        return Move(
            ("autotuner", unit),
            "tf.data",
            autotuning.SUMMARY,
            place,
            {(unit, line)},
            self._shares.where(lambda it: it.activity in ("input", "graph")) or None,
            build,
            is_suggested=False,
            is_switch=True,
            averts_waits=True,
        )

    def _onednn(self) -> Iterator[Move]:
        share = self._shares.where(lambda it: it.activity == "graph" or (it.activity == "eager" and it.in_operation))
        could_gain = share and onednn.could_gain(self._entrant.record, self._options.scale)
        if could_gain and (repair := onednn.with_onednn(self._editable)).edits:
            move = self._switch("oneDNN", "oneDNN", repair, {(self._units[repair.edits[0].index], 1)})
            yield replace(move, share=share, is_suggested=False)

    def _switches(self) -> Iterator[Move]:
        document, record = self._editable, self._entrant.record
        for name in switches.graphs(document):
            lines = {(self._units[index], line) for index, line in switches.graph_lines(document, name)}
            if lines and (repair := switches.with_xla(document, [name])).edits:
                yield self._switch(("xla", name), name, repair, lines)
        for key, loop in record.loops.items():
            index = self._units.index(key.unit) if key.unit in self._units else len(document.texts)
            for option in switches.FIT_OPTIONS if key.text == FIT and index < len(document.texts) else ():
                if (repair := switches.with_fit_option(document, index, loop.first_line, option)).edits:
                    yield self._switch((key, option), "fit", repair, {(key.unit, loop.first_line)})

    def _switch(self, key: Hashable, name: str, repair: Repair, lines: Lines) -> Move:
        place, share = line_at(self._entrant.document, *next(iter(lines)))[0], self._share(lines, ("graph", "keras"))
        return Move(key, name, repair.summary, place, lines, share, lambda: repair, is_safe=False, is_switch=True)


def _passes_through(unit: Unit, sample: Sample) -> bool:
    return any(line.unit == unit for line in sample.lines)


def _may_be_a_graph(planner: Planner, function: FunctionFacts) -> bool:
    today = planner.start.as_today(function)
    if function.graph:
        return has_findings_to_repair(today)
    unrolls = any(trace.loops_over_steps or trace.longest_loop > MANY for trace in today.traces)
    is_hook = function.definition.short_name == "call"  # a decorator there can cut the gradients
    return planner.suggests(function.definition) or not (unrolls or is_hook or is_shell(today))


def _numbers(nodes: Iterable[ast.AST]) -> Iterator[int]:
    return (line for it in nodes for line in range(getattr(it, "lineno", 1), getattr(it, "end_lineno", 0) + 1))


def _moved(repair: Repair, indexes: Sequence[int]) -> Repair:
    return replace(repair, edits=tuple(replace(edit, index=indexes[edit.index]) for edit in repair.edits))
