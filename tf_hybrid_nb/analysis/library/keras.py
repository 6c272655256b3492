"""Keras layers and models: building, calling, and the user's code that they reach."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tf_hybrid_nb.analysis import attributes, calls
from tf_hybrid_nb.analysis.events import AttributeRead, Creation
from tf_hybrid_nb.analysis.lattice import members, options, primary, sequence
from tf_hybrid_nb.analysis.library import dtypes, objects, shapes, symbols
from tf_hybrid_nb.analysis.library.invocation import Invocation
from tf_hybrid_nb.analysis.machine import Machine
from tf_hybrid_nb.analysis.source import Site
from tf_hybrid_nb.analysis.values import (
    ANY_SHAPE,
    BOOL,
    CONTENT,
    NONE,
    STR,
    TRUE,
    UNKNOWN,
    Array,
    Dynamic,
    Instance,
    Items,
    ListObject,
    Method,
    Py,
    Shape,
    Shaped,
    Symbol,
    Table,
    Tensor,
    Unknown,
    Value,
    Varying,
    constant,
)

BUILT, INNER, COMPILED, _WIDTH, _RETURNS_STATE, _OUTPUTS, _RESULTS, _OWNERS = (object() for _ in range(8))
_MAY_GIVE_SEVERAL = ("Model", "Bidirectional", "RNN", "MultiHeadAttention", "KerasLayer")
_WEIGHTLESS = re.compile(
    r"Flatten|Reshape|Permute|Activation|\w*ReLU|ELU|Softmax|\w*Pool(ing)?\dD|Add|Subtract|Multiply|Average|"
    r"Maximum|Minimum"
    r"|Concatenate|Dot|Lambda|ZeroPadding\dD|Cropping\dD|UpSampling\dD|RepeatVector|Rescaling|Resizing|Masking|Identity"
    r"|InputLayer|Sequential|Model|Layer|CenterCrop|Attention|UnitNormalization|CategoryEncoding"
)
_KEEPS_SHAPE = re.compile(r"\w*Normalization|\w*Dropout\w*|Activation|\w*ReLU|Softmax|Rescaling|GaussianNoise")
_VARIABLE_LISTS = (
    "trainable_variables",
    "trainable_weights",
    "variables",
    "weights",
    "non_trainable_variables",
    "non_trainable_weights",
)
_TRAINING = ("fit", "evaluate", "train_on_batch", "test_on_batch", "fit_generator")
_OPERATIONS_PER_LAYER = 4


def call(call: Invocation) -> Value | None:
    m, name = call.m, re.sub(r"^tf_keras\.", "keras.", call.name)
    if name in ("keras.Input", "keras.layers.Input"):
        shape = shapes.given(m, call.get(0, "shape"), call.site)
        return Tensor(dtypes.named(call.get(None, "dtype")) or "float32", (None, *shape), layers=())
    if name.startswith("keras.datasets."):
        pair = sequence("tuple", [m.array("uint8" if re.search("mnist|cifar", name) else None), m.array()])
        return sequence("tuple", [pair, pair]) if call.last == "load_data" else UNKNOWN
    if call.last in ("load_model", "clone_model", "model_from_json") or (
        ".applications." in name and call.last[0].isupper()
    ):
        model = objects.ready_made(m, "layer", call.site)
        m.emit(Creation(call.site, "layer", model))
        if call.last == "clone_model" and isinstance(call.first, Instance):
            model.library = call.first.library
            contain(m, model, inner(m, call.first))
        return model
    if call.last in ("to_categorical", "pad_sequences", "img_to_array"):
        return m.tensor() if call.tensors else m.array("int32" if call.last == "pad_sequences" else None)
    if call.last == "register_keras_serializable":
        return Symbol("abc.abstractmethod")
    if call.last == "get" and name.startswith(("keras.activations", "keras.initializers")):
        return call.first if call.callbacks() else Symbol(f"{name}_result")
    if (
        re.match(r"keras\.(utils|saving|preprocessing|mixed_precision|config|backend\.clear)", name)
        and "dataset" not in call.last
    ):
        return STR if call.last == "get_file" else m.instance("opaque", call.name, call.site)
    return None


def initialise(call: Invocation, layer: Instance) -> None:
    m, name = call.m, symbols.last(layer.library)
    if re.search("Dropout|Random|Gaussian", name) and is_keras_3(layer):
        m.emit(Creation(call.site, "layer", layer))  # its seed generator has a variable
    outputs = [each for each in call.leaves if isinstance(each, Tensor) and each.layers is not None]
    parts = [each for each in call.leaves if isinstance(each, Instance) and each.kind == "layer"] + call.callbacks()
    if name == "Sequential":
        listed = m.frozen(call.get(0, "layers") or sequence("list", []))
        parts = list(members(listed)) if isinstance(listed, Items) else [listed]
    elif outputs:
        parts = [each for output in outputs for each in output.layers or ()]
        m.poke(layer, _OUTPUTS, m.frozen(call.get(1, "outputs") or UNKNOWN))
    if parts:
        contain(m, layer, parts)
    if width := call.get(0 if name == "Dense" else None, "units"):
        m.poke(layer, _WIDTH, width)
    if call.get(None, "return_state") or name.endswith("Cell"):
        m.poke(layer, _RETURNS_STATE, TRUE)
    if "input_shape" in call.kwargs or "input_dim" in call.kwargs or name == "InputLayer":
        m.poke(layer, "input_shape", UNKNOWN)
    if outputs or (name == "Sequential" and parts and _declares_input(m, parts[0])):
        _build_all(m, layer, call.site)


def _declares_input(m: Machine, first: Value) -> bool:
    return isinstance(first, Tensor) or (isinstance(first, Instance) and m.peek(first, "input_shape") is not None)


def _build_all(m: Machine, model: Instance, site: Site) -> None:
    """A model that knows its input builds at once."""
    if m.trace:
        m.emit(Creation(site, "layer", model))
    else:
        with m.playing("graph"):
            apply(m, model, [objects.tensor_or_several(m.tensor("float32"))], {}, site)
    m.poke(model, BUILT, TRUE)


def _build_added(m: Machine, model: Instance, added: Value, site: Site) -> None:
    m.poke(model, BUILT, TRUE)
    if isinstance(added, Instance) and added.kind == "layer":
        _build_all(m, added, site)


def is_keras_3(instance: Instance) -> bool:
    return instance.library.startswith("keras.")


def build(m: Machine, layer: Instance, args: Sequence[Value], site: Site) -> None:
    if m.peek(layer, BUILT):
        return
    m.poke(layer, BUILT, TRUE)
    if own := attributes.own_attribute(m, layer, "build", site):
        with m.within(building=True):
            calls.call(m, own, args, {}, site)
    elif not _WEIGHTLESS.fullmatch(symbols.last(layer.library)):
        m.emit(Creation(site, "layer", layer))


def _as_input(m: Machine, value: Value, depth: int = 0) -> Value:
    """Keras converts arrays, and casts floats to its own dtype."""
    chosen = primary(value)
    if isinstance(chosen, Tensor) and chosen.vague:
        return objects.tensor_or_several(m.tensor())
    if isinstance(chosen, Shaped):
        return m.tensor("float32" if dtypes.is_float(chosen.dtype) else chosen.dtype, chosen.shape)
    content = m.frozen(chosen)
    if isinstance(content, Items) and content.items is not None and content.kind != "shape" and depth < 3:
        converted = sequence(content.kind, [_as_input(m, each, depth + 1) for each in content.items], content)
        return m.new_list(converted) if isinstance(chosen, ListObject) else converted
    is_data = isinstance(chosen, Unknown) and depth == 0 and not chosen.assumed
    return objects.tensor_or_several(m.tensor()) if is_data else value


def apply(m: Machine, layer: Instance, args: Sequence[Value], kwargs: dict[str, Value], site: Site) -> Value:
    """`layer(x)`."""
    symbolic = [each for each in m.leaves(args) if isinstance(each, Tensor) and each.layers is not None]
    inputs = [_as_input(m, each) for each in args]
    if symbolic:  # the functional API
        if not m.trace:
            with m.playing("graph"):
                apply(m, layer, inputs, kwargs, site)
        return Tensor(
            "float32", layers=tuple(dict.fromkeys((*(x for each in symbolic for x in each.layers or ()), layer)))
        )
    first = primary(inputs[0] if inputs else next(iter(kwargs.values()), UNKNOWN))
    if not m.peek(layer, BUILT):
        build(m, layer, [_shapes_of(m, first, site)], site)
    m.read(layer, CONTENT, site.node)
    m.work(0 if layer.cls else _OPERATIONS_PER_LAYER)
    if _is_plain(m, layer):
        return _forward(m, layer, first, site)
    # Keras 3 does not have AutoGraph convert the code that a layer runs.
    with m.within(autograph=m.context.autograph and not is_keras_3(layer)):
        if own := attributes.own_attribute(m, layer, "call", site):
            return calls.call(m, own, inputs, kwargs, site)
        return _forward(m, layer, first, site)


def _shapes_of(m: Machine, value: Value, site: Site) -> Value:
    content = m.frozen(value)
    if isinstance(content, Items) and content.items is not None:
        return sequence("tuple", [_shapes_of(m, each, site) for each in content.items])
    shape = content.shape if isinstance(content, Shaped) else ANY_SHAPE
    return shapes.static_shape(
        Shaped(None, tuple(None if isinstance(dim, Dynamic | Varying) else dim for dim in shape)), site
    )


def _forward(m: Machine, layer: Instance, first: Value, site: Site) -> Value:
    """What one of Keras's own layers or models does."""
    name, given = symbols.last(layer.library), first if isinstance(first, Shaped) else Shaped()
    parts = inner(m, layer)
    if parts and (known := _remembered(m, layer, given, len(parts))):
        return known
    value = _through(m, layer, parts, first, site)
    if name not in ("Sequential", "Lambda") or value is first or isinstance(value, Unknown):
        value = _output(m, layer, name, given)
    if parts and isinstance(value, Tensor) and all(_is_plain(m, each) for each in parts):
        m.poke(layer, _RESULTS, Table((*m.rows(layer, _RESULTS), (given.rank, value))))
    return value


def _remembered(m: Machine, model: Instance, given: Shaped, layers: int) -> Tensor | None:
    """Once a model with none of the user's code has run, walking its layers again shows nothing new."""
    for rank, result in m.rows(model, _RESULTS):
        if rank == given.rank:
            m.work(_OPERATIONS_PER_LAYER * layers)
            shape = (given.dim(0), *result.shape[1:]) if result.rank else shapes.keeping_first(given)
            return replace(m.tensor(result.dtype, shape), vague=result.vague)
    return None


def _through(m: Machine, layer: Instance, parts: Sequence[Value], first: Value, site: Site) -> Value:
    is_chained = symbols.last(layer.library) in ("Sequential", "Lambda")
    if m.peek(layer, _OUTPUTS):  # a functional model's layers are built, so only the user's code in them is news
        m.work(_OPERATIONS_PER_LAYER * len(parts))
        parts = [each for each in parts if not _is_plain(m, each)]
    value = first
    for each in parts:
        given = value if is_chained else objects.tensor_or_several(m.tensor("float32"))
        value = calls.call(m, each, [given], {} if isinstance(each, Instance) else {calls.REST: m.tensor()}, site)
    return value


def _is_plain(m: Machine, layer: Value) -> bool:
    return isinstance(layer, Instance) and not layer.cls and not inner(m, layer)


def inner(m: Machine, layer: Instance) -> tuple[Value, ...]:
    """The layers and the user's functions that a layer calls."""
    return m.rows(layer, INNER)


def contain(m: Machine, layer: Instance, parts: Iterable[Value]) -> None:
    listed = [each for part in parts for each in options(part) if not isinstance(each, Tensor)]
    m.poke(layer, INNER, Table(tuple(dict.fromkeys((*inner(m, layer), *listed)))))
    m.poke(layer, _RESULTS, Table(()))
    for each in listed:
        if isinstance(each, Instance) and each is not layer:
            m.poke(each, _OWNERS, Table((*m.rows(each, _OWNERS)[-3:], layer)))


def reconfigure(m: Machine, layer: Instance, value: Value, site: Site, depth: int = 0) -> None:
    """A change such as `trainable` changes each model that holds the layer."""
    m.poke(layer, CONTENT, value, site)
    for owner in m.rows(layer, _OWNERS) if depth < 4 else ():
        reconfigure(m, owner, value, site, depth + 1)


def _output(m: Machine, layer: Instance, name: str, given: Shaped) -> Value:
    dtype = None if "Lookup" in name or "Vectorization" in name else "float32"
    result, outputs = m.tensor(dtype, _output_shape(m, layer, name, given)), m.peek(layer, _OUTPUTS)
    if isinstance(outputs, Items):
        return m.list_of([result] * len(members(outputs)))
    if m.peek(layer, _RETURNS_STATE):
        return Items("tuple", None, result)
    result.vague = name in _MAY_GIVE_SEVERAL and not isinstance(outputs, Tensor)
    return result


def _output_shape(m: Machine, layer: Instance, name: str, given: Shaped) -> Shape:
    if name == "Dense" and given.rank:
        return (*given.shape[:-1], shapes.as_dim(m.peek(layer, _WIDTH) or UNKNOWN))
    if name == "Flatten":
        return given.dim(0), None
    if name == "Embedding" and given.rank is not None:
        return (*given.shape, None)
    return given.shape if _KEEPS_SHAPE.fullmatch(name) else shapes.keeping_first(given)


def assumed_call(m: Machine, args: Sequence[Value]) -> Value:
    """A callable that comes from a parameter of a function that nobody calls is taken to be TensorFlow's."""
    if not m.tensors(args):
        return Unknown(m.trace is not None, True)
    m.work(_OPERATIONS_PER_LAYER)
    return objects.tensor_or_several(m.tensor())


def attribute(m: Machine, layer: Instance, name: str, site: Site) -> Value | None:
    variable = Tensor("float32", variable="keras" if is_keras_3(layer) else "tf")
    if name in _VARIABLE_LISTS:
        m.read(layer, CONTENT, site.node)
        if layer.kind == "layer" and not m.peek(layer, BUILT):
            m.emit(AttributeRead(site, layer, name))
        return m.new_list(Items("list", None, variable))
    match name:
        case "kernel" | "bias" | "embeddings" | "gamma" | "beta" | "moving_mean" | "moving_variance":
            return variable
        case "losses":
            return m.new_list(Items("list", None, m.tensor("float32", ())))
        case "layers" | "submodules":
            is_listed = symbols.last(layer.library) == "Sequential" and inner(m, layer)
            return m.list_of(inner(m, layer)) if is_listed else m.new_list(Items("list", None, layer))
        case "metrics":
            return m.new_list(Items("list", None, objects.ready_made(m, "metric", site)))
        case "optimizer" | "compiled_metrics":
            return objects.ready_made(m, "optimizer" if name == "optimizer" else "metric", site)
        case "loss" | "compiled_loss" | "activation":
            return objects.ready_made(m, "loss", site)
        case "input" | "output" | "inputs" | "outputs":
            return Tensor("float32", layers=(layer,))
        case "built":
            return constant(bool(m.peek(layer, BUILT))) if not m.trace or not m.is_outer(layer) or layer.cls else BOOL
        case "name" | "dtype" | "compute_dtype":
            return STR
        case "trainable":
            return BOOL
        case "units" | "filters":
            return Py("int")
        case "predict" | "fit" | "call" | "__call__" | "evaluate":
            return Method(layer, name)
    return None


def method(call: Invocation, layer: Instance) -> Value | None:
    m, name, site = call.m, call.name, call.site
    match name:
        case "__call__":
            return apply(m, layer, call.args, call.kwargs, site)
        case "call":
            m.work(_OPERATIONS_PER_LAYER)
            return _forward(m, layer, call.first, site)
        case "add":
            contain(m, layer, [call.first])
            if _declares_input(m, call.first) or m.peek(layer, BUILT):
                _build_added(m, layer, call.first, site)
            return NONE
        case "add_weight" | "add_variable":
            m.work()
            m.emit(Creation(site, "variable"))
            dtype = dtypes.named(call.get(None, "dtype")) if "dtype" in call.kwargs else "float32"
            return Tensor(
                dtype, shapes.given(m, call.get(None, "shape"), site), variable="keras" if is_keras_3(layer) else "tf"
            )
        case "build":
            if not m.frame.function or m.frame.function.definition.short_name != "build":
                _build_all(m, layer, site)
            return NONE
        case "compile":
            m.poke(
                layer,
                COMPILED,
                sequence(
                    "list",
                    [
                        each
                        for each in call.leaves
                        if each in call.callbacks()
                        or (isinstance(each, Instance) and each.cls and each.kind != "optimizer")
                    ],
                ),
            )
            if isinstance(optimizer := call.get(0, "optimizer"), Instance):
                m.poke(layer, "optimizer", optimizer, site)
            return NONE
        case "predict" | "predict_on_batch":
            m.work(_OPERATIONS_PER_LAYER)
            return _predicted(call, layer)
        case "get_weights":
            m.work()
            array = (
                Tensor("float32", symbolic=True, eagerly="array", origin=site, cause=site)
                if m.trace
                else m.array("float32")
            )
            return m.new_list(Items("list", None, array))
        case "get_layer":
            return layer
        case "compute_loss" | "set_weights" | "add_loss":
            m.work()
            return m.tensor("float32", ())
        case "summary" | "save" | "save_weights" | "load_weights" | "adapt" | "export":
            return NONE
        case "count_params":
            return Py("int")
        case "get_config" | "train_step" | "test_step":
            return m.new_dict({CONTENT: UNKNOWN})
    return _train(call, layer) if name in _TRAINING else None


def _predicted(call: Invocation, model: Instance) -> Value:
    m = call.m
    if m.trace:
        outputs = apply(m, model, [call.first], {}, call.site)
    else:
        with m.playing("graph"):
            outputs = apply(
                m, model, [call.first if not isinstance(call.first, Instance) else m.tensor()], {}, call.site
            )
    result = primary(outputs)
    described = result if isinstance(result, Shaped) else Shaped("float32")
    if m.trace:
        return Tensor(described.dtype, described.shape, True, eagerly="array", origin=call.site, cause=call.site)
    return m.array(described.dtype, described.shape)


def _train(call: Invocation, model: Instance) -> Value:
    """Keras compiles the model, its loss and its metrics into a graph."""
    m = call.m
    m.touch(call.leaves)
    m.log.symbols.add(f"keras.Model.{call.name}")
    if not m.trace:
        with m.playing("graph"):
            step = attributes.own_attribute(
                m, model, "train_step" if "fit" in call.name or "train" in call.name else "test_step", call.site
            )
            batch = call.first
            if step:
                call.call(step, objects.tensor_or_several(m.tensor()))
            else:
                apply(
                    m,
                    model,
                    [_as_input(m, batch) if isinstance(batch, Array | Tensor | ListObject) else m.tensor()],
                    {},
                    call.site,
                )
            compiled = m.peek(model, COMPILED)
            for each in members(compiled) if isinstance(compiled, Items) else ():
                call.call(each, m.tensor(), m.tensor("float32"))
    return (
        m.instance("opaque", "keras.callbacks.History", call.site) if call.name == "fit" else m.unknown_from(call.args)
    )
