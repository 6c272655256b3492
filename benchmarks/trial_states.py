"""Do trials tell the truth about steps that use real state, and leave no trace of them?

    python benchmarks/trial_states.py [--seed N] [--pairs N] [--only WORD] [--verbose]

Each kind of state in tests/runtime/states is tried alone and in sampled pairs, clean and with a planted fault.
Exits 1 if an answer is wrong, a run ends otherwise for having had a trial, or 15% of the trials are not run.
"""

import argparse
import gc
import os
import sys
from collections import Counter
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.runtime.states.cases import cases, judged

MOST_NOT_RUN = 0.15


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pairs", type=int, default=60)
    parser.add_argument("--only", default="", metavar="WORD", help="run the cases with this in their name")
    parser.add_argument("--verbose", action="store_true", help="print every trial")
    arguments = parser.parse_args()
    outcomes, wrong = Counter(), 0
    for case in (each for each in cases(arguments.seed, arguments.pairs) if arguments.only in str(each)):
        gc.collect()
        gc.freeze()  # each trial scans the heap for variables, and earlier cases left none that matter
        trial, wrongs = judged(case)
        outcomes["alone" if len(case.kinds) == 1 else "pairs", "faulty" if case.fault else "clean", trial.outcome] += 1
        wrong += bool(wrongs)
        if wrongs or arguments.verbose:
            print(
                f"{case}: {trial.outcome}. {trial.message}", *trial.notes, *(f"WRONG: {w}" for w in wrongs), flush=True
            )
    for group, count in sorted(outcomes.items()):
        print(f"{', '.join(group)}: {count}")
    not_run = sum(count for group, count in outcomes.items() if group[-1] == "not-run") / outcomes.total()
    print(f"{outcomes.total()} trials, {wrong} wrong, {not_run:.1%} not run")
    return int(bool(wrong) or not_run >= MOST_NOT_RUN)


if __name__ == "__main__":
    sys.exit(main())
