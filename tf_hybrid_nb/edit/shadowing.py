"""New code calls builtins by their names, and a notebook may have given `min` or `iter` to something else."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.layout import statement_span
from tf_hybrid_nb.report import Edit
from tf_hybrid_nb.syntax.caching import kept
from tf_hybrid_nb.syntax.scopes import Scope, scope_of
from tf_hybrid_nb.syntax.source import Source

_CALL = re.compile(
    r"(?<![\w.])(bool|dict|enumerate|float|getattr|globals|id|int|iter|len|list|max|min|range|str|sum|tuple|type|zip)\("
)
_NUMPY_EXPORTS = ("max", "min", "sum")  # which take an axis where Python's take a second value


def check_builtins(sources: Sequence[Source], edits: Sequence[Edit]) -> None:
    """Raises `Decline` where the edits add a call of a builtin whose name the notebook binds."""
    added = Counter(name for edit in edits for name in _CALL.findall(edit.text))
    added.subtract(name for edit in edits for name in _CALL.findall(sources[edit.index].text[edit.start : edit.end]))
    for name in +added:
        around = (scope for edit in edits for scope in _scopes_at(sources[edit.index], edit))
        if any(name in _globals(source) for source in sources) or any(name in scope.binders for scope in around):
            raise Decline(f"the new code needs Python's `{name}`, and the notebook gives that name to something else")


@kept
def _globals(source: Source) -> set[str]:
    module = scope_of(source, source.tree)
    names = set(module.binders)
    if any(getattr(statement, "module", None) in ("numpy", "pylab") for statement in module.binders.get("*", ())):
        names.update(_NUMPY_EXPORTS)
    for scope in module.with_all_inner() if "global" in source.text else ():
        names.update(name for name, statement in scope.declared.items() if isinstance(statement, ast.Global))
    return names


def _scopes_at(source: Source, edit: Edit) -> Iterator[Scope]:
    """The functions and comprehensions that it touches. A class hides nothing from its methods."""
    pending = [*scope_of(source, source.tree).inner]
    for scope in pending:
        assert scope.node
        start, end = statement_span(source, scope.node)
        if start <= edit.end and edit.start <= end:
            pending += scope.inner
            if not isinstance(scope.node, ast.ClassDef):
                yield scope
