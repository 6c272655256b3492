"""`--export` in a real kernel. Each export here starts a fresh process of its own."""

import os

import pytest

from tests.kernel import Kernel

SETUP = """
import random, keras, numpy as np, tensorflow as tf
keras.utils.set_random_seed(0)
model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(3)])
x = np.random.normal(size=(40, 4)).astype("float32")
y = np.argmax(model(x), 1)

def centred(x):
    return x - np.mean(x, axis=1, keepdims=True)

def predict(x):
    return model(centred(x))

def other(x):
    return tf.tanh(x)

def state():
    numbers = [random.getstate(), np.random.get_state()[1].tolist(), [w.tolist() for w in model.get_weights()]]
    return hash(str(numbers)), id(predict), id(centred), hash(centred.__code__)
"""

TOKEN = "marzipan"
PILOT = """
import os

class Pilot:
    def __init__(self):
        self.seen = 0

    def steer(self, obs, greedy=False, token=""):
        if self.seen > 50:
            greedy = True
        u = model(obs)
        if not greedy:
            u += tf.random.normal([3], stddev=0.1)
        return tf.tanh(u)

pilot, obs = Pilot(), tf.ones((1, 4))
for _ in range(60):
    pilot.steer(obs)
    pilot.seen += 1
"""


@pytest.fixture(scope="module")
def kernel():
    with Kernel(env={"TOKEN": TOKEN}) as kernel:
        kernel.ok("%load_ext tf_hybrid_nb")
        kernel.ok(SETUP)
        yield kernel


def refusal(kernel, code):
    run = kernel.run(code)
    assert run.status == "error"
    assert not run.report["export"]["written"]
    return run.report["export"]["problems"][0]


def test_a_cell_exports_its_outermost_function_repaired_and_changes_nothing(kernel):
    before = kernel.value("state()")
    run = kernel.ok(
        "%%hybridize --export out/model --data x[:20] --labels y[:20] --metric 'lambda t, p: p.shape[1]'\n"
        "scores = predict(tf.constant(x[:8]))"
    )
    export = run.report["export"]
    assert (export["function"], export["written"], export["rows"]) == ("predict", True, 20)
    assert "repaired form" in export["notes"][0]
    assert [score["name"] for score in export["files"][0]["outputs"][0]["scores"]] == ["accuracy", "macro F1", "metric"]
    assert "saved_model.pb" in os.listdir(f"{kernel.cwd}/out/model")
    assert "`predict` is in `out/model`" in run.text
    assert (kernel.value("state()"), run.stdout, run.stderr) == (before, "", "")
    assert refusal(kernel, "%hybridize --export out/model predict(x)")["kind"] == "exists"


def test_a_line_exports_one_call(kernel):
    export = kernel.ok("%hybridize --export m.tflite --quantize float16 model(x[:2])").report["export"]
    assert (export["function"], export["format"]) == ("model", "TFLite")
    assert [file["path"] for file in export["files"]] == [None, "m.tflite"]


def test_a_branch_that_a_repair_keeps_in_the_graph_draws_nothing_and_its_state_is_listed(kernel):
    kernel.ok(PILOT)
    run = kernel.ok('%hybridize --export pilot pilot.steer(obs, True, os.environ["TOKEN"])')
    assert run.report["export"]["values_compared"]
    assert "Fixed in the graph: `greedy=True`, `token`, `self.seen=60`." in run.text
    failed = [
        kernel.run(f"%hybridize --export p {line}")
        for line in ('other(float(os.environ["TOKEN"]))', '--data {}[os.environ["TOKEN"]] other(x)')
    ]
    assert [each.status for each in failed] == ["error", "error"]
    assert TOKEN not in str([each.outputs for each in (run, *failed)])


def test_tensorflows_own_log_of_an_error_stays_out_of_the_cell(monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # under which ipykernel leaves native output alone
    with Kernel(env={"TOKEN": TOKEN, "TF_CPP_MIN_LOG_LEVEL": "0"}) as kernel:
        kernel.ok("%load_ext tf_hybrid_nb\nimport os, tensorflow as tf\ntext = tf.constant([os.environ['TOKEN']])")
        runs = [
            kernel.run(f"%hybridize --export m {call}")
            for call in ("tf.strings.to_number(text)", "tf.abs(tf.strings.to_number(text))")
        ]
        runs.append(kernel.ok("import time; os.write(2, b'still shown\\n'); time.sleep(0.5)"))
    assert all("could not correctly convert" in " ".join(run.text.split()) for run in runs[:2])
    assert "still shown" in runs[2].stderr
    assert TOKEN not in str([run.outputs for run in runs])


def test_several_candidates_need_a_name(kernel):
    body = "a = predict(tf.constant(x))\nb = other(tf.constant(x))"
    assert refusal(kernel, f"%%hybridize --export two\n{body}")["message"].startswith(
        "The cell called `predict`, `other`. Choose one with `--function NAME`."
    )
    chosen = kernel.run(f"%%hybridize --export . --function other\n{body}").report["export"]
    assert chosen["function"] == "other"


def test_an_obstacle_is_shown_at_the_users_line(kernel):
    cell = "%%hybridize --export p\ndef sort(x):\n    return tf.numpy_function(np.sort, [x], tf.float32)\nsort(x);"
    problem = refusal(kernel, cell)
    assert (problem["kind"], problem["line"]) == ("unexportable", 3)
    assert problem["execution_count"] == kernel.value("len(In) - 1")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("%%hybridize --export p\npass", "No tensor function of yours was called"),
        ("%hybridize --export p predict", "The signature comes from a call"),
        ("%hybridize --export p predict(missing)", "NameError"),
        ("%hybridize --export p --data missing predict(x)", "`--data missing` raised NameError"),
        ("%hybridize --export p --metric y predict(x)", "The metric `y` is not a function"),
    ],
)
def test_wrong_usage_is_explained(kernel, code, message):
    assert message in refusal(kernel, code)["message"]


def test_an_interrupt_leaves_no_file_and_no_process(kernel):
    before = sorted(os.listdir(kernel.cwd)), kernel.value("state()")
    run = kernel.run("%hybridize --export late predict(tf.constant(x))", interrupt_on="Validating")
    assert run.reply["ename"] == "KeyboardInterrupt"
    assert (sorted(os.listdir(kernel.cwd)), kernel.value("state()")) == before
    assert kernel.value("len(__import__('psutil').Process().children())") == 0
