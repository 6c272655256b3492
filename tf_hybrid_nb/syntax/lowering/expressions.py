"""Expressions. Each function takes its node's tokens from the cursor, in the order of the text."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import normalize

import libcst as cst

from tf_hybrid_nb.syntax import newer
from tf_hybrid_nb.syntax.lowering import literals
from tf_hybrid_nb.syntax.lowering.cursor import Cursor, Start

_LOAD, _STORE = ast.Load(), ast.Store()
_SINGLETONS = {"True": True, "False": False, "None": None}
_SPACE = re.compile(r"\s*")
BINARY: dict[str, tuple[str, ast.operator]] = {
    "Add": ("+", ast.Add()),
    "Subtract": ("-", ast.Sub()),
    "Multiply": ("*", ast.Mult()),
    "MatrixMultiply": ("@", ast.MatMult()),
    "Divide": ("/", ast.Div()),
    "FloorDivide": ("//", ast.FloorDiv()),
    "Modulo": ("%", ast.Mod()),
    "Power": ("**", ast.Pow()),
    "LeftShift": ("<<", ast.LShift()),
    "RightShift": (">>", ast.RShift()),
    "BitOr": ("|", ast.BitOr()),
    "BitXor": ("^", ast.BitXor()),
    "BitAnd": ("&", ast.BitAnd()),
}
_UNARY: dict[type, tuple[str, ast.unaryop]] = {
    cst.Plus: ("+", ast.UAdd()),
    cst.Minus: ("-", ast.USub()),
    cst.BitInvert: ("~", ast.Invert()),
    cst.Not: ("not", ast.Not()),
}
_BOOLEAN: dict[type, tuple[str, ast.boolop]] = {cst.And: ("and", ast.And()), cst.Or: ("or", ast.Or())}
_COMPARISON: dict[type, tuple[tuple[str, ...], ast.cmpop]] = {
    cst.Equal: (("==",), ast.Eq()),
    cst.NotEqual: (("!=",), ast.NotEq()),
    cst.LessThan: (("<",), ast.Lt()),
    cst.LessThanEqual: (("<=",), ast.LtE()),
    cst.GreaterThan: ((">",), ast.Gt()),
    cst.GreaterThanEqual: ((">=",), ast.GtE()),
    cst.Is: (("is",), ast.Is()),
    cst.IsNot: (("is", "not"), ast.IsNot()),
    cst.In: (("in",), ast.In()),
    cst.NotIn: (("not", "in"), ast.NotIn()),
}


def expression(c: Cursor, node: cst.BaseExpression) -> ast.expr:
    lower = _LOWERINGS[type(node)]
    if node.lpar:
        return enclosed(c, node, lower, owns_a_pair=type(node) in (cst.Tuple, cst.GeneratorExp))
    return lower(c, node)


def enclosed[Node: ast.AST](c: Cursor, node: Any, lower: Callable[[Cursor, Any], Node], owns_a_pair: bool) -> Node:
    """Lower a node in parentheses. Those of a tuple or generator are part of it."""
    starts = [c.take("(") for _ in node.lpar]
    lowered = lower(c, node)
    c.take(")")
    if owns_a_pair:
        c.close(lowered, starts[-1])
    for _ in starts[1:]:
        c.take(")")
    c.opened[lowered] = starts[0]
    return lowered


def optional(c: Cursor, node: cst.BaseExpression | None) -> ast.expr | None:
    return None if node is None else expression(c, node)


def target(c: Cursor, node: cst.BaseExpression, context: ast.expr_context = _STORE) -> Any:
    pending = [lowered := expression(c, node)]
    for each in pending:
        if isinstance(each, ast.Tuple | ast.List):
            pending += each.elts
        elif isinstance(each, ast.Starred) and context is _STORE:
            pending.append(each.value)
        elif not isinstance(each, ast.Name | ast.Attribute | ast.Subscript):
            raise ValueError("it cannot be assigned to")
        each.ctx = context
    return lowered


def take_last_comma(c: Cursor, elements: Sequence[Any]) -> None:
    """A tuple without parentheses ends with it."""
    if isinstance(elements[-1].comma, cst.Comma):
        c.take(",")


def _name(c: Cursor, node: cst.Name) -> ast.expr:
    name = node.value
    start = c.take(name)
    if name in _SINGLETONS:
        return c.close(ast.Constant(_SINGLETONS[name]), start)
    return c.close(ast.Name(name if name.isascii() else normalize("NFKC", name), _LOAD), start)


def _number(read: Callable[[str], complex]) -> Callable[[Cursor, Any], ast.expr]:
    return lambda c, node: c.close(ast.Constant(read(node.value)), c.take(node.value))


def _attribute(c: Cursor, node: cst.Attribute) -> ast.expr:
    value = expression(c, node.value)
    return c.close(ast.Attribute(value, c.name(node.attr.value), _LOAD), c.start_of(value))


def _call(c: Cursor, node: cst.Call) -> ast.expr:
    function = expression(c, node.func)
    opening = c.take("(")
    positional, keywords = arguments(c, node.args)
    c.take(")")
    if positional and type(positional[0]) is ast.GeneratorExp and positional[0] not in c.opened:
        c.close(positional[0], opening)
    return c.close(ast.Call(function, positional, keywords), c.start_of(function))


def arguments(c: Cursor, given: Sequence[cst.Arg]) -> tuple[list[ast.expr], list[ast.keyword]]:
    positional: list[ast.expr] = []
    keywords = []
    for each in given:
        if each.keyword is not None:
            start = c.take(each.keyword.value)
            name = normalize("NFKC", each.keyword.value)
            keywords.append(c.close(ast.keyword(name, expression(c, each.value)), start))
        elif not each.star:
            positional.append(expression(c, each.value))
        elif each.star == "*":
            positional.append(_starred(c, each))
        else:
            start = c.take("**")
            keywords.append(c.close(ast.keyword(None, expression(c, each.value)), start))
    return positional, keywords


def _starred(c: Cursor, node: cst.StarredElement | cst.Arg | cst.Index) -> ast.expr:
    start = c.take("*")
    return c.close(ast.Starred(expression(c, node.value), _LOAD), start)


def _subscript(c: Cursor, node: cst.Subscript) -> ast.expr:
    value = expression(c, node.value)
    c.take("[")
    parts = [_index(c, each.slice) for each in node.slice]
    index = parts[0]
    if isinstance(node.slice[0].comma, cst.Comma) or type(index) is ast.Starred:
        take_last_comma(c, node.slice)
        index = c.close(ast.Tuple(parts, _LOAD), c.start_of(index))
    c.take("]")
    return c.close(ast.Subscript(value, index, _LOAD), c.start_of(value))


def _index(c: Cursor, node: Any) -> ast.expr:
    if type(node) is cst.Index:
        return _starred(c, node) if node.star else expression(c, node.value)
    lower, colon, upper = optional(c, node.lower), c.take(":"), optional(c, node.upper)
    if isinstance(node.second_colon, cst.Colon):
        c.take(":")
    return c.close(ast.Slice(lower, upper, optional(c, node.step)), c.start_of(lower) if lower else colon)


def _binary(c: Cursor, node: cst.BinaryOperation) -> ast.expr:
    token, operator = BINARY[type(node.operator).__name__]
    left = expression(c, node.left)
    c.take(token)
    return c.close(ast.BinOp(left, operator, expression(c, node.right)), c.start_of(left))


def _unary(c: Cursor, node: cst.UnaryOperation) -> ast.expr:
    token, operator = _UNARY[type(node.operator)]
    start = c.take(token)
    return c.close(ast.UnaryOp(operator, expression(c, node.expression)), start)


def _boolean(c: Cursor, node: cst.BooleanOperation) -> ast.expr:
    token, operator = _BOOLEAN[type(node.operator)]
    left = expression(c, node.left)
    c.take(token)
    values = left.values if type(left) is ast.BoolOp and left.op is operator and left not in c.opened else [left]
    return c.close(ast.BoolOp(operator, [*values, expression(c, node.right)]), c.start_of(left))


def _comparison(c: Cursor, node: cst.Comparison) -> ast.expr:
    lowered = ast.Compare(expression(c, node.left), [], [])
    for each in node.comparisons:
        tokens, operator = _COMPARISON[type(each.operator)]
        for token in tokens:
            c.take(token)
        lowered.ops.append(operator)
        lowered.comparators.append(expression(c, each.comparator))
    return c.close(lowered, c.start_of(lowered.left))


def after(c: Cursor, token: str, node: cst.BaseExpression) -> ast.expr:
    c.take(token)
    return expression(c, node)


def _conditional(c: Cursor, node: cst.IfExp) -> ast.expr:
    body = expression(c, node.body)
    return c.close(ast.IfExp(after(c, "if", node.test), body, after(c, "else", node.orelse)), c.start_of(body))


def _named(c: Cursor, node: cst.NamedExpr) -> ast.expr:
    name = target(c, node.target)
    return c.close(ast.NamedExpr(name, expression(c, node.value)), c.start_of(name))


def _await(c: Cursor, node: cst.Await) -> ast.expr:
    start = c.take("await")
    return c.close(ast.Await(expression(c, node.expression)), start)


def _yield(c: Cursor, node: cst.Yield) -> ast.expr:
    start = c.take("yield")
    if isinstance(node.value, cst.From):
        return c.close(ast.YieldFrom(after(c, "from", node.value.item)), start)
    return c.close(ast.Yield(optional(c, node.value)), start)


def _lambda(c: Cursor, node: cst.Lambda) -> ast.expr:
    start = c.take("lambda")
    return c.close(ast.Lambda(parameters(c, node.params), expression(c, node.body)), start)


def parameters(c: Cursor, node: cst.Parameters) -> ast.arguments:
    only, positional = ([_parameter(c, each) for each in kind] for kind in (node.posonly_params, node.params))
    rest = _parameter(c, node.star_arg)[0] if isinstance(node.star_arg, cst.Param) else None
    named = [_parameter(c, each) for each in node.kwonly_params]
    return ast.arguments(
        [name for name, _ in only],
        [name for name, _ in positional],
        rest,
        [name for name, _ in named],
        [default for _, default in named],
        _parameter(c, node.star_kwarg)[0] if node.star_kwarg else None,
        [default for _, default in only + positional if default],
    )


def _parameter(c: Cursor, node: cst.Param) -> tuple[ast.arg, ast.expr | None]:
    start = c.take(node.name.value)
    annotation = expression(c, node.annotation.annotation) if node.annotation else None
    return c.close(ast.arg(normalize("NFKC", node.name.value), annotation), start), optional(c, node.default)


def _elements(c: Cursor, elements: Sequence[Any]) -> list[ast.expr]:
    return [expression(c, each.value if type(each) is cst.Element else each) for each in elements]


def _tuple(c: Cursor, node: cst.Tuple) -> ast.expr:
    lowered = ast.Tuple(_elements(c, node.elements), _LOAD)
    if node.lpar:
        return lowered
    take_last_comma(c, node.elements)
    return c.close(lowered, c.start_of(lowered.elts[0]))


def _merging(c: Cursor, node: cst.StarredDictComp) -> ast.expr:
    """As Python has `{**each for each in dicts}`: the mapping is the key, and there is no value."""
    no_value: Any = None
    return ast.DictComp(after(c, "**", node.value), no_value, _clauses(c, node.for_in))


def _display(brackets: str, inside: Callable[[Cursor, Any], ast.expr]) -> Callable[[Cursor, Any], ast.expr]:
    opening, closing = brackets[0], brackets[1]

    def lower(c: Cursor, node: Any) -> ast.expr:
        start = c.take(opening)
        lowered = inside(c, node)
        c.take(closing)
        return c.close(lowered, start)

    return lower


def _entries(c: Cursor, node: Any) -> ast.expr:
    lowered = ast.Dict([], [])
    for each in node.elements:
        lowered.keys.append(expression(c, each.key) if type(each) is cst.DictElement else None)
        lowered.values.append(expression(c, each.value))
    return lowered


def _clauses(c: Cursor, clause: cst.CompFor | None) -> list[ast.comprehension]:
    clauses = []
    while clause:
        if clause.asynchronous:
            c.take("async")
        c.take("for")
        names, iterable = target(c, clause.target), after(c, "in", clause.iter)
        tests = [after(c, "if", each.test) for each in clause.ifs]
        clauses.append(ast.comprehension(names, iterable, tests, int(clause.asynchronous is not None)))
        clause = clause.inner_for_in
    return clauses


def _string(c: Cursor, node: Any) -> ast.expr:
    """One literal, or several in a row."""
    row = []
    while type(node) is cst.ConcatenatedString:
        row.append(node.left)
        node = node.right
    row.append(node)
    parts: list[ast.expr] = []
    start, *_ = [_literal(c, each, parts) for each in row]
    kinds = set(map(type, row))
    if kinds == {cst.SimpleString}:
        return parts[0]
    if cst.TemplatedString in kinds and len(kinds) > 1:
        raise ValueError("a t-string cannot be joined with other strings")
    kind = newer.TemplateStr if cst.TemplatedString in kinds else ast.JoinedStr
    return c.close(kind([each for each in parts if type(each) is not ast.Constant or each.value]), start)


def _literal(c: Cursor, node: Any, parts: list[ast.expr]) -> Start:
    is_plain = type(node) is cst.SimpleString
    opening = node.value[0] if is_plain else node.start
    start = c.take(opening)
    offset = c.offset - len(opening)
    if is_plain:
        c.take_quoted(node.value[1:])
        _add_text(c, parts, literals.value_of(node.value), start, "u" if opening == "u" else None)
    else:
        _add_parts(c, parts, node.parts, "r" in opening.lower())
        c.take_quoted(node.end)
    if c.line > start[0]:
        found = c.concrete.long_strings
        while found and found[-1][0] > offset:
            found.pop()
        found.append((offset, c.offset))
    return start


def _add_text(c: Cursor, parts: list[ast.expr], text: Any, start: Start, kind: str | None = None) -> None:
    if parts and type(last := parts[-1]) is ast.Constant:
        last.value += text
        c.close(last, c.start_of(last))
    else:
        parts.append(c.close(ast.Constant(text, kind), start))


def _add_parts(c: Cursor, parts: list[ast.expr], given: Sequence[Any], is_raw: bool, in_spec: bool = False) -> None:
    for each in given:
        if isinstance(each, cst.FormattedStringText | cst.TemplatedStringText):
            start = c.take_quoted(each.value)
            text = each.value if in_spec else _single_braces(each.value, is_raw)
            _add_text(c, parts, literals.unescaped(text, is_raw), start)
        else:
            _add_field(c, parts, each, is_raw, type(each) is cst.TemplatedStringExpression and not in_spec)


def _single_braces(text: str, is_raw: bool) -> str:
    """The braces of `\\N{...}` are not doubled."""
    return re.sub(r"([{}])\1" if is_raw else r"([{}])\1|\\\\|\\N\{[^}]*\}", lambda found: found[1] or found[0], text)


def _add_field(c: Cursor, parts: list[ast.expr], node: Any, is_raw: bool, in_template: bool) -> None:
    start = c.take_quoted("{")
    inside, inside_start = c.offset, c.here()
    value = expression(c, node.expression)
    code, conversion, spec = c.text[inside : c.offset], -1, None
    if node.equal:
        c.take("=")
        space = _SPACE.match(c.text, c.offset)
        c.take_quoted(space[0] if space else "")
        _add_text(c, parts, literals.unescaped(c.text[inside : c.offset], is_raw=True), inside_start)
        conversion = ord("r") if node.format_spec is None else -1
    if node.conversion:
        conversion = ord(c.name(node.conversion))
    if node.format_spec is not None:
        spec, colon = ast.JoinedStr([]), c.take(":")
        _add_parts(c, spec.values, node.format_spec, is_raw, in_spec=True)
        c.close(spec, colon)
    c.take("}")
    if in_template:
        parts.append(c.close(newer.Interpolation(value, code, conversion, spec), start))
    else:
        parts.append(c.close(ast.FormattedValue(value, conversion, spec), start))


_LOWERINGS: dict[type, Callable[[Cursor, Any], ast.expr]] = {
    cst.Name: _name,
    cst.Integer: _number(lambda text: int(text, 0)),
    cst.Float: _number(float),
    cst.Imaginary: _number(complex),
    cst.Ellipsis: lambda c, node: c.close(ast.Constant(...), c.take("...")),
    cst.SimpleString: _string,
    cst.ConcatenatedString: _string,
    cst.FormattedString: _string,
    cst.TemplatedString: _string,
    cst.Attribute: _attribute,
    cst.Call: _call,
    cst.Subscript: _subscript,
    cst.StarredElement: _starred,
    cst.BinaryOperation: _binary,
    cst.UnaryOperation: _unary,
    cst.BooleanOperation: _boolean,
    cst.Comparison: _comparison,
    cst.IfExp: _conditional,
    cst.NamedExpr: _named,
    cst.Await: _await,
    cst.Yield: _yield,
    cst.Lambda: _lambda,
    cst.Tuple: _tuple,
    cst.List: _display("[]", lambda c, node: ast.List(_elements(c, node.elements), _LOAD)),
    cst.Set: _display("{}", lambda c, node: ast.Set(_elements(c, node.elements))),
    cst.Dict: _display("{}", _entries),
    cst.GeneratorExp: lambda c, node: ast.GeneratorExp(expression(c, node.elt), _clauses(c, node.for_in)),
    cst.ListComp: _display("[]", lambda c, node: ast.ListComp(expression(c, node.elt), _clauses(c, node.for_in))),
    cst.SetComp: _display("{}", lambda c, node: ast.SetComp(expression(c, node.elt), _clauses(c, node.for_in))),
    cst.StarredDictComp: _display("{}", _merging),
    cst.DictComp: _display(
        "{}", lambda c, node: ast.DictComp(expression(c, node.key), expression(c, node.value), _clauses(c, node.for_in))
    ),
}
