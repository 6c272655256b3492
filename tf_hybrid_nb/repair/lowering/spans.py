"""Between which numbers a value lies. That shows where a range error cannot happen."""

from __future__ import annotations

import ast
import math
import operator
import sys
from typing import NamedTuple

from tf_hybrid_nb.knowledge import dtypes

_LARGEST = {"float16": 65504.0, "float32": 3.4028234663852886e38, "float64": sys.float_info.max}
_SMALL_FACTOR = 2**16


class Span(NamedTuple):
    """The bounds of its finite values. Unless it is `finite` it may be NaN or inf, and -inf if it may be negative."""

    low: float
    high: float
    finite: bool = True
    counts: bool = False  # a size, a position or a counter, whose sums and products fit the dtype that holds it

    @property
    def has_zero(self) -> bool:
        return self.low <= 0 <= self.high

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def fits(self, dtype: str) -> bool:
        whole = of_dtype(dtype)
        return self.within(whole.low, whole.high) and (self.finite or not whole.finite)


COUNT = Span(1 - 2**31, 2**31 - 1, counts=True)
SIZE = COUNT._replace(low=0)


def of_dtype(dtype: str | None) -> Span:
    if dtype == "bool":
        return Span(0, 1, counts=True)
    if dtype in dtypes.INTEGERS:
        values = 2 ** dtypes.bits(dtype)
        return Span(0, values - 1) if dtype.startswith("u") else Span(-values // 2, values // 2 - 1)
    largest = _LARGEST.get(dtype or "", sys.float_info.max)
    return Span(-largest, largest, finite=False)


def of_number(value: float) -> Span:
    if not abs(value) <= sys.float_info.max:
        return of_dtype(None)
    return Span(value, value, counts=isinstance(value, int) and abs(value) < _SMALL_FACTOR)


def non_negative(dtype: str | None) -> Span | None:
    """For floats alone: an integer that overflows turns negative."""
    return of_dtype(dtype)._replace(low=0) if dtype in dtypes.FLOATS else None


def negated(span: Span) -> Span:
    return span._replace(low=-span.high, high=-span.low)


def absolute(span: Span) -> Span:
    return span._replace(low=max(span.low, -span.high, 0), high=max(-span.low, span.high))


def widened(first: Span, second: Span) -> Span | None:
    """What holds for both. It is coarse, so that a loop settles."""
    if first == second:
        return first
    if first.counts and second.counts:
        low = min(first.low, second.low, 1)
        return SIZE._replace(low=low) if low >= 0 else COUNT
    return None


def combined(op: ast.AST, left: Span, right: Span) -> Span | None:
    """The span of `left op right` where nothing overflows, as among Python's integers."""
    if isinstance(op, ast.Sub):
        return combined(ast.Add(), left, negated(right))
    corners = [(a, b) for a in left[:2] for b in right[:2]]
    match op:
        case ast.Add():
            may_sink = any(not side.finite and side.low < 0 for side in (left, right))
            ends = [left.low + right.low, left.high + right.high, *[-1] * may_sink]
        case ast.Mult():
            ends = [a * b for a, b in corners]
        case ast.Div() | ast.FloorDiv() if not right.has_zero:
            divide = operator.truediv if isinstance(op, ast.Div) else operator.floordiv
            ends = [divide(a, b) for a, b in corners] + [0, -(left.low < 0)] * (not right.finite)
        case ast.Mod() if right.low > 0:
            ends = [0, right.high - isinstance(left.high + right.high, int)]
        case ast.Pow() if right.low == right.high and right.finite and 0 <= right.low <= 64:
            base = left if right.low % 2 == 1 else absolute(left)
            ends = [_power(base.low, right.low), _power(base.high, right.low)]
        case _:
            return None
    low, high = min(ends), max(ends)
    finite = left.finite and right.finite and max(-low, high) <= sys.float_info.max
    if left.counts and right.counts and not isinstance(op, ast.Div | ast.Pow):
        return Span(max(low, COUNT.low), min(high, COUNT.high), counts=True)
    return Span(max(low, -sys.float_info.max), min(high, sys.float_info.max), finite)


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return math.copysign(math.inf, base)
