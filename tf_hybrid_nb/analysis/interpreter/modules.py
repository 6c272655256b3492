"""Finding and walking the user's own modules. Anything else that is imported is a library symbol."""

from __future__ import annotations

import sys
import tokenize
from collections.abc import Callable
from pathlib import Path

from tf_hybrid_nb.analysis.domain import frameworks, symbols
from tf_hybrid_nb.analysis.domain.events import Context
from tf_hybrid_nb.analysis.domain.machine import Frame, Machine
from tf_hybrid_nb.analysis.domain.values import UNKNOWN, Binding, Py, Scope, Symbol, Value, constant
from tf_hybrid_nb.analysis.interpreter import statements
from tf_hybrid_nb.syntax.source import MAX_CHARACTERS, Source, parse_module

_MAX_MODULES = 200
_WRITTEN = object()
_LOCATION = object()  # the slot for a module's file or folder


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class Modules:
    def __init__(
        self, folder: Path | None, root: Path | None, locate: Callable[[str], Path | None] | None = None
    ) -> None:
        self._folder, self._root = folder, root.resolve() if root else None
        self._locate = locate  # in a kernel: where an imported module's source is
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def changed(self) -> bool:
        """Whether a file that was read, or looked for, is no longer as it was."""
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def load(self, m: Machine, dotted: str, level: int = 0) -> Value:
        first, *rest = dotted.split(".")
        module: Value | None = None
        if level:
            here = Path(m.frame.source.path).parent if m.frame.source.path else self._folder
            package = here.joinpath(*[".."] * (level - 1)) if here else None
            module = self._relative(m, package, first) if package else UNKNOWN
        elif symbols.family(first) == "unseen" and first not in sys.stdlib_module_names:
            located = self._locate(first) if self._locate else None
            base = located or (self._folder / first if self._folder else None)
            module = self._module(m, base) if base else None
        if module is None:
            m.log.symbols.add(dotted)
            return symbols.named(frameworks.in_its_keras(m, dotted))
        for name in rest:
            module = self._submodule(m, module, name) if isinstance(module, Scope) else UNKNOWN
        return module

    def _relative(self, m: Machine, package: Path, name: str) -> Value:
        return self._module(m, package / (name or "__init__")) or (UNKNOWN if name else self._scope(m, package))

    def member(self, m: Machine, package: Scope, name: str) -> Value:
        return m.peek(package, name) or self._submodule(m, package, name)

    def write(self, m: Machine, name: str, text: str) -> None:
        """`%%writefile`. What is imported later is this text, whether or not the file is there yet."""
        if self._folder:
            m.poke(m.records, (_WRITTEN, self._folder / name), constant(text))

    def run_script(self, m: Machine, name: str) -> bool:
        """`%run`, which leaves the script's names in the notebook. Returns whether the script could be read."""
        path = self._folder / name if self._folder else None
        if path and path.suffix != ".ipynb" and (source := self._source(m, path.with_suffix(".py"))):
            self._walk(m, source, m.globals)
            return True
        return False

    def _submodule(self, m: Machine, package: Scope, name: str) -> Value:
        location = m.peek(package, _LOCATION)
        if isinstance(location, Py) and not location.value.suffix and (found := self._module(m, location.value / name)):
            return found
        return Symbol(f"unseen.{name}")

    def _module(self, m: Machine, base: Path) -> Scope | None:
        if isinstance(loaded := m.peek(m.records, base), Scope):
            return loaded
        for path, location in ((base / "__init__.py", base), (base.with_name(f"{base.name}.py"), None)):
            if source := self._source(m, path):
                scope = self._scope(m, location or (path.parent if base.name == "__init__" else path))
                m.poke(m.records, base, scope)
                self._walk(m, source, scope)
                return scope
        return self._scope(m, base) if self._allowed(base) and base.is_dir() else None

    def _scope(self, m: Machine, location: Path) -> Scope:
        scope = Scope(None, is_module=True)
        scope.slots[_LOCATION] = Binding(constant(location), None)
        scope.slots["__name__"] = Binding(constant(location.stem), None)
        return scope

    def _allowed(self, path: Path) -> bool:
        self._stamps[path] = _stamp(path)
        return self._stamps[path] is not None and (self._root is None or path.resolve().is_relative_to(self._root))

    def _source(self, m: Machine, path: Path) -> Source | None:
        if isinstance(written := m.peek(m.records, (_WRITTEN, path)), Py):
            source = parse_module(written.value, str(path))
            return None if source.fault else source
        if not self._allowed(path) or len(self._stamps) > 3 * _MAX_MODULES or not path.is_file():
            return None
        try:
            with tokenize.open(path) as file:
                source = parse_module(file.read(MAX_CHARACTERS + 1), str(path))
        except (OSError, SyntaxError, UnicodeError):
            return None
        return None if source.fault else source

    def _walk(self, m: Machine, source: Source, scope: Scope) -> None:
        """A module runs once and eagerly, wherever it is imported."""
        state = m.frame, m.context, m.trace, m.repeats, m.values
        m.frame, m.context, m.trace, m.repeats, m.values = Frame(source, scope), Context(), None, 1, m.log.values
        try:
            statements.run(m, source.tree.body)
        finally:
            m.frame, m.context, m.trace, m.repeats, m.values = state
