"""Deriving classes and making their instances, dataclasses and named tuples included."""

from __future__ import annotations

from collections.abc import Sequence

from tf_hybrid_nb.analysis.domain import inheritance, specials
from tf_hybrid_nb.analysis.domain.lattice import sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import REST, UNKNOWN, Class, Instance, Value, Wrapped
from tf_hybrid_nb.analysis.interpreter import attributes, calls
from tf_hybrid_nb.analysis.models import objects
from tf_hybrid_nb.syntax.source import Site


def instantiate(m: Machine, cls: Class, args: Sequence[Value], kwargs: dict[str, Value], site: Site) -> Value:
    if cls.library == inheritance.NAMED_TUPLE:
        made = sequence("tuple", list(_field_values(m, cls, args, kwargs, site).values()))
        made.cls = cls
        return made
    instance = Instance(objects.kind_of(cls.library or ""), cls.library or "", site, m.repeats, cls)
    specials.doubt(m, instance, "new", site)
    if not m.trace:
        m.log.made.append(instance)
    with m.within(autograph=False):  # AutoGraph does not convert constructors
        if initialise := attributes.own_attribute(m, instance, "__init__", site):
            calls.call(m, initialise, args, kwargs, site)
        elif cls.dataclass is not None or inheritance.is_composite(cls):
            for name, value in _field_values(m, cls, args, kwargs, site).items():
                m.poke(instance, name, value, site)
            if finish := attributes.own_attribute(m, instance, "__post_init__", site):
                calls.call(m, finish, [], {}, site)
        else:
            objects.initialise(m, instance, args, kwargs, site)
    return instance


def _field_values(
    m: Machine, cls: Class, args: Sequence[Value], kwargs: dict[str, Value], site: Site
) -> dict[str, Value]:
    given = dict(zip(cls.fields, args, strict=False)) | kwargs
    return {name: given.get(name) or given.get(REST) or _default(m, cls, name, site) for name in cls.fields}


def _default(m: Machine, cls: Class, name: str, site: Site) -> Value:
    value = next((each.slots[name].value for each in cls.mro if name in each.slots), UNKNOWN)
    return (
        calls.call(m, value.callee, [], {}, site) if isinstance(value, Wrapped) and value.kind == "factory" else value
    )
