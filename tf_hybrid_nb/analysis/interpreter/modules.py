"""Finding and walking the user's own modules. Anything else that is imported is a library symbol."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tf_hybrid_nb.analysis.domain import frameworks, symbols
from tf_hybrid_nb.analysis.domain.events import Context
from tf_hybrid_nb.analysis.domain.machine import Frame, Machine
from tf_hybrid_nb.analysis.domain.values import UNKNOWN, Binding, Py, Scope, Symbol, Value, constant
from tf_hybrid_nb.analysis.interpreter import search_path, statements
from tf_hybrid_nb.notebook import files
from tf_hybrid_nb.notebook.document import Document, Module
from tf_hybrid_nb.notebook.project import installed_folders, is_served
from tf_hybrid_nb.syntax.source import Source, parse_module

_MAX_MODULES = 200
_WRITTEN, _GIVEN = object(), object()  # the slots for text that takes the place of a file's
_LOCATION = object()  # the slot for a module's file or folder


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def _real(path: Path) -> str:
    try:
        return os.path.realpath(path)
    except ValueError:  # the code spells a name that no file can have
        return str(path)


def _if_parsed(m: Machine, source: Source) -> Source | None:
    m.log.unparsed += [source] * bool(source.fault)
    return None if source.fault else source


class Modules:
    def __init__(self, document: Document, locate: Callable[[str], Path | None] | None = None) -> None:
        self.folder, self._reads_hidden = document.folder, document.reads_hidden
        self._root = document.root and document.root.resolve()
        self._installed = installed_folders(self.folder) if self.folder else []
        self._locate = locate  # in a kernel: where an imported module's source is
        self._stamps: dict[Path, tuple[int, int] | None] = {}
        self._located: dict[str, Path | None] = {}
        self._read: set[Path] = set()
        self._walked: dict[str, Scope] = {}  # the document's globals by its real path, while another file runs

    def changed(self) -> bool:
        """Whether a file that was read, or looked for, is no longer as it was."""
        if self._locate and any(self._locate(name) != path for name, path in self._located.items()):
            return True
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    @contextmanager
    def imported_by(self, user: Document, document: Document, scope: Scope) -> Iterator[None]:
        """While another file runs, an import of the document gives `scope`, however that file's path is set up."""
        before = self.folder, self._installed
        path = Path(os.path.realpath(document.path or ""))
        scope.slots.setdefault(_LOCATION, Binding(constant(path.parent if path.stem == "__init__" else path), None))
        around = (
            folder for each in (path, *(user.path for user in document.users)) for folder in Path(each or "").parents
        )
        self.folder, self._walked = user.folder, {str(path): scope}
        self._installed = [*installed_folders(user.folder or path.parent), *dict.fromkeys(around)]
        try:
            yield
        finally:
            (self.folder, self._installed), self._walked = before, {}

    def load(self, m: Machine, dotted: str, level: int = 0) -> Value:
        first, *rest = dotted.split(".")
        module: Value | None = None
        if level:
            here = Path(m.frame.source.path).parent if m.frame.source.path else self.folder
            package = Path(os.path.normpath(here.joinpath(*[".."] * (level - 1)))) if here else None
            module = self._relative(m, package, first) if package else UNKNOWN
        elif symbols.family(first) == "unseen" and first not in sys.stdlib_module_names:
            module = self._top_level(m, first)
        if module is None:
            m.log.symbols.add(dotted)
            return symbols.named(frameworks.in_its_keras(m, dotted))
        for name in rest:
            module = self._submodule(m, module, name) if isinstance(module, Scope) else UNKNOWN
        return module

    def _top_level(self, m: Machine, name: str) -> Scope | None:
        if located := self._locate and self._located.setdefault(name, self._locate(name)):
            return self._module(m, located)
        folders = [*search_path.around(m, self.folder), *self._installed] if self.folder else []
        return self._module(m, *(folder / name for folder in dict.fromkeys(folders)))

    def _relative(self, m: Machine, package: Path, name: str) -> Value:
        return self._module(m, package / (name or "__init__")) or (UNKNOWN if name else self._scope(m, package))

    def member(self, m: Machine, package: Scope, name: str) -> Value:
        return m.peek(package, name) or self._submodule(m, package, name)

    def write(self, m: Machine, name: str, text: str) -> None:
        """`%%writefile`. What is imported later is this text, whether or not the file is there yet."""
        if self.folder:
            m.poke(m.records, (_WRITTEN, os.path.realpath(self.folder / name)), constant(text))

    def give(self, m: Machine, module: Module) -> None:
        m.poke(m.records, (_GIVEN, os.path.realpath(module.path)), constant(module.source))

    def run_script(self, m: Machine, name: str) -> bool:
        """`%run`, which leaves the script's names in the notebook. Returns whether the script could be read."""
        path = self.folder / name if self.folder and Path(name).name else None
        if path and (scope := self._walked.get(_real(path.with_suffix(".py")))):
            for key in [key for key in scope.slots if isinstance(key, str)]:
                m.heap.set(m.globals, key, m.heap.get(scope, key))
            return True
        if path and path.suffix != ".ipynb" and (source := self._source(m, path.with_suffix(".py"))):
            self._walk(m, source, m.globals)
            return True
        return False

    def _submodule(self, m: Machine, package: Scope, name: str) -> Value:
        location = m.peek(package, _LOCATION)
        if isinstance(location, Py) and not location.value.suffix and (found := self._module(m, location.value / name)):
            return found
        return Symbol(f"unseen.{name}")

    def _module(self, m: Machine, *bases: Path) -> Scope | None:
        """As in Python, a bare folder counts only where none of the places has a module."""
        found = next(filter(None, (self._with_code(m, base) for base in bases)), None)
        return found or next((self._scope(m, base) for base in bases if self._allowed(base) and base.is_dir()), None)

    def _with_code(self, m: Machine, base: Path) -> Scope | None:
        for path, location in ((base / "__init__.py", base), (base.with_name(f"{base.name}.py"), None)):
            if self._walked and (scope := self._walked.get(_real(path))):
                return scope
            if isinstance(loaded := m.peek(m.records, path), Scope):
                return loaded
            if source := self._source(m, path):
                scope = self._scope(m, location or (path.parent if base.name == "__init__" else path))
                m.poke(m.records, path, scope)
                self._walk(m, source, scope)
                return scope
        return None

    def _scope(self, m: Machine, location: Path) -> Scope:
        scope = Scope(None, is_module=True)
        scope.slots[_LOCATION] = Binding(constant(location), None)
        scope.slots["__name__"] = Binding(constant(location.stem), None)
        return scope

    def _allowed(self, path: Path) -> bool:
        self._stamps[path] = _stamp(path)
        if self._stamps[path] is None:
            return False
        return self._root is None or is_served(path, self._root, hidden=self._reads_hidden)

    def _source(self, m: Machine, path: Path) -> Source | None:
        real = _real(path)
        if isinstance(written := m.peek(m.records, (_WRITTEN, real)) or m.peek(m.records, (_GIVEN, real)), Py):
            return _if_parsed(m, parse_module(written.value, str(path)))
        if not self._allowed(path) or not path.is_file() or len(self._read - {path}) >= _MAX_MODULES:
            return None
        self._read.add(path)
        try:
            source = parse_module(files.read_module(path).text, str(path))
        except files.FileError:
            return None
        return _if_parsed(m, source)

    def _walk(self, m: Machine, source: Source, scope: Scope) -> None:
        """A module runs once and eagerly, wherever it is imported."""
        state = m.frame, m.context, m.trace, m.repeats, m.values
        m.frame, m.context, m.trace, m.repeats, m.values = Frame(source, scope), Context(), None, 1, m.log.values
        try:
            statements.run(m, source.tree.body)
        finally:
            m.frame, m.context, m.trace, m.repeats, m.values = state
