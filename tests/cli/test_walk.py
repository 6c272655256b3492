import subprocess
from pathlib import Path

import pytest

from tf_hybrid_nb.cli.walk import Walk
from tf_hybrid_nb.settings import Settings


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(*names, **texts):
        for name, text in {**dict.fromkeys(names, ""), **texts}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return make


def found(*paths, **given):
    return [target.path for target in Walk(Settings(**given), ["a", "b"]).targets(map(Path, paths))]


def test_a_folder_gives_its_code_by_name_without_checkpoints_or_environments(tree):
    tree("b.py", "a/z.ipynb", "a.txt", "C.IPYNB", ".ipynb_checkpoints/a.ipynb", "env/pyvenv.cfg", "env/x.py")
    Path("a/loop").symlink_to("..")
    assert found(".") == ["C.IPYNB", "a/z.ipynb", "b.py"]
    assert found("env") == ["env/x.py"]
    assert found("b.py", ".", "a") == ["b.py", "C.IPYNB", "a/z.ipynb"]


def test_gitignore_is_read_as_git_reads_it(tree):
    names = ["a.py", "x_old.py", "keep_old.py", "build/a.py", "top.py", "mine.py"]
    tree(*names, *(f"sub/{name}" for name in names), "sub/deep/x_old.py", "data/a.py", "data/keep/a.py")
    subprocess.run(["git", "init", "-q"], check=True)
    tree(
        **{
            ".gitignore": "\ufeff*_old.py\r\n!keep_old.py\nbuild/\n/top.py\n!\ndata/*\n!data/keep\n",
            "sub/.gitignore": "/a.py\n!deep/x_old.py\n",
            ".git/info/exclude": "mine.py\n",
        }
    )
    for folder in (".", "sub"):
        listed = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard", f"{folder}/*.py"], text=True)
        assert sorted(found(folder)) == listed.split()
    assert found("x_old.py", "build") == ["x_old.py", "build/a.py"]


def test_exclusions_also_hold_for_named_files(tree):
    tree("a.py", "old/b.py", "sub/c.py", "sub/draft.py", "sub/old/d.py")
    tree(**{"sub/pyproject.toml": "[tool.tf-hybrid-nb]\nexclude = ['/draft.py']\nignore = ['a']"})
    assert found(".", exclude=("old",)) == ["a.py", "sub/c.py"]
    assert found(".", exclude=("sub/old/",)) == ["a.py", "old/b.py", "sub/c.py"]
    assert found("sub/draft.py", "old/b.py", "a.py", exclude=("old",)) == ["a.py"]
    targets = Walk(Settings(ignore=frozenset("b")), "ab").targets([Path("a.py"), Path("sub/c.py")])
    assert [target.settings.ignore for target in targets] == [{"b"}, {"a", "b"}]
