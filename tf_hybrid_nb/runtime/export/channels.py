"""The slices of an output that may each have a range of their own, such as a detector's boxes and its scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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
        sums = (np.bincount(_over(self.index, each).ravel(), each.ravel(), slices) for each in arrays)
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
        return [_over(self.parts < 0, each) for each in arrays]


def parts_of(tensor: Any) -> Array:
    """For `Channels`. A free dimension has the size 1, and an output of one part is a single number."""
    try:
        return _Parts().of(tensor, ())
    except RecursionError:  # joined hundreds of times over, as a generated sequence is
        return np.array(1)


class _Parts:
    """Walks back from a tensor through the ops that only move values. `callers` are the calls that it stands in."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._known: dict[tuple[Any, ...], Array] = {}

    def of(self, tensor: Any, callers: tuple[Any, ...]) -> Array:
        if (key := (tensor.ref(), *callers)) not in self._known:
            parts = self._found(tensor, callers)
            fits = not parts.ndim or (tensor.shape.rank and list(parts.shape) == _static_shape(tensor))
            self._known[key] = parts if fits else self._as_one([parts])
        return self._known[key]

    def _found(self, tensor: Any, callers: tuple[Any, ...]) -> Array:
        operation = tensor.op
        kind, given = operation.type, list(operation.inputs)
        if kind == "Placeholder" and callers:
            position = next(at for at, each in enumerate(operation.graph.inputs) if each is tensor)
            return self.of(callers[0].inputs[position], callers[1:])
        if kind.endswith("PartitionedCall") and (bodies := graphs.called_graphs(operation)):
            return self.of(bodies[0].outputs[tensor.value_index], (operation, *callers))
        if kind in ("ConcatV2", "Pack"):
            pieces = given[:-1] if kind == "ConcatV2" else given
            return self._joined(tensor, pieces, [self.of(each, callers) for each in pieces])
        if kind in _RESHAPING + _SELECTING:
            return self._moved(tensor, self.of(given[0], callers))
        if kind == "Mul":
            return self._as_one([self.of(each, callers) for each in given])
        return np.array(next(self._numbers) * (-1 if kind in _BOUNDED else 1))

    def _joined(self, tensor: Any, pieces: list[Any], parts: list[Array]) -> Array:
        is_stack = tensor.op.type == "Pack"
        axis = tensor.op.get_attr("axis") if is_stack else tf.get_static_value(tensor.op.inputs[-1])
        if axis is None or any(each.shape.rank is None for each in pieces) or tensor.shape[int(axis)] is None:
            return self._as_one(parts)
        shape, filled = _static_shape(tensor), []
        for part, piece in zip(parts, pieces, strict=True):
            shape[axis] = 1 if is_stack else piece.shape[int(axis)]
            filled.append(np.broadcast_to(np.expand_dims(part, axis) if is_stack and part.ndim else part, shape))
        return np.concatenate(filled, axis)

    def _moved(self, tensor: Any, parts: Array) -> Array:
        operation = tensor.op
        if not parts.ndim:
            return parts
        if operation.type == "Transpose" and (order := tf.get_static_value(operation.inputs[1])) is not None:
            return parts.transpose(order)
        if operation.type in _RESHAPING and tensor.shape.rank and np.prod(_static_shape(tensor)) == parts.size:
            return parts.reshape(_static_shape(tensor))
        return self._as_one([parts])

    def _as_one(self, parts: list[Array]) -> Array:
        return np.array(next(self._numbers) * (-1 if all((each < 0).all() for each in parts) else 1))


def _static_shape(tensor: Any) -> list[int]:
    return [1 if size is None else size for size in tensor.shape]


def _over(marks: Array, array: Array) -> Array:
    """A mark for each value. The last of batches of a fixed size may have lost its padding."""
    return np.broadcast_to(marks[: len(array)] if marks.ndim else marks, array.shape)
