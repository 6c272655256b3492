"""One finding's part of a repair that rewrites several values at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tf_hybrid_nb.analysis.domain.lattice import members
from tf_hybrid_nb.analysis.domain.values import Items, OneOf, Tensor
from tf_hybrid_nb.edit import layout
from tf_hybrid_nb.repair.conversion import Conversion, Outcome
from tf_hybrid_nb.repair.hazard import Hazard
from tf_hybrid_nb.report import Edit, Repair
from tf_hybrid_nb.syntax.source import Site
from tf_hybrid_nb.syntax.trees import walk


def own_part(
    conversion: Conversion, repair: Repair, family: Sequence[Hazard], outcomes: Mapping[Hazard, Outcome]
) -> Repair:
    """The edits in the statements of `family`. Where they cannot stand without the others, it is the whole repair.

    `outcomes` has each hazard that the repair covers.
    """
    own = {_statement(hazard) for hazard in family}
    others = {_statement(hazard) for hazard in outcomes} - own
    if not others or any(hasattr(each.node, "body") for each in own | others):
        return repair

    def edits_in(statements: set[Site]) -> tuple[Edit, ...]:
        spans = [(conversion.analysis.index(each.source), *each.span) for each in statements]
        return tuple(
            edit
            for edit in repair.edits
            if any(edit.index == index and start <= edit.start and edit.end <= end for index, start, end in spans)
        )

    mine, theirs = edits_in(own), edits_in(others)
    if not mine or len(mine) + len(theirs) < len(repair.edits):
        return repair
    if any(_takes_from_another(conversion, each) for each in own | others):
        return repair
    return replace(repair, edits=mine, changes=tuple(dict.fromkeys(it for h in family for it in outcomes[h].changes)))


def _statement(hazard: Hazard) -> Site:
    return hazard.site.at(layout.statement_of(*hazard.site))


def _takes_from_another(conversion: Conversion, statement: Site) -> bool:
    """Whether it gets an array or a number that the rewrite of another statement turns into a tensor."""
    nodes = set(walk(statement.node))
    values = [value for node in nodes for value in conversion.function.traced(node)]
    for value in values:
        values += members(value) if isinstance(value, Items) else value.options if isinstance(value, OneOf) else ()
    return any(
        isinstance(each, Tensor) and each.eagerly and each.cause and each.cause.node not in nodes for each in values
    )
