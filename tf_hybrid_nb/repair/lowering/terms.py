"""An expression of the repaired code, with what is known about its value."""

from __future__ import annotations

import ast
import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tf_hybrid_nb.edit.code import Code, Decline, Filler, Patched, call, code, joined, string_literal
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import spans
from tf_hybrid_nb.repair.lowering.spans import Span

Kind = Literal["tensor", "array", "number", "sequence", "mapping", "text", "dtype", "other", "unknown"]
NUMERIC = ("tensor", "array", "number")
UNKNOWN = object()


@dataclass(unsafe_hash=True)  # never changed, but not `frozen`, which makes each take four times as long to build
class Term:
    """`kind` is what eager execution had. A lifted term was an array or a Python number, and is now a tensor.

    A lifted array keeps its dtype. A lifted number has whichever dtype its tensor has, and still gives way in
    promotion as a Python number does. One that float32 holds is widened before Python's arithmetic is done on it.
    """

    code: Filler = field(compare=False)
    kind: Kind = "unknown"
    dtype: str | None = None
    rank: int | None = None
    lifted: bool = False
    maybe_plain: bool = False  # lifted on some paths only, as a sum that starts at 0
    concrete: bool = False  # a tensor made before the trace, which still has its value
    or_array: bool = False  # a tensor that eagerly may have been an array
    variable: Literal["tf", "keras"] | None = None
    inert: bool = False  # a tensor that no gradient reaches
    span: Span | None = None  # where more is known than its dtype or its constant says
    constant: object = UNKNOWN
    items: tuple[Term, ...] | None = None  # of a sequence or mapping whose length is known
    element: Term | None = None  # of one whose length is not
    is_list: bool = False
    lazy: bool = False  # a range, an iterator or a view, which TensorFlow does not take for a list
    witness: Filler = field(default="", compare=False)  # a name that holds a tensor of the same dtype
    keys: tuple[object, ...] = ()  # of a mapping's items
    live: bool = field(default=False, compare=False)  # a gradient would flow where numpy had cut it
    redraw: Callable[[str], Filler] | None = field(default=None, compare=False)  # the same, made in another float dtype
    shapes: tuple[tuple[int, ...], ...] = field(default=(), compare=False)  # all that it had, if each is known
    inexact: str | None = field(default=None, compare=False)  # a clause on how its own rewrite may differ
    raises: str | None = field(default=None, compare=False)  # the original's error, where the graph raises its own

    @property
    def bounds(self) -> Span:
        if isinstance(self.constant, int | float):
            return spans.of_number(self.constant)
        if self.span:
            return self.span
        if self.kind == "sequence" and self.parts:
            each = [part.bounds for part in self.parts]
            return Span(min(it.low for it in each), max(it.high for it in each), all(it.finite for it in each))
        is_python_integer = self.kind == "number" and self.dtype == "int64" and not self.lifted
        return spans.COUNT if is_python_integer else spans.of_dtype(self.dtype)

    def sizes(self, axis: Term | None = None) -> list[int]:
        """How many elements it had along the axis, or in all. Empty where that is not known."""
        if axis is None or axis.is_none:
            return [math.prod(shape) for shape in self.shapes]
        at = axis.constant
        fits = isinstance(at, int) and all(-len(shape) <= at < len(shape) for shape in self.shapes)
        return [shape[at] for shape in self.shapes] if fits and isinstance(at, int) else []

    def may_be_empty(self, axis: Term | None = None) -> bool:
        return self.rank != 0 and not min(self.sizes(axis) or self.sizes(), default=0)

    def unless(self, exact: object, difference: str | None) -> Term:
        """The term, marked as inexact unless that is ruled out."""
        return self if exact or self.inexact else replace(self, inexact=difference)

    @property
    def is_tensor(self) -> bool:
        return self.kind == "tensor" or self.lifted

    @property
    def is_none(self) -> bool:
        return self.constant is None

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.items or ((self.element,) if self.element else ())

    @property
    def leaves(self) -> tuple[Term, ...]:
        return tuple(leaf for part in self.parts for leaf in part.leaves) if self.parts else (self,)

    @property
    def holds_tensor(self) -> bool:
        return any(leaf.is_tensor for leaf in self.leaves)

    @property
    def holds_lifted(self) -> bool:
        return any(leaf.lifted for leaf in self.leaves)

    @property
    def lacks_value(self) -> bool:
        """Whether numpy would find no value in it while TensorFlow traces."""
        return any(leaf.is_tensor and not leaf.concrete for leaf in self.leaves)

    @property
    def has_gradient(self) -> bool:
        floats = (leaf for leaf in self.leaves if leaf.dtype in (*dtypes.FLOATS, None))
        return self.live or any(leaf.live or (leaf.kind == "tensor" and not leaf.inert) for leaf in floats)

    @property
    def is_display(self) -> bool:
        """Whether its items are spelt out, so that each can be rewritten."""
        return self.items is not None and all(item.code != "" for item in self.items)

    def at(self, new: Filler) -> Term:
        """The same value, spelt as `new`. This is `replace`, made quick for the commonest change."""
        copy = object.__new__(Term)
        copy.__dict__ = {**vars(self), "code": new}
        return copy

    def written(self, new: Filler) -> Term:
        return replace(self, code=new, constant=UNKNOWN, variable=None, redraw=None, span=None, shapes=())


def constant(value: object) -> Term:
    text = string_literal(value) if isinstance(value, str) else repr(value)
    if isinstance(value, bool | int | float):
        dtype = "bool" if isinstance(value, bool) else "int64" if isinstance(value, int) else "float64"
        return Term(text, "number", dtype, 0, constant=value)
    return Term(text, "text" if isinstance(value, str) else "other", constant=value)


NONE, FALSE, TRUE, ZERO, ONE, LAST = map(constant, (None, False, True, 0, 1, -1))


def array(new: Filler, dtype: str | None, rank: int | None) -> Term:
    """A result that numpy gave as an array and the graph gives as a tensor."""
    return Term(new, "array", dtype, rank, lifted=True)


def fits_float32(term: Term) -> bool:
    """Whether float32 holds a Python number without rounding."""
    if term.lifted:
        return term.dtype in ("float16", "float32")
    value = term.constant
    if not isinstance(value, int | float) or abs(value) > spans.of_dtype("float32").high:
        return value in (math.inf, -math.inf)
    return bool(struct.unpack("f", struct.pack("f", value))[0] == value)


def positions_in(whole: Term, axis: Term | None) -> Span:
    sizes = whole.sizes(axis)
    return spans.SIZE._replace(high=max(sizes) - 1) if sizes else spans.SIZE


def is_in_range(indices: Term, sizes: Sequence[int]) -> bool:
    return bool(sizes) and indices.bounds.within(-min(sizes), min(sizes) - 1)


def display(items: Sequence[Term]) -> Term:
    return Term(joined((item.code for item in items), around="[{}]"), "sequence", items=tuple(items))


def tf(function: str, /, *arguments: Term | Filler, **keywords: Term | Filler | None) -> Code:
    """A call of `tf.<function>`. Keywords that are None, as Python values or as terms, are left out."""
    given = {name: _filler(value) for name, value in keywords.items() if value is not None and value is not NONE}
    return call(f"$tf.{function}", *map(_filler, arguments), **given)


def tnp(function: str, /, *arguments: Term | Filler, **keywords: Term | Filler | None) -> Code:
    """It would let a Python list give way to a tensor's dtype, where numpy makes an array of the list first."""
    given = [
        cast(it, it.dtype) if isinstance(it, Term) and it.dtype and it.kind == "sequence" else it for it in arguments
    ]
    return tf(f"experimental.numpy.{function}", *given, **keywords)


def formula(template: str, /, **fillers: Term | Filler) -> Code:
    return code(template, **{name: _filler(value) for name, value in fillers.items()})


def _filler(value: Term | Filler) -> Filler:
    return value.code if isinstance(value, Term) else value


def dtype_code(dtype: str) -> Code:
    return code(f"$tf.{dtype}")


def is_simple(filler: Filler) -> bool:
    """Whether writing it twice costs nothing and does nothing twice."""
    match filler:
        case ast.Attribute(value=value) | ast.UnaryOp(operand=value):
            return is_simple(value)
        case ast.Subscript(value=value, slice=index):
            return is_simple(value) and is_simple(index)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return all(map(is_simple, items))
        case str():
            return True
    return isinstance(filler, ast.Name | ast.Constant)


def is_repeatable(filler: Filler) -> bool:
    """Whether it is simple, or arithmetic on what is simple, which a graph computes once however often it stands."""
    if isinstance(filler, Code):
        return filler.template.startswith(("$tf.cast(", "$tf.constant(")) and is_repeatable(filler.fillers[0][1])
    node, patches = (filler.node, dict(filler.patches)) if isinstance(filler, Patched) else (filler, {})
    if isinstance(node, ast.BinOp):
        return all(is_repeatable(patches.get(side, side)) for side in (node.left, node.right))
    return is_simple(filler)


def twice(term: Term) -> Term:
    """The term, for a formula that names it more than once."""
    if not is_simple(term.code):
        raise Decline("an argument would be computed twice")
    return term


def known(value: str | None) -> str:
    if value is None:
        raise Decline("a dtype is not known")
    return value


def rank_of(term: Term) -> int:
    if term.rank is None:
        raise Decline("a rank is not known")
    return term.rank


def python_value(term: Term) -> Term:
    """The term, for an option that TensorFlow wants while it traces."""
    if term.holds_tensor or term.kind == "unknown":
        raise Decline("an option is not a Python value")
    return term


def literal(term: Term) -> object:
    """The value of an option that decides which code is written."""
    if term.items is not None:
        return tuple(map(literal, term.items))
    if term.constant is UNKNOWN:
        raise Decline("an option is not a constant")
    return term.constant


def named_dtype(term: Term) -> str:
    name = {"float": "float64", "int": "int64"}.get(str(term.constant), term.constant)
    if term.kind not in ("dtype", "text") or name not in dtypes.REAL:
        raise Decline("the dtype that is asked for is not known")
    return str(name)


def common(*terms: Term) -> str | None:
    """The dtype in which numpy would combine them."""
    if any(term.dtype is None for term in terms):
        return None
    strong = [known(term.dtype) for term in terms if term.kind != "number"]
    return dtypes.common(strong, [known(term.dtype) for term in terms if term.kind == "number"])


def broadcast(*terms: Term) -> int | None:
    ranks = [term.rank for term in terms if term.rank is not None]
    return max(ranks) if len(ranks) == len(terms) else None


def operand(term: Term) -> Term:
    """The term as numpy reads an argument: a list of tensors is stacked."""
    term = listed(term)
    if term.kind == "sequence" and term.parts:
        parts = [operand(part) for part in term.parts]
        dtype = common(*(replace(part, kind="array") if not part.lifted else _widened(part) for part in parts))
        rank = None if parts[0].rank is None else parts[0].rank + 1
        if not term.holds_tensor:
            return Term(term.code, "sequence", dtype, rank, span=term.bounds, shapes=term.shapes)
        stacked = tf("stack", alike(term, parts, dtype))
        return replace(array(stacked, dtype, rank), live=term.has_gradient, shapes=term.shapes)
    if term.kind not in NUMERIC and not (term.kind == "sequence" and term.dtype):
        raise Decline("an argument is not known to be a tensor, an array or a number")
    if term.dtype not in (*dtypes.REAL, None):
        raise Decline(f"{term.dtype} is not rewritten")
    return term


def listed(term: Term) -> Term:
    if not term.lazy:
        return term
    items = term.items and tuple(replace(item, code="") for item in term.items)
    node = term.code.node if isinstance(term.code, Patched) else term.code
    template = "list$items" if isinstance(node, ast.GeneratorExp) else "list($items)"  # its text has parentheses
    return replace(term, code=formula(template, items=term), items=items, lazy=False)


def _widened(term: Term) -> Term:
    return replace(term, kind="array", dtype=common(term))


def alike(sequence: Term, parts: Sequence[Term], dtype: str | None) -> Filler:
    """The sequence, with all its parts in one dtype."""
    if dtype is None:
        if sequence.items is not None and len(parts) > 1 and any(part.kind != "tensor" for part in parts):
            raise Decline("the dtypes in a list are not known")
        return sequence.code  # `Row.apply` says that they may differ
    converted = [read(cast(part, dtype), "keras") for part in parts]
    if all(new.code is old.code for new, old in zip(converted, sequence.parts, strict=True)):
        return sequence.code
    if sequence.is_display:
        return display(converted).code
    if any(part.kind == "sequence" for part in sequence.parts) or not all(part.is_tensor for part in parts):
        raise Decline("a list holds more than tensors")
    return formula("[$tf.cast(part, $dtype) for part in $parts]", dtype=dtype_code(dtype), parts=sequence)


def cast(term: Term, dtype: str) -> Term:
    """The term as something that TensorFlow reads in that dtype, wherever it stands."""
    if term.is_tensor and term.maybe_plain and dtype == "float64" != term.dtype:
        # `tf.cast` would round a Python float to float32 first.
        term = term.written(formula("$tf.convert_to_tensor($value, dtype_hint=$tf.float64)", value=term))
    if term.is_tensor or term.kind == "array":
        if term.dtype == dtype:
            return term
        redraws = dtype in ("float32", "float64")
        new = term.redraw(dtype) if term.redraw and redraws else tf("cast", term, dtype_code(dtype))
    elif term.kind == "number" and (term.dtype, dtype) in (
        ("float64", "float32"),
        ("int64", "int32"),
        ("bool", "bool"),
    ):
        return replace(term, dtype=dtype)
    elif term.dtype is None or "bool" in (term.dtype, dtype) or dtypes.category(term.dtype) > dtypes.category(dtype):
        new = tf("cast", term, dtype_code(dtype))
    elif dtype == "float32" and type(term.constant) is int and isinstance(term.code, ast.Constant | str):
        return replace(constant(float(term.constant)), dtype=dtype)
    else:
        # `tf.cast` would round a Python float to float32 first.
        made = replace(term.written(tf("constant", term, dtype_code(dtype))), dtype=dtype, lifted=True)
        return replace(made, span=_span_in(term, dtype), redraw=lambda other: tf("constant", term, dtype_code(other)))
    kept = replace(term.written(new), span=_span_in(term, dtype), shapes=term.shapes)
    return replace(kept, dtype=dtype, lifted=term.kind != "tensor", maybe_plain=False)


def _span_in(term: Term, dtype: str) -> Span | None:
    span = term.bounds
    if term.dtype is None or dtype == "bool" or not span.fits(dtype):
        return None
    if dtype in dtypes.INTEGERS:
        return span._replace(low=int(span.low), high=int(span.high))
    return span._replace(counts=False) if dtypes.promoted(term.dtype, dtype) == dtype else None


def as_asked(term: Term, dtype: str) -> Term:
    """A conversion that the user wrote. It stays, because a later call may bring another dtype."""
    if term.dtype != dtype or not term.is_tensor or term.redraw or (term.maybe_plain and dtype == "float64"):
        return cast(term, dtype)
    return replace(cast(replace(term, dtype=None), dtype), span=term.span)


def read(term: Term, *kinds: str) -> Term:
    """A variable's present value. Keras' own cannot stand in a list, and have operators that promote differently."""
    return term.written(tf("convert_to_tensor", term)) if term.variable in kinds else term


def following(term: Term, dtype: str) -> Term:
    """The same for a place after a tensor of that dtype, where TensorFlow converts a Python number itself."""
    plain = term.kind == "number" and not term.lifted and term.dtype not in (None, "bool")
    return term if plain and dtypes.category(known(term.dtype)) <= dtypes.category(dtype) else cast(term, dtype)


def cut(term: Term) -> Term:
    """Stop the gradient, as leaving TensorFlow did."""
    if not term.live:
        return term
    if all((leaf.dtype or "").startswith(("int", "uint", "bool", "string")) for leaf in term.leaves):
        return replace(term, live=False)  # these carry no gradient
    if term.kind == "sequence":
        new = formula("[$tf.stop_gradient(part) for part in $parts]", parts=term)
    else:
        new = tf("stop_gradient", term)
    return replace(term.written(new), live=False)
