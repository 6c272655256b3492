"""What the analyser knows, as terms."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from tf_hybrid_nb.analysis.domain import values
from tf_hybrid_nb.analysis.domain.values import Value
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.terms import NUMERIC, UNKNOWN, Term, constant
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.source import Site

NOTHING_KNOWN = Term("")
OPAQUE = Term("", lifted=True)  # it may hold a lifted value, and no more is known
_DTYPE_NAMES = {name: dtype for name, dtype in dtypes.NAMES.items() if dtype in dtypes.REAL}


def options(found: Iterable[Value]) -> Iterator[Value]:
    for value in found:
        yield from options(value.options) if isinstance(value, values.OneOf) else (value,)


def described(found: Iterable[Value]) -> Term:
    """One term for all the values that an expression took."""
    terms = list(map(_term, dict.fromkeys(options(found))))
    return terms[0] if len(terms) == 1 else reduce(join, dict.fromkeys(terms or [NOTHING_KNOWN]))


def known_shapes(found: Iterable[Value]) -> tuple[tuple[int, ...], ...]:
    """The shapes that an expression had, if every size is known."""
    shapes = {value.shape if isinstance(value, values.Shaped) else values.ANY_SHAPE for value in options(found)}
    whole = [tuple(size for size in shape if isinstance(size, int)) for shape in shapes]
    return tuple(whole) if set(whole) == shapes else ()


def with_eager_dtype(traced: Term, eager: Sequence[Value]) -> Term:
    """The repaired code keeps eager execution's dtypes. A trace that goes on past a hazard may have others."""
    seen = {value.dtype for value in options(eager) if isinstance(value, values.Shaped)}
    if traced.kind not in ("tensor", "array") or traced.dtype in seen or seen <= {None}:
        return traced
    return replace(traced, dtype=seen.pop() if len(seen) == 1 else None)


def _term(value: Value) -> Term:
    match value:
        case values.Tensor(eagerly=None):
            term = Term("", "tensor", value.dtype, value.rank, concrete=not value.valueless, variable=value.variable)
            term = replace(term, span=spans.non_negative(value.dtype)) if value.non_negative else term
            return replace(term, or_array=True) if value.or_array else term
        case values.Tensor(eagerly="array" | "number" as kind):
            counts = kind == "number" and value.dtype in dtypes.INTEGERS
            return Term("", kind, value.dtype, value.rank, lifted=True, span=spans.COUNT if counts else None)
        case values.Array():
            return Term("", "array", value.dtype, value.rank)
        case values.Py() if value.known:
            return constant(value.value).at("")
        case values.Py() if value.numeric:
            return Term("", "number", dtypes.NUMPY_DEFAULTS.get(value.kind), 0)
        case values.Py():
            return Term("", "text" if value.kind == "str" else "other")
        case values.Items(items=None):
            return Term("", "sequence", element=described([value.element]), lazy=value.kind not in ("list", "tuple"))
        case values.Items(items=tuple() as items):
            return Term(
                "",
                "sequence",
                items=tuple(described([item]) for item in items),
                lazy=value.kind not in ("list", "tuple"),
            )
        case values.Symbol(name=name) if name.rpartition(".")[2] in _DTYPE_NAMES:
            return Term("", "dtype", constant=_DTYPE_NAMES[name.rpartition(".")[2]])
        case values.Symbol(name="numpy.newaxis" | "tensorflow.newaxis"):
            return Term("", "other", constant=None)
        case values.Unknown():
            return NOTHING_KNOWN
    return Term("", "other")


def _agreed[T](first: T, second: T) -> T | None:
    return first if first == second else None


def join(first: Term, second: Term) -> Term:
    """What holds for a value that is the one or the other."""
    if first == second:
        return replace(first, code="", redraw=None) if first.code or first.redraw else first
    if first.kind == second.kind and first.kind in ("sequence", "mapping"):
        if first.items and second.items and (len(first.items), first.keys) == (len(second.items), second.keys):
            return replace(first, code="", items=tuple(map(join, first.items, second.items)))
        parts = (*first.parts, *second.parts)
        return Term("", first.kind, element=reduce(join, parts) if parts else None, lazy=first.lazy or second.lazy)
    lifted = first.holds_lifted or second.holds_lifted
    if first.kind not in NUMERIC or second.kind not in NUMERIC:
        same_kind = _agreed(first.kind, second.kind)
        return Term("", same_kind or "unknown", lifted=lifted)
    if second.is_tensor > first.is_tensor or second.lifted > first.lifted:
        first, second = second, first
    dtype = _agreed(first.dtype, second.dtype)
    if first.is_tensor and second.kind == "number" and not second.lifted and first.dtype and second.dtype:
        gives_way = dtypes.category(second.dtype) <= dtypes.category(first.dtype)  # as the 0 that starts a sum does
        dtype = first.dtype if gives_way else None
    kind = first.kind if first.kind == second.kind or second.kind == "number" else "array"
    return Term(
        "",
        kind,
        dtype,
        _agreed(first.rank, second.rank),
        lifted=lifted or (first.kind == "tensor" and kind == "array"),
        maybe_plain=first.maybe_plain or second.maybe_plain or first.is_tensor != second.is_tensor,
        concrete=all(each.concrete or not each.is_tensor for each in (first, second)) and first.is_tensor,
        or_array=first.or_array or second.or_array,
        variable=first.variable or second.variable,
        span=_joined_span(first, second, dtype),
        constant=UNKNOWN,
    )


def _joined_span(first: Term, second: Term, dtype: str | None) -> spans.Span | None:
    span = spans.widened(first.bounds, second.bounds)
    if span is None and min(first.bounds.low, second.bounds.low) >= 0:
        return spans.non_negative(dtype)
    return None if span == spans.of_dtype(dtype) else span


class Callee(NamedTuple):
    definition: Definition
    bound: int = 0  # positional arguments that come before those of the call
    through_keras: bool = False  # a layer's `__call__` converts the arguments first


def callees(found: Sequence[Value]) -> list[Callee] | None:
    """The user's functions that a call of these values enters. None if it may enter anything else."""
    resolved = [_callee(value) for value in options(found)]
    return list(dict.fromkeys(filter(None, resolved))) if resolved and all(resolved) else None


def getters(owners: Sequence[Value], name: str) -> list[Definition]:
    """The user's properties that reading this attribute of these values enters."""
    classes = (each.cls for each in options(owners) if isinstance(each, values.Instance) and each.cls)
    declared = (next((cls.slots[name].value for cls in each.mro if name in cls.slots), None) for each in classes)
    entered = (_callee(it.callee) for it in declared if isinstance(it, values.Wrapped) and it.kind == "property")
    return list(dict.fromkeys(each.definition for each in entered if each))


def is_tensorflows(functions: Sequence[Value]) -> bool:
    """Whether each is of TensorFlow or Keras, which make tensors of what their callbacks return."""
    return all(
        each.kind != "object"
        if isinstance(each, values.Instance)
        else isinstance(each, values.Method) or (_library_name(each) or "").startswith(("tensorflow.", "keras."))
        for each in options(functions)
    )


def _callee(value: Value) -> Callee | None:
    match value:
        case values.Function():
            return Callee(value.definition)
        case values.Wrapped(kind="graph" | "staticmethod" | "classmethod" | "unconverted"):
            return _callee(value.callee)
        case values.Bound() if inner := _callee(value.callee):
            return inner._replace(bound=inner.bound + len(value.args))
        case values.Instance(cls=values.Class(mro=classes)):
            for name in ("__call__", "call") if value.kind != "object" else ("__call__",):
                method = next((cls.slots[name].value for cls in classes if name in cls.slots), None)
                if method and (inner := _callee(method)):
                    return Callee(inner.definition, 1, through_keras=name == "call")
    return None


def may_record(contexts: Sequence[Value]) -> bool:
    """Whether a `with` on one of these may start a gradient tape."""
    return not all(
        isinstance(each, values.Instance) and each.kind not in ("tape", "object") for each in options(contexts)
    )


def seeded_at(methods: Sequence[Value]) -> Iterator[ast.AST]:
    """The calls that made these methods' random generators from a seed."""
    for method in options(methods):
        match method:
            case values.Method(receiver=values.Instance(site=Site(node=ast.Call() as made))) if (
                made.args or made.keywords
            ):
                yield made


def library_name(found: Sequence[Value]) -> str | None:
    """The canonical name of the library function that is called. A generator's method counts as its module's."""
    names = {_library_name(value) for value in options(found)}
    return names.pop() if len(names) == 1 else None


def _library_name(value: Value) -> str | None:
    match value:
        case values.Symbol():
            return value.name
        case values.Method(receiver=values.Instance(library=library)):
            module = next((each for each in ("numpy.random", "random") if library.startswith(f"{each}.")), library)
            return f"{module}.{value.name}"
        case values.Instance(library=library) if library:
            return f"{library}.__call__"
    return None


def unwritten(term: Term) -> Term:
    """What is known of a value, apart from the expression that made it."""
    items = term.items and tuple(map(unwritten, term.items))
    return replace(term, code="", items=items, live=False, redraw=None, shapes=())


def element_of(term: Term) -> Term:
    """What a loop over it gives."""
    if term.kind in ("array", "tensor"):
        return replace(unwritten(term), rank=term.rank and term.rank - 1, variable=None)
    if term.kind == "sequence" and term.parts:
        element = reduce(join, term.parts)
        return replace(element, span=term.span) if term.span else element
    return OPAQUE if term.holds_lifted and term.kind != "mapping" else NOTHING_KNOWN


def lifted(term: Term, dtype: str | None) -> Term:
    """The term, once another repair has made tensors of its arrays or numbers."""
    if term.parts:
        items = term.items and tuple(lifted(item, dtype) for item in term.items)
        return replace(term, items=items, element=term.element and lifted(term.element, dtype))
    if term.kind == "tensor":
        return term
    kind = term.kind if term.kind in NUMERIC else "array"
    dtype = dtype or term.dtype
    span = spans.COUNT if kind == "number" and dtype in dtypes.INTEGERS else None
    return Term(term.code, kind, dtype, term.rank, lifted=True, live=kind == "array", span=span)


def lifted_copy(tensor: Term) -> Term:
    """What `tensor.numpy()` becomes."""
    return replace(tensor, kind="array", lifted=True, live=tensor.has_gradient)
