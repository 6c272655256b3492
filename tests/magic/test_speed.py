"""`--profile` and `--optimize` in a real kernel."""

import pytest

SIMULATION = """%%hybridize --profile
import time
def simulate():
    time.sleep(0.01)  # <b>
for _ in range(60):
    simulate()
print("done")
"result\""""
TRAINING = """\
for i in range(1_000_000):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.sin(tf.sin(tf.sin(w))) - 0.5))
    w.assign_sub(0.01 * tape.gradient(loss, w))
    history.append(float(loss) if i % 2 else 0.0)
"""


def test_a_profiled_cell_runs_as_usual_and_shows_its_heat(kernel):
    run = kernel.ok(SIMULATION)
    assert (run.stdout, run.result) == ("done\n", "'result'")
    profile = run.report["profile"]
    assert [(each["place"]["line"], each["share"] > 0.5) for each in profile["functions"]] == [(3, True)]
    assert {4, 6} <= {each["place"]["line"] for each in profile["lines"]}
    assert "other Python" in run.text and "&lt;b&gt;" in run.html and "<b>\n" not in run.html


def test_an_interrupted_cell_still_gets_its_profile(kernel):
    run = kernel.run(
        "%%hybridize --profile\nimport time\ntime.sleep(0.3)\nprint('go')\ntime.sleep(99)", interrupt_on="go"
    )
    assert run.status == "error"
    assert run.report["profile"]["activities"] == {"python": pytest.approx(1)}


def test_optimize_replaces_the_cell_and_leaves_the_kernel_alone(kernel):
    kernel.ok("import tensorflow as tf\nw = tf.Variable([1.0, 2.0])\nhistory = []")
    run = kernel.ok(f"%%hybridize --optimize --timeout 5\n{TRAINING}")
    assert run.next_input.startswith("@tf.function\ndef train_step(")
    assert run.report["optimization"]["attempts"][0]["fate"] == "kept"
    assert "+ @tf.function" in run.text
    assert kernel.value("(w.numpy().tolist(), history)") == ([1.0, 2.0], [])


@pytest.mark.parametrize("options", ["--optimize --verify", "--profile --apply", "--optimize --scale -1"])
def test_options_that_do_not_go_together_run_nothing(kernel, options):
    run = kernel.run(f"%%hybridize {options}\nprint('ran')")
    assert run.status == "error" and not run.stdout
