"""A random number is drawn by numpy or Python."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import LibraryUse, MethodCall
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Instance
from tf_hybrid_nb.repair.fixes.choices import draw_in_the_graph
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee


def _starts_afresh(call: LibraryUse) -> bool:
    """A generator that each call makes from a fixed seed gives each call the same numbers."""
    match call:
        case MethodCall(receiver=Instance(kind="seeded-random"), outer=False):
            return True
    return False


def _makes_a_layer(call: LibraryUse) -> bool:
    """It draws the seeds of its weights, and making those on each call is the fault."""
    return call.row is not None and call.row.role == "layer"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for call in function.library_uses:
        if call.action == "draws" and not (call.once or _starts_afresh(call) or _makes_a_layer(call)):
            message = (
                f"{callee(call.site)} would draw once, while TensorFlow traces, and every call would reuse that draw. "
                "Use `tf.random`, or draw outside and pass the result in."
            )
            yield Hazard(RULE, call.site, "raises" if call.tensors else "differs", message, call)
        elif call.action == "seed" and not call.has("random"):
            message = (
                f"{callee(call.site)} would reset the global stream only while TensorFlow traces. Use a generator of "
                "the function's own."
            )
            yield Hazard(RULE, call.site, "differs", message, call)


RULE = Rule(
    "frozen-random",
    "A random number is drawn by numpy or Python.",
    explanation="""
    The draw happens once, while tracing, and every call then reuses it, with no error. Draw with `tf.random`, or
    draw outside the function and pass the result in. A generator that the function makes from a fixed seed gives
    the same numbers on every call anyway, so it is fine.
    """,
    hazard="""
    def step(x):
        return x + np.random.normal()

    result = step(tf.zeros([])) != step(tf.zeros([]))
    """,
    repaired="""
    @tf.function
    def step_graph(x, noise):
        return x + noise


    def step(x):
        return step_graph(x, np.random.normal())

    result = step(tf.zeros([])) != step(tf.zeros([]))
    """,
    harmless="""
    def step(x):
        return x + tf.random.normal([])

    result = step(tf.zeros([])) != step(tf.zeros([]))
    """,
    detect=detect,
    repairers=(draw_in_the_graph,),
    traits=Trait.LOWERED | Trait.NEW_EACH_CALL,
)
