"""A test of the loss may stand between a tape and its gradient."""

import pytest

from tests.repair.restructure.programs import agrees, notebook
from tf_hybrid_nb import engine


def program(test="loss > 3.0", leave="continue", grads="tape.gradient(loss, [w, b])", later="result = skipped, loss"):
    return notebook(
        f"""
        skipped = 0
        for x, y in dataset.repeat(4):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) + b - y))
            if {test}:
                skipped += 1
                {leave}
            grads = {grads}
            w.assign_sub(0.1 * grads[0])
            b.assign_sub(0.1 * grads[1])
        """,
        later,
    )


TAPE_STAYS = {
    "later code reads the last gradient": program(later="result = grads"),
    "the test is not of the loss": program(test="skipped % 2"),
    "the gradient draws": program(grads="[g + tf.random.normal(g.shape) for g in tape.gradient(loss, [w, b])]"),
    "the gradient is checked": program(
        grads="[tf.debugging.check_numerics(g, '') for g in tape.gradient(loss, [w, b])]"
    ),
}


@pytest.mark.parametrize("document", [program(), program("loss < 0.01", "break")], ids=["continue", "break"])
def test_the_graph_takes_the_gradient_before_the_test(document):
    assert "loss, grads = compute_gradients(x, y)\n    if loss" in agrees(document)


@pytest.mark.parametrize("name", TAPE_STAYS)
def test_a_gradient_that_could_be_noticed_stays_behind_the_test(name):
    edits = engine.fix(TAPE_STAYS[name]).edits
    assert not any("GradientTape" in edit.text for edit in edits)


def test_the_reason_names_what_stands_in_the_way():
    [left] = engine.check(TAPE_STAYS["the gradient draws"]).left_eager
    assert "`if loss > 3.0:` stands between the tape and its gradient" in left.reason
