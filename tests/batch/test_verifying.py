import json

import nbformat

from tests.cli.samples import IMPORTS, STEP, dumped, notebook, save
from tf_hybrid_nb.batch import HybridizePreprocessor
from tf_hybrid_nb.cli import main

# Only a trial can tell: a graph turns `log(1 + x)` into `log1p(x)`, which keeps what eager rounding loses.
LOST_EAGERLY = """\
def loss_step(logits, labels):
    with tf.GradientTape() as tape:
        tape.watch(logits)
        loss = tf.reduce_sum(tf.square(logits - labels))
    return tf.math.log(1 + loss * 1e-12) * 1e12, tape.gradient(loss, logits)

for _ in range(2000):
    loss_step(tf.constant([[60.0, -60.0]]), tf.constant([[0.0, 1.0]]))"""
# So many small operations that the graph wins by far, however busy the machine is.
MANY_OPS = STEP.replace("w * x", "tf.sin(" * 10 + "w * x" + ")" * 10)
NEVER_CALLED = STEP.partition("\n\n")[2].replace("step", "late_step") + "\n\nfor _ in range(2000):\n    late_step(w)"
ENDLESS = "while True:\n    step(tf.constant([1.0, 2.0]))"


def test_only_what_agrees_on_the_notebooks_own_calls_is_written(tmp_path, capsys):
    rest = [LOST_EAGERLY, "open('missing.csv')", "open('ran-on', 'w')", NEVER_CALLED]
    loop = "for _ in range(400):\n    step(tf.constant([1.0, 2.0]))"
    path = save(tmp_path / "a.ipynb", [IMPORTS, MANY_OPS, loop, *rest])
    assert main(["fix", "--verify", "--format", "json", str(path)]) == 1
    out, err = capsys.readouterr()
    functions = json.loads(out)["files"][0]["functions"]
    assert [(each["name"], each["trial"]["outcome"], each["verdict"]) for each in functions] == [
        ("step", "agrees", "ready"),
        ("loss_step", "differs", "blocked"),
        ("late_step", "not-run", "ready"),
    ]
    assert functions[0]["trial"]["speedup"] > 0
    assert "the run stopped in cell 5: it raised FileNotFoundError" in err
    assert path.read_text() == dumped(notebook([IMPORTS, MANY_OPS.replace("def", "@tf.function\ndef"), loop, *rest]))
    assert not (tmp_path / "ran-on").exists()


def test_without_fix_the_preprocessor_only_reports_the_trial(tmp_path):
    nb = nbformat.reads(dumped(notebook([IMPORTS, STEP, ENDLESS.replace("while True", "for _ in range(50)")])), 4)
    nb, _ = HybridizePreprocessor(verify=True).preprocess(nb, {"metadata": {"path": str(tmp_path)}})
    assert nb.cells[2].source == STEP
    assert "agrees" in nb.cells[2].outputs[-1].data["text/plain"].lower()


def test_the_preprocessor_optimizes_and_its_summary_shows_the_result(tmp_path):
    nb = nbformat.reads(dumped(notebook([IMPORTS, MANY_OPS, ENDLESS])), 4)
    preprocessor = HybridizePreprocessor(optimize=True, timeout=5, scale=100)
    nb, _ = preprocessor.preprocess(nb, {"metadata": {"path": str(tmp_path)}})
    assert "@tf.function" in nb.cells[2].source
    assert "It agrees with the original." in nb.cells[0].outputs[0].data["text/html"]


def test_nothing_runs_without_verify_or_without_a_rewrite_to_try(tmp_path):
    mark = f"open({str(tmp_path / 'ran')!r}, 'w')"
    path = save(tmp_path / "a.ipynb", [mark, IMPORTS, STEP, ENDLESS])
    HybridizePreprocessor(fix=True).preprocess(nbformat.read(path, 4), {})
    assert [main([*words, str(path)]) for words in (["check"], ["fix"], ["fix", "--verify"])] == [1, 0, 0]
    assert not (tmp_path / "ran").exists()
