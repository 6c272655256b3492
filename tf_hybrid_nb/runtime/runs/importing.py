"""Leaves the import of TensorFlow out of a run that makes it itself. Most runs inherit it from their host."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any

import wrapt

from tf_hybrid_nb.runtime.profile.activities import Frame
from tf_hybrid_nb.runtime.runs.pacing import Pacer

_LIBRARIES = "tensorflow", "keras", "tf_keras"
_FILES = tuple(os.path.join(os.sep, each, "__init__.py") for each in _LIBRARIES)


def leave_out_imports(pacer: Pacer) -> None:
    def execute(original: Callable[..., None], loader: SourceFileLoader, args: Any, kwargs: Any) -> None:
        if loader.name not in _LIBRARIES:
            return original(*args, **kwargs)
        with pacer.paused():
            original(*args, **kwargs)
        gc.freeze()  # as the host does

    wrapt.wrap_function_wrapper(SourceFileLoader, "exec_module", execute)


def is_importing(frame: Frame) -> bool:
    return frame.name == "<module>" and frame.file.endswith(_FILES)
