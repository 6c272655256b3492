"""Keras layers and models: building, calling, and the user's code that they reach."""

from __future__ import annotations

import re
from collections.abc import Sequence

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
    Tensor,
    Unknown,
    Value,
    Varying,
    constant,
)

BUILT, INNER, COMPILED, _WIDTH, _RETURNS_STATE, _OUTPUTS = (object() for _ in range(6))
_WEIGHTLESS = re.compile(
    r"Flatten|Reshape|Permute|Activation|\w*ReLU|ELU|Softmax|\w*Pool(ing)?\dD|Add|Subtract|Multiply|Average|Maximum|Minimum"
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
            m.poke(model, INNER, m.peek(call.first, INNER) or sequence("list", []))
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
    inner = [each for each in call.leaves if isinstance(each, Instance) and each.kind == "layer"] + call.callbacks()
    if name == "Sequential":
        listed = m.frozen(call.get(0, "layers") or sequence("list", []))
        inner = [
            each
            for each in (members(listed) if isinstance(listed, Items) else [listed])
            if not isinstance(each, Tensor)
        ]
    elif outputs:
        inner = list(dict.fromkeys(each for output in outputs for each in output.layers or ()))
        m.poke(layer, _OUTPUTS, m.frozen(call.get(1, "outputs") or UNKNOWN))
    m.poke(layer, INNER, Items("list", tuple(dict.fromkeys(inner))))
    if width := call.get(0 if name == "Dense" else None, "units"):
        m.poke(layer, _WIDTH, width)
    if call.get(None, "return_state") or name.endswith("Cell"):
        m.poke(layer, _RETURNS_STATE, TRUE)
    if "input_shape" in call.kwargs or "input_dim" in call.kwargs or name == "InputLayer":
        m.poke(layer, "input_shape", UNKNOWN)
    if outputs or (
        name == "Sequential" and inner and isinstance(inner[0], Instance) and m.peek(inner[0], "input_shape")
    ):
        _build_all(m, layer, call.site)


def _build_all(m: Machine, model: Instance, site: Site) -> None:
    """A model that knows its input builds at once."""
    if m.trace:
        m.emit(Creation(site, "layer", model))
    else:
        with m.playing("graph"):
            apply(m, model, [objects.tensor_or_several(m.tensor("float32"))], {}, site)
    m.poke(model, BUILT, TRUE)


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
    build(m, layer, [_shapes_of(m, first, site)], site)
    m.read(layer, CONTENT, site.node)
    m.work(0 if layer.cls else _OPERATIONS_PER_LAYER)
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
    name, inner = symbols.last(layer.library), m.frozen(m.peek(layer, INNER) or sequence("list", []))
    given = first if isinstance(first, Shaped) else Shaped()
    value = first
    parts = inner.items or () if isinstance(inner, Items) else ()
    if m.peek(layer, _OUTPUTS):  # a functional model's layers are built, so only the user's code in them is news
        m.work(_OPERATIONS_PER_LAYER * len(parts))
        parts = tuple(each for each in parts if _holds_user_code(m, each))
    for listed in parts:
        for each in (option for option in options(listed) if not isinstance(option, Tensor)):
            is_chained = name in ("Sequential", "Lambda")
            value = calls.call(
                m,
                each,
                [value if is_chained else objects.tensor_or_several(m.tensor("float32"))],
                {} if isinstance(each, Instance) else {calls.REST: m.tensor()},
                site,
            )
    if name in ("Sequential", "Lambda") and value is not first and not isinstance(value, Unknown):
        return value
    result = m.tensor(
        None if "Lookup" in name or "Vectorization" in name else "float32", _output_shape(m, layer, name, given)
    )
    outputs = m.peek(layer, _OUTPUTS)
    if isinstance(outputs, Items):
        return m.list_of([result] * len(members(outputs)))
    if m.peek(layer, _RETURNS_STATE):
        return Items("tuple", None, result)
    if isinstance(outputs, Tensor) or (
        layer.library and name not in ("Model", "Bidirectional", "RNN", "MultiHeadAttention", "KerasLayer")
    ):
        return result
    return objects.tensor_or_several(result)


def _holds_user_code(m: Machine, layer: Value) -> bool:
    if not isinstance(layer, Instance) or layer.cls or m.peek(layer, CONTENT):
        return True
    inner = m.peek(layer, INNER)
    return isinstance(inner, Items) and bool(inner.items)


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
            inner = m.peek(layer, INNER)
            is_listed = symbols.last(layer.library) == "Sequential" and isinstance(inner, Items) and inner.items
            return (
                m.list_of(members(inner))
                if is_listed and isinstance(inner, Items)
                else m.new_list(Items("list", None, layer))
            )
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
            inner = m.peek(layer, INNER)
            added = () if isinstance(call.first, Tensor) else (call.first,)
            m.poke(
                layer,
                INNER,
                Items("list", tuple(dict.fromkeys((*(members(inner) if isinstance(inner, Items) else ()), *added)))),
            )
            if (
                not added
                or (isinstance(call.first, Instance) and m.peek(call.first, "input_shape"))
                or m.peek(layer, BUILT)
            ):
                _build_all(m, layer, site)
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
