"""A helper in one of the notebook's modules is repaired in a copy, where that module is named too."""

import subprocess

import pytest

from tests.cli.projects import contents, printed, write
from tf_hybrid_nb import engine
from tf_hybrid_nb.cli import workers

HELPERS = '''
import numpy as np


def rms(x):
    """Root mean square."""
    return np.sqrt(np.mean(np.square(x)))  # of all entries


def scaled(x):
    return x / rms(x)


def summed(x):
    def clipped(part):
        return np.clip(part, 0.0, 1.0)

    return float(np.sum(clipped(x)))


class Meter:
    def read(self, x):
        return self.peak(x) + 1

    def peak(self, x):
        return np.max(np.abs(x))
'''
OTHER = "import numpy as np\nimport helpers\nprint(repr(helpers.rms(np.arange(3))), 'tf' in vars(helpers))"


def notebook(imports="from helpers import rms", use="rms(error)"):
    """The helper's result feeds the update, so no split can leave it outside."""
    step = f"""
        w = tf.Variable([1.0, 2.0])

        def step(x):
            error = w * x - 1.0
            size = {use}
            w.assign_sub(0.01 * error * x / (size + 1.0))
            return tf.reduce_sum(w)
    """
    loop = "for _ in range(100):\n    total = step(tf.constant([1.0, 2.0]))\nprint(total.numpy())"
    return ["import numpy as np\nimport tensorflow as tf", imports, step, loop]


@pytest.fixture
def project(tmp_path):
    write(tmp_path, {"a.ipynb": notebook(), "helpers.py": HELPERS, "other.py": OTHER})
    return tmp_path


def assert_fixed(command, folder, *paths, graphs=("a.ipynb",), run=("a.ipynb", "other.py")):
    expected = [printed(folder / name) for name in run]
    assert command("fix", *paths).status != 2
    after = contents(folder)
    assert all(b"@tf.function\\n" in after[name] and b"step_graph" not in after[name] for name in graphs)
    assert [printed(folder / name) for name in run] == expected
    command("fix", *paths)
    assert contents(folder) == after


@pytest.mark.parametrize(
    ("imports", "use"),
    [
        ("from helpers import rms", "rms(error)"),
        ("from helpers import (\n    rms as size_of,\n)", "size_of(error) + size_of(np.ones(2))"),
        ("from helpers import *", "rms(error)"),
        ("import helpers as h", "h.rms(error)"),
        ("from helpers import scaled", "tf.abs(scaled(error))"),
        ("from helpers import Meter\nmeter = Meter()", "meter.read(error)"),
        (
            "from helpers import rms\ndef twice(x):\n    return 2 * rms(x)\nprint(repr(twice(np.ones(2))))",
            "twice(error)",
        ),
        ("from helpers import rms\nrms_tf = 2.0", "rms(error) * rms_tf"),
        ("from helpers import summed", "summed(error)"),
        ("from pack import outer", "outer(error)"),
    ],
)
def test_the_graph_calls_a_copy_and_other_callers_notice_nothing(command, project, imports, use):
    package = {"pack/__init__.py": "from .inner import outer", "pack/inner.py": "from helpers import rms\n"}
    package["pack/inner.py"] += "def outer(x):\n    return rms(x) * 2"
    write(project, {"a.ipynb": notebook(imports, use), **package})
    assert_fixed(command, project, "a.ipynb", "helpers.py", "pack")
    lines = iter((project / "helpers.py").read_text().splitlines())
    assert all(line in lines for line in HELPERS.strip().splitlines())


def test_check_shows_the_repair_under_a_key_of_its_own(command, project):
    [step] = command("check", "a.ipynb", "--format", "json").files[0]["functions"]
    assert (step["verdict"], step["suggested"], step["findings"][0]["fix"]) == ("fixable", True, "safe")
    assert step["conversion"]["edits"] == step["findings"][0]["repair"]["edits"] == []
    [addition] = step["conversion"]["across_files"]["additions"]
    assert (addition["path"], addition["line"]) == ("helpers.py", 6)
    assert addition["text"].startswith("def rms_tf(x):")
    assert "+ def rms_tf(x):" in command("check", "a.ipynb", "--format", "html").out


def test_fix_says_which_module_to_name(command, project):
    before, done = contents(project), command("fix", "a.ipynb")
    assert (done.status, contents(project)) == (1, before)
    assert "when you name `helpers.py` along with this file" in done.out


@pytest.mark.parametrize("all_at_once", [False, True])
def test_notebooks_share_a_module_that_is_fixed_itself(command, project, monkeypatch, all_at_once):
    if all_at_once:  # as with many workers, each result is ready before anything is written
        monkeypatch.setattr(workers, "in_order", lambda work, items, *_: (each for each in [*map(work, items)]))
    own = "\n\nimport tensorflow as tf\ndef own(x):\n    return tf.tanh(tf.exp(x * x + x) * 2.0 - x)\n"
    other = OTHER + "\nfor _ in range(100):\n    y = helpers.own(helpers.tf.ones(2))\nprint(y)"
    wide = notebook(use="tf.cast(rms(tf.cast(error > 0, tf.int32)), tf.float32)")
    write(project, {"b.ipynb": notebook(), "c.ipynb": wide, "helpers.py": HELPERS + own, "other.py": other})
    before, diff = contents(project), command("fix", "--diff", ".").out
    assert contents(project) == before
    notebooks = "a.ipynb", "b.ipynb", "c.ipynb"
    assert_fixed(command, project, ".", graphs=notebooks, run=(*notebooks, "other.py"))
    fixed = (project / "helpers.py").read_text()
    assert (fixed.count("def rms_tf"), fixed.count("@tf.function")) == (2, 1)

    (project / "helpers.py").write_bytes(before["helpers.py"])
    patch = "".join(f"--- {part}" for part in diff.split("--- ") if part.startswith("helpers.py"))
    subprocess.run(["git", "apply", "-p0"], input=patch.encode(), check=True)
    assert (project / "helpers.py").read_text() == fixed


@pytest.mark.parametrize(("header", "encoding"), [("# coding: latin-1\n# é", "latin-1"), ("# %%\n# é", "utf-8-sig")])
def test_a_module_keeps_its_encoding_and_line_ends(command, project, header, encoding):
    text = (header + HELPERS).replace("\n", "\r\n")
    (project / "helpers.py").write_bytes(text.encode(encoding))
    assert_fixed(command, project, "a.ipynb", "helpers.py")
    written = (project / "helpers.py").read_bytes()
    assert written.startswith(text[: text.index("def scaled")].encode(encoding))
    assert written.count(b"\n") == written.count(b"\r\n") == written.count(b"\r")


@pytest.mark.parametrize("name", ["a.ipynb", "helpers.py"])
def test_where_one_file_cannot_be_written_neither_is(command, project, name):
    (project / name).chmod(0o444)
    before, done = contents(project), command("fix", ".")
    assert (done.status, contents(project)) == (2, before)
    assert "read-only" in done.out


def test_a_module_that_is_saved_meanwhile_is_not_overwritten(command, project, monkeypatch):
    before, fix, saved = contents(project), engine.fix, [HELPERS]

    def fix_while_someone_types(*args, **kwargs):
        saved.append(saved[-1] + "# more\n")
        (project / "helpers.py").write_text(saved[-1])
        return fix(*args, **kwargs)

    monkeypatch.setattr(engine, "fix", fix_while_someone_types)
    assert "changed by another program" in command("fix", "a.ipynb", "helpers.py").out
    assert contents(project) == before | {"helpers.py": saved[-1].encode()}


def test_verify_runs_a_repair_that_adds_to_a_module(command, project):
    before, done = contents(project), command("fix", "--verify", "--diff", "a.ipynb", "helpers.py")
    assert contents(project) == before
    assert "trial of `step`: agrees" in done.err


@pytest.mark.parametrize(
    "changed",
    [
        {"helpers.py": HELPERS.replace("def rms", "KNOWN = []\n@(lambda f: KNOWN.append(f) or f)\ndef rms")},
        {"a.ipynb": ["%%writefile helpers.py" + HELPERS, *notebook()]},
        {"a.ipynb": notebook("import pack", "pack.rms(error)"), "pack.py": "from helpers import rms"},
    ],
)
def test_a_helper_that_cannot_be_copied_stays_a_blocker(command, project, changed):
    write(project, changed)
    before = contents(project)
    assert "blocked    step" in command("fix", ".").out
    assert contents(project) == before
