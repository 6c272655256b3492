"""Something that the function reads is changed between its calls."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import StaleRead
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Bound, Class, Function, Instance, Py, Shaped, Symbol, Wrapped
from tf_hybrid_nb.repair.fixes.variables import look_after_state
from tf_hybrid_nb.repair.hazard import Hazard, Trait
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee, quote


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    events = function.events(StaleRead)
    certain = {event.site for event in events if event.is_certain}
    for event in events:
        if not event.is_certain:
            if event.site not in certain:
                yield _doubt(event)
            continue
        message = f"{_changing(event)} changes between calls, but a graph would keep what it saw while tracing. "
        message += _way_out(event)
        places = ((event.changed, "it is changed here"), (event.call, "this call would use the old one"))
        yield Hazard(RULE, event.site, "differs", message, event, tuple((site, text) for site, text in places if site))


def _is_a_setting(event: StaleRead) -> bool:
    return isinstance(event.owner, Instance) and event.owner.kind != "object" and not isinstance(event.key, str)


def _changing(event: StaleRead) -> str:
    if _is_a_setting(event) and isinstance(event.site.node, ast.Call | ast.Name | ast.Attribute):
        return f"How {callee(event.site)} is set up"
    return f"What {quote(event.site)} reads" if isinstance(event.site.node, ast.Call) else quote(event.site)


def _way_out(event: StaleRead) -> str:
    if _is_a_setting(event) or isinstance(event.before, Instance | Function | Class | Wrapped | Bound | Symbol):
        return "Make the `tf.function` anew after the change."
    is_number = isinstance(event.before, Shaped) or (isinstance(event.before, Py) and event.before.numeric)
    return f"Pass it as an argument{', or keep it in a `tf.Variable`' * is_number}."


def _doubt(event: StaleRead) -> Hazard:
    message = (
        f"Code that the analyser cannot follow may change {quote(event.site)} between calls, and a graph would keep "
        "what it saw while tracing. A trial decides: `%hybridize --verify`."
    )
    related = ((event.changed, "it may be changed here"),) if event.changed else ()
    return Hazard(RULE, event.site, "unknown", message, event, related)


RULE = Rule(
    "stale-capture",
    "Something that the function reads is changed between its calls.",
    explanation="""
    A trace keeps the globals, attributes, arrays and models that it saw. If one is rebound or changed in place
    before a later call, in any cell, the graph goes on with the old one and gives no error. Pass it as an argument,
    or keep it in a `tf.Variable` and `assign` to that. Where only code that the analyser cannot follow may change it,
    such as `exec` or an unknown library that is handed the settings, the verdict is `uncertain`.
    """,
    hazard="""
    rate = 1.0

    def step(x):
        return x * rate

    first = step(tf.ones([]))
    rate = 0.5
    result = first, step(tf.ones([]))
    """,
    repaired="""
    rate = 1.0

    @tf.function
    def step_graph(x, rate):
        return x * rate


    def step(x):
        return step_graph(x, tf.constant(rate, tf.float32))

    first = step(tf.ones([]))
    rate = 0.5
    result = first, step(tf.ones([]))
    """,
    harmless="""
    rate = tf.Variable(1.0)

    def step(x):
        return x * rate

    first = step(tf.ones([]))
    rate.assign(0.5)
    result = first, step(tf.ones([]))
    """,
    detect=detect,
    repairers=(look_after_state,),
    traits=Trait.FINE_EAGERLY | Trait.AT_THE_CALL | Trait.READS_STATE,
)
