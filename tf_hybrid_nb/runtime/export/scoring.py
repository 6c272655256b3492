"""Metrics against labels, for the original and the export alike, output by output."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tf_hybrid_nb.export_report import Refusal, Score
from tf_hybrid_nb.runtime.export import structure
from tf_hybrid_nb.runtime.export.agreement import is_float
from tf_hybrid_nb.runtime.export.channels import Array
from tf_hybrid_nb.runtime.trial.privacy import Private

Classifier = Callable[[Array], Array]


@dataclass(frozen=True)
class Metric:
    """A user's `function(y_true, y_pred)`, for one output or for each that it accepts."""

    function: Callable[..., Any]
    name: str
    output: str | None = None


class Scorer:
    """What kind of task each output solves is decided once, from the eager outputs and the labels."""

    def __init__(self, expected: Mapping[str, Array], labels: Any, metrics: Sequence[Metric], private: Private) -> None:
        self._expected, self._private = expected, private
        self._labels = _labels_by_output(labels, expected, must_fit=not metrics)
        self._metrics: dict[str, list[tuple[Metric, float]]] = {name: [] for name in expected}
        for metric in metrics:
            self._admit(metric)

    def holds_class_scores(self, name: str, rank: int) -> bool:
        """Without labels, logits look like any other rows of floats, so those count too."""
        scores = self._expected[name]
        if not is_float(scores) or scores.dtype.kind == "c" or scores.ndim < 2 or scores.shape[-1] < 2:
            return False
        if name in self._labels:
            return _top_classes(scores, self._labels[name]) is not None
        return rank == 2 or bool(np.allclose(scores.astype(float).sum(-1), 1, atol=1e-2))

    def scores(self, name: str, actual: Array) -> tuple[Score, ...]:
        expected, labels = self._expected[name], self._labels.get(name)
        scores = [] if labels is None else _built_in(expected, actual, labels)
        for metric, original in self._metrics[name]:
            try:
                exported = self._evaluate(metric, name, actual)
            except Exception:  # it accepted the eager values, so these are broken, which the errors show
                exported = float("nan")
            scores.append(Score(metric.name, original, exported))
        return tuple(scores)

    def _admit(self, metric: Metric) -> None:
        if metric.output is not None and metric.output not in self._expected:
            raise Refusal("usage", f"There is no output `{metric.output}`. The outputs are {_listed(self._expected)}.")
        names = [metric.output] if metric.output else list(self._labels or self._expected)
        errors = []
        for name in names:
            try:
                self._metrics[name].append((metric, self._evaluate(metric, name, self._expected[name])))
            except Exception as error:
                errors.append((name, error))
        if len(errors) == len(names):
            name, first = errors[0]
            raise Refusal(
                "usage", f"`{metric.name}(y_true, y_pred)` raised on `{name}`: {self._private.described(first)}"
            )

    def _evaluate(self, metric: Metric, name: str, predicted: Array) -> float:
        """Without labels, the truth is the eager output."""
        if hasattr(metric.function, "reset_state"):  # a Keras metric, which accumulates
            metric.function.reset_state()
        truth = self._labels.get(name, self._expected[name])
        return float(np.mean(metric.function(truth.copy(), predicted.copy())))


def _labels_by_output(labels: Any, expected: Mapping[str, Array], *, must_fit: bool) -> dict[str, Array]:
    if labels is None:
        return {}
    try:
        given = {name: structure.as_array(value) for name, value in structure.named_outputs(labels).items()}
    except (TypeError, ValueError):
        raise Refusal("usage", f"The labels cannot become an array. {structure.WHAT_CAN}") from None
    if given.keys() <= expected.keys() and (isinstance(labels, Mapping) or len(given) == len(expected)):
        by_output = given
    elif len(given) == len(expected) and (len(given) == 1 or not isinstance(labels, Mapping)):
        by_output = dict(zip(expected, given.values(), strict=True))
    elif len(given) == 1 and not isinstance(labels, Mapping):
        (only,) = given.values()
        by_output = {name: only for name, output in expected.items() if _is_labelled_by(output, only)}
    else:
        by_output = {}
    if not by_output:
        raise Refusal("usage", f"The labels fit no output. Give a dict whose keys are among {_listed(expected)}.")
    for name, array in by_output.items():
        output = expected[name]
        if not _built_in(output, output, array) and (must_fit or array.shape[:1] != output.shape[:1]):
            raise Refusal(
                "usage",
                f"The labels ({array.dtype}, {array.shape}) do not fit `{name}` ({output.dtype}, {output.shape}). "
                "Give one label for each row that is validated.",
            )
    return by_output


def _is_labelled_by(output: Array, labels: Array) -> bool:
    """Among several outputs, class numbers are no target for a float that merely has their shape."""
    return _task(output, labels) is not None or (is_float(output) and is_float(labels) and output.size == labels.size)


def _built_in(expected: Array, actual: Array, labels: Array) -> list[Score]:
    if task := _task(expected, labels):
        truth, classify = task
        original, exported = classify(expected).ravel(), classify(actual).ravel()
        return [
            Score("accuracy", float(np.mean(original == truth)), float(np.mean(exported == truth))),
            Score("macro F1", macro_f1(truth, original), macro_f1(truth, exported)),
        ]
    if labels.size == expected.size and object not in (labels.dtype, expected.dtype):
        return [Score("RMSE", _rmse(labels, expected), _rmse(labels, actual))]
    return []


def _task(output: Array, labels: Array) -> tuple[Array, Classifier] | None:
    """The true classes and how to read classes from an output, unless this is no classification."""
    if not is_float(output):
        comparable = labels.size == output.size and (labels.dtype == object) == (output.dtype == object)
        return (labels.ravel(), lambda classes: classes) if comparable else None
    if (truth := _top_classes(output, labels)) is not None:
        return truth, lambda scores: scores.argmax(-1)
    if labels.size == output.size and labels.dtype != object and np.isin(labels, (0, 1)).all():
        threshold = 0.5 if output.min() >= 0 and output.max() <= 1 else 0.0  # probabilities, or logits
        return labels.ravel().astype(int), lambda scores: (scores > threshold).astype(int)
    return None


def _top_classes(scores: Array, labels: Array) -> Array | None:
    classes = scores.shape[-1] if scores.ndim else 0
    if classes < 2 or labels.dtype == object:
        return None
    if labels.size * classes == scores.size and np.isin(labels, np.arange(classes)).all():
        return labels.ravel().astype(int)
    if labels.shape == scores.shape and np.isin(labels, (0, 1)).all() and (labels.sum(-1) == 1).all():
        return np.ravel(labels.argmax(-1))
    return None


def macro_f1(truth: Array, predicted: Array) -> float:
    """The mean F1 over every class that is true or predicted at least once."""
    classes, codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    true, guessed = codes[: len(truth)], codes[len(truth) :]
    hits = np.bincount(true[true == guessed], minlength=len(classes))
    return float(np.mean(2 * hits / np.bincount(codes)))


def _rmse(labels: Array, predicted: Array) -> float:
    return float(np.sqrt(np.mean((labels.ravel().astype(float) - predicted.ravel().astype(float)) ** 2)))


def _listed(names: Mapping[str, Any]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def metric_of(function: Any, output: str | None = None, name: str | None = None) -> Metric:
    name = name or getattr(function, "__name__", None) or getattr(function, "name", None) or type(function).__name__
    if not callable(function):
        raise Refusal("usage", f"The metric `{name}` is not a function of `(y_true, y_pred)`.")
    return Metric(function, "metric" if name == "<lambda>" else name, output)
