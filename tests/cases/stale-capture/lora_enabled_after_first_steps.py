# target: count_gradients
# truth: differs
# keras2: fails
# kind: rebound-state
# repair: manual
# %%
import keras
import tensorflow as tf

keras.utils.set_random_seed(3)
# %%
dense = keras.layers.Dense(3)
dense.build((None, 4))


def count_gradients(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(dense(x))  # <-
    return tf.linalg.global_norm(tape.gradient(loss, dense.trainable_variables))  # <-


# %%
full = count_gradients(tf.ones((1, 4)))
dense.enable_lora(rank=1)  # <-
result = [full, count_gradients(tf.ones((1, 4)))]
