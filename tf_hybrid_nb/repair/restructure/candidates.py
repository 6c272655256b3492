"""Where a restructuring may pay, and its outline there. Whether it works is for the planner to find out."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice

from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import MANY
from tf_hybrid_nb.analysis.other_files import users_of
from tf_hybrid_nb.edit.code import Decline, OwnFault, own_faults_declined
from tf_hybrid_nb.edit.layout import check_rigid
from tf_hybrid_nb.edit.names import Names
from tf_hybrid_nb.edit.shadowing import check_builtins
from tf_hybrid_nb.repair.restructure import blocks, chunks, fusion
from tf_hybrid_nb.repair.restructure.blocks import DOUBT, STEPS_PER_TRACE, Block
from tf_hybrid_nb.repair.restructure.cores import Core, Search
from tf_hybrid_nb.repair.restructure.naming import purpose
from tf_hybrid_nb.repair.restructure.outlining import Outline, outline
from tf_hybrid_nb.repair.restructure.shares import Shares
from tf_hybrid_nb.repair.restructure.statements import Lessons
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.report import Skipped
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.liveness import Liveness
from tf_hybrid_nb.syntax.paths import attributes
from tf_hybrid_nb.syntax.quoting import header
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import own_nodes

MOST_OUTLINES = 32
STEPS_TO_FUSE = 500  # fusing saves some 0.2 ms a step, and a loop takes 0.1 s longer to trace
_LEAST_WEIGHT = 5  # a call of a graph costs as much as this many eager operations


class Candidates:
    """For one document. With `everything`, a function is split whether or not that pays."""

    def __init__(self, survey: Survey, shares: Shares, live_names: Iterable[str], everything: bool) -> None:
        self.survey, self.shares, self.everything, self._live_names = survey, shares, everything, live_names
        self.unfused: dict[ast.AST, Skipped] = {}
        self.hot: dict[ast.AST, tuple[Block, Lessons]] = {}  # by the first statement, with the latest search of it
        self.faults: dict[Site, Skipped] = {}  # of our own, each of which cost one outline

    @cached_property
    def _live(self) -> Liveness:
        analysis = self.survey.analysis
        return Liveness((*analysis.sources, *users_of(analysis).as_last_cell()))

    @cached_property
    def _words(self) -> set[str]:
        words = {word for source in self.survey.analysis.with_users for word in re.findall(r"\w+", source.text)}
        return words | set(self._live_names)

    @cached_property
    def roots(self) -> list[Block]:
        in_graph: set[Definition] = set()
        for definition, function in self.survey.analysis.functions.items():
            is_safe = self.survey.standing.convertible.get(definition) == "safe"
            loops = any(trace.loops_over_steps for trace in function.traces)
            if self.survey.is_graph(function) or (self.everything and is_safe and not loops):
                in_graph |= {definition, *function.reached}
        return list(blocks.outermost(self.survey, in_graph, 1 if self.everything else STEPS_PER_TRACE))

    def outlines(
        self, roots: list[Block], lessons: Lessons, fuse: bool, reserved: Collection[Outline]
    ) -> list[Outline]:
        """Of the loops to fuse, or else of what to extract and split. No two overlap.

        The names of the `reserved` are free only for a rival, which takes the same statements.
        """
        found = [each for root in roots for each in self._candidates(root, lessons, fuse)]
        cores = [each.core if isinstance(each, fusion.Fusion) else each for each in found]
        inner = {each for core in cores for each in self.held(core)}
        outer = [each for each, core in zip(found, cores, strict=True) if core.block.host not in inner]
        rivalled = {statement for core in cores for statement in core.span}
        kept = {each.name for each in reserved if rivalled.isdisjoint(each.core.span)}
        names, outlines = Names({*self._words, *kept} if outer else ()), []
        for each in islice(outer, MOST_OUTLINES):
            try:
                write = chunks.fuse if fuse else outline
                with own_faults_declined():
                    written = write(self.survey, names, each)  # type: ignore[arg-type]
                check_builtins(self.survey.analysis.sources, written.edits)
                check_rigid(self.survey.analysis.sources, written.edits)
                outlines.append(written)
            except Decline as reason:
                if isinstance(reason, OwnFault):
                    block = each.core.block if isinstance(each, fusion.Fusion) else each.block
                    site = header(Site(block.source, block.statements[0]))
                    self.faults[site] = Skipped(self.survey.analysis.place(site), str(reason))
                elif isinstance(each, fusion.Fusion):
                    self._note_unfused(each.core.block, str(reason))
        return outlines

    def _candidates(self, block: Block, lessons: Lessons, fuse: bool) -> Iterator[Core | fusion.Fusion]:
        taken: set[ast.stmt] = set()
        if fuse and block.loops and block.statements is block.loops[-1].body:
            if not _is_ignored(block, "fuse") and (found := self._fusion(block, lessons)):
                yield found
                return
        elif not fuse:
            if (
                block.statements
                and block.turns(self.survey) >= STEPS_PER_TRACE
                and not _is_ignored(block, _kind(block))
            ):
                self.hot[block.statements[0]] = block, lessons
            for core in self._cores(block, lessons):
                taken.update(core.span)
                if not _is_whole_function(core) or self._lacks_safe_way(block, lessons):
                    yield core
        for statement in block.statements:
            if statement not in taken:
                for inner in blocks.inside(self.survey, block, statement):
                    yield from self._candidates(inner, lessons, fuse)

    def _lacks_safe_way(self, block: Block, lessons: Lessons) -> bool:
        """It has no conversion, or an unsafe one. An outline of all of it then shows which statements have to stay."""
        safety = block.host and self.survey.standing.convertible.get(block.host)
        return not safety or (safety == "unsafe" and not lessons.accepts_unsafe)

    def _fusion(self, block: Block, lessons: Lessons) -> fusion.Fusion | None:
        steps = block.steps(self.survey)
        if steps < STEPS_PER_TRACE:
            return None
        try:
            if not lessons.eager.isdisjoint(block.statements):
                raise Decline("its step would not be free of hazards in a graph's loop")
            found = fusion.find(Search(self.survey, self._live, lessons, block))
            if steps < STEPS_TO_FUSE:
                raise Decline(f"fewer than {STEPS_TO_FUSE} steps would not pay for the longer trace")
        except Decline as reason:
            self._note_unfused(block, str(reason))
            return None
        return found

    def _note_unfused(self, block: Block, reason: str) -> None:
        """For the innermost loop that trains, unless it only drives a fused one."""
        survey, loop, nodes = self.survey, block.loops[-1], list(own_nodes(block.statements))
        if any(isinstance(node, blocks.Loop) and survey.takes_gradients(node) for node in nodes):
            return
        callees = (callee for node in nodes for callee in survey.callees(node))
        if survey.takes_gradients(loop) and not any(t.loops_over_steps for each in callees for t in each.traces):
            self.unfused[loop] = Skipped(survey.analysis.place(header(Site(block.source, loop))), reason)

    def _cores(self, block: Block, lessons: Lessons) -> list[Core]:
        function = block.function
        if _is_ignored(block, _kind(block)):
            return []
        is_hot = block.turns(self.survey) >= STEPS_PER_TRACE
        if not (block.loops or function) or not (is_hot or self.everything):
            return []
        search = Search(self.survey, self._live, lessons, block)
        if function and not block.loops and self.survey.standing.convertible.get(function.definition) == "safe":
            has_loop = is_hot and any(map(search.each.is_rolled, block.statements))
            return [each for each in search.cores(_LEAST_WEIGHT) if each.rolled] if has_loop else []
        cores: list[Core] = []
        if is_hot:
            cores = [*filter(self._pays, search.cores(_LEAST_WEIGHT))]
        if cores or block.loops or not (self.everything and function and self._is_a_step(function)):
            return cores
        cores = search.cores(1)
        return sorted(cores, key=lambda core: sum(map(self.survey.weight, core.parts)))[-1:]

    def _is_a_step(self, function: FunctionFacts) -> bool:
        """Even `everything` leaves what runs once, plots, makes variables, or is a shell already."""
        functions = self.survey.analysis.functions
        is_shell = any(each in functions and functions[each].graph for each in function.reached)
        is_other = is_shell or self.survey.plots(function) or self.survey.sets_up(function)
        return sum(call.times for call in function.calls) > 1.5 and not is_other

    def _pays(self, core: Core) -> bool:
        """A loop of unknown length is taken to be long if it carries state on. One that evaluates is often short."""
        if self.survey.standing.is_profiled:
            return True
        guesses = core.block.guesses(self.survey)
        is_long = not guesses or core.block.steps(self.survey) / DOUBT**guesses > MANY
        weight = sum(map(self.survey.weight, core.parts))
        if not self.everything and self.shares.is_sliver(weight, core.block.turns(self.survey)):
            return False
        return is_long or _carries_attributes(core) or purpose(self.survey, core) != "eval"

    def held(self, core: Core) -> frozenset[Definition]:
        callees = [callee for node in own_nodes(core.parts) for callee in self.survey.callees(node)]
        return frozenset(each for callee in callees for each in (callee.definition, *callee.reached))

    def least_operations(self, written: Outline) -> int:
        """What its graph must hold to pay for the call."""
        is_wanted = self.survey.standing.is_profiled or (self.everything and written.kind == "split")
        return 1 if is_wanted or written.kind == "fuse" else _LEAST_WEIGHT + 3


def _carries_attributes(core: Core) -> bool:
    read, stored = attributes(core.parts, ast.Load), attributes(core.block.statements, ast.Store)
    return not set(map(ast.unparse, read)).isdisjoint(map(ast.unparse, stored))


def _is_whole_function(core: Core) -> bool:
    """Then nothing is left for a shell to do, and the function's own conversion is the way."""
    scope = core.block.scope
    if not scope or core.rolled or core.feeds or core.hoisted or core.sunk or core.block.statements is not scope.body:
        return False
    rest = [each for each in scope.body if each not in core.body and not _is_idle(each, core)]
    return not rest


def _is_idle(statement: ast.stmt, core: Core) -> bool:
    match statement:
        case ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(value):
            parts = value.elts if isinstance(value, ast.Tuple) else [value]
            return all(part is core.tail or getattr(part, "id", None) in core.outputs for part in parts)
    return False


def _kind(block: Block) -> str:
    return "extract" if block.loops else "split"


def _is_ignored(block: Block, kind: str) -> bool:
    """By `# hybridize: ignore[extract]` on the line of a loop or of the function around the code."""
    heads = [*block.loops, *filter(None, [block.scope])]
    return any(block.source.ignores(kind, head.lineno, head.lineno) for head in heads)
