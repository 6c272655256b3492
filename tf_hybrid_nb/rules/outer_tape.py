"""A gradient is taken from a tape that recorded outside the function."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import LibraryCall, MethodCall
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Instance
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for trace in function.traces:
        opened = {call.site for call in trace.events if isinstance(call, LibraryCall)}
        for call in trace.events:
            tape = call.receiver if isinstance(call, MethodCall) and call.name in ("gradient", "jacobian") else None
            if isinstance(tape, Instance) and tape.kind == "tape" and tape.site not in opened:
                message = (
                    f"{callee(call.site)} uses a tape that recorded outside the function, so a graph would get no "
                    "gradients. Open the tape inside the function."
                )
                yield Hazard(RULE, call.site, "differs", message, call)


RULE = Rule(
    "outer-tape",
    "A gradient is taken from a tape that recorded outside the function.",
    explanation="""
    The tape recorded eager operations, and the function's arguments are new symbolic tensors, so the tape finds no
    path to them and gives `None`. Open the tape inside the function.
    """,
    hazard="""
    v = tf.Variable(2.0)

    def step(tape, loss):
        return tape.gradient(loss, v)

    with tf.GradientTape() as tape:
        loss = v * v
    result = step(tape, loss)
    """,
    harmless="""
    v = tf.Variable(2.0)

    def step():
        with tf.GradientTape() as tape:
            loss = v * v
        return tape.gradient(loss, v)

    result = step()
    """,
    detect=detect,
    traits=Trait.AT_THE_CALL,
)
