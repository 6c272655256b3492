"""The differences between an eager run and a graph run, the most telling first. They quote no text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tf_hybrid_nb.runtime.sandbox.summaries import Summary
from tf_hybrid_nb.runtime.trial import printed
from tf_hybrid_nb.runtime.trial.leaves import Leaf, Leaves
from tf_hybrid_nb.runtime.trial.observation import Called, Change, Run
from tf_hybrid_nb.runtime.trial.subject import Subject
from tf_hybrid_nb.runtime.trial.tolerance import Tolerance, error, errors, is_inexact, magnitude
from tf_hybrid_nb.units import counted

PRINTED = "what it prints"
_UNSET = Leaf("other", "not set")
_BECOME_TENSORS = {"number": "A Python number", "array": "An array", "variable": "A variable"}
_POSITION = re.compile(r"\[\d+(:\d+)?\]")


class Topic(NamedTuple):
    """What differs, whichever the call."""

    label: str
    aspect: str = "value"  # or "form", such as a length or a shape, or a place in printed text


@dataclass(frozen=True)
class Difference:
    message: str
    topic: Topic | None = None  # where the clock or a draw could be the cause
    key: tuple[str, int, str] | None = None  # for a difference in value alone: the part, the call and the label
    error: float = 0.0
    allowed: float = 0.0
    scale: float = 0.0
    of_tensor: bool = False


class Comparison:
    def __init__(self, subject: Subject, tolerance: Tolerance) -> None:
        self.notes: dict[str, None] = {}
        self._subject = subject
        self._tolerance = tolerance

    def differences(self, eager: Run, graph: Run) -> Iterator[Difference]:
        if graph.repeated_a_seed and not eager.repeated_a_seed:
            yield Difference(
                "Two random ops have the same seed in the graph, so they draw the same numbers; eagerly they do not. "
                "Give each its own `seed=`, or use a `tf.random.Generator`."
            )
        for number, (expected, actual) in enumerate(zip(eager.calls, graph.calls, strict=False), 1):
            if expected.error is None and actual.error is None:
                when = f"In call {number}" if self._subject.unit == "call" else "In the loop"
                yield from self._leaves(expected.result, actual.result, when, ("result", number))
                yield from self._printed(expected, actual, when, number)
                yield from self._summaries(expected, actual, when, number)
        if len(eager.calls) != len(graph.calls):
            return
        for _, first, second in _paired(eager.state, graph.state):
            if self._subject.compares_state(first.label) and not self._is_repairs_own(first):
                found = self._leaves(first.after, second.after, self._after(first.steps), ("state", first.steps))
                yield from (_at_any_position(each, first.label) for each in found)
        when = self._after(eager.steps)
        for identity, first, second in _paired(eager.variables, graph.variables):
            before = next(iter(first.before.values())).data
            yield from self._leaves(first.after, second.after, when, ("variable", hash(identity)), before)
        if list(map(_layout, eager.created)) == list(map(_layout, graph.created)):
            for at, (first, second) in enumerate(zip(eager.created, graph.created, strict=True)):
                relabelled = dict(zip(first.after, second.after.values(), strict=True))
                yield from self._leaves(first.after, relabelled, when, ("created", at))

    def _after(self, steps: int) -> str:
        return f"After {counted(steps, self._subject.unit)}"

    def _is_repairs_own(self, change: Change) -> bool:
        others = [leaf.data for leaf in change.after.values() if leaf.kind == "other"]
        return self._subject.repaired and others == [_UNSET.data]

    def _leaves(
        self, expected: Leaves, actual: Leaves, when: str, part: tuple[str, int], before: Any = None
    ) -> Iterator[Difference]:
        for label, leaf in actual.items():
            if leaf.kind == "symbolic":
                yield Difference(
                    f"{when}, `{label}` holds a symbolic tensor, left over from tracing. It has no value, and "
                    "raises when it is used."
                )
                return
        unlike = None  # the parts of an unlike container follow it
        for label, first in expected.items():
            second, what = actual.get(label, _UNSET), f"{when}, `{label}`"
            if unlike is not None and is_within(label, unlike):
                continue
            if first.is_numeric and second.is_numeric:
                yield from self._numbers(first, second, what, (*part, label), before)
            elif first.kind == second.kind == "text":
                yield from self._strings(first.data, second.data, what, (*part, label))
            elif not self._alike(first, second):
                unlike = label
                message = f"{what} is {_described(first)} eagerly and {_described(second)} in the graph."
                yield Difference(message, Topic(label, "form"))

    def _alike(self, first: Leaf, second: Leaf) -> bool:
        if first.kind == "text" and second.kind == "tensor" and self._subject.repaired:  # its callers decode it
            text = first.data.encode() if isinstance(first.data, str) else first.data
            return bool(second.data.shape == () and second.data.item() == text)
        return first.kind == second.kind and first.identity == second.identity and bool(first.data == second.data)

    def _numbers(
        self, first: Leaf, second: Leaf, what: str, key: tuple[str, int, str], before: Any
    ) -> Iterator[Difference]:
        expected, actual, label = first.data, second.data, key[2]
        of_tensor = first.kind in ("tensor", "variable")
        if key[0] == "result" and second.kind == "tensor" and first.kind in _BECOME_TENSORS:
            self.notes[f"{_BECOME_TENSORS[first.kind]} comes back from the graph as a tensor."] = None
        if expected.dtype != actual.dtype and ("number" not in (first.kind, second.kind) or actual.dtype == object):
            yield Difference(f"{what} is {expected.dtype.name} eagerly and {actual.dtype.name} in the graph.")
        elif expected.shape != actual.shape:
            message = f"{what} has the shape {expected.shape} eagerly and {actual.shape} in the graph."
            yield Difference(message, Topic(label, "form"), of_tensor=of_tensor)
        elif (distance := error(expected, actual)) > (allowed := self._tolerance.allowed(expected, actual, before)):
            at = np.unravel_index(np.argmax(errors(expected, actual)), expected.shape)
            if at:
                what = f"{what[:-1]}[{', '.join(map(str, at))}]`"
            if expected.dtype.kind in "biufc" or is_inexact(expected):
                message = f"{what} is {_number(expected[at])} eagerly and {_number(actual[at])} in the graph."
            else:
                message = f"{what} holds other text in the graph than eagerly."
            overflows = is_inexact(actual) and np.isfinite(expected).all() and not np.isfinite(actual).all()
            topic = None if overflows else Topic(label)
            yield Difference(message, topic, key, distance, allowed, magnitude(expected), of_tensor)

    def _strings(self, first: Any, second: Any, what: str, key: tuple[str, int, str]) -> Iterator[Difference]:
        """A string that is made from a loss may round it the other way."""
        if first == second:
            return
        message, topic = f"{what} holds other text in the graph than eagerly.", Topic(key[2])
        if type(first) is type(second) is str and printed.wording(first) == printed.wording(second):
            found = self._unequal(printed.numbers(first), printed.numbers(second))
            yield from (replace(each, message=message, topic=topic, key=key) for *_, each in found)
        else:
            yield Difference(message, topic, key, 1.0)

    def _printed(self, eager: Called, graph: Called, when: str, call: int) -> Iterator[Difference]:
        if eager.printed == graph.printed:
            return
        expected, actual = printed.lines(eager.printed), printed.lines(graph.printed)
        first, second = printed.numbers(eager.printed), printed.numbers(graph.printed)
        form = Topic(PRINTED, "form")
        if any('Tensor("' in line for line in actual):
            yield Difference(f"{when}, the graph prints `Tensor(…)`: a tensor has no value while it is traced.")
        elif (
            expected and actual and self._subject.changes and (len(expected), len(first)) != (len(actual), len(second))
        ):
            self.notes["The repair prints tensors in another way, so the printed text was not compared."] = None
        elif len(expected) != len(actual):
            cause = " Python's `print` runs only while the graph is traced." * (len(actual) < len(expected))
            counts = f"{counted(len(expected), 'line')} eagerly and {len(actual)} in the graph"
            yield Difference(f"{when}, it prints {counts}.{cause}", form)
        elif len(first) != len(second):
            counts = f"{counted(len(first), 'number')} eagerly and {len(second)} in the graph"
            yield Difference(f"{when}, it prints {counts}.", form)
        else:
            for at, old, new, found in self._unequal(first, second):
                message = (
                    f"{when}, line {old.line} of what it prints has {old.text} eagerly and {new.text} in the graph."
                )
                yield replace(found, message=message, topic=Topic(PRINTED, old.place), key=("printed", call, str(at)))

    def _unequal(
        self, expected: list[printed.Number], actual: list[printed.Number]
    ) -> Iterator[tuple[int, printed.Number, printed.Number, Difference]]:
        for at, (first, second) in enumerate(zip(expected, actual, strict=False)):
            resolution = max(first.resolution, second.resolution)
            values = np.array(first.value), np.array(second.value)
            allowed = resolution and 1.01 * resolution + self._tolerance.allowed(values[0], np.zeros((), np.float32))
            if (distance := error(*values)) > allowed:
                yield at, first, second, Difference("", error=distance, allowed=allowed, scale=abs(first.value))

    def _summaries(self, eager: Called, graph: Called, when: str, call: int) -> Iterator[Difference]:
        """Each tag on its own, since a graph may write them in another order."""
        logs: defaultdict[tuple[int, str], tuple[list[Summary], list[Summary]]] = defaultdict(lambda: ([], []))
        for side, called in enumerate((eager, graph)):
            for summary in called.summaries:
                logs[summary.writer, summary.tag][side].append(summary)
        for (_, tag), (expected, actual) in logs.items():
            label = f"summary[{tag!r}]"
            if len(expected) != len(actual):
                counts = f"{counted(len(expected), 'time')} eagerly and {len(actual)} in the graph"
                yield Difference(f"{when}, it writes `{label}` {counts}.", Topic(label, "form"))
                continue
            for at, pair in enumerate(zip(expected, actual, strict=True)):
                first, second = (_logged(each, label) for each in pair)
                yield from self._leaves(first, second, when, (f"summary {at}", call))


def stream_differences(eager: Run, graph: Run, unit: str) -> Iterator[Difference]:
    for name in {**eager.streams, **graph.streams}:
        if eager.streams.get(name) != graph.streams.get(name):
            yield Difference(
                f"It draws from `{name}` in each eager {unit}. A graph draws only while it is traced, and then "
                "repeats those numbers."
            )


def frozen_results(eager: Run, graph: Run, uncompared: Callable[[str, Leaf], bool]) -> Iterator[Difference]:
    """Where a value cannot be compared, what varies from call to call must still vary."""
    for label, first in eager.calls[0].result.items():
        if (first.is_numeric or first.kind == "text") and uncompared(label, first):
            expected, actual = (_distinct(label, run) for run in (eager, graph))
            # A few whole numbers, such as actions, may repeat by chance.
            varies = expected > 1 if _is_text(first) or is_inexact(first.data) else expected == len(eager.calls) > 4
            if varies and actual == 1 and len(graph.calls) > 1:
                yield Difference(
                    f"`{label}` changes from call to call eagerly, but the graph keeps the value that it had while "
                    "tracing."
                )


def is_within(label: str, container: str) -> bool:
    return label == container or label.startswith((f"{container}[", f"{container}."))


def _at_any_position(difference: Difference, label: str) -> Difference:
    """The entries of a log are one topic, as the results of the calls are."""
    if difference.topic is None:
        return difference
    inner = difference.topic.label.removeprefix(label)
    if position := _POSITION.match(inner):
        inner = "[…]" + inner[position.end() :]
    return replace(difference, topic=difference.topic._replace(label=label + inner))


def _logged(summary: Summary, label: str) -> Leaves:
    return {f"{label}.step": Leaf("number", np.array(summary.step)), f"{label}.value": Leaf("tensor", summary.value)}


def _paired(eager: Mapping[object, Change], graph: Mapping[object, Change]) -> Iterator[tuple[object, Change, Change]]:
    """What only one run changed is, in the other, as it was before."""
    for key, change in {**eager, **graph}.items():
        untouched = replace(change, after=change.before)
        yield key, eager.get(key, untouched), graph.get(key, untouched)


def _layout(change: Change) -> object:
    return [(leaf.data.shape, leaf.data.dtype) for leaf in change.after.values() if leaf.is_numeric]


def _distinct(label: str, run: Run) -> int:
    leaves = [call.result.get(label, _UNSET) for call in run.calls]
    texts = {repr(np.asarray(leaf.data).tolist()) for leaf in leaves if _is_text(leaf)}
    return len(texts or {leaf.data.tobytes() for leaf in leaves if leaf.is_numeric})


def _is_text(leaf: Leaf) -> bool:
    return leaf.kind == "text" or (leaf.is_numeric and leaf.data.dtype.kind in "OSU")


def _described(leaf: Leaf) -> str:
    if leaf.kind == "text":
        return "a Python string"
    if leaf.kind == "number":
        return _number(leaf.data[()])
    if leaf.is_numeric:
        return f"a {'string' if leaf.data.dtype == object else leaf.data.dtype.name} {leaf.kind}"
    return str(leaf.data)


def _number(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float | np.floating) else str(value)
