"""The signatures to try, from the most useful to the most likely to work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.export_report import Refusal
from tf_hybrid_nb.runtime.export.batches import Batch, Batching
from tf_hybrid_nb.runtime.export.signature import Arrays, Signature


@dataclass(frozen=True)
class Layout:
    specs: dict[str, Any]
    batches: list[Batch]  # to validate on
    fixed_batch: int | None  # None where the batch dimension is free, or there is none
    narrowed: tuple[str, ...]  # NumPy's float64 inputs that are float32 in the file

    def fed(self, batch: Batch) -> Arrays:
        return {
            name: array.astype(np.float32) if name in self.narrowed else array for name, array in batch.inputs.items()
        }


def layouts(signature: Signature, batching: Batching, batches: Sequence[Batch]) -> list[Layout]:
    """Eager TensorFlow casts a float64 array to whatever it meets, and TFLite has few float64 ops: so try float32."""
    choices: list[tuple[int | None, list[Batch]]] = [(None, list(batches))]
    if batching.names:
        probe, size = batching.probe(batches), batching.size(signature.calls[0])
        choices = [(None, [*batches, *filter(None, [probe])]), (size, batching.regrouped(batches, size, pad=True))]
    for _, cut in choices:
        if len(cut) == 1:  # what tracing froze, such as a draw or a counter, still agrees in the first call
            cut.append(Batch(cut[0].inputs, spare=batching.size(cut[0].inputs)))
    wide = tuple(signature.numpy_float64())
    return [
        Layout(_specs(signature, batching, cut, size, narrowed), cut, size, narrowed)
        for size, cut in choices
        for narrowed in dict.fromkeys([(), wide])
    ]


def _specs(
    signature: Signature, batching: Batching, batches: list[Batch], size: int | None, narrowed: tuple[str, ...]
) -> dict[str, Any]:
    specs = {}
    for name in signature.names:
        arrays = [inputs[name] for inputs in (*signature.calls, *(batch.inputs for batch in batches))]
        if len(kinds := {f"{tf.as_dtype(array.dtype).name} of rank {array.ndim}" for array in arrays}) > 1:
            raise Refusal("usage", f"`{name}` is {' and '.join(sorted(kinds))} in different calls. Export one kind.")
        declared_free = signature.declared_free(name) if size is None else set()
        shape: list[int | None] = [
            None if len(set(sizes)) > 1 or axis in declared_free else sizes[0]
            for axis, sizes in enumerate(zip(*(array.shape for array in arrays), strict=True))
        ]
        if name in batching.names:
            shape[0] = size
        specs[name] = tf.TensorSpec(shape, tf.float32 if name in narrowed else arrays[0].dtype, name=name)
    return specs
