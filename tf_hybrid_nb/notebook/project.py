"""Where the project around a file begins, and where its modules may lie."""

from __future__ import annotations

import os
from pathlib import Path

_ROOT_MARKS = (".git", "pyproject.toml", "setup.py", "setup.cfg")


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
