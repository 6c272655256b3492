"""The stale-trace guard's place in the shell. Importing this module must not import TensorFlow."""

from __future__ import annotations

from collections.abc import Callable

from IPython.core.interactiveshell import InteractiveShell


def install(shell: InteractiveShell) -> Callable[[], None]:
    """Start watching. Returns what undoes it."""
    return lambda: None
