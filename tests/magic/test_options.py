import pytest
from IPython.core.error import UsageError

from tf_hybrid_nb.magic.options import parse


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("--benchmark step(x, y)", "step(x, y)"),
        ("step(x, y) --benchmark", "step(x, y)"),
        ('--call "step(x, y)"', "step(x, y)"),
        ("--call='step(x, y)'", "step(x, y)"),
        ("--call step(x, -y)", "step(x, -y)"),
        (r'--call "step(\"a b\")"', 'step("a b")'),
        ('agent.learn({"a": 1})', 'agent.learn({"a": 1})'),
        (r"""step("a )  --diff #\n",  x[:, 0])  # comment""", r"""step("a )  --diff #\n",  x[:, 0])"""),
        ("--diff  # look first", None),
    ],
)
def test_a_call_stays_as_typed(line, call):
    assert parse(line).call == call


def test_a_path_keeps_its_backslashes_and_spaces():
    assert parse(r"--export C:\models\new.tflite").export == r"C:\models\new.tflite"
    assert parse('--export "my models/a"').export == "my models/a"


@pytest.mark.parametrize(
    ("line", "verify", "benchmark"),
    [
        ("--call f(x)", True, False),
        ("f(x)", False, False),
        ("--xla", False, True),
        ("--call f(x) --export m", False, False),
    ],
)
def test_options_that_imply_a_trial(line, verify, benchmark):
    options = parse(line)
    assert (options.verify, options.benchmark) == (verify, benchmark)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--benchmrk", "Did you mean --benchmark"),
        ("--unsafe", "Did you mean --unsafe-fixes"),
        ("-q", "See --help"),
        ("--budget soon", "--budget"),
        ("--call", "expected one argument"),
        ("--call ''", "Expected a call"),
        ("step(x,", "Expected a call"),
        ("x = 1", "Expected a call"),
        ("--call f(x) g(x)", "one call"),
        ("--quantize int8 f(x)", "--quantize belongs to an export"),
        ("--verify --data rows", "--data belongs to an export"),
        ("--force", "--force belongs to an export"),
    ],
)
def test_a_mistake_is_explained(line, message):
    with pytest.raises(UsageError, match=message):
        parse(line)
