"""Where the project around a file begins, and where its modules may lie, and how a report names them."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

_ROOT_MARKS = (".git", "pyproject.toml", "setup.py", "setup.cfg")
_STANDARD_LIBRARY = Path(os.path.realpath(os.__file__)).parent
ELSEWHERE = ".../"  # before the name of a module that lies far from the project


@dataclass(frozen=True)
class Served:
    """The files that a Jupyter server shows its users. A report quotes no others."""

    root: Path | None  # its real path; None where the notebooks are not on the disk
    hidden: bool = False

    def folder(self, path: Path) -> Path | None:
        """Jupyter also opens notebooks through links that leave its root. Those are analysed without neighbours."""
        is_shown = self.root and os.path.isdir(path) and is_served(path, self.root, hidden=self.hidden)
        return path.resolve() if is_shown else None


def marked_root(folder: Path) -> Path | None:
    """The nearest folder, from this one upwards, that is a repository or can be installed."""
    upwards = (folder, *folder.parents)
    return next((each for each in upwards if any(os.path.exists(each / mark) for mark in _ROOT_MARKS)), None)


def repository_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)


def above_packages(folder: Path) -> Path:
    """The folder from which a module in this one is imported by its full name."""
    return next((each for each in (folder, *folder.parents) if not os.path.isfile(each / "__init__.py")), folder)


def installed_folders(folder: Path) -> list[Path]:
    """Where imports find the project's code once it is installed or on `PYTHONPATH`."""
    root = marked_root(folder)
    return [above_packages(folder), folder / "src", *([root / "src", root] if root else [folder.parent / "src"])]


def is_served(path: Path, root: Path, *, hidden: bool) -> bool:
    """Whether a Jupyter server with this real root would show the file, both by its name and where its links lead."""
    from jupyter_core.paths import is_hidden

    real = Path(os.path.realpath(path))
    names = (each for each in (real, Path(os.path.abspath(path))) if each.is_relative_to(root))
    try:
        return real.is_relative_to(root) and (hidden or not any(is_hidden(name, root) for name in names))
    except OSError:
        return False


def relative(path: Path | str, base: Path) -> str:
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except ValueError:  # on another drive
        return _by_package(Path(path))


def module_name(path: str, base: Path, folder: Path) -> str:
    """The way from `base` to a module that code in `folder` imports. Reports are shared, so it is never absolute.

    Nor is it a way that passes the top of the disk or of the home folders, and so would spell out as much.
    """
    file, home = Path(os.path.abspath(path)), Path(os.path.expanduser("~"))
    for start in (Path(os.path.abspath(each)) for each in (base, folder)):
        shared = next((each for each in (start, *start.parents) if each in file.parents), None)
        if shared == start or (shared and shared != shared.parent and shared not in home.parents):
            return relative(file, base)
    return _by_package(file)


def _by_package(file: Path) -> str:
    return ELSEWHERE + file.relative_to(above_packages(file.parent)).as_posix()


def is_own_module(path: Path, root: Path) -> bool:
    """Whether a file is the user's code, and not of a package or a Python installed below the project's root."""
    is_installed = not {"site-packages", "dist-packages", "tf_hybrid_nb"}.isdisjoint(path.parts)
    is_installed |= _STANDARD_LIBRARY in path.parents
    return path.suffix == ".py" and root in path.parents and not is_installed and os.path.isfile(path)
