"""Whether a safe fix changes what generated notebooks do, on the first run or when cells run again.

Usage: python benchmarks/generated_notebooks.py --first SEED --count N [--having PART...] [--shrink] [--cache FOLDER]
       python benchmarks/generated_notebooks.py --show SEED [--shrink]

A notebook counts as converted if the fixed one traces new graphs and executes at most half as many eager operations
on its first run. Exits with 1 on any harm, crash of `fix` or fault of the generator, or if under 80% are converted.
"""

import argparse
import functools
import sys
import time
from itertools import count, islice
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import tf_hybrid_nb
from tests.generated.building import build, notebook, recipe
from tests.generated.judging import TRACES_PER_CELL, judge
from tests.generated.shrinking import account, fails_alike, shrink
from tests.generated.workers import workers

CONVERTED_SHARE = 0.8


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=100, metavar="N")
    parser.add_argument("--having", nargs="+", metavar="PART", help="pass over the seeds that have none of these parts")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--shrink", action="store_true", help="cut each failure down, and print it")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one notebook, its fix and the outcome")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep the originals' runs here")
    return parser.parse_args()


def complaint(seed, verdict):
    if verdict.harm:
        return f"HARM {verdict.harm}"
    if verdict.crash:
        return f"CRASH {verdict.crash.strip().splitlines()[-1]}"
    if verdict.fault:
        return f"FAULT {verdict.fault}"
    if not verdict.converted:
        return f"unconverted: {'text unchanged' if verdict.fixed == notebook(seed) else 'most work stays eager'}"
    return "retraces" if verdict.retraces else ""


def shrunk_account(seed, verdict, judge_one):
    small = shrink(recipe(seed), lambda candidate: fails_alike(verdict, judge_one(candidate)))
    return f"--- seed {seed}, shrunk to: {small}\n{account(build(small), judge_one(build(small)))}\n"


def summarise(verdicts, seconds):
    print(f"\n{len(verdicts)} notebooks, {seconds / len(verdicts):.1f} s each, by {Path(tf_hybrid_nb.__file__).parent}")
    for label, field in {
        "harmed": "harm",
        "fix crashed": "crash",
        "faults of the generator": "fault",
        "converted": "converted",
        "tape in a graph": "tape_in_graph",
        f"over {TRACES_PER_CELL} traces in a cell": "retraces",
    }.items():
        number = sum(bool(getattr(verdict, field)) for verdict in verdicts)
        print(f"{label:<26}{number:>6}{number / len(verdicts):>8.1%}")


def main():
    options = parse_arguments()
    showing = options.show is not None
    fitting = (it for it in count(options.first) if not options.having or recipe(it).variants.keys() & options.having)
    seeds = [options.show] if showing else list(islice(fitting, options.count))
    judge_cached = functools.partial(judge, cache=options.cache)
    verdicts, start = {}, time.monotonic()
    with workers(min(options.jobs, len(seeds))) as pool:
        for seed, verdict in zip(seeds, pool.map(judge_cached, map(notebook, seeds)), strict=True):
            verdicts[seed] = verdict
            if showing:
                print(account(notebook(seed), verdict))
            if line := complaint(seed, verdict):
                print(f"{seed}: {line} | {recipe(seed)}", flush=True)
        summarise(verdicts.values(), time.monotonic() - start)
        failures = {seed: verdict for seed, verdict in verdicts.items() if verdict.failed}
        for seed, verdict in failures.items() if options.shrink else ():
            print(shrunk_account(seed, verdict, lambda one: pool.submit(judge_cached, one).result()), flush=True)
    converted = sum(verdict.converted for verdict in verdicts.values())
    return int(bool(failures) or converted < CONVERTED_SHARE * len(verdicts))


if __name__ == "__main__":
    sys.exit(main())
