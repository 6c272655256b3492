"""`tf_hybrid_nb.export`: the same export as the magic's, as a Python function."""

from __future__ import annotations

import inspect
import linecache
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tensorflow as tf
from IPython.core.getipython import get_ipython

from tf_hybrid_nb import engine
from tf_hybrid_nb.export_report import Export, Refusal
from tf_hybrid_nb.magic import export_run
from tf_hybrid_nb.magic.history import History
from tf_hybrid_nb.magic.replay import replay
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.render.export import export_html, export_text
from tf_hybrid_nb.report import FileReport, Repair
from tf_hybrid_nb.trial.calls import Call, name_of
from tf_hybrid_nb.trial.export import signature, structure
from tf_hybrid_nb.trial.export.job import Job
from tf_hybrid_nb.trial.origins import is_user_file

Function = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class ExportResult(Export):
    """Shows as the report, in a notebook and when printed."""

    def __repr__(self) -> str:
        return export_text(self)

    def _repr_html_(self) -> str:
        return export_html(self)


class ExportError(Exception):
    """Nothing was written. `report` says why, and holds the figures of a file that failed validation."""

    def __init__(self, report: ExportResult) -> None:
        super().__init__(report)
        self.report = report


def export(
    fn: Function,
    path: str | os.PathLike[str],
    examples: Any,
    *,
    data: Any = None,
    labels: Any = None,
    metrics: Function | Sequence[Function] | Mapping[str, Function | Sequence[Function]] = (),
    quantize: str | Sequence[str] = (),
    force: bool = False,
    rtol: float | None = None,
    atol: float | None = None,
    unsafe_fixes: bool = False,
    allow_side_effects: bool = False,
) -> ExportResult:
    """Write `fn` as TFLite, if `path` ends in `.tflite`, or else as a SavedModel, and validate it in a fresh process.

    `examples` is one call or a list of calls. A call is a tuple of arguments, a dict of them by name, or the one
    argument itself. The other parameters are the options of `%hybridize --export`; `metrics` may be a dict by output.
    Raises `ExportError` if no validated file was written.
    """
    path, name = os.fspath(path), getattr(fn, "__name__", type(fn).__name__)
    try:
        calls = _calls(fn, examples)
        by_output = metrics.items() if isinstance(metrics, Mapping) else [(None, metrics)]
        job = Job(
            name_of(calls[0]),
            calls,
            path,
            data=data,
            labels=labels,
            metrics=[export_run.metric(each, output) for output, given in by_output for each in _listed(given)],
            quantize=export_run.quantizations(_listed(quantize or ())),
            force=force,
            rtol=rtol,
            atol=atol,
            allow_side_effects=allow_side_effects,
        )
        outcome = _analysed_and_run(job, unsafe_fixes)
    except Refusal as refusal:
        outcome = Export.of(name, path, refusal.problem)
    result = ExportResult(**vars(outcome))
    if not result.written:
        raise ExportError(result)
    return result


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else [given]


def _calls(fn: Function, examples: Any) -> list[Call]:
    if not callable(fn):
        raise Refusal("usage", f"`fn` is a `{type(fn).__name__}`. Pass the function or model itself, not its result.")
    if isinstance(examples, tf.data.Dataset):
        raise Refusal("usage", "`examples` holds the arguments of a call. Pass one batch, and the dataset as `data`.")
    is_one_argument = not isinstance(examples, list) or structure.is_literal(examples) or _fills_model(fn, examples)
    if not is_one_argument and not examples:
        raise Refusal("usage", "`examples` is empty. Give the arguments of at least one call.")
    return [_call(fn, example) for example in ([examples] if is_one_argument else examples)]


def _fills_model(fn: Function, examples: list[Any]) -> bool:
    """A Keras model with several inputs takes them as one list."""
    inputs = getattr(fn, "inputs", None)
    return isinstance(inputs, list) and len(inputs) == len(examples) > 1 and all(map(structure.is_array, examples))


def _call(fn: Function, example: Any) -> Call:
    if type(example) is tuple:
        return Call.of(fn, example, {})
    names = signature.parameters(Call.of(fn, (), {}).bound()[0]).parameters
    if type(example) is dict and example and example.keys() <= names.keys():
        return Call.of(fn, (), example)
    return Call.of(fn, (example,), {})


def _analysed_and_run(job: Job, unsafe: bool) -> Export:
    document, namespace = _source_of(job.calls[0].function)
    # The analyser learns the arguments' types from a call, so it is given one, on names that stand for the examples.
    call = job.calls[0]
    positional = {f"export_argument_{index}": value for index, value in enumerate(call.args)}
    keywords = {f"export_keyword_{name}": value for name, value in call.kwargs.items()}
    arguments = [*positional, *(f"{name}=export_keyword_{name}" for name in call.kwargs)]
    if job.name.partition(".")[0] in namespace and all(map(str.isidentifier, job.name.split("."))):
        instance = [] if call.method or inspect.isroutine(call.function) else ["export_instance"]
        text = f"{job.name}({', '.join([*instance, *arguments])})"
        document = replace(document, cells=(*document.cells, Cell(text)))
    visible = {**namespace, **positional, **keywords, "export_instance": call.function}

    def fix(only: set[str]) -> Repair:
        return engine.fix(document, everything=True, unsafe=unsafe, only=only, namespace=visible)

    report = engine.check(document, namespace=visible) if document.cells else FileReport(None)
    return export_run.run(job, export_run.Analysed(document, namespace, report, fix, unsafe))


def _source_of(function: Any) -> tuple[Document, dict[str, Any]]:
    """The kernel's history or the module's text, and the globals that go with it. Empty for a library's model."""
    entries = (function, *(getattr(type(function), name, None) for name in ("call", "__call__")))
    plain = next((inspect.unwrap(entry) for entry in entries if inspect.isfunction(entry)), None)
    if not inspect.isfunction(plain) or not is_user_file(plain.__code__.co_filename):
        return Document(()), {}
    shell, filename = get_ipython(), plain.__code__.co_filename
    if shell is not None and plain.__globals__ is shell.user_global_ns:
        versions = replay(History(shell).runs(), None)
        cells = tuple(Cell(version.source, execution_count=version.run.count) for version in versions)
        return Document(cells, folder=Path.cwd()), plain.__globals__
    source = "".join(linecache.getlines(filename))
    return Document((Cell(source),), filename, Path(filename).parent), plain.__globals__
