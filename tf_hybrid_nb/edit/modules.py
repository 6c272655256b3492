"""Adding a rewritten copy of a function to one of the user's modules. Nothing that the module has is changed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from dataclasses import replace

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.notebook.document import Cell, Document
from tf_hybrid_nb.report import Edit
from tf_hybrid_nb.syntax.definitions import Definition, definitions_of
from tf_hybrid_nb.syntax.trees import walk

_HARMLESS_DECORATORS = ("staticmethod", "classmethod")  # any other may register the copy, or count it


class Copy:
    """Rewrite the original's nodes on `draft`, then `add` the result."""

    def __init__(self, outer: Draft, original: Definition) -> None:
        node, source = original.node, original.source
        index = outer.analysis.document.module_index(source.path, source.text)
        if index is None:
            raise Decline("the code is in another module")
        if not isinstance(node, ast.FunctionDef) or node.name.startswith("__") or _definition_has_effects(node):
            raise Decline(f"`{original.name}` is in another module, and the graph cannot be given a copy of it")
        self.draft = Draft(Analysis(Document((Cell(source.text),)), (source,), {}, ()))
        self.imports: list[str] = []  # they go inside the copy, so that importing the module loads nothing new
        self._outer, self._original, self._node, self._index = outer, original, node, index
        start, end = layout.statement_span(source, node)
        self._start, self._end = start, layout.line_end(source, end)

    def add(self, names: Iterable[tuple[str, bool]]) -> str:
        """Under the first name that is free in the module too. A copy that is there already is used again."""
        source, node = self._original.source, self._node
        before, after = self._text()
        gap = source.newline * (3 if node in source.tree.body else 2) + layout.indent_at(source, self._start)
        beside = (
            each for each in definitions_of(source).values() if each.cls is self._original.cls and not each.parent
        )
        spans = (layout.statement_span(source, each.node) for each in beside)
        present = {source.text[start : layout.line_end(source, end)] for start, end in spans}
        added = [each for each in self._outer.additions if each.index == self._index]
        for name, is_free in names:
            edit = Edit(self._index, self._end, self._end, gap + before + name + after)
            if before + name + after in present or edit in added:
                return name
            if is_free and not any(re.search(rf"\b{name}\b", each) for each in (source.text, *(e.text for e in added))):
                break
        self._outer.additions.append(edit)
        return name

    def _text(self) -> tuple[str, str]:
        """Of the copy, before and after its name."""
        source, node = self._original.source, self._node
        needed = (edit.text.strip() for edit in self.draft.repair("").edits if not self._holds(edit))
        first = node.body[ast.get_docstring(node, clean=False) is not None]
        for statement in dict.fromkeys([*needed, *self.imports]):
            self.draft.insert_before(first, statement)
        edits = filter(self._holds, self.draft.repair("").edits)
        moved = [replace(edit, start=edit.start - self._start, end=edit.end - self._start) for edit in edits]
        text = Document((Cell(source.text[self._start : self._end]),)).edited(moved).cells[0].source
        name = source.text.index(node.name, source.span(node)[0] + len("def")) - self._start
        return text[:name], text[name + len(node.name) :]

    def _holds(self, edit: Edit) -> bool:
        return self._start < edit.start <= self._end


def _definition_has_effects(node: ast.FunctionDef) -> bool:
    defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    has_state = any(isinstance(each, ast.Call | ast.List | ast.Dict) for default in defaults for each in walk(default))
    return has_state or any(getattr(each, "id", "") not in _HARMLESS_DECORATORS for each in node.decorator_list)
