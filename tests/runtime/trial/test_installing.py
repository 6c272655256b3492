import pytest

from tests.runtime.scratch import Scratch
from tf_hybrid_nb import engine
from tf_hybrid_nb.report import Promotion

DECORATE = ("def f(", "@tf.function\ndef f(")
DECORATE_INDENTED = ("    def f(", "    @tf.function\n    def f(")
X = "x = tf.constant([1.5, -2.25])"

# The cell, a call, the edits that repair it, and what they promote.
REPAIRS = {
    "helper held in a dict": (
        "def rms(v):\n    return np.mean(v * v)\nops = {'a': rms}\ndef f(x):\n    return ops['a'](x)",
        "f(x)",
        [("np.mean", "tf.reduce_mean"), DECORATE],
    ),
    "lambda and new import": (
        "g = lambda z: np.exp(z)\ndef f(x):\n    return g(x)",
        "f(x)",
        [("g = lambda z: np.exp", "import tensorflow.experimental.numpy as tnp\ng = lambda z: tnp.exp"), DECORATE],
    ),
    "lambda that holds an argument of the constructor": (
        "class A:\n    def __init__(self, k):\n        self.k, self.g = 2 * k, lambda z: np.exp(z) * k\n"
        "    def f(self, x):\n        return self.g(x)\na = A(3.0)",
        "a.f(x)",
        [("np.exp", "tf.exp"), DECORATE_INDENTED],
    ),
    "lambdas that differ in an operator": (
        "ops = [lambda z: np.exp(z + z), lambda y: y, lambda z: np.exp(z * z)]\n"
        "def f(x):\n    return ops[0](x) - ops[2](x)",
        "f(x)",
        [("np.exp(z + z)", "tf.exp(z + z)"), ("np.exp", "tf.exp"), DECORATE],
    ),
    "global counter": (
        "n = 0\ndef f(x):\n    global n\n    n += 1\n    return x * n\nf(x), f(x)",
        "f(x)",
        [("n = 0", "n = tf.Variable(0.0)"), ("n += 1", "n.assign_add(1)"), DECORATE],
        Promotion((), "n", "float32"),
    ),
    "attribute of an instance": (
        "class A:\n    def __init__(self, n):\n        self.n = n\n    def f(self, x):\n        self.n += 1\n"
        "        return x * self.n\na = A(5.0)\na.f(x)",
        "a.f(x)",
        [("self.n = n", "self.n = tf.Variable(n)"), ("self.n += 1", "self.n.assign_add(1)"), DECORATE_INDENTED],
        Promotion(("A", "__init__"), "self.n", "float32"),
    ),
    "closure": (
        "def make():\n    t = 0.0\n    def f(x):\n        nonlocal t\n        t += 1\n        return x * t\n"
        "    return f\nf = make()\nf(x)",
        "f(x)",
        [("t = 0.0", "t = tf.Variable(0.0)"), ("nonlocal t\n        t += 1", "t.assign_add(1)"), DECORATE_INDENTED],
        Promotion(("make",), "t", "float32"),
    ),
    "super": (
        "class B:\n    def g(self, x):\n        return np.mean(x)\nclass A(B):\n    def f(self, x):\n"
        "        return super().g(x)\na = A()",
        "a.f(x)",
        [("np.mean", "tf.reduce_mean"), DECORATE_INDENTED],
    ),
    "split method": (
        "class A:\n    log = []\n    def f(self, x):\n        y = x * 2\n        self.log.append(y.numpy())\na = A()",
        "a.f(x)",
        [
            ("y = x * 2", "y = self.core(x)"),
            ("    def f(", "    @tf.function\n    def core(self, x):\n        return x * 2\n    def f("),
        ],
    ),
    "split closure": (
        "def make(k):\n    def f(x):\n        return (x * k).numpy()\n    return f\nf = make(2.0)",
        "f(x)",
        [
            ("(x * k)", "core(x)"),
            ("    def f(", "    @tf.function\n    def core(x):\n        return x * k\n    def f("),
        ],
    ),
    "caller converts an argument": (
        "def f(x, scale):\n    return x * scale\nwide = np.ones(2)\nf(x, scale=wide)",
        "f(x, wide)",
        [("scale=wide", "scale=tf.cast(wide, tf.float32)"), DECORATE],
    ),
}


@pytest.mark.parametrize("name", REPAIRS)
def test_the_repair_agrees_and_the_definitions_stay(name):
    cell, call, edits, *promotes = REPAIRS[name]
    scratch = Scratch(X, cell)
    names, bare = dict(scratch.names), scratch.trial(call)
    assert bare.outcome in ("raises", "differs")
    trial = scratch.trial(call, scratch.repair(*edits, promotes=tuple(promotes)))
    assert (trial.outcome, trial.repaired, trial.values_compared) == ("agrees", True, True), trial
    assert scratch.names.keys() == names.keys()
    assert all(scratch.names[key] is value for key, value in names.items())
    assert scratch.trial(call) == bare


@pytest.mark.parametrize(
    ("cell", "call", "promotion"),
    [
        (
            "rate = 0.5\ndef scaled(x):\n    return x * rate\ndef f(x):\n    return tf.tanh(scaled(x))\n"
            "f(x)\nrate = 0.25\nf(x)",
            "f(x)",
            Promotion((), "rate", "float32"),
        ),
        (
            "class A:\n    def __init__(self, warm_up):\n        self.n = warm_up * 2\n    def tick(self):\n"
            "        self.n += 1\n        return self.n\n    def f(self, x):\n        return x * self.tick()\n"
            "a = A(3)\na.f(x), a.f(x)",
            "a.f(x)",
            Promotion(("A", "__init__"), "self.n", "int64"),
        ),
    ],
)
def test_the_planners_own_promotion_starts_at_the_present_value(cell, call, promotion):
    scratch = Scratch(X, cell)
    conversion = engine.check(scratch.document).functions[-1].conversion
    assert conversion.promotes == (promotion,)
    trial = scratch.trial(call, conversion)
    assert (trial.outcome, trial.values_compared) == ("agrees", True), trial


def test_a_wrong_repair_differs():
    scratch = Scratch(X, "def f(x):\n    return np.mean(x)")
    trial = scratch.trial("f(x)", scratch.repair(("np.mean", "tf.reduce_sum"), DECORATE))
    assert trial.message == "In call 1, `result` is -0.375 eagerly and -0.75 in the graph."


def test_recorded_python_numbers_are_passed_as_the_repaired_caller_would():
    scratch = Scratch(X, "def f(x, i):\n    return x * tf.cast(i, tf.float32)")
    recording = scratch.record("f", "for i in range(9):\n    f(x, i + 1)")
    trial = scratch.session().try_function(recording, scratch.repair(("i + 1", "tf.constant(i + 1)"), DECORATE))
    assert (trial.outcome, trial.traces) == ("agrees", 1)


@pytest.mark.parametrize(
    ("draw", "outcome"), [("tf.random.normal([2])", "agrees"), ("tf.random.normal([3, 2])", "differs")]
)
def test_a_repair_with_another_random_stream_is_compared_without_values(draw, outcome):
    scratch = Scratch(X, "def f(x):\n    return x + np.random.randn(2)")
    trial = scratch.trial("f(x)", scratch.repair(("np.random.randn(2)", draw), DECORATE, changes=("another stream",)))
    assert trial.outcome == outcome
    assert trial.values_compared == (outcome != "agrees")
    assert "The repair is unsafe: another stream." in trial.notes


@pytest.mark.parametrize(("decay", "outcome"), [("s.eps *= 0.9", "agrees"), ("s.eps *= 0.8", "differs")])
def test_another_random_stream_exempts_only_what_depends_on_it(decay, outcome):
    scratch = Scratch(
        X,
        "import types\ns = types.SimpleNamespace(eps=1.0, explored=0)",
        "def f(x):\n    s.eps *= 0.9\n    s.explored += int(np.random.rand() < 0.5)\n    return x * 2",
    )
    edits = ("np.random.rand()", "draw()"), ("s.eps *= 0.9", decay)
    added = "def f(", "@tf.function\ndef draw():\n    return tf.random.uniform([])\ndef f("
    trial = scratch.trial("f(x)", scratch.repair(*edits, added, changes=("another stream",)))
    assert trial.outcome == outcome, trial
    assert ("`s.eps`" in trial.message) == (outcome == "differs")


def test_a_frozen_draw_is_noticed_even_without_values():
    scratch = Scratch(X, "def f(x):\n    return x + np.random.randn(2)")
    frozen = "tf.random.stateless_normal([2], [1, 2])"
    trial = scratch.trial("f(x)", scratch.repair(("np.random.randn(2)", frozen), DECORATE, changes=("another stream",)))
    assert "changes from call to call eagerly" in trial.message


def test_an_earlier_definition_of_the_same_name_is_left_alone():
    scratch = Scratch(X, "def g(x):\n    return x * 7", "def g(x):\n    return x * 2", "def f(x):\n    return g(x)")
    assert scratch.trial("f(x)", scratch.repair(("x * 7", "x * 8"), DECORATE)).outcome == "agrees"


def test_a_statement_that_the_rewrite_adds_leaves_no_trace_either():
    scratch = Scratch(X, "sizes, table = [2, 3], {}", "def f(x):\n    return x * 3")
    added = "size = table['size'] = sizes.pop()\n@tf.function\ndef f("
    assert scratch.trial("f(x)", scratch.repair(("def f(", added), ("x * 3", "x * size"))).outcome == "agrees"
    assert scratch["sizes, table, 'size' in globals()"] == ([2, 3], {}, False)


def test_first_calls_that_never_reach_the_graph_are_made_again_from_the_present_state():
    scratch = Scratch(X, "memory = []", "def f():\n    if len(memory) > 20:\n        return x * 2")
    recording = scratch.record("f", "for i in range(30):\n    memory.append(i)\n    f()")
    repair = scratch.repair(("x * 2", "core()"), ("def f(", "@tf.function\ndef core():\n    return x * 2\ndef f("))
    assert scratch.session().try_function(recording, repair).outcome == "agrees"
