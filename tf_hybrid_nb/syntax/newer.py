"""The node classes of later Pythons. Where the running one lacks a class, one with the same fields stands in."""

from __future__ import annotations

import ast
from typing import Any


def _node_class(name: str, base: type[ast.AST], fields: str) -> Any:
    names = tuple(fields.split())
    namespace = {"_fields": names, "__match_args__": names, "__module__": __name__}
    return getattr(ast, name, None) or type(name, (base,), namespace)


TemplateStr = _node_class("TemplateStr", ast.expr, "values")
Interpolation = _node_class("Interpolation", ast.expr, "value str conversion format_spec")
