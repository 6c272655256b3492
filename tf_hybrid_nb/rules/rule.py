"""What a rule is, and what it finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import cleandoc

from tf_hybrid_nb.analysis.domain.facts import Analysis, FunctionFacts
from tf_hybrid_nb.analysis.domain.values import Tensor
from tf_hybrid_nb.knowledge import Row
from tf_hybrid_nb.repair.hazard import Hazard, Repairer, Trait
from tf_hybrid_nb.repair.slow.path import SlowPath
from tf_hybrid_nb.syntax.source import Site

NO_VALUE = "needs the tensor's value, which does not exist while TensorFlow traces"


@dataclass(frozen=True)
class Rule:
    id: str
    summary: str
    explanation: str
    hazard: str  # a program whose `step` has this fault; the tests run it, and `harmless`, under TensorFlow
    harmless: str
    detect: Callable[[FunctionFacts], Iterable[Hazard]] = lambda function: ()
    repairers: tuple[Repairer, ...] = ()  # the first that does not decline is used
    traits: Trait = Trait.NONE
    repaired: str = ""  # what `fix --all --unsafe-fixes` makes of `hazard`
    slow_paths: Callable[[Analysis], Iterable[SlowPath]] | None = None  # in place of `detect`, for a whole document

    def manual(self) -> str:
        """The rule's page, in Markdown."""
        page = f"## {self.id}\n\n{self.summary}\n\n{cleandoc(self.explanation)}\n"
        examples = {"Reported": self.hazard, "After `fix`": self.repaired, "Fine": self.harmless}
        return page + "".join(
            f"\n{title}:\n\n```python\n{cleandoc(text)}\n```\n" for title, text in examples.items() if text
        )


def way_out(row: Row | None, otherwise: str) -> str:
    """What the catalogue advises in place of a call."""
    return (row and (row.advice or (row.replacement and f"Use `{row.replacement}`."))) or otherwise


def root_of(tensors: Iterable[Tensor]) -> Site | None:
    """The earlier hazard without which none of these would be a tensor."""
    causes = [tensor.cause for tensor in tensors]
    return causes[0] if causes and all(causes) else None
