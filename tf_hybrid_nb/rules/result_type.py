"""A result must stay a Python value."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Result, ResultUse
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Array, Py, Tensor, Value
from tf_hybrid_nb.repair.fixes.results import return_what_callers_need
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.report import Effect
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import header

_PROBLEMS: dict[str, tuple[Effect, str]] = {
    "generator": ("raises", "A graph cannot return a generator, so the call would raise. Return a list."),
    "object": ("raises", "A graph cannot return this object, so the call would raise. Return its tensors."),
    "keys": ("raises", "A graph sorts the keys of a dict that it returns, so it would raise. Use keys of one type."),
    "default": ("differs", "A graph drops a `defaultdict`'s default, and refuses a `Counter`. Return `dict(…)` of it."),
    "double": ("differs", "A graph would round this number to float32. Return it as a `tf.float64` tensor."),
    "string": (
        "differs",
        "A graph would return this string as a tensor of bytes. Return a number, and pick the text in the caller.",
    ),
}


def _described(value: Value) -> str:
    match value:
        case Array():
            return "an array"
        case Py():
            return "a number" if value.numeric else "an object"
        case Tensor(variable="tf" | "keras"):
            return "a variable"
    return "an intermediate value"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for result in function.events(Result):
        if result.problem in _PROBLEMS:
            yield Hazard(RULE, header(result.site), *_PROBLEMS[result.problem], result)
        elif result.problem == "number" and not function.graph and isinstance(result.site.node, ast.Return):
            change = f"`{function.definition.name}` returns tensors where it returned arrays or Python numbers"
            yield Hazard(
                RULE, result.site.at(result.site.node.value or result.site.node), "differs", change, result, latent=True
            )
    for use in function.events(ResultUse):
        what = _described(use.value)
        outcome = "a tensor" if what != "an intermediate value" else "a copy that nothing depends on"
        message = (
            f"This returns {what}, which a graph would return as {outcome}, and the caller {use.how}. Do that inside "
            "the function, or convert the result in the caller."
        )
        yield Hazard(RULE, use.returned, "raises", message, use, ((use.site, f"the caller {use.how}"),))


RULE = Rule(
    "result-type",
    "A result must stay a Python value.",
    explanation="""
    A graph returns tensors, in lists, tuples and dicts. A number, an array, a string or a variable comes back as a
    tensor, and a generator or any other object is refused. That matters where the caller uses the result as a
    dict's key, changes it in place or calls an array's methods. Convert in the caller, or return only tensors.
    """,
    hazard="""
    def step(x):
        return tf.square(x), x.shape[0]

    squares, size = step(tf.ones([2]))
    result = {2: "pair"}[size]
    """,
    repaired="""
    @tf.function
    def step(x):
        return tf.square(x), x.shape[0]

    squares, size = step(tf.ones([2]))
    size = int(size)
    result = {2: "pair"}[size]
    """,
    harmless="""
    def step(x):
        return tf.square(x), x.shape[0]

    squares, size = step(tf.ones([2]))
    result = squares[size - 1]
    """,
    detect=detect,
    repairers=(return_what_callers_need,),
    traits=Trait.FOLLOWS_VALUES | Trait.AT_THE_CALL,
)
