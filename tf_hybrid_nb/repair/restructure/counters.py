"""What a graph can do with a loop's counter, which is a tensor there."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.values import Array, Instance, Items, Py, Tensor, Value
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.syntax import liveness, scopes
from tf_hybrid_nb.syntax.trees import own_nodes, walk

_INTEGER_SYNTAX = (
    *(ast.BoolOp, ast.And, ast.Or, ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Mod, ast.FloorDiv),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
    *(ast.Name, ast.Attribute, ast.Constant, ast.Load),
)


def is_range(survey: Survey, over: ast.expr) -> bool:
    is_call = isinstance(over, ast.Call) and not any(isinstance(each, ast.Starred) for each in over.args)
    return is_call and isinstance(over, ast.Call) and survey.library(over) == "builtins.range"


def is_on_counter(survey: Survey, loop: ast.For, counter: str | None, test: ast.expr) -> bool:
    """Whether it compares whole numbers of which only the counter changes, so that a graph can do the same."""
    if scopes.reads(test) & scopes.bound([loop]) != {counter}:
        return False
    for node in walk(test):
        if not isinstance(node, _INTEGER_SYNTAX) or (isinstance(node, ast.Compare) and len(node.ops) > 1):
            return False
        is_number = isinstance(node, ast.Name | ast.Attribute | ast.Constant) and not survey.all_are(node, Instance)
        if is_number and not all(map(_is_whole, survey.values(node))):
            return False
    tests = [test]
    for each in tests:
        if isinstance(each, ast.BoolOp):
            tests += each.values
    return all(isinstance(each, ast.BoolOp | ast.Compare) for each in tests)


def _is_whole(value: Value) -> bool:
    return isinstance(value, Py) and value.kind == "int"


def indexes(survey: Survey, roots: list[ast.stmt | ast.expr]) -> list[ast.expr]:
    """Of tensors. An array takes no tensor as an index."""
    subscripts = (node for node in own_nodes(roots) if isinstance(node, ast.Subscript))
    return [each.slice for each in subscripts if survey.all_are(each.value, Tensor)]


def can_run_in_graph(survey: Survey, loop: ast.For) -> bool:
    """Whether `tf.range` can take the place of its `range`, with the body as it is."""
    if not isinstance(loop.target, ast.Name) or loop.orelse or not is_range(survey, loop.iter):
        return False
    counter, nodes = loop.target.id, list(own_nodes(loop.body))
    tests = [it.test for it in nodes if isinstance(it, ast.If) and is_on_counter(survey, loop, counter, it.test)]
    if any(counter in scopes.reads(each, [*tests, *indexes(survey, [*loop.body])]) for each in loop.body):
        return False
    if any(isinstance(node, ast.For | ast.While) and survey.takes_gradients(node) for node in nodes):
        return False
    if any(isinstance(node, ast.If) and survey.updates(node) for node in nodes):
        return False  # an optimizer cannot make its variables under a tensor's condition
    carried = liveness.flow(loop.body).reads & scopes.bound(loop.body) - {counter}
    values = [value for name in carried for value in survey.named(name, loop.body)]
    has_host_data = any(survey.all_are(node, Array) and survey.is_impure(node) for node in nodes)
    are_tensors = all(isinstance(each, Tensor) and not each.variable for each in values)
    return are_tensors and not has_host_data and not survey.has_effect(loop)


def surely_assigned(survey: Survey, loop: ast.For) -> set[str]:
    """A graph raises where a loop that alone assigns one of its results makes no trip."""
    lengths = [each.length if isinstance(each, Items) else None for each in survey.values(loop.iter)]
    makes_a_trip = bool(lengths) and all(each and each.known and each.value for each in lengths)
    return scopes.bound([loop.target]) | liveness.flow(loop.body).assigns if makes_a_trip else set()
