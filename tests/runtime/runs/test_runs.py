import os
import textwrap
import time
from pathlib import Path
from statistics import fmean

import pytest

from tf_hybrid_nb.notebook.document import Cell
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.optimize.runner import Runner
from tf_hybrid_nb.runtime.runs.job import FIT, Job, LoopKey

LARGE = b"precious" * 600_000  # too large to be copied beforehand


@pytest.fixture(scope="module")
def runner():
    with Runner(None) as runner:
        yield runner


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "project").mkdir()
    return folder


@pytest.fixture
def run(runner, project):
    def run(*cells, limit=120, **job):
        cells = tuple(each if isinstance(each, Cell) else Cell(textwrap.dedent(each)) for each in cells)
        return runner.run(Job(cells, str(project), str(project), None, limit, **job))

    return run


def number(record, name):
    assert record.stop is None
    return record.values[f"`{name}`"].numbers[0]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "loop",
    [
        "for i, _ in enumerate(range(10_000)):\n    work()",
        "i = 0\nwhile i < 10_000:\n    work()\n    i += 1",
        "for epoch in range(10):\n    for i in range(1000):\n        work()",
        "[work() for _ in range(10_000)]",
    ],
)
def test_a_long_loop_is_cut_and_its_length_estimated(run, loop):
    record = run("import time\ndef work():\n    time.sleep(0.01)", loop, "went_on = 1", loop_seconds=0.04)
    assert number(record, "went_on") == 1
    assert record.skipped / record.seconds > 50
    lengths = [each.length for each in record.loops.values()]
    assert lengths in ([10_000], [10, 1000])


@pytest.mark.parametrize("steps", ["1 + episode", "41 - episode", "5", "2 if episode < 2 else 30"])
def test_a_run_that_gets_further_shows_how_the_inner_loops_of_a_cut_one_change(run, steps):
    code = f"""
        import time
        def play(steps):
            for _ in range(steps):
                time.sleep(0.003)
        for episode in range(40):
            play({steps})
        play(100)
        """
    further = run(code)
    key = next(iter(further.loops))
    loop = run(code, caps={key: 10}).loops[key]
    (runs,) = loop.inner.values()
    runs[:] = [each._replace(seconds=each.steps) for each in runs]  # a second for each step
    lengths = [eval(steps, {"episode": episode}) for episode in range(40)]
    estimate = 30 * fmean(lengths[loop.estimated_from : 10])
    assert estimate + loop.overlooked(further.loops[key]) == pytest.approx(sum(lengths[10:]))
    assert (further.loops[key].overlooked(loop), loop.overlooked(loop)) == (0, 0)


def test_an_endless_loop_gets_a_guessed_length_and_caps_cut_at_the_same_step(run):
    code = "import time\nn = 0\nwhile True:\n    n += 1\n    time.sleep(0.001)"
    ((key, loop),) = run(code, loop_seconds=0.01).loops.items()
    assert loop.is_length_guessed
    assert number(run(code, caps={key: 7}), "n") == 7


def test_cells_stop_at_an_error_or_at_the_limit_and_obey_their_tags(run):
    tagged = Cell("1 / 0", tags=("raises-exception",)), Cell("1 / 0", tags=("skip-execution",))
    stop = run(*tagged, "\n\ndef load():\n    open('data.csv')\nload()").stop
    assert (stop.cell, stop.cause, stop.line) == (2, "raised", (2, 4, "load"))
    assert "FileNotFoundError" in stop.reason
    assert run("import time\ntime.sleep(100)", limit=0.5).stop.cause == "limit"
    assert run("import sys\nsys.exit()", "1 / 0").stop is None
    assert "SIGKILL" in run("import os\nos.kill(os.getpid(), 9)").stop.reason


def test_a_timed_cell_is_cut_and_keeps_its_lines(run):
    first = "%%time\n\ndef fail():\n    return 1 / 0\nn = 0\nwhile n < 100:\n    n += 1\nprint(n)"
    record = run(first, "%%time\nfail()", caps={LoopKey(0, "while n < 100", 0): 3})
    assert record.stop.line == (0, 4, "fail")
    assert record.values["number 1 in printed line 1"].numbers == (3,)
    assert record.values["the number of printed lines"].numbers == (1,)


def test_our_own_magics_do_nothing_in_a_run(run):
    assert number(run("%load_ext tf_hybrid_nb", "%%hybridize --optimize\nx = 3\n%hybridize --profile"), "x") == 3


@pytest.mark.parametrize("place", ["", "{project}/", "../other/", "{project}/../other/"])
def test_no_write_reaches_the_users_files_and_the_run_sees_its_own(run, project, place):
    for folder in (project, project.parent / "other"):
        (folder / "logs/old").mkdir(parents=True)
        for name in ("model.bin", "log.txt", "gone.txt", "moved.txt", "logs/old/events"):
            (folder / name).write_bytes(LARGE if name.endswith(".bin") else b"old")
    before = contents(project.parent)
    code = f"""
        import os, shutil, sqlite3
        from pathlib import Path
        here = {place.format(project=project)!r}
        open(here + "model.bin", "wb").write(b"new")
        with open(here + "log.txt", "a") as log:
            log.write("er")
        os.remove(here + "gone.txt")
        os.replace(here + "moved.txt", here + "there.txt")
        shutil.rmtree(here + "logs")
        os.makedirs(here + "logs/new")
        Path(here + "logs/new/events").write_text("x")
        shutil.copy(here + "log.txt", here + "copy.txt")
        sqlite3.connect(here + "results.db").execute("create table t (x)")
        assert Path(here + "model.bin").read_bytes() == b"new"
        assert open(here + "copy.txt").read() == "older"
        assert os.listdir(here + "logs") == ["new"] and not os.path.exists(here + "gone.txt")
        """
    assert run(code).stop is None
    assert contents(project.parent) == before


def test_a_walk_finds_the_files_of_a_folder_that_is_too_large_to_copy(run, project):
    (folder := project / "data/cats").mkdir(parents=True)
    for name in range(2100):
        (folder / f"{name}.jpg").touch()
    code = (
        "import os, pathlib\nn = len([*pathlib.Path('data').rglob('*.jpg')]) + sum(len(it[2]) for it in os.walk('.'))"
    )
    assert number(run(code), "n") == 4200


def test_what_a_run_writes_and_what_a_librarys_object_holds_are_results(run):
    values = run(
        "import argparse\nlog = argparse.Namespace(seen=[1, 2])\nopen('log.csv', 'w').write('a\\nb\\n')"
    ).values
    assert values["the number of lines in log.csv"].numbers == values["`log.seen.__len__()`"].numbers == (2,)


def test_neither_commands_nor_unseen_writers_change_the_users_files(run, project):
    for name in ("small.txt", "large.bin"):
        (project / name).write_bytes(LARGE if name.endswith(".bin") else b"old")
    before = contents(project)
    cells = [
        "!echo new > small.txt\n!echo made > made.txt\nassert open('made.txt').read() == 'made\\n'",
        f"!echo new > large.bin\n!rm -f {project}/small.txt",
        f"%%bash --no-raise-error\nrm {project}/large.bin",
        f"import io\nio.FileIO('{project}/large.bin', 'w')",
    ]
    assert run(*cells).stop[:2] == (3, "raised")
    assert contents(project) == before


def test_a_cache_keeps_only_what_the_first_run_wrote_in_full(tmp_path, project, monkeypatch):
    (cache := tmp_path / "home" / ".cache").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(cache.parent))
    code = """
        import pathlib, time
        cache = pathlib.Path.home() / ".cache"
        (cache / NAME).write_text("whole")
        (cache / "parts").mkdir()
        with open(cache / "parts" / "streamed", "w") as file:
            time.sleep(0.05)
            for _ in range(1000):
                file.write("part")
                time.sleep(0.01)
        (cache / "summary").write_text("of the few parts")
    """
    with Runner(None) as runner:
        for name in ("first", "second"):
            cells = Cell(f"NAME = {name!r}"), Cell(textwrap.dedent(code))
            job = Job(cells, str(project), str(project), None, 120, loop_seconds=0.05, is_first=name == "first")
            record = runner.run(job)
            assert (record.stop, len(record.cuts), record.filled_caches) == (None, 1, name == "first")
    assert os.listdir(cache) == ["first"]


def test_after_a_cut_no_program_is_started(run):
    cells = "for i in range(9):\n    pass\n!echo > published\nopen('published')", "import os\nos.system('true')"
    caps = {LoopKey(0, "range(9)", 0): 2}
    record = run(Cell(cells[0], tags=("raises-exception",)), cells[1], caps=caps)
    assert record.commands_left_out == 1
    assert "cut short" in record.stop.reason


def test_a_module_runs_from_the_text_that_is_given_and_its_loops_are_cut(run, project):
    path = project / "helper.py"
    path.write_text("def count():\n    return 0")
    modules = {str(path): "def count():\n    return len([i for i in range(50)])"}
    record = run("import helper\nn = helper.count()", modules=modules, caps={LoopKey(str(path), "range(50)", 0): 5})
    assert (number(record, "n"), record.modules) == (5, {str(path)})
    assert os.listdir(project) == ["helper.py"]


def test_an_unknown_kernel_is_named():
    with pytest.raises(FileError, match="no kernel `absent`"):
        Runner("absent")


SAVING = """
    import keras, numpy as np, tensorflow as tf
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    history = model.fit(np.ones((64, 2)), np.ones(64), batch_size=16, epochs=1000, verbose=2)
    steps = int(model.optimizer.iterations)
    for here in ("", {project!r} + "/"):
        model.save(here + "model.keras")
        model.save_weights(here + "model.weights.h5")
        model.load_weights(here + "model.weights.h5")
        np.save(here + "losses.npy", history.history["loss"])
        module = tf.Module()
        module.v = tf.Variable(3.0)
        manager = tf.train.CheckpointManager(tf.train.Checkpoint(module), here + "ckpt", max_to_keep=1)
        manager.save(), manager.save()
        module.v.assign(0.0)
        tf.train.Checkpoint(module).restore(manager.latest_checkpoint)
        tf.saved_model.save(module, here + "saved")
        assert tf.saved_model.load(here + "saved").v == 3.0
        with tf.summary.create_file_writer(here + "ckpt").as_default():
            tf.summary.write("loss", 1.0, step=0)
        tf.io.write_file(here + "losses.npy", "x")
        tf.io.gfile.rmtree(here + "saved")

    @tf.function
    def scaled(x, rate):
        return x * rate

    for i in range(6):
        scaled(tf.ones(2), i)
    """


@pytest.mark.parametrize("opening", ["", "\n    import os; os.environ['KERAS_BACKEND'] = 'tensorflow'"])
def test_a_cut_fit_saves_over_nothing_and_retracing_is_named(run, project, opening):
    names = (
        "model.keras model.weights.h5 losses.npy saved/saved_model.pb saved/variables/variables.index ckpt/ckpt-1.index"
    )
    for name in names.split():
        Path(project, name).parent.mkdir(parents=True, exist_ok=True)
        Path(project, name).write_bytes(LARGE)
    before = contents(project)
    record = run(opening + SAVING.format(project=str(project)), caps={LoopKey(0, FIT, 0): 6})
    assert number(record, "steps") == 6
    assert record.loops[0, FIT, 0].length == 4000
    assert contents(project) == before
    assert [(each.line.function, each.traces, each.arguments) for each in record.retracing] == [
        ("scaled", 6, {"rate": "value"})
    ]


def test_a_run_tells_how_long_it_only_waited(run):
    record = run("import time\ntime.sleep(2)")
    assert 0.5 < record.idle <= record.seconds


def test_a_runs_own_import_of_tensorflow_is_neither_timed_nor_sampled(run):
    code = """
        import os, time
        os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
        started = time.process_time()
        import tensorflow as tf
        importing = time.process_time() - started
        """
    record = run(code)
    assert max(record.seconds, record.samples.counts.total() / 100) < number(record, "importing") / 2
    assert not record.lacks_onednn


def test_a_run_does_not_lose_for_the_time_of_a_command(run):
    assert run("!sleep 3", hopeless_after=2).stop is None


def test_a_nudged_run_can_import_tensorflow_and_pandas_and_has_another_clock(run):
    code = """
        import datetime, os
        os.environ["KERAS_BACKEND"] = "tensorflow"
        import keras, pandas
        day = (pandas.Timestamp(datetime.datetime(2000, 1, 1)) + pandas.Timedelta(days=2)).day
        now = datetime.datetime.now().timestamp()
        """
    record = run(code, mode="nudged")
    assert number(record, "day") == 3
    assert number(record, "now") > time.time() + 3600


def test_python_itself_is_not_the_users_code_where_it_lies_below_the_root(runner, project):
    cells = (Cell("import os\nos.environ['KERAS_BACKEND'] = 'tensorflow'\nimport tensorflow"),)
    record = runner.run(Job(cells, str(project), "/", None, 120))
    assert (record.stop, record.modules) == (None, set())
