"""Time each script in `idioms/` as written, as `tf-hybrid-nb` leaves it, and as its twin.

Each run is a fresh process on one thread. A script prints the CPU seconds of its hot part, tracing included, and its
result. Exits 1 where a rewrite is wrong or slower, or where the rewrites gain less than 80% of what the twins do.
"""

import argparse
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

IDIOMS = Path(__file__).parent / "idioms"
SHARE_OF_TWINS, SLOWEST_ALLOWED, TOLERANCE = 0.8, 0.9, 0.02
ONE_THREAD = dict.fromkeys(["TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS"], "1")


def timed(script):
    """Its seconds, and the words of its result."""
    command, environment = [sys.executable, script.name], os.environ | ONE_THREAD
    done = subprocess.run(command, cwd=script.parent, env=environment, capture_output=True, text=True)
    found = re.search(r"TRAIN_CPU_SECONDS=(.*)\nRESULT=(.*)", done.stdout)
    return (float(found[1]), found[2].split()) if found else (math.inf, done.stderr.splitlines()[-1:])


def timed_after(script, arguments):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(script, folder))
        subprocess.run([sys.executable, "-m", "tf_hybrid_nb", *arguments, copy.name], cwd=folder, capture_output=True)
        return timed(copy)


def agree(expected, got):
    def alike(one, other):
        try:
            return math.isclose(float(one), float(other), rel_tol=TOLERANCE, abs_tol=1e-4)
        except ValueError:
            return one == other

    return len(expected) == len(got) and all(map(alike, expected, got))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=sorted(each.stem for each in IDIOMS.glob("*.py")))
    parser.add_argument("--with", dest="rewrite", type=shlex.split, default="fix --fuse --unsafe-fixes")
    options = parser.parse_args()
    ours, twins, faults = [], [], 0
    for name in options.names:
        eager, expected = timed(IDIOMS / f"{name}.py")
        seconds, result = timed_after(IDIOMS / f"{name}.py", options.rewrite)
        is_right = agree(expected, result)
        ours.append(eager / seconds if is_right else 1.0)
        twins.append(eager / timed(IDIOMS / "twins" / f"{name}.py")[0])
        faults += not is_right or ours[-1] < SLOWEST_ALLOWED
        remark = "" if is_right else f"  WRONG: {' '.join(result)} for {' '.join(expected)}"
        print(f"{name:<22}{eager:6.1f} s {ours[-1]:6.1f}x   twin {twins[-1]:5.1f}x{remark}", flush=True)
    gain, best = geometric_mean(ours), geometric_mean(twins)
    print(f"ours {gain:.1f}x, twins {best:.1f}x, so {gain / best:.0%} of theirs; wrong or slower: {faults}")
    return int(faults > 0 or gain < SHARE_OF_TWINS * best)


if __name__ == "__main__":
    sys.exit(main())
