"""From the magic's options to an export's job. Importing this module imports TensorFlow."""

from __future__ import annotations

import ast
import re
from typing import Any

from tf_hybrid_nb.export_report import Export, Refusal
from tf_hybrid_nb.magic.export_progress import progress_bar
from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.magic.trials import Captured
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.runtime.export import forms, keras_models
from tf_hybrid_nb.runtime.export.examples import GIVE_A_CALL, recorded_calls
from tf_hybrid_nb.runtime.export.job import Job, quantizations
from tf_hybrid_nb.runtime.export.scoring import Metric, metric_of
from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.box import Sandbox
from tf_hybrid_nb.runtime.trial.calls import Call, evaluated, name_of
from tf_hybrid_nb.runtime.trial.privacy import Private, native_log_hidden

_SCOPED_METRIC = re.compile(r"(\w+)=(?!=)(.+)")


@native_log_hidden()  # the call and the options are evaluated here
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
            quantize=quantizations(options.quantize),
            force=options.force,
            rtol=options.rtol,
            atol=options.atol,
            allow_side_effects=options.allow_side_effects,
        )
    except Refusal as refusal:
        return Export.of(name, options.export, refusal.problem)
    code = forms.Analysed(request.document, request.namespace, report, request.fix, options.unsafe_fixes)
    with progress_bar() as progress:
        return forms.run(job, code, progress)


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
        return [keras_models.of_the_model(_evaluated(request, text)[0])]
    wanted = wanted or text
    if calls := recorded_calls(captured.calls, wanted):
        return calls
    if request.index is not None:
        raise Refusal("usage", f"The cell did not call `{wanted}`. Give a call, as in {GIVE_A_CALL}.")
    example = next((each.example_call for each in reversed(report.functions) if each.name == wanted), None)
    raise Refusal("usage", f"The signature comes from a call. Give one, such as `{example or f'{wanted}(x)'}`.")


def _evaluated(request: Request, text: str) -> list[Call]:
    try:
        return evaluated(text, request.namespace, allow_side_effects=request.options.allow_side_effects)
    except ValueError as error:
        raise Refusal("usage", Private(_unevaluated(request, text)).masked(str(error))) from None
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
    evaluate = _unevaluated(request, ast.unparse(expression))
    try:
        if not any(isinstance(node, ast.Call) for node in ast.walk(expression)):
            return evaluate()
        box = Sandbox([(option, evaluate)], allow_side_effects=request.options.allow_side_effects, seed=None)
        with box, box.running():
            return evaluate()
    except Refused as refused:
        raise Refusal("not-run", f"`{option} {text}` was not evaluated. {refused}") from None
    except Exception as error:
        raise Refusal("usage", f"`{option} {text}` raised {Private(evaluate).described(error)}") from None


def _unevaluated(request: Request, expression: str) -> Any:
    return eval(f"lambda: ({expression}\n)", request.namespace)


def _metric(request: Request, text: str) -> Metric:
    scoped = _SCOPED_METRIC.fullmatch(text)
    output, expression = scoped.groups() if scoped else (None, text)
    name = expression if expression.isidentifier() else None
    return metric_of(_value(request, "--metric", expression), output, name)
