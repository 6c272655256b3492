"""Fuse: a loop that only repeats a step moves into the graph, in chunks between its logging points.

What the loop collects from each step, such as `losses.append(loss)`, is replayed in Python after each chunk.
Batches that numpy prepares are made before each chunk, and passed in stacked.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tf_hybrid_nb.analysis.domain.values import Array, Items, Method, Symbol, Tensor, Value, is_dataset
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.restructure import blocks, counters, preparation
from tf_hybrid_nb.repair.restructure.cores import Core, Search
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.syntax import liveness, scopes
from tf_hybrid_nb.syntax.trees import own_nodes, walk

_PURE_BUILTINS = ("builtins.float", "builtins.int", "builtins.abs", "builtins.min", "builtins.max", "builtins.round")


@dataclass(eq=False)
class Fusion:
    loop: ast.For
    core: Core
    over: ast.expr  # a range, a dataset or a tensor
    target: ast.expr  # for its elements
    is_range: bool
    is_dataset: bool
    counter: str | None  # the range's own target, or `enumerate`'s
    first: ast.expr | None = None  # where `enumerate` starts
    collectors: list[ast.stmt] = field(default_factory=list)
    guards: list[ast.If] = field(default_factory=list)  # the logging points
    series: dict[str, str] = field(default_factory=dict)  # the scalars that each step gives, with their dtypes
    tail_dtype: str | None = None
    casts_tail: bool = False
    carried: list[str] = field(default_factory=list)  # tensors that go from step to step
    inputs: list[str] = field(default_factory=list)
    needed_later: set[str] = field(default_factory=set)  # by the logging points or after the loop
    preparation: list[ast.stmt] = field(default_factory=list)  # the statements before the step
    batch: list[str] = field(default_factory=list)  # the arrays that the step takes from them, besides the core's feeds

    @property
    def is_prepared(self) -> bool:
        return bool(self.preparation or self.core.feeds)

    @property
    def tests(self) -> list[ast.expr]:
        return [guard.test for guard in self.guards]

    @property
    def needs_last_element(self) -> bool:
        return not self.is_range and not self.needed_later.isdisjoint(scopes.bound([self.target]))

    @property
    def in_chunks(self) -> bool:
        return bool(self.guards) or self.needs_last_element or self.counter in self.needed_later


def find(search: Search) -> Fusion:
    """For the loop whose body is searched. Raises `Decline`."""
    survey, block = search.survey, search.block
    prepared = preparation.leading(survey, block.statements)
    if prepared:
        block = replace(block, statements=block.statements[len(prepared) :])
        search = Search(survey, search.live, search.lessons, block)
    loop, core = block.loops[-1], search.leading()
    if not isinstance(loop, ast.For) or loop.orelse or not core or core.hoisted:
        raise Decline("Python has work to do before or within every step")
    if core.unset:
        raise Decline(f"only some paths assign `{min(core.unset)}`")
    if not core.anchor:
        raise Decline("each call of its function would trace the whole loop again")
    if search.live.is_read_unnamed(block.scope):
        raise Decline("other code may read any name that a step sets")
    if not all(_has_own_lines(search, statement) for statement in loop.body):
        raise Decline("statements share a line")
    if any(re.search(r"mixed_precision|\.distribute\.", symbol) for symbol in survey.analysis.symbols()):
        raise Decline("a policy or a strategy changes what the step gives")
    fusion = _header(survey, loop, core)
    fusion.preparation = prepared
    if all(isinstance(feed, ast.Subscript) and survey.all_are(feed.value, Tensor) for feed in core.feeds):
        core.feeds = []
    rest = [*core.sunk, *core.span[-1:] * bool(core.tail), *block.statements[len(core.span) :]]
    _sort_rest(survey, fusion, rest)
    if fusion.is_prepared:
        _find_batch(survey, fusion)
    _find_names(search, fusion, rest)
    return fusion


def _find_batch(survey: Survey, fusion: Fusion) -> None:
    core = fusion.core
    read, made = liveness.flow(core.parts, core.feeds).reads, scopes.bound(fusion.preparation)
    if not fusion.is_range or fusion.counter in read | made | core.assigned:
        raise Decline("Python prepares each step's data, and the graph would need more than that")
    preparation.check(survey, fusion.preparation, core, fusion.collectors)
    fusion.batch = [name for name in dict.fromkeys([*core.inputs, *sorted(read)]) if name in read & made]
    named = [survey.named(name, core.parts) for name in fusion.batch]
    preparation.check_batch([*named, *map(survey.values, core.feeds)])


def _has_own_lines(search: Search, statement: ast.stmt) -> bool:
    start, end = search.block.source.span(statement)
    return layout.has_own_lines(search.block.source, start, end)


def _header(survey: Survey, loop: ast.For, core: Core) -> Fusion:
    over, target, counter, first = loop.iter, loop.target, None, None
    match over, target:
        case ast.Call(args=[inner, *start], keywords=keywords), ast.Tuple([ast.Name(name), element]) if (
            survey.library(over) == "builtins.enumerate"
        ):
            over, target, counter = inner, element, name
            first = next(iter([*start, *(each.value for each in keywords)]), None)
    if counter is None and isinstance(target, ast.Name) and counters.is_range(survey, over):
        return Fusion(loop, core, over, target, True, False, target.id)
    values = survey.values(over)
    if values and not _may_be_progress_bar(survey, core, over):
        if all(map(is_dataset, values)):
            return Fusion(loop, core, over, target, False, True, counter, first)
        if counter is None and all(isinstance(each, Tensor) and not each.variable for each in values):
            return Fusion(loop, core, over, target, False, False, None)
    raise Decline("it is not over a range, a dataset or a tensor")


def _may_be_progress_bar(survey: Survey, core: Core, over: ast.expr) -> bool:
    """The analyser looks through `tqdm(dataset)`, which a graph cannot iterate over."""
    if not any(symbol.startswith("tqdm") for symbol in survey.analysis.symbols()):
        return False
    if not isinstance(over, ast.Name):
        return not (isinstance(over, ast.Call) and survey.all_are(over.func, Method))
    binders = (ast.Assign, ast.withitem)
    nodes = (node for source in survey.analysis.sources for node in walk(source.tree) if isinstance(node, binders))
    calls = (each for node in nodes if over.id in scopes.bound([node]) for each in walk(node))
    is_parameter = core.block.function is not None and over.id in core.block.function.definition.parameters
    return is_parameter or any(isinstance(each, ast.Call) and "tqdm" in survey.library(each) for each in calls)


def _sort_rest(survey: Survey, fusion: Fusion, rest: Sequence[ast.stmt]) -> None:
    for statement in rest:
        if isinstance(statement, ast.If) and not statement.orelse and _logs(survey, fusion, statement.test):
            fusion.guards.append(statement)
        elif _collects(survey, fusion, statement) and not _has_to_follow(survey, statement, fusion.guards):
            fusion.collectors.append(statement)
        else:
            raise Decline("Python has work to do after every step")


def _logs(survey: Survey, fusion: Fusion, test: ast.expr) -> bool:
    """Each logging point ends a chunk, and chunks of a step or two would cost more than they save."""
    is_on_counter = counters.is_on_counter(survey, fusion.loop, fusion.counter, test)
    return is_on_counter and blocks.chance(survey, test) <= blocks.RARELY


def _collects(survey: Survey, fusion: Fusion, statement: ast.stmt) -> bool:
    """Whether it only files a step's results away, and so can run later."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(receiver, "append"))) if survey.all_are(receiver, Items):
            pass
        case ast.AugAssign(ast.Name()) | ast.Assign([ast.Name()]):
            pass
        case _:
            return False
    tail = fusion.core.tail
    moved = set(walk(tail)) if tail else set()
    for node in own_nodes([statement]):
        if node in moved:
            continue
        is_method = getattr(getattr(node, "func", None), "attr", None) in ("append", "numpy", "item")
        if isinstance(node, ast.Call) and not is_method and survey.library(node) not in _PURE_BUILTINS:
            return False
        if isinstance(node, ast.Name | ast.Attribute) and any(
            getattr(v, "variable", None) for v in survey.values(node)
        ):
            return False
        if node in survey.called or isinstance(node, scopes.FUNCTIONS):
            return False
    return scopes.reads(statement, moved).isdisjoint(scopes.bound([fusion.loop.target]))


def _has_to_follow(survey: Survey, collector: ast.stmt, guards: Sequence[ast.If]) -> bool:
    names = scopes.reads(collector) | scopes.bound([collector])
    for guard in guards:
        if liveness.jumps(guard) or survey.calls_user_code(guard) or not names.isdisjoint(scopes.bound([guard])):
            return True
        lists = {node.id for node in walk(collector) if isinstance(node, ast.Name) and not _is_result(survey, node)}
        if not (lists | scopes.bound([collector])).isdisjoint(scopes.reads(guard)):
            return True
    return False


def _is_result(survey: Survey, name: ast.Name) -> bool:
    return survey.all_are(name, Tensor, Symbol)


def _find_names(search: Search, fusion: Fusion, rest: Sequence[ast.stmt]) -> None:
    survey, core, loop = search.survey, fusion.core, fusion.loop
    tail = [core.tail] if core.tail else []
    flow, targets = liveness.flow(core.parts, core.feeds), scopes.bound([loop.target])
    collected = liveness.flow(fusion.collectors, tail).reads
    later = search.live.after(search.block.source, loop, core.assigned | targets)
    later |= {name for guard in fusion.guards for name in liveness.flow(guard.body).reads}
    fusion.needed_later = later & (core.assigned | targets)
    fusion.carried = [name for name in core.inputs if name in core.assigned and name not in targets]

    in_graph = flow.reads | {name for test in fusion.tests for name in scopes.reads(test)}
    if not scopes.bound(rest).isdisjoint(in_graph | core.assigned | targets):
        raise Decline("the rest of the loop changes what the step reads")
    if collected & set(fusion.carried) or (fusion.needs_last_element and targets & core.assigned):
        raise Decline("a tensor that changes is needed outside")
    if not all(isinstance(each, Tensor) for name in fusion.carried for each in survey.named(name, core.parts)):
        raise Decline("a Python value goes from step to step")
    if fusion.counter in flow.reads and not _only_indexes(survey, fusion):
        raise Decline("the step needs the counter as a Python number")
    if fusion.in_chunks and not (fusion.is_range or fusion.is_dataset):
        raise Decline("a tensor's rows cannot be taken up again")

    results = (collected | later) & core.assigned - set(fusion.carried)
    for name in (each for each in dict.fromkeys([*core.outputs, *sorted(results)]) if each in results):
        if name not in flow.assigns:
            raise Decline("a result is not always set")
        fusion.series[name] = _scalar_dtype(search.final_values(core, name))
    if core.tail:
        fusion.casts_tail = _is_float_of_unknown_dtype(search, core.tail)
        fusion.tail_dtype = "float64" if fusion.casts_tail else _scalar_dtype(survey.values(core.tail))
    outside = scopes.bound([core.anchor]) - scopes.bound([loop]) if core.anchor else set()
    fusion.inputs = sorted(in_graph & (outside | search.lessons.passed) - {*fusion.carried, *fusion.batch})
    if any(not isinstance(each, Tensor | Array) for name in fusion.inputs for each in survey.named(name, [loop])):
        raise Decline("each new Python value would cost a trace of the whole loop")


def _only_indexes(survey: Survey, fusion: Fusion) -> bool:
    indexes = counters.indexes(survey, fusion.core.parts)
    return fusion.is_range and all(fusion.counter not in scopes.reads(part, indexes) for part in fusion.core.parts)


def _is_float_of_unknown_dtype(search: Search, tail: ast.expr) -> bool:
    """`float(…)` gives the same for a scalar as for its cast to float64, so its own dtype need not be known."""
    parent, values = search.block.source.parents[tail], search.survey.values(tail)
    is_float = isinstance(parent, ast.Call) and search.survey.library(parent) == "builtins.float"
    return is_float and all(isinstance(each, Tensor) and (each.dtype, each.rank) == (None, 0) for each in values)


def _scalar_dtype(values: Sequence[Value]) -> str:
    kinds = {(each.dtype, each.rank) if isinstance(each, Tensor) and not each.variable else None for each in values}
    match [*kinds]:
        case [(str(dtype), 0)]:
            return dtype
    raise Decline("only scalars of a known dtype can be kept from each step")
