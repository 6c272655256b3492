"""The hazards, one to a file. A new file that has a `RULE` is a new rule."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Mapping

from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.repair.hazard import Hazard, HazardKey
from tf_hybrid_nb.repair.slow.path import SlowPath
from tf_hybrid_nb.rules.rule import Rule
from tf_hybrid_nb.syntax.caching import kept

_NAMES = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "manual"]
_MODULES = [importlib.import_module(f"{__name__}.{name}") for name in _NAMES]
RULES: Mapping[str, Rule] = {module.RULE.id: module.RULE for module in _MODULES if hasattr(module, "RULE")}


def hazards(function: FunctionFacts) -> list[Hazard]:
    """One for each rule and site, in the order in which tracing meets them."""
    return list(_detect(function))


def reported(function: FunctionFacts) -> list[Hazard]:
    """Those on which the verdict rests."""
    return [hazard for hazard in _detect(function) if not hazard.latent]


def slow_paths(analysis: Analysis) -> list[SlowPath]:
    """In the document's order."""
    found = (each for rule in RULES.values() if rule.slow_paths for each in rule.slow_paths(analysis))
    return sorted(found, key=lambda each: (analysis.index(each.site.source), each.site.span))


@kept
def _detect(function: FunctionFacts) -> list[Hazard]:
    found: dict[HazardKey, Hazard] = {}
    for rule in RULES.values():
        for hazard in rule.detect(function):
            earlier = found.setdefault(hazard.key, hazard)
            if earlier.root and not hazard.root:
                found[hazard.key] = hazard
    if not found:
        return []
    certain = {hazard.site.node for hazard in found.values() if hazard.effect != "unknown" and not hazard.latent}
    order = {event: index for index, event in enumerate(event for trace in function.traces for event in trace.events)}
    kept = (hazard for hazard in found.values() if hazard.effect != "unknown" or hazard.site.node not in certain)
    return sorted(kept, key=lambda hazard: order.get(hazard.event, len(order)))
