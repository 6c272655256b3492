"""Arithmetic and comparisons."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tf_hybrid_nb.analysis.domain import contents, control, dtypes, specials, strings, unfollowed
from tf_hybrid_nb.analysis.domain.events import (
    ItemAssignment,
    LibraryCall,
    NarrowNumber,
    ShapeMisfit,
    TensorIndex,
    TypeTest,
)
from tf_hybrid_nb.analysis.domain.lattice import MAX_ITEMS, element, options, primary, same, sequence
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    BOOL,
    COMPUTED,
    CONTENT,
    KEYS,
    NONE,
    UNKNOWN,
    Array,
    DictObject,
    Instance,
    Items,
    ListObject,
    Method,
    Object,
    Py,
    ScalarKind,
    Shaped,
    Symbol,
    Tensor,
    Unknown,
    Value,
    constant,
)
from tf_hybrid_nb.analysis.interpreter import branches, calls, iteration
from tf_hybrid_nb.analysis.models import arithmetic, misfits, orders, shapes, sums
from tf_hybrid_nb.syntax.source import Site

_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_UNARY: dict[type, Callable[[Any], Any]] = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}
# Where one operand lacks an operator's own method, Python asks the other for these.
_REFLECTED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_LARGE_FACTOR = 2**16
_LARGEST_FOLDED = 10**12


def binary(m: Machine, node: ast.BinOp) -> Value:
    chain = [node]  # long sums lean left; a loop spares the stack
    while isinstance(chain[-1].left, ast.BinOp):
        chain.append(chain[-1].left)
    value = m.eval(chain[-1].left)
    for link in reversed(chain):
        value = apply(m, arithmetic.NAMES[type(link.op)], value, m.eval(link.right), m.site(link))
        if link is not node:
            m.values.setdefault(link, []).append(m.frozen(value))
    return value


def in_place(m: Machine, op: ast.operator, old: Value, operand: Value, site: Site) -> Value:
    """Returns `old` itself where the object is changed and the name keeps it."""
    target = primary(old)
    if own := specials.call(m, target, f"i{arithmetic.NAMES[type(op)]}", site, operand):
        return old if own is target else own
    if isinstance(target, ListObject) and isinstance(op, ast.Add):
        added = iteration.iterate(m, operand, site, "+=")
        m.write(target, CONTENT, contents.concatenated(m.items(target, site.node), added), site, "extend", added)
        return old
    if isinstance(target, (DictObject, ListObject)) and isinstance(op, ast.BitOr):
        calls.call(m, Method(target, "update"), [operand], {}, site)
        return old
    result = apply(m, arithmetic.NAMES[type(op)], old, operand, site)
    if isinstance(target, Tensor) and target.eagerly == "array" and target.origin and target.rank != 0:
        is_parameter = isinstance(target.origin.node, ast.arg) and any(
            target is each for each in m.frame.arguments.values()
        )
        if is_parameter:  # eagerly, the caller's array changes
            m.emit(ItemAssignment(site, target, operand))
    if isinstance(target, Array) and target.storage and target.rank != 0 and isinstance(result, Array):
        m.misuse(target, site, "changes it in place")
        m.write(target.storage, CONTENT, Unknown(), site, "item", operand)
        return old
    return result


def apply(m: Machine, name: str, left: Value, right: Value, site: Site) -> Value:
    a, b = primary(left), primary(right)
    if isinstance(a, Py) and a.kind in ("str", "bytes") and name == "mod":
        return strings.percent(m, a, right, site)
    if not any(isinstance(each, Py) and each.kind == "none" for each in (a, b)):
        m.need_number(a, site)
        m.need_number(b, site)
    if isinstance(a, Py) and isinstance(b, Py):
        _check_result_use(m, a, b, site)
        return _scalars(name, a, b, exact=a is left and b is right)
    if own := _own_operator(m, name, a, b, site):
        return own
    if name == "mul" and (times := _repetition(m, a, b) or _repetition(m, b, a)):
        m.emit(LibraryCall(site, "builtins.list.__mul__", (m.frozen(a), m.frozen(b)), tensors=(times,)))
    if isinstance(a, Shaped) or isinstance(b, Shaped):
        a, b = (primary(specials.call(m, each, specials.AS_ARRAY, site) or each) for each in (a, b))
        return _elementwise(m, name, a, b, site)
    if isinstance(a, (ListObject, Items)) or isinstance(b, (ListObject, Items)):
        return _sequences(m, name, a, b, site)
    if isinstance(a, Symbol) and isinstance(b, Symbol) and name in ("eq", "ne") and dtypes.named(a) and dtypes.named(b):
        return constant((dtypes.named(a) == dtypes.named(b)) == (name == "eq"))
    if isinstance(a, DictObject) and isinstance(b, DictObject) and name == "or":
        entries = m.entries(a, site.node)
        unfollowed.merge(m, entries, m.entries(b, site.node))
        return m.new_dict(entries, site)
    unknown, kinds = m.unknown_from([a, b]), {getattr(each, "kind", "") for each in (a, b)}
    if unknown is UNKNOWN and name == "add" and "str" in kinds and "frame" not in kinds:
        return m.computed("str")
    if host := next((each for each in (a, b) if isinstance(each, Instance) and each.kind in ("frame", "opaque")), None):
        return host
    if unknown is not UNKNOWN:
        return unknown
    return BOOL if name in _COMPARISONS else COMPUTED


def _own_operator(m: Machine, name: str, a: Value, b: Value, site: Site) -> Value | None:
    """The result of a user's method. The default `__ne__` negates `__eq__`, and an ordering may be derived."""
    own = specials.call(m, a, name, site, b) or specials.call(m, b, _REFLECTED.get(name, f"r{name}"), site, a)
    if own or name not in _COMPARISONS or name == "eq":
        return own
    bases = "eq" if name == "ne" else "lt le gt ge"
    return BOOL if specials.decide(m, a, bases, site, b) or specials.decide(m, b, bases, site, a) else None


def _repetition(m: Machine, items: Value, times: Value) -> Tensor | None:
    """`[0] * n` repeats the list for a Python number, and multiplies its items for a tensor."""
    is_sequence = isinstance(items, (ListObject, Items)) or (isinstance(items, Py) and items.kind == "str")
    return times if is_sequence and isinstance(times, Tensor) and times.eagerly == "number" else None


def _scalars(name: str, a: Py, b: Py, exact: bool) -> Py:
    if exact and a.known and b.known and _is_cheap(name, a.value, b.value):
        try:
            return constant(getattr(operator, f"__{name}__")(a.value, b.value))
        except (ArithmeticError, TypeError, ValueError):
            pass
    varies = max(a.varies, b.varies)
    if name in _COMPARISONS:
        return Py("bool", varies=min(varies, 2))
    if b.known and b.kind == "int" and b.value > 0:
        varies = {"mod": min(varies, b.value), "floordiv": -(-varies // b.value)}.get(name, varies)
    kinds = {a.kind, b.kind}
    kind: ScalarKind = "number"
    if "str" in kinds:
        kind = "str"
    elif "float" in kinds or name == "truediv":
        kind = "float"
    elif kinds <= {"int", "bool"}:
        kind = "int"
    return Py(kind, varies=varies)


def _is_cheap(name: str, a: Any, b: Any) -> bool:
    if isinstance(a, (str, bytes)) or isinstance(b, (str, bytes)):
        return name in _COMPARISONS or (name == "add" and len(str(a)) + len(str(b)) < 200)
    if any(isinstance(each, int) and abs(each) > _LARGEST_FOLDED for each in (a, b)):
        return False
    return name not in ("pow", "lshift") or (isinstance(b, (int, float)) and abs(b) <= 64)


def _elementwise(m: Machine, name: str, a: Value, b: Value, site: Site) -> Value:
    left, right = shapes.describe(m, a, site), shapes.describe(m, b, site)
    shape = shapes.matmul(left, right) if name == "matmul" else shapes.broadcast(left, right)
    operands = (a, b) if isinstance(a, (Shaped, Py)) and isinstance(b, (Shaped, Py)) else m.leaves([a, b], site.node)
    tensors = [each for each in operands if isinstance(each, Tensor)]
    _check_result_use(m, a, b, site)
    if not tensors:
        if any(isinstance(each, Unknown) for each in (a, b)) and m.unknown_from([a, b]) is not UNKNOWN:
            return m.unknown_from([a, b])
        return m.array("bool" if name in _COMPARISONS else dtypes.of_arrays(name, a, b), shape)
    if isinstance(a, Array) and isinstance(b, Tensor) and b.variable == "keras":  # numpy's operator runs, not Keras's
        dtype = "bool" if name in _COMPARISONS else dtypes.of_arrays(name, a, Array(b.dtype))
        if not m.lacks_value(b):
            return m.array(dtype, shape)
        m.touch([b])
        m.emit(LibraryCall(site, "numpy.ndarray.__array_ufunc__", (a, b), tensors=(b,)))
        return Tensor(dtype, shape, True, eagerly="array", origin=site, cause=site)
    arithmetic.check_mixing(m, [a, b], site)
    if m.context.control and name not in ("eq", "ne") and misfits.operands_clash(name, left, right):
        m.emit(ShapeMisfit(site))
    dtype = next(
        (each.dtype for each in sorted(tensors, key=lambda each: each.eagerly is not None) if each.dtype), None
    )
    if (
        all(each.eagerly for each in tensors)
        and dtypes.is_integer(dtype)
        and dtypes.is_float(left.dtype or "") | dtypes.is_float(right.dtype or "")
    ):
        dtype = None
    if name == "truediv" and dtypes.is_integer(dtype):
        dtype = "float64" if dtype in ("int32", "int64") else "float32"
    result = arithmetic.derived(m, "bool" if name in _COMPARISONS else dtype, shape, tensors)
    number = next((each.value for each in (a, b) if isinstance(each, Py) and each.known and each.numeric), None)
    if name in ("add", "sub"):
        sums.follow(m, result, a, b, name == "sub", site)
    elif name in orders.NAMES:
        orders.compared(result, tensors)
    elif name in ("mul", "truediv") and number in (1, -1):
        result.offset = tensors[0].offset
    result.non_negative = name == "pow" and getattr(b, "value", None) == 2
    is_large = isinstance(number, int) and abs(number) >= (_LARGE_FACTOR if name == "mul" else 2**31)
    result.small &= not is_large
    if all(isinstance(each, Py) or getattr(each, "eagerly", None) == "number" for each in (a, b)):
        _check_python_arithmetic(m, name, a, b, is_large)
    return result


def _check_python_arithmetic(m: Machine, name: str, a: Value, b: Value, is_large: bool) -> None:
    """Python has 64 bits or more, and raises for a zero divisor. AutoGraph's `int` and `float` give neither."""
    tensors = [each for each in (a, b) if isinstance(each, Tensor)]
    numbers = [each.value if each.known else None for each in (a, b) if isinstance(each, Py)]
    divides = name in ("truediv", "floordiv", "mod") and not (isinstance(b, Py) and b.known and b.value)
    shifts_far = name in ("add", "sub") and any(isinstance(it, int | float) and abs(it) >= 2**24 for it in numbers)
    for each in tensors:
        match each:
            case Tensor(cause=None, origin=Site(node=ast.Call(ast.Name("float"))) as made):
                if name not in _COMPARISONS or not all(map(_fits_float32, numbers)):
                    likely = shifts_far or (name in ("sub", "mod") and not each.small)
                    m.emit(NarrowNumber(made, "float", likely=likely))
            case Tensor(cause=None, origin=Site(node=ast.Call(ast.Name("int"))) as made):
                grows = not each.foldable and (name == "pow" or (name == "mul" and not numbers))
                if each.dtype == "int32" and (is_large or grows):
                    m.emit(NarrowNumber(made, "int", likely=is_large))
                elif divides and not getattr(b, "foldable", False):
                    m.emit(NarrowNumber(made, "int", raises=True))


def _fits_float32(number: object) -> bool:
    return isinstance(number, int | float) and abs(number) < 1e38 and math.frexp(number)[0] * 2**24 % 1 == 0


def _check_result_use(m: Machine, a: Value, b: Value, site: Site) -> None:
    for one, other in ((a, b), (b, a)):
        if isinstance(one, (Py, Array)) and one.returned and not m.trace:
            mine, theirs = control.graph_dtype(one), control.graph_dtype(other)
            if (
                mine
                and theirs
                and mine != theirs
                and (isinstance(other, Tensor) or dtypes.is_float(theirs) > dtypes.is_float(mine))
            ):
                m.misuse(one, site, f"combines it with a {theirs} value")


def _sequences(m: Machine, name: str, a: Value, b: Value, site: Site) -> Value:
    if name in _COMPARISONS:
        if m.trace and (tensors := m.tensors([a, b])):
            control.python_truth(m, tensors[0], site)
        return BOOL
    left, right = (m.items(each, site.node) if isinstance(each, ListObject) else each for each in (a, b))
    if isinstance(left, Items) and isinstance(right, Items):
        content = contents.concatenated(left, right)
    else:
        items, times = (left, right) if isinstance(left, Items) else (right, left)
        assert isinstance(items, Items)
        if name != "mul" or not isinstance(times, Py):
            content = contents.concatenated(items, Items("list", None, m.unknown_from([times])))
        elif items.items is not None and times.known and times.kind == "int" and times.value <= MAX_ITEMS:
            content = sequence(items.kind, items.items * times.value)
        else:
            m.misuse(times, site, "repeats a list by it")
            content = Items(items.kind, None, element(items), Py("int", varies=times.varies))
    return m.new_list(content, site) if content.kind in ("list", "set") else content


def unary(m: Machine, node: ast.UnaryOp) -> Value:
    whole = m.eval(node.operand)
    value, site = primary(whole), m.site(node)
    if isinstance(node.op, ast.Not | ast.Invert):
        orders.negated(m, value, site)
    if isinstance(node.op, ast.Not):
        if isinstance(value, Tensor):
            branches.graph_condition(m, value, site)
            return arithmetic.derived(m, "bool", (), [value]) if m.trace else BOOL
        taken = control.truth(m, whole, node)
        return BOOL if taken is None else constant(not taken)
    if own := specials.call(m, value, _UNARY[type(node.op)].__name__, site):
        return own
    match value:
        case Py():
            m.need_number(value, site)
            if (
                value is whole
                and value.known
                and value.kind in ("int", "float")
                and (value.kind == "int" or not isinstance(node.op, ast.Invert))
            ):
                return constant(_UNARY[type(node.op)](value.value))
            return Py(value.kind, varies=value.varies)
        case Tensor():
            return replace(arithmetic.derived(m, value.dtype, value.shape, [value]), offset=value.offset)
        case Array():
            return m.array(value.dtype, value.shape)
    return m.unknown_from([value])


def compare(m: Machine, node: ast.Compare) -> Value:
    site, left = m.site(node), m.eval(node.left)
    results: list[Value] = []
    for op, comparator in zip(node.ops, node.comparators, strict=True):
        right = m.eval(comparator)
        if isinstance(op, (ast.Is, ast.IsNot, ast.In, ast.NotIn)):
            holds = _identical(left, right) if isinstance(op, (ast.Is, ast.IsNot)) else _contains(m, right, left, site)
            flag = primary(left)
            if isinstance(flag, Tensor) and flag.eagerly and isinstance(right, Py) and right.kind == "bool":
                m.emit(TypeTest(site, flag))
            elif isinstance(op, (ast.Is, ast.IsNot)) and isinstance(right, Py) and right.kind == "bool":
                m.misuse(flag, site, "tests it with `is`")
            elif isinstance(flag, Tensor) and flag.returned and not flag.variable and same(right, NONE):
                m.misuse(flag, site, "tests a gradient of it for `None`, which a graph gives as zeros")
            results.append(BOOL if holds is None else constant(holds == isinstance(op, (ast.Is, ast.In))))
        else:
            results.append(apply(m, arithmetic.NAMES[type(op)], left, right, site))
        left = right
    if len(results) == 1:
        return results[0]
    if tensors := [result for result in results if isinstance(result, Tensor)]:
        branches.graph_condition(m, tensors[0], site)
        return tensors[0]
    known = [result.value for result in results if isinstance(result, Py) and result.known]
    return constant(all(known)) if len(known) == len(results) else BOOL


def _identical(left: Value, right: Value) -> bool | None:
    answers = {_is(a, b) for a in options(left) for b in options(right)}
    return answers.pop() if len(answers) == 1 else None


def _is(a: Value, b: Value) -> bool | None:
    if isinstance(a, Unknown) or isinstance(b, Unknown):
        return None
    if isinstance(a, Py) and isinstance(b, Py):
        if a.absent or b.absent or "other" in (a.kind, b.kind):
            return None
        return same(a, b) if a.kind != b.kind or (a.known and b.known) else None
    if isinstance(a, Py) or isinstance(b, Py):
        return None if isinstance(a, Symbol) else False
    return True if a is b and isinstance(a, Object) else None


def _contains(m: Machine, container: Value, item: Value, site: Site) -> bool | None:
    container, item = primary(container), primary(item)
    if specials.decide(m, container, "contains", site, item):
        return None
    specials.decide(m, item, "eq", site, item)
    if isinstance(container, Tensor) or (isinstance(container, Instance) and container.kind == "object"):
        iteration.iterate(m, container, site, "in")
    elif tensors := m.tensors([item]):
        m.emit(TensorIndex(site, m.frozen(container), item, tensors))
    if isinstance(container, DictObject) or (isinstance(container, ListObject) and m.items(container).kind == "set"):
        m.misuse(item, site, "looks it up in a dict or set")
    if not isinstance(item, Py) or not item.known:
        if isinstance(container, (DictObject, ListObject)):
            m.read(container, KEYS if isinstance(container, DictObject) else CONTENT, site.node)
        return None
    if isinstance(container, DictObject):
        return True if m.read(container, item.value, site.node) else None if m.peek(container, CONTENT) else False
    if isinstance(container, (ListObject, Items)):
        items = iteration.iterate(m, container, site, "in").items
        if items is not None and all(isinstance(each, Py) and each.known for each in items):
            return any(isinstance(each, Py) and each.value == item.value for each in items)
    return None
