"""Projects of several files, and what they print when they really run."""

import contextlib
import io
import itertools
import linecache
import re
import sys
import textwrap
from pathlib import Path

import pytest

from tests.cli.samples import save
from tf_hybrid_nb.notebook import files

_numbers = itertools.count()
_NUMBER = re.compile(r"-?\d+\.\d*(?:e-?\d+)?")


def write(folder, texts):
    """A list is a notebook's cells."""
    for name, text in texts.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(text, list):
            save(path, [textwrap.dedent(cell).strip("\n") for cell in text])
        else:
            path.write_text(textwrap.dedent(text).lstrip("\n"))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}


def printed(path, *folders):
    """Run a script or a notebook here, where TensorFlow is loaded already, and forget the project's modules again."""
    before, names, out = set(sys.modules), {"__name__": "__main__"}, io.StringIO()
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(out):
        patch.chdir(path.parent)
        patch.setattr(sys, "dont_write_bytecode", True)
        for folder in (*folders, path.parent):
            patch.syspath_prepend(folder)
        linecache.checkcache()
        try:
            for cell in files.read(path).document.cells:
                name = f"<project cell {next(_numbers)}>"
                linecache.cache[name] = (len(cell.source), None, f"{cell.source}\n".splitlines(True), name)
                exec(compile(cell.source, name, "exec"), names)
        finally:
            for name in [name for name in set(sys.modules) - before if not _is_installed(sys.modules[name])]:
                del sys.modules[name]
    return _NUMBER.sub(lambda number: f"{float(number[0]):.4g}", out.getvalue())


def _is_installed(module):
    place = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
    return place is None or Path(place).is_relative_to(sys.prefix) or Path(place).is_relative_to(sys.base_prefix)
