"""What the stale-trace guard costs: CPU time with it over CPU time without it, interleaved in one process.

    python benchmarks/guard_cost.py

Exits 1 if an empty cell with 200 watched names, or tracing, takes more than twice as long.
"""

from __future__ import annotations

import gc
import statistics
import sys
import time
from collections.abc import Callable

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

LIMIT = 2.0
WATCHED = 200
ROUNDS = 5

NUMBERS = ["{i} + 0.5"], ["v{i}"]
MIXED = (
    ["{i} + 0.5", "np.ones(2, 'f')", "tf.Variable(1.0)", "[1.0, 2.0, {i}.0]", "Box({i}.0)", "dict(rate={i}.0)"],
    ["v{i}", "v{i}", "v{i}", "sum(v{i})", "v{i}.rate", "v{i}['rate']"],
)
SETUP = """
import keras, numpy as np, tensorflow as tf
class Box:
    def __init__(self, rate):
        self.rate = rate
"""
TRAINING = """
model = keras.Sequential([keras.Input((8,)), *(keras.layers.Dense(8, "relu") for _ in range(4))])
optimizer = keras.optimizers.Adam()
optimizer.build(model.trainable_variables)
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(x) ** 2)
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
"""


def reader_of(values: list[str], uses: list[str]) -> str:
    """A cell that defines 200 names, and a function `step` that reads them all."""
    definitions = [f"v{i} = {values[i % len(values)].format(i=i)}" for i in range(WATCHED)]
    reads = [f"    x = x + {uses[i % len(uses)].format(i=i)}" for i in range(WATCHED)]
    return "\n".join([*definitions, "def step(x):", *reads, "    return x"])


def cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    start = time.thread_time()
    for _ in range(repeats):
        work()
    return (time.thread_time() - start) / repeats


def main() -> int:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def run(cell: str) -> None:
        shell.run_cell(cell).raise_error()

    def trace() -> None:
        run("traced = tf.function(step); _ = traced.get_concrete_function(tf.TensorSpec((2, width)))")

    def compare(
        title: str, work: Callable[[], object], repeats: int, prepare: Callable[[], None] | None = None
    ) -> float:
        seconds: dict[bool, list[float]] = {False: [], True: []}
        for _ in range(ROUNDS):
            for enabled, times in seconds.items():
                run(f"traced = _ = None\n%config StaleTraceGuard.enabled = {enabled}")
                gc.collect()
                (prepare or work)()
                times.append(cpu_seconds(work, repeats))
        ratio = statistics.median(on / off for off, on in zip(seconds[False], seconds[True], strict=True))
        print(f"{title:<52}{statistics.median(seconds[False]) * 1e3:9.2f} ms without  {ratio:5.2f}×")
        return ratio

    run("%load_ext tf_hybrid_nb")
    run(SETUP)
    gc.freeze()
    ratios = []
    for others in (0, 100_000):
        shell.user_ns.update({f"other{i}": i for i in range(others)})
        for kind, names in (("numbers", NUMBERS), ("mixed values", MIXED)):
            run(f"traced = _ = None\nwidth = 2\n{reader_of(*names)}")
            title = f"empty cell, {WATCHED} {kind}, {others:,} other names"
            ratios.append(compare(title, lambda: run("pass"), 200, prepare=trace))
    ratios.append(compare(f"tracing a function that reads {WATCHED} names", trace, 1))
    run(f"traced = _ = None\nwidth = 8\n{TRAINING}")
    ratios.append(compare("tracing a Keras step with Adam", trace, 1))
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
