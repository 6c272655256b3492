"""`--export`. Importing this module must not import TensorFlow."""

from __future__ import annotations

from argparse import ArgumentParser

from IPython.core.error import UsageError

from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.magic.trials import Captured
from tf_hybrid_nb.render.section import Section
from tf_hybrid_nb.report import FileReport


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("export")
    group.add_argument("--export", metavar="PATH", help="save the graph: TFLite for a .tflite path, else a SavedModel")
    group.add_argument("--function", metavar="NAME", help="which function to export, where there are several")
    group.add_argument("--data", metavar="EXPR", help="arrays or a tf.data.Dataset to validate on")
    group.add_argument("--labels", metavar="EXPR", help="the true outputs for --data")
    group.add_argument("--metric", action="append", default=[], metavar="EXPR", help="your own metric function")
    group.add_argument("--quantize", action="append", default=[], choices=["dynamic", "float16", "int8"])
    group.add_argument("--force", action="store_true", help="replace what is at PATH")


def run(request: Request, captured: Captured, report: FileReport) -> Section:
    """Export, and say how it went."""
    raise UsageError("Export is not available in this version.")
