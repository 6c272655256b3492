"""The last step of each conversion: make the graph outlast a cell that runs again, and say what it still assumes."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.edit.draft import Draft
from tf_hybrid_nb.plan.versions import Version
from tf_hybrid_nb.repair import reruns
from tf_hybrid_nb.repair.conversion import Conversion
from tf_hybrid_nb.report import Repair


class NewGraph(NamedTuple):
    """How a conversion spells its result."""

    name: str  # of the `def` with the decorator
    options: Mapping[str, str]

    @classmethod
    def of(cls, function: FunctionFacts) -> NewGraph:
        site = function.graph and function.graph.site
        keywords = site.node.keywords if site and isinstance(site.node, ast.Call) else ()
        return cls(function.definition.short_name, {str(each.arg): ast.unparse(each.value) for each in keywords})


def with_changes(repair: Repair, changes: Iterable[str]) -> Repair:
    joined = tuple(dict.fromkeys((*repair.changes, *changes)))
    return repair if joined == repair.changes else replace(repair, changes=joined)


def with_renewals(start: Version, function: FunctionFacts, repair: Repair, graph: NewGraph) -> Repair | None:
    """Add to a conversion that has not been analysed. None where it takes `outlasting`."""
    exposed = reruns.exposure(start.analysis, function)
    if not exposed:
        return repair
    draft = Draft(start.analysis)
    try:
        reruns.renew_in_calling_cells(draft, function, exposed, *graph)
        edits = draft.repair("", parse_again=False).edits
    except Decline:
        return None
    if len(edits) > len(draft.rewrites) or any(a.overlaps(b) for a in edits for b in repair.edits):
        return None  # it needs an import, which the conversion may have added too
    return replace(repair, edits=tuple(sorted((*edits, *repair.edits), key=lambda e: (e.index, e.start, e.end))))


def outlasting(version: Version, graphs: Mapping[FunctionFacts, bool], *, imports_nearby: bool) -> Repair:
    """For graphs that `version` has added, each with whether an eager function of the same fix stands around it."""
    draft = Draft(version.analysis)
    for function, has_shell in graphs.items():
        if exposed := reruns.exposure(version.analysis, function):
            _outlast(draft, function, exposed, has_shell)
    return draft.repair("", imports_nearby=imports_nearby) if draft.rewrites or draft.changes else Repair("", ())


def _outlast(draft: Draft, function: FunctionFacts, exposed: reruns.Exposure, has_shell: bool) -> None:
    graph = NewGraph.of(function)
    conversion = Conversion(function, [], draft, frozenset({function.definition}), is_new=True)
    try:
        with draft.attempt():
            reruns.renew_in_calling_cells(draft, function, exposed, *graph)
            draft.repair("", parse_again=False)
        return
    except Decline:
        pass
    try:
        with draft.attempt():
            reruns.renew_when_replaced(conversion, exposed, graph.options, has_shell=has_shell)
            draft.repair("", parse_again=False)
    except Decline as reason:
        what = f"`{function.definition.name}` keeps what it saw while tracing"
        draft.change(f"{what}, also when a cell runs again ({reason})")
