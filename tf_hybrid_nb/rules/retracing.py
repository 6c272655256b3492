"""An argument asks for a new trace on call after call."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Event
from tf_hybrid_nb.analysis.domain.facts import TOO_MANY_TRACES, Call, FunctionFacts, Variation
from tf_hybrid_nb.analysis.domain.values import Array, Items, Py, Tensor
from tf_hybrid_nb.analysis.tracing import boundary
from tf_hybrid_nb.repair.fixes.arguments import possible_numbers, share_one_trace
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import header

_CALLS_THAT_PAY_FOR_A_TRACE = 4
_FEW_OBJECTS, _CALLS_FOR_EACH_OBJECT = 10, 40  # as the members of an ensemble are
_ADVICE = {
    "number": ("is a Python value that changes from call to call", "Pass it as a tensor."),
    "shape": ("changes its shape from call to call", "Declare an `input_signature`, or set `reduce_retracing=True`."),
    "length": (
        "is a list whose length changes from call to call",
        "Stack it into a tensor, and declare an `input_signature`.",
    ),
    "object": ("is a new object on each call", "Reuse one object, or pass its tensors."),
    "function": ("is defined anew for each call", "Define it once, and pass in what it captures."),
}


def variations(function: FunctionFacts) -> Iterator[tuple[Variation, Call]]:
    """Each cause of too many traces, with a call that shows it."""
    calls = [call for call in function.calls if call.role == "eager"]
    total = sum(call.times for call in calls)
    receiver = next(iter(function.definition.parameters), None) if function.definition.cls else None
    within_calls = [(variation, call) for call in calls for variation in call.variations]
    for variation, call in (*within_calls, *_across_calls(function, calls)):
        is_bounded = variation.parameter in ("", receiver) or variation not in call.variations
        if variation.kind == "object" and variation.traces <= min(_FEW_OBJECTS, total / _CALLS_FOR_EACH_OBJECT):
            continue
        if variation.traces >= TOO_MANY_TRACES and not (
            is_bounded and total >= _CALLS_THAT_PAY_FOR_A_TRACE * variation.traces
        ):
            yield variation, call


def _across_calls(function: FunctionFacts, calls: list[Call]) -> Iterator[tuple[Variation, Call]]:
    distinct = len({call.signature for call in calls})
    if distinct < TOO_MANY_TRACES:
        return
    for position, name in enumerate(("", *function.definition.parameters)):
        if len({call.signature[position] for call in calls}) > 1:
            value = calls[-1].arguments.get(name)
            shaped = isinstance(value, Tensor | Array)
            yield (
                Variation(
                    name,
                    "function"
                    if not name
                    else "shape"
                    if shaped
                    else "number"
                    if isinstance(value, Py | Items)
                    else "object",
                    distinct,
                ),
                calls[-1],
            )


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    options = function.graph.options if function.graph else {}
    relaxes = boundary.relaxes_shapes(function.graph)
    definition = function.definition
    for variation, call in variations(function):
        if ("input_signature" in options and variation.kind != "function") or (relaxes and variation.kind == "shape"):
            continue
        site = (
            definition.site.at(definition.parameters[variation.parameter])
            if variation.parameter
            else header(definition.site)
        )
        problem, way_out = _ADVICE[variation.kind]
        message = (
            f"`{variation.parameter or definition.short_name}` {problem}, so a graph would be traced again and again, "
            f"which is slower than eager. {way_out}"
        )
        yield Hazard(
            RULE, site, "retraces", message, Event(site), ((call.site, "it is called here"),) if call.site else ()
        )
    for parameter in () if "input_signature" in options else possible_numbers(function):
        site = definition.site.at(parameter)
        message = f"`{parameter.arg}` may be a Python number that changes from call to call. Pass it as an array."
        yield Hazard(RULE, site, "retraces", message, Event(site), latent=True)


RULE = Rule(
    "retracing",
    "An argument asks for a new trace on call after call.",
    explanation="""
    `tf.function` traces again for each new Python number, shape, list length or object. Tracing is slower than
    running eagerly, so the graph loses. Five traces or more count. Pass numbers as tensors, and declare shapes that
    vary with `input_signature` or `reduce_retracing`.
    """,
    hazard="""
    def step(x, rate):
        return x * rate

    result = [step(tf.ones([2]), 0.9**n) for n in range(8)]
    """,
    repaired="""
    @tf.function
    def step(x, rate):
        return x * rate

    result = [step(tf.ones([2]), tf.constant(0.9**n, tf.float32)) for n in range(8)]
    """,
    harmless="""
    def step(x, rate):
        return x * rate

    result = [step(tf.ones([2]), tf.constant(0.9**n)) for n in range(8)]
    """,
    detect=detect,
    repairers=(share_one_trace,),
    traits=Trait.AT_THE_CALL | Trait.RETRACES,
)
