"""The private names through which an export looks inside a graph."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.lite.python import schema_py_generated
from tensorflow.python.autograph.core import ag_ctx
from tensorflow.python.autograph.impl import api

Nesting = tuple[Any, ...]  # an operation, then the calls, branches and loops that it stands in

_WRITES = re.compile(r"Assign\w*VariableOp|Resource(Scatter|Apply|SparseApply|StridedSliceAssign)\w*|Rng\w*Skip")


def with_autograph(function: Callable[..., Any]) -> Any:
    """Converted as `tf.function` would, but inline, so that the graph shows which output depends on what."""
    return api.tf_convert(function, ag_ctx.ControlStatusCtx(ag_ctx.Status.ENABLED), user_requested=True)


def called_graphs(operation: Any) -> list[Any]:
    """The bodies of a call, a branch or a loop."""
    if not (operation.type.endswith(("PartitionedCall", "If", "While", "Case", "Dataset", "DatasetV2"))):
        return []
    references = [each for value in operation.node_def.attr.values() for each in (value.func, *value.list.func)]
    functions = (operation.graph._get_function(reference.name) for reference in references if reference.name)
    return [function.graph for function in functions if function is not None]


def walk(graph: Any, outer: Nesting = ()) -> Iterator[Nesting]:
    for operation in graph.get_operations():
        nesting = (operation, *outer)
        yield nesting
        for body in called_graphs(operation):
            yield from walk(body, nesting)


def writes_variable(operation: Any) -> bool:
    return bool(_WRITES.fullmatch(operation.type))


def owner_of(handle: Any) -> Any:
    """The table or variable behind a captured resource handle, or None."""
    reference = getattr(handle, "_parent_trackable", None)
    return reference() if reference else None


def table_source(table: Any) -> Any:
    """What filled a static table, or None."""
    return getattr(table, "_initializer", None) if hasattr(table, "export") else None


def layers_within(model: Any) -> list[Any]:
    """A Keras model and all its layers, however deep."""
    return list(model._flatten_layers())


def asset_names(saved_model: bytes) -> set[str]:
    """The files in `assets/` that a `saved_model.pb` loads. A damaged one loads none."""
    try:
        meta_graphs = saved_model_pb2.SavedModel.FromString(saved_model).meta_graphs
    except DecodeError:
        return set()
    return {asset.filename for each in meta_graphs for asset in each.asset_file_def}


def tflite_model(content: Any) -> Any:
    """A view of the flatbuffer."""
    return schema_py_generated.Model.GetRootAsModel(content, 0)
