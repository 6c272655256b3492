"""`--data`, in the forms in which people hold it, as batches for the signature."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.export_report import Refusal
from tf_hybrid_nb.runtime.export import structure
from tf_hybrid_nb.runtime.export.batches import Batch, Batching, joined
from tf_hybrid_nb.runtime.export.signature import Arrays
from tf_hybrid_nb.runtime.sandbox.box import Sandbox

MAX_BYTES = 2**30
MAX_ELEMENTS = 1_000_000
_SMALLEST_BATCH = 32


@dataclass(frozen=True)
class Data:
    batches: list[Batch]
    labels: Any = None  # those that came with the data, in their own structure


def read(
    data: Any, example: Arrays, batching: Batching, box: Sandbox, progress: Callable[[int, int | None], None]
) -> Data:
    """`example` is a real call, which gives the dtypes, the ranks and any input that the data leaves out."""
    elements, total = _elements(data, len(example), box)
    batches: list[Batch] = []
    labels, size, whole_calls = [], 0, False
    for count, element in enumerate(elements, 1):
        given, label = _split(element, list(example), batching.names)
        arrays = {name: _cast(name, value, example[name]) for name, value in given.items()}
        size += sum(array.nbytes for array in arrays.values())
        if size > MAX_BYTES or count > MAX_ELEMENTS:
            raise _too_large()
        extra_axes = _extra_axes(arrays, example, batching)
        whole_calls = extra_axes == 1
        batches += [Batch({**example, **inputs}) for inputs in _as_calls(arrays, extra_axes, example, batching)]
        if label is not None:
            labels.append(structure.mapped(label, _as_rows if extra_axes >= 0 else _as_row))
        progress(count, total)
    batches = [batch for batch in batches if batching.size(batch.inputs)]
    if not batches:
        raise Refusal("usage", "The data is empty.")
    if not whole_calls:
        batches = batching.regrouped(batches, max(batching.size(example), _SMALLEST_BATCH), pad=False)
    return Data(batches, _joined_labels(labels) if labels else None)


def _elements(data: Any, inputs: int, box: Sandbox) -> tuple[Iterable[Any], int | None]:
    if isinstance(data, tf.data.Dataset):
        total = int(data.cardinality())
        if total == tf.data.INFINITE_CARDINALITY:
            raise Refusal("usage", "The dataset repeats for ever. Pass a part of it, such as `dataset.take(100)`.")
        if total > MAX_ELEMENTS:
            raise _too_large()
        return _dataset_elements(data, box), total if total >= 0 else None
    if isinstance(data, Iterator):
        raise Refusal("usage", "Reading an iterator would use it up. Pass arrays, a list or the dataset itself.")
    if isinstance(data, list) and not structure.is_literal(data):
        one_per_input = len(data) == inputs > 1 and all(map(structure.is_array, data))
        if not one_per_input:
            return data, len(data)
    return [data], 1


def _dataset_elements(dataset: Any, box: Sandbox) -> Iterator[Any]:
    try:
        elements = iter(_with_own_shuffling(dataset))
        while True:
            with box.running():
                element = next(elements, None)
            if element is None:
                return
            yield element
    except tf.errors.OpError as error:  # its message quotes the element, which is not known and so cannot be masked
        raise Refusal(
            "usage", f"Reading the dataset raised {type(error).__name__}. Loop over it yourself to see the cause."
        ) from None


def _with_own_shuffling(dataset: Any) -> Any:
    """A pass over a shuffled dataset changes the order of its next pass, so read a copy that shuffles by itself."""
    try:
        serialized = tf.raw_ops.DatasetToGraphV2(
            input_dataset=tf.data.experimental.to_variant(dataset), external_state_policy=1
        )
    except tf.errors.OpError:
        if not _may_shuffle(dataset):
            return dataset
        raise Refusal(
            "usage", "The dataset cannot be copied, and reading it would change its order. Pass it without `shuffle`."
        ) from None
    graph = tf.compat.v1.GraphDef.FromString(serialized.numpy())
    shuffles = [node for node in graph.node if node.op == "ShuffleDatasetV3"]
    for node in shuffles:
        node.op = "ShuffleDataset"
        del node.input[-1]  # the seed generator, which the copy would share
    if not shuffles:
        return dataset
    copy = tf.raw_ops.DatasetFromGraph(graph_def=graph.SerializeToString())
    return tf.data.experimental.from_variant(copy, dataset.element_spec)


def _may_shuffle(dataset: Any) -> bool:
    sources = (value for value in tf.nest.flatten(list(vars(dataset).values())) if isinstance(value, tf.data.Dataset))
    return "Shuffle" in type(dataset).__name__ or any(map(_may_shuffle, sources))


def _split(element: Any, names: list[str], batched: list[str]) -> tuple[dict[str, Any], Any]:
    """The inputs by name, and the labels where the element is `(inputs, labels)`, with or without weights."""
    if (inputs := _matched(element, names, batched)) is not None:
        return inputs, None
    if type(element) is tuple and len(element) in (2, 3) and (inputs := _matched(element[0], names, batched)):
        return inputs, element[1]
    wanted = ", ".join(f"`{name}`" for name in names)
    raise Refusal(
        "usage",
        f"The data does not fit the inputs {wanted}. Give an array for each: as a tuple in that order, as a dict, "
        "or as a `tf.data.Dataset` of those.",
    )


def _matched(element: Any, names: list[str], batched: list[str]) -> dict[str, Any] | None:
    found = {
        path: leaf
        for path, leaf in structure.leaves(element).items()
        if structure.is_array(leaf) or isinstance(leaf, list)
    }
    if all(isinstance(key, int) for path in found for key in path):
        order = next((order for order in (names, batched) if order and len(order) == len(found)), None)
        return dict(zip(order, found.values(), strict=True)) if order else None
    keyed = {key: found[path] for path, key in structure.names(found, "input").items()}
    inputs = {}
    for name in names:
        keys = [key for key in keyed if name == key or name.endswith(f"_{key}")]
        if keys:
            inputs[name] = keyed[max(keys, key=len)]
    return inputs if inputs and inputs.keys() >= set(batched) else None


def _cast(name: str, value: Any, example: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    try:
        array = structure.as_array(value)
    except (TypeError, ValueError):
        raise Refusal("usage", f"The data for `{name}` cannot become a tensor. {structure.WHAT_CAN}") from None
    if array.size * example.itemsize > MAX_BYTES:
        raise _too_large()
    if (array.dtype == object) == (example.dtype == object):
        cast = array.astype(example.dtype, copy=False)
        if example.dtype.kind not in "biu" or np.array_equal(cast, array):
            return cast
    given, wanted = tf.as_dtype(array.dtype).name, tf.as_dtype(example.dtype).name
    raise Refusal("usage", f"The data for `{name}` is {given}, but the function was called with {wanted}.")


def _extra_axes(arrays: Arrays, example: Arrays, batching: Batching) -> int:
    """0 for a batch, -1 for a single row, and 1 for a stack of whole calls."""
    leading = [name for name in arrays if name in batching.names] or list(arrays)
    extra = arrays[leading[0]].ndim - example[leading[0]].ndim
    for name in leading:
        if abs(extra) > 1 or arrays[name].ndim - example[name].ndim != extra:
            raise Refusal(
                "usage",
                f"The data for `{name}` has the shape {arrays[name].shape}, "
                f"but the function was called with {example[name].shape}.",
            )
    if extra >= 0 and len(lengths := {arrays[name].shape[:1] for name in leading}) > 1:
        raise Refusal("usage", f"The data's arrays differ in length: {sorted(length for (length,) in lengths)}.")
    return extra


def _as_calls(arrays: Arrays, extra_axes: int, example: Arrays, batching: Batching) -> list[Arrays]:
    if extra_axes <= 0:
        return [batching.rows(arrays, np.newaxis) if extra_axes else arrays]
    stacked = [name for name, array in arrays.items() if array.ndim > example[name].ndim]
    calls = range(len(arrays[stacked[0]]))
    return [{**arrays, **{name: arrays[name][call, ...] for name in stacked}} for call in calls]


def _as_rows(_: structure.Path, label: Any) -> np.ndarray[Any, Any]:
    return structure.as_array(label)


def _as_row(_: structure.Path, label: Any) -> np.ndarray[Any, Any]:
    return structure.as_array(label)[np.newaxis]


def _joined_labels(labels: list[Any]) -> Any:
    flat = [structure.leaves(label) for label in labels]
    return structure.mapped(labels[0], lambda path, _: joined([each[path] for each in flat]))


def _too_large() -> Refusal:
    return Refusal(
        "usage",
        f"The data is over the limit of 1 GiB or {MAX_ELEMENTS:,} elements. "
        "Pass a part of it, such as `x[:1000]` or `dataset.take(100)`.",
    )
