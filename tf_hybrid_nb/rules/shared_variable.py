"""A `tf.Variable` is both an argument and a part of what the function reads from outside."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import combinations

from tf_hybrid_nb.analysis.domain.events import Context, Event, Step
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts, Read
from tf_hybrid_nb.analysis.domain.values import Instance, Tensor, Value
from tf_hybrid_nb.repair.fixes import syntax
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering.analysed import options
from tf_hybrid_nb.repair.restructure.survey import leaves
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax import scopes


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    definition = function.definition
    for name, node in definition.parameters.items():
        given = [call.arguments[name] for call in function.calls if name in call.arguments]
        is_repeated = sum(call.times for call in function.calls) > 1
        is_certain = _differ([_variables([each]) for each in given])
        if not (is_certain or (is_repeated and any(map(_is_one_of_many, options(given))))):
            continue
        variables = _variables(given)
        reads = (read for trace in function.traces for read in trace.reads.values())
        if read := next((each for each in reads if _reaches(each, variables)), None):
            message = (
                f"`{name}` {'is' if is_certain else 'may be'} another variable in some calls, and the function also "
                "reaches it from outside. Variables of one shape share a trace, which would take the two for the same. "
                "Make one `tf.function` for each variable."
            )
            site = definition.site.at(node)
            event = Event(site, context=Context((Step(definition, None),)))
            related = ((read.site, "it is reached here"),)
            yield Hazard(RULE, site, "differs" if is_certain else "unknown", message, event, related)


def _variables(values: Iterable[Value | None]) -> list[Tensor]:
    """Those of Keras 3 get a trace each."""
    found = options(leaves(options(filter(None, values))))
    return [each for each in found if isinstance(each, Tensor) and each.variable == "tf"]


def _differ(passed: list[list[Tensor]]) -> bool:
    """Whether two calls that share a trace pass variables that were made in other places."""
    groups = {tuple((it.origin, it.dtype, it.shape) for it in found) for found in passed}
    return any([it[1:] for it in one] == [it[1:] for it in other] for one, other in combinations(groups, 2))


def _is_one_of_many(value: Value) -> bool:
    """Whether it may stand for several variables. A list that is passed whole is taken to be the same each time."""
    if not isinstance(value, Tensor) or value.variable != "tf":
        return False
    repeating = (ast.For, ast.While, *scopes.FUNCTIONS, *scopes.COMPREHENSIONS)
    return not value.origin or any(isinstance(each, repeating) for each in syntax.around(value.origin))


def _reaches(read: Read, variables: list[Tensor]) -> bool:
    """Variables are told apart by where they are made. One without such a place may be any layer's."""
    held, origins = read.binding and read.binding.value, {each.origin for each in variables}
    if isinstance(held, Instance):
        return None in origins and held.kind in ("layer", "module")
    return any(each.origin in origins or None in origins for each in _variables([held]))


RULE = Rule(
    "shared-variable",
    "A `tf.Variable` is both an argument and a part of what the function reads from outside.",
    explanation="""
    Variables of one shape and dtype share a trace. If the one that is passed while tracing is also a global, an
    attribute or a weight that the function uses, the trace treats the two as one. A later call with another variable
    then reads, changes and differentiates that one in both places, and gives no error. Make one `tf.function` for
    each variable, or pass all of them as arguments.
    """,
    hazard="""
    a, b = tf.Variable(1.0), tf.Variable(3.0)

    def step(v):
        return 2 * a + v

    result = step(a), step(b)
    """,
    harmless="""
    a, b = tf.Variable(1.0), tf.Variable(3.0)

    def step(first, v):
        return 2 * first + v

    result = step(a, a), step(a, b)
    """,
    detect=detect,
    traits=Trait.AT_THE_CALL,
)
