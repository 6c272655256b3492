"""The slices of an output that may each have a range of their own, such as a detector's boxes and its scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.runtime.internals import graphs

Array = np.ndarray[Any, Any]

_BOUNDED = ("Sigmoid", "Softmax", "Tanh")
_RESHAPING = ("Identity", "Cast", "StopGradient", "EnsureShape", "CheckNumerics", "Reshape", "Squeeze", "ExpandDims")
_SELECTING = ("StridedSlice", "Slice", "GatherV2", "GatherNd", "Max", "Mean", "Transpose")


@dataclass(frozen=True)
class Slicing:
    """One way to cut an output. `index` gives the slice of each value, and broadcasts to the output's shape."""

    index: Array
    is_by_part: bool  # else by position along one axis

    def totals(self, arrays: Sequence[Array]) -> Array:
        """The sum of each slice, over all batches."""
        slices = int(self.index.max()) + 1
        sums = (np.bincount(np.broadcast_to(self.index, each.shape).ravel(), each.ravel(), slices) for each in arrays)
        return sum(sums, np.zeros(slices))

    def spelt(self, name: str, which: int) -> str:
        """As in `boxes[:, :, 4:6]`."""
        ranges = []
        for size, at in zip(self.index.shape, np.nonzero(self.index == which), strict=True):
            start, stop = at.min(), at.max() + 1
            ranges.append(":" if stop - start == size else str(start) if stop - start == 1 else f"{start}:{stop}")
        return f"{name}[{', '.join(ranges)}]"


@dataclass(frozen=True)
class Channels:
    """`parts` numbers the tensors that the graph joined into the output. One that lies within ±1 is negative."""

    parts: Array
    has_rows: bool  # the first axis is the batch

    def slicings(self, arrays: Sequence[Array]) -> Iterator[Slicing]:
        """By part, and along each axis that has one size throughout: channels come last in some models, or first."""
        numbers, index = np.unique(self.parts, return_inverse=True)
        if len(numbers) > 1:
            yield Slicing(index.reshape(self.parts.shape), is_by_part=True)
        rank = arrays[0].ndim
        for axis in range(self.has_rows and rank > 1, rank if all(each.ndim == rank for each in arrays) else 0):
            size, *others = {each.shape[axis] for each in arrays}
            if size > 1 and not others:
                yield Slicing(np.arange(size).reshape([size if at == axis else 1 for at in range(rank)]), False)

    def bounded(self, arrays: Sequence[Array]) -> list[Array]:
        return [np.broadcast_to(self.parts < 0, each.shape) for each in arrays]


def parts_of(tensor: Any) -> Array:
    """For `Channels`. A free dimension has the size 1, and an output of one part is a single number."""
    return _parts(tensor, (), count(1).__next__)


def _parts(tensor: Any, callers: tuple[Any, ...], fresh: Callable[[], int]) -> Array:
    operation = tensor.op
    kind, given = operation.type, list(operation.inputs)
    if kind == "Placeholder" and callers:
        position = next(at for at, each in enumerate(operation.graph.inputs) if each is tensor)
        return _parts(callers[0].inputs[position], callers[1:], fresh)
    if kind.endswith("PartitionedCall") and (bodies := graphs.called_graphs(operation)):
        return _parts(bodies[0].outputs[tensor.value_index], (operation, *callers), fresh)
    if kind in ("ConcatV2", "Pack"):
        pieces = given[:-1] if kind == "ConcatV2" else given
        return _joined(tensor, pieces, [_parts(each, callers, fresh) for each in pieces], fresh)
    if kind in _RESHAPING + _SELECTING:
        return _moved(tensor, _parts(given[0], callers, fresh), fresh)
    factors = {each.ref(): each for each in given if kind == "Mul"}.values()
    is_bounded = kind in _BOUNDED or (factors and all((_parts(each, callers, fresh) < 0).all() for each in factors))
    return np.array(-fresh() if is_bounded else fresh())


def _joined(tensor: Any, pieces: list[Any], parts: list[Array], fresh: Callable[[], int]) -> Array:
    operation = tensor.op
    is_stack = operation.type == "Pack"
    axis = operation.get_attr("axis") if is_stack else tf.get_static_value(operation.inputs[-1])
    if axis is None or not all(each.shape.rank is not None for each in pieces) or tensor.shape[int(axis)] is None:
        return _as_one(parts, fresh)
    shape = _static_shape(tensor)
    sizes = [1 if is_stack else each.shape[int(axis)] for each in pieces]
    filled = []
    for part, size in zip(parts, sizes, strict=True):
        shape[axis] = size
        filled.append(np.broadcast_to(np.expand_dims(part, axis) if is_stack and part.ndim else part, shape))
    return np.concatenate(filled, axis)


def _moved(tensor: Any, parts: Array, fresh: Callable[[], int]) -> Array:
    operation = tensor.op
    if not parts.ndim:
        return parts
    if operation.type == "Transpose" and (order := tf.get_static_value(operation.inputs[1])) is not None:
        return parts.transpose(order)
    if operation.type in _RESHAPING and tensor.shape.rank and np.prod(_static_shape(tensor)) == parts.size:
        return parts.reshape(_static_shape(tensor))
    return _as_one([parts], fresh)


def _as_one(parts: list[Array], fresh: Callable[[], int]) -> Array:
    return np.array(-fresh() if all((each < 0).all() for each in parts) else fresh())


def _static_shape(tensor: Any) -> list[int]:
    return [1 if size is None else size for size in tensor.shape]
