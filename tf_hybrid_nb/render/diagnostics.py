"""A file's report as a flat list, which is what compilers' messages, SARIF and annotations are made from."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, get_args

from tf_hybrid_nb.notebook.document import Document, Module
from tf_hybrid_nb.notebook.lines import split_lines
from tf_hybrid_nb.render.theme import where
from tf_hybrid_nb.report import (
    FileReport,
    Finding,
    FunctionReport,
    Optimization,
    Place,
    Profile,
    Related,
    Repair,
    Restructuring,
    Safety,
    Trial,
    Verdict,
)

Level = Literal["error", "warning", "note"]

# What is reported besides the rules' findings.
OTHER_KINDS = {
    "suggested-graph": "A repeated step can become a graph as it stands.",
    "suggested-restructuring": "Code can become a graph once it is arranged differently.",
    "skipped-code": "Some code could not be analysed.",
    "file-error": "A file could not be read or written.",
}
# Control characters move a terminal's cursor, and the bidirectional ones reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_OLD_CI_COMMAND = re.compile(r"(##(?:vso)?)\[")  # GitHub Actions and Azure Pipelines obey it anywhere in a line


@dataclass(frozen=True)
class Diagnostic:
    kind: str  # a rule's id, or one of `OTHER_KINDS`
    level: Level
    message: str
    place: Place | None = None
    excerpt: str = ""
    chains: tuple[tuple[str, ...], ...] = ()  # one for each function that reaches it
    related: tuple[Related, ...] = ()
    fix: Safety | None = None
    changes: tuple[str, ...] = ()
    advice: str | None = None  # for a fix that adds to a module
    origin: Place | None = None  # the function of the checked file that reaches it
    work: float = 0  # for ranking
    needs_all: bool = False  # only `fix --all` applies its fix

    def details(self) -> Iterator[str]:
        """Sentences that follow the message."""
        for chain in self.chains:
            if len(chain) > 1:
                yield "Reached through " + " → ".join(f"`{name}`" for name in chain) + "."
        for related in self.related:
            yield f"See {where(related.place)}: {related.message}"
        if self.fix:
            yield f"Has a{'n' * (self.fix == 'unsafe')} {self.fix} fix{', which `fix --all` applies' * self.needs_all}."
        for change in self.changes:
            yield f"Unsafe: {change}"
        if self.advice:
            yield self.advice
        if self.kind not in OTHER_KINDS:
            yield silencing(self.kind)


@dataclass(frozen=True)
class Rewrite:
    """What `fix` made of a document."""

    before: Document
    after: Document
    repair: Repair
    tried: FileReport = field(default_factory=lambda: FileReport(None))  # what was planned, with its trials
    stopped: str | None = None  # where and why the run for the trials ended early
    profile: Profile | None = None
    optimization: Optimization | None = None

    @property
    def changed(self) -> bool:
        return self.after.texts != self.before.texts

    @property
    def changed_modules(self) -> list[tuple[Module, Module]]:
        return [(old, new) for old, new in zip(self.before.modules, self.after.modules, strict=True) if old != new]

    def with_trials(self, report: FileReport) -> FileReport:
        """Put the trials into a report on the code before or after, so that it suggests nothing that they refuted."""
        functions = {(each.name, each.place.index): each for each in self.tried.functions}
        restructurings = {each.name: each.trial for each in self.tried.restructurings}

        def judged(function: FunctionReport) -> FunctionReport:
            tried = functions.get((function.name, function.place.index))
            if tried is None:
                return replace(function, trial=restructurings.get(function.name))
            if function.decorated and self.changed and tried.trial and tried.trial.outcome == "agrees":
                return replace(function, trial=tried.trial)
            return replace(function, trial=tried.trial, verdict=tried.verdict, suggested=tried.suggested)

        return replace(
            report,
            profile=self.profile,
            optimization=self.optimization,
            functions=tuple(map(judged, report.functions)),
            restructurings=tuple(replace(each, trial=restructurings.get(each.name)) for each in report.restructurings),
        )

    def account(self, *, dry_run: bool = False) -> list[str]:
        lines = [self.stopped] if self.stopped else []
        subjects: list[FunctionReport | Restructuring] = [*self.tried.functions, *self.tried.restructurings]
        lines += [f"trial of `{each.name}`: {trial_summary(each.trial)}" for each in subjects if each.trial]
        if self.changed:
            lines.append(f"{'would fix' if dry_run else 'fixed'}: {self.repair.summary}")
            verb = "would add" if dry_run else "added"
            modules = (self.before.name_of(each.path) for each, _ in self.changed_modules)
            lines += [f"{verb} to {name}, which a running kernel must import anew" for name in modules]
            lines += [f"unsafe: {change}" for change in self.repair.changes]
            lines += [f"note: {note}" for note in self.repair.notes]
        return lines


@dataclass(frozen=True)
class FileResult:
    report: FileReport
    document: Document = field(default_factory=lambda: Document(()))  # the code that the report speaks of
    file_lines: Mapping[int, Sequence[int]] = field(default_factory=dict)  # see `SourceFile.file_lines`
    rewrite: Rewrite | None = None
    scripts: tuple[tuple[str, bytes, bytes], ...] = ()  # for `--diff`: each path, with its bytes before and after
    everything: bool = True  # otherwise only what a user would act on is told

    @cached_property
    def told(self) -> FileReport:
        return self.report if self.everything else self.report.in_brief()

    @property
    def path(self) -> str:
        return self.report.path or ""

    def file_range(self, place: Place) -> tuple[int, int]:
        """The first and last line of a place in its file. In a notebook these are lines of the JSON."""
        if place.cell is None:
            return place.line, place.end_line
        lines = (place.path is None and self.file_lines.get(place.cell)) or [1]
        return lines[min(place.line, len(lines)) - 1], lines[min(place.end_line, len(lines)) - 1]

    def excerpt(self, place: Place) -> str:
        """The lines that a place in the document covers."""
        if place.index is None or place.path is not None:
            return ""
        cell = self.document.cells[place.index]
        return "".join(split_lines(cell.source)[place.line - cell.first_line : place.end_line - cell.first_line + 1])

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """Best first, or all in source order. A root cause is listed once, however many functions reach it."""
        if self.report.error:
            return [Diagnostic("file-error", "error", self.report.error)]
        skipped = [Diagnostic("skipped-code", "note", each.reason, each.place) for each in self.report.skipped]
        found = sorted([*self._findings(), *self._slow_paths(), *self._suggestions(), *skipped], key=_order)
        return found if self.everything else sorted(found, key=lambda each: (each.level != "error", -each.work))

    def _findings(self) -> Iterator[Diagnostic]:
        causes: dict[tuple[str, Place], list[tuple[FunctionReport, Finding]]] = {}
        for function in self.told.functions:
            for finding in function.findings:
                causes.setdefault((finding.rule, finding.place), []).append((function, finding))
        for reached in causes.values():
            # It is told as the function that matters most meets it.
            function, finding = max(reached, key=lambda each: (each[0].decorated, each[0].suggested, len(each[1].via)))
            fix = finding.fix if function.conversion else None  # `fix` repairs a function as a whole
            chains = dict.fromkeys([finding.via, *(other.via for _, other in reached)])
            yield Diagnostic(
                finding.rule,
                "note" if finding.effect == "unknown" else "error" if function.decorated else "warning",
                finding.message,
                finding.place,
                finding.excerpt or self.excerpt(finding.place),
                tuple(chain for chain in chains if not any(chain == other[1:] for other in chains)),
                finding.related,
                fix,
                finding.repair.changes if finding.repair and fix else (),
                _advice(function.conversion) if fix else None,
                function.place,
                function.work,
                needs_all=not (function.suggested or function.decorated),
            )

    def _slow_paths(self) -> Iterator[Diagnostic]:
        for each in self.report.slow_paths:
            changes = each.repair.changes if each.repair else ()
            yield Diagnostic(
                each.rule,
                "warning",
                each.message,
                each.place,
                each.excerpt,
                fix=each.fix,
                changes=changes,
                work=math.inf,
            )

    def _suggestions(self) -> Iterator[Diagnostic]:
        for function in filter(awaits_decorator, self.report.functions):
            message = f"`{function.name}` can become a graph as it stands: add `@tf.function`."
            found = Diagnostic("suggested-graph", "note", message, function.place, self.excerpt(function.place))
            changes = function.conversion.changes if function.conversion else ()
            yield replace(found, fix="unsafe" if changes else None, changes=changes, work=function.work)
        for each in self.report.restructurings:
            if is_refuted(each.trial):
                continue
            yield Diagnostic(
                "suggested-restructuring",
                "note",
                each.message,
                each.place,
                self.excerpt(each.place),
                fix=each.repair.safety,
                changes=each.repair.changes,
                advice=_advice(each.repair),
                work=each.work,
            )


@dataclass
class Tally:
    """The counts behind the last lines of a run, and its exit status."""

    dry_run: bool = False
    files: int = 0
    changed: int = 0
    not_shown: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[str] = field(default_factory=Counter)

    def add(self, result: FileResult) -> None:
        self.files += 1
        self.not_shown += 0 if result.everything else result.report.not_shown
        self.changed += result.rewrite is not None and result.rewrite.changed
        self.kinds.update(diagnostic.kind for diagnostic in result.diagnostics)
        self.verdicts.update(function.verdict for function in result.report.functions)

    @property
    def findings(self) -> int:
        return sum(count for kind, count in self.kinds.items() if kind not in OTHER_KINDS)

    @property
    def suggestions(self) -> int:
        return self.kinds["suggested-graph"] + self.kinds["suggested-restructuring"]

    @property
    def exit_status(self) -> int:
        if self.kinds["file-error"]:
            return 2
        return int(bool(self.findings or self.suggestions or (self.dry_run and self.changed)))

    def summary(self) -> list[str]:
        if not self.files:
            return ["No notebook or Python file was found, or all were excluded."]
        parts = [counted(self.findings, "finding"), counted(self.suggestions, "suggestion")]
        if self.changed:
            left = " and ".join(parts) + " left"
            parts = [f"{self.changed} would be fixed"] if self.dry_run else [f"{self.changed} fixed", left]
        if self.kinds["file-error"]:
            parts.append(f"{self.kinds['file-error']} failed")
        verdicts = [f"{self.verdicts[verdict]} {verdict}" for verdict in get_args(Verdict) if self.verdicts[verdict]]
        lines = [f"{counted(self.files, 'file')}: {', '.join(parts)}."]
        if self.dry_run:
            return lines
        lines += [f"Functions: {', '.join(verdicts)}."] * bool(verdicts)
        return lines + [f"{not_shown(self.not_shown)} `check --all` shows them."] * bool(self.not_shown)


def _advice(repair: Repair | None) -> str | None:
    return repair.across_files.advice if repair and repair.across_files else None


def silencing(rule: str) -> str:
    return f"To silence it, end the line with `# hybridize: ignore[{rule}]`."


def not_shown(count: int) -> str:
    return f"Left out: {counted(count, 'finding')} that nobody need act on."


def awaits_decorator(function: FunctionReport) -> bool:
    return function.suggested and function.verdict == "ready" and not function.decorated


def is_refuted(trial: Trial | None) -> bool:
    return trial is not None and (trial.outcome in ("differs", "raises", "retraces") or trial.best == "eager")


def trial_summary(trial: Trial) -> str:
    return f"{trial.outcome}. {trial.message}".strip()


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would act on."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def log_line(text: str) -> str:
    """A whole line that neither a terminal nor a CI runner would act on."""
    return without_commands(printable(text))


def without_commands(line: str) -> str:
    """Of users' text, only a path starts a line, so `./` keeps its meaning."""
    return "./" * line.lstrip().startswith("::") + _OLD_CI_COMMAND.sub(r"\1\\x5b", line)


def _order(diagnostic: Diagnostic) -> tuple[str, int, int, int]:
    place = diagnostic.place
    return (place.path or "", place.cell or 0, place.line, place.column) if place else ("", 0, 0, 0)
