import os
import signal
import subprocess
import sys

import pytest

from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.notebook.writing import replace_file


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.ipynb").write_bytes(b"old")
    return tmp_path / "a.ipynb"


def test_links_and_permissions_stay_and_the_time_moves(path):
    link = path.with_name("link.ipynb")
    link.symlink_to(path.name)
    path.chmod(0o750)
    os.utime(path, (0, 0))
    replace_file(link, b"old", b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o750)
    assert path.stat().st_mtime > 0
    assert sorted(os.listdir(path.parent)) == ["a.ipynb", "link.ipynb"]


def test_a_read_only_file_is_left_alone(path):
    path.chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        replace_file(path, b"old", b"new")
    assert path.read_bytes() == b"old"


def test_a_file_that_was_saved_meanwhile_is_left_alone(path):
    with pytest.raises(FileError, match="changed by another program"):
        replace_file(path, b"older", b"new")
    assert (path.read_bytes(), os.listdir(path.parent)) == (b"old", ["a.ipynb"])


def write_past_a_size_limit(path, on_signal):
    """The limit stops the write half-way: with an error, as a full disk does, or by killing the process."""
    script = f"""
import pathlib, resource, signal, sys
from tf_hybrid_nb.notebook.writing import replace_file
signal.signal(signal.SIGXFSZ, signal.{on_signal})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
replace_file(pathlib.Path(sys.argv[1]), b"old", b"new" * 10_000)
"""
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)


def test_running_out_of_space_loses_nothing_and_leaves_nothing(path):
    assert "cannot be written, and is unchanged" in write_past_a_size_limit(path, "SIG_IGN").stderr
    assert (path.read_bytes(), os.listdir(path.parent)) == (b"old", ["a.ipynb"])


def test_being_killed_while_writing_loses_nothing(path):
    assert write_past_a_size_limit(path, "SIG_DFL").returncode == -signal.SIGXFSZ
    assert path.read_bytes() == b"old"
