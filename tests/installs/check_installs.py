"""Each way of installing, into a new environment outside the checkout. `make dist-check` builds dist/ and runs this.

The Git URL installs the last commit, not the work tree.
"""

import json
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.installs.environments import CELLS, CHECKOUT, GIT_URL, Environment
from tests.lab.browser import Lab, button, chromium
from tests.lab.jupyter import Jupyter


@pytest.fixture(scope="module", params=["wheel", "sdist", "git"])
def installed(request, tmp_path_factory):
    if request.param == "git":
        url = GIT_URL
    else:
        [file] = CHECKOUT.glob("dist/*.whl" if request.param == "wheel" else "dist/*.tar.gz")
        url = file.as_uri()
    environment = Environment(tmp_path_factory.mktemp(request.param))
    environment.fill(sys.executable, f"tf-hybrid-nb[all] @ {url}")
    location = environment.run("python", "-c", "import tf_hybrid_nb; print(tf_hybrid_nb.__file__)")
    assert Path(location.strip()).is_relative_to(environment.home)
    yield environment
    shutil.rmtree(environment.home)


def test_command(installed):
    installed.write("command.ipynb", *CELLS)
    report = json.loads(installed.run("tf-hybrid-nb", "check", "--format", "json", "command.ipynb", status=1))
    assert report["files"][0]["functions"][0]["verdict"] == "fixable"
    assert "numpy-on-tensor" in installed.run("tf-hybrid-nb", "check", "--format", "html", "command.ipynb", status=1)
    installed.run("tf-hybrid-nb", "fix", "command.ipynb")
    assert "@tf.function" in (installed.home / "command.ipynb").read_text()


def test_preprocessor(installed):
    installed.write("batch.ipynb", *CELLS)
    assert "numpy-on-tensor" in installed.run("jupyter", "nbconvert", "batch.ipynb", "--to=hybridize-html", "--stdout")


def test_magic(installed):
    installed.write("magic.ipynb", "%load_ext tf_hybrid_nb", *CELLS[:2], "%%hybridize --verify\n" + CELLS[2])
    executed = installed.run("jupyter", "nbconvert", "magic.ipynb", "--to=notebook", "--execute", "--stdout")
    shown = {
        kind: data for out in json.loads(executed)["cells"][-1]["outputs"] for kind, data in out.get("data", {}).items()
    }
    assert shown["application/vnd.tf-hybrid-nb.report+json"]["functions"][0]["trial"]["outcome"] == "agrees"


def test_panel(installed):
    with Jupyter(installed.home, python=installed.bin / "python") as jupyter, chromium() as browser:
        lab = Lab(browser, jupyter)
        lab.visit("lab")
        lab.open(*CELLS)
        lab.expect_underlined("np.mean(x)")
        button(lab.row("step"), "Convert").click()
        expect(lab.panel).to_contain_text("Changed cell 2")
        assert lab.sources[1].startswith("@tf.function")
