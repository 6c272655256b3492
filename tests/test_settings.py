import pytest

from tf_hybrid_nb.settings import Settings, SettingsError, load

RULES = ["numpy-on-tensor", "frozen-random"]


def write(folder, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pyproject.toml").write_text(text, encoding="utf-8")
    return folder


def test_the_nearest_file_with_the_table_counts(tmp_path):
    write(tmp_path, '\ufeff[tool.tf-hybrid-nb]\nignore = ["frozen-random"]\nexclude = ["/old/", "*_draft.ipynb"]')
    settings = load(write(tmp_path / "inner", "[tool.ruff]\nnot even toml"), RULES)
    assert [settings.shows(rule) for rule in RULES] == [True, False]
    names = ["old/a.ipynb", "inner/old/a.ipynb", "inner/b_draft.ipynb", "../c_draft.ipynb"]
    assert [settings.excludes(tmp_path / name) for name in names] == [True, False, True, False]


def test_nothing_outside_the_given_root_is_read(tmp_path):
    write(tmp_path, '[tool.tf-hybrid-nb]\nignore = ["frozen-random"]')
    root = tmp_path / "root"
    root.mkdir()
    (root / "pyproject.toml").symlink_to(tmp_path / "pyproject.toml")
    assert load(root, within=root) == Settings()
    assert load(root, within=tmp_path).ignore == {"frozen-random"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tool.tf-hybrid-nb]\nignroe = []", "no setting `ignroe`. Did you mean `ignore`?"),
        ("[tool.tf-hybrid-nb]\nselect = ['numpy-on-tenser']", "Did you mean `numpy-on-tensor`?"),
        ("[tool.tf-hybrid-nb]\nignore = ['zzz']", "`tf-hybrid-nb rule` lists them"),
        ("[tool.tf-hybrid-nb]\nignore = 'frozen-random'", "must be a list of strings"),
        ("[tool.tf-hybrid-nb]\nexclude = ['!']", "cannot exclude"),
        ("[tool.tf_hybrid_nb]", "Did you mean [tool.tf-hybrid-nb]?"),
        ("[tool]\ntf-hybrid-nb = 1", "must be a table"),
        ("[tool.tf-hybrid-nb]\nignore = ]", "line 2"),
    ],
)
def test_a_mistake_names_the_file_and_the_way_out(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(SettingsError) as error:
        load(write(tmp_path, text), RULES)
    assert str(error.value).startswith(f"{tmp_path.name}/pyproject.toml: ")
    assert message in str(error.value)
