import pytest
import tensorflow as tf

from tests.repair.restructure.programs import agrees, fixed, notebook, run, suggested
from tf_hybrid_nb import engine
from tf_hybrid_nb.repair.restructure import candidates

STEP = """
def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) - y))
    w.assign_sub(0.02 * tape.gradient(loss, w))
    return loss

result = []
"""
LOOPS = {
    "range": "for _ in range(20):\n    step(X, Y)",
    "several-chunks": "for _ in range(230):\n    result.append(step(X, Y))",
    "chunks-with-a-stride": "for i in range(700, 0, -3):\n    loss = step(X, Y)\nresult = loss",
    "chunks-of-a-dataset": "for x, y in dataset.repeat().take(200):\n    result.append(step(x, y))",
    "chunks-of-rows": "rows = tf.ones([230, 3])\nfor row in rows:\n    w.assign_add(0.01 * (row[0] - w))",
    "last-result": "for i in range(20):\n    loss = step(X, Y)\nresult = loss, i",
    "logging-points": """
        for i in range(1, 24):
            loss = step(X, Y)
            result.append(loss.numpy())
            if i % 10 == 0 or i == 1:
                print(f"{i}: {np.mean(result):.2f} {w.numpy()[0]:.2f}")
        """,
    "early-stop": """
        for i in range(0, 300, 5):
            loss = step(X, Y)
            if i % 25 == 0:
                if loss < 2:
                    break
        result = i, loss
        """,
    "epochs": """
        for epoch in range(2):
            total = 0.0
            for x, y in dataset:
                total += float(step(x, y))
            result.append(total)
        """,
    "dataset-with-logging": """
        for i, (x, y) in enumerate(dataset.repeat().take(25), 1):
            step(x, y)
            if i % 10 == 0:
                print(i, f"{y[0]:.3f} {w.numpy()[0]:.2f}")
        result = i, x
        """,
    "array-changed-between-chunks": "for i in range(20):\n    step(X, Y)\n    if i % 10 == 0:\n        Y[0] = i + 5",
    "rows": """
        rows = tf.constant(X[:40])
        for epoch in range(2):
            for row in rows:
                w.assign_add(0.01 * (row - w))
        """,
    "slices": """
        data, labels = tf.constant(X), tf.constant(Y)
        for epoch in range(2):
            for i in range(0, 100, 8):
                loss = step(data[i : i + 8], labels[i : i + 8])
                result.append(loss)
        """,
    "carried": """
        result = tf.constant([1.0, 2.0])
        for i in range(20):
            result = result + 0.01 * tf.sin(result)
            if i % 10 == 0:
                print(f"{result[0]:.3f}")
        """,
    "in-a-function": """
        def train(count):
            losses = []
            for i in range(count):
                losses.append(step(X, Y))
            return losses

        result = train(20)
        """,
}


@pytest.fixture(autouse=True)
def short_loops_are_fused(monkeypatch):
    monkeypatch.setattr(candidates, "STEPS_TO_FUSE", 20)
    monkeypatch.setattr(candidates, "STEPS_PER_TRACE", 20)


@pytest.mark.parametrize("name", LOOPS)
def test_agrees(name):
    document = notebook(STEP, LOOPS[name])
    assert "fuse" in dict(suggested(document, fuse=True))
    assert "_steps(" in agrees(document, fuse=True)


def test_keras_builds_its_variables_inside_the_loop():
    text = agrees(
        notebook(
            """
            model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="zeros")])
            optimizer = tf.keras.optimizers.SGD(0.01, momentum=0.5)
            for i in range(20):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(model(X)[:, 0] - Y))
                optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights))
                if i % 8 == 7:
                    break
            result = model(X), optimizer.iterations.numpy()
            """
        ),
        fuse=True,
    )
    assert "train_steps(" in text


@pytest.mark.parametrize(("steps", "expected"), [(499, []), (500, [("fuse", "train_steps")])])
def test_needs_enough_steps_to_pay(monkeypatch, steps, expected):
    monkeypatch.undo()
    assert suggested(notebook(STEP, f"for _ in range({steps}):\n    step(X, Y)"), fuse=True) == expected


def test_happens_only_on_request():
    document = notebook(STEP, LOOPS["range"])
    assert suggested(document) == []
    assert fixed(document).cells[2].source.partition("\n")[2] == document.cells[2].source  # below its new trace


@pytest.mark.parametrize(
    "body",
    [
        "step(X, Y)\n    result.append(w.numpy())",
        "print(step(X, Y))",
        "if step(X, Y) < 0.1:\n        break",
        "step(X, Y) * (i / 20)",
        "step(X, Y)\n    if i % 10 == 0:\n        Y = Y * 0.5",
        "loss = step(X, Y)\n    if i % 10 == 0:\n        print(result)\n    result.append(loss)",
        "result.append(tf.linalg.matvec(X, w))",
    ],
)
def test_is_not_fused(body):
    assert "fuse" not in dict(suggested(notebook(STEP, f"for i in range(20):\n    {body}"), fuse=True))


def test_only_the_innermost_training_loop_says_why_it_is_not_fused():
    document = notebook(STEP, "for epoch in range(20):\n    for i in range(20):\n        print(step(X, Y))")
    (loop,) = engine.check(document, fuse=True).unfused
    assert (loop.place.cell, loop.place.line, loop.reason) == (3, 2, "Python has work to do after every step")
    assert not engine.check(document).unfused


@pytest.mark.parametrize("name", LOOPS)
def test_what_is_fused_gets_no_reason_before_or_after(name):
    document = notebook(STEP, LOOPS[name])
    assert not engine.check(document, fuse=True).unfused
    assert not engine.check(fixed(document, fuse=True), fuse=True).unfused


@pytest.mark.parametrize("size", ["tf.zeros(x.shape)", "1 / x.shape[0]", "1 / len(x)", "tf.random.normal(x.shape) * 0"])
def test_a_batch_s_size_is_not_lost(size):
    loop = f"for epoch in range(2):\n    for x, y in dataset:\n        step(x + {size}, y)"
    agrees(notebook(STEP, loop), fuse=True)


@pytest.mark.parametrize("over", ["tqdm(range(50))", "tqdm(dataset)", "bar", "reversed(range(50))"])
def test_a_wrapped_range_or_dataset_is_not_fused(over):
    loop = f"from tqdm import tqdm\nbar = tqdm(dataset)\nfor _ in range(5):\n    for i in {over}:\n        step(X, Y)"
    assert suggested(notebook(STEP, loop), fuse=True) == []


@pytest.mark.parametrize(
    "source",
    [
        "dataset.cache().shuffle(5, seed=3).prefetch(2)",
        "dataset.map(lambda x, y: (x + tf.random.normal(tf.shape(x), stddev=0.1), y))",
        "tf.data.Dataset.from_generator(lambda: zip(X[:, None], Y[:, None]), (tf.float32,) * 2, ((1, 3), (1,)))",
    ],
)
def test_each_epoch_sees_the_batches_that_it_saw_eagerly(source):
    loop = "for epoch in range(3):\n    for x, y in batches:\n        result.append(float(step(x, y)))"
    assert "_steps(" in agrees(notebook(STEP, f"batches = {source}", loop), fuse=True)


@pytest.mark.parametrize("builtin", ["iter", "len", "zip", "min", "int"])
@pytest.mark.parametrize("name", ["epochs", "last-result", "dataset-with-logging"])
def test_a_builtin_that_the_notebook_rebinds_is_not_called(builtin, name):
    agrees(notebook(STEP, f"{builtin} = 3", LOOPS[name]), fuse=True)


def test_two_functions_before_one_loop_stand_two_lines_apart():
    loops = """
        result = []
        for epoch in range(3):
            for x, y in dataset:
                step(x, y)
            for x, y in dataset:
                result.append(tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) - y)))
        """
    text = agrees(notebook(STEP, loops), fuse=True)
    assert text.count("_steps(batches):") == 2
    assert "\n\n\n\n" not in text


def test_xla_compiles_a_fused_range_for_no_particular_bounds():
    """Asked for its code with symbolic bounds, XLA refuses a function that needs their values."""
    names = run(fixed(notebook(STEP, LOOPS["logging-points"]), fuse=True)).names
    compiled = tf.function(names["train_steps"].python_function, jit_compile=True)
    bound = tf.TensorSpec([], tf.int32)
    assert "while" in compiled.experimental_get_compiler_ir(bound, bound)("hlo")
