"""A model's variables do not exist yet when the graph needs them."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import AttributeRead, Creation, MethodCall
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Instance
from tf_hybrid_nb.repair.fixes.forward_pass import undecorate
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee, quote


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for trace in function.traces:
        builds = False
        for event in reversed(trace.events):
            builds = builds or (isinstance(event, Creation) and event.once and event.what != "optimizer")
            if builds and isinstance(event, AttributeRead) and isinstance(event.receiver, Instance):
                message = (
                    f"{quote(event.site)} is read before the model is built, so the first call sees no variables, and "
                    "a graph would not repeat that. Read it after calling the model, or build the model first."
                )
                yield Hazard(RULE, event.site, "differs", message, event)
    if function.definition.short_name == "call":
        yield from _decorated_call(function)


def _decorated_call(function: FunctionFacts) -> Iterator[Hazard]:
    is_trained_eagerly = any(call.taped and call.role == "eager" for call in function.calls)
    way_out = "Decorate the training step, not `call`." if is_trained_eagerly else "Leave `call` without a decorator."
    way_out = "Remove the decorator from `call`." if function.graph else way_out
    # Where a graph covers it already, there is nothing left to do or to warn of.
    is_covered = not function.graph and all(call.role == "graph" for call in function.calls)
    for call in function.events(MethodCall):
        if call.name == "add_loss":
            message = f"{callee(call.site)} would keep a symbolic tensor that the training step cannot use. {way_out}"
            yield Hazard(RULE, call.site, "raises", message, call, latent=is_covered)
    receiver = next((value for call in function.calls if call.taped for value in call.arguments.values()), None)
    if not isinstance(receiver, Instance) or not receiver.cls or not receiver.library.startswith("keras."):
        return
    unbuilt = next((event for event in function.events(Creation) if event.once), None)
    if unbuilt and not any("build" in cls.slots for cls in receiver.cls.mro):
        message = (
            f"In a new model, {callee(unbuilt.site)} would make its weights inside the graph of `call`, and under "
            f"Keras 3 those get no gradients. {way_out}"
        )
        yield Hazard(RULE, unbuilt.site, "raises", message, unbuilt, latent=is_covered)


RULE = Rule(
    "unbuilt-model",
    "A model's variables do not exist yet when the graph needs them.",
    explanation="""
    A model that has not been called has no variables, so a list of them taken before the first call is empty, and a
    graph then behaves otherwise than eager code. Under Keras 3, a decorated `call` whose sublayers are not built
    gives no gradients, and its `add_loss` leaks a symbolic tensor. Build the model first, and decorate the training
    step in place of `call`. A fix removes that decorator.
    """,
    hazard="""
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="ones")])

    def step(x):
        weights = model.trainable_variables
        return tf.reduce_sum(model(x)) + len(weights)

    result = step(tf.ones([1, 2]))
    """,
    harmless="""
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="ones")])

    def step(x):
        return tf.reduce_sum(model(x)) + len(model.trainable_variables)

    result = step(tf.ones([1, 2]))
    """,
    detect=detect,
    repairers=(undecorate,),
    traits=Trait.AT_THE_CALL,
)
