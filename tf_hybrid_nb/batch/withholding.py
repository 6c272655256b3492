"""A report for an export that hides code. It keeps the verdicts, and quotes nothing that the reader cannot see."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from functools import cache
from typing import Any

from tf_hybrid_nb.notebook.document import Document
from tf_hybrid_nb.report import Attempt, FileReport, Finding, FunctionReport, Place, Profile, Repair, Trial
from tf_hybrid_nb.rules import RULES

_LEFT_OUT = "…"
_WHOLE_OR_NOT_AT_ALL = ("excerpt", "edits", "additions")  # the fields that hold code
_WORD = re.compile(r"\w+")
_NAME = re.compile(r"@?[\w.]+")
_QUOTE_OR_WORD = re.compile(r"`([^`]*)`|\w{6,}")


class Withholding:
    """`kept` are the indexes of the cells that the export has at all, and `visible` of those whose code it shows."""

    def __init__(
        self, document: Document, report: FileReport, kept: Set[int], visible: Set[int], hides_modules: bool
    ) -> None:
        self._hidden = {index for index in range(len(document.cells)) if index not in visible}
        self._hides_modules = hides_modules
        cells = (cell if index in visible else replace(cell, source="") for index, cell in enumerate(document.cells))
        self.document = replace(document, cells=tuple(cells))
        self._hidden_code = _on_one_line("\n".join(document.cells[index].source for index in sorted(self._hidden)))
        self._visible_code = _on_one_line("\n".join(self.document.texts))
        self._public_words: Set[str] = frozenset()
        self.report = report
        if self._hidden_code or hides_modules:
            report = _only(report, kept)
            names = " ".join([*(it.name for it in report.functions), *(it.name for it in report.restructurings)])
            self._public_words = {*_WORD.findall(f"{self._visible_code} {names}"), *_our_words()}
            skipped = (
                replace(each, reason="its code is not shown") if self._is_hidden(each.place) else each
                for each in report.skipped
            )
            self.report = self._cleared(replace(report, skipped=tuple(skipped)))

    def may_be_quoted_in(self, bundle: Mapping[str, object]) -> bool:
        """Whether a stored report may hold hidden code. Its HTML says the same as the rest."""
        private = set(_WORD.findall(self._hidden_code)) - self._public_words
        texts = _texts([data for kind, data in bundle.items() if kind != "text/html"])
        return self._hides_modules or any(not private.isdisjoint(_WORD.findall(text)) for text in texts)

    def _cleared[T](self, value: T) -> T:
        """Field by field, so that no text of a report is missed."""
        part: Any = self._without_source(value)
        if dataclasses.is_dataclass(part) and not isinstance(part, Place | type):
            names = (each.name for each in dataclasses.fields(part) if each.name not in _WHOLE_OR_NOT_AT_ALL)
            part = replace(part, **{name: self._cleared(getattr(part, name)) for name in names})
        elif isinstance(part, tuple):
            part = tuple(map(self._cleared, part))
        elif isinstance(part, str):
            part = _QUOTE_OR_WORD.sub(self._shown, part)
        cleared: T = part
        return cleared

    def _without_source(self, value: object) -> object:
        match value:
            case Finding(rule=rule, place=place) if self._is_hidden(place):
                return replace(value, message=RULES[rule].summary, excerpt="")
            case FunctionReport(example_call=str(call)) if _on_one_line(call) not in self._visible_code:
                return replace(value, example_call=None)
            case Trial(outcome=outcome) if outcome != "agrees":  # an error may quote any value of the run
                return replace(value, message="", excerpt="", notes=())
            case Profile(remarks=remarks):  # its lines are quoted whole
                return replace(value, lines=(), remarks=tuple(each for each in remarks if each.kind != "stopped"))
            case Attempt():
                return replace(value, message="")
            case Repair() if self._tells_of_hidden_code(value):
                return replace(value, edits=(), across_files=None)
        return value

    def _tells_of_hidden_code(self, repair: Repair) -> bool:
        edits = (repair.across_files or repair).edits
        if self._hides_modules or any(edit.index in self._hidden for edit in edits):
            return True
        return any(self._is_private(word) for edit in edits for word in _WORD.findall(edit.text))

    def _is_hidden(self, place: Place) -> bool:
        return self._hides_modules if place.index is None else place.index in self._hidden

    def _shown(self, match: re.Match[str]) -> str:
        if (code := match[1]) is None:  # messages put code in backticks, but a key may have a backtick in it
            word = match[0]
            is_prose = word.isalpha() and word[1:].islower()
            return _LEFT_OUT if not is_prose and word in self._hidden_code and self._is_private(word) else word
        start = _on_one_line(code.removesuffix("…"))  # a long quote is cut short
        if start in self._visible_code or (_NAME.fullmatch(code) and code.lstrip("@").startswith("tf.")):
            return match[0]
        is_quote = not _NAME.fullmatch(code) and start in self._hidden_code
        return f"`{_LEFT_OUT}`" if is_quote or any(map(self._is_private, _WORD.findall(code))) else match[0]

    def _is_private(self, word: str) -> bool:
        return word not in self._public_words and (self._hides_modules or word in self._hidden_code)


def _only(report: FileReport, kept: Set[int]) -> FileReport:
    """Without what stands in the cells that are left out."""

    def is_kept(entry: Any) -> bool:
        return entry.place.index is None or entry.place.index in kept

    lists = {each.name: getattr(report, each.name) for each in dataclasses.fields(report)}
    changes: dict[str, Any] = {name: tuple(filter(is_kept, it)) for name, it in lists.items() if isinstance(it, tuple)}
    return replace(report, **changes)


@cache
def _our_words() -> frozenset[str]:
    return frozenset(word for rule in RULES.values() for word in _WORD.findall(rule.manual()))


def _on_one_line(code: str) -> str:
    return " ".join(code.split())


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list):
        for each in data.values() if isinstance(data, Mapping) else data:
            yield from _texts(each)
