"""`int` and `float` give 32 bits in a graph, which a large value does not fit."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import NarrowNumber
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.fixes.shell import keep_state_in_a_shell
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import quote


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    likely = {event.site for event in function.events(NarrowNumber) if event.likely}
    for event in (each for each in function.events(NarrowNumber) if each.likely or each.site not in likely):
        if event.kind == "int":
            loss = "an int32, so a value past 2,147,483,647 would silently wrap"
        else:
            loss = "a float32, where Python has 64 bits, so digits would silently be lost"
        message = f"In a graph {quote(event.site)} is {loss}. Use `tf.cast` to `tf.{event.kind}64`."
        if event.raises:
            message = (
                f"In a graph {quote(event.site)} is a tensor, so NaN, inf or a zero divisor would not raise Python's "
                "error. Do this outside the function."
            )
        yield Hazard(RULE, event.site, "differs", message, event, latent=not event.likely)


RULE = Rule(
    "narrow-number",
    "`int` and `float` give 32 bits in a graph, which a large value does not fit.",
    explanation="""
    Eagerly `int(t)` is a Python integer of any size, and `float(t)` has 64 bits. AutoGraph makes them casts to int32
    and float32, so a time, a hash or an id wraps round or loses its last digits. `int` is reported for a tensor that
    may have 64 bits, and where its result is multiplied by a large number. `float` is reported for a 64-bit tensor
    whose result is subtracted, and where a large number is added. Positions and counts, such as those from `tf.argmax`,
    are fine. Other arithmetic on these results is not reported, but a new graph still gets Python's precision for it.
    """,
    hazard="""
    def step(stamp):
        return int(stamp) // 1000

    result = step(tf.constant(1_700_000_000_000, tf.int64))
    """,
    repaired="""
    @tf.function
    def step(stamp):
        return stamp // 1000

    result = int(step(tf.constant(1_700_000_000_000, tf.int64)))
    """,
    harmless="""
    def step(scores):
        return int(tf.argmax(scores)) + 1

    result = step(tf.constant([0.1, 0.7]))
    """,
    detect=detect,
    repairers=(keep_state_in_a_shell,),
    traits=Trait.LOWERED | Trait.FINE_EAGERLY,
)
