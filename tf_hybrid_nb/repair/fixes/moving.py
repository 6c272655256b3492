"""Whether a statement that changes Python state can run in an eager shell, before or after the graph."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tf_hybrid_nb.analysis.domain.events import Write
from tf_hybrid_nb.analysis.domain.values import CONTENT, Array, Instance, Tensor, Unknown, Value
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, syntax
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import children, own_nodes, walk

_PLAIN_OBJECTS = ("object", "module")


@dataclass
class Move:
    statement: ast.stmt
    before: bool  # it runs before the graph, and otherwise after it
    needs: list[ast.expr]  # the tensors that the graph computes for it
    read_by_the_graph: list[ast.expr]  # the reads of what it stores
    written: list[Value]
    hazards: list[Hazard]
    keys: set[object]


def mentions(conversion: Conversion, path: ast.expr, moved: list[ast.stmt]) -> list[ast.expr]:
    """The expressions that tracing meets outside the moved statements and that may name the same place."""
    gone = _nodes_run(conversion, moved) - _nodes_run(conversion, kept(conversion, moved))
    key = syntax.last_key(path)
    owners = [] if isinstance(path, ast.Name) else evidence.traced(conversion, getattr(path, "value", path))
    found: list[ast.expr] = []
    for node in evidence.traced_nodes(conversion):
        if node in gone or type(node) is not type(path) or syntax.last_key(node) != key:
            continue
        if isinstance(node, ast.Name):
            if not _is_a_local(conversion, node):
                found.append(node)
        elif isinstance(node, ast.Attribute | ast.Subscript) and _may_be_one(
            owners, evidence.traced(conversion, node.value)
        ):
            found.append(node)
    return found


def _is_a_local(conversion: Conversion, name: ast.Name) -> bool:
    """Of a call that the graph makes, as opposed to a scope around the function."""
    try:
        site = Site(conversion.draft.source_of(name), name)
    except Decline:
        return True  # another module has globals of its own
    scope = syntax.binder(site, name.id)
    return scope is not None and scope not in syntax.around(conversion.definition.site)


def _may_be_one(first: list[Value], second: list[Value]) -> bool:
    known = all(isinstance(each, Instance) for each in (*first, *second)) and first and second
    return not known or any(each in second for each in first)


def kept(conversion: Conversion, moved: list[ast.stmt]) -> list[ast.AST]:
    """What stays in the graph: the other statements, and the tensors that it computes for the moved ones."""
    found: list[ast.AST] = [each for each in evidence.straight_line(conversion) if each not in moved]
    for statement in moved:
        with suppress(Decline):  # the statement is refused when its own turn comes
            found += _needs(conversion, statement)
    return found


def _nodes_run(conversion: Conversion, statements: Sequence[ast.AST]) -> set[ast.AST]:
    helpers = [each.node for statement in statements for each in evidence.definitions_run(conversion, statement)]
    return {node for root in (*statements, *helpers) for node in walk(root)}


def move_of(conversion: Conversion, statement: ast.stmt, moved: list[ast.stmt], earlier: list[Move]) -> Move:
    hazards = [each for each in conversion.hazards if evidence.statement_of(each.event, [statement])]
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.If):
        raise Decline("the state is changed inside a loop or a block")
    if any(not each.has(Trait.FINE_EAGERLY) or each.event.context.control for each in hazards):
        raise Decline("the statement that changes the state does more than that")
    needs = _needs(conversion, statement)
    if isinstance(statement, ast.If) and needs:
        raise Decline("the state is changed in a branch that also works on tensors")
    _require_plain_python(conversion, statement, needs)
    writes = [each.event for each in hazards if isinstance(each.event, Write)]
    reads = [read for write in writes for path in _targets(write) for read in _reads(conversion, write, path, moved)]
    staying = (
        each for node in _nodes_run(conversion, kept(conversion, moved)) for each in evidence.traced(conversion, node)
    )
    if any(isinstance(each, Array) and any(each.storage is write.owner for write in writes) for each in staying):
        raise Decline("the array is read by the graph too")
    leaving = _nodes_run(conversion, [statement]) - {each for need in needs for each in walk(need)}
    keys = {syntax.last_key(each) for each in leaving if syntax.is_path(each)}
    others = (each for each in conversion.function.events(Write) if each.outer and not each.steady)
    run = _nodes_run(conversion, moved)
    if any(_spellings(each) & keys for each in others if each.site.node not in run):
        raise Decline("the statement uses state that the graph changes")
    follows = any(not each.before and each.keys & keys - {"self"} for each in earlier)
    before = _runs_before(conversion, statement, reads, bool(needs) or follows, moved)
    return Move(statement, before, needs, reads, [each.value for each in writes], hazards, keys)


def _targets(write: Write) -> list[ast.expr]:
    match node := write.site.node:
        case ast.Assign():
            return [each for target in node.targets for each in getattr(target, "elts", [target])]
        case ast.AugAssign():
            return [node.target]
        case ast.Call(func=ast.Attribute(value=receiver)):
            return [receiver]
    raise Decline("the state is changed in a way that is not rewritten")


def _spellings(write: Write) -> set[object]:
    return {syntax.last_key(_place(each)) for each in _targets(write)}


def _place(target: ast.expr) -> ast.expr:
    """`table[index]` changes `table`."""
    while isinstance(target, ast.Subscript) and not syntax.is_path(target):
        target = target.value
    return target


def _reads(conversion: Conversion, write: Write, target: ast.expr, moved: list[ast.stmt]) -> list[ast.expr]:
    place = _place(target)
    if not syntax.is_path(place):
        raise Decline("the state has no plain name")
    found = mentions(conversion, place, moved)
    if isinstance(place, ast.Subscript):  # the whole dict or list may be read too
        whole = mentions(conversion, place.value, moved)
        parents = conversion.definition.source.parents
        items = [parents.get(each) for each in whole]
        is_list = write.key is CONTENT  # `[0]` and `[-1]` may be one item
        if not all(
            isinstance(each, ast.Subscript) and syntax.is_path(each) and (each in found or not is_list)
            for each in items
        ):
            raise Decline(f"`{ast.unparse(place.value)}` is read by the graph too")
    in_place = isinstance(write.site.node, ast.Call) or place is not target
    if found and (in_place or not all(syntax.inside(each, kept(conversion, moved)) for each in found)):
        raise Decline(f"`{ast.unparse(place)}` is read by the graph too")
    return found


def _runs_before(
    conversion: Conversion, statement: ast.stmt, reads: list[ast.expr], must_wait: bool, moved: list[ast.stmt]
) -> bool:
    body = evidence.straight_line(conversion)
    index = body.index(statement)
    earlier, later = body[:index], body[index + 1 :]
    if any(isinstance(each, ast.Return) for each in own_nodes(earlier)):
        raise Decline("the function may return before it changes the state")
    if any(each not in conversion.definition.nodes for each in reads):
        raise Decline("a nested function reads the state")
    read_earlier, read_later = (
        any(syntax.inside(each, part) for each in reads) for part in ([*earlier, statement], later)
    )
    is_first = all(
        each in moved or isinstance(each, ast.Global | ast.Nonlocal) or _is_docstring(each) for each in earlier
    )
    before = not must_wait and not read_earlier and (read_later or is_first)
    if read_later and not before:
        raise Decline("the state is read both before and after it is changed")
    require_no_check(conversion, earlier if before else later)
    return before


def require_no_check(conversion: Conversion, passed: list[ast.stmt]) -> None:
    """A change of state cannot pass a check: when that failed, the state would be another."""
    for node in _nodes_run(conversion, passed):
        is_check = isinstance(node, ast.Assert | ast.Raise)
        if is_check or evidence.called_name(conversion, node).startswith("tensorflow.debugging."):
            raise Decline("the change of state would pass a check that may fail")


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _needs(conversion: Conversion, node: ast.AST) -> list[ast.expr]:
    """The outermost parts that only the graph can give."""
    definition = conversion.definition
    is_target = isinstance(getattr(node, "ctx", None), ast.Store)
    if isinstance(node, ast.expr) and evidence.is_real_tensor(conversion, node) and not is_target:
        if _is_untouched_parameter(conversion, node):
            return []
        if any(each.variable for each in evidence.tensors(conversion, node)):
            above = definition.source.parents[node]
            if syntax.last_key(above) != "numpy" and evidence.called_name(conversion, above) != "builtins.float":
                raise Decline("a variable would be read at another moment")
        parts = (each for part in walk(node) for each in evidence.traced(conversion, part))
        if any(isinstance(each, Tensor) and each.cause for each in parts):
            raise Decline("the value that is stored needs a repair of its own")
        return [node]
    if isinstance(node, ast.Return | ast.Raise | ast.Assert | ast.Lambda | ast.NamedExpr | syntax.Comprehension):
        raise Decline("the statement that changes the state does more than that")
    is_local = isinstance(node, ast.Name) and syntax.binder(definition.site.at(node), node.id) is definition.node
    if is_local and not _is_untouched_parameter(conversion, node):
        raise Decline(f"`{ast.unparse(node)}` is a local that a graph cannot hand over as it is")
    found = [each for child in children(node) for each in _needs(conversion, child)]
    if found and isinstance(node, ast.IfExp | ast.BoolOp):
        raise Decline("what is stored is chosen by a condition")
    return found


def _is_untouched_parameter(conversion: Conversion, node: ast.AST) -> bool:
    definition = conversion.definition
    if not isinstance(node, ast.Name) or node.id not in definition.parameters:
        return False
    is_variable = any(each.variable for each in evidence.tensors(conversion, node))
    return not is_variable and all(syntax.is_load(each) for each in syntax.uses(definition, node.id))


def _require_plain_python(conversion: Conversion, statement: ast.stmt, needs: list[ast.expr]) -> None:
    """Variables and models change while the graph runs, so code that touches them cannot change its place."""
    stays = {node for each in needs for node in walk(each)}
    own = [each for each in walk(statement) if each not in stays]
    calls = [each for each in own if isinstance(each, ast.Call)]
    helpers = {each for call in calls for each in evidence.definitions_run(conversion, ast.Call(call.func, [], []))}
    for node in (*own, *(each for helper in helpers for each in walk(helper.node))):
        is_owner = (
            isinstance(conversion.definition.source.parents.get(node), ast.Attribute)
            and syntax.last_key(node) == "self"
        )
        for value in evidence.traced(conversion, node):
            is_stateful = isinstance(value, Instance) and value.kind not in _PLAIN_OBJECTS and not is_owner
            if is_stateful or (isinstance(value, Tensor) and value.variable):
                raise Decline("the code that changes the state also uses variables or models")
            if isinstance(value, Unknown) and value.suspect:
                raise Decline("what is stored is not known")
        if ".random." in evidence.called_name(conversion, node) or evidence.called_name(conversion, node).endswith(
            ".print"
        ):
            raise Decline("the statement that changes the state does more than that")
