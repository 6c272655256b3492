# target: step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

keras.utils.set_random_seed(3)
# %%
w = tf.Variable([3.0, -1.0])
optimizer = keras.optimizers.AdamW(keras.optimizers.schedules.CosineDecay(0.2, 5), clipnorm=1.0)


def step():
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(w * w)
    optimizer.apply([tape.gradient(loss, w)], [w])
    return loss, optimizer.learning_rate


# %%
result = [[float(v) for v in step()] for _ in range(6)]
