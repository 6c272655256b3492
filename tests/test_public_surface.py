"""What the manual makes public. A release may add to these lists, and never takes from them."""

import dataclasses
import inspect
import json
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import tf_hybrid_nb
from tf_hybrid_nb import cli, settings
from tf_hybrid_nb.batch import HybridizePreprocessor
from tf_hybrid_nb.magic import options
from tf_hybrid_nb.render.bundle import REPORT_TYPE
from tf_hybrid_nb.report import Trial
from tf_hybrid_nb.testing import assert_hybridizable

ROOT = Path(__file__).parents[1]
FILE_OPTIONS = "--format --select --ignore --exclude --fuse --jobs text json sarif github html"
RULES = """eager-switch keras-call-in-loop remade-in-loop
analysis-limit array-method branch-mismatch builtin-on-tensor callback-capture dataclass-boundary
discarded-write dtype-mismatch eager-only-call format-tensor frozen-clock frozen-input frozen-random
keras-tensor-argument library-on-tensor list-in-tensor-loop loop-variable-change lost-mask lost-static-shape
numeric-condition numpy-on-tensor outer-tape outside-effect pruned-operation python-print python-state repeated-seed
result-type retracing stale-capture temporary-receiver tensor-as-constant tensor-as-index tensor-assert tensor-break
tensor-iteration tensor-recursion tensor-to-numpy traced-branch try-around-tensors type-test unbuilt-model
unconverted-condition unseen-code unsupported-argument variable-creation xla-unsupported zero-gradient"""
PLACE = "cell line column end_line end_column"
SCRIPT = """\
import numpy as np
import tensorflow as tf

w = tf.Variable(tf.ones([4]))
rate = 0.1

def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(w * x / np.mean(x)))
    w.assign_sub(rate * tape.gradient(loss, w))
    return loss

for _ in range(100):
    step(tf.ones([4]))
    rate *= 0.99

for _ in range(1000):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(tf.tanh(w) - 0.5))
    w.assign_sub(0.1 * tape.gradient(loss, w))

# %%
def broken(:
"""


def missing(wanted, present):
    return set(wanted.split()) - set(present)


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ([], "--version check fix rule"),
        (["check"], FILE_OPTIONS),
        (["fix"], f"{FILE_OPTIONS} --all --unsafe-fixes --diff --verify --kernel --timeout"),
    ],
)
def test_commands_and_their_options(command, wanted, capsys):
    with pytest.raises(SystemExit):
        cli.main([*command, "--help"])
    assert not missing(wanted, capsys.readouterr().out.translate(str.maketrans("[]{},", "     ")).split())


def test_the_magics_options():
    wanted = """--help --no-run --call --diff --apply --unsafe-fixes --fuse --verify --benchmark --xla --budget
    --allow-side-effects --rtol --atol --export --function --data --labels --metric --quantize --force"""
    assert not missing(wanted, options.parser().format_help().replace(",", " ").split())
    assert REPORT_TYPE == "application/vnd.tf-hybrid-nb.report+json"


def test_rule_ids(capsys):
    cli.main(["rule"])
    assert not missing(RULES, [line.split()[0] for line in capsys.readouterr().out.splitlines()])


def test_settings(tmp_path):
    table = '[tool.tf-hybrid-nb]\nselect = ["retracing"]\nignore = ["python-print"]\nexclude = ["old/"]\n'
    (tmp_path / "pyproject.toml").write_text(table)
    loaded = settings.load(tmp_path, RULES.split())
    assert (loaded.select, loaded.ignore, loaded.exclude) == ({"retracing"}, {"python-print"}, ("old/",))
    (schema,) = (ROOT / "labextension" / "schema").glob("*.json")
    assert not missing("underlines analyseWhileTyping fuse ignore", json.loads(schema.read_text())["properties"])


def test_json_keys(tmp_path, capsys):
    (tmp_path / "train.py").write_text(SCRIPT)
    cli.main(["check", "--format", "json", str(tmp_path)])
    report = json.loads(capsys.readouterr().out)
    assert report["schema"] == 1
    (file,) = report["files"]
    (function,) = file["functions"]
    finding = next(each for each in function["findings"] if each["related"])
    restructuring = file["restructurings"][0]
    assert not missing("path error functions restructurings note skipped unfused slow_paths left_eager", file)
    assert not missing(
        f"name {PLACE} decorated verdict suggested trial findings notes conversion example_call", function
    )
    assert not missing(f"rule message fix {PLACE} via related effect excerpt repair", finding)
    assert not missing(f"{PLACE} message", finding["related"][0])
    assert not missing(f"{PLACE} reason", file["skipped"][0])
    assert not missing(f"kind name message {PLACE} repair trial", restructuring)
    assert not missing("summary safety changes notes edits", restructuring["repair"])
    assert not missing("index start end text", restructuring["repair"]["edits"][0])
    assert not missing("outcome message device speedup", [field.name for field in dataclasses.fields(Trial)])


def test_python_names():
    wanted = "fn path examples data labels metrics quantize force rtol atol unsafe_fixes allow_side_effects"
    assert list(inspect.signature(tf_hybrid_nb.export).parameters)[: len(wanted.split())] == wanted.split()
    assert issubclass(tf_hybrid_nb.ExportError, Exception)
    assert list(inspect.signature(assert_hybridizable).parameters) == ["fn", "args", "kwargs"]
    traits = HybridizePreprocessor.class_trait_names(config=True)
    assert not missing("fix unsafe_fixes fuse verify timeout kernel", traits)


def test_entry_points_and_hooks():
    for name in ("hybridize-html", "hybridize-notebook"):
        assert inspect.isclass(entry_points(group="nbconvert.exporters")[name].load())
    assert entry_points(group="console_scripts")["tf-hybrid-nb"].load() is cli.main
    assert not missing("tf-hybrid-nb-check tf-hybrid-nb-fix", (ROOT / ".pre-commit-hooks.yaml").read_text().split())
