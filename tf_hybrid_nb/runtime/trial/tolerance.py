"""When do two arrays count as equal?

Errors are judged against an array's largest magnitude. Element by element, rounding alone reaches 1e-3 in float32.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

# Relative and absolute. A graph reorders sums and fuses ops; these leave a hundredfold margin over what that does.
_BY_DTYPE = {"bfloat16": (5e-2, 1e-3), "float16": (1e-2, 1e-4), "float32": (1e-4, 1e-6), "float64": (1e-8, 1e-12)}
_ALIASES = {"complex64": "float32", "complex128": "float64"}


@dataclass(frozen=True)
class Tolerance:
    rtol: float | None = None
    atol: float | None = None
    computed_in: Collection[str] = ()  # mixed precision returns float32, with the errors of float16

    @property
    def is_default(self) -> bool:
        return self.rtol is None and self.atol is None

    def allowed(self, expected: Any, actual: Any, before: Any = None) -> float:
        """The largest harmless error. `before` is what a variable held at the start."""
        names = {_ALIASES.get(array.dtype.name, array.dtype.name) for array in (expected, actual)} & _BY_DTYPE.keys()
        if not names:
            return 0.0
        rtol, atol = max(_BY_DTYPE[name] for name in names | (set(self.computed_in) & {"float16", "bfloat16"}))
        if "float32" in self.computed_in:
            rtol, atol = max(rtol, 1e-6), max(atol, 1e-9)
        scale = magnitude(expected)
        if self.rtol is None and before is not None and before.shape == expected.shape:
            # A small step can be quite wrong and still leave a weight close to where it should be.
            scale = min(scale, scale / 20 + 100 * error(expected, before))
        return (rtol if self.rtol is None else self.rtol) * scale + (atol if self.atol is None else self.atol)

    @property
    def rounding(self) -> float:
        """A relative change that is mere rounding for the code."""
        return 4e-3 if "bfloat16" in self.computed_in else 5e-4 if "float16" in self.computed_in else 1e-6


def precisions(float_types: set[str]) -> set[str]:
    """Those that graphs of these dtypes compute in. TensorFloat-32 multiplies float32 with the digits of float16."""
    is_on = tf.config.list_logical_devices("GPU") and tf.config.experimental.tensor_float_32_execution_enabled()
    return float_types | {"float16"} if is_on and "float32" in float_types else float_types


def is_inexact(array: Any) -> bool:
    return _ALIASES.get(array.dtype.name, array.dtype.name) in _BY_DTYPE


def magnitude(array: Any) -> float:
    if not is_inexact(array) and array.dtype.kind not in "biu":
        return 0.0
    sizes = np.abs(_widened(array))
    return float(np.max(sizes, initial=0.0, where=np.isfinite(sizes)))


def errors(expected: Any, actual: Any) -> Any:
    """Element by element. NaN equals NaN, and is infinitely far from anything else."""
    if not (is_inexact(expected) or is_inexact(actual)):
        return np.asarray(expected != actual, np.float64)
    expected, actual = _widened(expected), _widened(actual)
    with np.errstate(all="ignore"):
        same = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
        return np.where(same, 0.0, np.nan_to_num(np.abs(expected - actual), nan=np.inf, posinf=np.inf))


def error(expected: Any, actual: Any) -> float:
    return float(np.max(errors(expected, actual), initial=0.0))


def _widened(array: Any) -> Any:
    return array if array.dtype.name in ("float32", "float64", *_ALIASES) else array.astype(np.float64)
