# target: step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(0)
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
optimizer = keras.optimizers.Adam(0.1, gradient_accumulation_steps=2, use_ema=True, global_clipnorm=1.0)


def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(x) - y))
    optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
    return loss


# %%
result = [step(tf.constant([[1.0, 2.0]]), tf.constant([[3.0]])) for _ in range(5)]
