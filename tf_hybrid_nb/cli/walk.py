"""From the paths on the command line to the files to work on, each with its settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pathspec import GitIgnoreSpec

from tf_hybrid_nb import settings as configuration
from tf_hybrid_nb.notebook.files import SUFFIXES
from tf_hybrid_nb.settings import Settings

_NEVER_WALKED = frozenset({"__pycache__", "node_modules", "site-packages"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})

_Ignores = tuple[tuple[Path, GitIgnoreSpec], ...]  # each with the folder that it speaks of, outermost first


@dataclass(frozen=True, slots=True)
class Target:
    path: str
    settings: Settings
    error: str | None = None  # set for a folder that cannot be listed
    users: tuple[Path, ...] = ()  # the project's files that import it, nearest first
    has_more_users: bool = False  # there may be others, as the project is too large to search
    modules: tuple[str, ...] = ()  # the other targets that it imports


class Walk:
    """`given` holds the command line's options, which outrank each file's `pyproject.toml`."""

    def __init__(self, given: Settings, rules: Collection[str]) -> None:
        self._given = given
        self._rules = rules
        self._by_folder: dict[Path, Settings] = {}

    def targets(self, paths: Iterable[Path]) -> list[Target]:
        """In the order of `paths`, and by name within a folder. A file with two names is listed once."""
        found: dict[str, Target] = {}
        for path in paths:
            for target in self._named(path):
                found.setdefault(os.path.realpath(target.path), target)
        return list(found.values())

    def _named(self, path: Path) -> Iterator[Target]:
        absolute, is_folder = Path(os.path.abspath(path)), os.path.isdir(path)
        # Patterns are relative to the current folder, or else to a named one outside it.
        root = Path.cwd() if Path.cwd() in absolute.parents else absolute if is_folder else absolute.parent
        excluded = replace(self._given, root=root)
        if is_folder:
            for found, error in _walk(path, _ignores_above(absolute), partial(self._is_excluded, excluded)):
                yield Target(str(found), self._given if error else self._settings(found.parent), error)
        elif not self._is_excluded(excluded, path, is_folder=False):
            yield Target(str(path), self._settings(path.parent))

    def _is_excluded(self, excluded: Settings, path: Path, is_folder: bool) -> bool:
        return any(rules.excludes(path, is_folder=is_folder) for rules in (excluded, self._settings(path.parent)))

    def _settings(self, folder: Path) -> Settings:
        if folder not in self._by_folder:
            stored, select = configuration.load(folder, self._rules), self._given.select
            self._by_folder[folder] = replace(
                stored,
                select=stored.select if select is None else select,
                ignore=stored.ignore.difference(select or ()) | self._given.ignore,
            )
        return self._by_folder[folder]


def own_files(folder: Path) -> Iterator[Path]:
    """The user's code in a folder, excluded or not: a file that is never rewritten may still import one that is."""
    return (path for path, error in _walk(folder, _ignores_above(folder), lambda *_: False) if not error)


def _walk(
    folder: Path, ignores: _Ignores, is_excluded: Callable[[Path, bool], bool]
) -> Iterator[tuple[Path, str | None]]:
    """Each file, and each folder that cannot be listed, with the reason."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield folder, f"cannot be listed: {error.strerror}"
        return
    absolute = Path(os.path.abspath(folder))
    ignores = (*(() if os.path.exists(folder / ".git") else ignores), *_ignores_in(absolute))
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        wanted = _holds_own_code(entry.path) if is_folder else entry.name.lower().endswith(SUFFIXES)
        if not wanted or entry.name.startswith("."):  # checkpoints, `.git`, editors' locks
            continue
        path = folder / entry.name
        if _is_ignored(absolute / entry.name, ignores, is_folder) or is_excluded(path, is_folder):
            continue
        yield from _walk(path, ignores, is_excluded) if is_folder else [(path, None)]


def _holds_own_code(folder: str) -> bool:
    is_environment = any(os.path.exists(os.path.join(folder, mark)) for mark in _ENVIRONMENT_MARKS)
    return not is_environment and os.path.basename(folder) not in _NEVER_WALKED


def _ignores_above(folder: Path) -> _Ignores:
    """Those of the repository that `folder` lies in. None if they ignore it: it was asked for by name."""
    parents: Sequence[Path] = folder.parents
    for depth, parent in enumerate(parents):
        if os.path.exists(parent / ".git"):
            ignores = tuple(ignore for above in parents[depth::-1] for ignore in _ignores_in(above))
            return () if _is_ignored(folder, ignores, is_folder=True) else ignores
    return ()


def _ignores_in(folder: Path) -> _Ignores:
    patterns = []
    for file in (folder / ".git/info/exclude", folder / ".gitignore"):
        if os.path.isfile(file) and os.access(file, os.R_OK):
            patterns += file.read_text("utf-8-sig", "surrogateescape").splitlines()
    return ((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, patterns))),) if patterns else ()


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec raises."""
    try:
        configuration.checked_patterns([line])
    except configuration.SettingsError:
        return False
    return True


def _is_ignored(path: Path, ignores: _Ignores, is_folder: bool) -> bool:
    for folder, spec in reversed(ignores):
        ignored = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if ignored is not None:
            return ignored
    return False
