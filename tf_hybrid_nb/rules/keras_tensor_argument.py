"""The function wires up a Keras model."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Argument
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import quote


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(Argument):
        if event.problem == "keras-tensor":
            message = (
                f"{quote(event.site)} is a Keras tensor, which `tf.function` cannot take. This function builds a "
                "model: leave it, and convert the step that calls the model."
            )
            yield Hazard(
                RULE, event.site, "raises", message, event, ((event.call, "it is passed here"),) if event.call else ()
            )


RULE = Rule(
    "keras-tensor-argument",
    "The function wires up a Keras model.",
    explanation="""
    The functional API passes Keras tensors, which describe a model and are not TensorFlow's. `tf.function` cannot
    take them. Leave the function as it is: the model that it builds can be called inside a graph.
    """,
    hazard="""
    def step(x):
        return tf.keras.layers.ReLU()(x)

    inputs = tf.keras.Input([2])
    result = tf.keras.Model(inputs, step(inputs))(tf.ones([1, 2]))
    """,
    harmless="""
    def step(x):
        return tf.keras.layers.ReLU()(x)

    result = step(tf.ones([1, 2]))
    """,
    detect=detect,
    traits=Trait.SETS_UP,
)
