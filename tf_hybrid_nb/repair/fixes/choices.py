"""Python picks from a sequence, or searches one, by what only the running graph knows."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.events import TensorIndex
from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.values import Function, Instance, Items, Py, Symbol, Tensor, Value
from tf_hybrid_nb.analysis.interpreter.samples import FEW_ROWS
from tf_hybrid_nb.edit.code import Decline, Filler, code, joined
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.repair.lowering.analysed import options
from tf_hybrid_nb.repair.lowering.table.draws import STREAM
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

_COMPARABLE = {"int": ("int32", "int64", "float32", "float64"), "float": ("float32", "float64"), "str": ("string",)}


def _items(conversion: Conversion, node: ast.AST) -> list[Value]:
    """Those of a tuple or a list whose length is known, and not zero."""
    values = evidence.traced(conversion, node)
    rows = [each for each in values if isinstance(each, Items) and each.kind in ("tuple", "list") and each.items]
    if not rows or len(rows) < len(values):
        raise Decline("the items of the sequence are not known")
    return list(options(item for each in rows for item in members(each)))


def compare_with_each(conversion: Conversion, hazard: Hazard) -> None:
    """`if token in SPECIAL`"""
    match hazard.site.node:
        case ast.Compare(item, [ast.In() | ast.NotIn() as test], [items]) if evidence.is_real_tensor(conversion, item):
            pass
        case _:
            raise Decline("it is no search for a tensor")
    dtype, known = evidence.dtype_of(conversion, item), _items(conversion, items)
    if not all(isinstance(each, Py) and dtype in _COMPARABLE.get(each.kind, ()) for each in known):
        raise Decline("the items are not known to have the tensor's dtype")
    chain = [hazard.site.node, *syntax.around(hazard.site)]
    at = next(at for at, each in enumerate(chain[1:]) if not isinstance(each, ast.BoolOp | ast.UnaryOp))
    if getattr(chain[at + 1], "test", None) is not chain[at]:
        raise Decline("the answer is kept as a Python bool")
    evidence.require_no_eager_callers(conversion, hazard.site)
    reduce, compare = ("any", "equal") if isinstance(test, ast.In) else ("all", "not_equal")
    new = code(f"$tf.reduce_{reduce}($tf.{compare}($item, $items))", item=item, items=items)
    conversion.draft.replace(hazard.site.node, new)


def count_in_python(conversion: Conversion, hazard: Hazard) -> None:
    """`for i in tf.range(len(blocks)): x = blocks[i](x)`"""
    site, index = hazard.site, getattr(hazard.site.node, "slice", None)
    loops = (each for each in syntax.around(site) if isinstance(each, ast.For))
    loop = next((each for each in loops if index and ast.unparse(each.target) == ast.unparse(index)), None)
    if not loop or not isinstance(index, ast.Name) or evidence.called_name(conversion, loop.iter) != "tensorflow.range":
        raise Decline("the index is not the counter of a loop over `tf.range`")
    assert isinstance(loop.iter, ast.Call)
    bounds = [value for each in loop.iter.args for value in evidence.traced(conversion, each)]
    if loop.iter.keywords or not all(isinstance(each, Py) and each.kind == "int" for each in bounds):
        raise Decline("only the graph knows how long the loop is")
    items = _items(conversion, getattr(site.node, "value", site.node))
    if len(items) > FEW_ROWS * len(conversion.function.traced(site.node)) or evidence.are_numbers(items):
        raise Decline("the loop is better left in the graph")
    for use in syntax.local_uses(syntax.holder(site), index.id):
        above = syntax.parent(site.at(use))
        picks = isinstance(above, ast.Subscript) or evidence.called_name(conversion, above) == "tensorflow.cast"
        if syntax.is_load(use) and not picks:
            raise Decline(f"`{index.id}` is used as a tensor")
    conversion.draft.replace(loop.iter.func, "range")


def switch_on_the_index(conversion: Conversion, hazard: Hazard) -> None:
    """`transforms[k](image)`"""
    node = hazard.site.node
    index = evidence.event_of(hazard, TensorIndex).index
    if not isinstance(node, ast.Subscript) or not isinstance(index, Tensor) or index.eagerly or index.rank != 0:
        raise Decline("the index is not one tensor")
    if not _is_called(hazard.site):
        raise Decline("the item is not called")
    position = node.slice if index.dtype == "int32" else code("$tf.cast($k, $tf.int32)", k=node.slice)
    _switch(conversion, hazard.site, node.value, position)
    conversion.draft.change(f"an index outside 0 to the length of `{ast.unparse(node.value)}` takes the last item")


def draw_in_the_graph(conversion: Conversion, hazard: Hazard) -> None:
    """`random.choice([image, flipped])` and `random.choice(transforms)(image)`"""
    call = hazard.site.node
    if evidence.called_name(conversion, call) != "random.choice" or not isinstance(call, ast.Call) or not call.args:
        raise Decline("it is no choice among tensors or functions")
    items = call.args[0]
    if not syntax.is_path(items) and not isinstance(items, ast.List | ast.Tuple):
        raise Decline("the sequence would be computed twice")
    count = code("len($items)", items=items) if syntax.is_path(items) else str(len(_display(items)))
    _switch(conversion, hazard.site, items, code("$tf.random.uniform([], 0, $count, $tf.int32)", count=count))
    conversion.draft.change(STREAM)


def _display(node: ast.expr) -> list[ast.expr]:
    items: list[ast.expr] = getattr(node, "elts", [])
    if any(isinstance(each, ast.Starred) for each in items):
        raise Decline("the items of the sequence are not known")
    return items


def _is_called(site: Site) -> bool:
    return getattr(syntax.parent(site), "func", None) is site.node


def _switch(conversion: Conversion, picked: Site, items: ast.expr, position: Filler) -> None:
    evidence.require_no_eager_callers(conversion, picked)
    known, item, whole = _items(conversion, items), conversion.name_for("option", "option"), picked.node
    branch: Filler = item
    if _is_called(picked):
        whole = syntax.parent(picked)
        assert isinstance(whole, ast.Call)
        if not all(isinstance(each, Function | Symbol | Instance) for each in known):
            raise Decline("the items are not known to be functions")
        if whole.keywords or any(isinstance(each, ast.Call | ast.Starred) for it in whole.args for each in walk(it)):
            raise Decline("the arguments would be computed in each branch")
        branch = joined(whole.args, around=item + "({})")
    elif not all(isinstance(each, Tensor) and not each.eagerly and not each.variable for each in known):
        raise Decline("the items are not all tensors")
    elif len({getattr(each, "dtype", None) for each in known}) > 1:
        raise Decline("the items differ in dtype")
    template = f"$tf.switch_case($position, [lambda {item}={item}: $branch for {item} in $items])"
    conversion.draft.replace(whole, code(template, position=position, branch=branch, items=items))
