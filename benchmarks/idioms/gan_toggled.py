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
gan = keras.Sequential([keras.Input((LATENT_DIM,)), generator, discriminator])
bce = keras.losses.BinaryCrossentropy()
d_opt = keras.optimizers.Adam(1e-3, beta_1=0.5)
g_opt = keras.optimizers.Adam(5e-4, beta_1=0.5)


def update(model, opt, x, y):
    with tf.GradientTape() as tape:
        loss = bce(y, model(x, training=True))
    grads = tape.gradient(loss, model.trainable_weights)
    opt.apply_gradients(zip(grads, model.trainable_weights))
    return loss


def summarize_performance(it, n=200):
    acc_real = np.mean(discriminator(real_samples(n)).numpy() > 0.5)
    acc_fake = np.mean(discriminator(generator(latent_points(n))).numpy() < 0.5)
    print(f"{it} [D loss: {d_hist[-1]:.4f}, real {acc_real:.0%}, fake {acc_fake:.0%}] [G loss: {g_hist[-1]:.4f}]")


# %%
d_hist, g_hist = [], []
tic = time.process_time()
for it in range(N_ITER):
    # --- discriminator
    fake = generator(latent_points(BATCH)).numpy()
    X = np.concatenate([real_samples(BATCH), fake])
    y = np.zeros((2 * BATCH, 1), dtype="float32")
    y[:BATCH] = 0.9  # one-sided label smoothing
    discriminator.trainable = True
    d_loss = update(discriminator, d_opt, X, y)

    # --- generator, through the frozen discriminator
    discriminator.trainable = False
    g_loss = update(gan, g_opt, latent_points(BATCH), np.ones((BATCH, 1), dtype="float32"))

    d_hist.append(float(d_loss))
    g_hist.append(float(g_loss))
    if (it + 1) % 50 == 0:
        summarize_performance(it + 1)

samples = generator(latent_points(1000)).numpy()
toc = time.process_time()

# %%
print(f"TRAIN_CPU_SECONDS={toc - tic:.3f}")
print(f"RESULT={np.mean(d_hist[-50:]):.4f} {np.mean(g_hist[-50:]):.4f} {np.abs(samples).mean():.4f}")
