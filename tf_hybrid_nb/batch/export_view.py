"""What an nbconvert export will show of each cell."""

from __future__ import annotations

from nbconvert.exporters import Exporter, TemplateExporter
from nbconvert.preprocessors import RegexRemovePreprocessor, TagRemovePreprocessor
from nbformat import NotebookNode
from traitlets.config import Config

from tf_hybrid_nb.notebook.cells import tags


class ExportView:
    """It asks the preprocessors that remove things, since they may run after ours."""

    def __init__(self, exporter: Exporter | None, config: Config, *, has_labels: bool, comes_first: bool) -> None:
        self.has_labels = has_labels  # whether its template can put a number above each cell
        self.is_page = isinstance(exporter, TemplateExporter)
        self.hides_all_code = isinstance(exporter, TemplateExporter) and (
            exporter.exclude_input or exporter.exclude_code_cell
        )
        self._hides_code_cells = isinstance(exporter, TemplateExporter) and exporter.exclude_code_cell
        steps = [each for each in exporter._preprocessors if getattr(each, "enabled", False)] if exporter else []
        if exporter is None:
            steps = [kind(config=config) for kind in (TagRemovePreprocessor, RegexRemovePreprocessor)]
        self._by_tag = [each for each in steps if isinstance(each, TagRemovePreprocessor)]
        self._by_text = [each for each in steps if isinstance(each, RegexRemovePreprocessor) and each.patterns]
        # Nothing can be said of cells that were removed before we came.
        self.has_lost_cells = not comes_first and any([*self._by_text, *(it.remove_cell_tags for it in self._by_tag)])

    def removes(self, cell: NotebookNode) -> bool:
        is_tagged = any(each.remove_cell_tags.intersection(tags(cell.metadata)) for each in self._by_tag)
        return is_tagged or not all(each.check_conditions(cell) for each in self._by_text)

    def hides_input(self, cell: NotebookNode) -> bool:
        is_tagged = any(each.remove_input_tags.intersection(tags(cell.metadata)) for each in self._by_tag)
        return self.hides_all_code or is_tagged or bool(cell.metadata.get("transient", {}).get("remove_source"))

    def hides_outputs(self, cell: NotebookNode) -> bool:
        is_tagged = any(each.remove_all_outputs_tags.intersection(tags(cell.metadata)) for each in self._by_tag)
        return self._hides_code_cells or is_tagged
