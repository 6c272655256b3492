# target: meta_step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(5)
net = keras.Sequential([keras.Input((1,)), keras.layers.Dense(3, activation="tanh"), keras.layers.Dense(1)])
optimizer = keras.optimizers.Adam(0.01)


def task_loss(weights, x, y):
    prediction, _ = net.stateless_call(weights, net.non_trainable_variables, x)
    return tf.reduce_mean(tf.square(prediction - y))


def meta_step(x, y):
    weights = [tf.convert_to_tensor(v) for v in net.trainable_variables]
    with tf.GradientTape() as outer:
        outer.watch(weights)
        with tf.GradientTape() as inner:
            inner.watch(weights)
            support = task_loss(weights, x[:2], y[:2])
        fast = [w - 0.1 * g for w, g in zip(weights, inner.gradient(support, weights))]
        query = task_loss(fast, x[2:], y[2:])
    optimizer.apply(outer.gradient(query, weights), net.trainable_variables)
    return query


# %%
x = tf.constant([[0.0], [1.0], [-1.0], [0.5]])
result = [meta_step(x, k * x) for k in (1.0, -2.0, 0.5)]
