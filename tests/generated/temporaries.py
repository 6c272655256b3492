"""The names that a fix may make local: those of a top-level loop that nothing outside it uses."""

import ast
import symtable
from collections import Counter


def loop_temporaries(notebook):
    """Each such name, with the number of top-level loops that bind it."""
    loops, used_elsewhere = Counter(), set()
    for source in notebook.cells.values():
        used_elsewhere |= _globals_of_functions(symtable.symtable(source, "cell", "exec"))
        for node in _top_level(ast.parse(source)):
            if isinstance(node, ast.Name):
                used_elsewhere.add(node.id)
                continue
            names = [name for name in ast.walk(node) if isinstance(name, ast.Name)]
            bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            loops.update(bound)
            used_elsewhere |= {name.id for name in names} - bound
    return {name: count for name, count in loops.items() if name not in used_elsewhere}


def _top_level(node):
    """The outermost loops, and the names outside them."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.For | ast.While | ast.Name):
            yield child
        elif isinstance(child, ast.ListComp | ast.GeneratorExp):
            own = {name.id for loop in child.generators for name in _top_level(loop) if isinstance(name.ctx, ast.Store)}
            yield from (name for name in _top_level(child) if name.id not in own)
        elif not isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield from _top_level(child)


def _globals_of_functions(scope, inside_function=False):
    names = {symbol.get_name() for symbol in scope.get_symbols() if inside_function and symbol.is_global()}
    for child in scope.get_children():
        names |= _globals_of_functions(child, inside_function or child.get_name() not in ("listcomp", "genexpr"))
    return names
