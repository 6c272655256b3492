"""Finding the run of statements in a block that can leave it for a graph function."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field

from tf_hybrid_nb.analysis.domain.values import Array, Instance, Items, Py, Tensor, Unknown, Value
from tf_hybrid_nb.repair.restructure import bailouts, counters
from tf_hybrid_nb.repair.restructure.blocks import FEWEST_STEPS_PER_TRACE, STEPS_PER_TRACE, Block, Loop
from tf_hybrid_nb.repair.restructure.statements import CONDITIONAL, Lessons, Statements, operands
from tf_hybrid_nb.repair.restructure.survey import Survey, is_returnable, leaves
from tf_hybrid_nb.syntax import liveness, scopes
from tf_hybrid_nb.syntax.liveness import Liveness
from tf_hybrid_nb.syntax.paths import touched
from tf_hybrid_nb.syntax.trees import own_nodes, walk
from tf_hybrid_nb.syntax.unparsing import unparse

_MOST_STATEMENTS = 60
_MOST_TRIES = 60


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
    unset: dict[str, ast.stmt] = field(default_factory=dict)  # inputs that must be given None, and before what
    outputs: list[str] = field(default_factory=list)
    originals: dict[ast.stmt, ast.stmt] = field(default_factory=dict)  # of each block that lost its last statements
    remainders: set[ast.stmt] = field(default_factory=set)  # loops among the `sunk` that lost their first statements
    rolled: list[ast.For] = field(default_factory=list)  # loops in the body that get `tf.range`
    anchor: Loop | None = None  # the loop before which the function stands; None beside the block's own function

    @property
    def parts(self) -> list[ast.stmt | ast.expr]:
        return [*self.body, self.tail] if self.tail else [*self.body]

    def original(self, statement: ast.stmt) -> ast.stmt:
        return self.originals.get(statement, statement)

    @property
    def assigned(self) -> set[str]:
        return scopes.bound(self.body)

    @property
    def counters(self) -> set[str]:
        """The names that only a `rolled` loop's head assigns. They are tensors in the graph."""
        others = [each for each in self.body if each not in self.rolled] + [it for of in self.rolled for it in of.body]
        return scopes.bound([loop.target for loop in self.rolled]) - scopes.bound(others)


class Search:
    """Over one block."""

    def __init__(self, survey: Survey, live: Liveness, lessons: Lessons, block: Block) -> None:
        self.survey, self.live, self.lessons, self.block = survey, live, lessons, block
        self.each = Statements(survey, lessons, block)
        self.bailouts = set(bailouts.find(survey, live, block))

    def cores(self, least_weight: int) -> list[Core]:
        """In each stretch of movable statements the heaviest core, and then likewise before and after it."""
        found: list[Core] = []
        if sum(self.survey.weight(statement, own=True) for statement in self.block.statements) < least_weight:
            return found
        stretches = list(self._stretches())
        for stretch in stretches:
            if core := self._heaviest(stretch, least_weight):
                found.append(self._with_pick(core))
                stretches += stretch[: stretch.index(core.span[0])], stretch[stretch.index(core.span[-1]) + 1 :]
        return sorted(found, key=lambda core: core.span[0].lineno)

    def leading(self) -> Core | None:
        """The core with which the block starts, even where all of its work is in a function that it calls."""
        stretch = next(self._stretches(), [])
        ends = range(len(stretch), 0, -1) if stretch[:1] == self.block.statements[:1] else ()
        return next(filter(None, (self._arranged(stretch[:end]) for end in ends)), None)

    def _with_pick(self, core: Core) -> Core:
        """Take `q[0]` from the statement that follows: eagerly it costs as much as a small graph's whole call."""
        after = self.block.statements[self.block.statements.index(core.span[-1]) + 1 :]
        pick = self.each.pick(after[0], core.assigned) if after and not core.tail else None
        longer = self._core([*core.span, after[0]], pick) if pick else None
        return longer if longer and len(longer.outputs) < len(core.outputs) else core

    def _stretches(self) -> Iterator[list[ast.stmt]]:
        stretch: list[ast.stmt] = []
        for statement in self.block.statements:
            movable = self.each.is_movable(statement) or statement in self.bailouts
            is_last = not self.bailouts.isdisjoint(stretch[-1:])  # only the gradient may pass the test
            if movable or self.each.tail(statement):
                stretch.append(statement)
            if not movable or is_last or len(stretch) == _MOST_STATEMENTS:
                yield stretch
                stretch = []
        yield stretch

    def _heaviest(self, stretch: list[ast.stmt], least_weight: int) -> Core | None:
        if sum(self.survey.weight(statement, own=True) for statement in stretch) < least_weight:
            return None
        working = [position for position, statement in enumerate(stretch) if self.each.weights[statement]]
        windows = [stretch[first : last + 1] for first in working for last in working if first <= last]
        windows.sort(key=lambda window: -sum(map(self.each.weights.__getitem__, window)))
        for window in windows[:_MOST_TRIES]:
            if core := self._arranged(window):
                weight = sum(self.survey.weight(part, own=True) for part in core.parts)
                weight -= sum(self.survey.weight(feed, own=True) for feed in core.feeds)
                return core if weight >= least_weight else None
        return None

    def _arranged(self, window: Sequence[ast.stmt]) -> Core | None:
        """The whole window as a core, or else with its last statement as the tail."""
        if len(window) > 1 and not self.each.is_tensor_work(window[0]):
            return None
        if not self.bailouts.isdisjoint([window[0], window[-1]]):
            return None
        if self.each.is_tensor_work(window[-1]) and (core := self._core(window, None)):
            return core
        tail = self.each.tail(window[-1])
        return self._core(window, tail) if tail else None

    def _core(self, window: Sequence[ast.stmt], tail: ast.expr | None) -> Core | None:
        core = Core(self.block, list(window), tail=tail)
        parts: list[ast.stmt | ast.expr] = [*window[:-1], tail or window[-1]]
        staying: list[ast.AST] = []
        for part in reversed(parts):
            if (
                not isinstance(part, ast.stmt)
                or self.each.is_tensor_work(part)
                or not self.each.can_sink(part, staying)
            ):
                staying.insert(0, part)
        for part in parts:
            if isinstance(part, ast.If) and part in self.bailouts:
                core.sunk.append(part)
                continue
            if isinstance(part, ast.stmt) and not self.each.is_tensor_work(part):
                if self._can_hoist(core, part):
                    core.hoisted.append(part)
                    continue
                if part not in staying:
                    core.sunk.append(part)
                    continue
            if part in self.lessons.eager or (self.survey.calls_eager_code(part) and not self.survey.opens_tape(part)):
                return None
            kept, logging = self._without_logging(core, part, staying[staying.index(part) + 1 :])
            feeds = list(self._feeds(core, kept, core.assigned))
            if isinstance(kept, ast.Assign) and feeds == [kept.value] and not (core.body or core.feeds or core.sunk):
                core.hoisted.append(kept)
                continue
            if core.body and self.survey.draws_in_python(kept, feeds):
                return None  # in a core that starts with this statement, the caller can draw
            core.feeds += feeds
            core.sunk += logging
            core.rolled += [part] if isinstance(part, ast.For) and self.each.is_rolled(part) else []
            if isinstance(kept, ast.stmt):
                core.body.append(kept)
        if reason := self._find_outputs(core) or self._find_inputs(core):
            for statement in window:
                self.lessons.reasons.setdefault(statement, reason)
        return None if reason or not core.parts else core

    def _without_logging(self, core: Core, part: ast.AST, later: Sequence[ast.AST]) -> tuple[ast.AST, list[ast.stmt]]:
        if not isinstance(part, ast.With | ast.For) or (shorter := self.each.graph_part(part)) is part:
            return part, []
        assert isinstance(shorter, ast.With | ast.For)
        logging = part.body[len(shorter.body) :]
        if isinstance(part, ast.For):  # a second loop over the same things
            rest = copy(part)
            rest.body = logging
            logging = [rest]
        if not all(self.each.can_sink(each, later) for each in logging):
            return part, []
        core.originals[shorter] = part
        core.remainders.update(logging if isinstance(part, ast.For) else ())
        return shorter, logging

    def _can_go_first(self, core: Core, node: ast.AST, assigned: set[str]) -> bool:
        """Whether it gives the same if it runs before all that the core has so far."""
        if core.body and self.block.is_under_a_handler and self.survey.is_impure(node):
            return False
        acting = [*core.sunk, *filter(self.survey.has_effect, core.body)]
        if not scopes.reads(node).isdisjoint(assigned | touched(acting)):
            return False
        if not self.survey.objects_in([node]).isdisjoint(self.each.changed_objects(acting)):
            return False
        return not (self.survey.calls_user_code(node) and (acting or self._captured(assigned)))

    def _captured(self, names: set[str]) -> set[str]:
        return {name for name in names if self.live.is_captured(name, self.block.scope)}

    def _can_hoist(self, core: Core, statement: ast.stmt) -> bool:
        if not isinstance(statement, ast.Assign) or core.feeds or self.survey.has_effect(statement):
            return False
        if self.each.weights[statement] or self.each.starts_own_list(statement) or self.survey.reads_state(statement):
            return False
        passed_over = [*core.body, *core.sunk]
        used = {name for each in passed_over for name in scopes.reads(each)} | scopes.bound(passed_over)
        if any(map(self.survey.calls_user_code, passed_over)):
            used |= self._captured(scopes.bound([statement]))
        return scopes.bound([statement]).isdisjoint(used) and self._can_go_first(core, statement, core.assigned)

    def _feeds(self, core: Core, node: ast.AST, assigned: set[str]) -> Iterator[ast.expr]:
        """The parts that the caller evaluates. Those under a condition or in a loop cannot move."""
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            is_changing = isinstance(node, ast.Attribute) and unparse(node) in self.lessons.passed
            is_feed = is_changing or self.survey.is_feed(node, self.block.varying) or self._encodes(core, node)
            if is_feed and self._can_go_first(core, node, assigned):
                yield node
                return
        if isinstance(node, ast.With):
            before = core.assigned | scopes.bound(node.items)
            for position, statement in enumerate(node.body):
                own = scopes.bound([statement] * (not _is_simple(statement)))
                yield from self._feeds(core, statement, before | own | scopes.bound(node.body[:position]))
        elif isinstance(node, ast.For) and not self.each.is_rolled(
            node
        ):  # what it goes over is evaluated once, before it
            yield from self._feeds(core, node.iter, assigned)
        elif not isinstance(node, CONDITIONAL) and _is_simple(node):
            for child in operands(node):
                yield from self._feeds(core, child, assigned)

    def _encodes(self, core: Core, node: ast.expr) -> bool:
        """Whether it is the first tensor made from what has to stay outside, as `tokenize([text])` is."""
        if not self.lessons.outside:
            return False
        made = [
            each
            for each in walk(node)
            if self.survey.all_are(each, Tensor) and scopes.reads(each) & self.lessons.outside
        ]
        is_first = not core.body and not any(map(self.survey.opens_tape, core.span[:1]))
        return made == [node] and (is_first or not self.survey.reads_state(node))

    def _find_outputs(self, core: Core) -> str | None:
        """Gives the reason where they cannot be returned."""
        last = core.span[-1]
        after = self.live.after(self.block.source, last, core.assigned)
        after -= scopes.bound(core.remainders)
        if not self.bailouts.isdisjoint(core.span):
            after |= bailouts.read_later(self.live, self.block, core.assigned)
        needed = after | liveness.flow(core.sunk).reads
        if core.tail:
            after = self._captured(after) if isinstance(last, ast.Return) else after
            needed = (after - liveness.flow([last]).assigns) | liveness.flow([*core.sunk, last], [core.tail]).reads
        flow = liveness.flow(core.parts, core.feeds)
        if self.block.loops and not self.block.scope:
            # Whoever works in the notebook may look at the loss, or at a batch that the step has rebound.
            rebound = flow.reads & flow.assigns
            losses = {name for name in _gradient_targets(core.body) & flow.assigns if self._is_returnable(core, name)}
            needed = needed | losses | rebound
        if self.live.is_read_unnamed(self.block.scope):
            needed = needed | {name for name in core.assigned & flow.assigns if self._is_returnable(core, name)}
        core.outputs = [name for name in _in_order(core.body, ast.Store) if name in needed and name in core.assigned]
        in_loops = {name for loop in core.rolled for name in counters.surely_assigned(self.survey, loop)}
        for name in core.outputs:
            if name not in flow.assigns | flow.reads | in_loops:
                return f"later code reads `{name}`, which not every step assigns"
            if name not in core.counters and not self._is_returnable(core, name):
                return f"later code reads `{name}`, which a graph cannot return as it is"
        return None

    def _is_returnable(self, core: Core, name: str) -> bool:
        tapes = scopes.bound(
            [item for each in own_nodes(core.body) if isinstance(each, ast.With) for item in each.items]
        )
        values = self.final_values(core, name)
        return name not in tapes and all(is_returnable(value) or isinstance(value, Unknown) for value in values)

    def final_values(self, core: Core, name: str) -> list[Value]:
        binder = next(each for each in reversed(core.body) if name in scopes.bound([each]))
        inner = binder
        while isinstance(inner, ast.With) and name in scopes.bound(inner.body):
            inner = next(each for each in reversed(inner.body) if name in scopes.bound([each]))
        if isinstance(inner, ast.Assign) and isinstance(inner.targets[0], ast.Name):
            return self.survey.values(inner.value)
        statements = self.block.statements
        return self.survey.named(name, statements[statements.index(core.original(binder)) + 1 :])

    def _find_inputs(self, core: Core) -> str | None:
        """Gives the reason where they would take too many traces, or may have no value yet."""
        block, read = self.block, liveness.flow(core.parts, core.feeds).reads
        branches = [each for each in own_nodes(core.body) if isinstance(each, ast.If | ast.For)]
        if (maybe := read & scopes.bound(branches)) and (unset := maybe - self._set_before(core)):
            return f"only some paths assign `{min(unset)}`, so it may have no value to pass"
        changing = block.varying | core.assigned
        objects = {name for name in read & changing if not self._is_data(name, core)}
        for loop in (each for each in block.loops if isinstance(each, ast.For) and self.survey.is_unrolled(each)):
            members = {name for name in objects & scopes.bound([loop.target]) if not self._holds_variables(name, core)}
            if members and block.steps(self.survey) < block.length(self.survey, loop) * FEWEST_STEPS_PER_TRACE:
                return f"each `{min(members)}` would take a trace, for only a few steps"
            objects -= members
        depth = sum(not objects.isdisjoint(rebound) for rebound in self.each.rebound)  # of the loops that make new ones
        traces = self.survey.analysis.trips[block.loops[depth - 1]] if depth else 0
        if depth and (depth == len(block.loops) or block.steps(self.survey) < traces * STEPS_PER_TRACE):
            return f"`{min(objects)}` is a new object too often, and each would take a trace"
        if block.defines_in_place:
            if block.function and not block.pays_in_each_call(self.survey):
                return "each call of the function would trace it anew, for only a few steps"
            core.anchor, changing = block.loops[depth], self.each.rebound[depth]
        elif any(isinstance(each, Instance) and each.kind == "tape" for each in self._read_values(core, read)):
            return "it needs a tape that stays outside"
        passed = read & (changing | self.lessons.passed)
        core.inputs = [name for name in self._input_order(core) if name in passed]
        return self._find_unset(core)

    def _find_unset(self, core: Core) -> str | None:
        """The call reads each input, also one that the step reads only under the condition that sets it."""
        block = self.block
        read = {each.id for each in liveness.surely_evaluated(core.parts) if isinstance(each, ast.Name)}
        doubtful = [name for name in core.inputs if name not in read]
        already_set = self._set_before(core) if doubtful else set()
        for name in (each for each in doubtful if each not in already_set):
            first = self.live.first_binder(block.source, block.scope, name)
            if first and first.lineno < core.span[0].lineno:
                core.unset[name] = first
            elif not (block.scope and self.live.is_set_outside(block.source, block.scope, name)):
                return f"only some paths assign `{name}`, so it may have no value to pass"
        return None

    def _set_before(self, core: Core) -> set[str]:
        function = self.block.function
        given = scopes.bound(core.hoisted) | set(function.definition.parameters if function else ())
        return given | self.live.assigned_before(self.block.source, core.span[0])

    def _read_values(self, core: Core, names: set[str]) -> list[Value]:
        return [value for name in names for value in self.survey.named(name, core.parts)]

    def _is_data(self, name: str, core: Core) -> bool:
        """Whether one trace can serve all of its values."""
        values = self.survey.named(name, core.parts)
        if any(isinstance(value, Items) and value.kind == "iterator" for value in values):
            return False
        made = (leaf for leaf in leaves(values) if not isinstance(leaf, Py | Array | Unknown))
        return all(not isinstance(leaf, Instance) and not getattr(leaf, "variable", None) for leaf in made)

    def _holds_variables(self, name: str, core: Core) -> bool:
        """Those of TensorFlow share a trace, and a graph may confuse one with a variable that it has captured."""
        return any(getattr(each, "variable", None) == "tf" for each in leaves(self.survey.named(name, core.parts)))

    def _input_order(self, core: Core) -> list[str]:
        """As the function's parameters and the loops' targets stand, and then as they are used."""
        given = list(self.block.function.definition.parameters) if self.block.function else []
        targets = _in_order([loop.target for loop in self.block.loops if isinstance(loop, ast.For)], ast.Store)
        return list(dict.fromkeys([*given, *targets, *_in_order(core.parts, ast.expr_context)]))


def _is_simple(node: ast.AST) -> bool:
    return not isinstance(node, ast.With | ast.If | ast.For | ast.Assert | ast.FunctionDef)


def _in_order(roots: Sequence[ast.AST], context: type[ast.expr_context]) -> list[str]:
    names = [node for root in roots for node in walk(root) if isinstance(node, ast.Name)]
    names.sort(key=lambda name: (name.lineno, name.col_offset))
    return list(dict.fromkeys(each.id for each in names if isinstance(each.ctx, context)))


def _gradient_targets(body: Sequence[ast.stmt]) -> set[str]:
    """Less those of a derivative that is part of the loss."""
    outside_tapes = own_nodes(each for each in body if not isinstance(each, ast.With))
    calls = (node for node in outside_tapes if isinstance(node, ast.Call) and node.args)
    targets = (call.args[0] for call in calls if isinstance(call.func, ast.Attribute) and call.func.attr == "gradient")
    ends = (each.body[-1] for each in body if isinstance(each, ast.With))  # for a gradient that a helper takes
    return {target.id for target in targets if isinstance(target, ast.Name)} or scopes.bound(list(ends))
