"""A tensor is formatted as text."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Formatting, LibraryCall
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.fixes.shell import keep_state_in_a_shell
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule, root_of
from tf_hybrid_nb.syntax.quoting import quote
from tf_hybrid_nb.syntax.trees import walk


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    printing = [call.site for call in function.events(LibraryCall) if call.name == "builtins.print"]
    for event in function.events(Formatting):
        outcome = "would raise" if event.raises else "would give the tensor's description in place of its value"
        message = (
            f"Formatting a tensor in {quote(event.site)} {outcome} while TensorFlow traces. Give the tensor to "
            "`tf.print` as an argument, or use `tf.strings.format`."
        )
        around = next(
            (site for site in printing if site.source is event.site.source and event.site.node in walk(site.node)),
            None,
        )
        yield Hazard(
            RULE,
            event.site,
            "raises" if event.raises else "differs",
            message,
            event,
            root=root_of(event.tensors) or around,
        )


RULE = Rule(
    "format-tensor",
    "A tensor is formatted as text.",
    explanation="""
    While tracing, a number format raises, and any other gives the tensor's description, such as `Tensor("x:0")`.
    That also happens inside `tf.print`. Pass tensors to `tf.print` as arguments of their own, or use `tf.strings`.
    """,
    hazard="""
    def step(x):
        tf.print(f"{tf.math.count_nonzero(x):3d} left")
        return x * 2

    result = step(tf.ones([2]))
    """,
    repaired="""
    @tf.function
    def step(x):
        tf.print(tf.strings.join([tf.strings.as_string(tf.math.count_nonzero(x), width=3), " left"]))
        return x * 2

    result = step(tf.ones([2]))
    """,
    harmless="""
    def step(x):
        tf.print(f"mean of {len(x)}:", tf.reduce_mean(x))
        return x * 2

    result = step(tf.ones([2]))
    """,
    detect=detect,
    repairers=(keep_state_in_a_shell,),
    traits=Trait.LOWERED | Trait.FINE_EAGERLY | Trait.AT_THE_CALL,
)
