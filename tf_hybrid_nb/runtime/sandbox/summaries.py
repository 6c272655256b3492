"""What the code under trial logs for TensorBoard is kept in memory, so that it can be compared and reaches no file."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.internals import execution, patches


class Summary(NamedTuple):
    writer: int  # its identity
    tag: str
    step: int
    value: Any


class Summaries:
    def __init__(self) -> None:
        self._written: list[Summary] = []

    def take(self) -> list[Summary]:
        """What has been written since the last time."""
        written, self._written = self._written, []
        return written

    def recording(self) -> AbstractContextManager[None]:
        ops = execution.SUMMARIES
        return patches.all_diverted([(ops, "write_summary", self._write), (ops, "flush_summary_writer", _flush)])

    def _write(self, writer: Any, step: Any, tensor: Any, tag: Any, summary_metadata: Any, name: Any = None) -> Any:
        identity = id(writer)

        def keep(tag: Any, step: Any, value: Any) -> None:
            text = np.asarray(tag).item()
            text = text if isinstance(text, str) else text.decode(errors="replace")
            self._written.append(Summary(identity, text, int(step), np.array(value)))

        inputs = [tag, tf.convert_to_tensor(step, tf.int64), tensor]  # the real op takes no other step either
        return keep(*inputs) if tf.executing_eagerly() else tf.numpy_function(keep, inputs, [])


def _flush(writer: Any, name: Any = None) -> Any:
    return tf.no_op()
