"""Sending a library call to its model, and recording it for the rules."""

from __future__ import annotations

from collections.abc import Sequence

from tf_hybrid_nb import knowledge
from tf_hybrid_nb.analysis.domain import rows, specials, symbols, unfollowed
from tf_hybrid_nb.analysis.domain.events import LibraryCall, LibraryUse, MethodCall
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import (
    CONTENT,
    Array,
    Bound,
    Class,
    DictObject,
    Function,
    Instance,
    Items,
    ListObject,
    Py,
    Tensor,
    Unknown,
    Value,
    Wrapped,
)
from tf_hybrid_nb.analysis.models import (
    arrays,
    builtins,
    containers,
    cudnn,
    hosts,
    objects,
    standard,
    tensorflow,
    tensors,
    wrappers,
)
from tf_hybrid_nb.analysis.models.invocation import Invocation
from tf_hybrid_nb.knowledge import Row
from tf_hybrid_nb.notebook.masking import PYTHON_CELL_MAGICS
from tf_hybrid_nb.syntax.source import Site

_TAKE_SIZES = ("numpy.zeros", "numpy.ones", "numpy.empty", "tensorflow.TensorShape")
_RUN_MAGICS = ("run_cell_magic", "run_line_magic")
_DICT_METHODS = ("keys", "values", "items", "get", "pop", "copy", "update")


def _invocation(
    m: Machine, name: str, row: Row | None, args: Sequence[Value], kwargs: dict[str, Value], site: Site, reads: bool
) -> Invocation:
    leaves = m.leaves([*args, *kwargs.values()], site.node if reads else None)
    found = tuple(each for each in leaves if isinstance(each, Tensor) and m.lacks_value(each)) if m.trace else ()
    if name in _TAKE_SIZES:
        found = tuple(each for each in found if not (each.is_size and each.rank == 0))
    return Invocation(m, name, args, kwargs, site, row, leaves, found)


def _record(call: Invocation, event: LibraryUse) -> None:
    m = call.m
    event.args = tuple(map(m.frozen, call.args))
    event.kwargs = {key: m.frozen(value) for key, value in call.kwargs.items()}
    event.suspect = any(isinstance(each, Unknown) and each.suspect for each in call.leaves)
    event.tensors = call.tensors
    if call.tensors and call.row:
        placed = [(name, each) for name, value in call.placed for each in m.tensors([value])]
        kept = [pair for pair in placed if pair[1] in call.tensors]
        event.given_to, event.tensors = tuple(name for name, _ in kept), tuple(each for _, each in kept)
    m.emit(event)


def function(m: Machine, name: str, args: Sequence[Value], kwargs: dict[str, Value], site: Site) -> Value:
    family = symbols.family(name)
    m.log.symbols.add(name)
    if family == "unseen":
        return unfollowed.unseen(m, args, kwargs, site)
    if own := specials.answer(m, name, args, site):
        return own
    if made := specials.converted(m, name, m.leaves([*args, *kwargs.values()]), site):
        args, kwargs = [made.get(each, each) for each in args], {key: made.get(it, it) for key, it in kwargs.items()}
    call = _invocation(m, name, knowledge.lookup(name), args, kwargs, site, reads=name != "builtins.isinstance")
    if m.trace:
        _record(call, LibraryCall(site, name))
    cudnn.note_padding(call)
    match family:
        case "tensorflow":
            return tensorflow.call(call)
        case "numpy":
            return arrays.call(call)
        case "host":
            return hosts.call(call)
    return builtins.call(call) if name.startswith("builtins.") else standard.call(call)


def _run_magic(m: Machine, args: Sequence[Value], site: Site) -> None:
    """An exported notebook has its `%%time` cells as strings."""
    name, *texts = [each.value for each in args if isinstance(each, Py) and isinstance(each.value, str)] or [""]
    if name in PYTHON_CELL_MAGICS:
        m.interpreter.run_unread(m, "\n".join(texts), site)


def method(
    m: Machine, receiver: Value, name: str, args: Sequence[Value], kwargs: dict[str, Value], site: Site
) -> Value:
    if isinstance(receiver, Tensor) and receiver.vague and name in _DICT_METHODS:
        receiver = m.new_dict({CONTENT: receiver})
    if name in _RUN_MAGICS and not m.trace:
        _run_magic(m, args, site)
    reads = not isinstance(receiver, (ListObject, DictObject))
    call = _invocation(m, name, rows.of_method(receiver, name), args, kwargs, site, reads)
    if m.trace:
        _record(call, MethodCall(site, name, receiver=m.frozen(receiver), outer=m.is_outer(receiver)))
    cudnn.note_padding(call)
    match receiver:
        case Tensor():
            return tensors.method(call, receiver)
        case Array():
            return arrays.method(call, receiver)
        case Instance():
            return objects.method(call, receiver)
        case ListObject():
            return containers.list_method(call, receiver)
        case DictObject():
            return containers.dict_method(call, receiver)
        case Items():
            return containers.tuple_method(call, receiver)
        case Py():
            return containers.scalar_method(call, receiver)
        case Function() | Bound() | Wrapped():
            return wrappers.method(call, receiver)
        case Class() if receiver.library and not receiver.opaque:
            return m.unknown_from(args)
    return tensors.unknown_method(call, receiver)
