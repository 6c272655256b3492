"""A tensor that a step leaves in an attribute comes back from the graph, and the caller stores it."""

import pytest

from tests.repair.fixes.outcomes import converted, findings
from tests.repair.harness import assert_same, fixed, notebook, run
from tests.repair.restructure import programs

MODEL = """
class Head({base}):
    def {method}(self, x):
        {body}
class Net:
    def __init__(self):
        self.head = Head()
    def run(self, x):
        return self.head(x) * w
w, net = tf.Variable([1.0, -2.0]), Net()
net.head.kept = tf.zeros(2)
"""
STEP = "def step(x):\n    return tf.reduce_sum(net.run(x))"
CALLS = """
result = []
for k in range(4):
    result.append((step({make}([k, 1.0], "float32")), net.head.kept))
"""


def cells(body, *, step=STEP, calls=CALLS, make="tf.constant", base="", method="__call__"):
    model = MODEL.format(base=base, method=method, body=body.replace("\n", "\n        "))
    return model, step, calls.format(make=make)


@pytest.mark.parametrize(
    "body",
    [
        "self.kept = tf.nn.softmax(x)\nreturn self.kept * x",
        "self.kept = x * 2, tf.tanh(x)\nreturn x",
        "self.kept = [x]\nfor _ in range(2):\n    self.kept.append(tf.tanh(self.kept[-1]))\nreturn self.kept[-1]",
        "self.kept = x * 2\nself.kept = self.kept + 1\nreturn x",
    ],
)
def test_a_helpers_attribute_is_set_on_each_call(body):
    assert ", net.head.kept = step_graph(x)" in converted(*cells(body), graph="step_graph")


def test_a_layers_attribute_is_set_on_each_call():
    body = "self.kept = tf.nn.softmax(x)\nreturn self.kept * x"
    converted(*cells(body, base="tf.keras.layers.Layer", method="call"), graph="step_graph")


def test_a_callers_tape_still_reaches_the_variables_through_it():
    calls = """
with tf.GradientTape() as tape:
    loss = step(tf.ones(2)) + tf.reduce_sum(net.head.kept)
result = tape.gradient(loss, w)
"""
    converted(*cells("self.kept = tf.square(x * w)\nreturn x", calls=calls), graph="step_graph", traces=3)


def test_an_array_that_comes_back_as_a_tensor_makes_it_unsafe():
    document = notebook(*cells("self.kept = [x]\nself.kept.append(tf.tanh(x))\nreturn self.kept[1]", make="np.array"))
    assert not fixed(document, only={"step"}, unsafe=False)[1].edits
    assert fixed(document, only={"step"})[1].changes == (
        "`net.head.kept` holds tensors where it held arrays or numbers",
    )


HANDED_BACK = """
@tf.function
def step_graph(x):
    return tf.reduce_sum(net.run(x)), net.head.kept
def step(x):
    total, {target} = step_graph(x)
    return total
"""


def test_the_same_written_by_hand_is_no_finding():
    document = notebook(*cells("self.kept = x * 2\nreturn x", step=HANDED_BACK.format(target="net.head.kept")))
    assert [each for each in findings(document) if each.via[0] == "step_graph"] == []
    eager = notebook(*cells("self.kept = x * 2\nreturn x"))
    assert_same(run(document)["result"], run(eager)["result"])


NOT_AN_OUTPUT = {
    "it is read first": "self.kept = self.kept + x\nreturn x",
    "some calls skip it": "if random.random() < 0.5:\n    self.kept = x * 2\nreturn x",
    "some calls return first": "if random.random() < 0.5:\n    return x\nself.kept = x * 2\nreturn x",
    "a tensor decides": "if x[0] > 1:\n    self.kept = x * 2\nreturn x",
    "another name holds the list": "self.kept = self.other = [x]\nreturn x",
    "it is a variable": "self.kept = w\nreturn x",
    "a variable is added": "self.kept = [x]\nself.kept.append(w)\nreturn x",
    "a number is added": "self.kept = [x]\nself.kept.append(1.5)\nreturn x",
}


def assert_refused(body, **options):
    assert not fixed(notebook(*cells(body, **options)), only={"step", "Head.__call__"})[1].edits
    document = notebook(*cells(body, step=HANDED_BACK.format(target="net.head.kept"), **options))
    assert any(each.rule == "python-state" and each.via[0] == "step_graph" for each in findings(document))


@pytest.mark.parametrize("body", NOT_AN_OUTPUT.values(), ids=NOT_AN_OUTPUT)
def test_other_state_is_neither_handed_back_nor_excused(body):
    assert not fixed(notebook(*cells(body)), only={"step"})[1].edits
    document = notebook(*cells(body, step=HANDED_BACK.format(target="net.head.kept")))
    assert any(each.rule == "python-state" and each.via[0] == "step_graph" for each in findings(document))


def test_a_caught_error_would_leave_it_unset():
    calls = "try:\n    step(tf.ones(2))\nexcept tf.errors.InvalidArgumentError:\n    print(net.head.kept.numpy())"
    assert_refused("self.kept = x * 2\nreturn tf.linalg.inv(tf.linalg.diag(self.kept))", calls=calls)


def test_a_callers_tape_would_not_reach_the_items_of_a_list():
    calls = "with tf.GradientTape() as tape:\n    y = step(w * 1)\nresult = tape.gradient(y, net.head.kept[0])"
    assert_refused("self.kept = [x * 2]\nreturn self.kept[0] * 3", calls=calls)


def test_a_class_that_changes_what_it_stores_would_do_so_twice():
    base = "class Doubling:\n    def __setattr__(self, name, value):\n        vars(self)[name] = value * 2\n"
    model, *rest = cells("self.kept = x + 1\nreturn self.kept * x", base="Doubling")
    assert not fixed(notebook(base + model, *rest), only={"step", "Head.__call__"})[1].edits


@pytest.mark.parametrize(
    "step",
    [
        HANDED_BACK.format(target="_"),
        HANDED_BACK.format(target="net.kept"),
        HANDED_BACK.format(target="net.head.kept") + "step_graph(tf.ones(3)[:2])",
        HANDED_BACK.format(target="net.head.kept").replace("    total, ", "    net = Net()\n    total, "),
    ],
    ids=["dropped", "another place", "one call drops it", "another object"],
)
def test_it_is_a_finding_unless_each_caller_stores_it_in_the_same_place(step):
    document = notebook(*cells("self.kept = x * 2\nreturn x", step=step))
    assert any(each.rule == "python-state" and each.via[0] == "step_graph" for each in findings(document))


def test_a_training_loop_moves_into_one_graph():
    text = programs.agrees(
        programs.notebook("""
            class Model:
                def __call__(self, x):
                    self.hidden = tf.tanh(tf.linalg.matvec(x, w))
                    return self.hidden * 2.0 + b
            model, result = Model(), []
            for i in range(50):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(model(X) - Y))
                w.assign_sub(0.1 * tape.gradient(loss, w))
                result.append(model.hidden.numpy())
        """)
    )
    assert "loss, model.hidden = train_step_graph()" in text
