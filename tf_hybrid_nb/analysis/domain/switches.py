"""Choices that a constant makes today, and that someone may edit tomorrow.

A switch is a test such as `DEBUG` or `epoch > 10`, or the count of a loop that runs at most once. A verdict takes
each as it is set. A fix has to hold however they are set, so it is planned on a second walk, in which those that
went only one way are open: a test goes both ways, and a loop runs twice.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable

from tf_hybrid_nb.analysis.domain import control
from tf_hybrid_nb.analysis.domain.facts import Log
from tf_hybrid_nb.analysis.domain.lattice import count, element
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import TRUE, Binding, Items, Py, Value, constant
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.source import Site, Source
from tf_hybrid_nb.syntax.trees import walk

_OPEN = Binding(TRUE, None)
_NOT_SETTINGS = frozenset(["shape", "dtype", "ndim", "ndims", "rank", "built", "__name__"])
_LEAVES_THE_BLOCK = (ast.Return, ast.Continue, ast.Break)


def open_all(m: Machine, switches: Iterable[Site]) -> None:
    for each in switches:
        m.heap.set(m.records, each, _OPEN)


def one_sided(logs: Iterable[Log]) -> set[Site]:
    """The switches that keep some code from ever running."""
    ways: dict[Site, set[bool]] = {}
    for log in logs:
        for switch, taken in log.decided.items():
            ways.setdefault(switch, set()).update(taken)
    return {switch for switch, taken in ways.items() if len(taken) == 1 and _hides_code(switch, True in taken)}


def truth(m: Machine, value: Value, test: ast.expr) -> bool | None:
    """As `control.truth`, but an open switch is not known."""
    taken = control.truth(m, value, test)
    if not _is_setting(m.frame.source, test):
        return taken
    site = m.site(test)
    is_set = taken is not None and isinstance(value, Py)
    is_open = is_set and m.peek(m.records, site) is not None
    if not m.trace:  # a trace may stand for several calls, and so go a way that none of them does
        m.log.decided.setdefault(site, set()).update([bool(taken)] if is_set and not is_open else [True, False])
    return None if is_open else taken


def counted(m: Machine, over: Items, node: ast.expr) -> Items:
    """What an eager loop goes over, with a second trip where it is open."""
    each = Py("int") if over.kind == "range" and over.items == () else element(over)
    if m.trace or not (isinstance(each, Py) and each.numeric) or over.kind == "shape":
        return over
    site = m.site(node)
    is_short = count(over.length) <= 1
    is_open = is_short and m.peek(m.records, site) is not None
    m.log.decided.setdefault(site, set()).update([False] if is_short and not is_open else [True, False])
    return Items(over.kind, None, Py(each.kind, varies=2), constant(2)) if is_open else over


@kept
def _is_setting(source: Source, test: ast.expr) -> bool:
    """Whether it only compares names, attributes and entries, and none that the data or Python decides."""
    for node in walk(test):
        match node:
            case ast.Call(ast.Attribute(attr="get")):
                pass
            case ast.Call() if not isinstance(test, ast.BoolOp):
                return False
            case ast.Name(name) | ast.Attribute(attr=name) if name in _NOT_SETTINGS:
                return False
    return True


def _hides_code(switch: Site, taken: bool) -> bool:
    match switch.source.parents[switch.node]:
        case ast.If(body=body, orelse=orelse):
            hidden = orelse if taken else body
            skips_the_rest = taken and isinstance(body[-1], _LEAVES_THE_BLOCK)
            return skips_the_rest or (bool(hidden) and not isinstance(hidden[-1], ast.Raise | ast.Pass))
        case ast.BoolOp(op):
            return taken == isinstance(op, ast.Or)
    return True
