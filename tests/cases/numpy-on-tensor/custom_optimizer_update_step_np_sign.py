# target: step
# truth: raises
# keras2: fails
# kind: numpy-transitive
# repair: auto
# %%
import keras
import numpy as np
import tensorflow as tf


# %%
class SignSgd(keras.optimizers.Optimizer):
    def update_step(self, gradient, variable, learning_rate):
        self.assign_sub(variable, learning_rate * np.sign(gradient))  # <-


w = keras.Variable([1.0, -2.0])
optimizer = SignSgd(learning_rate=0.1)


# %%
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(w - x))
    optimizer.apply_gradients(zip(tape.gradient(loss, [w]), [w]))
    return loss


result = [step(tf.fill([2], k)) for k in (0.0, 3.0, 0.0)]
