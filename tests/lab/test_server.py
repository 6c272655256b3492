"""The routes of a real Jupyter server, and the process behind them."""

import asyncio
import json
import threading

import pytest
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.manager import ContentsManager
from tornado import web

from tests.cli.samples import notebook, save
from tests.lab.jupyter import Jupyter
from tf_hybrid_nb.notebook.project import Served
from tf_hybrid_nb.server import answers
from tf_hybrid_nb.server.handlers import MAX_REQUEST_BYTES, add_routes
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
    """Its contents manager has a root of its own. The server's root, where it runs too, holds a namesake."""
    home = tmp_path_factory.mktemp("server")
    with Jupyter(home, configuration={"FileContentsManager.root_dir": folder(home, "contents")}) as server:
        (server.root / "helpers.py").write_text(HELPER)
        server.root = home / "contents"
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
    trap, where_it_runs = "raise SystemExit('this ran')\n", jupyter.home / "root"
    (where_it_runs / "libcst.py").write_text(trap)
    folder(jupyter.root, "beside", helpers=HELPER + trap)
    function = step(jupyter, "beside/a.ipynb")
    (where_it_runs / "libcst.py").unlink()  # `python -m jupyterlab` itself imports from there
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


def exported(jupyter, path, source=STEP):
    save(jupyter.root / path, [source])
    status, html = jupyter.request(f"nbconvert/hybridize-html/{path}?download=true")
    assert status == 200
    return html


def test_modules_come_from_the_contents_managers_root(jupyter):
    assert step(jupyter, "a.ipynb")["verdict"] == "uncertain"
    status, posted = jupyter.request("nbconvert/hybridize-notebook", {"name": "a.ipynb", "content": notebook([STEP])})
    assert status == 200
    assert "unseen-code" in json.dumps(posted)


def test_both_exporters_are_served_under_their_names(jupyter):
    folder(jupyter.root, "exports", helpers=HELPER)
    assert "helpers.py, line 4" in exported(jupyter, "exports/a.ipynb")
    status, nb = jupyter.request("nbconvert/hybridize-notebook/exports/a.ipynb")
    assert (status, len(nb["cells"])) == (200, 2)


def test_hidden_files_are_not_quoted(jupyter):
    hidden = folder(jupyter.root, ".hidden", helpers=HELPER, pyproject="[tool.tf-hybrid-nb]\nhunter2 = 1")
    linked = folder(jupyter.root, "links")
    for name in ("helpers.py", "pyproject.toml"):
        (linked / name).symlink_to(hidden / name)
    on_the_path = f"import sys\nsys.path.append('.hidden')\n{STEP}"
    for asked in (question(".hidden/a.ipynb"), question("links/a.ipynb"), question(source=on_the_path)):
        assert check(jupyter, asked)[1]["functions"][0]["verdict"] == "uncertain"
    assert "np.mean" not in exported(jupyter, "hiding.ipynb", on_the_path)

    body = json.dumps(question(source=on_the_path)).encode()
    assert b"np.mean" in answers.answer(Question("check", body, Served(jupyter.root, hidden=True))).body


def test_with_notebooks_that_are_not_on_the_disk_modules_are_unseen(tmp_path, monkeypatch):
    monkeypatch.chdir(folder(tmp_path, "root", helpers=HELPER))
    server = ServerApp()
    server.contents_manager, server.web_app = ContentsManager(), web.Application()
    add_routes(server)
    asked = Question("check", json.dumps(question()).encode(), server.config.HybridizePreprocessor.served)
    assert json.loads(answers.answer(asked).body)["functions"][0]["verdict"] == "uncertain"


@pytest.mark.parametrize("name", ["\ud83d", "a" * 300, "/", "loop"], ids=["surrogate", "long", "root", "loop"])
def test_an_impossible_file_in_the_code_is_one_that_is_missing(jupyter, name):
    if name == "loop":
        (jupyter.root / name).symlink_to(name)
        assert step(jupyter, "loop/a.ipynb")["verdict"] == "uncertain"
    source = f"import sys\nsys.path.append({name!a})\n%run {name}\n{STEP}"
    assert check(jupyter, question(source=source))[0] == 200


@pytest.mark.parametrize("route", ["check", "fix", "silence", "rule"])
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
        (question("a" * 300 + "/a.ipynb"), "too long"),
        (question("gone/" + "é" * 200 + "/a.ipynb"), "too long"),
        (question("a/" * 5000 + "a.ipynb"), "too long"),
        (question("\ud83d/a.ipynb"), "not valid text"),
        (question("\ud83d.ipynb"), "not valid text"),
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
    asked = Question("check", json.dumps(question()).encode(), Served(tmp_path))

    async def scenario():
        abandoned = threading.Event()
        replies = asyncio.gather(*(worker.ask(asked, event) for event in (threading.Event(), abandoned)))
        await asyncio.sleep(0)
        assert not replies.done()  # both are queued, and the event loop is still ours
        abandoned.set()
        assert [answer.status for answer in await replies] == [200, 409]

        worker.stop()
        limit, worker.time_limit = worker.time_limit, 0
        assert (await worker.ask(asked, threading.Event())).status == 503
        worker.time_limit = limit
        assert (await worker.ask(asked, threading.Event())).status == 200

    try:
        asyncio.run(scenario())
    finally:
        worker.stop()
