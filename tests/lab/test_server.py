"""The routes of a real Jupyter server, and the process behind them."""

import asyncio
import json
import threading

import pytest

from tests.lab.jupyter import Jupyter
from tf_hybrid_nb.server.handlers import MAX_REQUEST_BYTES
from tf_hybrid_nb.server.worker import Question, Worker

HELPER = "import numpy as np\n\ndef scale(x):\n    return np.mean(x)\n"
STEP = """import tensorflow as tf
from helpers import scale

def step(x):
    return tf.square(x) / scale(x)

for _ in range(100):
    step(tf.ones(3))"""


def question(path="a.ipynb", source=STEP, **options):
    return {"path": path, "cells": [{"number": 2, "source": source}], **options}


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    with Jupyter(tmp_path_factory.mktemp("server")) as server:
        yield server


def check(jupyter, body, **options):
    return jupyter.request("tf-hybrid-nb/check", body, **options)


def step(jupyter, path):
    status, report = check(jupyter, question(path))
    assert status == 200, report
    return report["functions"][0]


def folder(parent, name, **files):
    (parent / name).mkdir()
    for file, text in files.items():
        (parent / name / f"{file}.{'toml' if file == 'pyproject' else 'py'}").write_text(text)
    return parent / name


def test_a_module_beside_the_notebook_is_followed_and_nothing_is_run(jupyter):
    trap = "raise SystemExit('this ran')\n"
    (jupyter.root / "libcst.py").write_text(trap)
    folder(jupyter.root, "beside", helpers=HELPER + trap)
    function = step(jupyter, "beside/a.ipynb")
    assert (function["name"], function["cell"]) == ("step", 2)
    [finding] = function["findings"]
    assert (finding["rule"], finding["path"], finding["line"]) == ("numpy-on-tensor", "beside/helpers.py", 4)


def test_a_repair_that_adds_to_a_module_gives_the_panel_nothing_to_apply(jupyter):
    folder(jupyter.root, "added", helpers=HELPER)
    repair = step(jupyter, "added/a.ipynb")["conversion"]
    assert (repair["edits"], repair["across_files"]["additions"][0]["path"]) == ([], "added/helpers.py")
    assert jupyter.request("tf-hybrid-nb/fix", question("added/a.ipynb", only=["step"]))[1]["edits"] == []


def test_pyproject_is_obeyed(jupyter):
    folder(jupyter.root, "quiet", helpers=HELPER, pyproject="[tool.tf-hybrid-nb]\nignore = ['numpy-on-tensor']")
    assert step(jupyter, "quiet/a.ipynb")["findings"] == []
    folder(jupyter.root, "misspelt", pyproject="[tool.tf-hybrid-nb]\nignor = []")
    status, answer = check(jupyter, question("misspelt/a.ipynb"))
    assert status == 400
    assert "Did you mean `ignore`?" in answer["message"]


def test_nothing_outside_the_root_is_read(jupyter):
    outside = folder(jupyter.home, "outside", helpers=HELPER)
    (jupyter.home / "pyproject.toml").write_text("[tool.tf-hybrid-nb]\nreading-this-would-fail = 1")
    (jupyter.root / "linked-folder").symlink_to(outside)
    (folder(jupyter.root, "linked-file") / "helpers.py").symlink_to(outside / "helpers.py")
    for path in ("linked-folder/a.ipynb", "linked-file/a.ipynb"):
        assert step(jupyter, path)["verdict"] == "uncertain"
    for path in ("../outside/a.ipynb", str(outside / "a.ipynb")):
        assert check(jupyter, question(path)) == (400, {"message": "`path` must name a place below the server's root."})


@pytest.mark.parametrize("route", ["check", "fix", "rule"])
def test_every_route_needs_the_token(jupyter, route):
    past_the_xsrf_check = {"Cookie": "_xsrf=abcd", "X-XSRFToken": "abcd"}
    status, answer = jupyter.request(f"tf-hybrid-nb/{route}", question(), headers=past_the_xsrf_check)
    assert (status, answer["message"]) == (403, "Forbidden")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (b"{", "not JSON"),
        (b"\xff", "not JSON"),
        ([], "`path`"),
        ({"path": "a.ipynb"}, "`cells`"),
        (question(source=None), "`source`"),
        (question(ignore=["numpy-on-tensors"]), "Did you mean `numpy-on-tensor`?"),
    ],
)
def test_a_bad_request_is_told_its_fault(jupyter, body, complaint):
    status, answer = check(jupyter, body)
    assert status == 400
    assert complaint in answer["message"]


def test_an_oversized_request_is_refused(jupyter):
    status, answer = check(jupyter, question(source="#" * MAX_REQUEST_BYTES))
    assert status == 413
    assert "5 MB" in answer["message"]


def test_half_typed_code_and_half_an_emoji_are_answered(jupyter):
    status, report = check(jupyter, question(source="import tensorflow as tf\ndef step(x:  # \ud83d"))
    assert status == 200
    assert [skipped["cell"] for skipped in report["skipped"]] == [2]


def test_the_worker_drops_abandoned_questions_and_outlives_its_time_limit(tmp_path):
    worker = Worker()
    asked = Question("check", json.dumps(question()).encode(), str(tmp_path))

    async def scenario():
        abandoned = threading.Event()
        answers = asyncio.gather(*(worker.ask(asked, event) for event in (threading.Event(), abandoned)))
        await asyncio.sleep(0)
        assert not answers.done()  # both are queued, and the event loop is still ours
        abandoned.set()
        assert [answer.status for answer in await answers] == [200, 409]

        worker.stop()
        limit, worker.time_limit = worker.time_limit, 0
        assert (await worker.ask(asked, threading.Event())).status == 503
        worker.time_limit = limit
        assert (await worker.ask(asked, threading.Event())).status == 200

    try:
        asyncio.run(scenario())
    finally:
        worker.stop()
