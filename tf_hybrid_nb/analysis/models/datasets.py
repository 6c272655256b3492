"""`tf.data`: what a dataset's elements look like, and how many there are."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import contents, dtypes
from tf_hybrid_nb.analysis.domain.lattice import element as element_of
from tf_hybrid_nb.analysis.domain.lattice import members, primary, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    INT,
    MANY,
    NONE,
    REST,
    UNKNOWN,
    Array,
    DictObject,
    Dynamic,
    Instance,
    Items,
    Py,
    Shaped,
    Tensor,
    Unknown,
    Value,
    Varying,
    constant,
    is_dataset,
)
from tf_hybrid_nb.analysis.models import callbacks, shapes, wrappers
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.syntax.source import Site

_LENGTH = object()


def of(call: Invocation, each: Value, size: Py = INT, kind: str = "dataset") -> Instance:
    made = call.m.instance(kind, f"tensorflow.data.{kind.title()}", call.site)
    call.m.poke(made, CONTENT, each)
    call.m.poke(made, _LENGTH, size)
    return made


def length(m: Machine, dataset: Instance) -> Py:
    size = m.peek(dataset, _LENGTH)
    return size if isinstance(size, Py) else INT


def iterator(call: Invocation, dataset: Instance) -> Instance:
    return of(call, _spec(call.m, dataset), length(call.m, dataset), "iterator")


def _spec(m: Machine, dataset: Instance) -> Value:
    return m.peek(dataset, CONTENT) or Tensor(vague=True)


def _each_leaf(m: Machine, value: Value, change: Callable[[Shaped], Value], depth: int = 0) -> Value:
    content = m.frozen(primary(value))
    if isinstance(content, Items) and depth < 4:
        if content.items is None:
            return Items("tuple", None, _each_leaf(m, content.element, change, depth + 1))
        return sequence("tuple", [_each_leaf(m, each, change, depth + 1) for each in content.items], content)
    if isinstance(content, DictObject) and depth < 4:
        return m.new_dict({key: _each_leaf(m, each, change, depth + 1) for key, each in m.entries(content).items()})
    if isinstance(content, Tensor) and content.vague:
        changed = change(content)
        return replace(changed, vague=True) if isinstance(changed, Tensor) else UNKNOWN
    if is_dataset(content):
        return content
    return change(content if isinstance(content, Shaped) else Shaped(None, ()) if isinstance(content, Py) else Shaped())


def element(m: Machine, dataset: Instance, site: Site) -> Value:
    """In a graph, sizes that vary are None. Eagerly, a last batch that is short is not worth counting."""

    def seen(spec: Shaped) -> Value:
        if m.trace and isinstance(spec, Tensor) and spec.eagerly == "number":  # from `enumerate`
            return spec
        if m.trace:
            return m.tensor(spec.dtype, tuple(Dynamic(site) if isinstance(dim, Varying) else dim for dim in spec.shape))
        return m.tensor(spec.dtype, tuple(None if isinstance(dim, Dynamic) else dim for dim in spec.shape))

    return _each_leaf(m, _spec(m, dataset), seen)


def call(call: Invocation) -> Value | None:
    m, name = call.m, call.last
    if call.name == "tensorflow_datasets.load":
        return _loaded(call)
    if not call.row or "tensorflow.data.Dataset" not in knowledge.lineage(call.name):
        return None
    if call.constant(None, "subset") == "both":
        return sequence("tuple", [of(call, Tensor(vague=True)) for _ in range(2)])
    match name:
        case "from_tensor_slices" | "from_tensors":
            return _from_values(call)
        case "range":
            size = call.first if len(call.args) == 1 and isinstance(call.first, Py) else INT
            return of(call, Tensor(dtypes.named(call.get(None, "output_type")) or "int64", ()), size)
        case "zip":
            parts = [_spec(m, each) if isinstance(each, Instance) else Tensor(vague=True) for each in call.leaves]
            return of(call, sequence("tuple", parts))
        case "from_generator":
            if m.trace and (generator := wrappers.innermost(call.first)):
                wrappers.check_captures(m, generator)
            with m.playing("py_function"):
                made = call.call(call.first, **{"*": UNKNOWN}) if not m.trace else UNKNOWN
            yielded = element_of(m.interpreter.iterate(m, made, call.site, name))
            return of(
                call,
                Tensor(vague=True)
                if isinstance(yielded, Unknown)
                else _each_leaf(m, yielded, lambda each: Tensor(None, each.shape)),
            )
    return of(call, Tensor(vague=True))


def _loaded(call: Invocation) -> Value:
    """`tfds.load` gives a dataset for each split, and whole tensors instead where the batch size is -1."""
    split, with_info = call.get(None, "split"), call.constant(None, "with_info", default=False)
    if split is None or call.constant(None, "batch_size") == -1 or not isinstance(with_info, bool):
        return UNKNOWN
    match call.m.frozen(split):
        case Items(items=tuple(splits)):
            loaded: Value = sequence("tuple", [of(call, Tensor(vague=True)) for _ in splits])
        case Items() | DictObject():
            return UNKNOWN
        case _:
            loaded = of(call, Tensor(vague=True))
    return sequence("tuple", [loaded, UNKNOWN]) if with_info else loaded


def _from_values(call: Invocation) -> Instance:
    m, sizes = call.m, []

    def converted(value: Value, depth: int = 0) -> Value:
        value = primary(value)
        if isinstance(value, Items) and value.kind == "tuple" and value.items is not None and depth < 4:
            return sequence("tuple", [converted(each, depth + 1) for each in value.items], value)
        if isinstance(value, DictObject) and depth < 4:
            return m.new_dict({key: converted(each, depth + 1) for key, each in m.entries(value).items()})
        whole = shapes.describe(m, value, call.site)
        sizes.append(shapes.length(whole))
        return Tensor(whole.dtype, whole.shape if call.last == "from_tensors" else shapes.without_first(whole.shape))

    each = converted(call.first) if not isinstance(call.first, Unknown) else Tensor(vague=True)
    return of(call, each, constant(1) if call.last == "from_tensors" else sizes[0] if sizes else INT)


def method(call: Invocation, dataset: Instance) -> Value:
    m, spec, size = call.m, _spec(call.m, dataset), length(call.m, dataset)
    match call.name:
        case "get_next" | "next" | "get_single_element":
            return element(m, dataset, call.site)
        case "as_numpy_iterator":
            arrays = _each_leaf(m, element(m, dataset, call.site), lambda each: Array(each.dtype, each.shape))
            return contents.generator(m, Items("iterator", None, arrays, size), call.site)
        case "batch" | "padded_batch" | "bucket_by_sequence_length":
            return _batched(call, spec, size)
        case "unbatch":
            return of(call, _each_leaf(m, spec, lambda each: Tensor(each.dtype, shapes.without_first(each.shape))))
        case "map" | "filter" | "flat_map" | "interleave":
            return _mapped(call, dataset)
        case "reduce":
            state = callbacks.as_tensors(m, call.first)
            with m.playing("graph"):
                call.call(call.get(1, "reduce_func"), state, element(m, dataset, call.site))
            return state
        case "window":
            return of(call, _each_leaf(m, spec, lambda each: of(call, Tensor(each.dtype, each.shape))))
        case "take":
            return of(call, spec, call.first if isinstance(call.first, Py) else INT)
        case "enumerate":
            return of(call, sequence("tuple", [Tensor("int64", ()), spec]), size)
        case "shuffle" | "prefetch" | "cache" | "with_options":
            return of(call, spec, size)
        case "repeat" | "skip" | "concatenate" | "shard":
            return of(call, spec)
        case "cardinality":
            return m.tensor("int64", ())
        case "get_next_as_optional":
            return m.instance("tensorflow", "tensorflow.experimental.Optional", call.site)
        case "save":
            return NONE
    return of(call, Tensor(vague=True))


def _batched(call: Invocation, spec: Value, size: Py) -> Instance:
    width = call.get(0, "batch_size")
    is_fixed = call.constant(1 if call.name == "batch" else None, "drop_remainder", default=False) is not False
    lead = shapes.as_dim(width or UNKNOWN) if is_fixed else Dynamic(call.site)

    def batch(each: Shaped) -> Value:
        pads = (
            call.name != "batch"
            and not call.get(1, "padded_shapes")
            and each.shape != ()
            and not isinstance(each.dim(0), int)
        )
        return Tensor(each.dtype, (lead, Varying(MANY), ...) if pads else (lead, *each.shape))

    is_countable = size.known and isinstance(width, Py) and width.known and width.kind == "int" and width.value > 0
    batches = constant(-(-size.value // width.value)) if is_countable and isinstance(width, Py) else INT
    return of(call, _each_leaf(call.m, spec, batch), batches)


def _mapped_spec(leaf: Shaped) -> Tensor:
    """A size that depends on the element varies from one to the next."""
    is_variable = [isinstance(dim, Dynamic) and not dim.rank_too for dim in leaf.shape]
    return Tensor(
        leaf.dtype, tuple(Varying(MANY) if varies else dim for varies, dim in zip(is_variable, leaf.shape, strict=True))
    )


def _mapped(call: Invocation, dataset: Instance) -> Instance:
    m = call.m
    each = _each_leaf(m, element(m, dataset, call.site), lambda leaf: Tensor(leaf.dtype, leaf.shape, symbolic=True))
    is_tuple = isinstance(each, Items) and each.items is not None and not each.cls
    args = members(each) if is_tuple and isinstance(each, Items) else (primary(each),)
    rest = {} if is_tuple or not getattr(each, "vague", False) else {REST: each}
    operations = m.trace.operations if m.trace else 0
    with m.playing("graph"), m.within(autograph=True):
        result = m.interpreter.call(m, call.first, args, rest, call.site)
    if m.trace:
        m.trace.operations = operations  # they are in a graph already
    if call.name == "filter":
        return of(call, _spec(m, dataset))
    if call.name != "map":
        return of(call, _spec(m, result) if isinstance(result, Instance) else Tensor(vague=True))
    spec = Tensor(vague=True) if isinstance(result, Unknown) else _each_leaf(m, result, _mapped_spec)
    return of(call, spec, length(m, dataset))
