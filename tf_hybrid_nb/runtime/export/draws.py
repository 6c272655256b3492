"""Which outputs of a graph depend on random numbers that no other process can draw again."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.runtime.internals import graphs


def is_draw(operation: Any) -> bool:
    """A stateless op takes its seed from the graph or from a variable, so the file repeats it."""
    definition = operation.op_def
    return bool(definition.is_stateful and any(each.name == "seed2" for each in definition.attr))


def random_outputs(concrete: Any) -> set[str]:
    tainted = _tainted(concrete.graph, [])
    outputs = zip(sorted(concrete.structured_outputs), concrete.outputs, strict=False)
    return {name for name, tensor in outputs if tensor.ref() in tainted}


def _tainted(graph: Any, inputs: Iterable[Any]) -> set[Any]:
    """References to the tensors that depend on a draw or on these inputs, and to the variables that got such values."""
    tainted = {tensor.ref() for tensor in inputs}
    for operation in graph.get_operations():  # in order of creation, so inputs come first
        tainted.update(tensor.ref() for tensor in _spread(operation, tainted))
    return tainted


def _spread(operation: Any, tainted: set[Any]) -> list[Any]:
    bodies, given = graphs.called_graphs(operation), list(operation.inputs)
    if operation.type.endswith("PartitionedCall") and bodies:
        (body,) = bodies
        inner = _tainted(body, (own for own, outer in zip(body.inputs, given, strict=False) if outer.ref() in tainted))
        pairs = [*zip(body.outputs, operation.outputs, strict=False), *zip(body.inputs, given, strict=False)]
        return [outer for own, outer in pairs if own.ref() in inner]
    is_fed = operation.type != "Shape" and any(tensor.ref() in tainted for tensor in given)
    if not (is_fed or is_draw(operation) or any(_tainted(body, []) for body in bodies)):
        return []
    writes = any(graphs.writes_variable(each) for each in (operation, *_operations(bodies)))
    return [*operation.outputs, *(tensor for tensor in given if writes and tensor.dtype == tf.resource)]


def _operations(bodies: Iterable[Any]) -> Iterable[Any]:
    return (nesting[0] for body in bodies for nesting in graphs.walk(body))
