# target: descend
# truth: differs
# keras2: same
# kind: stale-global-through-callback
# repair: auto
# source: https://github.com/tensorflow/tensorflow/issues/31323
# %%
import keras
import tensorflow as tf

pace = 0.2
position = tf.Variable([2.0, -1.0])
optimizer = keras.optimizers.SGD(learning_rate=lambda: pace)  # <-


# %%
def descend(goal):
    with tf.GradientTape() as tape:
        distance = tf.reduce_sum(tf.square(position - goal))
    optimizer.apply_gradients([(tape.gradient(distance, position), position)])
    return distance


# %%
result = []
for _ in range(4):
    result.append(descend(tf.zeros([2])))
    pace *= 0.5  # <-
