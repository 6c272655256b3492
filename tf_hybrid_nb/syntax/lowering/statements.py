"""Statements. Each function takes its node's tokens from the cursor, in the order of the text."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import normalize

import libcst as cst

from tf_hybrid_nb.syntax.lowering.cursor import Cursor, Start
from tf_hybrid_nb.syntax.lowering.expressions import BINARY, after, arguments, expression, optional, parameters, target
from tf_hybrid_nb.syntax.lowering.patterns import pattern

_TYPE_PARAMETERS: dict[type, tuple[str, Callable[[str], ast.type_param]]] = {
    cst.TypeVarTuple: ("*", ast.TypeVarTuple),
    cst.ParamSpec: ("**", ast.ParamSpec),
}


def block(c: Cursor, statements: Sequence[Any]) -> list[ast.stmt]:
    lowered = []
    for statement in statements:
        for each in statement.body if type(statement) is cst.SimpleStatementLine else (statement,):
            lowered.append(_LOWERINGS[type(each)](c, each))
            if type(getattr(each, "semicolon", None)) is cst.Semicolon:
                c.take(";")  # the compound statement round it may end here
    return lowered


def _clause(c: Cursor, keyword: str, clause: cst.Else | cst.Finally | None) -> list[ast.stmt]:
    if clause is None:
        return []
    c.take(keyword)
    return block(c, clause.body.body)


def _keyword(c: Cursor, keyword: str, node: Any) -> Start:
    """Take a keyword that `async` may precede."""
    start = c.take("async") if node.asynchronous else None
    own = c.take(keyword)
    return start or own


def _expression(c: Cursor, node: cst.Expr) -> ast.stmt:
    value = expression(c, node.value)
    return c.close(ast.Expr(value), c.start_of(value))


def _assign(c: Cursor, node: cst.Assign) -> ast.stmt:
    targets = [target(c, each.target) for each in node.targets]
    return c.close(ast.Assign(targets, expression(c, node.value)), c.start_of(targets[0]))


def _augmented(c: Cursor, node: cst.AugAssign) -> ast.stmt:
    token, operator = BINARY[type(node.operator).__name__.removesuffix("Assign")]
    place = target(c, node.target)
    return c.close(ast.AugAssign(place, operator, after(c, token, node.value)), c.start_of(place))


def _annotated(c: Cursor, node: cst.AnnAssign) -> ast.stmt:
    place = target(c, node.target)
    is_simple = type(place) is ast.Name and place not in c.opened
    lowered = ast.AnnAssign(place, expression(c, node.annotation.annotation), optional(c, node.value), int(is_simple))
    return c.close(lowered, c.start_of(place))


def _simple(keyword: str, lower: Callable[[Cursor, Any], ast.stmt]) -> Callable[[Cursor, Any], ast.stmt]:
    """A statement that starts with this keyword."""

    def lower_all(c: Cursor, node: Any) -> ast.stmt:
        start = c.take(keyword)
        return c.close(lower(c, node), start)

    return lower_all


def _raise(c: Cursor, node: cst.Raise) -> ast.stmt:
    return ast.Raise(optional(c, node.exc), after(c, "from", node.cause.item) if node.cause else None)


def _delete(c: Cursor, node: cst.Del) -> ast.stmt:
    place = target(c, node.target, ast.Del())
    return ast.Delete(place.elts if type(place) is ast.Tuple and place not in c.opened else [place])


def _dotted(c: Cursor, node: Any) -> tuple[str, Start]:
    if type(node) is cst.Name:
        return normalize("NFKC", node.value), c.take(node.value)
    package, start = _dotted(c, node.value)
    return f"{package}.{c.name(node.attr.value)}", start


def _as_name(c: Cursor, node: Any) -> str | None:
    if node is None:
        return None
    c.take("as")
    return c.name(node.name.value)


def _alias(c: Cursor, node: cst.ImportAlias) -> ast.alias:
    name, start = _dotted(c, node.name)
    return c.close(ast.alias(name, _as_name(c, node.asname)), start)


def _importing(
    keyword: str, lower: Callable[[Cursor, Any], ast.stmt], *, is_lazy: bool = False
) -> Callable[[Cursor, Any], ast.stmt]:
    def lower_marked(c: Cursor, node: Any) -> ast.stmt:
        if is_lazy:
            c.take(keyword)
        lowered = lower(c, node)
        vars(lowered)["is_lazy"] = int(is_lazy)  # a field from Python 3.15 on
        return lowered

    return _simple("lazy" if is_lazy else keyword, lower_marked)


def _import(c: Cursor, node: cst.Import) -> ast.stmt:
    return ast.Import([_alias(c, each) for each in node.names])


def _import_from(c: Cursor, node: cst.ImportFrom) -> ast.stmt:
    module = _dotted(c, node.module)[0] if node.module else None
    c.take("import")
    if isinstance(node.names, cst.ImportStar):
        names = [c.close(ast.alias("*", None), c.take("*"))]
    else:
        names = [_alias(c, each) for each in node.names]
    if node.rpar:
        c.take(")")
    return ast.ImportFrom(module, names, len(node.relative))


def _type_alias(c: Cursor, node: cst.TypeAlias) -> Any:
    return ast.TypeAlias(target(c, node.name), _type_parameters(c, node.type_parameters), expression(c, node.value))


def _type_parameters(c: Cursor, node: cst.TypeParameters | None) -> list[ast.type_param]:
    if node is None:
        return []
    c.take("[")
    lowered = [_type_parameter(c, each) for each in node.params]
    c.take("]")
    return lowered


def _type_parameter(c: Cursor, node: cst.TypeParam) -> ast.type_param:
    lowered: ast.type_param
    name = node.param.name.value
    if isinstance(node.param, cst.TypeVar):
        start = c.take(name)
        lowered = ast.TypeVar(normalize("NFKC", name), optional(c, node.param.bound))
    else:
        stars, kind = _TYPE_PARAMETERS[type(node.param)]
        start = c.take(stars)
        lowered = kind(c.name(name))
    star = c.take("*") if node.star else None
    default = optional(c, node.default)
    # Python 3.12 has no such field.
    vars(lowered)["default_value"] = c.close(ast.Starred(default, ast.Load()), star) if star and default else default
    return c.close(lowered, start)


def _function(c: Cursor, node: cst.FunctionDef) -> ast.stmt:
    decorators = [after(c, "@", each.decorator) for each in node.decorators]
    start = _keyword(c, "def", node)
    name, type_parameters = c.name(node.name.value), _type_parameters(c, node.type_parameters)
    c.take("(")
    signature = parameters(c, node.params)
    c.take(")")
    returns = after(c, "->", node.returns.annotation) if node.returns else None
    kind: Any = ast.AsyncFunctionDef if node.asynchronous else ast.FunctionDef
    lowered: ast.stmt = kind(name, signature, block(c, node.body.body), decorators, returns)
    vars(lowered)["type_params"] = type_parameters
    return c.close(lowered, start)


def _class(c: Cursor, node: cst.ClassDef) -> ast.stmt:
    decorators = [after(c, "@", each.decorator) for each in node.decorators]
    start = c.take("class")
    name, type_parameters = c.name(node.name.value), _type_parameters(c, node.type_parameters)
    bases, keywords = list[ast.expr](), list[ast.keyword]()
    if isinstance(node.lpar, cst.LeftParen):
        c.take("(")
        bases, keywords = arguments(c, [*node.bases, *node.keywords])
        c.take(")")
    kind: Any = ast.ClassDef
    lowered: ast.stmt = kind(name, bases, keywords, block(c, node.body.body), decorators)
    vars(lowered)["type_params"] = type_parameters
    return c.close(lowered, start)


def _if(c: Cursor, node: cst.If, keyword: str = "if") -> ast.stmt:
    start = c.take(keyword)
    test, body = expression(c, node.test), block(c, node.body.body)
    orelse = [_if(c, node.orelse, "elif")] if isinstance(node.orelse, cst.If) else _clause(c, "else", node.orelse)
    return c.close(ast.If(test, body, orelse), start)


def _while(c: Cursor, node: cst.While) -> ast.stmt:
    return ast.While(expression(c, node.test), block(c, node.body.body), _clause(c, "else", node.orelse))


def _for(c: Cursor, node: cst.For) -> ast.stmt:
    start, kind = _keyword(c, "for", node), ast.AsyncFor if node.asynchronous else ast.For
    names, iterable = target(c, node.target), after(c, "in", node.iter)
    return c.close(kind(names, iterable, block(c, node.body.body), _clause(c, "else", node.orelse)), start)


def _with(c: Cursor, node: cst.With) -> ast.stmt:
    start, kind = _keyword(c, "with", node), ast.AsyncWith if node.asynchronous else ast.With
    if is_enclosed := isinstance(node.lpar, cst.LeftParen):
        c.take("(")
    items = [_with_item(c, each) for each in node.items]
    if is_enclosed:
        c.take(")")
    return c.close(kind(items, block(c, node.body.body)), start)


def _with_item(c: Cursor, node: cst.WithItem) -> ast.withitem:
    manager = expression(c, node.item)
    if node.asname is None:
        return ast.withitem(manager, None)
    c.take("as")
    return ast.withitem(manager, target(c, node.asname.name))


def _try(c: Cursor, node: cst.Try | cst.TryStar) -> Any:
    body, handlers = block(c, node.body.body), [_handler(c, each) for each in node.handlers]
    kind = ast.Try if type(node) is cst.Try else ast.TryStar
    return kind(body, handlers, _clause(c, "else", node.orelse), _clause(c, "finally", node.finalbody))


def _handler(c: Cursor, node: cst.ExceptHandler | cst.ExceptStarHandler) -> ast.ExceptHandler:
    start = c.take("except")
    return c.close(ast.ExceptHandler(optional(c, node.type), _as_name(c, node.name), block(c, node.body.body)), start)


def _case(c: Cursor, node: cst.MatchCase) -> ast.match_case:
    c.take("case")
    shape, guard = pattern(c, node.pattern), after(c, "if", node.guard) if node.guard else None
    return ast.match_case(shape, guard, block(c, node.body.body))


_LOWERINGS: dict[type, Callable[[Cursor, Any], ast.stmt]] = {
    cst.Expr: _expression,
    cst.Assign: _assign,
    cst.AugAssign: _augmented,
    cst.AnnAssign: _annotated,
    cst.Return: _simple("return", lambda c, node: ast.Return(optional(c, node.value))),
    cst.Pass: _simple("pass", lambda c, node: ast.Pass()),
    cst.Break: _simple("break", lambda c, node: ast.Break()),
    cst.Continue: _simple("continue", lambda c, node: ast.Continue()),
    cst.Raise: _simple("raise", _raise),
    cst.Assert: _simple("assert", lambda c, node: ast.Assert(expression(c, node.test), optional(c, node.msg))),
    cst.Del: _simple("del", _delete),
    cst.Global: _simple("global", lambda c, node: ast.Global([c.name(each.name.value) for each in node.names])),
    cst.Nonlocal: _simple("nonlocal", lambda c, node: ast.Nonlocal([c.name(each.name.value) for each in node.names])),
    cst.Import: _importing("import", _import),
    cst.ImportFrom: _importing("from", _import_from),
    cst.LazyImport: _importing("import", _import, is_lazy=True),
    cst.LazyImportFrom: _importing("from", _import_from, is_lazy=True),
    cst.TypeAlias: _simple("type", _type_alias),
    cst.FunctionDef: _function,
    cst.ClassDef: _class,
    cst.If: _if,
    cst.While: _simple("while", _while),
    cst.For: _for,
    cst.With: _with,
    cst.Try: _simple("try", _try),
    cst.TryStar: _simple("try", _try),
    cst.Match: _simple(
        "match", lambda c, node: ast.Match(expression(c, node.subject), [_case(c, each) for each in node.cases])
    ),
}
