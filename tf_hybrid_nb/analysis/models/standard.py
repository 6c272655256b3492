"""The parts of the standard library that pass functions and containers around."""

from __future__ import annotations

from tf_hybrid_nb.analysis.domain import contents, control, inheritance, surroundings, unfollowed
from tf_hybrid_nb.analysis.domain.events import LibraryCall
from tf_hybrid_nb.analysis.domain.lattice import count, element, join_all, members, sequence
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    DEQUE,
    MANY,
    NONE,
    UNKNOWN,
    Array,
    Bound,
    Class,
    DictObject,
    Instance,
    Items,
    ListObject,
    Method,
    Py,
    Symbol,
    Unknown,
    Value,
    Wrapped,
    constant,
)
from tf_hybrid_nb.analysis.models import arithmetic, hosts, iterables
from tf_hybrid_nb.analysis.models.invocation import Invocation, Models

MODELS = Models()
_DEEPEST_COPY = 3
_IDENTITY = Symbol("abc.abstractmethod")


def call(call: Invocation) -> Value:
    if model := MODELS.get(call.name):
        return model(call)
    module = call.name.partition(".")[0]
    if module == "operator" and len(call.args) == 2 and call.last.rstrip("_") in arithmetic.NAMES.values():
        return call.m.interpreter.operate(call.m, call.last.rstrip("_"), call.args[0], call.args[1], call.site)
    if module == "itertools" and call.row:
        for callback in call.callbacks():  # `takewhile` and its kin
            each = element(_over(call, call.get(1) or UNKNOWN))
            control.python_truth(call.m, call.call(callback, each), call.site)
        return _endless(call, join_all(element(_over(call, each)) for each in call.args if not isinstance(each, Py)))
    made = hosts.by_row(call)
    if isinstance(made, Instance) and call.name == "pathlib.Path":
        call.m.poke(made, surroundings.PATH, call.first if len(call.args) == 1 else UNKNOWN)
    if isinstance(made, Instance) and call.name == "contextlib.suppress":
        call.m.poke(made, "exceptions", sequence("tuple", call.args))
    return made


def _over(call: Invocation, value: Value) -> Items:
    return call.m.interpreter.iterate(call.m, value, call.site, call.last)


def _endless(call: Invocation, each: Value) -> Value:
    return contents.generator(call.m, Items("iterator", None, each), call.site)


@MODELS.of("functools.partial functools.partialmethod")
def _partial(call: Invocation) -> Value:
    return Bound(call.first, tuple(call.args[1:]), call.kwargs, method=False)


@MODELS.of("functools.lru_cache functools.cache")
def _cache(call: Invocation) -> Value:
    if not call.callbacks():
        return Symbol(call.name)
    return Wrapped("cache", call.first, {"store": call.m.instance("opaque", call.name, call.site)})


@MODELS.of("functools.reduce")
def _reduce(call: Invocation) -> Value:
    items = _over(call, call.get(1) or UNKNOWN)
    values = [*call.args[2:], *(members(items) * (1 if items.items is not None else 2))]
    total = values[0] if values else UNKNOWN
    for each in values[1:]:
        total = call.call(call.first, total, each)
    return Py(total.kind) if isinstance(total, Py) and items.items is None else total


@MODELS.of("dataclasses.dataclass")
def _dataclass(call: Invocation) -> Value:
    cls = call.get(0)
    if not isinstance(cls, Class):
        return Bound(Symbol(call.name), (), call.kwargs, method=False)
    defaults = {"eq": True, "frozen": False, "unsafe_hash": False}
    cls.dataclass = {name: bool(call.constant(None, name, default=default)) for name, default in defaults.items()}
    return cls


@MODELS.of("attr.s attr.attrs attr.define attr.frozen attr.dataclass attrs.define attrs.frozen")
def _attrs_class(call: Invocation) -> Value:
    cls = call.get(0)
    if not isinstance(cls, Class):
        return Bound(Symbol(call.name), (), call.kwargs, method=False)
    declared = (
        name for name, (value, *_) in cls.slots.items() if isinstance(value, Wrapped) and value.kind == "factory"
    )
    cls.fields |= dict.fromkeys(map(str, declared))
    cls.library = inheritance.ATTRS
    return cls


@MODELS.of("dataclasses.field attr.ib attr.field attrs.field")
def _field(call: Invocation) -> Value:
    factory = call.get(None, "default_factory", "factory")
    if factory:
        return Wrapped("factory", factory)
    return Wrapped("factory", Bound(_IDENTITY, (call.kwargs.get("default", UNKNOWN),), method=False))


@MODELS.of("dataclasses.replace attr.evolve attrs.evolve copy.copy copy.deepcopy")
def _copy(call: Invocation) -> Value:
    copy = _copied(call, call.first, _DEEPEST_COPY if call.last == "deepcopy" else 1)
    for name, replaced in call.kwargs.items() if isinstance(copy, Instance) else ():
        call.m.poke(copy, name, replaced, call.site)  # type: ignore[arg-type]
    return copy


def _copied(call: Invocation, value: Value, levels: int) -> Value:
    m = call.m

    def inner(part: Value) -> Value:
        return _copied(call, part, levels - 1) if levels > 1 else part

    match value:
        case Instance():
            copy = Instance(value.kind, value.library, call.site, m.repeats, value.cls)
            for key in list(value.slots):
                if held := m.read(value, key, call.site.node):
                    copy.slots[key] = value.slots[key]._replace(value=inner(held) if value.kind == "object" else held)
            return copy
        case ListObject():
            items = m.items(value, call.site.node)
            listed = items.items and tuple(map(inner, items.items))
            return m.new_list(Items(items.kind, listed, inner(items.element), items.length), call.site)
        case DictObject():
            return m.new_dict({key: inner(each) for key, each in m.entries(value, call.site.node).items()}, call.site)
        case Array():
            return m.array(value.dtype, value.shape)
    return value


@MODELS.of("dataclasses.astuple dataclasses.asdict")
def _as_structure(call: Invocation) -> Value:
    value = call.first
    if not isinstance(value, Instance) or not value.cls:
        return call.m.unknown_from([value])
    fields = {name: call.m.read(value, name, call.site.node) or UNKNOWN for name in value.cls.fields}
    if tensors := call.m.tensors(fields.values()):  # it copies them deeply
        call.m.emit(LibraryCall(call.site, call.name, (value,), tensors=tensors))
    return sequence("tuple", list(fields.values())) if call.last == "astuple" else call.m.new_dict({**fields})


@MODELS.of("collections.namedtuple")
def _namedtuple(call: Invocation) -> Value:
    cls = inheritance.derive(str(call.constant(0)), [Symbol(inheritance.NAMED_TUPLE)], call.site)
    listed = call.get(1, "field_names") or UNKNOWN
    parts = [listed] if isinstance(listed, Py) else members(_over(call, listed))
    names = " ".join(str(each.value) for each in parts if isinstance(each, Py) and each.known)
    cls.fields = dict.fromkeys(names.replace(",", " ").split())
    return cls


@MODELS.of("collections.deque")
def _deque(call: Invocation) -> Value:
    made = call.m.new_list(_over(call, call.get(0) or sequence("list", [])), call.site)
    call.m.poke(made, DEQUE, NONE)
    return made


@MODELS.of("collections.defaultdict collections.Counter")
def _defaultdict(call: Invocation) -> Value:
    is_counter = call.last == "Counter"
    made = call.m.new_dict({CONTENT: Py("int")} if is_counter and call.args else {}, call.site)
    call.m.poke(made, contents.DEFAULT_FACTORY, Symbol("builtins.int") if is_counter else call.first)
    return made


@MODELS.of("types.SimpleNamespace argparse.Namespace")
def _namespace(call: Invocation) -> Value:
    made = call.m.instance("object", call.name, call.site)
    for name, value in call.kwargs.items():
        call.m.poke(made, name, value, call.site)
    return made


@MODELS.of("itertools.chain")
def _chain(call: Invocation) -> Value:
    total = sequence("iterator", [])
    for each in call.args:
        total = contents.concatenated(total, _over(call, each))
    return total


@MODELS.of("itertools.starmap")
def _starmap(call: Invocation) -> Value:
    rows = _over(call, call.get(1) or UNKNOWN)
    results = [call.call(call.first, *members(_over(call, row))) for row in members(rows)]
    return Items("iterator", None, join_all(results), rows.length)


@MODELS.of("itertools.accumulate")
def _accumulate(call: Invocation) -> Value:
    items = _over(call, call.first)
    total = call.call(call.get(1, "func") or Symbol("operator.add"), element(items), element(items))
    each = Py(total.kind, varies=count(items.length)) if isinstance(total, Py) else total
    return Items("iterator", None, each, items.length)


@MODELS.of("operator.methodcaller operator.attrgetter operator.itemgetter")
def _getter(call: Invocation) -> Value:
    return Bound(Symbol(f"{call.name}.__call__"), (sequence("tuple", call.args),), method=False)


@MODELS.of("operator.methodcaller.__call__ operator.attrgetter.__call__ operator.itemgetter.__call__")
def _apply_getter(call: Invocation) -> Value:
    m, keys, receiver = call.m, members(_over(call, call.first)), call.get(1) or UNKNOWN
    if "itemgetter" in call.name:
        found = [m.interpreter.load_item(m, receiver, key, call.site) for key in keys]
    elif "attrgetter" in call.name:
        found = [call.call(Symbol("builtins.getattr"), receiver, key) for key in keys]
    elif keys and isinstance(keys[0], Py) and keys[0].known:
        return call.call(
            m.interpreter.load_attribute(m, receiver, str(keys[0].value), call.site, called=True), *keys[1:]
        )
    else:
        return unfollowed.unseen(m, [receiver], {}, call.site)
    return found[0] if len(found) == 1 else sequence("tuple", found)


@MODELS.of("os.getenv os.environ.get")
def _environment_variable(call: Invocation) -> Value:
    surroundings.freeze(call.m, surroundings.environment_variable(call.first), call.site)
    return Py("str")


@MODELS.of("unittest.mock.patch.object")
def _patch(call: Invocation) -> Value:
    call.m.interpreter.store_attribute(
        call.m, call.first, call.get(1) or UNKNOWN, call.get(2, "new") or Unknown(), call.site
    )
    return call.m.instance("opaque", call.name, call.site)


@MODELS.of("unittest.mock.patch.dict")
def _patch_dict(call: Invocation) -> Value:
    call.call(Method(call.first, "update"), *call.args[1:], **call.kwargs)
    return call.m.instance("opaque", call.name, call.site)


@MODELS.of("itertools.product")
def _product(call: Invocation) -> Value:
    parts = [_over(call, each) for each in call.args]
    total = 1
    for part in parts:
        total *= count(part.length)
    return Items("iterator", None, sequence("tuple", [element(part) for part in parts]), constant(total))


MODELS["itertools.count"] = lambda call: _endless(call, Py("int", varies=MANY))
MODELS["itertools.repeat"] = lambda call: _endless(call, call.first)
MODELS["collections.OrderedDict"] = lambda call: iterables.make_dict(call)
MODELS["functools.wraps"] = lambda call: _IDENTITY
MODELS["abc.abstractmethod"] = MODELS["functools.update_wrapper"] = lambda call: call.first
MODELS["typing.cast"] = lambda call: call.get(1) or NONE
MODELS["functools.cached_property"] = lambda call: Wrapped("property", Wrapped("cache", call.first))
MODELS["contextlib.contextmanager"] = lambda call: Wrapped("context", call.first)
MODELS["types.MethodType"] = lambda call: Bound(call.first, tuple(call.args[1:]))
