import textwrap

import pytest

from tests.repair.restructure.programs import agrees, fixed, notebook, run, suggested
from tf_hybrid_nb import engine
from tf_hybrid_nb.notebook.document import Cell, Document

STEP = """\
with tf.GradientTape() as tape:
    loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) + b - y))
dw, db = tape.gradient(loss, [w, b])
w.assign_sub(0.1 * dw)
b.assign_sub(0.1 * db)
"""


def loop(before="", step=STEP, after="", header="for i in range(42):"):
    return header + "\n" + textwrap.indent(textwrap.dedent(before) + step + textwrap.dedent(after), "    ")


BATCH = "rows = np.random.choice(100, 8)\nx, y = X[rows], Y[rows]\n"


def test_batching_and_logging_stay_in_the_loop():
    document = notebook(
        """
        result = []
        # Train
        for epoch in range(4):
            for x, y in dataset:
                # Forward
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) + b - y))  # mean squared error
                result.append(loss.numpy())

                # Backward
                dw, db = tape.gradient(loss, [w, b])
                w.assign_sub(0.1 * dw)
                b.assign_sub(0.1 * db)
            print(f"{epoch}: {loss:.2f}")
        """
    )
    assert agrees(document) == textwrap.dedent(
        """\
        result = []


        @tf.function
        def train_step(x, y):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(tf.linalg.matvec(x, w) + b - y))  # mean squared error

            # Backward
            dw, db = tape.gradient(loss, [w, b])
            w.assign_sub(0.1 * dw)
            b.assign_sub(0.1 * db)
            return loss


        # Train
        for epoch in range(4):
            for x, y in dataset:
                # Forward
                loss = train_step(x, y)
                result.append(loss.numpy())
            print(f"{epoch}: {loss:.2f}")
        """
    )
    [found] = engine.check(document).restructurings
    assert (found.kind, found.place.cell, found.place.line, found.repair.safety) == ("extract", 2, 6, "safe")
    assert found.repair.notes == ("No later code reads `db`, `dw`, `tape`, which stay inside `train_step`.",)
    assert document.edited(found.repair.edits) == fixed(document)


def test_numpy_draws_become_arguments_in_their_order():
    noisy = STEP.replace("(x, w)", '(x + np.random.normal(size=(8, 3)).astype("float32"), w)')
    second = 'drawn = np.random.normal(size=8).astype("float32")\n'
    text = agrees(notebook(loop(BATCH, noisy + second + STEP.replace("- y", "- drawn"))))
    assert text.count("@tf.function") == 1
    assert "np.random" not in text.partition("for i in")[0]


def test_slices_by_the_counter_are_taken_outside():
    step = STEP.replace("(x, w)", "(data[i : i + 8], w)").replace("- y", "- Y[i : i + 8]")
    assert "train_step(data[i : i + 8], Y[i : i + 8])" in agrees(notebook("data = tf.constant(X)", loop(step=step)))


def test_a_number_that_changes_is_not_frozen():
    agrees(notebook("rate = 0.1", loop(BATCH, STEP.replace("0.1", "rate"), "rate *= 0.9\n")))


def test_a_global_that_a_function_changes_is_passed():
    decay = "rate = 0.1\ndef decay():\n    global rate\n    rate *= 0.9"
    agrees(notebook(decay, loop(BATCH, STEP.replace("0.1", "rate"), "decay()\n")))


def test_a_tensor_goes_from_step_to_step():
    text = agrees(
        notebook(
            """
            result = tf.constant([2.0, -1.0])
            for _ in range(42):
                with tf.GradientTape() as tape:
                    tape.watch(result)
                    energy = tf.reduce_sum(tf.cos(result) + 0.1 * result**2)
                result -= 0.1 * tape.gradient(energy, result)
            """
        )
    )
    assert "energy, result = train_step(result)" in text


@pytest.mark.parametrize(
    "later", ["result = dw", "def peek():\n    return dw\nresult = peek()", "for _ in ():\n    dw = 0\nresult = dw"]
)
def test_what_a_later_cell_reads_is_returned(later):
    assert "loss, dw = train_step(x, y)" in agrees(notebook(loop(BATCH), later))


def test_a_magic_may_read_a_name():
    assert "loss, dw = " in fixed(notebook(loop(BATCH), "%timeit tf.norm(dw)")).cells[1].source


def test_what_a_later_cell_assigns_first_is_not_returned():
    assert " loss = train_step(x, y)" in fixed(notebook(loop(BATCH), "dw = 0\nprint(dw)")).cells[1].source


def test_a_helper_still_sees_the_global_that_the_loop_sets():
    helper = "def descend():\n    w.assign_sub(0.1 * dw)"
    agrees(notebook(helper, loop(BATCH, STEP.replace("w.assign_sub(0.1 * dw)", "descend()"))))


def test_a_variable_is_logged_before_its_update():
    step = STEP.replace("w.assign_sub", "result.append(w.numpy())\nw.assign_sub")
    agrees(notebook("result = []", loop(BATCH, step)))


def test_early_stopping_stays_in_python():
    agrees(notebook(loop(BATCH, after="if loss < 0.05:\n    break\n"), "result = i"))


def test_each_model_of_a_sweep_gets_its_own_graph():
    inner = loop(BATCH)
    sweep = loop("w = tf.Variable([start] * 3)\n", inner, "result.append(w.numpy())\n", "for start in (0.0, 5.0):")
    assert "    @tf.function\n    def train_step(x, y):" in agrees(notebook("result = []", sweep))


def test_keras_with_a_new_metric_for_each_epoch():
    text = agrees(
        notebook(
            """
            model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="zeros")])
            optimizer = tf.keras.optimizers.SGD(0.1)
            result = []
            for epoch in range(4):
                mean = tf.keras.metrics.Mean()
                for x, y in dataset:
                    with tf.GradientTape() as tape:
                        loss = tf.reduce_mean(tf.square(model(x)[:, 0] - y))
                    grads = tape.gradient(loss, model.trainable_variables)
                    optimizer.apply_gradients(zip(grads, model.trainable_variables))
                    mean.update_state(loss)
                result.append(mean.result())
            """
        )
    )
    assert "loss = train_step(x, y)\n        mean.update_state(loss)" in text


def in_function(name, parameters, body):
    return f"def {name}({parameters}):\n" + textwrap.indent(body, "    ")


def test_a_long_function_gets_a_nested_step():
    document = notebook(in_function("train", "w", loop(BATCH, after="print(i)\n")), "train(w)")
    assert suggested(document) == [("extract", "train.train_step")]
    agrees(document)


def test_a_function_that_is_called_often_gets_a_sibling():
    epoch = in_function("run_epoch", "w", loop(after="print(len(x))\n", header="for x, y in dataset:"))
    document = notebook(epoch, "for _ in range(7):\n    run_epoch(w)")
    assert "run_epoch_step(w, x, y)" in agrees(document)


def test_line_ends_and_indentation_are_the_cell_s_own():
    source = loop(BATCH).replace("    ", "  ").replace("\n", "\r\n")
    text = agrees(Document((notebook().cells[0], Cell(source, 2))))
    assert "def train_step(x, y):\r\n  with tf.GradientTape() as tape:\r\n    loss" in text
    assert "\n" not in text.replace("\r\n", "")


def test_a_taken_name_is_left_alone():
    assert suggested(notebook("train_step = 7", loop(BATCH))) == [("extract", "training_step")]


def test_under_a_timing_magic_autograph_is_off():
    source = fixed(notebook("%%time\n" + loop(BATCH))).cells[1].source
    assert source.startswith("%%time\n@tf.function(autograph=False)\n")
    assert run(notebook(source.removeprefix("%%time\n"))).names["loss"] < 0.1


@pytest.mark.parametrize(
    "cell",
    [
        loop(BATCH, header="for i in range(5):"),
        loop(BATCH, header="for i in range(42):  # hybridize: ignore[extract]"),
        loop(BATCH, loop(header="if i % 25 == 0:")),
        loop(BATCH, "b.assign_add(0.1)\n"),
        loop(BATCH, STEP.replace("tf.linalg.matvec", "mystery.predict"), "result = tape\n").replace("dw", "_"),
        "with tf.GradientTape() as outer:\n" + textwrap.indent(loop(BATCH), "    "),
    ],
    ids=["few-steps", "ignored", "seldom", "tiny", "unseen", "under-a-tape"],
)
def test_is_left_alone(cell):
    assert suggested(notebook("import mystery", cell)) == []


def test_a_loop_that_only_calls_a_step_converts_the_step():
    document = notebook(in_function("step", "x, y", STEP), loop(BATCH, "step(x, y)\n"))
    assert suggested(document) == []
    assert "@tf.function\ndef step" in fixed(document).cells[1].source


def test_logging_at_the_end_of_the_tape_follows_the_call():
    step = STEP.replace("dw, db =", '    result.append(float(loss))\n    print(f"{loss:.2f}")\ndw, db =')
    assert "loss = train_step(x, y)\n    result.append(float(loss))\n" in agrees(
        notebook("result = []", loop(BATCH, step))
    )


@pytest.mark.parametrize("between", ["saver.save()", "middle = time.time()", "print(holder)"])
def test_what_may_see_the_update_does_not_pass_it(between):
    set_up = "import time, checkpoints\nsaver = checkpoints.Saver(w)\nholder = {'w': w}"
    source = fixed(notebook(set_up, loop(BATCH, STEP.replace("w.assign", f"{between}\nw.assign")))).cells[2].source
    assert f"(x, y)\n    {between}\n    w.assign_sub" in source


def test_a_persistent_tape_is_deleted_in_the_graph():
    step = STEP.replace("Tape()", "Tape(persistent=True)") + "del tape\n"
    assert "del tape\n    return loss" in agrees(notebook(loop(BATCH, step)))


def test_draws_from_a_generator_keep_their_order():
    noisy = STEP.replace("w.assign", "result.append(rng.random())\nw.assign").replace("0.1 * db", "db * rng.random()")
    agrees(notebook("result = []\nrng = np.random.default_rng(0)", loop(BATCH, noisy)))


def test_comments_follow_their_statements_when_python_work_moves_ahead():
    before = "\n# Rescale\nx = tf.constant(X) * 0.5\n\n"
    before += "# Draw\nnoise = np.random.rand(100).astype('float32')\ny = Y + noise\n"
    text = agrees(notebook(loop(before, after="result = w.numpy()\n")))
    lines = [line.strip() for line in text.splitlines()]
    assert [lines[index + 1].split()[0] for index, line in enumerate(lines) if line.startswith("#")] == ["x", "noise"]
