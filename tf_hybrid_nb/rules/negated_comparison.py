"""A graph turns a negated comparison round, which changes its answer for NaN."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import NegatedOrder
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.fixes.eager_results import keep_the_negation
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import quote


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(NegatedOrder):
        message = (
            f"Eagerly {quote(event.site)} is true for NaN. A graph would use the opposite comparison, which is false "
            "for it. Write `tf.equal(…, False)`."
        )
        yield Hazard(RULE, event.site, "differs", message, event, latent=not event.of_floats)


RULE = Rule(
    "negated-comparison",
    "A graph turns a negated comparison round, which changes its answer for NaN.",
    explanation="""
    Every comparison with NaN is false, so `not loss < 100` catches a loss that is too large or NaN. A graph rewrites
    `not a < b`, `~(a < b)` and `tf.logical_not(a < b)` as `a >= b`, and NaN then passes. `tf.equal(a < b, False)` is
    left as it is.
    """,
    hazard="""
    def step(x):
        return tf.where(~(x < 100.0), 0.0, x)

    result = step(tf.constant([1.0, np.nan]))
    """,
    repaired="""
    @tf.function
    def step(x):
        return tf.where(tf.equal(x < 100.0, False), 0.0, x)

    result = step(tf.constant([1.0, np.nan]))
    """,
    harmless="""
    def step(x):
        return tf.where(tf.math.is_nan(x) | (x >= 100.0), 0.0, x)

    result = step(tf.constant([1.0, np.nan]))
    """,
    detect=detect,
    repairers=(keep_the_negation,),
    traits=Trait.LOWERED,
)
