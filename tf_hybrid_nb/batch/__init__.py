"""The nbconvert preprocessor and exporters. They load on first use: the command shares this package, not nbconvert."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tf_hybrid_nb.batch.exporters import HybridizeHTMLExporter, HybridizeNotebookExporter, HybridizePreprocessor

__all__ = ["HybridizeHTMLExporter", "HybridizeNotebookExporter", "HybridizePreprocessor"]


def __getattr__(name: str) -> object:
    if name in __all__:
        return getattr(import_module("tf_hybrid_nb.batch.exporters"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
