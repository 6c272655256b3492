"""Lists that grow in a graph's loop, and writes to a `TensorArray` that are thrown away."""

from __future__ import annotations

import ast
from typing import NamedTuple

from tf_hybrid_nb.edit.code import Decline, code
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, numbers, shapes, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.paths import value_given_to
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.unparsing import unparse

_STACK_THEIR_ARGUMENT = ("convert_to_tensor", "reduce_sum", "reduce_mean", "reduce_max", "reduce_min", "reduce_prod")


def keep_the_written_array(conversion: Conversion, hazard: Hazard) -> None:
    site, call = hazard.site, hazard.site.node
    assert isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
    array, definition = call.func.value, syntax.holder(site)
    if not isinstance(array, ast.Name) or array.id in definition.parameters:
        raise Decline("the array is not a local, so its other holders would miss the write")
    for use in syntax.local_uses(definition, array.id):
        match syntax.parent(site.at(use)):
            case ast.Attribute() | ast.Return():
                pass
            case ast.Assign(targets=[target], value=ast.Call() as made) if target is use and (
                evidence.called_name(conversion, made).endswith(".TensorArray") or syntax.root_name(made.func) == use.id
            ):
                pass
            case _:
                raise Decline("another name may hold the array, and would miss the write")
    conversion.draft.replace(syntax.parent(site), code(f"{array.id} = $call", call=call))


def collect_in_a_tensor_array(conversion: Conversion, hazard: Hazard) -> None:
    match hazard.site.node:
        case ast.Call(ast.Attribute(ast.Name(name))) | ast.AugAssign(ast.Name(name)):
            definition = syntax.holder(hazard.site)
        case _:
            raise Decline("only a local list that grows is rewritten")
    evidence.require_no_eager_callers(conversion, hazard.site)
    if name in definition.parameters:
        raise Decline("the list belongs to the caller")
    first, *others = (definition.site.at(each) for each in syntax.local_uses(definition, name))
    start = value_given_to(first)
    if not isinstance(start, ast.List):
        raise Decline(f"`{name}` does not start as a list of its own")
    uses = _while_a_list(definition, others)
    additions = {use: addition for use in uses if (addition := _addition(use))}
    backwards = {each.in_front for each in additions.values()}
    if len(backwards) != 1 or (backwards == {True} and start.elts[1:]):
        raise Decline(f"`{name}` does not just grow at one end")
    items = [*start.elts, *(each.item for each in additions.values())]
    dtypes = {evidence.dtype_of(conversion, item) for item in items}
    if len(dtypes) != 1 or None in dtypes or not all(evidence.is_real_tensor(conversion, item) for item in items):
        raise Decline(f"the items of `{name}` are not known to be tensors of one dtype")
    for statement, item, _ in additions.values():
        conversion.draft.replace(statement, code(f"{name} = {name}.write({name}.size(), $item)", item=item))
    joins = {_read(conversion, use, name, True in backwards) for use in uses if use not in additions}
    if len(joins - {"len"}) > 1:
        raise Decline(f"`{name}` is both stacked and concatenated")
    uneven = ", infer_shape=False" if "concat" in joins else ""
    made = code(f"$tf.TensorArray($tf.{dtypes.pop()}, size=0, dynamic_size=True{uneven})")
    for index, item in enumerate(start.elts):
        made = code(f"$array.write({index}, $item)", array=made, item=item)
    conversion.draft.replace(start, made)


def _while_a_list(definition: Definition, uses: list[Site]) -> list[Site]:
    """`states = tf.stack(states)`, outside any loop, ends the list's life."""
    for use in (each for each in uses if not syntax.is_load(each.node) and not _addition(each)):
        statement = syntax.parent(use)
        if not isinstance(statement, ast.Assign) or statement not in syntax.body_of(definition):
            raise Decline(f"`{use.text}` is assigned more than once")
        return [each for each in uses if each.span[0] < use.at(statement).span[1] and each != use]
    return uses


class _Addition(NamedTuple):
    statement: ast.stmt
    item: ast.expr
    in_front: bool


def _addition(use: Site) -> _Addition | None:
    match syntax.around(use):
        case [ast.Attribute(attr="append"), ast.Call(args=[item]), ast.Expr() as statement, *_]:
            return _Addition(statement, item, False)
        case [ast.Attribute(attr="insert"), ast.Call(args=[ast.Constant(0), item]), ast.Expr() as statement, *_]:
            return _Addition(statement, item, True)
        case [ast.AugAssign(target, ast.Add(), ast.List([item])) as augmented, *_] if target is use.node:
            return _Addition(augmented, item, False)
    return None


def _read(conversion: Conversion, use: Site, name: str, backwards: bool) -> str:
    """Rewrite one use of the whole list, and say how it joins the items."""
    if unparse(syntax.parent(use)) == f"{name}[::-1]":
        use, backwards = use.at(syntax.parent(use)), not backwards
    call, draft = syntax.parent(use), conversion.draft
    if not isinstance(call, ast.Call) or call.args[:1] != [use.node]:
        raise Decline(f"`{name}` is used as a Python list")
    function = evidence.called_name(conversion, call)
    if function == "builtins.len":
        numbers.follow(conversion, [use.at(call)], is_size=True)
        conversion.lift(call, "int32")
        draft.replace(call, f"{name}.size()")
        return "len"
    short, axis = function.removeprefix("tensorflow.").removeprefix("math."), syntax.argument(call, 1, "axis")
    along_first = axis is None or syntax.integer(axis) == 0
    if short == "concat" and along_first and not backwards:
        shapes.require_open_shape_is_harmless(conversion, syntax.holder(use), [call], keeps_last_axis=False)
        draft.replace(call, f"{name}.concat()")
        return "concat"
    stacked = f"{name}.stack()[::-1]" if backwards else f"{name}.stack()"
    if short == "stack" and along_first:
        draft.replace(call, stacked)
    elif short == "stack" and axis and syntax.integer(axis) is not None:
        draft.replace(call, code(f"$tf.experimental.numpy.moveaxis({stacked}, 0, $axis)", axis=axis))
    elif short in ("add_n", "builtins.sum") and len(call.args) + len(call.keywords) == 1:
        draft.replace(call, code(f"$tf.reduce_sum({name}.stack(), axis=0)"))
    elif short in _STACK_THEIR_ARGUMENT:
        draft.replace(use.node, stacked)
    else:
        raise Decline(f"`{name}` is used as a Python list")
    return "stack"
