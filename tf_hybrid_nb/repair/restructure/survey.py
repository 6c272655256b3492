"""What each statement does under eager execution. It only steers the search: every proposal is analysed again."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from tf_hybrid_nb.analysis.domain import rows
from tf_hybrid_nb.analysis.domain.events import LibraryCall, MethodCall
from tf_hybrid_nb.analysis.domain.facts import Analysis, Call, FunctionFacts
from tf_hybrid_nb.analysis.domain.lattice import count, members, options
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    KEYS,
    VARIABLE_COUNT,
    Array,
    DictObject,
    Instance,
    Items,
    ListObject,
    Method,
    Object,
    Py,
    Symbol,
    Tensor,
    Unknown,
    Value,
)
from tf_hybrid_nb.analysis.models.tensors import ASSIGNMENTS
from tf_hybrid_nb.analysis.shells import is_shell
from tf_hybrid_nb.knowledge import Row
from tf_hybrid_nb.repair.assumptions import seeds_tensorflow
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.report import Safety
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.scopes import reads
from tf_hybrid_nb.syntax.trees import own_nodes, walk

# In eager operations, which cost some 40 µs each.
_METHOD_WEIGHTS = {"gradient": 10, "jacobian": 10, "apply_gradients": 10, "apply": 10, "minimize": 20}
_KERAS_WEIGHT = 5
_LONGEST_UNROLLED = 32
_CONVERTERS = ("tensorflow.constant", "tensorflow.convert_to_tensor")
_UNSEEN_KINDS = ("opaque", "tensorflow")
_LOGGING = re.compile(r"log(_metrics?|_scalar)?|add_scalars?|append|get|plot|set_description|set_postfix")


@dataclass(frozen=True)
class Standing:
    """How the document's functions fare without any restructuring."""

    convertible: Mapping[Definition, Safety] = field(default_factory=dict)  # with the safety of their conversion
    suggested: Set[Definition] = frozenset()
    left_alone: Set[Definition] = frozenset()  # they have a finding that the user ignores
    stretch: int = 1  # each loop counts as this many times as long
    is_profiled: bool = False  # a profile tells what is hot and a race what pays, so neither is guessed


class Survey:
    def __init__(
        self, analysis: Analysis, standing: Standing, hazards: Callable[[FunctionFacts], list[Hazard]]
    ) -> None:
        self.analysis = analysis
        self.standing = standing
        self._weights: dict[tuple[ast.AST, bool], int] = {}
        self.hazards = hazards

    @cached_property
    def called(self) -> dict[ast.AST, list[Call]]:
        by_node: dict[ast.AST, list[Call]] = {}
        for call in (call for log in self.analysis.logs for call in log.calls if call.site):
            by_node.setdefault(call.site.node, []).append(call)  # type: ignore[union-attr]
        return by_node

    # Values

    def values(self, node: ast.AST) -> list[Value]:
        return [option for value in self.analysis.eager(node) for option in options(value)]

    def named(self, name: str, roots: Iterable[ast.AST]) -> list[Value]:
        """The values of a name wherever this code reads it."""
        found = (node for root in roots for node in walk(root) if isinstance(node, ast.Name) and node.id == name)
        return [value for node in found for value in self.values(node)]

    def objects_of(self, node: ast.AST) -> set[Object]:
        """The lists, dicts, arrays and plain objects that the expression itself gives."""
        found = {each for log in self.analysis.logs for each in log.lists.get(node, ())}
        return found | {each for value in self.values(node) if (each := _changeable(value))}

    def objects_in(self, roots: Iterable[ast.AST]) -> set[object]:
        """Those that the code may read, also in a container that it takes whole, and the attributes that it reads."""
        nodes = list(own_nodes(roots))
        taken_apart = {node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)}
        found: set[object] = {each for node in nodes for each in self.objects_of(node)}
        found |= {(each, n.attr) for n in nodes if isinstance(n, ast.Attribute) for each in self.objects_of(n.value)}
        called = {
            node.func.value for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        }
        pending = [
            each for node in nodes if node in called or node not in taken_apart for each in self.objects_of(node)
        ]
        for owner in pending:
            inside = {each for it in owner.slots.values() for leaf in leaves([it.value]) if (each := _changeable(leaf))}
            pending += inside - found
            found |= inside
        return found

    def all_are(self, node: ast.AST, *kinds: type[Value]) -> bool:
        values = self.values(node)
        return bool(values) and all(isinstance(value, kinds) for value in values)

    def is_constant(self, node: ast.AST) -> bool:
        known = {repr(value.value) if isinstance(value, Py) and value.known else None for value in self.values(node)}
        return len(known) == 1 and None not in known

    def library(self, call: ast.Call) -> str:
        return next((value.name for value in self.values(call.func) if isinstance(value, Symbol)), "")

    def rows(self, call: ast.Call) -> list[Row]:
        return [row for value in self.values(call.func) if (row := rows.of_callee(value))]

    def callees(self, call: ast.AST) -> list[FunctionFacts]:
        return [self.analysis.functions[each] for each in {each.definition for each in self.called.get(call, ())}]

    def has_hazard(self, function: FunctionFacts, trait: Trait) -> bool:
        return any(each.has(trait) for each in self.hazards(function))

    def plots(self, function: FunctionFacts) -> bool:
        return any(call.name.startswith(("matplotlib.", "seaborn.", "PIL.")) for call in function.events(LibraryCall))

    def sets_up(self, function: FunctionFacts) -> bool:
        return self.has_hazard(function, Trait.SETS_UP) and not function.has_tape

    # Tensor work

    def weight(self, root: ast.AST, *, own: bool = False) -> int:
        """About how many eager operations it runs. `own` leaves out functions that are dealt with by themselves."""
        if (root, own) not in self._weights:
            self._weights[root, own] = sum(self._weight(node, own) for node in own_nodes([root]))
        return self._weights[root, own]

    def _weight(self, node: ast.AST, own: bool) -> int:
        if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare):
            return int(any(isinstance(value, Tensor) for value in self.values(node)))
        if isinstance(node, ast.AugAssign):
            return int(any(isinstance(value, Tensor) for value in self.values(node.value)))
        if isinstance(node, ast.For):  # its body is counted once already
            return 2 * sum(self.weight(each, own=own) for each in node.body)
        if not isinstance(node, ast.Call) or self.library(node) in _CONVERTERS or self._is_seeded_draw(node):
            return 0
        targets = self.values(node.func)
        callees = self.callees(node)
        if own and callees and all(map(self.is_graph, callees)):
            return 0
        if callees and not any(isinstance(each, Instance) for each in targets):
            return max(0 if own and self._stands_alone(each) else _operations(each) for each in callees)
        for target in targets:
            match target:
                case Method(Instance(kind="tape" | "optimizer"), name) if name in _METHOD_WEIGHTS:
                    return _METHOD_WEIGHTS[name]
                case Method(Instance(kind="metric"), "update_state") | Instance(kind="metric"):
                    return _KERAS_WEIGHT
                case Method(Instance(kind="layer"), "predict" | "predict_on_batch" as name):
                    return 0 if own and name == "predict_on_batch" else _KERAS_WEIGHT
                case Method(Tensor(), name) if name in ASSIGNMENTS:
                    return 1
        if self.library(node).startswith("builtins.") or not any(map(holds_tensor, self.values(node))):
            return 0
        if any(isinstance(each, Instance) for each in targets):
            return max([_KERAS_WEIGHT, *map(_operations, callees)])
        return int(not any(isinstance(each, Method) and not isinstance(each.receiver, Instance) for each in targets))

    def _is_seeded_draw(self, node: ast.AST) -> bool:
        """Only outside a graph does it give what the seed promises. It must need no more of a tensor than its shape."""
        if not isinstance(node, ast.Call) or not any("random" in row.traits for row in self.rows(node)):
            return False
        if not (seeds_tensorflow(self.analysis) or any(each.arg == "seed" for each in node.keywords)):
            return False
        sizes = [
            each
            for each in walk(node)
            if _is_size(each) or (isinstance(each, ast.Call) and self.library(each) == "tensorflow.shape")
        ]
        parts = (
            set(walk(node))
            - {node, *own_nodes(sizes)}
            - {each for each in walk(node) if getattr(each, "value", None) in sizes}
        )
        return bool(self.library(node)) and not any(
            holds_tensor(v) for each in parts if not isinstance(each, ast.List | ast.Tuple) for v in self.values(each)
        )

    def _stands_alone(self, function: FunctionFacts) -> bool:
        definition, standing = function.definition, self.standing
        if is_shell(function) or function.mostly_repeats_keras:
            return True
        if definition in standing.convertible:
            return definition in standing.suggested
        return not self.has_hazard(function, Trait.ONE_GRAPH_FOR_ALL) or self.stays_eager(function)

    def is_graph(self, function: FunctionFacts) -> bool:
        """Whether it is a graph, or a safe fix makes it one."""
        is_safe = self.standing.convertible.get(function.definition) == "safe"
        return function.graph is not None or (is_safe and function.definition in self.standing.suggested)

    def takes_gradients(self, root: ast.AST) -> bool:
        for node in own_nodes([root]):
            if any(isinstance(value, Instance) and value.kind == "tape" for value in self.values(node)):
                return True
            if any(callee.has_tape for callee in self.callees(node)):
                return True
        return False

    def updates(self, root: ast.AST) -> bool:
        """Whether it assigns to a variable or applies gradients, itself or in a function that it calls."""
        return any(each.startswith(("assign", "apply", "minimize", "train_on_batch")) for each in self.methods([root]))

    def methods(self, roots: Iterable[ast.AST]) -> set[str]:
        nodes = list(own_nodes(roots))
        called = (event.name for node in nodes for each in self.callees(node) for event in each.events(MethodCall))
        return {*called, *(node.attr for node in nodes if isinstance(node, ast.Attribute))}

    def is_unrolled(self, loop: ast.For) -> bool:
        """Whether it goes over a few things, such as layers or variables, rather than over steps or data."""
        if self.all_are(loop.iter, DictObject):
            tables = [each.slots for each in self.objects_of(loop.iter)]
            return all(CONTENT not in it and len(it) <= _LONGEST_UNROLLED for it in tables) and not self._trains(loop)
        if not self.all_are(loop.iter, Items):
            return False
        sequences = [each for each in self.values(loop.iter) if isinstance(each, Items)]
        is_short = all(count(each.length) <= _LONGEST_UNROLLED for each in sequences)
        is_fixed = all(each.length.varies == 1 for each in sequences)
        if self._trains(loop):
            return is_short and is_fixed and self._holds_state(loop)
        return (is_short and is_fixed) or self._holds_state(loop)

    def is_over_state(self, loop: ast.For) -> bool:
        """Whether it goes over variables or layers, and does not train each."""
        return self._holds_state(loop) and not self._trains(loop)

    def _holds_state(self, loop: ast.For) -> bool:
        values = self.values(loop.iter)
        has_one_for_each = any(isinstance(each, Items) and each.length is VARIABLE_COUNT for each in values)
        return has_one_for_each or any(map(is_state, leaves(values)))

    def _trains(self, loop: ast.For) -> bool:
        """Whether each trip has a tape of its own. It may also just use one from before the loop."""
        nodes = list(own_nodes(loop.body))
        in_callees = (each.has_tape for node in nodes for each in self.callees(node))
        return any(map(self.opens_tape, nodes)) or any(in_callees)

    # Python work

    def has_effect(self, statement: ast.stmt, but: Container[ast.AST] = ()) -> bool:
        """Whether it writes Python state or output, or calls a function that has to stay eager."""
        for node in (each for each in own_nodes([statement]) if each not in but):
            if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
                return True
            if isinstance(node, ast.Call) and any(map(_acts, self.rows(node))):
                return True
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and self._is_unseen(node.value):
                return True
        return self.calls_eager_code(statement)

    def calls_eager_code(self, root: ast.AST) -> bool:
        return self.eager_callee(root) is not None

    def eager_callee(self, root: ast.AST) -> FunctionFacts | None:
        callees = (callee for node in own_nodes([root]) for callee in self.callees(node))
        return next((callee for callee in callees if _operations(callee) and self.stays_eager(callee)), None)

    def opens_tape(self, statement: ast.AST) -> bool:
        """Such a block is tried whatever it calls: a hazard at a helper's edge may be none inside a larger graph."""
        if not isinstance(statement, ast.With):
            return False
        return any(map(self.takes_gradients, statement.items)) or any(map(self.opens_tape, statement.body))

    def stays_eager(self, function: FunctionFacts) -> bool:
        if function.definition in self.standing.convertible:
            return self.has_hazard(function, Trait.NEW_EACH_CALL)
        return not all(each.has(Trait.AT_THE_CALL) for each in self.hazards(function))

    def calls_user_code(self, root: ast.AST) -> bool:
        return any(node in self.called for node in own_nodes([root]))

    def is_impure(self, root: ast.AST) -> bool:
        """Whether evaluating it twice may give two values, or its place in the order of events may matter."""
        return any(self._is_impure(node) for node in own_nodes([root]) if isinstance(node, ast.Call))

    def _is_impure(self, call: ast.Call) -> bool:
        if any(row.kind == "draws" or row.effect == "change" or "random" in row.traits for row in self.rows(call)):
            return True
        if name := self.library(call):
            return name == "builtins.next" or not self.rows(call)
        receivers = [each.receiver if isinstance(each, Method) else each for each in self.values(call.func)]
        return not all(isinstance(each, Array | Tensor | Py | Items) for each in receivers)

    def draws(self, root: ast.AST) -> bool:
        """Whether it takes from a random stream, an iterator or the like."""
        for call in (node for node in own_nodes([root]) if isinstance(node, ast.Call)):
            receivers = (each.receiver for each in self.values(call.func) if isinstance(each, Method))
            if any(isinstance(each, Instance) and each.kind != "logger" for each in receivers):
                return True
            if self.is_impure_function(call):
                return True
        return False

    def is_impure_function(self, call: ast.Call) -> bool:
        return bool(self.library(call)) and self._is_impure(call)

    def draws_in_python(self, root: ast.AST, skip: Iterable[ast.AST]) -> bool:
        calls = {node for node in own_nodes([root]) if isinstance(node, ast.Call)} - set(own_nodes(skip))
        in_callees = (self.has_hazard(each, Trait.NEW_EACH_CALL) for call in calls for each in self.callees(call))
        return any(row.kind == "draws" for call in calls for row in self.rows(call)) or any(in_callees)

    def draws_in_graph(self, root: ast.AST) -> bool:
        calls = (node for node in own_nodes([root]) if isinstance(node, ast.Call))
        return any("random" in row.traits for call in calls for row in self.rows(call))

    def checks(self, root: ast.AST) -> bool:
        """Whether it is there to raise."""
        names = (self.library(node) for node in walk(root) if isinstance(node, ast.Call))
        is_statement = any(isinstance(node, ast.Assert | ast.Raise) for node in walk(root))
        return is_statement or any(re.search(r"assert|\.debugging\.|\.exit$", name) for name in names)

    def reads_clock(self, call: ast.Call) -> bool:
        return any(row.effect == "clock" for row in self.rows(call))

    def reads_state(self, root: ast.AST) -> bool:
        """Whether it may see a variable, so that it cannot change places with tensor work."""
        nodes = list(own_nodes([root]))
        owners = {node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)}
        for node in nodes:
            for leaf in leaves(self.values(node)):
                is_holder = isinstance(leaf, DictObject) or (isinstance(leaf, Instance) and leaf.cls is not None)
                if is_state(leaf) or (is_holder and node not in owners and not isinstance(node, ast.Dict)):
                    return True
            if isinstance(node, ast.Call) and self._is_unseen(node) and not _is_logging(node):
                return True
            if any(trace.touches_tensors for callee in self.callees(node) for trace in callee.traces):
                return True
        return False

    def state_in(self, roots: Iterable[ast.AST], *, reached: bool = False) -> set[Value]:
        """The variables, models and metrics that the code names. With `reached`, also in what it calls."""
        nodes = list(own_nodes(roots))
        found = {leaf for node in nodes for leaf in leaves(self.values(node)) if is_state(leaf)}
        callees = {callee for node in nodes for callee in self.callees(node)} if reached else ()
        inside = (values for callee in callees for trace in callee.traces for values in trace.values.values())
        return found | {
            leaf for values in inside for value in values for leaf in leaves(options(value)) if is_state(leaf)
        }

    def _is_unseen(self, call: ast.Call) -> bool:
        """Whether it goes to an object that the analyser does not model, such as a checkpoint manager."""
        targets = (each.receiver if isinstance(each, Method) else each for each in self.values(call.func))
        return any(isinstance(each, Unknown) or getattr(each, "kind", "") in _UNSEEN_KINDS for each in targets)

    def is_feed(self, node: ast.expr, varying: Set[str]) -> bool:
        """Whether it prepares a step's data in Python: a batch, a draw, a conversion."""
        if not isinstance(
            node, ast.Call | ast.Subscript | ast.BinOp | ast.UnaryOp | ast.Compare | ast.Attribute | ast.ListComp
        ):
            return False
        if self._is_seeded_draw(node):
            return True
        is_number = self.all_are(node, Py) and all(getattr(each, "numeric", False) for each in self.values(node))
        if self.all_are(node, Array) or (is_number and self.is_impure(node)) or self._lists_numbers(node):
            changes = self.is_impure(node) or self.depends_on(node, varying)
        elif not self.all_are(node, Tensor):
            return False
        elif isinstance(node, ast.Subscript):
            indexes = [each for each in walk(node.slice) if self.all_are(each, Py, Array)]
            changes = any(self.is_impure(each) or self.depends_on(each, varying) for each in indexes)
        else:
            converts = isinstance(node, ast.Call) and self.library(node) in (*_CONVERTERS, "builtins.next")
            changes = converts and (self.is_impure(node) or self.depends_on(node, varying))
        return changes and not self.weight(node) and not self.reads_state(node)

    def _lists_numbers(self, node: ast.expr) -> bool:
        """As `list(enumerate(actions))` and `batch.rewards` do, of however many there are."""
        values = self.values(node)
        are_lists = all(isinstance(it, Items) and it.kind in ("list", "tuple") and it.items is None for it in values)
        return bool(values) and are_lists and all(isinstance(each, Py) and each.numeric for each in leaves(values))

    def depends_on(self, node: ast.AST, varying: Set[str]) -> bool:
        """Whether it reads the value, and not just the size, of one of these names."""
        fixed = [each for each in walk(node) if _is_size(each) or self.is_constant(each)]
        return not reads(node, fixed).isdisjoint(varying)


def _changeable(value: Value) -> Object | None:
    if isinstance(value, Array):
        return value.storage
    is_plain = isinstance(value, ListObject | DictObject) or (isinstance(value, Instance) and not is_state(value))
    return value if is_plain and isinstance(value, Object) else None


def _acts(row: Row) -> bool:
    """Whether it changes a container or shows something, in Python or through one of TensorFlow's operations."""
    return row.effect in ("output", "change") or "shows" in row.traits


def _is_logging(call: ast.Call) -> bool:
    """A call into unseen code may hold on to a model, unless its name is one that trackers and progress bars use."""
    return isinstance(call.func, ast.Attribute) and _LOGGING.fullmatch(call.func.attr) is not None


def _is_size(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr="shape") | ast.Call(ast.Name("len")):
            return True
    return False


def _operations(function: FunctionFacts) -> int:
    return max((trace.operations for trace in function.traces if trace.touches_tensors), default=0)


def is_state(value: Value) -> bool:
    if isinstance(value, Instance):
        return value.kind in ("layer", "module", "checkpoint", "optimizer", "metric", "tape")
    return isinstance(value, Tensor) and value.variable is not None


def leaves(values: Iterable[Value]) -> Iterator[Value]:
    for value in values:
        if isinstance(value, Items):
            yield from leaves(option for member in members(value) for option in options(member))
        else:
            yield value


def holds_tensor(value: Value) -> bool:
    return any(isinstance(leaf, Tensor) for leaf in leaves([value]))


def is_returnable(value: Value, around: tuple[Value, ...] = ()) -> bool:
    """Whether it comes out of a graph function as it went in. `around` holds the containers that it lies in."""
    if isinstance(value, Items):
        is_plain, inside = value.kind in ("tuple", "list"), members(value)
    elif type(value) is DictObject and value not in around:  # a graph sorts by the keys, and drops a default
        entries = {key: each.value for key, each in value.slots.items() if key is not KEYS}
        is_plain, inside = all(isinstance(key, str) for key in entries), tuple(entries.values())
    else:
        return (isinstance(value, Tensor) and not value.variable) or (isinstance(value, Py) and value.kind == "none")
    return is_plain and all(is_returnable(each, (*around, value)) for member in inside for each in options(member))
