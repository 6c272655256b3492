"""Making, building and calling a Keras layer or model, and the user's code that this reaches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import control, dtypes, symbols
from tf_hybrid_nb.analysis.domain.events import AbsentSize, AddedLoss, Creation, TrainingMode
from tf_hybrid_nb.analysis.domain.lattice import members, options, primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    ANY_SHAPE,
    CONTENT,
    REST,
    TRUE,
    UNKNOWN,
    DictObject,
    Dynamic,
    Instance,
    Items,
    ListObject,
    Logits,
    Shape,
    Shaped,
    Symbol,
    Table,
    Tensor,
    Unknown,
    Value,
    Varying,
)
from tf_hybrid_nb.analysis.models import cudnn, freezing, logits, masks, objects, precision, shapes
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

BUILT, _INNER, _WIDTH, _RETURNS_STATE, _OUTPUTS, _RESULTS, _OWNERS, _UNROLLS, _KEEPS_DROPOUT = (
    object() for _ in range(9)
)
_MAY_GIVE_SEVERAL = ("Model", "Bidirectional", "RNN", "MultiHeadAttention", "KerasLayer")
_CONTAINERS = ("Model", "Sequential")
OPERATIONS_PER_LAYER = 4
ADDED_LOSS, _ADDS_LOSS, _KNOWS_INPUT = object(), object(), object()
_COMPILED = ("call", "train_step", "test_step")  # methods that Keras runs in graphs of its own


def initialise(call: Invocation, layer: Instance) -> None:
    m, name = call.m, symbols.last(layer.library)
    precision.initialise(call, layer)
    if objects.has(layer, "variables") and name not in _CONTAINERS:  # Keras 2 makes their counters outside the graph
        m.emit(Creation(call.site, "layer", layer))  # such as that of a seed generator
    outputs = [each for each in call.leaves if isinstance(each, Tensor) and each.layers is not None]
    parts = [each for each in call.leaves if isinstance(each, Instance) and each.kind == "layer"] + call.callbacks()
    parts += [each for each in map(call.argument, ("function", "activation")) if _is_foreign_function(each)]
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
    if call.get(None, "activity_regularizer") or name == "ActivityRegularization":
        m.poke(layer, _ADDS_LOSS, TRUE)
    masks.initialise(call, layer)
    cudnn.initialise(call, layer)
    logits.initialise(call, layer)
    if call.constant(None, "unroll") is True:
        m.poke(layer, _UNROLLS, TRUE)
    if name.endswith("Cell") and (call.constant(None, "dropout") or call.constant(None, "recurrent_dropout")):
        m.poke(layer, _KEEPS_DROPOUT, TRUE)
    if outputs or (name == "Sequential" and parts and declares_input(m, parts[0])):
        m.poke(layer, _KNOWS_INPUT, TRUE)
        build_all(m, layer, call.site)


def is_built_at_once(model: Value) -> bool:
    """Whether it has had all its variables since it was made. For after the walk."""
    return isinstance(model, Instance) and _KNOWS_INPUT in model.slots and CONTENT not in model.slots


def _is_foreign_function(value: Value | None) -> TypeGuard[Value]:
    """Whether a layer would call a function that is neither the user's nor an operation."""
    row = knowledge.lookup(value.name) if isinstance(value, Symbol) else None
    return isinstance(value, Symbol) and not (row and row.kind == "graph")


def joining_model(m: Machine, callee: Value, args: Sequence[Value]) -> Tensor | None:
    """What the functional API is given becomes part of the model, whatever it is."""
    inputs = [each for each in m.leaves(args) if isinstance(each, Tensor) and each.layers is not None]
    earlier = (layer for each in inputs for layer in each.layers or ())
    return Tensor(precision.floatx(m), layers=tuple(dict.fromkeys((*earlier, callee)))) if inputs else None


def declares_input(m: Machine, first: Value) -> bool:
    return isinstance(first, Tensor) or (isinstance(first, Instance) and m.peek(first, "input_shape") is not None)


def build_all(m: Machine, model: Instance, site: Site) -> None:
    """A model that knows its input builds at once."""
    if m.trace:
        if any(_would_make_variables(m, each) for each in inner(m, model) or [model]):
            m.emit(Creation(site, "layer", model))
    else:
        with m.playing("graph"):
            apply(m, model, [objects.tensor_or_several(m.tensor(precision.floatx(m)))], {}, site)
    m.poke(model, BUILT, TRUE)


def _would_make_variables(m: Machine, layer: Value) -> bool:
    if not isinstance(layer, Instance) or m.peek(layer, BUILT):
        return False
    return bool(layer.cls or inner(m, layer)) or objects.has(layer, "weights")


def build_added(m: Machine, model: Instance, added: Value, site: Site) -> None:
    m.poke(model, BUILT, TRUE)
    if isinstance(added, Instance) and added.kind == "layer":
        build_all(m, added, site)


def is_keras_3(instance: Instance) -> bool:
    return instance.library.startswith("keras.")


def build(m: Machine, layer: Instance, args: Sequence[Value], site: Site) -> None:
    if m.peek(layer, BUILT):
        return
    m.poke(layer, BUILT, TRUE)
    if own := m.interpreter.own_attribute(m, layer, "build", site):
        with m.within(building=True):
            m.interpreter.call(m, own, args, {}, site)
    elif objects.has(layer, "weights"):
        m.emit(Creation(site, "layer", layer))


def as_input(m: Machine, layer: Instance, value: Value, depth: int = 0) -> Value:
    """Keras converts arrays, and casts floats to its own dtype."""
    chosen = primary(value)
    if isinstance(chosen, Tensor) and chosen.vague:
        return objects.tensor_or_several(m.tensor())
    if isinstance(chosen, Shaped):
        made = m.tensor(precision.of_layer(m, layer) if dtypes.is_float(chosen.dtype) else chosen.dtype, chosen.shape)
        if isinstance(chosen, Tensor) and chosen.mask:
            made.mask, made.returned = chosen.mask, chosen.returned
        return made
    content = m.frozen(chosen)
    if isinstance(content, Items) and content.items is not None and content.kind != "shape" and depth < 3:
        converted = sequence(content.kind, [as_input(m, layer, each, depth + 1) for each in content.items], content)
        return m.new_list(converted) if isinstance(chosen, ListObject) else converted
    if isinstance(content, Items) and content.kind != "shape" and depth < 3:
        return replace(content, element=as_input(m, layer, content.element, depth + 1))
    if isinstance(content, DictObject) and depth < 3:
        return m.new_dict({key: as_input(m, layer, each, depth + 1) for key, each in m.entries(content).items()})
    is_data = isinstance(chosen, Unknown) and depth == 0 and not chosen.assumed
    return objects.tensor_or_several(m.tensor()) if is_data else value


def apply(m: Machine, layer: Instance, args: Sequence[Value], kwargs: dict[str, Value], site: Site) -> Value:
    """`layer(x)`."""
    inputs = [as_input(m, layer, each) for each in args]
    if _has_activity_loss(m, layer):
        note_added_loss(m, site)
    if (output := joining_model(m, layer, args)) is None:
        return _run(m, layer, inputs, kwargs, site)
    if not m.trace:
        with m.playing("graph"):
            result = _run(m, layer, inputs, kwargs, site)
        output.logits = getattr(result, "logits", None)
        output.dtype = getattr(result, "dtype", None) or output.dtype
    return output


def _has_activity_loss(m: Machine, layer: Value) -> bool:
    if not isinstance(layer, Instance):
        return False
    parts = (each for each in inner(m, layer) if each is not layer)
    return m.peek(layer, _ADDS_LOSS) is not None or any(_has_activity_loss(m, each) for each in parts)


def note_added_loss(m: Machine, site: Site) -> None:
    """It stays in `losses` until the next call. Were one of the running functions a graph, nobody could read it."""
    if m.trace:
        m.emit(AddedLoss(site))
    elif m.role != "assumed":
        callers = (each for each in m.callers if m.role == "eager" or not (each.cls and each.short_name in _COMPILED))
        m.poke(m.records, ADDED_LOSS, Table(tuple((caller, site) for caller in callers)))


def _run(m: Machine, layer: Instance, inputs: Sequence[Value], kwargs: dict[str, Value], site: Site) -> Value:
    first = primary(inputs[0] if inputs else next(iter(kwargs.values()), UNKNOWN))
    if m.trace and isinstance(first, Shaped) and not layer.cls and (lost := _missing_size(m, layer, first)):
        m.emit(AbsentSize(site, site, lost))
    if not m.peek(layer, BUILT):
        build(m, layer, [_shapes_of(m, first, site)], site)
    m.read(layer, CONTENT, site.node)
    freezing.read(m, layer, site.node)
    cudnn.note_run(m, _at_any_depth(m, layer), kwargs, site)
    m.work(0 if layer.cls else OPERATIONS_PER_LAYER)
    if (
        getattr(kwargs.get("training"), "value", None) is True
        and m.peek(layer, _KEEPS_DROPOUT)
        and not m.peek(layer, _OWNERS)
    ):
        m.write(layer, "_dropout_mask", m.tensor(precision.floatx(m)), site, "cache")  # only an RNN layer resets it
    if "training" in kwargs and is_keras_3(layer) and not layer.cls and _asks_if_training(m, layer):
        with m.within(autograph=False):
            control.python_truth(m, kwargs["training"], site)
    if m.trace and not layer.cls and _may_be_training(m, kwargs) and _asks_if_training(m, layer):
        m.emit(TrainingMode(site, not is_keras_3(layer) and may_draw(m, layer)))
    if _is_plain(m, layer):
        return masks.through(m, layer, first, forward(m, layer, first, site), site)
    # Keras 3 does not have AutoGraph convert the code that a layer runs.
    with m.within(autograph=m.context.autograph and not is_keras_3(layer)):
        if own := m.interpreter.own_attribute(m, layer, "call", site):
            return m.interpreter.call(m, own, inputs, kwargs, site)
        return forward(m, layer, first, site)


def _may_be_training(m: Machine, kwargs: dict[str, Value]) -> bool:
    """Keras hands the flag on to the layers that a model's own `call` runs."""
    if "training" in kwargs:
        return getattr(kwargs["training"], "value", True) not in (False, None)
    return any(step.definition.name.endswith(".call") for step in m.context.chain)


def may_draw(m: Machine, layer: Value) -> bool:
    if parts := inner(m, layer) if isinstance(layer, Instance) else ():
        return any(may_draw(m, each) for each in parts)
    return isinstance(layer, Instance) and _asks_if_training(m, layer) and "Normalization" not in layer.library


def _missing_size(m: Machine, layer: Instance, given: Shaped) -> Site | None:
    """Where the input has lost a static size that one of Keras's layers needs."""
    needed = [given.dim(1)] if m.peek(layer, _UNROLLS) else []
    if not m.peek(layer, BUILT) and objects.has(layer, "sized-by-input"):
        needed.append(given.dim(-1))
    if (lost := shapes.lost_rank(given)) and not all(_takes_any_rank(m, it) for *_, it in _at_any_depth(m, layer)):
        return lost
    return next((dim.site for dim in needed if isinstance(dim, Dynamic)), None)


def _takes_any_rank(m: Machine, layer: Instance) -> bool:
    return layer.library in ("tf_keras.Sequential", "tf_keras.layers.Dense") and m.peek(layer, BUILT) is not None


def has_weights(layer: Instance) -> bool:
    name = symbols.last(layer.library)
    return name in _CONTAINERS or (objects.has(layer, "weights") and not objects.has(layer, "modes"))


def _asks_if_training(m: Machine, layer: Value) -> bool:
    if not isinstance(layer, Instance):
        return False
    parts = inner(m, layer)
    if parts:
        return any(_asks_if_training(m, each) for each in parts)
    return objects.has(layer, "modes") or layer.library.endswith(".Model")  # of which nothing is known


def _shapes_of(m: Machine, value: Value, site: Site) -> Value:
    content = m.frozen(value)
    if isinstance(content, Items) and content.items is not None:
        return sequence("tuple", [_shapes_of(m, each, site) for each in content.items])
    shape = content.shape if isinstance(content, Shaped) else ANY_SHAPE
    return shapes.static_shape(
        Shaped(None, tuple(None if isinstance(dim, (Dynamic, Varying)) else dim for dim in shape)), site
    )


def forward(m: Machine, layer: Instance, first: Value, site: Site) -> Value:
    """What one of Keras's own layers or models does."""
    name, given = symbols.last(layer.library), first if isinstance(first, Shaped) else Shaped()
    parts = inner(m, layer)
    is_masked = isinstance(first, Tensor) and first.mask
    if parts and not is_masked and (known := _remembered(m, layer, given, len(parts))):
        return known
    value = _through(m, layer, parts, first, site)
    if name not in ("Sequential", "Lambda") or value is first or isinstance(value, Unknown):
        value = _output(m, layer, name, given)
    if parts and not is_masked and isinstance(value, Tensor) and all(_is_plain(m, each) for each in parts):
        m.poke(layer, _RESULTS, Table((*m.rows(layer, _RESULTS), (given.rank, value))))
    return value


def _remembered(m: Machine, model: Instance, given: Shaped, layers: int) -> Tensor | None:
    """Once a model with none of the user's code has run, walking its layers again shows nothing new."""
    for rank, result in m.rows(model, _RESULTS):
        if rank == given.rank:
            m.work(OPERATIONS_PER_LAYER * layers)
            shape = (given.dim(0), *result.shape[1:]) if result.rank else shapes.keeping_first(given)
            return replace(m.tensor(result.dtype, shape), vague=result.vague, mask=result.mask, logits=result.logits)
    return None


def _through(m: Machine, layer: Instance, parts: Sequence[Value], first: Value, site: Site) -> Value:
    is_chained = symbols.last(layer.library) in ("Sequential", "Lambda")
    if m.peek(layer, _OUTPUTS):  # a functional model's layers are built, so only the user's code in them is news
        m.work(OPERATIONS_PER_LAYER * len(parts))
        parts = [each for each in parts if not _is_plain(m, each)]
    value = first
    for each in parts:
        given = value if is_chained else objects.tensor_or_several(m.tensor(precision.floatx(m)))
        value = m.interpreter.call(m, each, [given], {} if isinstance(each, Instance) else {REST: m.tensor()}, site)
    return value


def _is_plain(m: Machine, layer: Value) -> bool:
    return isinstance(layer, Instance) and layer.kind == "layer" and not layer.cls and not inner(m, layer)


def inner(m: Machine, layer: Instance) -> tuple[Value, ...]:
    """The layers and the user's functions that a layer calls."""
    return m.rows(layer, _INNER)


def _at_any_depth(m: Machine, layer: Instance, around: tuple[Instance, ...] = ()) -> Iterator[tuple[Instance, ...]]:
    """The path to the layer and to each of its parts, in the order in which they run."""
    yield (path := (*around, layer))
    for part in inner(m, layer):
        if isinstance(part, Instance) and part not in path:
            yield from _at_any_depth(m, part, path)


def last_known_parts(layer: Instance) -> tuple[Value, ...]:
    """`inner`, for after the walk."""
    held = layer.slots.get(_INNER)
    return held.value.rows if held and isinstance(held.value, Table) else ()


def contain(m: Machine, layer: Instance, parts: Iterable[Value]) -> None:
    listed = [each for part in parts for each in options(part) if not isinstance(each, Tensor)]
    m.poke(layer, _INNER, Table(tuple(dict.fromkeys((*inner(m, layer), *listed)))))
    m.poke(layer, _RESULTS, Table(()))
    for each in listed:
        if isinstance(each, Instance) and each is not layer:
            m.poke(each, _OWNERS, Table((*m.rows(each, _OWNERS)[-3:], layer)))


def set_trainable(m: Machine, layer: Instance, flag: Value, site: Site) -> None:
    parts = _linked(m, {layer}, _INNER)
    freezing.set_trainable(m, parts, _linked(m, parts, _OWNERS), flag, site)


def _linked(m: Machine, start: set[Instance], link: object) -> set[Instance]:
    found, pending = set(start), list(start)
    for layer in pending:
        new = {each for each in m.rows(layer, link) if isinstance(each, Instance)} - found
        found |= new
        pending += new
    return found


def reconfigure(m: Machine, layer: Instance, value: Value, site: Site, depth: int = 0) -> None:
    """A change of a layer changes each model that holds the layer."""
    m.poke(layer, CONTENT, value, site)
    if m.trace:
        m.trace.written.add((layer, CONTENT))
    for owner in m.rows(layer, _OWNERS) if depth < 4 else ():
        reconfigure(m, owner, value, site, depth + 1)


def _output(m: Machine, layer: Instance, name: str, given: Shaped) -> Value:
    dtype = None if "Lookup" in name or "Vectorization" in name else precision.of_layer(m, layer)
    result, outputs = m.tensor(dtype, _output_shape(m, layer, name, given)), m.peek(layer, _OUTPUTS)
    if isinstance(outputs, Items):
        return m.list_of(_like(result, each) for each in members(outputs))
    if isinstance(outputs, Tensor):
        result = _like(result, outputs)
    else:
        result.logits = Logits("unknown") if name == "Model" and not layer.cls else logits.of_layer(m, layer)
    if m.peek(layer, _RETURNS_STATE):
        is_cell = name.endswith("Cell")
        return (
            sequence("tuple", [result, objects.tensor_or_several(result)]) if is_cell else Items("tuple", None, result)
        )
    result.vague = name in _MAY_GIVE_SEVERAL and not isinstance(outputs, Tensor)
    return result


def _like(result: Tensor, declared: Value) -> Tensor:
    """One of a functional model's outputs."""
    return replace(result, dtype=declared.dtype, logits=declared.logits) if isinstance(declared, Tensor) else result


def _output_shape(m: Machine, layer: Instance, name: str, given: Shaped) -> Shape:
    if name == "Dense" and given.rank:
        return (*given.shape[:-1], shapes.as_dim(m.peek(layer, _WIDTH) or UNKNOWN))
    if name == "Flatten":
        return given.dim(0), None
    if name == "Embedding" and given.rank is not None:
        return (*given.shape, None)
    row = knowledge.lookup(layer.library)
    return given.shape if row and row.shape == "same" else shapes.keeping_first(given)
