"""A Keras loss finds the logits behind a probability in one mode and not in the other."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import FoundLogits, LostLogits
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.fixes.logits import carry_the_logits, hide_the_logits
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.report import Effect
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee, header


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for found in function.events(FoundLogits):
        message = (
            f"Eagerly {callee(found.site)} clips the probabilities. In a graph it would use the logits behind them, "
            "and give a larger loss and other gradients where they saturate. Put the probabilities in `tf.identity`, "
            "or pass the logits with `from_logits=True`."
        )
        yield Hazard(RULE, found.site, "differs", message, found)
    for lost in function.events(LostLogits):
        whose = "Keras's" if lost.is_certain else "If the model ends in a sigmoid or a softmax, its"
        message = (
            f"{whose} probabilities carry their logits, and would lose them here, at the edge of the graph. "
            f"{callee(lost.use)} would then clip them, and give a smaller loss where they saturate. Compute the "
            "probabilities and the loss on the same side of the call."
        )
        related = ((lost.use, "the logits are needed here"),)
        effect: Effect = "differs" if lost.is_certain else "unknown"
        yield Hazard(RULE, header(lost.site), effect, message, lost, related, traits=Trait.AT_THE_CALL)


RULE = Rule(
    "loss-logits",
    "A Keras loss finds the logits behind a probability in one mode and not in the other.",
    explanation="""
    Keras's cross-entropies use the logits behind a sigmoid or a softmax where they can find them, and otherwise clip
    the probabilities, which caps the loss at about 16. Behind `tf.sigmoid` and `tf.nn.softmax` they find the logits
    only in a graph. The output of Keras's own activations carries its logits in both modes, and loses them as a graph's
    argument or result.
    """,
    hazard="""
    log_loss = tf.keras.losses.BinaryCrossentropy()

    def step(y, logits):
        return log_loss(y, tf.sigmoid(logits))

    result = step(tf.zeros([1, 2]), tf.constant([[40.0, 1.0]]))
    """,
    repaired="""
    log_loss = tf.keras.losses.BinaryCrossentropy()

    @tf.function
    def step(y, logits):
        return log_loss(y, tf.identity(tf.sigmoid(logits)))

    result = step(tf.zeros([1, 2]), tf.constant([[40.0, 1.0]]))
    """,
    harmless="""
    log_loss = tf.keras.losses.BinaryCrossentropy(from_logits=True)

    def step(y, logits):
        return log_loss(y, logits)

    result = step(tf.zeros([1, 2]), tf.constant([[40.0, 1.0]]))
    """,
    detect=detect,
    repairers=(hide_the_logits, carry_the_logits),
)
