"""An update follows a `tf.debugging` check and does not wait for it."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.facts import CATCH_ALL, FunctionFacts
from tf_hybrid_nb.repair.fixes.checks import unguarded_updates, wait_for_the_check
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for trace in function.traces:
        for check, update in unguarded_updates(trace.events):
            message = (
                f"A graph would make the updates after {callee(check.site)} even when that check fails. Put them under "
                "`tf.control_dependencies`."
            )
            related = ((update.site, "this does not wait for the check"),)
            yield Hazard(RULE, check.site, "differs", message, check, related, latent=not _expects_failure(function))


def _expects_failure(function: FunctionFacts) -> bool:
    caught = {name for call in function.calls for handler in call.around.handlers for name in handler.caught}
    return any(name in CATCH_ALL or name.startswith("tensorflow.errors.") for name in caught)


RULE = Rule(
    "unguarded-update",
    "An update follows a `tf.debugging` check and does not wait for it.",
    explanation="""
    Eagerly, a failed check stops the step. A graph runs every operation that does not depend on the check, so the bad
    batch still reaches the weights. This is reported where a caller catches the error and goes on. `fix` adds the
    dependency to every function that it converts.
    """,
    hazard="""
    total = tf.Variable(0.0)

    def step(x):
        tf.debugging.check_numerics(tf.linalg.det(x * tf.eye(200)), "bad batch")
        total.assign_add(x)

    for x in tf.constant([1.0, float("nan"), 1.0]):
        try:
            step(x)
        except tf.errors.InvalidArgumentError:
            pass
    result = total
    """,
    repaired="""
    total = tf.Variable(0.0)

    @tf.function
    def step(x):
        with tf.control_dependencies([tf.debugging.check_numerics(tf.linalg.det(x * tf.eye(200)), "bad batch")]):
            total.assign_add(x)

    for x in tf.constant([1.0, float("nan"), 1.0]):
        try:
            step(x)
        except tf.errors.InvalidArgumentError:
            pass
    result = total
    """,
    harmless="""
    def step(x):
        return tf.debugging.check_numerics(x, "bad batch") * 2

    result = step(tf.ones([2]))
    """,
    detect=detect,
    repairers=(wait_for_the_check,),
    traits=Trait.AT_THE_CALL | Trait.REPAIRED_LAST,
)
