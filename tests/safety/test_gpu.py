"""What Keras 3 does otherwise where there is a GPU. No real one is used: see `tests/gpu.py`."""

import pytest
import tensorflow as tf

from tests import gpu
from tests.analysis.notebooks import rules_of, step
from tests.oracle import truth
from tests.repair.harness import assert_converted, assert_same, notebook, run, text_of
from tests.runtime.scratch import Scratch
from tf_hybrid_nb import engine
from tf_hybrid_nb.analysis import session
from tf_hybrid_nb.analysis.domain import frameworks

pytestmark = pytest.mark.filterwarnings("ignore:.*does not support masking")


@pytest.fixture(autouse=True)
def on_a_gpu(monkeypatch):
    gpu.stand_in(monkeypatch)


SET_UP = """\
import keras
from keras import layers
from keras.preprocessing.sequence import pad_sequences
keras.utils.set_random_seed(0)
embed = layers.Embedding(4, 2, mask_zero=True)
"""
LEFT = "pad_sequences([[1, 2, 3], [2]])"
RIGHT = "pad_sequences([[1, 2, 3], [2]], padding='post')"
STACK = "model = keras.Sequential([embed, layers.LSTM(2)])"
KERAS_2 = "model = keras.Sequential([keras.layers.Embedding(4, 2, mask_zero=True), keras.layers.LSTM(2)])"


def program(model, *batches):
    calls = "".join(f"result.append(step(tf.constant({each})))\n" for each in batches or [LEFT])
    return f"{SET_UP}{model}\ndef step(x):\n    return model(x)\nresult = []\n{calls}"


MASKED = {
    "stacked": "model = keras.Sequential([embed, layers.GRU(2, return_sequences=True), layers.LSTM(2, dropout=0.5)])",
    "both ways": "model = keras.Sequential([embed, layers.Bidirectional(layers.GRU(units=2,))])",
    "functional": "x = keras.Input([3], dtype='int32')\nmodel = keras.Model(x, layers.LSTM(2, 'tanh')(embed(x)))",
    "given": "gru = layers.GRU(2)\nmodel = lambda x: gru(tf.one_hot(x, 4), mask=x > 0)",
    "subclassed": """\
class Reader(keras.Model):
    def __init__(self):
        super().__init__()
        self.masking, self.lstm = layers.Masking(), layers.LSTM(2)
    def call(self, x):
        return self.lstm(self.masking(tf.cast(x, tf.float32)[..., None]))
model = Reader()""",
}


@pytest.mark.parametrize("model", MASKED.values(), ids=MASKED)
def test_a_mask_on_the_left_raises_in_a_graph_until_cudnn_is_kept_out(model):
    text = program(f"{model}\nmodel(np.ones([2, 3], 'int32'))")
    assert truth(text) == "raises"
    assert set(rules_of(step(text))) == {"cudnn-mask"}
    assert_converted(notebook(text), unsafe=False)


@pytest.mark.parametrize(
    "layer",
    [
        "LSTM(2, 'relu')",
        "LSTM(2, activation=None)",
        "LSTM(2, activation=tf.nn.relu)",
        "LSTM(2, recurrent_dropout=0.5)",
        "LSTM(2, unroll=True)",
        "LSTM(2, use_bias=False)",
        "GRU(2, reset_after=False)",
        "SimpleRNN(2)",
    ],
)
def test_a_layer_that_cudnn_does_not_run_is_ready(layer):
    text = program(f"model = keras.Sequential([embed, layers.{layer}])")
    assert (step(text).verdict, truth(text)) == ("ready", "same")


@pytest.mark.parametrize(
    "text",
    [
        program(STACK.replace("embed", "layers.Embedding(4, 2)")),
        program(f"import tf_keras as keras\nkeras.utils.set_random_seed(0)\n{KERAS_2}"),
        program(STACK, "tf.ragged.constant([[1, 2, 3], [2]]).to_tensor()"),
        program(STACK, "layers.TextVectorization(vocabulary=['a', 'b'])(['a b', 'b'])"),
    ],
    ids=["no mask", "Keras 2", "ragged", "text"],
)
def test_a_mask_that_is_absent_or_fits_is_ready(text):
    assert (step(text).verdict, truth(text)) == ("ready", "same")


@pytest.mark.parametrize("batches", [["[[1, 0, 3]]"], [RIGHT, LEFT]], ids=["unseen", "padded otherwise later"])
def test_padding_that_the_code_leaves_open_is_a_doubt(batches):
    text = program(STACK, *batches)
    assert (step(text).verdict, truth(text)) == ("uncertain", "raises")


@pytest.mark.parametrize(
    "model",
    [f"{STACK}\nmodel = keras.models.clone_model(model)", f"options = {{}}\n{STACK.replace('2)', '2, **options)')}"],
)
def test_where_the_option_may_not_arrive_there_is_no_fix(model):
    function = step(program(model))
    assert (function.verdict, rules_of(function)) == ("blocked", ["cudnn-mask"])


@pytest.mark.parametrize(("version", "verdict"), [((2, 15), "ready"), ((3, 1), "ready"), ((3, 11), "blocked")])
def test_the_installed_keras_decides(monkeypatch, version, verdict):
    monkeypatch.setattr(frameworks, "keras_is_before", lambda *first: version < first)
    session.forget()
    assert step(program(MASKED["both ways"])).verdict == verdict
    session.forget()


def test_a_trial_keeps_cudnn_out_of_the_live_layer_and_lets_it_back_in():
    scratch = Scratch(program(STACK))
    [function] = engine.check(scratch.document).functions
    assert scratch.trial(f"step({LEFT})").outcome == "raises"
    assert scratch.trial(f"step({LEFT})", function.conversion).outcome == "agrees"
    assert scratch["model.layers[1].use_cudnn"] == "auto"


def test_no_safe_fix_removes_the_switch_that_lets_cudnn_fall_back():
    fit = f"model.compile('sgd', 'mse', run_eagerly=True)\nmodel.fit({LEFT}, np.ones([2, 2]), verbose=0)"
    before = notebook(SET_UP, STACK, fit)
    run(before)
    assert not engine.fix(before).edits
    with pytest.raises(tf.errors.InvalidArgumentError, match="right-padded"):
        run(before.edited(engine.fix(before, unsafe=True).edits))


TRAINING = """\
import keras
keras.utils.set_random_seed(0)
x, y = np.ones([8, 3], "float32"), np.ones([8, 1], "float32")

def loss(wanted, got):
    error = tf.reduce_mean(tf.square(wanted - got))
    print("a step")
    return error

class Own(keras.Model):
    def train_step(self, data):
        with tf.GradientTape() as tape:
            error = loss(data[1], self(data[0]))
        self.optimizer.apply(tape.gradient(error, self.trainable_weights), self.trainable_weights)
        return {"loss": error}

inputs = keras.Input([3])
model = Own(inputs, keras.layers.Dense(1)(inputs))
"""
FIT = "model.fit(x, y, verbose=0)\nresult = model.get_weights()"


@pytest.mark.parametrize(
    "set_up",
    [
        "model.compile('sgd')",
        "model.compile('sgd', run_eagerly=True)",
        "model.compile('sgd')\nmodel.run_eagerly = True",
    ],
)
def test_fit_still_runs_once_its_step_prints_from_a_graph(set_up):
    before = notebook(TRAINING, set_up, FIT)
    after = before.edited(engine.fix(before, everything=True).edits)
    assert "tf.print" in text_of(after)
    assert "run_eagerly" not in text_of(after)
    assert_same(run(after)["result"], run(before)["result"])
    with pytest.raises(tf.errors.InvalidArgumentError, match="XLA"):
        run(notebook(text_of(after).replace(", jit_compile=False", "")))


@pytest.mark.parametrize("set_up", ["model.compile('sgd', jit_compile=True)", "model.compile(**{'optimizer': 'sgd'})"])
def test_where_xla_cannot_be_kept_out_no_safe_fix_prints_from_a_graph(set_up):
    before = notebook(TRAINING, set_up, FIT)
    assert "tf.print" not in text_of(before.edited(engine.fix(before, everything=True).edits))


def test_a_repair_that_xla_can_compile_leaves_it_on():
    before = notebook(TRAINING.replace('print("a step")', "error *= 2"), "model.compile('sgd')", FIT)
    assert "jit_compile" not in text_of(before.edited(engine.fix(before, everything=True).edits))


def test_the_fixes_that_a_report_offers_keep_xla_out_too():
    before = notebook(TRAINING, "model.compile('sgd')", FIT)
    loss = next(each for each in engine.check(before).functions if each.name == "loss")
    for repair in (loss.conversion, loss.findings[0].repair):
        assert "jit_compile=False" in text_of(before.edited(repair.edits))
