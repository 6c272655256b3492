"""Looking names up and binding them."""

from __future__ import annotations

import ast
import builtins
from dataclasses import replace

from tf_hybrid_nb.analysis.domain import surroundings
from tf_hybrid_nb.analysis.domain.events import ShapeMisfit
from tf_hybrid_nb.analysis.domain.lattice import element, options, primary
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.symbols import from_star_imports
from tf_hybrid_nb.analysis.domain.values import (
    UNKNOWN,
    Conflict,
    DictObject,
    Instance,
    Items,
    ListObject,
    Py,
    Scope,
    Symbol,
    Tensor,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.analysis.interpreter import attributes, iteration, subscripts
from tf_hybrid_nb.analysis.models import tensors
from tf_hybrid_nb.syntax.source import Site

STAR_IMPORTS = object()
_BUILTINS: dict[str, Value] = {name: Symbol(f"builtins.{name}") for name in vars(builtins) if name[0] != "_"}
_BUILTINS |= {"display": Symbol("IPython.display.display"), "__name__": constant("__main__")}


def lookup(m: Machine, name: str, node: ast.AST, scope: Scope | None = None) -> Value:
    current = _scope_of(m, name, scope)
    value = m.read(current, name, node)
    if isinstance(value, Conflict):
        if m.trace:
            m.trace.events.append(value.event)
        return value.value
    if type(value) is Tensor and value.returned and value.variable:
        surroundings.check_alias(m, value, m.site(node))
    if m.live and current is m.globals:
        binding = current.slots.get(name)
        value = m.live(name, value, binding.site if binding else None)
    return value or provided(m, current, name) or UNKNOWN


def _scope_of(m: Machine, name: str, start: Scope | None = None) -> Scope:
    current = start or m.frame.outer_names.get(name) or m.frame.scope
    while current.parent and name not in current.slots:
        current = current.parent
    return current


def provided(m: Machine, module: Scope, name: str) -> Value | None:
    """A name that the module does not bind itself."""
    return from_star_imports(m.rows(module, STAR_IMPORTS), name) or _BUILTINS.get(name)


def bind(m: Machine, name: str, value: Value, site: Site) -> None:
    m.write(m.frame.outer_names.get(name) or m.frame.scope, name, value, site, "name")


def declare(m: Machine, node: ast.Global | ast.Nonlocal) -> None:
    for name in node.names:
        scope = m.frame.scope.parent or m.frame.scope
        while scope.parent and (isinstance(node, ast.Global) or name not in scope.slots):
            scope = scope.parent
        m.frame.outer_names[name] = scope


def assign(m: Machine, target: ast.expr, value: Value, site: Site) -> None:
    """`site` is the whole statement."""
    match target:
        case ast.Name():
            bind(m, target.id, value, site)
        case ast.Attribute():
            for receiver in options(m.eval(target.value)):
                if isinstance(receiver, Tensor):
                    tensors.store(m, target, site)
                attributes.store(m, receiver, target.attr, value, site)
        case ast.Subscript():
            receivers, index = m.eval(target.value), m.eval(target.slice)
            for receiver in options(receivers):
                subscripts.store(m, receiver, index, value, site)
            note_change_in_place(m, target.value, site)
        case ast.Tuple() | ast.List():
            for part, item in zip(target.elts, _unpacked(m, target.elts, value, site), strict=True):
                assign(m, part.value if isinstance(part, ast.Starred) else part, item, site)


def note_change_in_place(m: Machine, holder: ast.expr, site: Site) -> None:
    """A value of unknown type has no identity here, so the name or attribute that holds it counts as changed."""
    if m.trace or not isinstance(value := m.values.get(holder, [None])[-1], Unknown):
        return
    match holder:
        case ast.Name(name):
            m.poke(_scope_of(m, name), name, value, site)
        case ast.Attribute(owner, key) | ast.Subscript(owner, ast.Constant(key)) if isinstance(
            found := m.values[owner][-1], Instance | DictObject
        ) and m.peek(found, key):
            m.poke(found, key, value, site)
        case ast.Attribute(owner) | ast.Subscript(owner):
            note_change_in_place(m, owner, site)


def _unpacked(m: Machine, targets: list[ast.expr], value: Value, site: Site) -> list[Value]:
    chosen = primary(value)
    if isinstance(chosen, (Tensor, Unknown)):  # a target list shows that the value is a sequence, if it can be one
        value = next((each for each in options(value) if isinstance(each, (Items, ListObject))), chosen)
    found = iteration.iterate(m, value, site, "unpacking")
    star = next((index for index, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    items = found.items
    if items is not None and star is None and len(items) == len(targets):
        return list(items)
    if items is not None and star is not None and len(items) >= len(targets) - 1:
        end = len(items) - (len(targets) - star - 1)
        return [*items[:star], m.list_of(items[star:end]), *items[end:]]
    if m.context.control and items is not None and isinstance(chosen, Items) and chosen.kind == "shape":
        m.emit(ShapeMisfit(site))
    each = element(found)
    if isinstance(each, Py) and each.varies > m.repeats:  # it varies along the sequence, not from call to call
        each = replace(each, varies=m.repeats)
    return [m.new_list(Items("list", None, each)) if index == star else each for index in range(len(targets))]
