"""What the running request shows of the front end that sent it."""

from __future__ import annotations

from typing import Any

from IPython.core.interactiveshell import InteractiveShell


def cell_id(shell: InteractiveShell) -> str | None:
    metadata = _metadata(shell)
    found: str | None = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    return found


def keeps_ids(shell: InteractiveShell) -> bool:
    """Whether it is a notebook's editor: JupyterLab's, Colab's or VS Code's. A console gives each run a new id."""
    metadata = _metadata(shell)
    return "deletedCells" in metadata or "colab" in metadata or ".ipynb" in (cell_id(shell) or "")


def replaces_cells(shell: InteractiveShell) -> bool:
    """Colab is reported to pass over the kernel's request to change a cell."""
    return "colab" not in _metadata(shell)


def _metadata(shell: InteractiveShell) -> dict[str, Any]:
    """Empty in a terminal."""
    return getattr(shell, "parent_header", {}).get("metadata") or {}
