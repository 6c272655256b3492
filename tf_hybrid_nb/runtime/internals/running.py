"""The private names that the run of a whole program relies on."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import tensorflow as tf
from tensorflow.python import pywrap_tfe
from tensorflow.python.eager import context
from tensorflow.python.lib.io import _pywrap_file_io
from tensorflow.python.ops import gen_io_ops, gen_summary_ops, io_ops, logging_ops
from tensorflow.python.saved_model import fingerprinting_utils
from tensorflow.python.training import py_checkpoint_reader
from tensorflow.python.util._pywrap_util_port import IsMklEnabled

from tf_hybrid_nb.runtime.internals.execution import SEEDS
from tf_hybrid_nb.runtime.internals.patches import replaced

NATIVE_FILES: Any = _pywrap_file_io
# What opens files in C++, with its leading parameters as `runs.diverting.Paths` describes them.
FILE_FUNCTIONS: tuple[tuple[Any, dict[str, Any]], ...] = (
    (
        _pywrap_file_io,
        {
            "BufferedInputStream FileExists GetChildren GetMatchingFiles IsDirectory Stat": {"filename": None},
            "CreateDir RecursivelyCreateDir DeleteFile": {"filename": "name"},
            "RenameFile": {"src": "name", "target": "name"},
            "CopyFile": {"src": None, "target": "content"},
        },
    ),
    (io_ops, {"save_v2": {"prefix": "prefix"}, "restore_v2": {"prefix": None}}),
    (gen_io_ops, {"merge_v2_checkpoints": {"checkpoint_prefixes": "name", "destination_prefix": "prefix"}}),
    (gen_summary_ops, {"create_summary_file_writer": {"self": None, "logdir": "name"}}),
    (py_checkpoint_reader, {"NewCheckpointReader": {"filepattern": None}}),
    (tf.io, {"write_file": {"filename": "nothing"}}),
    (tf.io.TFRecordWriter, {"__init__": {"self": None, "path": "nothing"}}),
    (tf.data.Dataset, {"save": {"self": None, "path": "name"}, "cache": {"self": None, "filename": "name"}}),
)


def next_tensor_id() -> int:
    """Each eager tensor takes one, and so does each call of this function."""
    return int(pywrap_tfe.TFE_Py_UID())


def uses_onednn() -> bool:
    return bool(IsMklEnabled())


def write_no_fingerprints() -> None:
    """A SavedModel loads without one, and it is written in C++."""
    fingerprinting_utils.write_fingerprint = lambda export_dir: None


def print_through_python() -> None:
    """Have `tf.print` write to `sys.stdout`, as it does in a notebook."""
    logging_ops.enable_interactive_logging()


def constant_op_seeds() -> AbstractContextManager[None]:
    """An op that cannot be pinned then draws the same sequence eagerly as in a graph, if it is the only one."""
    return replaced(SEEDS, "get_seed", lambda op_seed: (87654321, 1 if op_seed is None else op_seed))


def once_initialised(action: Callable[[], None]) -> None:
    """Call `action` when TensorFlow has set up its devices."""
    initialise = context.Context.ensure_initialized

    def initialise_and_act(self: Any) -> None:
        context.Context.ensure_initialized = initialise
        initialise(self)
        action()

    context.Context.ensure_initialized = initialise_and_act
