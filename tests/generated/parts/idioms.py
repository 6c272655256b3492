"""What keeps a step, or the loops after training, from being plain tensor code."""

from tests.generated.parts.part import Part

in_step = Part("in_step", awkward_weight=22)


def _short(draft):
    return not draft.long_run


def _has_built_model(draft):
    return draft.keras_model and any("Input(" in code for code in (*draft.state, *draft.definitions))


@in_step.variant(10)
def python_numbers(draft):
    draft.before_step.add(f"""
        column, reward = int(np.random.randint({draft.outputs})), float(np.random.rand())
        done = bool(np.random.rand() < 0.2)
    """)
    for name in ("column", "reward", "done"):
        draft.takes(name)
    draft.loss.add("loss = loss + 0.1 * tf.square(pred[0, column] - reward * (1 - int(done)))")


@in_step.variant(6)
def one_row_under_the_tape(draft):
    draft.before_step.add("state = np.random.normal(size=4).astype('float32')")
    draft.takes("state")
    draft.loss.add(f"loss += 0.1 * tf.reduce_sum(tf.square({draft.predict('np.array([state])')}))")


@in_step.variant(5, _short)
def distribution(draft):
    draft.imports.add("import tensorflow_probability as tfp")
    draft.constant("PRIOR", 2.0, later=0.5)
    draft.loss.add("loss -= 0.1 * tf.reduce_mean(tfp.distributions.Normal(0.0, $PRIOR).log_prob(pred))")


@in_step.variant(8, _short)
def scratch_variable(draft):
    draft.loss.add(f"""
        points = tf.Variable(X_test, trainable=False)
        with tf.GradientTape() as inner:
            inner.watch(points)
            field = {draft.predict("points")}
        loss += 0.1 * tf.reduce_mean(tf.square(inner.gradient(field, points)))
    """)


@in_step.variant(8, _short)
def loop_over_samples(draft):
    draft.before_step.add("gains = [float(each) for each in np.random.rand(np.random.randint(3, 9))]")
    draft.takes("gains")
    draft.loss.add("for row, gain in enumerate(gains):\n    loss += 0.01 * gain * tf.square(pred[row % 4, 0])")


@in_step.variant(6, _short)
def list_of_metrics(draft):
    draft.state.add("$gauges = [tf.keras.metrics.Mean(), tf.keras.metrics.Sum()]")
    draft.after_update.add("for gauge in $gauges:\n    gauge.update_state(loss)")
    draft.epoch_end.add("print([round(float(gauge.result()), 3) for gauge in $gauges])")


@in_step.variant(5, lambda draft: _short(draft) and draft.keras_optimizer)
def list_of_optimizers(draft):
    draft.state.add("$second = tf.keras.optimizers.SGD(0.01, momentum=0.5)")
    draft.update[:] = [f"for each in [$optimizer, $second]:\n    each.apply_gradients(zip(grads, {draft.variables}))"]


@in_step.variant(5)
def gradients_one_by_one(draft):
    draft.on_gradients.add(
        "clipped = []\nfor g in grads:\n    clipped.append(tf.clip_by_norm(g, 2.0))\ngrads = clipped"
    )


@in_step.variant(5, lambda draft: _short(draft) and draft.keras_model)
def trainable_toggled(draft):
    draft.state.add("""
        $critic = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1)])
        $critic_optimizer = tf.keras.optimizers.SGD(0.02)
    """)
    draft.after_update.add("""
        $critic.trainable = True
        with tf.GradientTape() as critic_tape:
            doubt = tf.reduce_mean(tf.square($critic(x) - loss))
        critic_grads = critic_tape.gradient(doubt, $critic.trainable_variables)
        $critic_optimizer.apply_gradients(zip(critic_grads, $critic.trainable_variables))
        $critic.trainable = False
    """)


afterwards = Part("afterwards", awkward_weight=20)


@afterwards.variant(10, lambda draft: draft.keras_model)
def predict_in_loop(draft):
    draft.constant("ROWS", 1, later=16)
    draft.later_cells.add("""
        choices = []
        for row in range(10):
            scores = $model.predict(np.roll(X_test, row, axis=0)[:$ROWS], verbose=0)
            scores[0, 0] += 0.5
            choices.append(round(float(scores.max()), 3))
        print(choices, scores.shape, scores.dtype)
    """)


@afterwards.variant(6, _has_built_model)
def fit_and_evaluate_in_loop(draft):
    draft.later_cells.add(f"""
        student = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense({draft.outputs})])
        student.compile(optimizer="sgd", loss="mse")
        for row in range(10):
            sample = X_test[row].reshape(1, 4)
            wanted = ({draft.predict("sample")}).numpy()
            student.fit(sample, wanted, epochs=1, verbose=0)
            print(round(student.evaluate(sample, wanted, verbose=0), 3))
    """)


@afterwards.variant(8)
def rolling_forecast(draft):
    draft.constant("HORIZON", 50, later=60)
    draft.later_cells.add(f"""
        series = [0.1, 0.2, 0.3, 0.4]
        for _ in range($HORIZON):
            window = np.array([series[-4:]], dtype="float32")
            series.append(float(tf.tanh(0.5 * tf.reduce_mean({draft.predict("window")}))))
        print(len(series), round(series[-1], 3))
    """)


@afterwards.variant(6)
def growing_sequence(draft):
    draft.later_cells.add(f"""
        path = tf.constant(X_test[:1])
        for _ in range(45):
            drift = tf.reduce_mean(tf.tanh({draft.predict("path")}))
            path = tf.concat([path, 0.9 * path[-1:] + 0.1 * drift], axis=0)
        print(path.shape, path.numpy()[-1])
    """)


@afterwards.variant(8)
def attack(draft):
    draft.constant("STRIDE", 0.01, later=0.002)
    draft.evaluators.add(f"""
        def attack(inputs, radius):
            moved = tf.identity(inputs)
            for _ in range(25):
                with tf.GradientTape() as tape:
                    tape.watch(moved)
                    aim = tf.reduce_sum(tf.square(({draft.predict("moved")})[:, 0]))
                moved = tf.clip_by_value(moved + $STRIDE * tape.gradient(aim, moved), inputs - radius, inputs + radius)
            return moved
    """)
    draft.later_cells.add("for radius in (0.05, 0.2):\n    print(attack(X_test, radius).numpy()[0])")


@afterwards.variant(6)
def objective_of_a_solver(draft):
    draft.imports.add("from scipy.integrate import odeint")
    draft.evaluators.add(f"""
        def flow(point, time):
            at = tf.constant(point[None], tf.float32)
            return (0.1 * tf.tanh(tf.reduce_sum({draft.predict("at")})) - 0.2 * at[0]).numpy()
    """)
    draft.later_cells.add("print(odeint(flow, np.ones(4), [0.0, 1.0], rtol=1e-4, atol=1e-4)[-1].round(2))")


@afterwards.variant(4)
def graph_made_in_loop(draft):
    draft.later_cells.add(f"""
        for row in range(9):

            @tf.function
            def strength(inputs):
                return tf.reduce_sum(tf.square({draft.predict("inputs")}))

            print(round(float(strength(tf.constant(X_test[row : row + 2]))), 3))
    """)
