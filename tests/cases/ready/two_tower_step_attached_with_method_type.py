# target: fit_batch
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf
from types import MethodType

# %%
keras.utils.set_random_seed(6)


class TwoTower:
    def __init__(self):
        self.users, self.items = keras.layers.Embedding(3, 2), keras.layers.Embedding(4, 2)
        self.optimizer = keras.optimizers.Adagrad(0.1)
        self.top1 = keras.metrics.SparseCategoricalAccuracy()


# %%
def fit_batch(self, users, items):
    labels = tf.range(len(users))
    with tf.GradientTape() as tape:
        logits = keras.ops.einsum("ud,id->ui", self.users(users), self.items(items))
        loss = tf.reduce_mean(keras.losses.sparse_categorical_crossentropy(labels, logits, from_logits=True))
    weights = [*self.users.trainable_weights, *self.items.trainable_weights]
    self.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
    self.top1.update_state(labels, logits)
    return loss


towers = TwoTower()
towers.fit_batch = MethodType(fit_batch, towers)
# %%
losses = [towers.fit_batch(tf.constant([0, 1]), tf.constant(i)) for i in ([0, 3], [2, 1], [0, 3])]
result = [losses, towers.top1.result()]
