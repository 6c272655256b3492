"""What can be done with each statement of a block: move it, take its first tensor work, or put it off."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence, Set
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from tf_hybrid_nb.analysis.domain.values import Array, Instance, Py, Tensor
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.repair.hazard import Trait
from tf_hybrid_nb.repair.restructure import counters
from tf_hybrid_nb.repair.restructure.blocks import RARELY, Block, chance
from tf_hybrid_nb.repair.restructure.survey import Survey, is_returnable, is_state, leaves
from tf_hybrid_nb.syntax import liveness, paths, scopes
from tf_hybrid_nb.syntax.quoting import header, quote
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import children, own_nodes, walk

_MOVABLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.With, ast.If, ast.For, ast.Assert, ast.Delete)
_TIED_TO_THEIR_PLACE = (ast.Return, ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr, ast.Global, ast.Nonlocal)
_READ_THEIR_FRAME = frozenset(["super", "locals", "globals", "vars", "dir", "eval", "exec", "__class__"])
CONDITIONAL = (ast.IfExp, ast.BoolOp, ast.JoinedStr, ast.Lambda, *scopes.COMPREHENSIONS)


@dataclass
class Lessons:
    """What the analysis of earlier outlines showed."""

    accepts_unsafe: bool = False
    accepts_loops: bool = False  # a loop over `range` may become one in the graph
    eager: set[ast.AST] = field(default_factory=set)  # statements that cannot be traced
    passed: set[str] = field(default_factory=set)  # `lr` or `self.epsilon`, which changes behind the graph's back
    outside: set[str] = field(default_factory=set)  # a string or a list that would take a trace for each value
    reasons: dict[ast.AST, str] = field(default_factory=dict)  # why a statement stays eager


class Statements:
    def __init__(self, survey: Survey, lessons: Lessons, block: Block) -> None:
        self.survey, self.lessons, self.block = survey, lessons, block
        self._graph_parts: dict[ast.stmt, ast.stmt] = {}
        self.weights = {each: survey.weight(each) + self._frees_tape(each) for each in block.statements}

    def _frees_tape(self, statement: ast.stmt) -> bool:
        """`del tape` belongs with the tape."""
        if not isinstance(statement, ast.Delete):
            return False
        items = [item for each in self.block.statements if isinstance(each, ast.With) for item in each.items]
        return all(getattr(target, "id", None) in scopes.bound(items) for target in statement.targets)

    def is_movable(self, statement: ast.stmt) -> bool:
        return self.why_fixed(statement) is None

    def why_fixed(self, statement: ast.stmt) -> str | None:
        """What ties it to its place, if anything does."""
        if isinstance(statement, ast.Delete) and not self.weights[statement]:
            return "it deletes a name"
        if statement in self.lessons.eager and self.weights[statement]:
            return self.lessons.reasons.get(statement, "it would not be free of hazards in a graph")
        if liveness.jumps(statement) and isinstance(statement, ast.With):
            return "a `break` or `continue` leaves it midway"
        if liveness.jumps(statement) or not isinstance(statement, (*_MOVABLE, ast.Try, ast.While)):
            return "it decides how the loop or the function goes on"
        start, end = self.block.source.span(statement)
        if reason := layout.why_rigid(self.block.source, layout.line_start(self.block.source, start), end):
            return reason
        if not self._is_plain_text(statement):
            return "it shares a line, holds a magic, or reads its own frame"
        if reason := next(filter(None, (self._ties(node, statement) for node in own_nodes([statement]))), None):
            return reason
        if isinstance(statement, ast.If) and self.weights[statement] and self._is_python_choice(statement):
            return "Python decides on each step whether it runs"
        if outer := scopes.bound([statement]) & self._outer_names:
            return f"it assigns `{min(outer)}`, which belongs to an outer scope"
        return (
            "it updates a metric that is made anew each time"
            if self._uses_new_metric(self.graph_part(statement))
            else None
        )

    def _ties(self, node: ast.AST, statement: ast.stmt) -> str | None:
        if isinstance(node, ast.Try):
            return "a graph would raise its errors elsewhere than in its `try`"
        if isinstance(node, ast.While | ast.For) and not self._is_part_of_a_step(node, statement):
            return f"tracing would unroll the loop on line {node.lineno}"
        if isinstance(node, (*_TIED_TO_THEIR_PLACE, ast.Import, ast.ImportFrom, ast.ClassDef)):
            return f"line {node.lineno} only works in its own function"
        if isinstance(node, ast.Call) and self.survey.reads_clock(node):
            return "it reads the clock, to time the work beside it"
        return None

    def _is_part_of_a_step(self, loop: ast.For | ast.While, statement: ast.stmt) -> bool:
        """A short loop is, and one under a tape. If that is long, it has a repair or is objected to."""
        is_in_loss = self.survey.opens_tape(statement) and not self.survey.takes_gradients(loop)
        return isinstance(loop, ast.For) and (is_in_loss or self.survey.is_unrolled(loop) or self.is_rolled(loop))

    def is_rolled(self, statement: ast.AST) -> bool:
        """Whether it is a loop that would be too long unrolled, and runs in the graph."""
        if not (self.lessons.accepts_loops and isinstance(statement, ast.For) and statement in self.weights):
            return False
        return not self.survey.is_unrolled(statement) and counters.can_run_in_graph(self.survey, statement)

    def _is_plain_text(self, statement: ast.stmt) -> bool:
        source = self.block.source
        start, end = source.span(statement)
        if not layout.has_own_lines(source, start, end):
            return False
        if source.text.startswith("elif", start):
            return False
        names = [node for node in walk(statement) if isinstance(node, ast.Name)]
        is_magic = any(name.id == "_" and source.text_of(name) != "_" for name in names)
        return not is_magic and _READ_THEIR_FRAME.isdisjoint(name.id for name in names)

    def _is_python_choice(self, statement: ast.If) -> bool:
        """Its branches are better off with graphs of their own, unless they are part of a step."""
        survey, test, statements = self.survey, statement.test, self.block.statements
        if survey.is_constant(test) or survey.all_are(test, Tensor):
            return False
        if not survey.all_are(test, Py) or survey.is_impure(test) or survey.has_effect(statement):
            return True
        tapes = scopes.bound([item for each in statements if isinstance(each, ast.With) for item in each.items])
        is_followed = any(self.weights[each] for each in statements[statements.index(statement) + 1 :])
        return not (scopes.reads(statement) & tapes or (is_followed and chance(survey, test) > RARELY))

    def _uses_new_metric(self, statement: ast.stmt) -> bool:
        """A metric that is made afresh for each epoch would cost a trace for each."""
        rebound = liveness.flow([statement]).reads & self.block.varying
        values = leaves(value for name in rebound for value in self.survey.named(name, [statement]))
        return any(isinstance(value, Instance) and value.kind == "metric" and value.copies > 1 for value in values)

    @cached_property
    def _outer_names(self) -> set[str]:
        return set(scopes.scope_of(self.block.source, self.block.scope).declared) if self.block.scope else set()

    @cached_property
    def rebound(self) -> list[set[str]]:
        return [scopes.bound([loop]) for loop in self.block.loops]

    def tail(self, statement: ast.stmt) -> ast.expr | None:
        """The tensor work with which a simple statement starts, such as `model(x)` in `return model(x).numpy()`."""
        return (
            next(filter(self._is_pure_tensor, self._first_work(statement)), None) if self.weights[statement] else None
        )

    def pick(self, statement: ast.stmt, names: Set[str]) -> ast.expr | None:
        """The `q[0]` with which a statement starts that has no other tensor work, where `q` is one of these names."""
        for node in () if self.weights[statement] else self._first_work(statement):
            match node:
                case ast.Subscript(ast.Name(name) as tensor, ast.Constant(0)) if name in names:
                    values = self.survey.values(tensor)
                    return node if self.survey.all_are(tensor, Tensor) and all(map(is_returnable, values)) else None
        return None

    def _first_work(self, statement: ast.stmt) -> Iterator[ast.expr]:
        """The expressions, from the outermost in, before which a simple statement only looks names up."""
        if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Return):
            return
        if statement in self.lessons.eager or not self._is_plain_text(statement):
            return
        if isinstance(statement, ast.AugAssign) and not paths.is_lookup(statement.target):
            return
        node = statement.value
        while node and not isinstance(node, (*CONDITIONAL, *_TIED_TO_THEIR_PLACE)):
            yield node
            node = next((child for child in operands(node) if not paths.is_lookup(child, with_keys=True)), None)

    def _is_pure_tensor(self, node: ast.expr) -> bool:
        values = self.survey.values(node)
        if not (
            values and all(map(is_returnable, values)) and any(isinstance(each, Tensor) for each in leaves(values))
        ):
            return False
        if any(isinstance(each, _TIED_TO_THEIR_PLACE) for each in walk(node)) or not self.survey.weight(node):
            return False
        wrapped = ast.Expr(node)
        return not self.survey.has_effect(wrapped) and not self._uses_new_metric(wrapped)

    def is_tensor_work(self, statement: ast.stmt) -> bool:
        if not self.weights[statement] or not self.is_movable(statement):
            return False
        if isinstance(statement, ast.AugAssign) and any(
            isinstance(value, Py | Array) for value in self.survey.values(statement.target)
        ):
            return False  # a running total
        if self.survey.opens_tape(statement) or not self.survey.has_effect(statement, self._own_appends):
            return True
        return not self.survey.has_effect(self.graph_part(statement))

    def starts_own_list(self, statement: ast.stmt) -> bool:
        return statement in self._own_appends.values()

    @cached_property
    def _own_appends(self) -> dict[ast.AST, ast.stmt]:
        """Where a short loop collects tensors in a list of this step, each with the statement that makes the list."""
        found: dict[ast.AST, ast.stmt] = {}
        empty: dict[str, ast.stmt] = {}
        for statement in self.block.statements:
            match statement:
                case ast.Assign([target]):
                    for each in (it for it in walk(target) if isinstance(it, ast.Name)):
                        if isinstance(made := paths.value_given_to(Site(self.block.source, each)), ast.List):
                            empty |= {} if made.elts else {each.id: statement}
                case ast.For() if self.survey.is_over_state(statement):
                    for node in own_nodes(statement.body):
                        match node:
                            case ast.Call(ast.Attribute(ast.Name(name), "append"), [item]) if name in empty:
                                found |= {node: empty[name]} if self.survey.all_are(item, Tensor) else {}
        return found

    def graph_part(self, statement: ast.stmt) -> ast.stmt:
        """A tape's block, or a loop over metrics, without the logging at its end. That can follow the graph's call."""
        if statement not in self._graph_parts:
            self._graph_parts[statement] = self._without_logging(statement)
        return self._graph_parts[statement]

    def _without_logging(self, statement: ast.stmt) -> ast.stmt:
        if not isinstance(statement, ast.With | ast.For) or not self._can_be_cut(statement):
            return statement
        kept = len(statement.body)
        while kept > 1 and self._only_logs(statement.body[kept - 1]):
            kept -= 1
        if kept == len(statement.body):
            return statement
        shorter, last = copy(statement), statement.body[kept - 1]
        shorter.body = statement.body[:kept]
        shorter.end_lineno, shorter.end_col_offset = last.end_lineno, last.end_col_offset
        return shorter

    def _can_be_cut(self, statement: ast.With | ast.For) -> bool:
        if isinstance(statement, ast.With):
            return all(map(self.survey.takes_gradients, statement.items))
        # Each trip must work on a metric of its own, and on nothing that another trip changes.
        state = list(filter(is_state, leaves(self.survey.values(statement.iter))))
        names = [node for node in own_nodes(statement.body) if isinstance(node, ast.Name)]
        used = self.survey.state_in(statement.body)
        are_metrics = all(getattr(each, "kind", "") == "metric" for each in state) and len(set(state)) == len(state)
        is_plain = not (statement.orelse or scopes.bound(statement.body) or self.survey.is_impure(statement.iter))
        roots = {node.id for node in names if self.survey.state_in([node])}
        return (
            bool(state)
            and are_metrics
            and is_plain
            and used <= set(state)
            and roots <= scopes.bound([statement.target])
        )

    def why_eager(self, statement: ast.stmt) -> str:
        """For a statement that no graph has taken."""
        if reason := self._why_tape_stays(statement) or self.why_fixed(statement) or self._why_parted(statement):
            return reason
        if callee := self.survey.eager_callee(statement):
            hazard = min(self.survey.hazards(callee), key=lambda each: each.has(Trait.AT_THE_CALL))
            return f"it calls `{callee.definition.name}`, which has to stay eager for {quote(header(hazard.site))}"
        if statement in self.lessons.reasons:
            return self.lessons.reasons[statement]
        if self.survey.has_effect(statement):
            return "it also changes Python state or shows something"
        return "Python work on both sides leaves too little for a graph"

    def _why_tape_stays(self, statement: ast.stmt) -> str | None:
        """A gradient goes where its tape goes, so the cause lies there or on the way."""
        tape = next((each for each, gradient in self._tapes() if gradient is statement), None)
        return f"its tape stays eager: {self.why_eager(tape)}" if tape and self.why_fixed(tape) else None

    def _why_parted(self, statement: ast.stmt) -> str | None:
        statements = self.block.statements
        for tape, gradient in (pair for pair in self._tapes() if statement in pair):
            for each in statements[statements.index(tape) + 1 : statements.index(gradient)]:
                if not self.is_movable(each):
                    return f"{quote(header(Site(self.block.source, each)))} stands between the tape and its gradient"
        return None

    def _tapes(self) -> Iterator[tuple[ast.stmt, ast.stmt]]:
        """Each block that opens a tape, with each later statement that reads it."""
        opened: dict[str, ast.stmt] = {}
        for each in self.block.statements:
            if isinstance(each, ast.With) and self.survey.opens_tape(each):
                opened |= dict.fromkeys(scopes.bound(each.items), each)
            else:
                yield from ((opened[name], each) for name in sorted(scopes.reads(each) & opened.keys()))

    def _only_logs(self, statement: ast.stmt) -> bool:
        is_plain = isinstance(statement, ast.Expr | ast.If | ast.Assign) and not scopes.bound([statement])
        acts = self.survey.has_effect(statement) or self._uses_new_metric(statement)
        return is_plain and acts and self._is_plain_text(statement) and not liveness.jumps(statement)

    def changed_objects(self, statements: Sequence[ast.stmt]) -> set[object]:
        """Those that they change in place, and the attributes that they set. Other names may lead there too."""
        receivers = [each for statement in statements for each in paths.receivers(statement)]
        stored = paths.attributes(statements, ast.Store)
        changed: set[object] = {(each, node.attr) for node in stored for each in self.survey.objects_of(node.value)}
        return changed.union(*map(self.survey.objects_of, receivers))

    def _is_untouched_by(self, statement: ast.stmt, later: Sequence[ast.AST]) -> bool:
        """Variables change in ways that are not followed. A metric changes only through its own methods."""
        if not (self.survey.reads_state(statement) or self.survey.draws(statement)):
            return True
        own = self.survey.state_in([statement])
        calls = (node for node in own_nodes([statement]) if isinstance(node, ast.Call))
        if any(map(self.survey.is_impure_function, calls)):
            return False
        is_stock = bool(own) and all(
            isinstance(each, Instance) and each.kind == "metric" and not each.cls for each in own
        )
        return is_stock and own.isdisjoint(self.survey.state_in(later, reached=True))

    def can_sink(self, statement: ast.stmt, later: Sequence[ast.AST]) -> bool:
        if self.survey.calls_user_code(statement) or not self._is_untouched_by(statement, later):
            return False
        if later and (self.block.is_under_a_handler or self.survey.checks(statement)):
            return False  # when it raises, the updates after it must not have run
        if not (scopes.reads(statement) | scopes.bound([statement])).isdisjoint(scopes.bound(later)):
            return False
        changed, seen = paths.changed(statement), {path for each in later for path in paths.mentioned(each)}
        if any(map(self.survey.calls_user_code, later)):
            only_measures = self.survey.state_in([statement]) and not self.survey.has_effect(statement)
            return not changed or (bool(only_measures) and not scopes.bound([statement]))
        if not self.changed_objects([statement]).isdisjoint(self.survey.objects_in(later)):
            return False
        return not any(f"{path}.".startswith(f"{each}.") for path in seen for each in changed)


def operands(node: ast.AST) -> list[ast.expr]:
    """The expressions in it, in the order of the text."""
    parts = [each.value if isinstance(each, ast.keyword) else each for each in children(node)]
    return sorted((each for each in parts if isinstance(each, ast.expr)), key=lambda e: (e.lineno, e.col_offset))
