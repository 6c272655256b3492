# target: Autoencoder.train_step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf


# %%
class Autoencoder(keras.Model):
    def __init__(self):
        super().__init__()
        self.net = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1), keras.layers.Dense(2)])
        self.tracker = keras.metrics.Mean(name="loss")

    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = keras.ops.mean(keras.ops.square(self.net(x) - x))
        self.optimizer.apply_gradients(zip(tape.gradient(loss, self.trainable_weights), self.trainable_weights))
        self.tracker.update_state(loss)
        return {m.name: m.result() for m in [self.tracker]}


# %%
keras.utils.set_random_seed(0)
model = Autoencoder()
model.compile(optimizer="sgd")
result = [model.train_step(tf.eye(2) * k) for k in (1.0, 2.0)]
