"""Instances of libraries' classes, by kind: making them, their attributes and their methods."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import dtypes, surroundings, symbols
from tf_hybrid_nb.analysis.domain.events import Creation, MixedTypes
from tf_hybrid_nb.analysis.domain.lattice import element, members, options, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    CONTENT,
    NONE,
    REST,
    TRUE,
    UNKNOWN,
    DictObject,
    Dynamic,
    Instance,
    Items,
    ListObject,
    Method,
    Py,
    Returned,
    Shaped,
    Symbol,
    Tensor,
    Unknown,
    Value,
    Wrapped,
)
from tf_hybrid_nb.analysis.models import (
    arrays,
    callbacks,
    datasets,
    dispatch,
    distributions,
    hosts,
    keras,
    layers,
    logits,
    optimizers,
    precision,
    shapes,
    tensors,
)
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.knowledge.row import Trait
from tf_hybrid_nb.syntax.source import Site

_CLASSES = {
    "layer": "keras.Model",
    "optimizer": "keras.optimizers.Optimizer",
    "metric": "keras.metrics.Metric",
    "loss": "keras.losses.Loss",
    "dataset": "tensorflow.data.Dataset",
    "iterator": "tensorflow.data.Iterator",
}
_REDUCES, _FROM_TENSORS, _FROM_LOGITS, _ELEMENTS = (object() for _ in range(4))
_CONFIGURABLE = ("optimizer", "loss", "metric", "tensorflow")  # a trace keeps their Python attributes


def kind_of(library: str) -> str:
    """That of an instance of the user's class that extends this one."""
    row = knowledge.lookup(library)
    return row.role if row and row.role and symbols.family(library) == "tensorflow" else "object"


def has(instance: Instance, trait: Trait) -> bool:
    row = knowledge.lookup(instance.library)
    return row is not None and trait in row.traits


def tensor_or_several(tensor: Tensor) -> Tensor:
    return replace(tensor, vague=True)


def ready_made(m: Machine, kind: str, site: Site | None) -> Instance:
    """An object of which only the kind is known."""
    made = Instance(kind, _CLASSES[kind], site)
    m.poke(made, layers.BUILT, TRUE)
    if kind == "dataset":
        m.poke(made, CONTENT, tensor_or_several(Tensor()))
    return made


def construct(call: Invocation, kind: str) -> Instance:
    made = call.m.instance(kind, call.name, call.site)
    _set_up(call, made)
    return made


def initialise(m: Machine, instance: Instance, args: Sequence[Value], kwargs: dict[str, Value], site: Site) -> None:
    dispatch.method(m, instance, "__init__", args, kwargs, site)


def _set_up(call: Invocation, made: Instance) -> None:
    m = call.m
    if call.constant(None, "from_logits") is True:
        m.poke(made, _FROM_LOGITS, TRUE)
    match made.kind:
        case "layer":
            layers.initialise(call, made)
        case "optimizer":
            optimizers.set_up(call, made)
        case "metric" if not made.cls or not made.library.endswith(".Metric"):
            m.emit(Creation(call.site, "metric", made))
        case "loss" if "reduction" not in call.kwargs and not call.args:
            m.poke(made, _REDUCES, TRUE)
        case "tensor-array":
            m.work()
            size = call.get(1, "size")
            is_fixed = size is not None and not call.constant(2, "dynamic_size")
            lead = shapes.as_dim(size, call.site) if size and is_fixed else Dynamic(call.site) if m.trace else None
            m.poke(made, CONTENT, Shaped(dtypes.named(call.get(0, "dtype")), (lead, ...)))
        case "tensorflow" if distributions.is_one(made):
            distributions.initialise(call, made)
        case "tensorflow" if call.has("variables"):
            m.emit(Creation(call.site, "generator", made))
        case "tensorflow" if ".lookup." in made.library:
            if call.tensors or any(isinstance(each, Instance) and m.peek(each, _FROM_TENSORS) for each in call.leaves):
                m.poke(made, _FROM_TENSORS, TRUE)
            if made.library.endswith("Table") and (m.peek(made, _FROM_TENSORS) or "Static" not in made.library):
                m.emit(Creation(call.site, "table", made))


def provides(instance: Instance, name: str) -> bool:
    """Whether the library's class may have the attribute."""
    common = ("built", "name", "dtype", "trainable", "weights", "trainable_variables", "variables", "losses", "layers")
    return bool(instance.library) and (instance.kind not in ("layer", "module", "object") or name in common)


def attribute(m: Machine, instance: Instance, name: str, site: Site, called: bool) -> Value:
    kind = instance.kind
    if kind in ("layer", "module", "metric") and (found := keras.attribute(m, instance, name, site)):
        return found
    if kind == "tensorflow" and name in keras.VARIABLE_LISTS:
        return m.new_list(Items("list", None, Tensor(variable="tf")))
    if called:
        return Method(instance, name)
    match kind:
        case "optimizer" if name in ("learning_rate", "lr", "iterations"):
            return Tensor(
                "int64" if name == "iterations" else precision.floatx(m),
                (),
                variable="keras" if layers.is_keras_3(instance) else "tf",
                small=True,
            )
        case "optimizer" if name in ("variables", "weights"):
            return m.new_list(Items("list", None, Tensor(variable="keras")))
        case "frame" | "opaque" | "environment" | "file" | "tensorflow":
            return hosts.attribute(m, instance, name, site)
        case "checkpoint":
            return Tensor(variable="tf") if name in ("step", "save_counter") else instance
        case "dataset" | "iterator" | "spec":
            return UNKNOWN
    if kind not in ("object", "layer", "module"):
        return Method(instance, name)
    return Unknown(assumed=_is_guessed(instance))


def _is_guessed(instance: Instance) -> bool:
    """Whether the analyser made it up, for a method that nobody calls."""
    return instance.cls is not None and instance.site == instance.cls.site


def _is_data(value: Value) -> bool:
    return isinstance(value, Py | Shaped) or (isinstance(value, Unknown) and value.computed)


def store(m: Machine, instance: Instance, name: str, value: Value, site: Site) -> bool:
    """Handle an assignment that the library takes over. Returns whether it did."""
    if instance.kind == "optimizer" and name in ("learning_rate", "lr") and all(map(_is_data, options(value))):
        m.work()  # it assigns to the variable
        return True
    if instance.kind == "layer" and name == "built":
        return True
    if instance.kind == "layer" and name == "trainable":
        layers.set_trainable(m, instance, value, site)
    elif instance.kind == "layer" and not (instance.cls or m.trace):
        layers.reconfigure(m, instance, value, site)
    if instance.kind in _CONFIGURABLE and not instance.cls and not m.trace:
        m.poke(instance, CONTENT, value, site)
    return False


def method(call: Invocation, instance: Instance) -> Value:
    m, kind = call.m, instance.kind
    if call.name == "__init__":
        _set_up(call, instance)
        return NONE
    if kind in _CONFIGURABLE:
        m.read(instance, CONTENT, call.site.node)
    found: Value | None = None
    match kind:
        case "layer":
            found = keras.method(call, instance)
        case "metric" | "loss":
            found = _measure(call, instance)
        case "optimizer":
            found = optimizers.method(call, instance)
        case "tensorflow" if distributions.is_one(instance):
            found = distributions.method(call, instance)
        case "tape":
            return _tape(call)
        case "dataset" | "iterator":
            return datasets.method(call, instance)
        case "tensor-array":
            return _tensor_array(call, instance)
        case "random" | "seeded-random":
            if instance.library.startswith("random."):
                return hosts.random_draw(call)
            return arrays.random_draw(call) if instance.library.startswith("numpy.") else hosts.by_row(call, instance)
        case "generator":
            return element(m.interpreter.iterate(m, instance, call.site, call.name))
        case "file":
            return hosts.by_row(call, instance)
        case "context":  # as a decorator
            return Wrapped("managed", call.first, {"manager": instance})
        case "logger" | "checkpoint":
            return UNKNOWN
        case "frame" | "opaque" | "environment":
            return layers.joining_model(m, instance, call.args) or hosts.method(call, instance)
    if found:
        return found
    if kind in ("object", "module") or (instance.cls and instance.cls.opaque):
        if _is_guessed(instance):
            return m.interpreter.assumed_call(m, [*call.args, *call.kwargs.values()], call.site)
        return tensors.unknown_method(call, UNKNOWN)
    return _tensorflow_method(call, instance)


def _tensorflow_method(call: Invocation, instance: Instance) -> Value:
    m, name = call.m, call.name
    if name == "run":
        args = m.frozen(call.get(1, "args") or sequence("tuple", []))
        keywords = call.get(2, "kwargs")
        named = (
            {str(key): each for key, each in m.entries(keywords).items()} if isinstance(keywords, DictObject) else {}
        )
        return (
            m.interpreter.call(m, call.first, members(args) if isinstance(args, Items) else [args], named, call.site)
            if call.callbacks()
            else UNKNOWN
        )
    if "distribute_dataset" in name:
        return call.first if isinstance(call.first, Instance) else ready_made(m, "dataset", call.site)
    if name in ("as_default", "set_as_default") and ".summary." in instance.library:
        surroundings.choose(m, surroundings.WRITER, instance, call.site)
        if step := call.get(0, "step"):
            surroundings.choose(m, surroundings.SUMMARY_STEP, step, call.site)
    if name == "split" and ".Generator" in instance.library:
        m.emit(Creation(call.site, "generator"))
        return m.new_list(Items("list", None, instance))
    if call.row and "tensor" not in (call.row.result or "tensor").replace("tensorflow", ""):
        return hosts.by_row(call, instance)
    m.work()
    for callback in call.callbacks():
        with m.playing("graph"):
            call.call(callback, **{REST: m.tensor()})
    if name in ("normal", "uniform") or (name == "__call__" and "initializers" in instance.library):
        return m.tensor(
            dtypes.named(call.get(None, "dtype")) or "float32", shapes.given(m, call.get(0, "shape"), call.site)
        )
    return tensor_or_several(m.tensor())


def _measure(call: Invocation, instance: Instance) -> Value | None:
    m = call.m
    if call.name in ("add_weight", "add_variable"):
        return keras.method(call, instance)
    if call.name in ("__call__", "call", "update_state"):
        check_loss(m, instance, call.get(1, "y_pred"), call.site)
    if call.name == "__call__":
        args = [callbacks.as_tensors(m, each) if isinstance(each, Shaped) else each for each in call.args]
        with m.within(autograph=m.context.autograph and not layers.is_keras_3(instance)):
            for hook in ("call", "update_state", "result"):
                if own := m.interpreter.own_attribute(m, instance, hook, call.site):
                    m.interpreter.call(m, own, args if hook != "result" else (), {}, call.site)
    m.work(2)
    return m.tensor(precision.floatx(m), () if instance.kind == "metric" or m.peek(instance, _REDUCES) else ANY_SHAPE)


def check_loss(m: Machine, loss: Value | None, prediction: Value | None, site: Site) -> None:
    """`loss` is an object, a function, or the name of one."""
    match loss:
        case Instance():
            logits.check_loss(m, knowledge.lookup(loss.library), prediction, bool(m.peek(loss, _FROM_LOGITS)), site)
        case Symbol(name=name) | Py(value=str(name)):
            logits.check_loss(
                m, knowledge.lookup(name) or knowledge.lookup(f"keras.losses.{name}"), prediction, False, site
            )


def _tape(call: Invocation) -> Value:
    m = call.m
    if call.name not in ("gradient", "jacobian", "batch_jacobian", "jvp"):
        return hosts.by_row(call)
    m.work(optimizers.OPERATIONS_PER_UPDATE)
    if m.trace:
        m.trace.has_tape = True
        m.trace.steps += 1
    sources = call.get(1, "sources") or UNKNOWN
    target = call.first
    for each in m.leaves([sources]):
        if isinstance(each, Tensor) and not each.variable and each is not target:
            m.misuse(each, call.site, "takes a gradient with respect to it")
    content = m.frozen(sources)
    if isinstance(target, Tensor) and target.returned and not target.variable and isinstance(content, Items):
        # A graph gives zeros, not None, for a source that only another of its outputs depends on.
        each = replace(m.tensor(), returned=target.returned)
        return _one_for_each(m, content, each)
    if isinstance(content, Items) and content.items is None:
        return _one_for_each(m, content, callbacks.as_tensors(m, content.element))
    if isinstance(sources, Unknown):
        return tensor_or_several(m.tensor())
    return (
        callbacks.as_tensors(m, sources)
        if call.name == "gradient" or isinstance(sources, (ListObject, Items))
        else m.tensor()
    )


def _one_for_each(m: Machine, sources: Items, gradient: Value) -> Value:
    if sources.kind == "tuple":
        return Items("tuple", None, gradient, sources.length)
    return m.new_list(Items("list", None, gradient, sources.length))


def _tensor_array(call: Invocation, array: Instance) -> Value:
    m, stacked = call.m, call.m.peek(array, CONTENT)
    described = stacked if isinstance(stacked, Shaped) else Shaped()
    m.work()
    m.misuse(m.peek(array, Returned) or NONE, call.site, f"calls the `TensorArray`'s `{call.name}`")
    index = call.get(0, "index")
    if call.name in ("write", "read") and isinstance(index, Tensor) and index.symbolic and index.dtype == "int64":
        m.emit(MixedTypes(call.site, replace(index, eagerly="number", origin=index.origin or call.site), "int32"))
    m.read(array, _ELEMENTS, call.site.node)
    if call.name in ("write", "unstack", "scatter", "split", "identity"):
        if not m.trace:  # eagerly it changes in place
            m.poke(array, _ELEMENTS, Unknown(), call.site)
        return array
    if call.name == "size":
        return m.tensor("int32", ())
    return m.tensor(described.dtype, described.shape if call.name == "stack" else ANY_SHAPE)
