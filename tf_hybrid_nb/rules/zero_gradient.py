"""A weight that only one side of a tensor condition uses gets a gradient of zeros."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Iterator

from tf_hybrid_nb.analysis.domain.events import MethodCall, TensorControl
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Instance, Tensor
from tf_hybrid_nb.analysis.models import layers, optimizers
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import header
from tf_hybrid_nb.syntax.trees import own_nodes


def _weights(function: FunctionFacts, nodes: Iterable[ast.AST]) -> set[Hashable]:
    found: set[Hashable] = set()
    for value in (value for node in nodes for value in function.traced(node)):
        if isinstance(value, Tensor) and value.variable and value.origin:
            found.add(id(value.origin))
        elif isinstance(value, Instance) and value.kind == "layer" and layers.has_weights(value):
            found.add(value)
    return found


def _moves_without_gradient(call: MethodCall) -> bool:
    is_update = isinstance(call.receiver, Instance) and call.name in ("apply_gradients", "apply")
    return is_update and isinstance(call.receiver, Instance) and optimizers.keeps_slots(call.receiver)


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    branches = [each for each in function.events(TensorControl) if each.kind == "branch" and each.context.tape]
    if any("unconnected_gradients" in call.kwargs for call in function.events(MethodCall) if branches):
        return
    update = next(filter(_moves_without_gradient, function.events(MethodCall)), None) if branches else None
    for branch in branches if update else ():
        node, parents = branch.site.node, branch.site.source.parents
        if not isinstance(node, ast.If) or not update:
            continue
        taped: ast.AST = node
        while not isinstance(taped, ast.With | ast.FunctionDef) and taped in parents:
            taped = parents[taped]
        inside = set(own_nodes([*node.body, *node.orelse]))
        always = _weights(function, (each for each in own_nodes(getattr(taped, "body", ())) if each not in inside))
        if (_weights(function, own_nodes(node.body)) ^ _weights(function, own_nodes(node.orelse))) - always:
            message = (
                "Eagerly, a weight that only the other branch uses has no gradient and is left alone. A graph gives "
                "it zeros, and the optimizer's momentum would move it. Choose the branch with a Python value."
            )
            yield Hazard(RULE, header(branch.site), "differs", message, branch, ((update.site, "it is moved here"),))


RULE = Rule(
    "zero-gradient",
    "A weight that only one side of a tensor condition uses gets a gradient of zeros.",
    explanation="""
    Eagerly its gradient is `None` when the other branch runs, and the optimizer skips it. A graph holds both branches,
    so the gradient is zeros, and momentum, Adam and weight decay still move the weight. If a Python value chooses the
    branch, each gets a trace of its own.
    """,
    hazard="""
    a, b = tf.Variable(1.0), tf.Variable(1.0)
    optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.9)
    optimizer.build([a, b])

    def step(first):
        with tf.GradientTape() as tape:
            if first:
                loss = a * a
            else:
                loss = b * b
        optimizer.apply_gradients(zip(tape.gradient(loss, [a, b]), [a, b]))

    step(tf.constant(True))
    step(tf.constant(False))
    result = a.numpy()
    """,
    harmless="""
    a, b = tf.Variable(1.0), tf.Variable(1.0)
    optimizer = tf.keras.optimizers.SGD(0.1, momentum=0.9)
    optimizer.build([a, b])

    def step(first):
        with tf.GradientTape() as tape:
            if first:
                loss = a * a
            else:
                loss = b * b
        optimizer.apply_gradients(zip(tape.gradient(loss, [a, b]), [a, b]))

    step(True)
    step(False)
    result = a.numpy()
    """,
    detect=detect,
)
