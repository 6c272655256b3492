"""Where the user's modules are looked for."""

import subprocess
import sys

import pytest

from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document

HELPER = "def double(x):\n    return x + x\n"
STEP = "import tensorflow as tf\ndef step(x):\n    return double(tf.square(x))\nstep(tf.ones(2))"
IMPORTS = "import os, sys\nfrom pathlib import Path"


@pytest.fixture
def project(tmp_path):
    for folder in ("notebooks", "lib"):
        (tmp_path / folder).mkdir()
    (tmp_path / "lib/helpers.py").write_text(HELPER)
    return tmp_path


def verdict(folder, *cells, root=None):
    document = Document(tuple(Cell(each, n) for n, each in enumerate((*cells, STEP), 1)), folder=folder, root=root)
    return engine.check(document).functions[0].verdict


@pytest.mark.parametrize(
    "cells",
    [
        ["sys.path.append('../lib')"],
        ["sys.path.insert(0, os.path.abspath('../lib'))"],
        ["sys.path += [os.path.join(os.pardir, 'lib')]"],
        ["sys.path.append(str(Path('..') / 'lib'))"],
        ["sys.path.extend([str(Path.cwd().parent / 'lib')])"],
        ["sys.path.append(os.path.dirname(os.getcwd()) + '/lib')"],
        ["ROOT = Path().resolve().parents[0]", "sys.path.append(f'{ROOT}/lib')"],
        ["lib = os.path.abspath(os.path.join('..', 'lib'))\nif lib not in sys.path:\n    sys.path.append(lib)"],
        ["from sys import path\npath.append('../lib')"],
    ],
)
def test_a_folder_that_is_added_to_the_path_is_searched(project, cells):
    cells = [IMPORTS, *cells, "from helpers import double"]
    subprocess.run([sys.executable, "-c", "\n".join(cells)], cwd=project / "notebooks", check=True)
    assert verdict(project / "notebooks", *cells) == "ready"
    assert verdict(project / "notebooks", IMPORTS, cells[-1]) == "uncertain"


def test_an_inserted_folder_comes_before_the_notebooks_own(project):
    (project / "notebooks/helpers.py").write_text("def double(x):\n    return x.numpy().tobytes()\n")
    for how, is_ready in (("insert(0, ", True), ("append(", False)):
        found = verdict(project / "notebooks", IMPORTS, f"sys.path.{how}'../lib')", "from helpers import double")
        assert (found == "ready") == is_ready


def test_a_src_layout_is_searched(project):
    (project / "pyproject.toml").touch()
    (project / "src").mkdir()
    (project / "lib").rename(project / "src/package")
    assert verdict(project / "notebooks", "from package.helpers import double") == "ready"


def test_nothing_outside_the_root_is_read(project):
    (project / "src").symlink_to("lib")
    (project / "notebooks/linked").symlink_to("../lib")
    cells = IMPORTS, "sys.path += ['../lib', 'linked']", "from helpers import double"
    assert verdict(project / "notebooks", *cells, root=project / "notebooks") == "uncertain"
