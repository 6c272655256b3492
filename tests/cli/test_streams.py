"""The command as a shell runs it: with pipes that close, other encodings, and Ctrl+C."""

import os
import subprocess
import sys

import pytest

from tests.cli.samples import CONVERTED, NUMPY, READY, save, script

COMMAND = [sys.executable, "-m", "tf_hybrid_nb"]
UNBUFFERED = {"PYTHONUNBUFFERED": "1"}


def run(folder, *words, env=UNBUFFERED, command=COMMAND, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*command, *words], cwd=folder, env=os.environ | env, **options)


@pytest.fixture
def unread():
    """A pipe whose reader has gone."""
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_fix_finishes_when_nobody_reads_and_check_stops_quietly(tmp_path, unread):
    paths = [save(tmp_path / f"{number}.ipynb", READY) for number in range(3)]
    done = run(tmp_path, "check", ".", stdout=unread)
    assert (done.returncode, done.stderr) == (141, b"")
    assert run(tmp_path, "fix", ".", "--format", "json", stdout=unread, stderr=unread).returncode == 0
    assert all("@tf.function" in path.read_text() for path in paths)


def test_closed_streams_leave_the_status(tmp_path):
    save(tmp_path / "a.py", READY)
    closed = ["sh", "-c", '"$@" >&- 2>&-', "sh", *COMMAND]
    assert run(tmp_path, "fix", "a.py", command=closed).returncode == 0
    assert (tmp_path / "a.py").read_text() == script(CONVERTED)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_report_that_does_not_fit_the_disk_is_an_error(tmp_path):
    with open("/dev/full", "w") as full:
        done = run(tmp_path, "rule", stdout=full, env={"PYTHONUNBUFFERED": ""})
    assert done.returncode == 2
    assert done.stderr.decode().splitlines() == [
        "tf-hybrid-nb: error: the report could not be written: [Errno 28] No space left on device"
    ]


@pytest.mark.parametrize("module", ["argparse", "tf_hybrid_nb.rules"])
def test_an_interrupt_during_start_up_is_one_line(tmp_path, module):
    program = f"""\
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Interrupter:
    def find_spec(name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Interrupter)
from tf_hybrid_nb.cli import main
sys.exit(main())"""
    done = run(tmp_path, "check", ".", command=[sys.executable, "-c", program])
    assert (done.returncode, done.stderr) == (130, b"tf-hybrid-nb: interrupted\n")


def test_a_patch_applies_whatever_the_encodings(tmp_path):
    def contents(sources):
        text = script(sources).replace("def step(x):", "def step(x):  # é").replace("2.0])\n", "2.0])  # ü\n")
        return {
            "plain é.py": (text + "# 漢\n").replace("# é", "# 漢é").encode(),
            "marked.py": text[text.index("import") :]
            .replace("\n\n# %%\n", "; ")
            .replace("; for", "\nfor")
            .encode("utf-8-sig"),
            'old"one.py': ("# coding: latin-1\n" + text).replace("\n", "\r\n").encode("latin-1"),
        }

    for name, data in contents(READY).items():
        (tmp_path / name).write_bytes(data)
    patch = run(tmp_path, "fix", "--diff", ".", env={"PYTHONIOENCODING": "cp1252"}).stdout
    subprocess.run(["git", "apply", "-p0"], input=patch, cwd=tmp_path, check=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == contents(CONVERTED)


def test_names_after_two_dashes_are_files(command, tmp_path):
    for name in ("-odd.py", "--fuse.py", "plain.py"):
        save(tmp_path / name, NUMPY)
    done = run(tmp_path, "check", "plain.py", "--jobs", "1", "--", "-odd.py", "--fuse.py")
    assert b"3 files: 3 findings" in done.stdout
