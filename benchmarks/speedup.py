"""Time each workload as written, after `fix`, after `optimize` and as its twin, and check that they agree.

Every run is a fresh process with TensorFlow already imported. The cells tagged `train` are timed, tracing included.
The gain that `optimize` reports is held against the time of all cells.
Exits 1 where a run fails, disagrees or misses a target.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import io
import json
import linecache
import math
import multiprocessing
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.optimize import onednn, switches
from tf_hybrid_nb.report import Repair
from tf_hybrid_nb.runtime.runs.job import ONEDNN_VARIABLE

WORKLOADS = Path(__file__).parent / "workloads"
SPREADS = WORKLOADS / "spreads.json"
COMMANDS = {"fix": "fix --fuse --unsafe-fixes", "optimize": "optimize --unsafe-fixes --format json"}
VARIANTS = ("original", *COMMANDS, "twin")
# Further forms that `optimize` has to come near. "xla" and "onednn" are switched on after the command.
RIVALS = {
    "graph": "fix --unsafe-fixes",
    "graph xla": "fix --unsafe-fixes",
    "fix xla": COMMANDS["fix"],
    "fix onednn": COMMANDS["fix"],
}
SHARE_OF_BEST_TARGET, OVER_TWINS_AIM, REPORT_TOLERANCE, REPORTS_WITHIN = 0.85, 1.5, 0.25, 0.8
SPEEDUP_TARGET, SHARE_OF_TWIN_TARGET, SLOWEST_ALLOWED = 5.0, 0.9, 0.95
FAR_BEHIND = 1.25
# Hundreds of float32 steps, summed in another order, drift by about this share of the largest value.
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    whole: float  # the wall time of all cells
    result: Any
    quality: float
    printed_lines: int


_as_written: dict[tuple[str, ...], list[Run]] = {}


def execute(path: Path) -> Run:
    """Run a notebook's cells in this process."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    wall = cpu = whole = 0.0
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for number, cell in enumerate(nbformat.read(path, as_version=4).cells, 1):
            if cell.cell_type != "code":
                continue
            name = f"<cell {number}>"
            linecache.cache[name] = (0, None, (cell.source + "\n").splitlines(True), name)  # AutoGraph reads this
            started = time.perf_counter(), time.process_time()
            exec(compile(cell.source, name, "exec"), namespace)
            whole += time.perf_counter() - started[0]
            if "train" in cell.metadata.get("tags", ()):
                wall += time.perf_counter() - started[0]
                cpu += time.process_time() - started[1]
    lines = printed.getvalue().count("\n")
    return Run(wall, cpu, whole, np.asarray(namespace["result"]), float(namespace["quality"]), lines)


def run(path: Path) -> Run:
    return _onednn_host().submit(_forked, path).result() if ONEDNN_VARIABLE in path.read_text() else _forked(path)


@functools.cache
def _onednn_host() -> ProcessPoolExecutor:
    """A notebook's own setting would come after the import that the runs inherit, so a second host makes it."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.putenv, (ONEDNN_VARIABLE, "1"))


def _forked(path: Path) -> Run:
    multiprocessing.set_forkserver_preload(["tensorflow", "keras"])
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(execute, path).result()


def turn_rewrites_off() -> None:
    """Grappler and oneDNN fuse and reorder a graph's arithmetic, which rounds otherwise. Training amplifies that."""
    os.environ[ONEDNN_VARIABLE] = "0"
    import tensorflow as tf

    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


def run_as_written(paths: Sequence[Path]) -> list[Run]:
    texts = tuple(path.read_text() for path in paths)
    if texts not in _as_written:
        _as_written[texts] = _run_together(paths)
    return _as_written[texts]


def _run_together(paths: Sequence[Path]) -> list[Run]:
    with contextlib.ExitStack() as stack:
        context = multiprocessing.get_context("spawn")
        pools = [stack.enter_context(ProcessPoolExecutor(1, context, turn_rewrites_off)) for _ in paths]
        running = [pool.submit(execute, path) for pool, path in zip(pools, paths, strict=True)]
        return [each.result() for each in running]


def copy(source: Path, target: Path, scale: float, seed: int = 0) -> Path:
    """Copy a workload with another seed, and with its length multiplied by `scale`."""
    notebook = nbformat.read(source, as_version=4)
    length = re.compile(rf"^({notebook.metadata.workload.length} = )(\d+)$", re.MULTILINE)
    for cell in notebook.cells:
        cell.source = length.sub(lambda match: f"{match[1]}{round(int(match[2]) * scale)}", cell.source)
        cell.source = cell.source.replace("SEED = 0", f"SEED = {seed}")
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, target)
    return target


def rewrite(path: Path, variant: str, command: str) -> float | None:
    """Returns the gain that the command reports, if it does."""
    words = [sys.executable, "-m", "tf_hybrid_nb", *shlex.split(command), path]
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(f"tf-hybrid-nb {command} failed: {done.stderr.strip()}")
    if switch := {"xla": _with_xla, "onednn": onednn.with_onednn}.get(variant.split()[-1]):
        file = files.read(path)
        path.write_bytes(file.with_code(file.document.edited(switch(file.document).edits)))
    if variant != "optimize":
        return None
    path.with_suffix(".json").write_text(done.stdout)
    return json.loads(done.stdout)["files"][0]["optimization"]["speedup"]


def _with_xla(document: Document) -> Repair:
    return switches.with_xla(document, switches.graphs(document))


def error(original: Run, other: Run) -> float:
    return float(np.abs(other.result - original.result).max() / np.abs(original.result).max())


def agreement(original: Run, other: Run, spread: Sequence[float], paths: Sequence[Path]) -> str:
    """`spread` is known where a graph draws other random numbers. Otherwise only rounding may differ."""
    if other.printed_lines != original.printed_lines:
        return "DIFFERS: prints"
    off = error(original, other)
    if off <= TOLERANCE:
        return "same"
    if spread:
        verdict = "in" if min(spread) <= other.quality <= max(spread) else "DIFFERS: not in"
        return f"other draws, {verdict} spread ({other.quality:.4g}; {min(spread):.4g} to {max(spread):.4g})"
    drift = f"drifts by {off:.0e} (quality {other.quality:.4g} for {original.quality:.4g})"
    if not paths:
        return drift
    left = error(*run_as_written(paths))
    return f"{drift}, {f'DIFFERS by {left:.0e}' if left else 'bit-identical'} without TensorFlow's rewrites"


def record_spreads(names: Sequence[str], seeds: int, folder: Path) -> None:
    spreads = json.loads(SPREADS.read_text()) if SPREADS.exists() else {}
    for name in names:
        copies = (copy(WORKLOADS / f"{name}.ipynb", folder / f"{name}.ipynb", 1, seed) for seed in range(seeds))
        spreads[name] = [run(path).quality for path in copies]
        print(name, *(f"{quality:.4g}" for quality in spreads[name]), flush=True)
        SPREADS.write_text(json.dumps(spreads, indent=1, sort_keys=True) + "\n")


def timed(name: str, variants: Sequence[str], repeat: int, folder: Path) -> dict[str, list[Run]]:
    """Variants with the same text share their runs. A rival has none if it cannot run, and one if it is far behind."""
    paths = {variant: folder / variant / f"{name}.ipynb" for variant in variants}
    texts = {variant: path.read_text() for variant, path in paths.items()}
    runs: dict[str, list[Run]] = {text: [] for text in texts.values()}
    distinct = [next(each for each in variants if texts[each] == text) for text in runs]
    for turn in range(repeat):
        first = (turn + len(name)) % len(distinct)  # no variant always goes first
        for variant in (*distinct[first:], *distinct[:first]):
            own, is_rival = (
                runs[texts[variant]],
                all(each in RIVALS for each in variants if texts[each] == texts[variant]),
            )
            if (
                turn
                and is_rival
                and not (own and own[0].wall < FAR_BEHIND * min(it[0].wall for it in runs.values() if it))
            ):
                continue
            with contextlib.suppress(*[Exception] * is_rival):
                own.append(run(paths[variant]))
    return {variant: runs[text] for variant, text in texts.items()}


def gain(runs: dict[str, list[Run]], variant: str, clock: str) -> float:
    if not runs[variant]:
        return math.nan
    before, after = (statistics.median(getattr(one, clock) for one in runs[each]) for each in ("original", variant))
    return before / after


def compare(names: Sequence[str], options: argparse.Namespace, folder: Path) -> bool:
    commands = {**COMMANDS, **(RIVALS if options.rivals else {}), "fix": f"fix {options.fix_options}"}
    others = [variant for variant in (*commands, "twin") if variant not in options.skip]
    spreads = json.loads(SPREADS.read_text()) if options.scale == 1 and SPREADS.exists() else {}
    print(f"{'wall (CPU)':18}{'original':>16}", *(f"{variant:>16}" for variant in others), flush=True)
    gains: dict[str, list[float]] = {variant: [] for variant in others}
    agreed, near = True, []
    for name in names:
        reported = {}
        for variant in ("original", *others):
            source = (WORKLOADS / "twins" if variant == "twin" else WORKLOADS) / f"{name}.ipynb"
            path = copy(source, folder / variant / source.name, options.scale)
            reported[variant] = rewrite(path, variant, commands[variant]) if variant in commands else None
        runs = timed(name, ["original", *others], options.repeat, folder)
        original = runs["original"][0]
        figures = (f"{gain(runs, variant, 'wall'):.2f}× ({gain(runs, variant, 'cpu'):.2f}×)" for variant in others)
        columns = (f"{original.wall:.1f} s ({original.cpu:.1f} s)", *figures)
        print(f"{name:17}", *(f"{column:>16}" for column in columns), flush=True)
        for variant in others:
            gains[variant].append(gain(runs, variant, "wall"))
        for variant in (each for each in others if each not in RIVALS):
            path = folder / variant / f"{name}.ipynb"
            # A twin is free to arrange its arithmetic otherwise, and XLA's rewrites cannot be turned off.
            is_judged = variant != "twin" and "jit_compile" not in path.read_text()
            paths = [folder / "original" / path.name, path] * is_judged
            verdict = agreement(original, runs[variant][0], spreads.get(name, ()), paths)
            agreed &= variant == "twin" or "DIFFERS" not in verdict
            if claimed := reported[variant]:
                measured = gain(runs, variant, "whole")
                near.append(abs(claimed / measured - 1) <= REPORT_TOLERANCE)
                verdict += f"; it reports {claimed:.2f}× for the whole run, which gains {measured:.2f}×"
            print(f"    {variant}: {verdict}", flush=True)
    return judged(gains, near) and agreed


def judged(gains: dict[str, list[float]], near: Sequence[bool]) -> bool:
    """Prints each target that these variants allow, and returns whether all are met."""
    means = {variant: statistics.geometric_mean(it) for variant, it in gains.items() if variant not in RIVALS}
    print("geometric means:", ", ".join(f"{variant} {mean:.2f}×" for variant, mean in means.items()))
    targets = []
    if "fix" in means:
        targets += [("fix: speed-up", means["fix"], SPEEDUP_TARGET), ("fix: least", min(gains["fix"]), SLOWEST_ALLOWED)]
    if {"fix", "twin"} <= means.keys():
        targets.append(("fix: share of the twins'", means["fix"] / means["twin"], SHARE_OF_TWIN_TARGET))
    if "optimize" in means:
        best = [max(each for each in row if not math.isnan(each)) for row in zip(*gains.values(), strict=True)]
        for label, rivals, target in (
            ("the best", best, SHARE_OF_BEST_TARGET),
            ("fix", gains.get("fix"), SLOWEST_ALLOWED),
        ):
            if rivals:
                least = min(ours / theirs for ours, theirs in zip(gains["optimize"], rivals, strict=True))
                targets.append((f"optimize: least share of {label}", least, target))
        targets.append(("optimize: reports within a quarter", sum(near) / len(near), REPORTS_WITHIN))
    if {"optimize", "twin"} <= means.keys():
        targets.append(("optimize: over the twins", means["optimize"] / means["twin"], OVER_TWINS_AIM))
    for label, figure, target in targets:
        print(f"{label} {figure:.2f} (target {target:g}){' MISSED' * (figure < target)}")
    return all(figure >= target for _, figure, target in targets)


def main() -> int:
    known = sorted(path.stem for path in WORKLOADS.glob("*.ipynb"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--repeat", type=int, default=3, help="take the median of this many runs (default: 3)")
    parser.add_argument("--scale", type=float, default=1, help="multiply each workload's length")
    parser.add_argument("--fix-options", default="--fuse --unsafe-fixes", help="default: %(default)s")
    parser.add_argument("--skip", choices=VARIANTS[1:], action="append", default=[], help="leave a variant out")
    parser.add_argument("--rivals", action="store_true", help=f"also time: {', '.join(RIVALS)}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the notebooks that ran in this folder")
    parser.add_argument("--record-spreads", type=int, metavar="SEEDS", help="store the originals' quality over seeds")
    options = parser.parse_args()
    if unknown := sorted(set(options.workloads) - set(known)):
        parser.error(f"no such workload: {', '.join(unknown)}")

    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    with tempfile.TemporaryDirectory() as scratch:
        names, folder = options.workloads or known, options.keep or Path(scratch)
        if options.record_spreads:
            record_spreads(names, options.record_spreads, folder)
            return 0
        return 0 if compare(names, options, folder) else 1


if __name__ == "__main__":
    sys.exit(main())
