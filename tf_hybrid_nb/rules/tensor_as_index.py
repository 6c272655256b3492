"""A list, dict or numpy array is indexed by a tensor."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import TensorIndex
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Array, DictObject
from tf_hybrid_nb.repair.fixes.choices import compare_with_each, count_in_python, switch_on_the_index
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import NO_VALUE, Rule, root_of
from tf_hybrid_nb.syntax.quoting import quote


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
        yield Hazard(RULE, event.site, "raises", message, event, made, root_of(event.tensors))


RULE = Rule(
    "tensor-as-index",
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
    repaired="""
    weights = np.array([1.0, 2.0], np.float32)

    @tf.function
    def step(losses, labels):
        return losses * tf.gather(weights, labels % len(weights))

    result = step(tf.ones([3]), tf.constant([0, 1, 1]))
    """,
    harmless="""
    weights = np.array([1.0, 2.0], np.float32)

    def step(losses, labels):
        return losses * tf.gather(weights, labels)

    result = step(tf.ones([3]), tf.constant([0, 1, 1]))
    """,
    detect=detect,
    repairers=(compare_with_each, count_in_python, switch_on_the_index),
    traits=Trait.LOWERED,
)
