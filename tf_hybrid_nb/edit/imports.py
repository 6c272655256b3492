"""How the notebook spells a module, and where its import goes if it has none."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from itertools import chain, count, takewhile

from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import MODULES, Decline
from tf_hybrid_nb.edit.texts import Texts, texts_of
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.scopes import imported_as, scope_of
from tf_hybrid_nb.syntax.source import Source

Position = tuple[int, int]  # a cell's index, and an offset into it
_SETS_ENVIRONMENT = re.compile(
    r"\benviron(\[[^\]]*\][ \t]*=(?!=)|\.(setdefault|update))|\b(putenv|load_dotenv)\(|%(set_)?env\b"
)
_SAME_API = {"tensorflow.compat.v2": "tensorflow"}


@kept
def _imports(source: Source) -> list[tuple[str, str, ast.AST]]:
    """The imports that bind a global: its name, what it stands for, and the statement."""
    binders = scope_of(source, source.tree).binders if "import" in source.text else {}
    return [(name, meaning, node) for name in binders for node in binders[name] if (meaning := _meaning(node, name))]


def _meaning(binder: ast.AST, name: str) -> str | None:
    """What an import makes the name stand for. None for any other way to bind it."""
    if not isinstance(binder, ast.Import | ast.ImportFrom):
        return None
    alias = next(each for each in reversed(binder.names) if imported_as(each) == name)
    if isinstance(binder, ast.ImportFrom):
        meaning = f"{binder.module}.{alias.name}"
    else:
        meaning = alias.name if alias.asname else name
    return _SAME_API.get(meaning, meaning)


@kept
def _means_only(texts: Texts, name: str, meaning: str) -> bool:
    """Whether nothing in the notebook, in any scope, gives the name another meaning."""
    return all(_meanings_in(source, name) <= {meaning} for source in texts.sources)


@kept
def _meanings_in(source: Source, name: str) -> set[str | None]:
    if name not in source.text or not re.search(rf"(?<![\w.]){name}\b(?!\.)", source.text):
        return set()
    scopes = scope_of(source, source.tree).with_all_inner()
    return {_meaning(node, name) for scope in scopes for node in scope.binders.get(name, ())}


@kept
def _by_meaning(texts: Texts) -> dict[str, list[tuple[str, Position]]]:
    """For each thing that is imported, its names and where each import ends."""
    found: dict[str, list[tuple[str, Position]]] = {}
    for index, source in enumerate(texts.sources):
        for name, meaning, statement in _imports(source):
            found.setdefault(meaning, []).append((name, (index, source.span(statement)[1])))
    return found


def imported_names(sources: Sequence[Source]) -> set[str]:
    return {name for imported in _by_meaning(texts_of(sources)).values() for name, _ in imported}


def summary(sources: Sequence[Source]) -> object:
    """Equal for two versions of a notebook that spell the modules of new code alike."""
    return [spelling(sources, meaning, (len(sources), 0)) for meaning in (*MODULES.values(), "tensorflow.function")]


def spelling(sources: Sequence[Source], meaning: str, before: Position) -> str | None:
    """The name under which a module or a library's function has been imported by then."""
    texts = texts_of(sources)
    imported = _by_meaning(texts).get(meaning, ())
    return next((name for name, end in imported if end <= before and _means_only(texts, name, meaning)), None)


def free_spelling(sources: Sequence[Source], module: str, usual: str) -> str:
    names = chain((usual, module), (f"{usual}{number}" for number in count(2)))
    return next(name for name in names if _means_only(texts_of(sources), name, module))


def import_edit(
    sources: Sequence[Source], module: str, name: str, before: Position, nearby: bool
) -> tuple[Source, int, int, str]:
    """An insertion of the import: beside the notebook's first imports, or if `nearby` in the cell that needs it."""
    statement = f"import {module}" if name == module else f"import {module} as {name}"
    writes = [at for index, source in enumerate(sources) for at in _environment_writes(index, source)]
    if module == "tensorflow" and writes and writes[-1] > before:
        raise Decline("importing TensorFlow there would come before the environment is set")
    earliest = max((at for at in writes if at <= before), default=(0, 0))
    for index in (before[0],) if nearby else range(earliest[0], before[0] + 1):
        source = sources[index]
        body = [each for each in source.tree.body if (index, source.span(each)[0]) >= earliest]
        leading = takewhile(lambda each: isinstance(each, ast.Import | ast.ImportFrom | ast.Expr), body)
        ends = [source.span(each)[1] for each in leading if not isinstance(each, ast.Expr)]
        if ends and (index, ends[-1]) <= before and layout.ends_line(source, ends[-1]):
            end = layout.line_end(source, ends[-1])
            return source, end, end, source.newline + statement
    source = sources[before[0]]
    body = source.tree.body[ast.get_docstring(source.tree, clean=False) is not None :]
    body = [each for each in body if not source.is_on_magic_line(each)]
    first = next((each for each in body if (before[0], source.span(each)[0]) >= earliest), None)
    if first is None or layout.statement_span(source, first)[0] > max(before[1], source.span(body[0])[0]):
        raise Decline("the import has no place after the environment is set")
    start = layout.above_statement(source, first)
    blank_lines = 2 if isinstance(first, ast.FunctionDef | ast.ClassDef) else 1
    return source, start, start, statement + source.newline * (1 + blank_lines)


def _environment_writes(index: int, source: Source) -> list[Position]:
    """Where each top-level statement ends that may set a variable. Libraries read them when they are imported."""
    if not _SETS_ENVIRONMENT.search(source.text):
        return []
    running = (each for each in source.tree.body if not isinstance(each, ast.FunctionDef | ast.ClassDef))
    lines = {each: (source.span(each)[0], layout.line_end(source, source.span(each)[1])) for each in running}
    return [(index, end) for start, end in lines.values() if _SETS_ENVIRONMENT.search(source.text, start, end)]
