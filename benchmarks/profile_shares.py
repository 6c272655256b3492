"""Hold the profile against shares that a program times itself, and measure what profiling costs.

Exits 1 where a share is off by more than 10 points, or where sampling slows the code by more than a tenth.
"""

from __future__ import annotations

import os
import statistics
import sys
import time
from collections import Counter
from contextlib import nullcontext

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import keras
import numpy as np
import tensorflow as tf

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.optimize import live
from tf_hybrid_nb.optimize.heat import Shares

MOST_POINTS, MOST_OVERHEAD = 10, 0.1
PLANTED = {"eager": 0.30, "python": 0.20, "graph": 0.15, "input": 0.15, "keras": 0.10, "tracing": 0.10}
ROUNDS, ROUND_SECONDS, PAIRS = 8, 1.5, 9

model = keras.Sequential([keras.Input((8,)), keras.layers.Dense(16, activation="tanh"), keras.layers.Dense(1)])
optimizer, x = keras.optimizers.Adam(), tf.ones((32, 8))
slow_rows = iter(
    tf.data.Dataset.range(10**9).map(lambda i: tf.numpy_function(lambda: time.sleep(0.005) or 0, [], tf.int64))
)


def step() -> None:
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(x)))
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights, strict=True))


def simulate() -> None:
    total = 0.0
    for i in range(20_000):
        total += i % 7


graph_step = tf.function(step)
WORK = {
    "eager": step,
    "python": simulate,
    "graph": lambda: graph_step(),
    "input": lambda: next(slow_rows),
    "keras": lambda: model.predict(np.ones((1, 8)), verbose=0),
    "tracing": lambda: tf.function(lambda: step(), autograph=False).get_concrete_function(),
}


def watched():
    return live.watching(Document(()), lambda file: False)


def shares_agree() -> bool:
    spent: Counter[str] = Counter()
    with watched() as record:
        for number in range(1, ROUNDS + 1):
            for activity, work in WORK.items():
                while spent[activity] < PLANTED[activity] * ROUND_SECONDS * number:
                    started = time.perf_counter()
                    work()
                    spent[activity] += time.perf_counter() - started
    found, worst = Shares(record).by(lambda sample: [None])[None], 0.0
    for activity in PLANTED:
        share = spent[activity] / spent.total()
        worst = max(worst, 100 * abs(found[activity] - share))
        print(f"{activity:8} planted {share:4.0%}, profiled {found[activity]:4.0%}")
    print(f"at most {worst:.1f} points apart (target {MOST_POINTS})")
    return worst <= MOST_POINTS


def overhead_is_small() -> bool:
    """In this process's CPU time. The sampler's own process takes some of another core."""
    overheads = {}
    for activity, calls in (("eager", 40), ("graph", 1000), ("python", 400)):
        ratios = []
        for pair in range(PAIRS):
            seconds = {}
            for is_watched in (True, False)[:: 1 if pair % 2 else -1]:
                with watched() if is_watched else nullcontext():
                    started = time.process_time()
                    for _ in range(calls):
                        WORK[activity]()
                    seconds[is_watched] = time.process_time() - started
            ratios.append(seconds[True] / seconds[False])
        overheads[activity] = statistics.median(ratios) - 1
    print(
        "overhead:", ", ".join(f"{name} {it:+.1%}" for name, it in overheads.items()), f"(target {MOST_OVERHEAD:.0%})"
    )
    return max(overheads.values()) <= MOST_OVERHEAD


if __name__ == "__main__":
    os.chdir(os.path.dirname(os.path.abspath(__file__)))  # so that this file counts as the user's
    for warm_up in WORK.values():
        warm_up()
    sys.exit(not all([shares_agree(), overhead_is_small()]))
