"""What a stack of the main thread is doing, going by the libraries' frames in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tf_hybrid_nb.report import Activity

_FRAMEWORK = re.compile(r"/(tensorflow|tensorflow_probability|keras|tf_keras)/")
_KERAS_LOOP = re.compile(r"/(keras/src/backend/tensorflow/trainer|tf_keras/src/engine/training)\.py$")
_OPERATION = re.compile(r"/(gen_\w+_ops?\w*|eager/execute)\.py$")
_KERAS_CALLS = {"fit", "predict", "evaluate", "train_on_batch", "test_on_batch", "predict_on_batch"}
_KERAS_STEPS = {"train_step", "test_step", "predict_step"}
_READS_BACK = {"_numpy", "sync_devices", "async_wait"}


class Frame(NamedTuple):
    file: str
    line: int
    function: str  # dotted where Python knows the class

    @property
    def name(self) -> str:
        return self.function.rpartition(".")[2]

    @property
    def own_name(self) -> str:
        """As a report names the user's functions. A comprehension counts as the code around it."""
        return ".".join(part for part in self.function.split(".") if not part.startswith("<"))


def activity(stack: Sequence[Frame], innermost_own: int) -> Activity:
    """`stack` starts with the outermost frame. `innermost_own` is the position of the last that is the user's."""
    below = stack[innermost_own + 1 :]
    in_keras = any(each.name in _KERAS_CALLS and _KERAS_LOOP.search(each.file) for each in below)
    in_graph = any(each.name == "__call__" and "/polymorphic_function/" in each.file for each in below)
    if any(each.file.startswith("<frozen importlib") for each in below):
        return "python"
    if in_keras and not in_graph:
        return "eager" if any(each.name in _KERAS_STEPS for each in below) else "keras"
    if any(each.name == "_create_concrete_function" for each in stack):
        return "tracing"
    if in_graph:
        return "eager" if any(each.name in _KERAS_STEPS for each in below) else "graph"
    if any("/tensorflow/python/data/" in each.file or each.name == "end_dataset_iterator" for each in below):
        return "input"
    if below and below[-1].name in _READS_BACK and _FRAMEWORK.search(below[-1].file):
        return "device"
    return "eager" if any(_FRAMEWORK.search(each.file) for each in below) else "python"


def is_in_operation(stack: Sequence[Frame]) -> bool:
    """Whether one of TensorFlow's kernels is at work, and not the Python around it."""
    return bool(_OPERATION.search(stack[-1].file))
