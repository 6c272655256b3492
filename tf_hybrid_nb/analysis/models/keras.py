"""The functions of Keras, and the attributes and methods of its layers and models."""

from __future__ import annotations

import re
from dataclasses import replace

from tf_hybrid_nb.analysis.domain import dtypes, surroundings, symbols
from tf_hybrid_nb.analysis.domain.events import AttributeRead, Creation, LeakedLoss
from tf_hybrid_nb.analysis.domain.lattice import members, primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    BOOL,
    CONTENT,
    MANY,
    NONE,
    STR,
    UNKNOWN,
    VARIABLE_COUNT,
    Array,
    Instance,
    Items,
    ListObject,
    Method,
    Py,
    Symbol,
    Tensor,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.analysis.models import freezing, keras_runs, layers, objects, precision, shapes, wrappers
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

_LOSS = object()
# After these, a layer has other Python attributes, variables or tables than a trace saw.
_RECONFIGURING = ("adapt", "enable_lora", "quantize", "pop", "set_vocabulary", "finalize_state")
_HOOK = re.compile(r"on_(train_|test_|predict_)?(batch_|epoch_)?(begin|end)")
VARIABLE_LISTS = (
    "trainable_variables",
    "trainable_weights",
    "variables",
    "weights",
    "non_trainable_variables",
    "non_trainable_weights",
)
_TRAINING = ("fit", "evaluate", "train_on_batch", "test_on_batch", "fit_generator")


def call(call: Invocation) -> Value | None:
    m, name = call.m, call.name.removeprefix("tf_")
    if call.last in ("run_functions_eagerly", "experimental_run_functions_eagerly"):
        keras_runs.switch_all(call)
    if not name.startswith("keras."):
        return None
    if name in ("keras.Input", "keras.layers.Input"):
        shape = shapes.given(m, call.get(0, "shape"), call.site)
        return Tensor(dtypes.named(call.get(None, "dtype")) or precision.floatx(m), (None, *shape), layers=())
    if name.startswith("keras.datasets."):
        pair = sequence("tuple", [m.array("uint8" if re.search("mnist|cifar", name) else None), m.array()])
        return sequence("tuple", [pair, pair]) if call.last == "load_data" else UNKNOWN
    if call.row and call.row.result == "keras.Model" and call.row.role is None:  # loaded, cloned or downloaded
        model = objects.ready_made(m, "layer", call.site)
        m.emit(Creation(call.site, "layer", model))
        if call.last == "clone_model" and isinstance(call.first, Instance):
            model.library = call.first.library
            layers.contain(m, model, layers.inner(m, call.first))
        return model
    if call.name == "keras.utils.to_categorical" and not isinstance(primary(call.first), Tensor):
        return m.array("float64" if isinstance(primary(call.first), (Array, Py)) else None)
    if call.last == "register_keras_serializable":
        return Symbol("abc.abstractmethod")
    if call.last == "get" and not isinstance(call.first, (Py, Unknown)):  # it is no name to look up
        return call.first
    return None


def attribute(m: Machine, layer: Instance, name: str, site: Site) -> Value | None:
    variable = Tensor(precision.floatx(m), variable="keras" if layers.is_keras_3(layer) else "tf")
    if name in VARIABLE_LISTS:
        m.read(layer, CONTENT, site.node)
        freezing.read(m, layer, site.node)
        if layer.kind == "layer" and not m.peek(layer, layers.BUILT):
            m.emit(AttributeRead(site, layer, name))
        listed = Items("tuple" if layer.kind == "module" else "list", None, variable, VARIABLE_COUNT)
        return listed if layer.kind == "module" else m.new_list(listed)
    match name:
        case "kernel" | "bias" | "embeddings" | "gamma" | "beta" | "moving_mean" | "moving_variance":
            return variable
        case "losses":
            for caller, added in () if m.trace else m.rows(m.records, layers.ADDED_LOSS):
                if caller not in m.callers:
                    m.log.between.append((caller, LeakedLoss(added, site)))
            return m.new_list(Items("list", None, m.tensor(precision.floatx(m), ())))
        case "layers" | "submodules":
            is_listed = symbols.last(layer.library) == "Sequential" and layers.inner(m, layer)
            return m.list_of(layers.inner(m, layer)) if is_listed else m.new_list(Items("list", None, layer))
        case "metrics":
            return m.new_list(Items("list", None, objects.ready_made(m, "metric", site)))
        case "optimizer" | "compiled_metrics":
            return objects.ready_made(m, "optimizer" if name == "optimizer" else "metric", site)
        case "loss" | "compiled_loss" | "activation":
            compiled = m.read(layer, _LOSS if name != "activation" else CONTENT, site.node)
            return compiled if isinstance(compiled, Instance) else objects.ready_made(m, "loss", site)
        case "input" | "output" | "inputs" | "outputs":
            return Tensor(precision.floatx(m), layers=(layer,))
        case "built":
            return (
                constant(bool(m.peek(layer, layers.BUILT)))
                if not m.trace or not m.is_outer(layer) or layer.cls
                else BOOL
            )
        case "name" | "dtype" | "compute_dtype":
            return STR
        case "trainable":
            freezing.read(m, layer, site.node)
            return BOOL
        case "units" | "filters":
            return Py("int")
        case "predict" | "fit" | "call" | "__call__" | "evaluate":
            return Method(layer, name)
    return None


def method(call: Invocation, layer: Instance) -> Value | None:
    m, name, site = call.m, call.name, call.site
    if name in _RECONFIGURING and not m.trace:
        layers.reconfigure(m, layer, Unknown(), site)
    elif name in ("set_weights", "load_weights", *_TRAINING):
        surroundings.change(m, surroundings.VARIABLES, site)
    elif name == "compute_loss":
        objects.check_loss(m, m.read(layer, _LOSS, site.node), call.get(2, "y_pred"), site)
    match name:
        case "__call__":
            return layers.apply(m, layer, call.args, call.kwargs, site)
        case "call":
            m.work(layers.OPERATIONS_PER_LAYER)
            return layers.forward(m, layer, call.first, site)
        case "add":
            layers.contain(m, layer, [call.first])
            layers.reconfigure(m, layer, call.first, site)
            if layers.declares_input(m, call.first) or m.peek(layer, layers.BUILT):
                layers.build_added(m, layer, call.first, site)
            return NONE
        case "add_weight" | "add_variable":
            m.work()
            m.emit(Creation(site, "variable"))
            dtype = dtypes.named(call.get(None, "dtype")) if "dtype" in call.kwargs else precision.floatx(m)
            return Tensor(
                dtype,
                shapes.given(m, call.get(None, "shape"), site),
                variable="keras" if layers.is_keras_3(layer) else "tf",
            )
        case "build":
            if not m.frame.function or m.frame.function.definition.short_name != "build":
                layers.build_all(m, layer, site)
            return NONE
        case "compile":
            m.poke(
                layer,
                keras_runs.COMPILED,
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
            keras_runs.compiled(call, layer)
            m.poke(layer, _LOSS, call.get(1, "loss") or NONE, site)
            if isinstance(optimizer := call.get(0, "optimizer"), Instance):
                m.poke(layer, "optimizer", optimizer, site)
            return NONE
        case "predict" | "predict_on_batch":
            with keras_runs.recorded(call, layer) as results:
                m.work(layers.OPERATIONS_PER_LAYER)
                results.append(_outputs(call, layer))
            return _predicted(call, results[0])
        case "get_weights":
            m.work()
            array = (
                Tensor(precision.floatx(m), symbolic=True, eagerly="array", origin=site, cause=site)
                if m.trace
                else m.array(precision.floatx(m))
            )
            return m.new_list(Items("list", None, array))
        case "get_layer":
            return layer
        case "compute_loss" | "set_weights" | "add_loss":
            if name == "add_loss":
                layers.note_added_loss(m, site)
            m.work()
            return m.tensor(precision.floatx(m), ())
        case "summary" | "save" | "save_weights" | "load_weights" | "adapt" | "export":
            return NONE
        case "get_vocabulary":
            return m.new_list(Items("list", None, Py("str", varies=MANY)))
        case "vocabulary_size":
            return Tensor("int64", (), True, eagerly="number", origin=site) if m.trace else Py("int")
        case "count_params":
            return Py("int")
        case "get_config" | "train_step" | "test_step":
            return m.new_dict({CONTENT: UNKNOWN})
    if name not in _TRAINING:
        return None
    with keras_runs.recorded(call, layer):
        return _train(call, layer)


def _outputs(call: Invocation, model: Instance) -> Value:
    m = call.m
    if m.trace:
        outputs = layers.apply(m, model, [call.first], {}, call.site)
    else:
        with m.playing("graph"):
            data = call.first if not isinstance(call.first, Instance) else m.tensor()
            outputs = layers.apply(m, model, [data], {}, call.site)
            if keras_runs.switches(m, model):
                layers.apply(m, model, [keras_runs.batch_of(m, model, data, call.site)], {}, call.site)
    return outputs


def _predicted(call: Invocation, outputs: Value) -> Value:
    m = call.m
    listed = m.frozen(primary(outputs))
    if isinstance(listed, Items) and listed.items is not None:
        return m.list_of(_as_array(call, each) for each in listed.items)
    return _as_array(call, listed)


def _as_array(call: Invocation, output: Value) -> Value:
    described = output if isinstance(output, Tensor) else Tensor(precision.floatx(call.m), vague=True)
    if not call.m.trace:
        return call.m.array(described.dtype, described.shape)
    return replace(described, symbolic=True, eagerly="array", origin=call.site, cause=call.site)


def _run_hooks(call: Invocation, model: Instance) -> None:
    """What the user's callbacks change, a graph that was traced before does not see."""
    m = call.m
    for callback in m.leaves([call.get(None, "callbacks") or NONE]):
        if not isinstance(callback, Instance) or not callback.cls:
            continue
        m.poke(callback, "model", model, callback.site)
        for name in dict.fromkeys(key for cls in callback.cls.mro for key in cls.slots if _HOOK.fullmatch(str(key))):
            counter = [Py("int", varies=MANY)] if "batch" in str(name) or "epoch" in str(name) else []
            logs = m.new_dict({CONTENT: Py("float", varies=MANY)})
            call.call(m.interpreter.own_attribute(m, callback, str(name), call.site), *counter, logs)


def _run_step(call: Invocation, model: Instance) -> None:
    m, trains = call.m, call.name.startswith(("fit", "train"))

    def batch(data: Value) -> Value:
        return keras_runs.batch_of(m, model, data, call.site)

    with m.playing("graph"), m.within(tape=trains):
        if step := m.interpreter.own_attribute(m, model, "train_step" if trains else "test_step", call.site):
            call.call(step, batch(objects.tensor_or_several(m.tensor())))
        else:
            is_data = isinstance(call.first, (Array, Tensor, ListObject))
            mode: dict[str, Value] = {"training": constant(trains)} if _takes_mode(m, model, call.site) else {}
            layers.apply(
                m, model, [batch(layers.as_input(m, model, call.first) if is_data else m.tensor())], mode, call.site
            )
        compiled = m.peek(model, keras_runs.COMPILED)
        for each in members(compiled) if isinstance(compiled, Items) else ():
            call.call(each, batch(m.tensor()), batch(m.tensor(precision.floatx(m))))


def _takes_mode(m: Machine, model: Instance, site: Site) -> bool:
    """Whether a model that runs eagerly has a `call` of its own that asks if it is training."""
    own = m.interpreter.own_attribute(m, model, "call", site) if keras_runs.switches(m, model) else None
    function = wrappers.innermost(own) if own else None
    return function is not None and "training" in function.definition.parameters


def _train(call: Invocation, model: Instance) -> Value:
    """Keras compiles the model, its loss and its metrics into a graph."""
    m = call.m
    m.touch(call.leaves)
    m.log.symbols.add(f"keras.Model.{call.name}")
    if not m.trace:
        _run_step(call, model)
        with m.playing("py_function"):
            _run_hooks(call, model)
        if keras_runs.switches(m, model):  # an eager step sees what the callbacks have changed
            _run_step(call, model)
    return (
        m.instance("opaque", "keras.callbacks.History", call.site) if call.name == "fit" else m.unknown_from(call.args)
    )
