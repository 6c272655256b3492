"""A row is exact on every edge input, or says how it differs and has an input on which it does."""

import functools
from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf

from tests.repair.edges import agree, cases, outcome
from tests.repair.row_examples import MODULES, more_examples, operands_in
from tf_hybrid_nb.edit.code import Decline
from tf_hybrid_nb.repair.lowering.table import ROWS
from tf_hybrid_nb.repair.lowering.table.elementwise import ROUGH
from tf_hybrid_nb.repair.lowering.table.examples import OPERANDS, rewritten, spelt

SIZES = ("n", "labels")  # a huge one would fill the memory
SHAPE_ERRORS = ("broadcast", "not aligned", "mismatch", "must match", "same shape", "reshape", "square", "dimension")


def applications(row):
    """Arguments, the dtype of the floats among them, and whether the analyser knows that dtype."""
    yield from ((row.example, dtype, True) for dtype in ("float32", "float64", "int32"))
    yield row.example, "float64", False
    yield from ((arguments, "float32", True) for arguments in more_examples(row))


def graph_of(new, facts):
    names = list(dict(facts))
    graph = tf.function(lambda *given: eval(new, {"tf": tf, **dict(zip(names, given, strict=True))}), autograph=False)
    try:
        return graph.get_concrete_function(*(tf.TensorSpec([None] * rank, dtype) for _, (dtype, rank) in facts))
    except ValueError:  # it needs static sizes, so each gets a trace
        return graph


@functools.cache
def inputs_for(facts, any_size, in_pairs):
    usable = (
        each
        for each in cases(dict(facts), any_size=any_size, in_pairs=in_pairs)
        if all(np.abs(each[name]).max(initial=0) <= 1000 for name in SIZES if name in each)
    )
    return [(each, [tf.constant(value) for value in each.values()]) for each in usable]


@functools.cache  # a function and its method become the same code
def graph_outcomes(new, facts, any_size, in_pairs):
    graph = graph_of(new, facts)
    return [(given, outcome(graph, *tensors)) for given, tensors in inputs_for(facts, any_size, in_pairs)]


def rounded_once(call, given):
    """The floor of the nearest float32. On some processors numpy's own float32 routine misses that by a digit."""
    if not any(each.dtype == np.float32 for each in given.values()):
        return outcome(eval, f"np.floor({call})", {**MODULES, **given})
    wide = {name: value.astype(np.float64)[()] for name, value in given.items()}
    return outcome(eval, f"np.floor(np.float32({call}))", {**MODULES, **wide})


def witness(row, call, new, facts, any_size):
    """An input on which the graph differs."""
    exact = call
    if row.name.endswith(ROUGH):  # the last digit counts where it decides the whole number
        call, new = f"np.floor({call})", f"tf.floor({new})"
    in_pairs = not row.write.__module__.endswith("linear_algebra")  # a sum of huge terms depends on their order
    original = compile(call, "<row>", "eval")
    for given, actual in graph_outcomes(new, facts, any_size, in_pairs):
        expected = outcome(eval, original, {**MODULES, **{name: value[()] for name, value in given.items()}})
        if isinstance(expected, ValueError) and any(words in str(expected) for words in SHAPE_ERRORS):
            continue
        if row.name in ("builtins.min", "builtins.max") and isinstance(expected, np.ndarray):
            expected = expected.astype(facts[0][1][0])  # a Python constant that is chosen takes the array's dtype
        if not agree(actual, expected) and not (row.name.endswith(ROUGH) and agree(actual, rounded_once(exact, given))):
            return f"{call} became {new}, and for {given} gives {actual!r}, not {expected!r}"
    return None


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if not row.draws])
def test_a_row_is_exact_or_differs_as_it_says(name):
    row, unproven, proven, tried = ROWS[name], {}, set(), set()
    for arguments, dtype, dtype_is_known in applications(row):
        arguments += ', kind="stable"' * name.endswith("argsort")  # ties may differ
        given = {each: OPERANDS[each] for each in operands_in(arguments)}
        facts = tuple((each, (term.dtype.replace("float32", dtype), term.rank)) for each, term in given.items())
        for sizes_are_known in (False, True):
            operands = {
                each: replace(
                    OPERANDS["a"],
                    dtype=held if dtype_is_known or held != dtype else None,
                    rank=rank,
                    shapes=((3,) * rank,) * sizes_are_known,
                )
                for each, (held, rank) in facts
            }
            try:
                new, result = rewritten(row, arguments, operands)
            except Decline:
                break
            if (new, facts, result.inexact) in tried or result.inexact in proven:
                continue
            tried.add((new, facts, result.inexact))
            found = witness(row, spelt(row, arguments), new, facts, any_size=not sizes_are_known)
            if not result.inexact:
                assert found is None
            elif found:
                proven.add(result.inexact)
            else:
                unproven[result.inexact] = new
    assert {why: new for why, new in unproven.items() if why not in proven and "GPU" not in why} == {}
