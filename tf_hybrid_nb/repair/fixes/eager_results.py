"""Small guards that make a graph compute what eager execution does, and that change nothing eagerly."""

from __future__ import annotations

import ast
import re

from tf_hybrid_nb.analysis.domain.events import FoldedConstants, LibraryUse
from tf_hybrid_nb.analysis.domain.values import Tensor
from tf_hybrid_nb.edit.code import Decline, code, string_literal
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, shapes, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.syntax.trees import walk


def keep_the_negation(conversion: Conversion, hazard: Hazard) -> None:
    match hazard.site.node:
        case ast.UnaryOp(operand=comparison) | ast.Call(args=[comparison], keywords=[]):
            pass
        case _:
            raise Decline("the comparison has no place of its own")
    if not evidence.is_real_tensor(conversion, comparison):
        raise Decline("it compares arrays or Python numbers, which the repair of values rewrites")
    if not all(isinstance(each, Tensor) for each in evidence.eager(conversion, hazard.site.node)):
        evidence.require_no_eager_callers(conversion, hazard.site)
    conversion.draft.replace(hazard.site.node, code("$tf.equal($comparison, False)", comparison=comparison))
    evidence.name_change_to_graphs(conversion, hazard.site, "the negation holds for NaN, as it does eagerly")


def keep_the_order_of_sums(conversion: Conversion, hazard: Hazard) -> None:
    position = evidence.event_of(hazard, FoldedConstants).position
    match hazard.site.node:
        case ast.BinOp(left, _, right) | ast.Call(args=[left, right]):
            inner = (left, right)[position]
        case ast.AugAssign(target=ast.Name() as inner) if position == 0:
            pass
        case _:
            raise Decline("the inner sum has no place of its own")
    if not all(isinstance(each, Tensor) for each in evidence.eager(conversion, inner)):
        evidence.require_no_eager_callers(conversion, hazard.site)
    fenced = code('$tf.maximum($inner, -float("inf"))', inner=inner)
    if isinstance(hazard.site.node, ast.AugAssign):
        conversion.draft.insert_before(hazard.site.node, code("$name = $fenced", name=inner, fenced=fenced))
    else:
        conversion.draft.replace(inner, fenced)
    conversion.draft.note("`tf.maximum(…, -inf)` changes no value. It keeps the graph from rounding the epsilon away.")
    evidence.name_change_to_graphs(conversion, hazard.site, "the small constant, which the graph lost, now counts")


def stack_only_what_is_there(conversion: Conversion, hazard: Hazard) -> None:
    match hazard.site.node:
        case ast.Call(ast.Attribute(ast.Name(name))) as stack:
            shapes.require_open_shape_is_harmless(
                conversion, syntax.holder(hazard.site), [stack], keeps_last_axis=False
            )
            guarded = code(f"$stack if {name}.size() > 0 else $tf.zeros([0], {name}.dtype)", stack=stack)
            conversion.draft.replace(stack, guarded)
        case _:
            raise Decline("the array has no name by which to ask for its size")
    evidence.name_change_to_graphs(
        conversion, hazard.site, "an empty array stacks to the shape (0,), as it does eagerly"
    )


def drop_the_name(conversion: Conversion, hazard: Hazard) -> None:
    call, (source, node) = evidence.event_of(hazard, LibraryUse), hazard.site
    if not isinstance(node, ast.Call) or not call.row or any(isinstance(each, ast.Starred) for each in node.args):
        raise Decline("the name is not written in the call")
    keywords = {each.arg or "": each.value for each in node.keywords}
    name = dict(call.row.place(node.args, keywords)).get("name")
    if isinstance(name, ast.Constant) and isinstance(name.value, str):
        conversion.draft.replace(name, string_literal(re.sub(r"[^A-Za-z0-9]+", "_", name.value).strip("_")))
        return
    if name is None or any(isinstance(each, ast.Call | ast.NamedExpr) for each in walk(name)):
        raise Decline("working out the name may have an effect")
    given = sorted((*node.args, *node.keywords), key=source.span)
    position = next(at for at, each in enumerate(given) if name in (each, getattr(each, "value", None)))
    start, end = source.span(given[position - 1])[1], source.span(given[position])[1]
    if position and re.fullmatch(r"\s*,\s*", source.text[start : source.span(given[position])[0]]):
        conversion.draft.replace_range(source, start, end, "")
    else:
        conversion.draft.replace(name, "None")
    conversion.draft.note(f"`{ast.unparse(name)}` was taken as the operation's name, and did nothing.")
