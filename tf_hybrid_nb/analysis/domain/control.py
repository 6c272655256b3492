"""What a condition gives, and what the sides of a graph's branch or loop must agree on."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from tf_hybrid_nb.analysis.domain import inheritance, specials
from tf_hybrid_nb.analysis.domain.events import Truth
from tf_hybrid_nb.analysis.domain.lattice import primary, same
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    Array,
    Binding,
    Bound,
    Class,
    Conflict,
    DictObject,
    Dynamic,
    Function,
    Instance,
    Items,
    ListObject,
    Py,
    Shaped,
    Symbol,
    Tensor,
    Value,
    Wrapped,
    clock,
)
from tf_hybrid_nb.knowledge.dtypes import TENSORFLOW_DEFAULTS
from tf_hybrid_nb.syntax.source import Site


def truth(m: Machine, value: Value, node: ast.AST) -> bool | None:
    """None where the analyser cannot tell."""
    match value:
        case Py():
            return bool(value.value) if value.known else None
        case ListObject():
            return truth(m, m.items(value, node).length, node)
        case Items():
            return truth(m, value.length, node)
        case DictObject():
            return None if m.entries(value, node) else False
        case Function() | Class() | Bound() | Wrapped():
            return True
        case Symbol():
            return True if value.name.startswith(("tensorflow.", "keras.")) else None
        case Instance():
            if own := specials.decide(m, value, "bool len", m.site(node)):
                return truth(m, own, node) if isinstance(own, Py) else None
            return True if value.kind in ("layer", "optimizer", "metric") else None
    return None


def python_truth(m: Machine, value: Value, site: Site) -> None:
    chosen = primary(value)
    if isinstance(chosen, Tensor) and m.lacks_value(chosen):
        m.emit(Truth(site, chosen))


@contextmanager
def tensor_control(m: Machine, site: Site) -> Iterator[None]:
    start, m.control_start = m.control_start, next(clock)
    try:
        with m.within(control=(*m.context.control, site)):
            yield
    finally:
        m.control_start = start


def plain(value: Value) -> Value:
    return value.value if isinstance(value, Conflict) else value


def agree(m: Machine, left: Value, right: Value) -> bool:
    """Whether two branches of a `tf.cond` can give these."""
    a, b = (m.frozen(primary(plain(value))) for value in (left, right))
    if same(a, b):
        return True
    if isinstance(a, Items) and isinstance(b, Items):
        if {a.kind, b.kind} == {"list", "tuple"}:
            return False
        if a.items is None or b.items is None:
            return True
        return len(a.items) == len(b.items) and all(agree(m, *pair) for pair in zip(a.items, b.items, strict=True))
    if isinstance(a, DictObject) and isinstance(b, DictObject):
        return m.entries(a).keys() == m.entries(b).keys()
    kinds = {_branch_kind(a), _branch_kind(b)}
    if None in kinds:
        return True
    if len(kinds) > 1 or kinds == {"object"}:
        return False
    dtypes = {graph_dtype(a), graph_dtype(b)}
    return None in dtypes or len(dtypes) == 1


def _branch_kind(value: Value) -> str | None:
    match value:
        case Py(kind="none"):
            return "none"
        case Tensor(vague=True):
            return None
        case Py() | Tensor() | Array():
            return "tensor"
        case Items() | DictObject():
            return "structure"
        case Function() | Bound() | Symbol() | Instance(kind="layer" | "optimizer"):
            return "object"
        case Instance(kind="object", cls=cls) if cls and not inheritance.is_composite(cls):
            return "object"
    return None


def graph_dtype(value: Value) -> str | None:
    if isinstance(value, Py):
        return TENSORFLOW_DEFAULTS.get(value.kind)
    return value.dtype if isinstance(value, (Tensor, Array)) else None


def change(m: Machine, before: Value, binding: Binding, relaxed: bool) -> Literal["dtype", "shape", "structure"] | None:
    old, new = m.frozen(primary(before)), m.frozen(primary(binding.value))
    if isinstance(old, Py) and old.kind == "none":
        return None  # AutoGraph finds a start value from the body
    if not agree(m, old, new):
        return "dtype" if isinstance(old, Tensor) and isinstance(new, (Shaped, Py)) else "structure"
    if relaxed or not isinstance(old, Tensor) or not isinstance(new, Tensor):
        return None
    if old.rank is not None and (len(new.shape) - 1 > old.rank or new.rank not in (None, old.rank)):
        return "shape"
    for axis in range(min(len(old.shape), len(new.shape))):
        was, now = old.dim(axis), new.dim(axis)
        if isinstance(now, Dynamic) and not isinstance(was, Dynamic):
            return "shape"
        if isinstance(was, int) and isinstance(now, int) and was != now:
            return "shape"
    is_open = any(isinstance(dim, Dynamic) for dim in old.shape)
    return "shape" if binding.site and extends_itself(binding.site.node) and not is_open else None


def extends_itself(statement: ast.AST) -> bool:
    """`x = tf.concat([x, more], ...)` changes the shape, also where the sizes are not known."""
    match statement:
        case ast.Assign(
            [target], ast.Call(ast.Attribute(attr="concat" | "concatenate" | "append" | "hstack" | "vstack"), arguments)
        ):
            parts = [part for each in arguments for part in getattr(each, "elts", [each])]
            return ast.unparse(target) in map(ast.unparse, parts)
    return False
