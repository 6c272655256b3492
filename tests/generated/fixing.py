"""Apply the safe fixes to a notebook through the command line."""

import contextlib
import io
import tempfile
import traceback
from dataclasses import replace
from pathlib import Path

import nbformat

from tests.generated.forking import ForkDied, in_fork
from tf_hybrid_nb.cli import main


class FixCrashed(Exception):
    pass


def fixed(notebook):
    try:
        result, failure = in_fork(fix_here, notebook)
    except ForkDied as death:
        raise FixCrashed(str(death)) from None
    if failure:
        raise FixCrashed(failure)
    return result


def fix_here(notebook):
    """The fixed notebook, or the reason that the command failed."""
    with tempfile.TemporaryDirectory() as name:
        folder, output = Path(name), io.StringIO()
        cells = [nbformat.v4.new_code_cell(source) for source in notebook.cells.values()]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "notebook.ipynb")
        for file, source in notebook.modules.items():
            (folder / file).write_text(source, encoding="utf-8")
        try:
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                status = main(["fix", "--fuse", "--jobs", "1", name])
        except (Exception, SystemExit):
            return None, traceback.format_exc()
        if status not in (0, 1) or "Traceback (most recent call last)" in output.getvalue():
            return None, f"exit {status}: {output.getvalue()}"
        sources = [cell.source for cell in nbformat.read(folder / "notebook.ipynb", 4).cells]
        modules = {file: (folder / file).read_text(encoding="utf-8") for file in notebook.modules}
    return replace(notebook, cells=dict(zip(notebook.cells, sources, strict=True)), modules=modules), None
