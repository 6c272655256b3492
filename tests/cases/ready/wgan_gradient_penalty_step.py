# target: critic_step
# truth: same
# keras2: fails
# kind: keras-step
# %%
import keras
import tensorflow as tf

# %%
keras.utils.set_random_seed(0)
critic = keras.Sequential([keras.Input((2,)), keras.layers.Dense(3, "tanh"), keras.layers.Dense(1)])
optimizer = keras.optimizers.RMSprop(0.01)
rng = tf.random.Generator.from_seed(0)


def penalty(real, fake):
    mix = real + rng.uniform([tf.shape(real)[0], 1]) * (fake - real)
    with tf.GradientTape() as tape:
        tape.watch(mix)
        score = critic(mix)
    return tf.reduce_mean((tf.norm(tape.gradient(score, [mix])[0], axis=1) - 1.0) ** 2)


# %%
def critic_step(real, fake):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(critic(fake) - critic(real)) + 10.0 * penalty(real, fake)
    optimizer.apply(tape.gradient(loss, critic.trainable_weights), critic.trainable_weights)
    return loss


result = [critic_step(tf.eye(2), tf.fill([2, 2], k)) for k in (0.0, 0.3)]
