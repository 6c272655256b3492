"""Python iterates over a tensor or a dataset."""

from __future__ import annotations

from collections.abc import Iterator

from tf_hybrid_nb.analysis.domain.events import Iteration, SampleLoop
from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Tensor
from tf_hybrid_nb.repair.fixes.iteration import loop_in_the_graph, unstack
from tf_hybrid_nb.repair.fixes.samples import all_samples_at_once, loop_at
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.rules.rule import Rule

_REPORTED_AS_BUILTINS = ("min", "max", "sum", "any", "all")


def detect(function: FunctionFacts) -> Iterator[Hazard]:
    for event in function.events(Iteration):
        value = event.value
        if event.how in _REPORTED_AS_BUILTINS and isinstance(value, Tensor) and value.valueless:
            continue
        how = {
            "unpacking": "Unpacking",
            "comprehension": "A comprehension",
            "for": "A `for` that AutoGraph does not convert",
        }.get(event.how, f"`{event.how}`")
        what, way_out = (
            ("a tensor", "Use `tf.unstack`, or index it in a loop.")
            if isinstance(value, Tensor)
            else ("a dataset", "Use a plain `for` statement.")
        )
        message = f"{how} has Python iterate over {what}, which raises while TensorFlow traces. {way_out}"
        root, is_of_samples = value.cause if isinstance(value, Tensor) else None, bool(loop_at(function, event.site))
        yield Hazard(RULE, event.site, "raises", message, event, root=root, goes_first=is_of_samples)
    for loop in function.events(SampleLoop):
        message = "Tracing would unroll this loop over samples. Use `tf.vectorized_map`, or loop over `tf.range`."
        yield Hazard(RULE, loop.site, "retraces", message, loop, latent=True, goes_first=True)


RULE = Rule(
    "tensor-iteration",
    "Python iterates over a tensor or a dataset.",
    explanation="""
    AutoGraph converts a plain `for` statement over a tensor. It leaves unpacking, comprehensions, `enumerate`,
    `zip` and `list` to Python, which cannot iterate over a symbolic tensor. Use `tf.unstack` where the length is
    static, and `tf.map_fn` or `tf.range` where it is not. A Python loop over a batch's samples would be unrolled,
    so a fix makes it a `tf.vectorized_map` or a loop in the graph.
    """,
    hazard="""
    def step(size):
        width, height = size
        return width * height

    result = step(tf.constant([2.0, 3.0]))
    """,
    repaired="""
    @tf.function
    def step(size):
        width, height = tf.unstack(size)
        return width * height

    result = step(tf.constant([2.0, 3.0]))
    """,
    harmless="""
    def step(size):
        width, height = tf.unstack(size)
        return width * height

    result = step(tf.constant([2.0, 3.0]))
    """,
    detect=detect,
    repairers=(all_samples_at_once, loop_in_the_graph, unstack),
)
