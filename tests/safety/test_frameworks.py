"""Which Keras runs, and on what."""

import pytest

from tests.analysis.notebooks import step
from tests.oracle import truth
from tests.safety.comparing import assumed
from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document

STANDARDISE = """\
import keras
from keras import ops

def step(v):
    centred = v - ops.mean(v)
    return ops.clip(ops.round(centred / ops.sqrt(ops.mean(ops.square(centred)))), -20, 20)

for _ in range(100):
    out = step(ops.arange(6.0))
"""


def notebook(*cells):
    return Document(tuple(Cell(text, number) for number, text in enumerate(cells, 1)))


@pytest.mark.parametrize(
    "choice",
    [
        'os.environ["KERAS_BACKEND"] = "jax"',
        "os.environ.setdefault('KERAS_BACKEND', 'jax')",
        'os.environ.update({"KERAS_BACKEND": "jax"})',
        'BACKEND = "jax"\nos.environ["KERAS_BACKEND"] = BACKEND',
        "%env KERAS_BACKEND=jax",
        "%env KERAS_BACKEND jax",
        'os.environ["KERAS_BACKEND"] = "jax"\nimport tensorflow as tf  # for tf.data',
        'import keras\nkeras.config.set_backend("jax")',
    ],
)
def test_keras_on_another_backend_is_left_alone(choice):
    document = notebook(f"import os\n{choice}", STANDARDISE)
    assert "This is JAX code" in engine.check(document).note
    assert not engine.fix(document, everything=True, unsafe=True).edits


def test_a_backend_that_nothing_names_is_assumed(monkeypatch):
    monkeypatch.delenv("KERAS_BACKEND", raising=False)
    document = notebook('# os.environ["KERAS_BACKEND"] = "jax"', STANDARDISE)
    assert "assumes that Keras runs on TensorFlow" in assumed(document)


@pytest.mark.parametrize("joint", ["\n", "\n# %%\n"])
def test_a_new_import_never_goes_above_a_write_to_the_environment(joint):
    settings = 'import os\nos.environ["KERAS_BACKEND"] = "tensorflow"\nos.environ["CUDA_VISIBLE_DEVICES"] = "1"'
    document = notebook(*(settings + joint + STANDARDISE).split("# %%\n"))
    text = "\n".join(cell.source for cell in document.edited(engine.fix(document).edits).cells)
    assert text.index("CUDA_VISIBLE") < text.index("import tensorflow as tf") < text.index("@tf.function")


@pytest.mark.parametrize(
    ("set_up", "verdict"),
    [
        ("keras = tf.keras", "ready"),
        ("import tf_keras as keras", "blocked"),
        ('os.environ["TF_USE_LEGACY_KERAS"] = "1"\nkeras = tf.keras', "blocked"),
        ("%env TF_USE_LEGACY_KERAS=1\nfrom tensorflow import keras", "blocked"),
        ('os.environ["TF_USE_LEGACY_KERAS"] = "True"\nimport tensorflow.keras as keras', "blocked"),
    ],
)
def test_keras_2_is_known_however_it_is_chosen(set_up, verdict):
    document = notebook(
        f"import os\nimport tensorflow as tf\n{set_up}",
        "model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])\nmodel.compile('sgd', 'mse')",
        "def step(x):\n    model.train_on_batch(x, x[:, :1])\nstep(tf.ones([2, 4]))",
    )
    assert engine.check(document).functions[0].verdict == verdict


def test_keras_2_is_known_from_the_live_model():
    import tf_keras

    model = tf_keras.Sequential([tf_keras.Input((4,)), tf_keras.layers.Dense(1)])
    document = notebook("import tensorflow as tf\ndef step(x):\n    model.train_on_batch(x, x)\nstep(tf.ones([2, 4]))")
    assert engine.check(document, namespace={"model": model}).functions[0].verdict == "blocked"


DESCENT = """
rate, w = 0.5, tf.Variable(1.0)
optimizer = keras.optimizers.$(lambda: rate)
def step():
    optimizer.apply_gradients([(tf.identity(w), w)])
step()
rate = 0.1
step()
result = w
"""
UNDER_KERAS_2 = {
    "a tensor `if` in a layer": (
        """
class Gate(keras.layers.Layer):
    def call(self, x):
        if tf.reduce_sum(x) > 0:
            return x
        return -x
gate = Gate()
def step(x):
    return gate(x)
result = [step(tf.ones([2])), step(-tf.ones([2]))]
""",
        "same",
    ),
    "a model without weights that each call makes": (
        "def step(x):\n    return keras.Sequential([keras.layers.ReLU()])(x)\nresult = step(tf.ones([1, 2]))",
        "same",
    ),
    "a model with weights that each call makes": (
        "def step(x):\n    return keras.Sequential([keras.layers.Dense(1)])(x)\nresult = step(tf.ones([1, 2]))",
        "raises",
    ),
    "a rate that is asked once": (DESCENT.replace("$", "SGD"), "same"),
    "a rate that a legacy optimizer asks each time": (DESCENT.replace("$", "legacy.SGD"), "differs"),
}


@pytest.mark.parametrize(("program", "outcome"), UNDER_KERAS_2.values(), ids=UNDER_KERAS_2)
def test_the_verdict_follows_keras_2(program, outcome):
    program = f"import tf_keras as keras\n{program}"
    assert truth(program) == outcome
    assert step(program).verdict in (("ready",) if outcome == "same" else ("fixable", "blocked"))
