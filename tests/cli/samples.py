"""Small notebooks for the tests of the command and the preprocessor."""

import json

IMPORTS = "import numpy as np\nimport tensorflow as tf"
STEP = """\
w = tf.Variable([1.0, 2.0])

def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(w * x - 1.0))
    w.assign_sub(0.01 * tape.gradient(loss, w))
    return loss"""
LOOP = "for _ in range(2000):\n    step(tf.constant([1.0, 2.0]));"

READY = [IMPORTS, STEP, LOOP]
CONVERTED = [IMPORTS, STEP.replace("def step", "@tf.function\ndef step"), LOOP]
# The call stands in cell 2, line 7, columns 12 to 24.
NUMPY = [IMPORTS, STEP.replace("return loss", "return np.sqrt(loss)"), LOOP]


def notebook(sources, **metadata):
    cells = [
        {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [], "source": source.splitlines(True)}
        for source in sources
    ]
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}


def dumped(content):
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def script(sources):
    return "".join(f"# %%\n{source}\n\n" for source in sources)


def save(path, sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script(sources) if path.suffix == ".py" else dumped(notebook(sources)), encoding="utf-8")
    return path
