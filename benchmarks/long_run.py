"""Optimize a workload whose eager run takes over an hour, and which ends by saving over a checkpoint.

Exits 1 unless that takes under three minutes, rewrites the notebook, and leaves the checkpoint as it was.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from speedup import WORKLOADS, copy

MOST_SECONDS, LEAST_LENGTH, TIMES_AS_LONG = 180, 3600, 400
SAVING = 'net.save_weights("net.weights.h5")\ntf.train.Checkpoint(net).write("checkpoints/net")'


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        path = copy(WORKLOADS / "mlp.ipynb", Path(scratch, "mlp.ipynb"), TIMES_AS_LONG)
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(SAVING))
        nbformat.write(notebook, path)
        Path(scratch, "checkpoints").mkdir()
        saved = [Path(scratch, name) for name in ("net.weights.h5", "checkpoints/net.index")]
        for each in saved:
            each.write_text("an hour of training")
        started = time.perf_counter()
        command = [sys.executable, "-m", "tf_hybrid_nb", "optimize", "--unsafe-fixes", "--format", "json", path]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
        seconds = time.perf_counter() - started
        (report,) = json.loads(done.stdout)["files"]
        result, stops = report["optimization"], [it for it in report["profile"]["remarks"] if it["kind"] == "stopped"]
        is_intact = all(each.read_text() == "an hour of training" for each in saved)
    print(f"{result['before'] / 60:.0f} min -> {result['after'] / 60:.1f} min by: {result['repair']['summary']}")
    print(
        f"optimize took {seconds:.0f} s (target {MOST_SECONDS}); checkpoints intact: {is_intact}; stops: {len(stops)}"
    )
    is_long = result["before"] >= LEAST_LENGTH
    return int(not (is_long and seconds <= MOST_SECONDS and is_intact and result["repair"]["edits"] and not stops))


if __name__ == "__main__":
    sys.exit(main())
