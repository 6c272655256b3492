"""Validation during training, and the cells that use what was trained."""

from tests.generated.parts.part import Part

validation = Part("validation")
validation.option("none", 70)


def _short(draft):
    return not draft.long_run


@validation.variant(18, _short)
def test_step(draft):
    draft.evaluators.add(f"""
        def test_step(inputs):
            outputs = {draft.predict("inputs")}
            return tf.reduce_mean(tf.abs(outputs - tf.reduce_mean(outputs, axis=0)))
    """)
    draft.epoch_end.add('print(f"validation {test_step(X_test).numpy():.4f}")')


@validation.variant(12)
def in_loop(draft):
    draft.before_loop.add("$validation = []")
    draft.epoch_end.add(f"$validation.append(tf.reduce_max({draft.predict('X_test')}).numpy())")


later = Part("later")
later.option("none", 18)


@later.variant(22)
def evaluation(draft):
    draft.later_cells.add(f"""
        test_outputs = ({draft.predict("X_test")}).numpy()
        print(test_outputs.shape, test_outputs.max(axis=0))
    """)


@later.variant(12)
def weights_printed(draft):
    draft.later_cells.add(f"for weight in {draft.variables}:\n    print(weight.numpy().ravel()[:3])")


@later.variant(14, lambda draft: draft.driver == "top_level")
def final_loss(draft):
    draft.later_cells.add(f'print("final", {"loss.numpy()" if draft.loss_is_tensor else "loss"}, {draft.clock})')


@later.variant(16, lambda draft: draft.driver == "top_level" and draft.placement == "inline")
def last_temporaries(draft):
    draft.later_cells.add("print(pred.numpy()[:2], [g.shape for g in grads])")


@later.variant(2, lambda draft: draft.driver == "top_level" and draft.placement == "inline")
def read_through_globals(draft):
    draft.later_cells.add('for name in ["pred", "loss"]:\n    print(name, np.mean(globals()[name]))')


@later.variant(9)
def predictions_as_arrays(draft):
    draft.evaluators.add(f"""
        def predict(inputs):
            outputs = {draft.predict("inputs")}
            return (outputs - tf.reduce_mean(outputs)).numpy()
    """)
    draft.later_cells.add("""
        peaks = []
        for shift in np.linspace(-1, 1, 45):
            table = predict(X_test + float(shift))
            table[0] = 0
            peaks.append(table.flatten().max())
        print(round(float(np.mean(peaks)), 3))
    """)


@later.variant(4)
def predictions_as_keys(draft):
    draft.evaluators.add(f"""
        def grade(row):
            outputs = {draft.predict("row[None]")}
            return int(tf.reduce_sum(tf.cast(outputs > 0.4, tf.int32)))
    """)
    draft.later_cells.add("""
        tally = {}
        for trial in range(48):
            key = grade(X_test[trial % 16])
            tally[key] = tally.get(key, 0) + 1
        print(sorted(tally.items()))
    """)


@later.variant(4, lambda draft: draft.keras_model)
def keras_predict(draft):
    draft.later_cells.add("print($model.predict(X_test, verbose=0)[:2])")


later.option("second_training_cell", 9, _short, trains_twice=True)
