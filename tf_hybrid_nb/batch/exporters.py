"""The nbconvert preprocessor, and exporters that put it before `--execute`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, HTMLExporter, NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode, from_dict
from traitlets import Bool, Int, Unicode, default

from tf_hybrid_nb import engine, settings
from tf_hybrid_nb.batch.options import DEFAULT_TIMEOUT, FixOptions
from tf_hybrid_nb.batch.rewriting import rewrite
from tf_hybrid_nb.notebook.cells import foreign_language, is_python_cell, tags
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.notebook.lines import with_line_ends_of
from tf_hybrid_nb.render.bundle import cell_bundle, summary_bundle
from tf_hybrid_nb.render.diagnostics import Rewrite, printable
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.rules import RULES

_MARK = "tf_hybrid_nb"  # in the metadata of what we add, so that the next run replaces it
_SUMMARY_ID = "tf-hybrid-nb-summary"

Resources = dict[str, Any]


class HybridizePreprocessor(Preprocessor):
    """Adds each cell's report as an output, and a summary at the top. Runs no code unless `verify` is set."""

    fix = Bool(False, help="Rewrite what is suggested, and clear the outputs of the cells that change.").tag(
        config=True
    )
    unsafe_fixes = Bool(False, help="Also apply fixes that change something, which they name.").tag(config=True)
    fuse = Bool(False, help="Also move whole loops into the graph.").tag(config=True)
    verify = Bool(False, help="Run the notebook, try each rewrite, and keep only those that agree.").tag(config=True)
    timeout = Int(DEFAULT_TIMEOUT, min=1, help="The seconds for which `verify` may run it.").tag(config=True)
    kernel = Unicode("", help="The kernel for `verify`. By default, the Python that runs nbconvert.").tag(config=True)

    _reports: tuple[tuple[NotebookNode, NotebookNode], ...] = ()  # the cells of the last notebook, with our outputs

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        self._reports = ()
        place = (resources or {}).get("metadata", {})
        path = Path(place.get("path") or ".") / f"{place.get('name') or 'Notebook'}.ipynb"
        chosen = settings.load(path.parent, RULES)
        if foreign_language(nb.metadata) or chosen.excludes(path):
            return nb, resources
        _remove_reports(nb)
        summary = _summary_cell(nb)
        nb.cells.insert(0, summary)  # before the analysis, so that cell numbers count it
        cells = {n: cell for n, cell in enumerate(nb.cells[1:], 2) if is_python_cell(cell.cell_type, cell.metadata)}
        document = Document(
            tuple(Cell("".join(cell.source), number, tags=tags(cell.metadata)) for number, cell in cells.items()),
            path=path.name,
            folder=path.absolute().parent,
        )

        document, report = self._fixed_and_checked(document, chosen)
        bundles = [(summary, summary_bundle(document, report))]
        for index, (cell, code) in enumerate(zip(cells.values(), document.cells, strict=True)):
            _set_source(cell, code.source)
            if bundle := cell_bundle(document, report, index):
                bundles.append((cell, bundle))
        self._reports = tuple((cell, _output(bundle)) for cell, bundle in bundles)
        return self._attach_reports(nb, resources)

    def _attach_reports(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        for cell, output in self._reports:
            if not any(map(_is_ours, cell.setdefault("outputs", []))):
                cell.outputs.append(output)
        return nb, resources

    def _fixed_and_checked(self, document: Document, chosen: settings.Settings) -> tuple[Document, FileReport]:
        rewritten = self._rewrite(document, chosen) if self.fix or self.verify else None
        if rewritten and self.fix:
            document = rewritten.after
        report = engine.check(document, chosen, fuse=self.fuse)
        return document, replace(rewritten.with_trials(report) if rewritten else report, path=document.path)

    def _rewrite(self, document: Document, chosen: settings.Settings) -> Rewrite | None:
        options = FixOptions(False, self.unsafe_fixes, self.fuse, self.verify, self.timeout, self.kernel or None)
        try:
            rewritten = rewrite(document, chosen, options)
        except FileError as error:
            self.log.error("%s", printable(f"{document.path}: {error}"))
            return None
        for line in rewritten.account(dry_run=not self.fix):
            self.log.info("%s", printable(f"{document.path}: {line}"))
        return rewritten


def _is_ours(node: NotebookNode) -> bool:
    return _MARK in node.get("metadata", {})


def _remove_reports(nb: NotebookNode) -> None:
    nb.cells = [cell for cell in nb.cells if not _is_ours(cell) or cell.source]  # unless someone has typed in it
    for cell in nb.cells:
        if cell.get("outputs"):
            cell.outputs = [output for output in cell.outputs if not _is_ours(output)]


def _summary_cell(nb: NotebookNode) -> NotebookNode:
    """An empty code cell: its output is the same bundle as any other, and `--execute` passes over it."""
    metadata = {_MARK: {}, "jupyter": {"source_hidden": True}, "transient": {"remove_source": True}}
    cell: dict[str, Any] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": metadata,
        "outputs": [],
        "source": "",
    }
    if nb.nbformat_minor >= 5:
        taken = {other.get("id") for other in nb.cells}
        cell["id"] = next(name for n in range(len(taken) + 1) if (name := f"{_SUMMARY_ID}-{n}") not in taken)
    node: NotebookNode = from_dict(cell)
    return node


def _output(bundle: dict[str, Any]) -> NotebookNode:
    node: NotebookNode = from_dict({"output_type": "display_data", "data": bundle, "metadata": {_MARK: {}}})
    return node


def _set_source(cell: NotebookNode, source: str) -> None:
    old = "".join(cell.source)
    if source != old:
        cell.update(source=with_line_ends_of(old, source), outputs=[], execution_count=None)


def _around_the_defaults(exporter: Exporter) -> list[Any]:
    """nbconvert executes before other packages' preprocessors run, and executing clears outputs, ours included."""
    preprocessor = HybridizePreprocessor(parent=exporter, enabled=True)  # type: ignore[no-untyped-call]
    return [preprocessor, *Exporter.default_preprocessors.default(), preprocessor._attach_reports]


class HybridizeHTMLExporter(HTMLExporter):
    """`--to hybridize-html`"""

    export_from_notebook = "HTML with graph report"

    @default("default_preprocessors")
    def _default_preprocessors(self) -> list[Any]:
        return _around_the_defaults(self)


class HybridizeNotebookExporter(NotebookExporter):
    """`--to hybridize-notebook`"""

    export_from_notebook = "Notebook with graph report"

    @default("default_preprocessors")
    def _default_preprocessors(self) -> list[Any]:
        return _around_the_defaults(self)
