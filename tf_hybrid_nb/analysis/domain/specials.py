"""The special methods of the user's classes, which Python and libraries enter with no call in the text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tf_hybrid_nb.analysis.domain import inheritance, symbols
from tf_hybrid_nb.analysis.domain.events import Truth, UnseenCall
from tf_hybrid_nb.analysis.domain.lattice import primary
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import STR, UNKNOWN, Instance, Tensor, Value
from tf_hybrid_nb.syntax.source import Site

# Each names its methods without their underscores, in the order in which they are looked for.
AS_ARRAY, _AS_NUMBER = "tf_tensor array", "float index"
_ANSWER_FOR = {
    **{f"builtins.{name}": name for name in ("abs", "divmod", "hash", "repr", "reversed", "round")},
    **{f"math.{name}": name for name in ("ceil", "floor", "trunc")},
    "builtins.float": _AS_NUMBER,
    "builtins.int": "int index",
    "builtins.str": "str repr",
    "copy.copy": "copy",
    "copy.deepcopy": "deepcopy",
}
_ASKED_OF_ARGUMENTS = {
    "tensorflow": AS_ARRAY,
    "numpy": "array float",
    "math": _AS_NUMBER,
    "builtins.range": "index",
    "builtins.print": "str repr",
}
_ORDERING = ("builtins.max", "builtins.min", "builtins.sorted", "heapq")


def call(m: Machine, value: Value, names: str, site: Site, *args: Value) -> Value | None:
    """The result of the first of these methods that its class has, if any. AutoGraph converts none of them."""
    owner = primary(value)
    if isinstance(owner, Instance) and (name := _defined(owner, names)):
        with m.within(autograph=False):
            return m.interpreter.call(m, m.interpreter.own_attribute(m, owner, name, site) or UNKNOWN, args, {}, site)
    return None


def _defined(instance: Instance, names: str) -> str | None:
    spelt = (f"__{name}__" for name in names.split())
    return next((name for name in spelt if inheritance.defines(instance.cls, name)), None) if instance.cls else None


def decide(m: Machine, value: Value, names: str, site: Site, *args: Value) -> Value | None:
    """As `call`, for a result of which Python takes the truth."""
    result = call(m, value, names, site, *args)
    if result and isinstance(chosen := primary(result), Tensor) and m.lacks_value(chosen):
        m.emit(Truth(site, chosen))
    return result


def as_text(m: Machine, value: Value, site: Site) -> Value:
    """The format decides which method runs, so each that the class has is entered."""
    texts = [call(m, value, "format", site, STR), call(m, value, "str", site), call(m, value, "repr", site)]
    return next(filter(None, texts), value)


def doubt(m: Machine, value: Instance, names: str, site: Site) -> None:
    """For a method that takes over what the analyser does itself, such as the lookup of every attribute."""
    if m.trace and (name := _defined(value, names)):
        m.emit(UnseenCall(site, through=name))


def answer(m: Machine, function: str, args: Sequence[Value], site: Site) -> Value | None:
    """The result of a function such as `abs`, where that leaves the work to its first argument."""
    names = _ANSWER_FOR.get(function)
    return call(m, args[0], names, site, *args[1:]) if names and args else None


def converted(m: Machine, function: str, leaves: Iterable[Value], site: Site) -> dict[Value, Value]:
    """What a library makes of the user's objects among its arguments."""
    module, own = function.partition(".")[0], [each for each in leaves if type(each) is Instance and each.cls]
    if not own:
        return {}
    if function in _ORDERING or module in _ORDERING:
        for each in own:
            decide(m, each, "lt gt", site, each)
        return {}
    asked = (_ASKED_OF_ARGUMENTS.get(key) for key in (function, module, symbols.family(function)))
    names = next(filter(None, asked), "")
    return {each: made for each in own if (made := call(m, each, names, site))}
