"""What must happen on every call: printing, random draws and the clock."""

import pytest

from tests.repair.harness import assert_converted, fixed, notebook, run, step, text_of


@pytest.mark.parametrize(
    "statement",
    [
        'print("start")',
        'print(f"loss {tf.reduce_sum(x):.3f} of {labels[0]} rows")',
        'print(f"{RATES[0]}: a={x[0, 0]:8.2e}|{x[0, 1]:<7.1f}|{labels[0]:04d}|{x[1, 0]:.1%}|{x[1, 0]:g}")',
        'print("%d%% of %s: %+.2f %5d" % (labels[0], "all", np.mean(x), labels[1]), end="!\\n")',
        'print("{} is {top:.1f}".format(len(RATES), top=np.max(x)), np.argmax(labels), np.any(x > 9), sep=", ")',
        'line = "top " + str(int(np.max(labels))); print(line, RATES, None)',
        'tf.print("lr %.4f" % w.numpy()[0], output_stream=sys.stdout)',
    ],
)
def test_printing_with_a_format_keeps_its_text(statement, capfd):
    document = step(f"{statement}\nreturn x * 2")
    after, repair = fixed(document, unsafe=False)
    assert "@tf.function" in text_of(after)
    run(document)
    eager = capfd.readouterr().out
    run(after)
    assert (capfd.readouterr().out, repair.safety) == (eager, "safe")


def test_a_callers_own_lines_are_flushed_so_that_the_order_stays():
    use = 'for epoch in range(2):\n    print("epoch", epoch)\n    step(tf.ones(2))\nprint("done")'
    after, _ = fixed(notebook('def step(x):\n    print("step")\n    return x * 2', use))
    assert after.cells[2].source == use.replace("epoch)", "epoch, flush=True)")


def test_printing_a_whole_tensor_is_unsafe_and_keeps_its_label_and_numbers(capfd):
    document = step('print("row:", tf.tile(x[0], [3]))\nreturn x * 2')
    assert fixed(document, unsafe=False)[1].edits == ()
    after, repair = fixed(document)
    run(after)
    assert capfd.readouterr().out.splitlines()[0] == "row: [1 -2 3 1 -2 3 1 -2 3]"
    assert "tf.print" in repair.changes[0]


@pytest.mark.parametrize(
    ("draw", "written"),
    [
        ("np.random.normal(size=x.shape).astype('float32')", "x + tf.random.normal(x.shape)"),
        ("np.random.uniform(-1, 1, (2, 3))", "x + tf.random.uniform((2, 3), minval=-1, maxval=1)"),
        ("0.1 * np.exp(np.random.randn(3))", "tf.exp(tf.random.normal([3], dtype=tf.float64))"),
        ("random.gauss(0, 2)", "x + tf.random.normal([], mean=0, stddev=2)"),
        ("np.random.default_rng().integers(1000, size=3)", "maxval=1000"),
    ],
)
def test_a_random_draw_is_made_on_each_call_and_is_unsafe(draw, written):
    document = notebook(f"def step(x):\n    return x + {draw}", "a, b = step(tf.zeros((2, 3))), step(tf.zeros((2, 3)))")
    assert fixed(document, unsafe=False)[1].edits == ()
    after, repair = fixed(document)
    names = run(after)
    assert written in text_of(after)
    assert (names["a"] != names["b"]).numpy().any()
    assert "generator" in repair.changes[0]


def test_a_generator_that_is_seeded_on_each_call_is_left_alone():
    body = """
        rng = np.random.default_rng(0)
        for _ in tf.range(3):
            x = x + rng.uniform()
        return x
    """
    assert fixed(step(body))[1].edits == ()


def test_the_clock_keeps_its_double_precision():
    definition = "def step(x):\n    return x * 2, time.time() - START"
    use = "step(tf.ones(2))\ntime.sleep(0.02)\n_, seconds = step(tf.ones(2))\nresult = 0.02 < seconds < 60"
    text, repair = assert_converted(notebook("START = time.time()", definition, use))
    assert "tf.timestamp() - START" in text
    assert repair.safety == "safe"
