"""Reading and writing attributes, through classes, properties and `super()`."""

from __future__ import annotations

import ast

from tf_hybrid_nb.analysis.domain import contents, frameworks, specials, symbols, unfollowed
from tf_hybrid_nb.analysis.domain.events import UnseenCall
from tf_hybrid_nb.analysis.domain.lattice import join_all, members
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    NONE,
    STR,
    UNKNOWN,
    Bound,
    Class,
    DictObject,
    Function,
    Instance,
    Items,
    ListObject,
    Method,
    Object,
    OneOf,
    Py,
    Scope,
    Shaped,
    Slice,
    Super,
    Symbol,
    Unknown,
    Value,
    Wrapped,
    constant,
)
from tf_hybrid_nb.analysis.interpreter import calls, names
from tf_hybrid_nb.analysis.models import objects, tensors, wrappers
from tf_hybrid_nb.syntax.source import Site


def load(m: Machine, receiver: Value, name: str, site: Site, called: bool = False) -> Value:
    """`called` says that the result is called at once, which makes an unknown attribute a method."""
    match receiver:
        case Symbol():
            dotted = f"{receiver.name}.{name}"
            return m.read(m.patches, dotted, site.node) or symbols.named(frameworks.in_its_keras(m, dotted))
        case Instance():
            specials.doubt(m, receiver, "getattribute", site)
            return own_attribute(m, receiver, name, site) or _fallback(m, receiver, name, site, called)
        case Shaped():
            return Method(receiver, name) if called else tensors.attribute(m, receiver, name, site)
        case Scope():
            return (
                names.lookup(m, name, site.node, receiver)
                if name in receiver.slots
                else m.modules.member(m, receiver, name)
            )
        case Class():
            return _of_class(m, receiver, name, site)
        case Super():
            cls = _class_of(receiver.receiver) or receiver.cls
            later = cls.mro[cls.mro.index(receiver.cls) + 1 :] if receiver.cls in cls.mro else ()
            if found := _inherited(m, later, name, site):
                return _described(m, found, receiver.receiver, cls, site)
            if isinstance(receiver.receiver, Instance) and name != "__init__":
                return objects.attribute(m, receiver.receiver, name, site, called)
            return Method(receiver.receiver, name)
        case OneOf():
            real = [each for each in receiver.options if not (isinstance(each, Py) and each.kind == "none")]
            return join_all(load(m, each, name, site, called) for each in real)
        case Items():
            return _of_items(m, receiver, name, site)
        case ListObject() | DictObject() | Py():
            return Method(receiver, name) if called or not isinstance(receiver, Py) else Py("other")
        case Slice() if name in ("start", "stop", "step"):
            return getattr(receiver, name)  # type: ignore[no-any-return]
        case Function() | Bound() | Wrapped():
            inner = wrappers.innermost(receiver)
            return (inner and m.read(inner, name, site.node)) or _of_function(receiver, name)
    return Method(receiver, name) if called else tensors.of_unknown(m, receiver, name)


def own_attribute(m: Machine, instance: Instance, name: str, site: Site) -> Value | None:
    """An attribute that the user's code defines."""
    if value := m.read(instance, name, site.node):
        return value
    found = _inherited(m, instance.cls.mro, name, site) if instance.cls else None
    return _described(m, found, instance, instance.cls, site) if found and instance.cls else None


def _fallback(m: Machine, instance: Instance, name: str, site: Site, called: bool) -> Value:
    if name == "__class__" and instance.cls:
        return instance.cls
    if name == "__dict__":
        return contents.as_dict(m, instance, site)
    if instance.cls and name != "__getattr__" and (hook := own_attribute(m, instance, "__getattr__", site)):
        return calls.call(m, hook, [constant(name)], {}, site)
    return objects.attribute(m, instance, name, site, called)


def _inherited(m: Machine, classes: tuple[Class, ...], name: str, site: Site) -> Value | None:
    for cls in classes:
        if value := m.read(cls, name, site.node):
            return value
    return None


def _class_of(value: Value) -> Class | None:
    return value if isinstance(value, Class) else value.cls if isinstance(value, (Instance, Items)) else None


def _described(m: Machine, value: Value, receiver: Value, cls: Class, site: Site) -> Value:
    """Python's descriptor protocol."""
    match value:
        case Wrapped(kind="staticmethod"):
            return value.callee
        case Wrapped(kind="classmethod"):
            return Bound(value.callee, (cls,))
        case Wrapped(kind="property") if not isinstance(receiver, Class):
            with m.within(autograph=False):
                return calls.call(m, value.callee, [receiver], {}, site)
        case Function() | Wrapped() if not isinstance(receiver, Class):
            return Bound(value, (receiver,), copies=m.repeats)
        case Instance():
            return specials.call(m, value, "get", site, NONE if receiver is cls else receiver, cls) or value
        case OneOf():
            return join_all(_described(m, each, receiver, cls, site) for each in value.options)
    return value


def _of_class(m: Machine, cls: Class, name: str, site: Site) -> Value:
    if found := _inherited(m, cls.mro, name, site):
        return _described(m, found, cls, cls, site)
    return constant(cls.name) if name == "__name__" else Method(cls, name)


def _of_items(m: Machine, items: Items, name: str, site: Site) -> Value:
    if items.cls:
        fields = list(items.cls.fields)
        if name in fields:
            return items.items[fields.index(name)] if items.items is not None else join_all(members(items))
        if found := _inherited(m, items.cls.mro, name, site):
            return _described(m, found, items, items.cls, site)
    if items.kind == "shape" and name in ("rank", "ndims"):
        return items.length
    return items if name == "dims" else Method(items, name)


def _of_function(function: Function | Bound | Wrapped, name: str) -> Value:
    if name in ("python_function", "__wrapped__") and isinstance(function, Wrapped):
        return function.callee
    if name == "__name__" and (inner := wrappers.innermost(function)):
        return constant(inner.definition.short_name)
    return STR if name in ("__name__", "__doc__", "__qualname__") else Method(function, name)


def store(m: Machine, receiver: Value, name: str, value: Value, site: Site) -> None:
    match receiver:
        case Instance() if name == "__dict__":
            store_any(m, receiver, STR, UNKNOWN, site)
        case Instance():
            declared = _inherited(m, receiver.cls.mro, name, site) if receiver.cls else None
            specials.doubt(m, receiver, "setattr", site)
            if isinstance(declared, Wrapped) and declared.kind == "property" and "setter" in declared.options:
                calls.call(m, declared.options["setter"], [receiver, value], {}, site)
            elif declared and specials.call(m, declared, "set", site, receiver, value):
                return
            elif not objects.store(m, receiver, name, value, site):
                m.write(receiver, name, value, site, "attribute")
        case Object():
            if isinstance(receiver, Class) and isinstance(value, Function) and not value.owner:
                value.owner = receiver
            m.write(receiver, name, value, site, "attribute")
        case Wrapped():
            store(m, receiver.callee, name, value, site)
        case Symbol():
            m.write(m.patches, f"{receiver.name}.{name}", value, site, "attribute")
        case Unknown() if m.trace:
            m.emit(UnseenCall(site))


def store_any(m: Machine, receiver: Value, name: Value, value: Value, site: Site) -> None:
    """A name that is not known may be that of anything that the object has."""
    if isinstance(name, Py) and isinstance(name.value, str):
        store(m, receiver, name.value, value, site)
        return
    store(m, receiver, unfollowed.ANY_NAME, value, site)
    if isinstance(receiver, Object):
        unfollowed.overwrite(m, receiver, value, site, surely=not isinstance(receiver, Scope))


def has(m: Machine, receiver: Value, name: str, node: ast.AST) -> bool | None:
    if isinstance(receiver, Instance):
        if m.read(receiver, name, node) or (receiver.cls and _inherited(m, receiver.cls.mro, name, m.site(node))):
            return True
        if not receiver.cls or receiver.cls.opaque or objects.provides(receiver, name):
            return None
        return None if any(m.peek(each, unfollowed.ANY_NAME) for each in (receiver, *receiver.cls.mro)) else False
    if isinstance(receiver, Function):
        return m.read(receiver, name, node) is not None
    return False if receiver is NONE else None
