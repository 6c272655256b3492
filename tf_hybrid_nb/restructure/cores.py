"""Finding the run of statements in a block that can leave it for a graph function."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from tf_hybrid_nb.analysis.definitions import own_nodes
from tf_hybrid_nb.analysis.values import Array, Instance, Items, Py, Tensor, Unknown, Value
from tf_hybrid_nb.repair import layout
from tf_hybrid_nb.restructure import liveness
from tf_hybrid_nb.restructure.blocks import STEPS_PER_TRACE, Block, Loop
from tf_hybrid_nb.restructure.liveness import Liveness
from tf_hybrid_nb.restructure.survey import Survey, is_returnable, leaves

_MOVABLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.With, ast.If, ast.For, ast.Assert, ast.Delete)
_TIED_TO_THEIR_PLACE = (ast.Return, ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr, ast.Global, ast.Nonlocal)
_READ_THEIR_FRAME = frozenset(["super", "locals", "globals", "vars", "dir", "eval", "exec", "__class__"])
_CONDITIONAL = (ast.IfExp, ast.BoolOp, ast.JoinedStr, ast.Lambda, *liveness.COMPREHENSIONS)
_MOST_STATEMENTS = 60
_MOST_TRIES = 60


@dataclass
class Lessons:
    """What the analysis of earlier proposals showed."""

    eager: set[ast.AST] = field(default_factory=set)  # statements that cannot be traced
    passed: set[str] = field(default_factory=set)  # `lr` or `self.epsilon`, which changes behind the graph's back


@dataclass(eq=False)
class Core:
    """Statements to move. The `hoisted` go before the call that takes their place, and the `sunk` after it."""

    block: Block
    span: list[ast.stmt] = field(default_factory=list)  # all that it takes from the block, the tail's statement too
    body: list[ast.stmt] = field(default_factory=list)
    hoisted: list[ast.stmt] = field(default_factory=list)
    sunk: list[ast.stmt] = field(default_factory=list)
    tail: ast.expr | None = None  # the tensor that the last statement computes first, which the graph returns too
    feeds: list[ast.expr] = field(default_factory=list)  # evaluated by the caller, in this order
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    originals: dict[ast.stmt, ast.stmt] = field(default_factory=dict)  # of each `with` that lost its last statements
    anchor: Loop | None = None  # the loop before which the function stands; None beside the block's own function

    @property
    def parts(self) -> list[ast.stmt | ast.expr]:
        return [*self.body, self.tail] if self.tail else [*self.body]

    def original(self, statement: ast.stmt) -> ast.stmt:
        return self.originals.get(statement, statement)

    @property
    def assigned(self) -> set[str]:
        return liveness.assigned(self.body)


class Search:
    """Over one block."""

    def __init__(self, survey: Survey, live: Liveness, lessons: Lessons, block: Block) -> None:
        self.survey, self.live, self.lessons, self.block = survey, live, lessons, block
        self._weights = {each: survey.weight(each) + self._frees_tape(each) for each in block.statements}

    def cores(self, least_weight: int) -> list[Core]:
        """In each stretch of movable statements, the heaviest core."""
        found: list[Core] = []
        if sum(self.survey.weight(statement, own=True) for statement in self.block.statements) < least_weight:
            return found
        for stretch in self._stretches():
            if core := self._heaviest(stretch, least_weight):
                found.append(core)
        return found

    def leading(self) -> Core | None:
        """The core with which the block starts, even where all of its work is in a function that it calls."""
        stretch = next(self._stretches(), [])
        ends = range(len(stretch), 0, -1) if stretch[:1] == self.block.statements[:1] else ()
        return next(filter(None, (self._arranged(stretch[:end]) for end in ends)), None)

    def _stretches(self) -> Iterator[list[ast.stmt]]:
        stretch: list[ast.stmt] = []
        for statement in self.block.statements:
            movable = self._is_movable(statement)
            if movable or self._tail(statement):
                stretch.append(statement)
            if not movable or len(stretch) == _MOST_STATEMENTS:
                yield stretch
                stretch = []
        yield stretch

    def _heaviest(self, stretch: list[ast.stmt], least_weight: int) -> Core | None:
        if sum(self.survey.weight(statement, own=True) for statement in stretch) < least_weight:
            return None
        working = [position for position, statement in enumerate(stretch) if self._weights[statement]]
        windows = [stretch[first : last + 1] for first in working for last in working if first <= last]
        windows.sort(key=lambda window: -sum(map(self._weights.__getitem__, window)))
        for window in windows[:_MOST_TRIES]:
            if core := self._arranged(window):
                weight = sum(self.survey.weight(part, own=True) for part in core.parts)
                return core if weight >= least_weight else None
        return None

    # Single statements

    def _frees_tape(self, statement: ast.stmt) -> bool:
        """`del tape` belongs with the tape."""
        if not isinstance(statement, ast.Delete):
            return False
        items = [item for each in self.block.statements if isinstance(each, ast.With) for item in each.items]
        return all(getattr(target, "id", None) in liveness.assigned(items) for target in statement.targets)

    def _is_movable(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.Delete) and not self._weights[statement]:
            return False
        if not isinstance(statement, _MOVABLE) or liveness.jumps(statement) or not self._is_plain_text(statement):
            return False
        if statement in self.lessons.eager and self._weights[statement]:
            return False
        for node in own_nodes([statement]):
            if isinstance(node, (*_TIED_TO_THEIR_PLACE, ast.While, ast.Try, ast.Import, ast.ImportFrom, ast.ClassDef)):
                return False
            if isinstance(node, ast.For) and not self.survey.is_unrolled(node):
                return False
            if isinstance(node, ast.Call) and self.survey.reads_clock(node):  # it measures the work beside it
                return False
        if isinstance(statement, ast.If) and self._weights[statement] and self._is_python_choice(statement.test):
            return False
        return liveness.assigned([statement]).isdisjoint(self._outer_names) and not self._uses_new_metric(statement)

    def _is_plain_text(self, statement: ast.stmt) -> bool:
        source = self.block.source
        start, end = source.span(statement)
        if not (layout.starts_line(source, start) and layout.ends_line(source, end)):
            return False
        if source.text.startswith("elif", start):
            return False
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        is_magic = any(name.id == "_" and source.text_of(name) != "_" for name in names)
        return not is_magic and _READ_THEIR_FRAME.isdisjoint(name.id for name in names)

    def _is_python_choice(self, test: ast.expr) -> bool:
        return not (self.survey.is_constant(test) or self.survey.all_are(test, Tensor))

    def _uses_new_metric(self, statement: ast.stmt) -> bool:
        """A metric that is made afresh for each epoch would cost a trace for each."""
        rebound = liveness.reads(statement) & self._rebound[0] if self._rebound else ()
        values = (value for name in rebound for value in self.survey.named(name, [statement]))
        return any(isinstance(value, Instance) and value.kind == "metric" for value in values)

    @cached_property
    def _outer_names(self) -> set[str]:
        return liveness.declared(self.block.scope.body) if self.block.scope else set()

    @cached_property
    def _rebound(self) -> list[set[str]]:
        return [liveness.assigned([loop]) for loop in self.block.loops]

    def _tail(self, statement: ast.stmt) -> ast.expr | None:
        """The tensor work with which a simple statement starts, such as `model(x)` in `return model(x).numpy()`."""
        if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Return) or not statement.value:
            return None
        if not self._weights[statement] or statement in self.lessons.eager or not self._is_plain_text(statement):
            return None
        if isinstance(statement, ast.AugAssign) and not _is_lookup(statement.target):
            return None
        node: ast.AST | None = statement.value
        while isinstance(node, ast.expr) and not isinstance(node, (*_CONDITIONAL, *_TIED_TO_THEIR_PLACE)):
            if self._is_pure_tensor(node):
                return node
            node = next((child for child in _children(node) if not _is_lookup(child)), None)
        return None

    def _is_pure_tensor(self, node: ast.expr) -> bool:
        values = self.survey.values(node)
        if not (
            values and all(map(is_returnable, values)) and any(isinstance(each, Tensor) for each in leaves(values))
        ):
            return False
        if any(isinstance(each, _TIED_TO_THEIR_PLACE) for each in ast.walk(node)) or not self.survey.weight(node):
            return False
        wrapped = ast.Expr(node)
        return not self.survey.has_effect(wrapped) and not self._uses_new_metric(wrapped)

    def _is_tensor_work(self, statement: ast.stmt) -> bool:
        if not self._weights[statement] or not self._is_movable(statement):
            return False
        if isinstance(statement, ast.AugAssign) and any(
            isinstance(value, Py | Array) for value in self.survey.values(statement.target)
        ):
            return False  # a running total
        if self._opens_tape(statement):
            return not self.survey.calls_eager_code(statement)
        return not self.survey.has_effect(statement)

    def _opens_tape(self, statement: ast.stmt) -> bool:
        return isinstance(statement, ast.With) and self.survey.takes_gradients(statement)

    # Runs of statements

    def _arranged(self, window: Sequence[ast.stmt]) -> Core | None:
        """The whole window as a core, or else with its last statement as the tail."""
        if len(window) > 1 and not self._is_tensor_work(window[0]):
            return None
        if self._is_tensor_work(window[-1]) and (core := self._core(window, None)):
            return core
        tail = self._tail(window[-1])
        return self._core(window, tail) if tail else None

    def _core(self, window: Sequence[ast.stmt], tail: ast.expr | None) -> Core | None:
        core = Core(self.block, list(window), tail=tail)
        parts: list[ast.stmt | ast.expr] = [*window[:-1], tail or window[-1]]
        staying: list[ast.AST] = []
        for part in reversed(parts):
            if not isinstance(part, ast.stmt) or self._is_tensor_work(part) or not self._can_sink(part, staying):
                staying.insert(0, part)
        for part in parts:
            if isinstance(part, ast.stmt) and not self._is_tensor_work(part):
                if self._can_hoist(core, part):
                    core.hoisted.append(part)
                    continue
                if part not in staying:
                    core.sunk.append(part)
                    continue
            if part in self.lessons.eager or self.survey.calls_eager_code(part):
                return None
            kept, logging = self._without_logging(core, part, staying[staying.index(part) + 1 :])
            core.feeds += self._feeds(core, kept, core.assigned)
            core.sunk += logging
            if isinstance(kept, ast.stmt):
                core.body.append(kept)
        return core if self._find_outputs(core) and self._find_inputs(core) else None

    def _without_logging(self, core: Core, part: ast.AST, later: Sequence[ast.AST]) -> tuple[ast.AST, list[ast.stmt]]:
        """People often print or append at the end of a tape's block. That can follow the call."""
        if not isinstance(part, ast.With) or not all(map(self.survey.takes_gradients, part.items)):
            return part, []
        kept = len(part.body)
        while kept > 1 and self._only_logs(part.body[kept - 1]) and self._can_sink(part.body[kept - 1], later):
            kept -= 1
        if kept == len(part.body):
            return part, []
        shorter, last = copy(part), part.body[kept - 1]
        shorter.body = part.body[:kept]
        shorter.end_lineno, shorter.end_col_offset = last.end_lineno, last.end_col_offset
        core.originals[shorter] = part
        return shorter, part.body[kept:]

    def _only_logs(self, statement: ast.stmt) -> bool:
        is_plain = isinstance(statement, ast.Expr | ast.If) and not liveness.assigned([statement])
        return is_plain and self.survey.has_effect(statement) and self._is_plain_text(statement)

    def _can_go_first(self, core: Core, node: ast.AST, assigned: set[str]) -> bool:
        """Whether it gives the same if it runs before all that the core has so far."""
        if not liveness.reads(node).isdisjoint(assigned | _touched(core.sunk)):
            return False
        return not (self.survey.calls_user_code(node) and (core.sunk or self._captured(assigned)))

    def _captured(self, names: set[str]) -> set[str]:
        return {name for name in names if self.live.is_captured(name, self.block.scope)}

    def _can_hoist(self, core: Core, statement: ast.stmt) -> bool:
        if not isinstance(statement, ast.Assign) or core.feeds or self.survey.has_effect(statement):
            return False
        if self._weights[statement] or self.survey.reads_state(statement):
            return False
        passed_over = [*core.body, *core.sunk]
        used = {name for each in passed_over for name in liveness.reads(each)} | liveness.assigned(passed_over)
        if any(map(self.survey.calls_user_code, passed_over)):
            used |= self._captured(liveness.assigned([statement]))
        return liveness.assigned([statement]).isdisjoint(used) and self._can_go_first(core, statement, core.assigned)

    def _can_sink(self, statement: ast.stmt, later: Sequence[ast.AST]) -> bool:
        if self.survey.reads_state(statement) or self.survey.calls_user_code(statement) or self.survey.draws(statement):
            return False
        if not (liveness.reads(statement) | liveness.assigned([statement])).isdisjoint(liveness.assigned(later)):
            return False
        changed, seen = _paths_changed(statement), {path for each in later for path in _paths(each)}
        if any(map(self.survey.calls_user_code, later)):
            return not changed
        return not any(f"{path}.".startswith(f"{each}.") for path in seen for each in changed)

    def _feeds(self, core: Core, node: ast.AST, assigned: set[str]) -> Iterator[ast.expr]:
        """The parts that the caller evaluates. Those under a condition or in a loop cannot move."""
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            is_changing = isinstance(node, ast.Attribute) and ast.unparse(node) in self.lessons.passed
            is_feed = is_changing or self.survey.is_feed(node, self.block.varying)
            if is_feed and self._can_go_first(core, node, assigned):
                yield node
                return
        if isinstance(node, ast.With):
            before = core.assigned | liveness.assigned(node.items)
            for position, statement in enumerate(node.body):
                own = liveness.assigned([statement] * (not _is_simple(statement)))
                yield from self._feeds(core, statement, before | own | liveness.assigned(node.body[:position]))
        elif not isinstance(node, _CONDITIONAL) and _is_simple(node):
            for child in _children(node):
                yield from self._feeds(core, child, assigned)

    def _find_outputs(self, core: Core) -> bool:
        last = core.span[-1]
        after = self.live.after(self.block.source, last, core.assigned)
        needed = after | liveness.flow(core.sunk).reads
        if core.tail:
            after = self._captured(after) if isinstance(last, ast.Return) else after
            needed = (after - liveness.flow([last]).assigns) | liveness.flow([*core.sunk, last], [core.tail]).reads
        flow = liveness.flow(core.parts, core.feeds)
        if self.block.loops and not self.block.scope:  # whoever works in the notebook may look at the loss
            needed = needed | (_gradient_targets(core.body) & flow.assigns)
        core.outputs = [name for name in _in_order(core.body, ast.Store) if name in needed and name in core.assigned]
        if not set(core.outputs) <= flow.assigns | flow.reads:
            return False
        known = (value for name in core.outputs for value in self.final_values(core, name))
        return all(is_returnable(value) or isinstance(value, Unknown) for value in known)

    def final_values(self, core: Core, name: str) -> list[Value]:
        binder = next(each for each in reversed(core.body) if name in liveness.assigned([each]))
        inner = binder
        while isinstance(inner, ast.With) and name in liveness.assigned(inner.body):
            inner = next(each for each in reversed(inner.body) if name in liveness.assigned([each]))
        if isinstance(inner, ast.Assign) and isinstance(inner.targets[0], ast.Name):
            return self.survey.values(inner.value)
        statements = self.block.statements
        return self.survey.named(name, statements[statements.index(core.original(binder)) + 1 :])

    def _find_inputs(self, core: Core) -> bool:
        block, read = self.block, liveness.flow(core.parts, core.feeds).reads
        changing = block.varying | core.assigned
        objects = {name for name in read & changing if not self._is_data(name, core)}
        depth = sum(not objects.isdisjoint(rebound) for rebound in self._rebound)  # of the loops that make new ones
        traces = self.survey.trips.get(block.loops[depth - 1], 0) if depth else 0
        if depth and (depth == len(block.loops) or block.steps(self.survey) < traces * STEPS_PER_TRACE):
            return False
        if block.defines_in_place:
            core.anchor, changing = block.loops[depth], self._rebound[depth]
        elif any(isinstance(each, Instance) and each.kind == "tape" for each in self._read_values(core, read)):
            return False
        passed = read & (changing | self.lessons.passed)
        core.inputs = [name for name in self._input_order(core) if name in passed]
        return True

    def _read_values(self, core: Core, names: set[str]) -> list[Value]:
        return [value for name in names for value in self.survey.named(name, core.parts)]

    def _is_data(self, name: str, core: Core) -> bool:
        """Whether one trace can serve all of its values."""
        values = self.survey.named(name, core.parts)
        if any(isinstance(value, Items) and value.kind == "iterator" for value in values):
            return False
        made = (leaf for leaf in leaves(values) if not isinstance(leaf, Py | Array | Unknown))
        return all(not isinstance(leaf, Instance) and not getattr(leaf, "variable", None) for leaf in made)

    def _input_order(self, core: Core) -> list[str]:
        """As the function's parameters and the loops' targets stand, and then as they are used."""
        given = list(self.block.function.definition.parameters) if self.block.function else []
        targets = _in_order([loop.target for loop in self.block.loops if isinstance(loop, ast.For)], ast.Store)
        return list(dict.fromkeys([*given, *targets, *_in_order(core.parts, ast.expr_context)]))


def _is_simple(node: ast.AST) -> bool:
    return not isinstance(node, ast.With | ast.If | ast.For | ast.Assert | ast.FunctionDef)


def _is_lookup(node: ast.AST) -> bool:
    return _is_lookup(node.value) if isinstance(node, ast.Attribute) else isinstance(node, ast.Name | ast.Constant)


def _children(node: ast.AST) -> list[ast.expr]:
    """The expressions in it, in the order of the text."""
    parts = [each.value if isinstance(each, ast.keyword) else each for each in ast.iter_child_nodes(node)]
    return sorted((each for each in parts if isinstance(each, ast.expr)), key=lambda e: (e.lineno, e.col_offset))


def _in_order(roots: Sequence[ast.AST], context: type[ast.expr_context]) -> list[str]:
    names = [node for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)]
    names.sort(key=lambda name: (name.lineno, name.col_offset))
    return list(dict.fromkeys(each.id for each in names if isinstance(each.ctx, context)))


def _paths(root: ast.AST) -> set[str]:
    """Its names and chains of attributes, each in full."""
    if isinstance(root, ast.Name | ast.Attribute) and _is_lookup(root):
        return {ast.unparse(root)}
    return {path for child in ast.iter_child_nodes(root) for path in _paths(child)}


def _paths_changed(statement: ast.stmt) -> set[str]:
    changed = liveness.assigned([statement])
    for node in own_nodes([statement]):
        match node:
            case ast.Attribute(ctx=ast.Store()):
                changed |= _paths(node)
            case ast.Subscript(receiver, ctx=ast.Store()):
                changed |= _paths(receiver)
            case ast.Expr(ast.Call(ast.Attribute(receiver))):
                changed |= _paths(receiver)
    return changed


def _touched(statements: Sequence[ast.stmt]) -> set[str]:
    return {path.partition(".")[0] for statement in statements for path in _paths_changed(statement)}


def _gradient_targets(body: Sequence[ast.stmt]) -> set[str]:
    calls = (node for node in own_nodes(body) if isinstance(node, ast.Call) and node.args)
    targets = (call.args[0] for call in calls if isinstance(call.func, ast.Attribute) and call.func.attr == "gradient")
    return {target.id for target in targets if isinstance(target, ast.Name)}
