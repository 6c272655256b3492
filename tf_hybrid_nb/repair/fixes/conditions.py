"""Tests that Python makes on a tensor, and tests of a shape that a graph would trace both ways."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.events import BranchMismatch, MethodCall
from tf_hybrid_nb.analysis.domain.values import Dynamic, ListObject, Py, Tensor
from tf_hybrid_nb.edit.code import Block, Decline, Filler, code
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, numbers, syntax
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.syntax.scopes import reads
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse


def decide_in_the_graph(conversion: Conversion, hazard: Hazard) -> None:
    site = hazard.event.site
    name, above = evidence.called_name(conversion, site.node), syntax.parent(site)
    if name == "builtins.bool":
        evidence.require_no_eager_callers(conversion, site)
        conversion.lift(site.node, "bool")  # the repairs of values rewrite it, and what is done with it
    elif name in ("builtins.any", "builtins.all") and isinstance(site.node, ast.Call):
        _reduce(conversion, site.node, name.removeprefix("builtins."))
    elif isinstance(above, ast.If | ast.IfExp) and above.test is site.node:
        _choose(conversion, site.at(above))
    else:
        raise Decline("Python makes this test, and it has no counterpart in a graph")


def _is_boolean_scalar(conversion: Conversion, test: ast.expr) -> bool:
    found = evidence.tensors(conversion, test)
    return evidence.is_real_tensor(conversion, test) and all((each.dtype, each.rank) == ("bool", 0) for each in found)


def _reduce(conversion: Conversion, call: ast.Call, name: str) -> None:
    """The `bool` keeps the result a Python value, until the next round has seen who needs one."""
    given, draft = call.args[0], conversion.draft
    tests = [given.elt] if isinstance(given, ast.GeneratorExp | ast.ListComp) else getattr(given, "elts", [])
    if not tests or not all(_is_boolean_scalar(conversion, test) for test in tests):
        raise Decline("what is tested is not known to be a boolean scalar")
    items: Filler = given
    if isinstance(given, ast.GeneratorExp):
        calls = [each for each in walk(given.elt) if isinstance(each, ast.Call)]
        if not all(evidence.is_operation(conversion, each) and "random" not in unparse(each) for each in calls):
            raise Decline(f"`{name}` stops early, and the tests that it skips may have effects")
        items = f"[{draft.source_of(call).text_of(given)[1:-1]}]"
    draft.replace(call, code(f"bool($tf.reduce_{name}($items))", items=items))


def _choose(conversion: Conversion, site: Site) -> None:
    """Where AutoGraph does not reach, as in the `call` of a Keras 3 layer, a choice of two values becomes `tf.cond`."""
    node, draft = site.node, conversion.draft
    assert isinstance(node, ast.If | ast.IfExp)
    if not _is_boolean_scalar(conversion, node.test) or site.text.startswith("elif"):
        raise Decline("the condition is not known to be a boolean scalar")
    replaced: ast.AST | Block = node
    if isinstance(node, ast.IfExp):
        start, sides = "", [node.body, node.orelse]
    else:
        following = syntax.block_of(site)[syntax.block_of(site).index(node) + 1 :]
        match node.body, node.orelse, following:
            case [ast.Return(ast.expr() as first)], [ast.Return(ast.expr() as second)], _:
                start, sides = "return ", [first, second]
            case [ast.Return(ast.expr() as first)], [], [ast.Return(ast.expr() as second) as last]:
                start, sides, replaced = "return ", [first, second], Block((node, last))
            case [ast.Assign([ast.Name(name)], first)], [ast.Assign([ast.Name(other)], second)], _ if name == other:
                start, sides = f"{name} = ", [first, second]
            case [ast.Assign([ast.Name(name)], first)], [], _ if old := _read_of(name, first):
                start, sides = f"{name} = ", [first, old]
            case _:
                raise Decline("the branches do more than choose one value")
    dtypes = {evidence.dtype_of(conversion, side) for side in sides}
    if len(dtypes - {None}) > 1 or not all(evidence.is_real_tensor(conversion, side) for side in sides):
        raise Decline("the branches are not known to give tensors of one dtype")
    calls = (each for side in sides for each in walk(side) if isinstance(each, ast.Call))
    if not all(evidence.is_operation(conversion, each) for each in calls):
        raise Decline("a branch calls code that would be traced whether or not it runs")
    choice = "$tf.cond($test, lambda: $first, lambda: $second)"
    draft.replace(replaced, code(start + choice, test=node.test, first=sides[0], second=sides[1]))


def _read_of(name: str, value: ast.expr) -> ast.expr | None:
    return next((each for each in walk(value) if isinstance(each, ast.Name) and each.id == name), None)


def ask_the_static_shape(conversion: Conversion, hazard: Hazard) -> None:
    make_static(conversion, hazard.event.context.control[-1].node)


def make_static(conversion: Conversion, branch: ast.AST) -> None:
    """Python decides a test of `x.shape` while tracing, so only the branch that runs is traced."""
    if conversion.function.graph and conversion.function.graph.options:
        raise Decline("the decorator's arguments may leave the shape open")
    if any(each.has(Trait.RETRACES) for each in conversion.hazards):
        raise Decline("the shape varies too much to trace each one")
    match branch:
        case ast.If(test=ast.Compare() as test) | ast.IfExp(test=ast.Compare() as test):
            sides = [each for each in (test.left, *test.comparators) if evidence.tensors(conversion, each)]
            for side in sides:
                conversion.draft.replace(side, _static(conversion, side))
        case _:
            raise Decline("the condition is not a comparison of sizes")


def _static(conversion: Conversion, size: ast.expr) -> Filler:
    call = size.value if isinstance(size, ast.Subscript) else size
    name = evidence.called_name(conversion, call).removeprefix("tensorflow.")
    if not isinstance(call, ast.Call) or name not in ("shape", "rank", "size") or len(call.args) != 1:
        raise Decline("the condition is not a comparison of sizes")
    given = call.args[0]
    found = evidence.tensors(conversion, given)
    if not found or any(each.rank is None or any(isinstance(dim, Dynamic) for dim in each.shape) for each in found):
        raise Decline("the shape is not known to be static")
    if name == "rank":
        return code("len($x.shape)", x=given)
    if name == "shape" and isinstance(size, ast.Subscript) and syntax.integer(size.slice) is not None:
        return code("$x.shape[$axis]", x=given, axis=size.slice)
    if name == "size" and evidence.is_real_tensor(conversion, given):
        return code("$x.shape.num_elements()", x=given)
    raise Decline("the condition is not a comparison of sizes")


def compare_with_zero(conversion: Conversion, hazard: Hazard) -> None:
    test = hazard.site.node
    found = evidence.tensors(conversion, test)
    if not evidence.is_real_tensor(conversion, test) and (not found or any(each.cause for each in found)):
        raise Decline("the condition is not always a tensor")
    above = syntax.parent(hazard.site)
    while isinstance(above, ast.BoolOp):  # these give one of their operands, so only their truth may be used
        test, above = above, hazard.site.source.parents[above]
    is_tested = getattr(above, "test", None) is test or isinstance(getattr(above, "op", None), ast.Not)
    if not is_tested or any(each.dtype == "string" for each in found):
        raise Decline("the value of the condition is used too")
    conversion.draft.replace(hazard.site.node, code("$test != 0", test=hazard.site.node))


def keep_the_variable(conversion: Conversion, hazard: Hazard) -> None:
    """`v = v[0].assign(x)` gives `v` the variable that it holds already."""
    evidence.event_of(hazard, MethodCall)
    match statement := syntax.parent(hazard.site):
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(target)) as call) if syntax.root_name(target) == name:
            conversion.draft.replace(statement, call)
        case _:
            raise Decline("which variable the name holds depends on a tensor")


def give_both_one_kind_of_sequence(conversion: Conversion, hazard: Hazard) -> None:
    """The code after the branch takes a list and a tuple alike, since it gets either."""
    event = evidence.event_of(hazard, BranchMismatch)
    kinds = {
        side: "list" if isinstance(side.value, ListObject) else getattr(side.value, "kind", "")
        for side in event.sides
        if side
    }
    returns = (each for each in conversion.definition.nodes if isinstance(each, ast.Return))
    if set(kinds.values()) != {"list", "tuple"} or any(event.name in reads(each) for each in returns):
        raise Decline("the branches differ in more than a list against a tuple")
    for side, kind in kinds.items():
        match side.site and side.site.node:
            case ast.Assign([ast.Name(event.name)], value) as statement if syntax.inside(statement, [event.site.node]):
                conversion.draft.replace(value, code("tuple($it)" if kind == "list" else "list($it)", it=value))
                return
    raise Decline("no branch assigns the sequence by itself")


def give_the_number_a_dtype(conversion: Conversion, hazard: Hazard) -> None:
    """One branch gives a Python number, which a graph would make an int32 or a float32 whatever the other gives."""
    event = evidence.event_of(hazard, BranchMismatch)
    first, second = event.sides
    for side, other in ((first, second), (second, first)):
        if not (side and side.site and other and isinstance(side.value, Py) and isinstance(other.value, Tensor)):
            continue
        statement, dtype = side.site.node, other.value.dtype or ""
        fits = {"int": ("int", "float"), "float": ("float",)}.get(side.value.kind, ())
        targets = [unparse(each) for each in getattr(statement, "targets", ())]
        is_in_branch = targets == [event.name] and syntax.inside(statement, [event.site.node])
        value = getattr(statement, "value", None)
        if value and dtype.startswith(fits) and (is_in_branch or isinstance(statement, ast.Return)):
            evidence.require_no_eager_callers(conversion, side.site)
            conversion.draft.replace(value, numbers.as_tensor(value, dtype))
            return
    raise Decline("which value the other branch should give is a decision")
