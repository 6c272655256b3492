"""Giving each target the other files that bear on it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tf_hybrid_nb.cli.importers import Imports, project_of
from tf_hybrid_nb.cli.walk import Target, own_files
from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.document import Document, Module

MOST_FILES = 5000  # that are not named, and are read for their imports
MOST_USERS = 20  # of one module


def linked(targets: Sequence[Target]) -> list[Target]:
    """Notebooks are not imported, so a run on them alone reads no other file here."""
    if all(each.error or files.is_notebook(Path(each.path)) for each in targets):
        return list(targets)
    named = {each.path: Path(os.path.realpath(each.path)) for each in targets if not each.error}
    own = set(named.values())
    others = list(islice((path for path in _project_files(own) if path not in own), MOST_FILES + 1))
    imports = Imports({*own, *others})
    spelt = {path: name for name, path in named.items()}

    def link(target: Target, path: Path) -> Target:
        users = imports.users_of(path)
        modules = tuple(spelt[each] for each in imports.modules_of(path) if each in spelt and each not in users)
        has_more = len(others) > MOST_FILES and path.stem.isidentifier()
        return replace(target, users=tuple(users), has_more_users=has_more, modules=modules)

    return [link(each, named[each.path]) if each.path in named else each for each in targets]


def _project_files(named: Set[Path]) -> Iterator[Path]:
    seen: set[Path] = set()
    walked: set[Path] = set()
    for script in sorted(path for path in named if not files.is_notebook(path)):
        # Its project's walk passes over a folder that is hidden or that Git ignores.
        for folder in () if script in seen else (project_of(script), script.parent):
            if script not in seen and folder not in walked:
                walked.add(folder)
                for path in (Path(os.path.realpath(each)) for each in own_files(folder)):
                    if path not in seen:
                        seen.add(path)
                        yield path


def with_other_files(document: Document, target: Target, read: Callable[[Path], files.SourceFile]) -> Document:
    modules = []
    for name in target.modules:
        with suppress(files.FileError):
            if isinstance(file := read(Path(name)), files.Script):
                modules.append(Module(name, file.text))
    document = replace(document, modules=tuple(modules))
    if files.is_notebook(Path(target.path)):
        return document
    users, unread = [], []
    for path in target.users[:MOST_USERS]:
        try:
            users.append(read(path).document)
        except files.FileError:
            unread.append(f"`{path.name}`, which cannot be read")
    if len(target.users) > MOST_USERS:
        unread.append(f"the files that import it, of which only {MOST_USERS} were analysed")
    if target.has_more_users:
        unread.append(f"the project's files, of which only {MOST_FILES:,} were searched for imports")
    return replace(document, users=tuple(users), unread_users=tuple(unread))
