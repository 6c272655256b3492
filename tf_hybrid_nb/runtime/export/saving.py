"""Write a traced graph as a SavedModel, with the variables and tables that it holds."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.export_report import Refusal
from tf_hybrid_nb.runtime.export.inspection import reason
from tf_hybrid_nb.runtime.internals import graphs
from tf_hybrid_nb.runtime.trial.privacy import Private


def save(concrete: Any, path: Path, private: Private, *, for_tflite: bool) -> None:
    """Only what the graph holds is attached. With a Keras model attached, TFLite has been seen to lose the weights."""
    module = tf.Module()
    module.weights = list(concrete.variables)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    logger = tf.get_logger()
    was_disabled, logger.disabled = logger.disabled, True  # it would name the scratch folder
    try:
        module.tables = _tables(concrete, for_tflite)
        tf.saved_model.save(module, str(path), signatures=concrete, options=options)
    except Exception as error:
        if "untracked" in str(error):
            raise Refusal(
                "unexportable",
                "The graph holds a resource that is no variable or lookup table, such as an iterator or a summary "
                "writer. Pass the data in as an argument, and do the logging outside the function.",
            ) from None
        cause = private.masked(reason(str(error)))
        raise Refusal("unexportable", f"TensorFlow could not save the graph: {cause}.") from None
    finally:
        logger.disabled = was_disabled


def _tables(concrete: Any, for_tflite: bool) -> list[Any]:
    """A table goes in by its entries where its file cannot: TFLite reads no files, and a file may have changed."""
    handles, tables = list(concrete.captured_inputs), []
    for position, handle in enumerate(handles):
        table = graphs.owner_of(handle) if handle.dtype == tf.resource else None
        if table is None or isinstance(table, tf.Variable):
            continue
        source = graphs.table_source(table)
        holds_entries = source is None or isinstance(source, tf.lookup.KeyValueTensorInitializer)
        if not holds_entries and (for_tflite or _has_changed(source, table)):
            table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(*table.export()), table.default_value)
            handles[position] = table.resource_handle
            concrete.set_external_captures(handles)
        tables.append(table)
    return tables


def _has_changed(source: Any, table: Any) -> bool:
    """Whether its file would now fill the table otherwise."""
    if not isinstance(source, tf.lookup.TextFileInitializer):
        return False
    try:
        again = tf.lookup.StaticHashTable(source, table.default_value, experimental_is_anonymous=True)
    except tf.errors.OpError:
        return True
    keys, values = table.export()
    return bool(again.size() != table.size() or tf.reduce_any(again.lookup(keys) != values))
