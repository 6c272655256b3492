# target: generator_step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(7)
generator = keras.Sequential([keras.Input((2,)), keras.layers.Dense(2)])
critic = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
optimizer = keras.optimizers.RMSprop(0.01)


def generator_step(z):
    critic.trainable = False
    with tf.GradientTape() as tape:
        loss = -tf.reduce_mean(critic(generator(z)))
    optimizer.apply(tape.gradient(loss, generator.trainable_weights), generator.trainable_weights)
    critic.trainable = True
    return loss


# %%
result = [generator_step(tf.fill((2, 2), k)) for k in (0.5, -1.0, 1.0)]
