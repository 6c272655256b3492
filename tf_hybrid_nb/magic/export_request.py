"""From the magic's options and the cell's calls to an export. Importing this module imports TensorFlow."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Mapping, Sequence
from typing import Any

from tf_hybrid_nb.export_report import Export, Refusal
from tf_hybrid_nb.magic import export_run
from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.magic.trials import Captured
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.trial.calls import Call, evaluated, name_of
from tf_hybrid_nb.trial.export.job import Job
from tf_hybrid_nb.trial.export.scoring import Metric
from tf_hybrid_nb.trial.refusal import Refused
from tf_hybrid_nb.trial.sandbox import Sandbox

_GIVE_A_CALL = "`%hybridize --export PATH predict(x)`"
_SCOPED_METRIC = re.compile(r"(\w+)=(?!=)(.+)")


def export(request: Request, captured: Captured, report: FileReport) -> Export:
    options, name = request.options, ""
    try:
        calls = _calls(request, captured, report)
        name = _name(calls[0], options.call, report)
        job = Job(
            name,
            calls,
            options.export,
            data=_value(request, "--data", options.data),
            labels=_value(request, "--labels", options.labels),
            metrics=[_metric(request, text) for text in options.metric],
            quantize=export_run.quantizations(options.quantize),
            force=options.force,
            rtol=options.rtol,
            atol=options.atol,
            allow_side_effects=options.allow_side_effects,
        )
    except Refusal as refusal:
        return Export.of(name, options.export, refusal.problem)
    code = export_run.Analysed(request.document, request.namespace, report, request.fix, options.unsafe_fixes)
    return export_run.run(job, code)


def _name(call: Call, text: str | None, report: FileReport) -> str:
    """A model of Keras's own goes by the name that the user called it by."""
    name = name_of(call)
    spelt = ast.parse(text, mode="eval").body if text else None
    if isinstance(spelt, ast.Call) and all(function.name != name for function in report.functions):
        return ast.unparse(spelt.func)
    return name


def _calls(request: Request, captured: Captured, report: FileReport) -> list[Call]:
    text, wanted = request.options.call, request.options.function
    if text and isinstance(ast.parse(text, mode="eval").body, ast.Call):
        return _evaluated(request, text)[:1]
    wanted = wanted or text
    if not wanted:
        return _of_one_object(captured.calls[_only_candidate(captured.calls)])
    exact = [name for name in captured.calls if name == wanted]
    names = exact or [name for name in captured.calls if name.rpartition(".")[2] == wanted.rpartition(".")[2]]
    if len(names) > 1:
        raise Refusal("usage", f"`{wanted}` could be {_listed(names)}. Name one with `--function`.")
    if names:
        return _of_one_object(captured.calls[names[0]])
    if request.index is not None:
        raise Refusal("usage", f"The cell did not call `{wanted}`. Give a call, as in {_GIVE_A_CALL}.")
    example = next((each.example_call for each in reversed(report.functions) if each.name == wanted), None)
    raise Refusal("usage", f"The signature comes from a call. Give one, such as `{example or f'{wanted}(x)'}`.")


def _only_candidate(calls: Mapping[str, Sequence[Call]]) -> str:
    """The outermost function. A layer is a part of a model that Keras has called."""
    bodies = {name: _lines(each[0].function) for name, each in calls.items()}
    candidates = [
        name
        for name, each in calls.items()
        if not _is_layer(each[0])
        and any(all(call.site not in body for other, body in bodies.items() if other != name) for call in each)
    ]
    if len(candidates) > 1:
        raise Refusal("usage", f"The cell called {_listed(candidates)}. Choose one with `--function NAME`.")
    if not candidates:
        raise Refusal("usage", f"No tensor function of yours was called. Give a call, as in {_GIVE_A_CALL}.")
    return candidates[0]


def _lines(function: Any) -> set[str]:
    try:
        return {line.strip() for line in inspect.getsourcelines(function)[0]}
    except (OSError, TypeError):
        return set()


def _is_layer(call: Call) -> bool:
    owner = type(call.args[0]) if call.method and call.function.__name__ in ("call", "build") else object
    return hasattr(owner, "add_weight") and (call.function.__name__ == "build" or not hasattr(owner, "fit"))


def _of_one_object(calls: Sequence[Call]) -> list[Call]:
    """A method or closure is different for each object that it belongs to."""
    if len({(id(call.function), id(call.args[0]) if call.method else None) for call in calls}) > 1:
        name = name_of(calls[0])
        raise Refusal("usage", f"`{name}` was called on several objects. Give the call to export, with `--call`.")
    return list(calls)


def _evaluated(request: Request, text: str) -> list[Call]:
    try:
        return evaluated(text, request.namespace, allow_side_effects=request.options.allow_side_effects)
    except ValueError as error:
        raise Refusal("usage", str(error)) from None
    except Refused as refused:
        raise Refusal("not-run", str(refused)) from None


def _value(request: Request, option: str, text: str | None) -> Any:
    """An expression that calls something, such as `next(batches)`, is evaluated in a sandbox."""
    if text is None:
        return None
    try:
        expression = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError):
        raise Refusal("usage", f"`{option} {text}` is not a Python expression.") from None
    evaluate = eval(f"lambda: ({ast.unparse(expression)})", request.namespace)
    try:
        if not any(isinstance(node, ast.Call) for node in ast.walk(expression)):
            return evaluate()
        box = Sandbox([(option, evaluate)], allow_side_effects=request.options.allow_side_effects, seed=None)
        with box, box.running():
            return evaluate()
    except Refused as refused:
        raise Refusal("not-run", f"`{option} {text}` was not evaluated. {refused}") from None
    except Exception as error:
        raise Refusal("usage", f"`{option} {text}` raised {type(error).__name__}: {error}") from None


def _metric(request: Request, text: str) -> Metric:
    scoped = _SCOPED_METRIC.fullmatch(text)
    output, expression = scoped.groups() if scoped else (None, text)
    name = expression if expression.isidentifier() else None
    return export_run.metric(_value(request, "--metric", expression), output, name)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
