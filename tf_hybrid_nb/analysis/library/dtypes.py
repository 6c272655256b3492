"""Dtypes, by name."""

from __future__ import annotations

import re

from tf_hybrid_nb.analysis.values import Array, Py, Symbol, Value

_DTYPE = re.compile(r"(u?int(8|16|32|64)|b?float(16|32|64)|complex(64|128)|bool|string)")
_ALIASES = {
    "float": "float64",
    "int": "int64",
    "double": "float64",
    "half": "float16",
    "bool_": "bool",
    "single": "float32",
}
TENSORFLOW_DEFAULTS = {"int": "int32", "float": "float32", "bool": "bool", "str": "string"}
NUMPY_DEFAULTS = {"int": "int64", "float": "float64", "bool": "bool"}


def named(value: Value | None) -> str | None:
    name = (
        value.name.rpartition(".")[2] if isinstance(value, Symbol) else value.value if isinstance(value, Py) else None
    )
    if not isinstance(name, str):
        return None
    return name if _DTYPE.fullmatch(name) else _ALIASES.get(name)


def is_float(dtype: str | None) -> bool:
    return dtype is not None and "float" in dtype


def is_integer(dtype: str | None) -> bool:
    return dtype is not None and "int" in dtype


def as_float(dtype: str | None) -> str | None:
    """What numpy's `sqrt` or `mean` gives for this dtype."""
    return dtype if dtype is None or is_float(dtype) else "float64" if dtype in ("int32", "int64") else None


def promoted(a: str | None, b: str | None) -> str | None:
    if a == b or a is None or b is None:
        return a if a == b else "float64" if "float64" in (a, b) else None
    if "bool" in (a, b):
        return a if b == "bool" else b
    if is_float(a) == is_float(b):
        return max(a, b, key=_bits) if a[0] == b[0] else None
    real, whole = (a, b) if is_float(a) else (b, a)
    return "float64" if _bits(whole) >= 32 else real


def _bits(dtype: str) -> int:
    return int(re.sub(r"\D", "", dtype) or 0)


def of_arrays(operator: str, a: Value, b: Value) -> str | None:
    """numpy's result for an arithmetic operator. Python's numbers adapt to the array."""
    arrays = [each.dtype for each in (a, b) if isinstance(each, Array)]
    scalar = next((each for each in (a, b) if isinstance(each, Py)), None)
    dtype = promoted(arrays[0], arrays[-1]) if len(arrays) == 2 or scalar else None
    if dtype and not is_float(dtype) and (operator == "truediv" or (scalar and scalar.kind == "float")):
        return "float64"
    if dtype and not is_float(dtype) and scalar and scalar.kind == "number":
        return None
    return "int64" if dtype == "bool" and scalar and scalar.kind == "int" else dtype
