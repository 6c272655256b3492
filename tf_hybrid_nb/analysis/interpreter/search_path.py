"""The folders that the code adds to `sys.path`, where its text spells them out."""

from __future__ import annotations

import ast
import os
from pathlib import Path

from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import Py, Symbol, Table
from tf_hybrid_nb.syntax.source import Site

_FIRST, _LAST = object(), object()  # slots among the globals of the file that runs
_JOINING = ("join", "joinpath", "Path", "PurePath", "str", "fspath", "as_posix")
_ABSOLUTE = ("abspath", "realpath", "resolve", "absolute", "normpath")
_LONGEST_CHAIN = 8  # of names that are assigned from one another


def around(m: Machine, folder: Path) -> list[Path]:
    """The folders in which an import looks, in order."""
    return [*reversed(m.rows(m.globals, _FIRST)), folder, *m.rows(m.globals, _LAST)]


def follow(m: Machine, statement: ast.stmt) -> None:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(held, "append" | "insert" | "extend" as how), [*_, added])):
            slot = _FIRST if how == "insert" else _LAST
        case ast.AugAssign(held, ast.Add(), added):
            slot = _LAST
        case _:
            return
    if not _is_sys_path(m, held) or not (here := m.modules.folder):
        return
    for each in added.elts if isinstance(added, ast.List | ast.Tuple) else [added]:
        if (text := _Spelling(m, here).of(m.site(each))) is not None:
            folder = Path(os.path.normpath(here / text))
            m.poke(m.globals, slot, Table((*m.rows(m.globals, slot), folder)))


def _is_sys_path(m: Machine, node: ast.expr) -> bool:
    match node:
        case ast.Attribute(ast.Name("sys") | ast.Attribute(attr="sys"), "path"):
            return True
    value = m.values.get(node, [None])[-1]
    return isinstance(value, Symbol) and value.name == "sys.path"


class _Spelling:
    """Works out a path from the usual calls of `os.path` and `pathlib`."""

    def __init__(self, m: Machine, here: Path) -> None:
        self._m, self._here = m, here
        self._names_left = _LONGEST_CHAIN

    def of(self, site: Site) -> str | None:
        match site.node:
            case ast.Constant(str(text)):
                return None if "\0" in text else text
            case ast.Name("__file__"):
                return site.source.path or str(self._here / "__main__.py")
            case ast.Name("pardir") | ast.Attribute(attr="pardir"):
                return os.pardir
            case ast.Name(name):
                return self._assigned(name)
            case ast.Attribute(inner, "parent"):
                return self._up(site.at(inner), 1)
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(index))):
                return self._up(site.at(inner), index + 1)
            case ast.BinOp(left, ast.Div() | ast.Add() as operator, right):
                return self._joined(site, [left, right], is_text=isinstance(operator, ast.Add))
            case ast.JoinedStr(parts):
                return self._joined(site, parts, is_text=True)
            case ast.FormattedValue(inner):
                return self.of(site.at(inner))
            case ast.Call(ast.Name(name), args):
                return self._called(site, name, args)
            case ast.Call(ast.Attribute(receiver, name), args):
                is_method = name in ("joinpath", "as_posix", "resolve", "absolute")
                return self._called(site, name, [receiver, *args] if is_method else args)
        return None

    def _called(self, site: Site, name: str, args: list[ast.expr]) -> str | None:
        if name in ("getcwd", "cwd"):
            return str(self._here)
        if name == "dirname" and args:
            return self._up(site.at(args[0]), 1)
        text = self._joined(site, args) if name in (*_JOINING, *_ABSOLUTE) else None
        return os.path.normpath(self._here / text) if text is not None and name in _ABSOLUTE else text

    def _joined(self, site: Site, parts: list[ast.expr], is_text: bool = False) -> str | None:
        texts = [text for each in parts if (text := self.of(site.at(each))) is not None]
        if len(texts) < len(parts):
            return None
        return "".join(texts) if is_text else os.path.join("", *texts)

    def _up(self, site: Site, levels: int) -> str | None:
        text = self.of(site)
        for _ in range(min(levels, _LONGEST_CHAIN)):
            text = text and os.path.dirname(text)
        return text

    def _assigned(self, name: str) -> str | None:
        m = self._m
        binding = m.heap.get(m.frame.scope, name) or m.heap.get(m.globals, name)
        if binding and isinstance(binding.value, Py) and isinstance(binding.value.value, str):
            return None if "\0" in binding.value.value else binding.value.value
        self._names_left -= 1
        match site := binding and binding.site:
            case Site(node=ast.Assign([ast.Name()], value)) if self._names_left >= 0:
                return self.of(site.at(value))
        return None
