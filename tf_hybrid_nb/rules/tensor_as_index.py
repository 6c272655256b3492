"""A list, dict or numpy array is indexed by a tensor."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.events import (
    TensorIndex,
)
from tf_hybrid_nb.analysis.facts import FunctionFacts
from tf_hybrid_nb.analysis.values import (
    Array,
    DictObject,
)
from tf_hybrid_nb.rules.rule import NO_VALUE, Hazard, Rule, quote, root_of

ID = "tensor-as-index"


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(TensorIndex):
        what = (
            "a numpy array"
            if isinstance(event.receiver, Array)
            else "a dict"
            if isinstance(event.receiver, DictObject)
            else "a Python sequence"
        )
        message = (
            f"Looking a tensor up in {what} {NO_VALUE}, so {quote(event.site)} would raise. Use `tf.gather`, or "
            "`tf.switch_case` to choose between functions."
        )
        made = tuple(
            (each.origin, "this is a tensor in a graph") for each in event.tensors[:1] if each.origin and not each.cause
        )
        yield Hazard(ID, event.site, "raises", message, event, made, root_of(event.tensors))


RULE = Rule(
    ID,
    "A list, dict or numpy array is indexed by a tensor.",
    explanation="""
    Python needs the index's value to pick an item. `int(x)` does not help: AutoGraph makes that a tensor too. Use
    `tf.gather` for data, and `tf.switch_case` to choose between functions.
    """,
    hazard="""
    weights = np.array([1.0, 2.0], np.float32)

    def step(losses, labels):
        return losses * weights[labels]

    result = step(tf.ones([3]), tf.constant([0, 1, 1]))
    """,
    harmless="""
    weights = np.array([1.0, 2.0], np.float32)

    def step(losses, labels):
        return losses * tf.gather(weights, labels)

    result = step(tf.ones([3]), tf.constant([0, 1, 1]))
    """,
    detect=detect,
)
