"""Whether two runs computed the same."""

from __future__ import annotations

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.runtime.runs.job import Record, Value
from tf_hybrid_nb.syntax.source import parse
from tf_hybrid_nb.syntax.trees import own_nodes, walk

_FLOOR = 1e-6  # differences below it do not count
_NOISE = 10  # a rewrite may lie so many times as far from the original as other rounding alone puts it
_UNSTABLE = 0.01  # the share of its size by which other rounding moves a value that proves nothing
_MOST_UNSTABLE = 0.25  # of the weights, or failing that of the arrays
_NAME = re.compile(r"`(\w+)[^`]*`(?: in `(\w+)`)?")
_RESULT = re.compile(r"result \d+ of `(\w+)`")
Name = tuple[str, str]  # a function, or nothing for the top level, and a name in it


@dataclass(frozen=True)
class Comparison:
    difference: str | None = None  # the first, in words
    is_conclusive: bool = True  # false where other rounding alone changes the run


def moved_names(before: Document, after: Document) -> set[Name]:
    """The names that a rewrite binds more or less often. It has made them local, or they are its own."""
    old, new = Counter(_bindings(before)), Counter(_bindings(after))
    return {name for name in old | new if old[name] != new[name]}


def _bindings(document: Document) -> Iterator[Name]:
    for tree in (parse(text).tree for text in document.texts):
        functions = ((node.name, node.body) for node in walk(tree) if isinstance(node, ast.FunctionDef))
        for scope, body in (("", tree.body), *functions):
            stored = (it for it in own_nodes(body) if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store))
            yield from ((scope, each.id) for each in stored)


def compare(original: Record, variant: Record, moved: Set[Name], control: Record | None = None) -> Comparison:
    """`control` is the original with other rounding and another clock."""
    if control and _is_chaotic(original, control):
        return Comparison(is_conclusive=False)
    for label, expected in original.values.items():
        got = variant.values.get(label)
        if got is None or not _means_the_same(label, original, variant, moved):
            continue
        distance, allowed = _distance(expected, got), _tolerance(expected, got)
        if distance > allowed and control:
            noise = _distance(expected, control.values[label]) if label in control.values else math.inf
            allowed = math.inf if _is_unstable(expected, noise) else allowed + _NOISE * noise
        if distance > allowed:
            return Comparison(_described(label, expected, got, distance))
    return Comparison()


def _means_the_same(label: str, original: Record, variant: Record, moved: Set[Name]) -> bool:
    if result := _RESULT.match(label):  # calls that have moved into a graph are not counted
        return original.calls.get(result[1]) == variant.calls.get(result[1])
    name = _NAME.match(label)
    return not name or (name[2] or "", name[1]) not in moved


def _is_chaotic(original: Record, control: Record) -> bool:
    kind = "variable" if any(each.kind == "variable" for each in original.values.values()) else "array"
    pairs = [(it, control.values.get(label)) for label, it in original.values.items() if it.kind == kind]
    unstable = sum(other is None or _is_unstable(it, _distance(it, other)) for it, other in pairs)
    return unstable > _MOST_UNSTABLE * len(pairs)


def _is_unstable(value: Value, noise: float) -> bool:
    return noise > _UNSTABLE * _size(value) + value.resolution + _FLOOR


def _size(value: Value) -> float:
    return max((abs(each) for each in value.numbers if math.isfinite(each)), default=0)


def _tolerance(a: Value, b: Value) -> float:
    return max(a.precision, b.precision) * _size(a) + 1.01 * max(a.resolution, b.resolution) + _FLOOR


def _distance(a: Value, b: Value) -> float:
    if a.form != b.form or len(a.numbers) != len(b.numbers):
        return math.inf
    gaps = (abs(x - y) for x, y in zip(a.numbers, b.numbers, strict=True) if x != y and not (x != x and y != y))
    return max((math.inf if math.isnan(each) else each for each in gaps), default=0)


def _described(label: str, expected: Value, got: Value, distance: float) -> str:
    if expected.kind == got.kind == "number":
        return f"{label} is {got.numbers[0]:.6g}, where the original has {expected.numbers[0]:.6g}"
    if math.isfinite(distance):
        return f"{label} differs by {distance:.2g}, in values of up to {_size(expected):.2g}"
    return f"{label} differs"
