"""`run_eagerly=True` or `run_functions_eagerly(True)` turns graphs off."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.repair.slow.path import SlowPath
from tf_hybrid_nb.repair.slow.switches import keyword_of, turn_graphs_on
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.quoting import quote
from tf_hybrid_nb.syntax.source import Site


def slow_paths(analysis: Analysis) -> Iterator[SlowPath]:
    covered: dict[Site, dict[Definition, None]] = {}
    for log in analysis.logs:
        runs = [(run.switches, run.steps) for run in log.keras_runs]
        runs += [(run.switches, (run.definition,)) for run in log.graph_runs]
        for switches, steps in runs:
            for switch in switches:
                covered.setdefault(switch, {}).update(dict.fromkeys(steps))
    for switch, functions in covered.items():
        if analysis.index(switch.source) is None:
            continue
        site = switch.at(keyword) if (keyword := keyword_of(switch)) else switch
        what = "the model's steps" if "run_eagerly" in site.text else "each `tf.function` and each step of Keras's"
        names = ", ".join(f"`{each.name}`" for each in functions)
        message = f"{quote(site)} runs {what} eagerly, which is many times slower than a graph."
        message += f" That covers {names}." if names else ""
        write = partial(turn_graphs_on, switch)
        yield SlowPath(RULE.id, site, message, f"Remove {quote(site)}", write, tuple(functions), is_alone=True)


RULE = Rule(
    "eager-switch",
    "`run_eagerly=True` or `run_functions_eagerly(True)` turns graphs off.",
    explanation="""
    These switches are for debugging, or hide a step that fails as a graph. While one is on, `fit`, `evaluate` and
    `predict` run one operation at a time. The steps that it covers are judged as Keras would trace them, with the
    number of rows left open. The fix repairs them and removes the switch. It stays while one of them is `blocked` or
    `uncertain`. Under Keras 3 the fix also writes `jit_compile=False`, or a GPU would now compile the steps with XLA.
    """,
    hazard="""
    def loss(wanted, got):
        return tf.reduce_sum(tf.square(wanted - got)) / wanted.shape[0]

    model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(1, kernel_initializer="ones")])
    model.compile("sgd", loss, run_eagerly=True)
    result = model.fit(np.ones([40, 2]), np.ones([40, 1]), verbose=0).history
    """,
    repaired="""
    def loss(wanted, got):
        return tf.reduce_sum(tf.square(wanted - got)) / tf.cast(tf.shape(wanted)[0], tf.float32)

    model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(1, kernel_initializer="ones")])
    model.compile("sgd", loss, jit_compile=False)
    result = model.fit(np.ones([40, 2]), np.ones([40, 1]), verbose=0).history
    """,
    harmless="""
    model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(1, kernel_initializer="ones")])
    model.compile("sgd", "mse")
    result = model.fit(np.ones([40, 2]), np.ones([40, 1]), verbose=0).history
    """,
    slow_paths=slow_paths,
)
