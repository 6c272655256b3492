"""Puts calls of the run's `Hooks` into a cell or a module. It edits the text, since that is what AutoGraph converts."""

from __future__ import annotations

import ast
import bisect
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tf_hybrid_nb.notebook.masking import mask, syntax_error
from tf_hybrid_nb.notebook.observed import Expression
from tf_hybrid_nb.runtime.profile.sampling import Unit
from tf_hybrid_nb.runtime.runs.job import Job, LoopKey
from tf_hybrid_nb.syntax.trees import own_nodes

HOOKS = "_tf_hybrid_nb"  # a builtin, so that no `%reset` removes it
_PASSING_ON = {"enumerate", "zip", "tqdm", "reversed"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
_SIMPLE = (ast.Name, ast.Attribute, ast.Constant, ast.Subscript, ast.BinOp, ast.operator, ast.Load)


@dataclass(frozen=True)
class LoopSite:
    key: LoopKey
    first_line: int
    last_line: int
    head: str
    distance: str | None = None  # for `while a < b`, an expression of how far it has to go


class Sites:
    """All the places that call the hooks, which know them by their numbers."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.loops: list[LoopSite] = []
        self.probes: list[Expression] = []


class Instrumented:
    def __init__(self, unit: Unit, text: str, sites: Sites) -> None:
        self._unit, self._sites, self._source = unit, sites, text
        self._lines = text.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]
        self._insertions: list[tuple[int, int, str]] = []  # offset, order among those at one offset, text
        self._occurrences: Counter[str] = Counter()
        self._masked = mask(text).text.split("\n")
        if tree := _tree(text):
            self._loops(tree)
            self._values(tree)
        pieces, position, self._added = [], 0, list[int]()
        for offset, _, addition in sorted(self._insertions, key=lambda each: each[:2]):
            pieces += [text[position:offset], addition]
            position = offset
            if "\n" in addition:
                self._added.append(text.count("\n", 0, offset) + len(self._added) + 1 + addition.startswith("\n"))
        self.text = "".join([*pieces, text[position:]])

    def original_line(self, line: int) -> int:
        return max(1, line - bisect.bisect_right(self._added, line))

    # Loops

    def _loops(self, tree: ast.Module) -> None:
        nodes = list(_outside_generators(tree))
        handed = dict(self._handed_over(tree, nodes))
        drivers = {last.body[0] if isinstance(last, ast.Try) else last for _, last in handed.values()}
        for node in sorted(nodes, key=lambda each: (getattr(each, "lineno", 0), getattr(each, "col_offset", 0))):
            if isinstance(node, ast.stmt) and node in handed:
                over, last = handed[node]
                number = self._site(ast.unparse(over), node, last)
                self._wrap(over, f"handed({number}, ")
                self._line_after(last, f"{HOOKS}.leave({number})")
            elif node in drivers:
                continue
            elif isinstance(node, ast.For):
                self._for(node, node.iter)
            elif isinstance(node, _COMPREHENSIONS):
                self._for(node, node.generators[0].iter)
            elif isinstance(node, ast.While) and self._lines[node.lineno - 1].lstrip().startswith("while"):
                number = self._site(f"while {ast.unparse(node.test)}", node, node, _distance(node.test))
                self._insert(self._starts[node.lineno - 1], 0, f"{self._indent(node)}{HOOKS}.enter({number})\n")
                self._around(node.test, f" {HOOKS}.gates[{number}]() and (", ")", outer=True)
                self._line_after(node, f"{HOOKS}.leave({number})")

    def _for(self, node: ast.stmt | ast.expr, over: ast.expr) -> None:
        inner = _innermost(over)
        number = self._site(ast.unparse(inner), node, node)
        self._wrap(over, f"over({number}, ", outer=True)
        if inner is not over:
            self._wrap(inner, f"measured({number}, ")

    def _handed_over(
        self, tree: ast.Module, nodes: Sequence[ast.AST]
    ) -> Iterator[tuple[ast.AST, tuple[ast.expr, ast.stmt]]]:
        """Where a rewrite takes the items of a loop that it has fused, and the statement that uses them up."""
        if not (original := _tree(self._sites.job.originals.get(self._unit, ""))):
            return
        gone = _looped_over(original) - _looped_over(tree)
        old = {ast.dump(each) for each in ast.walk(original) if isinstance(each, ast.Assign | ast.Expr)}
        blocks = (getattr(node, name, None) for node in (tree, *nodes) for name in ("body", "orelse"))
        for block in (each for each in blocks if gone and isinstance(each, list)):
            for position, statement in enumerate(block):
                if not isinstance(statement, ast.Assign | ast.Expr) or ast.dump(statement) in old:
                    continue
                value = statement.value
                parts = [value, *(value.args[:1] if isinstance(value, ast.Call) else ())]
                if over := next((each for each in parts if ast.unparse(each) in gone), None):
                    is_kept = over is value or _callee(value) == "iter"
                    loops = (each for each in block[position:] if isinstance(each, ast.For | ast.While | ast.Try))
                    last = next(loops, statement) if is_kept else statement
                    yield statement, (over, last)

    def _site(
        self, text: str, first: ast.stmt | ast.expr, last: ast.stmt | ast.expr, distance: str | None = None
    ) -> int:
        key = LoopKey(self._unit, text, self._occurrences[text])
        self._occurrences[text] += 1
        head = self._lines[first.lineno - 1].strip()
        self._sites.loops.append(LoopSite(key, first.lineno, last.end_lineno or last.lineno, head, distance))
        return len(self._sites.loops) - 1

    # Values

    def _values(self, tree: ast.Module) -> None:
        job = self._sites.job
        lines = {each.line for each in job.probes}
        for node in _outside_strings(tree):
            if (name := _callee(node)) in job.watched:
                self._wrap(node, f"returned({name!r}, ")
            line = self._lines[node.lineno - 1].strip()
            if line in lines and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                start, end = self._span(node)
                if (expression := Expression(line, self._source[start:end])) in job.probes:
                    self._sites.probes.append(expression)
                    self._wrap(node, f"seen({len(self._sites.probes) - 1}, ")

    # Text

    def _wrap(self, node: ast.expr, call: str, *, outer: bool = False) -> None:
        self._around(node, f" {HOOKS}.{call}(" if outer else f"{HOOKS}.{call}(", "))", outer=outer)

    def _around(self, node: ast.expr, before: str, after: str, *, outer: bool) -> None:
        start, end = self._span(node)
        width = 2 * (end - start) + outer  # the wider opens first and closes last
        self._insert(start, 2 * len(self._source) + 2 - width, before)
        self._insert(end, width - 4 * len(self._source), after)

    def _line_after(self, statement: ast.stmt, text: str) -> None:
        end = self._starts[statement.end_lineno or statement.lineno] - 1
        self._insert(end, -statement.col_offset, f"\n{self._indent(statement)}{text}")

    def _insert(self, offset: int, order: int, text: str) -> None:
        self._insertions.append((offset, order, text))

    def _indent(self, statement: ast.stmt) -> str:
        line = self._lines[statement.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def _span(self, node: ast.expr) -> tuple[int, int]:
        start, end = (
            self._starts[line - 1] + len(self._masked[line - 1].encode()[:column].decode())
            for line, column in ((node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset))
        )
        return start, end


def _tree(text: str) -> ast.Module | None:
    masked = mask(text).text
    return ast.parse(masked) if text and not syntax_error(masked) else None


def _callee(node: ast.AST) -> str | None:
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None) if isinstance(node, ast.Call) else None


def _outside_generators(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes outside generators and f-strings. A generator's loop lasts as long as its consumer likes."""
    for child in ast.iter_child_nodes(node):
        body = child.body if isinstance(child, ast.FunctionDef) else []
        is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(body))
        if not is_generator and not isinstance(child, ast.AsyncFunctionDef | ast.GeneratorExp | ast.JoinedStr):
            yield child
            yield from _outside_generators(child)


def _outside_strings(node: ast.AST) -> Iterator[ast.expr]:
    """An f-string may print its own text, as `f'{x=}'` does."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            yield child
        if not isinstance(child, ast.JoinedStr):
            yield from _outside_strings(child)


def _innermost(over: ast.expr) -> ast.expr:
    while _callee(over) in _PASSING_ON and isinstance(over, ast.Call) and over.args:
        if isinstance(over.args[0], ast.Starred | ast.GeneratorExp):
            break
        over = over.args[0]
    return over


def _looped_over(tree: ast.Module) -> Counter[str]:
    return Counter(ast.unparse(_innermost(each.iter)) for each in ast.walk(tree) if isinstance(each, ast.For))


def _distance(test: ast.expr) -> str | None:
    match test:
        case ast.BoolOp(ast.And(), parts):
            return next(filter(None, map(_distance, parts)), None)
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            if all(isinstance(node, _SIMPLE) for side in (left, right) for node in ast.walk(side)):
                return f"({ast.unparse(right)}) - ({ast.unparse(left)})"
    return None
