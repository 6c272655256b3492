import json
import subprocess
import sys

import pytest

from tests.cli.samples import CONVERTED, NUMPY, READY, save
from tf_hybrid_nb.rules import RULES


@pytest.mark.parametrize(("sources", "status"), [(CONVERTED, 0), (["x = 1"], 0), (READY, 1), (NUMPY, 1)])
def test_the_status_says_whether_there_is_anything_to_do(command, tmp_path, sources, status):
    assert command("check", save(tmp_path / "a.ipynb", sources)).status == status


def test_text_marks_the_call_in_its_line(command, tmp_path):
    save(tmp_path / "a.ipynb", NUMPY)
    first, code, carets, *rest = command("check", "a.ipynb").out.splitlines()
    assert first.startswith("a.ipynb:cell 2:7:12: warning[numpy-on-tensor]: `np.sqrt`")
    assert code == "  7 |     return np.sqrt(loss)"
    assert carets == "    |            ^^^^^^^^^^^^^"
    assert "1 file: 1 finding, 0 suggestions." in rest


@pytest.mark.parametrize(("name", "cell", "line"), [("a.ipynb", 2, 7), ("a.py", None, 12)])
def test_json_gives_the_place_as_the_user_sees_it(command, tmp_path, name, cell, line):
    save(tmp_path / name, NUMPY)
    done = command("check", "--format", "json", name)
    [file] = done.files
    [function] = file["functions"]
    [finding] = function["findings"]
    assert (json.loads(done.out)["schema"], file["path"], file["error"]) == (1, name, None)
    assert [function[key] for key in ("name", "cell", "line", "trial")] == ["step", cell, line - 4, None]
    assert [finding[key] for key in ("cell", "line", "column", "end_line", "end_column")] == [cell, line, 12, line, 25]


@pytest.mark.parametrize("name", ["a.ipynb", "a.py"])
def test_sarif_and_annotations_point_at_the_line_of_the_file(command, tmp_path, name):
    lines = save(tmp_path / name, NUMPY).read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "np.sqrt" in text)
    [run] = json.loads(command("check", name, "--format", "sarif").out)["runs"]
    [result] = run["results"]
    location = result["locations"][0]["physicalLocation"]
    assert (location["artifactLocation"]["uri"], location["region"]["startLine"]) == (name, line)
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert f"file={name},line={line},endLine={line}" in command("check", name, "--format", "github").out


def test_a_bad_file_is_named_with_its_cause_and_the_others_are_checked(command, tmp_path):
    (tmp_path / "bad.ipynb").write_text("{")
    (tmp_path / "old.py").write_text("x = 1\nprint 'a'\n")
    (tmp_path / "data.csv").write_text("a,b")
    save(tmp_path / "good.ipynb", READY)
    done = command("check", "--format", "json", "bad.ipynb", "old.py", "data.csv", "gone.ipynb", "good.ipynb")
    assert done.status == 2
    for file, cause in zip(done.files, ["invalid JSON", "line 2", "not a notebook", "No such file"], strict=False):
        assert cause in file["error"]
        assert f"{file['path']}: error: {file['error']}" in done.err
    assert done.files[-1]["functions"][0]["verdict"] == "ready"


@pytest.mark.parametrize(
    "cell",
    [
        "def homework(x):\n    y = # TODO",
        "x =\u00a01",
        "x = '\x00\ud800'",
        pytest.param("x = " + "[" * 5000 + "]" * 5000, id="nested lists"),
        pytest.param("x = " + " + ".join(["1"] * 50_000), id="a long sum"),
    ],
)
def test_a_cell_that_cannot_be_analysed_is_named_and_the_rest_is(command, tmp_path, cell):
    content = json.loads(save(tmp_path / "a.ipynb", ["", *NUMPY]).read_text())
    content["cells"][0]["source"] = cell
    (tmp_path / "a.ipynb").write_text(json.dumps(content))
    [file] = command("check", "--format", "json", ".").files
    assert [skipped["cell"] for skipped in file["skipped"]] == [1]
    assert [finding["rule"] for finding in file["functions"][-1]["findings"]] == ["numpy-on-tensor"]


def test_ignoring_a_rule_hides_its_findings_and_keeps_the_verdict(command, tmp_path):
    save(tmp_path / "a.ipynb", NUMPY)
    [shown] = command("check", "--format", "json", ".").files[0]["functions"]
    other = next(rule for rule in RULES if rule != "numpy-on-tensor")
    assert command("check", ".", "--select", other).status == 0
    assert command("check", ".", "--ignore", f"{other},numpy-on-tensor").status == 0

    (tmp_path / "pyproject.toml").write_text("[tool.tf-hybrid-nb]\nignore = ['numpy-on-tensor']")
    [hidden] = command("check", "--format", "json", ".").files[0]["functions"]
    assert (hidden["verdict"], hidden["findings"]) == (shown["verdict"], [])
    assert command("check", ".", "--select", "numpy-on-tensor").status == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("chek .", "Did you mean `check`?"),
        ("check . --selcet=x", "Did you mean `--select`?"),
        ("fix . --unsafe", "Did you mean `--unsafe-fixes`?"),
        ("check . --format jsno", "Did you mean `json`?"),
        ("check . --ignore numpy-on-tensors", "Did you mean `numpy-on-tensor`?"),
        ("rule numpy_on_tensor", "Did you mean `numpy-on-tensor`?"),
        ("fix . --timeout 0", "above 0"),
        ("fix . --diff --format json", "cannot be combined"),
        ("check", "at least one PATH"),
        ("", "COMMAND"),
    ],
)
def test_wrong_usage_says_what_was_meant(command, words, message):
    done = command(*words.split())
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_rule_lists_and_explains(command):
    assert [line.split()[0] for line in command("rule").out.splitlines()] == list(RULES)
    assert command("rule", "numpy-on-tensor").out.strip() == RULES["numpy-on-tensor"].manual().strip()


def test_two_workers_give_the_same_output_and_nothing_heavy_is_imported(command, tmp_path):
    for number in range(6):
        save(tmp_path / f"{number}.ipynb", [READY, NUMPY][number % 2])
    heavy = ["tensorflow", "numpy", "IPython", "nbconvert", "nbformat", "nbclient"]
    program = f"import sys; sys.modules.update(dict.fromkeys({heavy})); import tf_hybrid_nb.cli as c; c.main()"
    for words in (["check", "."], ["fix", "--diff", "."]):
        done = subprocess.run([sys.executable, "-c", program, *words, "--jobs", "2"], capture_output=True, text=True)
        assert (done.stdout, done.stderr) == command(*words)[1:]
