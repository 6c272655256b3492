"""The user's code as a run executes it: instrumented cells and modules, and the way back to their lines."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import re
from collections.abc import Sequence
from pathlib import Path
from types import CodeType, FrameType, ModuleType

from tf_hybrid_nb.notebook.lines import with_line_ends_of
from tf_hybrid_nb.notebook.project import is_own_module
from tf_hybrid_nb.runtime.profile.activities import Frame
from tf_hybrid_nb.runtime.profile.sampling import Line, Unit
from tf_hybrid_nb.runtime.runs.instrumenting import Instrumented, Sites
from tf_hybrid_nb.runtime.runs.mirror import Mirror

_OUR_MAGIC = re.compile(r"^([ \t]*)%(%?hybridize\b|(re)?load_ext[ \t]+tf_hybrid_nb\b).*", re.MULTILINE)


class Code:
    """Also a finder for `sys.meta_path`, of the modules below the project's root."""

    def __init__(self, sites: Sites, mirror: Mirror) -> None:
        self._sites, self._mirror, self._job = sites, mirror, sites.job
        self._files: dict[str, tuple[Unit, Instrumented, int]] = {}  # each with the lines that IPython drops above
        self.modules: set[str] = set()
        self._current: tuple[Unit, Instrumented] | None = None

    def cell(self, index: int) -> str:
        """The text to run next."""
        source = with_line_ends_of("\n", self._job.cells[index].source)
        source = _OUR_MAGIC.sub(lambda match: match[1] and f"{match[1]}pass", source)
        self._current = index, Instrumented(index, source, self._sites)
        return self._current[1].text

    def file_name(self, compiled: str) -> str:
        """For the running cell, or for the body of a magic in it, which IPython is about to compile."""
        assert self._current
        unit, instrumented = self._current
        name = f"<cell-{unit}-{len(self._files)}>"
        first = next((line.strip() for line in compiled.split("\n") if line.strip()), "")
        lines = [line.strip() for line in instrumented.text.split("\n")]
        self._files[name] = unit, instrumented, lines.index(first) if first in lines else _blank_lines(lines)
        return name

    def timed_name(self, given: str) -> str:
        """`%time` gives all that it compiles one name. Only the body of `%%time` has lines of the cell."""
        assert self._current
        unit, instrumented = self._current
        lines = [line.strip() for line in instrumented.text.split("\n")]
        body = _blank_lines(lines) + 1
        if not lines[body - 1].startswith("%%time"):
            return given
        name = f"<timed-{unit}-{len(self._files)}>"
        self._files[name] = unit, instrumented, body + _blank_lines(lines[body:])
        return name

    def is_own(self, file: str) -> bool:
        return file in self._files or file.startswith("<timed ")

    def locate(self, frame: Frame) -> Line | None:
        if frame.file not in self._files:
            return None
        unit, instrumented, above = self._files[frame.file]
        return Line(unit, instrumented.original_line(frame.line + above), frame.own_name)

    def innermost(self, frame: FrameType | None) -> Line | None:
        while frame and frame.f_code.co_filename not in self._files:
            frame = frame.f_back
        return self.locate(Frame(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)) if frame else None

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not spec.origin or not spec.origin.endswith(".py"):
            return None
        real = self._mirror.real(spec.origin)
        if real in self._mirror.written or not is_own_module(
            Path(real := os.path.realpath(real)), Path(self._job.root)
        ):
            return None
        spec.loader = _Loader(name, spec.origin, self._compiled(real))
        return spec

    def _compiled(self, path: str) -> CodeType:
        """From a file of its own, since AutoGraph reads a module's text from the disk."""
        data = Path(path).read_bytes()
        self.modules.add(path)
        text = self._job.modules.get(path) or importlib.util.decode_source(data)
        instrumented = Instrumented(path, with_line_ends_of("\n", text), self._sites)
        copy = Path(self._mirror.scratch, f"module_{len(self._files)}.py")
        copy.write_text(re.sub(r"\A(.*\n)?([ \t]*#.*coding)[:=]", r"\1\2 ", instrumented.text), encoding="utf-8")
        self._files[str(copy)] = path, instrumented, 0
        return compile(instrumented.text, str(copy), "exec", dont_inherit=True)


class _Loader(importlib.machinery.SourceFileLoader):
    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self._code = code

    def get_code(self, fullname: str | None) -> CodeType:
        return self._code


def _blank_lines(lines: list[str]) -> int:
    return next((at for at, line in enumerate(lines) if line), 0)
