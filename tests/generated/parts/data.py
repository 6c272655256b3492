"""Where `X` and `Y` come from, and how batches reach the step."""

from tests.generated.draft import BATCHES_PER_EPOCH
from tests.generated.parts.part import Part

source = Part("data")


def _as_float32(draft, features="features"):
    labels = "targets" if draft.integer_labels or draft.one_hot_labels else 'targets.astype("float32")'
    draft.loading.add(f'X = {features}.astype("float32")\nY = {labels}')


@source.variant(45)
def float32(draft):
    _as_float32(draft)


@source.variant(15)
def float64(draft):
    draft.float64 = True
    draft.loading.add("X = (features - np.nanmean(features, axis=0)) / np.nanstd(features, axis=0)\nY = targets")


@source.variant(15)
def tensors(draft):
    draft.tensor_data = True
    labels = "tf.int32" if draft.integer_labels else "tf.float32"
    draft.loading.add(f"X = tf.constant(features, dtype=tf.float32)\nY = tf.constant(targets, dtype={labels})")


@source.variant(8)
def np_load(draft):
    draft.float64 = True
    draft.loading.add("""
        np.save("features.npy", features)
        np.save("targets.npy", targets)
        X = np.load("features.npy")
        Y = np.load("targets.npy")
    """)


@source.variant(11)
def pandas(draft):
    draft.float64 = True
    draft.imports.add("import pandas as pd")
    draft.loading.add("""
        df = pd.DataFrame(features, columns=["age", "income", "height", "score"])
        X = df[["age", "income", "height", "score"]].values
        Y = targets
    """)


@source.variant(6)
def scaler(draft):
    draft.imports.add("from sklearn.preprocessing import StandardScaler")
    _as_float32(draft, "StandardScaler().fit_transform(features)")


feed = Part("feed")


def _in_epochs(draft, loop, batch=("x", "y")):
    epochs = 44 if draft.long_run else 4
    draft.constant("EPOCHS", epochs, later=epochs + 2)
    draft.constant("BATCH_SIZE", 8)
    draft.batch_loop, draft.batch, draft.late_start = loop, batch, epochs


def _in_steps(draft, loop="for step in range($STEPS):", batch=("x", "y")):
    steps = BATCHES_PER_EPOCH * (50 if draft.long_run else 4)
    draft.constant("STEPS", steps, later=steps + 2 * BATCHES_PER_EPOCH)
    draft.constant("BATCH_SIZE", 8)
    draft.has_epochs = False
    draft.batch_loop, draft.batch, draft.late_start = loop, batch, steps


def _dataset(draft, pipeline):
    draft.loading.add(f"dataset = tf.data.Dataset.from_tensor_slices((X, Y)){pipeline}")
    # Unlike an array, a float64 tensor is not converted to fit the weights.
    if draft.float64:
        draft.prepare.add("x = tf.cast(x, tf.float32)")
    if (draft.float64 or draft.one_hot_labels) and not draft.integer_labels:
        draft.prepare.add("y = tf.cast(y, tf.float32)")


def _rows(draft):
    return ("tf.gather(X, rows)", "tf.gather(Y, rows)") if draft.tensor_data else ("X[rows]", "Y[rows]")


@feed.variant(12)
def slices(draft):
    batch = ("X[i:i + $BATCH_SIZE]", "Y[i:i + $BATCH_SIZE]")
    _in_epochs(draft, "for i in range(0, len(X), $BATCH_SIZE):", batch)


@feed.variant(12)
def dataset(draft):
    _dataset(draft, ".batch($BATCH_SIZE)")
    _in_epochs(draft, "for x, y in dataset:")


@feed.variant(12)
def short_last_batch(draft):
    draft.rows = 100
    _dataset(draft, ".batch($BATCH_SIZE)")
    _in_epochs(draft, "for batch, (x, y) in enumerate(dataset):")


@feed.variant(12)
def shuffled_dataset(draft):
    draft.draws_in_tensorflow = True
    _dataset(draft, ".shuffle(128).batch($BATCH_SIZE).prefetch(1)")
    _in_epochs(draft, "for x_batch, y_batch in dataset:", ("x_batch", "y_batch"))


@feed.variant(4)
def progress_bar(draft):
    draft.imports.add("from tqdm import tqdm")
    _dataset(draft, ".batch($BATCH_SIZE, drop_remainder=True)")
    _in_epochs(draft, "for x, y in tqdm(dataset):")


@feed.variant(7)
def permutation(draft):
    draft.rows = 100
    draft.epoch_start.add("order = np.random.permutation(len(X))")
    draft.fetch.add("rows = order[start:start + $BATCH_SIZE]")
    _in_epochs(draft, "for start in range(0, len(X), $BATCH_SIZE):", _rows(draft))


@feed.variant(7)
def generator(draft):
    draft.helpers.add("""
        def batches(inputs, labels, size):
            for start in range(0, len(inputs), size):
                yield inputs[start:start + size], labels[start:start + size]
    """)
    _in_epochs(draft, "for x, y in batches(X, Y, $BATCH_SIZE):")


@feed.variant(16)
def whole_batch(draft):
    draft.whole_batch = True
    _in_steps(draft, batch=("X", "Y"))


@feed.variant(10)
def random_rows(draft):
    draft.fetch.add("rows = np.random.choice(len(X), $BATCH_SIZE)")
    _in_steps(draft, batch=_rows(draft))


@feed.variant(5)
def repeated_dataset(draft):
    _dataset(draft, ".repeat().batch($BATCH_SIZE)")
    _in_steps(draft, "for step, (x, y) in enumerate(dataset.take($STEPS)):")


@feed.variant(2)
def restarted_iterator(draft):
    _dataset(draft, ".batch($BATCH_SIZE)")
    draft.before_loop.add("$iterator = iter(dataset)")
    draft.fetch.add("""
        try:
            x, y = next($iterator)
        except StopIteration:
            $iterator = iter(dataset)
            x, y = next($iterator)
    """)
    _in_steps(draft)


@feed.variant(2, lambda draft: draft.placement != "gradient_function")
def iterator_in_step(draft):
    draft.rows = 128
    draft.prepare.add("x, y = next($iterator)")
    _dataset(draft, ".batch($BATCH_SIZE)")
    draft.before_loop.add("$iterator = iter(dataset)")
    draft.handlers.add("except StopIteration:\n    $iterator = iter(dataset)\n    continue")
    _in_steps(draft, batch=())
