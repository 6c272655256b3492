"""Results that a graph cannot give as they are: generators, and numbers that a caller needs as numbers."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import Result, ResultUse
from tf_hybrid_nb.analysis.values import Py, Tensor
from tf_hybrid_nb.repair.code import Decline
from tf_hybrid_nb.repair.conversion import Conversion, repairs
from tf_hybrid_nb.repair.structure import evidence, syntax
from tf_hybrid_nb.rules.rule import Hazard

_CONSUME = tuple(f"builtins.{name}" for name in ("list", "tuple", "sum", "zip", "enumerate", "max", "min", "sorted"))


@repairs("result-type")
def return_a_list(conversion: Conversion, hazard: Hazard) -> None:
    event, (source, node) = hazard.event, hazard.site
    generator = node.value if isinstance(node, ast.Return) else None
    if not isinstance(event, Result) or not isinstance(generator, ast.GeneratorExp):
        raise Decline("a graph cannot return this value")
    for site in (call.site for call in conversion.function.calls if call.role != "assumed"):
        above = site and syntax.parent(site)
        is_unpacked = isinstance(above, ast.Assign) and all(isinstance(each, ast.Tuple) for each in above.targets)
        is_consumed = evidence.called_name(conversion, above) in _CONSUME
        if not (is_unpacked or is_consumed or isinstance(above, ast.For | ast.comprehension | ast.Starred)):
            raise Decline("a caller keeps the generator, and may take its items one by one")
    start, end = source.span(generator)
    conversion.draft.replace_range(source, start, start + 1, "[")
    conversion.draft.replace_range(source, end - 1, end, "]")
    conversion.draft.change(f"`{conversion.definition.name}` returns a list, whose items are all computed at once")


@repairs("result-type")
def convert_for_the_caller(conversion: Conversion, hazard: Hazard) -> None:
    """The repairs of values convert back whatever is lifted. An integer survives the trip through a tensor."""
    if not isinstance(hazard.event, ResultUse):
        raise Decline("a graph cannot return this value")
    returns = (each.value for each in conversion.definition.nodes if isinstance(each, ast.Return) and each.value)
    lifted = False
    for part in (part for value in returns for part in _parts(value)):
        values = evidence.traced(conversion, part)
        if values and all(isinstance(each, Py) and each.kind == "int" for each in values):
            conversion.lift(part, "int32")
        elif values and all(isinstance(each, Tensor) and each.eagerly for each in values):
            conversion.lift(part)
        else:
            continue
        lifted = True
    if not lifted:
        raise Decline("the result cannot be converted back for its callers")
    conversion.needs_decorator = True


def _parts(value: ast.expr) -> Iterator[ast.expr]:
    if isinstance(value, ast.Tuple | ast.List | ast.Dict):
        for item in value.values if isinstance(value, ast.Dict) else value.elts:
            yield from _parts(item)
    else:
        yield value
