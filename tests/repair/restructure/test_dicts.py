"""A step may keep its losses, weights and gradients in dicts."""

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook


def program(terms, later="result = terms", before=""):
    lines = "\n".join(f"        {each}" for each in terms.splitlines())
    return notebook(
        f"import collections\n{before}",
        f"""\
for x, y in dataset.repeat(4):
    with tf.GradientTape() as tape:
        fit = tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) + b - y))
{lines}
        loss = terms["fit"] + terms["decay"]
    dw, db = tape.gradient(loss, [w, b])
    w.assign_sub(0.1 * dw)
    b.assign_sub(0.1 * db)
""",
        later,
    )


TERMS = 'terms = {"fit": fit, "decay": 0.01 * tf.reduce_sum(w * w)}'
FILLED = 'terms["fit"] = fit\nterms["decay"] = 0.01 * tf.reduce_sum(w * w)'
CHANGED_BY_A_GRAPH = {
    "a Python number": program(TERMS.replace("}", ', "rate": 0.1}')),
    "a variable": program(TERMS.replace("}", ', "weights": w}')),
    "a default": program(f"terms = collections.defaultdict(float)\n{FILLED}"),
    "keys of two kinds": program(TERMS.replace("}", ", 0: fit}")),
    "two names": program(f"{TERMS}\nalias = terms", "result = alias is terms"),
    "an outer dict": program(FILLED, before="terms = {}"),
}


def test_a_dict_of_losses_comes_back_in_its_order():
    assert "terms, loss = train_step(x, y)" in agrees(program(TERMS))


def test_a_loop_over_a_dict_of_weights_is_part_of_the_step():
    text = agrees(
        notebook(
            """
            params = {"w": w, "b": b}
            for x, y in dataset.repeat(4):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x, params["w"]) + params["b"] - y))
                grads = tape.gradient(loss, params)
                for name in params:
                    params[name].assign_sub(0.1 * grads[name])
            """
        )
    )
    assert text.index("for name in params") < text.index("for x, y in")


@pytest.mark.parametrize("name", CHANGED_BY_A_GRAPH)
def test_a_dict_that_a_graph_would_change_is_not_returned(name):
    assert fixed(CHANGED_BY_A_GRAPH[name]) == CHANGED_BY_A_GRAPH[name]
