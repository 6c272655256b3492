"""Files that have broken other notebook tools. Each is read as a clean one is, and a fix adds just its one line."""

import codecs
import json

import pytest

from tests.cli.samples import CONVERTED, IMPORTS, LOOP, NUMPY, READY, STEP, dumped, notebook, save


def plain(sources):
    return dumped(notebook(sources)).encode()


def colab(sources):
    content = notebook(sources, colab={"name": "<é>"})
    cells = [dict(reversed(cell.items())) for cell in content["cells"]]
    return json.dumps({**dict(reversed(content.items())), "cells": cells}, indent=2).replace("<", r"\u003c").encode()


def nbformat_3(sources):
    cells = [{"cell_type": "code", "language": "python", "input": source.splitlines(True)} for source in sources]
    return dumped({"metadata": {}, "nbformat": 3, "nbformat_minor": 0, "worksheets": [{"cells": cells}]}).encode()


def with_cells(change):
    def build(sources):
        content = notebook(sources)
        return dumped({**content, "cells": [change(cell) for cell in content["cells"]]}).encode()

    return build


def after(cell, **metadata):
    def build(sources):
        content = notebook([*sources, cell])
        content["cells"][-1]["metadata"] = metadata
        return dumped(content).encode()

    return build


SAVED_AS = {
    "Colab's JSON, key order and escapes": colab,
    "no cell ids": plain,
    "null cell ids": with_cells(lambda cell: {**cell, "id": None}),
    "a byte-order mark": lambda sources: codecs.BOM_UTF8 + plain(sources),
    "CRLF in the file": lambda sources: plain(sources).replace(b"\n", b"\r\n"),
    "CRLF in the source": lambda sources: plain([source.replace("\n", "\r\n") for source in sources]),
    "CR in the source": lambda sources: plain([source.replace("\n", "\r") for source in sources]),
    "no final newline": lambda sources: plain(sources).rstrip(),
    "one line of JSON": lambda sources: json.dumps(notebook(sources), separators=(",", ":")).encode(),
    "sources as strings": with_cells(lambda cell: {**cell, "source": "".join(cell["source"])}),
    "a kernelspec without a language": lambda sources: dumped(notebook(sources, kernelspec={"name": "ml"})).encode(),
    "a cell in another language": after("def step(x): pass", vscode={"languageId": "ruby"}),
    "a %r cell": after("%r\nw <- 1"),
    "a %%R cell": after("%%R\nstep <- function(x) x"),
    "a magic continued by a backslash": lambda s: plain([s[0] + "\n%pip install \\\n  a b", *s[1:]]),
    "a bare pip install": lambda s: plain(["pip install x\n" + s[0], *s[1:]]),
    "a variable named like a magic": lambda s: plain([s[0] + "\ntime = 2000\nls = time", *s[1:]]),
    "names defined under %%time": lambda s: plain(["%%time\n" + source for source in s]),
    "names defined by %run": lambda s: plain(["import tensorflow as tf\n%run imports.py", *s[1:]]),
    "nbformat 3": nbformat_3,
    "no outputs or execution_count": with_cells(lambda cell: {"cell_type": "code", "source": cell["source"]}),
    "a trailing semicolon": lambda s: plain([s[0], s[1] + ";", s[2]]),
}


def verdicts(command, content, folder):
    (folder / "a.ipynb").write_bytes(content)
    [file] = command("check", "--format", "json", "a.ipynb").files
    return [
        (function["name"], function["verdict"], function["suggested"], [f["rule"] for f in function["findings"]])
        for function in file["functions"]
    ]


@pytest.mark.parametrize("saved_as", SAVED_AS.values(), ids=SAVED_AS)
def test_it_is_read_as_a_clean_file(command, tmp_path, saved_as):
    (tmp_path / "imports.py").write_text(IMPORTS)
    assert verdicts(command, saved_as(READY), tmp_path) == [("step", "ready", True, [])]
    assert verdicts(command, saved_as(NUMPY), tmp_path) == [("step", "fixable", True, ["numpy-on-tensor"])]


@pytest.mark.parametrize("saved_as", SAVED_AS.values(), ids=SAVED_AS)
def test_a_fix_changes_nothing_else(command, tmp_path, saved_as):
    (tmp_path / "imports.py").write_text(IMPORTS)
    (tmp_path / "a.ipynb").write_bytes(saved_as(READY))
    assert command("fix", "a.ipynb").status == 0
    assert (tmp_path / "a.ipynb").read_bytes() == saved_as(CONVERTED)


def test_utf_16_is_named_as_the_cause(command, tmp_path):
    (tmp_path / "a.ipynb").write_text(dumped(notebook(READY)), encoding="utf-16")
    done = command("fix", "a.ipynb")
    assert done.status == 2
    assert "saved as UTF-16" in done.out


@pytest.mark.parametrize("metadata", [{"kernelspec": {"language": "C#"}}, {"language_info": {"name": "C#"}}])
def test_another_kernels_notebook_is_not_read_as_python(command, tmp_path, metadata):
    (tmp_path / "a.ipynb").write_text(dumped(notebook([IMPORTS, STEP, LOOP], **metadata)))
    done = command("fix", "--format", "json", "a.ipynb")
    assert (done.status, done.files[0]["functions"]) == (0, [])
    assert "C#" in done.files[0]["note"]


def test_a_link_stays_a_link_and_its_file_is_fixed_once(command, tmp_path):
    target = save(tmp_path / "b.ipynb", READY)
    (tmp_path / "a.ipynb").symlink_to("b.ipynb")
    assert len(command("fix", "--format", "json", ".").files) == 1
    assert (tmp_path / "a.ipynb").is_symlink()
    assert target.read_bytes() == plain(CONVERTED)
