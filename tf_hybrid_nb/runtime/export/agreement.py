"""Whether a file's outputs agree with eager, and by how much."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import tensorflow as tf

from tf_hybrid_nb.export_report import OutputCheck, Variant
from tf_hybrid_nb.runtime.export.batches import joined
from tf_hybrid_nb.runtime.export.channels import Array, Channels

# The largest error, over the largest eager value, by the coarsest dtype that the graph computes in.
ROUNDING = {"bfloat16": 5e-2, "float16": 1e-2, "float32": 1e-4}
# Quantising is meant to lose precision: these only tell a coarse file from a broken one.
_QUANTIZED_RMS = {"float16": 0.05, "dynamic": 0.2, "int8": 0.2}
# Rounding can tip a tie in an `argmax` or a threshold.
_UNEQUAL_SHARE, _QUANTIZED_UNEQUAL_SHARE = 0.001, 0.1
_FEWEST_FOR_SPREAD = 8
# With fewer values that are not zero, a channel may be small by chance.
_FEWEST_FOR_RANGE = 4
# A class that is never likely has no spread to speak of, and int8 keeps probabilities in steps of 1/256.
_LEAST_BOUNDED_SPREAD = 0.1
_LOST_SHARE = 0.9


@dataclass(frozen=True)
class Tolerance:
    """With `rtol` or `atol`, every variant is held to `atol + rtol * largest eager value`."""

    rounding: float
    rtol: float | None = None
    atol: float | None = None

    @property
    def is_users(self) -> bool:
        return self.rtol is not None or self.atol is not None


@dataclass(frozen=True)
class Pairs:
    """One output of eager and of the file, batch by batch."""

    name: str
    expected: Sequence[Array]
    actual: Sequence[Array]


def is_float(array: Array) -> bool:
    dtype = tf.as_dtype(array.dtype)
    return bool(dtype.is_floating or dtype.is_complex)


def check_form(name: str, want: Array, got: Array, *, random: bool) -> str | None:
    """What is wrong with the shape and dtype. A random output's shape may be random too."""
    if want.ndim != got.ndim or (want.shape != got.shape and not random):
        return f"`{name}` has the shape {got.shape}, and {want.shape} eagerly"
    if is_float(want) != is_float(got):
        return f"`{name}` is {got.dtype}, and {want.dtype} eagerly"
    if random and is_float(want) and np.isfinite(_wide(want)).all() and not np.isfinite(_wide(got)).all():
        return f"`{name}` has NaN or infinite values that eager does not have"
    return None


def check_values(every: Pairs, real: Pairs, channels: Channels, variant: Variant, tolerance: Tolerance) -> OutputCheck:
    """The output as a whole, and then each channel. `real` lacks the rows that only fill a batch."""
    name, expected, actual = every.name, joined(every.expected), joined(every.actual)
    if not expected.size:
        return OutputCheck(name, compared=False)
    if not is_float(expected):
        failure = _unequal(name, expected, actual, variant, tolerance)
        failure = failure or (None if tolerance.is_users else next(_lost(real, channels), None))
        return OutputCheck(name, agreement=float(np.mean(expected == actual)), failure=failure)
    want, got = _wide(expected), _wide(actual)
    finite = np.isfinite(want)
    if not np.isfinite(got[finite]).all() or not np.array_equal(want[~finite], got[~finite], equal_nan=True):
        return OutputCheck(name, failure=f"`{name}` has NaN or infinite values where eager has other values")
    if not finite.any():
        return OutputCheck(name, failure=f"`{name}` has no finite value, eagerly as well")
    want, errors = want[finite], np.abs(want[finite] - got[finite])
    largest, rms = float(errors.max()), _rms(errors)
    spread = (float(want.std()) if want.size >= _FEWEST_FOR_SPREAD else 0.0) or _rms(want) or 1.0

    top, is_quantized = float(np.abs(want).max()) or 1.0, variant != "float"
    whole = rms / spread, name
    channel = max(
        _channel_errors(real, channels, 0.0 if is_quantized else tolerance.rounding, top), default=(0.0, name)
    )

    failure = None
    if not is_quantized or tolerance.is_users:
        allowed = (tolerance.atol or 0.0) + (tolerance.rounding if tolerance.rtol is None else tolerance.rtol) * top
        if largest > allowed:
            failure = f"`{name}` is off by up to {largest:.3g}, and the limit is {allowed:.3g}"
    if not failure and not tolerance.is_users:
        limit = _QUANTIZED_RMS.get(variant, tolerance.rounding**0.5)
        share, where = whole if is_quantized and whole[0] > limit else channel
        if share > limit:
            failure = f"the RMS error of `{where}` is {share:.0%} of its spread, and the limit is {limit:.0%}"
    return OutputCheck(name, largest, rms, max(whole, channel)[0], failure=failure)


def _channel_errors(pairs: Pairs, channels: Channels, rounding: float, top: float) -> Iterator[tuple[float, str]]:
    """For each way to slice the output, the largest RMS error over spread, and where.

    Rounding is no error: neither that of the channel's own values, nor what is left when values near `top` cancel.
    """
    wide = [_wide(each) for each in pairs.expected]
    finite = [np.isfinite(each) for each in wide]
    values = [
        np.where(ok, np.abs(each) if each.dtype.kind == "c" else each, 0) for each, ok in zip(wide, finite, strict=True)
    ]
    with np.errstate(invalid="ignore"):
        errors = [
            np.where(ok, np.abs(want - _wide(got)) ** 2, 0)
            for want, got, ok in zip(wide, pairs.actual, finite, strict=True)
        ]
    for slicing in channels.slicings(wide) if wide else ():
        count, nonzero = np.maximum(slicing.totals(finite), 1), slicing.totals([each != 0 for each in values])
        error, square = np.sqrt(slicing.totals(errors) / count), slicing.totals([each**2 for each in values]) / count
        variance = square - (slicing.totals(values) / count) ** 2
        varies = (nonzero >= _FEWEST_FOR_SPREAD) & (variance > square * 1e-10)
        spread = np.sqrt(np.where(varies, variance, square))
        judged = error > rounding * np.maximum(np.sqrt(square), top / 100)
        if not slicing.is_by_part:
            is_bounded = slicing.totals(channels.bounded(wide)) >= count
            spread = np.where(is_bounded, np.maximum(spread, _LEAST_BOUNDED_SPREAD), spread)
            judged &= nonzero >= _FEWEST_FOR_RANGE
        relative = np.divide(error, spread, out=np.zeros_like(error), where=judged & (spread > 0))
        yield float(relative.max()), slicing.spelt(pairs.name, int(relative.argmax()))


def top_agreement(expected: Array, actual: Array) -> float:
    return float(np.mean(_wide(expected).argmax(-1) == _wide(actual).argmax(-1)))


def _unequal(name: str, expected: Array, actual: Array, variant: Variant, tolerance: Tolerance) -> str | None:
    unequal = expected != actual
    if tolerance.atol and expected.dtype.kind in "iu":
        unequal &= np.abs(_wide(expected) - _wide(actual)) > tolerance.atol
    default = _UNEQUAL_SHARE if variant == "float" else _QUANTIZED_UNEQUAL_SHARE
    failed = unequal.mean() > (default if tolerance.rtol is None else tolerance.rtol)
    return f"`{name}` differs in {unequal.sum():,} of {unequal.size:,} values" if failed else None


def _lost(pairs: Pairs, channels: Channels) -> Iterator[str]:
    """A small share of differing values can be all of one channel, or all of a rare class, such as a mask's object."""
    if not pairs.expected:
        return
    unequal = [np.asarray(want != got) for want, got in zip(pairs.expected, pairs.actual, strict=True)]

    def is_lost(wrong: Array, count: Array) -> Array:
        return (count >= _FEWEST_FOR_SPREAD) & (wrong >= _LOST_SHARE * count)

    for slicing in channels.slicings(unequal):
        lost = is_lost(slicing.totals(unequal), slicing.totals([np.ones_like(each) for each in unequal]))
        yield from (f"`{slicing.spelt(pairs.name, int(at))}` differs nearly throughout" for at in np.flatnonzero(lost))
    _, classes, counts = np.unique(joined(pairs.expected).ravel(), return_inverse=True, return_counts=True)
    for count in counts[is_lost(np.bincount(classes, joined(unequal).ravel()), counts)]:
        yield f"`{pairs.name}` has lost a value that eager gives {count:,} times"


def _wide(array: Array) -> Array:
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def _rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.abs(values) ** 2)))
