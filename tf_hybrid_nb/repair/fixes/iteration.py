"""Unpacking, comprehensions, `enumerate`, `zip` and `reversed` over a tensor."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.events import Iteration
from tf_hybrid_nb.analysis.domain.values import Dynamic, Tensor, Varying
from tf_hybrid_nb.analysis.interpreter.samples import FEW_ROWS
from tf_hybrid_nb.edit.code import Decline, Filler, code, joined
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, numbers, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import own_nodes, walk

_MOST_ROWS = 256
_OVER_ROWS = ("enumerate", "zip", "reversed", "list", "tuple", "iter", "map")


def loop_in_the_graph(conversion: Conversion, hazard: Hazard) -> None:
    """For many rows, or a number that only the running graph knows."""
    site, call, loop = hazard.site, hazard.site.node, syntax.parent(hazard.site)
    operands = _operands(conversion, hazard)
    if not (isinstance(loop, ast.For) and isinstance(call, ast.Call) and operands == call.args and not call.keywords):
        raise Decline("it is not a `for` over tensors alone")
    lengths = [each.dim(0) for operand in operands for each in evidence.tensors(conversion, operand)]
    is_open = any(isinstance(each, Dynamic | Varying) for each in lengths)
    is_long = any(isinstance(each, int) and each > FEW_ROWS for each in lengths)
    changes_lists = any(syntax.last_key(each) in ("append", "insert", "extend") for each in own_nodes(loop.body))
    if not (is_open or (is_long and not changes_lists)) or not hazard.event.context.autograph:
        raise Decline("the loop is better unrolled")
    if not all(evidence.is_real_tensor(conversion, each) for each in operands):
        raise Decline("the rows are arrays under eager execution")
    evidence.require_no_eager_callers(conversion, site)
    match evidence.called_name(conversion, call), loop.target:
        case "builtins.reversed", _:
            conversion.draft.replace(call, code("$rows[::-1]", rows=operands[0]))
        case "builtins.enumerate", ast.Tuple(elts=[ast.Name() as index, row]):
            lift_index(conversion, site.at(index))
            by_index(conversion, site.at(loop), index.id, row, operands)
        case "builtins.zip", rows:
            by_index(conversion, site.at(loop), conversion.name_for(loop, "index"), rows, operands)
        case _:
            raise Decline("this loop cannot go into the graph")


def lift_index(conversion: Conversion, target: Site) -> None:
    """The counter of a `for` is about to come from `tf.range`."""
    assert isinstance(target.node, ast.Name)
    loop = next(each for each in syntax.around(target) if isinstance(each, ast.For))
    found = syntax.uses(syntax.holder(target), target.node.id)
    reads = [each for each in found if syntax.is_load(each) and syntax.position(each) > syntax.position(loop)]
    if reads and any(each is not target.node and not syntax.is_load(each) for each in found):
        raise Decline(f"`{target.node.id}` is assigned in several places")
    numbers.follow(conversion, [target.at(each) for each in reads])
    for read in reads:
        conversion.lift(read, "int32")


def by_index(conversion: Conversion, site: Site, index: str, rows: ast.expr, operands: list[ast.expr]) -> None:
    loop, draft = site.node, conversion.draft
    assert isinstance(loop, ast.For)
    stored = {ast.unparse(each) for each in walk(loop) if syntax.is_path(each) and not syntax.is_load(each)}
    names = []
    for operand in operands:
        name = ast.unparse(operand)
        if not syntax.is_path(operand) or name in stored:
            name = conversion.name_for(operand, "rows")
            draft.insert_before(loop, code(f"{name} = $value", value=operand))
        names.append(name)
    sizes: list[Filler] = [code("$tf.shape($x)[0]", x=name) for name in names]
    count = sizes.pop(0)
    for size in sizes:  # `zip` stops with the shortest
        count = code("$tf.minimum($count, $size)", count=count, size=size)
    taken = [code(f"$x[{index}]", x=name) for name in names]
    is_zip = rows is loop.target
    value = joined(taken, around="{}," if is_zip and len(taken) == 1 else "{}")
    source = site.source
    header = code(f"{index} in $tf.range($count)", count=count)
    draft.replace_range(source, source.span(loop.target)[0], source.span(loop.iter)[1], header)
    draft.insert_before(loop.body[0], code("$rows = $value", rows=source.text_of(rows), value=value))


def _unpack_each_row(conversion: Conversion, hazard: Hazard, loop: ast.For) -> None:
    """`for a, b in pairs`"""
    row, names = evidence.event_of(hazard, Iteration).value, getattr(loop.target, "elts", [])
    is_known = evidence.is_real_tensor(conversion, loop.iter) and isinstance(row, Tensor) and row.rank
    if not is_known or not names or not all(isinstance(each, ast.Name) for each in names):
        raise Decline("what is unpacked is not known to be a row of a tensor")
    evidence.require_no_eager_callers(conversion, hazard.site)
    name = conversion.name_for(loop, "row")
    conversion.draft.replace(loop.target, name)
    conversion.draft.insert_before(loop.body[0], code(f"{hazard.site.text} = $tf.unstack({name}, {len(names)})"))


def unstack(conversion: Conversion, hazard: Hazard) -> None:
    loop = syntax.parent(hazard.site)
    if isinstance(loop, ast.For) and loop.target is hazard.site.node:
        _unpack_each_row(conversion, hazard, loop)
        return
    for operand in _operands(conversion, hazard):
        site, found = hazard.site.at(operand), evidence.tensors(conversion, operand)
        lengths, count = [each.dim(0) for each in found], _targets(hazard.site)
        if not all(isinstance(each, Tensor) for each in evidence.eager(conversion, operand)):
            evidence.require_no_eager_callers(conversion, site)
        if any(isinstance(each, int) and each > _MOST_ROWS for each in lengths):
            raise Decline("there are too many rows to trace one by one")
        is_open = any(isinstance(each, Dynamic) for each in lengths)
        if count is None and (is_open or evidence.called_name(conversion, operand) == "builtins.range"):
            raise Decline("the number of rows is not known while tracing")
        template = f"$tf.unstack($x, {count})" if is_open else "$tf.unstack($x)"
        if any(each.eagerly for each in found):
            conversion.lift(operand)
        _wrap_last(conversion, site, template)


def _wrap_last(conversion: Conversion, site: Site, template: str) -> None:
    """Insertions stay outside whatever the repairs of values later put round the node."""
    opening, closing = template.split("$x")
    start, end = site.span
    conversion.draft.replace_range(site.source, start, start, code(opening))
    conversion.draft.replace_range(site.source, end, end, closing)


def _targets(site: Site) -> int | None:
    match site.node:
        case ast.Assign(targets=[ast.Tuple(elts=targets) | ast.List(elts=targets)]):
            return None if any(isinstance(each, ast.Starred) for each in targets) else len(targets)
    return None


def _operands(conversion: Conversion, hazard: Hazard) -> list[ast.expr]:
    """The tensors over which the construct iterates."""
    event, node = evidence.event_of(hazard, Iteration), hazard.site.node
    if event.how == "for" and isinstance(node, ast.expr):
        candidates = [node]
    elif (isinstance(node, ast.Assign) and len(node.targets) == 1) or isinstance(node, ast.Starred):
        candidates = [node.value]
    elif isinstance(node, syntax.Comprehension):
        candidates = [each.iter for each in node.generators]
    else:
        candidates = node.args if isinstance(node, ast.Call) and event.how in _OVER_ROWS else []
    operands = [each for each in candidates if evidence.tensors(conversion, each)]
    if not operands or not isinstance(event.value, Tensor):
        raise Decline("what is iterated over is not always a tensor")
    if not all(_is_surely_one_tensor(conversion, each) for each in operands):
        raise Decline("what is iterated over may be a list of tensors")
    return operands


def _is_surely_one_tensor(conversion: Conversion, operand: ast.expr) -> bool:
    """The analysis takes an unknown operation's result, or an unknown argument, for a tensor. A shape proves it."""
    found = evidence.tensors(conversion, operand)
    if not isinstance(operand, ast.Subscript) and any(each.cause and ".predict" in each.cause.text for each in found):
        return False  # a model may have several outputs
    if all(each.rank or each.dim(0) is not None or each.eagerly for each in found):
        return not any(each.vague for each in found)
    is_guess = any(trace.guessed for trace in conversion.function.traces) or isinstance(operand, ast.Call)
    return not is_guess and all(each.dtype and not each.vague for each in found)
