"""`assert` and `raise` become checks that run inside the graph."""

from __future__ import annotations

import ast
from itertools import takewhile

from tf_hybrid_nb.analysis.domain.events import Creation, Event, MethodCall, Write
from tf_hybrid_nb.analysis.domain.values import Instance, Py, Tensor
from tf_hybrid_nb.analysis.models.tensors import ASSIGNMENTS
from tf_hybrid_nb.edit.code import Block, Code, Decline, Filler, code, joined, string_literal
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.repair.fixes import evidence, syntax
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.repair.lowering.handlers import caught_as
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk
from tf_hybrid_nb.syntax.unparsing import unparse

_UPDATES = {*ASSIGNMENTS, "apply_gradients", "apply", "minimize", "update_state", "set_weights", "train_on_batch"}


def check_in_the_graph(conversion: Conversion, hazard: Hazard) -> None:
    site, condition = hazard.site, None
    match site.node, syntax.parent(site):
        case ast.Assert(test=test, msg=message), _:
            error, condition = "AssertionError", _as_condition(conversion, test)
        case ast.Raise(exc=ast.expr() as raised), guard:
            conversion.moved.add(site.node)
            error = str(syntax.last_key(raised.func if isinstance(raised, ast.Call) else raised))
            message = raised.args[0] if isinstance(raised, ast.Call) and raised.args else ast.Constant(error)
            test = ast.Constant(False)
            if _only_raises(conversion, site.at(guard)):
                assert isinstance(guard, ast.If)
                site, test = site.at(guard), guard.test
                condition = code("$tf.logical_not($test)", test=_as_condition(conversion, test))
        case _:
            raise Decline("the error that it raises again is not known")
    _require_uncaught(conversion, error)
    data = joined(_shown(conversion, message, test), around="[{}]")
    _write(conversion, hazard, site, code("$tf.debugging.Assert($test, $data)", test=condition or "False", data=data))
    conversion.draft.change(f"a failed check raises `tf.errors.InvalidArgumentError` in place of `{error}`")


def _only_raises(conversion: Conversion, site: Site) -> bool:
    guard = site.node
    is_plain = isinstance(guard, ast.If) and len(guard.body) == 1 and not guard.orelse and site.text.startswith("if")
    return is_plain and isinstance(guard, ast.If) and bool(evidence.tensors(conversion, guard.test))


def _as_condition(conversion: Conversion, test: ast.expr) -> Filler:
    """Python takes any tensor of one element; `Assert` takes a boolean scalar."""
    found = [each for each in evidence.traced(conversion, test) if isinstance(each, Tensor)]
    condition: Filler = test
    if any(each.dtype != "bool" and not each.eagerly for each in found):
        condition = code("$tf.cast($test, $tf.bool)", test=test)
    return code("$tf.reduce_all($test)", test=condition) if any(each.rank != 0 for each in found) else condition


def _shown(conversion: Conversion, message: ast.expr | None, test: ast.expr) -> list[Filler]:
    """Python builds a message only on failure, and a graph always, so only values that the test reads are shown."""
    if isinstance(message, ast.Constant) and isinstance(message.value, str):
        return [message if hasattr(message, "lineno") else string_literal(message.value)]
    if not isinstance(message, ast.JoinedStr):
        return [string_literal(unparse(message or test))]
    readable = {
        each.id
        for each in walk(test)
        if isinstance(each, ast.Name)
        and (values := evidence.traced(conversion, each))
        and all(isinstance(value, Tensor) or (isinstance(value, Py) and value.numeric) for value in values)
    }
    pieces: list[Filler] = []
    for part in message.values:
        match part:
            case ast.FormattedValue(value=ast.Name(id=name)) if name in readable:
                pieces.append(name)
            case ast.FormattedValue(value=value):
                pieces.append(string_literal(f"<{unparse(value)}>"))
            case ast.Constant(value=str(text)):
                pieces.append(string_literal(text))
    return pieces


def _require_uncaught(conversion: Conversion, error: str) -> None:
    if caught := caught_as(conversion.analysis, error):
        raise Decline(f"the notebook catches `{caught}`, which a graph cannot raise")


def _write(conversion: Conversion, hazard: Hazard, site: Site, check: Code) -> None:
    """A graph runs an update whether or not an earlier check fails, unless the update is made to wait for it."""
    events = next(trace.events for trace in conversion.function.traces if hazard.event in trace.events)
    updates = [each for each in events[events.index(hazard.event) :] if _is_update(each)]
    if not updates:
        conversion.draft.replace(site.node, check)
        return
    block = syntax.body_of(conversion.definition)
    own = evidence.statement_of(hazard.event, block)
    scopes = list(takewhile(lambda each: each is not conversion.definition.node, syntax.around(site)))
    always_runs = all(isinstance(each, ast.With) for each in scopes)
    if own not in block[:-1] or not always_runs or any(evidence.statement_of(each, block) is own for each in updates):
        raise Decline("an update after the check would happen even when the check fails")
    assert own is not None
    rest = Block(tuple(block[block.index(own) + 1 :]))
    guarded = "with $tf.control_dependencies([$check]):\n    $rest"
    if scopes:
        name = conversion.name_for(site.node, "check")
        conversion.draft.replace(site.node, code(f"{name} = $check", check=check))
        conversion.draft.replace(rest, code(guarded, check=name, rest=rest))
    else:
        conversion.draft.replace(Block((own, *rest.statements)), code(guarded, check=check, rest=rest))


def _is_update(event: Event) -> bool:
    if isinstance(event, Write):  # a counter may become a variable
        return event.outer and isinstance(event.value, Py) and event.value.numeric and not event.steady
    if not isinstance(event, MethodCall):
        return isinstance(event, Creation) and event.what == "optimizer"
    if event.name == "__call__" and isinstance(event.receiver, Instance):
        trains = event.kwargs.get("training")
        return event.receiver.kind == "metric" or not (trains is None or getattr(trains, "value", None) is False)
    return event.name in _UPDATES
