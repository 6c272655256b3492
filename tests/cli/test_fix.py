import subprocess

from tests.cli.samples import CONVERTED, IMPORTS, LOOP, NUMPY, READY, dumped, notebook, save, script
from tf_hybrid_nb import engine
from tf_hybrid_nb.report import Edit, Repair


def test_fix_converts_what_is_suggested_and_then_has_nothing_to_write(command, tmp_path):
    paths = [save(tmp_path / "a.ipynb", READY), save(tmp_path / "b.py", READY)]
    done = command("fix", ".")
    assert (done.status, done.out.count("fixed: ")) == (0, 2)
    assert [path.read_text() for path in paths] == [dumped(notebook(CONVERTED)), script(CONVERTED)]

    written = [(path.stat().st_ino, path.stat().st_mtime_ns) for path in paths]
    assert command("fix", ".").status == 0
    assert [(path.stat().st_ino, path.stat().st_mtime_ns) for path in paths] == written


def test_a_blocker_is_repaired(command, tmp_path):
    path = save(tmp_path / "a.ipynb", NUMPY)
    assert command("fix", path).status == 0
    assert "np.sqrt" not in path.read_text()
    assert "@tf.function" in path.read_text()


def test_all_also_converts_what_is_not_worthwhile(command, tmp_path):
    path = save(tmp_path / "a.py", [IMPORTS, "def double(x):\n    return tf.add(x, x)", "double(tf.ones(2))"])
    command("fix", path)
    assert "@tf.function" not in path.read_text()
    command("fix", "--all", path)
    assert "@tf.function\ndef double" in path.read_text()


def test_an_unsafe_fix_waits_for_its_option_and_says_what_it_changes(command, tmp_path):
    noisy = [IMPORTS, CONVERTED[1].replace("w * x", "w * x * np.random.rand()"), LOOP]
    path = save(tmp_path / "a.py", noisy)
    assert command("fix", path).status == 1
    assert path.read_text() == script(noisy)
    done = command("fix", "--unsafe-fixes", path)
    assert done.status == 0
    assert "  unsafe: " in done.out
    assert "tf.random" in path.read_text()


def test_diff_writes_nothing_and_a_scripts_diff_applies(command, tmp_path):
    path = save(tmp_path / "a.ipynb", READY)
    done = command("fix", "--diff", "a.ipynb")
    assert done.status == 1
    assert done.out.startswith("--- a.ipynb:cell 2\n")
    assert "\n+@tf.function\n def step(x):\n" in done.out
    assert path.read_text() == dumped(notebook(READY))

    path = tmp_path / "a.py"
    path.write_bytes(script(READY).rstrip().replace("\n", "\r\n").encode())
    subprocess.run(["git", "apply", "-p0"], input=command("fix", "--diff", "a.py").out.encode(), check=True)
    assert path.read_bytes() == script(CONVERTED).rstrip().replace("\n", "\r\n").encode()


def test_files_that_fail_stay_as_they_are_and_do_not_stop_the_others(command, tmp_path):
    (tmp_path / "a.ipynb").write_text("{")
    save(tmp_path / "b.ipynb", READY).chmod(0o444)
    save(tmp_path / "c.ipynb", READY)
    done = command("fix", ".")
    assert done.status == 2
    assert "b.ipynb: error[file-error]: read-only" in done.out
    texts = [path.read_text() for path in sorted(tmp_path.iterdir())]
    assert texts == ["{", dumped(notebook(READY)), dumped(notebook(CONVERTED))]


def test_a_module_that_was_not_named_is_not_written(command, tmp_path):
    helpers = save(tmp_path / "helpers.py", NUMPY[:2])
    command("fix", "--all", "--unsafe-fixes", save(tmp_path / "a.ipynb", [IMPORTS, "from helpers import step", LOOP]))
    assert helpers.read_text() == script(NUMPY[:2])


def test_a_rewrite_that_does_not_parse_is_never_written(command, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "fix", lambda *args, **kwargs: Repair("a faulty repair", (Edit(1, 0, 0, "("),)))
    path = save(tmp_path / "a.ipynb", READY)
    done = command("fix", path)
    assert done.status == 2
    assert "the rewrite of cell 2 does not parse" in done.out
    assert path.read_text() == dumped(notebook(READY))


def test_a_save_during_the_analysis_is_not_overwritten(command, tmp_path, monkeypatch):
    path, fix = save(tmp_path / "a.ipynb", READY), engine.fix
    monkeypatch.setattr(engine, "fix", lambda *args, **kwargs: save(path, NUMPY) and fix(*args, **kwargs))
    assert "changed by another program" in command("fix", path).out
    assert path.read_text() == dumped(notebook(NUMPY))
