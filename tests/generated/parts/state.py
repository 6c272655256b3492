"""Python state that changes while the notebook trains."""

from tests.generated.parts.part import Part

state = Part("state", awkward_weight=24)


def _by_hand(draft):
    return not draft.keras_optimizer


def _has_settable_rate(draft):
    return draft.keras_optimizer and not any("schedules" in code for code in draft.state)


def _use_rate(draft, rate):
    draft.update[:] = [code.replace("$RATE", rate) for code in draft.update]


@state.variant(14, _by_hand)
def rate_decays_each_epoch(draft):
    draft.state.add("$lr = $RATE")
    _use_rate(draft, "$lr")
    draft.epoch_end.add("$lr *= 0.95")


@state.variant(6, _by_hand)
def rate_decays_in_step(draft):
    draft.state.add("$lr = $RATE")
    _use_rate(draft, "$lr")
    draft.after_update.add("$lr = max(0.001, $lr * 0.99)")


@state.variant(8, _by_hand)
def rate_from_clock(draft):
    draft.before_step.add(f"lr = $RATE / (1 + 0.1 * {draft.clock})")
    draft.takes("lr")
    _use_rate(draft, "lr")


@state.variant(5, lambda draft: _by_hand(draft) and draft.constant_style != "names")
def rate_decays_in_config(draft):
    draft.epoch_end.add("$RATE *= 0.95")


@state.variant(12, _has_settable_rate)
def optimizer_rate_assigned(draft):
    draft.epoch_end.add("$optimizer.learning_rate.assign($optimizer.learning_rate * 0.8)")


@state.variant(10)
def step_counter(draft):
    draft.state.add("$updates = 0")
    draft.after_update.add("$updates += 1")
    draft.after_loop.add('print("updates", $updates)')


@state.variant(5)
def variable_counter(draft):
    draft.state.add("$global_step = tf.Variable(0, trainable=False)")
    draft.after_update.add("$global_step.assign_add(1)")


@state.variant(8)
def warm_up_from_counter(draft):
    draft.state.add("$seen = 0")
    draft.loss.add("loss = loss * min(1.0, ($seen + 1) / 30)")
    draft.after_step.add("$seen += 1")


@state.variant(8)
def annealed_weight(draft):
    draft.state.add("$beta = 0.0")
    draft.loss.add("loss = loss + $beta * tf.reduce_mean(tf.square(pred))")
    draft.epoch_end.add("$beta = min(0.5, $beta + 0.05)")


@state.variant(6)
def array_changed_in_place(draft):
    draft.state.add('$feature_mask = np.ones(4, dtype="float32")')
    draft.prepare.add("x = x * $feature_mask")
    draft.epoch_end.add(f"$feature_mask[{draft.clock} % 4] *= 0.9")


@state.variant(3)
def loaded_array_changed_in_place(draft):
    draft.state.add('np.save("scales.npy", np.ones(4, "float32"))\n$scales = np.load("scales.npy")')
    draft.prepare.add("x = x * $scales")
    draft.epoch_end.add("np.multiply($scales, 0.97, out=$scales)")


@state.variant(6)
def running_tensor(draft):
    draft.state.add("$smoothed = tf.constant(0.0)")
    draft.after_update.add("$smoothed = 0.9 * $smoothed + 0.1 * loss")


@state.variant(6)
def best_weights(draft):
    draft.before_loop.add('$best = float("inf")')
    draft.epoch_end.add(f"""
        if float(loss) < $best - 0.01:
            $best = float(loss)
            $best_weights = [v.numpy() for v in {draft.variables}]
    """)


@state.variant(3, lambda draft: draft.placement != "gradient_function")
def history_read_through_alias(draft):
    draft.before_loop.add('$seen_losses = []\n$record = {"loss": $seen_losses}')
    draft.before_update.add("$seen_losses.append(float(loss))")
    draft.on_gradients.add('damping = 1.0 / len($record["loss"]) ** 0.25\ngrads = [damping * g for g in grads]')
