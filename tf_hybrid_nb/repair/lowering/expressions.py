"""An expression as a term: rewritten where numpy meets a tensor, and where a lifted value is used."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.edit.code import Decline, Filler, patched
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering import indexing, operators, spans, text
from tf_hybrid_nb.repair.lowering.analysed import (
    NOTHING_KNOWN,
    OPAQUE,
    described,
    element_of,
    getters,
    join,
    known_shapes,
    library_name,
    lifted,
    lifted_copy,
    unwritten,
    with_eager_dtype,
)
from tf_hybrid_nb.repair.lowering.calls import called
from tf_hybrid_nb.repair.lowering.terms import NUMERIC, UNKNOWN, Kind, Term, cast, constant, cut, fits_float32, read, tf
from tf_hybrid_nb.syntax.trees import children

if TYPE_CHECKING:
    from tf_hybrid_nb.repair.lowering.flow import Flow

_Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp


def _size(seen: list[int]) -> Term:
    return Term("", "number", "int64", 0, span=spans.SIZE._replace(low=int(min(seen, default=0) > 0)))


class Expressions:
    """The expressions of one function. `names` holds its locals, and `outer` the lifted names around it."""

    def __init__(self, flow: Flow, names: dict[str, Term], outer: dict[str, Term]) -> None:
        self.flow, self.names, self.outer = flow, names, outer

    def term(self, node: ast.expr) -> Term:
        """The caller must write the term's code where the node stood, or pass it on."""
        term = self.flow.recorded(node, self._term(node))
        if node in self.flow.conversion.lifted:
            term = lifted(term, self.flow.conversion.lifted[node])
        if term.kind in ("tensor", "array") and term.rank != 0:
            return replace(term, shapes=known_shapes(self.flow.traced(node)))
        return term

    def settled(self, node: ast.expr) -> Term:
        """The term, for a place where it is kept or handed on."""
        return self.settle(self.term(node))

    def settle(self, term: Term) -> Term:
        if term.kind == "text" and term.parts:
            return text.stored(term)
        if term.live and self.flow.taped:
            self.flow.found.cut_gradient = True
            return cut(term)
        if term.lifted:  # the array was a copy, which a later `assign` did not change
            term = read(term, "tf", "keras")
        return replace(term, live=False) if term.live else term

    def as_analysed(self, node: ast.expr, parts: Iterable[tuple[ast.AST, Term]] = ()) -> Term:
        new = patched(node, ((part, term.code) for part, term in parts))
        return with_eager_dtype(described(self.flow.traced(node)), self.flow.conversion.analysis.eager(node)).at(new)

    def bind(self, target: ast.expr, term: Term) -> None:
        match target:
            case ast.Name(id=name):
                self.names[name] = unwritten(term)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                fits = term.items is not None and len(term.items) == len(targets)
                for position, each in enumerate(targets):
                    self.bind(each, term.parts[position] if fits else element_of(term))
            case ast.Starred(value=rest):
                self.bind(rest, OPAQUE if term.holds_lifted else NOTHING_KNOWN)
            case _ if term.holds_lifted:
                raise Decline("a tensor would be stored where an array or a number was")

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant():
                return constant(node.value).at(node)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
                return constant(-value).at(node)
            case ast.Name():
                return self._name(node)
            case ast.Call():
                return called(self, node)
            case ast.BinOp():
                return self.operation(node, node.op, node.left, node.right)
            case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                return self._untouched(node, allow_lifted=True)
            case ast.Compare(ops=[op], comparators=[right]):
                return self.operation(node, op, node.left, right)
            case ast.Compare():
                return self._chain(node)
            case ast.UnaryOp():
                inner = self.term(node.operand)
                return operators.unary(node, inner) if inner.lifted else self.as_analysed(node, [(node.operand, inner)])
            case ast.BoolOp():
                return self._logic(node)
            case ast.IfExp():
                return self._choice(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Tuple(elts=items) | ast.List(elts=items) if not any(isinstance(i, ast.Starred) for i in items):
                terms = [self.settled(item) for item in items]
                new = patched(node, zip(items, (term.code for term in terms), strict=True))
                return Term(new, "sequence", items=tuple(terms), is_list=isinstance(node, ast.List))
            case ast.Dict() if all(isinstance(key, ast.Constant) for key in node.keys):
                terms = [self.settled(value) for value in node.values]
                new = patched(node, zip(node.values, (term.code for term in terms), strict=True))
                keys = tuple(key.value for key in node.keys if isinstance(key, ast.Constant))
                return Term(new, "mapping", items=tuple(terms), keys=keys)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node)
            case ast.JoinedStr():
                fields = {part: self.term(part.value) for part in node.values if isinstance(part, ast.FormattedValue)}
                if any(field.lacks_value for field in fields.values()):
                    return text.f_string(node, dict(fields.items()))
                return Term(patched(node, ((part.value, field.code) for part, field in fields.items())), "text")
            case ast.Lambda():
                return Term(node, "other")
        return self._untouched(node)

    def _untouched(self, node: ast.expr, allow_lifted: bool = False) -> Term:
        parts = [(part, self.settled(part)) for part in children(node) if isinstance(part, ast.expr)]
        if not allow_lifted and any(term.holds_lifted for _, term in parts):
            raise Decline("this use of an array is not rewritten")
        return self.as_analysed(node, parts)

    def _name(self, node: ast.Name) -> Term:
        analysed, held = self.as_analysed(node), self.names.get(node.id) or self.outer.get(node.id)
        if held is None:
            return analysed
        if analysed.kind == "unknown" and not isinstance(node.ctx, ast.Load):
            return held.written(node)
        if held.kind == "number" and not held.lifted and analysed.maybe_plain:  # a later pass of the loop lifts it
            return held.at(node)
        if held.span or held.inert:
            analysed = replace(analysed, span=held.span, inert=held.inert)
        if held.kind == analysed.kind and held.dtype == analysed.dtype and held.rank is None:
            held = replace(held, rank=analysed.rank)
        better = held.kind == "tensor" and (analysed.kind != "tensor" or analysed.dtype is None)
        return held.at(node) if held.holds_lifted or better else analysed

    def operation(self, node: ast.expr | ast.AugAssign, op: ast.AST, first: ast.expr, second: ast.expr) -> Term:
        left, right = operators.beside_tensors([self.term(first), self.term(second)])
        if isinstance(op, ast.Mod) and left.kind == "text" and right.lacks_value:
            return text.percent(left, right, is_tuple=isinstance(second, ast.Tuple))
        if left.kind == "array" and right.kind == "tensor" and right.variable == "keras":
            right = lifted_copy(right)  # numpy does not leave the operator to a Keras variable, as it does to a tensor
        if not (left.holds_lifted or right.holds_lifted):
            new = patched(node, [(first, left.code), (second, right.code)])
            return (self.as_analysed(node) if isinstance(node, ast.expr) else NOTHING_KNOWN).at(new)
        if isinstance(op, ast.Add) and left.kind == right.kind == "text":
            return text.text([left, right])
        if isinstance(op, ast.Add) and left.kind == right.kind == "sequence":
            new = patched(node, [(first, left.code), (second, right.code)])
            return Term(new, "sequence", element=reduce(join, (*left.parts, *right.parts)))
        left, right = (read(side, "keras") if side.lifted else side for side in (left, right))
        if left.variable == "keras" and right.kind == "array" and left.dtype != right.dtype:
            raise Decline("Keras promotes a variable's dtype in its own way")
        if "tensor" in (left.kind, right.kind):
            left, right = (self.settle(side) if self.flow.taped else side for side in (left, right))
        left, right = (
            replace(side, witness=self._witness(place)) if side.kind == "tensor" and not side.dtype else side
            for side, place in ((left, first), (right, second))
        )
        return operators.combine(node, op, (first, second), left, right)

    def _witness(self, node: ast.expr) -> Filler:
        match node:
            case ast.Name() if (term := self._name(node)).kind == "tensor" and not term.or_array:
                return node
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Pow() | ast.MatMult()):
                return self._witness(node.left) or self._witness(node.right)
            case ast.UnaryOp(op=ast.USub(), operand=inner) | ast.Subscript(value=inner):
                return self._witness(inner)
            case ast.Call(args=[inner, *_]) if name := library_name(self.flow.traced(node.func)):
                row = knowledge.lookup(name) if name.startswith("tensorflow.") else None
                if row and row.dtype == "same" and not row.dtype_parameter and row.place([0], {})[0][0] in row.operands:
                    return self._witness(inner)
        return ""

    def _chain(self, node: ast.Compare) -> Term:
        parts = [(part, self.term(part)) for part in (node.left, *node.comparators)]
        held = [term for _, term in parts if term.holds_tensor]
        if not any(term.lifted for term in held):
            return self.as_analysed(node, parts)
        if all(term.kind == "number" for _, term in parts) and not all(fits_float32(term) for _, term in parts):
            parts = [(part, cast(term, "float64") if term.lifted else term) for part, term in parts]
        elif len({term.dtype for term in held}) > 1 or not (held[0].dtype or "").startswith("float"):
            raise Decline("a chained comparison is rewritten only among floats of one dtype")
        return Term(self.as_analysed(node, parts).code, "number", "bool", 0, lifted=True)

    def _logic(self, node: ast.BoolOp) -> Term:
        parts = [(part, self.settled(part)) for part in node.values]
        if not any(term.holds_lifted for _, term in parts):
            return self.as_analysed(node, parts)
        if any(term.dtype != "bool" for _, term in parts):
            raise Decline("AutoGraph takes `and` and `or` between booleans only")
        return Term(self.as_analysed(node, parts).code, "number", "bool", 0, lifted=True)

    def _choice(self, node: ast.IfExp) -> Term:
        test = operators.truth(self.term(node.test))
        sides = {side: self.settled(side) for side in (node.body, node.orelse) if self.flow.reaches(side)}
        if not sides or not (test.lifted or any(term.holds_lifted for term in sides.values())):
            return self.as_analysed(node, [(node.test, test), *sides.items()])
        either = reduce(join, sides.values())
        if all(term.kind == "number" and term.dtype in dtypes.FLOATS for term in sides.values()) and test.lacks_value:
            either = replace(either, dtype="float32" if all(map(fits_float32, sides.values())) else "float64")
        if test.lacks_value and either.kind in NUMERIC:  # both sides become tensors, of one dtype
            if either.dtype is None and either.kind != "tensor":
                raise Decline("the two sides are not known to have one dtype")
            sides = {side: cast(term, either.dtype) if either.dtype else term for side, term in sides.items()}
            either = replace(either, lifted=either.kind != "tensor", maybe_plain=False)
        elif test.lifted:
            raise Decline("a tensor would choose between Python values")
        return replace(
            either.written(self.as_analysed(node, [(node.test, test), *sides.items()]).code), span=either.span
        )

    def _attribute(self, node: ast.Attribute) -> Term:
        owner = self.term(node.value)
        if not owner.lifted:
            analysed = self.as_analysed(node, [(node.value, owner)])
            results = [self.flow.enter(each, {}) for each in getters(self.flow.traced(node.value), node.attr)]
            is_lifted = any(each.holds_lifted for each in results)
            return replace(reduce(join, results), code=analysed.code) if is_lifted else analysed
        new = patched(node, [(node.value, owner.code)])
        if owner.kind == "array" and not owner.maybe_plain:
            size = Term("", "number", "int64", 0, span=spans.SIZE)
            if node.attr == "T":
                return owner.written(tf("transpose", owner))
            if node.attr == "shape":
                sizes = [_size(owner.sizes(constant(axis))) for axis in range(owner.rank or 0)]
                return Term(new, "sequence", items=None if owner.rank is None else tuple(sizes), element=size)
            if node.attr == "ndim":
                return size.written(new)
            if node.attr == "size":
                return replace(_size(owner.sizes()), code=tf("size", owner), dtype="int32", lifted=True)
            if node.attr == "dtype" and isinstance(self.flow.parent(node), ast.Call | ast.keyword):
                return Term(new, "dtype", constant=owner.dtype or UNKNOWN)
        raise Decline(f"tensors have no `{node.attr}` like an array's")

    def index(self, node: ast.expr) -> indexing.Index:
        entries: indexing.Index = []
        for part in node.elts if isinstance(node, ast.Tuple) else [node]:
            if isinstance(part, ast.Slice):
                bounds = {bound: self.term(bound) for bound in (part.lower, part.upper, part.step) if bound}
                new = patched(part, ((bound, term.code) for bound, term in bounds.items()))
                entries.append((part, Term(new, "other", items=tuple(bounds.values()))))
            else:
                entries.append((part, self.term(part)))
        return entries

    def _subscript(self, node: ast.Subscript) -> Term:
        whole, index = self.term(node.value), self.index(node.slice)
        if not index:  # `a[()]` is the array, or its one element
            return whole if whole.kind == "array" and whole.lifted else self._untouched(node)
        by_tensor, key = any(term.lacks_value for _, term in index), index[0][1]
        if by_tensor and len(index) == 1 and key.dtype in ("int32", "int64") and (size := self._eye_size(node.value)):
            return indexing.one_hot(size, key)
        if whole.kind == "array" and (whole.lifted or by_tensor):
            return replace(indexing.indexed(node, whole, index), live=whole.live)
        untouched = self.as_analysed(node, [(node.value, whole), *index])
        if whole.kind == "tensor" and any(term.holds_lifted for _, term in index):
            if len({leaf.dtype for _, term in index for leaf in term.leaves if leaf.is_tensor}) > 1:
                raise Decline("the indices differ in dtype")
            return Term(untouched.code, "tensor", whole.dtype, untouched.rank)
        if by_tensor and whole.kind != "tensor" and (whole.kind == "sequence" or key.holds_lifted):
            return indexing.looked_up(whole, key)
        if not whole.holds_lifted:
            return untouched
        if isinstance(node.slice, ast.Slice) and whole.kind == "sequence":
            return Term(untouched.code, "sequence", element=element_of(whole))
        keys = whole.keys or tuple(range(len(whole.items or ())))
        item = whole.parts[keys.index(key.constant)] if key.constant in keys else reduce(join, whole.parts or [OPAQUE])
        return replace(unwritten(item), code=untouched.code)

    def _eye_size(self, node: ast.expr) -> Term | None:
        match node:
            case ast.Call(args=[size], keywords=[]) if library_name(self.flow.traced(node.func)) == "numpy.eye":
                term = self.term(size)
                return None if term.is_tensor else term
        return None

    def _comprehension(self, node: _Comprehension) -> Term:
        inner = Expressions(self.flow, dict(self.names), self.outer)
        patches: list[tuple[ast.AST, Filler]] = []
        for loop in node.generators:
            source = inner.settled(loop.iter)
            inner.bind(loop.target, element_of(source))
            tests = [(test, inner.term(test)) for test in loop.ifs]
            if source.lifted or any(term.lifted for _, term in tests):
                raise Decline("a comprehension would run over a tensor")
            patches += [(loop.iter, source.code), *((test, term.code) for test, term in tests)]
        made = node.value if isinstance(node, ast.DictComp) else node.elt
        if made is None or isinstance(made, ast.Starred):
            raise Decline("a comprehension unpacks its items")
        item = inner.settled(made)
        if isinstance(node, ast.SetComp) and item.holds_lifted:
            raise Decline("a set cannot hold tensors")
        kind: Kind = "mapping" if isinstance(node, ast.DictComp) else "sequence"
        return Term(
            patched(node, [*patches, (made, item.code)]),
            kind,
            element=unwritten(item),
            lazy=not isinstance(node, ast.ListComp),
        )
