"""Formatting, which turns a symbolic tensor into its description or raises."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import Any

from tf_hybrid_nb.analysis.domain import specials
from tf_hybrid_nb.analysis.domain.events import Formatting
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import UNKNOWN, Py, Value, constant
from tf_hybrid_nb.syntax.source import Site

_PERCENT_NUMBER = re.compile(r"%(?:\([^)]*\))?[-+ #0-9.*]*[diouxXeEfFgG]")
_BRACE_SPEC = re.compile(r"\{[^{}]*:[^{}]+\}")


def formatted(m: Machine, values: Sequence[Value], site: Site, as_number: bool = False) -> Py:
    leaves = [specials.as_text(m, each, site) for each in m.leaves(values, site.node)]
    m.touch(leaves)
    if tensors := m.tensors(leaves):
        m.emit(Formatting(site, tensors, as_number))
    return Py("str", varies=max((leaf.varies for leaf in leaves if isinstance(leaf, Py)), default=1))


def percent(m: Machine, template: Py, values: Value, site: Site) -> Py:
    return formatted(m, [values], site, template.known and bool(_PERCENT_NUMBER.search(str(template.value))))


def braces(m: Machine, template: Py, values: Sequence[Value], site: Site) -> Py:
    return formatted(m, values, site, template.known and bool(_BRACE_SPEC.search(str(template.value))))


def template(m: Machine, node: ast.expr) -> Value:
    """A t-string formats nothing itself, but it is made to be formatted by code that is seldom seen."""
    values, as_number = _parts(m, node)
    formatted(m, values, m.site(node), as_number)
    return UNKNOWN


def _parts(m: Machine, string: Any) -> tuple[list[Value], bool]:
    """The values of a string's text and fields, and whether a tensor is given a format."""
    values, as_number = [], False
    for part in string.values:
        values.append(m.eval(part if isinstance(part, ast.Constant) else part.value))
        if spec := getattr(part, "format_spec", None):
            as_number = as_number or bool(m.tensors(values[-1:]))
            m.eval(spec)
    return values, as_number


def f_string(m: Machine, node: ast.JoinedStr) -> Value:
    values, as_number = _parts(m, node)
    plain = not any(
        isinstance(part, ast.FormattedValue) and (part.format_spec or part.conversion > 0) for part in node.values
    )
    known = [str(value.value) for value in values if isinstance(value, Py) and value.known]
    if plain and len(known) == len(values) and sum(map(len, known)) < 200:
        return constant("".join(known))  # often a dict's key, such as f"W{layer}"
    return formatted(m, values, m.site(node), as_number)
