"""The hot work that no plan brings into a graph, each with the reason."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from tf_hybrid_nb.plan.planner import Planner
from tf_hybrid_nb.plan.plans import Plan
from tf_hybrid_nb.repair.restructure import blocks
from tf_hybrid_nb.repair.restructure.statements import Statements
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.report import Skipped
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.quoting import header, quote
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import own_nodes

_WORTH_A_WORD = 8  # eager operations in each step


def left_eager(planner: Planner, plans: Sequence[Plan]) -> Iterator[Skipped]:
    """Once `plans` has been asked for. One entry for each loop, or function, at its heaviest statement."""
    survey = planner.candidates.survey
    taken = [plan for plan in plans if plan.outline or (plan.host and planner.suggests(plan.host))]
    moved = {node for plan in taken for node in own_nodes(plan.outline.core.span if plan.outline else plan.work)}
    held = {definition for plan in taken for definition in plan.holds}
    hosts = {plan.host for plan in taken}
    told: set[ast.AST | None] = set()
    for block, lessons in sorted(planner.candidates.hot.values(), key=lambda it: _position(survey, it[0])):
        left = [each for each in block.statements if each not in moved and not any(blocks.inside(survey, block, each))]
        left = [each for each in left if hosts.isdisjoint(_called(survey, each))]  # their work is dealt with there
        weights = {each: survey.weight(each, own=True) for each in left}
        head = block.loops[-1] if block.loops else block.scope
        if block.host in held or head in told or sum(weights.values()) < _WORTH_A_WORD:
            continue
        if planner.candidates.shares.is_sliver(sum(weights.values()), block.turns(survey)):
            continue
        told.add(head)
        each = Statements(survey, lessons, block)
        cause = max(
            filter(weights.get, left), key=lambda it: (not each.is_tensor_work(it), survey.opens_tape(it), weights[it])
        )
        site = header(Site(block.source, cause))
        yield Skipped(survey.analysis.place(site), f"{quote(site)}, because {each.why_eager(cause)}")


def _called(survey: Survey, statement: ast.stmt) -> Iterator[Definition]:
    return (callee.definition for node in own_nodes([statement]) for callee in survey.callees(node))


def _position(survey: Survey, block: blocks.Block) -> tuple[int, int]:
    return survey.analysis.index(block.source) or 0, block.statements[0].lineno
