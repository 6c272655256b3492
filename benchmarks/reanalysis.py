"""What the panel's re-analysis after a one-cell edit costs, as a share of a 250-cell notebook's first analysis.

Each round has a new process, whose imports are paid for before the clock starts. Times are CPU time from the request's
JSON to the answer's. Exits with 1 if any kind of edit costs more than a third.
"""

import argparse
import json
import multiprocessing
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tf_hybrid_nb.notebook.project import Served
from tf_hybrid_nb.server.answers import answer
from tf_hybrid_nb.server.worker import Question

CELLS = 250
TARGET = 1 / 3
IMPORTS = "import numpy as np\nimport tensorflow as tf\nimport matplotlib.pyplot as plt\n\nBATCH = 32"
EXPERIMENT = [
    """features_N = np.random.rand(512, 1N).astype("float32")
targets_N = features_N.sum(axis=1, keepdims=True)
data_N = tf.data.Dataset.from_tensor_slices((features_N, targets_N)).shuffle(512).batch(BATCH)""",
    """class Net_N(tf.keras.Model):
    def __init__(self, width):
        super().__init__()
        self.hidden = tf.keras.layers.Dense(width, activation="relu")
        self.out = tf.keras.layers.Dense(1)

    def call(self, x, training=False):
        return self.out(self.hidden(x))""",
    "model_N = Net_N(64)\noptimizer_N = tf.keras.optimizers.Adam(1e-3)\nlosses_N = []",
    """def error_N(y, predicted):
    squares = tf.square(y - predicted)
    return tf.reduce_mean(squares) / (1.0 + np.mean(y))""",
    """def step_N(x, y):
    with tf.GradientTape() as tape:
        loss = error_N(y, model_N(x, training=True))
    gradients = tape.gradient(loss, model_N.trainable_variables)
    optimizer_N.apply_gradients(zip(gradients, model_N.trainable_variables))
    return loss""",
    """%%time
for epoch in range(10):
    for x, y in data_N:
        losses_N.append(float(step_N(x, y)))
    print(f"epoch {epoch}: {losses_N[-1]:.3f}")""",
    """def plot_N(values):
    plt.plot(values)
    plt.xlabel("step")
    plt.show()

plot_N(losses_N)""",
    "predicted_N = model_N(features_N).numpy()\nnp.abs(predicted_N - targets_N).max()",
]
MIDDLE = 1 + 15 * len(EXPERIMENT)
EDITS = {  # the cell's index, the old text and the new
    "a constant in the first cell": (0, "32", "64"),
    "a helper in the middle": (MIDDLE + 3, "tf.square", "tf.abs"),
    "a new line in a step": (MIDDLE + 4, "    return loss", "    loss = loss * 2.0\n    return loss"),
    "the last cell": (CELLS - 1, "512,", "1024,"),
}


def notebook() -> list[str]:
    experiments = (cell.replace("_N", f"_{n}").replace("1N", f"1{n}") for n in range(CELLS) for cell in EXPERIMENT)
    return [IMPORTS, *experiments][:CELLS]


def seconds(sources: list[str], root: str) -> float:
    cells = [{"number": number, "source": source} for number, source in enumerate(sources, 1)]
    question = Question("check", json.dumps({"path": "long.ipynb", "cells": cells}).encode(), Served(Path(root)))
    start = time.process_time()
    reply = answer(question)
    elapsed = time.process_time() - start
    report = json.loads(reply.body)
    if reply.status != 200 or report["skipped"] or not any(function["suggested"] for function in report["functions"]):
        raise RuntimeError(f"the notebook was not analysed: {reply.body[:500]!r}")
    return elapsed


def one_round(_: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as root:
        seconds([f"{IMPORTS}  # warm-up", *(cell.replace("1N", "3") for cell in EXPERIMENT)], root)
        sources = notebook()
        times = {"first": seconds(sources, root)}
        for name, (index, old, new) in EDITS.items():
            assert old in sources[index], name
            sources[index] = sources[index].replace(old, new)
            times[name] = seconds(sources, root)
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        rounds = pool.map(one_round, range(parser.parse_args().rounds), chunksize=1)
    ratios = {name: statistics.median(times[name] / times["first"] for times in rounds) for name in rounds[0]}
    for name, ratio in ratios.items():
        label = "First analysis" if name == "first" else f"After editing {name}"
        print(f"{label:<44}{statistics.median(times[name] for times in rounds) * 1000:7.0f} ms{ratio:7.2f}")
    return int(any(ratios[name] > TARGET for name in EDITS))


if __name__ == "__main__":
    sys.exit(main())
