"""Find what a user could tell apart between two runs of a notebook."""

import itertools
import re
from dataclasses import dataclass

import numpy as np

RELATIVE_TOLERANCE = 2e-3
ABSOLUTE_TOLERANCE = 1e-5
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")


@dataclass(frozen=True)
class Difference:
    act: str
    kind: str  # "raised", "printed", "missing", "type", "value" or "aliasing"
    detail: str

    def __str__(self):
        return f"[{self.act}] {self.kind}: {self.detail}"


def first_difference(expected_acts, actual_acts, temporaries):
    for expected, actual in zip(expected_acts, actual_acts, strict=True):
        for kind, detail in itertools.chain(_in_cells(expected, actual), _in_names(expected, actual, temporaries)):
            return Difference(expected.title, kind, detail)
    return None


def _in_cells(expected_act, actual_act):
    for expected, actual in zip(expected_act.cells, actual_act.cells, strict=True):
        if bool(expected.error) != bool(actual.error):
            yield "raised", f"cell {expected.role}: {expected.error or 'nothing'} -> {actual.error or 'nothing'}"
        pairs = itertools.zip_longest(expected.printed.splitlines(), actual.printed.splitlines())
        for number, (before, after) in enumerate(pairs, 1):
            if before is None or after is None or not same_text(before, after):
                yield "printed", f"cell {expected.role}, line {number}: {before!r} -> {after!r}"


def same_text(expected, actual):
    expected, actual = _NUMBER.split(expected), _NUMBER.split(actual)
    if len(expected) != len(actual):
        return False
    # numpy pads an array's numbers to the longest, so spaces depend on the last digits.
    words = all(a.split() == b.split() for a, b in zip(expected[::2], actual[::2], strict=True))
    return words and all(map(_same_number, expected[1::2], actual[1::2]))


def _same_number(expected, actual):
    if expected.lstrip("-").isdigit() or actual.lstrip("-").isdigit():
        return expected == actual
    last_digit = min(_last_digit(expected), _last_digit(actual))
    allowed = RELATIVE_TOLERANCE * abs(float(expected)) + ABSOLUTE_TOLERANCE + last_digit
    return abs(float(expected) - float(actual)) <= allowed


def _last_digit(number):
    """How far rounding for print may move a number. `1.` and `0.5` are exact, with their zeros left off."""
    digits, _, exponent = number.partition("e")
    return 10.0 ** (int(exponent or 0) - max(2, len(digits.partition(".")[2])))


def _in_names(expected_act, actual_act, temporaries):
    expected_owners, actual_owners = {}, {}
    for path, expected in expected_act.values.items():
        name, actual = "".join(path), actual_act.values.get(path)
        if path[0] in temporaries:
            # Once it is local, the name shows what another loop left there, or nothing of a pass that failed.
            may_be_stale = temporaries[path[0]] > 1 or expected_act.raised
            if may_be_stale or path[:1] not in actual_act.values:
                continue
        if actual is None:
            yield "missing", name
        elif expected.kind != actual.kind:
            yield "type", f"{name}: {expected.kind} -> {actual.kind}"
        elif not _same_content(expected.content, actual.content):
            yield "value", f"{name}: {_brief(expected.content)} -> {_brief(actual.content)}"
        elif expected.identity is not None:
            before = expected_owners.setdefault(expected.identity, name)
            after = actual_owners.setdefault(actual.identity, name)
            if before != after:
                yield "aliasing", f"{name} is {before} -> {name} is {after}"


def _same_content(expected, actual):
    if isinstance(expected, str):
        return same_text(expected, actual)
    if not isinstance(expected, np.ndarray):
        return expected == actual
    if expected.dtype.kind != "f":
        return np.array_equal(expected, actual)
    # Rounding is relative to an array's largest numbers, also in those that are near zero.
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.allclose(actual, expected, rtol=0, atol=RELATIVE_TOLERANCE * scale + ABSOLUTE_TOLERANCE, equal_nan=True)


def _brief(content):
    return str(content.ravel()[:4]) if isinstance(content, np.ndarray) else repr(content)[:80]
