"""The function calls code that the analyser cannot see."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import LibraryUse, MethodCall, UnknownSyntax, UnseenCall
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Instance, Unknown
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee, header, quote

_TRIAL = "A trial decides: `%hybridize --verify`."


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(UnseenCall):
        handed = (
            "is handed a tensor, and the analyser cannot see"
            if event.with_tensors
            else "would run only while TensorFlow traces, and the analyser cannot see"
        )
        message = f"{callee(event.site)} {handed} what it does. {_TRIAL}"
        if event.through:
            message = f"{quote(event.site)} runs `{event.through}`, which the analyser does not follow. {_TRIAL}"
        elif event.site.node in getattr(event.site.source.parents.get(event.site.node), "decorator_list", ()):
            message = f"The analyser cannot see what the decorator {callee(event.site)} does on each call. {_TRIAL}"
        elif not isinstance(event.site.node, ast.Call):
            message = f"The analyser cannot see what kind of object {quote(event.site)} works on. {_TRIAL}"
        yield Hazard(RULE, event.site, "unknown", message, event)
    for syntax in function.events(UnknownSyntax):
        site = header(syntax.site)
        yield Hazard(
            RULE, site, "unknown", f"The analyser does not follow the syntax of {quote(site)}. {_TRIAL}", syntax
        )
    for call in function.library_uses:
        if doubt := _doubt(call):
            yield Hazard(RULE, call.site, "unknown", f"{doubt}. {_TRIAL}", call)


def _doubt(call: LibraryUse) -> str | None:
    if call.row is None:
        return None if _is_users_own(call) else f"The analyser does not know what {_named(call)} does in a graph"
    is_own_layer = isinstance(call, MethodCall) and call.name == "__call__" and getattr(call.receiver, "cls", None)
    if not is_own_layer and any(takes is None and not tensor.is_size for takes, tensor in call.tensors_by_parameter()):
        return f"The analyser does not know whether {_named(call)} takes a tensor there while TensorFlow traces"
    if any(not each.is_size for each in call.refused):  # a rule that knows what happens takes the place of this
        return f"{callee(call.site)} may need the value of a tensor, which does not exist while TensorFlow traces"
    if call.suspect and call.row.accepts("*") in ("python", "misreads"):
        return f"{callee(call.site)} would raise if it is given a tensor, and the analyser cannot see what it is given"
    return None


def _is_users_own(call: LibraryUse) -> bool:
    """A method of something that is no library's has an event of its own, or is judged by its use."""
    receiver = call.receiver if isinstance(call, MethodCall) else None
    is_plain = isinstance(receiver, Instance) and receiver.kind == "object" and receiver.cls is not None
    return isinstance(receiver, Unknown) or (is_plain and call.name != "__init__")


def _named(call: LibraryUse) -> str:
    """As the user spelt it, and by the library's name where the spelling does not show that."""
    spelt = callee(call.site)
    name = call.name
    if isinstance(call, MethodCall) and isinstance(call.receiver, Instance) and call.receiver.library:
        name = call.receiver.library.removesuffix(f".{name}") + ("" if name.startswith("__") else f".{name}")
    return spelt if spelt.endswith(f"{name.rpartition('.')[2]}`") or "." not in name else f"{spelt} (`{name}`)"


RULE = Rule(
    "unseen-code",
    "The function calls code that the analyser cannot see.",
    explanation="""
    The callee is not in the analyser's catalogue of library calls, or is a method of an object whose class it cannot
    tell, or is in a module that is not beside the notebook. It may need a tensor's value, or have an effect that a
    graph would not repeat. The verdict is `uncertain`, and a trial decides: `%hybridize --verify`.
    """,
    hazard="""
    squash = eval("np.tanh")

    def step(x):
        return squash(x * 2)

    result = step(tf.ones([2]))
    """,
    harmless="""
    squash = tf.tanh

    def step(x):
        return squash(x * 2)

    result = step(tf.ones([2]))
    """,
    detect=detect,
)
