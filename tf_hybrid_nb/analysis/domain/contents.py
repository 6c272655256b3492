"""What lists, dicts and generators hold."""

from __future__ import annotations

from tf_hybrid_nb.analysis.domain import specials, unfollowed
from tf_hybrid_nb.analysis.domain.lattice import count, element, join, join_all, members, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    INT,
    UNKNOWN,
    Attributes,
    DictObject,
    Instance,
    Items,
    ListObject,
    Object,
    Py,
    Scope,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.syntax.source import Site

DEFAULT_FACTORY = object()  # the slot of a defaultdict's factory


def generator(m: Machine, content: Items, site: Site | None) -> Instance:
    made = m.instance("generator", "", site)
    m.poke(made, CONTENT, content)
    return made


def zipped(parts: list[Items]) -> Items:
    known = [part.items for part in parts if part.items is not None]
    if len(known) == len(parts):
        return sequence("iterator", [sequence("tuple", row) for row in zip(*known, strict=False)])
    length = min((part.length for part in parts), key=count, default=INT)
    return Items("iterator", None, sequence("tuple", [element(part) for part in parts]), length)


def concatenated(left: Items, right: Items) -> Items:
    if left.items is not None and right.items is not None:
        return sequence(left.kind, left.items + right.items)
    a, b = left.length, right.length
    length = constant(a.value + b.value) if a.known and b.known else Py("int", varies=max(a.varies, b.varies))
    return Items(left.kind, None, join_all([*members(left), *members(right)]), length)


def of_dict(m: Machine, owner: DictObject, key: Value, site: Site) -> Value | None:
    """None where the key is surely missing."""
    if isinstance(key, Py) and key.known:
        if isinstance(owner, Attributes):
            return m.read(owner.owner, key.value, site.node) or m.peek(owner.owner, unfollowed.ANY_NAME)
        return m.read(owner, key.value, site.node) or m.read(owner, CONTENT, site.node)
    entries = m.entries(owner, site.node)
    return join_all(entries.values()) if entries else None


def add_unnamed(m: Machine, owner: DictObject, value: Value, site: Site) -> None:
    """An entry under a new key that is not known."""
    m.write(owner, CONTENT, join(m.peek(owner, CONTENT) or value, value), site, "item", value)


def delete(m: Machine, receiver: Value, index: Value, site: Site) -> None:
    if isinstance(receiver, Instance):
        if not specials.call(m, receiver, "delitem", site, index):
            m.write(receiver, CONTENT, Unknown(), site, "del", index)
    elif isinstance(receiver, ListObject):
        items = m.items(receiver)
        m.write(receiver, CONTENT, Items(items.kind, None, element(items)), site, "del", index)
    elif isinstance(receiver, DictObject) and isinstance(index, Py) and index.known:
        m.write(receiver, index.value, UNKNOWN, site, "del")
        m.heap.set(receiver, index.value, None)
    elif isinstance(receiver, DictObject) and isinstance(index, (Py, Unknown)):
        unfollowed.handed_over(m, [receiver], site)


def as_dict(m: Machine, owner: Object, site: Site) -> Attributes:
    """`vars(owner)`. The globals are too many to count as read."""
    found = {key: m.peek(owner, key) for key in list(owner.slots) if isinstance(key, str)}
    view = Attributes(owner, site)
    entries = {CONTENT if key == unfollowed.ANY_NAME else key: value for key, value in found.items() if value}
    view.slots = m.new_dict(entries, site).slots
    for key in () if isinstance(owner, Scope) else found:
        m.read(owner, key, site.node)
    return view
