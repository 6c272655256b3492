"""Comparisons by order. A graph turns `not a < b` into `a >= b`, which is another answer for NaN."""

from __future__ import annotations

from collections.abc import Sequence

from tf_hybrid_nb.analysis.domain import dtypes
from tf_hybrid_nb.analysis.domain.events import NegatedOrder
from tf_hybrid_nb.analysis.domain.machine import Machine
from tf_hybrid_nb.analysis.domain.values import Tensor, Value
from tf_hybrid_nb.syntax.source import Site

NAMES = frozenset(["lt", "le", "gt", "ge", "less", "less_equal", "greater", "greater_equal"])


def compared(result: Tensor, operands: Sequence[Tensor]) -> None:
    known = [each.dtype for each in operands if each.dtype]
    if not known or any(map(dtypes.is_float, known)):
        result.orders = "floats" if known else "unknown"


def negated(m: Machine, value: Value, site: Site) -> None:
    if m.trace and isinstance(value, Tensor) and value.orders and value.valueless and not value.foldable:
        m.emit(NegatedOrder(site, value.orders == "floats"))
