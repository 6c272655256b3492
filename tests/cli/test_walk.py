import random
import subprocess
from pathlib import Path

import pytest

from tf_hybrid_nb.cli.walk import Walk
from tf_hybrid_nb.settings import Settings


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / ".home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_DIR"):
        monkeypatch.delenv(name, raising=False)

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


FOLDERS = ["", "a/", "b/", "a/b/", "b/a/", "a/b/c/", "é [x]/", "k.py.d/"]
FILES = [folder + name for folder in FOLDERS for name in ("k.py", "ab.py", "n.ipynb", "é.py", "#!.py")]
PARTS = [*"* * ** ** a b c k.py *.py *.ipynb ? ?.py ??.py a* *b* [ab] [!a]* [a-k].py [[:alpha:]] [ é*".split()]
PARTS += [r"\#!.py", "#!.py", r"é\ \[x]", "k.py ", "k.p\\", " a"]


def git(*words):
    return subprocess.check_output(["git", "-c", "core.ignoreCase=false", *words]).decode()


def listed_by_git(folder="."):
    names = git("ls-files", "-z", "--others", "--exclude-standard", folder).split("\0")
    return sorted(name for name in names if name.endswith((".py", ".ipynb")))


def patterns(draw):
    def pattern():
        body = "/".join(draw.choices(PARTS, k=draw.choice([1, 1, 1, 2, 2, 3])))
        return draw.choice(["", "", "!"]) + draw.choice(["", "", "", "/"]) + body + draw.choice(["", "", "/"])

    return [pattern() for _ in range(draw.randint(0, 5))]


@pytest.mark.parametrize("lines", [["*", "!*/", "!*.py"], ["b/**", "!b/k.py"], ["a/", "!a/k.py"], ["/*", "!/a"]])
def test_whitelists_keep_what_git_keeps(tree, lines):
    tree(*FILES, **{".gitignore": "\n".join(lines)})
    git("init", "-q")
    assert sorted(found(".")) == listed_by_git() != []


def test_any_ignore_files_give_the_files_that_git_lists(tree):
    tree(*FILES)
    git("init", "-q")
    for seed in range(200):
        draw = random.Random(seed)
        places = (".home/.config/git/ignore", ".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore")
        texts = {place: draw.choice(["\n", "\r\n"]).join(patterns(draw)) for place in places}
        tree(**texts)
        assert sorted(found(".")) == listed_by_git(), texts
        if below := listed_by_git("a/b"):
            assert sorted(found("a/b")) == below, texts


def test_any_exclusion_is_the_same_for_named_files_walked_files_and_git(tree):
    tree(*FILES)
    git("init", "-q")
    for seed in range(60):
        lines = tuple(patterns(random.Random(seed)))
        tree(**{".git/info/exclude": "\n".join(lines)})
        expected = listed_by_git()
        Path(".git/info/exclude").unlink()
        assert sorted(found(".", exclude=lines)) == sorted(found(*FILES, exclude=lines)) == expected, lines


def test_a_project_in_an_excluded_folder_is_excluded_however_it_is_named(tree):
    table = "[tool.tf-hybrid-nb]\nexclude = ['vendor/']"
    tree("a.py", "vendor/lib/b.py", **{"pyproject.toml": table, "vendor/lib/pyproject.toml": table})
    assert found(".") == found("a.py", "vendor/lib/b.py", "vendor/lib", "vendor") == ["a.py"]


def test_exclusions_hold_outside_the_current_folder(tree, monkeypatch):
    tree("here/a.txt", "there/a.py", "there/old/b.py")
    monkeypatch.chdir("here")
    named = found("../there/a.py", "../there/old/b.py", exclude=("old/",))
    assert found("../there", exclude=("old/",)) == named == ["../there/a.py"]


def test_a_linked_work_tree_shares_its_repositorys_exclusions(tree, monkeypatch):
    git("init", "-q", "main")
    git("-C", "main", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm.", "--allow-empty")
    git("-C", "main", "worktree", "add", "-q", "../linked")
    tree("linked/a.py", "linked/mine.py", **{"main/.git/info/exclude": "mine.py"})
    monkeypatch.chdir("linked")
    assert found(".") == listed_by_git() == ["a.py"]


def test_the_file_that_gits_settings_name_counts(tree):
    tree("a.py", "mine.py", **{".home/skip": "mine.py", ".home/.gitconfig": "[core]\nexcludesFile = ~/skip"})
    git("init", "-q")
    assert found(".") == listed_by_git() == ["a.py"]
