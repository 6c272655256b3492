"""Whether some work is a sliver of the document's. A graph for it would be more code to read, and save nothing."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property

from tf_hybrid_nb.analysis.domain.facts import FunctionFacts
from tf_hybrid_nb.repair.restructure import blocks
from tf_hybrid_nb.repair.restructure.blocks import DOUBT, STEPS_PER_TRACE, Block
from tf_hybrid_nb.repair.restructure.survey import Survey

# Of the hottest loop's eager time. Once that loop is ten times faster, this is a tenth of the run.
_LEAST_SAVING = 0.01
_NEVER_A_SLIVER = 0.05


class Shares:
    """Work that is in a graph already counts as if it were eager, so that a second `fix` judges as the first."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey

    def is_sliver(self, weight: float, steps: float) -> bool:
        saved = weight * (steps - STEPS_PER_TRACE)
        return weight * steps < _NEVER_A_SLIVER * self._hottest and saved < _LEAST_SAVING * self._hottest

    def is_small_function(self, function: FunctionFacts) -> bool:
        """One with a loop of its own may be called rarely, and still do much."""
        trips = self.survey.analysis.trips
        inner = (trips[node] for each in function.reached for node in each.nodes if node in trips)
        steps = max([sum(call.times for call in function.calls), *inner]) * blocks.share_of_calls(self.survey, function)
        return function.called and self.is_sliver(max((each.operations for each in function.traces), default=0), steps)

    @cached_property
    def _hottest(self) -> float:
        """The least that the hottest loop does, in eager operations. A count that is a guess may be far too high."""
        survey = self.survey
        roots = [Block(source, source.tree.body, None, ()) for source in survey.analysis.sources]
        for definition, function in survey.analysis.functions.items():
            if function.called and isinstance(definition.node, ast.FunctionDef):
                roots.append(
                    Block(
                        definition.source, definition.node.body, function, (), blocks.share_of_calls(survey, function)
                    )
                )
        return max((work for root in roots for work in self._works(root)), default=0)

    def _works(self, block: Block) -> Iterator[float]:
        survey = self.survey
        inner = {each: list(blocks.inside(survey, block, each)) for each in block.statements}
        if block.loops and block.steps(survey) >= STEPS_PER_TRACE:
            weight = sum(survey.weight(each) for each in block.statements if not inner[each])
            yield weight * block.steps(survey) / DOUBT ** block.guesses(survey)
        yield from (work for parts in inner.values() for part in parts for work in self._works(part))
