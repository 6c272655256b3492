"""What a traced graph holds that matters to an export, and at which of the user's lines."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tf_hybrid_nb.export_report import Refusal
from tf_hybrid_nb.runtime.export import draws
from tf_hybrid_nb.runtime.export.agreement import ROUNDING
from tf_hybrid_nb.runtime.export.lines import Line, Lines
from tf_hybrid_nb.runtime.internals import graphs
from tf_hybrid_nb.runtime.internals.graphs import Nesting
from tf_hybrid_nb.runtime.origins import is_user_file
from tf_hybrid_nb.runtime.trial.privacy import Private
from tf_hybrid_nb.runtime.trial.tolerance import precisions

DROPPED_PRINT = "dropped_print"  # the name of the op that stands where a `tf.print` was

_PYTHON = re.compile("EagerPyFunc|PyFunc|PyFuncStateless")
_CHECKS = re.compile(r"Assert|CheckNumerics(V2)?")
_SEEDED = re.compile(r"Stateless\w*(Random|Normal|Multinomial|Shuffle|Sample)\w*")
_TRACER = os.path.join(os.path.dirname(__file__), "tracing.py")
_LACKING = re.compile(r"'tf\.(\w+)' op")
_LONGEST_REASON = 240


class Inspection:
    def __init__(self, concrete: Any, locate: Lines) -> None:
        self._locate = locate
        self._operations = list(graphs.walk(concrete.graph))

    def refuse_what_cannot_be_served(self) -> None:
        gradient = self._first(lambda operation: "gradient_tape/" in operation.name)
        later = self._operations[self._operations.index(gradient) :] if gradient else []
        if update := next((each for each in later if graphs.writes_variable(each[0])), None):
            raise self._refusal(
                "This updates weights from gradients, so the function is a training step. "
                "Export a function that only predicts, and keep the optimizer in a checkpoint.",
                update,
            )
        if python := self._of_type(_PYTHON):
            raise self._refusal(
                "This runs Python through `tf.py_function` or `tf.numpy_function`, and an export holds no Python. "
                "Write it with TensorFlow ops, or move it out of the function.",
                python,
            )

    def conversion_refusal(self, error: str, private: Private) -> Refusal:
        """The converter's message, which runs to pages, as a sentence at the line of the first op that it names."""
        for name in _LACKING.findall(error):
            if found := self._of_type(re.compile(name)):
                return self._refusal(_lacking(name, [tensor.dtype for tensor in found[0].outputs]), found)
        if lacking := _LACKING.search(error):
            return Refusal("unexportable", _lacking(lacking[1], []))
        cause = private.masked(reason(error))
        return Refusal("unexportable", f"The TFLite converter failed: {cause}. Export a SavedModel instead.")

    def state_changes(self) -> list[Line]:
        return self._lines(graphs.writes_variable)

    def draws(self) -> list[Line]:
        return self._lines(draws.is_draw)

    def seeded_draws(self) -> list[Line]:
        return self._lines(lambda operation: _SEEDED.fullmatch(operation.type))

    def checks(self) -> list[Line]:
        return self._lines(lambda operation: _CHECKS.fullmatch(operation.type))

    def dropped_prints(self) -> list[Line]:
        return self._lines(lambda operation: operation.type == "NoOp" and DROPPED_PRINT in operation.name)

    def kinds_of_draw(self) -> set[str]:
        return {each[0].type for each in self._operations if draws.is_draw(each[0])}

    def rounding(self) -> float:
        dtypes = precisions({tensor.dtype.name for each in self._operations for tensor in each[0].outputs})
        return max(limit for dtype, limit in ROUNDING.items() if dtype in dtypes or dtype == "float32")

    def _lines(self, matches: Callable[[Any], object]) -> list[Line]:
        return list(dict.fromkeys(self._source(each) for each in self._operations if matches(each[0])))

    def _first(self, matches: Callable[[Any], object]) -> Nesting | None:
        return next((each for each in self._operations if matches(each[0])), None)

    def _of_type(self, pattern: re.Pattern[str]) -> Nesting | None:
        return self._first(lambda operation: pattern.fullmatch(operation.type))

    def _refusal(self, message: str, nesting: Nesting) -> Refusal:
        return Refusal("unexportable", message, *self._source(nesting))

    def _source(self, nesting: Nesting) -> Line:
        for operation in nesting:
            for frame in reversed(list(operation.traceback or ())):
                if frame.filename == _TRACER and frame.name.endswith("serve"):
                    break  # further out is the line that asked for the export
                if is_user_file(frame.filename) and "__autograph_generated" not in frame.filename:
                    return self._locate.written(frame.filename, frame.lineno)
        return None, ""


def _lacking(name: str, dtypes: list[Any]) -> str:
    way_out = "move this out of the function"
    if "Random" in name:
        way_out = "pass `training=False` if this is dropout"
    elif unusual := [dtype.name for dtype in dtypes if dtype.is_floating and dtype != tf.float32]:
        way_out = f"compute in float32 and not in {unusual[0]}"
    return f"TFLite has no `{name}` op for these types and shapes. Export a SavedModel instead, or {way_out}."


def reason(error: str) -> str:
    """The gist of a long message from TensorFlow."""
    lines = [line for line in error.splitlines() if line.strip()] or [""]
    line = next((line.rpartition("error: ")[2] for line in lines if "error: " in line), lines[0])
    line = line.partition(" Please consider")[0].strip().rstrip(".")  # what follows is about the converter's own flags
    return line if len(line) <= _LONGEST_REASON else line[:_LONGEST_REASON] + "…"
