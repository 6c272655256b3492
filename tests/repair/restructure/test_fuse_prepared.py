"""Fusing loops whose batches numpy prepares."""

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook, run
from tf_hybrid_nb import engine
from tf_hybrid_nb.repair.restructure import candidates

STEP = """
def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) - y))
    w.assign_sub(0.02 * tape.gradient(loss, w))
    return loss

def sample():
    rows = np.random.randint(0, 100, 8)
    return X[rows], Y[rows]

result = []
"""
LOOPS = {
    "several-chunks": "for i in range(230):\n    x, y = sample()\n    result.append(float(step(x, y)))",
    "in-the-call": "for i in range(20):\n    rows = np.random.choice(100, 8)\n    step(X[rows], Y[rows])",
    "logging-draws-and-stops": """
        for i in range(3, 90, 3):
            x, y = sample()
            loss = step(x, y)
            result.append(loss.numpy())
            if i % 15 == 0:
                print(i, f"{np.mean(result):.2f} {w.numpy()[0]:.2f}", y[0], np.random.rand())
                if i > 50:
                    break
        result = result, i, x, loss
        """,
    "cursor-and-own-arrays": """
        position = 0
        def following():
            global position
            x, y = np.zeros((4, 3), "float32"), np.zeros(4, "float32")
            for k in range(4):
                x[k], y[k] = X[position], Y[position]
                position = (position + 1) % 100
            return x, y

        for epoch in range(2):
            total = 0.0
            for i in range(15):
                x, y = following()
                total += float(step(x, y))
            result.append((total, position))
        """,
    "generator-in-a-function": """
        def train(rng):
            for i in range(20):
                rows = rng.integers(0, 100, 8)
                loss = step(X[rows], Y[rows])
            return loss, rng.random()

        result = train(np.random.default_rng(0))
        """,
    "loss-of-unknown-dtype": """
        table, biases = tf.Variable(X), tf.Variable(Y)
        def learn(words, contexts):
            sampled = tf.constant([1, 2], tf.int64), tf.ones((8, 1)), tf.ones(2)
            vectors = tf.nn.embedding_lookup(table, words)
            loss = tf.reduce_mean(tf.nn.nce_loss(table, biases, contexts, vectors, 2, 100, sampled_values=sampled))
            b.assign_add(loss)
            return loss

        for i in range(20):
            words, contexts = np.random.randint(0, 100, 8), np.random.randint(0, 100, (8, 1))
            result.append(float(learn(words, contexts)))
        """,
    "keras-builds-itself": """
        tf.keras.utils.set_random_seed(0)
        model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
        optimizer = tf.keras.optimizers.Adam(0.01)
        for i in range(20):
            x, y = sample()
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(model(x)[:, 0] - y))
            optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_weights), model.trainable_weights))
        result = model(X), loss, optimizer.iterations.numpy()
        """,
    "from-the-counter": "for i in range(20):\n    step(X + np.random.normal(), Y * (i / 20))",
    "float64": """
        for i in range(20):
            noise = np.random.normal(size=3)
            w.assign_add(0.1 * tf.sin(w + noise))
        """,
    "shape-changes-unseen": """
        sizes = np.array([8] * 7 + [1] * 2 + [8] * 11)
        for i in range(20):
            rows = np.random.randint(0, 100, (sizes[i],))
            result.append(step(X[rows], Y[rows]))
        """,
}
DECLINED = {
    "reads-a-variable": "x = X * w.numpy()\n    step(x, Y)",
    "helper-reads-a-variable": "x = peek()\n    step(x, Y)",
    "reads-the-loss": "x = X * np.float32(last)\n    last = float(step(x, Y))",
    "reads-the-history": "x = X * np.float32(len(result))\n    result.append(step(x, Y))",
    "reads-it-by-another-name": "x = X * np.float32(len(alias))\n    result.append(step(x, Y))",
    "shuffles": "x = mixed()\n    step(x, Y)",
    "indexes-a-tensor": "k = i % 3\n    x, y = sample()\n    step(x + constants[k], y)",
    "prints": "x = loud()\n    step(x, Y)",
    "changes-an-array": "x = spoil()\n    step(x, Y)",
    "changes-a-global": "x = decay()\n    step(x, Y) * rate",
    "step-reads-the-batch-as-a-global": "x, y = sample()\n    hidden(x)",
    "step-draws": "x, y = sample()\n    noisy(x, y)",
    "collects-the-batch": "x, y = sample()\n    step(x, y)\n    result.append(y)",
    "shapes-vary": "x, y = X[: i + 1], Y[: i + 1]\n    step(x, y)",
    "python-number": "scale = np.random.rand()\n    step(X, Y * 1.0) * scale",
    "large": 'x = np.random.rand(50000, 3).astype("float32")\n    step(x, 1.0)',
    "unseen-code": "x = np.asarray(loader.read())\n    step(x, Y)",
}
HELPERS = """
import loader
constants = tf.constant(X)
alias, last, rate = result, 1.0, 1.0

def peek():
    return X * w.numpy()

def mixed():
    np.random.shuffle(Y)
    return X + 1

def loud():
    print("batch")
    return X + 1

def spoil():
    Y[0] += 1
    return X + 1

def decay():
    global rate
    rate = rate * 0.9
    return X + 1

def hidden(x):
    return step(x, y)

def noisy(x, y):
    return step(x + np.random.rand(), y)
"""


@pytest.fixture(autouse=True)
def short_loops_are_fused(monkeypatch):
    monkeypatch.setattr(candidates, "STEPS_TO_FUSE", 20)
    monkeypatch.setattr(candidates, "STEPS_PER_TRACE", 20)


@pytest.mark.parametrize("name", LOOPS)
def test_agrees(name):
    may_draw = "nce_loss" in LOOPS[name]
    assert "_chunk[" in agrees(notebook(STEP, LOOPS[name]), fuse=True, unsafe=may_draw)


def test_chunks_of_any_length_share_a_trace():
    names = run(fixed(notebook(STEP, LOOPS["several-chunks"]), fuse=True)).names
    assert names["train_steps"].experimental_get_tracing_count() == 1


def test_a_chunk_s_memory_is_bounded():
    loop = """
        sizes = np.array([30000, 3])
        for i in range(20):
            x = np.random.normal(size=(sizes[0], 3)).astype("float32")
            step(x, 1.0)
        """
    names = run(fixed(notebook(STEP, loop), fuse=True)).names
    assert names["x"].nbytes < names["x_chunk"].nbytes <= 2**22 + names["x"].nbytes


def test_happens_only_on_request():
    assert "_chunk" not in str(fixed(notebook(STEP, LOOPS["several-chunks"])))


@pytest.mark.parametrize("name", [*DECLINED, "control"])
def test_is_declined(name):
    body = DECLINED.get(name, "x, y = sample()\n    step(x, y)")
    report = engine.check(notebook(STEP, HELPERS, f"for i in range(20):\n    {body}"), fuse=True)
    assert ("_chunk[" in str(report.restructurings)) == (name == "control")
