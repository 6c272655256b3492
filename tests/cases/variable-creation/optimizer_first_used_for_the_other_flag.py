# target: run_batch
# truth: raises
# kind: variable-creation
# repair: auto
# %%
import keras
import tensorflow as tf

# %%
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1, kernel_initializer="ones")])
optimizer = keras.optimizers.Adam(0.1)


def run_batch(x, learn):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(x) ** 2)
    if learn:
        gradients = tape.gradient(loss, model.trainable_variables)
        optimizer.apply_gradients(zip(gradients, model.trainable_variables))  # <-
    return loss


# %%
result = [run_batch(tf.ones((1, 2)), step % 2 == 1) for step in range(8)]
