"""Turning off `tf.data`'s autotuner where it has nothing to tune.

It times every element on its way through the pipeline. Its thread can also miss the end of a loop and sleep on, for up
to as long as the loop took, while the program waits.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.analysis.domain.values import Symbol, is_dataset
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.edit.pieces import Writer
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.syntax.source import Site, Source
from tf_hybrid_nb.syntax.trees import walk

SUMMARY = "Turn off `tf.data`'s autotuner"
_IN_MEMORY = {f"tensorflow.data.Dataset.{each}" for each in ("from_tensor_slices", "from_tensors", "range")}
_REGROUPING = set("batch padded_batch shuffle repeat take skip prefetch".split())
_READING = {"cardinality", "as_numpy_iterator"}


def plain_pipelines(analysis: Analysis) -> list[Site]:
    """Each chain of calls that starts at data in memory. There are none if any dataset does more than regroup it."""
    if analysis.document.edits_one_cell:  # an edit to the cell with the data would hold back the whole rewrite
        return []
    calls = [(source, node) for source in analysis.sources for node in walk(source.tree) if isinstance(node, ast.Call)]
    methods = (node.func for _, node in calls if isinstance(node.func, ast.Attribute) and not _regroups(node))
    if any(each.attr not in _READING and any(map(is_dataset, analysis.eager(each.value))) for each in methods):
        return []
    starts = ((source, node) for source, node in calls if _reads_memory(analysis, node))
    return [Site(source, _end_of_chain(source, node)) for source, node in starts]


def without_autotuner(analysis: Analysis, pipelines: list[Site]) -> Repair:
    """Raises `Decline`."""
    name = Draft(analysis).fresh_name("no_autotune")
    edits = tuple(
        edit
        for source in dict.fromkeys(each.source for each in pipelines)
        for edit in _edits(Writer(analysis, source), [each for each in pipelines if each.source is source], name)
    )
    layout.check_rigid(analysis.sources, edits)
    return Repair(SUMMARY, edits)


def _edits(writer: Writer, pipelines: list[Site], name: str) -> Iterator[Edit]:
    """Each cell makes its own options, so that it runs without the others as it did before."""
    source, first = writer.source, min(each.span[0] for each in pipelines)
    statement = next(each for each in source.tree.body if source.span(each)[1] > first)
    start = layout.statement_span(source, statement)[0]
    if not (tensorflow := writer.tensorflow(statement)) or not layout.starts_line(source, start):
        raise Decline("there is no place for the options")
    lines = [
        "# With data in memory, the autotuner costs more time than it saves.",
        f"{name} = {tensorflow}.data.Options()",
        f"{name}.autotune.enabled = False",
    ]
    yield writer.define_before(statement, lines, gap=1)
    yield from (Edit(writer.index, each.span[1], each.span[1], f".with_options({name})") for each in pipelines)


def _reads_memory(analysis: Analysis, call: ast.Call) -> bool:
    callees = analysis.eager(call.func)
    return bool(callees) and all(isinstance(each, Symbol) and each.name in _IN_MEMORY for each in callees)


def _regroups(call: ast.Call) -> bool:
    """It runs no code of the user's and uses no file, so nothing depends on how far the pipeline reads ahead."""
    name = call.func.attr if isinstance(call.func, ast.Attribute) else None
    return name in _REGROUPING or (name == "cache" and not call.args and not call.keywords)


def _end_of_chain(source: Source, call: ast.Call) -> ast.Call:
    method = source.parents[call]
    outer = source.parents.get(method)
    if isinstance(outer, ast.Call) and outer.func is method and _regroups(outer):
        return _end_of_chain(source, outer)
    return call
