"""Without `--all`, `check` tells only what a user would act on, best first."""

import json
import re

import pytest

from tests.cli.samples import IMPORTS, READY, save

AGENT = """
net = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(4), tf.keras.layers.Dense(2)])
opt, memory = tf.keras.optimizers.SGD(), []

def act(state):
    return int(np.argmax(tf.nn.softmax(net(state[None]) * 2.0)[0]))

def replay():
    batch = np.array([memory[each] for each in np.random.randint(len(memory), size=8)])
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(net(batch) - 1.0))
    opt.apply_gradients(zip(tape.gradient(loss, net.trainable_weights), net.trainable_weights))

def main():
    for step in range(500):
        memory.append(np.random.rand(2).astype("float32"))
        print(act(memory[-1]))
        replay()

main()"""
BUILDS_AND_PLOTS = """
import matplotlib.pyplot as plt

def block(x, width):
    return tf.nn.relu(tf.keras.layers.Dense(width)(x) * 2.0 + 1.0)

def show(x):
    plt.imshow(tf.nn.sigmoid(tf.nn.relu(x * 2.0 + 1.0) - 0.5) * 255.0)

for width in (3, 4, 5):
    show(block(tf.ones([2, 2]), width))"""
FAULTY_GRAPH = "@tf.function\ndef scale(x):\n    return x * np.random.rand()\n\nscale(tf.ones([2]))"


@pytest.fixture
def checked(command, tmp_path):
    return lambda sources, *options: command("check", save(tmp_path / "a.ipynb", sources), *options)


def test_an_agent_gets_its_two_hot_places_with_the_better_first(checked):
    out = checked([IMPORTS, AGENT]).out
    assert re.findall(r"(?m)^\S.*?: \w+\[[\w-]+\].*?`(replay|act)", out)[0] == "replay"
    assert "`main`" not in out
    assert re.search(r"Left out: \d+ findings", out)


@pytest.mark.parametrize("options", [["--all"], ["--select", "python-print"]])
def test_all_and_select_show_the_rest(checked, options):
    out = checked([IMPORTS, AGENT], *options).out
    assert "[python-print]" in out
    assert "Left out" not in out


@pytest.mark.parametrize("form", ["text", "sarif", "github", "json"])
def test_builders_and_plots_do_not_fail_a_run(checked, form):
    sources = [IMPORTS, BUILDS_AND_PLOTS]
    assert checked(sources, "--format", form).status == 0
    assert checked(sources, "--format", form, "--all").status == 1


def test_the_json_stays_complete(checked):
    [file] = json.loads(checked([IMPORTS, BUILDS_AND_PLOTS], "--format", "json").out)["files"]
    findings = [finding for function in file["functions"] for finding in function["findings"]]
    assert findings
    assert not any(finding["shown"] for finding in findings)


def test_a_fault_in_a_graph_comes_first_and_says_how_to_silence_it(checked):
    out = checked([IMPORTS, AGENT, FAULTY_GRAPH]).out
    assert "error[frozen-random]" in out.splitlines()[0]
    assert "# hybridize: ignore[frozen-random]" in out


def test_a_fault_in_what_a_dataset_maps_is_told(checked):
    mapped = FAULTY_GRAPH.replace("@tf.function\n", "").replace("scale(tf.ones([2]))", "")
    out = checked([IMPORTS, mapped, "tf.data.Dataset.from_tensors(tf.ones([2])).map(scale)"]).out
    assert "[frozen-random]" in out


def test_a_function_with_a_silenced_finding_says_why_it_stays(checked):
    step = READY[1].replace("    return loss", "    print(loss)  # hybridize: ignore[python-print]\n    return loss")
    assert "`fix` leaves it alone, since a finding is silenced" in checked([READY[0], step, READY[2]]).out


def test_a_fix_that_only_all_applies_says_so(checked):
    out = checked([IMPORTS, "def total(x):\n    return np.sum(x * 2.0)\n\ntotal(tf.ones([2]))"], "--all").out
    assert "fix, which `fix --all` applies." in out


def test_a_module_that_does_not_parse_is_named(checked, tmp_path):
    (tmp_path / "helpers.py").write_text("def broken(:\n")
    out = checked([IMPORTS, "from helpers import broken"]).out
    assert re.search(r"helpers\.py:1:1: note\[skipped-code\]: this module does not parse", out)


def test_a_builtin_is_not_blamed_for_what_it_reads(checked):
    out = checked([IMPORTS, AGENT], "--all").out
    assert "`len` changes" not in out
