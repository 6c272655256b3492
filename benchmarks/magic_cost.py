"""What `%%hybridize` adds to a cell after 500 others, as a share of its first use there. Times are CPU time."""

import contextlib
import io
import statistics
import time

from IPython.core.interactiveshell import InteractiveShell

SET_UP = "import numpy as np\nimport tensorflow as tf\nw = tf.Variable(tf.ones((3, 3)))\nx = tf.ones((2, 3))"
EARLIER = [
    "def f_N(h):\n    return tf.nn.relu(tf.matmul(h, w)) * N.0 + np.mean(h)\ny_N = f_N(x)",
    "a_N = np.arange(N + 1) * 2\nprint(a_N.sum())",
    "def g_N(h):\n    return tf.reduce_sum(tf.matmul(h, w)) + N\nfor _ in range(3):\n    z_N = g_N(x)",
    "d_N = {'a': N}\nd_N['a'] += 1",
    "t_N = tf.square(x) + N",
]
CELL = "%%hybridize\ndef step(h):\n    return tf.reduce_sum(tf.matmul(h, w)) / np.mean(h) * N\nstep(x);"


def main() -> None:
    shell = InteractiveShell.instance()

    def seconds(source: str, number: int, cell_id: str) -> float:
        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            shell.run_cell(source.replace("N", str(number)), store_history=True, cell_id=cell_id).raise_error()
        return time.process_time() - start

    seconds(f"{SET_UP}\n%load_ext tf_hybrid_nb", 0, "set-up")
    seconds(CELL, 0, "magic")  # pays for the imports
    alone = statistics.median(seconds(CELL, number, "magic") for number in range(1, 6))
    for number in range(500):
        seconds(EARLIER[number % len(EARLIER)], number, str(number))
    times = {
        "First use after 500 cells": seconds(CELL, 0, "magic"),
        "Run again": statistics.median(seconds(CELL, 0, "magic") for _ in range(5)),
        "Edited and run again": statistics.median(seconds(CELL, number, "magic") for number in range(6, 11)),
        "With no other cells": alone,
    }
    for label, taken in times.items():
        print(f"{label:<28}{taken * 1000:7.0f} ms{taken / times['First use after 500 cells']:7.2f}")


if __name__ == "__main__":
    main()
