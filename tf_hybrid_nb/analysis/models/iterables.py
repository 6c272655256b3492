"""Python's builtins that make or consume an iterable."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from tf_hybrid_nb.analysis.domain import contents, control, unfollowed
from tf_hybrid_nb.analysis.domain.events import MethodCall
from tf_hybrid_nb.analysis.domain.lattice import (
    MAX_ITEMS,
    count,
    element,
    join,
    join_all,
    known_integers,
    members,
    options,
    primary,
    sequence,
)
from tf_hybrid_nb.analysis.domain.values import (
    BOOL,
    CONTENT,
    INT,
    REST,
    UNKNOWN,
    DictObject,
    Dynamic,
    Instance,
    Items,
    ListObject,
    Py,
    Shaped,
    Tensor,
    Unknown,
    Value,
    constant,
    is_dataset,
)
from tf_hybrid_nb.analysis.models import datasets, shapes
from tf_hybrid_nb.analysis.models.invocation import Invocation, Models

MODELS = Models()


def _over(call: Invocation, value: Value | None = None) -> Items:
    return call.m.interpreter.iterate(
        call.m, value or (call.args[0] if call.args else sequence("tuple", [])), call.site, call.last
    )


@MODELS.of("len")
def _len(call: Invocation) -> Value:
    m, value = call.m, call.first
    match value:
        case Tensor() if isinstance(value.dim(0), Dynamic) and m.trace:
            if m.context.autograph:
                return Tensor("int32", (), True, eagerly="number", origin=call.site)
            m.need_number(shapes.size(value.dim(0), call.site), call.site)
            return INT
        case Shaped():
            return shapes.length(value)
        case ListObject() | Items() | DictObject():
            lengths = join_all(_over(call, each).length for each in options(call.args[0]) if type(each) is type(value))
            m.need_number(lengths, call.site)
            return lengths
        case Instance(kind="dataset"):
            if m.trace:
                return Tensor("int64", (), True, eagerly="number", origin=call.site)
            return datasets.length(m, value)
        case Instance() if own := m.interpreter.own_attribute(m, value, "__len__", call.site):
            return call.call(own)
        case Py(kind="str"):
            return constant(len(value.value)) if value.known else Py("int", varies=value.varies)
    return INT


@MODELS.of("range")
def _range(call: Invocation) -> Value:
    m, bounds = call.m, [primary(each) for each in call.args]
    if m.trace and m.context.autograph and (tensors := [each for each in bounds if isinstance(each, Tensor)]):
        size = Dynamic(call.site) if any(map(shapes.depends_on_data, tensors)) else None
        return Tensor(tensors[0].dtype, (size,), True, eagerly="number", origin=call.site)
    for bound in bounds:
        m.need_number(bound, call.site)
    known = known_integers(bounds)
    if known and len(known) <= 3 and known[2:] != [0] and max(map(abs, known)) < 2**62:
        numbers = range(*known)
        if len(numbers) <= MAX_ITEMS:
            return sequence("range", [constant(each) for each in numbers])
        return Items("range", None, Py("int", varies=len(numbers)), constant(len(numbers)))
    length = Py("int", varies=max((each.varies for each in bounds if isinstance(each, Py)), default=1))
    return Items("range", None, Py("int", varies=count(length)), length)


def _graph_datasets(call: Invocation) -> list[Instance] | None:
    """AutoGraph maps `enumerate` and `zip` over datasets to the datasets' own."""
    found = [each for each in call.args if is_dataset(each)]
    wanted = 1 if call.last == "enumerate" else len(call.args)
    return found if call.m.trace and call.m.context.autograph and found and len(found) == wanted else None


@MODELS.of("enumerate")
def _enumerate(call: Invocation) -> Value:
    if found := _graph_datasets(call):
        index = Tensor("int64", (), True, eagerly="number", origin=call.site)
        return datasets.of(call, sequence("tuple", [index, datasets.element(call.m, found[0], call.site)]))
    over, start = _over(call), call.constant(1, "start", default=0)
    if over.items is not None and isinstance(start, int):
        return sequence(
            "iterator", [sequence("tuple", [constant(i), each]) for i, each in enumerate(over.items, start)]
        )
    return Items(
        "iterator", None, sequence("tuple", [Py("int", varies=count(over.length)), element(over)]), over.length
    )


@MODELS.of("zip")
def _zip(call: Invocation) -> Value:
    if found := _graph_datasets(call):
        return datasets.of(call, sequence("tuple", [datasets.element(call.m, each, call.site) for each in found]))
    if REST in call.kwargs and len(call.args) == 1:  # zip(*rows) transposes
        row = _over(call)
        columns = [Items("tuple", None, each) for each in members(row)]
        return sequence("iterator", columns) if row.items is not None else Items("iterator", None, columns[0])
    return contents.zipped([_over(call, each) for each in call.args])


@MODELS.of("list tuple set frozenset sorted reversed")
def _collect(call: Invocation) -> Value:
    m, name = call.m, call.last
    if name == "sorted" and m.trace and m.context.autograph and isinstance(call.first, Tensor):
        return call.first
    over = _over(call)
    if key := call.get(None, "key"):
        control.python_truth(m, call.call(key, element(over)), call.site)
    elif name in ("sorted", "set", "frozenset") and not isinstance(call.first, Tensor):
        each = primary(element(over))
        control.python_truth(m, members(each)[0] if isinstance(each, Items) and members(each) else each, call.site)
    items = over.items[::-1] if name == "reversed" and over.items else over.items
    if name not in ("list", "tuple", "reversed") and items:
        over, items = Items("list", None, element(over), over.length if name == "sorted" else INT), None
    kind: Any = {"tuple": "tuple", "reversed": "iterator", "set": "set", "frozenset": "tuple"}.get(name, "list")
    if over.kind == "shape" and items is None:
        return over
    content = Items(kind, items, over.element, over.length)
    return m.new_list(content, call.site) if kind in ("list", "set") else content


def make_dict(call: Invocation) -> DictObject:
    entries: dict[Hashable, Value] = {}
    if call.args and isinstance(call.first, DictObject):
        entries = call.m.entries(call.first, call.site.node)
        for other in options(call.args[0]):  # a choice of dicts
            if other is not call.first and isinstance(other, (DictObject, Unknown)):
                more = call.m.entries(other, call.site.node) if isinstance(other, DictObject) else {CONTENT: other}
                unfollowed.merge(call.m, entries, {key: join(entries.get(key, it), it) for key, it in more.items()})
    elif call.args:
        for pair in members(_over(call)):
            key, value = (
                pair.items
                if isinstance(pair, Items) and pair.items and len(pair.items) == 2
                else (UNKNOWN, call.m.unknown_from([pair]))
            )
            name = key.value if isinstance(key, Py) and key.known else CONTENT
            entries[name] = join(entries.get(name, value), value)
    unfollowed.merge(call.m, entries, {CONTENT if key == REST else key: each for key, each in call.kwargs.items()})
    return call.m.new_dict(entries, call.site)


@MODELS.of("map")
def _map(call: Invocation) -> Value:
    rows = contents.zipped([_over(call, each) for each in call.args[1:]])
    results = [call.call(call.args[0], *members(row)) for row in members(rows) if isinstance(row, Items)]
    return (
        sequence("iterator", results)
        if rows.items is not None
        else Items("iterator", None, join_all(results), rows.length)
    )


@MODELS.of("filter")
def _filter(call: Invocation) -> Value:
    each = element(_over(call, call.get(1) or UNKNOWN))
    control.python_truth(call.m, call.call(call.get(0), each) if call.get(0) else each, call.site)
    return Items("iterator", None, each)


@MODELS.of("sum")
def _sum(call: Invocation) -> Value:
    over = _over(call)
    total = call.get(1, "start") or constant(0)
    for each in members(over):
        total = call.m.interpreter.operate(call.m, "add", total, each, call.site)
    return call.m.computed(total.kind) if isinstance(total, Py) and over.items is None else total


@MODELS.of("min max")
def _extreme(call: Invocation) -> Value:
    m = call.m
    candidates = list(call.args) if len(call.args) > 1 else list(members(_over(call)))
    key = call.get(None, "key")
    compared = [call.call(key, each) for each in candidates] if key else candidates
    for each in candidates:
        m.need_number(each, call.site)
    if key and (tensors := m.tensors(compared)):
        control.python_truth(m, tensors[0], call.site)
    known = [each.value for each in candidates if isinstance(each, Py) and each.known and each.numeric]
    if known and len(known) == len(candidates) and not key:
        return constant(min(known) if call.last == "min" else max(known))
    tensor = next((each for each in candidates if isinstance(each, Tensor)), None)
    return tensor or join_all(candidates)


@MODELS.of("any all")
def _any(call: Invocation) -> Value:
    for each in members(_over(call)):
        if not isinstance(call.first, Tensor):
            control.python_truth(call.m, each, call.site)
    return BOOL


@MODELS.of("iter")
def _iter(call: Invocation) -> Value:
    value = call.first
    if isinstance(value, Instance) and value.kind in ("dataset", "iterator"):
        return datasets.iterator(call, value)
    if isinstance(value, Instance) and (
        value.kind == "generator" or call.m.interpreter.own_attribute(call.m, value, "__next__", call.site)
    ):
        return value
    return contents.generator(call.m, _over(call), call.site)


@MODELS.of("next")
def _next(call: Invocation) -> Value:
    m, value = call.m, call.first
    if isinstance(value, Instance):
        if value.kind == "iterator":
            m.work()
            return datasets.element(m, value, call.site)
        if own := m.interpreter.own_attribute(m, value, "__next__", call.site):
            return call.call(own)
        if value.kind in ("generator", "file"):
            return element(_over(call))
    if isinstance(value, (Items, Instance)):
        m.emit(
            MethodCall(
                call.site, "__next__", receiver=value, outer=not isinstance(value, Instance) or m.is_outer(value)
            )
        )
        return element(value) if isinstance(value, Items) else UNKNOWN
    return unfollowed.unseen(m, call.args, {}, call.site)


MODELS["dict"] = make_dict
