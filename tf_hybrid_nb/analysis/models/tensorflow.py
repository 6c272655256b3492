"""TensorFlow's functions. Those with no model of their own do what their rows say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import control, dtypes, rows, surroundings
from tf_hybrid_nb.analysis.domain.events import AbsentSize, Creation, MixedTypes, ShapeMisfit
from tf_hybrid_nb.analysis.domain.lattice import MAX_ITEMS, primary, sequence
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    BOOL,
    CONTENT,
    FLOAT,
    NONE,
    STR,
    UNKNOWN,
    Array,
    Dynamic,
    Items,
    Py,
    Shape,
    Shaped,
    Symbol,
    Tensor,
    Value,
    Wrapped,
    constant,
)
from tf_hybrid_nb.analysis.models import (
    arithmetic,
    callbacks,
    datasets,
    hosts,
    keras,
    layers,
    logits,
    misfits,
    objects,
    operations,
    orders,
    precision,
    results,
    shapes,
    sums,
    type_tests,
    wrappers,
)
from tf_hybrid_nb.analysis.models.invocation import Invocation, Models

MODELS = Models()
_CONTEXTS = "device name_scope init_scope control_dependencies variable_creator_scope"


def call(call: Invocation) -> Value:
    m, row = call.m, call.row
    for name in (call.name, row.name) if row else ():
        short = name.removeprefix("tensorflow.")
        if model := MODELS.get(short) or callbacks.MODELS.get(short):
            return model(call)
    if call.last in precision.SETTERS:
        precision.choose(call)
    if row is None:
        return _without_row(call)
    if call.has("setting"):
        return _setting(call)
    if call.has("shows"):
        return _shown(call)
    if call.has("to-numpy"):
        return _to_numpy(call)
    if call.action == "seed":
        m.poke(m.records, "seeded", NONE)
        surroundings.choose(m, surroundings.SEED, call.first, call.site)
    if call.last == "experimental_enable_numpy_behavior":
        m.poke(m.records, "numpy behaviour", NONE)
    if found := keras.call(call) or datasets.call(call):
        return found
    made = knowledge.lookup(row.result or "")
    role = made.role if made and made.name not in rows.TENSORS else None
    if role in ("opaque", "object", "file", "logger") or (role is None and row.kind != "graph"):
        return hosts.by_row(call)
    return objects.construct(call, role) if role else _operation_result(call)


def _without_row(call: Invocation) -> Value:
    """The verdict is in doubt already. Going on with a tensor, where one was given, shows the hazards after it."""
    if any(isinstance(each, Tensor) and each.layers is not None for each in call.leaves):
        return layers.joining_model(call.m, Symbol(call.name), call.args) or UNKNOWN
    if call.tensors:
        return objects.tensor_or_several(operation(call))
    call.m.work(0)
    return hosts.by_row(call)


def _operation_result(call: Invocation) -> Value:
    first = operation(call)
    if first.layers is not None:
        return first
    if not call.is_as_measured or not (call.row and call.row.result):
        return objects.tensor_or_several(first)
    fields = call.row.fields

    def part(position: int) -> Tensor:
        is_per_find = call.row and call.row.shape == "data" and fields[position : position + 1] not in ((), ("idx",))
        return call.m.tensor(None, first.shape if is_per_find else ANY_SHAPE) if position else first

    return results.described(call, part)


def operation(call: Invocation) -> Tensor:
    """The result of an operation, or the first of its results."""
    m, name = call.m, call.last
    inputs = [each for each in call.leaves if isinstance(each, Tensor)]
    if any(each.layers is not None for each in inputs):
        return arithmetic.derived(m, None, ANY_SHAPE, inputs)
    m.work()
    for each in call.leaves:
        m.need_number(each, call.site)
    for callback in call.callbacks():
        with m.playing("graph"):
            call.call(callback, **{"*": m.tensor()})
    operands = call.operands()
    if _is_strict(call):
        arithmetic.check_mixing(m, [each for each in m.leaves(operands) if isinstance(each, Tensor)], call.site)
        if call.has("number-first"):
            _check_number_first(call, operands)
    first = shapes.describe(m, call.first, call.site)
    if m.trace:
        _check_graph_limits(call, first)
    result = m.tensor(_dtype(call, operands), operations.shape_of(call, first))
    if name in ("shape", "size", "rank", "ones_like", "zeros_like"):
        result.foldable = not any(isinstance(dim, Dynamic) for dim in first.shape)
        result.is_size = result.foldable and name == "shape"
    else:
        result.foldable = ".random." not in call.name and not any(map(shapes.depends_on_data, inputs))
    _note_origin(call, result, inputs)
    return result


def _note_origin(call: Invocation, result: Tensor, inputs: list[Tensor]) -> None:
    """What the operation that made a tensor says of its values."""
    m, row, first = call.m, call.row, call.first
    gives_positions = row is not None and row.dtype == "int64" and ".strings." not in row.name
    result.small = gives_positions or (bool(inputs) and all(each.fits_int32 for each in inputs))
    result.non_negative, result.logits = call.has("non-negative"), logits.made_by(row)
    if call.has("transparent") and isinstance(first, Tensor) and result.dtype in (None, first.dtype or result.dtype):
        result.offset, result.orders = first.offset, first.orders
        if call.last in ("cast", "convert_to_tensor"):  # these give the very same tensor
            result.logits, result.returned = first.logits, first.returned if first.logits else None
    elif call.last in orders.NAMES:
        orders.compared(result, inputs)
    elif call.last in ("reduce_all", "reduce_any") and isinstance(first, Tensor) and first.rank in (0, None):
        result.orders = first.orders if first.rank == 0 else first.orders and "unknown"  # a graph drops the reduction
    elif call.last == "logical_not":
        orders.negated(m, first, call.site)
    elif call.last in ("add", "subtract") and len(call.args) == 2:
        sums.follow(m, result, first, primary(call.args[1]), call.last == "subtract", call.site)
    prediction = call.argument("y_pred") or call.argument("output")
    logits.check_loss(m, row, prediction, call.constant(None, "from_logits") is True, call.site)


def _is_strict(call: Invocation) -> bool:
    """Whether its operands must have one dtype. Keras's operations and `tf.experimental.numpy` promote."""
    return call.name.startswith("tensorflow.") and ".numpy." not in call.name


def _check_graph_limits(call: Invocation, first: Shaped) -> None:
    m = call.m
    if call.name == "tensorflow.image.resize" and (lost := shapes.lost_rank(first)):
        m.emit(AbsentSize(call.site, call.site, lost))
    if call.has("random"):
        surroundings.freeze(m, surroundings.SEED, call.site)
    if m.context.control and misfits.refuses(call, first):
        m.emit(ShapeMisfit(call.site))


def _check_number_first(call: Invocation, operands: Sequence[Value]) -> None:
    """A graph takes an operation's dtype from its first operand, even a Python number. Eagerly the tensor decides."""
    match [primary(each) for each in operands]:
        case [Py() | Array() as first, Tensor(dtype=str(wanted), cause=None)]:
            own = control.graph_dtype(first)
            if own not in (None, wanted):
                converted = Tensor(own, (), eagerly="number" if isinstance(first, Py) else "array")
                call.m.emit(MixedTypes(call.site, converted, wanted))


def _dtype(call: Invocation, operands: Sequence[Value]) -> str | None:
    m, row = call.m, call.row
    if not row:
        return None
    if declared := call.argument(row.dtype_parameter or "dtype"):
        return dtypes.named(declared)
    if call.last == "where" and len(call.placed) == 1:
        return "int64"
    if _is_strict(call) and call.last in ("fill", "range"):  # Python's numbers decide
        kinds = {shapes.describe(m, each, call.site).dtype for each in call.args[call.last == "fill" :]}
        return "float32" if "float32" in kinds else kinds.pop() if len(kinds) == 1 else None
    if not call.is_as_measured:
        return None
    tensors = [each for each in m.leaves(operands) if isinstance(each, Tensor)]
    given = [shapes.describe(m, each, call.site).dtype for each in operands]
    if _is_strict(call):  # what is not a tensor is converted to the dtype of one that is
        real = next((each.dtype for each in tensors if each.dtype and not each.eagerly), None)
        return dtypes.of_result(row, real or next(iter(given), None))
    return dtypes.of_result(row, given[0] if len(set(given)) == 1 and tensors else None)


@MODELS.of("Variable keras.Variable get_variable")
def variable(call: Invocation) -> Value:
    m = call.m
    m.work()
    m.emit(Creation(call.site, "variable"))
    initial = call.get(0, "initial_value", "initializer") or UNKNOWN
    described = shapes.describe(m, call.call(initial) if initial in call.callbacks() else initial, call.site)
    dtype = dtypes.named(call.get(None, "dtype")) if "dtype" in call.kwargs else described.dtype
    shape = described.shape
    if "shape" in call.kwargs and "keras" not in call.name and call.get(None, "shape"):
        shape = _declared_shape(call, None)
    return Tensor(dtype, shape, variable="keras" if "keras" in call.name else "tf", origin=call.site.at(call.site.node))


@MODELS.of("convert_to_tensor")
def _convert(call: Invocation) -> Value:
    value, wanted = call.first, dtypes.named(call.get(1, "dtype"))
    if isinstance(value, Tensor) and wanted and arithmetic.may_not_fit(value, wanted):
        call.m.emit(MixedTypes(call.site, value, wanted))
    return operation(call)


@MODELS.of("io.read_file io.write_file")
def _file(call: Invocation) -> Value:
    if call.last == "write_file":
        surroundings.change(call.m, surroundings.file(call.m, call.first), call.site)
    elif not call.tensors:  # with a constant path, the graph's optimiser reads the file once
        surroundings.freeze(call.m, surroundings.file(call.m, call.first), call.site)
    return operation(call)


@MODELS.of("ensure_shape")
def _ensure_shape(call: Invocation) -> Value:
    return replace(operation(call), shape=shapes.given(call.m, call.get(1, "shape"), call.site))


@MODELS.of("split unstack keras.ops.split keras.ops.unstack")
def _split(call: Invocation) -> Value:
    whole = shapes.describe(call.m, call.first, call.site)
    part, parts = operation(call), call.m.frozen(call.get(1, "num_or_size_splits", "num") or NONE)
    length = parts.length if isinstance(parts, Items) else parts
    axis = call.constant(2, "axis", default=0)
    if call.last == "unstack" and isinstance(axis, int):
        length = shapes.size(whole.dim(axis), call.site) if parts is NONE else parts
        call.m.need_number(length, call.site)
        if whole.rank:
            part.shape = tuple(dim for index, dim in enumerate(whole.shape) if index != axis % whole.rank)
    elif whole.rank and isinstance(axis, int):
        part.shape = tuple(None if index == axis % whole.rank else dim for index, dim in enumerate(whole.shape))
    if isinstance(length, Py) and length.known and length.kind == "int" and length.value <= MAX_ITEMS:
        return call.m.list_of([part] * length.value)
    return call.m.new_list(Items("list", None, part))


def _declared_shape(call: Invocation, position: int | None) -> Shape:
    listed = call.m.frozen(call.get(position, "shape") or NONE)
    sizes = listed.items if isinstance(listed, Items) else None
    free = Dynamic(call.site)
    shape = (Dynamic(call.site, rank_too=True), ...) if listed is NONE else ANY_SHAPE
    if sizes is not None:
        shape = tuple(free if isinstance(each, Py) and each.kind == "none" else shapes.as_dim(each) for each in sizes)
    return shape


@MODELS.of("TensorSpec RaggedTensorSpec SparseTensorSpec")
def _spec(call: Invocation) -> Value:
    m, shape = call.m, _declared_shape(call, 0)
    spec = m.instance("spec", call.name, call.site)
    m.poke(spec, CONTENT, Shaped(dtypes.named(call.get(1, "dtype") or Symbol("float32")), shape))
    return spec


@MODELS.of("TensorShape")
def _tensor_shape(call: Invocation) -> Value:
    listed = call.m.frozen(call.first)
    return replace(listed, kind="shape") if isinstance(listed, Items) else Items("shape", None, Py("int"))


@MODELS.of("is_tensor keras.ops.is_tensor")
def _is_tensor(call: Invocation) -> Value:
    kinds = sequence("tuple", [Symbol("tensorflow.Tensor"), Symbol("tensorflow.Variable")])
    return type_tests.outcome(call, lambda value: type_tests.is_instance(call.m, value, kinds))


@MODELS.of("keras.ops.shape")
def _keras_shape(call: Invocation) -> Value:
    value = shapes.describe(call.m, call.first, call.site)
    is_static = not any(isinstance(dim, Dynamic) for dim in value.shape)
    return shapes.static_shape(value, call.site) if is_static else Items("tuple", None, call.m.tensor("int32", ()))


def _to_numpy(call: Invocation) -> Value:
    value = shapes.describe(call.m, call.first, call.site)
    call.m.touch(call.leaves)
    if call.tensors:
        return Tensor(value.dtype, value.shape, True, eagerly="array", origin=call.site, cause=call.site)
    return call.m.array(value.dtype, value.shape)


@MODELS.of(_CONTEXTS)
def _context(call: Invocation) -> Value:
    return call.m.instance("opaque", call.name, call.site)


@MODELS.of("summary.record_if")
def _record_if(call: Invocation) -> Value:
    surroundings.choose(call.m, surroundings.RECORDING, call.first, call.site)
    return _context(call)


@MODELS.of("summary.experimental.set_step")
def _set_step(call: Invocation) -> Value:
    surroundings.choose(call.m, surroundings.SUMMARY_STEP, call.first, call.site)
    return NONE


def _setting(call: Invocation) -> Value:
    m = call.m
    if call.action:
        surroundings.change(m, surroundings.SETTINGS, call.site)
        return NONE
    surroundings.freeze(m, surroundings.SETTINGS, call.site)
    if call.last != "epsilon":
        return STR
    return FLOAT if m.peek(m.records, surroundings.SETTINGS) else constant(1e-7)


def _shown(call: Invocation) -> Value:
    call.m.work()
    if ".summary." in call.name:
        surroundings.freeze(call.m, surroundings.WRITER, call.site)
        surroundings.freeze(call.m, surroundings.RECORDING, call.site)
        step = call.get(2, "step")
        if step is None:
            surroundings.freeze(call.m, surroundings.SUMMARY_STEP, call.site)
        if isinstance(step, Tensor) and step.eagerly and step.dtype == "int32":
            call.m.emit(MixedTypes(call.site, step, "int64"))
    return NONE


@MODELS.of("autograph.experimental.do_not_convert")
def _unconverted(call: Invocation) -> Value:
    return Wrapped("unconverted", call.first) if call.args else Symbol(call.name)


MODELS["function"] = lambda call: wrappers.graph(call)
MODELS["custom_gradient"] = MODELS["keras.ops.custom_gradient"] = lambda call: Wrapped("gradient", call.first)
MODELS["recompute_grad"] = MODELS["Module.with_name_scope"] = lambda call: call.first
MODELS["executing_eagerly"] = lambda call: constant(call.m.trace is None)
MODELS["inside_function"] = lambda call: BOOL
MODELS["as_dtype"] = lambda call: call.first
MODELS["keras.backend.int_shape"] = lambda call: shapes.static_shape(
    shapes.describe(call.m, call.first, call.site), call.site
)
MODELS["GradientTape"] = MODELS["autodiff.ForwardAccumulator"] = lambda call: call.m.instance(
    "tape", call.name, call.site
)
