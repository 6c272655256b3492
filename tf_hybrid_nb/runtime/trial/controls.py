"""Further runs that tell a real difference from one that the clock, the dice or rounding would cause anyway."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress

from tf_hybrid_nb.runtime.refusal import Refused
from tf_hybrid_nb.runtime.sandbox.graphs import Graphs
from tf_hybrid_nb.runtime.trial.comparison import PRINTED, Comparison, Difference, Topic, is_within
from tf_hybrid_nb.runtime.trial.observation import Jitter, Run
from tf_hybrid_nb.runtime.trial.subject import Subject
from tf_hybrid_nb.runtime.trial.tolerance import Tolerance

# A count of random events is often the same in two runs. With these, it passes for a fault once in a thousand trials.
_EAGER_REDRAWS = 6
_GRAPH_REDRAWS = 3
_ROUNDING_RUNS = 3
_NOISE_MARGIN = 10
_MOST_NAMES = 3
_EXACT = Tolerance(0.0, 0.0)


class Controls:
    """`again` makes the calls of `eager` once more, with the given graphs or else eagerly, and under `Conditions`."""

    def __init__(self, subject: Subject, eager: Run, again: Callable[..., Run]) -> None:
        self._subject, self._eager, self._again = subject, eager, again
        self._roundings: list[dict[object, float]] = []

    def beyond_chance(self, found: list[Difference], tolerance: Tolerance, redrawn: Graphs | None) -> list[Difference]:
        """Those in values that do not depend on the clock. With the graphs that are `redrawn`, nor on the dice."""
        for salt in range(1, _EAGER_REDRAWS + 1) if redrawn else [0]:
            if any(each.topic for each in found):
                varying = self._topics(self._hurried(None, salt), _EXACT if redrawn else tolerance)
                forms = [topic.label for topic in varying if topic.aspect == "form"]
                found = [each for each in found if not _is_among(each.topic, varying, forms)]
        for salt in range(1, _GRAPH_REDRAWS + 1) if redrawn else ():
            if any(each.topic for each in found):
                recurring = self._topics(self._again(redrawn, salt=salt), tolerance)
                found = [each for each in found if each.topic is None or each.topic in recurring]
        return found

    def noise(self, found: list[Difference], tolerance: Tolerance) -> dict[object, float]:
        """How far each value moves between eager runs that differ only in rounding.

        An optimizer divides a gradient by its own size, so that where the true gradient is zero, as for a bias before
        batch normalisation, it takes full steps in a direction that rounding picks. This needs no knowledge of it.
        """
        noise: dict[object, float] = {}
        for index in range(_ROUNDING_RUNS if found and tolerance.is_default else 0):
            if index == len(self._roundings):
                differences = self._differences(self._again(jitter=Jitter(tolerance.rounding, index)), _EXACT)
                self._roundings.append({each.key: each.error for each in differences})
            noise = {key: max(noise.get(key, 0.0), error) for key, error in (noise | self._roundings[index]).items()}
            first = next((each for each in found if not is_noise(each, noise)), None)
            if first is None or first.error > 100 * (first.allowed + _NOISE_MARGIN * noise.get(first.key, 0)):
                break  # settled, or too far off for another sample to explain
        return noise

    def froze_clock(self, graphs: Graphs) -> bool:
        return self._hurried(graphs, 0).froze_the_clock

    def _hurried(self, graphs: Graphs | None, salt: int) -> Run:
        with suppress(Refused):  # at the later time it may save a checkpoint
            return self._again(graphs, hurried=True, salt=salt)
        return self._again(graphs, salt=salt)

    def _topics(self, control: Run, tolerance: Tolerance) -> set[Topic]:
        return {each.topic for each in self._differences(control, tolerance) if each.topic}

    def _differences(self, control: Run, tolerance: Tolerance) -> list[Difference]:
        return list(Comparison(self._subject, tolerance).differences(self._eager, control))


def is_noise(difference: Difference, noise: dict[object, float]) -> bool:
    limit = difference.allowed + _NOISE_MARGIN * noise.get(difference.key, 0.0)
    return difference.key is not None and difference.error <= limit


def not_compared(exempt: list[Difference]) -> str:
    labels = list({each.topic.label: None for each in exempt if each.topic})
    names = ["some of " + PRINTED if label == PRINTED else f"`{label}`" for label in labels[:_MOST_NAMES]]
    return ", ".join(names) + f" and {len(labels) - _MOST_NAMES} more" * (len(labels) > _MOST_NAMES)


def _is_among(topic: Topic | None, topics: Collection[Topic], forms: list[str]) -> bool:
    """Where a container's length varies, so does all that it holds."""
    return topic is not None and (topic in topics or any(is_within(topic.label, form) for form in forms))
