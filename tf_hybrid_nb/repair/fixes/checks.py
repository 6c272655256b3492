"""`assert` and `raise` become checks that run inside the graph, and the updates after a check wait for it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import takewhile

from tf_hybrid_nb.analysis.domain.events import Event, LibraryCall, MethodCall, TrainingMode
from tf_hybrid_nb.analysis.domain.values import Instance, Py, Tensor
from tf_hybrid_nb.analysis.models.tensors import ASSIGNMENTS
from tf_hybrid_nb.edit.code import Block, Decline, Filler, code, joined, string_literal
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
                condition = code("$tf.equal($test, False)", test=_as_condition(conversion, test))
        case _:
            raise Decline("the error that it raises again is not known")
    _require_uncaught(conversion, error)
    data = joined(_shown(conversion, message, test), around="[{}]")
    check = code("$tf.debugging.Assert($test, $data)", test=condition or "False", data=data)
    conversion.draft.replace(site.node, check)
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


def is_check(event: Event) -> bool:
    return isinstance(event, LibraryCall) and event.has("stateful") and ".debugging." in getattr(event.row, "name", "")


def is_update(event: Event) -> bool:
    """Whether it changes a variable, or writes or prints something."""
    if isinstance(event, MethodCall):
        is_metric = (
            event.name == "__call__" and isinstance(event.receiver, Instance) and event.receiver.kind == "metric"
        )
        return is_metric or event.name in _UPDATES
    return isinstance(event, TrainingMode) or (
        isinstance(event, LibraryCall) and ".summary." in event.name and event.has("shows")
    )


def unguarded_updates(events: list[Event]) -> Iterator[tuple[Event, Event]]:
    """Each update that does not wait for the last check before it, with that check."""
    check, since = None, set[Event]()
    for event in events:
        if is_check(event):
            check, since = event, set()
        elif check and is_update(event) and event.context.waits_for not in since and not event.context.lifted:
            yield check, event
        since.add(event)


def wait_for_the_check(conversion: Conversion, hazard: Hazard) -> None:
    """A graph runs its checks in their order, so waiting for a later one is waiting for them all."""
    pairs = (pair for trace in conversion.function.traces for pair in unguarded_updates(trace.events))
    check, update = next(pair for pair in pairs if pair[0] is hazard.event)
    before, after = _statements_to(check), _statements_to(update)
    site = next((each for each in after if each not in before), None)
    if site is None:
        raise Decline("the check and the update are in one statement")
    block = syntax.block_of(site)
    rest = block[block.index(site.node) :]  # type: ignore[arg-type]
    earlier = before[-1].node
    if isinstance(earlier, ast.Expr) and earlier.value is check.site.node and earlier in block[: -len(rest)]:
        waited_for: Filler = earlier.value
        rest = block[block.index(earlier) + 1 :]
        replaced = [earlier, *rest]
    else:
        waited_for, replaced = code('$tf.debugging.Assert(True, ["the checks above have passed"])'), rest
    guarded = code("with $tf.control_dependencies([$check]):\n    $rest", check=waited_for, rest=Block(tuple(rest)))
    conversion.draft.replace(Block(tuple(replaced)), guarded)


def _statements_to(event: Event) -> list[Site]:
    """The statements that are running when it happens, outermost first."""
    found: list[Site] = []
    for site in (*filter(None, (step.call for step in event.context.chain)), event.site):
        inside = takewhile(lambda node: not isinstance(node, ast.FunctionDef), [site.node, *syntax.around(site)])
        found += [site.at(node) for node in inside if isinstance(node, ast.stmt)][::-1]
    return found
