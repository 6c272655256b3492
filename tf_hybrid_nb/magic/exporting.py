"""`--export`. Importing this module must not import TensorFlow."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from IPython.core.error import UsageError

from tf_hybrid_nb.export_report import Export, Problem
from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.magic.trials import Captured
from tf_hybrid_nb.render.section import Section
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.runtime.support import why_trials_are_off


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("export").add_argument
    add("--export", metavar="PATH", help="save the graph: TFLite for a .tflite path, else a SavedModel")
    add("--function", metavar="NAME", help="which function to export, where there are several")
    add("--data", metavar="EXPR", help="arrays or a tf.data.Dataset to validate on")
    add("--labels", metavar="EXPR", help="the true outputs, for accuracy and F1, or RMSE")
    add("--metric", action="append", default=[], metavar="[OUTPUT=]EXPR", help="your own f(y_true, y_pred)")
    add("--quantize", action="append", default=[], metavar="MODE[,MODE]", help="dynamic, float16 or int8")
    add("--force", action="store_true", help="replace what is at PATH")


def check(options: Namespace) -> None:
    given = [name for name in ("function", "data", "labels", "metric", "quantize", "force") if getattr(options, name)]
    if given and not options.export:
        raise UsageError(f"--{given[0]} belongs to an export. Add --export PATH, or leave it out.")


def run(request: Request, captured: Captured, report: FileReport) -> Section:
    """Export, and say how it went."""
    from tf_hybrid_nb.render.export import export_section

    if reason := why_trials_are_off():
        return export_section(Export.of("", request.options.export, Problem("not-run", reason)))
    from tf_hybrid_nb.magic.export_request import export

    return export_section(export(request, captured, report))
