# target: critic_update
# truth: same
# keras2: raises
# kind: keras-high-level
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(0)
critic = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
critic.compile("sgd", "mse")


def critic_update(real, fake):
    batch = tf.concat([real, fake], axis=0)
    return critic.train_on_batch(batch, tf.constant([[1.0], [0.0]]))


# %%
result = [critic_update(tf.ones((1, 2)), tf.fill([1, 2], k)) for k in (0.0, 0.5)]
