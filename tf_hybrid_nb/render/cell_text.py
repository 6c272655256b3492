"""A report as text, for terminal IPython and for whatever cannot show HTML."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from tf_hybrid_nb.render.diagnostics import silencing
from tf_hybrid_nb.render.diff import CellDiff
from tf_hybrid_nb.render.listing import Callout, Line, Listing
from tf_hybrid_nb.render.source import Stretch, Syntax
from tf_hybrid_nb.render.theme import VERDICT_TONES, Tone, printable, where
from tf_hybrid_nb.render.trial import trial_text
from tf_hybrid_nb.render.view import Suggestion, View, count
from tf_hybrid_nb.report import Finding, Repair, Trial

WIDTH = 100  # of prose, where there is no terminal to ask
_TONES: dict[Tone, str] = {"good": "green", "fixable": "yellow", "bad": "red", "unknown": "blue", "neutral": "dim"}
_STYLES: dict[Syntax, str] = {
    "keyword": "magenta",
    "string": "green",
    "number": "cyan",
    "comment": "dim",
    "definition": "blue",
    "plain": "",
}
_UNDER_NAME = Text(" " * 13)
_MARGIN = Text("     │ ", "dim")


def report_text(view: View, *, colour: bool = False) -> str:
    output = io.StringIO()
    console = Console(
        file=output, width=None if colour else WIDTH, color_system="standard" if colour else None, force_jupyter=False
    )
    for line in _Writer(view, console).lines():
        console.print(line, soft_wrap=True)
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


class _Writer:
    def __init__(self, view: View, console: Console) -> None:
        self.view, self.console = view, console

    def lines(self) -> Iterator[Text]:
        view = self.view
        yield Text.assemble(("hybridize: ", "bold"), printable(view.one_line or view.tally))
        if view.one_line:
            return
        for row in view.rows:
            function = row.function
            located = function.place.index is not None or function.place.path
            title = Text.assemble(
                (printable(function.name), "bold"), (printable(f" ({where(function.place)})") if located else "", "dim")
            )
            yield from self._row(function.verdict, VERDICT_TONES[function.verdict], title, row.advice)
            for note in function.notes:
                yield from self._wrapped(Text(printable(note), "dim"), _UNDER_NAME)
            yield from self._trial(function.trial)
        if view.without_tensors:
            yield from self._row("no-tensors", "neutral", Text(printable(view.without_tensors)), "")
        for listing in view.listings:
            yield from self._listing(listing)
        for slow in view.slow_paths:
            finding = slow.finding
            title = Text.assemble((finding.rule, "bold"), (f" ({where(finding.place)})", "dim"))
            yield Text()
            yield from self._row("slow", "fixable" if finding.fix else "bad", title, finding.message)
            yield from self._diff(slow.diffs, finding.repair if slow.diffs else None)
        for suggestion in view.suggestions:
            yield from self._suggestion(suggestion)
        if view.rewrite:
            yield Text()
            yield from self._wrapped(Text(view.rewrite.title, "bold"))
            if view.rewrite.new_cell:
                yield Text(f"\n{printable(view.rewrite.new_cell)}\n")
            yield from self._diff(view.diffs, view.rewrite.repair)
            for remark in view.rewrite.remarks:
                yield from self._wrapped(Text(printable(remark)))
        for section in view.sections:
            yield Text("\n" + printable(section.text))
        if view.remarks:
            yield Text()
        for remark in view.remarks:
            yield from self._wrapped(Text(printable(remark), "dim"))

    def _row(self, label: str, tone: Tone, title: Text, advice: str) -> Iterator[Text]:
        first = Text.assemble("  ", (f"{label:<11}", f"bold {_TONES[tone]}"))
        return self._wrapped(Text.assemble(title, "  ", printable(advice)), _UNDER_NAME, first)

    def _trial(self, trial: Trial | None) -> Iterator[Text]:
        for line in trial_text(trial).splitlines() if trial else ():
            yield _UNDER_NAME + printable(line)

    def _listing(self, listing: Listing) -> Iterator[Text]:
        yield Text()
        if listing.label:
            yield Text(printable(listing.label), "bold")
        for block in listing.blocks:
            if block.folded:
                yield Text(f"     ⋮ {count(block.folded, 'line')}", "dim")
                continue
            for line in block.lines:
                yield from _source(line, Text())
                for callout in line.callouts:
                    yield from self._callout(callout)

    def _callout(self, callout: Callout) -> Iterator[Text]:
        margin = Text.assemble(_MARGIN, ("┃ ", _TONES[callout.tone]))
        if len(callout.via) > 1 or callout.quote:
            place = f" ({where(callout.place)})" if callout.quote else ""
            chain = Text.assemble((printable(" → ".join(callout.via)), "bold"), (printable(place), "dim"))
            yield from self._wrapped(chain, margin)
        for line in callout.quote:
            yield from _source(line, margin)
        for finding in callout.findings:
            yield from self._finding(finding, margin)

    def _finding(self, finding: Finding, margin: Text) -> Iterator[Text]:
        yield from self._wrapped(Text(printable(finding.message)), margin)
        for related in finding.related:
            yield from self._wrapped(Text(printable(f"{where(related.place)}: {related.message}")), margin)
        fix = f" · {finding.fix} fix" if finding.fix else ""
        changes = ": " + "; ".join(finding.repair.changes) if finding.repair and finding.repair.changes else ""
        yield from self._wrapped(Text(printable(finding.rule + fix + changes), "dim"), margin)
        yield from self._wrapped(Text(silencing(finding.rule), "dim"), margin)

    def _suggestion(self, suggestion: Suggestion) -> Iterator[Text]:
        restructuring = suggestion.restructuring
        title = Text.assemble((printable(restructuring.name), "bold"), (f" ({where(restructuring.place)})", "dim"))
        yield Text()
        yield from self._row(restructuring.kind, "unknown", title, restructuring.message)
        yield from self._trial(restructuring.trial)
        yield from self._diff(suggestion.diffs, restructuring.repair if suggestion.diffs else None)

    def _diff(self, cells: list[CellDiff], repair: Repair | None) -> Iterator[Text]:
        for cell in cells:
            yield Text("This cell" if cell.index == self.view.index else printable(cell.label), "bold")
            for position, hunk in enumerate(cell.hunks):
                if position:
                    yield Text("     ⋮", "dim")
                for line in hunk:
                    changed = {"-": "red", "+": "green"}.get(line.sign)
                    code = _code(line.stretches)
                    body = Text(f"{line.sign} {code.plain}", changed) if changed else Text("  ") + code
                    yield Text.assemble((f"{line.number or '':>4} │ ", "dim"), body)
        for change in repair.changes if repair else ():
            yield from self._wrapped(Text.assemble(("Unsafe. Changes: ", "yellow"), printable(change)))
        for note in repair.notes if repair else ():
            yield from self._wrapped(Text(printable(note), "dim"))

    def _wrapped(self, text: Text, margin: Text | None = None, first: Text | None = None) -> Iterator[Text]:
        margin = margin or Text()
        for position, line in enumerate(text.wrap(self.console, max(self.console.width - margin.cell_len, 30))):
            yield Text.assemble(first if first and not position else margin, line)


def _source(line: Line, margin: Text) -> Iterator[Text]:
    yield Text.assemble(margin, (f"{line.number:>4} │ ", "dim"), _code(line.stretches))
    if any(stretch.mark for stretch in line.stretches):
        pointers = Text.assemble(margin, _MARGIN)
        for stretch in line.stretches:
            width, mark = cell_len(_code([stretch]).plain), stretch.mark
            sign = " " if not mark else "-" if mark.indirect else "^"
            pointers.append(sign * width, _TONES[mark.tone] if mark else "")
        yield pointers


def _code(stretches: Iterable[Stretch]) -> Text:
    spans = (span for stretch in stretches for span in stretch.spans)
    return Text.assemble(*((span.text.replace("\t", "    "), _STYLES[span.syntax]) for span in spans))
