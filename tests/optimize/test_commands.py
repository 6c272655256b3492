import json
import os
import signal
import subprocess
import sys
import time

import pytest

from tf_hybrid_nb.cli import main
from tf_hybrid_nb.optimize import program

HELPER = """\
import tensorflow as tf

w = tf.Variable([1.0, 2.0])


def step(x):
    with tf.GradientTape() as tape:
        y = w * x
        for _ in range(10):
            y = tf.sin(y)
        loss = tf.reduce_sum(y) + tf.random.normal([])
    w.assign_sub(0.01 * tape.gradient(loss, w))
    return loss
"""
MAIN = """\
import time

import numpy as np
import tensorflow as tf

import helper

started = time.time()
for i in range(1_000_000):
    loss = helper.step(tf.constant([1.0, 2.0]))
print(f"{time.time() - started:.3f} s, loss {loss:.4f}")
np.save("weights.npy", helper.w.numpy())
"""
SIMULATOR = """\
import time

def simulate():
    time.sleep(0.01)

for _ in range(100_000):
    simulate()
"""
READING_AHEAD = """\
import threading
import time

import tensorflow as tf

reading_ahead = threading.Event()

def items():
    yield 0
    reading_ahead.set()
    time.sleep(2)

for item in tf.data.Dataset.from_generator(items, "int32").prefetch(1):
    if reading_ahead.wait():
        break
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(program, "LOOP_SECONDS", 0.3)
    return tmp_path


def test_an_hours_run_is_optimized_in_its_module_and_keeps_its_results(project, capsys):
    for name, text in {"helper.py": HELPER, "main.py": MAIN, "weights.npy": "precious"}.items():
        (project / name).write_text(text)
    assert main(["optimize", "--format", "json", "--margin", "99", "main.py"]) == 0
    (file,) = json.loads(capsys.readouterr().out)["files"]
    assert ("step", "kept") in [(it["name"], it["fate"]) for it in file["optimization"]["attempts"]]
    assert file["profile"]["functions"][0]["place"]["path"] == "helper.py"
    assert max(file["profile"]["activities"].items(), key=lambda each: each[1])[0] == "eager"
    assert "@tf.function\ndef step" in (project / "helper.py").read_text()
    assert (project / "weights.npy").read_text() == "precious"
    assert sorted(os.listdir(project)) == ["helper.py", "main.py", "weights.npy"]


def test_a_profile_names_the_simulator_that_no_graph_helps(project, capsys):
    (project / "main.py").write_text(SIMULATOR)
    assert main(["profile", "main.py"]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert "other Python" in out and "time.sleep(0.01)" in out
    assert "most of all in `simulate`. No graph helps there" in out
    assert "of 100,000 steps" in out


def test_the_wait_at_a_loops_end_counts_as_input(project, capsys):
    (project / "main.py").write_text(READING_AHEAD)
    assert main(["profile", "--format", "json", "main.py"]) == 0
    (file,) = json.loads(capsys.readouterr().out)["files"]
    (line,) = (each for each in file["profile"]["lines"] if each["name"].strip() == "break")
    assert max(line["activities"], key=line["activities"].get) == "input"


@pytest.mark.parametrize(
    ("code", "words"), [("open('data.csv')", "FileNotFoundError"), ("import os\nos.abort()", "SIGABRT")]
)
def test_a_run_that_fails_is_an_error(project, capsys, code, words):
    (project / "main.py").write_text(code)
    assert main(["optimize", "main.py"]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize("words", [["."], ["--scale", "0", "a.py"], ["--margin", "100", "a.py"], []])
def test_wrong_usage_runs_nothing(project, words):
    with pytest.raises(SystemExit, match="2"):
        main(["optimize", *words])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupt_leaves_the_files_and_no_process(project, ending):
    code = "import os, time\nopen('main.py', 'w').close()\nopen('pid', 'w').write(str(os.getpid()))\ntime.sleep(600)"
    (project / "main.py").write_text(code)
    (scratch := project / "tmp").mkdir()
    command = [sys.executable, "-m", "tf_hybrid_nb", "optimize", "main.py"]
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, preexec_fn=heed_interrupts) as process:
        mirrored = f"*/run/files{project.resolve()}/pid"
        pid = int(eventually(lambda: [text for each in scratch.glob(mirrored) if (text := each.read_text())])[0])
        process.send_signal(ending)
    assert eventually(lambda: is_gone(pid))
    assert (project / "main.py").read_text() == code


def heed_interrupts():
    """A process that a shell starts in the background ignores SIGINT, and so do its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return not state.strip() or state.strip().startswith("Z")


def eventually(ask):
    deadline = time.monotonic() + 120
    while not (answer := ask()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return answer
