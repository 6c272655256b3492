"""Turning on oneDNN's kernels, which TensorFlow does by itself only for CPUs with instructions for neural networks."""

from __future__ import annotations

import ast
import re
import sys
from contextlib import suppress

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.edit import imports, layout
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.pieces import Writer
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.masking import has_run_line
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.runtime.runs.job import ONEDNN_VARIABLE, SKIPPED, Record
from tf_hybrid_nb.syntax.trees import walk

_CHANGE = "computes with oneDNN, which rounds otherwise; a kernel that has imported TensorFlow needs a restart for that"
_COMMENT = "# Faster kernels for the CPU. TensorFlow reads this when it is imported."
_ASSIGNMENT = f'.environ["{ONEDNN_VARIABLE}"] = "1"'
SETTING = re.compile(rf"{re.escape(_COMMENT)}\s+\w+{re.escape(_ASSIGNMENT)}")  # as we write it, above the import
_LEAST_SECONDS = 2  # a shorter run gains too little to be worth a restart


def could_gain(record: Record, scale: float) -> bool:
    return record.lacks_onednn and record.whole(scale) >= _LEAST_SECONDS


def with_onednn(document: Document) -> Repair:
    """It has no edits where the setting has no place, or where the magic's kernel has imported TensorFlow already."""
    if not document.edits_one_cell:
        with suppress(Decline):
            return Repair("Turn on oneDNN", (_setting(analyse(document)),), (_CHANGE,))
    return Repair("", ())


def _setting(analysis: Analysis) -> Edit:
    """Above the first statement that may import TensorFlow, as any module outside Python's own may."""
    for source, cell in zip(analysis.sources, analysis.document.cells, strict=False):
        if SKIPPED in cell.tags:
            continue
        statement = next((each for each in source.tree.body if any(map(_imports_a_library, walk(each)))), None)
        start = layout.statement_span(source, statement)[0] if statement else len(source.text)
        if has_run_line(source.text, 0, start) or (statement and not layout.starts_line(source, start)):
            break
        if statement:
            writer = Writer(analysis, source)
            edit = writer.define_before(statement, _lines(analysis, (writer.index, start)), gap=1)
            layout.check_rigid(analysis.sources, (edit,))
            return edit
    raise Decline("it has no place ahead of the import")


def _lines(analysis: Analysis, position: imports.Position) -> list[str]:
    imported = imports.spelling(analysis.sources, "os", position)
    name = imported or imports.free_spelling(analysis.sources, "os", "os")
    importing = [] if imported else ["import os" if name == "os" else f"import os as {name}", ""]
    return [*importing, _COMMENT, name + _ASSIGNMENT]


def _imports_a_library(node: ast.AST) -> bool:
    match node:
        case ast.Import(names):
            return any(each.name.partition(".")[0] not in sys.stdlib_module_names for each in names)
        case ast.ImportFrom(module, level=level):
            return bool(level) or str(module).partition(".")[0] not in sys.stdlib_module_names
    return False
