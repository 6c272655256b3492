"""One of Keras's optimizers works otherwise in a graph."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import OptimizerQuirk
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.report import Effect
from tf_hybrid_nb.rules.rule import Rule

_BUILD_FIRST = "Call its `build` with the variables before the first step, outside the graph."
_QUIRKS: dict[str, tuple[Effect, str]] = {
    "counts-in-python": (
        "differs",
        "counts its updates in Python, which a graph does only while it is traced, so the steps get other sizes. "
        "Apply the gradients outside the graph, or use the class of the same name in `optimizers.legacy`.",
    ),
    "copies-weights": (
        "differs",
        f"starts from a copy of the weights, and from zeros where it is built in a graph. {_BUILD_FIRST}",
    ),
    "copies-names": (
        "raises",
        f"cannot be built in a graph for a `tf.Variable` of fewer than two dimensions. {_BUILD_FIRST}",
    ),
}


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(OptimizerQuirk):
        if not event.context.lifted:
            effect, text = _QUIRKS[event.trait]
            made = ((event.optimizer.site, "it is made here"),) if event.optimizer.site else ()
            name = event.optimizer.library.rpartition(".")[2]
            yield Hazard(RULE, event.site, effect, f"`{name}` {text}", event, made)


RULE = Rule(
    "optimizer-in-graph",
    "One of Keras's optimizers works otherwise in a graph.",
    explanation="""
    Keras 2's `Nadam` counts its updates in Python, so a graph takes steps of other sizes. Two of Keras 3's have to be
    built before a graph uses them: `ScheduleFreeAdamW` would lose its copy of the weights, and `Adafactor` raises for
    a `tf.Variable` of fewer than two dimensions. Call `optimizer.build(variables)` once the weights have their first
    values. Until then, `fix` moves the forward and backward pass into a graph, and leaves the update outside.
    """,
    hazard="""
    w = tf.Variable([1.0, 2.0])
    optimizer = tf.keras.optimizers.Adafactor(0.1)

    def step(gradient):
        optimizer.apply_gradients([(gradient, w)])
        return w * 1

    result = step(tf.ones([2]))
    """,
    harmless="""
    w = tf.Variable([1.0, 2.0])
    optimizer = tf.keras.optimizers.Adafactor(0.1)
    optimizer.build([w])

    def step(gradient):
        optimizer.apply_gradients([(gradient, w)])
        return w * 1

    result = step(tf.ones([2]))
    """,
    detect=detect,
)
