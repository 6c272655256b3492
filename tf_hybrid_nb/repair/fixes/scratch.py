"""A `tf.Variable` that lives for one call is an accumulator, or has a tape watch a value. A tensor will do."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from tf_hybrid_nb.analysis.domain.events import MethodCall, ResultUse, Write
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.values import Instance, Items, Py, Shaped, Tensor, Value
from tf_hybrid_nb.analysis.models.tensors import ASSIGNMENTS
from tf_hybrid_nb.edit.code import Decline, Filler, code
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, syntax
from tf_hybrid_nb.repair.lowering.analysed import callees, options
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse

_DERIVATIVES = ("gradient", "jacobian", "batch_jacobian")
_OPERATORS = {"assign_add": "+", "assign_sub": "-"}


def only_holds_data(function: FunctionFacts, made: ast.AST) -> bool:
    """Whether the variable starts from the function's data, and nothing updates or keeps it."""
    for call in function.events(MethodCall):
        if call.name in ASSIGNMENTS and _holds([call.receiver], made):
            return False
        if getattr(call.receiver, "kind", "") == "optimizer" and _holds([*call.args, *call.kwargs.values()], made):
            return False
    if any(write.outer and _holds([write.value], made) for write in function.events(Write)):
        return False
    return _starts_from_data(function, made)


def _starts_from_data(function: FunctionFacts, made: ast.AST) -> bool:
    sizes = {each.value for each in walk(made) if isinstance(each, ast.Attribute) and each.attr in ("shape", "dtype")}
    paths = (each for each in walk(made) if syntax.is_path(each) and each not in sizes)
    return any(isinstance(value, Shaped) for each in paths for value in _leaves(function.traced(each)))


def _leaves(values: Iterable[Value]) -> list[Value]:
    return [
        leaf for each in options(values) for leaf in (_leaves(members(each)) if isinstance(each, Items) else [each])
    ]


def _holds(values: Iterable[Value], made: ast.AST) -> bool:
    variables = (each for each in _leaves(values) if isinstance(each, Tensor) and each.variable)
    return any(each.origin and each.origin.node is made for each in variables)


def as_tensor(conversion: Conversion, site: Site, call: ast.Call) -> None:
    initial, trainable = syntax.argument(call, 0, "initial_value"), syntax.argument(call, 1, "trainable")
    given = {each.arg for each in call.keywords}
    if not initial or call.args[2:] or not given <= {"initial_value", "trainable", "dtype", "name"}:
        raise Decline("the variable has options that a tensor lacks")
    if trainable and not isinstance(trainable, ast.Constant):
        raise Decline("it is not known whether tapes watch the variable")
    reads = _reads(conversion, site)
    updates = [read for read in reads if _update(conversion, read, site)]
    for read in reads:
        if syntax.last_key(syntax.parent(read)) in ("read_value", "value"):
            conversion.draft.replace(syntax.around(read)[1], read.text)
        elif read not in updates and not _takes_tensors_alike(conversion, read):
            raise Decline(f"`{read.text}` is used as a variable")
    is_trainable = not trainable or unparse(trainable) not in ("False", "0")
    is_source = _keep_watched(conversion, site, reads, updates, is_trainable)
    if is_trainable and not (updates or is_source or _starts_from_data(conversion.function, call)):
        raise Decline(f"`{reads[-1].text}` looks like a weight, which should be made once and trained")
    conversion.draft.replace(call, _first_value(conversion, call, initial))


def _first_value(conversion: Conversion, call: ast.Call, initial: ast.expr) -> Filler:
    dtype = syntax.argument(call, None, "dtype")
    leaves = _leaves(value for part in _parts(initial) for value in evidence.traced(conversion, part))
    if not leaves or not all(isinstance(each, Shaped) or (isinstance(each, Py) and each.numeric) for each in leaves):
        raise Decline("the variable's first value is not known")
    convert = "constant" if all(isinstance(each, Py) and each.known for each in leaves) else "convert_to_tensor"
    if dtype and all(isinstance(each, Shaped) for each in leaves):  # `cast` would take Python's floats for float32
        convert = "cast"
    value = code(f"$tf.{convert}($x, $dtype)" if dtype else f"$tf.{convert}($x)", x=initial, dtype=dtype or "")
    is_cut = any(isinstance(each, Tensor) for each in leaves) and _may_be_float(conversion, call)
    if is_cut and evidence.could_be_taped(conversion):  # a variable has no history, and is no other tensor
        return code("$tf.stop_gradient($x)", x=value if dtype else initial)
    return value


def _may_be_float(conversion: Conversion, node: ast.AST) -> bool:
    return not (evidence.dtype_of(conversion, node) or "").startswith(("int", "uint", "bool", "string"))


def _reads(conversion: Conversion, made: Site) -> list[Site]:
    """Each expression that gives the variable, alone or in a list, in whichever function."""
    function = conversion.function
    nodes = [node for node in evidence.traced_nodes(conversion) if _holds(function.traced(node), made.node)]
    for node in [each for each in nodes if isinstance(each, ast.Name)]:
        # The analysis does not enter every branch, and forgets where a variable comes from if two meet.
        for use in syntax.uses(syntax.holder(_site(conversion, node)), node.id):
            values = evidence.traced(conversion, use)
            is_open = not values or any(isinstance(each, Tensor) and each.variable for each in values)
            nodes += [use] * (is_open and syntax.is_load(use) and use not in nodes and _follows(use, node))
    return [_site(conversion, node) for node in dict.fromkeys([made.node, *nodes])]


def _follows(node: ast.AST, other: ast.AST) -> bool:
    return syntax.position(node) > syntax.position(other)


def _site(conversion: Conversion, node: ast.AST) -> Site:
    return Site(conversion.draft.source_of(node), node)


def _update(conversion: Conversion, read: Site, made: Site) -> bool:
    match syntax.around(read)[:3]:
        case [ast.Attribute(attr=method), ast.Call(args=[value], keywords=[]), ast.Expr() as statement] if (
            method == "assign" or method in _OPERATORS
        ):
            name, new = _only_name(conversion, made, read), code("$value", value=value)
            if method == "assign" and not evidence.is_real_tensor(conversion, value):
                new = code(f"$tf.cast($value, {name}.dtype)", value=value)
            carries = evidence.tensors(conversion, value) and _may_be_float(conversion, made.node)
            if carries and evidence.could_be_taped(conversion):  # no gradient flows through an assignment
                new = code("$tf.stop_gradient($value)", value=new)
            conversion.draft.replace(statement, code(f"{name} {_OPERATORS.get(method, '')}= $value", value=new))
            return True
    return False


def _only_name(conversion: Conversion, made: Site, read: Site) -> str:
    """An update becomes an assignment, which no other name would see."""
    own = syntax.local_uses(syntax.holder(made), read.text)
    first = [each for each in own if not syntax.is_load(each)]
    if [value_given_to(made.at(each)) for each in first] != [made.node]:
        raise Decline(f"`{read.text}` also holds something else")
    for other in _reads(conversion, made)[1:]:
        is_kept = isinstance(syntax.parent(other), ast.Assign) or isinstance(other.node, ast.Name)
        if is_kept and (other.node not in own or isinstance(syntax.parent(other), ast.Assign)):
            raise Decline(f"`{read.text}` is updated, and has another name")
    return read.text


def _takes_tensors_alike(conversion: Conversion, read: Site) -> bool:
    """A use that hands it on to the user's own code passes here, and is judged where it arrives."""
    above, call = syntax.parent(read), syntax.call_taking(read)
    if call:
        called = evidence.traced(conversion, call.func)
        if called and all(isinstance(each, Instance) and each.kind in ("layer", "loss") for each in called):
            return True
        is_tape = syntax.last_key(call.func) in (*_DERIVATIVES, "watch")
        return is_tape or bool(callees(called)) or evidence.is_operation(conversion, call)
    match above:
        case ast.Assign(targets=targets):
            names = [each for target in targets for each in getattr(target, "elts", [target])]
            return all(isinstance(each, ast.Name) and syntax.binder(read, each.id) for each in names)
        case ast.Return():
            return syntax.holder(read) is conversion.definition and not conversion.function.events(ResultUse)
        case ast.Subscript():
            return not str(syntax.last_key(syntax.parent(read.at(above)))).startswith("assign")
        case ast.AugAssign(value=value):
            return value is read.node
        case ast.Tuple() | ast.List():
            return _takes_tensors_alike(conversion, read.at(above))
    is_formula = isinstance(above, ast.BinOp | ast.UnaryOp | ast.Compare)
    is_length = evidence.called_name(conversion, above) == "builtins.len"
    return is_formula or is_length or syntax.last_key(above) in ("shape", "dtype", "numpy")


def _keep_watched(conversion: Conversion, made: Site, reads: list[Site], updates: list[Site], trainable: bool) -> bool:
    """Tapes watch trainable variables by themselves, and tensors only when told to. Says whether any tape cares."""
    calls = [each for each in conversion.function.events(MethodCall) if getattr(each.receiver, "kind", "") == "tape"]
    if any(each.name == "watched_variables" for each in calls):
        raise Decline("the tape's list of variables would change")
    is_source = False
    for call in (each for each in calls if each.name in _DERIVATIVES):
        assert isinstance(call.receiver, Instance) and isinstance(call.site.node, ast.Call)
        sources, tape = syntax.argument(call.site.node, 1, "sources"), call.receiver.site
        told = (each.site.node for each in calls if each.name == "watch" and each.receiver is call.receiver)
        watched = {unparse(part) for each in told for given in getattr(each, "args", ()) for part in _parts(given)}
        for source in _parts(sources) if sources else ():
            values = _leaves(evidence.traced(conversion, source))
            is_it = _holds(values, made.node)
            is_source |= is_it
            may_stem_from_it = any(isinstance(each, Tensor) and not each.variable for each in values)
            if unparse(source) in watched or not (is_it or (trainable and may_stem_from_it)):
                continue
            if not trainable or not tape or "watch_accessed" in tape.text:
                raise Decline("the tape does not watch the variable, and might watch a tensor")
            is_source |= _watch(conversion, tape, made, reads, updates)
    return is_source


def _parts(node: ast.expr) -> list[ast.expr]:
    return [part for each in node.elts for part in _parts(each)] if isinstance(node, ast.List | ast.Tuple) else [node]


def _watch(conversion: Conversion, tape: Site, made: Site, reads: list[Site], updates: list[Site]) -> bool:
    item, block = syntax.around(tape)[:2]
    refusal = Decline("the tape cannot be told to watch the tensor")
    if not isinstance(item, ast.withitem) or not isinstance(block, ast.With) or not item.optional_vars:
        raise refusal
    within = set(walk(block))
    run = evidence.definitions_run(conversion, block)
    if syntax.holder(made) in run or any(each.node in within for each in updates):
        raise refusal
    names = [each.node for each in reads if each.node in within and isinstance(each.node, ast.Name)]
    if not names and any(syntax.holder(each) in run for each in reads):
        raise refusal
    if made.node in within:
        statement = next(each for each in syntax.around(made) if isinstance(each, ast.stmt))
        name = next((each for each in walk(statement) if value_given_to(made.at(each)) is made.node), None)
        if not isinstance(name, ast.Name):
            raise refusal
        conversion.draft.insert_after(statement, code(f"$tape.watch({name.id})", tape=item.optional_vars))
    elif names:
        first = min(names, key=syntax.position)
        values = [*evidence.traced(conversion, first), *evidence.eager(conversion, first)]
        is_set_inside = any(first.id in scopes.bound([each]) for each in block.body if each.lineno < first.lineno)
        if is_set_inside or not all(isinstance(each, Tensor) and each.variable for each in values):
            raise refusal
        conversion.draft.insert_before(block.body[0], code(f"$tape.watch({first.id})", tape=item.optional_vars))
    return made.node in within or bool(names)
