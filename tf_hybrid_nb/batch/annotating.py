"""One notebook's way through nbconvert: rewritten before any cell is removed or run, and reported on after that."""

from __future__ import annotations

from dataclasses import dataclass, replace
from logging import Logger, LoggerAdapter
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from tf_hybrid_nb import engine, settings
from tf_hybrid_nb.batch import stored
from tf_hybrid_nb.batch.export_view import ExportView
from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.batch.rewriting import rewrite
from tf_hybrid_nb.batch.withholding import Withholding
from tf_hybrid_nb.notebook.cells import foreign_language, is_python_cell, tags
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.notebook.lines import with_line_ends_of
from tf_hybrid_nb.notebook.project import Served
from tf_hybrid_nb.render import links
from tf_hybrid_nb.render.bundle import cell_bundle
from tf_hybrid_nb.render.diagnostics import Rewrite, printable
from tf_hybrid_nb.render.summary import summary_bundle
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.rules import RULES


def begun(
    nb: NotebookNode,
    name: str,
    folder: Path | None,
    served: Served | None,
    view: ExportView,
    log: Logger | LoggerAdapter[Any],
) -> Annotation | None:
    """None for a notebook that is to be left alone."""
    root, hidden = (served.root, served.hidden) if served else (None, True)
    chosen = settings.load(folder, RULES, within=root, hidden=hidden) if folder else settings.Settings()
    if foreign_language(nb.metadata):
        return None
    if folder and (chosen.excludes(folder / name) or chosen.lies_in_excluded_folder):
        log.warning("%s", printable(f"{name}: neither checked nor fixed, since `exclude` in pyproject.toml names it"))
        return None
    return Annotation(nb, Document((), name, folder, root, reads_hidden=hidden), chosen, view, log)


@dataclass(frozen=True)
class _Shown:
    """A Python cell that the export keeps."""

    node: NotebookNode
    has_input: bool
    has_outputs: bool


class Annotation:
    def __init__(
        self,
        nb: NotebookNode,
        empty: Document,
        chosen: settings.Settings,
        view: ExportView,
        log: Logger | LoggerAdapter[Any],
    ) -> None:
        self._settings, self._view, self._log = chosen, view, log
        self._fuse = False
        self._rewritten: Rewrite | None = None
        in_file = _positions(nb.cells, 1)
        stored.remove_added(nb)
        # Numbers are those that `check` gives for the notebook that the reader has: the old one, or the new.
        numbers = in_file if view.is_page else _positions(sorted(nb.cells, key=view.removes), 2)
        self._nodes = [cell for cell in nb.cells if is_python_cell(cell.cell_type, cell.metadata)]
        cells = (Cell("".join(node.source), numbers[id(node)], tags=tags(node.metadata)) for node in self._nodes)
        self._document = replace(empty, cells=tuple(cells))
        # Asked now, since a later step may clear the tags.
        self._hidden_inputs = [view.hides_input(node) for node in self._nodes]
        self._hidden_outputs = [view.hides_outputs(node) for node in self._nodes]

    def rewrite(self, options: FixOptions, *, apply: bool) -> None:
        self._fuse = options.fuse
        if not apply and not options.verify:
            return
        try:
            self._rewritten = rewrite(self._document, self._settings, options)
        except FileError as error:
            self._log.error("%s", printable(f"{self._document.path}: {error}"))
            return
        for line in self._rewritten.account(dry_run=not apply):
            self._log.info("%s", printable(f"{self._document.path}: {line}"))
        if apply:
            self._document = self._rewritten.after
            for node, cell in zip(self._nodes, self._document.cells, strict=True):
                if cell.source != (old := "".join(node.source)):
                    node.update(source=with_line_ends_of(old, cell.source), outputs=[], execution_count=None)

    def finish(self, nb: NotebookNode) -> None:
        shown = self._shown(nb)
        if not self._view.is_page:
            self._renumber(nb, shown)
        visible = {index for index, each in shown.items() if each.has_input}
        withholding = Withholding(self._document, self._report(), set(shown), visible, self._view.hides_all_code)
        bundles, linked = {}, set()
        for index, each in shown.items():
            for output in stored.from_magics(each.node):
                if not each.has_input or self._view.has_lost_cells or withholding.may_be_quoted_in(output.data):
                    each.node.outputs.remove(output)
            number = self._document.cells[index].number or 0
            bundle = cell_bundle(withholding.document, withholding.report, index, with_source=each.has_input)
            if bundle and each.has_outputs and stored.add_report(each.node, bundle):
                bundles[number] = each.node.outputs[-1].data
            if self._view.has_labels and (each.has_input or number in bundles):
                each.node.metadata["tf_hybrid_nb_label"] = links.label(number)
                linked.add(number)
        summary = summary_bundle(self._document, withholding.report)
        for number, data in (*bundles.items(), (0, summary)):
            label = links.label(number) if number and not self._view.has_labels else ""
            data["text/html"] = label + links.with_links(data["text/html"], linked | bundles.keys())
        stored.add_summary(nb, summary)

    def _report(self) -> FileReport:
        report = engine.check(self._document, self._settings, fuse=self._fuse)
        return self._rewritten.with_trials(report) if self._rewritten else report

    def _shown(self, nb: NotebookNode) -> dict[int, _Shown]:
        """By index. A step between may have removed, copied or changed cells."""
        left = {id(cell): cell for cell in nb.cells if cell.cell_type == "code" and not self._view.removes(cell)}
        same = [left.pop(id(old), None) for old in self._nodes]
        shown = {}
        for index, (old, node) in enumerate(zip(self._nodes, same, strict=True)):
            key = "id" if "id" in old else "source"
            node = node or next((left.pop(at) for at, cell in left.items() if cell.get(key) == old[key]), None)
            if node:
                is_as_analysed = "".join(node.source).splitlines() == self._document.cells[index].source.splitlines()
                has_input = is_as_analysed and not (self._hidden_inputs[index] or self._view.hides_input(node))
                shown[index] = _Shown(node, has_input, not self._hidden_outputs[index])
        return shown

    def _renumber(self, nb: NotebookNode, shown: dict[int, _Shown]) -> None:
        """By their places under the summary. Cells that are left out come after the last."""
        numbers = _positions([cell for cell in nb.cells if not self._view.removes(cell)], 2)
        cells = (
            replace(cell, number=numbers[id(shown[index].node)] if index in shown else len(numbers) + 2 + index)
            for index, cell in enumerate(self._document.cells)
        )
        self._document = replace(self._document, cells=tuple(cells))


def _positions(cells: list[NotebookNode], first: int) -> dict[int, int]:
    return {id(cell): number for number, cell in enumerate(cells, first)}
