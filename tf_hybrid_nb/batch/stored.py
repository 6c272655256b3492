"""Reports as a notebook stores them: those that the preprocessor adds, and those that the magics left."""

from __future__ import annotations

from typing import Any

from nbformat import NotebookNode, from_dict

from tf_hybrid_nb.notebook.cells import tags
from tf_hybrid_nb.render.bundle import REPORT_TYPE
from tf_hybrid_nb.render.json_report import file_json
from tf_hybrid_nb.report import FileReport

Bundle = dict[str, Any]

_MARK = "tf_hybrid_nb"  # in the metadata of what we add, so that the next run replaces it
_SUMMARY_ID = "tf-hybrid-nb-summary"
_SUMMARY_METADATA = {_MARK: {}, "jupyter": {"source_hidden": True}, "transient": {"remove_source": True}}
_ANALYSIS_KEYS = {"schema", *file_json(FileReport(None))}


def remove_added(nb: NotebookNode) -> None:
    """Take out what an earlier run added."""
    nb.cells = [cell for position, cell in enumerate(nb.cells) if not _is_summary(cell, position)]
    for cell in nb.cells:
        if _MARK in cell.metadata:  # a summary into which someone has typed
            cell.metadata = {key: value for key, value in cell.metadata.items() if key not in _SUMMARY_METADATA}
        if cell.get("outputs"):
            cell.outputs = [output for output in cell.outputs if not _is_added(output)]


def _is_summary(cell: NotebookNode, position: int) -> bool:
    """Tools strip metadata, outputs and ids. With all three gone, it is a bare empty cell at the top."""
    if cell.cell_type != "code" or cell.source:
        return False
    is_marked = _is_added(cell) or any(map(_is_added, cell.outputs)) or cell.get("id", "").startswith(_SUMMARY_ID)
    return is_marked or (position == 0 and not cell.outputs and not tags(cell.metadata))


def _is_added(node: NotebookNode) -> bool:
    return _MARK in node.get("metadata", {})


def add_summary(nb: NotebookNode, bundle: Bundle) -> None:
    """In an empty code cell: its output is the same bundle as any other, and `--execute` passes over it."""
    cell: dict[str, Any] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": _SUMMARY_METADATA,
        "outputs": [_output(bundle)],
        "source": "",
    }
    if nb.nbformat_minor >= 5:
        taken = {other.get("id") for other in nb.cells}
        cell["id"] = next(name for n in range(len(taken) + 1) if (name := f"{_SUMMARY_ID}-{n}") not in taken)
    nb.cells.insert(0, from_dict(cell))


def add_report(cell: NotebookNode, bundle: Bundle) -> bool:
    """Returns False where the cell's own `%%hybridize` has said the same. What it said differently is replaced.

    Its trials and exports cannot be had again without a run, so an output with any stays.
    """
    own = [each for each in from_magics(cell) if "%%hybridize" in cell.source]
    if any(_says(bundle[REPORT_TYPE]) <= _says(each.data[REPORT_TYPE]) for each in own):
        return False
    outdated = [each for each in own if not _has_measurements(each.data[REPORT_TYPE])]
    cell.outputs = [*(each for each in cell.outputs if each not in outdated), _output(bundle)]
    return True


def from_magics(cell: NotebookNode) -> list[NotebookNode]:
    return [each for each in cell.get("outputs", ()) if REPORT_TYPE in each.get("data", {}) and not _is_added(each)]


def _output(bundle: Bundle) -> NotebookNode:
    node: NotebookNode = from_dict({"output_type": "display_data", "data": bundle, "metadata": {_MARK: {}}})
    return node


def _entries(report: object, *keys: str) -> list[dict[str, Any]]:
    """Anyone may have written a stored report."""
    lists = [report.get(key) for key in keys] if isinstance(report, dict) else []
    return [each for items in lists if isinstance(items, list) for each in items if isinstance(each, dict)]


def _says(report: object) -> set[str]:
    """Without the places, which a kernel counts in its own way, and the verdicts that a trial has settled."""
    said = {repr(each.get("name") or each.get("rule")) for each in _entries(report, "restructurings", "slow_paths")}
    for each in _entries(report, "functions"):
        rules = sorted(str(finding.get("rule")) for finding in _entries(each, "findings"))
        said.add(repr((each.get("name"), each.get("decorated"), rules)))
    return said


def _has_measurements(report: object) -> bool:
    has_trial = any(each.get("trial") for each in _entries(report, "functions", "restructurings"))
    return has_trial or (isinstance(report, dict) and any(report[key] for key in report.keys() - _ANALYSIS_KEYS))
