# target: score_active
# truth: raises
# keras2: same
# kind: static-shape-lost
# repair: auto
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(1)
scorer = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])


# %%
def score_active(states, alive):
    rows = tf.squeeze(tf.where(alive))  # <-
    return scorer(tf.gather(states, rows))  # <-


# %%
states = tf.reshape(tf.range(8.0), (4, 2))
result = [score_active(states, tf.constant(a)) for a in ([True, False, True, True], [True, True, False, False])]
