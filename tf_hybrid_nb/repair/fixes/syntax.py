"""What can be read off the code alone: paths such as `self.rate`, and what is computed from what."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import TypeGuard

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.lowering.aliases import ancestors
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.definitions import Definition, FunctionNode, definitions_of
from tf_hybrid_nb.syntax.scopes import assigned_names
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk

Path = ast.Name | ast.Attribute | ast.Subscript
Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp


def around(site: Site) -> list[ast.AST]:
    """The nodes that hold this one, innermost first."""
    return ancestors(site.source, site.node)


def parent(site: Site) -> ast.AST:
    if site.node not in site.source.parents:
        raise Decline("the finding is about a whole statement")
    return site.source.parents[site.node]


def holder(site: Site) -> Definition:
    """The `def` whose own body has the node."""
    scope = next((each for each in around(site) if isinstance(each, FunctionNode | ast.ClassDef)), None)
    if not isinstance(scope, ast.FunctionDef):
        raise Decline("the code is not directly in a `def`")
    return definitions_of(site.source)[scope]


def body_of(definition: Definition) -> list[ast.stmt]:
    if not isinstance(definition.node, ast.FunctionDef):
        raise Decline("it is not a plain `def`")
    return definition.node.body


def block_of(site: Site) -> list[ast.stmt]:
    """The statements among which this one stands."""
    blocks = (getattr(parent(site), name, []) for name in ("body", "orelse", "finalbody"))
    return next(block for block in blocks if site.node in block)


def inside(node: ast.AST, roots: Iterable[ast.AST]) -> bool:
    return any(node is each for root in roots for each in walk(root))


def position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def is_load(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load)


def is_path(node: ast.AST) -> TypeGuard[Path]:
    """Whether it names a place, as `rate`, `self.rate` and `config["rate"]` do."""
    match node:
        case ast.Attribute(value=owner) | ast.Subscript(value=owner, slice=ast.Constant()):
            return is_path(owner)
    return isinstance(node, ast.Name)


def root_name(path: ast.expr) -> str:
    while isinstance(path, ast.Attribute | ast.Subscript):
        path = path.value
    return path.id if isinstance(path, ast.Name) else ""


def last_key(node: ast.AST) -> object:
    """The name, attribute or constant key with which an expression ends."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(slice=ast.Constant(value=key)):
            return key
    return None


def integer(node: ast.AST | None) -> int | None:
    match node:
        case ast.Constant(value=int(value)):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(value=int(value))):
            return -value
    return None


def argument(call: ast.Call, index: int | None, name: str) -> ast.expr | None:
    if any(isinstance(each, ast.Starred) for each in call.args) or any(not each.arg for each in call.keywords):
        raise Decline("arguments are passed with `*` or `**`")
    if index is not None and index < len(call.args):
        return call.args[index]
    return next((each.value for each in call.keywords if each.arg == name), None)


def call_taking(site: Site) -> ast.Call | None:
    """The call of which the node is an argument, by itself or in a list."""
    node = site.node
    while isinstance(above := site.source.parents[node], ast.List | ast.Tuple | ast.keyword):
        node = above
    return above if isinstance(above, ast.Call) and above.func is not node else None


def binder(site: Site, name: str) -> ast.AST | None:
    """The function, class or comprehension whose local the name is at this place. None for a global."""
    return scopes.binder(site.source, site.node, name)


def uses(definition: Definition, name: str) -> list[ast.Name]:
    """Each place that spells the name in a function and those inside it, in source order."""
    return [each for each in _names(definition) if each.id == name]


@kept
def _names(definition: Definition) -> list[ast.Name]:
    found = (each for statement in body_of(definition) for each in walk(statement) if isinstance(each, ast.Name))
    return sorted(found, key=position)


def local_uses(definition: Definition, name: str) -> list[ast.Name]:
    """The uses of a local that no nested function shares."""
    found = uses(definition, name)
    own = set(definition.nodes)
    if not all(each in own and binder(definition.site.at(each), name) is definition.node for each in found):
        raise Decline(f"`{name}` is not a local of one function alone")
    return found


def derived(
    definition: Definition, seeds: Iterable[ast.expr], passes_on: Callable[[ast.AST], bool] = lambda _: True
) -> list[ast.expr]:
    """The seeds, and each read of a local that may be computed from one. It goes through what `passes_on`."""
    found, names = list(seeds), set[str]()
    for node in found:
        for target in _targets_fed_by(definition.site.at(node), passes_on):
            for name in assigned_names([target]) - names:
                names.add(name)
                found += [each for each in uses(definition, name) if is_load(each) and each not in found]
    return found


def _targets_fed_by(site: Site, passes_on: Callable[[ast.AST], bool]) -> Iterator[ast.expr]:
    for node in around(site):
        match node:
            case ast.Assign():
                yield from node.targets
            case ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() | ast.For() | ast.comprehension():
                yield node.target
        if isinstance(node, ast.stmt) or (isinstance(node, ast.expr) and not passes_on(node)):
            return
