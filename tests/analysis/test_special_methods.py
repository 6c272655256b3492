"""A special method runs with no call in the text, and what it does counts as any other callee's work."""

import pytest

from tests.analysis.notebooks import rules_of, step
from tests.oracle import truth

CLASS = """
import copy, math
w = tf.Variable([1.0, 2.0])

class Own{bases}:
    def __{name}__(self, *others):
        {body}
        return {result}

own = Own()

class Holder:
    held = Own()

holder = Holder()
"""
STEP = "def step(x):\n    {use}\n    return tf.exp(x)\n\nresult = step(tf.ones([2]))"
HAZARD, HARMLESS = "w.numpy()", "tf.exp(w)"
# The method, a use that enters it, and what it returns.
FOLLOWED = [
    *((name, f"{sign}own", "1") for name, sign in (("neg", "-"), ("pos", "+"), ("invert", "~"))),
    *((name, f"{name}(own)", "1") for name in ("abs", "round", "int", "hash", "len")),
    *((name, use, "True") for name in ("bool", "len") for use in ("if own: pass", "not own", "own and 1", "bool(own)")),
    *(("str", use, "''") for use in ("str(own)", "f'{own}'", "'%s' % own", "'{}'.format(own)")),
    *(("index", use, "1") for use in ("range(own)", "[1, 2][own]")),
    *(("eq", use, "True") for use in ("own == 1", "1 == own", "own != 1", "1 != own", "own in [1]")),
    *(("lt", use, "True") for use in ("own < 1", "1 > own", "sorted([own, own])", "max(own, own)")),
    *(("array", use, "np.ones(2, 'float32')") for use in ("np.sum(own)", "x + own")),
    *(("tf_tensor", use, "tf.ones([2])") for use in ("tf.exp(own)", "x * own", "tf.stack([own, own])")),
    ("float", "float(own)", "1.0"),
    ("float", "math.sqrt(own)", "1.0"),
    ("floor", "math.floor(own)", "1"),
    ("repr", "f'{own!r}'", "''"),
    ("format", "f'{own:.2f}'", "''"),
    ("contains", "1 in own", "True"),
    ("iter", "1 in own", "iter([1])"),
    ("iadd", "it = own; it += 1", "self"),
    ("rmul", "2 * own", "1"),
    ("getitem", "own[0]", "1"),
    ("setitem", "own[0] = 1", "None"),
    ("delitem", "del own[0]", "None"),
    ("copy", "copy.copy(own)", "self"),
    ("get", "holder.held", "1"),
    ("set", "holder.held = 1", "None"),
]


def program(name, use, result, body, bases=""):
    return CLASS.format(name=name, result=result, body=body, bases=bases) + STEP.format(use=use)


@pytest.mark.parametrize(("name", "use", "result"), FOLLOWED, ids=[f"{name}: {use}" for name, use, _ in FOLLOWED])
def test_a_hazard_in_a_special_method_is_found(name, use, result):
    hazard, harmless = (program(name, use, result, body) for body in (HAZARD, HARMLESS))
    assert (truth(hazard), truth(harmless)) == ("raises", "same")
    assert "tensor-to-numpy" in rules_of(step(hazard))
    assert step(harmless).verdict == "ready"


def test_a_missing_key_enters_its_method():
    assert "tensor-to-numpy" in rules_of(step(program("missing", "own[0]", "1", HAZARD, "(dict)")))


@pytest.mark.parametrize(("name", "use"), [("contains", "1 in own"), ("eq", "own != 1"), ("lt", "sorted([own, own])")])
def test_python_takes_the_truth_of_a_tensor_that_the_method_returns(name, use):
    hazard = program(name, use, "tf.reduce_sum(w) > 0", "pass")
    assert truth(hazard) == "raises"
    assert step(hazard).verdict in ("fixable", "blocked")


@pytest.mark.parametrize(
    ("name", "use"), [("getattribute", "own.size"), ("setattr", "Own().size = 1"), ("new", "Own()")]
)
def test_a_method_that_replaces_pythons_own_work_is_a_doubt(name, use):
    function = step(program(name, use, "None", HAZARD))
    assert function.verdict == "uncertain"
    assert f"runs `__{name}__`" in function.findings[0].message
