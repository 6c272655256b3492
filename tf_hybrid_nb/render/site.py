"""`--format html`: one page for a whole repository, with the best candidates first. It needs no other file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from itertools import takewhile
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from tf_hybrid_nb.notebook.lines import changed_lines, split_lines
from tf_hybrid_nb.render.diagnostics import FileResult, Tally, counted, printable, trial_summary
from tf_hybrid_nb.render.theme import where
from tf_hybrid_nb.report import FunctionReport, Place, Repair, Restructuring
from tf_hybrid_nb.rules import RULES

_MAX_EXCERPT_LINES = 6
_TRAINING = re.compile(r"GradientTape|apply_gradients")
_CODE = re.compile(r"`([^`]+)`")


@dataclass(frozen=True)
class _Candidate:
    rank: tuple[float, ...]  # lower is better
    file: int
    anchor: str
    name: str
    place: Place
    verdict: str
    work: str  # what converting it takes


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

    tally, paths, candidates, sections = Tally(), [], list[_Candidate](), {}
    errors, quiet = [], []
    for number, result in enumerate(results):
        tally.add(result)
        paths.append(result.path)
        report = result.report
        verdicts = Counter(function.verdict for function in report.functions if function.verdict != "no-tensors")
        account = result.rewrite.account() if result.rewrite else []
        if report.error:
            errors.append((result.path, report.error))
        elif verdicts or result.diagnostics or account:
            candidates += _candidates(number, result)
            section = file_template.render(number=number, result=result, verdicts=verdicts, account=account)
            sections[number] = Markup(section)
        else:
            quiet.append((result.path, report.note or "No function works on tensors."))

    candidates.sort(key=lambda candidate: candidate.rank)
    order = dict.fromkeys([*(candidate.file for candidate in candidates), *sections])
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


def _candidates(file: int, result: FileResult) -> Iterator[_Candidate]:
    for number, function in enumerate(result.report.functions):
        is_live_fault = function.decorated and function.findings and function.verdict != "uncertain"
        if is_live_fault or (function.suggested and not function.decorated):
            effort, work = _effort(function)
            needs_a_person = function.verdict not in ("ready", "fixable")
            rank = (_gain(function), needs_a_person, not _trains(result, function.place), effort)
            yield _Candidate(rank, file, f"f{file}-{number}", function.name, function.place, function.verdict, work)
    for number, each in enumerate(result.report.restructurings):
        work = f"{each.kind.capitalize()} it, with {'an unsafe' if each.repair.changes else 'a safe'} fix"
        rank = (_gain(each), False, not _trains(result, each.place), 3 if each.repair.changes else 2)
        yield _Candidate(rank, file, f"r{file}-{number}", each.name, each.place, "fixable", work)


def _gain(subject: FunctionReport | Restructuring) -> float:
    """A measured speed-up outranks a guess, and a trial that failed comes last."""
    if subject.trial is None or subject.trial.outcome == "not-run":
        return -1
    return -(subject.trial.speedup or 1) if subject.trial.outcome == "agrees" else 0


def _trains(result: FileResult, place: Place) -> bool:
    """Whether the block that starts at `place` takes gradients. Training steps are called most, and gain most."""
    if place.index is None:
        return False
    cell = result.document.cells[place.index]
    first, *rest = split_lines(cell.source)[place.line - cell.first_line :]
    indent = first[: len(first) - len(first.lstrip())]
    inside = re.compile(rf"{indent}[ \t)]|\s*(?:#|$)")
    return any(map(_TRAINING.search, [first, *takewhile(inside.match, rest)]))


def _effort(function: FunctionReport) -> tuple[int, str]:
    already = "Already a graph, with a fault. " * function.decorated
    findings = function.findings
    if function.verdict == "ready":
        return 0, "Add `@tf.function`"
    if function.verdict == "uncertain":
        return 4, "Run a trial: it calls code that cannot be seen"
    if function.verdict == "blocked":
        return 5, f"{already}Change {counted(sum(not finding.fix for finding in findings), 'place')} by hand"
    unsafe = sum(finding.fix == "unsafe" for finding in findings)
    return 3 if unsafe else 1, f"{already}Apply {counted(len(findings), 'repair')}" + f", {unsafe} unsafe" * bool(
        unsafe
    )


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
