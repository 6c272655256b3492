"""What `check` and `fix` do with one file. A fault becomes that file's error, and never stops the others."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tf_hybrid_nb import engine
from tf_hybrid_nb.analysis.session import one_off
from tf_hybrid_nb.batch.options import FixOptions
from tf_hybrid_nb.batch.rewriting import rewrite
from tf_hybrid_nb.cli.linking import with_other_files
from tf_hybrid_nb.cli.walk import Target
from tf_hybrid_nb.edit.code import own_fault
from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.notebook.files import FileError, Script, SourceFile
from tf_hybrid_nb.notebook.writing import require_writable
from tf_hybrid_nb.optimize.options import FrontEnd
from tf_hybrid_nb.render.diagnostics import FileResult, Rewrite
from tf_hybrid_nb.report import FileReport
from tf_hybrid_nb.syntax.source import parse


@dataclass(frozen=True)
class Job:
    fuse: bool = False
    file_lines: bool = False  # whether the format points into a notebook's JSON
    fix: FixOptions | None = None
    dry_run: bool = False
    everything: bool = False  # whether findings are told that nobody need act on
    read: Callable[[Path], SourceFile] = files.read
    front: FrontEnd = field(default_factory=FrontEnd)

    def __call__(self, target: Target) -> FileResult:
        """Work out the result. Nothing is written: `saving` does that."""
        if target.error:
            return failure(target.path, target.error)
        try:
            with one_off():
                return self._result(self.read(Path(target.path)), target)
        except FileError as error:
            return failure(target.path, str(error))
        except MemoryError:
            return failure(target.path, "not enough memory")
        except Exception as error:
            return failure(target.path, own_fault(error))

    def _result(self, file: SourceFile, target: Target) -> FileResult:
        if file.language:
            return FileResult(FileReport(target.path, note=f"This is a {file.language} notebook, not Python."))
        if self.fix and self.fix.optimize and not self.dry_run:  # before minutes of measuring
            require_writable(Path(target.path))
        document = with_other_files(file.document, target, self.read)
        rewritten = rewrite(document, target.settings, self.fix, self.front) if self.fix else None
        scripts: tuple[tuple[str, bytes, bytes], ...] = ()
        if rewritten and rewritten.changed:
            new = _reparsed(file, rewritten.after, Path(target.path))
            if not self.dry_run:
                file, document = new, replace(rewritten.after, cells=new.document.cells)
            else:
                own = [(target.path, file.data, new.data)] if isinstance(file, Script) else []
                scripts = (*self._modules(rewritten), *own)
        report = engine.check(document, target.settings, fuse=self.fuse)
        _refuse_broken_script(file.document, report)
        if rewritten:
            report = rewritten.with_trials(report)
        lines = file.file_lines() if self.file_lines else {}
        everything = self.everything or target.settings.select is not None
        return FileResult(replace(report, path=target.path), file.document, lines, rewritten, scripts, everything)

    def _modules(self, rewritten: Rewrite) -> Iterator[tuple[str, bytes, bytes]]:
        for old, new in rewritten.changed_modules:
            if isinstance(module := self.read(Path(old.path)), Script):
                yield old.path, module.data, module.with_text(new.source)


def failure(path: str, error: str) -> FileResult:
    return FileResult(FileReport(path, error=error))


def died(target: Target) -> FileResult:
    return failure(target.path, "the process that worked on it died, perhaps for lack of memory")


def _reparsed(file: SourceFile, document: Document, path: Path) -> SourceFile:
    """The file as it would be written, after making sure that it reads back as the code that was meant."""
    new = files.parse(file.with_code(document), path)
    if _code_lines(new.document) != _code_lines(document):
        raise FileError("left unchanged, as the rewrite would not read back; please report this")
    return new


def _code_lines(document: Document) -> list[str]:
    return [line for cell in document.cells for line in cell.source.splitlines() if line]


def _refuse_broken_script(document: Document, report: FileReport) -> None:
    """A bad cell leaves the others to be checked, but a plain script that does not parse has not been checked."""
    is_plain_script = len(document.cells) == 1 and document.cells[0].number is None
    if is_plain_script and report.skipped and parse(document.cells[0].source).fault:
        raise FileError(f"line {report.skipped[0].place.line}: {report.skipped[0].reason}")
