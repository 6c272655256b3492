# target: reconstruct_step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import tensorflow as tf
import keras
from keras import layers

# %%
keras.utils.set_random_seed(12)
encoder = keras.Sequential([keras.Input((3,)), layers.Dense(2, kernel_regularizer="l2")])
decoder = keras.Sequential([keras.Input((2,)), layers.Dense(3)])
opt = keras.optimizers.RMSprop(0.01)


# %%
def reconstruct_step(x):
    weights = encoder.trainable_weights + decoder.trainable_weights
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(decoder(encoder(x)) - x)) + sum(encoder.losses)
    opt.apply(tape.gradient(loss, weights), weights)
    return {"loss": loss}


# %%
result = [reconstruct_step(tf.eye(3) + k) for k in (0.0, 0.5, 1.0)]
