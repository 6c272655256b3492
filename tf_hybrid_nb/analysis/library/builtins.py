"""Python's builtins. AutoGraph has versions of `int`, `float`, `len`, `abs` and `range` that take tensors."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from tf_hybrid_nb.analysis import attributes, branches, calls, iteration, operators, strings
from tf_hybrid_nb.analysis.events import MethodCall
from tf_hybrid_nb.analysis.lattice import MAX_ITEMS, count, element, join, join_all, members, options, primary, sequence
from tf_hybrid_nb.analysis.library import datasets, dtypes, shapes, type_tests
from tf_hybrid_nb.analysis.library.invocation import Invocation, Models
from tf_hybrid_nb.analysis.values import (
    BOOL,
    CONTENT,
    INT,
    NONE,
    STR,
    UNKNOWN,
    Array,
    Class,
    DictObject,
    Dynamic,
    Instance,
    Items,
    ListObject,
    Py,
    Shaped,
    Slice,
    Super,
    Symbol,
    Tensor,
    Value,
    Wrapped,
    constant,
)

MODELS = Models()


def call(call: Invocation) -> Value:
    if model := MODELS.get(call.name.removeprefix("builtins.")):
        return model(call)
    if call.last.endswith(("Error", "Exception", "Warning")):
        return call.m.instance("opaque", call.name, call.site)
    return call.m.unknown_from(call.args)


def _over(call: Invocation, value: Value | None = None) -> Items:
    return iteration.iterate(
        call.m, value or (call.args[0] if call.args else sequence("tuple", [])), call.site, call.last
    )


def as_if_repaired(call: Invocation, dtype: str | None = None) -> Tensor:
    """The number that a call gives eagerly, where tracing would have raised."""
    call.m.touch(call.tensors)
    cause = next((each.cause for each in call.tensors if each.cause), call.site)
    return Tensor(dtype or call.tensors[0].dtype, (), True, eagerly="number", origin=call.site, cause=cause)


@MODELS.of("int float")
def _number(call: Invocation) -> Value:
    m, value = call.m, call.first
    kind: Any = call.last
    if m.trace and isinstance(value, Tensor) and (m.context.autograph or value.valueless):
        m.touch([value])
        cause = value.cause or (None if m.context.autograph else call.site)
        dtype = dtypes.TENSORFLOW_DEFAULTS[kind]
        return Tensor(dtype, (), True, eagerly="number", origin=call.site, cause=cause, foldable=value.foldable)
    if isinstance(value, Py):
        m.need_number(value, call.site)
        if value.known and value.numeric and abs(value.value) < 1e15:
            return constant(int(value.value) if kind == "int" else float(value.value))
        return Py(kind, varies=value.varies)
    is_fixed = isinstance(value, Array) and value.storage is None  # a numpy scalar made of constants
    return Py(kind) if is_fixed or m.trace else m.computed(kind)


@MODELS.of("bool")
def _bool(call: Invocation) -> Value:
    branches.python_truth(call.m, call.first, call.site)
    taken = branches.truth(call.m, call.args[0], call.site.node) if call.args else False
    return (
        as_if_repaired(call, "bool")
        if call.tensors and isinstance(call.first, Tensor)
        else BOOL
        if taken is None
        else constant(taken)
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
            return lengths
        case Instance(kind="dataset"):
            return datasets.length(m, value)
        case Instance() if own := attributes.own_attribute(m, value, "__len__", call.site):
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
    known = [each.value for each in bounds if isinstance(each, Py) and each.known and each.kind == "int"]
    if 0 < len(known) == len(bounds) <= 3 and known[2:] != [0] and max(map(abs, known)) < 2**62:
        numbers = range(*known)
        if len(numbers) <= MAX_ITEMS:
            return sequence("range", [constant(each) for each in numbers])
        return Items("range", None, Py("int", varies=len(numbers)), constant(len(numbers)))
    length = Py("int", varies=max((each.varies for each in bounds if isinstance(each, Py)), default=1))
    return Items("range", None, Py("int", varies=count(length)), length)


def _graph_datasets(call: Invocation) -> list[Instance] | None:
    """AutoGraph maps `enumerate` and `zip` over datasets to the datasets' own."""
    found = [each for each in call.args if isinstance(each, Instance) and each.kind == "dataset"]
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
    if calls.REST in call.kwargs and len(call.args) == 1:  # zip(*rows) transposes
        row = _over(call)
        columns = [Items("tuple", None, each) for each in members(row)]
        return sequence("iterator", columns) if row.items is not None else Items("iterator", None, columns[0])
    return iteration.zipped([_over(call, each) for each in call.args])


@MODELS.of("list tuple set frozenset sorted reversed")
def _collect(call: Invocation) -> Value:
    m, name = call.m, call.last
    if name == "sorted" and m.trace and m.context.autograph and isinstance(call.first, Tensor):
        return call.first
    over = _over(call)
    if key := call.get(None, "key"):
        branches.python_truth(m, call.call(key, element(over)), call.site)
    elif name in ("sorted", "set", "frozenset") and not isinstance(call.first, Tensor):
        each = primary(element(over))
        branches.python_truth(m, members(each)[0] if isinstance(each, Items) and members(each) else each, call.site)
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
    elif call.args:
        for pair in members(_over(call)):
            key, value = (
                pair.items
                if isinstance(pair, Items) and pair.items and len(pair.items) == 2
                else (UNKNOWN, call.m.unknown_from([pair]))
            )
            name = key.value if isinstance(key, Py) and key.known else CONTENT
            entries[name] = join(entries.get(name, value), value)
    entries.update((CONTENT if key == calls.REST else key, value) for key, value in call.kwargs.items())
    return call.m.new_dict(entries, call.site)


@MODELS.of("map")
def _map(call: Invocation) -> Value:
    rows = iteration.zipped([_over(call, each) for each in call.args[1:]])
    results = [call.call(call.args[0], *members(row)) for row in members(rows) if isinstance(row, Items)]
    return (
        sequence("iterator", results)
        if rows.items is not None
        else Items("iterator", None, join_all(results), rows.length)
    )


@MODELS.of("filter")
def _filter(call: Invocation) -> Value:
    each = element(_over(call, call.get(1) or UNKNOWN))
    branches.python_truth(call.m, call.call(call.get(0), each) if call.get(0) else each, call.site)
    return Items("iterator", None, each)


@MODELS.of("sum")
def _sum(call: Invocation) -> Value:
    over = _over(call)
    total = call.get(1, "start") or constant(0)
    for each in members(over):
        total = operators.apply(call.m, "add", total, each, call.site)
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
        branches.python_truth(m, tensors[0], call.site)
    known = [each.value for each in candidates if isinstance(each, Py) and each.known and each.numeric]
    if known and len(known) == len(candidates) and not key:
        return constant(min(known) if call.last == "min" else max(known))
    tensor = next((each for each in candidates if isinstance(each, Tensor)), None)
    return tensor or join_all(candidates)


@MODELS.of("any all")
def _any(call: Invocation) -> Value:
    for each in members(_over(call)):
        if not isinstance(call.first, Tensor):
            branches.python_truth(call.m, each, call.site)
    return BOOL


@MODELS.of("abs round")
def _abs(call: Invocation) -> Value:
    value = call.first
    if isinstance(value, Tensor):
        return operators.derived(call.m, value.dtype, value.shape, [value])
    if isinstance(value, Py):
        return Py("int" if call.last == "round" and len(call.args) == 1 else value.kind, varies=value.varies)
    return value if isinstance(value, Array) else call.m.unknown_from([value])


@MODELS.of("pow divmod")
def _arithmetic(call: Invocation) -> Value:
    names = ("pow",) if call.last == "pow" else ("floordiv", "mod")
    results = [operators.apply(call.m, name, call.first, call.get(1) or UNKNOWN, call.site) for name in names]
    return results[0] if len(results) == 1 else sequence("tuple", results)


@MODELS.of("str repr format")
def _text(call: Invocation) -> Value:
    value = call.first
    if call.last == "str" and isinstance(value, Py) and value.known:
        return constant(str(value.value))
    return strings.formatted(call.m, call.args[:1], call.site, as_number=len(call.args) > 1)


@MODELS.of("print")
def _print(call: Invocation) -> Value:
    call.m.touch(call.leaves)
    return NONE


@MODELS.of("isinstance")
def _isinstance(call: Invocation) -> Value:
    kinds = call.m.frozen(call.get(1) or UNKNOWN)
    return type_tests.outcome(call, lambda value: type_tests.is_instance(call.m, value, kinds))


@MODELS.of("hasattr")
def _hasattr(call: Invocation) -> Value:
    name = call.constant(1)
    if not isinstance(name, str):
        return BOOL
    return type_tests.outcome(call, lambda value: type_tests.has_attribute(call.m, value, name, call.site))


@MODELS.of("getattr")
def _getattr(call: Invocation) -> Value:
    m, name = call.m, call.constant(1)
    if not isinstance(name, str):
        return m.unknown_from(call.args)
    present = type_tests.has_attribute(m, call.first, name, call.site) if len(call.args) > 2 else True
    if present is False:
        return call.args[2]
    found = attributes.load(m, call.args[0], name, call.site)
    return found if present else join(found, call.args[2])


@MODELS.of("setattr object.__setattr__")
def _setattr(call: Invocation) -> Value:
    if len(call.args) == 3:
        name = call.constant(1)
        attributes.store(call.m, call.first, name if isinstance(name, str) else "…", call.args[2], call.site)
    return NONE


@MODELS.of("super")
def _super(call: Invocation) -> Value:
    frame = call.m.frame
    owner = frame.function.owner if frame.function else None
    receiver = call.get(1) or next(iter(frame.arguments.values()), None)
    start = call.get(0) or owner
    start = start if isinstance(start, Class) else owner
    return Super(start, receiver) if start and receiver else UNKNOWN


@MODELS.of("type")
def _type(call: Invocation) -> Value:
    value = call.first
    return value.cls if isinstance(value, Instance | Items) and value.cls else Symbol("builtins.type")


@MODELS.of("iter")
def _iter(call: Invocation) -> Value:
    value = call.first
    if isinstance(value, Instance) and value.kind in ("dataset", "iterator"):
        return datasets.iterator(call, value)
    if isinstance(value, Instance) and (
        value.kind == "generator" or attributes.own_attribute(call.m, value, "__next__", call.site)
    ):
        return value
    return iteration.generator(call.m, _over(call), call.site)


@MODELS.of("next")
def _next(call: Invocation) -> Value:
    m, value = call.m, call.first
    if isinstance(value, Instance):
        if value.kind == "iterator":
            m.work()
            return datasets.element(m, value, call.site)
        if own := attributes.own_attribute(m, value, "__next__", call.site):
            return call.call(own)
        if value.kind in ("generator", "file"):
            return element(_over(call))
    if isinstance(value, Items | Instance):
        m.emit(
            MethodCall(call.site, value, "__next__", (), {}, (), not isinstance(value, Instance) or m.is_outer(value))
        )
        return element(value) if isinstance(value, Items) else UNKNOWN
    return calls.unseen(m, call.args, {}, call.site)


@MODELS.of("staticmethod classmethod property")
def _descriptor(call: Invocation) -> Value:
    kind: Any = call.last
    setter = call.get(1, "fset")
    return Wrapped(kind, call.first, {"setter": setter} if setter else {})


@MODELS.of("slice")
def _slice(call: Invocation) -> Value:
    start, stop, step = (NONE, call.first, NONE) if len(call.args) < 2 else (*call.args, NONE)[:3]
    return Slice(start, stop, step)


MODELS["dict"] = make_dict
MODELS["open"] = lambda call: call.m.instance("file", call.name, call.site)
MODELS["input"] = MODELS["chr"] = MODELS["hex"] = lambda call: STR
MODELS["id"] = MODELS["hash"] = MODELS["ord"] = lambda call: INT
MODELS["callable"] = MODELS["issubclass"] = lambda call: BOOL
MODELS["object"] = lambda call: call.m.instance("object", "", call.site)
MODELS["exec"] = MODELS["eval"] = lambda call: calls.unseen(call.m, call.args, {}, call.site)
