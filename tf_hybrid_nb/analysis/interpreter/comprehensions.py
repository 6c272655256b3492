"""Comprehensions and generator expressions, which AutoGraph leaves to Python."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from typing import Literal

from tf_hybrid_nb.analysis.domain import contents, control
from tf_hybrid_nb.analysis.domain.lattice import join, join_all, members, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import CONTENT, UNKNOWN, DictObject, Items, Py, Scope, Value, constant
from tf_hybrid_nb.analysis.interpreter import iteration, loops, names

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def evaluate(m: Machine, node: Comprehension) -> Value:
    frame, site = m.frame, m.site(node)
    outer, frame.scope = frame.scope, Scope(frame.scope)
    collector = _Collector(m, node)
    try:
        collector.walk(node.generators)
    finally:
        frame.scope = outer
    if isinstance(node, ast.DictComp):
        return m.new_dict(collector.entries(), site)
    if isinstance(node, ast.GeneratorExp):
        return contents.generator(m, collector.content(), site)
    return m.new_list(collector.content(), site)


class _Collector:
    def __init__(self, m: Machine, node: Comprehension) -> None:
        self.m, self.node = m, node
        self.keys: list[Value] = []
        self.values: list[Value] = []
        self.lengths: list[Py] = []
        self.exact = True  # each item was walked by itself, and each condition was known

    def walk(self, generators: list[ast.comprehension]) -> None:
        m, node = self.m, self.node
        if not generators:
            made = self._entries(node) if isinstance(node, ast.DictComp) else self._items(node.elt)
            self.values += made
            for each in made:
                m.keep(each, m.site(node))
            return
        generator, passes = generators[0], 0

        def body(item: Value) -> None:
            nonlocal passes
            passes += 1
            names.assign(m, generator.target, item, m.site(generator.target))
            for condition in generator.ifs:
                test = m.eval(condition)
                control.python_truth(m, test, m.site(condition))
                if (taken := control.truth(m, test, condition)) is False:
                    return
                self.exact = self.exact and bool(taken)
            self.walk(generators[1:])

        over = iteration.iterate(m, m.eval(generator.iter), m.site(node), "comprehension")
        self.lengths.append(over.length)
        loops.repeat(m, over, m.site(node), body)
        self.exact = self.exact and over.items is not None and passes == len(over.items)

    def _entries(self, node: ast.DictComp) -> list[Value]:
        key = self.m.eval(node.key)
        if node.value:
            self.keys.append(key)
            return [self.m.eval(node.value)]
        merged = self.m.entries(key, node.key) if isinstance(key, DictObject) else {CONTENT: key}
        self.keys += [UNKNOWN if each is CONTENT else constant(each) for each in merged]
        return list(merged.values())

    def _items(self, node: ast.expr) -> list[Value]:
        if not isinstance(node, ast.Starred):
            return [self.m.eval(node)]
        inside = iteration.iterate(self.m, self.m.eval(node.value), self.m.site(node), "unpacking")
        self.lengths.append(inside.length)
        self.exact = self.exact and inside.items is not None
        return list(members(inside))

    def content(self) -> Items:
        kind: Literal["set", "list"] = "set" if isinstance(self.node, ast.SetComp) else "list"
        if self.exact:
            return sequence(kind, self.values)
        generators = self.node.generators
        length = self.lengths[0]
        if len(generators) > 1 or generators[0].ifs or isinstance(getattr(self.node, "elt", None), ast.Starred):
            length = Py("int", varies=max(each.varies for each in self.lengths))
        each = join_all(self.values) if self.values else UNKNOWN
        return Items(kind, None, each, length)

    def entries(self) -> dict[Hashable, Value]:
        entries: dict[Hashable, Value] = {}
        for key, value in zip(self.keys, self.values, strict=True):
            if isinstance(key, Py) and key.known:
                entries[key.value] = value
            else:
                entries[CONTENT] = join(entries.get(CONTENT, value), value)
        return entries
