# target: target_of
# truth: raises
# kind: variable-creation
# repair: manual
# %%
import keras
import tensorflow as tf

# %%
critic = keras.layers.Dense(1, kernel_initializer="ones")


def target_of(reward, following, done):
    if done:
        return reward * 1.0
    return reward + 0.9 * critic(following)[0, 0]  # <-


# %%
result = [target_of(tf.constant(1.0), tf.ones((1, 2)), step % 3 == 0) for step in range(8)]
