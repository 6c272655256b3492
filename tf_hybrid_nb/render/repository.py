"""Diagnostics as a code host needs them: at paths from the repository's root, wherever the command runs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tf_hybrid_nb.notebook.project import ELSEWHERE, relative, repository_of
from tf_hybrid_nb.render.diagnostics import Diagnostic, FileResult
from tf_hybrid_nb.render.theme import where
from tf_hybrid_nb.report import Place


class InRepository:
    def __init__(self, result: FileResult) -> None:
        self._result = result
        self._root = _root_for(_located(result.path))
        self.path = relative(_located(result.path), self._root)

    def diagnostics(self) -> Iterator[Diagnostic]:
        """A host cannot mark a file that it lacks, so what lies outside is told where the checked file meets it."""
        for each in self._result.diagnostics:
            related = tuple(replace(it, place=self._rebased(it.place)) for it in each.related)
            place, message = each.place and self._rebased(each.place), each.message
            if place and (place.cell is not None or not self.holds(place)):
                message = f"{where(place)}: {message}"
            yield replace(
                each, message=message, place=each.origin if place and not self.holds(place) else place, related=related
            )

    def holds(self, place: Place) -> bool:
        path = place.path or ""
        return not path.startswith(ELSEWHERE) and (not path.startswith("../") or self.path.startswith("../"))

    def _rebased(self, place: Place) -> Place:
        if place.path is None or place.path.startswith(ELSEWHERE):
            return place
        return replace(place, path=relative(_located(place.path), self._root))


def _located(path: str) -> Path:
    return Path(os.path.realpath(path))


def _root_for(file: Path) -> Path:
    """The repository in which the command runs comes first, since the file's own may be a submodule of it."""
    here = Path.cwd()
    workspace = os.environ.get("GITHUB_WORKSPACE")  # a checkout that was made without Git has no `.git`
    roots = (repository_of(here), repository_of(file.parent), _located(workspace) if workspace else None)
    return next((root for root in roots if root in file.parents and root), here)
