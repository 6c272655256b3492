"""`--format html`: one page for a whole repository, with the best candidates first. It needs no other file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from tf_hybrid_nb.notebook.lines import changed_lines, split_lines
from tf_hybrid_nb.render import ranking
from tf_hybrid_nb.render.diagnostics import FileResult, Tally, counted, printable, trial_summary
from tf_hybrid_nb.render.theme import where
from tf_hybrid_nb.report import Place, Repair, Restructuring
from tf_hybrid_nb.rules import RULES

_MAX_EXCERPT_LINES = 6
_CODE = re.compile(r"`([^`]+)`")


@dataclass(frozen=True)
class _Row:
    candidate: ranking.Candidate
    file: int
    anchor: str


def write(results: Iterable[FileResult], out: TextIO) -> None:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    environment.filters |= {"prose": _prose, "where": where, "counted": counted, "trial": trial_summary}
    environment.globals |= {"marked": _marked, "changes": _changes}
    file_template = environment.get_template("site_file.html.j2")

    tally, paths, candidates, sections = Tally(), [], list[_Row](), {}
    errors, quiet = [], []
    for number, result in enumerate(results):
        tally.add(replace(result, everything=True))
        paths.append(result.path)
        report = result.report
        verdicts = Counter(function.verdict for function in report.functions if function.verdict != "no-tensors")
        account = result.rewrite.account() if result.rewrite else []
        if report.error:
            errors.append((result.path, report.error))
        elif verdicts or result.diagnostics or account:
            candidates += _rows(number, result)
            section = file_template.render(number=number, result=result, verdicts=verdicts, account=account)
            sections[number] = Markup(section)
        else:
            quiet.append((result.path, report.note or "No function works on tensors."))

    candidates.sort(key=lambda row: row.candidate.rank)
    order = dict.fromkeys([*(row.file for row in candidates), *sections])
    page = environment.get_template("site.html.j2").generate(
        version=version("tf-hybrid-nb"),
        tally=tally,
        paths=paths,
        candidates=candidates,
        sections=[sections[number] for number in order],
        rules=[(RULES[kind], count) for kind, count in tally.kinds.most_common() if kind in RULES],
        errors=errors,
        quiet=quiet,
    )
    # In ASCII the page reads the same whatever the encoding of the stream.
    out.writelines(piece.encode("ascii", "xmlcharrefreplace").decode() for piece in page)


def _rows(file: int, result: FileResult) -> Iterator[_Row]:
    for each in ranking.candidates(result.report):
        kind = "r" if isinstance(each.subject, Restructuring) else "f"
        yield _Row(each, file, f"{kind}{file}-{each.number}")


def _prose(text: str) -> Markup:
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(printable(text)))))


def _marked(excerpt: str, place: Place) -> Iterator[tuple[int, str, str, str]]:
    """Each line's number, and its text before, in and after the place."""
    for number, line in enumerate(split_lines(excerpt)[:_MAX_EXCERPT_LINES], place.line):
        start = place.column - 1 if number == place.line else len(line) - len(line.lstrip())
        end = place.end_column - 1 if number == place.end_line else len(line)
        yield number, _shown(line[:start]), _shown(line[start:end]), _shown(line[end:])


def _changes(result: FileResult, repair: Repair) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each run of lines that a repair changes: where it is, the old lines and the new."""
    for each in repair.across_files.additions if repair.across_files else ():
        yield f"{each.path}, after line {each.line}", [], [*map(_shown, split_lines(each.text))]
    for old, new in zip(
        result.document.cells, result.document.edited((repair.across_files or repair).edits).cells, strict=True
    ):
        if old.source == new.source:
            continue
        for start, end, text in changed_lines(old.source, new.source):
            line = old.first_line + len(split_lines(old.source[:start]))
            removed, added = ([*map(_shown, split_lines(lines))] for lines in (old.source[start:end], text))
            yield where(Place(line, 1, line, 1, cell=old.number)), removed, added


def _shown(code: str) -> str:
    return code.rstrip("\r\n").replace("\t", "    ")
