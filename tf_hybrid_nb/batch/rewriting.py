"""One document's rewrite, for the command and the preprocessor alike."""

from __future__ import annotations

from tf_hybrid_nb import engine
from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.optimize.options import FrontEnd
from tf_hybrid_nb.render.diagnostics import Rewrite
from tf_hybrid_nb.report import Repair
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.source import fault_of_edit

_SILENT = FrontEnd()


def rewrite(document: Document, settings: Settings, options: FixOptions, front: FrontEnd = _SILENT) -> Rewrite:
    """Raises `FileError` rather than return code that no longer parses."""
    if options.measures:
        rewritten = _measured(document, settings, options, front)
    elif options.verify:
        from tf_hybrid_nb.batch.verifying import verified

        rewritten = verified(document, settings, options, front)
    else:
        repair = engine.fix(document, settings, everything=options.everything, unsafe=options.unsafe, fuse=options.fuse)
        rewritten = Rewrite(document, document.edited(repair.edits), repair)
    _require_parsing(rewritten.before, rewritten.after)
    return rewritten


def _measured(document: Document, settings: Settings, options: FixOptions, front: FrontEnd) -> Rewrite:
    from tf_hybrid_nb.optimize import jobs

    done = (jobs.optimize if options.optimize else jobs.profile)(document, settings, options.race, front)
    repair = done.optimization.repair if done.optimization else Repair("", ())
    after = done.document.edited(repair.edits)
    return Rewrite(done.document, after, repair, profile=done.profile, optimization=done.optimization)


def _require_parsing(before: Document, after: Document) -> None:
    for old, new in zip(before.cells, after.cells, strict=True):
        if new.source != old.source and (error := fault_of_edit(old.source, new.source)):
            raise FileError(f"left unchanged, as the rewrite of {old.label} does not parse: {error}")
    for module, text in zip(before.modules, after.texts[len(after.cells) :], strict=True):
        if text != module.source and (error := fault_of_edit(module.source, text)):
            raise FileError(f"left unchanged, as the rewrite of {module.path} does not parse: {error}")
