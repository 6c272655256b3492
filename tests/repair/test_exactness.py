"""Operators, Python's numbers, indices and formats: a safe repair agrees on every edge input, and an unsafe one not."""

import ast

import numpy as np
import pytest
import tensorflow as tf

from tests.repair.edges import agree, cases, outcome
from tests.repair.harness import assert_converted, conversions, notebook, run, text_of
from tf_hybrid_nb import engine

OPERANDS = {
    **dict.fromkeys("st", ("float32", 0)),
    **dict.fromkeys("vw", ("float32", 1)),
    **dict.fromkeys("ij", ("int32", 0)),
    **dict.fromkeys(("ids", "others"), ("int32", 1)),
    "d": ("float64", 0),
    "k": ("int64", 0),
    "x": ("float32", 2),
}
SET_UP = "TABLE = np.array([1.0, 2.0, 0.5])\nRATES = [0.1, 0.2, 0.7]\nSTART = 1_700_000_000.0"


def compared(body):
    """The repair, and an input on which its result differs, if there is one."""
    body = body if "return" in body else f"return {body}"
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    facts = {name: OPERANDS[name] for name in OPERANDS if name in used}
    first = ", ".join(f"tf.ones({[3] * rank}, tf.{dtype})" for dtype, rank in facts.values())
    definition = f"def step({', '.join(facts)}):\n    " + body.replace("\n", "\n    ")
    document = notebook(SET_UP, definition, f"step({first})\npass")
    repair = conversions(document, everything=True, unsafe=True)
    after = document.edited(repair.edits)
    assert "@tf.function" in text_of(after)
    original, graph = run(document)["step"], run(after)["step"]
    for given in cases(facts, any_size=False):
        tensors = [tf.constant(value) for value in given.values()]
        actual, expected = outcome(graph, *tensors), outcome(original, *tensors)
        if isinstance(expected, np.ndarray) and expected.dtype.kind == "U" and isinstance(actual, np.ndarray):
            actual = np.asarray(actual.item().decode() if actual.dtype.kind != "U" else actual)
        if not agree(actual, expected):
            return repair, f"{text_of(after)}\nfor {given} gives {actual!r}, not {expected!r}"
    return repair, None


@pytest.mark.parametrize(
    "body",
    [
        "START + float(s)",
        "float(s) * float(t) - 0.1",
        "float(d)",
        "float(s) / 3, float(s) % 0.1, float(s) ** 2",
        "float(s) < 0.1, float(s) == 0.1, 0.1 < float(s) <= 0.5, not float(s) < 1e9 + 1",
        "s.numpy() < 0.1, not s.numpy() < 0.5",
        "0.1 if float(s) > 0.1 else float(s)",
        "v * (float(s) * 0.1), v * (float(s) - 0.1)",
        "1 / (abs(float(s)) + 1e-8)",
        "math.sqrt(tf.reduce_mean(tf.square(v))), math.log(1 + float(tf.norm(v))), math.tanh(s)",
        "math.exp(-abs(float(s)))",
        "max(0.0, float(s)), min(float(s), 0.1), max(0.1, float(s) * 0.99), min(float(s), float(t))",
        "max(s, t)",
        "sum([float(s), float(t)])",
        "total = 0.0\nfor each in (s, t):\n    total += float(each)\nreturn total",
        "int(i) * int(j), int(i) * 100_000",
        "int(k) // 3_600_000 % 24",
        "min(1.0, int(i) / 100)",
        "np.sum(np.arange(3, int(i) % 7 - 2))",
        "v.numpy() / w.numpy(), v.numpy() % w.numpy(), v.numpy() ** w.numpy(), v.numpy() - 0.1",
        "~(v.numpy() < w.numpy()), np.logical_not(v > w)",
        "ids.numpy() // 2, ids.numpy() % -3, ids.numpy() ** 2, ids.numpy() * others.numpy()",
        "ids.numpy() / others.numpy()",
        "np.max(x, axis=1), np.min(v.numpy() * 2.0) + v",
        "TABLE[np.argmax(ids)], TABLE[tf.argmax(v)], np.sum(TABLE[tf.argmin(x, 1)]), RATES[int(i) % 3]",
        "np.eye(3)[tf.argmax(x, axis=1)]",
        "v.numpy()[i], TABLE[i], RATES[i]",
        "a = x.numpy()\nreturn a[np.arange(3), [0, -1, 1]], a[a[:, 0] > 1].sum(axis=0)",
        "a = x.numpy()\na[0, -1] = 7\na[a > 3] = 0\nreturn a",
        "v.numpy()[()] + s.numpy()[()]",
        'f"{s:.2f} {s / s:8.2e} {s - s:<7.1f}| {-s:+.0f} {s:g} {s:.1%}"',
        '"%.3f %5d" % (d, k)',
    ],
)
def test_a_safe_repair_agrees_on_every_edge(body):
    repair, witness = compared(body)
    assert (repair.changes, witness) == ((), None)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("float(s) / float(t)", "ZeroDivisionError"),
        ("1 / int(i)", "ZeroDivisionError"),
        ("1.0 % float(s)", "ZeroDivisionError"),
        ("size = float(s)\nshare = 1 / size\nreturn v * share", "ZeroDivisionError"),
        ("float(s) // 0.1", "floors"),
        ("v.numpy() // 0.1", "floors"),
        ("ids.numpy() // others.numpy()", "division by zero"),
        ("ids.numpy() % others.numpy()", "division by zero"),
        ("float(s) ** 0.5", "out of range"),
        ("float(d) ** 2", "out of range"),
        ("math.sqrt(s)", "out of range"),
        ("math.exp(float(s))", "out of range"),
        ("int(s)", "NaN"),
        ("round(float(s) * 0.15, 1)", "scaled"),
        ("int(d * 1000) % 7", "NaN"),
        ("int(math.log10(d))", "out of range"),
        ("int(k) * 31", "overflows"),
        ("np.uint8(int(i))", "refuses"),
        ("max(tf.reduce_sum(v), tf.reduce_sum(w))", "NaN"),
        ("np.argmax(v)", "NaN"),
        ("TABLE[ids]", "out of range"),
        ("np.eye(3)[ids]", "out of range"),
        ("x.numpy()[np.arange(3), ids]", "out of range"),
        ("a = v.numpy()\na[i] = 0\nreturn a", "out of range"),
        ("a = ids.numpy()\na[0] = float(s)\nreturn a", "refuses"),
        ('"%d" % s', "NaN"),
        ('f"{s:08.2f}"', "zeros"),
    ],
)
def test_an_unsafe_repair_says_how_it_differs_and_does(body, said):
    repair, witness = compared(body)
    assert said in repair.changes[0]
    assert witness


@pytest.mark.parametrize(
    ("handler", "safety"), [("IndexError", "unsafe"), ("LookupError", "unsafe"), ("OSError", "safe")]
)
def test_an_error_of_another_type_matters_where_it_is_caught(handler, safety):
    use = f"try:\n    step(tf.constant(1))\nexcept {handler}:\n    pass"
    document = notebook(SET_UP, "def step(i):\n    return tf.exp(1.0) * RATES[i]", use)
    assert conversions(document, everything=True, unsafe=True).safety == safety


def test_an_extreme_is_unsafe_where_the_array_may_be_empty():
    document = notebook("def step(v):\n    return v * np.max(v[v > 0])", "step(tf.ones(3))")
    assert "empty" in conversions(document, everything=True, unsafe=True).changes[0]


@pytest.mark.parametrize(
    ("use", "safety"),
    [
        ("min(1.0, n / 100)", "safe"),
        ("(rate * 0.5)", "safe"),
        ("max(0.1, rate * 0.5)", "safe"),
        ("(0.99**n / (1 + n))", "safe"),
        ("(1 / n)", "unsafe"),
        ("((1 - rate) ** 2)", "unsafe"),
    ],
)
def test_a_number_that_is_passed_in_as_a_tensor_has_the_same_arithmetic(use, safety):
    parameter, argument = ("rate", "0.99**each") if "rate" in use else ("n", "each")
    loop = f"result = [step(tf.ones(2), {argument}) for each in range(1, 60)]"
    document = notebook(f"def step(x, {parameter}):\n    return x * {use}", loop)
    assert assert_converted(document)[1].safety == safety
    assert [finding.fix for finding in engine.check(document).functions[0].findings] == [safety]


def test_a_change_in_a_later_statement_belongs_to_the_finding_that_leads_to_it():
    body = "first = np.mean(v)\n    size = v.numpy()\n    parts = size // 0.1\n    return v * first * parts"
    findings = engine.check(notebook(f"def step(v):\n    {body}", "step(tf.ones(3))")).functions[0].findings
    assert [finding.fix for finding in findings] == ["safe", "unsafe"]


@pytest.mark.parametrize(
    "use",
    [
        "tf.convert_to_tensor([a], dtype=tf.float32)",
        "tf.constant(a, tf.float32)",
        "a.astype('float32')",
        "np.float32(a)",
        "np.array(a, dtype=np.float32)",
        "np.sum(a, dtype='float32')",
    ],
)
def test_a_conversion_that_the_user_wrote_stays(use):
    definition = f"def step(a):\n    return np.square({use}) * tf.ones(2)"
    document = notebook(definition, "result = step(np.ones(2, np.float32))")
    after = document.edited(conversions(document, everything=True, unsafe=False).edits)
    assert "@tf.function" in text_of(after)
    assert (run(after)["step"](np.full(2, 3.0)) == run(document)["step"](np.full(2, 3.0))).numpy().all()


def test_a_list_of_scalars_has_the_dtype_that_numpy_gives_it():
    use = "a = np.ones(2, np.float32)\nresult = step(np.array([a[0], 0.0]))"
    assert_converted(notebook("def step(a):\n    return tf.ones(2) * a", use), unsafe=False)


@pytest.mark.parametrize(
    ("loop", "safety"),
    [
        ("for n in range(60):", "safe"),
        ("for n, _ in enumerate(range(60)):", "safe"),
        ("for n in range(-90, -30):", "unsafe"),
        ("for n in range(60):\n    n -= 90", "unsafe"),
    ],
)
def test_a_counter_is_known_not_to_be_negative(loop, safety):
    document = notebook("def step(x, n):\n    return x * (1 / (n + 1))", f"{loop}\n    result = step(tf.ones(2), n)")
    assert assert_converted(document)[1].safety == safety
