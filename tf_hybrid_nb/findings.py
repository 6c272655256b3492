"""Turning a function's hazards into findings: one for each root cause, placed in the user's text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.repair.hazard import Hazard, HazardKey
from tf_hybrid_nb.report import Edit, Finding, Related, Repair, Safety
from tf_hybrid_nb.settings import Settings
from tf_hybrid_nb.syntax.quoting import quote
from tf_hybrid_nb.syntax.source import Site


def findings(
    analysis: Analysis,
    function: FunctionFacts,
    hazards: Sequence[Hazard],
    settings: Settings,
    fixes: Mapping[HazardKey, Safety],
    repairs: Mapping[HazardKey, Repair],
) -> tuple[Finding, ...]:
    found, causes = [], _by_root_cause(hazards)
    silenced = [root for root in causes if root.is_silenced(settings)]
    for root, followers in causes.items():
        if root in silenced:
            continue
        repair = repairs.get(root.key)
        related = [Related(analysis.place(site), text) for site, text in root.related if site != root.site]
        related += [Related(analysis.place(each.site), f"{quote(each.site)} needs the value too") for each in followers]
        safeties = [fixes.get(each.key) for each in (root, *followers)]
        chain = tuple(step.definition.name for step in root.event.context.chain)
        found.append(
            Finding(
                root.rule.id,
                root.message,
                analysis.place(root.site),
                root.effect,
                via=chain or (function.definition.name,),
                related=tuple(dict.fromkeys(related)),
                excerpt=root.site.lines,
                fix=None if None in safeties else "unsafe" if "unsafe" in safeties else "safe",
                repair=None if repair and any(_rewrites(analysis, repair, each.site) for each in silenced) else repair,
            )
        )
    return tuple(found)


def _rewrites(analysis: Analysis, repair: Repair, site: Site) -> bool:
    index = analysis.index(site.source)
    return index is not None and any(map(Edit(index, *site.span, "").overlaps, repair.edits))


def _by_root_cause(hazards: Sequence[Hazard]) -> dict[Hazard, list[Hazard]]:
    at_site = {hazard.site.node: hazard for hazard in reversed(hazards)}
    grouped: dict[Hazard, list[Hazard]] = {}
    for hazard in hazards:
        path = [hazard]
        while (root := path[-1].root) and (earlier := at_site.get(root.node)) and earlier not in path:
            path.append(earlier)
        followers = grouped.setdefault(path[-1], [])
        if path[-1] is not hazard:
            followers.append(hazard)
    return grouped
