"""What an export did, as plain frozen data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tf_hybrid_nb.report import Place

Quantization = Literal["dynamic", "float16", "int8"]
QUANTIZATIONS: tuple[Quantization, ...] = ("dynamic", "float16", "int8")
Variant = Literal["float", Quantization]
ProblemKind = Literal["usage", "exists", "not-run", "fails-eagerly", "unexportable", "validation"]


@dataclass(frozen=True)
class Problem:
    """Why nothing was written. `message` is plain text with code in backticks, and ends with the way out."""

    kind: ProblemKind
    message: str
    place: Place | None = None
    excerpt: str = ""


@dataclass(frozen=True)
class Port:
    """An input or output of `serving_default`. None marks a free dimension, or an unknown rank."""

    name: str
    dtype: str
    shape: tuple[int | None, ...] | None


@dataclass(frozen=True)
class Score:
    """A metric of the eager function and of the file, on the same data."""

    name: str
    original: float
    exported: float


@dataclass(frozen=True)
class OutputCheck:
    """One output of a file against eager. A figure that does not apply to this output is None."""

    name: str
    max_error: float | None = None
    rms_error: float | None = None
    relative_error: float | None = None  # the RMS error over the spread of the eager values, in the worst channel
    agreement: float | None = None  # the share of equal top classes, or of equal values where they are not floats
    scores: tuple[Score, ...] = ()
    failure: str | None = None
    compared: bool = True  # False where it is random in some call, or empty in all


@dataclass(frozen=True)
class ExportedFile:
    variant: Variant
    path: str | None = None  # None where it failed, or was only made for comparison
    size: int | None = None  # bytes
    gzipped: int | None = None
    latency: float | None = None  # seconds per call
    outputs: tuple[OutputCheck, ...] = ()
    failure: str | None = None
    runtime: str | None = None  # the package that ran it


@dataclass(frozen=True)
class Export:
    function: str
    path: str
    format: Literal["SavedModel", "TFLite"]
    problems: tuple[Problem, ...] = ()
    inputs: tuple[Port, ...] = ()
    outputs: tuple[Port, ...] = ()
    files: tuple[ExportedFile, ...] = ()
    rows: int = 0  # how many were validated; whole calls where `batch` is None
    batch: int | None = None  # the size of the one that was timed; None where no output has a row for each input row
    eager_latency: float | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, function: str, path: str, *problems: Problem) -> Export:
        return cls(function, path, "TFLite" if is_tflite(path) else "SavedModel", problems)

    @property
    def written(self) -> bool:
        """Whether a file that passed its checks now stands at `path`."""
        return not self.problems

    @property
    def uncompared(self) -> list[str]:
        """The outputs whose values were not held against eager's."""
        return list(dict.fromkeys(check.name for file in self.files for check in file.outputs if not check.compared))

    @property
    def values_compared(self) -> bool:
        return any(file.outputs for file in self.files) and not self.uncompared


def is_tflite(path: str) -> bool:
    return path.lower().endswith(".tflite")


class Refusal(Exception):
    """Ends an export early, with nothing written."""

    def __init__(self, kind: ProblemKind, message: str, place: Place | None = None, excerpt: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(kind, message, place, excerpt)
