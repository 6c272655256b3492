"""A function that XLA compiles uses what XLA lacks."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair import xla
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    if not function.graph or getattr(function.graph.options.get("jit_compile"), "value", None) is not True:
        return
    for call in function.library_uses:
        if call.context.lifted:
            continue
        if xla.lacks(call):
            message = f"XLA cannot compile {callee(call.site)}, so it would raise. Move it out, or drop `jit_compile`."
            yield Hazard(RULE, call.site, "raises", message, call)
        elif xla.cannot_grow(call):
            message = "Under XLA a `TensorArray` does not grow, and drops what is written past its `size`. Give it one."
            if getattr(call.kwargs.get("size"), "value", 0) == 0:
                yield Hazard(RULE, call.site, "differs", message, call)


RULE = Rule(
    "xla-unsupported",
    "A function that XLA compiles uses what XLA lacks.",
    explanation="""
    With `jit_compile=True`, every operation needs an XLA kernel. Strings, files, summaries, lookup tables, `tf.data`,
    `tf.print` and Python callbacks have none, and a `TensorArray` cannot grow. `%%hybridize --verify --xla` tries the
    function as a whole.
    """,
    hazard="""
    @tf.function(jit_compile=True)
    def step(x):
        return tf.strings.as_string(x)

    result = step(tf.ones([2]))
    """,
    harmless="""
    @tf.function(jit_compile=True)
    def step(x):
        return tf.nn.softmax(x)

    result = step(tf.ones([2]))
    """,
    detect=detect,
)
