"""One page serves all tests of a file, because loading it is what takes the time."""

import pytest

from tests.lab.browser import Lab, chromium
from tests.lab.jupyter import Jupyter


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    with Jupyter(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_lab(browser, jupyter):
    lab = Lab(browser, jupyter)
    lab.visit("lab")
    return lab


@pytest.fixture
def lab(shared_lab):
    yield shared_lab
    shared_lab.page.unroute_all(behavior="ignoreErrors")
    if shared_lab.dialog.count():
        shared_lab.page.keyboard.press("Escape")
    shared_lab.close_notebooks()
    shared_lab.command("tf-hybrid-nb:open")
