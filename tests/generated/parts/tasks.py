"""The labels and the loss."""

from tests.generated.parts.part import Part

task = Part("task")


def _regression(draft):
    draft.labelling.add("targets = signal.reshape(-1, 1)")


def _binary(draft):
    draft.labelling.add("targets = (signal > 0).astype(float).reshape(-1, 1)")


def _classes(draft):
    draft.outputs, draft.integer_labels = 3, True
    draft.labelling.add("targets = np.digitize(signal, [-0.6, 0.6])")


def _one_hot(draft):
    draft.outputs, draft.one_hot_labels = 3, True
    draft.labelling.add("targets = tf.keras.utils.to_categorical(np.digitize(signal, [-0.6, 0.6]), 3)")


def _keras_loss(draft, loss):
    draft.state.add(f"$loss_fn = tf.keras.losses.{loss}")
    draft.loss.add("loss = $loss_fn(y, pred)")


@task.variant(18)
def squared_error(draft):
    _regression(draft)
    draft.loss.add("loss = tf.reduce_mean(tf.square(pred - y))")


@task.variant(10)
def keras_squared_error(draft):
    _regression(draft)
    _keras_loss(draft, "MeanSquaredError()")


@task.variant(12)
def loss_helper(draft):
    _regression(draft)
    draft.helpers.add("""
        def compute_loss(labels, predictions):
            return 0.625 * tf.reduce_mean((predictions - labels) ** 2)
    """)
    draft.new_literals["0.625"] = "0.25"
    draft.loss.add("loss = compute_loss(y, pred)")


@task.variant(4)
def huber_helper(draft):
    _regression(draft)
    draft.helpers.add("""
        def huber(labels, predictions, delta=1.375):
            error = tf.abs(predictions - labels)
            return tf.reduce_mean(tf.where(error < delta, 0.5 * error**2, delta * (error - 0.5 * delta)))
    """)
    draft.new_literals["1.375"] = "0.2"
    draft.loss.add("loss = huber(y, pred)")


@task.variant(8)
def binary_keras(draft):
    _binary(draft)
    draft.activation = "sigmoid"
    _keras_loss(draft, "BinaryCrossentropy()")


@task.variant(6)
def binary_by_hand(draft):
    _binary(draft)
    draft.activation = "sigmoid"
    draft.loss.add("loss = -tf.reduce_mean(y * tf.math.log(pred + 1e-7) + (1 - y) * tf.math.log(1 - pred + 1e-7))")


@task.variant(16)
def sparse_logits(draft):
    _classes(draft)
    _keras_loss(draft, "SparseCategoricalCrossentropy(from_logits=True)")


@task.variant(7)
def sparse_softmax(draft):
    _classes(draft)
    draft.activation = "softmax"
    _keras_loss(draft, "SparseCategoricalCrossentropy()")


@task.variant(6)
def one_hot_helper(draft):
    _classes(draft)
    draft.helpers.add("""
        def cross_entropy(labels, logits):
            smoothed = tf.one_hot(labels, 3) * 0.925 + 0.025
            return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(smoothed, logits))
    """)
    draft.new_literals["0.925"] = "0.7"
    draft.loss.add("loss = cross_entropy(y, pred)")


@task.variant(2)
def identity_rows(draft):
    _classes(draft)
    draft.loss.add("loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(np.eye(3)[y], pred))")


@task.variant(6)
def to_categorical_keras(draft):
    _one_hot(draft)
    draft.activation = "softmax"
    _keras_loss(draft, "CategoricalCrossentropy()")


@task.variant(5)
def to_categorical_by_hand(draft):
    _one_hot(draft)
    draft.activation = "softmax"
    draft.loss.add("loss = -tf.reduce_mean(tf.reduce_sum(y * tf.math.log(pred), axis=1))")
