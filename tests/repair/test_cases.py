"""A seeded sample of tests/cases: each ends as it did once its target has had a safe fix."""

import random
import re

import keras
import tensorflow as tf

from tests.analysis.test_cases import CASES, document, read
from tests.repair.harness import run
from tests.repair.restructure.programs import assert_alike
from tf_hybrid_nb import engine

UNREPEATABLE = re.compile(r"tf\.random|tf\.image\.random|tf\.nn\.dropout|default_rng\(\)|time\.|datetime|uuid")


def is_comparable(path):
    labels, sources, _ = read(path)
    text = "\n".join(sources)
    is_eager = "tf.function" not in text and labels.get("repair") == "auto"
    return is_eager and re.search(r"^result = ", text, re.MULTILINE) and not UNREPEATABLE.search(text)


def outcome(notebook, capfd):
    keras.utils.set_random_seed(0)
    tf.random.set_seed(None)
    return run(notebook)["result"], capfd.readouterr().out


def safely_fixed(path):
    labels, sources, _ = read(path)
    before = document(sources)
    repair = engine.fix(before, everything=True, only={labels["target"]})
    return before, before.edited(repair.edits)


def test_a_sample_of_safe_repairs_keeps_results_and_output(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sample = random.Random(0).sample([path for path in CASES if is_comparable(path)], 40)
    changed = [(path, *pair) for path in sample if (pair := safely_fixed(path))[0] != pair[1]]
    assert len(changed) > len(sample) / 2
    for path, before, after in changed:
        (expected, printed), (actual, printed_now) = outcome(before, capfd), outcome(after, capfd)
        assert printed_now == printed, path
        assert_alike(expected, actual)
