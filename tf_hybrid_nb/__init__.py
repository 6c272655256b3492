"""Find, repair and prove the TensorFlow functions in a notebook that can become graphs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__version__ = "0.1.0"


def load_ipython_extension(shell: InteractiveShell) -> None:
    from tf_hybrid_nb import magic

    magic.load(shell)


def unload_ipython_extension(shell: InteractiveShell) -> None:
    from tf_hybrid_nb import magic

    magic.unload(shell)


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "tf-hybrid-nb"}]


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": "tf_hybrid_nb.server"}]


def __getattr__(name: str) -> Any:
    """`export` needs TensorFlow, so it is imported on first use."""
    if name in ("export", "ExportError"):
        from importlib import import_module

        if reason := import_module("tf_hybrid_nb.runtime.support").why_trials_are_off():
            raise ImportError(reason)
        return getattr(import_module("tf_hybrid_nb.exporting"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
