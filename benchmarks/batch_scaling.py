"""How the command scales with cores, with the number of files, and with the size of one. Linux only.

Usage: python benchmarks/batch_scaling.py FOLDER [--only cores|files|size]
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from tf_hybrid_nb.notebook import files

MIN_SPEEDUP, MAX_GROWTH, MAX_TIMES_SIZE = 1.6, 1.25, 5.0
STEP = """\
import tensorflow as tf
w = tf.Variable(1.0)
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.square(w * x - 1.0)
    w.assign_sub(0.1 * tape.gradient(loss, w))
for _ in range(1000):
    step(tf.constant(2.0))
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process


def cost(*words: object) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, "-m", "tf_hybrid_nb", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 2):
        sys.exit(f"{command} crashed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def cores(folder: Path, rounds: int) -> bool:
    pairs = [(cost("check", folder, "--jobs", 1), cost("check", folder, "--jobs", 2)) for _ in range(rounds)]
    for one, two in pairs:
        print(f"one worker {one.wall:.1f} s ({one.cpu:.1f} s CPU), two {two.wall:.1f} s ({two.cpu:.1f} s CPU)")
    speedup = statistics.median(one.wall / two.wall for one, two in pairs)
    print(f"two cores: {speedup:.2f} times one (target {MIN_SPEEDUP}; needs an idle machine)")
    return speedup >= MIN_SPEEDUP


def copy_notebooks(folder: Path, into: Path, copy: int) -> int:
    """Every cell gets a comment of its own, or the cache of parsed cells would answer for the copies."""
    into.mkdir(parents=True)
    count = 0
    for path in sorted(folder.rglob("*.ipynb")):
        try:
            file = files.read(path)
        except files.FileError:
            continue
        cells = tuple(replace(cell, source=f"{cell.source}\n# {copy}") for cell in file.document.cells)
        count += 1
        (into / f"{count}.ipynb").write_bytes(file.with_code(replace(file.document, cells=cells)))
    return count


def many_files(folder: Path, scratch: Path) -> bool:
    for copy in range(10):
        count = copy_notebooks(folder, scratch / "many" / str(copy), copy)
    few, many = (
        cost("check", path, "--format", "json", "--jobs", 2) for path in (scratch / "many/0", scratch / "many")
    )
    growth = many.megabytes / few.megabytes
    print(f"{count} files {few.megabytes:.0f} MB, {10 * count} files {many.megabytes:.0f} MB: {growth:.2f} times")
    return growth <= MAX_GROWTH


def write_notebook(path: Path, line: str, lines: int, cells: int) -> None:
    """In pieces: a child's peak memory starts at that of this process."""
    with path.open("w", encoding="utf-8") as out:
        out.write('{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [\n')
        for _ in range(cells):
            out.write('{"cell_type": "code", "source": "", "outputs": [{"output_type": "stream", "text": ["😀"')
            out.writelines(f',\n"{line}\\n"' for _ in range(lines))
            out.write("]}]},\n")
        out.write(json.dumps({"cell_type": "code", "source": STEP}) + "]}")


def large_file(scratch: Path) -> bool:
    path, worst = scratch / "large.ipynb", 0.0
    for name, shape in {"images": ("A" * 500_000, 1, 200), "one long log": ("loss 0.5 " * 9, 1_150_000, 1)}.items():
        for command in ("check", "fix"):
            write_notebook(path, "", 0, 1)
            floor = cost(command, path).megabytes
            write_notebook(path, *shape)
            size = path.stat().st_size / files.MEGABYTE
            used = cost(command, path)
            times = (used.megabytes - floor) / size
            worst = max(worst, times)
            print(f"{command}, {size:.0f} MB of {name}: {times:.1f} times its size in memory, {used.cpu:.1f} s CPU")
    return worst <= MAX_TIMES_SIZE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["cores", "files", "size"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts = {
            "size": lambda: large_file(Path(scratch)),
            "cores": lambda: cores(options.folder, options.rounds),
            "files": lambda: many_files(options.folder, Path(scratch)),
        }
        met = [measure() for name, measure in parts.items() if options.only in (None, name)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
