"""The scope analysis agrees with Python's own symbol tables."""

import ast
import symtable
from collections import defaultdict

import pytest

from tests.syntax.oracle import standard_files, text_of
from tf_hybrid_nb.syntax import scopes
from tf_hybrid_nb.syntax.liveness import Liveness
from tf_hybrid_nb.syntax.source import Source

TRICKY = """
def outer(a, b=lambda c=a: c + b):
    global g
    import os.path, json as j
    match a:
        case [first, *rest] | {"k": first, **rest} if (seen := first):
            pass
        case Point(x=px) as point:
            del px
    try:
        rows = [[(last := v) for v in row if (g := v)] for row in rows_of(a)]
    except Error as error:
        async def min(): return error, last
    class Local(Base, flag=a):
        a = a
        size = 3
        squares = [size * n for n in range(size)]
        def method(self, d=size):
            nonlocal b
            global a
            b += size + a
            return lambda: (a, b, os)
    return Local
"""
_TABLE_NAMES = {ast.Lambda: "lambda", ast.GeneratorExp: "genexpr"}  # other comprehensions have no table of their own


def pairs(source):
    """Each scope with its table, where its name and line tell it from the others."""
    tables, ours = defaultdict(list), defaultdict(list)
    pending = symtable.symtable(source.text, "sample", "exec").get_children()
    for table in pending:
        tables[table.get_name().strip("<>"), table.get_lineno()].append(table)
        pending += table.get_children()
    for scope in list(scopes.scope_of(source, source.tree).with_all_inner())[1:]:
        name = _TABLE_NAMES.get(type(scope.node), getattr(scope.node, "name", None))
        if name not in (None, "top"):  # symtable takes a function of that name for the module
            ours[name, scope.node.lineno].append(scope)
    return [(found[0], tables[key][0]) for key, found in ours.items() if len(found) == len(tables[key]) == 1]


def check(text):
    source = Source(text)
    for scope, table in pairs(source):
        inlined = [each for each in scope.with_all_inner() if isinstance(each.node, scopes.COMPREHENSIONS)]
        merged = {name for each in inlined if type(each.node) not in _TABLE_NAMES for name in each.locals | each.reads}
        symbols = {each.get_name(): each for each in table.get_symbols()}

        def plain(names, merged=merged):  # neither mangled nor made up by the compiler
            return {name for name in names if name.isidentifier() and "__" not in name} - merged

        assert plain(scope.locals) == plain(name for name, each in symbols.items() if each.is_local()), table
        referenced = plain(name for name, each in symbols.items() if each.is_referenced())
        assert referenced <= scope.reads, table
        assert plain(scope.reads) <= symbols.keys() or "import annotations" in text, table
        inside = (
            scope.node.body[0]
            if isinstance(scope.node, ast.stmt)
            else next(getattr(scope.node, part) for part in ("body", "elt", "key") if hasattr(scope.node, part))
        )
        for name in referenced:
            binder, symbol = scopes.binder(source, inside, name), symbols[name]
            assert (binder is scope.node, binder is None) == (symbol.is_local(), symbol.is_global()), (table, name)
            assert symbol.is_local() or name in scope.free
    return len(pairs(source))


def test_every_way_to_bind_a_name():
    assert check(TRICKY) >= 6


def test_the_standard_library():
    assert sum(check(text_of(path)) for path in standard_files(25, seed=14)) > 200


def test_what_a_function_takes_from_outside():
    [outer] = Source(TRICKY).tree.body
    assert scopes.reads(outer) == {"a", "b", "Point", "rows_of", "Error", "Base", "size", "range"}


@pytest.mark.parametrize(
    ("text", "bound", "read"),
    [
        ("type Pair[T: Base] = tuple[T, U]", {"Pair"}, {"Base", "tuple", "U"}),
        ("def f[T](): return T, t'{x:{w}}'", {"f"}, {"x", "w"}),
        ("y = [x for x in x if (z := x)]", {"y", "z"}, {"x"}),
        ("n += 1", {"n"}, {"n"}),
    ],
)
def test_the_names_of_a_statement(text, bound, read):
    [statement] = Source(text).tree.body
    assert (scopes.bound([statement]), scopes.reads(statement)) == (bound, read)


def test_a_name_is_live_if_later_code_may_read_it_first():
    first = Source("for i in r:\n    use(a)\n    a = b = c = d = e = f = 1\n    c = 2")
    later = Source("print(b, c)\nd = 0\nprint(d)\n!echo $e\ndef g(): return [f for f in r]")
    assert Liveness([first, later]).after(first, first.tree.body[0].body[1], set("abcdef")) == {"a", "b", "e"}
