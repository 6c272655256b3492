# %% [markdown]
# # A 1D GAN that learns points on a parabola

# %%
import time

import keras
import numpy as np
import tensorflow as tf
from keras import layers

keras.utils.set_random_seed(3)

LATENT_DIM = 5
BATCH = 64
N_ITER = 260


# %%
def define_discriminator():
    return keras.Sequential(
        [
            keras.Input((2,)),
            layers.Dense(32, activation="tanh"),
            layers.Dense(16, activation="tanh"),
            layers.Dense(1, activation="sigmoid"),
        ],
        name="discriminator",
    )


def define_generator(latent_dim):
    return keras.Sequential(
        [keras.Input((latent_dim,)), layers.Dense(24, activation="elu"), layers.Dense(2)], name="generator"
    )


def real_samples(n):
    x1 = np.random.uniform(0.0, 1.5, (n, 1))
    return np.hstack((x1, x1 * x1)).astype("float32")


def latent_points(n):
    return np.random.randn(n, LATENT_DIM).astype("float32")


discriminator = define_discriminator()
generator = define_generator(LATENT_DIM)
bce = keras.losses.BinaryCrossentropy()
d_opt = keras.optimizers.Adam(1e-3, beta_1=0.5)
g_opt = keras.optimizers.Adam(5e-4, beta_1=0.5)


@tf.function
def train_step(z_d, real, z_g):
    x = tf.concat([real, generator(z_d)], 0)
    y = tf.concat([tf.fill((BATCH, 1), 0.9), tf.zeros((BATCH, 1))], 0)  # one-sided label smoothing
    with tf.GradientTape() as tape:
        d_loss = bce(y, discriminator(x, training=True))
    d_vars = discriminator.trainable_weights
    d_opt.apply_gradients(zip(tape.gradient(d_loss, d_vars), d_vars))

    with tf.GradientTape() as tape:
        g_loss = bce(tf.ones((BATCH, 1)), discriminator(generator(z_g, training=True), training=True))
    g_vars = generator.trainable_weights
    g_opt.apply_gradients(zip(tape.gradient(g_loss, g_vars), g_vars))
    return d_loss, g_loss


def summarize_performance(it, n=200):
    acc_real = np.mean(discriminator(real_samples(n)).numpy() > 0.5)
    acc_fake = np.mean(discriminator(generator(latent_points(n))).numpy() < 0.5)
    print(f"{it} [D loss: {d_hist[-1]:.4f}, real {acc_real:.0%}, fake {acc_fake:.0%}] [G loss: {g_hist[-1]:.4f}]")


# %%
d_hist, g_hist = [], []
tic = time.process_time()
d_opt.build(discriminator.trainable_weights)
g_opt.build(generator.trainable_weights)
for it in range(N_ITER):
    d_loss, g_loss = train_step(latent_points(BATCH), real_samples(BATCH), latent_points(BATCH))
    d_hist.append(float(d_loss))
    g_hist.append(float(g_loss))
    if (it + 1) % 50 == 0:
        summarize_performance(it + 1)

samples = generator(latent_points(1000)).numpy()
toc = time.process_time()

# %%
print(f"TRAIN_CPU_SECONDS={toc - tic:.3f}")
print(f"RESULT={np.mean(d_hist[-50:]):.4f} {np.mean(g_hist[-50:]):.4f} {np.abs(samples).mean():.4f}")
