import codecs
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.files import FileError
from tf_hybrid_nb.notebook.lines import split_lines, with_line_ends_of
from tf_hybrid_nb.report import Edit

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def code(source, **more):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None, **more}


def notebook(*cells, **metadata):
    return {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}


def parse(content, name="a.ipynb"):
    return files.parse(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode(), Path(name))


def edited(file, *edits):
    return file.with_code(file.document.edited(Edit(*edit) for edit in edits))


def test_cells_are_numbered_among_all_cells():
    sql = code("select 1", metadata={"vscode": {"languageId": "sql"}})
    markdown = {"cell_type": "markdown", "source": "# Title"}
    cells = parse(notebook(markdown, code(["a\n", "b"]), sql, code("c", metadata={"tags": ["slow"]}))).document.cells
    assert [(cell.number, cell.source, cell.tags) for cell in cells] == [(2, "a\nb", ()), (4, "c", ("slow",))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n", "empty"),
        (b'{"cells": [{"cell_type": "code", "source": ["x', "invalid JSON (Unterminated string"),
        (b'{"cells": [],}', "invalid JSON"),
        (b'{"cells": []} {}', "Extra data"),
        (b"[]", "not an object"),
        (b"{}", "no list of `cells`"),
        (b'{"cells": {}}', "no list of `cells`"),
        (b'{"cells": [1]}', "cell 1 has no `cell_type`"),
        (b'{"cells": [{"cell_type": "Code", "source": ""}]}', "cell 1 has the unknown type 'Code'"),
        (b'{"cells": [{"cell_type": "code"}]}', "cell 1 has no `source`"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "cell 1 is not text"),
        (b'{"cells": [{"cell_type": "code", "source": "caf\xe9"}]}', "not UTF-8"),
        (b'{"nbformat": 2, "worksheets": []}', "nbformat 2"),
        (b'{"cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        ('{"cells": []}'.encode("utf-16"), "UTF-16"),
        pytest.param(b'{"metadata": ' + b"[" * 100_000, "nested too deeply", id="deep metadata"),
        pytest.param(b'{"cells": ' + b"[" * 100_000, "nested too deeply", id="deep cells"),
    ],
)
def test_what_is_not_a_notebook_is_refused_with_the_cause(content, cause):
    with pytest.raises(FileError) as refusal:
        parse(content)
    assert cause in str(refusal.value)


def test_files_past_the_limits_are_refused(tmp_path):
    huge = tmp_path / "huge.ipynb"
    huge.touch()
    os.truncate(huge, files.MAX_NOTEBOOK_BYTES + 1)
    with pytest.raises(FileError, match="the file is larger than the limit of 500 MB"):
        files.read(huge)
    with pytest.raises(FileError, match="its code is larger than the limit of 5 MB"):
        parse(notebook(*[code("#" * files.MEGABYTE)] * 6))


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.ipynb")
    with pytest.raises(FileError, match="not a regular file"):
        files.read(tmp_path / "a.ipynb")


def test_lines_that_stay_keep_their_escapes():
    before = rb'{"cells": [{"cell_type": "code", "source": ["a \u003c \/ \u00E9\n", "b\n", "\ud83d\ude00"]}]}'
    assert edited(parse(before), (0, 8, 9, "c\nd")) == before.replace(rb'"b\n"', rb'"c\n", "d\n"')


@pytest.mark.parametrize(
    ("source", "edit", "expected"),
    [
        (["a"], (1, 1, "\nb"), ["a\n", "b"]),
        (["a\n"], (2, 2, "b"), ["a\n", "b"]),
        (["a\n", "b"], (2, 3, ""), ["a\n"]),
        (["a\n", "b"], (0, 0, "c\n"), ["c\n", "a\n", "b"]),
        (["a\r\n", "b"], (0, 0, "c\n"), ["c\r\n", "a\r\n", "b"]),
        (["a\r", "b"], (0, 0, "c\n"), ["c\r", "a\r", "b"]),
        ("a\nb", (0, 0, "c\n"), "c\na\nb"),
    ],
)
def test_an_edited_source_is_laid_out_as_jupyter_would(source, edit, expected):
    assert edited(parse(notebook(code(source))), (0, *edit)) == json.dumps(notebook(code(expected)), indent=1).encode()


TEXT = st.lists(st.sampled_from([*'ab \n\n\n\r\t"\\/,é😀\u2028\x00', "\r\n", '", "']), max_size=12).map("".join)
STORED = st.one_of(TEXT, TEXT.map(split_lines), st.lists(TEXT, max_size=3))
LAYOUT = st.fixed_dictionaries(
    {
        "indent": st.sampled_from([None, 0, 1, 2, "\t"]),
        "ensure_ascii": st.booleans(),
        "sort_keys": st.booleans(),
        "separators": st.sampled_from([(",", ":"), (", ", ": "), (" ,", " : ")]),
    }
)


@SEEDED
@given(st.lists(STORED, min_size=1, max_size=3), LAYOUT, st.booleans(), st.booleans(), st.data())
def test_any_edit_reads_back_and_every_other_byte_survives(sources, layout, windows, final_newline, data):
    outputs = [{"output_type": "stream", "name": "stdout", "text": ['"source": ["é"]']}]
    text = json.dumps(notebook(*(code(source, outputs=outputs) for source in sources)), **layout) + "\n" * final_newline
    before = codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode() if windows else text.encode()
    file = parse(before)
    assert [cell.source for cell in file.document.cells] == ["".join(source) for source in sources]
    assert file.with_code(file.document) == before

    index = data.draw(st.integers(0, len(sources) - 1))
    old = file.document.cells[index].source
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(old))] * 2)))
    new = old[:start] + (inserted := data.draw(TEXT)) + old[end:]
    after = edited(file, (index, start, end, inserted))

    expected = json.loads(before)
    stored = json.loads(after)["cells"][index]["source"]
    assert "".join(stored) == with_line_ends_of(old, new)
    assert type(stored) is type(sources[index])
    expected["cells"][index]["source"] = stored
    assert json.loads(after) == expected
    span = files.outline(before)["cells"][index]["source"]
    assert after.startswith(before[: span.start])
    assert after.endswith(before[span.end :])


@SEEDED
@given(st.lists(TEXT, min_size=1, max_size=3), st.sampled_from([1, 2]))
def test_lines_of_cells_map_to_the_lines_of_the_file(sources, indent):
    file = parse(json.dumps(notebook(*(code(split_lines(source)) for source in sources)), indent=indent).encode())
    stored = file.data.split(b"\n")
    for cell in file.document.cells:
        lines = file.file_lines().get(cell.number, [])
        assert [json.loads(stored[line - 1].rstrip(b",")) for line in lines] == split_lines(cell.source)


@SEEDED
@given(st.data())
def test_a_damaged_notebook_is_read_as_json_reads_it_or_refused(data):
    whole = json.dumps(notebook(code(["a\n", "b"]), colab={"name": "a"})).encode()
    at = data.draw(st.integers(0, len(whole)))
    damaged = whole[:at] + data.draw(st.sampled_from([b"", *(bytes([b]) for b in b'{}[],:"\\1\xff')])) + whole[at + 1 :]
    try:
        cells = parse(damaged).document.cells
    except FileError:
        return
    stored = json.loads(damaged.decode(errors="replace"))["cells"]
    assert [cell.source for cell in cells] == ["".join(c["source"]) for c in stored if c["cell_type"] == "code"]


PERCENT_SCRIPT = '''\
# ---
# jupyter: {}
# ---

# %% [markdown]
# Text

# %%
a = """
# %%
"""
# %%time
# %% A title tags=["x"]
if a:
    b = 1
#%%
    c = 2
# %%
else:
    pass
'''


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_percent_script_is_cells_at_the_files_lines(line_end):
    file = parse(PERCENT_SCRIPT.replace("\n", line_end).encode(), "a.py")
    cells = [(cell.first_line, len(split_lines(cell.source)), cell.number) for cell in file.document.cells]
    assert cells == [(9, 4, None), (14, 7, None)]
    expected = PERCENT_SCRIPT.replace("if a:", "import x\nif a:").replace("\n", line_end)
    assert edited(file, (1, 0, 0, "import x\n")) == expected.encode()


@pytest.mark.parametrize(
    "before", ["x = 'é'".encode("utf-8-sig"), "x = 'é'\r\n".encode(), "\n# coding: latin-1\nx = 'é'".encode("latin-1")]
)
def test_a_script_keeps_its_encoding(before):
    file = parse(before, "a.py")
    source = file.document.cells[0].source
    assert "x = 'é'" in source
    assert edited(file, (0, source.index("x"), source.index("x") + 1, "y")) == before.replace(b"x", b"y")


def test_a_script_that_its_encoding_cannot_hold_is_refused():
    with pytest.raises(FileError, match="save it as UTF-8"):
        parse("x = 1".encode("utf-16"), "a.py")
    file = parse(b"# coding: ascii\n", "a.py")
    with pytest.raises(FileError, match="cannot be written as ascii"):
        file.with_code(replace(file.document, cells=(replace(file.document.cells[0], source="é"),)))
