"""The private names that trials rely on. `sandbox.selfcheck` proves that they hold before the first trial runs."""

from __future__ import annotations

import sys
import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

import tensorflow as tf
from tensorflow.python import pywrap_tfe
from tensorflow.python.data.ops import iterator_ops
from tensorflow.python.eager import context, record
from tensorflow.python.eager.polymorphic_function import concrete_function, polymorphic_function, tf_method_target
from tensorflow.python.framework import op_def_library, random_seed
from tensorflow.python.lib.io import file_io
from tensorflow.python.ops import (
    gen_logging_ops,
    gen_random_ops,
    gen_stateless_random_ops,
    gen_stateless_random_ops_v2,
    gen_summary_ops,
    lookup_ops,
    resource_variable_ops,
    summary_ops_v2,
)
from tensorflow.python.trackable import base

from tf_hybrid_nb.runtime.internals.patches import all_diverted, diverted, is_bystander, replaced

Function: Any = polymorphic_function.Function
ConcreteFunction: Any = concrete_function.ConcreteFunction
Variable: Any = resource_variable_ops.BaseResourceVariable
Trackable: Any = base.Trackable
DataIterator: Any = iterator_ops.OwnedIterator

# The public API looks these up on their modules at each call, so replacing one there intercepts every use.
STATEFUL_DRAWS: Any = gen_random_ops
STATELESS_DRAWS: Any = gen_stateless_random_ops_v2
OTHER_STATELESS_DRAWS: tuple[tuple[Any, str], ...] = (
    (gen_stateless_random_ops_v2, "stateless_random_uniform_int_v2"),
    (gen_stateless_random_ops_v2, "stateless_random_uniform_full_int_v2"),
    (gen_stateless_random_ops_v2, "stateless_random_gamma_v3"),
    (gen_stateless_random_ops_v2, "stateless_shuffle"),
    (gen_stateless_random_ops, "stateless_multinomial"),
    (gen_stateless_random_ops, "stateless_random_binomial"),
    (gen_stateless_random_ops, "stateless_random_poisson"),
)
SEEDS: Any = random_seed
PRINTING: Any = gen_logging_ops
SUMMARIES: Any = gen_summary_ops
# Effects that are no ops.
FILE_WRITERS: tuple[tuple[str, Any, str], ...] = (
    ("writes a file", file_io.FileIO, "_prewrite_check"),
    ("writes a file", tf.io.TFRecordWriter, "__init__ write"),
    ("changes a folder", file_io, "recursive_create_dir_v2 delete_file_v2 delete_recursively_v2 rename_v2"),
    ("changes a folder", tf.io.gfile, "makedirs mkdir remove rmtree rename copy"),
)

# tf-keras counts the batches of `predict`, `evaluate` and `fit` in variables that nothing else reads.
BATCH_COUNTERS = ("._predict_counter", "._test_counter", "._train_counter")
# What Keras's progress bar has counted. The rest of it holds times and widths.
PROGBAR_COUNTS = frozenset({"_seen_so_far", "_values"})

FUNCTION_CALL_CODE: types.CodeType = getattr(Function.__call__, "__wrapped__", Function.__call__).__code__


@contextmanager
def intercepting_ops(handlers: Mapping[str, Callable[[Iterable[Any]], None]]) -> Iterator[None]:
    """Give an op's inputs to the handler under its type, before that op runs eagerly or enters a graph."""
    execute, build = pywrap_tfe.TFE_Py_FastPathExecute, op_def_library._apply_op_helper

    def executing(*args: Any) -> Any:
        if args[1] in handlers:
            handlers[args[1]](args[3:])
        return execute(*args)

    def building(op_type: str, /, *args: Any, **kwargs: Any) -> Any:
        if op_type in handlers:
            handlers[op_type](kwargs.values())
        return build(op_type, *args, **kwargs)

    with (
        replaced(pywrap_tfe, "TFE_Py_FastPathExecute", executing),
        replaced(op_def_library, "_apply_op_helper", building),
    ):
        yield


@contextmanager
def before_each_op(note: Callable[[Iterable[Any]], None], *, of_bystanders: bool = False) -> Iterator[None]:
    """Give `note` the inputs of each eager op and graph call, which include the variables that the graph captured."""
    fast, slow = pywrap_tfe.TFE_Py_FastPathExecute, pywrap_tfe.TFE_Py_Execute

    def noting_fast(*args: Any) -> Any:
        if is_bystander() == of_bystanders:
            note(args[3:])
        return fast(*args)

    def noting_slow(*args: Any) -> Any:
        if is_bystander() == of_bystanders:
            note(args[3])
        return slow(*args)

    with (
        replaced(pywrap_tfe, "TFE_Py_FastPathExecute", noting_fast),
        replaced(pywrap_tfe, "TFE_Py_Execute", noting_slow),
    ):
        yield


def is_live_variable(candidate: object) -> bool:
    kind = type(candidate)  # `isinstance` raises on a dead weak proxy
    if Variable not in kind.__mro__ or issubclass(kind, resource_variable_ops._UnreadVariable):
        return False
    handle = vars(candidate).get("_handle")
    return handle is not None and not tf.is_symbolic_tensor(handle)


def read_variable(variable: Any) -> Any:
    """The value, which shares the variable's memory until one of them is written."""
    with record.stop_recording(), tf.device(variable._handle.device):
        return tf.raw_ops.ReadVariableOp(resource=variable._handle, dtype=variable._dtype)


def write_variable(variable: Any, value: Any) -> None:
    with tf.device(variable._handle.device):
        tf.raw_ops.AssignVariableOp(resource=variable._handle, value=value)


@contextmanager
def noting_new_variables(created: list[Any]) -> Iterator[None]:
    original = Variable.__init__

    def initialise(self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        if is_live_variable(self):
            created.append(self)

    with diverted(Variable, "__init__", initialise):
        yield


def plain_variable(value: Any, dtype: Any) -> Any:
    """One variable, also within a strategy's scope."""
    return resource_variable_ops.ResourceVariable(value, dtype=dtype, trainable=False)


def handle_of(resource: Any) -> Any:
    """What ops are given in place of a variable or a table."""
    return vars(resource).get("_handle", vars(resource).get("_resource_handle_value"))


def noting_new_tables(note: Callable[[Any], None]) -> AbstractContextManager[None]:
    original = lookup_ops.LookupInterface.__init__

    def initialise(self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        note(self)

    return diverted(lookup_ops.LookupInterface, "__init__", initialise)


def read_iterator(iterator: Any) -> Any:
    """Raises `tf.errors.OpError` where the position depends on outside state: a generator, or a random `map`."""
    fail_on_external_state = 2
    return tf.raw_ops.SerializeIterator(
        resource_handle=iterator._iterator_resource, external_state_policy=fail_on_external_state
    )


def write_iterator(iterator: Any, position: Any) -> None:
    tf.raw_ops.DeserializeIterator(resource_handle=iterator._iterator_resource, serialized=position)


@contextmanager
def visible_iterator_ends() -> Iterator[None]:
    """An iterator that is dropped waits for its threads in C++. This gives the wait a frame that a profile can see."""

    def end_dataset_iterator(iterator: Any) -> None:
        iterator._iterator_resource = None

    with ExitStack() as stack:
        if not hasattr(DataIterator, "__del__"):
            DataIterator.__del__ = end_dataset_iterator
            stack.callback(delattr, DataIterator, "__del__")
        yield


def dataset_stages(dataset: Any) -> Iterator[Any]:
    yield dataset
    for source in dataset._inputs():
        yield from dataset_stages(source)


def stage_is_random(stage: Any) -> bool:
    """Whether iterating moves a random stream that the dataset owns."""
    if getattr(stage, "_reshuffle_each_iteration", False) or getattr(stage, "_rerandomize", False):
        return True
    return any("seed2" in node.attr for wrapper in stage._functions() for node in graph_nodes(wrapper.function.graph))


def graph_nodes(graph: Any) -> Iterator[Any]:
    definition = graph.as_graph_def()
    yield from definition.node
    for function in definition.library.function:
        yield from function.node_def


def dataset_definition(dataset: Any) -> Any:
    policy = tf.data.experimental.ExternalStatePolicy.IGNORE
    serialized = dataset._as_serialized_graph(external_state_policy=policy)
    return tf.compat.v1.GraphDef.FromString(serialized.numpy())


def redirect_dataset(dataset: Any, definition: bytes) -> None:
    """Make `dataset` stand for a new pipeline, until its attributes are restored."""
    with tf.device("CPU"):
        vars(dataset)["_variant_tensor_attr"] = tf.raw_ops.DatasetFromGraph(graph_def=definition)


def library_state() -> list[dict[str, Any]]:
    """What the libraries keep per thread: Keras's seed generator and layer names, and the summary step."""
    states = [vars(summary_ops_v2._summary_state)]
    if keras := sys.modules.get("keras.src.backend.common.global_state"):
        states.append(vars(keras.GLOBAL_STATE_TRACKER))
    if legacy := sys.modules.get("tf_keras.src.backend"):
        states += [vars(legacy._SEED_GENERATOR), vars(legacy.PER_GRAPH_OBJECT_NAME_UIDS)]
    return states


def summary_scope() -> dict[str, Any] | None:
    """The default writer, with its step and its condition."""
    return dict(vars(summary_ops_v2._summary_state)) if summary_ops_v2._summary_state.writer else None


@contextmanager
def in_summary_scope(scope: dict[str, Any]) -> Iterator[None]:
    state = vars(summary_ops_v2._summary_state)
    outer = dict(state)
    state.update(scope)
    try:
        yield
    finally:
        state.update(outer)


def global_seed() -> int | None:
    return context.context()._seed  # type: ignore[no-any-return]


def op_seed_state() -> object:
    source = getattr(context.context(), "_rng", None)
    return source and source.getstate()


def instead_of_seeding(action: Callable[[], object]) -> AbstractContextManager[None]:
    return diverted(context.Context, "_set_global_seed", lambda self, seed: action())


@contextmanager
def scratch_seed(seed: int | None) -> Iterator[None]:
    """Draw from kernels other than the user's. Their counters live in a cache that seeding would clear."""
    with (
        instead_of_seeding(lambda: None),
        diverted(context.Context, "clear_kernel_cache", lambda self: None),
        diverted(context, "global_seed", lambda: seed),
        # Each new seed of an op would cache another kernel of 33 kB, for good.
        diverted(context, "internal_operation_seed", lambda: 1),
    ):
        yield


def device_scope() -> str:
    return str(context.context().device_name)


def python_function(function: Any) -> tuple[Any, Any]:
    """What a `tf.function` wraps, and the instance that it is bound to, if any."""
    inner = function.python_function
    bound = getattr(inner, "__original_wrapped__", inner)
    if not isinstance(bound, types.MethodType):
        return inner, None
    owner = bound.__self__
    return bound.__func__, owner.target if isinstance(owner, tf_method_target.TfMethodTarget) else owner


class _Key:
    """Any object that can be held weakly."""


def clone(function: Any, *, xla: bool = False) -> Any:
    """The same `tf.function` with nothing traced."""
    copy = function._clone(None)
    copy._key_for_call_stats = _Key()  # else its traces count towards the user's retracing warning
    if xla:
        copy._jit_compile = True
    return copy


def traces(function: Any) -> list[Any]:
    return list(function._function_cache.values())


@contextmanager
def redirecting_functions(
    call: Callable[[Callable[..., Any], Any, tuple[Any, ...], dict[str, Any]], Any],
) -> Iterator[None]:
    """Hand each use of any `tf.function` to `call(method, function, args, kwargs)`."""

    def redirected(method: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, /, *args, **kwargs: call(method, self, args, kwargs)

    names = ("__call__", "get_concrete_function")
    with all_diverted((Function, name, redirected(getattr(Function, name))) for name in names):
        yield


def traced_error(error: BaseException) -> tuple[str, list[tuple[str, int]]] | None:
    """For an error while tracing: its cause, and the original files and lines, innermost first."""
    metadata = getattr(error, "ag_error_metadata", None)
    if metadata is None:
        return None
    return metadata.cause_message, [(frame.filename, frame.lineno) for frame in metadata.translated_stack]
