"""From the paths on the command line to the files to work on, each with its settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tf_hybrid_nb import settings as configuration
from tf_hybrid_nb.notebook.files import SUFFIXES
from tf_hybrid_nb.notebook.patterns import Patterns, ignores_in, is_ignored, is_out_of_reach
from tf_hybrid_nb.notebook.project import repository_of
from tf_hybrid_nb.settings import Settings

_NEVER_WALKED = frozenset({"__pycache__", "node_modules", "site-packages"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})

_Ignores = tuple[Patterns, ...]  # outermost first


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
        excluded = replace(self._given, root=_root_of_patterns(absolute, is_folder))
        if self._settings(path if is_folder else path.parent).lies_in_excluded_folder:
            return
        if is_folder:
            for found, error in _walk(path, _ignores_above(path), partial(self._is_excluded, excluded)):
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


def _root_of_patterns(named: Path, is_folder: bool) -> Path:
    """The current folder. Outside it, a named folder, or the one from which the way to a named file descends."""
    here = Path.cwd()
    if is_folder and here not in named.parents:
        return named
    return next((each for each in (here, *here.parents) if each in named.parents), named.parent)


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
    ignores = (*(() if os.path.exists(folder / ".git") else ignores), *ignores_in(absolute))
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        wanted = _holds_own_code(entry.path) if is_folder else entry.name.lower().endswith(SUFFIXES)
        if not wanted or entry.name.startswith("."):  # checkpoints, `.git`, editors' locks
            continue
        path = folder / entry.name
        if is_ignored(absolute / entry.name, is_folder, ignores) or is_excluded(path, is_folder):
            continue
        yield from _walk(path, ignores, is_excluded) if is_folder else [(path, None)]


def _holds_own_code(folder: str) -> bool:
    is_environment = any(os.path.exists(os.path.join(folder, mark)) for mark in _ENVIRONMENT_MARKS)
    return not is_environment and os.path.basename(folder) not in _NEVER_WALKED


def _ignores_above(folder: Path) -> _Ignores:
    """Those of the repository that `folder` lies in. None if they ignore it: it was asked for by name."""
    folder = Path(os.path.abspath(folder))
    repository = repository_of(folder)
    above = [each for each in reversed(folder.parents) if repository and each.is_relative_to(repository)]
    ignores = tuple(patterns for each in above for patterns in ignores_in(each))
    return () if is_out_of_reach(folder, True, ignores) else ignores
