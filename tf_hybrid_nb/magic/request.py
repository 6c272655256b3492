"""One use of a magic, as the steps that serve it see it."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import FileReport, FunctionReport, Repair
from tf_hybrid_nb.settings import Settings

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


@dataclass(frozen=True)
class Request:
    shell: InteractiveShell
    options: Namespace
    document: Document  # the kernel's history, magic lines included
    settings: Settings
    index: int | None  # of the `%%hybridize` cell in `document.cells`; None under `%hybridize`
    call_index: int | None = None  # of a last, made-up cell that holds `options.call`

    @property
    def namespace(self) -> dict[str, Any]:
        namespace: dict[str, Any] = self.shell.user_ns
        return namespace

    def check(self) -> FileReport:
        """Analyse the whole document, against the namespace as it is now."""
        from tf_hybrid_nb import engine

        return engine.check(self.document, self.settings, namespace=self.namespace, fuse=self.options.fuse)

    def fix(self, only: set[str], *, unsafe: bool | None = None, one_cell: bool = False) -> Repair:
        """The edits that convert the named functions and restructurings."""
        from tf_hybrid_nb import engine

        return engine.fix(
            replace(self.document, edits_one_cell=one_cell),
            self.settings,
            everything=True,
            unsafe=self.options.unsafe_fixes if unsafe is None else unsafe,
            fuse=self.options.fuse,
            only=only,
            namespace=self.namespace,
        )

    def defines(self, function: FunctionReport) -> bool:
        """Whether the function stands in the code that the user asked about."""
        return self.index is None or function.place.index == self.index
