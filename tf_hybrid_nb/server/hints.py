"""What the panel needs beside the report: what running a cell would do, and how to call a function."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import MethodCall
from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts, Log
from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.values import Instance, Items, Object, Scope, Value
from tf_hybrid_nb.render.json_report import Json, file_json
from tf_hybrid_nb.report import FileReport, Place
from tf_hybrid_nb.syntax.definitions import Definition

_KERAS_TRAINING = {"fit", "train_on_batch"}
_UPDATES = {"apply_gradients", "apply", "minimize", "assign", "assign_add", "assign_sub"}
_DEEPEST = 3  # attributes and items between a global and a model


def with_hints(analysis: Analysis, report: FileReport) -> Json:
    data = file_json(report)
    instances = {name: value for log in analysis.logs for name, value in _named_instances(log)}
    for entry, facts in zip(data["functions"], analysis.functions.values(), strict=True):
        entry.update(trains=_is_training_step(facts), call_pattern=_call_pattern(facts.definition, instances))
    for entry, restructuring in zip(data["restructurings"], report.restructurings, strict=True):
        entry["host"] = _host(analysis, restructuring.place)
    cells = {index: log for log in analysis.logs if log.source and (index := analysis.index(log.source)) is not None}
    return data | {
        "builds": [index for index, log in cells.items() if _builds(log)],
        "trains": [index for index, log in cells.items() if _trains(analysis, log)],
    }


def _host(analysis: Analysis, place: Place) -> str | None:
    """The innermost function around the place."""
    own = (each for each in analysis.functions if analysis.index(each.source) == place.index)
    around = [each.name for each in own if each.node.lineno <= place.line <= (each.node.end_lineno or 0)]
    return around[-1] if around else None


def _is_training_step(function: FunctionFacts) -> bool:
    updates = any(call.name in _UPDATES for call in function.events(MethodCall))
    return any((trace.has_tape and updates) or trace.keras_calls & _KERAS_TRAINING for trace in function.traces)


def _trains(analysis: Analysis, cell: Log) -> bool:
    called = filter(None, map(analysis.functions.get, {call.definition for call in cell.calls}))
    trains_itself = "tensorflow.GradientTape" in cell.symbols or any(
        run.name in _KERAS_TRAINING for run in cell.keras_runs
    )
    return trains_itself or any(map(_is_training_step, called))


def _builds(cell: Log) -> bool:
    """Whether it makes weights, or an optimizer's state, that take the place of those from its last run."""
    held = (each for binding in cell.writes.values() if binding for _, each in _within("", binding.value))
    return "tensorflow.Variable" in cell.symbols or any(
        each.kind in ("layer", "optimizer") and each.born in cell.births for each in held
    )


def _within(path: str, value: Value, depth: int = 0) -> Iterator[tuple[str, Instance]]:
    """The instances in a value, outermost first, each with the expression for it if attributes lead there."""
    if isinstance(value, Instance):
        yield path, value
    if isinstance(value, Object) and not isinstance(value, Scope) and depth < _DEEPEST:
        for key, binding in value.slots.items():
            is_attribute = path and isinstance(value, Instance) and isinstance(key, str)
            yield from _within(f"{path}.{key}" if is_attribute else "", binding.value, depth + 1)
    for item in members(value) if isinstance(value, Items) else ():
        yield from _within("", item, depth + 1)


def _named_instances(cell: Log) -> Iterator[tuple[str, Instance]]:
    for (owner, name), binding in cell.writes.items():
        if isinstance(owner, Scope) and isinstance(name, str) and binding:
            yield from ((path, each) for path, each in _within(name, binding.value) if path)


def _call_pattern(definition: Definition, instances: dict[str, Instance]) -> str:
    """A call with the parameters that have no default, on an instance that the notebook has."""
    arguments = definition.node.args
    positional = [each.arg for each in (*arguments.posonlyargs, *arguments.args)]
    given = positional[: len(positional) - len(arguments.defaults)]
    keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    given += [f"{each.arg}={each.arg}" for each, default in keywords if default is None]
    callee, cls = definition.name, definition.cls
    decorators = {ast.unparse(each) for each in getattr(definition.node, "decorator_list", ())}
    if cls and "staticmethod" not in decorators:
        given = given[1:]
    if cls and decorators.isdisjoint({"staticmethod", "classmethod"}):
        own = {path: it for path, it in instances.items() if it.cls and any(c.name == cls.name for c in it.cls.mro)}
        receiver = min(own, key=lambda path: path.count("."), default=f"{cls.name}()")
        is_layer = own[receiver].kind == "layer" if own else bool(cls.bases)
        is_called_itself = definition.short_name == "__call__" or (definition.short_name == "call" and is_layer)
        callee = receiver if is_called_itself else f"{receiver}.{definition.short_name}"
    return f"{callee}({', '.join(given)})"
