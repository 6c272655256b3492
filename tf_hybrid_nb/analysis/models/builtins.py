"""Python's builtins. AutoGraph has versions of `int`, `float`, `len`, `abs` and `range` that take tensors."""

from __future__ import annotations

import ast
from typing import Any

from tf_hybrid_nb.analysis.domain import contents, control, dtypes, strings, surroundings, unfollowed
from tf_hybrid_nb.analysis.domain.events import NarrowNumber, TypeTest
from tf_hybrid_nb.analysis.domain.lattice import join, sequence
from tf_hybrid_nb.analysis.domain.values import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    Array,
    Class,
    Instance,
    Items,
    Object,
    Py,
    Slice,
    Super,
    Symbol,
    Tensor,
    Value,
    Wrapped,
    constant,
)
from tf_hybrid_nb.analysis.models import arithmetic, hosts, iterables, tensors, type_tests
from tf_hybrid_nb.analysis.models.invocation import Invocation, Models
from tf_hybrid_nb.knowledge.dtypes import TENSORFLOW_DEFAULTS

MODELS = Models()


def call(call: Invocation) -> Value:
    name = call.name.removeprefix("builtins.")
    if model := MODELS.get(name) or iterables.MODELS.get(name):
        return model(call)
    return hosts.by_row(call)


def as_if_repaired(call: Invocation, dtype: str | None = None) -> Tensor:
    """The number that a call gives eagerly, where tracing would have raised."""
    call.m.touch(call.tensors)
    cause = next((each.cause for each in call.tensors if each.cause), call.site)
    return Tensor(dtype or call.tensors[0].dtype, (), True, eagerly="number", origin=call.site, cause=cause)


@MODELS.of("int float")
def _number(call: Invocation) -> Value:
    m, value = call.m, call.first
    kind: Any = call.last
    if m.context.lifted and isinstance(value, Tensor) and not value.symbolic:
        tensors.freeze_if_lifted(call, value)
    elif m.trace and isinstance(value, Tensor) and (m.context.autograph or value.valueless):
        m.touch([value])
        cause = value.cause or (None if m.context.autograph else call.site)
        dtype = TENSORFLOW_DEFAULTS[kind]
        number = Tensor(dtype, (), True, eagerly="number", origin=call.site, cause=cause, foldable=value.foldable)
        if not cause and not value.fits_int32 and (kind == "int" or value.dtype):
            m.emit(NarrowNumber(call.site, kind, likely=kind == "int"))
        elif kind == "int" and not cause and dtypes.is_float(value.dtype) and not value.foldable:
            m.emit(NarrowNumber(call.site, kind, raises=True))
        number.small = kind == "int" or value.fits_int32 or value.dtype is None
        is_given = any(value is each for each in m.trace.arguments.values())
        may_have_gradient = dtypes.is_float(value.dtype or "float32") and not (
            value.foldable or value.eagerly or is_given
        )
        number.cuts_gradient = kind == "float" and may_have_gradient
        return number
    if isinstance(value, Py):
        m.need_number(value, call.site)
        if value.known and value.numeric and abs(value.value) < 1e15:
            return constant(int(value.value) if kind == "int" else float(value.value))
        return Py(kind, varies=value.varies)
    is_fixed = isinstance(value, Array) and value.storage is None  # a numpy scalar made of constants
    return Py(kind) if is_fixed or m.trace else m.computed(kind)


@MODELS.of("bool")
def _bool(call: Invocation) -> Value:
    control.python_truth(call.m, call.first, call.site)
    taken = control.truth(call.m, call.args[0], call.site.node) if call.args else False
    return (
        as_if_repaired(call, "bool")
        if call.tensors and isinstance(call.first, Tensor)
        else BOOL
        if taken is None
        else constant(taken)
    )


@MODELS.of("abs round")
def _abs(call: Invocation) -> Value:
    value = call.first
    if isinstance(value, Tensor):
        return arithmetic.derived(call.m, value.dtype, value.shape, [value])
    if isinstance(value, Py):
        return Py("int" if call.last == "round" and len(call.args) == 1 else value.kind, varies=value.varies)
    return value if isinstance(value, Array) else call.m.unknown_from([value])


@MODELS.of("pow divmod")
def _arithmetic(call: Invocation) -> Value:
    names = ("pow",) if call.last == "pow" else ("floordiv", "mod")
    results = [
        call.m.interpreter.operate(call.m, name, call.first, call.get(1) or UNKNOWN, call.site) for name in names
    ]
    return results[0] if len(results) == 1 else sequence("tuple", results)


@MODELS.of("str repr format")
def _text(call: Invocation) -> Value:
    value = call.first
    if call.last == "str" and isinstance(value, Py) and value.known:
        return constant(str(value.value))
    return strings.formatted(call.m, call.args[:1], call.site, as_number=len(call.args) > 1)


@MODELS.of("print")
def _print(call: Invocation) -> Value:
    call.m.touch(call.leaves)
    return NONE


@MODELS.of("isinstance")
def _isinstance(call: Invocation) -> Value:
    kinds = call.m.frozen(call.get(1) or UNKNOWN)
    return type_tests.outcome(call, lambda value: type_tests.is_instance(call.m, value, kinds))


@MODELS.of("hasattr")
def _hasattr(call: Invocation) -> Value:
    name = call.constant(1)
    if not isinstance(name, str):
        return BOOL
    return type_tests.outcome(call, lambda value: type_tests.has_attribute(call.m, value, name, call.site))


@MODELS.of("getattr")
def _getattr(call: Invocation) -> Value:
    m, name = call.m, call.constant(1)
    if not isinstance(name, str):
        return m.unknown_from(call.args)
    present = type_tests.has_attribute(m, call.first, name, call.site) if len(call.args) > 2 else True
    if present is False:
        return call.args[2]
    found = m.interpreter.load_attribute(m, call.args[0], name, call.site)
    return found if present else join(found, call.args[2])


@MODELS.of("setattr object.__setattr__")
def _setattr(call: Invocation) -> Value:
    if len(call.args) == 3:
        call.m.interpreter.store_attribute(call.m, call.first, call.args[1], call.args[2], call.site)
    return NONE


@MODELS.of("vars globals locals")
def _attributes(call: Invocation) -> Value:
    is_top = not call.args and call.m.frame.scope is call.m.globals
    owner = call.m.globals if call.last == "globals" or is_top else call.first
    return contents.as_dict(call.m, owner, call.site) if isinstance(owner, Object) else UNKNOWN


@MODELS.of("super")
def _super(call: Invocation) -> Value:
    frame = call.m.frame
    owner = frame.function.owner if frame.function else None
    receiver = call.get(1) or next(iter(frame.arguments.values()), None)
    start = call.get(0) or owner
    start = start if isinstance(start, Class) else owner
    return Super(start, receiver) if start and receiver else UNKNOWN


def _is_compared(call: Invocation) -> bool:
    return isinstance(call.site.source.parents.get(call.site.node), ast.Compare)


@MODELS.of("type")
def _type(call: Invocation) -> Value:
    value = call.first
    if isinstance(value, Tensor) and value.eagerly and not value.cause and _is_compared(call):
        call.m.emit(TypeTest(call.site, value))
    return value.cls if isinstance(value, (Instance, Items)) and value.cls else Symbol("builtins.type")


@MODELS.of("staticmethod classmethod property")
def _descriptor(call: Invocation) -> Value:
    kind: Any = call.last
    setter = call.get(1, "fset")
    return Wrapped(kind, call.first, {"setter": setter} if setter else {})


@MODELS.of("slice")
def _slice(call: Invocation) -> Value:
    start, stop, step = (NONE, call.first, NONE) if len(call.args) < 2 else (*call.args, NONE)[:3]
    return Slice(start, stop, step)


@MODELS.of("open")
def _open(call: Invocation) -> Value:
    if "r" not in str(call.constant(1, "mode", default="r")):
        surroundings.change(call.m, surroundings.file(call.m, call.first), call.site)
    return hosts.by_row(call)


MODELS["id"] = MODELS["hash"] = lambda call: INT
MODELS["callable"] = MODELS["issubclass"] = lambda call: BOOL
MODELS["object"] = lambda call: call.m.instance("object", "", call.site)


@MODELS.of("exec eval")
def _execute(call: Invocation) -> Value:
    """An expression rebinds nothing."""
    m, code = call.m, call.args[0] if call.args else NONE
    if not m.trace and not call.get(1):  # otherwise it is in doubt already, or has names of its own
        if isinstance(code, Py) and isinstance(code.value, str):
            m.interpreter.run_unread(m, code.value, call.site)
        elif call.last == "exec":
            m.interpreter.run_unread(m, None, call.site)
    return unfollowed.unseen(m, call.args, {}, call.site)
