"""A counter or a hyperparameter becomes a `tf.Variable`, and each of its uses in the notebook follows."""

from __future__ import annotations

import ast
from collections.abc import Hashable

from tf_hybrid_nb.analysis.domain.events import StaleRead, Write
from tf_hybrid_nb.analysis.domain.values import Function, Instance, Object, Scope, Value
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Decline, Filler, code, patched
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, numbers, shell, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.repair.lowering.analysed import options
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_Assignment = ast.Assign | ast.AugAssign
_METHODS: dict[type[ast.operator], str] = {ast.Add: "assign_add", ast.Sub: "assign_sub"}


def look_after_state(conversion: Conversion, hazard: Hazard) -> None:
    """A shell changes nothing else, so it comes first. A variable also reaches the state that helpers use."""
    event = hazard.event if isinstance(hazard.event, Write) else evidence.event_of(hazard, StaleRead)
    shell.require_no_shell_yet(conversion)
    values = list(options([event.value] if isinstance(event, Write) else [event.before, event.after]))
    try:
        with conversion.attempt():
            shell.keep_state_in_a_shell(conversion, hazard)
    except Decline:
        if not evidence.are_numbers(values) or not conversion.function.called:
            raise
        _keep_in_a_variable(conversion, hazard, event, values)


def _keep_in_a_variable(conversion: Conversion, hazard: Hazard, event: Write | StaleRead, values: list[Value]) -> None:
    places = _places(conversion, hazard.site, event.owner, event.key)
    start, first = _start(places, event.owner)
    writes = [each for each in places if not syntax.is_load(each.node) and each != start]
    statements = [_statement(each) for each in writes]
    reads = [each for each in places if syntax.is_load(each.node)]
    for given in (first, *(each.value for each in statements)):
        values += evidence.eager(conversion, given)
    values += [value for each in places for value in evidence.eager(conversion, each.node)]
    if not evidence.are_numbers(values):
        raise Decline(f"`{hazard.site.text}` is not known to be a plain number throughout")
    simple = {each for each in statements if _is_arithmetic(conversion, each.value, reads)}
    reads = [each for each in reads if not syntax.inside(each.node, simple)]
    in_graph = [each for each in reads if _runs_in_the_graph(conversion, each)]
    dtype = numbers.dtype_for(conversion, values, in_graph)
    if dtype == "float32" and len(in_graph) < len(reads):
        dtype = "float64"  # so that Python reads back what it stored
    for site, statement in zip(writes, statements, strict=True):
        if _runs_in_the_graph(conversion, site.at(statement.value)):
            if statement not in simple:
                raise Decline(f"`{site.text}` is given a value that the graph would have to compute")
            conversion.moved.add(statement)
        _assign(conversion, site, statement, statement in simple)
        _drop_declaration(conversion, site)
    for read in reads:
        _read(conversion, read, dtype, read in in_graph)
    conversion.draft.replace(first, code(f"$tf.Variable($it, dtype=$tf.{dtype}, trainable=False)", it=first))
    conversion.draft.change(f"`{start.text}` becomes a `tf.Variable`, which new code must change with `assign`")
    conversion.promote(start, dtype)
    conversion.needs_decorator = True


def _places(conversion: Conversion, seen: Site, owner: Object, key: Hashable) -> list[Site]:
    """Each place in the notebook that names the state, in source order."""
    if not isinstance(key, str) or not isinstance(owner, Scope | Instance | Function):
        raise Decline("the state is not a name or an attribute")
    conversion.draft.source_of(seen.node)  # declines for another module
    sources = [source for source in conversion.analysis.with_users if key in source.text]
    if any(source.fault for source in sources):
        raise Decline(f"a cell that does not parse mentions `{key}`")
    found = [Site(source, node) for source in sources for node in sorted(walk(source.tree), key=syntax.position)]
    if isinstance(owner, Scope):
        scope = syntax.binder(seen, key)
        if any(
            getattr(each.node, "name", None) == key or (scope and _is_parameter(each, key, scope)) for each in found
        ):
            raise Decline(f"`{key}` is also bound in another way")
        names = (each for each in found if isinstance(each.node, ast.Name) and each.node.id == key)
        return [each for each in names if syntax.binder(each, key) is scope]
    if any(_is_reflection(each.node, key) for each in found):
        raise Decline(f"`{key}` may also be reached by its name as a string")
    attributes = (each for each in found if isinstance(each.node, ast.Attribute) and each.node.attr == key)
    return [each for each in attributes if _belongs_to(conversion, each, owner)]


def _is_parameter(site: Site, name: str, scope: ast.AST) -> bool:
    return isinstance(site.node, ast.arg) and site.node.arg == name and syntax.around(site)[1] is scope


def _is_reflection(node: ast.AST, key: str) -> bool:
    match node:
        case ast.Call(ast.Name("getattr" | "setattr"), [_, name, *_]):
            return not isinstance(name, ast.Constant) or name.value == key
    return syntax.last_key(node) in ("__dict__", "vars", "asdict")


def _belongs_to(conversion: Conversion, site: Site, owner: Instance | Function) -> bool:
    """All instances of the class change together, since one `__init__` makes them."""
    assert isinstance(site.node, ast.Attribute)
    holders = evidence.eager(conversion, site.node.value) + evidence.traced(conversion, site.node.value)
    lineage = owner.cls.mro if isinstance(owner, Instance) and owner.cls else ()
    if not holders and syntax.last_key(site.node.value) == "self":
        cls = next((each for each in syntax.around(site) if isinstance(each, ast.ClassDef)), None)
        if any(each.site and each.site.node is cls for each in lineage):
            return True
        if cls and not {ast.unparse(base) for base in cls.bases} & {each.name for each in lineage}:
            return False
    answers = {_is_akin(each, owner) for each in holders}
    if len(answers) != 1 or None in answers:
        raise Decline(f"whether `{site.text}` is the same state is not known")
    return bool(answers.pop())


def _is_akin(value: Value, owner: Instance | Function) -> bool | None:
    if isinstance(value, Instance) and isinstance(owner, Instance) and value.cls and owner.cls:
        return bool(set(value.cls.mro) & set(owner.cls.mro))
    return value is owner if isinstance(value, Instance | Function) else None


def _start(places: list[Site], owner: Object) -> tuple[Site, ast.expr]:
    """The assignment that runs first, and once for each variable, with its value."""
    stores = [each for each in places if not syntax.is_load(each.node)]
    for site in stores:
        block = site.source.parents[layout.statement_of(site.source, site.node)]
        if isinstance(owner, Instance):
            is_first = isinstance(block, ast.FunctionDef) and block.name == "__init__"
        elif isinstance(site.node, ast.Name) and (scope := syntax.binder(site, site.node.id)):
            is_first = block is scope
        else:
            is_first = isinstance(block, ast.Module)
        if is_first and (value := value_given_to(site)):
            earlier = places[: places.index(site)]
            if not any(_runs_with(each, block) for each in earlier) and not _has_rival(site, stores, owner):
                return site, value
            break
    raise Decline("the state has no one place where it starts")


def _runs_with(site: Site, block: ast.AST) -> bool:
    scope = next((each for each in syntax.around(site) if isinstance(each, ast.FunctionDef | ast.Lambda)), None)
    return scope is block or (scope is None and isinstance(block, ast.Module))


def _has_rival(start: Site, stores: list[Site], owner: Object) -> bool:
    """A subclass's `__init__`, or a method that `__init__` calls, may run before the variable exists."""
    if not isinstance(owner, Instance):
        return False
    constructor = syntax.holder(start)
    others = {syntax.holder(each) for each in stores if any(isinstance(n, ast.ClassDef) for n in syntax.around(each))}
    line = syntax.position(start.node)
    called = {
        syntax.last_key(each.func)
        for each in constructor.nodes
        if isinstance(each, ast.Call) and syntax.position(each) < line
    }
    return any(each.short_name in ("__init__", *called) for each in others - {constructor})


def _statement(target: Site) -> _Assignment:
    statement = syntax.parent(target)
    if isinstance(statement, ast.AugAssign) or (isinstance(statement, ast.Assign) and len(statement.targets) == 1):
        return statement
    raise Decline(f"`{target.text}` is bound by a loop, or together with other names")


def _runs_in_the_graph(conversion: Conversion, site: Site) -> bool:
    """Also for a branch that the trace did not enter, of a function that it did."""
    scopes = syntax.around(site)
    for other in conversion.analysis.functions.values():
        is_graph = other.graph or other.definition in conversion.together or any(c.role == "graph" for c in other.calls)
        reached = {other.definition, *other.reached}
        is_ours = other is conversion.function or all(conversion.definition in call.callers for call in other.calls)
        if is_graph and not is_ours and any(each.node in scopes for each in reached):
            raise Decline(f"the graph `{other.definition.name}` uses the state too")
    reached = {conversion.definition, *conversion.function.reached}
    innermost = next((each for each in scopes if isinstance(each, ast.FunctionDef | ast.Lambda)), None)
    if not any(each.node is innermost for each in reached):
        return False
    evidence.require_no_eager_callers(conversion, site)
    return True


def _is_arithmetic(conversion: Conversion, node: ast.expr, reads: list[Site]) -> bool:
    """Whether it works on the variable as it did on the number."""
    match node:
        case ast.Constant(value=int() | float()):
            return True
        case ast.UnaryOp(ast.USub(), operand):
            return _is_arithmetic(conversion, operand, reads)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Mod() | ast.FloorDiv(), right):
            return _is_arithmetic(conversion, left, reads) and _is_arithmetic(conversion, right, reads)
        case ast.Call(ast.Name("min" | "max"), [first, second], []):
            has_state = any(syntax.inside(each.node, [node]) for each in reads)
            return has_state and _is_arithmetic(conversion, first, reads) and _is_arithmetic(conversion, second, reads)
    if any(each.node is node for each in reads):
        return True
    events: list[StaleRead | Write] = [*conversion.function.events(StaleRead), *conversion.function.events(Write)]
    changes = any(each.key == syntax.last_key(node) for each in events)
    site = Site(conversion.draft.source_of(node), node)
    is_local = isinstance(node, ast.Name) and syntax.binder(site, node.id) is not None
    return (
        syntax.is_path(node) and not changes and not is_local and evidence.are_numbers(evidence.eager(conversion, node))
    )


def _assign(conversion: Conversion, target: Site, statement: _Assignment, is_simple: bool) -> None:
    value: Filler = statement.value
    if is_simple:
        extremes = [each.func for each in walk(statement.value) if isinstance(each, ast.Call)]
        value = patched(statement.value, [(each, code(f"$tf.{ast.unparse(each)}imum")) for each in extremes])
    method = "assign"
    if isinstance(statement, ast.AugAssign) and type(statement.op) in _METHODS:
        method = _METHODS[type(statement.op)]
    elif isinstance(statement, ast.AugAssign):
        template = ast.unparse(ast.BinOp(ast.Name("$old"), statement.op, ast.Name("$value")))
        value = code(template, old=target.text, value=value)
    shows_it = statement is target.source.tree.body[-1]  # a notebook displays a cell's last expression
    conversion.draft.replace(
        statement, code(f"$target.{method}($value){';' * shows_it}", target=target.text, value=value)
    )


def _drop_declaration(conversion: Conversion, target: Site) -> None:
    """The name is not rebound any more, so it needs no `global` or `nonlocal`."""
    function = next((each for each in syntax.around(target) if isinstance(each, ast.FunctionDef)), None)
    for statement in function.body if function else ():
        if isinstance(statement, ast.Global | ast.Nonlocal) and statement.names == [target.text]:
            conversion.draft.remove(statement)


def _read(conversion: Conversion, read: Site, dtype: str, in_graph: bool) -> None:
    above, convert = syntax.parent(read), "int" if dtype == "int64" else "float"
    if not in_graph:
        if evidence.called_name(conversion, above) not in ("builtins.int", "builtins.float"):
            conversion.draft.replace(read.node, code(f"{convert}($it)", it=read.text))
        return
    conversion.lift(read.node, dtype)
    is_used_at_once = isinstance(above, ast.BinOp | ast.UnaryOp | ast.Compare | ast.FormattedValue)
    if not is_used_at_once and not evidence.is_operation(conversion, syntax.call_taking(read)):
        conversion.draft.replace(read.node, code("$it.read_value()", it=read.text))  # a number did not follow changes
