"""Which functions are worth converting. Safe is not the same as worthwhile."""

from __future__ import annotations

from collections.abc import Set

from tf_hybrid_nb.analysis.domain.events import LibraryCall, Result
from tf_hybrid_nb.analysis.domain.facts import Analysis, Call, FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Shaped
from tf_hybrid_nb.analysis.shells import is_shell
from tf_hybrid_nb.repair.restructure.blocks import LONGEST_SHORT_LOOP, STEPS_PER_TRACE
from tf_hybrid_nb.repair.restructure.survey import is_state, leaves
from tf_hybrid_nb.syntax.definitions import Definition

# A call of a graph costs about as much as five small eager operations.
_FEWEST_OPERATIONS = 6
_FEWEST_CALLS = 2
_LONGEST_UNROLLED_LOOP = 100


def works_on_tensors(function: FunctionFacts) -> bool:
    if function.definition.sets_up and not function.graph:
        return False
    return bool(function.graph) or not function.traces or any(trace.touches_tensors for trace in function.traces)


def suggested(analysis: Analysis, convertible: Set[Definition]) -> dict[Definition, str | None]:
    """For each function that works on tensors: None where it is suggested, else the reason why not."""
    functions = {each: facts for each, facts in analysis.functions.items() if works_on_tensors(facts)}
    reasons = {each: _own_reason(facts) for each, facts in functions.items()}
    graphs = {each for each, reason in reasons.items() if reason is None and each in convertible}
    for definition, facts in functions.items():
        if reasons[definition] is None:
            reasons[definition] = _nested_reason(facts, graphs - {definition}) or _outer_reason(
                analysis, facts, convertible, graphs
            )
    return reasons


def _own_reason(function: FunctionFacts) -> str | None:
    traces, eager = function.traces, _eager_calls(function)
    if function.graph:
        return "It is a graph already."
    if is_shell(function):
        return "It does the eager work around a graph, so it stays as it is."
    if not eager:
        roles = {call.role for call in function.calls}
        if "py_function" in roles:
            return "It is a callback that has to run as Python."
        if "graph" in roles:
            return "It is only reached from a graph, which Keras or a `tf.function` builds."
    if function.mostly_repeats_keras:
        return "Nearly all its tensor work is in calls that Keras runs as graphs."
    cls = function.definition.cls
    is_forward_pass = function.definition.short_name == "call" and cls and cls.bases
    is_trained = any(call.taped for call in function.calls)
    if is_forward_pass and (is_trained or all(call.role == "assumed" for call in eager)):
        return "It is a layer's forward pass: convert the step that uses the layer."
    if any(result.problem == "object" for result in function.events(Result)):
        return "It builds an object."
    if function.operations < _FEWEST_OPERATIONS:
        return "It is too small to pay for the call into a graph."
    if any(trace.loops_over_steps for trace in traces):
        return "It loops over steps: convert the step."
    if any(trace.longest_loop > _LONGEST_UNROLLED_LOOP for trace in traces):
        return "Tracing would unroll its long Python loop."
    if not function.called:
        return None
    calls = sum(call.times for call in eager)
    if calls < _FEWEST_CALLS - 0.01:
        return "It is called only once, so tracing would not pay back."
    is_rare = calls < STEPS_PER_TRACE * len({call.signature for call in eager})
    trips = max(trace.longest_loop for trace in traces)
    is_unrolled = not any(each.kind == "length" for call in eager for each in call.variations)  # or else repaired
    if is_rare and is_unrolled and trips > LONGEST_SHORT_LOOP and calls * trips >= STEPS_PER_TRACE:
        return "Tracing would unroll its loop, for only a few calls: convert the loop's step."
    if _only_prepares_data(function) and (is_rare or _draws(function)):
        return "It only prepares data."
    return None


def _draws(function: FunctionFacts) -> bool:
    return any(call.has("random") or call.action == "draws" for call in function.events(LibraryCall))


def _only_prepares_data(function: FunctionFacts) -> bool:
    """A loader or a sampler: it is given no tensor, and touches no variable, layer or tape."""
    given = (value for call in function.calls for value in call.arguments.values())
    seen = (value for trace in function.traces for values in trace.values.values() for value in values)
    return not any(isinstance(each, Shaped) for each in leaves(given)) and not any(map(is_state, leaves(seen)))


def _eager_calls(function: FunctionFacts) -> list[Call]:
    return [call for call in function.calls if call.role in ("eager", "assumed")]


def _nested_reason(function: FunctionFacts, graphs: Set[Definition]) -> str | None:
    around = [next((caller for caller in call.callers if caller in graphs), None) for call in _eager_calls(function)]
    uncovered = sum(call.times for call, caller in zip(_eager_calls(function), around, strict=True) if caller is None)
    outer = next((caller for caller in around if caller), None)
    if not outer and uncovered < STEPS_PER_TRACE and any(call.role == "graph" for call in function.calls):
        return "Nearly all its calls come from a graph."
    return f"It becomes part of the graph of `{outer.name}`." if outer and uncovered < STEPS_PER_TRACE else None


def _outer_reason(
    analysis: Analysis, function: FunctionFacts, convertible: Set[Definition], graphs: Set[Definition]
) -> str | None:
    """A function that cannot be converted is no loss where the step inside it can."""
    if function.definition in convertible:
        return None
    for inner in sorted(function.reached, key=lambda each: each.name):
        facts = analysis.functions.get(inner)
        if facts and (inner in graphs or facts.graph) and facts.has_tape:
            return f"Its tensor work is in `{inner.name}`."
    return None
