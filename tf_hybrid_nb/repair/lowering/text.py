"""Formatting and printing. A text that holds a tensor is a term whose items are its pieces, in order."""

from __future__ import annotations

import ast
import math
import re
import string
from collections.abc import Mapping, Sequence

from tf_hybrid_nb.edit.code import Decline, Filler, joined, string_literal
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.table.scalars import NO_INTEGER
from tf_hybrid_nb.repair.lowering.terms import NUMERIC, Term, cast, constant, display, formula, literal, tf
from tf_hybrid_nb.syntax.unparsing import unparse

PRINTS_DIFFERENTLY = "tensors print in `tf.print`'s form, with other digits and without their shape and dtype"
PRINTS_EACH_CALL = "a `print` that ran only while tracing now prints on every call, in `tf.print`'s form"
_MOST_ON_A_LINE = 3
_SPEC = re.compile(r"(?P<flag>[<>+]|0?)(?P<width>[1-9]\d*)?(?:\.(?P<precision>\d+))?(?P<type>[dfeg%]?)")
_PERCENT = re.compile(r"%(?P<flag>[-+0]?)(?P<size>\d*(?:\.\d+)?)(?P<type>.?)", re.DOTALL)


def text(pieces: Sequence[Term]) -> Term:
    """The pieces as one string tensor."""
    merged: list[Term] = []
    for piece in (leaf for each in pieces for leaf in (each.parts if each.kind == "text" and each.parts else [each])):
        if merged and isinstance(piece.constant, str) and isinstance(merged[-1].constant, str):
            merged[-1] = constant(merged[-1].constant + piece.constant)
        elif piece.constant != "":
            merged.append(piece)
    strings = [piece if piece.kind == "text" else piece.written(_in_full(piece)) for piece in merged]
    listed = display(strings).code
    if len(strings) > _MOST_ON_A_LINE:
        listed = joined((each.code for each in strings), ",\n    ", around="[\n    {},\n]")
    whole = strings[0].code if len(strings) == 1 else tf("strings.join", listed)
    inexact = next((piece.inexact for piece in pieces if piece.inexact), None)
    return Term(whole, "text", lifted=True, items=tuple(merged), inexact=inexact)


def _in_full(tensor: Term) -> Filler:
    return tf("strings.format", '"{}"', tensor, summarize=None if tensor.rank == 0 else "-1")


def is_exact(term: Term) -> bool:
    """Whether a piece, or each piece of a text, reads as it did."""
    return all(leaf.kind == "text" and leaf.dtype is None for leaf in term.leaves)


def stored(term: Term) -> Term:
    """A text as a name holds it. The dtype marks one that does not read as it did."""
    return Term(term.code, "text", None if is_exact(term) else "string", lifted=True)


def _string(new: Filler) -> Term:
    return Term(new, "text", lifted=True)


def shown(value: Term, *, bare: bool) -> Term:
    """A value without a format. `bare` says that eager execution showed a tensor as its value alone."""
    if not value.holds_tensor:
        return value if value.kind == "text" else Term(formula("str($value)", value=value), "text")
    if value.kind == "text":
        return value
    if value.kind not in NUMERIC or (value.variable and not value.lifted):
        raise Decline("a graph cannot print this as Python does")
    if value.rank == 0 and (bare or value.lifted):
        if value.dtype == "bool":
            return _string(tf("where", value, '"True"', '"False"'))
        if value.dtype in dtypes.INTEGERS:
            return _string(tf("strings.as_string", value))
    return value


def formatted(value: Term, spec: str) -> Term:
    """A tensor as `format(value, spec)` writes it."""
    if not spec or (spec == "s" and value.kind == "text"):
        return shown(value, bare=True)
    match = _SPEC.fullmatch(spec)
    if not match or value.kind not in NUMERIC or value.rank not in (0, None):
        raise Decline(f"a graph has no format `{spec}`")
    kind, precision = match["type"] or ("d" if value.dtype in dtypes.INTEGERS else ""), match["precision"]
    if not kind or (kind == "%" and match["width"]) or (kind == "d" and precision):
        raise Decline(f"a graph has no format `{spec}`")
    bounds = value.bounds
    if kind == "d":
        value = value if value.dtype in ("int32", "int64") else cast(value, "int64")
    elif kind == "%" or value.dtype not in ("float32", "float64"):
        value = cast(value, "float64")
    if kind == "%":
        value = value.written(formula("100 * $value", value=value))
    fill = {"<": '"-"', "+": '"+"', "0": '"0"'}.get(match["flag"]) if match["width"] or match["flag"] == "+" else None
    written = tf(
        "strings.as_string",
        value,
        precision=None if kind == "d" else precision or "6",
        scientific="True" if kind == "e" else None,
        shortest="True" if kind == "g" else None,
        width=match["width"],
        fill=fill,
    )
    if kind == "d":
        return _string(written).unless(bounds.fits("int64"), NO_INTEGER)
    if not bounds.finite:  # C shows the sign of a NaN, which 0 / 0 sets
        plain = format(math.nan, spec).removesuffix("%")
        pattern = '".*nan.*"' if match["width"] or fill else '"-nan"'
        written = tf("strings.regex_replace", written, pattern, string_literal(plain))
    field = _string(written).unless(
        bounds.finite or fill != '"0"', "Python pads inf with zeros, and a graph with spaces"
    )
    return text([field, constant("%")]) if kind == "%" else field


def _static(parts: list[ast.expr]) -> Term:
    if all(isinstance(part, ast.Constant) for part in parts):
        return constant("".join(str(part.value) for part in parts if isinstance(part, ast.Constant)))
    written = unparse(ast.JoinedStr(parts))
    return Term(f'f"{written[2:-1]}"' if '"' not in written and written[:4] != "f'''" else written, "text")


def f_string(node: ast.JoinedStr, fields: Mapping[ast.AST, Term]) -> Term:
    pieces, static = [], []
    for part in node.values:
        if not isinstance(part, ast.FormattedValue) or not fields[part].lacks_value:
            static.append(part)
            continue
        spec = part.format_spec.values if isinstance(part.format_spec, ast.JoinedStr) else []
        if not all(isinstance(each, ast.Constant) for each in spec) or (spec and part.conversion != -1):
            raise Decline("the format is not a constant")
        converted = shown(fields[part], bare=False) if part.conversion != -1 else None
        pieces += [_static(static), converted or formatted(fields[part], str(_static(spec).constant))]
        static = []
    return text([*pieces, _static(static)])


def percent(template: Term, given: Term, *, is_tuple: bool) -> Term:
    """`template % given`. What lies between the tensors stays a `%` of its own."""
    if not isinstance(pattern := literal(template), str):
        raise Decline("the format is not a constant")
    values = iter(given.parts if given.is_display and is_tuple else [given])
    pieces: list[Term] = []
    static: list[Term] = []
    position = 0
    for match in _PERCENT.finditer(pattern):
        if match[0] == "%%":
            continue
        value = next(values, None)
        if value is None or match["type"] not in "difegsr" or value.kind == "sequence":
            raise Decline(f"a graph has no format `{match[0]}`")
        if not value.lacks_value:
            static.append(value)
            continue
        spec = match["flag"].replace("-", "<") + match["size"] + match["type"].replace("i", "d")
        field = shown(value, bare=False) if match[0] == "%s" else formatted(value, spec)
        pieces += [_static_percent(pattern[position : match.start()], static), field]
        static, position = [], match.end()
    return text([*pieces, _static_percent(pattern[position:], static)])


def _static_percent(pattern: str, values: list[Term]) -> Term:
    if not values:
        return constant(pattern.replace("%%", "%"))
    given = values[0].code if len(values) == 1 else joined((value.code for value in values), around="({})")
    return Term(formula("$pattern % $given", pattern=string_literal(pattern), given=given), "text")


def str_format(template: Term, arguments: Sequence[Term], keywords: Mapping[str, Term]) -> Term:
    """`template.format(...)`."""
    given = {**{str(position): each for position, each in enumerate(arguments)}, **keywords}
    positions, pieces = iter(range(len(arguments) + 1)), []
    try:
        fields = list(string.Formatter().parse(str(literal(template))))
    except ValueError as error:
        raise Decline("the format does not parse") from error
    for before, name, spec, conversion in fields:
        pieces.append(constant(before))
        if name is None:
            continue
        value = given.pop(name or str(next(positions, "")), None)
        if value is None or conversion or "{" in (spec or ""):
            raise Decline("only plain fields, each used once, are rewritten")
        if value.lacks_value:
            pieces.append(formatted(value, spec or ""))
        else:
            written = "format($value, $spec)" if spec else "str($value)"
            pieces.append(Term(formula(written, value=value, spec=string_literal(spec or "")), "text"))
    return text(pieces)


def printed(arguments: Sequence[Term], keywords: Mapping[str, Term], *, by_python: bool) -> tuple[Filler, bool]:
    """`print` or `tf.print` as a `tf.print`, and whether its text stays the same."""
    options: dict[str, Term | Filler] = {name: keywords[name] for name in keywords if name not in ("flush", "file")}
    if any(each.holds_tensor or each.is_none for each in keywords.values()):
        raise Decline("an option of `print` is not a plain string")
    touched = [by_python or each.holds_lifted for each in arguments]
    touched = [ours and (each.kind != "number" or each.lifted) for each, ours in zip(arguments, touched, strict=True)]
    arguments = [shown(each, bare=False) if ours else each for each, ours in zip(arguments, touched, strict=True)]
    exact = all(is_exact(each) for each, ours in zip(arguments, touched, strict=True) if ours)
    if any(each.kind == "text" and each.lifted for each in arguments):
        # `tf.print` puts a string tensor in quotes, unless it is all that is printed.
        options.pop("sep", None)
        separator = keywords.get("sep", constant(" "))
        exact &= all(ours or each.kind in ("text", "number") for each, ours in zip(arguments, touched, strict=True))
        arguments = [text([piece for each in arguments for piece in (separator, shown(each, bare=False))][1:])]
    elif by_python and any(each.kind in NUMERIC and each.rank != 0 for each in arguments):
        options["summarize"] = "-1"
    if by_python:
        options["output_stream"] = keywords.get("file") or formula("$sys.stdout")
    return tf("print", *(arguments or [constant("")]), **options), exact
