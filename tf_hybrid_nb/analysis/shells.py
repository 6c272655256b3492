"""Eager functions that stand around a graph."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Bound, Value, Wrapped

_FEWEST_IN_A_STEP = 12


def is_shell(function: FunctionFacts) -> bool:
    """Whether it does eager work around a graph. Its hazards are then as intended, and not worth a mark."""
    if function.graph or not function.traces:
        return False
    if function.mostly_repeats_keras and any(trace.calls_on_batch for trace in function.traces):
        return True
    fullest = max(function.traces, key=lambda trace: trace.operations)
    inside, outside = fullest.operations_in_graphs, fullest.operations - fullest.operations_in_graphs
    if inside >= _FEWEST_IN_A_STEP and outside < _FEWEST_IN_A_STEP:
        return True
    # However small its own graph is, it does no more than that, but for converting the arguments.
    own = _graph_calls(function) if fullest.steps and not fullest.loops_over_steps else []
    return any(outside <= inside + len(call.args) + len(call.keywords) for call in own)


def _graph_calls(function: FunctionFacts) -> list[ast.Call]:
    """Those in its own text."""

    def is_graph(callee: Value) -> bool:
        callee = callee.callee if isinstance(callee, Bound) else callee
        return isinstance(callee, Wrapped) and callee.kind == "graph"

    calls = (node for node in function.definition.nodes if isinstance(node, ast.Call))
    return [call for call in calls if any(map(is_graph, function.traced(call.func)))]
