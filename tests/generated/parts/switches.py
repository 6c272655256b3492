"""Branches that are off when the notebook is fixed, and that the second act may turn on."""

from tests.generated.parts.part import Part

switches = Part("switches", awkward_weight=14)


@switches.variant(22)
def debug_print(draft):
    draft.constant("DEBUG", False, later=True)
    draft.after_update.add('if $DEBUG:\n    print("mean output", pred.numpy().mean())')


@switches.variant(16)
def numpy_noise_level(draft):
    draft.constant("NOISE", 0.0, later=0.3)
    draft.prepare.add('if $NOISE > 0:\n    x = x + np.random.normal(0, $NOISE, x.shape).astype("float32")')


@switches.variant(10)
def tensorflow_augmentation(draft):
    draft.draws_in_tensorflow = True
    draft.constant("AUGMENT", False, later=True)
    draft.prepare.add("if $AUGMENT:\n    x = x + 0.3 * tf.random.normal(tf.shape(x))")


@switches.variant(18)
def optional_penalty(draft):
    draft.constant("REGULARISE", False, later=True)
    draft.loss.add("if $REGULARISE:\n    loss = loss + 0.2 * tf.reduce_mean(tf.square(pred))")


@switches.variant(10)
def optional_tracking(draft):
    draft.constant("TRACK", False, later=True)
    draft.state.add("$norms = []")
    draft.on_gradients.add("if $TRACK:\n    $norms.append(float(tf.linalg.global_norm(grads)))")


@switches.variant(6)
def verbose_helper(draft):
    draft.constant("VERBOSE", 0, later=1)
    draft.helpers.add("""
        def describe(name, tensor, verbose):
            if verbose:
                print(f"{name}: {float(tf.reduce_max(tensor)):.3f}")
    """)
    draft.after_update.add('describe("output", pred, $VERBOSE)')


@switches.variant(10)
def late_schedule_in_loop(draft):
    draft.constant("PENALTY_FROM", draft.late_start, later=1)
    draft.state.add("$strength = 0.0")
    draft.before_step.add(f"if {draft.clock} >= $PENALTY_FROM:\n    $strength = 0.3")
    draft.loss.add("loss = loss + $strength * tf.reduce_mean(tf.square(pred))")


@switches.variant(8)
def late_schedule_in_step(draft):
    draft.takes(draft.clock)
    draft.new_values = {name: value for name, value in draft.new_values.items() if name in ("EPOCHS", "STEPS")}
    draft.prepare.add(f"if {draft.clock} >= {draft.late_start}:\n    x = x * np.random.uniform(0.5, 1.0)")
