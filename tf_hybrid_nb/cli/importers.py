"""Which of a project's files import which, going by their text. In doubt, a file counts as importing another."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cache
from pathlib import Path

from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.project import above_packages, marked_root

_IMPORT = re.compile(
    r"\bfrom[ \t]+(?P<package>[\w.]+)[ \t]+import[ \t]*(?P<members>\([^)]*|[^\r\n#;]*)"
    r"|\bimport[ \t]+(?P<modules>[^\r\n#;]+)"
    r"|\b(?:import_module|__import__)\(\s*['\"](?P<named>[\w.]+)"
    r"|%run[ \t][^\r\n]*?(?P<script>\w+)(?:\.py)?['\"]?(?=\s|$)"
)
_LISTED = re.compile(r"(?:^\(?|,)\s*(\w[\w.]*)")
_COMMENT = re.compile(r"#[^\r\n]*")


class Imports:
    """Files go by their real paths."""

    def __init__(self, paths: Iterable[Path]) -> None:
        paths = list(paths)
        self._modules: dict[str, list[Path]] = {}  # by the last part of their names
        for path in (each for each in paths if not files.is_notebook(each)):
            self._modules.setdefault(_imported_as(path).name, []).append(path)
        self._imported = {
            path: {each for name in set(_names(path)) for each in self._meant(name, path)} for path in paths
        }
        self._importing: dict[Path, set[Path]] = {}
        for path, modules in self._imported.items():
            for module in modules:
                self._importing.setdefault(module, set()).add(path)

    def users_of(self, path: Path) -> list[Path]:
        """Those that import it, directly or through other modules."""
        return _reached(path, self._importing)

    def modules_of(self, path: Path) -> list[Path]:
        return _reached(path, self._imported)

    def _meant(self, dotted: str, importer: Path) -> list[Path]:
        parts = tuple(filter(None, dotted.split(".")))
        if level := len(dotted) - len(dotted.lstrip(".")):
            base = Path(os.path.normpath(importer.parent.joinpath(*[".."] * (level - 1), *parts)))
            return [each for each in self._modules.get(base.name, ()) if _imported_as(each) == base]
        if parts[0] in sys.stdlib_module_names or parts[-1] not in self._modules:
            return []
        alike = [each for each in self._modules[parts[-1]] if _imported_as(each).parts[-len(parts) :] == parts]
        beside = [each for each in alike if _imported_as(each) == importer.parent.joinpath(*parts)]
        return beside if len(alike) > 1 and beside and "sys.path" not in _code(importer) else alike


def project_of(path: Path) -> Path:
    """The folder whose files may import a script: its repository, or else the folder in which the user works."""
    folder, home = above_packages(path.parent), Path(os.path.expanduser("~"))
    folder = folder.parent if folder.name == "src" else folder
    wider = (each for each in (marked_root(path.parent), Path.cwd()) if each and each in path.parents)
    return next((each for each in wider if each not in (home, *home.parents) and folder not in each.parents), folder)


@cache
def _imported_as(module: Path) -> Path:
    return module.parent if module.stem == "__init__" else module.with_suffix("")


def _reached(start: Path, edges: Mapping[Path, Set[Path]]) -> list[Path]:
    pending, seen = [start], {start}
    for path in pending:
        new = sorted(edges.get(path, set()) - seen)
        pending += new
        seen.update(new)
    return pending[1:]


def _names(path: Path) -> Iterator[str]:
    """The dotted names that the file imports, each with the packages above it."""
    for found in _IMPORT.finditer(_code(path).replace("\\\r\n", " ").replace("\\\n", " ")):
        if package := found["package"]:
            members = _LISTED.findall(_COMMENT.sub("", found["members"]))
            names = [package, *(f"{package}{'' if package.endswith('.') else '.'}{each}" for each in members)]
        else:
            names = _LISTED.findall(found["modules"] or "") or [found["named"] or found["script"] or ""]
        for name in filter(None, names):
            yield from (name[: dot.start()] for dot in re.finditer(r"(?<=\w)\.", name))
            yield name


def _code(path: Path) -> str:
    if files.is_notebook(path):
        with suppress(files.FileError):
            return "\n".join(cell.source for cell in files.read(path).document.cells)
    try:  # a notebook with a merge conflict still imports what it did
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return file.read(files.MAX_CODE_BYTES).decode(errors="replace").replace("\\n", "\n")
    except OSError:
        return ""
