"""A `tf.function` or a model is made anew in a loop."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from tf_hybrid_nb.analysis.domain.facts import FEWEST_REPEATS, Analysis, GraphRun, KerasRun
from tf_hybrid_nb.repair.slow import hoisting
from tf_hybrid_nb.repair.slow.path import SlowPath
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee
from tf_hybrid_nb.syntax.source import Site

_CALLS_THAT_PAY_FOR_A_TRACE = 20


def slow_paths(analysis: Analysis) -> Iterator[SlowPath]:
    yield from _graphs(analysis)
    yield from _models(analysis)


def _graphs(analysis: Analysis) -> Iterator[SlowPath]:
    made: dict[Site, list[GraphRun]] = {}
    for run in (run for log in analysis.logs for run in log.graph_runs if not run.switches):
        if run.graph.site and run.graph.copies >= FEWEST_REPEATS and analysis.index(run.graph.site.source) is not None:
            made.setdefault(run.graph.site, []).append(run)
    for site, runs in made.items():
        if all(run.repeats < _CALLS_THAT_PAY_FOR_A_TRACE * run.graph.copies for run in runs):
            name = runs[0].definition.short_name
            message = (
                f"The graph of `{name}` is made anew on each trip of a loop, and so traced again, which is slower than "
                "eager. Make it once, and pass in what it captures."
            )
            write = partial(hoisting.make_graph_once, site, runs[0].definition)
            yield SlowPath(RULE.id, site, message, f"Make the graph of `{name}` once", write, is_alone=True)


def _models(analysis: Analysis) -> Iterator[SlowPath]:
    made: dict[Site, list[KerasRun]] = {}
    for run in (run for log in analysis.logs for run in log.keras_runs):
        site = run.model.site
        if site and run.model.copies >= FEWEST_REPEATS and analysis.index(site.source) is not None:
            made.setdefault(site, []).append(run)
    for site, runs in made.items():
        # A model that is trained is meant to be new, as in a search or a cross-validation.
        if all(run.name.startswith("predict") and run.repeats < 4 * run.model.copies for run in runs):
            message = (
                f"{callee(site)} makes a model on each trip of a loop, and Keras traces each one anew, which costs far "
                "more than its few predictions. Make it once, and use `set_weights` if its weights change."
            )
            yield SlowPath(RULE.id, site, message, "Make the model once", partial(hoisting.make_model_once, site))


RULE = Rule(
    "remade-in-loop",
    "A `tf.function` or a model is made anew in a loop.",
    explanation="""
    Traces belong to the object that `tf.function` returns, or to the model. A new object traces again, which takes as
    long as hundreds of calls. The fix makes one graph ahead of the loop, and passes in the values that the function
    captured. It moves a model ahead of the loop only where that shares the layers of another, or is loaded from one
    file, since any other model draws new weights.
    """,
    hazard="""
    def make_step(target):
        @tf.function
        def step(x):
            return x + 0.5 * (target - x)

        return step

    result = tf.zeros([2])
    for _ in range(10):
        result = make_step(result + 1.0)(result)
    """,
    repaired="""
    @tf.function
    def step_graph(target, x):
        return x + 0.5 * (target - x)


    def make_step(target):
        def step(x):
            return step_graph(target, x)

        return step

    result = tf.zeros([2])
    for _ in range(10):
        result = make_step(result + 1.0)(result)
    """,
    harmless="""
    @tf.function
    def step(target, x):
        return x + 0.5 * (target - x)

    result = tf.zeros([2])
    for _ in range(10):
        result = step(result + 1.0, result)
    """,
    slow_paths=slow_paths,
)
