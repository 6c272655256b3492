"""The part of the kernel's report that the user asked about."""

from __future__ import annotations

from dataclasses import replace

from tf_hybrid_nb.magic.names import names_in
from tf_hybrid_nb.magic.request import Request
from tf_hybrid_nb.report import FileReport, FunctionReport, Restructuring
from tf_hybrid_nb.runtime.trial.anchors import anchor


def asked_about(request: Request, report: FileReport) -> FileReport:
    """What the cell defines or, failing that, calls; what CALL calls; and whatever had a trial."""
    index, call = request.index, request.options.call
    if index is None and not call:
        return report

    def in_cell(part: FunctionReport | Restructuring) -> bool:
        return index is not None and part.place.index == index

    called = _called(request, call if "(" in call else f"{call}()") if call else set()
    if index is not None and not any(map(in_cell, report.functions)):
        called |= _called(request, request.document.cells[index].source)
    live = {function.name: function for function in report.functions}
    callees = {name for name in live if name in called or name.rpartition(".")[2] in called}
    functions = tuple(
        each
        for each in report.functions
        if each.trial or in_cell(each) or (each.name in callees and each is live[each.name])
    )
    restructurings = tuple(
        each
        for each in report.restructurings
        if each.trial or in_cell(each) or (callees and anchor(request.document, each).host in callees)
    )
    note = f"`{call}` calls no function that a cell defines." if call and not functions else report.note
    skipped = tuple(each for each in report.skipped if each.place.index == index or each.place.path)
    unfused = tuple(each for each in report.unfused if each.place.index == index)
    left = tuple(each for each in report.left_eager if each.place.index == index)
    cells = {index, *(each.place.index for each in functions)}
    slow = tuple(each for each in report.slow_paths if each.place.index in cells)
    report = replace(report, note=note, skipped=skipped, unfused=unfused, slow_paths=slow, left_eager=left)
    return replace(report, functions=functions, restructurings=restructurings)


def _called(request: Request, source: str) -> set[str]:
    """The last part of each callee, and for an object such as a model, the methods that calling it runs."""
    names = names_in(source)
    called = names.called if names else set()
    classes = {type(request.namespace[name]).__qualname__ for name in called if name in request.namespace}
    return called | {f"{name}.{method}" for name in classes for method in ("call", "__call__")}
