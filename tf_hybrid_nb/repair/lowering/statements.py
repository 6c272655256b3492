"""The statements of one function, walked in order, so that each name has the term that it holds there."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace

from tf_hybrid_nb.edit.code import Code, Decline, Filler, Patched, code
from tf_hybrid_nb.repair.lowering import indexing, operators
from tf_hybrid_nb.repair.lowering.analysed import NOTHING_KNOWN, OPAQUE, element_of, join, may_record, unwritten
from tf_hybrid_nb.repair.lowering.expressions import Expressions
from tf_hybrid_nb.repair.lowering.terms import Term, cast, known
from tf_hybrid_nb.syntax.trees import walk

_MOST_PASSES = 6  # over a loop's body, until the names stop changing


class Statements(Expressions):
    results: list[Term]

    def body(self, body: list[ast.stmt] | ast.expr) -> list[Term]:
        """Walk a function's body, and give what it may return."""
        self.results = []
        self._block([ast.copy_location(ast.Return(body), body)] if isinstance(body, ast.expr) else body)
        return self.results

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in (each for each in statements if each not in self.flow.conversion.moved):
            self.flow.found.declined.pop(statement, None)
            try:
                self._statement(statement)
            except Decline as reason:
                self.flow.found.declined[statement] = str(reason)
            self.flow.remember(self)

    def _write(self, node: ast.AST, new: Filler) -> None:
        self.flow.found.write(node, new)

    def _kept(self, node: ast.expr) -> Term:
        term = self.settled(node)
        self._write(node, term.code)
        return term

    def _condition(self, node: ast.expr) -> None:
        self._write(node, operators.truth(self.term(node)).code)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets=[ast.Subscript() as target]):
                self._item_assignment(node, target)
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                term = self._kept(value)
                for each in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._assign(each, term)
            case ast.AugAssign():
                self._augmented(node)
            case ast.Return(value=ast.expr() as value):
                self.results.append(unwritten(self._kept(value)))
            case ast.If():
                self._condition(node.test)
                self._either(node.body, node.orelse)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Assert():
                self._condition(node.test)
                if node.msg and self.flow.reaches(node.msg):
                    self._kept(node.msg)
            case ast.With():
                self._with(node)
            case ast.Try():
                self._block(node.body)
                self._either(node.orelse, *(handler.body for handler in node.handlers))
                self._block(node.finalbody)
            case ast.Match():
                self.bind(ast.Constant(None), self._kept(node.subject))
                self._either([], *(case.body for case in node.cases))
            case ast.Expr(value=value) | ast.Raise(exc=ast.expr() as value):
                self._kept(value)

    def _with(self, node: ast.With) -> None:
        taped = self.flow.taped
        for item in node.items:
            self._kept(item.context_expr)
            self.flow.taped |= may_record(self.flow.traced(item.context_expr))
        self._block(node.body)
        self.flow.taped = taped

    def _assign(self, target: ast.expr, term: Term) -> None:
        names = [each.id for each in walk(target) if isinstance(each, ast.Name)]
        if term.holds_lifted and any(self.flow.locals.is_declared_outer(name) for name in names):
            raise Decline("a tensor would be stored where an array or a number was")
        self.bind(target, term)

    def _either(self, *blocks: Sequence[ast.stmt]) -> None:
        before, ends = self.names, []
        for block in blocks:
            if not block or any(map(self.flow.reaches, block)):
                self.names = dict(before)
                self._block(block)
                if not block or not isinstance(block[-1], ast.Return | ast.Raise):
                    ends.append(self.names)
        self.names = _merged(ends) if ends else before

    def _loop(self, node: ast.For | ast.While) -> None:
        source = self._kept(node.iter) if isinstance(node, ast.For) else NOTHING_KNOWN
        for _ in range(_MOST_PASSES):
            before = dict(self.names)
            if isinstance(node, ast.For):
                self._assign(node.target, element_of(source))
            else:
                self._condition(node.test)
            self._either(node.body)
            self.names = _merged([before, self.names])
            if self.names == before:
                break
        else:
            raise Decline("the dtypes in the loop do not settle")
        self._block(node.orelse)

    def _augmented(self, node: ast.AugAssign) -> None:
        target = node.target
        before = self.term(target) if isinstance(target, ast.Name) else NOTHING_KNOWN
        if not isinstance(target, ast.Name):
            if self._kept(node.value).holds_lifted or self.term(_root(target)).holds_lifted:
                raise Decline("a tensor would be stored where an array or a number was")
            return
        after = self.flow.recorded(node, self.operation(node, node.op, target, node.value))
        if after.holds_lifted and before.kind == "array" and before.rank != 0:
            if not self.flow.locals.is_private(target.id, node):
                raise Decline("the array is changed in place, and another name may hold it")
            after = cast(after, known(before.dtype))
        after = self.settle(after)
        new = _as_expression(after.code, node)
        if after.code is node or (isinstance(after.code, Patched) and target not in dict(after.code.patches)):
            self._write(node, after.code)
        else:
            self._write(node, code("$name = $value", name=target, value=new))
        self._assign(target, after if after.kind != "unknown" or not before.is_tensor else replace(before, span=None))

    def _item_assignment(self, node: ast.Assign, target: ast.Subscript) -> None:
        whole, value, index = self.term(target.value), self.term(node.value), self.index(target.slice)
        touched = whole.lifted or value.lacks_value or any(term.lacks_value for _, term in index)
        name = target.value.id if isinstance(target.value, ast.Name) else ""
        private = name in self.names and self.flow.locals.is_private(name, node)
        if whole.kind == "array" and touched:
            if not private:
                raise Decline("the array is changed in place, and another name may hold it")
            after = self.flow.recorded(node, indexing.updated(whole, index, value))
            after = self.settle(replace(after, live=value.has_gradient))
            self._write(node, code("$name = $value", name=target.value, value=after.code))
            self.names[name] = unwritten(after)
            return
        value = self.settle(value)
        self._write(node.value, value.code)
        if any(term.holds_lifted for _, term in index) or (value.holds_lifted and not private):
            raise Decline("a tensor would be stored where an array or a number was")
        held = self.names.get(name, whole)
        if held.span and name in self.names:
            self.names[name] = replace(held, span=None)
        if held.kind == "mapping" and held.items is not None and isinstance(target.slice, ast.Constant):
            entries = {**dict(zip(held.keys, held.items, strict=True)), target.slice.value: unwritten(value)}
            self.names[name] = Term("", "mapping", items=tuple(entries.values()), keys=tuple(entries))
        elif value.holds_lifted or held.holds_lifted:
            container = held.kind in ("mapping", "sequence")
            self.names[name] = join(held, Term("", held.kind, element=unwritten(value))) if container else OPAQUE


def _as_expression(new: Filler, node: ast.AugAssign) -> Filler:
    """Code that holds `a += b` where it means `a + b`, with that written out."""
    if new is node or (isinstance(new, Patched) and new.node is node):
        patches = dict(new.patches) if isinstance(new, Patched) else {}
        left, right = (patches.get(side, side) for side in (node.target, node.value))
        template = ast.unparse(ast.BinOp(ast.Name("$left"), node.op, ast.Name("$right")))
        return code(template, left=left, right=right)
    if isinstance(new, Code):
        return replace(new, fillers=tuple((name, _as_expression(each, node)) for name, each in new.fillers))
    return new


def _root(target: ast.expr) -> ast.expr:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target


def _merged(ends: list[dict[str, Term]]) -> dict[str, Term]:
    merged: dict[str, Term] = {}
    for names in ends:
        for name, term in names.items():
            merged[name] = join(merged[name], term) if name in merged else term
    return merged
