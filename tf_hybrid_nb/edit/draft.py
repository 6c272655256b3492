"""A draft collects rewrites and turns them into one `Repair`. Every repair is written on one.

    draft = Draft(analysis)
    draft.replace(call, code("$tf.reduce_mean($x)", x=call.args[0]))
    draft.insert_before(statement, code("$name = $tf.Variable(0)", name=draft.fresh_name("count")))
    draft.change("`count` becomes a `tf.Variable`")  # this makes the repair unsafe
    repair = draft.repair("Keep the count in a variable")

See `code` for templates, and `rewrites` for how rewrites nest: a node in a hole brings along whatever other repairs
do inside it, so never paste `site.text` into a template. Any method may raise `Decline`, and so should a repair
that lacks a fact. Nodes may come from any cell; one from an imported module is declined (see `modules`).
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

from tf_hybrid_nb.analysis.domain.facts import Analysis
from tf_hybrid_nb.edit import imports, layout
from tf_hybrid_nb.edit.code import MODULES, Block, Decline, Filler, Patched, code, joined, own_faults_declined
from tf_hybrid_nb.edit.names import Names
from tf_hybrid_nb.edit.rewrites import Composer, Rewrite
from tf_hybrid_nb.edit.shadowing import check_builtins
from tf_hybrid_nb.edit.texts import texts_of
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.syntax.source import Site, Source, fault_of_edit


class Draft:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.rewrites: list[Rewrite] = []
        self.additions: list[Edit] = []  # to modules
        self.changes: list[str] = []
        self.notes: list[str] = []
        self._temporaries: dict[str, str] = {}
        self._likely: list[Source] = []
        self._holders: dict[ast.AST, Source] = {}

    def replace(self, node: ast.AST | Block, new: Filler) -> None:
        """Replace an expression, a statement or a block. To wrap it, put the node itself in a hole."""
        if isinstance(new, Patched) and new.node is node:
            for inner, patch in new.patches:
                self.replace(inner, patch)
            return
        first, last = (node.statements[0], node.statements[-1]) if isinstance(node, Block) else (node, node)
        source = self.source_of(first)
        start, end = layout.statement_span(source, first)[0], source.span(last)[1]
        if isinstance(first, ast.stmt):
            self._own_lines(
                source, start, end, needed=not isinstance(new, str) and "\n" in getattr(new, "template", "")
            )
        if isinstance(node, Block) and layout.ends_line(source, end):
            end = layout.line_end(source, end)
        self.rewrites.append(Rewrite(source, start, end, new, layout.indent_at(source, start), first))

    def replace_range(self, source: Source, start: int, end: int, new: Filler) -> None:
        """Replace text that is no node, such as the name in a `def`. With `start == end`, insert."""
        if self.analysis.index(source) is None:
            raise Decline("the code is in another module")
        self.rewrites.append(Rewrite(source, start, end, new, layout.indent_at(source, start)))

    def add_keywords(self, call: Site, keywords: Mapping[str, Filler]) -> None:
        """After the call's last argument."""
        if not isinstance(call.node, ast.Call):
            raise Decline("the call is not spelt out here")
        if any(each.arg is None or each.arg in keywords for each in call.node.keywords):
            raise Decline(f"the call may set `{min(keywords)}` already")
        added = joined(code(f"{name}=$value", value=value) for name, value in keywords.items())
        if arguments := [*call.node.args, *call.node.keywords]:
            end = max(call.source.span(argument)[1] for argument in arguments)
            self.replace_range(call.source, end, end, code(", $added", added=added))
        else:
            self.replace_range(call.source, call.span[1] - 1, call.span[1] - 1, added)

    def insert_before(self, statement: ast.stmt, new: Filler, *, blank_lines: int = 0) -> None:
        """Add statements. Blank lines set them apart, and then they go above the statement's comments too."""
        source = self.source_of(statement)
        start, end = layout.statement_span(source, statement)
        self._own_lines(source, start, end)
        if isinstance(statement, ast.If) and source.text.startswith("elif", start):
            raise Decline("nothing can stand before an `elif`")
        if blank_lines:
            start = layout.above_comments(source, start)
            start += len(layout.indent_at(source, start))
        self.replace_range(source, start, start, code("$new" + "\n" * (1 + blank_lines), new=new))

    def insert_after(self, statement: ast.stmt, new: Filler, *, blank_lines: int = 0) -> None:
        source = self.source_of(statement)
        start, end = layout.statement_span(source, statement)
        self._own_lines(source, start, end)
        end, indent = layout.line_end(source, end), layout.indent_at(source, start)
        self.rewrites.append(Rewrite(source, end, end, code("\n" * (1 + blank_lines) + "$new", new=new), indent))

    def remove(self, statement: ast.stmt) -> None:
        """Delete a statement. Its comment stays, and so does a `pass` where it is the whole block."""
        source = self.source_of(statement)
        start, end = layout.statement_span(source, statement)
        parent = source.parents[statement]
        alone = any(getattr(parent, block, None) == [statement] for block in ("body", "orelse", "finalbody"))
        if alone or not layout.has_own_lines(source, start, end):
            self.replace(statement, "pass")
        elif comment := source.text[end : layout.line_end(source, end)].lstrip(" \t;"):
            self.replace_range(source, start, layout.line_end(source, end) - len(comment), "")
        else:
            first, last = layout.line_start(source, start), source.position(end)[0]
            is_last = last == len(source.line_starts)
            stop = len(source.text) if is_last else source.line_starts[last]
            self.replace_range(source, max(0, first - len(source.newline) * is_last), stop, "")

    def change(self, what: str) -> None:
        """Name something that the repair does not keep, as a clause: "`count` becomes a `tf.Variable`"."""
        self.changes.append(what)

    def note(self, sentence: str) -> None:
        """Tell the user something that does not make the repair unsafe."""
        self.notes.append(sentence)

    def fresh_name(self, wanted: str) -> str:
        """A name that neither the notebook nor this draft uses."""
        return self._names.fresh(wanted)

    def temporary(self, wanted: str) -> str:
        """A fresh name for a value that is used at once, so that several rewrites can share it."""
        if wanted not in self._temporaries:
            self._temporaries[wanted] = self.fresh_name(wanted)
        return self._temporaries[wanted]

    @cached_property
    def _names(self) -> Names:
        return Names(texts_of(self.analysis.with_users).holding)

    def source_of(self, node: ast.AST) -> Source:
        if node not in self._holders:
            line = getattr(node, "lineno", 0)
            cells = (each for each in chain(self._likely, self.analysis.sources) if len(each.line_starts) >= line)
            holder = next((source for source in cells if node in source.parents), None)
            if holder is None:
                raise Decline("the code is in another module")
            self._holders[node] = holder
            if holder not in self._likely:
                self._likely.append(holder)
        return self._holders[node]

    def look_in(self, sources: Iterable[Source]) -> None:
        """Say in which cells the next nodes are likely to be, which spares a search of all."""
        self._likely = [source for source in dict.fromkeys(sources) if self.analysis.index(source) is not None]

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Take back what was added inside, if it fails. The failure goes on, as a `Decline`."""
        lists: tuple[list[Any], ...] = (self.rewrites, self.additions, self.changes, self.notes)
        lengths = [len(each) for each in lists]
        try:
            with own_faults_declined():
                yield
        except Decline:
            for each, length in zip(lists, lengths, strict=True):
                del each[length:]
            raise

    def repair(self, summary: str, *, imports_nearby: bool = True, parse_again: bool = True) -> Repair:
        """The edits, with each missing import once. Every cell that is edited is parsed again."""
        sources = self.analysis.sources
        first_use: dict[str, imports.Position] = {}

        def note_use(name: str, rewrite: Rewrite) -> str:
            position = self.analysis.index(rewrite.source) or 0, rewrite.start
            first_use[name] = min(position, first_use.get(name, position))
            return name

        texts = Composer(self.rewrites, self.source_of, note_use).texts()
        spelt, added = {}, []
        for usual, position in sorted(first_use.items()):
            module = MODULES[usual]
            name = imports.spelling(sources, module, position)
            spelt[usual] = name or imports.free_spelling(sources, module, usual)
            if name is None:
                added.append(imports.import_edit(sources, module, spelt[usual], position, imports_nearby))
        if any(usual != name for usual, name in spelt.items()):
            texts = Composer(self.rewrites, self.source_of, lambda usual, _: spelt[usual]).texts()
        edits = [
            Edit(self.analysis.index(source) or 0, start, end, text) for source, start, end, text in (*added, *texts)
        ]
        edits.sort(key=lambda edit: (edit.index, edit.start, edit.end))
        if any(a.index == b.index and a.end > b.start for a, b in pairwise(edits)):
            raise Decline("two repairs change the same code")
        layout.check_rigid(sources, edits)
        check_builtins(sources, edits)
        if parse_again:
            self._check(edits)
        edits += self.additions
        return Repair(summary, tuple(edits), tuple(dict.fromkeys(self.changes)), tuple(dict.fromkeys(self.notes)))

    def _check(self, edits: list[Edit]) -> None:
        edited = self.analysis.document.edited(edits)
        for index in {edit.index for edit in edits}:
            if fault_of_edit(self.analysis.sources[index].text, edited.cells[index].source):
                raise Decline("the rewritten cell would not parse")

    @staticmethod
    def _own_lines(source: Source, start: int, end: int, needed: bool = True) -> None:
        if needed and not layout.has_own_lines(source, start, end):
            raise Decline("the statement shares its line with another")
