"""A plan is one complete way to bring the work of one place into a graph."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tf_hybrid_nb.plan.applying import Target
from tf_hybrid_nb.plan.versions import Version
from tf_hybrid_nb.repair.restructure.outlining import Outline
from tf_hybrid_nb.repair.restructure.survey import Survey
from tf_hybrid_nb.report import Repair
from tf_hybrid_nb.syntax.definitions import Definition
from tf_hybrid_nb.syntax.trees import own_nodes

Kind = Literal["decorate", "repair", "extract", "split", "fuse"]
CONVERSIONS = frozenset[Kind](["decorate", "repair"])
UNFUSED = CONVERSIONS | frozenset[Kind](["extract", "split"])
ALL_KINDS = UNFUSED | frozenset[Kind](["fuse"])
_VERBS = {"extract": "extract", "split": "split off", "fuse": "fuse the loop into"}


@dataclass(frozen=True, eq=False)
class Plan:
    kind: Kind
    name: str  # dotted: of the function that it converts or makes
    target: Target
    repair: Repair  # of this plan alone, with its safety
    host: Definition | None  # the function that it converts, or takes code from
    holds: frozenset[Definition]  # the functions that then run in its graph
    work: Sequence[ast.AST]  # the code that then runs in its graph
    survey: Survey = field(repr=False)
    is_as_set: bool = False  # it only holds while the constants stay as they are

    @property
    def outline(self) -> Outline | None:
        return self.target if isinstance(self.target, Outline) else None

    @property
    def is_safe(self) -> bool:
        return self.repair.safety == "safe"

    @property
    def benefit(self) -> int:
        """About how many eager operations of one step it moves into the graph."""
        return sum(map(self.survey.weight, self.work))

    @property
    def total_benefit(self) -> int:
        """The same for all steps of a restructuring."""
        return round(self.benefit * (self.outline.core.block.steps(self.survey) if self.outline else 1))

    def overlaps(self, other: Plan) -> bool:
        """Whether the two are alternatives for some of the same work."""
        if self.host in other.holds or other.host in self.holds:
            return True
        if not (self.outline and other.outline):
            return False
        theirs = {node for node in own_nodes(other.outline.core.span) if isinstance(node, ast.stmt)}
        return not theirs.isdisjoint(own_nodes(self.outline.core.span))

    def clashes(self, other: Plan) -> bool:
        """Whether the two restructurings move the same text."""
        mine, theirs = (each.outline.edits if each.outline else () for each in (self, other))
        return any(a.overlaps(b) for a in mine for b in theirs)


def summary(targets: Iterable[Target], start: Version) -> str:
    moves, names = [], []
    for each in targets:
        if isinstance(each, Outline):
            moves.append(f"{_VERBS[each.kind]} `{each.name}`")
        elif each in start.functions and start.functions[each].graph:
            moves.append(f"repair `{each[0]}`")
        else:
            names.append(f"`{each[0]}`")
    made = f"make {', '.join(dict.fromkeys(names))} {'a graph' if len(names) == 1 else 'graphs'}" if names else ""
    sentences = filter(None, [", ".join(moves), made])
    return ". ".join(each[0].upper() + each[1:] for each in sentences) or "Nothing to convert"
