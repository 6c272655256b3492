"""Which Python state an eager shell can look after: what it passes in, what it takes back, what it runs itself."""

from __future__ import annotations

import ast
import keyword
from contextlib import suppress
from dataclasses import dataclass, field

from tf_hybrid_nb.analysis.domain.events import StaleRead, Write
from tf_hybrid_nb.analysis.domain.values import CONTENT, Array, Function, Instance, Items, Py, Tensor, Value
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, handing_back, moving, syntax
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering.analysed import options
from tf_hybrid_nb.syntax.liveness import surely_evaluated
from tf_hybrid_nb.syntax.trees import own_nodes, walk

_KEYED_BY_IDENTITY = ("layer", "optimizer", "metric", "loss")


@dataclass
class Slot:
    """A place outside the function, for which the graph has a local."""

    name: str
    text: str
    places: list[ast.expr]  # where the function spells it
    values: list[Value]
    passed: bool = True
    returned: bool = False
    counts: bool = False  # the function itself changes it on each call
    change: str | None = None


@dataclass
class Plan:
    slots: dict[str, Slot] = field(default_factory=dict)  # by the path's text
    moves: list[moving.Move] = field(default_factory=list)
    handled: set[Hazard] = field(default_factory=set)
    declined: dict[Hazard, str] = field(default_factory=dict)


def plan_for(conversion: Conversion) -> Plan:
    plan, body = Plan(), evidence.straight_line(conversion)
    by_statement: dict[ast.stmt, list[Hazard]] = {}
    for hazard in (each for each in conversion.hazards if each.has(Trait.WRITES_STATE)):
        try:
            _carry(conversion, plan, hazard)
            plan.handled.add(hazard)
        except Decline as reason:
            plan.declined[hazard] = str(reason)
            if statement := evidence.statement_of(hazard.event, body):
                by_statement.setdefault(statement, []).append(hazard)
    movable = sorted(by_statement, key=body.index)
    while movable and (stuck := _move_all(conversion, plan, movable, by_statement)):
        movable.remove(stuck)
    for hazard in [each for each in plan.declined if each not in plan.handled]:
        with suppress(Decline):
            _hand_back(conversion, plan, evidence.event_of(hazard, Write))
            plan.handled.add(hazard)
    for hazard in (each for each in conversion.hazards if each.has(Trait.READS_STATE) and each not in plan.handled):
        try:
            _pass_in(conversion, plan, hazard)
            plan.handled.add(hazard)
        except Decline as reason:
            plan.declined[hazard] = str(reason)
    return plan


def _move_all(
    conversion: Conversion, plan: Plan, statements: list[ast.stmt], hazards: dict[ast.stmt, list[Hazard]]
) -> ast.stmt | None:
    """Move them all, or give the first that cannot be moved along with the others."""
    moves: list[moving.Move] = []
    slots = dict(plan.slots)
    for statement in statements:
        try:
            move = moving.move_of(conversion, statement, statements, moves)
            for read in move.read_by_the_graph:
                values = evidence.traced(conversion, read) + evidence.eager(conversion, read) + move.written
                if not all(isinstance(each, Py) for each in options(values)):
                    raise Decline(f"`{ast.unparse(read)}` is read by the graph too")
                if ast.unparse(read) not in slots:
                    slots[ast.unparse(read)] = _slot(conversion, read, statements, values, counts=True)
        except Decline as reason:
            plan.declined |= dict.fromkeys(hazards[statement], str(reason))
            return statement
        moves.append(move)
    plan.slots, plan.moves = slots, moves
    plan.handled.update(hazard for move in moves for hazard in move.hazards)
    return None


def _carry(conversion: Conversion, plan: Plan, hazard: Hazard) -> None:
    """A tensor that one call leaves for the next goes in as an argument and comes back as a result."""
    write, statement, definition = evidence.event_of(hazard, Write), hazard.site.node, conversion.definition
    if statement not in definition.nodes or not isinstance(statement, ast.Assign | ast.AugAssign):
        raise Decline("the state is changed in another function, or in place")
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    stored = [each for target in targets for each in getattr(target, "elts", [target])]
    outer = [each for each in stored if not (isinstance(each, ast.Name) and _is_local(conversion, each))]
    writes = [each for each in conversion.function.events(Write) if each.site.node is statement and each.outer]
    if not all(
        isinstance(each.value, Tensor) and not each.value.eagerly and not each.value.variable for each in writes
    ):
        raise Decline("what is stored is not a tensor")
    if any(evidence.intercepts_attributes(each.owner) for each in writes):
        raise Decline("its class decides what is stored")
    if any(call.is_under_a_handler for call in conversion.function.calls):
        raise Decline("after an error that a caller catches, nothing would be stored")
    slots = {ast.unparse(path): _carried(conversion, path, bool(write.context.control)) for path in outer}
    plan.slots |= {path: slot for path, slot in slots.items() if path not in plan.slots or slot.change}


def _carried(conversion: Conversion, path: ast.expr, under_control: bool) -> Slot:
    body, source = syntax.body_of(conversion.definition), conversion.definition.source
    slot = _slot(conversion, path, [], [], returned=True)
    reads = [each for each in slot.places if syntax.is_load(each) or isinstance(source.parents[each], ast.AugAssign)]
    if not reads:
        raise Decline(f"`{ast.unparse(path)}` is only stored")
    if not all(each in conversion.definition.nodes for each in slot.places):
        raise Decline(f"a nested function shares `{ast.unparse(path)}`")
    first = next(each for each in body if any(syntax.inside(place, [each]) for place in slot.places))
    moving.require_no_check(conversion, body[body.index(first) + 1 :])
    returns_before = any(isinstance(each, ast.Return) for each in own_nodes(body[: body.index(first)]))
    is_set_first = isinstance(first, ast.Assign) and not any(syntax.inside(read, [first]) for read in reads)
    slot.passed = returns_before or not is_set_first
    values = [value for read in reads for value in evidence.traced(conversion, read) + evidence.eager(conversion, read)]
    if not all(isinstance(each, Py) or (isinstance(each, Tensor) and not each.variable) for each in values):
        raise Decline(f"`{ast.unparse(path)}` is not always a tensor or a number")
    if slot.passed:
        _require_always_set(conversion, reads)
    if under_control and any(isinstance(each, Py) for each in values):
        slot.change = f"`{ast.unparse(path)}` is a tensor from the first call on"
    return slot


def _hand_back(conversion: Conversion, plan: Plan, write: Write) -> None:
    """The statement stays where it is, and the graph returns what it has stored."""
    function = conversion.function
    if not handing_back.is_an_output(function, write):
        raise Decline("it is not only an output of the step")
    moved = [move.statement for move in plan.moves]
    statement = evidence.statement_of(write, evidence.straight_line(conversion))
    if statement in moved or any(write.key in move.keys for move in plan.moves) or not function.called:
        raise Decline("other state depends on it")
    moving.require_no_check(conversion, syntax.body_of(conversion.definition))
    text = handing_back.spelling(function, write)
    change = handing_back.change_of(conversion, write, text)
    plan.slots.setdefault(text, Slot(text, text, [], [], passed=False, returned=True, change=change))


def _pass_in(conversion: Conversion, plan: Plan, hazard: Hazard) -> None:
    event, path = evidence.event_of(hazard, StaleRead), hazard.site.node
    if event.key is CONTENT and not syntax.is_path(path):  # a list is read by the operation that takes it
        holders = {node for log in conversion.analysis.logs for node, held in log.lists.items() if event.owner in held}
        path = next((each for each in walk(path) if each in holders and syntax.is_path(each)), path)
    if not syntax.is_path(path) or not syntax.inside(path, syntax.body_of(conversion.definition)):
        raise Decline("it is read by another function")
    if ast.unparse(path) in plan.slots:
        return
    values = evidence.traced(conversion, path) + evidence.eager(conversion, path)
    if event.key is CONTENT:
        is_written = any(each.owner is event.owner for each in conversion.function.events(Write))
        if not all(isinstance(each, Array) or (_is_list_of_data(each) and not is_written) for each in values):
            raise Decline("a list or an object is changed in place")
    elif event.key != syntax.last_key(path):
        raise Decline("it is read in a way that is not rewritten")
    if not all(map(_can_be_an_argument, values)):
        raise Decline(f"`{ast.unparse(path)}` is not known to be something that a graph can take")
    written = {each.key for each in conversion.function.events(Write) if each.outer}
    if event.key in written - {CONTENT}:
        raise Decline(f"the function changes `{ast.unparse(path)}` too")
    slot = _slot(conversion, path, [move.statement for move in plan.moves], values)
    _require_always_set(conversion, slot.places)
    plan.slots[ast.unparse(path)] = slot


def _is_list_of_data(value: Value) -> bool:
    items = list(options(value.items or ())) if isinstance(value, Items) and value.kind == "list" else []
    return evidence.are_numbers(items) or (bool(items) and all(isinstance(each, Tensor) for each in items))


def _can_be_an_argument(value: Value) -> bool:
    if _is_list_of_data(value):
        return True
    if isinstance(value, Instance):
        return value.kind in _KEYED_BY_IDENTITY
    return isinstance(value, Tensor | Array | Function) or (isinstance(value, Py) and value.kind != "other")


def _require_always_set(conversion: Conversion, reads: list[ast.expr]) -> None:
    """The shell reads it on every call, even where the function did not."""
    key = syntax.last_key(reads[0])
    is_always_read = not set(reads).isdisjoint(surely_evaluated(syntax.body_of(conversion.definition)))
    for trace in conversion.function.traces:
        found = (read.binding for (_, name), read in trace.reads.items() if name == key)
        bindings = [each for each in found if each and (each.is_sure or is_always_read)]
        if not any(read in trace.values for read in reads) or not bindings:
            raise Decline(f"`{ast.unparse(reads[0])}` may not be set before each call")


def _is_local(conversion: Conversion, name: ast.Name) -> bool:
    scope = syntax.binder(conversion.definition.site.at(name), name.id)
    return scope is not None and syntax.inside(scope, [conversion.definition.node])


def _slot(
    conversion: Conversion,
    path: ast.expr,
    moved: list[ast.stmt],
    values: list[Value],
    *,
    returned: bool = False,
    counts: bool = False,
) -> Slot:
    definition, text = conversion.definition, ast.unparse(path)
    if not syntax.is_path(path):
        raise Decline("the state has no plain name")
    kept = [each for root in moving.kept(conversion, moved) for each in walk(root)]
    key = syntax.last_key(path)
    places: list[ast.expr] = [
        each for each in kept if syntax.is_path(each) and syntax.last_key(each) == key and ast.unparse(each) == text
    ]
    for root in syntax.uses(definition, syntax.root_name(path)):
        is_parameter = (
            syntax.binder(definition.site.at(root), root.id) is definition.node and root.id in definition.parameters
        )
        if (_is_local(conversion, root) and not is_parameter) or (root.id != text and not syntax.is_load(root)):
            raise Decline(f"`{root.id}` is assigned in the function")
    if any(text.startswith((f"{each}.", f"{each}[")) for each in _stored_paths(kept)):
        raise Decline(f"the function replaces the object that holds `{text}`")
    others = moving.mentions(conversion, path, moved)
    if set(others) - set(places):
        raise Decline(f"`{text}` is used by another function, or under another name")
    places.sort(key=syntax.position)
    return Slot(_name_for(conversion, path), definition.source.text_of(path), places, values, True, returned, counts)


def _stored_paths(nodes: list[ast.AST]) -> set[str]:
    return {ast.unparse(each) for each in nodes if syntax.is_path(each) and not syntax.is_load(each)}


def _name_for(conversion: Conversion, path: ast.expr) -> str:
    if isinstance(path, ast.Name):
        return path.id
    key, definition = syntax.last_key(path), conversion.definition
    wanted = key.lstrip("_") if isinstance(key, str) else ""
    if not wanted.isidentifier() or keyword.iskeyword(wanted) or wanted in ("tf", "np", "sys", "zip", "len"):
        wanted = syntax.root_name(path)
    alike = {ast.unparse(each) for each in walk(definition.node) if syntax.last_key(each) in (key, wanted)}
    alike.discard(ast.unparse(path))
    if not alike and wanted not in definition.parameters:
        return wanted
    owner = str(syntax.last_key(path.value)) if isinstance(path, ast.Attribute | ast.Subscript) else ""
    prefix = owner if owner.isidentifier() and owner not in ("self", wanted) else "current"
    return conversion.name_for((definition, ast.unparse(path)), f"{prefix}_{wanted}")
