"""`predict`, `evaluate` or `fit` is called on a small input in a loop."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import partial

from tf_hybrid_nb.analysis.domain.facts import FEWEST_REPEATS, Analysis
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.repair.slow import fitting, on_batch
from tf_hybrid_nb.repair.slow.calls import KERAS_BATCH, MOST_BATCHES, ON_BATCH, KerasCall
from tf_hybrid_nb.repair.slow.path import SlowPath
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.quoting import callee
from tf_hybrid_nb.syntax.source import Site

_MOST_EPOCHS = 10  # more suggest a whole data set
_REPAIRS = {"predict": on_batch.predict, "evaluate": on_batch.evaluate, "fit": fitting.fit}


def slow_paths(analysis: Analysis) -> Iterator[SlowPath]:
    for site, runs in analysis.keras_runs.items():
        it = KerasCall(analysis, site, runs)
        if it.name not in ON_BATCH or not isinstance(site.node, ast.Call) or "x" not in it.arguments:
            continue
        if max(run.repeats for run in runs) >= FEWEST_REPEATS and _may_be_small(it) and not it.is_fallback:
            work = "a small input" if it.rows is None else "one row" if it.rows == 1 else f"{it.rows} rows"
            message = (
                f"{callee(site)} builds a data pipeline on each call in the loop, which costs many times the work on "
                f"{work}. `{ON_BATCH[it.name]}` runs the same graph without one."
            )
            summary = f"Call `{ON_BATCH[it.name]}` in place of `{it.name}`"
            yield SlowPath(RULE.id, site, message, summary, partial(_write, site))


def _may_be_small(it: KerasCall) -> bool:
    """A model that is new for each `fit`, as in a search, spends its time on tracing and training."""
    if it.kind("x") == "other" or (it.name == "fit" and all(run.model.copies >= run.repeats for run in it.runs)):
        return False
    if it.rows is None:
        epochs = it.constant("epochs", 1)
        return it.input_is_new and not it.extras and isinstance(epochs, int) and epochs <= _MOST_EPOCHS
    return it.is_given_whole or it.rows <= MOST_BATCHES * (it.batch_size or KERAS_BATCH)


def _write(site: Site, draft: Draft, unsafe: bool) -> None:
    """The draft's analysis also has the calls that other values of the constants would make."""
    it = KerasCall(draft.analysis, site, draft.analysis.keras_runs[site])
    _REPAIRS[it.name](draft, it, unsafe)


RULE = Rule(
    "keras-call-in-loop",
    "`predict`, `evaluate` or `fit` is called on a small input in a loop.",
    explanation="""
    Each call builds a `tf.data` pipeline and a list of callbacks, which takes 40 to 90 times as long as a small model
    needs for one batch. `predict_on_batch`, `test_on_batch` and `train_on_batch` run the same graph without them, and
    give the same arrays and numbers. Where the input may have more rows than one batch, the fix keeps the batches.
    """,
    hazard="""
    model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(2, kernel_initializer="identity")])

    result = np.array([1.0, 2.0])
    for _ in range(10):
        result = model.predict(result[np.newaxis], verbose=0)[0] / 2
    """,
    repaired="""
    model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(2, kernel_initializer="identity")])

    result = np.array([1.0, 2.0])
    for _ in range(10):
        result = model.predict_on_batch(result[np.newaxis])[0] / 2
    """,
    harmless="""
    model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(2, kernel_initializer="identity")])

    result = model.predict(np.ones([5000, 2]), verbose=0)
    """,
    slow_paths=slow_paths,
)
