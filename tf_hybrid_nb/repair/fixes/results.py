"""Results that a graph cannot give as they are: generators, and numbers that a caller needs as numbers."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Result, ResultUse
from tf_hybrid_nb.analysis.domain.lattice import members, options
from tf_hybrid_nb.analysis.domain.values import MANY, Array, Items, Py, Tensor, Value
from tf_hybrid_nb.edit.code import Decline, code
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, numbers, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.syntax.source import Site

_RETURNED_AS = {"int": "int32", "float": "float64", "bool": "bool"}
_LAZY = ("builtins.zip", "builtins.map", "builtins.reversed")
_CONSUME = tuple(f"builtins.{name}" for name in ("list", "tuple", "sum", "zip", "enumerate", "max", "min", "sorted"))


def return_what_callers_need(conversion: Conversion, hazard: Hazard) -> None:
    if isinstance(hazard.event, ResultUse) or hazard.latent:
        _convert_for_the_caller(conversion)
    elif isinstance(hazard.event, Result) and hazard.event.problem == "generator":
        _return_a_list(conversion, hazard.event.site)
    else:
        raise Decline("a graph cannot return this value")


def _return_a_list(conversion: Conversion, returned: Site) -> None:
    for site in (call.site for call in conversion.function.calls if call.role != "assumed"):
        above = site and syntax.parent(site)
        is_unpacked = isinstance(above, ast.Assign) and all(isinstance(each, ast.Tuple) for each in above.targets)
        is_consumed = evidence.called_name(conversion, above) in _CONSUME
        if not (is_unpacked or is_consumed or isinstance(above, ast.For | ast.comprehension | ast.Starred)):
            raise Decline("a caller keeps the generator, and may take its items one by one")
    draft = conversion.draft
    match returned.node:
        case ast.Return(ast.GeneratorExp() as generator):
            start, end = returned.source.span(generator)
            draft.replace_range(returned.source, start, start + 1, "[")
            draft.replace_range(returned.source, end - 1, end, "]")
        case ast.Return(ast.Call() as call) if evidence.called_name(conversion, call) in _LAZY:
            draft.replace(call, code("list($items)", items=call))
        case ast.FunctionDef():
            _collect_yields(conversion)
        case _:
            raise Decline("a graph cannot return this value")
    draft.change(f"`{conversion.definition.name}` returns a list, whose items are all computed at once")


def _collect_yields(conversion: Conversion) -> None:
    definition, draft = conversion.definition, conversion.draft
    body, name = syntax.body_of(definition), conversion.name_for(definition.node, "items")
    if not conversion.function.called or any(trace.longest_loop >= MANY for trace in conversion.function.traces):
        raise Decline("the generator may be long, or endless")
    for node in definition.nodes:
        statement = definition.source.parents[node]
        if isinstance(node, ast.Yield) and node.value and isinstance(statement, ast.Expr):
            if not all(evidence.is_real_tensor(conversion, part) for part in _parts(node.value)):
                raise Decline("the generator gives more than tensors")
            draft.replace(statement, code(f"{name}.append($item)", item=node.value))
        elif isinstance(node, ast.Yield | ast.YieldFrom | ast.Return | ast.While):
            raise Decline("the generator does more than give a fixed row of items")
    has_docstring = isinstance(body[0], ast.Expr) and isinstance(body[0].value, ast.Constant)
    draft.insert_before(body[has_docstring], f"{name} = []")
    draft.insert_after(body[-1], f"return {name}")
    conversion.needs_decorator = True


def _convert_for_the_caller(conversion: Conversion) -> None:
    """The repairs of values convert back whatever is lifted."""
    returns = (each.value for each in conversion.definition.nodes if isinstance(each, ast.Return) and each.value)
    parts = {part: evidence.traced(conversion, part) for value in returns for part in _parts(value)}
    changing = {part: values for part, values in parts.items() if any(map(_becomes_a_tensor, values))}
    for part, values in changing.items():
        kinds = {each.kind if isinstance(each, Py) else None for each in values}
        if kinds == {"float"}:  # a graph would make it a float32
            conversion.draft.replace(part, numbers.as_tensor(part, "float64"))
        if kinds in ({"int"}, {"float"}, {"bool"}):
            conversion.lift(part, _RETURNED_AS[str(kinds.pop())])
        elif all(isinstance(each, Array) or (isinstance(each, Tensor) and each.eagerly) for each in values):
            conversion.lift(part)
        else:
            raise Decline("the result cannot be converted back for its callers")
    if not changing:
        raise Decline("the result cannot be converted back for its callers")
    conversion.needs_decorator = True


def _becomes_a_tensor(value: Value) -> bool:
    if isinstance(value, Items):
        return any(_becomes_a_tensor(each) for member in members(value) for each in options(member))
    is_number = isinstance(value, Py) and value.numeric
    return is_number or isinstance(value, Array) or (isinstance(value, Tensor) and value.eagerly is not None)


def _parts(value: ast.expr) -> Iterator[ast.expr]:
    if isinstance(value, ast.Tuple | ast.List | ast.Dict):
        for item in value.values if isinstance(value, ast.Dict) else value.elts:
            yield from _parts(item)
    else:
        yield value
