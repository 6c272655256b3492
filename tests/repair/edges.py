"""Inputs on which libraries tend to disagree, and whether two ways to compute differ on them."""

import itertools
import warnings

import numpy as np

ORDINARY = np.array([[2.5, 0.3, 0.7], [0.3, 3.0, 1.5], [0.7, 1.5, 4.0]])  # positive definite, as a matrix


def extremes(dtype):
    if dtype == "bool":
        return [False, True]
    if dtype.startswith("int"):
        large = 2**30 + 1 if dtype == "int32" else 2**62 + 1
        return [0, 1, -1, 2, 3, -3, -4, 7, 1000, large, -large]
    large = 1e30 if dtype == "float32" else 1e300
    ordinary = [0.0, -0.0, 1.0, -1.0, 0.1, 0.5, -2.5, 8.0, 1000.0, -120.0, 1e-7, 1.7e9, 2.0**29]
    return [np.nan, np.inf, -np.inf, large, *ordinary, -large, 1 / large]


def ordinary(dtype, rank):
    values = ORDINARY if dtype.startswith("float") else ORDINARY.astype(int) % (2 if dtype == "bool" else 3)
    return np.array(values[(0,) * (2 - rank)], dtype)


def _spoilt(dtype, rank, value, position):
    values = ordinary(dtype, rank)
    values.flat[position % values.size] = value
    return values


def cases(operands, *, any_size, in_pairs=True):
    """Values for operands of these dtypes and ranks. Each size is 3, unless it may be any."""
    plain = {name: ordinary(*facts) for name, facts in operands.items()}
    yield plain
    for name, (dtype, rank) in operands.items():
        for position, value in enumerate(extremes(dtype)):
            yield {**plain, name: _spoilt(dtype, rank, value, position + 1)}
            if rank:
                yield {**plain, name: np.full_like(plain[name], value)}
        if rank and dtype.startswith("float"):
            for row in itertools.permutations([np.nan, np.inf, -np.inf]), [[np.inf, -np.inf, 1], [np.nan, 1, 2]]:
                yield from ({**plain, name: np.resize(np.array(each, dtype), (3,) * rank)} for each in row)
    if in_pairs and len(operands) > 1:
        (first, (dtype, rank)), (second, (other, other_rank)) = list(operands.items())[-2:]
        pairs = np.array(list(itertools.product(extremes(dtype), extremes(other))), object)
        for some in np.array_split(pairs, -(-len(pairs) // 3 ** min(rank, other_rank))):
            left, right = np.resize(some[:, 0], (3,) * rank), np.resize(some[:, 1], (3,) * other_rank)
            yield {**plain, first: left.astype(dtype), second: right.astype(other)}
    for shape in [(0, 3), (3, 0), (0, 0), (1, 1), (2, 2), (8, 8)] if any_size else ():
        resized = {name: np.resize(value, shape[2 - value.ndim :]) for name, value in plain.items()}
        yield resized
        for name, value in resized.items():
            for extreme in extremes(value.dtype.name)[:3] if value.size > 1 else ():  # vector instructions differ
                spoilt = value.copy()
                spoilt.flat[-2] = extreme
                yield {**resized, name: spoilt}


def outcome(compute, *arguments, **keywords):
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            return np.asarray(compute(*arguments, **keywords))
    except Exception as error:
        return error


def agree(actual, expected):
    """Both raise, or they are the same but for rounding in the last digits."""
    if isinstance(actual, Exception) or isinstance(expected, Exception):
        return isinstance(actual, Exception) and isinstance(expected, Exception)
    if actual.shape != expected.shape or expected.dtype.kind != "f":
        return actual.shape == expected.shape and actual.tolist() == expected.tolist()
    if actual.tobytes() == expected.tobytes():
        return True
    digits = {2: 1e-2, 4: 1e-4}.get(expected.itemsize, 1e-10)
    return np.allclose(actual, expected, rtol=digits, atol=np.finfo(expected.dtype).tiny, equal_nan=True)
