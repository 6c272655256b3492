"""The IPython extension. Loading it imports neither the analyser nor TensorFlow."""

from __future__ import annotations

from IPython.core.interactiveshell import InteractiveShell

from tf_hybrid_nb.magic.extension import HybridizeMagics


def load(shell: InteractiveShell) -> None:
    unload(shell)
    HybridizeMagics(shell).install()


def unload(shell: InteractiveShell) -> None:
    if installed := shell.magics_manager.registry.get(HybridizeMagics.__name__):
        installed.uninstall()
