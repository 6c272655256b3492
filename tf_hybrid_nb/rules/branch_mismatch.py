"""The branches of an `if` on a tensor give different kinds of value."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import BranchMismatch, MethodCall
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Tensor
from tf_hybrid_nb.analysis.models.tensors import ASSIGNMENTS
from tf_hybrid_nb.repair.fixes.conditions import (
    give_both_one_kind_of_sequence,
    give_the_number_a_dtype,
    keep_the_variable,
)
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.dataclass_boundary import dataclass_of
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee, header
from tf_hybrid_nb.syntax.source import Site


def _assignments_to_tensors(function: FunctionFacts) -> Iterator[Hazard]:
    first: Site | None = None
    for call in function.events(MethodCall):
        target = (call.receiver.whole or call.receiver) if isinstance(call.receiver, Tensor) else None
        if call.name in ASSIGNMENTS and target and target.was_variable:
            message = (
                "A variable that is bound to a name in a tensor branch or loop comes out as a tensor, so "
                f"{callee(call.site)} would raise. Assign to the variable, and do not rebind its name."
            )
            related = ((header(target.was_variable), "the variable becomes a tensor here"),)
            yield Hazard(RULE, call.site, "raises", message, call, related, None if first == call.site else first)
            first = first or call.site


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    yield from _assignments_to_tensors(function)
    for event in function.events(BranchMismatch):
        if all(side and dataclass_of(side.value) for side in event.sides):
            continue
        subject = f"`{event.name}`" if event.name else "the result"
        problem = (
            f"Only one branch sets {subject}" if None in event.sides else f"The branches give {subject} different types"
        )
        message = (
            f"{problem}, and the condition is a tensor, so tracing would raise. Give both branches a value of the "
            "same dtype and structure."
        )
        related = tuple((side.site, "one branch's value") for side in event.sides if side and side.site)
        yield Hazard(RULE, header(event.site), "raises", message, event, related)


RULE = Rule(
    "branch-mismatch",
    "The branches of an `if` on a tensor give different kinds of value.",
    explanation="""
    A graph has one set of outputs for both branches. A name that only one of them sets, `None` against a tensor, a
    list against a tuple, or two dtypes make tracing raise. Give the name a value before the `if`, of the same dtype and
    structure. A variable that a branch binds to a name comes out as a tensor, which cannot be assigned to.
    """,
    hazard="""
    def step(x):
        if tf.norm(x) > 0:
            loss = tf.norm(x)
        else:
            loss = 0
        return loss

    result = step(tf.ones([2]))
    """,
    repaired="""
    @tf.function
    def step(x):
        if tf.norm(x) > 0:
            loss = tf.norm(x)
        else:
            loss = tf.constant(0, tf.float32)
        return loss

    result = step(tf.ones([2]))
    """,
    harmless="""
    def step(x):
        if tf.norm(x) > 0:
            loss = tf.norm(x)
        else:
            loss = 0.0
        return loss

    result = step(tf.ones([2]))
    """,
    detect=detect,
    repairers=(keep_the_variable, give_both_one_kind_of_sequence, give_the_number_a_dtype),
    traits=Trait.FOLLOWS_VALUES,
)
