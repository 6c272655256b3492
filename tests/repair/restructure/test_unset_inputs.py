"""A call reads each of its arguments, also one that the step reads only under the condition that sets it."""

import textwrap

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook, run

DRAW = 'if noisy:\n    noise = np.random.normal(size=100).astype("float32")\n'
STEP = """\
with tf.GradientTape() as tape:
    y = tf.linalg.matvec(tf.constant(X), w) + b
    if noisy:
        y = y + noise
    loss = tf.reduce_mean(tf.square(tf.tanh(y) - Y))
w.assign_sub(0.1 * tape.gradient(loss, w))
"""
OFF = "noisy = np.random.rand() > 2"


def under(header, *parts):
    return f"{header}\n{textwrap.indent(''.join(parts), '    ')}"


def of_self(text):
    return text.replace("noise", "self.noise")


LOOP = under("for i in range(42):", DRAW, STEP)
GIVEN_NONE = {
    "at the top level": notebook(OFF, LOOP),
    "in a function": notebook(under("def fit(noisy):", LOOP), "fit(False)\nfit(True)"),
    "around a long loop": notebook(OFF, under("for epoch in range(2):", DRAW, under("for i in range(260):", STEP))),
}
LEFT_ALONE = {
    "a global of a function": notebook(OFF, under("def step():", STEP), under("for i in range(42):", DRAW, "step()")),
    "an attribute": notebook(
        OFF,
        under(
            "class Trainer:",
            under("def step(self):", of_self(STEP)),
            under("def fit(self):", under("for i in range(42):", of_self(DRAW), "self.step()")),
        ),
        "Trainer().fit()",
    ),
    "a name that another cell may set": notebook(OFF, DRAW, LOOP),
}


@pytest.mark.parametrize("name", GIVEN_NONE)
def test_the_name_starts_as_none(name):
    assert "noise = None\n" in agrees(GIVEN_NONE[name], fuse=True)


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_a_name_that_cannot_be_given_a_start_is_not_passed(name):
    before, after = run(LEFT_ALONE[name]), run(fixed(LEFT_ALONE[name]))
    assert after.names["w"].numpy() == pytest.approx(before.names["w"].numpy(), rel=1e-4)


def test_a_name_that_is_always_set_needs_no_start():
    assert "None" not in agrees(notebook(OFF, "noise = np.zeros(100, 'float32')", LOOP))
