"""The magics with the real analyser, repairs and TensorFlow, in one kernel."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SET_UP = """\
import numpy as np
import tensorflow as tf
w = tf.Variable(tf.ones((3, 3)))
x = tf.ones((2, 3))
"""
HELPERS = """\
def squash(h):
    return np.tanh(h)

def layer(h):
    return squash(tf.matmul(h, w))
"""
STEP = """\
def step(h):
    return tf.reduce_sum(tf.nn.relu(tf.matmul(layer(h), w)) * 2.0 + 1.0)

for _ in range(3):
    y = step(x)
"""
CLEAN_HELPERS = HELPERS.replace("np.tanh", "tf.tanh")
NOISY_HELPERS = HELPERS.replace("np.tanh(h)", "h + np.random.normal(size=3)")


@pytest.fixture
def kernel(shared_kernel):
    shared_kernel.reset()
    shared_kernel.ok(SET_UP)
    shared_kernel.ok("%load_ext tf_hybrid_nb")
    return shared_kernel


@pytest.fixture
def pyproject(kernel):
    path = Path(kernel.cwd) / "pyproject.toml"
    yield path
    path.unlink()


def test_a_blocker_two_helpers_away_is_quoted_with_its_chain(kernel):
    count = kernel.ok(HELPERS).reply["execution_count"]
    run = kernel.ok(f"%%hybridize\n{STEP}")
    [step] = run.report["functions"]
    [finding] = step["findings"]
    assert (step["verdict"], step["line"], finding["via"]) == ("fixable", 2, ["step", "layer", "squash"])
    assert [finding[key] for key in ("cell", "execution_count", "line", "column")] == [None, count, 2, 12]
    assert f"step → layer → squash (In [{count}], line 2)" in run.text


@pytest.mark.parametrize("cell_id", ["helpers", None])
def test_the_verdict_follows_an_edit_of_a_helper(kernel, cell_id):
    kernel.ok(HELPERS, cell_id=cell_id)
    kernel.ok(STEP, cell_id=cell_id and "step")
    for helpers, verdict in ((CLEAN_HELPERS, "ready"), (HELPERS, "fixable")):
        kernel.ok(helpers, cell_id=cell_id)
        run = kernel.ok("%hybridize")
        assert sorted(function["name"] for function in run.report["functions"]) == ["layer", "squash", "step"]
        assert run.function("step")["verdict"] == verdict


def test_a_helper_redefined_in_another_cell_after_the_last_call_counts(kernel):
    kernel.ok(CLEAN_HELPERS, cell_id="a")
    kernel.ok(STEP, cell_id="b")
    kernel.ok("def squash(h):\n    return np.tanh(h)", cell_id="c")
    assert kernel.ok("%hybridize").function("step")["verdict"] == "fixable"


def test_running_the_notebook_twice_is_no_rebinding(kernel):
    for _ in range(2):
        kernel.ok("w = tf.Variable(tf.ones((3, 3)))", cell_id="a")
        kernel.ok(CLEAN_HELPERS, cell_id="b")
        run = kernel.ok(f"%%hybridize\n{STEP}", cell_id="c")
        assert run.text == "hybridize: `step` is ready: add `@tf.function`."


def test_a_cell_that_only_calls_and_a_single_call_report_on_the_callee(kernel):
    kernel.ok(HELPERS + STEP)
    for code in ("%%hybridize\nfor _ in range(2):\n    step(x)", "%hybridize step(x)", "%hybridize step"):
        functions = kernel.ok(code).report["functions"]
        assert [(each["name"], each["verdict"], each["trial"]) for each in functions] == [("step", "fixable", None)]


def test_calling_an_object_reports_on_its_method_and_any_other_call_says_so(kernel):
    kernel.ok("class Net:\n    def __call__(self, h):\n        return np.tanh(h @ w)\nnet = Net()")
    assert kernel.ok("%hybridize net(x)").function("Net.__call__")["findings"]
    assert kernel.ok("%hybridize tf.abs(x)").text == "hybridize: `tf.abs(x)` calls no function that a cell defines."


def test_the_live_namespace_tells_what_the_history_cannot(kernel):
    cell = "%%hybridize\ndef scaled(h):\n    return tf.square(h) * np.mean(hidden)\nscaled(x);"
    for value, is_ready in (("np.ones(3, 'float32')", True), ("tf.Variable(tf.ones(3))", False)):
        kernel.ok(f"hidden = {value}", silent=True)
        assert (kernel.ok(cell).function("scaled")["verdict"] == "ready") == is_ready


def test_reading_the_namespace_runs_none_of_the_users_code(kernel):
    spy = "touched = []\nclass Spy:\n    def __getattribute__(self, name): touched.append(name)\n"
    methods = "".join(f"    def __{name}__(self): touched.append(0)\n" for name in ("repr", "len", "bool", "iter"))
    kernel.ok(f"{spy}{methods}spy = Spy()\nspies = [spy]", silent=True)
    run = kernel.ok("%%hybridize --diff\ndef f(h):\n    return tf.square(h) * spy.scale + spies[0](h)")
    assert (run.function("f")["verdict"], kernel.value("touched")) == ("uncertain", [])


def test_an_imported_helper_is_read(kernel):
    (Path(kernel.cwd) / "layers_beside.py").write_text("import numpy as np\n\ndef layer(h):\n    return np.tanh(h)\n")
    run = kernel.ok(f"%%hybridize\nfrom layers_beside import layer\n{STEP}")
    assert "layers_beside.py, line 4" in run.text


def test_autograph_finds_the_source(kernel):
    body = "@tf.function\ndef sign(v):\n    if v > 0:\n        return 1\n    return -1\nint(sign(tf.constant(-2)))"
    assert kernel.ok(f"%%hybridize\n{body}").result == "-1"
    assert kernel.ok(f"get_ipython().run_cell_magic('hybridize', '', {body!r})").result == "-1"


def test_a_cell_that_fails_while_tracing_gets_the_reason(kernel):
    run = kernel.run(f"%%hybridize\n{HELPERS}@tf.function\n{STEP}")
    assert (run.status, len(run.errors)) == ("error", 1)
    assert run.function("step")["findings"][0]["rule"] == "numpy-on-tensor"


def test_no_run_with_a_call_runs_the_definitions_and_their_constants_alone(kernel):
    body = "SCALE, x = 2.0, None\nSHIFT = 1.0\ndef f(h):\n    return tf.square(h) + SHIFT\nran = True\nwhile True: f(x)"
    assert kernel.ok(f'%%hybridize --no-run --call "f(x)"\n{body}').function("f")["trial"]["outcome"] == "agrees"
    assert kernel.value("[name for name in ('SCALE', 'SHIFT', 'ran') if name in globals()]") == ["SHIFT"]


def test_settings_hide_findings_but_not_verdicts(kernel, pyproject):
    pyproject.write_text('[tool.tf-hybrid-nb]\nignore = ["numpy-on-tensor"]\n')
    run = kernel.ok(f"%%hybridize --apply\n{HELPERS}{STEP}")
    assert run.function("step")["findings"] == []
    assert run.function("step")["verdict"] != "ready"
    assert run.next_input is None


def test_broken_settings_are_named_and_stop_nothing(kernel, pyproject):
    pyproject.write_text('[tool.tf-hybrid-nb]\nignore = ["numpy-on-tensr"]\n')
    run = kernel.ok(f"%%hybridize\n{HELPERS}{STEP}")
    assert "Did you mean `numpy-on-tensor`?" in run.stderr
    assert run.function("step")["findings"]


def test_diff_changes_nothing(kernel):
    run = kernel.ok(f"%%hybridize --diff\n{HELPERS}{STEP}")
    assert "- " + "    return np.tanh(h)" in run.text
    assert "+ @tf.function" in run.text
    assert run.next_input is None


@pytest.mark.parametrize("options", ["--apply", "--apply --verify", "--apply --no-run"])
def test_apply_replaces_the_cell_with_a_graph_that_agrees(kernel, options):
    kernel.ok(HELPERS + STEP, cell_id="a")
    eager = kernel.value("float(y)")
    run = kernel.ok(f"%%hybridize {options}\n# kept\n{HELPERS}{STEP}", cell_id="a")
    assert run.reply["payload"][0]["replace"]
    assert run.next_input.startswith("# kept\ndef squash")
    kernel.ok(run.next_input, cell_id="a")
    assert kernel.value("(float(y), step.experimental_get_tracing_count())") == (pytest.approx(eager), 1)
    assert kernel.ok(f"%%hybridize --apply\n{run.next_input}", cell_id="a").next_input is None


def test_apply_on_a_cell_that_raises_sends_the_repair_and_keeps_the_error(kernel):
    for options, status in (("--apply", "error"), ("--apply --no-run", "ok")):
        run = kernel.run(f"%%hybridize {options}\n{HELPERS}@tf.function\n{STEP}", cell_id="a")
        assert (run.status, run.next_input) == (status, f"{CLEAN_HELPERS}@tf.function\n{STEP}")
        assert ("`--no-run`" in run.text) == (status == "error")


def test_apply_does_nothing_where_another_cell_must_change(kernel):
    kernel.ok(HELPERS)
    for code in (f"%%hybridize --apply\n{STEP}", "%hybridize --apply"):
        run = kernel.ok(code)
        assert run.next_input is None
        assert "Nothing was applied" in run.text
        assert "+ @tf.function" in run.text
        assert "tf.tanh" in run.text


@pytest.mark.parametrize("options", ["--diff", "--apply", "--apply --verify"])
def test_a_repair_that_adds_to_a_module_is_shown_and_not_applied(kernel, tmp_path, options):
    (tmp_path / "squashing.py").write_text("import numpy as np\n" + HELPERS.partition("\n\n")[0])
    kernel.ok(f"import sys\nsys.path.append({str(tmp_path)!r})\nsys.modules.pop('squashing', None)")
    run = kernel.ok(f"%%hybridize {options}\nfrom squashing import squash\n{STEP.replace('layer', 'squash')}")
    kernel.ok("sys.path.pop()")
    assert (run.function("step")["verdict"], run.next_input) == ("fixable", None)
    assert "+ def squash_tf(h):" in run.text
    assert str(tmp_path) not in run.text + str(run.function("step"))
    assert "+ from squashing import squash, squash_tf" in run.text
    assert "`tf-hybrid-nb fix` applies it" in " ".join(run.text.split())


def test_apply_never_replaces_a_cell_that_merely_calls_the_magic(kernel):
    run = kernel.ok(f"get_ipython().run_cell_magic('hybridize', '--apply', {HELPERS + STEP!r})")
    assert run.next_input is None
    assert "Nothing was applied" in run.text


def test_an_unsafe_fix_waits_for_its_option_and_names_what_it_changes(kernel):
    withheld = kernel.ok(f"%%hybridize --apply\n{NOISY_HELPERS}{STEP}", cell_id="a")
    assert withheld.next_input is None
    assert "needs `--unsafe-fixes`" in withheld.text
    run = kernel.ok(f"%%hybridize --apply --unsafe-fixes\n{NOISY_HELPERS}{STEP}", cell_id="a")
    assert "tf.random.normal" in run.next_input
    assert "random" in run.text.partition("Unsafe")[2]


def test_apply_with_a_trial_leaves_alone_what_differs(kernel):
    helpers = CLEAN_HELPERS.replace("tf.tanh(h)", "tf.math.log(1 + h * 1e-12) * 1e12")  # a graph uses log1p
    run = kernel.ok(f"%%hybridize --apply --verify\n{helpers}{STEP}")
    assert run.function("step")["trial"]["outcome"] == "differs"
    assert run.next_input is None


def test_an_uncertain_function_is_applied_only_after_a_trial(kernel):
    kernel.ok("layer = eval('lambda h: h * 2')", silent=True)
    unsure = kernel.ok(f"%%hybridize --apply\n{STEP}", cell_id="a")
    assert (unsure.function("step")["verdict"], unsure.next_input) == ("uncertain", None)
    assert kernel.ok(f"%%hybridize --apply --verify\n{STEP}", cell_id="a").next_input == f"@tf.function\n{STEP}"


LOOP = """\
for i in range(3000):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.matmul(x, w) - 1.0))
    w.assign_sub(0.0001 * tape.gradient(loss, w))
    if i % 2000 == 0:
        print(i)
"""


@pytest.mark.parametrize(("option", "kind"), [("", "extract"), ("--fuse", "fuse")])
def test_a_loop_gets_a_restructuring_that_can_be_applied(kernel, option, kind):
    run = kernel.ok(f"%%hybridize --no-run {option}\n{LOOP}")
    assert kind in {restructuring["kind"] for restructuring in run.report["restructurings"]}
    assert "+ @tf.function" in run.text
    rewritten = kernel.ok(f"%%hybridize --no-run --apply {option}\n{LOOP}").next_input
    assert ("tf.range" in rewritten) == (kind == "fuse")
    assert kernel.ok(rewritten).stdout == "0\n2000\n"
    error = 2 * 0.9998**3000  # each step shrinks it by that factor
    assert kernel.value("float(tf.reduce_sum(w[:, 0]))") == pytest.approx(1 + error, rel=1e-3)


def test_terminal_ipython_prints_the_report(tmp_path):
    cell = f"%%hybridize --no-run\n{SET_UP}{HELPERS}{STEP}"
    code = f"%load_ext tf_hybrid_nb\n_ = get_ipython().run_cell({json.dumps(cell)})"
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", code]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=tmp_path).stdout
    assert "    return np.tanh(h)\n     │            ^^^^^^^^^^\n" in printed
