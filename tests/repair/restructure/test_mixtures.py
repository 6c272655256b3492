"""Seeded mixtures of tensor work and Python work. Whatever is moved, the notebook has to compute the same."""

import random
import textwrap

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook
from tf_hybrid_nb.repair.restructure import blocks, candidates, cores

SET_UP = """
x, h = tf.constant(X[:4]), tf.zeros(3)
loss, noise, scale, total, log = tf.constant(1.0), np.zeros(3, "float32"), 1.0, 0.0, []

def shrink():
    w.assign(w * 0.9 + tf.tanh(h) * 0.1)

def draw():
    return np.random.normal(size=3).astype("float32")
"""
TENSOR_WORK = [
    "h = tf.tanh(h + tf.reduce_mean(x * w, axis=0) + noise)",
    "loss = tf.reduce_sum(tf.square(h - w) + 0.1 * tf.cos(h))",
    "w.assign_add(0.1 * tf.sin(h + loss) * scale)",
    "h = tf.sin(h + draw()) * tf.cos(X[i])",
    "x = tf.tanh(x + h) - 0.1 * x",
    "shrink()",
    "with tf.GradientTape() as tape:\n    loss = tf.reduce_sum((w - h) ** 2)\nw.assign_sub(tape.gradient(loss, w) / 9)",
    "if loss > 1:\n    h = tf.sin(h) * 0.5",
    "log.append(tf.reduce_max(h * w).numpy())",
]
PYTHON_WORK = [
    "noise = draw()",
    "noise = noise * 0.5 + np.float32(np.random.rand())",
    "noise[0] = i",
    "scale *= 0.9",
    "total += float(loss)",
    "log.append(h)",
    "log.append(w.numpy())",
    "log.append(np.random.rand())",
    "x = tf.constant(X[i : i + 4])",
    'print(f"{loss:.1f}", len(log))',
    "if i % 3 == 0:\n    h = tf.ones(3)",
    "if i == 2:\n    continue",
]


def mixture(seed):
    rng = random.Random(seed)
    body = rng.choices(TENSOR_WORK, k=rng.randint(3, 5)) + rng.choices(PYTHON_WORK, k=rng.randint(0, 3))
    rng.shuffle(body)
    loop = "for i in range(6):\n" + textwrap.indent("\n".join(body), "    ")
    results = ", ".join(["log", *rng.sample(["h", "x", "loss", "total", "noise"], 2)])
    if seed % 2:
        return notebook(SET_UP, loop, f"result = {results}")
    return notebook(f"def main():{textwrap.indent(SET_UP + loop, '    ')}\n    return {results}", "result = main()")


@pytest.fixture
def short_loops(monkeypatch):
    for module in (candidates, cores):
        monkeypatch.setattr(module, "STEPS_PER_TRACE", 6)
    monkeypatch.setattr(blocks, "FEWEST_STEPS_PER_TRACE", 3)
    monkeypatch.setattr(candidates, "STEPS_TO_FUSE", 6)


def test_mixtures_agree(short_loops):
    changed = [seed for seed in range(16) if "_step" in str(fixed(mixture(seed), fuse=True))]
    assert len(changed) >= 10
    for seed in changed:
        agrees(mixture(seed), fuse=True)
