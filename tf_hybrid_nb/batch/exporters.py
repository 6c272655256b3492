"""The nbconvert preprocessor and exporters. Every run of nbconvert imports this, so the engine loads on first use."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Template
from nbconvert.exporters import Exporter, HTMLExporter, NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from traitlets import Bool, Float, Instance, Int, Unicode

from tf_hybrid_nb.batch.flags import keep_our_exporter
from tf_hybrid_nb.batch.options import DEFAULT_MARGIN, DEFAULT_TIMEOUT, FixOptions
from tf_hybrid_nb.notebook.project import Served

if TYPE_CHECKING:
    from tf_hybrid_nb.batch.annotating import Annotation

Resources = dict[str, Any]

# Extends whichever template the user chose.
_WITH_LABELS = """\
{%- extends chosen -%}
{%- block any_cell scoped -%}{{ cell.metadata.get("tf_hybrid_nb_label", "") | safe }}{{ super() }}{%- endblock -%}
"""

keep_our_exporter(sys.argv[1:])


class HybridizePreprocessor(Preprocessor):
    """Adds each cell's report as an output, and a summary at the top.

    It runs no code unless `verify` or `optimize` is set.
    """

    fix = Bool(False, help="Rewrite what is suggested, and clear the outputs of the cells that change.").tag(
        config=True
    )
    unsafe_fixes = Bool(False, help="Also apply fixes that change something, which they name.").tag(config=True)
    fuse = Bool(False, help="Also move whole loops into the graph.").tag(config=True)
    verify = Bool(False, help="Run the notebook, try each rewrite, and keep only those that agree.").tag(config=True)
    optimize = Bool(
        False, help="Run the notebook, downloads and file writes included, and keep the fastest rewrites that agree."
    ).tag(config=True)
    scale = Float(1, min=1e-9, help="For `optimize`: the real run is so many times as long.").tag(config=True)
    margin = Float(
        DEFAULT_MARGIN, min=0, max=99, help="For `optimize`: the percentage that a larger rewrite must save."
    ).tag(config=True)
    timeout = Int(DEFAULT_TIMEOUT, min=1, help="The seconds that one run may take.").tag(config=True)
    kernel = Unicode("", help="The kernel whose Python runs it. By default, the Python that runs nbconvert.").tag(
        config=True
    )
    served = Instance(Served, allow_none=True, help="Set by the Jupyter server extension.").tag(config=True)

    _annotation: Annotation | None = None
    _has_begun = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        if isinstance(self.parent, Exporter):  # nbconvert removes and executes cells before it comes to ours
            self.parent._preprocessors.insert(0, self._before_all_others)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        annotation = self._annotation if self._has_begun else self._begun(nb, resources, comes_first=False)
        self._annotation, self._has_begun = None, False
        if annotation:
            annotation.finish(nb)
        return nb, resources

    def _before_all_others(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        if self.enabled:
            self._annotation, self._has_begun = self._begun(nb, resources, comes_first=True), True
        return nb, resources

    def _begun(self, nb: NotebookNode, resources: Resources, *, comes_first: bool) -> Annotation | None:
        from tf_hybrid_nb.batch import annotating
        from tf_hybrid_nb.batch.export_view import ExportView

        place = (resources or {}).get("metadata", {})
        folder: Path | None = Path(place.get("path") or ".").absolute()
        if self.served and folder:  # Jupyter gives no path for a notebook that is not on its disk
            folder = self.served.folder(folder) if place.get("path") else None
        exporter = self._running_exporter()
        has_labels = isinstance(exporter, HybridizeHTMLExporter)
        view = ExportView(exporter, self.config, has_labels=has_labels, comes_first=comes_first)
        annotation = annotating.begun(
            nb, f"{place.get('name') or 'Notebook'}.ipynb", folder, self.served, view, self.log
        )
        if annotation:
            options = FixOptions(
                unsafe=self.unsafe_fixes,
                fuse=self.fuse,
                verify=self.verify,
                timeout=self.timeout,
                kernel=self.kernel or None,
                optimize=self.optimize,
                scale=self.scale,
                margin=self.margin,
            )
            annotation.rewrite(options, apply=self.fix or self.optimize)
        return annotation

    def _running_exporter(self) -> Exporter | None:
        """It knows what must stay hidden. nbconvert does not introduce it to a preprocessor that the user made."""
        callers = (frame for frame, _ in traceback.walk_stack(None) if frame.f_code is Exporter._preprocess.__code__)
        return next((frame.f_locals["self"] for frame in callers), None)


class _WithReports(Exporter):
    def _init_preprocessors(self) -> None:
        super()._init_preprocessors()  # type: ignore[no-untyped-call]
        if not any(isinstance(each, HybridizePreprocessor) and each.enabled for each in self._preprocessors):
            self.register_preprocessor(HybridizePreprocessor, enabled=True)  # type: ignore[no-untyped-call]


class HybridizeHTMLExporter(_WithReports, HTMLExporter):
    """`--to hybridize-html`"""

    export_from_notebook = "HTML with graph report"

    def _load_template(self) -> Template:
        chosen = super()._load_template()  # type: ignore[no-untyped-call]
        template: Template = self.environment.from_string(_WITH_LABELS, {"chosen": chosen})
        return template


class HybridizeNotebookExporter(_WithReports, NotebookExporter):
    """`--to hybridize-notebook`"""

    export_from_notebook = "Notebook with graph report"
