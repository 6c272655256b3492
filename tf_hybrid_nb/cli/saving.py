"""Writing the rewrites one after another, so that each was planned against the files as they then are."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tf_hybrid_nb.cli.jobs import Job, failure
from tf_hybrid_nb.cli.linking import with_other_files
from tf_hybrid_nb.cli.walk import Target
from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.files import FileError, Script, SourceFile
from tf_hybrid_nb.notebook.writing import replace_file
from tf_hybrid_nb.render.diagnostics import FileResult, Rewrite

_CHANGED = "changed by another program meanwhile, and left as that saved it"
_Change = tuple[Path, bytes, bytes]


class Saver:
    """In a dry run it keeps in memory what it would write, for the files that come later."""

    def __init__(self, job: Job) -> None:
        self._job = replace(job, read=self._read)
        self._is_measured = bool(job.fix and (job.fix.measures or job.fix.verify))
        self._unwritten: dict[str, SourceFile] = {}
        self._added_to: set[str] = set()

    def saved(self, targets: Sequence[Target], results: Iterable[FileResult]) -> Iterator[FileResult]:
        """A module comes after the files that import it, since its own fix is checked against theirs."""
        scripts = []
        for result, target in zip(results, targets, strict=True):
            is_changed = result.rewrite is not None and result.rewrite.changed
            if self._is_measured:  # the next file is measured with this one's modules as they then are
                yield self._settled(target, result)
            elif target.users or (is_changed and not files.is_notebook(Path(target.path))):
                scripts.append((target, result))
            else:
                yield self._settled(target, result) if is_changed else result
        for target, result in sorted(scripts, key=lambda each: len(each[0].users)):
            yield self._settled(target, result)

    def _read(self, path: Path) -> SourceFile:
        return self._unwritten.get(os.path.realpath(path)) or files.read(path)

    def _settled(self, target: Target, result: FileResult) -> FileResult:
        if result.rewrite and not self._is_measured and self._is_outdated(target, result.rewrite):
            result = self._job(target)
        try:
            if result.rewrite and result.rewrite.changed:
                self._write(target, [*self._changes(Path(target.path), result.rewrite)])
                self._added_to.update(module.path for module, _ in result.rewrite.changed_modules)
        except FileError as error:
            return failure(target.path, str(error))
        return result

    def _is_outdated(self, target: Target, rewritten: Rewrite) -> bool:
        then = rewritten.before
        now = with_other_files(then, target, self._read)
        has_other_modules = bool(then.modules) and now.modules != then.modules
        return has_other_modules or now.users != then.users or target.path in self._added_to

    def _changes(self, path: Path, rewritten: Rewrite) -> Iterator[_Change]:
        """Modules first: what is added to them does nothing until the file calls it."""
        for old, new in rewritten.changed_modules:
            with _naming(old.path):
                module = self._read(Path(old.path))
                if not isinstance(module, Script) or module.text != old.source:
                    raise FileError(_CHANGED)
                yield Path(old.path), module.data, module.with_text(new.source)
        file = self._read(path)
        if file.document.cells != rewritten.before.cells:
            raise FileError(_CHANGED)
        yield path, file.data, file.with_code(rewritten.after)

    def _write(self, target: Target, changes: list[_Change]) -> None:
        """All of them, or none."""
        if self._job.dry_run:
            if target.users or target.modules:
                self._unwritten |= {os.path.realpath(path): files.parse(new, path) for path, _, new in changes}
            return
        changes = [each for each in changes if each[1] != each[2]]
        with contextlib.ExitStack() as undo:
            for path, old, new in changes[:-1]:
                with _naming(str(path)):
                    replace_file(path, old, new)
                undo.callback(replace_file, path, new, old)
            replace_file(*changes[-1])
            undo.pop_all()


@contextlib.contextmanager
def _naming(module: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise FileError(f"left unchanged, as its fix also adds to {module}: {error}") from error
