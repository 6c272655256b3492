"""Write what the flow found, and keep the code that stays eager working."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain.facts import Call
from tf_hybrid_nb.analysis.other_files import users_of
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Decline, Filler, code
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.edit.rewrites import Rewrite
from tf_hybrid_nb.repair.conversion import Conversion, Outcome
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.repair.lowering import callers, module_copies
from tf_hybrid_nb.repair.lowering.analysed import described
from tf_hybrid_nb.repair.lowering.flow import Entry, Flow
from tf_hybrid_nb.repair.lowering.terms import Term
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.quoting import quote
from tf_hybrid_nb.syntax.trees import walk

GRADIENT_NOTE = (
    "No gradient flowed through numpy here, and `tf.stop_gradient` keeps it so. "
    "Remove it if you meant the gradient to flow."
)


def lift_values(conversion: Conversion, hazards: list[Hazard]) -> dict[Hazard, Outcome]:
    """Repair the hazards that are `LOWERED` together. Where any statement is declined, nothing is written."""
    flow = Flow(conversion)
    flow.run()
    outcomes = {hazard: _outcome(flow, hazard) for hazard in hazards}
    declined = [reason for entry in flow.entries.values() for reason in entry.found.declined.values()]
    if any(outcome.declined for outcome in outcomes.values()):
        return outcomes
    if declined:
        raise Decline(declined[0])
    _require_all_followed(conversion, flow)
    _write(conversion, flow)
    for definition, entry in flow.entries.items():
        for node, what in entry.found.changes.items():
            for hazard in _causes(definition, node, hazards):
                outcomes[hazard] = Outcome(changes=tuple(dict.fromkeys((*outcomes[hazard].changes, what))))
    return outcomes


def _require_all_followed(conversion: Conversion, flow: Flow) -> None:
    """The flow does not enter what a library calls back, so a number that became a tensor there gets no casts."""
    unfollowed = {node for each in conversion.function.reached - flow.entries.keys() for node in each.nodes}
    for node in unfollowed & conversion.lifted.keys():
        if not isinstance(
            conversion.draft.source_of(node).parents[node], ast.Call | ast.List | ast.Tuple | ast.keyword
        ):
            raise Decline(f"a callback computes with `{ast.unparse(node)}`, which would be a tensor")


def _causes(definition: Definition, changed: ast.AST, hazards: list[Hazard]) -> list[Hazard]:
    """The hazards in the statement that holds a change, or else those in the statements that make what it reads."""
    places = {hazard: layout.statement_of(*hazard.site) for hazard in hazards}
    if own := [hazard for hazard, statement in places.items() if changed in set(walk(statement))]:
        return own
    assignments = [each for each in definition.nodes if isinstance(each, ast.Assign | ast.AnnAssign | ast.AugAssign)]
    sources = [changed]
    for source in sources:
        read = set(scopes.reads(source))
        sources += [each for each in assignments if each not in sources and scopes.bound([each]) & read]
    return [hazard for hazard, statement in places.items() if statement in sources]


def _outcome(flow: Flow, hazard: Hazard) -> Outcome:
    source, node = hazard.site
    if source.path and flow.conversion.analysis.document.module_index(source.path, source.text) is None:
        return Outcome(declined="the code is in another module")
    statement = layout.statement_of(source, node)
    inside = set(walk(statement))
    for found in (entry.found for entry in flow.entries.values()):
        for place, reason in found.declined.items():
            if place is statement or (isinstance(place, ast.Return) and node in set(walk(place))):
                return Outcome(declined=reason)
        if not inside.isdisjoint(found.rewrites):
            return Outcome()
    # A value may be repaired where it is made and need nothing where it is used. The next analysis checks that.
    made_elsewhere = hazard.root is not None or hazard.has(Trait.MADE_ELSEWHERE)
    if made_elsewhere and any(entry.found.rewrites for entry in flow.entries.values()):
        return Outcome()
    return Outcome(declined=f"there is no rewrite for {quote(hazard.site)}")


def _write(conversion: Conversion, flow: Flow) -> None:
    draft, root = conversion.draft, conversion.definition
    others = list(draft.rewrites)
    rewritten = [each for each, entry in flow.entries.items() if entry.found.rewrites and not each.source.path]
    changed = [
        each for each in dict.fromkeys(rewritten + module_copies.write_copies(flow, _replace)) if each is not root
    ]
    for helper in changed:
        entry = flow.entries[helper]
        if not _serves_all_in_place(flow, helper):
            _copy(conversion, helper, entry, others)
            changed += dict.fromkeys(each for each, _ in entry.calls.values() if each not in (root, *changed))
    for definition, entry in flow.entries.items():
        for node, new in () if definition.source.path else entry.found.rewrites.items():
            _replace(draft, node, new)
        for what in entry.found.changes.values():
            draft.change(what)
        if entry.found.cut_gradient:
            draft.note(GRADIENT_NOTE)
    _serve_callers(conversion, flow.entries[root])
    if any(hazard.has(Trait.PRINTS) for hazard in conversion.hazards) and not conversion.was_graph:
        callers.flush_prints_beside_calls(conversion)


def _replace(draft: Draft, node: ast.AST, new: Filler) -> None:
    match draft.source_of(node).parents[node], new:
        case ast.Assign(targets=[ast.Name(id=target)]) as statement, ast.Name(id=value) if target == value:
            draft.remove(statement)  # it was `x = x.numpy()`
        case _:
            draft.replace(node, new)


def _serve_callers(conversion: Conversion, entry: Entry) -> None:
    result, definition = entry.result, conversion.definition
    if conversion.was_graph or conversion.is_keras_step or not conversion.analysis.document.keeps_callers:
        return
    if not result.holds_lifted:
        eagerly = described(call.result for call in conversion.function.calls if call.result)
        if any(leaf.kind == "array" for leaf in eagerly.leaves) and all(
            leaf.kind == "tensor" for leaf in result.leaves
        ):
            raise Decline("the result cannot be converted back for its callers")
        return
    conversion.needs_decorator |= any(term.holds_lifted for term in entry.parameters.values())
    calls = [each for each in callers.outside_calls(conversion, definition) if not _is_keras_own(each)]
    are_known = callers.are_all_known(conversion)
    try:
        with conversion.attempt():
            if are_known:
                callers.convert_at_calls(conversion, calls, result)
            else:
                callers.keep_as_shell(conversion, result)
    except Decline:
        if are_known:
            callers.keep_as_shell(conversion, result)
            return
        callers.convert_at_calls(conversion, calls, result)
        if not definition.name.endswith(".call"):
            conversion.draft.change(f"`{definition.name}` returns tensors to callers that the analysis did not see")


def _is_keras_own(call: Call) -> bool:
    """Keras hands what one layer gives to the next, which takes tensors and arrays alike."""
    return call.definition.name.endswith(".call") and call.site is None


def _serves_all_in_place(flow: Flow, helper: Definition) -> bool:
    """Whether the callers that stay eager can use the rewritten helper. If so, their results are converted back."""
    conversion, entry = flow.conversion, flow.entries[helper]
    if helper.short_name in users_of(conversion.analysis).names and not helper.parent:
        return False
    calls = [each for each in callers.outside_calls(conversion, helper) if not _is_keras_own(each)]
    if not calls:
        return True
    alike = all(
        _same(described([value]), entry.parameters[name])
        for each in calls
        for name, value in each.arguments.items()
        if name in entry.parameters
    )
    names = (node for node in helper.nodes if isinstance(node, ast.Name))
    takes_other_paths = any(conversion.analysis.eager(node) and not flow.traced(node) for node in names)
    if not alike or takes_other_paths or entry.found.changes:
        return False
    try:
        with conversion.draft.attempt():
            if entry.result.holds_lifted:
                callers.convert_at_calls(conversion, calls, entry.result)
    except Decline:
        return False
    return True


def _same(given: Term, rewritten_for: Term) -> bool:
    if given.parts or rewritten_for.parts:
        pairs = zip(given.parts, rewritten_for.parts, strict=False)
        return len(given.parts) == len(rewritten_for.parts) and all(_same(*pair) for pair in pairs)
    facts = given.kind == rewritten_for.kind and not rewritten_for.lifted
    return facts and rewritten_for.dtype in (given.dtype, None) and rewritten_for.rank in (given.rank, None)


def _copy(conversion: Conversion, helper: Definition, entry: Entry, others: list[Rewrite]) -> None:
    """Leave the helper to its eager callers, and let the graph call a rewritten copy."""
    node, source, draft = helper.node, helper.source, conversion.draft
    start, end = layout.statement_span(source, node)
    reason = f"eager code also calls `{helper.name}`, and the graph cannot be given a copy of it"
    if not isinstance(node, ast.FunctionDef) or not entry.calls or node.name.startswith("__"):
        raise Decline(reason)
    name = conversion.name_for(helper, f"{node.name}_tf")
    is_copied = any(each.source is source and each.new == name for each in draft.rewrites)
    if not is_copied and any(each.source is source and start <= each.start < end for each in others):
        raise Decline(reason)
    for call, (_, alone) in entry.calls.items():
        match call.func:
            case ast.Name(id=node.name) if alone and not helper.cls:
                draft.replace(call.func, name)
            case ast.Attribute(attr=node.name) if alone and helper.cls:
                stop = (holder := draft.source_of(call)).span(call.func)[1]
                draft.replace_range(holder, stop - len(node.name), stop, name)
            case _:
                raise Decline(reason)
    original = source.text[start : layout.line_end(source, end)]
    gap = "\n" * (3 if node in source.tree.body else 2)
    draft.replace(node, code(f"$original{gap}$copy", original=original, copy=node))
    callers.rename(conversion, helper, name)
