"""Arrays and Python numbers become tensors, and whatever is done with them keeps its meaning."""

import textwrap

import pytest

from tests.repair.harness import SET_UP, assert_converted, assert_same, fixed, notebook, run, step


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x - np.mean(x, axis=0)", "x - tf.reduce_mean(x, axis=0)"),
        ("x * np.mean(x > 1)", "x * tf.reduce_mean(tf.cast(x > 1, tf.float32))"),
        ("np.sqrt(2.0) * np.pi * np.abs(x) * x", "np.sqrt(2.0) * np.pi * tf.cast(tf.abs(x), tf.float64)"),
        ("x / tf.norm(x).numpy()", "x / tf.norm(x)"),
        ("tf.square(np.clip(x, -1.0, 2.0))", "tf.square(tf.clip_by_value(x, -1.0, 2.0))"),
        ("tf.matmul(x, x.numpy().T)", "tf.matmul(x, tf.transpose(x))"),
        ("x + x.numpy().astype(np.int32).sum()", "tf.reduce_sum(tf.cast(tf.cast(x, tf.int32), tf.int64))"),
        ("x * (float(np.max(x)) * 0.1)", "x * (tf.reduce_max(x) * 0.1)"),
        ("x * math.sqrt(tf.norm(x))", "x * tf.sqrt(tf.norm(x))"),
        ("sum(x) / 2", "tf.reduce_sum(x, axis=0) / 2"),
        ("x * scipy.special.softmax(x, axis=1)", "x * tf.exp(tf.nn.log_softmax(x, axis=1))"),
        ("x * RATES[labels[0]]", "x * tf.constant(RATES, tf.float32)[labels[0]]"),
        ("tf.constant(np.exp(x), dtype=tf.float64)", "tf.cast(tf.exp(x), tf.float64)"),
    ],
)
def test_an_expression_reads_as_a_person_would_write_it(before, after):
    text, repair = assert_converted(step(f"return {before}"))
    assert after in text
    assert repair.safety == "safe"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x * np.argmax(x)", "tf.argmax(tf.reshape(x, [-1]))"),
        ("x * math.sqrt(tf.reduce_max(x))", "x * tf.sqrt(tf.reduce_max(x))"),
        ("x * min(x[0, 0], x[1, 1], 0.75)", "tf.minimum(tf.minimum(x[0, 0], x[1, 1]), 0.75)"),
        ("x[:, 0] * TABLE[labels]", "tf.gather(TABLE, labels % len(TABLE))"),
        ("x[:, 0] * TABLE[np.argmax(x, axis=1)]", "tf.gather(TABLE, tf.argmax(x, axis=1))"),
    ],
)
def test_so_does_one_that_differs_for_nan_or_a_range_error_and_it_is_unsafe(before, after):
    text, repair = assert_converted(step(f"return {before}"))
    assert after in text
    assert repair.safety == "unsafe"


@pytest.mark.parametrize(
    "body",
    [
        "return np.sum(labels) / 4",
        "return np.sum(x) * TABLE + np.float32(2)",
        "return np.mean(np.argmax(x, axis=1) == labels)",
        "return tf.maximum(0, x - np.mean(x))",
        "return np.abs(x) * gain + np.stack([gain, x[0]]) + TABLE.astype('float32') * gain.numpy()",
        "return x * np.eye(3)[labels] + max(tf.reduce_sum(x * k) for k in (1.0, -1.0))",
        "a = x.numpy(); return a[range(2), labels] + a[np.where(a[:, 0] > -9)[0], labels]",
        "x = x.numpy()\nx -= x.mean()\nreturn x",
        "return 1.0 / (1.0 + np.exp(-x))",
        "a = x.numpy(); return a[a > 0].mean() + a[:, [0, 2]].sum() + a[0, -1] + a.shape[0] + a.size",
        "a = x.numpy(); return a[np.arange(2), labels]",
        "a = x.numpy(); return (a @ TABLE) ** 2 // 1 % 3",
        "a = x.numpy(); return x * ((a > 0) & ~(a > 3))",
        "return tf.concat([x, np.ones((2, 3)) * np.max(x)], axis=0)",
        "return tf.where(x > 0, x, np.mean(labels))",
        "return tf.reshape(x, [int(np.sum(labels > -9)), -1])",
        "return tf.exp(math.log(float(x[1, 1]) + 1))",
        "return x * (np.max(x) if np.sum(x) > 6 else 0)",
        "w.assign(np.mean(x, axis=0) * TABLE); return w + 0",
        "old = w.numpy(); w.assign_add(x[0]); return w - old",
        "old = np.array(w); w.assign_add(x[0]); return w - old",
        "return float(np.max(x)), int(np.argmax(x[0])), x",
        "return {'top': np.max(x), 'twice': 2 * x}",
        "return [np.max(x[i]) for i in range(2)]",
        "return x * round(x[1, 0].numpy().item())",
        "return tf.constant([np.max(x), 2.0], tf.float32)",
        "return x[:, 0] * TABLE[labels[0] - 1 : labels[0] + 1]",
        """
        total = 0
        for i in range(2):
            total += np.sum(x[i])
        return x / total
        """,
        """
        rows = []
        for i in range(2):
            rows.append(np.square(x[i]))
        return x + np.stack(rows)
        """,
        """
        a = np.exp(x)
        a /= TABLE
        a[a > 9] = 0
        a[0, 1] = x[1, 1]
        a[:, -1] = x[:, 0]
        a[1] = x[0] * a[1]
        a[np.arange(2), labels] = 7
        return a
        """,
        """
        goal = x.numpy()
        goal[np.arange(2), labels] = np.max(x, axis=1) * 0.9
        return tf.reduce_mean(tf.square(x - goal))
        """,
        """
        if np.max(x) > 5:
            x = x / 2
        return x
        """,
        """
        scale = np.std(x)
        def shrink(row):
            return row / (scale * np.float64(2))
        return tf.map_fn(shrink, x)
        """,
    ],
)
def test_value_type_and_dtype_are_kept(body):
    assert_converted(step(body))


@pytest.mark.parametrize(
    "body",
    [
        "return np.polyfit(x[0], x[1], 1)",
        "return np.sum(x, out=np.zeros(()))",
        "return x.numpy().tolist()",
        "return {0: x, 1: -x, 2: x}[np.argmax(x[0])]",
        "TABLE[0] = np.max(x); return x",
        "a = np.exp(x); b = a; a += 1; return x * b",
        "a = np.exp(x); b = a.reshape(-1); a[0, 0] = 1; return b",
        "return sorted(np.max(x, axis=0))",
        "return [1.0] * int(np.sum(labels > -9))",
        "return tf.split(x, np.sum(labels > -9))",
    ],
)
def test_what_has_no_exact_rewrite_is_left_alone(body):
    assert fixed(step(body))[1].edits == ()


def test_the_gradient_stays_cut_where_a_tape_sees_it_and_the_user_is_told():
    text, repair = assert_converted(
        step(
            """
            with tf.GradientTape() as tape:
                y = w * x
                loss = tf.reduce_sum(tf.square(y / np.mean(np.abs(y)) - (y + 1).numpy()))
            return tape.gradient(loss, w)
            """
        )
    )
    assert "y / tf.stop_gradient(tf.reduce_mean(tf.abs(y))) - tf.stop_gradient(y + 1)" in text
    assert "meant the gradient to flow" in repair.notes[0]


def test_a_callers_tape_counts_too():
    use = """
        with tf.GradientTape() as tape:
            loss = step(tf.constant(2.0))
        result = tape.gradient(loss, w)
    """
    assert_converted(notebook(SET_UP, "def step(x):\n    return tf.reduce_sum(w * x * np.max(w))", use))


def test_array_arguments_are_cast_where_eager_execution_converted_them():
    definition = "def step(a):\n    return tf.reduce_sum(w * a.reshape(-1, 3)), tf.identity(a - a.mean())"
    text, _ = assert_converted(notebook(SET_UP, definition, "result = [step(TABLE), step(TABLE * 1e-9 + 1)]"))
    assert "w * tf.cast(tf.reshape(a, [-1, 3]), tf.float32)" in text


def test_comments_and_line_breaks_survive():
    body = """
        # Join them.
        return tf.tanh(np.concatenate(
            [x, -x],  # both signs
            axis=1,
        ))
    """
    text, _ = assert_converted(step(body))
    assert textwrap.indent(textwrap.dedent(body), "    ").replace("np.concatenate", "tf.concat") in text


def test_a_helper_that_eager_code_gives_arrays_is_copied_for_the_graph():
    helpers = """
        def rms(v):
            return np.sqrt(np.mean(v * v))  # root mean square

        def level(v):
            return rms(v) + 1

        def step(x):
            return x / level(x)
    """
    use = "result = [step(tf.constant([1.0, 2.0])), level(TABLE).round(2), rms(np.arange(3))]"
    text, _ = assert_converted(notebook(SET_UP, helpers, use))
    assert "def rms(v):\n    return np.sqrt(np.mean(v * v))  # root mean square\n\n\n" in text
    assert "def rms_tf(v):\n    return tf.sqrt(tf.reduce_mean(v * v))  # root mean square" in text
    assert "x / level_tf(x)" in text


def test_a_helper_that_eager_code_gives_the_same_tensors_is_rewritten_in_place():
    helpers = "def top(v):\n    return np.max(v)\n\ndef step(x):\n    return x / top(x)"
    use = "x = tf.constant([1.0, 2.0])\nresult = [step(x), top(x).round()]"
    text, _ = assert_converted(notebook(helpers, use))
    assert "top(x).numpy().round()" in text
    assert "top_tf" not in text


def test_a_helper_is_copied_where_eager_code_takes_a_path_that_the_graph_does_not():
    helpers = """
        def top(v, rounded=False):
            found = np.max(v)
            if rounded:
                return found.round()
            return found

        def step(x):
            return x / top(x)
    """
    text, _ = assert_converted(notebook(helpers, "x = tf.constant([1.0, 2.5])\nresult = [step(x), top(x, True)]"))
    assert "x / top_tf(x)" in text


@pytest.mark.parametrize(
    ("use", "converted"),
    [
        ("result = float(step(x)[0])", "step(x))[0]"),
        ("a, b = step(x)\nresult = [f'{a:.2f}', b.tolist()]", "a = a.numpy()\nb = b.numpy()\nresult"),
        ("result = list(map(step, [x]))", "def step(x):\n    outputs = step_graph(x)"),
    ],
)
def test_results_are_converted_outside_the_graph_for_callers_that_could_tell(use, converted):
    definition = "def step(x):\n    return np.max(x), np.abs(x)"
    text, _ = assert_converted(notebook(definition, f"x = tf.constant([1.0, -2.0])\n{use}"))
    assert converted in text


def test_a_caller_that_cannot_tell_is_left_alone():
    use = "def show(k):\n    loss = step(tf.constant([k]))\n    return f'{loss:.2f}', float(loss)\nresult = show(1.0)"
    text, _ = assert_converted(notebook("def step(x):\n    return tf.reduce_sum(x).numpy()", use), only={"step"})
    assert text.endswith(use)


SCALE = """
class Scale:
    def __init__(self):
        self.w = tf.Variable([1.0, 2.0])

    {decorator}
    def {name}(self{parameter}):
        return np.sum(self.w.numpy().astype(np.float64))

scale = Scale()

def step(x):
    return tf.nn.relu(x) * {use}

result = [step(tf.fill([2], k)) for k in (1.0, 2.0)]
"""


def test_a_value_is_followed_out_of_a_property():
    text, _ = assert_converted(
        notebook(SCALE.format(decorator="@property", name="total", parameter="", use="scale.total"))
    )
    assert "tf.cast(scale.total, tf.float32)" in text


@pytest.mark.parametrize(
    ("name", "parameter", "use"),
    [
        ("__getitem__", ", _", "scale[0]"),
        ("__neg__", "", "-scale"),
        ("total", ", _", "max(map(scale.total, [0]))"),
    ],
)
def test_a_result_that_python_hands_on_unseen_stays_an_array(name, parameter, use):
    before = notebook(SCALE.format(decorator="", name=name, parameter=parameter, use=use))
    after, _ = fixed(before)
    assert_same(run(after)["result"], run(before)["result"])


def test_a_special_method_keeps_its_array_also_for_tensorflow():
    text = SCALE.format(decorator="", name="__array__", parameter=", *_", use="tf.exp(scale)")
    before = notebook(text.replace("np.sum(self.w.numpy().astype(np.float64))", "np.tanh(self.w.numpy())"))
    after, _ = fixed(before)
    assert_same(run(after)["result"], run(before)["result"])


@pytest.mark.parametrize("alias", ["a = b.view()", "a, n = np.ascontiguousarray(b), 1", "a = np.array(b, copy=False)"])
def test_an_array_that_shares_its_memory_is_not_replaced_by_a_tensor(alias):
    document = step(f"b = np.zeros(2, 'float32')\n{alias}\na[0] = tf.reduce_sum(x)\nreturn tf.constant(b) + a")
    assert_same(run(fixed(document)[0])["result"], run(document)["result"])
