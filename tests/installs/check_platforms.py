"""The product beside the versions in `platforms/`, in real kernels. `make compat` runs this.

It installs the last commit, not the work tree. The environments stay in build/compat for the next run.
"""

import json
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest

from tests.installs.environments import CELLS, CHECKOUT, GIT_URL, Environment
from tests.kernel import Kernel

PYTHONS = {"colab": "3.13", "kaggle": "3.12", "oldest": "3.12", "tf-keras": sys.executable}
INSTALL, SET_UP, TRAINING, STALE, EXPORT = (
    cell.source
    for cell in nbformat.read(CHECKOUT / "example_notebooks" / "quick_start.ipynb", as_version=4).cells
    if cell.cell_type == "code"
)
LONG_LOOP = CELLS[2].replace("20", "5000")


def floors():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


@dataclass
class Platform:
    name: str
    environment: Environment
    kernel: Kernel
    before: dict  # the packages' versions, before the install


@pytest.fixture(scope="module", params=PYTHONS)
def platform(request, tmp_path_factory):
    """With a kernel in which the quick start's first cell has installed the product."""
    name = request.param
    environment = Environment(tmp_path_factory.mktemp(name), CHECKOUT / "build" / "compat" / name)
    pins = Path(__file__).parent / "platforms" / f"{name}.txt"
    environment.fill(PYTHONS[name], "--requirements", pins, *(floors() if name == "oldest" else ()))
    environment.variables["TF_USE_LEGACY_KERAS"] = str(int(name == "tf-keras"))
    before = environment.versions()
    with Kernel(environment.home, environment.variables, environment.bin / "python") as kernel:
        kernel.ok(f"input = lambda prompt: {GIT_URL.removeprefix('git+')!r}", silent=True)
        installing = kernel.ok(INSTALL)
        assert "tf-hybrid-nb" in environment.versions(), installing.stdout
        kernel.ok(SET_UP)
        yield Platform(name, environment, kernel, before)


def test_the_install_changes_no_package_and_builds_no_panel(platform):
    assert platform.before.items() <= platform.environment.versions().items()
    assert not (platform.environment.venv / "share" / "jupyter" / "labextensions" / "tf-hybrid-nb").exists()


def test_the_magic_applies_a_repair_that_runs(platform):
    run = platform.kernel.ok("%%hybridize --apply\n" + TRAINING.partition("\n")[2], cell_id="training")
    assert (run.function("train_step")["verdict"], run.stderr) == ("fixable", "")
    platform.kernel.ok(run.next_input, cell_id="training")
    assert platform.kernel.value("float(loss)") < 1


def test_the_report_leaves_a_live_plot_standing(platform):
    run = platform.kernel.ok("%%hybridize\ndisplay(7)\n__import__('IPython').display.clear_output(wait=True)")
    assert run.outputs[0]["data"] == {"text/plain": "7"}


def test_the_command_and_nbconvert(platform):
    environment = platform.environment
    environment.write("batch.ipynb", *CELLS)
    assert "numpy-on-tensor" in environment.run("tf-hybrid-nb", "check", "batch.ipynb", status=1)
    assert "numpy-on-tensor" in environment.run(
        "jupyter", "nbconvert", "batch.ipynb", "--to=hybridize-html", "--stdout"
    )


def test_a_cell_is_profiled(platform):
    run = platform.kernel.ok("%%hybridize --profile\nfor _ in range(20_000):\n    tf.ones(2) + 1")
    assert run.report["profile"]["activities"]["eager"] > 0.5


def test_a_benchmark(platform):
    trial = platform.kernel.ok(TRAINING, cell_id="training").function("train_step")["trial"]
    assert (trial["outcome"], trial["speedup"] > 1) == ("agrees", True)


def test_the_guard(platform):
    assert "Stale trace: `is_outside`" in platform.kernel.ok(STALE).stderr


def test_exports(platform):
    [file] = platform.kernel.ok(EXPORT).report["export"]["files"]
    assert file["runtime"] == ("ai_edge_litert" if "ai-edge-litert" in platform.before else "tensorflow")
    assert platform.kernel.ok(EXPORT.replace(".tflite", "")).report["export"]["written"]


@pytest.mark.parametrize("command", [["fix", "--verify"], ["optimize"]], ids=" ".join)
def test_a_command_that_runs_the_notebook(platform, command):
    environment = platform.environment
    environment.write("slow.ipynb", *CELLS[:2], LONG_LOOP)
    said = environment.run("tf-hybrid-nb", *command, "slow.ipynb")
    assert "tf.function" in (environment.home / "slow.ipynb").read_text(), said


def test_the_command_profiles(platform):
    platform.environment.write("slow.ipynb", *CELLS[:2], LONG_LOOP)
    [file] = json.loads(platform.environment.run("tf-hybrid-nb", "profile", "--format=json", "slow.ipynb"))["files"]
    assert file["profile"]["activities"]["eager"] > 0.5


def test_the_magic_optimizes(platform):
    environment = platform.environment
    with Kernel(environment.home, environment.variables, environment.bin / "python") as kernel:
        kernel.ok("%load_ext tf_hybrid_nb")
        run = kernel.ok("\n".join(["%%hybridize --optimize", *CELLS[:2], LONG_LOOP]))
    assert ("@tf.function" in run.next_input, run.stderr) == (True, "")
