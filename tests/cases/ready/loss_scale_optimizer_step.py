# target: step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

keras.utils.set_random_seed(3)
# %%
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
optimizer = keras.optimizers.LossScaleOptimizer(keras.optimizers.SGD(0.05))
optimizer.build(model.trainable_variables)


def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(x) - y))
        scaled = optimizer.scale_loss(loss)
    optimizer.apply_gradients(zip(tape.gradient(scaled, model.trainable_variables), model.trainable_variables))
    return loss


# %%
result = [step(tf.ones((2, 2)), tf.ones((2, 1))) for _ in range(3)]
