"""`ast.unparse`, also for the strings of a later Python, which it gets wrong or raises on."""

from __future__ import annotations

import ast
from copy import deepcopy
from typing import Any

from tf_hybrid_nb.syntax import newer
from tf_hybrid_nb.syntax.trees import walk


def unparse(node: ast.AST) -> str:
    if not any(type(each) is newer.TemplateStr for each in walk(node)):
        return ast.unparse(node)
    return ast.unparse(_WrittenOut().visit(deepcopy(node)))


class _WrittenOut(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Name:
        return ast.Name(f'f"{_inside(node)}"')

    def visit_TemplateStr(self, node: ast.AST) -> ast.Name:
        return ast.Name(f't"{_inside(node)}"')


def _inside(string: Any) -> str:
    return "".join(_text(part.value) if type(part) is ast.Constant else _field(part) for part in string.values)


def _text(value: Any) -> str:
    escaped: str = value.encode("unicode_escape").decode()
    return escaped.replace('"', '\\"').replace("{", "{{").replace("}", "}}")


def _field(part: Any) -> str:
    value = unparse(part.value)
    if value.startswith("{") or "lambda" in value:
        value = f"({value})"
    conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
    return "{" + value + conversion + (f":{_inside(part.format_spec)}" if part.format_spec else "") + "}"
