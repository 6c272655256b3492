"""The blocks of eager code that run often enough for a graph to pay."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import isclose, prod

from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import MANY, Function, Instance, Py, Tensor, Value
from tf_hybrid_nb.repair.decorator import why_never
from tf_hybrid_nb.repair.lowering.aliases import ancestors
from tf_hybrid_nb.repair.restructure.survey import Survey, leaves
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site, Source
from tf_hybrid_nb.syntax.trees import own_nodes, walk

STEPS_PER_TRACE = 40  # tracing a training step pays back after about this many calls
FEWEST_STEPS_PER_TRACE = STEPS_PER_TRACE / 2  # for each of several, since later traces are quicker
LONGEST_SHORT_LOOP = 8  # such as one over layers
_FEWEST_LONG_STEPS = 5
RARELY = 0.25  # of the steps
DOUBT = 10  # a count that the analyser has guessed may be this many times too high
_CAPTURED_KINDS = ("layer", "optimizer", "module", "loss", "object")
Loop = ast.For | ast.While


@dataclass(frozen=True, eq=False)
class Block:
    source: Source
    statements: list[ast.stmt]
    function: FunctionFacts | None  # None at the top level
    loops: tuple[Loop, ...]  # around it in its scope, outermost first
    share: float = 1  # of the innermost loop's trips, or of the function's calls, in which it runs
    keeps_graphs: bool = False  # its function runs in a loop, and one graph can serve all of those calls

    @property
    def scope(self) -> ast.FunctionDef | None:
        node = self.function and self.function.definition.node
        return node if isinstance(node, ast.FunctionDef) else None

    @property
    def host(self) -> Definition | None:
        return self.function.definition if self.function else None

    @cached_property
    def calls(self) -> float:
        return sum(call.times for call in self.function.calls) if self.function else 1

    @cached_property
    def is_under_a_handler(self) -> bool:
        """Then the run goes on after an error, and shows which statements came before it."""
        return any(call.is_under_a_handler for call in (self.function.calls if self.function else ()))

    @property
    def defines_in_place(self) -> bool:
        """Whether a graph function can stand right before the loop, and be traced anew each time that code runs."""
        return bool(self.loops) and not self.keeps_graphs

    @cached_property
    def varying(self) -> set[str]:
        """The names that can differ between two runs of one graph."""
        if self.defines_in_place or not self.scope:
            return scopes.bound(self.loops[:1])
        return scopes.scope_of(self.source, self.scope).locals

    def steps(self, survey: Survey) -> float:
        count = survey.analysis.trips[self.loops[-1]] * survey.standing.stretch if self.loops else self.calls
        return self.share * count

    def turns(self, survey: Survey) -> float:
        """Its steps, or the trips of a loop over each step's samples. A graph can trace that loop's body once."""
        steps = self.steps(survey)
        if not _FEWEST_LONG_STEPS <= steps < STEPS_PER_TRACE:
            return steps
        taped = [each for each in self.statements if survey.opens_tape(each)]
        reached = {it for node in own_nodes(taped) for callee in survey.callees(node) for it in callee.reached}
        nodes = (*own_nodes(taped), *(node for each in reached for node in each.nodes))
        loops = (node for node in nodes if node in survey.analysis.trips)
        return max([steps, *(self.share * survey.analysis.trips[each] for each in loops)])

    def length(self, survey: Survey, loop: Loop) -> float:
        """The trips of one run of one of its loops."""
        totals = [self.calls, *(survey.analysis.trips[each] for each in self.loops)]
        position = self.loops.index(loop)
        return totals[position + 1] / (totals[position] or 1)

    def pays_in_each_call(self, survey: Survey) -> bool:
        """Whether its function can afford a new trace each time. With many calls, a wrong guess would cost too much."""
        steps, guessed = self.steps(survey), self.guesses(survey) - _is_guessed(self.calls)
        if guessed and self.calls >= STEPS_PER_TRACE:
            return bool(steps / DOUBT**guessed >= self.calls * STEPS_PER_TRACE)
        return steps >= self.calls * FEWEST_STEPS_PER_TRACE

    def guesses(self, survey: Survey) -> int:
        """How many factors of `steps` are the analyser's stand-in for a count that the code does not state."""
        return sum(map(_is_guessed, (self.calls, *(self.length(survey, each) for each in self.loops))))


def _is_guessed(count: float) -> bool:
    return isclose(count, MANY, abs_tol=0.99)  # a ratio of totals, which are rounded


def outermost(survey: Survey, in_graph: Set[Definition], least_steps: float) -> Iterator[Block]:
    """Each cell, and the body of each function that is to stay eager, if anything in it runs that often."""
    least_trips = least_steps / survey.standing.stretch
    is_repeated = any(trips >= least_trips for trips in survey.analysis.trips.values())
    looping = {loop for loop, trips in survey.analysis.trips.items() if trips >= min(least_trips, _FEWEST_LONG_STEPS)}
    for source in survey.analysis.sources if is_repeated else ():
        compound = (each for each in source.tree.body if isinstance(each, ast.For | ast.While | ast.If | ast.With))
        if any(node in looping for statement in compound for node in walk(statement)):
            yield Block(source, source.tree.body, None, ())
    for definition, function in survey.analysis.functions.items():
        if definition not in in_graph and _may_be_a_shell(survey, function):
            assert isinstance(definition.node, ast.FunctionDef)
            block = Block(
                definition.source,
                definition.node.body,
                function,
                (),
                share_of_calls(survey, function),
                _keeps_graphs(survey, function),
            )
            if block.turns(survey) >= least_steps or (is_repeated and not looping.isdisjoint(definition.nodes)):
                yield block


def share_of_calls(survey: Survey, function: FunctionFacts) -> float:
    """The analyser counts a call under `if step % 100 == 0` for each step."""
    total = sum(call.times for call in function.calls)
    return sum(call.times * _chance_at(survey, call.site) for call in function.calls) / total if total else 1


def _chance_at(survey: Survey, site: Site | None) -> float:
    path = [site.node, *ancestors(site.source, site.node)] if site else []
    tests = (outer.test for inner, outer in pairwise(path) if isinstance(outer, ast.If) and inner in outer.body)
    return prod(chance(survey, test) for test in tests)


def _keeps_graphs(survey: Survey, function: FunctionFacts) -> bool:
    """No count has a say, since people raise their counts later. A model that is made anew needs a new graph anyway."""
    definition = function.definition
    loops = [node for node in definition.nodes if isinstance(node, Loop)]
    own = definition.scope.locals - definition.parameters.keys() - scopes.bound(loops)
    for name in {name for loop in loops for name in scopes.reads(loop)} - scopes.bound(loops):
        named = survey.named(name, loops)
        for value in leaves(named):
            is_captured = isinstance(value, Function) or (isinstance(value, Instance) and value.kind in _CAPTURED_KINDS)
            is_captured &= getattr(value, "kind", "") != "object" or value in named  # a list of those is data
            if (is_captured and getattr(value, "copies", 1) > 1) or (name in own and _is_made_in(definition, value)):
                return False
    return any(call.around.looped for call in function.calls)


def _is_made_in(definition: Definition, value: Value) -> bool:
    is_variable = isinstance(value, Tensor) and value.variable
    return (
        isinstance(value, Tensor)
        and bool(is_variable)
        and value.origin is not None
        and value.origin.node in definition.nodes
    )


def _may_be_a_shell(survey: Survey, function: FunctionFacts) -> bool:
    # Under a caller's tape, the gradient with respect to a value inside the graph would be lost.
    is_eager = function.calls and all(call.role == "eager" and not call.taped for call in function.calls)
    if not is_eager or function.graph or not any(trace.touches_tensors for trace in function.traces):
        return False
    definition = function.definition
    is_keras_hook = definition.cls is not None and definition.name.endswith(".call")
    return not (is_keras_hook or definition in survey.standing.left_alone or why_never(function))


def inside(survey: Survey, block: Block, statement: ast.stmt) -> Iterator[Block]:
    """The blocks in a statement that stays eager. Code under a tape or a `try` has to stay where it is."""
    match statement:
        case ast.For() | ast.While():
            yield replace(block, statements=statement.body, loops=(*block.loops, statement))
        case ast.If():
            yield replace(block, statements=statement.body, share=block.share * chance(survey, statement.test))
            yield replace(block, statements=statement.orelse)
        case ast.With() if all(_is_neutral(survey, item.context_expr) for item in statement.items):
            yield replace(block, statements=statement.body)
        case ast.Try() if all(_is_interrupt(handler) for handler in statement.handlers):
            yield replace(block, statements=statement.body)


def _is_neutral(survey: Survey, manager: ast.expr) -> bool:
    name = survey.library(manager) if isinstance(manager, ast.Call) else ""
    return name in ("tensorflow.device", "builtins.open") or name.startswith("tqdm.")


def _is_interrupt(handler: ast.ExceptHandler) -> bool:
    return isinstance(handler.type, ast.Name) and handler.type.id == "KeyboardInterrupt"


def chance(survey: Survey, test: ast.expr) -> float:
    """About how often the test holds, where it is one that picks steps."""
    match test:
        case ast.BoolOp(ast.Or(), parts):
            return min(1, sum(chance(survey, part) for part in parts))
        case ast.BoolOp(ast.And(), parts):
            return min(chance(survey, part) for part in parts)
        case ast.Compare(ast.BinOp(op=ast.Mod(), right=period), [ast.Eq()]) | ast.UnaryOp(
            ast.Not(), ast.BinOp(op=ast.Mod(), right=period)
        ):
            periods = [each.value for each in survey.values(period) if isinstance(each, Py) and each.known]
            return 1 / max(1, periods[0]) if periods and isinstance(periods[0], int) else 1 / MANY
        case ast.Compare(left, [ast.Eq()]) if survey.all_are(left, Py) and not survey.is_constant(left):
            return 1 / max(value.varies for value in survey.values(left) if isinstance(value, Py))
    return 1
