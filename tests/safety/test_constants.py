"""Someone edits a constant after the fix, and runs the notebook again."""

import pytest

from tests.safety.comparing import assert_kept, assumed, fixed, notebook, run, text_of
from tf_hybrid_nb import engine

LOOP = "for _ in range(45):\n    result = step(X, Y)"


def step(before="pass", after="pass"):
    return f"def step(x, y):\n    {before}\n    FORWARD\n    UPDATE\n    {after}\n    return loss"


def in_one_cell(*parts):
    return notebook("\n".join(parts))


SWITCHES = {
    "noise": ("NOISE = 0", step("if NOISE > 0: x = x + np.random.normal(0, NOISE, x.shape).astype('float32')"), LOOP),
    "a counter": ("seen, COUNT = [], 0", step(after="if COUNT:\n        seen.append(1)"), LOOP, "print(len(seen))"),
    "a setting": ("cfg = {'log': 0}", step(after="if cfg['log']:\n        print(loss.numpy().round(2))"), LOOP),
    "behind `and`": ("LOG = 0", step(after="if LOG and loss > 0.5:\n        print(loss.numpy().round(2))"), LOOP),
    "behind another": (
        "A = B = 0",
        step(after="if A:\n        if B:\n            print(loss.numpy().round(2))"),
        LOOP,
    ),
    "an argument": (
        "NOISY = 0",
        step("if noisy:\n        x = x + np.random.rand(4).astype('float32')").replace("y):", "y, noisy):"),
        LOOP.replace("Y", "Y, NOISY"),
    ),
    "a decay in the loop": (
        "rate, DECAY = 0.05, 0",
        step().replace("UPDATE", "w.assign_sub(rate * tape.gradient(loss, w))"),
        f"{LOOP}\n    if DECAY:\n        rate *= 0.9",
    ),
    "a use of the result": (
        "SHOW = 0",
        "def step(x, y):\n    return np.abs(tf.tanh(x @ w + y) * tf.exp(y) + tf.square(y) - 1.0)",
        f"{LOOP}\nif SHOW:\n    print(step(X, Y).max().round(2))",
    ),
}


@pytest.mark.parametrize("name", SWITCHES)
def test_a_branch_that_is_switched_on_later_does_not_freeze(name):
    document = in_one_cell(*SWITCHES[name])
    line = SWITCHES[name][0]
    assert_kept(document, again=(0, 1), edit=(line, "1".join(line.rsplit("0", 1))))


@pytest.mark.parametrize("schedule", ["rate *= 0.5", "if epoch == 2:\n        rate *= 0.1"])
@pytest.mark.parametrize("epochs", [1, 2])
def test_a_schedule_that_a_short_run_never_reaches_works_in_a_long_one(schedule, epochs):
    document = in_one_cell(
        f"rate, EPOCHS = 0.01, {epochs}",
        step().replace("UPDATE", "w.assign_sub(rate * tape.gradient(loss, w))"),
        f"for epoch in range(EPOCHS):\n    for _ in range(45):\n        result = step(X, Y)\n    {schedule}",
    )
    assert_kept(document, again=(0, 1), edit=(f"0.01, {epochs}", "0.01, 4"))


def test_a_model_that_each_run_makes_anew_is_the_one_that_trains():
    document = in_one_cell(
        "RUNS = 1",
        step(),
        "for run in range(RUNS):\n    w = tf.Variable(tf.zeros([4, 1]))\n    for _ in range(45):\n        step(X, Y)",
    )
    assert_kept(document, again=(1,), edit=("RUNS = 1", "RUNS = 3"))


EPOCHS = """
    def epoch():
        for x, y in zip(X.reshape(50, 2, 4), Y.reshape(50, 2, 1)):
            FORWARD
            UPDATE

    for _ in range({}):
        epoch()
"""


def test_no_count_decides_where_a_graph_is_made():
    texts = {text_of(fixed(notebook(EPOCHS.format(count)))[0]).replace(f"range({count})", "") for count in (1, 3, 15)}
    assert len(texts) == 1
    assert run(fixed(notebook(EPOCHS.format(3)))[0]).names["epoch_step"].experimental_get_tracing_count() == 1


def test_the_verdict_is_about_today_and_the_fix_says_what_it_assumes():
    document = in_one_cell("SAVE = False", step("if SAVE:\n        np.save('x.npy', x)"), LOOP)
    assert engine.check(document).functions[0].verdict == "ready"
    assert "`np.save('x.npy', x)` would go wrong" in assumed(document)
    after, repair = fixed(document, unsafe=True, only={"step"})
    assert "@tf.function\ndef step(" in text_of(after) and repair.safety == "unsafe"


def test_a_schedule_in_a_function_that_gets_the_epoch_works_when_it_starts_earlier():
    definitions = """
        class Settings:
            rate = 0.05
        settings = Settings()
        def step(x, y):
            FORWARD
            w.assign_sub(settings.rate * tape.gradient(loss, w))
        def run_epoch(epoch):
            for _ in range(12):
                if epoch >= LATE:
                    settings.rate = 0.001
                step(X, Y)
    """
    document = notebook("LATE = 4", definitions, "for epoch in range(4):\n    run_epoch(epoch)")
    assert_kept(document, again=(0, 1, 2, 3), edit=("LATE = 4", "LATE = 1"))
