"""Measure the cases of Keras in tests/cases under tf-keras, and list those whose label says otherwise.

    python benchmarks/keras_2_cases.py

Each case runs eagerly and as a graph in a fork of its own, which takes about a second.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

os.environ |= {"TF_CPP_MIN_LOG_LEVEL": "3", "TF_USE_LEGACY_KERAS": "1"}
sys.path.insert(0, str(Path(__file__).parents[1]))

import tf_keras  # noqa: F401  (so that no fork pays for it)

from tests.analysis.test_cases import OF_KERAS, read, under_keras_2
from tests.generated.forking import in_fork
from tests.oracle import truth


def measure(sources, target):
    try:
        return truth("\n".join(under_keras_2(sources)), target)
    except Exception:
        return "fails"


def main():
    counts, wrong = Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for path in OF_KERAS:
            labels, sources, _ = read(path)
            label, found = labels.get("keras2", labels["truth"]), in_fork(measure, sources, labels["target"])
            counts[found] += 1
            if found != label:
                wrong += 1
                print(f"{path.stem}: labelled {label}, measured {found}")
    print(", ".join(f"{name}: {count}" for name, count in counts.most_common()))
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
