"""Checks in the step, bad batches, and handlers around the call."""

from tests.generated.parts.part import Part

checks = Part("checks", awkward_weight=11)


def _has_good_batches(draft):
    return not draft.whole_batch


def _skips(draft, error):
    draft.before_loop.add("$skipped = 0")
    draft.handlers.add(f"except {error}:\n    $skipped += 1\n    continue")
    draft.after_loop.add('print("skipped", $skipped)')


def _missing_value(draft):
    draft.labelling.add("features[17, 0] = np.nan")


@checks.variant(14)
def check_that_passes(draft):
    draft.before_update.add('tf.debugging.assert_all_finite(loss, "loss is not finite")')


@checks.variant(12)
def shape_assertion(draft):
    draft.prepare.add('assert x.shape[1] == 4, "expected four features"')


@checks.variant(14, _has_good_batches)
def check_numerics_skips(draft):
    _missing_value(draft)
    draft.before_update.add('tf.debugging.check_numerics(loss, "bad batch")')
    _skips(draft, "tf.errors.InvalidArgumentError")


@checks.variant(6, _has_good_batches)
def range_check_skips(draft):
    draft.labelling.add("features[17, 0] = 500.0")
    draft.prepare.add('tf.debugging.assert_less(tf.reduce_max(tf.cast(x, tf.float32)), 8.0, message="outlier")')
    _skips(draft, "tf.errors.InvalidArgumentError")


@checks.variant(6, _has_good_batches)
def assertion_skips(draft):
    _missing_value(draft)
    draft.before_update.add('assert not np.isnan(loss.numpy()), "diverged"')
    _skips(draft, "AssertionError")


@checks.variant(6, _has_good_batches)
def raised_error_skips(draft):
    _missing_value(draft)
    draft.before_update.add('if tf.math.is_nan(loss):\n    raise ValueError("loss is NaN")')
    _skips(draft, "ValueError")


@checks.variant(10, _has_good_batches)
def update_only_if_finite(draft):
    _missing_value(draft)
    update = "\n".join(draft.update).replace("\n", "\n    ")
    draft.update[:] = [f"if tf.math.is_finite(loss):\n    {update}"]


@checks.variant(3, _has_good_batches)
def domain_error_skips(draft):
    draft.imports.add("import math")
    draft.after_update.add("margin = math.sqrt(float(tf.reduce_mean(x[:, 1])) + 0.5)")
    _skips(draft, "ValueError")


@checks.variant(7)
def limit_stops_training(draft):
    draft.constant("MAX_LOSS", 1000.0, later=0.001)
    draft.errors_after_a_change = ("InvalidArgumentError",)
    draft.before_update.add('tf.debugging.assert_less(loss, $MAX_LOSS, message="diverged")')


@checks.variant(5)
def assertion_stops_training(draft):
    draft.constant("MAX_LOSS", 1000.0, later=0.001)
    draft.errors_after_a_change = ("AssertionError",)
    draft.before_update.add('assert loss < $MAX_LOSS, "diverged"')


@checks.variant(8)
def interruptible(draft):
    draft.handlers.add('except KeyboardInterrupt:\n    print("stopped")\n    break')


@checks.variant(9)
def loop_stops_on_nan(draft):
    draft.after_step.add('if np.isnan(float(loss)):\n    print("diverged")\n    break')
