"""Each row against the library that it stands for, inside a real `tf.function`."""

import os
import random
import re
import time
import warnings
from dataclasses import dataclass

import numpy as np
import pytest
import scipy.special
import scipy.stats
import tensorflow as tf

from tests.repair.row_examples import MODULES, more_examples, operands_in
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.knowledge import dtypes
from tf_hybrid_nb.repair.lowering.table import ROWS
from tf_hybrid_nb.repair.lowering.table.draws import STREAM
from tf_hybrid_nb.repair.lowering.table.examples import rewritten, spelt
from tf_hybrid_nb.repair.lowering.terms import Term

TRIALS = int(os.environ.get("TABLE_TRIALS", 3))
DTYPES = ["float32", "float32", "float64", "int32", "int64", "bool", "uint8"]
SHAPES = [(), (3,), (2, 3), (1, 3), (3, 3), (2, 3, 3)]
AXES = ["", ", axis=0", ", axis=-1", ", axis=1", ", axis=(0, 1)", ", axis=None", ", axis=-1, keepdims=True"]
REFUSE_TENSORS = ("numpy.take_along_axis",)


@dataclass
class Trial:
    call: str
    new: str
    result: Term
    eager: dict  # the operands as eager execution has them
    fed: dict  # those that are tensors in the graph
    expected: object
    gradients: list


def operand_value(name, draw, dtype, plain, shapes):
    rng = np.random.default_rng(draw.randrange(1000))
    fixed = {"m": (3, 3), "v": (3,), "w": (3,), "flags": (3,), "labels": (3,), "s": (), "n": ()}
    shape = fixed.get(name, (2, 3) if plain or name == "ranks" else draw.choice(shapes))
    if name in ("n", "labels", "ranks"):
        return np.asarray(rng.integers(name == "n", 3, shape), "int32" if plain else draw.choice(["int32", "int64"]))
    if name in ("mask", "valid", "flags") or dtype == "bool":
        return np.asarray(rng.random(shape) < 0.6)
    values = rng.uniform(0.1, 3.9, shape)
    if name == "m":
        values = values @ values.T / 8 + 4 * np.eye(3)
    elif name in "vw":
        values = np.sort(values) + 1
    elif dtype != "uint8":
        values = values * rng.choice([-1, 1, 0.2], shape)
    return np.asarray(values, dtype)


def gradients_of(tape_result, watched, tape):
    floats = [leaf for leaf in tf.nest.flatten(tape_result) if tf.is_tensor(leaf) and leaf.dtype.is_floating]
    return tape.gradient(floats, watched, unconnected_gradients="zero") if floats else list(map(tf.zeros_like, watched))


def make_trial(row, arguments, draw, plain=False):
    """None where numpy refuses the call or the row declines it."""
    names = operands_in(arguments)
    vague = not plain and draw.random() < 0.25  # the analyser knows neither dtypes nor ranks
    dtype = "float32" if plain else draw.choice(DTYPES[:5] if vague else DTYPES)
    shapes = SHAPES[1:] if "axis" in arguments or "sort" in row.name else SHAPES
    if "argsort" in row.name:  # numpy leaves the order of ties open
        dtype = draw.choice(DTYPES[:3])
    eager, fed, operands = {}, {}, {}
    for position, name in enumerate(names):
        mixed = position and not plain and not vague and draw.random() < 0.4
        value = operand_value(name, draw, draw.choice(DTYPES) if mixed else dtype, plain, shapes)
        is_array = name == "a" or (row.name.startswith("ndarray") and not position)
        lifted = is_array or row.name in REFUSE_TENSORS or (not plain and draw.random() < 0.2)
        captured = mixed and not lifted and draw.random() < 0.4
        eager[name] = value if lifted or captured else tf.constant(value)
        if not captured:
            fed[name] = tf.constant(value)
        facts = (None, None) if vague else (value.dtype.name, value.ndim)
        operands[name] = Term("", "array" if lifted or captured else "tensor", *facts, lifted=lifted)
    watched = {name: value for name, value in eager.items() if tf.is_tensor(value) and value.dtype.is_floating}
    try:
        with warnings.catch_warnings(), tf.GradientTape() as tape:
            warnings.simplefilter("ignore")
            tape.watch(watched)
            expected = eval(spelt(row, arguments), {**MODULES, **eager})
    except Exception:
        return None
    if re.search("mod|remainder|floor_div", row.name) and not all(np.all(value) for value in eager.values()):
        return None  # TensorFlow raises where numpy warns of an integer division by zero
    try:
        new, result = rewritten(row, arguments, operands, taped=True)
    except Decline:
        return None
    gradients = gradients_of(expected, list(watched.values()), tape)
    return Trial(spelt(row, arguments), new, result, eager, fed, expected, dict(zip(watched, gradients, strict=True)))


def trials_of(row):
    draw, more = random.Random(row.name), more_examples(row)
    first = next(filter(None, (make_trial(row, row.example, draw, plain=True) for _ in range(30))), None)
    assert first, "the row's own example is not rewritten"
    trials = [first, *filter(None, (make_trial(row, each, draw, plain=True) for each in more))]
    wanted = len(trials) + TRIALS
    for _ in range(6 * TRIALS):
        arguments = re.sub(r", axis=-?\d$", lambda _: draw.choice(AXES), draw.choice([row.example, *more]))
        if len(trials) < wanted and (trial := make_trial(row, arguments, draw)):
            trials.append(trial)
    return trials


def run_in_graph(trials):
    @tf.function(autograph=False)
    def graph(all_fed):
        outcomes = []
        for trial, fed in zip(trials, all_fed, strict=True):
            watched = [fed[name] for name in trial.gradients]
            with tf.GradientTape() as tape:
                tape.watch(watched)
                value = eval(trial.new, {"tf": tf, **trial.eager, **fed})
            outcomes.append((value, gradients_of(value, watched, tape)))
        return outcomes

    return graph([trial.fed for trial in trials])


def assert_agrees(trial, value, gradients):
    story = f"{trial.call} became {trial.new} with {trial.eager}"
    actual, expected = np.asarray(value), np.asarray(trial.expected)
    assert actual.shape == expected.shape, story
    if type(trial.expected) in (bool, int, float) or trial.call.startswith(("min(", "max(")):
        assert trial.call.startswith(("min(", "max(")) or actual.dtype.kind.replace("u", "i") == expected.dtype.kind
    else:
        assert actual.dtype == expected.dtype, story
    assert trial.result.leaves[0].dtype in (None, actual.dtype.name), story
    assert trial.result.rank in (None, actual.ndim), story
    tolerance = {"float16": 1e-2, "float64": 1e-9 if type(trial.expected) is not float else 1e-5}
    tolerance = tolerance.get(actual.dtype.name, 2e-5)
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance, err_msg=story)
    for found, wanted in zip(gradients, trial.gradients.values(), strict=True):
        np.testing.assert_allclose(tf.convert_to_tensor(found), wanted, rtol=1e-5, err_msg=story)


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if not row.draws])
def test_a_row_keeps_value_dtype_shape_and_gradient(name):
    trials = trials_of(ROWS[name])
    try:
        outcomes = run_in_graph(trials)
    except Exception:
        for trial in trials:
            try:
                run_in_graph([trial])
            except Exception as error:
                pytest.fail(f"{trial.call} became {trial.new} with {trial.eager}: {str(error)[-200:]}")
        raise
    for trial, (value, gradients) in zip(trials, outcomes, strict=True):
        assert_agrees(trial, value, gradients)


DRAWS = [(name, row.example) for name, row in ROWS.items() if row.changes == STREAM] + [
    ("numpy.random.normal", "w, 0.5"),
    ("numpy.random.uniform", "high=5"),
    ("numpy.random.randint", "4"),
    ("numpy.random.choice", "[1.5, 2.5, 4.0], 2"),
    ("numpy.random.choice", "5, 3, replace=False"),
    ("numpy.random.choice", "v, size=(2, 2), p=w"),
    ("numpy.random.permutation", "v"),
]


@pytest.mark.parametrize(("name", "arguments"), DRAWS)
def test_a_draw_keeps_distribution_dtype_and_shape(name, arguments):
    operands = {"v": tf.constant([1.0, 2.0, 5.0]), "w": tf.constant([0.125, 0.25, 0.625])}
    random.seed(0), np.random.seed(0), tf.random.set_seed(0)
    call = spelt(ROWS[name], arguments)
    if name.endswith("integers"):
        call = call.replace("np.random", "rng")
    names = {**MODULES, **operands, "rng": np.random.default_rng(0)}
    expected = np.array([eval(call, names) for _ in range(1000)])
    new, _ = rewritten(ROWS[name], arguments)
    one = tf.TensorSpec(expected.shape[1:], expected.dtype)
    graph = tf.function(
        lambda: tf.map_fn(lambda _: eval(new, names), tf.range(1000), fn_output_signature=one), autograph=False
    )
    actual = graph().numpy()
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert scipy.stats.ks_2samp(actual.ravel(), expected.ravel()).pvalue > 0.001


def test_the_clock_is_read_on_each_call():
    new, _ = rewritten(ROWS["time.time"], "")
    graph = tf.function(lambda: eval(new), autograph=False)
    graph()
    assert time.time() <= float(graph()) + 1e-3 <= time.time() + 2e-3


def test_promotion_is_numpys():
    for first in dtypes.REAL:
        for second in dtypes.REAL:
            assert dtypes.promoted(first, second) == np.result_type(first, second).name
        for weak, number in (("bool", True), ("int64", 1), ("float64", 1.0)):
            assert dtypes.common([first], [weak]) == np.result_type(first, number).name


def test_the_table_holds_a_hundred_numpy_functions_and_methods():
    assert sum(name.startswith(("numpy.", "ndarray.")) for name in ROWS) >= 100
