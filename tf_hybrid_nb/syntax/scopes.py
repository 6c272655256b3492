"""Which names code binds and reads, and whose they are, by Python's rules."""

from __future__ import annotations

import ast
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import Any

from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.source import Source
from tf_hybrid_nb.syntax.trees import children

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OPEN_A_SCOPE = frozenset((*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef, ast.TypeAlias))
_FIELD_THAT_BINDS: dict[type, str] = {
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler), "name"),
    **dict.fromkeys((ast.MatchAs, ast.MatchStar, ast.TypeVar, ast.TypeVarTuple, ast.ParamSpec), "name"),
    ast.MatchMapping: "rest",
}


class Scope:
    """The names in some code: all of a module, class, function or comprehension, or any nodes that stand in one."""

    def __init__(self, roots: Iterable[ast.AST], node: ast.AST | None = None, skip: Container[ast.AST] = ()) -> None:
        self.node = node
        self.binders: dict[str, list[ast.AST]] = {}  # for an import, its statement
        self.reads: set[str] = set()  # less those of inner scopes
        self.declared: dict[str, ast.Global | ast.Nonlocal] = {}
        self._skip = skip
        self._inner: dict[ast.AST, Scope | None] = {}
        self._walrus_targets: list[ast.Name] = []
        self._collect(list(roots))

    @classmethod
    def of(cls, node: ast.AST, skip: Container[ast.AST] = ()) -> Scope:
        scope = cls(_inside(node), node, skip)
        for parameter in _parameters(node):
            scope._bind(parameter.arg, parameter)
        return scope

    def _collect(self, pending: list[Any]) -> None:
        for node in pending:
            kind = type(node)
            if node in self._skip:
                continue
            if kind is ast.Name:
                if type(node.ctx) is not ast.Load:
                    self._bind(node.id, node)
                if type(node.ctx) is not ast.Store:
                    self.reads.add(node.id)
                continue
            if kind in _FIELD_THAT_BINDS and (name := getattr(node, _FIELD_THAT_BINDS[kind])):
                self._bind(name, node)
            if kind in _OPEN_A_SCOPE:
                pending += outside(node)
                self._inner[node] = inner = Scope.of(node, self._skip) if kind in COMPREHENSIONS else None
                for target in inner._walrus_targets if inner else ():
                    self._bind_walrus(target)
            elif kind is ast.NamedExpr:
                self._bind_walrus(node.target)
                pending.append(node.value)
            elif kind is ast.Import or kind is ast.ImportFrom:
                for alias in node.names:
                    self._bind(imported_as(alias), node)
            elif kind is ast.Global or kind is ast.Nonlocal:
                self.declared |= dict.fromkeys(node.names, node)
            else:
                if kind is ast.AugAssign and type(node.target) is ast.Name:
                    self.reads.add(node.target.id)
                pending += children(node)

    def _bind(self, name: str, node: ast.AST) -> None:
        self.binders.setdefault(name, []).append(node)

    def _bind_walrus(self, target: ast.Name) -> None:
        if isinstance(self.node, COMPREHENSIONS):  # it belongs to the scope outside
            self._walrus_targets.append(target)
        else:
            self._bind(target.id, target)

    @cached_property
    def inner(self) -> list[Scope]:
        return [scope or Scope.of(node, self._skip) for node, scope in self._inner.items()]

    def with_all_inner(self) -> Iterator[Scope]:
        pending = [self]
        for scope in pending:
            yield scope
            pending += scope.inner

    @cached_property
    def locals(self) -> set[str]:
        return self.binders.keys() - self.declared.keys()

    @cached_property
    def free(self) -> set[str]:
        """What it, or a scope in it, may read from outside. A class body may do so before it binds the same name."""
        if self.node is None or isinstance(self.node, ast.ClassDef | ast.Module):
            return self._used
        return (self._used - self.locals) | self._read_as_global

    @cached_property
    def _used(self) -> set[str]:
        return self.reads.union(*(each.free for each in self.inner))

    @cached_property
    def _read_as_global(self) -> set[str]:
        own = {name for name, statement in self.declared.items() if isinstance(statement, ast.Global)}
        return (own & self._used).union(*(each._read_as_global for each in self.inner))

    @property
    def captured(self) -> set[str]:
        """What the functions and classes defined in it may read from it or beyond, at any later time."""
        names: set[str] = set()
        for each in self.inner:
            names |= each.captured - each.locals if isinstance(each.node, COMPREHENSIONS) else each.free
        return names


def imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _parameters(node: ast.AST) -> list[ast.arg]:
    return [each for each in children(node.args) if isinstance(each, ast.arg)] if isinstance(node, FUNCTIONS) else []


def outside(node: Any) -> list[ast.AST]:
    """The parts of a function, class or comprehension that run in the scope round it."""
    if isinstance(node, COMPREHENSIONS):
        return [node.generators[0].iter]
    if isinstance(node, FUNCTIONS):
        parts = [*node.args.defaults, *node.args.kw_defaults, *(each.annotation for each in _parameters(node))]
        return [each for each in (*getattr(node, "decorator_list", ()), *parts, getattr(node, "returns", None)) if each]
    return [*node.decorator_list, *node.bases, *node.keywords] if isinstance(node, ast.ClassDef) else [node.name]


def _inside(node: Any) -> list[ast.AST]:
    """Type parameters count as locals of what they belong to."""
    if isinstance(node, COMPREHENSIONS):
        first = node.generators[0]
        return [first.target, *first.ifs, *(each for each in children(node) if each is not first)]
    body = node.value if type(node) is ast.TypeAlias else node.body
    return [*getattr(node, "type_params", ()), *(body if isinstance(body, list) else [body])]


def reads(node: ast.AST, skip: Iterable[ast.AST] = ()) -> set[str]:
    """The names that it takes from its scope, outside the nodes to `skip`."""
    return Scope([node], skip=set(skip)).free


def bound(roots: Iterable[ast.AST]) -> set[str]:
    """The names that they may bind or delete in their scope."""
    return set(Scope(roots).binders)


def assigned_names(roots: Iterable[ast.AST]) -> set[str]:
    """Those of the `bound` names that are a target: of `=`, `for`, `with` and the like."""
    binders = Scope(roots).binders.items()
    return {name for name, nodes in binders if any(type(getattr(each, "ctx", None)) is ast.Store for each in nodes)}


@kept
def scope_of(source: Source, node: ast.AST) -> Scope:
    """Of the source's tree, or of a function, class or comprehension in it."""
    return Scope.of(node)


def binder(source: Source, node: ast.AST, name: str) -> ast.AST | None:
    """The function, class or comprehension whose local the name is at this node. None for a global."""
    for depth, around in enumerate(_scopes_around(source, node)):
        if depth and isinstance(around, ast.ClassDef):
            continue
        scope = scope_of(source, around)
        if name in scope.locals:
            return around
        if isinstance(scope.declared.get(name), ast.Global):
            break
    return None


def _scopes_around(source: Source, node: ast.AST) -> Iterator[ast.AST]:
    path = {node}
    while above := source.parents.get(node):
        if type(above) in _OPEN_A_SCOPE and path.isdisjoint(outside(above)):
            yield above
        path.add(node := above)
