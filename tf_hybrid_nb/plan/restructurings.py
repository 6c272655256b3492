"""The plans that move code: outline, analyse the edited document, learn from what fails, and outline again.

All of a round's outlines are analysed together. Only one that needs repairs costs analyses of its own.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from tf_hybrid_nb import rules
from tf_hybrid_nb.plan import objections
from tf_hybrid_nb.plan.applying import UNSAFE, Failed, make_graphs, outlined
from tf_hybrid_nb.plan.objections import Objection
from tf_hybrid_nb.plan.plans import Plan, summary
from tf_hybrid_nb.plan.versions import Version
from tf_hybrid_nb.repair.assumptions import assumptions
from tf_hybrid_nb.repair.reruns import exposure
from tf_hybrid_nb.repair.restructure.blocks import LONGEST_SHORT_LOOP, Block
from tf_hybrid_nb.repair.restructure.candidates import Candidates
from tf_hybrid_nb.repair.restructure.outlining import Outline
from tf_hybrid_nb.repair.restructure.statements import Lessons
from tf_hybrid_nb.report import Repair

_MOST_ROUNDS = 5


def restructurings(
    start: Version, candidates: Candidates, *, fuse: bool, unsafe: bool, inner_loops: bool = False
) -> list[Plan]:
    """The loops to fuse, or else what to extract and split: the unsafe plans, then the safe ones.

    Two plans of the same safety never overlap. With `inner_loops`, a step may hold a loop that runs in its graph.
    """
    safe, given_up = _search(start, candidates, candidates.roots, fuse, Lessons(False, inner_loops))
    if not unsafe:
        return safe
    reserved = [each.outline for each in safe if each.outline]
    others, _ = _search(start, candidates, given_up, fuse, Lessons(True, inner_loops), reserved)
    return [each for each in others if not each.is_safe] + safe


def _search(
    start: Version,
    candidates: Candidates,
    roots: list[Block],
    fuse: bool,
    lessons: Lessons,
    reserved: Collection[Outline] = (),
) -> tuple[list[Plan], list[Block]]:
    """Also gives the roots in which it gave something up for being unsafe."""
    unsafe, plans, given_up = lessons.accepts_unsafe, list[Plan](), set()
    outcomes: dict[object, Plan | Objection] = {}
    for _ in range(_MOST_ROUNDS if roots else 0):
        outlines = candidates.outlines(roots, lessons, fuse, reserved)
        new = [each for each in outlines if each.edits not in outcomes]
        version = outlined(start, new)
        outcomes |= {each.edits: _judged(start, version, candidates, each, unsafe) for each in new}
        plans = []
        for outline in outlines:
            if isinstance(outcome := outcomes[outline.edits], Plan):
                plans.append(outcome)
                continue
            if outcome.only_unsafe:
                given_up.add((outline.core.block.source, outline.core.block.function))
            outcome.teach(lessons, outline)
        if len(plans) == len(outlines):
            break
    return plans, [root for root in roots if (root.source, root.function) in given_up]


def _judged(
    start: Version, version: Version, candidates: Candidates, outline: Outline, unsafe: bool
) -> Plan | Objection:
    function, core = version.functions[version.key_of_new(outline.name)], outline.core
    least = candidates.least_operations(outline)
    if objection := objections.object_to(version.analysis, function, outline, unsafe=unsafe, least_operations=least):
        return objection
    assumed = assumptions(version.analysis, function)
    if objections.draws_from_tensorflow(function) and not assumed:
        outline.notes += (f"`{outline.name}` draws other numbers from `tf.random`, of the same distribution.",)
    repair = Repair("", outline.edits, notes=outline.notes)
    if (hazards := rules.hazards(function)) or not function.graph or assumed or exposure(version.analysis, function):
        try:
            version = make_graphs(start, [outline], unsafe=unsafe, imports_nearby=True)
        except Failed as failure:
            blamed = objections.blamed_statements(function, outline, hazards)
            return Objection(str(failure), blamed, only_unsafe=str(failure).startswith(UNSAFE))
        repair = version.repair
    if core.block.turns(candidates.survey) > core.block.steps(candidates.survey) and not candidates.everything:
        graphs = (each for key, each in version.functions.items() if each.graph and key not in start.functions)
        if not hazards or any(t.longest_loop > LONGEST_SHORT_LOOP for each in graphs for t in each.traces):
            return Objection("tracing would unroll its loop, for only a few steps")
    repair, name = replace(repair, summary=summary([outline], start)), function.definition.name
    return Plan(
        outline.kind, name, outline, repair, core.block.host, candidates.held(core), core.parts, candidates.survey
    )
