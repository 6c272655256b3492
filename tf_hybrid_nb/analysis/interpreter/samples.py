"""Python loops that work on a batch one sample at a time, and hand on nothing but sums and lists."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

from tf_hybrid_nb.analysis.domain.events import Event, Gathering, SampleLoop
from tf_hybrid_nb.analysis.domain.lattice import options
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import Py, Shaped, Symbol, Tensor, Value
from tf_hybrid_nb.syntax import liveness, scopes
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import own_nodes, walk

FEW_ROWS = 32  # past this, a loop in the graph traces faster than an unrolled one
_JOINS = ("stack", "add_n", "convert_to_tensor", "reduce_sum", "reduce_mean", "reduce_max", "reduce_min", "reduce_prod")
_IRREGULAR = (ast.Break, ast.Return, ast.While, ast.Try, ast.With, ast.Raise, ast.Assert, ast.Delete, ast.NamedExpr)


def sample_loop(m: Machine, site: Site, trips: int, events: Sequence[Event]) -> SampleLoop | None:
    """For a loop that has just been traced."""
    node, function = site.node, m.frame.function and m.frame.function.definition.node
    if trips <= FEW_ROWS or not m.context.autograph or m.context.lifted or not isinstance(function, ast.FunctionDef):
        return None
    match node:
        case ast.For(target, over, body, orelse=[]):
            parts: Sequence[ast.AST] = body
            gathered = _gathered(site, node, function)
        case ast.ListComp(item, [ast.comprehension(target, over, [])]) | ast.GeneratorExp(
            item, [ast.comprehension(target, over, [])]
        ) if not isinstance(item, ast.Starred):
            parts, gathered = [item], _comprehended(site, item, function)
        case _:
            return None
    terms = [value for each in gathered for value in _values(m, each.term)]
    if not any(isinstance(each, Tensor) and not each.eagerly for each in terms):
        return None
    if not _is_over_rows(m, site, target, over, parts):
        return None
    return SampleLoop(site.at(over) if isinstance(node, ast.For) else site, node, tuple(gathered), tuple(events))


def _values(m: Machine, node: ast.AST) -> list[Value]:
    return [option for value in m.values.get(node, ()) for option in options(value)]


def _all_are(m: Machine, node: ast.AST, kind: type[Value]) -> bool:
    values = _values(m, node)
    return bool(values) and all(isinstance(each, kind) and not getattr(each, "vague", False) for each in values)


def _is_over_rows(m: Machine, site: Site, target: ast.expr, over: ast.expr, parts: Sequence[ast.AST]) -> bool:
    if not isinstance(over, ast.Call) or _all_are(m, over, Shaped):
        return isinstance(target, ast.Name) and _all_are(m, over, Tensor)
    names = [each.name for each in _values(m, over.func) if isinstance(each, Symbol)]
    match names[:1], target, over.keywords:
        case ["builtins.range"], ast.Name(index), []:
            uses = _uses(parts, index)
            return any(_index_of(site.at(each)) for each in uses) and all(_counts(m, site.at(each)) for each in uses)
        case ["builtins.enumerate"], ast.Tuple([ast.Name(index), row]), [] if len(over.args) == 1:
            counts = all(_counts(m, site.at(each)) for each in _uses(parts, index))
            inner = over.args[0]
            if isinstance(row, ast.Tuple) and getattr(getattr(inner, "func", None), "id", "") == "zip":
                return counts and _is_over_rows(m, site, row, inner, parts)
            return counts and isinstance(row, ast.Name) and _all_are(m, inner, Shaped)
        case ["builtins.zip"], ast.Tuple(rows), [] if len(rows) == len(over.args):
            return all(isinstance(each, ast.Name) for each in rows) and all(_all_are(m, it, Shaped) for it in over.args)
    return False


def _uses(roots: Iterable[ast.AST], name: str) -> list[ast.Name]:
    return [each for root in roots for each in walk(root) if isinstance(each, ast.Name) and each.id == name]


def _index_of(use: Site) -> ast.Subscript | None:
    """The subscript whose first axis it indexes."""
    node, parents = use.node, use.source.parents
    if isinstance(above := parents[node], ast.Slice) and above.lower is node:
        node = above
    if isinstance(above := parents[node], ast.Tuple) and above.elts[0] is node:
        node = above
    return above if isinstance(above := parents[node], ast.Subscript) and above.slice is node else None


def _counts(m: Machine, use: Site) -> bool:
    """Whether an int32 tensor can stand in for this use of the counter."""
    node, parents = use.node, use.source.parents
    while isinstance(parents[node], ast.Slice | ast.Tuple) or (
        isinstance(parents[node], ast.BinOp) and _all_are(m, parents[node], Py)
    ):
        node = parents[node]
    match above := parents[node]:
        case ast.Subscript(rows, ctx=ast.Load()):
            return _all_are(m, rows, Shaped)
        case ast.Compare(left, _, [right]):
            return all(getattr(each, "kind", "") == "int" for side in (left, right) for each in _values(m, side))
    return isinstance(above, ast.Call) and getattr(above.func, "id", "") == "range"


def _gathering(statement: ast.AST) -> Gathering | None:
    match statement:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), term) if not isinstance(term, ast.List):
            return Gathering(name, term, statement, None)
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add() | ast.Sub(), term)) if name == same:
            return Gathering(name, term, statement, None)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [term])):
            return Gathering(name, term, statement, ())
    return None


def _gathered(site: Site, loop: ast.For, function: ast.FunctionDef) -> list[Gathering]:
    """Empty where anything else goes from one pass to the next, or out of the loop."""
    nodes = list(own_nodes(loop.body))
    if any(isinstance(each, _IRREGULAR) for each in nodes):
        return []
    given = liveness.flow(loop.body).reads
    found = [each for node in nodes if (each := _gathering(node)) and each.name in given]
    statements, names = [each.statement for each in found], {each.name for each in found}
    own = scopes.bound([loop]) - names
    for name in names:
        expected = sum(1 + isinstance(each.statement, ast.Assign) for each in found if each.name == name)
        if len(_uses([loop], name)) != expected or scopes.binder(site.source, loop, name) is not function:
            return []
    if any(isinstance(each, ast.Expr) and each not in statements for each in nodes):
        return []
    if any(isinstance(each, ast.Attribute | ast.Subscript) and isinstance(each.ctx, ast.Store) for each in nodes):
        return []
    if (given - scopes.bound([loop.target])) & own or _read_later(site, function) & own:
        return []
    gathered = [each if each.reads is None else _listed(site, each, function, "concat") for each in found]
    return [each for each in gathered if each] if all(gathered) else []


def _read_later(site: Site, function: ast.FunctionDef) -> set[str]:
    node, later = site.node, set[str]()
    while node is not function:
        above = site.source.parents[node]
        for block in (getattr(above, name, []) for name in ("body", "orelse")):
            if node in block:
                later |= liveness.flow(block[block.index(node) + 1 :]).reads
                later |= liveness.flow(block).reads if isinstance(above, ast.For | ast.While) else set()
        node = above
    return later


def _comprehended(site: Site, item: ast.expr, function: ast.FunctionDef) -> list[Gathering]:
    node, parents = site.node, site.source.parents
    statement = parents[node]
    while isinstance(statement, ast.Call | ast.BinOp | ast.UnaryOp | ast.keyword | ast.Tuple):
        statement = parents[statement]
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Return):
        return []
    if isinstance(node, ast.expr) and _is_joined(site):
        return [Gathering("", item, statement, (node,))]
    match statement:
        case ast.Assign([ast.Name(name)], ast.ListComp() as value) if value is node:
            return [each for each in [_listed(site, Gathering(name, item, statement, ()), function)] if each]
    return []


def _listed(site: Site, gathering: Gathering, function: ast.FunctionDef, *also: str) -> Gathering | None:
    """With the reads of the list, if it starts here and each of them makes a tensor of it."""
    own, reads = set(walk(gathering.statement)), list[ast.expr]()
    first, *uses = sorted(_uses(function.body, gathering.name), key=lambda each: (each.lineno, each.col_offset))
    start = getattr(site.source.parents[first], "value", None)
    if first not in own and not (isinstance(start, ast.List) and not start.elts):
        return None
    within = set(walk(site.node))
    for use in (each for each in uses if each not in own and each not in within):
        if isinstance(use.ctx, ast.Store):  # as in `losses = tf.stack(losses)`
            reads += _uses([getattr(site.source.parents[use], "value", use)], gathering.name)
            break
        reads.append(use)
    return gathering._replace(reads=tuple(reads)) if all(_is_joined(site.at(it), *also) for it in reads) else None


def _is_joined(use: Site, *also: str) -> bool:
    match use.source.parents[use.node]:
        case ast.Call(ast.Name("sum" | "len") | ast.Attribute(attr="stack" | "add_n"), [_], []):
            return True
        case ast.Call(ast.Attribute(attr=name), [first, *_]) if name not in ("stack", "add_n"):
            return first is use.node and name in (*_JOINS, *also)
        case ast.Call(ast.Attribute(attr="stack"), [_, ast.Constant(0)], []):
            return True
        case ast.Call(ast.Attribute(attr="stack"), [_], [ast.keyword("axis", ast.Constant(0))]):
            return True
    return False
