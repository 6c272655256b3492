"""The plans for each place, and their order."""

import pytest

from tests.repair.restructure.programs import notebook
from tf_hybrid_nb import engine
from tf_hybrid_nb.analysis.session import analyse
from tf_hybrid_nb.plan.fixing import apply
from tf_hybrid_nb.plan.planner import Planner
from tf_hybrid_nb.plan.plans import ALL_KINDS, UNFUSED
from tf_hybrid_nb.plan.versions import Version
from tf_hybrid_nb.settings import Settings

LOOP = """
for i in range(1000):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.linalg.matvec(X, w) - Y))
    w.assign_sub(0.1 * tape.gradient(loss, w))
"""
NOISY = """
def step(x, y):
    noise = np.random.normal(size=x.shape).astype("float32")
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x + noise, w) - y))
    w.assign_sub(0.1 * tape.gradient(loss, w))
    return loss.numpy()

result = [step(X, Y) for _ in range(50)]
"""
AGENT = """
def network():
    return tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(4), tf.keras.layers.Dense(2)])

online, target, optimizer = network(), network(), tf.keras.optimizers.Adam()

def act(state):
    if np.random.rand() < 0.1:
        return np.random.randint(2)
    return int(np.argmax(online(state[np.newaxis])[0]))

def replay(memory):
    states = np.array([memory[i] for i in np.random.choice(len(memory), 8)])
    targets = 0.9 * np.max(target(states), axis=1)
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(targets - tf.reduce_sum(online(states), axis=1)))
    optimizer.apply_gradients(zip(tape.gradient(loss, online.trainable_weights), online.trainable_weights))

memory = []
for i in range(1000):
    memory.append(np.load("state.npy").astype("float32"))
    action = act(memory[-1])
    replay(memory)
"""
SMALL = "def double(x):\n    return tf.tanh(x) * 2\ndouble(w)"


def planner(*cells):
    return Planner(Version(analyse(notebook(*cells))), Settings())


def described(plans):
    return [(plan.kind, plan.name, plan.repair.safety) for plan in plans]


def test_a_loop_can_be_fused_or_have_its_step_extracted():
    fused, extracted = planner(LOOP).plans(ALL_KINDS, unsafe=True)
    assert (fused.kind, extracted.kind) == ("fuse", "extract")
    assert fused.overlaps(extracted)
    assert fused.benefit >= extracted.benefit > 0
    assert described(planner(LOOP).plans(UNFUSED, unsafe=True)) == described([extracted])


def test_a_safe_split_comes_before_an_unsafe_repair_that_gains_little_more():
    plans = planner(NOISY).plans(UNFUSED, unsafe=True)
    assert described(plans) == [("split", "step_graph", "safe"), ("repair", "step", "unsafe")]
    assert plans[0].overlaps(plans[1])
    assert described(planner(NOISY).plans(UNFUSED, unsafe=False)) == described(plans[:1])


def test_an_unsafe_plan_wins_where_a_forward_pass_would_stay_eager():
    document = notebook(AGENT)
    safe, unsafe = (document.edited(engine.fix(document, unsafe=each).edits).texts[-1] for each in (False, True))
    assert "np.max(target(states)" in safe
    assert "tf.reduce_max(target(states)" in unsafe


def test_the_caller_of_a_function_that_is_split_is_not_said_to_stay_eager():
    report = engine.check(notebook(AGENT))
    assert ({each.name for each in report.restructurings}, report.left_eager) == ({"act_graph", "replay_graph"}, ())


@pytest.mark.parametrize("cell", [LOOP, NOISY, SMALL])
def test_check_shows_what_fix_applies(cell):
    document, plans = notebook(cell), planner(cell).plans(ALL_KINDS, unsafe=True)
    report = engine.check(document, fuse=True)
    shown = {each.name: each.repair for each in report.restructurings}
    shown |= {each.name: each.conversion for each in report.functions}
    assert shown == {plan.name: plan.repair for plan in plans}
    for name, repair in shown.items():
        fixed = engine.fix(document, everything=True, unsafe=True, fuse=True, only={name})
        assert (document.edited(fixed.edits), fixed.summary) == (document.edited(repair.edits), repair.summary)


def test_plans_of_different_kinds_are_applied_together():
    both = planner(LOOP, SMALL)
    version, kept = apply(both.start, both.plans(UNFUSED, unsafe=False), unsafe=False, imports_nearby=False)
    assert described(kept) == [("extract", "train_step", "safe"), ("decorate", "double", "safe")]
    assert [key[0] for key, function in version.functions.items() if function.graph] == ["train_step", "double"]
