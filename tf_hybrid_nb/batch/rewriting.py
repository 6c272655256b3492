"""One document's rewrite, for the command and the preprocessor alike."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb import engine
from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.render.diagnostics import Rewrite
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.source import fault_of_edit


def rewrite(document: Document, settings: Settings, options: FixOptions) -> Rewrite:
    """Raises `FileError` rather than return code that no longer parses."""
    if options.verify:
        from tf_hybrid_nb.batch.verifying import verified  # brings in nbclient

        document = replace(document, modules=())  # a trial cannot install what a repair adds to one
        rewritten = verified(document, settings, options)
    else:
        repair = engine.fix(document, settings, everything=options.everything, unsafe=options.unsafe, fuse=options.fuse)
        rewritten = Rewrite(document, document.edited(repair.edits), repair)
    _require_parsing(document, rewritten.after)
    return rewritten


def _require_parsing(before: Document, after: Document) -> None:
    for old, new in zip(before.cells, after.cells, strict=True):
        if new.source != old.source and (error := fault_of_edit(old.source, new.source)):
            raise FileError(f"left unchanged, as the rewrite of {old.label} does not parse: {error}")
    for module, text in zip(before.modules, after.texts[len(after.cells) :], strict=True):
        if text != module.source and (error := fault_of_edit(module.source, text)):
            raise FileError(f"left unchanged, as the rewrite of {module.path} does not parse: {error}")
