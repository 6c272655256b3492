"""Which names a piece of code reads before it assigns them, and which of them later code still needs."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import takewhile
from typing import NamedTuple

from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.scopes import COMPREHENSIONS, Scope, binder, bound, reads, scope_of
from tf_hybrid_nb.syntax.source import Source
from tf_hybrid_nb.syntax.trees import children, own_nodes, walk

LOOPS = (ast.For, ast.While)
_WORD = re.compile(r"[^\W\d]\w*")
_COMMENTED_MAGIC = re.compile(r"#[ \t]*(?:[\w, ]+=[ \t]*)?[%!]%?\w")
_ASKS_FOR_NAMES = re.compile(r"\b(?:locals|vars|dir|eval|exec)\(|\.f_locals\b")
_ASKS_FOR_GLOBALS = re.compile(
    r"\bglobals\(\)(?!\.get\([\"'])|\b(?:user_ns|f_globals|dump_session|import __main__)\b"
    r"|%whos?\b|\.modules\[.?__(?:main|name)__"
)


class Flow(NamedTuple):
    reads: set[str]  # before the code itself has surely assigned them
    assigns: set[str]  # on every path


def jumps(node: ast.AST) -> bool:
    """Whether it holds a `break` or `continue` of a loop around it."""
    if isinstance(node, ast.Break | ast.Continue):
        return True
    inside = node.orelse if isinstance(node, LOOPS) else children(node)
    return any(jumps(child) for child in inside if not isinstance(child, ast.expr))


def flow(block: Iterable[ast.AST], skip: Sequence[ast.AST] = ()) -> Flow:
    result, so_far, jumped = Flow(set(), set()), set[str](), False
    for node in block:
        step = _flow(node, skip)
        result.reads.update(step.reads - so_far)
        so_far |= step.assigns
        if not jumped:
            result.assigns.update(step.assigns)
        jumped = jumped or jumps(node)
    return result


def _flow(node: ast.AST, skip: Sequence[ast.AST]) -> Flow:
    match node:
        case ast.If():
            yes, no = flow(node.body, skip), flow(node.orelse, skip)
            return Flow(reads(node.test, skip) | yes.reads | no.reads, yes.assigns & no.assigns)
        case ast.For():
            return Flow(reads(node.iter, skip) | _next_round(node, skip), set())
        case ast.While():
            return Flow(_next_round(node, skip), set())
        case ast.With():
            return flow([*node.items, *node.body], skip)
        case ast.Try():
            parts = [[*node.body, *node.orelse], node.finalbody, *(handler.body for handler in node.handlers)]
            return Flow({name for part in parts for name in flow(part, skip).reads}, set())
        case ast.Assign() | ast.withitem() | ast.AnnAssign(value=ast.expr()):
            optional = [each for each in own_nodes([node]) if isinstance(each, ast.NamedExpr)]
            return Flow(reads(node, skip), bound([node]) - bound(optional))
        case ast.FunctionDef() | ast.ClassDef() | ast.Import() | ast.ImportFrom() | ast.AugAssign():
            return Flow(reads(node, skip), bound([node]))
    return Flow(reads(node, skip), set())


def _next_round(loop: ast.For | ast.While, skip: Sequence[ast.AST] = ()) -> set[str]:
    body, after = flow(loop.body, skip).reads, flow(loop.orelse, skip).reads
    if isinstance(loop, ast.While):
        return reads(loop.test, skip) | body | after
    return reads(loop.target) | (body - bound([loop.target])) | after


def surely_evaluated(block: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes that every run of the code reaches. A caller that evaluates another ahead may meet an unset name."""
    for node in block:
        yield node
        match node:
            case ast.If(first) | ast.IfExp(first) | ast.While(first) | ast.Assert(first) | ast.Match(first):
                yield from surely_evaluated([first])
            case ast.For(iter=first) | ast.BoolOp(values=[first, *_]):
                yield from surely_evaluated([first])
            case _ if isinstance(node, COMPREHENSIONS):
                yield from surely_evaluated([node.generators[0].iter])
            case _ if not isinstance(node, ast.Try | ast.Lambda | ast.FunctionDef):
                yield from surely_evaluated(children(node))
        if isinstance(node, ast.stmt) and any(isinstance(each, ast.Return) for each in own_nodes([node])):
            return


def block_of(source: Source, statement: ast.AST) -> list[ast.stmt]:
    parent = source.parents[statement]
    blocks: Iterator[list[ast.stmt]] = (getattr(parent, field, []) for field in ("body", "orelse", "finalbody"))
    return next((block for block in blocks if statement in block), [])


class Liveness:
    """For one document."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._mentioning: dict[str, list[int]] = {}

    def is_captured(self, name: str, function: ast.FunctionDef | None) -> bool:
        """Whether other code can read it behind the back of a function's body, or of the top level."""
        if function:
            body = Scope(function.body)
            return (
                name in body.captured
                or name in body.declared
                or (reads_its_frame(function) and name in _quoted(function))
            )
        cells = [self._sources[index] for index in self._cells_with(name)]
        is_quoted = any("globals()" in each.text for each in cells) or self.is_read_unnamed(None)
        is_quoted = is_quoted and any(name in _quoted(each.tree) for each in cells)
        return is_quoted or any(name in _held(each) for each in cells)

    def _cells_with(self, name: str) -> list[int]:
        if name not in self._mentioning:
            word = re.compile(rf"\b{re.escape(name)}\b")
            self._mentioning[name] = [index for index, each in enumerate(self._sources) if word.search(each.text)]
        return self._mentioning[name]

    def _is_read_by_a_cell(self, name: str) -> bool:
        """Any cell may be the next to run."""
        return any(name in _cell_flow(self._sources[index]).reads for index in self._cells_with(name))

    def is_read_unnamed(self, function: ast.FunctionDef | None) -> bool:
        """Whether code asks for the scope's names as a whole, and so may read one that it does not spell."""
        return reads_its_frame(function) if function else any(map(_reads_globals, self._sources))

    def assigned_before(self, source: Source, statement: ast.stmt) -> set[str]:
        """The names that every path through its function, or through the cells so far, has assigned by then."""
        names = set[str]()
        node: ast.AST = statement
        while node is statement or not isinstance(node, ast.Module | ast.FunctionDef):
            block, parent = block_of(source, node), source.parents[node]
            earlier = block[: block.index(node)] if isinstance(node, ast.stmt) else []
            names.update(*(flow([each]).assigns for each in earlier))
            names |= bound([parent.target] if isinstance(parent, ast.For) else getattr(parent, "items", []))
            node = parent
        cells = takewhile(lambda each: each is not source, self._sources) if isinstance(node, ast.Module) else ()
        return names.union(*(_cell_flow(each).assigns for each in cells))

    def is_set_outside(self, source: Source, function: ast.FunctionDef, name: str) -> bool:
        """Whether it belongs to an outer scope, which has given it a value by the time the function is defined."""
        owner = binder(source, function.body[0], name)
        if isinstance(owner, ast.FunctionDef) and owner is not function:
            is_parameter = any(isinstance(each, ast.arg) for each in scope_of(source, owner).binders[name])
            return is_parameter or name in self.assigned_before(source, function)
        return owner is None and name in self.assigned_before(source, function)

    def first_binder(self, source: Source, function: ast.FunctionDef | None, name: str) -> ast.stmt | None:
        """The statement of the function or the cell before which the name has no value, if nothing asks about that."""
        if not function:
            is_shared = any(self._sources[index] is not source for index in self._cells_with(name))
            if is_shared or hasattr(builtins, name) or any("import *" in each.text for each in self._sources):
                return None
        body = (function or source.tree).body
        tried = [each for each in own_nodes(body) if isinstance(each, ast.Try)]
        if self.is_captured(name, function) or name in flow(tried).reads:
            return None
        return next((each for each in body if name in bound([each])), None)

    def after(self, source: Source, statement: ast.stmt, names: Set[str]) -> set[str]:
        """Those of the names whose value after the statement some later code may read."""
        live, dead, jumped = set[str](), set[str](), False
        node: ast.AST = statement
        while not isinstance(node, ast.Module | ast.FunctionDef):
            block, parent = block_of(source, node), source.parents[node]
            rest = block[[*block].index(node) + 1 :] if isinstance(node, ast.stmt) and block else []
            later = flow(rest)
            live |= later.reads - dead
            if not jumped:
                dead |= later.assigns
            jumped = jumped or any(map(jumps, rest))
            if isinstance(parent, LOOPS):
                live |= _next_round(parent) - dead
            elif isinstance(parent, ast.Try):
                live |= {name for part in (*parent.handlers, *parent.orelse, *parent.finalbody) for name in reads(part)}
                dead = set()  # an error may skip what assigns them
            node = parent
        function = node if isinstance(node, ast.FunctionDef) else None
        if not function:
            live |= {name for name in names - live - dead if self._is_read_by_a_cell(name)}
        return {name for name in names if name in live or self.is_captured(name, function)}


@kept
def _cell_flow(source: Source) -> Flow:
    return flow(source.tree.body)


@kept
def _held(source: Source) -> set[str]:
    return scope_of(source, source.tree).captured | hidden_names(source)


@kept
def hidden_names(source: Source) -> set[str]:
    """The words of magics, shell lines and cells that do not parse. Any of them may name a global.

    nbconvert writes a magic as a call with strings, and jupytext as a comment.
    """
    spans = [(0, len(source.text))] if source.fault else [*source.masked]
    comments = source.concrete.comments
    holds_cell = any(
        _COMMENTED_MAGIC.match(source.text, *each) and source.text.startswith("%%", each[0] + 2) for each in comments
    )
    spans += [each for each in comments if holds_cell or _COMMENTED_MAGIC.match(source.text, *each)]
    words = {word for start, end in spans for word in _WORD.findall(source.text, start, end)}
    calls = (node for node in walk(source.tree) if isinstance(node, ast.Call)) if "get_ipython" in source.text else ()
    return words.union(*(_quoted(each) for each in calls if "get_ipython" in reads(each.func)))


@kept
def _quoted(root: ast.AST) -> set[str]:
    texts = (node.value for node in walk(root) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return {word for text in texts for word in _WORD.findall(text)}


@kept
def reads_its_frame(root: ast.AST) -> bool:
    for node in walk(root):
        match node:
            case ast.Call(ast.Name("locals" | "vars" | "dir"), []) | ast.Call(ast.Name("eval" | "exec")):
                return True
            case ast.Attribute(attr="f_locals"):
                return True
    return False


@kept
def _reads_globals(source: Source) -> bool:
    return _ASKS_FOR_GLOBALS.search(source.text) is not None or (
        _ASKS_FOR_NAMES.search(source.text) is not None and reads_its_frame(source.tree)
    )
