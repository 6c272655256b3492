"""Arguments for the table's rows, beyond each row's own example."""

import math
import random
import re
import time

import numpy as np
import scipy.special
import tensorflow as tf

from tf_hybrid_nb.repair.lowering.table.examples import OPERANDS

MODULES = {"np": np, "tf": tf, "math": math, "scipy": scipy, "random": random, "time": time}
MORE = {
    "around": ["x"],
    "clip": ["x, None, 1", "x, y, 2", "x, 2, 1", "x, 0.5, None"],
    "where": ["x, 1.0, 0.0", "mask, 1, y", "mask, x, y", "mask, 0.1, x", "mask"],
    "maximum minimum power subtract divide mod less": ["0.1, x", "x, 2", "2, x", "x, [1.5, 2, 3]"],
    "sum mean cumsum": ['x, dtype="float64"', "[x, y], axis=0", "[s, 1.0]"],
    "std var": ["x, ddof=1", "x, axis=0, ddof=1"],
    "norm": ["x", "x, 1", "x, 2", "v, 1", "v, 3", "x, keepdims=True", "x, ord=1, axis=0", 'x, "fro"'],
    "array asarray": ["[s, 1]", "[s, n]", 'x, dtype="float32"', "[[s, 2], [n, s]]", '[x, y], "float64"'],
    "reshape": ["x, -1", "x, (n, -1)"],
    "transpose": ["x, (1, 0)", "x, (-1, 0)"],
    "concatenate stack hstack vstack": ["(v, [1, 2, 3])", "[x, y, x]"],
    "append": ["x, y, axis=0", "v, 1.5"],
    "dot matmul inner": ["x, m", "v, x", "x, y", "v, w"],
    "tile": ["x, 2"],
    "pad": ["x, (1, 2)", "x, ((1, 0), (0, 2)), constant_values=1"],
    "take": ["x, -1", "x, [0, -2], axis=0"],
    "delete": ["x, -1", "x, n, axis=-1"],
    "tril triu": ["m, 1", "x, -1"],
    "quantile": ["v, 0.5", "x, 1", "x, 0.25, axis=1"],
    "astype": ['x, "uint8"', 'x, "float32"', 'x, "bool"'],
    "log": ["s"],
    "floor_divide mod": ["x, -3"],
    "diag": ["x"],
    "solve": ["m, m"],
    "diff": ["x, 2", "x, axis=0"],
    "searchsorted": ['v, s, side="right"'],
    "arange": ["1, n", "n, 3", "5, n, -2", 'n, dtype="float32"'],
    "average": ["x, axis=0", "x, axis=-1, weights=w"],
    "min max": ["v", "s, s", "[s, 0.5, s]", "0, s", "s, 0.1"],
    "sort argsort cumsum cumprod squeeze flip": ["x, axis=0", "x, axis=None"],
}


def more_examples(row):
    module, _, short = row.name.rpartition(".")
    found = [each for names, examples in MORE.items() if short in names.split() for each in examples]
    if short in ("min", "max") and module != "builtins":
        return ["x"]
    return [each for each in found if module != "ndarray" or not each.startswith("[")]


def operands_in(arguments):
    words = re.findall(r'(?<![\w"])[a-z]+\b(?![=",]\w|[="])', arguments)
    return [name for name in dict.fromkeys(words) if name in OPERANDS]
