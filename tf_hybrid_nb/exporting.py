"""`tf_hybrid_nb.export`: the same export as the magic's, as a Python function."""

from __future__ import annotations

import inspect
import linecache
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from tf_hybrid_nb.export_report import Export, Refusal
from tf_hybrid_nb.magic.export_progress import progress_bar
from tf_hybrid_nb.magic.history import History
from tf_hybrid_nb.magic.replay import replay
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.render.export import export_html, export_text
from tf_hybrid_nb.runtime.export import forms
from tf_hybrid_nb.runtime.export.examples import Function, given_calls
from tf_hybrid_nb.runtime.export.job import Job, quantizations
from tf_hybrid_nb.runtime.export.scoring import metric_of
from tf_hybrid_nb.runtime.origins import is_user_file
from tf_hybrid_nb.runtime.trial.calls import name_of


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
    Raises `ExportError` if no file was written.
    """
    path, name = os.fspath(path), getattr(fn, "__name__", type(fn).__name__)
    try:
        calls = given_calls(fn, examples)
        by_output = metrics.items() if isinstance(metrics, Mapping) else [(None, metrics)]
        job = Job(
            name_of(calls[0]),
            calls,
            path,
            data=data,
            labels=labels,
            metrics=[metric_of(each, output) for output, given in by_output for each in _listed(given)],
            quantize=quantizations(_listed(quantize or ())),
            force=force,
            rtol=rtol,
            atol=atol,
            allow_side_effects=allow_side_effects,
        )
        code = forms.analysed(job, *_source_of(calls[0].function), unsafe_fixes)
        with progress_bar() as progress:
            outcome = forms.run(job, code, progress)
    except Refusal as refusal:
        outcome = Export.of(name, path, refusal.problem)
    result = ExportResult(**vars(outcome))
    if not result.written:
        raise ExportError(result)
    return result


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else [given]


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
